// The tests of the games that compare.sh plays. Their measure is the planted bugs that they catch.

package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The places in coursework.c where most bugs are planted.
const (
	cStartOfOpen  = "    if (!on_board(row, col, x, y) || showMap[x][y] != '*') {"
	cFloodCall    = "open_cell(mineMap, showMap, row, col, i, j, safeCount);"
	cIfOpening    = "if (action == 1 && showMap[x][y] == '*')"
	cIfMarking    = "if (action == 2 && showMap[x][y] == '*')"
	cIfUnmarking  = "if (action == 2 && showMap[x][y] == '!')"
	cMark         = "showMap[x][y] = '!';"
	cUnmark       = "showMap[x][y] = '*';"
	cIsWon        = "check_win(row, col, mines, safeCount)"
	cIfOffBoard   = "!= 3 || !on_board(row, col, x, y)"
	cAfterRefusal = `printf("refused\n");`
	cAfterLoss    = "print_board(mineMap, row, col);"
)

// cBugHelpers goes at the top of each faulty program, so that its bug can be short.
const cBugHelpers = `
int marks, tally, last_row, last_col, flooded, seen[32][32];
int cells_showing(char board[32][32], int row, int col, char symbol)
{
    int found = 0;
    for (int x = 1; x <= row; x++)
        for (int y = 1; y <= col; y++)
            found += board[x][y] == symbol;
    return found;
}
#define SHOWING(symbol) cells_showing(showMap, row, col, symbol)
`

// A variant is coursework.c with changes: pairs of an old text and a new one.
type variant struct {
	name    string
	changes []string
	cause   string // if it is faulty, a pattern for the end of its FAIL
}

func changed(name string, changes ...string) variant {
	return variant{name, changes, "differs"}
}

func (v variant) failsBy(cause string) variant {
	v.cause = cause
	return v
}

// withScanf reads the three numbers by these statements, in place of fgets and sscanf.
func withScanf(name, reading string) variant {
	return changed(name, "fgets(line, sizeof line, stdin)", `(feof(stdin) ? NULL : line)`,
		"int action, x, y;", "static int action, x, y; "+reading, `sscanf(line, "%d %d %d", &action, &x, &y) != 3 || `, "")
}

// overlooksEdge wins when every safe cell is open of those for which the C expression is true.
func overlooksEdge(edge, isLookedAt string) variant {
	return changed("a win overlooks the "+edge, "!"+cIsWon, "cells_left(mineMap, showMap, row, col)", "int main(",
		`int cells_left(char mineMap[32][32], char showMap[32][32], int row, int col) {
			int left = 0;
			for (int i = 1; i <= row; i++) for (int j = 1; j <= col; j++)
				left += `+isLookedAt+` && mineMap[i][j] != '1' && (showMap[i][j] < '0' || showMap[i][j] > '8');
			return left;
		}
		int main(`)
}

const (
	cScanf        = `scanf("%d %d %d", &action, &x, &y)`
	cClearsLine   = "if (" + cScanf + ` != 3) { while (getchar() != '\n' && !feof(stdin)); return REFUSED; }`
	loopsAtLetter = "letters: (is still printing|does not stop) .*" // which limit comes first depends on the machine's speed
)

