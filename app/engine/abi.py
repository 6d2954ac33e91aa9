"""What transcribe.cpp's shared library exports. Enums are ints and handles are void pointers."""

VERSION = "0.4.1"

# Each struct's fields after its leading size, and the number that the library knows it by.
STRUCTS: dict[str, tuple[int, str]] = {
    "model_load_params": (0, "int backend; void *device; bool no_mmap;"),
    "session_params": (1, "int n_threads, kv_type; int32_t n_ctx;"),
    "run_params": (
        2,
        """int task, timestamps, pnc, itn, diarize; const char *language, *target_language;
        bool keep_special_tags; void *family; int32_t spec_k_drafts; char **vocabulary;
        int32_t n_vocabulary; const char *prompt, *prefix;""",
    ),
    "stream_params": (3, "void *family; int commit_policy; uint32_t agreement;"),
    "capabilities": (
        4,
        """int32_t sample_rate; int n_languages; char **languages; int timestamps;
        bool detects_language, translates, streams, speculates; int64_t max_audio_ms;
        int n_targets; char **targets;""",
    ),
    "timings": (5, "float load_ms, mel_ms, encode_ms, decode_ms;"),
    "segment": (
        6,
        """int64_t t0_ms, t1_ms; int first_word, n_words, first_token, n_tokens;
        const char *text; int32_t speaker_id;""",
    ),
    "word": (7, "int64_t t0_ms, t1_ms; int seg_index, first_token, n_tokens; const char *text;"),
    "token": (
        8,
        "int id; float p; int64_t t0_ms, t1_ms; int seg_index, word_index; const char *text;",
    ),
    "stream_update": (
        9,
        """bool result_changed, is_final; int32_t revision;
        int64_t received_ms, committed_ms, buffered_ms;
        bool committed_changed, tentative_changed;""",
    ),
    "stream_text": (
        10,
        """const char *full; uint64_t full_bytes; const char *committed; uint64_t committed_bytes;
        const char *tentative; uint64_t tentative_bytes, tentative_start;""",
    ),
    "session_limits": (11, "int32_t n_ctx; int64_t max_audio_ms, max_kv_bytes;"),
    "device_info": (
        13,
        """const char *name, *description, *kind, *device_id; uint64_t memory_total, memory_free;
        int device_type;""",
    ),
    "speaker_segment": (14, "int64_t t0_ms, t1_ms; int32_t speaker_id; float p;"),
    "backend_init_params": (15, "const char *artifact_dir; uint32_t allowed_backends;"),
    "diarize_info": (16, "int32_t sample_rate, max_speakers;"),
    "diarize_session_params": (17, "int32_t n_threads;"),
    "diarize_params": (18, "void *family;"),
    "vad_info": (24, "int32_t sample_rate, frame_samples;"),
    "vad_session_params": (25, "int32_t n_threads;"),
    "vad_result": (27, "int32_t n_probs; int64_t first_frame; int32_t n_segments;"),
}

EXTENSION_HEADER_NUMBER = 12

# Structs without a number, whole. Their initialisers stamp their sizes.
FAMILY_STRUCTS = {
    "whisper_run_ext": """struct ext ext; const char *initial_prompt; int32_t *prompt_tokens;
        size_t n_prompt_tokens; int prompt_condition; bool condition_on_prev_tokens;
        int32_t max_prev_context_tokens; float temperature, temperature_step,
        compression_ratio_limit, logprob_limit, no_speech_limit; uint32_t seed;
        float max_initial_timestamp;""",
    "whisper_chunk_trace": """uint64_t struct_size; int64_t t0_ms, t1_ms; float temperature,
        compression_ratio, mean_logprob, no_speech_probability; bool discarded;
        int32_t fallbacks;""",
    "parakeet_stream_ext": "struct ext ext; int32_t lookahead_frames;",
    "parakeet_buffered_stream_ext": "struct ext ext; int32_t left_ms, chunk_ms, right_ms;",
    "moonshine_streaming_stream_ext": "struct ext ext; int32_t decode_interval_ms;",
    "voxtral_realtime_stream_ext": "struct ext ext; int32_t delay_tokens, decode_interval_ms;",
    "sortformer_diarize_ext": "struct ext ext; int preset;",
}

