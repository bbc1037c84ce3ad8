/*
 * Makes time() return $SEED, so that srand(time(NULL)) lays a known board:
 *
 *     cc -include pin-time.h -o student student.c
 *     SEED=42 ./student
 *
 * The real time.h comes first, so the macro changes only the program's own
 * calls. Linking another time() instead does not compile under MinGW, whose
 * time.h defines the function inline.
 */
#include <stdlib.h>
#include <time.h>
#ifndef CLOCKS_PER_SEC /* a student's own time.h was found in its place, so time_t may be missing */
#include <sys/types.h>
#endif

/* C89 has no plain inline, and without it a file that never calls time() is warned of. */
static __inline__ time_t pinned_time(time_t *result)
{
    const char *seed = getenv("SEED");
    time_t now = seed ? (time_t)strtoul(seed, NULL, 10) : 1;
    if (result) {
        *result = now;
    }
    return now;
}

#define time(result) pinned_time(result)
