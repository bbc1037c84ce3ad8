/*
 * compare.sh builds this into each program, so that a pause takes no time.
 *
 * The linker takes these in place of the C library's. They are "weak", so a
 * student's own function of the same name is taken in place of ours. That can't
 * be relied on under Windows, so there a pause is real.
 */
#if !defined(_WIN32) && !defined(__CYGWIN__)

/* Which of these the headers declare depends on the teacher's -std. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#pragma GCC diagnostic ignored "-Wmissing-declarations"
struct timespec;

__attribute__((weak)) unsigned sleep(unsigned seconds)
{
    (void)seconds;
    return 0;
}

__attribute__((weak)) int usleep(unsigned microseconds)
{
    (void)microseconds;
    return 0;
}

__attribute__((weak)) int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    (void)wanted;
    (void)left;
    return 0;
}

#endif
