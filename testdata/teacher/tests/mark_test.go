// The tests of mark.sh.

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestMarkScript(t *testing.T) {
	dir := startTeacherTest(t)
	writeStudentAnswers(t, filepath.Join(dir, "two wrong"), plantedMistake{"countMineNum", "== '1'", "== 1"},
		plantedMistake{"checkWin", "return", `panic("write me"); return`})
	writeFileOrFail(t, filepath.Join(dir, "two wrong", "board_test.go"), "package main\n")
	writeStudentAnswers(t, filepath.Join(dir, "unused"), plantedMistake{"checkWin", "return", "spare := 1; return"})
	writeStudentAnswers(t, filepath.Join(dir, `=Lee, "Al"`, "unzipped", "lab 4"))
	wantScriptToStop(t, dir, "mark.sh", "usage:")
	writeFileOrFail(t, filepath.Join(dir, "-half", "board.go"), readProjectFile(t, "board.go"))
	writeFileOrFail(t, filepath.Join(dir, "-half", "rest", "lab4.zip"), "PK")
	stderr := wantVerdictLines(t, dir, `mark.sh 'two wrong' -half unused/ '=Lee, "Al"'`,
		"4/6 two wrong: countMineNum checkWin", "0/6 -half: cannot read render.go", "0/6 unused/: does not compile", `6/6 =Lee, "Al"`)
	wantNotes(t, stderr, "-half was not marked, .*", "-half has an archive, .*: ./-half/rest/lab4.zip", `=Lee, "Al" has the project's own .*byte for byte`)

	before, _, _ := strings.Cut(readFileOrFail(t, filepath.Join(dir, "two wrong", "board.go")), `panic("write me")`)
	wantKeptText(t, stderr, "1-two wrong.txt", `^4/6 two wrong: countMineNum checkWin\n\nStep 3 of 6: countMineNum is wrong.\n(    .*\n)+    Pitfall 5.*\n\n`+
		fmt.Sprintf(`Step 5 of 6: checkWin is not written yet.\n    It is at board.go:%d, .*\n\n$`, strings.Count(before, "\n")+1))
	wantKeptText(t, stderr, "2--half.txt", `^-half was not marked, .*\n\n.*\n./-half/board.go\n./-half/rest/lab4.zip\n$`)
	wantKeptText(t, stderr, "3-unused.txt", `(?s)^0/6 unused/: .*board.go:\d+.*spare`)
	wantKeptText(t, stderr, "marks.csv", "^\ufeff"+`folder,total,initBoard,setMine,countMineNum,openCell,checkWin,printBoard
"two wrong",4,1,1,0,1,0,1
"'-half",,,,,,,
"unused/",0,0,0,0,0,0,0
"'=Lee, ""Al""",6,1,1,1,1,1,1
$`)
	if files, _ := filepath.Glob(filepath.Join(dir, "minesweeper.*", "*")); len(files) != 4 {
		t.Errorf("it left %q, want marks.csv and three students' files", files)
	}
}

func TestOnlyCommentsAreBlanked(t *testing.T) {
	dir := startTeacherTest(t)
	for _, c := range []struct{ source, want string }{
		{"a /* b */ c /**/ d\n", "a         c      d\n"},
		{"a /*/ \"b\n// c */ d / e\n", "a       \n        d / e\n"},
		{"a // b /* c\nd /* e */\n", "a // b /* c\nd        \n"},
		{`"\" /*" '"' /* " */ '\'' /* ' */` + "\n", `"\" /*" '"'         '\''        ` + "\n"},
		{"`\\\n/* a */ \\` /* ` */\n", "`\\\n/* a */ \\`        \n"},
		{"a /* b\n", "a     \n/*\n"},
	} {
		writeFileOrFail(t, filepath.Join(dir, "source"), c.source)
		if got, _, err := runTeacherScript(t, dir, `awk -f "$scripts/blank-comments.awk" source`); got != c.want || err != nil {
			t.Errorf("%q became %q (%v), want %q", c.source, got, err, c.want)
		}
	}
}

