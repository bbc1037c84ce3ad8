// The tests that what compare.sh builds into a program changes no verdict.

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// atTop changes coursework.c so that this code comes after its own #include lines.
func atTop(code string) []string {
	return []string{"#define ROWS", code + "\n#define ROWS"}
}

// atStart changes coursework.c so that it runs this code before the first move.
func atStart(code string) []string {
	return []string{cGameStart, cGameStart + code}
}

// Our C calls each of these, or defines it, or includes a header that declares it.
const cNamesOfOurs = "sleep, usleep, nanosleep, alarm, send, signal, close, fork, creat, select, poll, setpgid, getpid, random, clock, pinned_time"

func TestSlowStudentsNamesAreTheirOwn(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, flags := range []string{"", "-O2 -flto"} {
		t.Run(flags, func(t *testing.T) {
			dir := startComparing(t)
			usesNames := "void use(void) { " + strings.ReplaceAll(cNamesOfOurs, ",", " =") + " = 1; }\n"
			for folder, changes := range map[string][]string{"right": nil, "faulty": atMove(7, `puts("oops")`)} {
				writeProgramInParts(t, filepath.Join(dir, folder), slices.Concat(changes, atStart("void use(void); use();"))...)
				writeFileOrFail(t, filepath.Join(dir, folder, "names.c"), "int "+cNamesOfOurs+";\n"+usesNames)
			}
			writeChangedCoursework(t, filepath.Join(dir, "alarm.c"), slices.Concat(atTop(`void alarm(void) { puts("oops"); }`), atMove(7, "alarm()"))...)
			stderr := wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='"+flags+"' compare.sh ours.c right faulty alarm.c",
				"pass right", "FAIL faulty: .*", "FAIL alarm.c: .*")
			wantMovesNamed(t, stderr, 2, "faulty", 7, 7)
			wantMovesNamed(t, stderr, 3, "alarm.c", 7, 7)
		})
	}
}

// The first program runs for its game, and four times more to find two moves. The second plays four games turn by turn.
// Each of those runs leaves a sleep behind, and names a folder after that process. A file would not do: the runs that
// find a move have a limit on a file's size.
func TestSlowNothingOutlivesItsProgram(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, flags := range []string{"", "-O2 -flto"} {
		t.Run(flags, func(t *testing.T) {
			dir := startComparing(t)
			needTool(t, "ps")
			const leavesSleep = `system("sleep 600 >/dev/null 2>&1 & mkdir -p \"$testDir/started/$!\"");`
			writeProgramInParts(t, filepath.Join(dir, "leaves"), slices.Concat(atStart(leavesSleep), atMove(3, `puts("oops")`))...)
			writeFileOrFail(t, filepath.Join(dir, "leaves", "names.c"), "int setpgid;\n")
			writeChangedCoursework(t, filepath.Join(dir, "in-turns.c"), atStart(`if (getenv("TURN_MODE")) `+leavesSleep)...)
			wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='"+flags+"' compare.sh ours.c leaves in-turns.c", "FAIL leaves: .*", "pass in-turns.c")
			started, err := os.ReadDir(filepath.Join(dir, "started"))
			if err != nil || len(started) != 9 {
				t.Errorf("%d sleeps were started (%v), want 9", len(started), err)
			}
			for _, process := range started {
				// Z is the state of a process that has ended, and that nobody has waited for.
				if state, _ := runInShell(t, dir, "ps -o stat= -p "+process.Name()+" | grep -v Z"); state != "" {
					t.Errorf("process %s outlived the program that started it", process.Name())
					runInShell(t, dir, "kill "+process.Name())
				}
			}
		})
	}
}

// The runs that name a move are stopped by a signal. On Linux, only a limit of 1 byte keeps that from being recorded.
func TestSlowStoppingAProgramLeavesNoCrashRecord(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	if limit, _ := runInShell(t, dir, "ulimit -H -c"); limit == "0\n" {
		t.Skip("the limit cannot be raised from 0 here")
	}
	const tellsLimit = `struct rlimit core; getrlimit(RLIMIT_CORE, &core);
		if (getenv("STOP_AFTER") && core.rlim_cur == 1) system("mkdir -p \"$testDir/one-byte\""); puts("oops");`
	writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(atTop("#include <sys/resource.h>"), atStart(tellsLimit))...)
	wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann.c && ls -d one-byte", "FAIL ann.c: .*", "one-byte")
}

