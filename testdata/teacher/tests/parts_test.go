// One quick case for each part of compare.sh, so that a slip in editing one is seen in seconds. The slow tests go further.

package tests

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestSourcePart(t *testing.T) {
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "ann", ".drafts", "game.c"))
	writeProgramInParts(t, filepath.Join(dir, "ann", "lab"), "result: won", "you won")
	writeFileOrFail(t, filepath.Join(dir, "ann", "lab", "a.c"), cHelloProgram)
	writeChangedCoursework(t, filepath.Join(dir, "bob", "Source.cpp"), "result: won", "you won")
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann bob", `FAIL ann: seed 1, win: line \d\d+ differs`, `FAIL bob: seed 1, win: line \d\d+ differs`)
	wantNotes(t, stderr, "ann/lab does not build .*main.*", "ann/.drafts/game.c went into no build", "ann got furthest .* ann/lab without a.c")
}

func TestHeadersPart(t *testing.T) {
	dir := startTeacherTest(t)
	writeHandIns(t, dir, map[string]string{"ann": `"time.h"` + "\n#include <rules.h>"}, map[string]string{
		"ann/lab2/time.h": "class Time {};\n", "ann/include/rules.h": rightMines, "ann/backup/rules.h": wrongMines,
	})
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c ann", "pass ann")
	wantNotes(t, stderr, "ann passes .*without ann/lab2/time.h.*", "ann has different headers called rules.h, .* read ann/include/rules.h")
}

// This compiler has an old one's flags, and a new one's strictness.
func TestBuildPart(t *testing.T) {
	dir := startComparing(t)
	writeShellProgram(t, filepath.Join(dir, "odd-cc"), `case $* in *gnu17* | *int-conversion*) exit 1 ;; esac; exec cc -Werror=implicit-int "$@"`)
	writeChangedCoursework(t, filepath.Join(dir, "old.c"), "int main(", "main(", "action == 2", "action == MARK",
		"#include <time.h>", "#include <time.h>\n#include <unistd.h>", cGameStart, cGameStart+"sleep(60);")
	wantVerdictLines(t, dir, `SEEDS=1 CC="$PWD/odd-cc" CFLAGS=-DMARK=2 compare.sh ours.c old.c`, "pass old.c")
}

// Each bug is caught by another game. With glibc, the first board of seed 2 has no cell that is drawn twice.
func TestGamesPart(t *testing.T) {
	dir := startComparing(t)
	line, want := "SEEDS=2 compare.sh ours.c", []string{}
	for _, c := range [][2]string{
		{"a marked mine explodes", "2, marked"},
		{"a flood opens marked cells", "2, flood"},
		{"a mark may be off the board", "2, edges"},
		{"the action minus one opens", "2, actions"},
		{"no win with every mine marked", `2, whole_\w+`},
		{"a cell that is drawn twice is not drawn again", `\d+, win`},
		{"a letter plays the last move again", "2, letters"},
	} {
		writeVariant(t, filepath.Join(dir, c[0]+".c"), bugsCalled(t, c[0])[0])
		line, want = line+` "`+c[0]+`.c"`, append(want, "FAIL "+c[0]+".c: seed "+c[1]+`: line \d+ differs`)
	}
	wantVerdictLines(t, dir, line, want...)
}

func TestPlayPart(t *testing.T) {
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "aborts.c"), cWon, cWon+"abort();")
	writeChangedCoursework(t, filepath.Join(dir, "stderr.c"), cWon, cWon+`fputs("bye", stderr); return -1;`)
	writeChangedCoursework(t, filepath.Join(dir, "prints.c"), cWon, `for (;;) printf("%999s\n", "won");`)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c aborts.c stderr.c prints.c", "FAIL aborts.c: seed 1, win: dies of the signal ABRT",
		"FAIL stderr.c: seed 1, win: line 1 of stderr differs", "FAIL prints.c: seed 1, win: is still printing .*")
	wantKeptText(t, stderr, "1-aborts.c.txt", `ABRT\n\nThat is a crash(?s:.*)The reference's board(?s:.*)the fault is in laying them`)
}

func TestReferencePart(t *testing.T) {
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "never-wins.c"), "return safeCount", "return 0 && safeCount")
	for _, reason := range []string{"not won by -answer", "Opening every safe cell must win"} {
		wantScriptToStop(t, dir, "SEEDS=1 compare.sh never-wins.c never-wins.c", reason)
	}

	quits := bugsCalled(t, "a letter ends the program")[0].changes
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), append(quits, cThreeSymbols...)...)
	writeChangedCoursework(t, filepath.Join(dir, "stuck.c"), append([]string{cUnmark, ""}, cThreeSymbols...)...)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c stuck.c", "FAIL stuck.c: seed 1, marks: .*")
	wantNotes(t, stderr, `.* "letters" is left out`)
	wantMovesNamed(t, stderr, 1, "stuck.c", 12, 12) // ten mines are marked, and then the first one twice more
}

// The student does as their file says, and sees what compare.sh saw.
func TestExplainPart(t *testing.T) {
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "ann.c"), atMove(7, `puts("\033oops")`)...)
	stderr := wantVerdictLines(t, dir, "SEEDS=42 compare.sh ours.c ann.c", "FAIL ann.c: seed 42, win: .*")
	wantMovesNamed(t, stderr, 1, "ann.c", 7, 7)
	wantKeptText(t, stderr, "1-ann.c.txt", `(?s)\nThe game "win" opens every safe cell\.\n.*"<ESC>oops"`)

	letter := readKeptFile(t, stderr, "1-ann.c.txt")
	steps := regexp.MustCompile(`(?s)with (srand\(\d+\)) in place.* run: ([^\n]*)\n.*?\n\n(.*)`).FindStringSubmatch(letter)
	if steps == nil || strings.Contains(letter, "1.moves") {
		t.Fatalf("the student's file is\n%swant it to hold all that they need", letter)
	}
	writeFileOrFail(t, filepath.Join(dir, "moves.txt"), steps[3])
	replaceInFileOrFail(t, filepath.Join(dir, "ann.c"), "srand(argc", steps[1]+"; (void)(argc")
	if got, err := runInShell(t, dir, "cc -o your-program ann.c && "+steps[2]); err != nil || got != readKeptFile(t, stderr, "1.got.stdout") {
		t.Errorf("played again (%v), it printed\n%swant what compare.sh kept", err, got)
	}
}
