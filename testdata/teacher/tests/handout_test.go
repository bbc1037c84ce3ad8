// The tests of handout.sh, and of how a handout tutors a student.

package tests

import (
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// startHandoutTest returns the folder of a new, blank handout.
func startHandoutTest(t *testing.T) string {
	dir := startTeacherTest(t)
	wantVerdictLines(t, dir, "handout.sh lab")
	return filepath.Join(dir, "lab")
}

// wantOneFailingStep runs plain go test, and wants it to fail briefly, saying these things.
func wantOneFailingStep(t *testing.T, dir string, says ...string) string {
	t.Helper()
	got, err := runInShell(t, dir, "go test")
	missing := slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(got, text) })
	if err == nil || missing || strings.Count(got, "\n") > 15 || strings.Count(got, "--- FAIL") != 1 {
		t.Errorf("go test printed\n%.2000s\nwant one failure in 15 lines, with %q", got, says)
	}
	return got
}

func wantBlankHandout(t *testing.T, dir string) {
	t.Helper()
	source := readFileOrFail(t, filepath.Join(dir, "board.go")) + readFileOrFail(t, filepath.Join(dir, "render.go"))
	for _, function := range sixFunctions {
		if !regexp.MustCompile(`\nfunc ` + function + `\(.*\n\tpanic\("write me"\)\n}`).MatchString(source) {
			t.Errorf("the handout's %s is not blank", function)
		}
	}
	wantOneFailingStep(t, dir, "Step 1 of 6: initBoard is not written yet.")
}

func TestHandoutScript(t *testing.T) {
	dir := startTeacherTest(t)
	wantScriptToStop(t, dir, "handout.sh", "usage:")
	wantVerdictLines(t, dir, "handout.sh 'lab 4'")
	wantScriptToStop(t, dir, "handout.sh 'lab 4'", "is there already")
	handout := filepath.Join(dir, "lab 4")
	wantBlankHandout(t, handout)
	if got, _ := runInShell(t, handout, "find . -name '*.c' -o -name '*.sh'"); got != "" {
		t.Errorf("the handout holds\n%s", got)
	}
	if got := readFileOrFail(t, filepath.Join(handout, "README.md")); got != readProjectFile(t, "testdata/teacher/handout.md") {
		t.Errorf("the handout's README is\n%swant handout.md", got)
	}
}

func TestHandoutHoldsNoAnswers(t *testing.T) {
	squeeze := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "", `\t`, "", `\n`, "").Replace // in a Go string too
	given, err := runInShell(t, startHandoutTest(t), "find . -type f -exec cat {} +")
	if err != nil {
		t.Fatal(err)
	}
	comments := regexp.MustCompile(`//.*`)
	answers := comments.ReplaceAllString(readProjectFile(t, "board.go")+readProjectFile(t, "render.go"), "")
	given = squeeze(given + comments.ReplaceAllString(given, ""))
	for _, function := range sixFunctions {
		body := regexp.MustCompile(`(?s)\nfunc ` + function + `\(.*?\{(.*?)\n\}`).FindStringSubmatch(answers)
		if body == nil || strings.Contains(given, squeeze(body[1])) {
			t.Errorf("the handout has all of %s, or its body could not be found", function)
		}
	}
	for _, piece := range []string{"%s.rows + 1", "laid++", "mineMap[x][y] != '1'", "'0' + byte(count)"} {
		if !strings.Contains(answers, piece) || strings.Contains(given, squeeze(piece)) {
			t.Errorf("the handout has %q, or the answers no longer do", piece)
		}
	}
}