// These are model-written. A person could meet each of them in a few games.
var plantedBugs = []variant{
	// The coursework's five pitfalls.
	changed("a mine may be laid on the ring", "rand() % row + 1", "rand() % (row + 1)"),
	changed("the last row is off the board", "x <= row && y >= 1", "x < row && y >= 1"),
	changed("the generator is not seeded", "srand(argc", "(void)(argc"),
	changed("a cell that is drawn twice is not drawn again", "if (mineMap[x][y] != '1') {", "{"),
	changed("a count is stored with no zero added", "'0' + count", "count"),
	changed("a flood starts before the cell is shown", "showMap[x][y] = '0' + count;", "", "    }\n    return 0;", "    } showMap[x][y] = '0' + count; return 0;").failsBy("dies of the signal .*"),
	changed("a mine is compared with the number one", "if (mineMap[i][j] == '1')", "if (mineMap[i][j] == 1)"),

	// Reading a move.
	withScanf("the result of scanf is not looked at", cScanf+";"),
	withScanf("a bad line is not cleared", "if ("+cScanf+" != 3) return REFUSED;").failsBy(loopsAtLetter),
	withScanf("a bad line is cleared with fflush", "if ("+cScanf+" != 3) { fflush(stdin); return REFUSED; }").failsBy(loopsAtLetter),
	withScanf("one byte of a bad line is cleared", "if ("+cScanf+" != 3) { getchar(); return REFUSED; }"),
	withScanf("a letter ends the program", "if ("+cScanf+" != 3) exit(0);"),
	changed("a letter plays the last move again", "int action, x, y;", "static int action, x, y;", "&y) != 3", "&y) < 0"),
	changed("only a letter for the action is refused", "int action, x, y;", "static int action, x, y;", "&y) != 3", "&y) < 1"),
	changed("the action minus one opens", cIfOpening, "if (action == -1) action = 1;"+cIfOpening),

	// Counting.
	changed("a number stops at three", "return count;", "return count > 3 ? 3 : count;"),
	changed("a mine in the last corner is not counted", "if (mineMap[i][j] == '1')", "if (mineMap[i][j] == '1' && (i < last_row || j < last_col))",
		cGameStart, cGameStart+"last_row = row; last_col = col;"),
	changed("a number misses one corner", "if (mineMap[i][j] == '1')", "if (mineMap[i][j] == '1' && (i > x - 1 || j < y + 1))"),
	changed("a number stops at two", "return count;", "return count > 2 ? 2 : count;"),
	changed("a number leaves out marked mines", "int count = count_mine_num(mineMap, x, y);", `int count = count_mine_num(mineMap, x, y);
		for (int i = x - 1; i <= x + 1; i++) for (int j = y - 1; j <= y + 1; j++) count -= showMap[i][j] == '!' && mineMap[i][j] == '1';`),
	changed("a number counts wrong marks", "int count = count_mine_num(mineMap, x, y);", `int count = count_mine_num(mineMap, x, y);
		for (int i = x - 1; i <= x + 1; i++) for (int j = y - 1; j <= y + 1; j++) count += showMap[i][j] == '!' && mineMap[i][j] != '1';`),
	changed("a marked mine counts as open", cMark, cMark+"*safeCount += mineMap[x][y] == '1';", cUnmark, cUnmark+"*safeCount -= mineMap[x][y] == '1';"),
	changed("a marked safe cell counts as open", cMark, cMark+"*safeCount += mineMap[x][y] != '1';", cUnmark, cUnmark+"*safeCount -= mineMap[x][y] != '1';"),
	changed("unmarking lowers the count", cUnmark, cUnmark+"--*safeCount;"),
	changed("a number counts each time", cIfOpening, "*safeCount += action == 1 && showMap[x][y] > '0';"+cIfOpening),
	changed("a zero counts each time", cIfOpening, "*safeCount += action == 1 && showMap[x][y] == '0';"+cIfOpening),
	changed("a refused open of a mark counts", cIfOpening, "*safeCount += action == 1 && showMap[x][y] == '!';"+cIfOpening),
	changed("a refused mark lowers the count", cIfMarking, "*safeCount -= action == 2 && showMap[x][y] > '0';"+cIfMarking),

	// Flooding.
	changed("a flood goes four ways", cFloodCall, "if (i == x || j == y) "+cFloodCall),
	changed("a flood misses the last row", cFloodCall, "if (i < row) "+cFloodCall),
	changed("a flood opens marked cells", cFloodCall, "if (showMap[i][j] == '!') showMap[i][j] = '*';"+cFloodCall),
	changed("a flood opens marked numbers", cFloodCall, "if (showMap[i][j] == '!' && count_mine_num(mineMap, i, j)) showMap[i][j] = '*';"+cFloodCall),
	changed("a flood counts a mark", cFloodCall, "if (showMap[i][j] == '!' && !seen[i][j]++) ++*safeCount;"+cFloodCall),
	changed("a flood ends at a mark", cFloodCall, "if (showMap[i][j] == '!') return 0;"+cFloodCall),
	changed("a mark that a flood met never opens", cStartOfOpen, "if (seen[x][y]++) return 0;"+cStartOfOpen),
	changed("a flood passes over a cell that was once marked", cMark, cMark+"seen[x][y] = 1;", cFloodCall, "if (!seen[i][j]) "+cFloodCall),
	changed("a zero that was once marked does not flood", cMark, cMark+"seen[x][y] = 1;", "if (count == 0)", "if (count == 0 && !seen[x][y])"),
	changed("only the first zero floods", "if (count == 0)", "if (count == 0 && tally < 2)", cIfOpening+" {", cIfOpening+" { tally += !count_mine_num(mineMap, x, y);"),
	changed("a number opens the zeros beside it", "if (count == 0)", "if (count == 0 || !tally)", cFloodCall,
		"if (count == 0 || on_board(row, col, i, j) && !count_mine_num(mineMap, i, j)) { tally++; "+cFloodCall+" tally--; }"),
	changed("an open zero floods again", cIfOpening, `if (action == 1 && showMap[x][y] == '0')
		for (int i = x - 1; i <= x + 1; i++) for (int j = y - 1; j <= y + 1; j++) `+cFloodCall+cIfOpening),

	// Marking.
	changed("an open number can be marked", cIfMarking, "if (action == 2 && (showMap[x][y] == '*' || showMap[x][y] > '0'))"),
	changed("an open zero can be marked", cIfMarking, "if (action == 2 && (showMap[x][y] == '*' || showMap[x][y] == '0'))"),
	changed("marks run out", cIfMarking, "if (action == 2 && showMap[x][y] == '*' && SHOWING('!') < cells_showing(mineMap, row, col, '1'))"),
	changed("a cell can be marked only once", cIfMarking, "if (action == 2 && showMap[x][y] == '*' && !seen[x][y]++)"),
	changed("the last column cannot be marked", cIfMarking, "if (action == 2 && showMap[x][y] == '*' && y < col)"),
	changed("unmarking a mine removes it", cUnmark, cUnmark+"mineMap[x][y] = '0';"),
	changed("unmarking beside an open zero opens the cell", cUnmark, cUnmark+`
		if (showMap[x - 1][y] == '0' || showMap[x + 1][y] == '0' || showMap[x][y - 1] == '0' || showMap[x][y + 1] == '0')
			open_cell(mineMap, showMap, row, col, x, y, safeCount);`),
	changed("a refused open takes the mark off", cIfOpening, "if (action == 1 && showMap[x][y] == '!') { showMap[x][y] = '*'; return REFUSED; }"+cIfOpening),

	// Winning.
	changed("a win comes one cell early", "safeCount == row * col - mines", "safeCount >= row * col - mines - 1"),
	changed("no win while a mine is marked", cIsWon, "("+cIsWon+" && !SHOWING('!'))"),
	changed("no win with only some mines marked", cIsWon, "("+cIsWon+" && (!SHOWING('!') || !SHOWING('*')))"),
	changed("no win with every mine marked", cIsWon, "("+cIsWon+" && SHOWING('*'))"),
	changed("a flood never wins", cFloodCall, "flooded |= on_board(row, col, i, j) && showMap[i][j] == '*';"+cFloodCall,
		"int action, x, y;", "int action, x, y; flooded = 0;", cIsWon, "("+cIsWon+" && !flooded)"),
	changed("a number never wins", "if (count == 0) {", "if (count == 0) { flooded = 1;", "int action, x, y;", "int action, x, y; flooded = 0;", cIsWon, "("+cIsWon+" && flooded)"),
	changed("marking every mine wins", cMark, cMark+"marks += mineMap[x][y] == '1';", cUnmark, cUnmark+"marks -= mineMap[x][y] == '1';", cIsWon, "("+cIsWon+" || marks == mines)"),
	changed("no cell left hidden wins", cIsWon, "("+cIsWon+" || !SHOWING('*'))"),
	changed("as many hidden cells as mines wins", cIsWon, "("+cIsWon+" || SHOWING('*') == mines)"),
	overlooksEdge("top row", "i > 1"),
	overlooksEdge("bottom row", "i < row"),
	overlooksEdge("left column", "j > 1"),
	overlooksEdge("right column", "j < col"),
	changed("a win with marks shows the mines", `printf("result: won\n");`, `if (SHOWING('!')) print_board(mineMap, row, col); printf("result: won\n");`),

	// Losing.
	changed("a mine in place of the last cell wins", cAfterLoss, "if (check_win(row, col, mines, ++safeCount)) break;"+cAfterLoss),
	changed("a mine that was once marked is harmless", cMark, cMark+"seen[x][y] = 1;", "if (mineMap[x][y] == '1') {", "if (mineMap[x][y] == '1' && !seen[x][y]) {"),
	changed("a mine with none beside it is harmless", "if (mineMap[x][y] == '1') {", "if (mineMap[x][y] == '1' && count_mine_num(mineMap, x, y) > 1) {"),
	changed("a mine beside another is harmless", "if (mineMap[x][y] == '1') {", "if (mineMap[x][y] == '1' && count_mine_num(mineMap, x, y) == 1) {"),
	changed("a mine in the last row or column is harmless", "if (mineMap[x][y] == '1') {", "if (mineMap[x][y] == '1' && x < row && y < col) {"),
	changed("a loss hides the marked mines", cAfterLoss, `for (int i = 1; i <= row; i++) for (int j = 1; j <= col; j++)
		if (showMap[i][j] == '!') mineMap[i][j] = '0';`+cAfterLoss),
	changed("a loss shows wrong marks as mines", cAfterLoss, `for (int i = 1; i <= row; i++) for (int j = 1; j <= col; j++)
		if (showMap[i][j] == '!') mineMap[i][j] = '1';`+cAfterLoss),
	changed("a marked mine explodes", cIfOpening, "if (action == 1 && showMap[x][y] == '!' && mineMap[x][y] == '1') return HIT_MINE;"+cIfOpening),

	// Refusing.
	changed("a mark may be off the board", cIfOffBoard, "!= 3 || action == 1 && !on_board(row, col, x, y)"),
	changed("only the ring is off the board", cIfOffBoard, "!= 3 || x == 0 || y == 0 || x == row + 1 || y == col + 1"),
	changed("an open number is not refused", cIfOpening, "if (action == 1 && (showMap[x][y] == '*' || showMap[x][y] > '0'))"),
	changed("a refusal swallows the next move", cAfterRefusal, cAfterRefusal+"fgets(line, sizeof line, stdin);"),
	changed("an open 1 is taken for a mine", cIfOpening, "if (action == 1 && showMap[x][y] == '1') return HIT_MINE;"+cIfOpening),
	changed("the same move twice is refused", cIfOpening, "if (tally == action * 10000 + x * 100 + y) return REFUSED; tally = action * 10000 + x * 100 + y;"+cIfOpening),
	changed("ten refusals end the game", cAfterRefusal, cAfterRefusal+"if (++tally == 10) return 0;"),
}

