/*
 * Part of additions.c. It makes a pause take no time in the thread that runs main. In any other
 * thread or process a pause is real, or a clock that counts seconds there would race the game.
 *
 * The linker takes these in place of the C library's. They are "weak", so a
 * student's own function of the same name is taken in place of ours. That can't
 * be relied on under Windows, so there a pause is real.
 */
#if !defined(_WIN32) && !defined(__CYGWIN__)
#include <errno.h>
#include <time.h>

#define LONGEST_PAUSE 3600 /* in seconds. No run lasts so long, and its milliseconds fit an int. */

static pid_t main_process;
static int *main_errno; /* each thread has an errno of its own, so its address tells the threads apart */

__attribute__((constructor)) static void remember_main_thread(void)
{
    main_process = getpid();
    main_errno = &errno;
}

static int is_main_thread(void)
{
    return getpid() == main_process && &errno == main_errno;
}

static int pause_if_real(double seconds)
{
    if (is_main_thread() || seconds <= 0) {
        return 0;
    }
    if (seconds > LONGEST_PAUSE) {
        seconds = LONGEST_PAUSE;
    }
    return poll(NULL, 0, (int)(seconds * 1000) + 1); /* with no files to watch, it only waits */
}

__attribute__((weak)) unsigned sleep(unsigned seconds)
{
    pause_if_real(seconds);
    return 0;
}

__attribute__((weak)) int usleep(useconds_t microseconds)
{
    return pause_if_real(microseconds / 1e6);
}

__attribute__((weak)) int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    int result = pause_if_real(wanted->tv_sec + wanted->tv_nsec / 1e9);
    if (result != 0 && left != NULL) {
        *left = *wanted; /* a signal cut the pause short, and the program may ask for the rest */
    }
    return result;
}

#endif
