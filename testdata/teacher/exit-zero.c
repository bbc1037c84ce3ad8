/* compare.sh builds this into each program, so that a crash can be seen and explained, and a run can be stopped. */
#include <stdio.h>
#include <unistd.h>

/*
 * Runs before main, and has each line written as soon as it ends. Otherwise the
 * lines printed before a crash would die in the buffer. Windows cannot buffer
 * by the line, so there nothing is buffered, which is slower.
 */
__attribute__((constructor)) static void write_each_line(void)
{
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0);
#else
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
#endif
}

#ifndef _WIN32
/*
 * Puts the program in a process group of its own, so that whatever it starts, as with
 * system("sleep 600"), is killed with it. Otherwise the class would have to wait for that.
 */
__attribute__((constructor)) static void lead_own_group(void)
{
    setpgid(0, 0);
}
#endif

/*
 * Runs after main returns or exit() is called, and makes the exit status 0.
 * Without it, a shell could not tell a crash from "return -1", or from the
 * chance number that "void main()" returns.
 */
__attribute__((destructor)) static void exit_with_zero(void)
{
    fflush(NULL);
    _exit(0);
}
