/* The engine's most recent log text, kept where its threads can write without the GIL.
 *
 * Any thread may write or read at any time. When the queue is full, the oldest text gives way.
 */
#include <stdatomic.h>
#include <stddef.h>

#include "export.h"

enum { CAPACITY = 1 << 16 };
enum { LEVEL_WARNING = 2, LEVEL_ERROR = 3, LEVEL_DEBUG = 4, LEVEL_CONTINUED = 5 };

static char queue[CAPACITY];
static size_t written;
static int last_level;
/* Held only while bytes are copied, so spinning is cheap. */
static atomic_flag busy = ATOMIC_FLAG_INIT;

static void lock(void) {
    while (atomic_flag_test_and_set_explicit(&busy, memory_order_acquire)) {
    }
}

static void unlock(void) { atomic_flag_clear_explicit(&busy, memory_order_release); }

static void append(const char *text) {
    for (; *text; text++) queue[written++ % CAPACITY] = *text;
}

/* Has the shape of transcribe.cpp's log callback. */
WORDCUE_API void wordcue_log_write(int level, const char *message, void *unused) {
    (void)unused;
    if (!message) return;
    lock();
    if (level != LEVEL_CONTINUED) last_level = level;
    if (last_level != LEVEL_DEBUG) {
        if (level != LEVEL_CONTINUED && written && queue[(written - 1) % CAPACITY] != '\n') append("\n");
        if (level == LEVEL_WARNING) append("warning: ");
        if (level == LEVEL_ERROR) append("error: ");
        append(message);
    }
    unlock();
}

/* Copies the newest text, at most `size` bytes and not terminated, and returns its length. */
WORDCUE_API size_t wordcue_log_read(char *text, size_t size) {
    lock();
    size_t length = written < CAPACITY ? written : CAPACITY;
    if (length > size) length = size;
    for (size_t i = 0; i < length; i++) text[i] = queue[(written - length + i) % CAPACITY];
    unlock();
    return length;
}
