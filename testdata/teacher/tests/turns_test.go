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
	cPrompt    = `printf("move? ");`
	cColour    = `if (isatty(1)) for (int i = 0; i < 81; i++) printf("\033[1;31m\033[0m");`
	cLost      = `printf("result: lost\n");`
	notInTime  = " had not come when the next move was due"
	canPass    = "a late reply can pass"
	stopsAt    = "playing turn by turn stops at "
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

// atBothEndings changes coursework.c so that it runs this code after a win, and after a loss.
func atBothEndings(code string) []string {
	return []string{cWon, cWon + code, cLost, cLost + code}
}

// compareWithChangedTurns copies the project, changes its turns.sh, and returns the start of a line that uses the copy.
func compareWithChangedTurns(t *testing.T, dir string, changes ...string) string {
	copyProjectTo(t, dir)
	replaceInFileOrFail(t, filepath.Join(dir, "testdata/teacher/compare/turns.sh"), changes...)
	return "mkdir -p kept; scripts=testdata/teacher; TMPDIR=kept CFLAGS=-pthread "
}

// compareQuickly waits 1 second for a reply, in place of 5.
// Only that wait is changed, so a busy machine makes no whole game late.
func compareQuickly(t *testing.T, dir string) string {
	return compareWithChangedTurns(t, dir, `WAIT_SECONDS="$most_seconds"`, "WAIT_SECONDS=1")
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
		`.*usual things to look for:\n.*scanf format.*\n.*read that comes before.*\n.*not flushed\n`+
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
		{"win.c", []string{"case PLAYED:", "case PLAYED: if (" + cIsWon + ")" + cPeeks}, `turns_win: the reply to move \d+` + notInTime},
		{"first-board.c", atStart(cPeeks), "turns_win: the opening lines had not come when the first move was due"},
		{"no-fflush.c", atStart(cOwnBuffer), "turns_win: the opening lines .*"},
		{"refusal.c", []string{cAfterRefusal, cPeeks + cAfterRefusal}, "turns_win: the reply to move 1" + notInTime},
		{"mark.c", []string{cMark, cMark + cPeeks}, "turns_win: the reply to move 3" + notInTime},
		{"unmark.c", []string{cUnmark, cUnmark + cPeeks}, "turns_win: the reply to move 4" + notInTime},
		{"open.c", []string{"(*safeCount)++;", "(*safeCount)++;" + cPeeks}, "turns_win: the reply to move 5" + notInTime},
		{"loss.c", []string{cAfterLoss, cPeeks + cAfterLoss}, "turns_lose: the reply to move 4" + notInTime},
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
	wantKeptText(t, stderr, "1-win.c.txt", fmt.Sprintf(`the start of this was due in reply to move %[1]d, .*\n(.*\n){10}.*"result: won"\n.*\n.*"<no more yet>"\n`+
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
		changed("waits-before-the-result.c", cWon, "fgets(line, sizeof line, stdin);"+cWon),
		changed("colours-a-terminal.c", "case PLAYED:", "case PLAYED:"+cColour),
		changed("reads-in-a-thread.c", atStart("keys = dup(0); pipe(ends); dup2(ends[0], 0); pthread_create(&thread, NULL, copy, NULL);")...),
		changed("buffers-a-pipe.c", atStart("if (!isatty(1)) {"+cOwnBuffer+"}")...),
		changed("slow.c", afterEachRead(isSlow)...),
		changed("slow-and-reads-ahead.c", slices.Concat(afterEachRead(isSlow), atStart("static char in[99]; setvbuf(stdin, in, _IOFBF, sizeof in);"))...),
	} {
		writeChangedCoursework(t, filepath.Join(dir, program.name), slices.Concat(program.changes, atTop(headers+reader))...)
		line, want = line+" "+program.name, append(want, "pass "+program.name)
	}
	const unclear = " turn by turn had no clear result, so " + canPass
	wantNotes(t, wantVerdictLines(t, dir, line, want...), "seed 1, turns_win: playing slow.c"+unclear, ".* slow-and-reads-ahead.c"+unclear)
}

// Each pair prints the same bytes. They differ only in when a prompt, or the end of its line, is printed.
func TestSlowPromptIsDueBeforeItsMove(t *testing.T) {
	skipUnlessAskedFor(t)
	const isLate = "FAIL ann.c: seed 1, turns_win: the opening lines had not come when the first move was due"
	for _, c := range []struct {
		name               string
		reference, student []string
		verdict            string
	}{
		{"flushed by the read", beforeEachRead(cPrompt + "fflush(stdout);"), beforeEachRead(cPrompt), "pass ann.c"},
		{"after the read", beforeEachRead(cPrompt), afterEachRead(cPrompt), isLate},
		{"sooner than the reference", afterEachRead(cPrompt), beforeEachRead(cPrompt), "pass ann.c"},
		{"only its line end is late", beforeEachRead(`puts("move? ");`), slices.Concat(beforeEachRead(cPrompt), afterEachRead(`puts("");`)), "pass ann.c"},
		{"one for each number", withScanf("", `puts("action?"); scanf("%d", &action); puts("cell?"); scanf("%d %d", &x, &y);`).changes,
			withScanf("", `puts("action?");`+cScanf+`; puts("cell?");`).changes, "pass ann.c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := startTeacherTest(t)
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), c.reference...)
			writeChangedCoursework(t, filepath.Join(dir, "ann.c"), c.student...)
			stderr := wantVerdictLines(t, dir, compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c ann.c", c.verdict)
			if strings.Contains(stderr, "turn by turn") {
				t.Errorf("stderr is\n%swant the games to be played turn by turn", stderr)
			}
			if c.verdict == isLate {
				wantKeptText(t, stderr, "1-ann.c.txt", `due before the first move:\n( +\d+ ".*"\n){10} +11 "move\? "\nAfter `)
			}
		})
	}
}

