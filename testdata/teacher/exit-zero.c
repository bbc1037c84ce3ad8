/* Part of additions.c. It lets a program be played through a pipe, be stopped, and be seen to crash. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/*
 * Runs before main. Lines left in stdout's buffer would be lost in a crash, so
 * each is written as soon as it ends. (Windows cannot buffer by the line.) Moves
 * left in stdin's would be lost to setbuf(stdin, NULL), so none is read ahead.
 * (Windows still keeps two bytes there, so rewind(stdin) can lose one.)
 *
 * The program also gets a process group of its own, so that whatever it starts, as with
 * system("sleep 600"), is killed with it. Otherwise the class would have to wait for that.
 */
__attribute__((constructor)) static void prepare_to_play(void)
{
    setvbuf(stdin, NULL, _IONBF, 0);
#ifdef _WIN32
    setvbuf(stdout, NULL, _IONBF, 0);
#else
    if (getenv("STOP_AFTER") != NULL) { /* count-moves.c has started it */
        setvbuf(stdout, NULL, _IONBF, 0); /* or a prompt could wait in the buffer until the next move is read */
    } else {
        setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    }
    /* If count-moves.c or take-turns.c has started it, it is in a new group already. */
    if (getenv("STOP_AFTER") == NULL && getenv("TURN_MODE") == NULL) {
        setpgid(0, 0);
    }
#endif
}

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