func TestSlowMarkingOfHardCases(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	wantVerdictLines(t, dir, "handout.sh blank")
	writeStudentAnswers(t, filepath.Join(dir, "endless"), plantedMistake{"setMine", "laid++", ""})
	writeStudentAnswers(t, filepath.Join(dir, "crashes"), plantedMistake{"checkWin", "func", "func init() { countMineNum(&grid{}, 0, 0) }\nfunc"})
	// This openCell is right, but leans on a later function that is wrong.
	writeStudentAnswers(t, filepath.Join(dir, "later"), plantedMistake{"checkWin", "safeCount ==", "safeCount !="},
		plantedMistake{"openCell", "count == 0", "count == 0 && !checkWin(s, *safeCount)"})
	// This one leans on its own countMineNum, which is right and also checks its bounds.
	writeStudentAnswers(t, filepath.Join(dir, "earlier"), plantedMistake{"countMineNum", "if ", "if i >= 0 && j >= 0 && i <= ROWS && j <= COLS && "},
		plantedMistake{"openCell", "\tif !onBoard", "\tcountMineNum(mineMap, x, y)\n\tif !onBoard"})
	writeFileOrFail(t, filepath.Join(dir, "earlier", "board.go"), "\ufeff"+strings.ReplaceAll(readFileOrFail(t, filepath.Join(dir, "earlier", "board.go")), "\n", "\r\n"))
	wantVerdictLines(t, dir, "handout.sh exits")
	replaceInFileOrFail(t, filepath.Join(dir, "exits", "board.go"), `"fmt"`, `"fmt"; "os"`, "\nfunc ", "\nfunc init() { os.Exit(0) }\nfunc ")
	writeStudentAnswers(t, filepath.Join(dir, "heading"), plantedMistake{"appendHeading", "'+'", "'#'"})
	writeStudentAnswers(t, filepath.Join(dir, "bounds"), plantedMistake{"onBoard", "x >= 1", "x != 0"})
	writeStudentAnswers(t, filepath.Join(dir, "first line"), plantedMistake{"initBoard", "fill byte", "fill byte, spare int"})
	writeStudentAnswers(t, filepath.Join(dir, "says-pass"), plantedMistake{"checkWin", "return", `panic("PASS"); return`})
	stderr := wantVerdictLines(t, dir, "mark.sh blank endless crashes later earlier exits heading bounds 'first line' says-pass",
		"0/6 blank: initBoard setMine countMineNum openCell checkWin printBoard", "5/6 endless: setMine", "0/6 crashes: crashes .*", "5/6 later: checkWin", "6/6 earlier",
		"0/6 exits: ends the program, .*", "5/6 heading: printBoard", "5/6 bounds: openCell", "0/6 first line: does not compile", "5/6 says-pass: checkWin")
	wantKeptText(t, stderr, "3-crashes.txt", `(?s)index out of range.*\tboard.go:\d+`)
	wantKeptText(t, stderr, "6-exits.txt", `os.Exit`)
	wantKeptText(t, stderr, "7-heading.txt", `its helper appendHeading`)
	wantKeptText(t, stderr, "8-bounds.txt", `its helper onBoard\(-1, 1\)`)
	wantKeptText(t, stderr, "9-first line.txt", `not enough arguments in call to initBoard`)
	wantScriptToStop(t, dir, "GOFLAGS=-no-such-flag mark.sh earlier", "no marks given")
}

func TestSlowMarkingFindsTheStudentsFiles(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	for name, body := range map[string]string{"helper": "m[x][y] == '1'", "bad helper": "m[x][y+99] == '1'", "broken helper": "misspelt"} {
		writeStudentAnswers(t, filepath.Join(dir, name), plantedMistake{"countMineNum", "mineMap[i][j] == '1'", "mineAt(mineMap, i, j)"})
		writeFileOrFail(t, filepath.Join(dir, name, "helpers.go"), "package main\n\nfunc mineAt(m *grid, x, y int) bool { return "+body+" }\n")
		writeFileOrFail(t, filepath.Join(dir, name, "mine_test.go"), "not Go")
	}
	writeStudentAnswers(t, filepath.Join(dir, "stray"))
	writeFileOrFail(t, filepath.Join(dir, "stray", "scratch.go"), "package main\n\nfunc main() {}\n")
	writeStudentAnswers(t, filepath.Join(dir, "stray", "old copy"), plantedMistake{"checkWin", "==", "!="})
	writeStudentAnswers(t, filepath.Join(dir, "closure"), plantedMistake{"checkWin", "func checkWin", "var checkWin = func"})
	stderr := wantVerdictLines(t, dir, "mark.sh helper 'bad helper' 'broken helper' stray closure",
		"6/6 helper", "5/6 bad helper: countMineNum", "0/6 broken helper: does not compile", "6/6 stray", "6/6 closure")
	wantKeptText(t, stderr, "2-bad helper.txt", `countMineNum calls mineAt, which then panics at helpers.go:3`)
	wantKeptText(t, stderr, "3-broken helper.txt", `helpers.go:3:\d+: undefined: misspelt`)
}