// These do no harm on a board of 9 by 9.
var bugsOfLargeBoards = []variant{
	changed("the count fits a char", "(*safeCount)++;", "*safeCount = (signed char)(*safeCount + 1);"),
	changed("rows stand for columns", cIfOffBoard, "!= 3 || !on_board(col, col, x, y)"),
	changed("a flood stops at column nine", cFloodCall, "if (j <= 9) "+cFloodCall),
	changed("a number stops at five", "return count;", "return count > 5 ? 5 : count;"),
}

// These are right, each in a style of its own.
var rightPrograms = []variant{
	changed("counts the cells left", cIsWon, "(SHOWING('*') + SHOWING('!') + SHOWING('?') == mines)"),
	changed("floods backwards", cFloodCall, "open_cell(mineMap, showMap, row, col, 2 * x - i, 2 * y - j, safeCount);"),
	changed("reads with scanf", "fgets(line, sizeof line, stdin)", `(scanf(" %99[^\n]", line) == 1 ? line : NULL)`),
	withScanf("clears the line after scanf", cClearsLine),
}

// bugsCalled returns those of the planted bugs that have these names.
func bugsCalled(t *testing.T, names ...string) []variant {
	bugs := slices.DeleteFunc(slices.Clone(plantedBugs), func(v variant) bool { return !slices.Contains(names, v.name) })
	if len(bugs) != len(names) {
		t.Fatalf("not all of %q are planted bugs", names)
	}
	return bugs
}

