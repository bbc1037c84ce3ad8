/*
 * compare.sh uses this program to play a game turn by turn, as a person at a keyboard does.
 *
 * It starts ../program.exe, and passes on the moves that come on stdin. All that the program prints, on either
 * stream, is copied to stdout. The report goes to stderr. The environment variable TURN_MODE chooses the job:
 *
 *   learn      Reports how much the reference has printed when it starts to read each move. That much is "due".
 *   pipe       Gives each move only when all that is due has come. DUE_FILE names the report of "learn".
 *   terminal   Does the same, but the program prints to a terminal, where it may save up less of its output.
 *
 * The last two report "in_time", or "late N" if the reply to move N had not come after WAIT_SECONDS, or "ended N" if
 * the program ended too soon, after N moves. In doubt they report nothing. Any job may report "not_allowed".
 */
#define _GNU_SOURCE
#include <stdio.h>

#ifdef _WIN32 /* Windows has no fork */
int main(void)
{
    fputs("not_allowed", stderr); /* with no line end, which would get a CR */
    return 0;
}
#else
#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/* Lengths of time, in microseconds. */
#define SECOND 1000000L
#define TICK 10000
#define MOMENT 200

#define ESCAPE 27 /* starts a colour code, and a letter ends it */

enum { READING_END, WRITING_END };
static int keyboard[2]; /* we write the moves, and the program reads them */
static int screen[2];   /* the program writes its replies, and we read them */
static pid_t program;
static struct timeval started;

/* Spaces, line ends and colour codes are not symbols. A player can't see that one of those comes late. */
static long symbols_printed, symbols_due;
static long bytes_printed;

/* ---- Talking to the program. ---- */

static void give_byte(int byte)
{
    char typed = (char)byte;
    if (write(keyboard[WRITING_END], &typed, 1) != 1) {
        exit(1);
    }
}

static void give_rest_of_move(void)
{
    char line[100];
    if (fgets(line, sizeof line, stdin) == NULL || write(keyboard[WRITING_END], line, strlen(line)) < 0) {
        exit(1);
    }
}

static void count_byte(int byte)
{
    static int in_colour_code;
    bytes_printed++;
    if (in_colour_code || byte == ESCAPE) {
        in_colour_code = !isalpha(byte);
    } else if (!isspace(byte)) {
        symbols_printed++;
    }
}

/* Copies and counts some of the program's output. It returns 0 if none came in that time. */
static int take_output(long microseconds)
{
    unsigned char bytes[4096];
    long count, i;
    fd_set watched;
    struct timeval patience;
    FD_ZERO(&watched);
    FD_SET(screen[READING_END], &watched);
    patience.tv_sec = 0;
    patience.tv_usec = microseconds;
    if (select(screen[READING_END] + 1, &watched, NULL, NULL, &patience) != 1) {
        return 0;
    }
    count = read(screen[READING_END], bytes, sizeof bytes);
    for (i = 0; i < count; i++) {
        putchar(bytes[i]);
        count_byte(bytes[i]);
    }
    return count > 0;
}

static void take_output_until_quiet(long microseconds)
{
    while (take_output(microseconds)) {
        continue;
    }
}

/* ---- Waiting for it. ---- */

static int has_ended(void)
{
    return waitpid(program, NULL, WNOHANG) != 0;
}

static int has_read_all(void)
{
    int unread;
    return ioctl(keyboard[READING_END], FIONREAD, &unread) == 0 && unread == 0;
}

static int has_replied(void)
{
    return symbols_printed >= symbols_due;
}

/*
 * Takes output until one of those three is true, and returns 0 if it never is.
 * It counts ticks and reads no clock, so the time for which a machine is suspended does not count.
 */
static int wait_until(int (*is_done)(void))
{
    long ticks_left = atol(getenv("WAIT_SECONDS")) * SECOND / TICK;
    while (!is_done() && !has_ended() && ticks_left > 0) {
        if (!take_output(TICK)) {
            ticks_left--;
        }
    }
    take_output_until_quiet(0);
    return is_done();
}

static void kill_program(void)
{
    if (!has_ended()) {
        kill(program, SIGKILL);
        waitpid(program, NULL, 0);
    }
}

/* ---- The jobs. ---- */

/*
 * Once the first byte of a move has been read, all that comes before that move has been printed. A reference
 * may print more before it reads on, and gets a moment to do so. Its own test will then stop at that move.
 */
static void learn(void)
{
    int byte;
    while ((byte = getchar()) != EOF) {
        give_byte(byte);
        take_output_until_quiet(MOMENT);
        if (!wait_until(has_read_all)) {
            break;
        }
        fprintf(stderr, "%ld %ld\n", symbols_printed, bytes_printed);
        give_rest_of_move();
    }
    wait_until(has_ended);
    fprintf(stderr, "%ld %ld\n", symbols_printed, bytes_printed);
}