func TestHandoutScriptWritesOverNothing(t *testing.T) {
	dir := startTeacherTest(t)
	for _, folder := range []string{"home/lab", "old"} {
		writeFileOrFail(t, filepath.Join(dir, folder, "main.go"), "mine")
	}
	wantVerdictLines(t, dir, linkedFolder+"handout.sh ../lab && ls ../lab/board.go", "../lab/board.go")
	wantVerdictLines(t, dir, `CDPATH="$PWD/home" handout.sh lab && ls lab/board.go`, "lab/board.go")
	wantVerdictLines(t, dir, "cd old && cd .. && export OLDPWD && handout.sh - && ls ./-/board.go", "./-/board.go")
	wantScriptToStop(t, dir, "handout.sh new/../old", "new/../old")
	writeShellProgram(t, filepath.Join(dir, "tools", "mkdir"), "exit 1") // so that even a faulty script can't write to /
	wantScriptToStop(t, dir, `PATH="$PWD/tools:$PATH" handout.sh ''`, "name is empty")
	if got, _ := runInShell(t, dir, "cat home/lab/* old/*"); got != "minemine" {
		t.Errorf("the folders that were there now hold %.200q", got)
	}
}

func TestSlowRightAnswersPassInHandout(t *testing.T) {
	skipUnlessAskedFor(t)
	handout, helpers := startHandoutTest(t), ""
	if got, err := runInShell(t, handout, "go test -run Pitfall"); err != nil {
		t.Errorf("a blank handout is blamed for a pitfall:\n%s", got)
	}
	for _, name := range strings.Fields("neighbours neighbors shown step steps try output readFile flatten debug bits flood count digit isMine inBounds check fill") {
		helpers += "\nfunc " + name + "() {}\n"
	}
	writeStudentAnswers(t, handout, plantedMistake{"countMineNum", "\n}\n", "\n}\n" + helpers})
	for _, pattern := range []string{"*.*", "testdata/*"} { // as Git on Windows would check them out
		paths, _ := filepath.Glob(filepath.Join(handout, pattern))
		for _, path := range paths {
			writeFileOrFail(t, path, strings.ReplaceAll(readFileOrFail(t, path), "\n", "\r\n"))
		}
	}
	everyTest := strings.Join(regexp.MustCompile(`\bTest\w+`).FindAllString(readProjectFile(t, "board_test.go"), -1), "|")
	if got, err := runInShell(t, handout, "CI=true go test -run '^("+everyTest+")$'"); err != nil {
		t.Errorf("with every test named, as an editor names them:\n%s", got)
	}
}

// answerWithImports is writeStudentAnswers for one mistake in board.go, which needs more packages, such as `"os"; "time"`.
func answerWithImports(t *testing.T, dir, imports string, mistake plantedMistake) {
	writeStudentAnswers(t, dir, mistake)
	replaceInFileOrFail(t, filepath.Join(dir, "board.go"), `"fmt"`, `"fmt"; `+imports)
}

const checkWinFirstLine = "func checkWin(s size, safeCount int) bool {"

func TestSlowReadingInputFailsItsStep(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, c := range []struct{ name, imports, code string }{
		{"Scanln", "", checkWinFirstLine + "fmt.Scanln()"},
		{"a global reader", `"bufio"; "os"`, "var keys = bufio.NewReader(os.Stdin)\n" + checkWinFirstLine + "keys.ReadString('\\n')"},
		{"until it gets a number", "", checkWinFirstLine + "for n := 0; n == 0; { fmt.Scan(&n) }"},
		{"by name", `"os"`, checkWinFirstLine + `os.ReadFile("/dev/stdin")`},
		{"another program", `"os"; "os/exec"`, checkWinFirstLine + `if safeCount == 899 { pause := exec.Command("sh", "-c", "read key"); pause.Stdin = os.Stdin; pause.Run() }`},
	} {
		t.Run(c.name, func(t *testing.T) {
			handout := startHandoutTest(t)
			answerWithImports(t, handout, c.imports, plantedMistake{"checkWin", checkWinFirstLine, c.code})
			wantOneFailingStep(t, handout, "Step 5 of 6: checkWin reads input")
		})
	}
	t.Run("marks", func(t *testing.T) {
		dir := startTeacherTest(t)
		writeStudentAnswers(t, filepath.Join(dir, "pauses"), plantedMistake{"printBoard", "return text", "fmt.Scanln(); return text"})
		writeStudentAnswers(t, filepath.Join(dir, "outside"), plantedMistake{"checkWin", "func", "func init() { fmt.Scanln() }\nfunc"})
		stderr := wantVerdictLines(t, dir, "mark.sh pauses outside", "5/6 pauses: printBoard", "6/6 outside") // none of its six functions reads
		wantKeptText(t, stderr, "1-pauses.txt", "printBoard reads input")
	})
}

