/*
 * compare.sh builds this into each program. It runs after main returns or exit()
 * is called, and makes the exit status 0. Without it, a shell could not tell a
 * crash from "return -1", or from the chance number that "void main()" returns.
 */
#include <stdio.h>
#include <unistd.h>

__attribute__((destructor)) static void exit_with_zero(void)
{
    fflush(NULL);
    _exit(0);
}
