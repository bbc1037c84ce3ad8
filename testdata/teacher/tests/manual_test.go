// The tests of the samples and recipes in the teacher's manual.

package tests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestSamplesInManual makes the class that the samples are about, and replays them.
func TestSamplesInManual(t *testing.T) {
	dir := startTeacherTest(t)
	class := filepath.Join(dir, "class")
	writeStudentAnswers(t, filepath.Join(class, "ann"), plantedMistake{"countMineNum", "count++", "count += 1"})
	writeStudentAnswers(t, filepath.Join(class, "bob"), plantedMistake{"setMine", "!= '1'", "!= 1"}, plantedMistake{"openCell", "'0' + byte", "byte"})
	writeChangedCoursework(t, filepath.Join(class, "ours.c"))
	writeProgramInParts(t, filepath.Join(class, "cyd"))
	writeChangedCoursework(t, filepath.Join(class, "dee.c"), "!= 3 || !on_board(row, col,", "!= 3 || !on_board(row, col + 1,")

	samples := regexp.MustCompile("(?m)^[$] (.*)\n((?:[^$`].*\n)*)").FindAllStringSubmatch(readProjectFile(t, "testdata/teacher/README.md"), -1)
	if len(samples) < 3 {
		t.Fatalf("the manual has %d samples, want one for each script", len(samples))
	}
	keptFolder := regexp.MustCompile(`/.*/minesweeper\.\w+`) // it has a new name in every run
	for _, sample := range samples {
		line, want := sample[1], sample[2]
		got, _, err := runTeacherScript(t, dir, strings.ReplaceAll(line, "sh testdata/teacher/", "")+" 2>&1")
		if err != nil || keptFolder.ReplaceAllString(got, "KEPT") != keptFolder.ReplaceAllString(want, "KEPT") {
			t.Errorf("%s: %v\n%sbut the manual shows\n%s", line, err, got, want)
		}
	}
}

// shellBlocksInManual returns the manual's two recipes: the line that adds a game, and the commands for playing by hand.
func shellBlocksInManual(t *testing.T) (newGame, byHand string) {
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(readProjectFile(t, "testdata/teacher/README.md"), -1)
	if len(blocks) != 2 {
		t.Fatalf("the manual has %d recipes, want 2", len(blocks))
	}
	return blocks[0][1], blocks[1][1]
}

// The C files lie beside the Go ones, where a teacher may well put them.
func TestRecipeForAddingAGame(t *testing.T) {
	dir := startTeacherTest(t)
	copyProjectTo(t, dir)
	games, manual := filepath.Join(dir, "testdata/teacher/compare/games.sh"), filepath.Join(dir, "testdata/teacher/README.md")
	newGame, _ := shellBlocksInManual(t)
	const name = "added_by_test" // a teacher may have added the recipe's own game already
	_, moves, _ := strings.Cut(newGame, ")")
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	writeVariant(t, filepath.Join(dir, "ann.c"), bugsCalled(t, "no win while a mine is marked")[0])
	const compare = `mkdir -p kept; scripts=testdata/teacher; TMPDIR=kept SEEDS=1 compare.sh ours.c ann.c` // Go ignores a go.mod that is in TMPDIR itself

	replaceInFileOrFail(t, games, "scripts='", "scripts='"+name+" ")
	wantScriptToStop(t, dir, compare, "the game "+name+" is named in compare/games.sh, but print_moves has no moves for it")

	replaceInFileOrFail(t, games, "\tlose)", "\t"+name+")"+strings.Replace(moves, "key", "misspelt", 1)+"\tlose)")
	wantScriptToStop(t, dir, compare, "misspelt")

	replaceInFileOrFail(t, games, "misspelt", "key")
	replaceInFileOrFail(t, manual, "| `lose` |", "| `"+name+"` | wins with a mine marked |\n| `lose` |")
	stderr := wantVerdictLines(t, dir, compare, "FAIL ann.c: seed 1, "+name+": .*")
	wantKeptText(t, stderr, "1-ann.c.txt", fmt.Sprintf(`The game %q wins with a mine marked\.`, name))
}

// A student's file quotes a game's row, so each game needs one.
func TestManualHasARowForEachGame(t *testing.T) {
	lists := regexp.MustCompile(`scripts='(.*)'(?s:.*)played_in_turns='(.*)'`).FindStringSubmatch(readProjectFile(t, "testdata/teacher/compare/games.sh"))
	want := lists[1] + " " + lists[2] + " letters"
	manual := readProjectFile(t, "testdata/teacher/README.md")
	for _, name := range strings.Fields(want) {
		if !regexp.MustCompile("(?m)^[|] *`" + name + "` *[|] *[^ |]").MatchString(manual) {
			t.Errorf("the manual has no row for the game %s", name)
		}
	}
}

func TestRecipeForPlayingByHand(t *testing.T) {
	dir := startTeacherTest(t)
	copyProjectTo(t, dir)
	_, byHand := shellBlocksInManual(t)
	writeChangedCoursework(t, filepath.Join(dir, "class", "dee.c"), "print_board(showMap, row, col);\n    while", "print_board(mineMap, row, col);\n    while")
	got, err := runInShell(t, dir, "set -e; export GOWORK=off\n"+strings.Replace(byHand, "-dump", "-dump -libc "+systemLibc(), 1))
	mines := dumpOfBoard(t, "-seed 42 -libc "+systemLibc())
	asInC := regexp.MustCompile(`(?m)^ \d [|]| `).ReplaceAllString(got, "")
	if err != nil || !strings.Contains(got, mines) || !strings.Contains(asInC, strings.NewReplacer("*", "1", ".", "0").Replace(mines)) {
		t.Errorf("%v\n%swant both programs to show these mines\n%s", err, got, mines)
	}
}