// Under -std=c99, nanosleep is declared only if the program asks for it before any header is read.
func TestSlowProgramIsCompiledAsItWasWritten(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "asks.c"), append(atStart("struct timespec minute = {60, 0}; nanosleep(&minute, NULL);"),
		"#include <stdio.h>", "#define _POSIX_C_SOURCE 199309L\n#include <stdio.h>")...)
	writeChangedCoursework(t, filepath.Join(dir, "last-words.c"), append(atTop(`int won; __attribute__((destructor)) void end(void) { if (won) puts("result: won"); }`),
		`printf("result: won\n");`, "won = 1;")...)
	writeChangedCoursework(t, filepath.Join(dir, "forgets.c"), "#include <time.h>", "")
	wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='-std=c99 -Wall -Werror' compare.sh ours.c asks.c last-words.c forgets.c",
		"pass asks.c", "pass last-words.c", "FAIL forgets.c: does not compile")
	wantVerdictLines(t, dir, "SEEDS=4294967295 compare.sh ours.c forgets.c", "pass forgets.c")
}

// Our own C can't be compiled with a second file, so then it does without the teacher's flags.
func TestSlowTeachersFlagsMayNameAFile(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), atStart("void given(void); given();")...)
	writeFileOrFail(t, filepath.Join(dir, "given.c"), "void given(void) {}\n")
	wantVerdictLines(t, dir, "SEEDS=1 CFLAGS=given.c compare.sh ours.c ours.c", "pass ours.c")
}

func TestSlowOurCWorksWhateverBuildsThePrograms(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, settings := range []string{"CC=c++", "CFLAGS='-O2 -fwhole-program'", "CFLAGS='-include given.h'"} {
		t.Run(settings, func(t *testing.T) {
			dir := startComparing(t)
			needTool(t, "c++")
			writeFileOrFail(t, filepath.Join(dir, "given.h"), "int given(void) { return 1; }\n")
			writeChangedCoursework(t, filepath.Join(dir, "pauses.cpp"), slices.Concat(atTop("#include <unistd.h>"), atStart("sleep(60);"))...)
			writeChangedCoursework(t, filepath.Join(dir, "faulty.c"), atMove(7, `puts("oops")`)...)
			stderr := wantVerdictLines(t, dir, settings+" SEEDS=1 compare.sh ours.c pauses.cpp faulty.c", "pass pauses.cpp", "FAIL faulty.c: .* differs")
			wantMovesNamed(t, stderr, 2, "faulty.c", 7, 7)
		})
	}
}

// If only the first file were built as C, the two would not link.
func TestSlowEveryFileIsBuiltAsC(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	needTool(t, "c++")
	writeProgramInParts(t, filepath.Join(dir, "parts"))
	wantVerdictLines(t, dir, "CC=c++ SEEDS=1 compare.sh ours.c parts", "pass parts")
}

const compareWithThreads = "SEEDS=1 CFLAGS=-pthread compare.sh "

// Each program waits for its clock to start. If the clock's pause took no time, it would end the game.
func TestSlowPauseIsRealBesideTheMainThread(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	const clock = `#include <pthread.h>
		#include <sched.h>
		#include <unistd.h>
		struct timespec minute = {60, 0};
		int started[2];
		void *tick(void *unused) { write(started[1], "", 1); PAUSE; puts("time is up"); exit(0); }
		void wait_for_clock(void) { char byte; read(started[0], &byte, 1); for (int i = 0; i < 1000; i++) sched_yield(); sleep(60); }`
	const inThread = "pthread_t thread; pthread_create(&thread, NULL, tick, NULL);"
	line, want := compareWithThreads+"ours.c", []string{}
	for _, c := range []struct{ name, pause, starts string }{
		{"sleep.c", "sleep(60)", inThread},
		{"usleep.c", "for (int i = 0; i < 99; i++) usleep(600000)", inThread},
		{"nanosleep.c", "nanosleep(&minute, NULL)", inThread},
		{"fork.c", "sleep(60)", "if (fork() == 0) tick(NULL);"},
	} {
		writeChangedCoursework(t, filepath.Join(dir, c.name),
			slices.Concat(atTop(strings.Replace(clock, "PAUSE", c.pause, 1)), atStart("pipe(started); "+c.starts+" wait_for_clock();"))...)
		line, want = line+" "+c.name, append(want, "pass "+c.name)
	}
	wantVerdictLines(t, dir, line, want...)
}