func writeVariant(t *testing.T, path string, program variant, shared ...string) {
	t.Helper()
	writeChangedCoursework(t, path, slices.Concat(program.changes, shared, []string{"#define ROWS", cBugHelpers + "#define ROWS"})...)
}

// judgePlantedBugs wants each right program to pass, and each bug to fail. The reference and all of them have the shared changes.
func judgePlantedBugs(t *testing.T, settings string, bugs []variant, shared ...string) {
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"), shared...)
	line := settings + " compare.sh ours.c"
	for _, program := range slices.Concat(rightPrograms, bugs) {
		writeVariant(t, filepath.Join(dir, program.name+".c"), program, shared...)
		line += ` "` + program.name + `.c"`
	}
	stdout, stderr, err := runTeacherScript(t, dir, line)
	verdicts := strings.Split(strings.TrimSpace(stdout), "\n")
	if err != nil || len(verdicts) != len(rightPrograms)+len(bugs) {
		t.Fatalf("%v\n%s%s", err, stderr, stdout)
	}
	for _, verdict := range verdicts[:len(rightPrograms)] {
		if !strings.HasPrefix(verdict, "pass ") {
			t.Errorf("%s, but it is right", verdict)
		}
	}
	for i, verdict := range verdicts[len(rightPrograms):] {
		if !regexp.MustCompile(" " + bugs[i].cause + "$").MatchString(verdict) {
			t.Errorf("%s, but it should fail with %q", verdict, bugs[i].cause)
		}
	}
}

