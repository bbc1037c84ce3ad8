/*
 * What compare.sh builds into each program. It is compiled once and by itself, so it
 * meets none of a student's headers, and they meet none of the headers that it needs.
 *
 * The linker still would give our calls to a student's function or variable of the same name. So we
 * use only names that C keeps for its library. The three below are not such names, but glibc has one for each.
 */
#define _GNU_SOURCE /* or the teacher's -std could hide them */
#ifndef _WIN32
#include <poll.h>
#include <unistd.h>
#ifdef __GLIBC__
extern __typeof__(getpid) __getpid;
extern __typeof__(poll) __poll;
extern __typeof__(setpgid) __setpgid;
#define getpid __getpid
#define poll __poll
#define setpgid __setpgid
#endif
#endif

#ifdef __TINYC__
#undef __attribute__ /* glibc's headers define it as nothing, though tcc understands it */
#endif

#include "exit-zero.c"
#include "no-pauses.c"

/* The linker takes this time() in place of the C library's. For Windows, see pin-on-windows.h. */
#ifndef _WIN32
#include "pin-time.h"
#undef time
time_t time(time_t *result)
{
    return pinned_time(result);
}
#endif
