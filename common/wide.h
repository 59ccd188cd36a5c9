/* WIDE compiles a function once for each width of vector register, and the loader picks the widest. */
#pragma once

/* The loader picks before ThreadSanitizer is ready, which would crash. */
#if defined(__x86_64__) && !__has_feature(thread_sanitizer)
#define WIDE __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE
#endif

/* For what a WIDE function calls, so that each width gets a copy. */
#define WIDE_PART static inline __attribute__((always_inline))