# "$" stands for the prefix that every name has.
_FUNCTIONS = """
const char *$version(void), *$version_commit(void), *$status_string(int);
size_t $abi_struct_size(int), $abi_struct_align(int);
void $log_set(void (*)(int, const char *, void *), void *);

int $init_backends_default(void), $init_backends_ex(struct backend_init_params *);
uint32_t $allowed_backends(void);
int $device_count(void), $device_get_info(void *, struct device_info *);
void *$device_get(int), *$model_device(void *);

int $model_load_file(const char *, struct model_load_params *, void **);
void $model_free(void *);
uint32_t $model_roles(void *);
int $model_get_capabilities(void *, struct capabilities *);
bool $model_supports(void *, int), $model_accepts_ext_kind(void *, int, uint32_t);
const char *$model_arch_string(void *), *$model_variant_string(void *);
const char *$model_meta_val_str(void *, const char *);
int $tokenize(void *, const char *, int32_t *, size_t);

int $session_init(void *, struct session_params *, void **);
void $session_free(void *), $set_abort_callback(void *, bool (*)(void *), void *);
int $session_get_limits(void *, struct session_limits *), $get_timings(void *, struct timings *);
int $run(void *, const float *, int, struct run_params *);
int $run_batch(void *, float **, int *, int, struct run_params *);
bool $was_truncated(void *);

const char *$full_text(void *), *$raw_text(void *), *$detected_language(void *);
int $returned_timestamp_kind(void *), $n_segments(void *), $n_words(void *), $n_tokens(void *);
int $n_speaker_segments(void *), $get_speaker_segment(void *, int, struct speaker_segment *);
int $get_segment(void *, int, struct segment *), $get_word(void *, int, struct word *);
int $get_token(void *, int, struct token *);
int $get_whisper_chunk_count(void *);
int $get_whisper_chunk_trace(void *, int, struct whisper_chunk_trace *);

int $batch_status(void *, int), $batch_returned_timestamp_kind(void *, int);
const char *$batch_full_text(void *, int), *$batch_raw_text(void *, int);
const char *$batch_detected_language(void *, int);
int $batch_n_segments(void *, int), $batch_n_words(void *, int), $batch_n_tokens(void *, int);
int $batch_n_speaker_segments(void *, int);
int $batch_get_speaker_segment(void *, int, int, struct speaker_segment *);
int $batch_get_segment(void *, int, int, struct segment *);
int $batch_get_word(void *, int, int, struct word *);
int $batch_get_token(void *, int, int, struct token *);

int $stream_begin(void *, struct run_params *, struct stream_params *);
int $stream_feed(void *, const float *, int, struct stream_update *);
int $stream_finalize(void *, struct stream_update *);
int $stream_get_text(void *, struct stream_text *);
void $stream_reset(void *);

int $vad_get_info(void *, struct vad_info *);
int $vad_session_init(void *, struct vad_session_params *, void **);
int $vad_stream_feed(void *, const float *, int), $vad_stream_flush(void *);
int $vad_get_result(void *, struct vad_result *);
void $vad_session_free(void *), $vad_stream_reset(void *);
const float *$vad_probs(void *);

int $diarize_get_info(void *, struct diarize_info *);
int $diarize_session_init(void *, struct diarize_session_params *, void **);
int $diarize_run(void *, const float *, int, struct diarize_params *);
int $diarize_n_segments(void *), $diarize_get_segment(void *, int, struct speaker_segment *);
void $diarize_session_free(void *), $diarize_set_abort_callback(void *, bool (*)(void *), void *);
"""


def declarations() -> str:
    """Return all of the above as C."""
    sized = {name: f"uint64_t struct_size; {fields}" for name, (_, fields) in STRUCTS.items()}
    structs = sized | FAMILY_STRUCTS
    return "\n".join(
        [
            "struct ext { uint64_t size; uint32_t kind; };",
            *(f"struct {name} {{ {fields} }};" for name, fields in structs.items()),
            *(f"void transcribe_{name}_init(void *);" for name in structs),
            _FUNCTIONS.replace("$", "transcribe_"),
        ]
    )
