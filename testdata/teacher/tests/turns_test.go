// The tests that a program which passes can be played at a keyboard, and that no other is called late.

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	cPeeks     = "ungetc(getchar(), stdin);"
	cWon       = `printf("result: won\n");`
	cReadsLine = "if (fgets("
	cOwnBuffer = "static char out[99999]; setvbuf(stdout, out, _IOFBF, sizeof out);"
	notInTime  = " had not come when the next move was due"
)

// newlineInScanf shows no reply until the next move is typed.
var newlineInScanf = withScanf("", strings.Replace(cClearsLine, `%d"`, `%d\n"`, 1)).changes

// beforeEachRead changes coursework.c so that it runs this code just before it reads a move.
func beforeEachRead(code string) []string {
	return []string{cReadsLine, code + cReadsLine}
}

// afterEachRead changes coursework.c so that it runs this code as soon as it has read a move.
func afterEachRead(code string) []string {
	return []string{"int action, x, y;", "int action, x, y;" + code}
}

// compareQuickly copies the project, with a wait of 1 second in place of 5, and returns the start of a line that uses it.
// Only the wait for a reply is changed, so a busy machine makes no whole game late.
func compareQuickly(t *testing.T, dir string) string {
	copyProjectTo(t, dir)
	replaceInFileOrFail(t, filepath.Join(dir, "testdata/teacher/compare/turns.sh"), `WAIT_SECONDS="$most_seconds"`, "WAIT_SECONDS=1")
	return "mkdir -p kept; scripts=testdata/teacher; TMPDIR=kept CFLAGS=-pthread "
}

// lastMoveOf returns the number of the move that should end a student's game. The extra moves open or mark ten mines five times.
func lastMoveOf(t *testing.T, stderr string, line int) int {
	return strings.Count(readKeptFile(t, stderr, fmt.Sprint(line, ".moves")), "\n") - 5*10
}

func TestTurnsPart(t *testing.T) {
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "ann.c"), newlineInScanf...)
	stderr := wantVerdictLines(t, dir, compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c ann.c",
		"FAIL ann.c: seed 1, turns_win: the reply to move 1"+notInTime)
	wantNotes(t, stderr)
	wantKeptText(t, stderr, "1-ann.c.txt", `due in reply to move 1, "1 0 1":\n +11 "refused"\n.* had printed:\n +11 "<no more yet>"\n`+
		`(?s:.*)Play it at a keyboard\. A pipe will not show .*\nType the moves below(?s:.*)\n\n1 0 1\n$`)
}

func TestSlowEachKindOfLateReplyIsNamed(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	line, want := compareQuickly(t, dir)+"SEEDS='7 8' compare.sh ours.c", []string{}
	for _, c := range []struct {
		name    string
		changes []string
		says    string
	}{
		{"win.c", []string{cWon, "fgets(line, sizeof line, stdin);" + cWon}, `turns_win: the reply to move \d+` + notInTime},
		{"first-board.c", atStart(cPeeks), "turns_win: the opening lines had not come when the first move was due"},
		{"no-fflush.c", atStart(cOwnBuffer), "turns_win: the opening lines .*"},
		{"refusal.c", []string{cAfterRefusal, cPeeks + cAfterRefusal}, "turns_win: the reply to move 1" + notInTime},
		{"mark.c", []string{cMark, cMark + cPeeks}, "turns_win: the reply to move 3" + notInTime},
		{"unmark.c", []string{cUnmark, cUnmark + cPeeks}, "turns_win: the reply to move 4" + notInTime},
		{"open.c", []string{"(*safeCount)++;", "(*safeCount)++;" + cPeeks}, "turns_win: the reply to move 5" + notInTime},
		{"loss.c", []string{cAfterLoss, cAfterLoss + cPeeks}, "turns_lose: the reply to move 4" + notInTime},
		{"letter.c", afterEachRead(`if (line[4] == 'a')` + cPeeks), "letters: the reply to move 2" + notInTime},
		{"letter-and-loss.c", append(afterEachRead(`if (line[4] == 'a') exit(0);`), cAfterLoss, cPeeks+cAfterLoss), "turns_lose: .*"},
		{"beside-a-clock.c", slices.Concat(quittingClock, newlineInScanf), "turns_win: the reply to move 1" + notInTime},
	} {
		writeChangedCoursework(t, filepath.Join(dir, c.name), c.changes...)
		line, want = line+" "+c.name, append(want, "FAIL "+c.name+": seed 7, "+c.says)
	}
	stderr := wantVerdictLines(t, dir, line, want...)
	wantNotes(t, stderr)
	lastMove := lastMoveOf(t, stderr, 1)
	wantKeptText(t, stderr, "1-win.c.txt", fmt.Sprintf(`due in reply to move %[1]d, .*\n(.*\n){10}.*"result: won"\n.*\n(.*\n){10}.*"<no more yet>"\n`+
		`(?s:.*)\n\n(-?\d \d \d\n){%[1]d}$`, lastMove))
	wantKeptText(t, stderr, "2-first-board.c.txt", `due before the first move:\n( +\d+ ".*"\n){10}After (?s:.*)type nothing\. .*\n$`)
}