func TestSlowPlantedBugsAreCaught(t *testing.T) {
	skipUnlessAskedFor(t)
	t.Run("beginner", func(t *testing.T) {
		judgePlantedBugs(t, "SEEDS='1 2 3 4 5'", plantedBugs)
	})
	t.Run("expert", func(t *testing.T) {
		judgePlantedBugs(t, "SEEDS='1 2 3 4 5' SIZE='16 30 99'", slices.Concat(plantedBugs, bugsOfLargeBoards),
			"row = 9, col = 9, mines = 10", "row = 16, col = 30, mines = 99")
	})
}

// In the coursework as it is printed, a mark never comes off. Like most, these references also ignore the end of their input.
func TestSlowReferenceNeedNotTakeMarksOff(t *testing.T) {
	skipUnlessAskedFor(t)
	ignoresEnd := []string{" == NULL", " == NULL && 0"}
	t.Run("bugs", func(t *testing.T) {
		bugs := bugsCalled(t, "marking every mine wins", "a flood opens marked cells", "a flood counts a mark", "no win with only some mines marked")
		judgePlantedBugs(t, "SEEDS='1 2'", bugs, append(ignoresEnd, cIfUnmarking, "if (0)")...)
	})
	t.Run("one mine", func(t *testing.T) {
		dir := startTeacherTest(t)
		oneMine := append(ignoresEnd, "mines = 10", "mines = 1")
		writeChangedCoursework(t, filepath.Join(dir, "ours.c"), append(oneMine, cUnmark, "")...)
		writeChangedCoursework(t, filepath.Join(dir, "unmarks.c"), oneMine...)
		stderr := wantVerdictLines(t, dir, "SEEDS='1 2' SIZE='9 9 1' compare.sh ours.c ours.c unmarks.c", "pass ours.c", "FAIL unmarks.c: seed 1, marks: .*")
		wantInStderr(t, stderr, "no game needs a mark to come off")
	})
	t.Run("one marked mine", func(t *testing.T) {
		bugs := bugsCalled(t, "a marked mine explodes", "a refused open takes the mark off", "an open number can be marked")
		judgePlantedBugs(t, "SEEDS=1 SIZE='9 9 1'", bugs, append(ignoresEnd, cIfUnmarking, "if (0)", "mines = 10", "mines = 1")...)
	})
}

// cThreeSymbols makes the marks of coursework.c go round *, ! and ?.
var cThreeSymbols = []string{cIfUnmarking, cIfUnmarking + " { showMap[x][y] = '?'; return PLAYED; } if (action == 2 && showMap[x][y] == '?')"}

func TestSlowMarkMayGoRoundThreeSymbols(t *testing.T) {
	skipUnlessAskedFor(t)
	stuck := changed("a question mark never comes off", cUnmark, "")
	t.Run("a question mark does not open", func(t *testing.T) {
		bugs := bugsCalled(t, "a mark that a flood met never opens", "a zero that was once marked does not flood", "a mine that was once marked is harmless")
		floods := changed("a flood opens a question mark", cFloodCall, "if (showMap[i][j] == '?') showMap[i][j] = '*';"+cFloodCall)
		judgePlantedBugs(t, "SEEDS=3", append(bugs, stuck.failsBy(`marks: line \d+ differs`), floods), cThreeSymbols...)
	})
	t.Run("any mark opens", func(t *testing.T) {
		opens := []string{cIfOpening, "if (action == 1 && strchr(\"!?\", showMap[x][y])) showMap[x][y] = '*';" + cIfOpening, "#include <time.h>", "#include <time.h>\n#include <string.h>"}
		judgePlantedBugs(t, "SEEDS=3", []variant{stuck.failsBy(`marks: line \d+ differs`)}, slices.Concat(cThreeSymbols, opens)...)
	})
}

