/*
 * Part of additions.c. It makes a pause take no time in the thread that runs main. In any other
 * thread or process a pause is real, or a clock that counts seconds there would race the game.
 *
 * The linker takes these in place of the C library's. They are "weak", so a
 * student's own function of the same name is taken in place of ours. That can't
 * be relied on under Windows, so there a pause is real.
 */
#if !defined(_WIN32) && !defined(__CYGWIN__)
#include <time.h>

/* Each thread has a copy of this. It is 0 in all but the main one. */
static __thread pid_t main_process;

__attribute__((constructor)) static void remember_main_thread(void)
{
    main_process = getpid();
}

static int wait_unless_in_main(time_t seconds, long microseconds)
{
    struct timeval length;
    if (main_process == getpid()) {
        return 0;
    }
    length.tv_sec = seconds + microseconds / 1000000;
    length.tv_usec = microseconds % 1000000;
    return select(0, NULL, NULL, NULL, &length); /* with no files to watch, it only waits */
}

__attribute__((weak)) unsigned sleep(unsigned seconds)
{
    wait_unless_in_main(seconds, 0);
    return 0;
}

__attribute__((weak)) int usleep(useconds_t microseconds)
{
    return wait_unless_in_main(0, microseconds);
}

__attribute__((weak)) int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    int result = wait_unless_in_main(wanted->tv_sec, wanted->tv_nsec / 1000);
    if (result != 0 && left != NULL) {
        *left = *wanted; /* a signal cut the pause short, and the program may ask for the rest */
    }
    return result;
}

#endif
