/*
 * compare.sh uses this program to find the move that a byte of another program's output replies to.
 *
 * It starts ../program.exe, and stops it when it tries to print more than STOP_AFTER bytes to STOP_STREAM,
 * which is "stdout" or "stderr". Then it prints how many moves had been read, if that is known exactly.
 * The moves come on stdin, and MOVES_FILE has a copy. Those three names are of environment variables.
 */
#ifdef _WIN32 /* Windows has neither fork nor a limit on a file's size */
int main(void)
{
    return 0;
}
#else
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/*
 * exit-zero.c takes stdin's buffer away, but a program may give it a new one, and read many moves at once.
 * So the moves are passed on through a socket that hands out one byte at a time. (macOS has none of this kind.)
 */
static void prevent_reading_ahead(void)
{
    int ends[2];
    char byte;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) {
        return;
    }
    if (fork() == 0) {
        close(ends[0]);
        while (read(STDIN_FILENO, &byte, 1) == 1) {
            send(ends[1], &byte, 1, 0);
        }
        _exit(0);
    }
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
}

static void set_limit(int resource, long bytes)
{
    struct rlimit limit;
    limit.rlim_cur = (rlim_t)bytes;
    limit.rlim_max = (rlim_t)bytes;
    setrlimit(resource, &limit);
}

/* The stream goes to a file, and the system ends the program with SIGXFSZ at the first byte past the file's limit. */
static void become_the_program(int stream, int file, long bytes)
{
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    dup2(file, stream);
    set_limit(RLIMIT_FSIZE, bytes);
    set_limit(RLIMIT_CORE, 1); /* not 0, which Linux ignores where a service collects the records of crashes */
    signal(SIGXFSZ, SIG_DFL);
    alarm(2); /* for a program that hangs just there */
    execl("../program.exe", "../program.exe", (char *)NULL);
    _exit(1);
}

/* Prints the number of the move that the program read last, if it had stopped at the end of one. */
static void print_last_move(FILE *moves)
{
    long unread = 0, move = 0, read_of_move = 0, bytes_read;
    int byte = '\n';
    while (getchar() != EOF) {
        unread++;
    }
    if (unread == 0) {
        return; /* it may be replying to the end of its input */
    }
    fseek(moves, 0, SEEK_END);
    bytes_read = ftell(moves) - unread;
    rewind(moves);
    for (; bytes_read > 0; bytes_read--) {
        if (byte == '\n') {
            move++;
            read_of_move = 0;
        }
        byte = getc(moves);
        if (byte != ' ' && byte != '\t') { /* scanf passes over these on its way to a number */
            read_of_move++;
        }
    }
    if (byte != '\n' && getc(moves) != '\n') {
        return; /* it is in the middle of a line, as scanf is after one that is too short or too long */
    }
    if (move > 0 && read_of_move < 2) {
        return; /* it may only have looked at one byte of this line, and put it back */
    }
    printf("%ld\n", move);
}

int main(void)
{
    long bytes = atol(getenv("STOP_AFTER"));
    int stream = strcmp(getenv("STOP_STREAM"), "stdout") == 0 ? STDOUT_FILENO : STDERR_FILENO;
    FILE *moves = fopen(getenv("MOVES_FILE"), "r");
    int file = creat("../stopped_output", 0600);
    int status;
    pid_t child;
    if (moves == NULL || file < 0) {
        return 1;
    }
    setpgid(0, 0); /* so that all that the program starts is killed with us */
    prevent_reading_ahead();
    child = fork();
    if (child == 0) {
        become_the_program(stream, file, bytes);
    }
    if (child < 0 || waitpid(child, &status, 0) != child || lseek(file, 0, SEEK_CUR) != bytes) {
        return 0; /* it did not get as far as that byte */
    }
    /* The end of stdout is a reply too: the game is over. The end of stderr belongs to no move. */
    if (stream == STDOUT_FILENO || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ)) {
        print_last_move(moves);
    }
    return 0;
}
#endif