// Each of these waits where no step can see it. The handout's deadlines are cut short, so that this test need not wait.
func TestSlowNoTestWaitsForEver(t *testing.T) {
	skipUnlessAskedFor(t)
	const (
		wait      = "time.Sleep(30 * time.Second)"
		inTheGame = checkWinFirstLine + `if len(os.Args) < 2 || os.Args[1][:2] != "-t" { ` + wait + " }"
	)
	for _, c := range []struct{ deadline, imports, code, command, says string }{
		{"deadlineForStarting", `"time"`, "func init() { " + wait + " }\n" + checkWinFirstLine, "go test", "None had started"},
		{"deadlineForHandout", `"time"`, checkWinFirstLine + wait, "go test -run Moves", "go test -v shows"},
		{"deadlineForOneProgram", `"time"`, checkWinFirstLine + wait, "go test -run Steps -step checkWin", "checkWin took too long"},
		{"deadlineForOneProgram", `"os"; "time"`, inTheGame, "go test -run SampleInMainGo", "it had not ended"},
		{"deadlineForOneProgram", `"os"; "time"`, inTheGame, "go test -run RealTerminal", "it had not ended"},
	} {
		t.Run(c.command, func(t *testing.T) {
			if strings.Contains(c.command, "RealTerminal") && runtime.GOOS != "linux" {
				t.Skip("that test runs only on Linux")
			}
			handout := startHandoutTest(t)
			answerWithImports(t, handout, c.imports, plantedMistake{"checkWin", checkWinFirstLine, c.code})
			replaceInFileOrFail(t, filepath.Join(handout, "board_test.go"), "\t"+c.deadline+" ", "\t"+c.deadline+" = 3 * time.Second // ")
			got, err := runInShell(t, handout, c.command)
			if err == nil || !strings.Contains(got, c.says) || !strings.Contains(got, "stopped after 3s") || strings.Count(got, "\n") > 15 {
				t.Errorf("%s printed\n%swant it to stop after 3s, and say %q", c.command, got, c.says)
			}
		})
	}
}

func TestSlowTimeoutFlagLiftsTheHandoutsDeadline(t *testing.T) {
	skipUnlessAskedFor(t)
	handout := startHandoutTest(t)
	writeStudentAnswers(t, handout)
	replaceInFileOrFail(t, filepath.Join(handout, "board_test.go"), "\tdeadlineForHandout ", "\tdeadlineForHandout = 0 * time.Second // ")
	if got, err := runInShell(t, handout, "go test -run '^TestSteps$' -timeout 5m"); err != nil {
		t.Errorf("with -timeout 5m, go test printed\n%s", got)
	}
}

// What go test says of each pitfall that a step can prove.
const (
	noPitfall              = ""
	offByOneAtEdges        = "Pitfall 1: off-by-one at the edges."
	twoMinesOnOneCell      = "Pitfall 2: two mines drawn on one cell."
	countStoredWithoutZero = "Pitfall 3: storing a count without adding '0'."
	recursedBeforeShowing  = "Pitfall 4: recursing before the cell is shown."
	numberComparedWithChar = "Pitfall 5: comparing the number 1 with the character '1'."
)

