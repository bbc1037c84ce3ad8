/*
 * Part of additions.c. It makes a pause take no time in the thread that runs main. In any other
 * thread or process a pause is real, or a clock that counts seconds there would race the game.
 *
 * But the program may be waiting for that thread. So a real pause makes the file $PAUSED_FILE. If the
 * program is then late, compare/play.sh plays it again with $SHORT_PAUSES set. Each second of a
 * pause is then a millisecond. That is not quite none, so a game still ends before its clock runs out.
 *
 * The linker takes these in place of the C library's. They are "weak", so a
 * student's own function of the same name is taken in place of ours. That can't
 * be relied on under Windows, so there a pause is real.
 */
#if !defined(_WIN32) && !defined(__CYGWIN__)
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define LONGEST_PAUSE 1000000 /* in seconds, so that the milliseconds fit an int */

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

static void make_paused_file(void)
{
    const char *path = getenv("PAUSED_FILE");
    FILE *file = path != NULL ? fopen(path, "w") : NULL;
    if (file != NULL) {
        fclose(file);
    }
}

/*
 * poll waits only whole milliseconds, so what is left over is added to the next pause. Each thread
 * keeps its own, or a clock's pauses could be paid for by the game. (tcc can't, so there they share it.)
 */
static int shorten(double seconds)
{
#ifdef __GNUC__
    static __thread double milliseconds_owed;
#else
    static double milliseconds_owed;
#endif
    double milliseconds = milliseconds_owed + seconds;
    milliseconds_owed = milliseconds - (int)milliseconds;
    return (int)milliseconds;
}

static int pause_unless_in_main(double seconds)
{
    int milliseconds;
    if (is_main_thread() || seconds <= 0) {
        return 0;
    }
    if (seconds > LONGEST_PAUSE) {
        seconds = LONGEST_PAUSE;
    }
    if (getenv("SHORT_PAUSES") != NULL) {
        milliseconds = shorten(seconds);
    } else {
        milliseconds = (int)(seconds * 1000) + 1; /* rounded up, so that it is never too short */
        make_paused_file();
    }
    return poll(NULL, 0, milliseconds); /* with no files to watch, it only waits */
}

__attribute__((weak)) unsigned sleep(unsigned seconds)
{
    pause_unless_in_main(seconds);
    return 0;
}

__attribute__((weak)) int usleep(useconds_t microseconds)
{
    return pause_unless_in_main(microseconds / 1e6);
}

__attribute__((weak)) int nanosleep(const struct timespec *wanted, struct timespec *left)
{
    int result = pause_unless_in_main(wanted->tv_sec + wanted->tv_nsec / 1e9);
    if (result != 0 && left != NULL) {
        *left = *wanted; /* a signal cut the pause short, and the program may ask for the rest */
    }
    return result;
}

#endif