// withThread changes coursework.c so that a thread runs some code beside the game. More code runs at the program's end.
func withThread(code, atEnd string) []string {
	const frame = `#include <pthread.h>
		#include <sched.h>
		#include <unistd.h>
		pthread_t thread;
		volatile int started, done;
		void *run(void *unused) { started = 1; %s; return NULL; }
		void finish(void) { done = 1; %s; }`
	return slices.Concat(atTop(fmt.Sprintf(frame, code, atEnd)),
		atStart("pthread_create(&thread, NULL, run, NULL); while (!started) sched_yield(); atexit(finish);"))
}

// quittingClock ends the game after a minute. With short pauses it would race the game, and the join makes sure that it wins.
var quittingClock = slices.Concat(withThread(`sleep(60); puts("time is up"); _exit(0)`, ""),
	[]string{"atexit(finish);", `atexit(finish); if (getenv("SHORT_PAUSES")) pthread_join(thread, NULL);`})

// joinedClock would end the game too, but not for hours.
var joinedClock = withThread(`for (int ticks = 0; ticks < 999; ticks++) { sleep(10); if (done) return NULL; } puts("time is up"); _exit(0)`,
	"pthread_join(thread, NULL)")

func pausesShortened(game string) string {
	return " was late twice in seed 1, " + game + ", after a pause in a thread, so its pauses were made 1,000 times shorter"
}

// Four threads in turn make pauses of half a second. This poll does not wait, but adds up each thread's milliseconds.
func TestSmallPausesAreShortenedLikeTheRest(t *testing.T) {
	dir := startTeacherTest(t)
	needTool(t, "cc")
	writeFileOrFail(t, filepath.Join(dir, "pauses.c"), `#include <pthread.h>
		#include <unistd.h>
		static __thread int waited;
		static int poll(void *files, int count, int milliseconds) { waited += milliseconds; return 0; }
		#include "no-pauses.c"
		void *run(void *halves) { for (long i = 0; i < (long)halves; i++) usleep(500000); printf("%d\n", waited); return NULL; }
		int main(void) {
			long halves[] = {1, 1, 200, 401};
			for (int i = 0; i < 4; i++) { pthread_t t; pthread_create(&t, NULL, run, (void *)halves[i]); pthread_join(t, NULL); }
		}`)
	wantVerdictLines(t, dir, `cc -pthread -I "$scripts" -o pauses pauses.c && SHORT_PAUSES=yes ./pauses`, "0", "0", "100", "200")
}

func TestSlowProgramMayWaitForAThreadThatPauses(t *testing.T) {
	skipUnlessAskedFor(t)
	t.Run("a joined clock, and then one that quits", func(t *testing.T) {
		dir := startComparing(t)
		writeChangedCoursework(t, filepath.Join(dir, "joins.c"), joinedClock...)
		writeChangedCoursework(t, filepath.Join(dir, "quits.c"), quittingClock...)
		stderr := wantVerdictLines(t, dir, compareWithThreads+"joins.c joins.c quits.c", "pass joins.c", "pass quits.c")
		wantNotes(t, stderr, "the reference, joins.c,"+pausesShortened("win"), "joins.c"+pausesShortened("win"), "joins.c has the reference's source, .*")
	})
	t.Run("the same two in one hand-in", func(t *testing.T) {
		dir := startComparing(t)
		writeChangedCoursework(t, filepath.Join(dir, "ann", "a.c"), slices.Concat(joinedClock, atMove(7, `puts("oops")`))...)
		writeChangedCoursework(t, filepath.Join(dir, "ann", "b.c"), quittingClock...)
		wantVerdictLines(t, dir, compareWithThreads+"ours.c ann", "pass ann")
	})
	t.Run("a game in a thread", func(t *testing.T) {
		dir := startComparing(t)
		const newMain = `#include <pthread.h>
			#include <unistd.h>
			int play(int, char **);
			void *run(void *unused) { play(1, NULL); return NULL; }
			int main(void) { pthread_t thread; pthread_create(&thread, NULL, run, NULL); return pthread_join(thread, NULL); }`
		changes := []string{"int main(", "int play(", "switch (handle_input(", "sleep(1); switch (handle_input("}
		writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(changes, atTop(newMain))...)
		wantVerdictLines(t, dir, compareWithThreads+"ours.c ann.c", "pass ann.c")
	})
	t.Run("a fault is still named", func(t *testing.T) {
		dir := startComparing(t)
		writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(joinedClock, atMove(7, `puts("oops")`))...)
		stderr := wantVerdictLines(t, dir, compareWithThreads+"ours.c ann.c", `FAIL ann.c: seed 1, win: line \d+ differs`)
		wantMovesNamed(t, stderr, 1, "ann.c", 7, 7)
		wantKeptText(t, stderr, "1-ann.c.txt", "pauses were 1,000 times shorter")
	})
}