// Each of these compiles without its other files, but countMineNum needs them to fill its table.
func TestSlowHelperCountsEvenIfTheWorkCompilesWithoutIt(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		for name in right wrong; do
			cp -R $name table-$name && sed "s/mineMap\[i\]\[j\] == '1'/isMine[mineMap[i][j]]/" $name/board.go >table-$name/board.go
			echo 'var isMine [256]bool' >>table-$name/board.go
		done
		fill="func init() { isMine['1'] = true }"
		cp -R table-right in-main && echo "$fill" >>in-main/main.go
		echo "package main; $fill" | tee table-right/helpers.go >table-wrong/helpers.go
		cp -R table-right harmful && echo "package main; func init() { isMine['0'] = true }" >harmful/helpers.go
		cp -R right unneeded && echo 'package main; func init() { panic(1) }' >unneeded/scratch.go
		cp -R wrong stray && echo 'not Go' >stray/scratch.go`)
	stderr := wantVerdictLines(t, dir, "mark.sh table-right table-wrong in-main harmful unneeded stray",
		"6/6 table-right", "5/6 table-wrong: checkWin", "6/6 in-main", "5/6 harmful: countMineNum", "6/6 unneeded", "5/6 stray: checkWin")
	wantKeptText(t, stderr, "4-harmful.txt", `got +9\n`) // what go test tells the student
	wantKeptText(t, stderr, "6-stray.txt", `^.*\n\nStep 5 of 6: checkWin is wrong`)
}

func TestSlowMarkingCountsTheBestCopy(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		cp -R blank under && cp -R right 'under/my work'
		mkdir backup && cp -R right backup/lab && mkdir backup/lab/backup && cp blank/board.go backup/lab/backup
		mkdir twins && cp -R wrong twins/lab && cp -R blank 'twins/lab - Kopie'
		cp -R blank tie && cp -R right tie/lab && echo misspelt >>tie/lab/board.go
		mkdir cloned && cp -R clone cloned/minesweeper && cp -R wrong cloned/minesweeper/lab
		cp -R wrong drafts && cp -R right drafts/.history
		mkdir hidden && cp -R right hidden/.lab
		cp -R wrong equal && cp -R wrong equal/backup
		cp -R right enough && cp -R right enough/spare
		echo 'func init() { panic(os.Mkdir("'"$PWD"'/was-built", 0o755)) }' >>enough/spare/board.go
		sed 's/"fmt"/"fmt"; "os"/' enough/spare/board.go >edited && mv edited enough/spare/board.go`)
	stderr := wantVerdictLines(t, dir, "mark.sh under backup twins tie cloned drafts hidden equal enough",
		"6/6 under", "6/6 backup", "5/6 twins: checkWin", "0/6 tie: does not compile", "5/6 cloned: checkWin",
		"5/6 drafts: checkWin", "6/6 hidden", "5/6 equal: checkWin", "6/6 enough")
	wantInStderr(t, stderr, "2 copies .* under/my work/board.go", "2 copies .* twins/lab/board.go", "2 copies .* equal/board.go", "cloned/minesweeper is a clone")
	wantKeptText(t, stderr, "3-twins.txt", `^5/6 twins: checkWin\n\n.*2 copies .* twins/lab/board.go.*\n\nStep 5 of 6: checkWin is wrong`)
	if _, err := os.Stat(filepath.Join(dir, "was-built")); err == nil {
		t.Error("a second copy was run after the first got 6/6")
	}
}