func TestSlowReplyOnStderrIsDueToo(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const complains = `fputs("refused\n", stderr);`
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), cAfterRefusal, complains)
	writeChangedCoursework(t, filepath.Join(dir, "right.c"), cAfterRefusal, complains+";")
	writeChangedCoursework(t, filepath.Join(dir, "late.c"), cAfterRefusal, cPeeks+complains)
	wantVerdictLines(t, dir, compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c right.c late.c",
		"pass right.c", "FAIL late.c: seed 1, turns_win: the reply to move 1"+notInTime)
}

func TestSlowProgramThatCanBePlayedPasses(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	const (
		headers = "#include <poll.h>\n#include <pthread.h>\n#include <unistd.h>\n"
		reader  = `int ends[2], keys; pthread_t thread;
			void *copy(void *unused) { char key; while (read(keys, &key, 1) == 1) write(ends[1], &key, 1); return NULL; }`
		// The reply to the action -1 takes longer than the wait.
		isSlow = `if (line[0] == '-' && getenv("TURN_MODE")) poll(NULL, 0, 1500);`
	)
	line, want := compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c", []string{}
	for _, program := range []variant{
		changed("flushes.c", slices.Concat(atStart(cOwnBuffer), beforeEachRead("fflush(stdout);"))...),
		changed("reads-ahead.c", atStart("static char in[9999]; setvbuf(stdin, in, _IOFBF, sizeof in);")...),
		changed("waits-for-enter.c", cWon, cWon+"getchar(); getchar();"),
		changed("reads-in-a-thread.c", atStart("keys = dup(0); pipe(ends); dup2(ends[0], 0); pthread_create(&thread, NULL, copy, NULL);")...),
		changed("buffers-a-pipe.c", atStart("if (!isatty(1)) {"+cOwnBuffer+"}")...),
		changed("slow.c", afterEachRead(isSlow)...),
		changed("slow-and-reads-ahead.c", slices.Concat(afterEachRead(isSlow), atStart("static char in[99]; setvbuf(stdin, in, _IOFBF, sizeof in);"))...),
	} {
		writeChangedCoursework(t, filepath.Join(dir, program.name), slices.Concat(program.changes, atTop(headers+reader))...)
		line, want = line+" "+program.name, append(want, "pass "+program.name)
	}
	wantNotes(t, wantVerdictLines(t, dir, line, want...))
}

// Each pair prints the same bytes. They differ only in when a prompt, or the end of its line, is printed.
func TestSlowPromptMayComeAtEitherSideOfTheRead(t *testing.T) {
	skipUnlessAskedFor(t)
	for name, pair := range map[string][2][]string{
		"no line end": {beforeEachRead(`printf("move? ");`), afterEachRead(`printf("move? ");`)},
		"a line end":  {beforeEachRead(`puts("move? ");`), slices.Concat(beforeEachRead(`printf("move? ");`), afterEachRead(`puts("");`))},
		"for each number": {withScanf("", `puts("action?"); scanf("%d", &action); puts("cell?"); scanf("%d %d", &x, &y);`).changes,
			withScanf("", `puts("action?");`+cScanf+`; puts("cell?");`).changes},
	} {
		t.Run(name, func(t *testing.T) {
			dir := startTeacherTest(t)
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), pair[0]...)
			writeChangedCoursework(t, filepath.Join(dir, "ann.c"), pair[1]...)
			if stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann.c", "pass ann.c"); strings.Contains(stderr, "turn by turn") {
				t.Errorf("stderr is\n%swant the games to be played turn by turn", stderr)
			}
		})
	}
}

func TestSlowTurnsAreLeftOutIfTheyCannotBeTried(t *testing.T) {
	skipUnlessAskedFor(t)
	const leftOut = "playing turn by turn is left out, because "
	for _, c := range []struct {
		name      string
		reference []string
		helper    []string // changes to take-turns.c
		says      string
	}{
		{"a late reference", newlineInScanf, nil, `the reference fails that test: seed 1, turns_win: the reply to move \d+` + notInTime},
		{"a reference that plays another game", atStart(`if (getenv("TURN_MODE")) puts("time is up");`), nil, "the reference was not seen to pass .*"},
		{"no terminal", nil, []string{"posix_openpt(O_RDWR | O_NOCTTY)", "-1"}, "this system does not allow it"},
		{"Windows", nil, []string{"#ifdef _WIN32", "#if 1"}, "this system does not allow it"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := startTeacherTest(t)
			line := compareQuickly(t, dir) + "SEEDS=1 compare.sh ours.c late.c wrong.c"
			replaceInFileOrFail(t, filepath.Join(dir, "testdata/teacher/take-turns.c"), c.helper...)
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), c.reference...)
			writeChangedCoursework(t, filepath.Join(dir, "late.c"), atStart(cPeeks)...)
			writeChangedCoursework(t, filepath.Join(dir, "wrong.c"), cUnmark, "")
			wantNotes(t, wantVerdictLines(t, dir, line, "pass late.c", "FAIL wrong.c: .* differs"), leftOut+c.says)
		})
	}
}

// From the first verdict on, this machine makes the reference late too.
func TestSlowNobodyIsLateWhereTheReferenceIs(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "right.c"), atStart(fmt.Sprintf(`if (fgetc(fopen(%q, "r")) != EOF) %s`, filepath.Join(dir, "verdicts"), cPeeks))...)
	line := compareQuickly(t, dir) + withFaultyTools("SEEDS=1 compare.sh right.c right.c right.c")
	wantScriptToStopAfter(t, dir, line, "pass right.c", "the reference, right.c, fails: seed 1, turns_win: the opening lines")
}