// TestSlowMistakes tests the steps. It builds the tests again for each mistake.
func TestSlowMistakes(t *testing.T) {
	skipUnlessAskedFor(t)
	const bounds, store = "!onBoard(s, x, y)", "showMap[x][y] = '0' + byte(count)"
	for _, m := range []struct {
		function, right, wrong, says, pitfall string
	}{
		{"initBoard", "x < ROWS+2", "x <= ROWS+2", "panics at board.go", noPitfall},
		{"initBoard", "y := 0", "y := 1", "board[0][0]", offByOneAtEdges},
		{"initBoard", "x < ROWS+2", "x < ROWS", "board[30][0]", noPitfall},
		{"setMine", "%s.rows + 1", "%(s.rows + 1)", "gives 1 to n", offByOneAtEdges},
		{"setMine", "%s.rows + 1", "%ROWS + 1", "off the board", noPitfall},
		{"setMine", "\tfor laid", "\trandom = srand(glibc, 7)\n\tfor laid", "seeded already", noPitfall},
		{"setMine", "mineMap[x][y] != '1'", "true", "want  3", twoMinesOnOneCell},
		{"setMine", "!= '1'", "!= 1", "want  3", numberComparedWithChar},
		{"setMine", "%s.cols", "%s.rows", "is wrong", noPitfall},
		{"setMine", "laid++", "laid = s.mines", "want  3", noPitfall},
		{"setMine", "laid++", "", "stopped after 4 seconds", noPitfall},
		{"setMine", "func setMine(mineMap *grid, s size, random *generator) {\n\tfor laid := 0;",
			"var laid int\nfunc setMine(mineMap *grid, s size, random *generator) {\n\tfor ;", "global variable", noPitfall},
		{"countMineNum", "func countMineNum(mineMap *grid, x, y int) int {\n\tcount := 0",
			"var count int\nfunc countMineNum(mineMap *grid, x, y int) int {", "global variable", noPitfall},
		{"openCell", "\tcalls.leave() // for -trace; not in the C\n\treturn false\n}",
			"\tcalls.leave()\n\twasSeen := seen[x][y]\n\tseen[x][y] = true\n\treturn wasSeen\n}\nvar seen [ROWS + 2][COLS + 2]bool", "global variable", noPitfall},
		{"countMineNum", "== '1'", "== 1", "want  1", numberComparedWithChar},
		{"countMineNum", "j <= y+1", "j < y+1", "want  1", offByOneAtEdges},
		{"countMineNum", "j++", "i++", "panics at board.go", noPitfall},
		{"countMineNum", "if ", "if i != x && j != y && ", "sides and corners", noPitfall},
		{"countMineNum", "count++", "count++; println(i)", "is right, but prints", noPitfall},
		{"openCell", "'0' + byte", "byte", "'0' + the count", countStoredWithoutZero},
		{"openCell", "'0' + byte(count)", `"012345768"[count]`, "with '7' at (2, 2)", noPitfall},
		{"openCell", "showMap[x][y] != '*'", "showMap[x][y] != '*' && showMap[x][y] != '8'", "leave an open cell alone", noPitfall},
		{"openCell", store, "defer func() { " + store + " }()", "stack overflow", recursedBeforeShowing},
		{"openCell", "if count == 0 {", "var again func()\n\tagain = func() { again() }\n\tif count == 0 {\n\t\tagain()", "stack overflow", noPitfall},
		{"openCell", "== '1'", "== 1", "return true", numberComparedWithChar},
		{"openCell", bounds, "x < 1 || y < 1 || x > s.rows+1 || y > s.cols", "off the board", offByOneAtEdges},
		{"openCell", bounds, "false", "off the board", noPitfall},
		{"openCell", bounds, "x < 1 && x > s.rows || y < 1 || y > s.cols", "off the board", noPitfall},
		{"openCell", "j <= y+1", "j < y+1", "all eight cells", offByOneAtEdges},
		{"openCell", "count == 0", "count == '0'", "a zero also opens", noPitfall},
		{"openCell", "count == 0", "count == 0 && s.rows < 20", `"..., with '*' at`, noPitfall},
		{"openCell", "calls.leave()", "", "floods rightly", noPitfall},
		{"openCell", "showMap, s, i, j", "showMap, s, 2*x-i, j", "its order", noPitfall},
		{"checkWin", "-s.mines", "", "5 safe cells", noPitfall},
		{"printBoard", "text = appendHeading", "appendHeading", "text = appendHeading(text, s)", noPitfall},
		{"printBoard", "; y++", ";", "memory", noPitfall},
		{"printBoard", "y <= s.cols", "y < s.cols", "as line 3", offByOneAtEdges},
		{"printBoard", "[x][y]", "[y][x]", "as line 3", noPitfall},
		{"printBoard", "x <= 9", "x < 9", "10 rows", noPitfall},
	} {
		t.Run(m.function, func(t *testing.T) {
			handout := startHandoutTest(t)
			writeStudentAnswers(t, handout, plantedMistake{m.function, m.right, m.wrong})
			got := wantOneFailingStep(t, handout, ": "+m.function+" ", m.says, m.pitfall)
			if m.pitfall == noPitfall && strings.Contains(got, "Pitfall") {
				t.Errorf("%q proves no pitfall, but go test printed\n%s", m.wrong, got)
			}
			if m.pitfall != noPitfall && strings.Contains(got, "Things to check") {
				t.Errorf("%q proves its pitfall, but go test sends the student elsewhere too:\n%s", m.wrong, got)
			}
		})
	}
}