// Each of these is late for some other reason than its clock, which would end the game if its pause were not real.
func TestSlowClockIsNotBlamedForLateness(t *testing.T) {
	skipUnlessAskedFor(t)
	t.Run("a hang", func(t *testing.T) {
		dir := startComparing(t)
		clock := withThread(`for (int s = 0; s < 999; s++) sleep(1); puts("time is up"); exit(0)`, "")
		writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(clock, atMove(3, "pause()"))...)
		stderr := wantVerdictLines(t, dir, compareWithThreads+"ours.c ann.c", `FAIL ann.c: seed 1, win: line \d+ differs`)
		wantMovesNamed(t, stderr, 1, "ann.c", 3, 3)
		wantKeptText(t, stderr, "1-ann.c.txt", "This program had been late")
	})
	t.Run("a suspended machine", func(t *testing.T) {
		dir := startComparing(t)
		lateOnce := atMove(3, fmt.Sprintf(`if (fopen(%q, "wx")) pause()`, filepath.Join(dir, "was-late")))
		writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(quittingClock, lateOnce)...)
		wantVerdictLines(t, dir, compareWithThreads+"ours.c ann.c", "pass ann.c")
	})
	t.Run("a hang in a game with no pause", func(t *testing.T) {
		dir := startComparing(t)
		pausesAtWin := []string{cWon, cWon + "if (fork() == 0) { usleep(1000); _exit(0); } wait(NULL);", cAfterLoss, "pause();"}
		writeChangedCoursework(t, filepath.Join(dir, "ann.c"), slices.Concat(pausesAtWin, atTop("#include <sys/wait.h>\n#include <unistd.h>"))...)
		stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann.c", "FAIL ann.c: seed 1, lose: does not stop .*")
		wantNotes(t, stderr)
		if letter := readKeptFile(t, stderr, "1-ann.c.txt"); strings.Contains(letter, "pause") {
			t.Errorf("the student's file is\n%swant no word of a pause", letter)
		}
	})
	t.Run("a reference that hangs beside its clock", func(t *testing.T) {
		dir := startComparing(t)
		writeChangedCoursework(t, filepath.Join(dir, "hangs.c"), slices.Concat(withThread(`sleep(999); puts("time is up"); _exit(0)`, ""),
			afterEachRead(`if (line[0] == '3') pause();`))...)
		stderr := wantVerdictLines(t, dir, compareWithThreads+"hangs.c ours.c", "FAIL ours.c: seed 1, actions: .*")
		wantInStderr(t, stderr, "the reference, hangs.c,"+pausesShortened("actions"))
	})
	// With short pauses, this one ends at its first refusal, as if its clock had run out.
	t.Run("a reference that hangs at a letter", func(t *testing.T) {
		dir := startComparing(t)
		writeChangedCoursework(t, filepath.Join(dir, "hangs.c"), slices.Concat(withThread("sleep(60)", ""), []string{
			"int action, x, y;", `int action, x, y; if (line[4] == 'a') pause();`,
			cAfterRefusal, cAfterRefusal + `if (getenv("SHORT_PAUSES")) exit(0);`})...)
		writeChangedCoursework(t, filepath.Join(dir, "bug.c"), bugsCalled(t, "a mark may be off the board")[0].changes...)
		wantVerdictLines(t, dir, compareWithThreads+"hangs.c bug.c", "FAIL bug.c: seed 1, edges: .*") // so the reference plays "edges" again
	})
}

func TestSlowPauseTakesNoTime(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "pauses.c"), slices.Concat(atTop("#include <unistd.h>"),
		atStart("struct timespec minute = {60, 0}; sleep(60); nanosleep(&minute, NULL); for (int i = 0; i < 99; i++) usleep(600000);"))...)
	writeChangedCoursework(t, filepath.Join(dir, "variable.c"), slices.Concat(atTop("int sleep, usleep, alarm;"), atStart("sleep = usleep = alarm = 1;"))...)
	writeProgramInParts(t, filepath.Join(dir, "own"), append(atTop("char sleep(char);"), cGameStart, "init_board(mineMap, sleep('0'));")...)
	writeFileOrFail(t, filepath.Join(dir, "own", "sleep.c"), "char sleep(char fill) { return fill; }\n")
	wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='-Wall -Wextra -Werror' compare.sh ours.c pauses.c variable.c own", "pass pauses.c", "pass variable.c", "pass own")
}
