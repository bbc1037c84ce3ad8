// The tests of the teacher's scripts. Most run a whole script, as a teacher does. A few run
// one part by itself: whole-game.awk, the functions of common.sh, or those that prepare the games.
//
//	handout_test.go   handout.sh, and how a handout tutors a student
//	mark_test.go      mark.sh
//	compare_test.go   compare.sh
//	parts_test.go     one quick case for each part of compare.sh
//	explain_test.go   what compare.sh tells a student of a game
//	games_test.go     the games that compare.sh plays, and the bugs that they catch
//	endings_test.go   how those games end, whatever the reference's rules for marks
//	turns_test.go     the games that it plays turn by turn
//	additions_test.go what compare.sh builds into a program
//	headers_test.go   how compare.sh chooses headers
//	common_test.go    what holds for more than one script
//	mac_test.go       what a Mac's sed refuses
//	manual_test.go    the samples and recipes in the teacher's manual
//	helpers_test.go   what those files share
//
// Each test builds whole programs, so they run side by side. Those with "Slow"
// in their names run only when asked for, as by go test -run Slow.

package tests

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const (
	projectDir     = "../../.."
	scriptsDir     = projectDir + "/testdata/teacher"
	courseworkPath = projectDir + "/testdata/coursework.c"
)

var sixFunctions = []string{"initBoard", "setMine", "countMineNum", "openCell", "checkWin", "printBoard"}

// ---- Files and tools. ----