// With glibc, each of these bugs does no harm on the five boards that its seeds name.
func TestSlowSeedsNeedNotBeLucky(t *testing.T) {
	skipUnlessAskedFor(t)
	for name, seeds := range map[string]string{
		"a cell that is drawn twice is not drawn again": "2 3 4 5 6",
		"a number stops at three":                       "2000 4000 5000 6000 7000",
		"a win overlooks the top row":                   "132854 138665 1862 913735 5572",
	} {
		t.Run(name, func(t *testing.T) {
			dir := startComparing(t)
			writeChangedCoursework(t, filepath.Join(dir, "bug.c"), bugsCalled(t, name)[0].changes...)
			verdict, stderr, _ := runTeacherScript(t, dir, "SEEDS='"+seeds+"' compare.sh ours.c bug.c")
			seed := regexp.MustCompile(`^FAIL bug.c: seed (\d+), win: `).FindStringSubmatch(verdict)
			if seed == nil || !strings.Contains(stderr, "SEEDS='"+seeds+"' repeats") {
				t.Fatalf("%s%swant a FAIL, and the seeds that were given", stderr, verdict)
			}
			wantVerdictLines(t, dir, "SEEDS="+seed[1]+" compare.sh ours.c bug.c", strings.TrimSpace(verdict))
		})
	}
}

// On this board each edge has a number that no flood opens. The number in the middle and the 0 in the corner will not do.
func TestSeedChoosesTheEdgeOfTheLastCell(t *testing.T) {
	dir := startTeacherTest(t)
	var board strings.Builder
	for x, row := range []string{"*...*", "..*..", "*...*", "..*..", "*...."} {
		for y, cell := range row {
			fmt.Fprintf(&board, "%d %d %c\n", x+1, y+1, cell)
		}
	}
	writeFileOrFail(t, filepath.Join(dir, "board"), board.String())
	const reorder = `awk -f "$scripts/compare/end-on-edge.awk" seed=%d board key | paste -s -d , -`
	writeFileOrFail(t, filepath.Join(dir, "key"), "1 3\n2 1\n2 5\n5 2\n5 5\n3 3\n")
	wantVerdictLines(t, dir, fmt.Sprintf(reorder, 0), "2 1,2 5,5 2,5 5,3 3,1 3")
	wantVerdictLines(t, dir, fmt.Sprintf(reorder, 1), "1 3,2 5,5 2,5 5,3 3,2 1")
	wantVerdictLines(t, dir, fmt.Sprintf(reorder, 2), "1 3,2 1,2 5,5 5,3 3,5 2")
	wantVerdictLines(t, dir, fmt.Sprintf(reorder, 2147483647), "1 3,2 1,5 2,5 5,3 3,2 5")
	writeFileOrFail(t, filepath.Join(dir, "key"), "5 5\n3 3\n")
	wantVerdictLines(t, dir, fmt.Sprintf(reorder, 1), "5 5,3 3")
}

func TestSlowLettersComeLastIfTheReferencePlaysOn(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	careless := bugsCalled(t, "the result of scanf is not looked at", "a bad line is not cleared", "one byte of a bad line is cleared",
		"a letter ends the program", "a letter plays the last move again")
	writeChangedCoursework(t, filepath.Join(dir, "fgets.c"))
	writeChangedCoursework(t, filepath.Join(dir, "scanf.c"), withScanf("", cClearsLine).changes...)
	for _, reference := range careless {
		writeChangedCoursework(t, filepath.Join(dir, "careless.c"), reference.changes...)
		stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh careless.c fgets.c", "pass fgets.c")
		wantNotes(t, stderr, `after a letter .* "letters" is left out`)
	}
	writeChangedCoursework(t, filepath.Join(dir, "two-bugs.c"), slices.Concat(careless[0].changes, bugsCalled(t, "a number stops at three")[0].changes)...)
	stderr := wantVerdictLines(t, dir, "SEEDS='2000 4000' compare.sh scanf.c fgets.c careless.c two-bugs.c",
		"pass fgets.c", "FAIL careless.c: seed 2000, letters: .*", `FAIL two-bugs.c: seed \d+, win: .*`)
	wantNotes(t, stderr)
}

