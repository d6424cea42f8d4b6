/* C++'s operator new, under its link names. The standard library's has no frame pointer, and
 * so would hide the line that allocates. It still serves when there is no room, to throw. */
#include "bridge.h"

#define FRAME __builtin_frame_address(0)

static void *new_object(size_t size) {
    void *p = swsim_allocate(size, 0, FRAME);
    return p ? p : ((void *(*)(size_t))swsim_next("_Znwm"))(size);
}

REPLACEABLE void *_Znwm(size_t size) __attribute__((alias("new_object")));
REPLACEABLE void *_Znam(size_t size) { return _Znwm(size); }

REPLACEABLE void *_ZnwmSt11align_val_t(size_t size, size_t align) {
    void *p = swsim_allocate(size, align, FRAME);
    return p ? p : ((void *(*)(size_t, size_t))swsim_next(__func__))(size, align);
}

REPLACEABLE void *_ZnamSt11align_val_t(size_t size, size_t align) { return _ZnwmSt11align_val_t(size, align); }

/* The forms that do not throw must use the program's own operator, if it has one. */
static void *new_or_null(size_t size, void *tag, const char *name) {
    void *p = _Znwm == new_object ? swsim_allocate(size, 0, FRAME) : NULL;
    return p ? p : ((void *(*)(size_t, void *))swsim_next(name))(size, tag);
}

REPLACEABLE void *_ZnwmRKSt9nothrow_t(size_t size, void *tag) { return new_or_null(size, tag, __func__); }
REPLACEABLE void *_ZnamRKSt9nothrow_t(size_t size, void *tag) { return new_or_null(size, tag, __func__); }

/* The hook in prelude.h uses these. */
bool swsim_watches_vectors, swsim_vector_resized;

/* A length means nothing if binary C++ can change a vector unseen, or if the block is not one of ours. */
void swsim_watch_vectors(void) {
    extern const bool swsim_has_binary_cxx;
    swsim_watches_vectors = !swsim_has_binary_cxx && _Znwm == new_object;
}
