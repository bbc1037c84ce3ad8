// The tests of what compare.sh tells a student of a game that went wrong.

package tests

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// atMove changes coursework.c so that it runs some code when it has read that many moves.
func atMove(number int, code string) []string {
	const playsMove = "switch (handle_input("
	return []string{playsMove, fmt.Sprintf("static int moves; if (++moves == %d) { %s; } %s", number, code, playsMove)}
}

// wantMovesNamed wants a student's file to name these moves, for the reference and for the program. For 0, it wants none named.
func wantMovesNamed(t *testing.T, stderr string, line int, student string, reference, program int) {
	t.Helper()
	moves := strings.Split(readKeptFile(t, stderr, fmt.Sprint(line, ".moves")), "\n")
	named := func(who string, move int) string {
		if move == 0 {
			return ""
		}
		return fmt.Sprintf("%s came to that byte in reply to move %d, %q\\.\n", who, move, moves[move-1])
	}
	want := `its byte \d+\.\n` + named("The reference", reference) + named("This program", program)
	switch {
	case program == 0:
		want += "It is not known which move this program had come to.\n"
		if reference > 0 {
			want += "So the fault may be at an earlier move .*\n"
		}
	case reference == 0:
	case program > reference:
		want += "So this program printed too little .*\n"
	case program < reference:
		want += "So this program printed too much .*\n"
	}
	wantKeptText(t, stderr, fmt.Sprint(line, "-", student, ".txt"), want+"\nHere is that line, .* later moves\\.\nThe reference printed:\n")
}

// A wrongAtMove is a faulty program, with the moves that its file should name.
type wrongAtMove struct {
	name               string
	changes            []string
	reference, program int
}

// wantEachMoveNamed runs compare.sh with these settings, and wants each of the class to fail in that game.
func wantEachMoveNamed(t *testing.T, dir, settings, game string, class []wrongAtMove) {
	t.Helper()
	line, want := settings+" SEEDS=1 compare.sh ours.c", []string{}
	for _, c := range class {
		writeChangedCoursework(t, filepath.Join(dir, c.name), c.changes...)
		line, want = line+" "+c.name, append(want, "FAIL "+c.name+": seed 1, "+game+": .*")
	}
	stderr := wantVerdictLines(t, dir, line, want...)
	for i, c := range class {
		wantMovesNamed(t, stderr, i+1, c.name, c.reference, c.program)
	}
}

func TestSlowStudentsFileNamesTheMove(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	const showsBoard = "case PLAYED:\n            print_board(showMap, row, col);"
	class := []wrongAtMove{
		{"first.c", atMove(1, `puts("oops")`), 1, 1},
		{"skips.c", atMove(7, "continue"), 7, 8},
		{"crashes.c", atMove(5, "abort()"), 5, 5},
		{"quits.c", atMove(5, "return 0"), 5, 5},
		{"hangs.c", atMove(3, "for (;;)"), 3, 3},
		{"adds-a-line.c", []string{showsBoard, showsBoard + `puts("oops");`}, 2, 1},
		{"stderr.c", atMove(4, `fputs("oops", stderr)`), 0, 4},
		{"reads-ahead.c", append(atMove(4, `puts("oops")`), cGameStart, cGameStart+"static char in[9999]; setvbuf(stdin, in, _IOFBF, sizeof in);"), 4, 4},
		{"prints-late.c", append(atMove(4, `puts("oops")`), cGameStart, cGameStart+"static char out[999]; setvbuf(stdout, out, _IOFBF, sizeof out);"), 4, 0},
		{"reads-all.c", atMove(4, `while (getchar() != EOF); puts("oops")`), 4, 0},
		{"peeks.c", atMove(4, `ungetc(getchar(), stdin); puts("oops")`), 4, 0},
	}
	wantEachMoveNamed(t, dir, "", "win", class)
}

// The letters are in moves 2 to 4. The output first differs at the reference's move 5, which has none.
func TestSlowFaultMayComeBeforeTheReferencesMove(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	wantEachMoveNamed(t, dir, "", "letters", []wrongAtMove{
		{"getchar.c", bugsCalled(t, "one byte of a bad line is cleared")[0].changes, 5, 0},
	})
}

// A prompt has no line end, so one line of output holds the replies to two moves.
func TestSlowMoveIsNamedAfterAPrompt(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	prompts := func(text string) []string { return []string{"if (fgets(", `printf("` + text + `"); if (fgets(`} }
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), prompts("move? ")...)
	writeChangedCoursework(t, filepath.Join(dir, "after.c"), append(prompts("move? "), atMove(3, `puts("oops")`)...)...)
	writeChangedCoursework(t, filepath.Join(dir, "prompt.c"), prompts("Move? ")...)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c after.c prompt.c", "FAIL after.c: .*", "FAIL prompt.c: .*")
	wantMovesNamed(t, stderr, 1, "after.c", 3, 3)
	wantKeptText(t, stderr, "2-prompt.c.txt", "The reference came to that byte before the first move.\nThis program came to that byte before the first move.\n\n")
}