// These mistakes can't be proven from outside, so the step names things to check.
func TestSlowThingsToCheckAreNamed(t *testing.T) {
	skipUnlessAskedFor(t)
	const (
		draws     = "\t\tx := random.rand()%s.rows + 1\n\t\ty := random.rand()%s.cols + 1\n"
		loop      = "\tfor laid := 0; laid < s.mines; {\n"
		bothZeros = "gives the number 0, but showMap holds the character '0'"
	)
	for _, m := range []struct{ function, right, wrong, says string }{
		{"initBoard", "board[x][y] = fill", "for _, row := range board { row[y] = fill }", "from range is only a copy"},
		{"setMine", "!= '1'", "== 0", "the character '0', not the number 0"},
		{"setMine", "laid++", "", "counts each mine"},
		{"setMine", loop + draws, draws + loop, "drawn inside the loop"},
		{"openCell", "count == 0", "count == '0'", bothZeros},
		{"openCell", "count == 0", "showMap[x][y] == 0", bothZeros},
		{"openCell", "(mineMap, showMap, s,", "(showMap, mineMap, s,", "mineMap first, and showMap second"},
		{"openCell", "s, i, j,", "s, x, y,", "not x and y again"},
		{"printBoard", "text = append(text, ' ', board[x][y])", `fmt.Printf(" %c", board[x][y])`, "appended to text"},
		{"printBoard", "return text", `fmt.Printf("%s", text); return nil`, "appended to text"},
	} {
		t.Run(m.function, func(t *testing.T) {
			handout := startHandoutTest(t)
			writeStudentAnswers(t, handout, plantedMistake{m.function, m.right, m.wrong})
			if got := wantOneFailingStep(t, handout, ": "+m.function+" ", m.says); strings.Contains(got, "Pitfall") {
				t.Errorf("%q proves no pitfall, but go test printed\n%s", m.wrong, got)
			}
		})
	}
}

// The two constants are all that it takes to change the capacity.
func TestSlowOtherCapacities(t *testing.T) {
	skipUnlessAskedFor(t)
	handout := startHandoutTest(t)
	writeStudentAnswers(t, handout)
	replaceInFileOrFail(t, filepath.Join(handout, "board.go"), "ROWS = 30", "ROWS = 9", "COLS = 30", "COLS = 99")
	wantOneFailingStep(t, handout, "need ROWS and COLS to be 30, but they are 9 and 99")
	for _, function := range sixFunctions {
		if got, _ := runInShell(t, handout, "go test -run '^TestSteps$' -step "+function); !strings.Contains(got, "PASS") {
			t.Errorf("with 9 ROWS and 99 COLS, the step for %s printed\n%swant PASS", function, got)
		}
	}
	for script, want := range map[string]string{
		"go build && ./minesweeper -h":                     "N columns, 1 to 99",
		"go build && ./minesweeper -level expert":          "1 to 9 rows",
		"go build && echo 1 9 99 | ./minesweeper -cols 99": " 8 9 9 9 9 9 9 9 9 9 9\n    1 2 3 4 5 6 7 8 9 0 1",
	} {
		if got, _ := runInShell(t, handout, script); !strings.Contains(got, want) {
			t.Errorf("with 9 ROWS and 99 COLS, %s printed\n%swant %q", script, got, want)
		}
	}
}
