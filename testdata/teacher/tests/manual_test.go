// The test of the samples in the teacher's manual.

package tests

import (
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
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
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