func TestSlowMarkingKnowsFilesByWhatIsInThem(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		cp -R right capital && mv capital/board.go capital/b && mv capital/b capital/Board.go
		cp -R right helper && sed 's/count++/count += one/' right/board.go >helper/board.go
		printf 'package main\nconst one = 1\n' >helper/helpers.go
		mkdir notepad && cp helper/board.go notepad/BOARD.GO && cp helper/render.go notepad/render.go.txt
		cp helper/helpers.go notepad/helpers.go.txt
		mkdir uploaded && for file in helper/*.go; do cp "$file" "uploaded/lee_4711_$(basename "$file" .go)-1.go"; done
		cp -R helper spare && cp blank/board.go 'spare/board - Kopie.go' && cp blank/main.go 'spare/main - Kopie.go'
		cp -R wrong named && cp right/board.go 'named/board - Kopie.go'
		mkdir twice && cp blank/board.go twice/a_board.go && cp right/board.go twice/board_js.go && cp right/render.go twice
		mkdir tests-only && cp right/board_test.go tests-only/board_test-1.go && cp right/main.go tests-only`)
	stderr := wantVerdictLines(t, dir, "mark.sh capital notepad uploaded spare named twice tests-only missing '' +1 @a",
		"6/6 capital", "6/6 notepad", "6/6 uploaded", "6/6 spare", "5/6 named: checkWin", "6/6 twice",
		"0/6 tests-only: cannot read board.go", "0/6 missing: cannot read board.go", "0/6 : cannot read board.go", "0/6 [+]1: .*", "0/6 @a: .*")
	wantInStderr(t, stderr, "2 copies .* twice/board_js.go", "tests-only was not marked", "missing was not marked")
	wantKeptText(t, stderr, "8-missing.txt", `^missing was not marked, .*\n\n.*\nnone\n$`)
	wantKeptText(t, stderr, "marks.csv", `\n"'[+]1",+\n"'@a",+\n$`)
}

func TestSlowMarkingAllowsAllOfTheMarkersGo(t *testing.T) {
	skipUnlessAskedFor(t)
	if strings.HasPrefix(runtime.Version(), "go1.22") {
		t.Skip("a range over a function needs Go 1.23")
	}
	dir := startTeacherTest(t)
	writeStudentAnswers(t, filepath.Join(dir, "newer"), plantedMistake{"checkWin", "return", "for range func(func() bool) {} {\n}\nreturn"})
	wantVerdictLines(t, dir, "mark.sh newer", "6/6 newer")
}

func TestSlowMarkingStopsAtAFaultOfTheMachine(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, c := range []struct{ tool, fault, testsDo, reason string }{
		{"go", diskIsFull, "", "no space left"},
		{"head", diskIsFull, "", "could not be saved"},
		{"go", teacherStopsIt, "", "results are in"},
		{"sleep", timeRunsOutEarly, "while :; do :; done", "stopped after 15 seconds"},
		{"sleep", ":", `[ "$3" != -step ] || { echo took too long; exit 1; }`, "took too long"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			dir := startTeacherTest(t)
			writeStudentAnswers(t, filepath.Join(dir, "right"))
			writeFaultyTool(t, dir, c.tool, c.fault)
			if c.testsDo != "" { // every build of the tests, ours too, is wrapped in a script that does it
				realGo := needTool(t, "go")
				writeShellProgram(t, filepath.Join(dir, "wrapper"), fmt.Sprintf(`if %s; then %s; fi; exec "$0.real" "$@"`, afterFirstVerdict, c.testsDo))
				writeShellProgram(t, filepath.Join(dir, "tools", "go"), fmt.Sprintf(`'%s' "$@" || exit
					[ "$1" != test ] || { mv program.exe program.exe.real && cp "$testDir/wrapper" program.exe; }`, realGo))
			}
			stderr := wantScriptToStopAfter(t, dir, withFaultyTools("mark.sh right right right"), "6/6 right", c.reason)
			wantKeptText(t, stderr, "marks.csv", `^.*\n"right",6,1,1,1,1,1,1\n$`)
		})
	}
}

// On a full disk, work that is there can look as if it were missing.
func TestSlowMarkingChecksTheMachineWhenWorkIsMissing(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeFaultyTool(t, dir, "go", diskIsFull)
	wantScriptToStopAfter(t, dir, withFaultyTools("mark.sh missing missing"), "0/6 missing: cannot read board.go", "no space left")
}

func TestSlowMarkingAtOtherCapacities(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	onlyForNine := plantedMistake{"printBoard", "s.cols > 9", "false"}
	line, want := "mark.sh", []string{}
	for i, c := range []struct {
		constants string
		mistake   plantedMistake
		verdict   string
	}{
		{"ROWS = 9\r\nCOLS int=9 // smaller", onlyForNine, "5/6 %d: printBoard"},
		{"ROWS, COLS = 9, 9", onlyForNine, "5/6 %d: printBoard"},
		{"ROWS, COLS = 9, 9", plantedMistake{}, "6/6 %d"},
		{"ROWS = 3 * 3\nCOLS = ROWS", plantedMistake{}, "6/6 %d"},
		{"ROWS = 198/2\nCOLS = ROWS", plantedMistake{}, "6/6 %d"},
		{"ROWS = 30\nCOLS = 30\nNARROW_COLS = 9", plantedMistake{"printBoard", "s.cols > 9", "s.cols > NARROW_COLS"}, "6/6 %d"},
		{"// ROWS = 9\nROWS=30\nCOLS=30", onlyForNine, "5/6 %d: printBoard"},
	} {
		writeStudentAnswers(t, filepath.Join(dir, fmt.Sprint(i)), c.mistake)
		replaceInFileOrFail(t, filepath.Join(dir, fmt.Sprint(i), "board.go"), "ROWS = 30\n\tCOLS = 30", c.constants)
		line, want = fmt.Sprint(line, " ", i), append(want, fmt.Sprintf(c.verdict, i))
	}
	stderr := wantVerdictLines(t, dir, line, want...)
	wantKeptText(t, stderr, "1-0.txt", `put back to 30`)
	wantKeptText(t, stderr, "2-1.txt", `put back to 30`)
	if got := readKeptFile(t, stderr, "7-6.txt"); strings.Contains(got, "put back") {
		t.Errorf("a student who kept 30 is told\n%s", got)
	}
}

func TestSlowEachStudentIsMarkedApart(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		mkdir boasts && for file in board.go render.go; do
			sed 's/panic("write me")/println("x is not written yet"); panic("x is not written yet")/' blank/$file >boasts/$file
		done
		cp -R blank copies && cp -R boasts copies/tried
		cp -R wrong resized && sed 's/ROWS = 30/ROWS = 9/' wrong/board.go >resized/board.go
		cp -R right crashes && echo 'func init() { countMineNum(new(grid), 0, 0) }' >>crashes/board.go`)
	wantSameResultsBackwards(t, dir, "mark.sh", [][2]string{
		{"right", `^6/6 right\n"right",6,1,1,1,1,1,1\n$`},
		{"boasts", `^0/6 boasts: initBoard .* printBoard\n"boasts",0,0,0,0,0,0,0\n`},
		{"resized", `(?s)^5/6 resized: checkWin\n.*put back to 30`},
		{"copies", `the best counts: copies/tried/board.go`}, // what it prints does not make it unwritten
		{"crashes", `^0/6 crashes: crashes`},
		{"missing", `^0/6 missing: cannot read board.go\n"missing",,,,,,,\n`},
	})
}

func TestSlowNoAnswerStopsTheClass(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, "cp -R wrong "+longHandInName+`
		cp -R right babbles && echo '// never built' >>babbles/board.go
		cp -R right helper && echo 'var _ = helper' >>helper/board.go && echo '// never built' >helper/helper.go
		cp -R helper third && mv third/helper.go third/helper.go.txt && mv third/board.go third/board.go.txt`)
	realGo := needTool(t, "go")
	writeShellProgram(t, filepath.Join(dir, "tools", "go"), fmt.Sprintf(`grep -qs 'never built' board.go helper.go || exec '%s' "$@"
		echo >>"$testDir/tries"; yes | head -c 20000000`, realGo))
	stderr := wantVerdictLines(t, dir, `PATH="$PWD/tools:$PATH" mark.sh babbles `+longHandInName+" helper third",
		"0/6 babbles: does not compile", "5/6 "+longHandInName+": checkWin", "0/6 helper: does not compile", "0/6 third: does not compile")
	wantKeptText(t, stderr, "1-babbles.txt", `^0/6.*\n\n(y\n){40}.*\nThe build was stopped .*\n$`)
	wantKeptText(t, stderr, "2-"+strings.Repeat("雷", 66)+".txt", "checkWin is wrong")
	if tries := len(readFileOrFail(t, filepath.Join(dir, "tries"))); tries != 3 {
		t.Errorf("%d builds reached the limit, want one for each of three students", tries)
	}
}

func TestSlowNoCommentChangesAMark(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		cp -R right helper && sed 's/count++/count += one/' right/board.go >helper/board.go
		cp -R helper tests && cp -R right board && cp -R right unclosed
		printf '%s\n' 'package main' 'func first() {} // (t *testing.T)' 'var _ = 1 /*' 'func newGame(t *testing.T)' '*/' 'const one = 1' >helper/more.go
		printf '%s\n' 'package main' 'const one = 1' >tests/more.go && echo 'func TestMine(t *testing.T) {' >tests/mine_test-1.go
		printf '%s\n' '/*' 'func parseLine(' '*/' >>board/board.go
		echo '/*' >>unclosed/board.go
		cp -R wrong renamed && mv renamed/board.go renamed/lee.go && printf '%s\n' 'package main /*' 'func newGame(' '*/' >renamed/a.go
		cp -R wrong inside && sed 's|func checkWin|/* a */ func /* b */ checkWin /* c */|; s|ROWS = 30|ROWS = /* was 30 */ 9|' wrong/board.go >inside/board.go`)
	// This right openCell leans on the wrong checkWin, so it keeps its mark only if ours can be put in that one's place.
	replaceInFileOrFail(t, filepath.Join(dir, "inside", "board.go"), "if count == 0 {", "if count == 0 && !checkWin(s, *safeCount) {")
	stderr := wantVerdictLines(t, dir, "mark.sh helper tests board unclosed renamed inside",
		"6/6 helper", "6/6 tests", "6/6 board", "0/6 unclosed: does not compile", "5/6 renamed: checkWin", "5/6 inside: checkWin")
	wantNotes(t, stderr)
	wantKeptText(t, stderr, "6-inside.txt", "put back to 30")
}

func TestSlowSpareCopyIsNamed(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		cp -R wrong spare && cp right/board.go 'spare/board (1).go' && mkdir spare/new && cp right/render.go spare/new
		cp -R right full && echo // >>full/board.go && cp blank/board.go 'full/board (1).go'
		cp -R wrong drafts && mkdir drafts/.history && cp right/board.go drafts/board2.go
		for n in 1 2 3 4 5 6 7 8 9 10 11; do cp right/board.go drafts/.history/board_$n.go; done
		cp -R wrong capitals && ln capitals/board.go capitals/BOARD.GO`) // two names for one file, as on a disk that ignores case
	stderr := wantVerdictLines(t, dir, "mark.sh spare full capitals drafts", "5/6 spare: checkWin", "6/6 full", "5/6 capitals: checkWin", "5/6 drafts: checkWin")
	wantNotes(t, stderr, "spare/new/render.go is a spare copy, .*", `spare/board \(1\).go is a spare copy, .*`, "drafts/board2.go .*(\ndrafts/.history/.*){9}")
	wantKeptText(t, stderr, "1-spare.txt", `spare/board \(1\).go is a spare copy, which did not count`)
}