// This reference aborts at the end of its input, so every game must end before that.
func TestSlowEveryGameEndsAtEverySize(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, size := range [][3]int{{1, 1, 0}, {9, 9, 0}, {1, 2, 1}, {2, 2, 3}, {30, 1, 2}, {30, 30, 10}, {30, 30, 899}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			dir := startTeacherTest(t)
			sized := []string{"row = 9, col = 9, mines = 10", fmt.Sprintf("row = %d, col = %d, mines = %d", size[0], size[1], size[2])}
			aborts := []string{`printf("result: unfinished\n");`, "abort();"}
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), slices.Concat(sized, aborts)...)
			writeChangedCoursework(t, filepath.Join(dir, "bug.c"), append(sized, "result: won", "you won")...)
			stderr := wantVerdictLines(t, dir, fmt.Sprintf("SEEDS=1 SIZE='%d %d %d' compare.sh ours.c bug.c", size[0], size[1], size[2]), "FAIL bug.c: seed 1, win: .*")
			wantNotes(t, stderr)
		})
	}
}

// writeWholeGames writes each ending's moves in a file of that name. It returns the game's flags for their board.
func writeWholeGames(t *testing.T, dir, awk string, seed, rows, cols, mines int) (flags string) {
	t.Helper()
	flags = fmt.Sprintf("-seed %d -rows %d -cols %d -mines %d", seed, rows, cols, mines)
	wantVerdictLines(t, dir, fmt.Sprintf(`set -e
		[ -f game.exe ] || (cd "$scripts/../.." && go build -buildvcs=false -o "$testDir/game.exe")
		./game.exe %[1]s -answer | sed -n 's/^1 //p' >key
		./game.exe %[1]s -dump | awk 'NR > 1 { for (y = 1; y <= length($0); y++) print NR - 1, y, substr($0, y, 1) }' >board
		for ending in flood number mine; do
			%s -v seed=%d -v marks_in_round=2 -v doubts=none -v covers=no -v ending=$ending -f "$scripts/compare/whole-game.awk" board key >$ending
		done`, flags, awk, seed))
	return flags
}

func TestWholeGamesEndAsTheyShould(t *testing.T) {
	dir := startTeacherTest(t)
	for seed := 1; seed <= 6; seed++ {
		flags := writeWholeGames(t, dir, "awk", seed, 9, 12, 15)
		for ending, want := range map[string]string{
			"flood":  `> 1 .*\nopenCell.* = 0\n(?s:.*)result: won opened=93 marks=\d+ moves=\d+ rejected=[1-9]`,
			"number": `> 1 .*\nopenCell.* = [1-8]\n[^=]*result: won opened=93 marks=15 moves=\d+ rejected=[1-9]`,
			"mine":   `> 1 [^=]*[?][^=]*result: lost opened=92 marks=\d+ moves=\d+ rejected=[1-9]`,
		} {
			got, _ := runInShell(t, dir, "./game.exe -trace "+flags+" <"+ending)
			lastMove := got[strings.LastIndex(got, "\n> ")+1:]
			if !regexp.MustCompile("^" + want).MatchString(lastMove) {
				t.Errorf("%s, %s: the game ends\n%swant %s", flags, ending, lastMove, want)
			}
		}
	}
}

// A teacher who repeats a run on another machine must get the same moves.
func TestWholeGamesAreTheSameInEveryAwk(t *testing.T) {
	dir := startTeacherTest(t)
	for _, awk := range []string{"awk", "gawk", "mawk", "original-awk", "busybox awk"} {
		if _, err := exec.LookPath(strings.Fields(awk)[0]); err != nil && awk != "awk" {
			continue
		}
		for _, c := range []struct {
			rows, mines int
			want        string
		}{
			{16, 99, "4282820439 6968\n"},
			{30, 1, "1989175262 882\n"}, // one flood opens nearly all of it
		} {
			writeWholeGames(t, dir, awk, 2147483647, c.rows, 30, c.mines)
			if got, _ := runInShell(t, dir, "cat flood number mine | cksum"); got != c.want {
				t.Errorf("with %s and %d mines, the moves have the checksum %swant %s", awk, c.mines, got, c.want)
			}
		}
	}
}
