/*
 * compare.sh builds this into each program, to find the move that a byte of its output replies to.
 *
 * It does nothing unless STOP_STREAM is "stdout" or "stderr", and STOP_AFTER is a number of bytes.
 * Then the program is stopped when it tries to print more than that to the stream. The number
 * of moves that it has not read is written to the file "unread_moves", if that is known exactly.
 */
#ifndef _WIN32 /* Windows has neither fork nor a limit on a file's size */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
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
    int ends[2], next;
    if (socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) != 0) {
        return;
    }
    if (fork() == 0) {
        close(ends[0]);
        while ((next = getchar()) != EOF) {
            char byte = (char)next;
            send(ends[1], &byte, 1, 0);
        }
        _exit(0);
    }
    close(ends[1]);
    dup2(ends[0], STDIN_FILENO);
}

/* The stream goes to a file, and the system sends SIGXFSZ at the first byte past the file's limit. */
static void stop_after(long bytes, int file, int stream)
{
    struct rlimit limit;
    limit.rlim_cur = (rlim_t)bytes;
    limit.rlim_max = (rlim_t)bytes;
    setrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, _exit); /* it exits with the signal's number, and saves no core dump */
    dup2(file, stream);
    setvbuf(stdout, NULL, _IONBF, 0); /* or a prompt could wait in the buffer until the next move is read */
    alarm(2);                         /* for a program that hangs just there */
}

/* A move that has not been started on still has both of its spaces. */
static void write_unread_moves(void)
{
    FILE *count;
    int spaces = 0;
    int byte = getchar();
    if (byte == ' ') {
        return; /* one byte of a move has gone: scanf may have played it, or only looked at it */
    }
    if (byte == EOF) {
        return; /* it may be replying to the end of its input */
    }
    for (; byte != EOF; byte = getchar()) {
        spaces += byte == ' ';
    }
    count = fopen("unread_moves", "w");
    if (count != NULL) {
        fprintf(count, "%d\n", spaces / 2);
        fclose(count);
    }
}

/* Runs before main, and splits the program in two. The child plays, and the parent waits and then counts. */
__attribute__((constructor)) static void count_moves(void)
{
    const char *stream = getenv("STOP_STREAM");
    const char *after = getenv("STOP_AFTER");
    int is_stdout, file, status;
    pid_t child;
    if (stream == NULL || after == NULL) {
        return;
    }
    is_stdout = __builtin_strcmp(stream, "stdout") == 0; /* <string.h> might be a student's own */
    prevent_reading_ahead();
    file = creat("../stopped_output", 0600);
    child = fork();
    if (child == 0) {
        stop_after(atol(after), file, is_stdout ? STDOUT_FILENO : STDERR_FILENO);
        return;
    }
    if (child < 0 || waitpid(child, &status, 0) != child || lseek(file, 0, SEEK_CUR) != atol(after)) {
        _exit(0); /* it did not get as far as that byte */
    }
    /* The end of stdout is a reply too: the game is over. The end of stderr belongs to no move. */
    if (is_stdout || (WIFEXITED(status) && WEXITSTATUS(status) == SIGXFSZ)) {
        write_unread_moves();
    }
    _exit(0);
}

#endif