func readFileOrFail(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readProjectFile(t *testing.T, name string) string {
	t.Helper()
	return readFileOrFail(t, filepath.Join(projectDir, name))
}

func writeFileOrFail(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// replaceInFileOrFail takes pairs of an old text and a new one.
func replaceInFileOrFail(t *testing.T, path string, pairs ...string) {
	t.Helper()
	text := readFileOrFail(t, path)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			t.Fatalf("%s has no %q", path, pairs[i])
		}
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	writeFileOrFail(t, path, text)
}

func writeShellProgram(t *testing.T, path, script string) {
	writeFileOrFail(t, path, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
}

// needTool skips a test whose tool is missing. In CI no test may be skipped for that.
func needTool(t *testing.T, name string) (path string) {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	}
	if err != nil {
		t.Skip(err)
	}
	return path
}

// runInShell runs a script in dir, and returns all that it printed.
func runInShell(t *testing.T, dir, script string) (string, error) {
	needTool(t, "sh")
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// copyProjectTo copies the game and its testdata into a folder that is there already.
func copyProjectTo(t *testing.T, dir string) {
	t.Helper()
	if got, err := runInShell(t, projectDir, fmt.Sprintf("cp -R go.mod *.go testdata '%s'", dir)); err != nil {
		t.Fatal(err, got)
	}
}

// dumpOfBoard returns the rows that the game's -dump prints, with these other flags.
func dumpOfBoard(t *testing.T, flags string) string {
	t.Helper()
	got, err := runInShell(t, projectDir, "go run -buildvcs=false . -dump "+flags)
	if err != nil {
		t.Fatal(err, got)
	}
	_, rows, _ := strings.Cut(got, "\n") // the first line has the seed
	return rows
}

// ---- Running a script. ----

// skipUnlessAskedFor skips a slow test if -run also takes in a quick one, as it does when it is left out.
func skipUnlessAskedFor(t *testing.T) {
	if withQuick, _ := regexp.MatchString(flag.Lookup("test.run").Value.String(), "TestHandoutScript"); withQuick {
		t.Skip("run this with go test -run", t.Name())
	}
}

// startTeacherTest returns an empty folder to work in.
func startTeacherTest(t *testing.T) string {
	needTool(t, "sh")
	t.Parallel()
	return t.TempDir()
}

// runTeacherScript runs a line such as "mark.sh a b" in dir, with any settings before it.
func runTeacherScript(t *testing.T, dir, line string) (stdout, stderr string, err error) {
	scripts, err := filepath.Abs(scriptsDir)
	if err != nil {
		t.Fatal(err)
	}
	// go test keeps an old result until a file that it saw us read has changed.
	for _, pattern := range []string{"*.go", "testdata/*.*", "testdata/teacher/*.*", "testdata/teacher/compare/*"} {
		paths, _ := filepath.Glob(filepath.Join(projectDir, pattern))
		for _, path := range paths {
			readFileOrFail(t, path)
		}
	}
	var messages strings.Builder
	cmd := exec.Command("sh", "-c", regexp.MustCompile(`\w+\.sh`).ReplaceAllString(line, `sh "$$scripts/$0"`))
	cmd.Dir, cmd.Stderr, cmd.Env = dir, &messages, append(os.Environ(), "scripts="+scripts, "testDir="+dir, "TMPDIR="+dir)
	out, err := cmd.Output()
	return string(out), messages.String(), err
}

// wantVerdictLines wants stdout to match one pattern a line, and returns stderr.
func wantVerdictLines(t *testing.T, dir, line string, want ...string) string {
	t.Helper()
	got, stderr, err := runTeacherScript(t, dir, line)
	pattern := strings.Join(append(want, ""), "\n")
	if err != nil || !regexp.MustCompile("^"+pattern+"$").MatchString(got) {
		t.Fatalf("%s: %v\n%s%swant\n%s", line, err, stderr, got, pattern)
	}
	return stderr
}

func wantScriptToStop(t *testing.T, dir, line, reason string) {
	t.Helper()
	if got, stderr, err := runTeacherScript(t, dir, line); err == nil || got != "" || !strings.Contains(stderr, reason) {
		t.Errorf("%s: %v\n%s%swant it to fail with %q, and no verdicts", line, err, stderr, got, reason)
	}
}

// wantScriptToStopAfter wants one verdict, and then exit 1 with the reason.
func wantScriptToStopAfter(t *testing.T, dir, line, verdict, reason string) (stderr string) {
	t.Helper()
	got, stderr, err := runTeacherScript(t, dir, line)
	if fmt.Sprint(err) != "exit status 1" || got != verdict+"\n" || !strings.Contains(stderr, reason) {
		t.Fatalf("%s: %v\n%s%swant only %q, and then exit status 1 with %q", line, err, stderr, got, verdict, reason)
	}
	return stderr
}

func wantInStderr(t *testing.T, stderr string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(stderr) {
			t.Errorf("stderr is\n%swant %s", stderr, pattern)
		}
	}
}

// wantNotes wants stderr to match one pattern a line, apart from the lines that end every run.
func wantNotes(t *testing.T, stderr string, patterns ...string) {
	t.Helper()
	notes := regexp.MustCompile(`(?m)^\w+\.sh: (SEEDS=.*\n|the results are in .*\n)?`).ReplaceAllString(stderr, "")
	wantInStderr(t, notes, "^"+strings.Join(append(patterns, ""), "\n")+"$")
}

// readKeptFile reads a file from the folder that a script's stderr names.
func readKeptFile(t *testing.T, stderr, name string) string {
	t.Helper()
	folder := regexp.MustCompile(`are in (.*minesweeper\.\w+)`).FindStringSubmatch(stderr)
	if folder == nil {
		t.Fatalf("stderr names no folder:\n%s", stderr)
	}
	return readFileOrFail(t, filepath.Join(folder[1], name))
}

// wantKeptText wants a kept file to match a pattern, and to have no name that mark.sh made up.
func wantKeptText(t *testing.T, stderr, name, pattern string) {
	t.Helper()
	if got := readKeptFile(t, stderr, name); !regexp.MustCompile(pattern).MatchString(got) || regexp.MustCompile(`_student|_teacher|switch_test`).MatchString(got) {
		t.Errorf("%s holds\n%s\nwant %s", name, got, pattern)
	}
}

// ---- Hand-ins. ----

// A plantedMistake changes the first text that matches, from a function's first line on.
type plantedMistake struct{ function, right, wrong string }

// writeStudentAnswers puts our board.go and render.go in dir, with mistakes in them.
func writeStudentAnswers(t *testing.T, dir string, mistakes ...plantedMistake) {
	t.Helper()
	for _, name := range []string{"board.go", "render.go"} {
		text := readProjectFile(t, name)
		for _, m := range mistakes {
			if start := strings.Index(text, "\nfunc "+m.function+"("); start >= 0 {
				if !strings.Contains(text[start:], m.right) {
					t.Fatalf("%s has no %q", m.function, m.right)
				}
				text = text[:start] + strings.Replace(text[start:], m.right, m.wrong, 1)
			}
		}
		writeFileOrFail(t, filepath.Join(dir, name), text)
	}
}

// packHandIns runs shell lines in a new folder, which has these to copy from: the
// handouts blank, right and wrong (in checkWin), and clone, a copy of the project.
func packHandIns(t *testing.T, script string) (dir string) {
	dir = startTeacherTest(t)
	wantVerdictLines(t, dir, "handout.sh blank && cp -R blank right && cp -R blank wrong && mkdir clone")
	writeStudentAnswers(t, filepath.Join(dir, "right"))
	writeStudentAnswers(t, filepath.Join(dir, "wrong"), plantedMistake{"checkWin", "==", "!="})
	copyProjectTo(t, filepath.Join(dir, "clone"))
	if got, err := runInShell(t, dir, "set -e; "+script); err != nil {
		t.Fatal(err, got)
	}
	return dir
}

// cGameStart is the line of coursework.c where a test adds code that is to run once, before the first move.
const cGameStart = "init_board(mineMap, '0');"

// writeChangedCoursework writes coursework.c with changes: pairs of an old text and a new one.
func writeChangedCoursework(t *testing.T, path string, pairs ...string) {
	t.Helper()
	needTool(t, "cc")
	writeFileOrFail(t, path, readFileOrFail(t, courseworkPath))
	replaceInFileOrFail(t, path, pairs...)
}

// startComparing returns a folder that has the reference, ours.c.
func startComparing(t *testing.T) string {
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	return dir
}

// writeProgramInParts writes the usual three files, with changes to game.c as for writeChangedCoursework.
func writeProgramInParts(t *testing.T, folder string, pairs ...string) {
	t.Helper()
	writeChangedCoursework(t, filepath.Join(folder, "game.c"), append(pairs, "int main(", "int play(")...)
	writeFileOrFail(t, filepath.Join(folder, "game.h"), "int play(int, char **);\n")
	writeFileOrFail(t, filepath.Join(folder, "test.c"), "#include \"game.h\"\nint main(int n, char **v) { return play(n, v); }\n")
}

const cHelloProgram = "#include <stdio.h>\nint main(void) { puts(\"hello\"); return 0; }\n"

// ---- Faults of the machine. ----

// afterFirstVerdict is a shell test. It is true once the script under test has printed a line.
const afterFirstVerdict = `[ -s "$testDir/verdicts" ]`

// writeFaultyTool writes a stand-in for a tool. From the first verdict on, it runs fault before the real tool.
func writeFaultyTool(t *testing.T, dir, tool, fault string) {
	realTool := needTool(t, tool)
	writeShellProgram(t, filepath.Join(dir, "tools", tool), fmt.Sprintf(`if %s; then %s; fi; exec '%s' "$@"`, afterFirstVerdict, fault, realTool))
}

// withFaultyTools wraps a line for runTeacherScript, so that it uses the stand-ins, and they can see how far it has got.
func withFaultyTools(line string) string {
	return `PATH="$PWD/tools:$PATH" ` + line + ` >verdicts & echo $! >script-pid; wait $!; code=$?; cat verdicts; exit $code`
}

const (
	diskIsFull       = "echo no space left >&2; exit 1"
	teacherStopsIt   = `kill "$(cat "$testDir/script-pid")"`
	timeRunsOutEarly = "set -- 0.3" // for sleep, so that the test need not wait
)

// ---- Awkward classes. ----

// linkedFolder goes into home/tools, which is a link to disk/tools. From there, ".." is disk, and not home.
const linkedFolder = `mkdir -p disk/tools home && ln -s ../disk/tools home/tools && cd home/tools && `

// longHandInName has 252 bytes, and its first 200 end inside a letter.
var longHandInName = strings.Repeat("雷", 84)

// resultsOfClass runs a script, and returns each student's line, row and text files.
func resultsOfClass(t *testing.T, dir, command string, students []string) map[string]string {
	t.Helper()
	stdout, stderr, err := runTeacherScript(t, dir, command+" "+strings.Join(students, " "))
	lines, results := strings.SplitAfter(stdout, "\n"), map[string]string{}
	if err != nil || len(lines) != len(students)+1 {
		t.Fatalf("%s: %v\n%s%swant a line for each of %q", command, err, stderr, stdout, students)
	}
	for i, student := range students {
		results[student] = lines[i]
		if command == "mark.sh" {
			results[student] += strings.SplitAfter(readKeptFile(t, stderr, "marks.csv"), "\n")[i+1]
		}
		if !strings.HasPrefix(lines[i], "6/6") && !strings.HasPrefix(lines[i], "pass") {
			results[student] += readKeptFile(t, stderr, fmt.Sprint(i+1, "-", student, ".txt"))
		}
		if strings.HasPrefix(lines[i], "FAIL") && strings.HasSuffix(lines[i], "does not compile\n") {
			results[student] += readKeptFile(t, stderr, fmt.Sprint(i+1, ".compiler.txt"))
		}
	}
	return results
}

// wantSameResultsBackwards takes pairs of a student and a pattern for their results.
func wantSameResultsBackwards(t *testing.T, dir, command string, class [][2]string) {
	t.Helper()
	var students []string
	for _, c := range class {
		students = append(students, c[0])
	}
	forwards := resultsOfClass(t, dir, command, students)
	slices.Reverse(students)
	backwards := resultsOfClass(t, dir, command, students)
	for _, c := range class {
		if got := forwards[c[0]]; got != backwards[c[0]] || !regexp.MustCompile(c[1]).MatchString(got) {
			t.Errorf("%s got\n%s\nand, backwards,\n%s\nwant the same, with %s", c[0], got, backwards[c[0]], c[1])
		}
	}
}
