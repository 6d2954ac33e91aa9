/* A cancel flag that engine threads poll without the GIL.
 *
 * The caller owns the flag: one zeroed byte that outlives every run that was given it.
 * Any thread may set or read it at any time.
 */
#include <stdatomic.h>
#include <stdbool.h>

#include "export.h"

/* Has the shape of the abort callbacks of transcribe.cpp and ggml. */
WORDCUE_API bool wordcue_cancel_is_set(void *flag) { return atomic_load((atomic_char *)flag) != 0; }