func TestSlowMarkingSaysWhereToLook(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		touch 'blank/My Work.ZIP'
		cp -R right own-board && echo // >>own-board/board.go && touch own-board/old.zip
		cp -R right own-render && echo // >>own-render/render.go`)
	stderr := wantVerdictLines(t, dir, "mark.sh blank own-board own-render", "0/6 blank: initBoard .*", "6/6 own-board", "6/6 own-render")
	wantNotes(t, stderr, "blank has an archive, which was not opened: blank/My Work.ZIP")
}

// Git Bash's sed drops carriage returns. On a disk that ignores case, BOARD.GO also answers to board.go.
func TestSlowMarkingAsOnWindows(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := packHandIns(t, `
		mkdir crlf && for file in board.go render.go; do awk '{ printf "%s\r\n", $0 }' wrong/$file >crlf/$file; done
		cp -R right capitals && sed 's/count++/count += one/' right/board.go >capitals/board.go
		printf 'package main\nconst one = 1\n' >capitals/HELPERS.GO
		cp -R capitals stale && cp capitals/HELPERS.GO stale/mine.go
		cp -R stale misspelt && echo 'var _ = misspelt' >>misspelt/board.go`)
	realSed := needTool(t, "sed")
	writeShellProgram(t, filepath.Join(dir, "tools", "sed"), fmt.Sprintf(`'%s' "$@" | tr -d '\r'`, realSed))
	stderr := wantVerdictLines(t, dir, `PATH="$PWD/tools:$PATH" mark.sh crlf capitals stale misspelt`,
		"5/6 crlf: checkWin", "6/6 capitals", "6/6 stale", "0/6 misspelt: does not compile")
	wantKeptText(t, stderr, "1-crlf.txt", `safe cells\n\n$`)
	wantKeptText(t, stderr, "4-misspelt.txt", `^.*\n\n#.*\n.*undefined: misspelt\n(FAIL.*\n)?$`)
}