// The game is added as the manual says. Each program goes wrong at one of its odd lines, or after them all.
func TestSlowMoveIsNamedWhateverLinesAGameHas(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	copyProjectTo(t, dir)
	replaceInFileOrFail(t, filepath.Join(dir, "testdata/teacher/compare/games.sh"), "scripts='", "scripts='odd ",
		"\tlose)", "\todd) printf '%s\\n' '1 2' 'go on now please' '' '  x' q '9 9 9 9 9' '1 0 0'; opens key ;;\n\tlose)")
	class := []wrongAtMove{
		{"short.c", atMove(1, `puts("oops")`), 1, 1},
		{"words.c", atMove(2, `puts("oops")`), 2, 2},
		{"empty.c", atMove(3, `puts("oops")`), 0, 0}, // to read an empty line looks just the same as this:
		{"peeks.c", atMove(2, `ungetc(getchar(), stdin); puts("oops")`), 2, 0},
		{"skips-blanks.c", atMove(3, `scanf(" "); puts("oops")`), 0, 0},
		{"one-letter.c", atMove(5, `puts("oops")`), 5, 5},
		{"long.c", atMove(6, `puts("oops")`), 6, 6},
		{"half-read.c", atMove(5, `scanf("%*d %*d %*d"); puts("oops")`), 5, 0},
		{"after.c", atMove(8, `puts("oops")`), 8, 8},
	}
	wantEachMoveNamed(t, dir, "mkdir kept; scripts=testdata/teacher; TMPDIR=kept", "odd", class)
}

// These programs show the mines before they say "won", so the first lines that differ are rows of a board.
func TestSlowLastLineShowsAnEarlyEnd(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	showsMines := []string{cWon, "print_board(mineMap, row, col);" + cWon + `puts("");`}
	winsEarly := bugsCalled(t, "a win comes one cell early")[0].changes
	for name, changes := range map[string][]string{
		"ours.c":     nil,
		"early.c":    winsEarly,
		"enter.c":    append([]string{`puts("");`, `puts(""); fgets(line, sizeof line, stdin);`}, winsEarly...),
		"buffered.c": append(atStart(cOwnBuffer), winsEarly...),
		"skips.c":    atMove(7, "continue"),
		"shorter.c":  {"print_board(showMap, row, col);\n    while", "while"},
	} {
		writeChangedCoursework(t, filepath.Join(dir, name), slices.Concat(showsMines, changes)...)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c early.c enter.c buffered.c skips.c shorter.c",
		"FAIL early.c: .*", "FAIL enter.c: .*", "FAIL buffered.c: .*", "FAIL skips.c: .*", "FAIL shorter.c: .*")
	const threeRows, won = `This program printed:\n( +\d+ "[ |\d*]+"\n){3}\n`, `\n +\d+ "result: won"\n\nTo play`
	wantKeptText(t, stderr, "1-early.c.txt", threeRows+"The reference played on after this program's last line, which is:"+won)
	wantKeptText(t, stderr, "2-enter.c.txt", threeRows+"The reference played on after this program's last line, which is:"+won)
	wantKeptText(t, stderr, "3-buffered.c.txt", threeRows+"This program printed less than the reference. Its last line is:"+won) // its moves are not known
	wantKeptText(t, stderr, "4-skips.c.txt", threeRows+"To play")
	wantKeptText(t, stderr, "5-shorter.c.txt", threeRows+"To play")
}

func TestSlowOnlyOutputThatNeverEndsIsCut(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const long = `printf("%999999s\n", "long");`
	for name, ending := range map[string]string{
		"ours.c": cWon, "loops.c": `for (;;) printf("%999s\n", "again");`, "hangs.c": `fprintf(stderr, "%999999s", ""); for (;;);`, "ends.c": long + cWon,
	} {
		writeChangedCoursework(t, filepath.Join(dir, name), cWon, long+ending)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c loops.c hangs.c ends.c", "FAIL loops.c: .* still printing .*", "FAIL hangs.c: .* does not stop .*", "FAIL ends.c: .* differs")
	wantKeptText(t, stderr, "1.got.stdout", `long\n( +again\n){40,60} *$`)
	wantKeptText(t, stderr, "3.got.stdout", `long\n +long\nresult: won\n$`)
	if kept := len(readKeptFile(t, stderr, "2.got.stderr")); kept != 50000 {
		t.Errorf("%d bytes were kept of a program that hangs, want the first 50000", kept)
	}
}

func TestSlowStudentsFileShowsTheDifference(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	long := strings.Repeat("雷", 100)
	printsFirst := func(name, code string) {
		writeChangedCoursework(t, filepath.Join(dir, name), cGameStart, cGameStart+code)
	}
	printsFirst("ours.c", `puts("扫雷 é 🚩"); puts("`+long+`alpha`+long+`");`)
	printsFirst("late.c", `puts("扫雷 é 🚩"); puts("`+long+`omega`+long+`");`)
	printsFirst("unseen.c", `putchar(0); puts("\033[0m\t\177\376\302\240\357\273\277扫雷 é 🚩\r"); fputs("\033[31mred\n", stderr);`)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c late.c unseen.c", "FAIL late.c: seed 1, win: line 2 differs", "FAIL unseen.c: seed 1, win: line 1 differs")
	wantKeptText(t, stderr, "1-late.c.txt", `Line 2 of stdout differs at its byte 301\.\n(.* came to that byte .*\n){2}\nHere is .*\nThe reference printed:\n +2 "<\.\.\.>雷{33}alpha雷+<\.\.\.>"\n +3 " +1 2 3.*\n.*\n.*\n +2 "<\.\.\.>雷{33}omega`)
	wantKeptText(t, stderr, "2-unseen.c.txt", `(?s) 1 "扫雷 é 🚩"\n.* 1 "<NUL><ESC>\[0m<TAB><7f><fe><c2a0><efbbbf>扫雷 é 🚩<CR>"\n.*\n<ESC>\[31mred\n`)
}
