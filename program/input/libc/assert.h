/* Assertions are checked even under NDEBUG. */
#undef assert
void __proviso_assert(_Bool holds);
#define assert(...) __proviso_assert(__VA_ARGS__)
#define static_assert _Static_assert