/* Stops the terminal, as Ctrl-S does. macOS still lets about 1 KB be written, so we fill that with spaces. */
static int stop_terminal(void)
{
    int filler = open(ptsname(screen[READING_END]), O_WRONLY | O_NOCTTY | O_NONBLOCK);
    if (filler < 0 || tcflow(screen[WRITING_END], TCOOFF) != 0) {
        return 0;
    }
    while (write(filler, " ", 1) == 1) {
        continue;
    }
    return 1;
}

/*
 * Tells a program that waits for input from one that is only slow. The terminal is stopped, and one more
 * byte is given. A slow program then sticks at its reply, and does not get to that byte, however busy the machine.
 */
static int reads_before_it_replies(void)
{
    int byte = getchar();
    if (byte == EOF || !stop_terminal() || !has_read_all()) {
        return 0;
    }
    give_byte(byte);
    if (!wait_until(has_read_all)) {
        return 0;
    }
    /* The reply may have got in just before our spaces. We count what the terminal holds, but do not copy it. */
    kill_program();
    if (freopen("/dev/null", "w", stdout) == NULL || tcflow(screen[WRITING_END], TCOON) != 0) {
        return 0;
    }
    take_output_until_quiet(TICK);
    return !has_replied();
}

/* After a second, a time limit of the program's own may have run out, because the machine is busy. */
static int is_first_second(void)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return (now.tv_sec - started.tv_sec) * SECOND + (now.tv_usec - started.tv_usec) < SECOND;
}

static void report_missing_reply(int at_terminal, long moves_given)
{
    if (has_ended()) {
        take_output_until_quiet(TICK); /* it may have replied as it ended */
        if (!has_replied() && is_first_second()) {
            fprintf(stderr, "ended %ld\n", moves_given);
        }
    } else if (!at_terminal || reads_before_it_replies()) {
        fprintf(stderr, "late %ld\n", moves_given);
    }
}

/* Sees whether the program has made stdin non-blocking, so that a read does not wait for a move. */
static int is_non_blocking(void)
{
    return fcntl(keyboard[READING_END], F_GETFL) & O_NONBLOCK;
}

static void take_turns(int at_terminal)
{
    FILE *due_file = fopen(getenv("DUE_FILE"), "r");
    long moves_given = 0;
    if (due_file == NULL) {
        return;
    }
    while (fscanf(due_file, "%ld%*[^\n]", &symbols_due) == 1) {
        if (!wait_until(has_replied)) {
            report_missing_reply(at_terminal, moves_given);
            return;
        }
        if (at_terminal || is_non_blocking()) {
            take_output_until_quiet(TICK); /* a person does not type at once */
        }
        if (!has_ended()) {
            give_rest_of_move();
            moves_given++;
        }
    }
    fputs("in_time\n", stderr);
}

/* ---- Starting it. ---- */

/* Like pipe(), this returns 0 if it works. */
static int open_terminal(int ends[2])
{
    struct termios settings;
    int ours = posix_openpt(O_RDWR | O_NOCTTY);
    if (ours < 0 || grantpt(ours) != 0 || unlockpt(ours) != 0) {
        return -1;
    }
    ends[READING_END] = ours;
    ends[WRITING_END] = open(ptsname(ours), O_RDWR | O_NOCTTY);
    if (tcgetattr(ends[WRITING_END], &settings) != 0) {
        return -1;
    }
    settings.c_oflag &= ~OPOST; /* or each line would get a CR */
    if (tcsetattr(ends[WRITING_END], TCSANOW, &settings) != 0) {
        return -1;
    }
    return tcflow(ends[WRITING_END], TCOON); /* only to see that the system has this */
}

static void become_the_program(void)
{
    dup2(keyboard[READING_END], STDIN_FILENO);
    dup2(screen[WRITING_END], STDOUT_FILENO);
    dup2(screen[WRITING_END], STDERR_FILENO);
    close(keyboard[WRITING_END]);
    close(screen[READING_END]);
    execl("../program.exe", "../program.exe", (char *)NULL);
    _exit(1);
}

int main(void)
{
    const char *mode = getenv("TURN_MODE");
    int at_terminal = strcmp(mode, "terminal") == 0;
    /* Every job opens a terminal, so that "learn" finds out if there is none. */
    int has_screen = open_terminal(screen) == 0 && (at_terminal || pipe(screen) == 0);
    if (!has_screen || pipe(keyboard) != 0 || !has_read_all()) {
        fputs("not_allowed\n", stderr);
        return 0;
    }
    setpgid(0, 0); /* so that all that the program starts is killed with us */
    gettimeofday(&started, NULL);
    program = fork();
    if (program < 0) {
        return 1;
    }
    if (program == 0) {
        become_the_program();
    }
    if (strcmp(mode, "learn") == 0) {
        learn();
    } else {
        take_turns(at_terminal);
    }
    kill_program(); /* or it would meet the end of its input when we end */
    return 0;
}
#endif
