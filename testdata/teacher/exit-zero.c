/* compare.sh builds this into each program, so that it can be played through a pipe, stopped, and seen to crash. */
#include <stdio.h>
#include <unistd.h>

/*
 * Runs before main. Lines left in stdout's buffer would be lost in a crash, so
 * each is written as soon as it ends. (Windows cannot buffer by the line.) Moves
 * left in stdin's would be lost to setbuf(stdin, NULL), so none is read ahead.
 * (Windows still keeps two bytes there, so rewind(stdin) can lose one.)
 */
__attribute__((constructor)) static void leave_nothing_in_buffers(void)
{
    setvbuf(stdin, NULL, _IONBF, 0);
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