// These references print after they have begun to read a line. Each late student has "\n" at the end of a format.
func TestSlowTextbookReferenceKeepsTheTest(t *testing.T) {
	skipUnlessAskedFor(t)
	const refusesThenClears = "if (" + cScanf + ` != 3) { puts("invalid"); while (getchar() != '\n' && !feof(stdin)); return REFUSED; }`
	for _, c := range []struct{ name, reading, ending string }{
		{"refuses before it clears the line", refusesThenClears, ""},
		{"waits for Enter", cClearsLine, `puts("Press Enter."); getchar(); getchar(); puts("Bye.");`},
		{"offers another game", cClearsLine, `puts("Play again? (y/n)"); scanf(" %c", line); puts("Bye.");`},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := startTeacherTest(t)
			write := func(name, reading string) {
				writeChangedCoursework(t, filepath.Join(dir, name), slices.Concat(withScanf("", reading).changes, atBothEndings(c.ending))...)
			}
			write("ours.c", c.reading)
			write("right.c", c.reading+";")
			write("late.c", strings.Replace(c.reading, `%d"`, `%d\n"`, 1))
			wantNotes(t, wantVerdictLines(t, dir, compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c right.c late.c",
				"pass right.c", "FAIL late.c: seed 1, turns_win: the reply to move 1"+notInTime))
		})
	}
}

// The reference's getchar takes the newline that scanf left, so only the student's waits.
func TestSlowStudentMayWaitBeforeTheFarewell(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	farewell := atBothEndings(`puts("Press Enter."); getchar(); puts("Bye.");`)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), slices.Concat(withScanf("", cClearsLine).changes, farewell)...)
	writeChangedCoursework(t, filepath.Join(dir, "ann.c"), farewell...)
	wantNotes(t, wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann.c", "pass ann.c"))
}

// This reference reads on before it refuses the second move of "letters".
// It does so only in its own test, so that what is learnt does not depend on how quickly it prints.
func TestSlowLateMoveOfTheReferenceCostsOnlyTheRestOfItsGame(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	lateAtLetter := afterEachRead(`if (line[4] == 'a' && getenv("TURN_MODE") && !strcmp(getenv("TURN_MODE"), "pipe"))` + cPeeks)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), lateAtLetter...)
	writeChangedCoursework(t, filepath.Join(dir, "as-late.c"), afterEachRead(`if (strchr(line, 'a'))`+cPeeks)...)
	writeChangedCoursework(t, filepath.Join(dir, "loss.c"), cAfterLoss, cPeeks+cAfterLoss)
	stderr := wantVerdictLines(t, dir, compareQuickly(t, dir)+"SEEDS=1 CFLAGS='-include string.h' compare.sh ours.c as-late.c loss.c",
		"pass as-late.c", "FAIL loss.c: seed 1, turns_lose: .*"+notInTime)
	wantNotes(t, stderr, stopsAt+"move 2 of letters, because .* printed more once it had begun to read the next move.*"+canPass)
}

func TestSlowNeitherColourNorQuittingHidesAMissingReply(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	headers := atTop("#include <fcntl.h>\n#include <poll.h>\n#include <unistd.h>\n")
	writeChangedCoursework(t, filepath.Join(dir, "colours.c"), slices.Concat(headers, newlineInScanf, atStart(cColour))...)
	for name, code := range map[string]string{
		"quits.c":        "exit(0);",
		"non-blocking.c": "fcntl(0, F_SETFL, O_NONBLOCK);",
		"times-out.c":    "poll(NULL, 0, 1100); exit(0);", // as a time limit of its own might, on a busy machine
	} {
		writeChangedCoursework(t, filepath.Join(dir, name), slices.Concat(headers, atStart(`if (getenv("TURN_MODE")) {`+code+"}"))...)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c colours.c quits.c non-blocking.c times-out.c",
		"FAIL colours.c: seed 1, turns_win: the reply to move 1"+notInTime,
		"FAIL quits.c: seed 1, turns_win: the program ended before the first move",
		`FAIL non-blocking.c: seed 1, \w+: the program ended (before the first move|after move \d+, with a reply still missing)`,
		"pass times-out.c")
	wantKeptText(t, stderr, "2-quits.c.txt", `This program printed:\n +1 "<end of output>"\nThen it ended\. .* non-blocking`)
	wantNotes(t, stderr, "seed 1, turns_win: playing times-out.c turn by turn had no clear result, so "+canPass)
}

func TestSlowTeacherIsToldIfLittleIsTested(t *testing.T) {
	skipUnlessAskedFor(t)
	const (
		notAllowed = "playing turn by turn is left out, because this system does not allow it"
		everyStart = stopsAt + "the start of turns_win, the start of turns_lose, the start of wrong_mark, the start of letters, because the reference"
	)
	for _, c := range []struct {
		name      string
		reference []string
		helper    []string // changes to take-turns.c
		says      string
	}{
		{"a late reference", newlineInScanf, nil, stopsAt + `(move \d+ of \w+, ){4}because there the reference printed more .*` + canPass},
		{"a reference that plays another game", atStart(`if (getenv("TURN_MODE")) puts("time is up");`), nil, everyStart + "'s own try had no clear result.*"},
		{"a reference that saves up its output", atStart(cOwnBuffer), nil, everyStart + " was seen to show nothing before its last move.*"},
		{"no terminal", nil, []string{"posix_openpt(O_RDWR | O_NOCTTY)", "-1"}, notAllowed},
		{"Windows", nil, []string{"#ifdef _WIN32", "#if 1"}, notAllowed},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := startTeacherTest(t)
			line := compareQuickly(t, dir) + "SEEDS=1 compare.sh ours.c late.c wrong.c"
			replaceInFileOrFail(t, filepath.Join(dir, "testdata/teacher/take-turns.c"), c.helper...)
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), c.reference...)
			writeChangedCoursework(t, filepath.Join(dir, "late.c"), slices.Concat(newlineInScanf, atTop("/* no twin of the reference */"))...)
			writeChangedCoursework(t, filepath.Join(dir, "wrong.c"), cUnmark, "")
			wantNotes(t, wantVerdictLines(t, dir, line, "pass late.c", "FAIL wrong.c: .* differs"), c.says)
		})
	}
}

func TestSlowTeacherIsToldIfATryRunsOutOfTime(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	line := compareWithChangedTurns(t, dir, "$((4 * most_seconds))", "3") + "SEEDS=1 compare.sh ours.c slow.c"
	writeChangedCoursework(t, filepath.Join(dir, "slow.c"), slices.Concat(atTop("#include <poll.h>\n"),
		afterEachRead(`if (line[0] == '-' && getenv("TURN_MODE")) poll(NULL, 0, 4000);`))...)
	stderr := wantVerdictLines(t, dir, line, "pass slow.c")
	wantInStderr(t, stderr, "turns_win: playing slow.c turn by turn ran out of its 3 seconds, so "+canPass)
}

// From the first verdict on, this machine makes the reference late too.
func TestSlowNobodyIsLateWhereTheReferenceIs(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "right.c"), atStart(fmt.Sprintf(`if (fgetc(fopen(%q, "r")) != EOF) %s`, filepath.Join(dir, "verdicts"), cPeeks))...)
	line := compareQuickly(t, dir) + withFaultyTools("SEEDS=1 compare.sh right.c right.c right.c")
	wantScriptToStopAfter(t, dir, line, "pass right.c", "the reference, right.c, fails: seed 1, turns_win: the opening lines")
}
