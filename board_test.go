// The tests. Each section starts with a "// ----" line, and they come in this order:
//
//	The six functions       TestSteps, which tutors a student through the handout
//	The rules               plain table tests: start reading here
//	Boards for the tests    the helpers that those use
//	Deduction               hints and -noguess
//	What is read and printed, and the manuals' samples
//	The README's exercises
//	The cases for each of the six functions, running a step, the five pitfalls
//	The C beside the Go, the fuzz targets and the benchmarks
//
// A student's helper functions share a package with this file, so its top-level
// names are long ones, and it imports nothing with a name such as "debug".

package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"
	"unicode"
)

// ---- The six functions, a step each. ----

// Each step checks one function, with cases that are further down in this file.
var courseworkSteps = []struct {
	function string
	runCases func()
}{
	{"initBoard", runInitBoardCases},
	{"setMine", runSetMineCases},
	{"countMineNum", runCountMineNumCases},
	{"openCell", runOpenCellCases},
	{"checkWin", runCheckWinCases},
	{"printBoard", runPrintBoardCases},
}

var onlyStepFlag = flag.String("step", "", "the one function for TestSteps to check, as mark.sh needs")

// TestSteps names the first function that is unwritten or wrong. It is the
// first test, and a fault stops the others, whose failures would hide its message.
func TestSteps(t *testing.T) {
	if function := os.Getenv(stepVariable); function != "" {
		runStepHere(function)
	}
	t.Cleanup(func() {
		if t.Failed() {
			flag.Set("test.failfast", "true")
		}
	})
	if *onlyStepFlag == "" && (ROWS != 30 || COLS != 30) { // the steps work at any capacity, but later tests do not
		t.Fatalf("The tests need ROWS and COLS to be 30, but they are %d and %d: change them back in board.go.", ROWS, COLS)
	}
	checked := 0
	for i, s := range courseworkSteps {
		if *onlyStepFlag != "" && *onlyStepFlag != s.function {
			continue
		}
		checked++
		if fault := faultFoundByStep(t, s.function); fault.text != "" {
			t.Fatalf("Step %d of %d: %s", i+1, len(courseworkSteps), fault.text)
		}
	}
	if checked == 0 {
		t.Fatalf("-step %q is not one of the six functions. Mind the capital letters, as in openCell.", *onlyStepFlag)
	}
}

// ---- The rules. ----

// In these tables a space starts a new row, "*" is a mine, and "/" ends a line of input.
func TestMoves(t *testing.T) {
	tests := []struct {
		name, mines, moves, want, state string
	}{
		{"top left corner", ".*. **. ...", "1 1 1", "3** *** ***", "playing"},
		{"top right corner", ".*. .** ...", "1 1 3", "**3 *** ***", "playing"},
		{"bottom left corner", "... **. .*.", "1 3 1", "*** *** 3**", "playing"},
		{"bottom right corner", "... .** .*.", "1 3 3", "*** *** **3", "playing"},
		{"top edge", "*.* *** ...", "1 1 2", "*5* *** ***", "playing"},
		{"left edge", "**. .*. **.", "1 2 1", "*** 5** ***", "playing"},
		{"right edge", ".** .*. .**", "1 2 3", "*** **5 ***", "playing"},
		{"bottom edge", "... *** *.*", "1 3 2", "*** *** *5*", "playing"},
		{"one safe cell", "*** *.* ***", "1 2 2", "*** *8* ***", "won"},
		{"one mine", "... ... ..*", "1 1 1", "000 011 01*", "won"},
		{"one cell", ".", "1 1 1", "0", "won"},
		{"one row", "...*..", "1 1 1", "001***", "playing"},
		{"one column", ". . * . . .", "1 6 1", "* * * 1 0 0", "playing"},
		{"the flood crosses a corner", "...* .... .... *...", "1 1 1", "001* 0011 1100 *100", "won"},
		{"a mine loses", "..*", "1 1 3", "***", "lost at 1 3"},
		{"a mark stops the flood", ".....", "2 1 3/1 1 1", "00!**", "playing"},
		{"a second mark unmarks", ".*", "2 1 2/2 1 2", "**", "playing"},
		{"marks never win", ".*", "2 1 2", "*!", "playing"},
		{"marks are not limited", "..*", "2 1 1/2 1 2/2 1 3", "!!!", "playing"},
		{"a chord opens all around", "..... ..*.. ..... .....", "1 3 3/2 2 3/c 3 3", "01*10 01!10 01110 00000", "playing"},
		{"a chord reaches each neighbour", ".*. ... .*.", "1 2 2/2 1 2/2 3 2/c 2 2", "1!1 222 1!1", "won"},
		{"a chord by a wrong mark loses", "... ..* ...", "1 2 2/2 3 3/c 2 2", "011 01* 01!", "lost at 2 3"},
		{"a chord goes row by row and stops at a mine", "..* ... *..", "1 2 2/2 1 1/2 3 3/c 2 2", "!1* *2* **!", "lost at 1 3"},
		{"a chord on a zero", "...", "2 1 2/1 1 1/2 1 2/c 1 1", "000", "won"},
	}
	for _, test := range tests {
		g := gameFromPicture(test.mines)
		lines := strings.Split(test.moves, "/")
		for _, line := range lines {
			cmd, err := parseLine(line)
			if err == nil {
				err = g.checkMoves(cmd.moves)
			}
			if err != nil {
				t.Fatalf("%s: %s was refused: %v", test.name, line, err)
			}
			g.play(cmd.moves[0], nil)
			wantConsistentGame(t, &g)
		}
		state := "playing"
		if g.lost() {
			state = fmt.Sprintf("lost at %d %d", g.hitX, g.hitY)
		} else if g.won() {
			state = "won"
		}
		if got := pictureOfGrid(&g.showMap, g.size); got != test.want || state != test.state || g.moves != len(lines) {
			t.Errorf("%s: %s on %q gave %q, %s, in %d moves; want %q, %s", test.name, test.moves, test.mines, got, state, g.moves, test.want, test.state)
		}
	}
}

func TestAnswerWinsAtEverySize(t *testing.T) {
	sizes := []size{{1, 1, 0}, {1, 30, 1}, {30, 1, 29}, {2, 2, 3}, {9, 9, 1}, {9, 9, 80}, {16, 30, 99}, {30, 30, 0}, {30, 30, 1}, {30, 30, 899}}
	for _, lib := range libcs {
		for _, s := range sizes {
			if err := checkSize(s); err != nil {
				t.Fatalf("checkSize(%v) = %v, want nil", s, err)
			}
			g := gameFromSeed(s, lib, 7)
			for _, m := range answer(g) {
				if err := g.checkMove(m); err != nil {
					t.Fatalf("%s %v: the answer's %v was refused: %v", lib, s, m, err)
				}
				g.play(m, nil)
			}
			wantConsistentGame(t, &g)
			if !g.won() {
				t.Errorf("%s %v: the answer did not win", lib, s)
			}
		}
	}
}

// fewestOpensByBruteForce tries every order of moves that could matter.
func fewestOpensByBruteForce(g game, known map[grid]int) int {
	if g.won() {
		return 0
	}
	if known[g.showMap] == 0 {
		fewest := g.rows * g.cols
		for _, m := range movesOpeningEveryCell(g.size) {
			if next := g; g.mineMap[m.x][m.y] == '0' && g.checkMove(m) == nil {
				next.play(m, nil)
				fewest = min(fewest, 1+fewestOpensByBruteForce(next, known))
			}
		}
		known[g.showMap] = fewest
	}
	return known[g.showMap]
}

func movesOpeningEveryCell(s size) []move {
	var moves []move
	for _, c := range cellsInReadingOrder(s) {
		moves = append(moves, move{openAction, c.x, c.y})
	}
	return moves
}

func TestAnswerIsShortest(t *testing.T) {
	for seed := range uint32(20) {
		g := gameFromSeed(size{3, 4, 2}, glibc, seed)
		if got, want := len(answer(g)), fewestOpensByBruteForce(g, map[grid]int{}); got != want {
			t.Errorf("answer(%q) has %d moves, want %d", pictureOfGrid(&g.mineMap, g.size), got, want)
		}
	}
}

func TestRand(t *testing.T) {
	tests := []struct {
		lib  libc
		seed uint32
		want [3]int
	}{
		{glibc, 0, [3]int{1804289383, 846930886, 1681692777}},
		{glibc, 1, [3]int{1804289383, 846930886, 1681692777}},
		{glibc, 42, [3]int{71876166, 708592740, 1483128881}},
		{glibc, 2147483647, [3]int{1065668062, 2142264300, 1066566375}},
		{glibc, 2147483648, [3]int{1336741213, 1210407648, 1447044896}},
		{glibc, 4294967295, [3]int{254925627, 1205188300, 366127624}},
		{msvc, 0, [3]int{38, 7719, 21238}},
		{msvc, 1, [3]int{41, 18467, 6334}},
		{msvc, 42, [3]int{175, 400, 17869}},
		{msvc, 4294967295, [3]int{35, 29739, 3374}},
		{macos, 0, [3]int{520932930, 28925691, 822784415}},
		{macos, 42, [3]int{705894, 1126542223, 1579310009}},
		{macos, 2147483647, [3]int{0, 520932930, 28925691}},
		{macos, 4294967295, [3]int{16807, 282475249, 1622650073}},
	}
	for _, test := range tests {
		g := srand(test.lib, test.seed)
		if got := [3]int{g.rand(), g.rand(), g.rand()}; got != test.want {
			t.Errorf("%s after srand(%d): rand gave %v, want %v", test.lib, test.seed, got, test.want)
		}
	}
}

// seedsCountingFrom returns a stand-in for freshSeed that counts upwards.
func seedsCountingFrom(first uint32) func() uint32 {
	next := first
	return func() uint32 {
		next++
		return next - 1
	}
}

func TestDealSafely(t *testing.T) {
	tests := []struct {
		size size
		x, y int
		want byte
	}{
		{size{9, 9, 10}, 5, 5, '0'},
		{size{16, 30, 99}, 16, 1, '0'},
		{size{3, 3, 8}, 2, 2, '8'},
		{size{30, 30, 899}, 30, 30, '3'},
	}
	for _, lib := range libcs {
		for _, test := range tests {
			g := gameFromSeed(test.size, lib, 0)
			g.dealSafely(test.x, test.y, lib, seedsCountingFrom(1))
			if gameFromSeed(test.size, lib, g.seed) != g {
				t.Errorf("%s %v: seed %d does not replay the deal", lib, test.size, g.seed)
			}
			if g.play(move{openAction, test.x, test.y}, nil); g.showMap[test.x][test.y] != test.want {
				t.Errorf("%s %v: the first open shows %c, want %c", lib, test.size, g.showMap[test.x][test.y], test.want)
			}
		}
	}
}

func TestDealSafelySettlesAfter1000Deals(t *testing.T) {
	g, deals := gameFromSeed(size{1, 2, 1}, glibc, 2), 1 // seed 2 lays ".*", and no seed lays a zero
	g.dealSafely(1, 1, glibc, func() uint32 { deals++; return 2 })
	if deals != 1000 {
		t.Errorf("dealSafely settled after %d deals, want 1000", deals)
	}
}

// ---- Boards for the tests. ----

// gridFromPicture returns an array of fill, with these rows from (1, 1) on. A space
// starts a new row.
func gridFromPicture(fill byte, rows string) (board grid) {
	fullRow := strings.Repeat(string(fill), COLS+2)
	for x := range board {
		copy(board[x][:], fullRow)
	}
	for x, row := range strings.Fields(rows) {
		copy(board[x+1][1:], row)
	}
	return board
}

// mineMapHolding returns a safe mineMap, but with a symbol in these cells.
func mineMapHolding(symbol byte, cells ...cell) grid {
	mineMap := gridFromPicture('0', "")
	for _, c := range cells {
		mineMap[c.x][c.y] = symbol
	}
	return mineMap
}

func sizeOfPicture(mineRows string) size {
	rows := strings.Fields(mineRows)
	return size{len(rows), len(rows[0]), strings.Count(mineRows, "1")}
}

func cellsInReadingOrder(s size) []cell {
	var cells []cell
	for i := range s.rows * s.cols {
		cells = append(cells, cell{i/s.cols + 1, i%s.cols + 1})
	}
	return cells
}

// neighboursOnLargestBoard returns the cells around c, on a board of ROWS by COLS.
func neighboursOnLargestBoard(c cell) []cell {
	var cells []cell
	for _, d := range cellsInReadingOrder(size{3, 3, 0}) {
		if n := (cell{c.x + d.x - 2, c.y + d.y - 2}); n != c && min(n.x, n.y) >= 1 && n.x <= ROWS && n.y <= COLS {
			cells = append(cells, n)
		}
	}
	return cells
}

// cellsPickedByBits returns the cells whose bits are set.
func cellsPickedByBits(cells []cell, bits int) []cell {
	var some []cell
	for i, c := range cells {
		if bits>>i&1 == 1 {
			some = append(some, c)
		}
	}
	return some
}

// cellsThatDiffer lists where two arrays differ, ring included.
func cellsThatDiffer(a, b *grid) []cell {
	var cells []cell
	for x := range a {
		for y := range a[x] {
			if a[x][y] != b[x][y] {
				cells = append(cells, cell{x, y})
			}
		}
	}
	return cells
}

// gameFromPicture returns a game whose mines are the stars in these rows.
func gameFromPicture(rows string) game {
	rows = strings.NewReplacer("*", "1", ".", "0").Replace(rows)
	g := newGame(sizeOfPicture(rows))
	g.mineMap = gridFromPicture('0', rows)
	return g
}

func gameFromSeed(s size, lib libc, seed uint32) game {
	g := newGame(s)
	g.deal(lib, seed)
	return g
}

// pictureOfGrid returns the part of an array that is in play, as "01* 01*".
func pictureOfGrid(board *grid, s size) string {
	var rows []string
	for x := 1; x <= s.rows; x++ {
		rows = append(rows, string(board[x][1:s.cols+1]))
	}
	return strings.Join(rows, " ")
}

// referenceFloodByQueue is openCell with a queue in place of the recursion.
func referenceFloodByQueue(mineMap, showMap *grid, s size, x, y int, safeCount *int) bool {
	for queue := [][2]int{{x, y}}; len(queue) > 0; queue = queue[1:] {
		x, y := queue[0][0], queue[0][1]
		if showMap[x][y] != '*' {
			continue
		}
		if mineMap[x][y] == '1' {
			return true
		}
		count := countMineNum(mineMap, x, y)
		showMap[x][y] = "012345678"[count]
		*safeCount++
		for i := max(x-1, 1); count == 0 && i <= min(x+1, s.rows); i++ {
			for j := max(y-1, 1); j <= min(y+1, s.cols); j++ {
				if showMap[i][j] == '*' {
					queue = append(queue, [2]int{i, j})
				}
			}
		}
	}
	return false
}

// wantConsistentGame holds for any game at any time.
func wantConsistentGame(t *testing.T, g *game) {
	t.Helper()
	for x := range g.mineMap {
		for y := range g.mineMap[x] {
			inPlay := 1 <= x && x <= g.rows && 1 <= y && y <= g.cols
			if !inPlay && (g.mineMap[x][y] != '0' || g.showMap[x][y] != '*') {
				t.Fatalf("%v seed %d: (%d, %d) is off the board but holds %q and %q", g.size, g.seed, x, y, g.mineMap[x][y], g.showMap[x][y])
			}
		}
	}
	cells := pictureOfGrid(&g.showMap, g.size)
	mines, marks := strings.Count(pictureOfGrid(&g.mineMap, g.size), "1"), strings.Count(cells, "!")
	opened := g.rows*g.cols - strings.Count(cells, "*") - marks
	if mines != g.mines || marks != g.marks || opened != g.safeCount {
		t.Fatalf("%v seed %d: the arrays hold %d mines, %d marks and %d open cells; the counts say %d, %d and %d",
			g.size, g.seed, mines, marks, opened, g.mines, g.marks, g.safeCount)
	}
}

// ---- Deduction. ----

// arrangementsByBruteForce tries every way to lay the mines in the hidden cells. It returns
// how many fit the open numbers, and how many of those put a mine in each cell.
func arrangementsByBruteForce(g *game) (fitting int, withMine map[cell]int) {
	var hidden, numbers []cell
	for _, c := range cellsInReadingOrder(g.size) {
		if isOpen(g.showMap[c.x][c.y]) {
			numbers = append(numbers, c)
		} else {
			hidden = append(hidden, c)
		}
	}
	withMine = map[cell]int{}
	for pattern := range 1 << len(hidden) {
		if strings.Count(strconv.FormatInt(int64(pattern), 2), "1") != g.mines {
			continue
		}
		mines := cellsPickedByBits(hidden, pattern)
		mineMap := mineMapHolding('1', mines...)
		if !slices.ContainsFunc(numbers, func(c cell) bool { return countMineNum(&mineMap, c.x, c.y) != int(g.showMap[c.x][c.y]-'0') }) {
			fitting++
			for _, c := range mines {
				withMine[c]++
			}
		}
	}
	return fitting, withMine
}

// playRandomTestMoves plays some random moves, but opens no mine, and returns them.
func playRandomTestMoves(random *rand.Rand, g *game, act action, count int) []move {
	var played []move
	for range count {
		m := move{act, 1 + random.IntN(g.rows), 1 + random.IntN(g.cols)}
		if g.checkMove(m) == nil && (act == markAction || g.mineMap[m.x][m.y] == '0') {
			g.play(m, nil)
			played = append(played, m)
		}
	}
	return played
}

// playEveryHint follows hints until none is left. It calls look before it plays each.
func playEveryHint(t *testing.T, g *game, look func(hint)) {
	t.Helper()
	for played := 0; !g.over(); played++ {
		h, found := findHint(&g.showMap, g.size)
		if !found {
			return
		}
		if err := g.checkMove(h.move); err != nil || played > 2*g.rows*g.cols {
			t.Fatalf("%v seed %d: hint %d is %v: %v", g.size, g.seed, played, h.move, err)
		}
		look(h)
		g.play(h.move, nil)
	}
}

// kindOfHint tells apart the hints that are worded differently.
func kindOfHint(h hint) string {
	return fmt.Sprintf("rule %d, group of %d, safe %v, mines %v, wrong mark %v", h.rule+1, len(h.group), len(h.safe) > 0, len(h.mines) > 0, h.wrongMark)
}

func TestHintsAreSound(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(5, 6)), map[string]int{}
	for i := range 3000 {
		g := gameFromSeed([]size{{4, 4, 3}, {4, 4, 5}, {3, 5, 4}, {7, 2, 4}, {1, 9, 2}, {1, 13, 3}}[i%6], glibc, random.Uint32())
		playRandomTestMoves(random, &g, markAction, random.IntN(3)*2)
		playRandomTestMoves(random, &g, openAction, 6)
		playEveryHint(t, &g, func(h hint) {
			if fault := faultInHint(&g, h); fault != "" {
				t.Fatalf("on %q with %d mines, %s\nBut %s.", pictureOfGrid(&g.showMap, g.size), g.mines, formatHint(h, g.mines), fault)
			}
			seen[kindOfHint(h)]++
		})
	}
	if len(seen) != 9*2+2 { // nine ways to a safe cell, which may be marked, and two to a mine
		t.Errorf("the boards gave only these kinds of hint: %v", seen)
	}
}

// faultInHint checks a hint against every arrangement of the mines, and checks
// its counts as the player would: by the marks, less those that it does not count.
func faultInHint(g *game, h hint) string {
	fitting, withMine := arrangementsByBruteForce(g)
	claimsMine := h.action == markAction && g.showMap[h.x][h.y] == '*'
	if n := withMine[cell{h.x, h.y}]; claimsMine && n != fitting || !claimsMine && n != 0 {
		return fmt.Sprintf("%d of %d arrangements have a mine there", n, fitting)
	}
	countedAmong := func(cells []cell) []cell {
		return slices.DeleteFunc(cells, func(c cell) bool { return g.showMap[c.x][c.y] != '!' || slices.Contains(h.uncounted, c) })
	}
	var counted []cell
	left := g.mines
	for _, c := range append([]clue{h.a, h.b}, h.group...) {
		if marks := countedAmong(neighboursOnLargestBoard(c.cell)); c != (clue{}) {
			if int(g.showMap[c.x][c.y]-'0')-len(marks) != c.needs {
				return fmt.Sprint("the marks that count around ", c, " are ", marks)
			}
			counted, left = append(counted, marks...), left-c.needs
		}
	}
	if h.rule == totalOfMines {
		if counted = countedAmong(cellsInReadingOrder(g.size)); len(counted) != left {
			return fmt.Sprint("the marks that count are ", counted)
		}
	}
	if slices.ContainsFunc(counted, func(c cell) bool { return withMine[c] != fitting }) {
		return fmt.Sprint("it counts the marks ", counted, ", and one of them may be wrong")
	}
	return ""
}

// A hint of a mine says "no safe cell" just when the hints after it never reach one.
func TestHintsAdmitADeadEnd(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(15, 16)), map[bool]int{}
	for range 300 {
		g := gameFromSeed(size{8, 8, 14}, glibc, random.Uint32())
		playRandomTestMoves(random, &g, markAction, 2)
		playRandomTestMoves(random, &g, openAction, 12)
		var sinceSafeCell []string
		wantWarning := func(want bool) {
			for _, line := range sinceSafeCell {
				if seen[want]++; strings.Contains(line, "no safe cell") != want {
					t.Fatalf("seed %d: dead end is %v at %q, but before it came\n%s", g.seed, want, pictureOfGrid(&g.showMap, g.size), line)
				}
			}
			sinceSafeCell = nil
		}
		playEveryHint(t, &g, func(h hint) {
			if sinceSafeCell = append(sinceSafeCell, formatHint(h, g.mines)); len(h.safe) > 0 {
				wantWarning(false)
			}
		})
		wantWarning(true)
	}
	if len(seen) != 2 {
		t.Errorf("the hints were %v, want some of each", seen)
	}
}

// The dealer and the hints take their steps in different orders, and only the
// hints meet marks. They must still agree on every board.
func TestHintsWinJustWhatTheDealerSays(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(7, 8)), map[bool]int{}
	for i := range 450 {
		g := gameFromSeed([]size{{8, 10, 14}, {12, 4, 10}, {4, 12, 10}}[i%3], glibc, random.Uint32())
		g.dealSafely(4, 4, glibc, random.Uint32)
		playRandomTestMoves(random, &g, markAction, 4)
		byDealer := playByReasoning(g, 4, 4)
		want := byDealer.won()
		g.showMap[4][4] = '*'
		g.play(move{openAction, 4, 4}, nil)
		if playEveryHint(t, &g, func(hint) {}); g.won() != want {
			t.Errorf("seed %d: the dealer says %v, but hints end at %q", g.seed, want, pictureOfGrid(&g.showMap, g.size))
		}
		checkNothingIsLeft(t, &g)
		seen[want]++
	}
	if len(seen) != 2 {
		t.Errorf("the dealer said %v, want some of each", seen)
	}
}

// checkNothingIsLeft tries every two numbers, however far apart, and every three.
func checkNothingIsLeft(t *testing.T, g *game) {
	t.Helper()
	r, clues := reasoner{size: g.size, showMap: &g.showMap}, []clue{{}}
	r.reason(func(d deduction) bool {
		r.prove(d.mines...)
		return len(d.mines) > 0
	})
	for _, c := range cellsInReadingOrder(g.size) {
		if isOpen(g.showMap[c.x][c.y]) && r.clueAt(c.x, c.y).unknown > 0 {
			clues = append(clues, r.clueAt(c.x, c.y))
		}
	}
	unknown := r.unknownAwayFrom(nil)
	for _, a := range clues {
		for _, b := range clues {
			if onlyA := r.appendUnshared(nil, a, b); len(onlyA) == a.needs-b.needs && len(r.appendUnshared(onlyA, b, a)) > 0 {
				t.Fatalf("hints end at %q, but %v and %v prove more", pictureOfGrid(&g.showMap, g.size), a, b)
			}
			for _, c := range clues {
				group, touched := []clue{a, b, c}, a.unknown+b.unknown+c.unknown
				if a.needs+b.needs+c.needs == g.mines-len(r.proven) && touched < len(unknown) && touched+len(r.unknownAwayFrom(group)) == len(unknown) {
					t.Fatalf("hints end at %q, but %v need all the mines", pictureOfGrid(&g.showMap, g.size), group)
				}
			}
		}
	}
}

// The player opens all that single numbers prove, marks nothing, and is stuck.
func TestHintsTakeAShortWayToASafeCell(t *testing.T) {
	var counts []int
	for seed := range uint32(500) {
		g := gameFromSeed(levels[2].size, glibc, seed)
		g.dealSafely(5, 5, glibc, seedsCountingFrom(1000*seed))
		g.play(move{openAction, 5, 5}, nil)
		r := reasoner{size: g.size, showMap: &g.showMap}
		r.reason(func(d deduction) bool {
			if d.rule == oneNumber {
				r.prove(d.mines...)
				for _, c := range d.safe {
					g.play(move{openAction, c.x, c.y}, nil)
				}
			}
			return d.rule == oneNumber
		})
		h, found := findHint(&g.showMap, g.size)
		for found && h.action == markAction && !h.wrongMark {
			g.play(h.move, nil)
			h, found = findHint(&g.showMap, g.size)
		}
		if found && g.marks > 0 {
			counts = append(counts, g.marks)
		}
	}
	if slices.Sort(counts); len(counts) < 15 || counts[len(counts)/2] > 3 {
		t.Errorf("safe cells came after %v marks, want a median of 3 or fewer", counts)
	}
}

func TestHintsMarkTheMineThatHelpsSoonest(t *testing.T) {
	for _, test := range []struct {
		shown string
		mines int
		want  cell
		why   string
	}{
		{"**10 **20 **10", 3, cell{1, 2}, "the 1 beside it needs one mark, and the 2 needs two"},
		{"**20 **31 **2*", 4, cell{2, 2}, "the 2 at (3, 3) is waiting for it, and not for (1, 2)"},
	} {
		showMap := gridFromPicture('*', test.shown)
		if h, _ := findHint(&showMap, size{3, 4, test.mines}); h.move != (move{markAction, test.want.x, test.want.y}) {
			t.Errorf("on %q the hint is %v, want to mark %v: %s", test.shown, h.move, test.want, test.why)
		}
	}
}

func TestHintsWinEveryNoGuessDeal(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, l := range append([]level{{"largest", size{ROWS, COLS, 90}}}, levels...) {
		for _, lib := range libcs {
			g, x, y := gameFromSeed(l.size, lib, random.Uint32()), 1+random.IntN(l.size.rows), 1+random.IntN(l.size.cols)
			if !g.dealWithoutGuess(x, y, lib, random.Uint32, mostNoGuessWork) || g != gameFromSeed(l.size, lib, g.seed) {
				t.Fatalf("%s %s: no deal from (%d, %d), or seed %d does not replay it", l.name, lib, x, y, g.seed)
			}
			g.play(move{openAction, x, y}, nil)
			if playEveryHint(t, &g, func(hint) {}); !g.won() {
				t.Errorf("%s %s seed %d: hints do not win from (%d, %d)", l.name, lib, g.seed, x, y)
			}
		}
	}
}

// A crowded board takes more draws to lay, so the same work pays for fewer deals.
func TestNoGuessGivesUp(t *testing.T) {
	dealsBeforeGivingUp := func(mines int) int {
		g, deals := gameFromSeed(size{30, 30, mines}, glibc, 0), 0
		nextSeed := func() uint32 { deals++; return uint32(deals) }
		if x, y := g.rows/2, g.cols/2; g.dealWithoutGuess(x, y, glibc, nextSeed, 5_000_000) || g.mineMap[x][y] == '1' {
			t.Errorf("with %d mines, seed %d: want it to give up, and still deal a safe first open", mines, g.seed)
		}
		return deals - 1000 // the last 1000 or so are dealSafely's
	}
	if crowded, full := dealsBeforeGivingUp(650), dealsBeforeGivingUp(890); full < 100 || crowded < 2*full {
		t.Errorf("it made %d deals of 650 mines and %d of 890, want over twice as many of the first", crowded, full)
	}
}

// On this board, most of the time goes on solving deals, and not on laying their mines.
func TestNoGuessCountsTheSolversWork(t *testing.T) {
	const work = 5_000_000
	s, seed, opened := size{30, 30, 230}, uint32(0), 0
	nextSeed := func() uint32 {
		seed++
		if dealt := gameFromSeed(s, glibc, seed); dealt.opensOnZero(15, 15) {
			opened += playByReasoning(dealt, 15, 15).safeCount
		}
		return seed
	}
	g := gameFromSeed(s, glibc, seed)
	paidFor := work/workPerOpenCell + 2*s.rows*s.cols // the last deal may go over, and then dealSafely makes one
	if won := g.dealWithoutGuess(15, 15, glibc, nextSeed, work); won || opened > paidFor {
		t.Errorf("dealWithoutGuess = %v after opening %d cells, want it to give up within %d", won, opened, paidFor)
	}
}

// testSystem allows -noguess less work, so this one takes its limit from realSystem.
func TestRealNoGuessDealsAnExpertBoard(t *testing.T) {
	var screen strings.Builder
	sys := testSystem(strings.NewReader("1 8 15\n"), &screen, &screen)
	sys.noGuessWork = realSystem().noGuessWork
	if code := run([]string{"-noguess", "-level", "expert", "-quiet"}, sys); code != 0 || strings.Contains(screen.String(), guessNote) {
		t.Errorf("exit %d, want a board that needs no guess, but got\n%s", code, &screen)
	}
}

// Each added mark moves the line ends, so some of them fall inside a cell's brackets.
func TestLongHintIsWrappedWhole(t *testing.T) {
	for marks := 1; marks <= 99; marks++ {
		h := hint{move: move{openAction, 9, 9}, uncounted: cellsInReadingOrder(size{1, marks, 0})}
		h.deduction = deduction{rule: totalOfMines, safe: []cell{{9, 9}}}
		line := formatHint(h, 899)
		if strings.Count(line, "(1, ") != marks {
			t.Fatalf("want all %d unproven marks to be named in: %s", marks, line)
		}
		terminal := screen{typed: true}
		terminal.printHint(line)
		wrapped := string(terminal.reply)
		if strings.ReplaceAll(wrapped, "\n", " ") != line+" " || regexp.MustCompile(`.{79}|\(\d+,\n`).MatchString(wrapped) {
			t.Fatalf("want the same words, in short lines that split no cell, but got\n%s", wrapped)
		}
	}
}

// ---- What is read and printed. ----

var updateTranscriptsFlag = flag.Bool("update", false, "rewrite the want sections of the transcripts")

// quickWinSeed is a beginner seed that is won in two moves.
const quickWinSeed = 9675

// testSystem has no terminal, and the same fresh seeds and time on every run.
// Its -noguess gives up early, to keep the tests quick.
func testSystem(stdin io.Reader, stdout, stderr io.Writer) system {
	return system{
		stdin: stdin, stdout: stdout, stderr: stderr,
		now:         func() time.Time { return time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC) },
		freshSeed:   seedsCountingFrom(quickWinSeed),
		noGuessWork: mostNoGuessWork / 100,
	}
}

// playThroughPipe plays a script, and returns stdout.
func playThroughPipe(t *testing.T, flags, script string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := run(strings.Fields(flags), testSystem(strings.NewReader(script), &stdout, &stderr)); code != 0 {
		t.Fatalf("minesweeper %s exited with %d: %s", flags, code, &stderr)
	}
	return stdout.String()
}

// A pretendTypist stands in for a terminal and its clock: each line takes 1.5 seconds
// to type, and appears on the screen.
type pretendTypist struct {
	lines  []string
	screen io.Writer
	clock  time.Time
}

func (p *pretendTypist) Read(buffer []byte) (int, error) {
	if len(p.lines) == 0 || p.lines[0] == "" {
		io.WriteString(p.screen, "^D")
		return 0, io.EOF
	}
	line := p.lines[0]
	p.lines, p.clock = p.lines[1:], p.clock.Add(1500*time.Millisecond)
	io.WriteString(p.screen, line)
	return copy(buffer, line), nil
}

func terminalSystem(input string, stdout, stderr io.Writer, times timesFile) system {
	sys := testSystem(nil, stdout, stderr)
	player := &pretendTypist{strings.SplitAfter(input, "\n"), stdout, sys.now()}
	sys.stdin, sys.typed, sys.times = player, true, times
	sys.now = func() time.Time { return player.clock }
	return sys
}

type stderrMarker struct{ screen io.Writer }

func (w stderrMarker) Write(text []byte) (int, error) {
	io.WriteString(w.screen, "[stderr] ")
	return w.screen.Write(text)
}

// TestTranscripts runs each testdata/*.txt in an empty folder. After its
// opening comment, a transcript is a list of sections:
//
//	-- file NAME --    write the section to a file
//	-- pipe FLAGS --   run the program with the section piped in
//	-- type FLAGS --   run it with the section typed at a terminal
//	-- show NAME --    print a file
//	-- want --         all that was printed since the last want, with \e for escape
//
// An input line in double quotes is a Go string, and has no line end added.
func TestTranscripts(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no transcripts: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			if seen := runTranscript(t, path, readFileOrFail(t, path)); *updateTranscriptsFlag {
				writeFileOrFail(t, path, seen)
			}
		})
	}
}

// runTranscript returns the transcript with what was printed in each want.
func runTranscript(t *testing.T, path, text string) string {
	defer enterEmptyFolder(t)()
	header := regexp.MustCompile(`(?m)^-- (\w+) ?(.*) --\n`)
	bodies := header.Split(text, -1)
	seen, times := bodies[0], timesFile{path: filepath.Join("config", "times.txt")}
	var screen strings.Builder
	for i, head := range header.FindAllStringSubmatch(text, -1) {
		verb, args, body := head[1], head[2], bodies[i+1]
		seen += head[0]
		switch verb {
		case "file":
			writeFileOrFail(t, args, unquoteLines(t, body))
		case "show":
			screen.WriteString(readFileOrFail(t, args))
		case "pipe", "type":
			sys := terminalSystem(unquoteLines(t, body), &screen, stderrMarker{&screen}, times)
			if verb == "pipe" {
				sys.stdin, sys.typed = strings.NewReader(unquoteLines(t, body)), false
			}
			if code := run(strings.Fields(args), sys); code != 0 {
				fmt.Fprintf(&screen, "[exit %d]\n", code)
			}
		case "want":
			got := strings.ReplaceAll(screen.String(), "\x1b", `\e`)
			screen.Reset()
			if *updateTranscriptsFlag {
				body = got
			}
			wantSameLines(t, path, strings.Count(seen, "\n")+1, got, body)
		default:
			t.Fatalf("%s: unknown section %q", path, verb)
		}
		seen += body
	}
	if screen.Len() > 0 || len(bodies) == 1 {
		t.Errorf("%s must end with a want section", path)
	}
	return seen
}

// enterEmptyFolder returns the way back.
func enterEmptyFolder(t *testing.T) func() {
	home, err := os.Getwd()
	if err := errors.Join(err, os.Chdir(t.TempDir())); err != nil {
		t.Fatal(err)
	}
	return func() { os.Chdir(home) }
}

func unquoteLines(t *testing.T, body string) string {
	lines := strings.SplitAfter(body, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, `"`) {
			var err error
			if lines[i], err = strconv.Unquote(strings.TrimSpace(line)); err != nil {
				t.Fatalf("bad Go string %s", line)
			}
		}
	}
	return strings.Join(lines, "")
}

// wantSameLines reports the first line that differs. want starts at firstLine of path.
func wantSameLines(t *testing.T, path string, firstLine int, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s:%d:\n got %q\nwant %q", path, firstLine+i, gotLines[i], wantLines[i])
			return
		}
	}
}

// readFileOrFail gives LF line ends, because Git on Windows may have changed them to CRLF.
func readFileOrFail(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func writeFileOrFail(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

// The cases below are too large for a transcript, or need a system that fails.

func TestLineLimit(t *testing.T) {
	padded := func(length int) string { return strings.Repeat(" ", length-5) + "2 1 1" }
	const refused = "line 1: longer than the limit of 4096 bytes\n"
	for _, test := range []struct{ line, start, counts string }{
		{padded(4096), " ", "moves=2 rejected=0"},
		{byteOrderMark + padded(4096) + "\r", " ", "moves=2 rejected=0"},
		{padded(4097), refused, "moves=1 rejected=1"},
		{padded(100_000), refused, "moves=1 rejected=1"},
		{"2 1 1 #" + padded(4090), refused, "moves=1 rejected=1"},
	} {
		got := playThroughPipe(t, "-quiet", test.line+"\n2 2 2\n")
		if !strings.HasPrefix(got, test.start) || !strings.Contains(got, test.counts) {
			t.Errorf("a line of %d bytes gave\n%swant %q and %q", len(test.line), got, test.start, test.counts)
		}
	}
}

func TestBoardFileLimits(t *testing.T) {
	row := strings.Repeat(".", 30) + "\n"
	for _, test := range []struct{ text, want string }{
		{strings.Repeat(row, 30), "<nil>"},
		{strings.Repeat(row, 31), `line 31: "...................."... makes the grid 31 by 30, but a board can have 1 to 30 rows`},
		{"." + row, `line 1: "...................."... makes the grid 1 by 31, but a board can have 1 to 30 columns`},
		{strings.Repeat(" ", 65535) + ".", "<nil>"},
		{"." + strings.Repeat(" ", 65535) + "*", "larger than the limit of 64 KiB"},
	} {
		path := filepath.Join(t.TempDir(), "board.txt")
		writeFileOrFail(t, path, test.text)
		if err := new(session).loadBoard(path); !strings.HasSuffix(fmt.Sprint(err), test.want) {
			t.Errorf("loadBoard(%.40q) = %v, want %s", test.text, err, test.want)
		}
	}
}

// The comments are made of pieces that have been taken for rows or errors. None
// is "#" with only dots, a spreadsheet's error or -dump's own: those can be refused.
func TestNoCommentChangesABoard(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	pieces := strings.Split(`#|0|1|*|X|2|A|Lab 4|NV|N/A!|seed=1|libc=glibc|"..."|"|,|,|;| | |`+"\t|（|＃", "|")
	for range 3000 {
		s := size{rows: 1 + random.IntN(4), cols: 1 + random.IntN(4)}
		s.mines = random.IntN(s.rows * s.cols)
		want := gameFromSeed(s, glibc, random.Uint32())
		lines := randomBoardFileOf(random, &want)
		for range 1 + random.IntN(3) {
			comment := "#"
			for range random.IntN(7) {
				comment += pieces[random.IntN(len(pieces))]
			}
			lines = slices.Insert(lines, random.IntN(len(lines)+1), comment)
		}
		text := strings.Join(lines, "\n")
		if got, _, err := parseBoard(text); err != nil || got.size != want.size || got.mineMap != want.mineMap {
			t.Fatalf("parseBoard(%q) = %q, %v; want %q", text, pictureOfGrid(&got.mineMap, got.size), err, pictureOfGrid(&want.mineMap, s))
		}
	}
}

// randomBoardFileOf writes a game's mines in one of the ways that a board file may.
func randomBoardFileOf(random *rand.Rand, g *game) (lines []string) {
	separator := []string{"", " ", ",", ";", "\t"}[random.IntN(5)]
	rows := []string{formatDump(g), pictureOfGrid(&g.mineMap, g.size)}[random.IntN(2)]
	for _, row := range strings.Fields(rows) {
		lines = append(lines, strings.Join(strings.Split(row, ""), separator))
	}
	switch sizeLine := []string{fmt.Sprint(g.rows, g.cols)}; random.IntN(3) {
	case 0:
		return slices.Concat(sizeLine, lines)
	case 1:
		return slices.Concat(sizeLine, lines, []string{"0 0"})
	}
	return lines
}

func TestMistypedCellIsNamed(t *testing.T) {
	for _, c := range cellsInReadingOrder(size{4, 3, 0}) {
		mineMap := gridFromPicture('0', "010 001 100 000")
		mineMap[c.x][c.y] = '2'
		text := strings.ReplaceAll(pictureOfGrid(&mineMap, size{4, 3, 0}), " ", "\n")
		want := fmt.Sprintf(`line %d: %q has "2", which is not a cell`, c.x, mineMap[c.x][1:4])
		if _, _, err := parseBoard(text); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("parseBoard(%q) = %v, want %s", text, err, want)
		}
	}
}

func TestFaults(t *testing.T) {
	broken := errors.New("broken")
	closed, full := io.Pipe()
	closed.CloseWithError(errors.New("disk full"))
	dir := t.TempDir()
	for _, test := range []struct {
		args   []string
		stdin  io.Reader
		stdout io.Writer
		code   int
		want   string
	}{
		{nil, iotest.ErrReader(broken), io.Discard, 1, "broken"},
		{nil, iotest.ErrReader(broken), full, 1, "disk full"},
		{[]string{"-dump"}, nil, full, 1, "disk full"},
		{[]string{"-board", filepath.Join(dir, "missing.txt")}, nil, io.Discard, 1, "missing.txt"},
		{[]string{"-board", dir}, nil, io.Discard, 1, dir},
		{[]string{"-board", "b.txt\r"}, nil, io.Discard, 1, `"b.txt\r"`},
		{[]string{"-seed", "42\r"}, nil, io.Discard, 2, `got "42\r"`},
		{[]string{"-rows", " 9"}, nil, io.Discard, 2, `got " 9"`},
		{[]string{"-level", "expert-and-then-a-good-deal-more\r"}, nil, io.Discard, 2, `got "expert-and-then-a-good-deal-more\r"`},
		{[]string{"-quiet\r"}, nil, io.Discard, 2, `-quiet\r`},
		{[]string{"-quiet=no\r"}, nil, io.Discard, 2, `value "no\r"`},
		{[]string{"-quiet", "\r"}, nil, io.Discard, 2, `"\r"`},
	} {
		var stderr strings.Builder
		code := run(test.args, testSystem(test.stdin, test.stdout, &stderr))
		if got := stderr.String(); code != test.code || !strings.HasPrefix(got, "minesweeper: ") || !strings.Contains(got, test.want) {
			t.Errorf("run(%q) = %d with %q, want %d with %q", test.args, code, got, test.code, test.want)
		}
	}
}

func TestLineCutShortByAnErrorIsNotPlayed(t *testing.T) {
	var stdout strings.Builder
	run(nil, testSystem(io.MultiReader(strings.NewReader("2 1 1"), iotest.ErrReader(io.ErrUnexpectedEOF)), &stdout, io.Discard))
	if want := "result: unfinished opened=0 marks=0 moves=0"; !strings.Contains(stdout.String(), want) {
		t.Errorf("got\n%swant %q", &stdout, want)
	}
}

// The typist echoes each piece as it is read, so the screen shows whether the
// reply to one piece was sent before the next was waited for.
func TestReplyIsSentBeforeEachRead(t *testing.T) {
	var screen strings.Builder
	pieces := &pretendTypist{lines: []string{"2 1 1\r", "\n2 1 2\n2 ", "1 3\n"}, screen: &screen}
	run(nil, testSystem(pieces, &screen, io.Discard))
	for _, want := range []string{"10   safe cells left: 71\n2 1 1\r", "9   safe cells left: 71\n\n2 1 2\n2 ", "8   safe cells left: 71\n1 3\n"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("no %q in\n%s", want, &screen)
		}
	}
}

func TestGamesEndingAtOnceKeepTheirTimes(t *testing.T) {
	times := timesFile{path: filepath.Join(t.TempDir(), "minesweeper", "times.txt")}
	script := formatScript(answer(gameFromSeed(levels[0].size, glibc, quickWinSeed)))
	var games sync.WaitGroup
	for range 20 {
		games.Add(1)
		go func() {
			defer games.Done()
			run(nil, terminalSystem(script, io.Discard, io.Discard, times))
		}()
	}
	games.Wait()
	if got, want := readFileOrFail(t, times.path), strings.Repeat("beginner 1.500s 2030-01-02\n", 20); got != want {
		t.Errorf("the file holds\n%swant\n%s", got, want)
	}
}

func TestTimeFromAnotherWindowIsTheOneToBeat(t *testing.T) {
	times := timesFile{path: filepath.Join(t.TempDir(), "times.txt")}
	s := newSession(terminalSystem("", io.Discard, io.Discard, times), options{libc: glibc}, nil)
	s.begin(gameFromSeed(levels[0].size, glibc, quickWinSeed), "")
	writeFileOrFail(t, times.path, "beginner 2.000s 2030-01-02\n") // after this game has begun
	moves := answer(s.game)
	s.playMoves(moves[:1])
	s.started = s.started.Add(-5 * time.Second)
	s.playMoves(moves[1:])
	if got := string(s.screen.reply); !strings.Contains(got, "time: 5.0s   best: 2.0s\nYou won") || strings.Contains(got, "new best") {
		t.Errorf("want a win in 5 seconds that does not beat 2, but got\n%s", got)
	}
}

var configVariables = []string{"HOME", "XDG_CONFIG_HOME", "AppData"}

func TestTimesFileTroubleCostsOneWarning(t *testing.T) {
	dir := t.TempDir()
	writeFileOrFail(t, filepath.Join(dir, "file"), "")
	for _, name := range configVariables {
		t.Setenv(name, "")
	}
	script := formatScript(answer(gameFromSeed(levels[0].size, glibc, quickWinSeed))) + "new\n"
	for _, times := range []timesFile{{path: dir}, {path: filepath.Join(dir, "file", "times.txt")}, findTimesFile()} {
		var stdout, stderr strings.Builder
		code := run(nil, terminalSystem(script, &stdout, &stderr, times))
		if code != 0 || !strings.Contains(stdout.String(), "result: won") || strings.Count(stderr.String(), "minesweeper: warning") != 1 {
			t.Errorf("with %+v: exit %d, stderr %q; want a win and one warning", times, code, &stderr)
		}
	}
}

func TestAllowsColor(t *testing.T) {
	for _, test := range []struct {
		goos, noColor, term, wtSession string
		want                           bool
	}{
		{"linux", "", "xterm", "", true},
		{"linux", "1", "xterm", "", false},
		{"darwin", "", "dumb", "", false},
		{"windows", "", "", "", false},
		{"windows", "", "", "1", true},
	} {
		t.Setenv("NO_COLOR", test.noColor)
		t.Setenv("TERM", test.term)
		t.Setenv("WT_SESSION", test.wtSession)
		if got := allowsColor(test.goos); got != test.want {
			t.Errorf("allowsColor with %+v = %v", test, got)
		}
	}
}

func TestColorChoice(t *testing.T) {
	for _, test := range []struct {
		flags            string
		showsColor, want bool
	}{{"", true, true}, {"", false, false}, {"-color auto", true, true}, {"-color auto", false, false}, {"-color never", true, false}, {"-color always", false, true}} {
		if opts, err := parseFlags(strings.Fields(test.flags), test.showsColor); err != nil || opts.color != test.want {
			t.Errorf("parseFlags with %+v: color = %v, %v", test, opts.color, err)
		}
	}
}

func TestColorKeepsTheText(t *testing.T) {
	const flags = "-level expert -seed 3 "
	script := playThroughPipe(t, flags+"-answer", "")
	plain, colored := playThroughPipe(t, flags, script), playThroughPipe(t, flags+"-color always", script)
	if colored == plain || regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(colored, "") != plain {
		t.Error("-color always must add colour codes, and nothing else")
	}
}

func TestDevNullIsNoTerminal(t *testing.T) {
	if os.DevNull != "/dev/null" {
		t.Skip("on Windows the null device passes for a console")
	}
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	defer null.Close()
	if isTerminal(null) {
		t.Error("isTerminal(/dev/null) = true")
	}
}

// No test waits for ever on a student's code. Each deadline is many times what right code needs.
const (
	deadlineForStarting   = 10 * time.Second
	deadlineForOneProgram = 20 * time.Second
	deadlineForHandout    = time.Minute
)

// A global variable gets its value before any init function runs, so this timer covers those.
var timerForStartingTests = stopTestsAfter(deadlineForStarting, "None had started: look at any init function.")

func stopTestsAfter(deadline time.Duration, advice string) *time.Timer {
	return time.AfterFunc(deadline, func() {
		fmt.Printf("The tests were stopped after %v.\n%s\n", deadline, advice)
		os.Exit(1)
	})
}

// runBeforeDeadline runs a command that plays the game, and ends the test if that does not stop.
func runBeforeDeadline(t testing.TB, cmd *exec.Cmd) error {
	t.Helper()
	cmd.WaitDelay = deadlineForOneProgram / 4 // for any program that it started, and that still has its output open
	if err := cmd.Start(); err != nil {
		return err
	}
	deadline := time.AfterFunc(deadlineForOneProgram, func() { cmd.Process.Kill() })
	err := cmd.Wait()
	if !deadline.Stop() {
		t.Fatalf("This was stopped after %v, as it had not ended: %s", deadlineForOneProgram, cmd)
	}
	return err
}

// inHandout looks for the file that marks a student's copy.
func inHandout() bool {
	_, err := os.Stat("testdata/HANDOUT")
	return err == nil
}

// buildDir holds the program, once a test has needed it.
var buildDir string

func TestMain(m *testing.M) {
	timerForStartingTests.Stop()
	flag.Parse()
	if inHandout() && flag.Lookup("test.timeout").Value.String() == "10m0s" { // Go's own, if -timeout is not given
		stopTestsAfter(deadlineForHandout, "go test -v shows which one was running, and -timeout 5m allows longer.")
	}
	m.Run()
	os.RemoveAll(buildDir)
}

func buildGo(t testing.TB) string {
	if buildDir == "" {
		dir, err := os.MkdirTemp("", "minesweeper")
		if err != nil {
			t.Fatal(err)
		}
		buildDir = dir
	}
	program := filepath.Join(buildDir, "minesweeper")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if _, err := os.Stat(program); err != nil {
		build := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".") // Git refuses a clone that another user owns
		build.Env = append(os.Environ(), "GOWORK=off")
		if out, err := build.CombinedOutput(); err != nil {
			t.Fatalf("go build: %v\n%s", err, out)
		}
	}
	return program
}

// A reader of nothing but ones, which holds none of them.
type endlessLineReader struct{}

func (endlessLineReader) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = '1'
	}
	return len(buffer), nil
}

func TestLongLineIsNotKept(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run(nil, testSystem(io.LimitReader(endlessLineReader{}, 8<<20), io.Discard, io.Discard))
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 1<<20 {
		t.Errorf("a line of 8 MiB took %d bytes of memory, want under 1 MiB", taken)
	}
}

func TestWhereBestTimesAreKept(t *testing.T) {
	for _, name := range configVariables {
		t.Setenv(name, t.TempDir())
	}
	dir, err := os.UserConfigDir()
	if got, want := realSystem().times.path, filepath.Join(dir, "minesweeper", "times.txt"); err != nil || got != want {
		t.Errorf("best times are kept in %q, but players have theirs in %q (%v)", got, want, err)
	}
}

// Linux's script runs a command on a real terminal, and types its own input there.
func TestRealTerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("script takes other flags on " + runtime.GOOS)
	}
	needTool(t, "script")
	putOnPath(t)
	t.Setenv("TERM", "xterm")
	t.Setenv("NO_COLOR", "")
	t.Setenv("SHELL", "/bin/sh")
	const keys = "1 5 5\nquit\n"
	for _, test := range []struct {
		command, keys string
		clock, color  bool
	}{
		{"minesweeper -seed 42", keys, true, true},
		{"minesweeper -seed 42 | cat", keys, true, false},
		{"echo 1 5 5 | minesweeper -seed 42", "", false, true},
		{"NO_COLOR=1 minesweeper -seed 42", keys, true, false},
	} {
		screen := stdoutOfProgram(t, test.keys, "script", "-qec", test.command, os.DevNull)
		clock, color := strings.Contains(screen, "time: "), strings.Contains(screen, "\x1b[")
		if clock != test.clock || color != test.color || !strings.Contains(screen, "opened=52") {
			t.Errorf("%s: clock %v and colour %v, want %v and %v, in\n%s", test.command, clock, color, test.clock, test.color, screen)
		}
	}
}

func putOnPath(t *testing.T) {
	t.Setenv("PATH", filepath.Dir(buildGo(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
}

// ---- The manuals' samples. ----

// A manualSample is a "$ " line of a manual, with the output shown under it.
type manualSample struct {
	line         int
	script, want string
}

// samplesIn returns a file's samples. Each line of one starts with the indent.
func samplesIn(t *testing.T, path, indent string) (samples []manualSample) {
	inSample := false
	for i, line := range strings.SplitAfter(readFileOrFail(t, path), "\n") {
		line, indented := strings.CutPrefix(line, indent)
		switch {
		case !indented || strings.HasPrefix(line, "```"):
			inSample = false
		case strings.HasPrefix(line, "$ "):
			samples, inSample = append(samples, manualSample{line: i + 1, script: line[2:]}), true
		case inSample:
			samples[len(samples)-1].want += line
		}
	}
	if samples == nil {
		t.Fatalf("%s has no sample", path)
	}
	return samples
}

func needTool(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		skipOutsideCI(t, "there is no "+name)
	}
}

// runManualSample runs a sample in dir, with the game already built, and returns all that it printed.
func runManualSample(t *testing.T, dir string, s manualSample) (string, error) {
	needTool(t, "sh")
	var out strings.Builder
	cmd := exec.Command("sh", "-c", strings.ReplaceAll(s.script, "go run .", "minesweeper"))
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &out
	err := runBeforeDeadline(t, cmd)
	return out.String(), err
}

// replaySamples runs samples, and wants the output that they show.
func replaySamples(t *testing.T, dir, path string, samples []manualSample) {
	t.Helper()
	for _, s := range samples {
		got, err := runManualSample(t, dir, s)
		if err != nil {
			t.Errorf("%s:%d: %v", path, s.line, err)
		}
		wantSameLines(t, path, s.line+1, got, s.want)
	}
}

func TestSampleInMainGo(t *testing.T) {
	putOnPath(t)
	replaySamples(t, t.TempDir(), "main.go", samplesIn(t, "main.go", "//\t"))
}

// TestSamplesInReadme replays them, and then gives those that grade a script
// one that wins an easier game of its own.
func TestSamplesInReadme(t *testing.T) {
	if inHandout() {
		t.Skip("a handout has another README")
	}
	putOnPath(t)
	dir, samples := t.TempDir(), samplesIn(t, "README.md", "")
	replaySamples(t, dir, "README.md", samples)

	seed, err := parseSeed(strings.TrimSpace(readFileOrFail(t, filepath.Join(dir, "seed.txt"))))
	if end := playByReasoning(gameFromSeed(levels[0].size, glibc, seed), 5, 5); err != nil || !end.won() {
		t.Errorf("seed.txt holds %d (%v), want a seed that needs no guess from (5, 5)", seed, err)
	}

	scripts, _ := filepath.Glob(filepath.Join(dir, "scripts", "*"))
	for _, path := range append(scripts, filepath.Join(dir, "key.txt")) {
		writeFileOrFail(t, path, "new 1 1 0\n1 1 1\n")
	}
	graded := ""
	for _, s := range samples {
		if strings.Contains(s.script, "-board") && strings.Contains(s.script, " < ") {
			got, _ := runManualSample(t, dir, s)
			graded += got
		}
	}
	if regexp.MustCompile(`pass|won|minesweeper:`).MatchString(graded) || !strings.Contains(graded, "FAIL") || !strings.Contains(graded, "unfinished") {
		t.Errorf("the cheat got\n%swant FAIL from one sample and unfinished from the other", graded)
	}
}

// ---- The README's exercises. Each check fails until its exercise is done. ----

// skipUnlessAskedFor skips a test if -run also takes in TestSteps, as it does
// when it is left out, or when an editor lists every test of the file by name.
func skipUnlessAskedFor(t *testing.T) {
	if withSteps, _ := regexp.MatchString(flag.Lookup("test.run").Value.String(), "TestSteps"); withSteps {
		t.Skip("run this with go test -run", t.Name())
	}
}

// wantInOutput plays scripts under -quiet, and looks for a text in each reply.
func wantInOutput(t *testing.T, flags string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := playThroughPipe(t, flags+" -quiet", c[0]); !strings.Contains(got, c[1]) {
			t.Fatalf("with %s, the lines %q gave\n%swant %q", flags, c[0], got, c[1])
		}
	}
}

const tinyBoardFlags = "-rows 2 -cols 4 -mines 1 -seed 2" // its mine is at (1, 4)

func TestExercise1(t *testing.T) {
	skipUnlessAskedFor(t)
	wantInOutput(t, tinyBoardFlags, [][2]string{
		{"2 1 1\n2 1 2\n", "marks=1 moves=1 rejected=1"},
		{"2 1 1\n2 1 1\n2 2 2\n", "marks=1 moves=3 rejected=0"},
		{"2 1 4\n1 1 3\n", "opened=1 marks=1 moves=2 rejected=0"},
		{"mark 1 1, 1 2, 1 3\n", "marks=0 moves=0 rejected=1"},
		{"open 1 3, 2 3\n", "opened=2 marks=0 moves=2 rejected=0"},
	})
	wantInOutput(t, "-rows 2 -cols 4 -mines 2 -seed 2", [][2]string{
		{"mark 1 1, 1 2\n", "marks=2 moves=2 rejected=0"},
		{"mark 1 1\nmark 1 2, 1 3\n", "marks=1 moves=1 rejected=1"},
	})
}

func TestExercise2(t *testing.T) {
	skipUnlessAskedFor(t)
	const unsure = "2 1 2\n2 1 2\n"
	wantInOutput(t, tinyBoardFlags, [][2]string{
		{unsure, "1 | * ~ * *"},
		{unsure, "marks=0"},
		{unsure + "2 1 2\n", "1 | * * * *"},
		{unsure + "2 1 2\n", "marks=0 moves=3"},
		{unsure + "1 1 2\n", "1 | 0 0 1 *"},
		{unsure + "1 1 1\n", "1 | 0 0 1 *"},
		{"1 1 1\n2 1 4\n2 2 4\n2 2 4\nchord 1 3\n", "result: won"},
	})
}

// A queue opens the cells in rings, where recursion goes as deep as it can.
func TestExercise3(t *testing.T) {
	skipUnlessAskedFor(t)
	if f := faultFoundByStep(t, "openCell"); f.text != "" && !strings.Contains(f.text, "floods rightly") {
		t.Fatal(f.text)
	}
	g, calls := newGame(size{7, 7, 0}), callLog{}
	g.play(move{openAction, 4, 4}, &calls)
	ring := func(c call) int { return max(c.x-4, 4-c.x, c.y-4, 4-c.y) }
	if len(calls.opened) != 49 || !slices.IsSortedFunc(calls.opened, func(a, b call) int { return ring(a) - ring(b) }) {
		t.Errorf("from the middle of an empty 7 by 7 board, calls.enter saw %v, want all 49 cells, the nearer first", calls.opened)
	}
}

func TestExercise4(t *testing.T) {
	skipUnlessAskedFor(t)
	defer enterEmptyFolder(t)()
	wantInOutput(t, tinyBoardFlags, [][2]string{{"load\n", "rejected=1"}})
	const flags, before, after = "-seed 42 -quiet", "2 1 2\n1 5 5\n", "1 2 8\n1 2 2\n"
	wantInOutput(t, flags, [][2]string{{before + "save\n", "moves=2 rejected=0"}})
	for _, laterFlags := range []string{tinyBoardFlags, "-level beginner"} { // without -seed, a first open deals again
		wantInOutput(t, laterFlags, [][2]string{{"load\n" + after, playThroughPipe(t, flags, before+after)}})
	}
}

// In these positions no cell is sure to be safe. Most have hidden cells that
// touch no number.
func TestExercise5(t *testing.T) {
	skipUnlessAskedFor(t)
	random := rand.New(rand.NewPCG(11, 12))
	for checked := 0; checked < 100; {
		g := gameFromSeed(size{4, 4, 4 + checked%2}, glibc, random.Uint32())
		script := formatScript(playRandomTestMoves(random, &g, openAction, 3+checked%4))
		fitting, withMine := arrangementsByBruteForce(&g)
		hidden := slices.DeleteFunc(cellsInReadingOrder(g.size), func(c cell) bool { return isOpen(g.showMap[c.x][c.y]) })
		least := withMine[slices.MinFunc(hidden, func(a, b cell) int { return withMine[a] - withMine[b] })]
		if g.over() || least == 0 {
			continue
		}
		got, c := playThroughPipe(t, fmt.Sprint("-rows 4 -cols 4 -quiet -mines ", g.mines, " -seed ", g.seed), script+"guess\n"), cell{}
		if _, err := fmt.Sscanf(got, "guess: open %d %d", &c.x, &c.y); err != nil || withMine[c] != least {
			t.Fatalf("with %d mines, guess gave\n%swant \"guess: open row col\" for a cell that is a mine in only %d of the %d arrangements", g.mines, got, least, fitting)
		}
		checked++
	}
}

// ---- The cases for each of the six functions. ----
//
// They run in a child process: see the next section. Each calls announceCase
// before it tries the student's function, and failStep at the first fault. None
// uses a function from a later step.

// Several mistakes can give the same result, so these lists only say where to look.
const (
	checksForUnchangedArray = `
The array did not change at all. Things to check:
- Assign to board[x][y]. A row or a cell from range is only a copy.
- Each loop's condition is true at its start.`

	checksForEndlessSetMine = `
Things to check:
- A safe cell holds the character '0', not the number 0.
- The loop counts each mine that it lays.
- The row and the column are drawn inside the loop, afresh for each try.`

	checksForMissingFlood = `
No neighbour was opened. Things to check:
- countMineNum gives the number 0, but showMap holds the character '0'.
- The recursive call passes mineMap first, and showMap second.
- It passes the neighbour's row and column, not x and y again.`

	checksForPrintedBoard = `
Check that the board is appended to text and returned, not printed.
In place of fmt.Printf(...), write text = fmt.Appendf(text, ...).`
)

func runInitBoardCases() {
	for _, c := range []struct{ before, fill byte }{{0, '*'}, {'?', '0'}, {'1', '*'}, {'*', '.'}} {
		announceCase(fmt.Sprintf("initBoard(&board, %q) on an array full of %q", c.fill, c.before))
		board, want := gridFromPicture(c.before, ""), gridFromPicture(c.fill, "")
		initBoard(&board, c.fill)
		if missed := cellsThatDiffer(&board, &want); len(missed) > 0 {
			x, y := missed[0].x, missed[0].y
			wanted := fmt.Sprintf("%q, from [0][0] to [ROWS+1][COLS+1]", c.fill)
			if board == gridFromPicture(c.before, "") {
				wanted += checksForUnchangedArray
			}
			failStep(fmt.Sprintf("board[%d][%d] = %q", x, y, board[x][y]), wanted, func() pitfall {
				return proveOffByOne(cell{0, 0}, cell{ROWS + 1, COLS + 1}, func(at cell) bool { return board[at.x][at.y] == c.fill })
			})
		}
	}
}

// The first boards are square and have one mine, so that each fault has one cause.
func runSetMineCases() {
	for _, s := range []size{{3, 3, 1}, {2, 2, 3}, {3, 3, 8}, {2, 4, 1}, {4, 2, 3}, {2, 3, 0}, {1, 1, 0}, {9, 9, 10}, {ROWS / 2, COLS, 30}, {ROWS, COLS, ROWS*COLS - 1}} {
		for seed := range uint32(12) {
			compareOneDeal(s, libcs[seed%3], seed)
		}
	}
}

func compareOneDeal(s size, lib libc, seed uint32) {
	const rangeTip = "rand()%n + 1 gives 1 to n"
	peek := srand(lib, seed)
	announceCase(fmt.Sprintf("setMine with %d rows, %d columns and %s; rand() gives %d, %d, %d...", s.rows, s.cols, plural(s.mines, "mine"), peek.rand(), peek.rand(), peek.rand()))
	mineMap, allSafe, random := gridFromPicture('0', ""), gridFromPicture('0', ""), srand(lib, seed)
	setMine(&mineMap, s, random)
	got := cellsThatDiffer(&mineMap, &allSafe)
	if len(got) > 0 && *random == *srand(lib, seed) {
		failStep("mines that were not drawn from random", "mines drawn with random.rand(): it is seeded already, so make no other", nil)
	}
	for _, c := range got {
		if mineMap[c.x][c.y] != '1' {
			failStep(fmt.Sprintf("the byte %d at %v", mineMap[c.x][c.y], c), "the character '1', which is 49", nil)
		}
		if min(c.x, c.y) < 1 || c.x > s.rows || c.y > s.cols {
			failStep(fmt.Sprint("a mine at ", c, ", off the board"), "row 1 to s.rows, column 1 to s.cols: "+rangeTip, proveDrawsOffByOne)
		}
	}
	if len(got) != s.mines {
		counter := srand(lib, seed)
		if slices.Equal(got, cellsNamedByGenerator(s, counter, s.mines)) && *counter == *random { // it drew once for each mine
			failStep(plural(len(got), "mine"), fmt.Sprint(s.mines, ": count a mine only if its cell was not '1' yet"), proveWhyNoSecondDraw)
		}
		failStep(plural(len(got), "mine"), fmt.Sprint(s.mines), nil)
	}
	if want := cellsNamedByGenerator(s, srand(lib, seed), math.MaxInt); !slices.Equal(got, want) {
		failStep(fmt.Sprint("mines at ", got), fmt.Sprint("mines at ", want, "\n      draw the row, then the column, and both again if taken; "+rangeTip), proveDrawsOffByOne)
	}
	again := allSafe
	setMine(&again, s, srand(lib, seed))
	failUnlessRepeated(again == mineMap)
}

// failUnlessRepeated follows a case that went right, and was then tried again.
// Without it, a count kept in a global would fail some later case, whose tip would mislead.
func failUnlessRepeated(sameResult bool) {
	if !sameResult {
		endStep("is right the first time, but wrong when the same case is tried again.\n"+
			"No call may depend on an earlier one: keep nothing in a global variable.", nil)
	}
}

// cellsNamedByGenerator draws until it has s.mines cells, or has drawn
// mostCells times. It returns them in reading order.
func cellsNamedByGenerator(s size, random *generator, mostCells int) []cell {
	named := map[cell]bool{}
	for i := 0; i < mostCells && len(named) < s.mines; i++ {
		named[cell{1 + random.rand()%s.rows, 1 + random.rand()%s.cols}] = true
	}
	return slices.DeleteFunc(cellsInReadingOrder(s), func(c cell) bool { return !named[c] })
}

func runCountMineNumCases() {
	wantCount := func(at cell, mines []cell, want int, tip string, proof func() pitfall) {
		if len(mines) <= 8 {
			announceCase(fmt.Sprint("countMineNum at ", at, ", with mines at ", mines))
		} else {
			announceCase(fmt.Sprint("countMineNum at ", at, ", with mines everywhere but there and next to it"))
		}
		mineMap := mineMapHolding('1', mines...)
		got := countMineNum(&mineMap, at.x, at.y)
		if mineMap != mineMapHolding('1', mines...) {
			failStep("a changed mineMap", "only a count", nil)
		}
		if got != want {
			failStep(fmt.Sprint(got), fmt.Sprint(want, tip), proof)
		}
		failUnlessRepeated(countMineNum(&mineMap, at.x, at.y) == want)
	}
	middle := cell{3, 3}
	isCounted := func(symbol byte, c cell) bool {
		mineMap := mineMapHolding(symbol, c)
		return countMineNum(&mineMap, middle.x, middle.y) == 1
	}
	proof := func() pitfall {
		return cmp.Or(proveNumberForChar(func(symbol byte) bool { return isCounted(symbol, cell{2, 2}) }),
			proveOffByOne(cell{2, 2}, cell{4, 4}, func(c cell) bool { return c == middle || isCounted('1', c) }))
	}
	wantCount(middle, nil, 0, ": return a plain number, and mind that a safe cell holds '0', which is 48", nil)
	for _, mine := range cellsInReadingOrder(size{5, 5, 0}) {
		if slices.Contains(neighboursOnLargestBoard(middle), mine) {
			wantCount(middle, []cell{mine}, 1, ": count each '1' in the eight cells around it, sides and corners", proof)
		} else if mine != middle {
			wantCount(middle, []cell{mine}, 0, ": look only from x-1 to x+1 and y-1 to y+1", proof)
		}
	}
	for _, at := range []cell{middle, {4, 8}, {ROWS - 2, 5}, {1, 1}, {2, 2}, {1, COLS}, {ROWS, 1}, {ROWS - 1, COLS - 1}, {ROWS, COLS}} {
		around := neighboursOnLargestBoard(at)
		for pattern := range 1 << len(around) {
			mines := cellsPickedByBits(around, pattern)
			wantCount(at, mines, len(mines), "", nil)
		}
		wantCount(at, slices.DeleteFunc(cellsInReadingOrder(size{ROWS, COLS, 0}), func(c cell) bool { return c == at || slices.Contains(around, c) }), 0, "", nil)
	}
	for _, at := range cellsInReadingOrder(size{ROWS, COLS, 0}) {
		wantCount(at, neighboursOnLargestBoard(at), len(neighboursOnLargestBoard(at)), "", nil)
	}
}

func runOpenCellCases() {
	for _, s := range []size{{3, 4, 0}, {4, 3, 0}, {ROWS, COLS, 0}} {
		inPlay := cellsInReadingOrder(s)
		for _, c := range cellsInReadingOrder(size{s.rows + 4, s.cols + 4, 0}) {
			c = cell{c.x - 2, c.y - 2} // from two cells before the board to two cells after it
			announceCase(fmt.Sprint("its helper onBoard", c, " with ", s.rows, " rows and ", s.cols, " columns"))
			if got, want := onBoard(s, c.x, c.y), slices.Contains(inPlay, c); got != want {
				failStep(fmt.Sprint(got), fmt.Sprint(want, ": put onBoard back as it was in the handout"), nil)
			}
		}
	}
	runSmallOpenCases()
	runRandomOpenCases()
	runCallLogCases()
}

// zeroAmongNumbers has a zero at (3, 3), and no other.
const zeroAmongNumbers = "11111 10001 10001 10001 11111"

// The first cases need no recursion, so that each fault has one cause.
func runSmallOpenCases() {
	const (
		showTip     = "show '0' + the count, add one to *safeCount, and return false"
		edgeTip     = "rows run from 1 to s.rows and columns from 1 to s.cols, both ends included"
		offBoardTip = "do nothing off the board, which onBoard can tell"
	)
	open := func(mines, shows string, x, y int, tip string, proof func() pitfall) {
		g := game{size: sizeOfPicture(mines), mineMap: gridFromPicture('0', mines), showMap: gridFromPicture('*', shows)}
		g.safeCount = len(strings.NewReplacer("*", "", "!", "", " ", "").Replace(shows))
		compareOneOpen(g, x, y, tip, proof)
	}
	withCount := func(count int) string { // a 3 by 3 mineMap with that many mines around its middle
		mineMap := mineMapHolding('1', neighboursOnLargestBoard(cell{2, 2})[:count]...)
		return pictureOfGrid(&mineMap, size{3, 3, 0})
	}
	open(withCount(8), "", 2, 2, showTip, nil)
	open("01 11", "", 1, 1, edgeTip, proveBoundsOffByOne)
	open("11 10", "", 2, 2, edgeTip, proveBoundsOffByOne)
	open("01", "", 1, 2, "at a mine, return true and change nothing", proveMineTestWrong)
	open("01", "!*", 1, 1, "leave a marked cell alone", nil)
	open("01", "*!", 1, 2, "leave a marked cell alone, even a mine", nil)
	for count := 8; count >= 0; count-- {
		open(withCount(count), fmt.Sprintf("*** *%d* ***", count), 2, 2, "leave an open cell alone", nil)
	}
	open("001", "", 1, 2, "only a zero opens its neighbours", nil)
	for count := 1; count <= 8; count++ {
		open(withCount(count), "", 2, 2, showTip+"; only a zero opens its neighbours", nil)
	}
	for _, c := range []cell{{2, 1}, {1, 2}, {0, 1}, {1, 0}} {
		open("1", "", c.x, c.y, offBoardTip, proveBoundsOffByOne)
	}
	open(withCount(0), "!!! !*! !!!", 2, 2, showTip+"; a mark stops the flood", nil)
	open(zeroAmongNumbers, "", 3, 3, "a zero also opens all eight cells around it, by calling openCell, and each adds one to *safeCount", proveFloodOffByOne)
	open("00010", "", 1, 1, "the flood goes on from each zero, and stops at a number", nil)
	open("00", "", 1, 1, "the flood stops at the edge of the board", nil)
	open("0 0", "", 2, 1, "the flood stops at the edge of the board", nil)
	open("000", "*!*", 1, 1, "a mark stops the flood", nil)
}

func runRandomOpenCases() {
	const tip = "a zero opens each hidden neighbour, and each cell shown adds one to *safeCount"
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		most := 4 + i/11 // small ones first
		g := game{size: size{rows: 1 + random.IntN(min(most, ROWS)), cols: 1 + random.IntN(min(most, COLS))}, mineMap: gridFromPicture('0', ""), showMap: gridFromPicture('*', "")}
		if i%100 == 99 {
			g.size = size{ROWS, COLS, 0}
		}
		for range random.IntN(g.rows*g.cols/5 + 1) {
			g.mineMap[1+random.IntN(g.rows)][1+random.IntN(g.cols)] = '1'
			g.showMap[1+random.IntN(g.rows)][1+random.IntN(g.cols)] = "!**"[i%3]
		}
		for range 5 {
			g = compareOneOpen(g, 1+random.IntN(g.rows), 1+random.IntN(g.cols), tip, nil)
		}
	}
	compareOneOpen(game{size: size{ROWS, COLS, 0}, mineMap: gridFromPicture('0', ""), showMap: gridFromPicture('*', "")}, ROWS, COLS, tip, nil)
}

// compareOneOpen compares openCell with referenceFloodByQueue, and returns the game after.
func compareOneOpen(before game, x, y int, tip string, proof func() pitfall) game {
	before.mines = strings.Count(pictureOfGrid(&before.mineMap, before.size), "1")
	announceCase(fmt.Sprintf("openCell at (%d, %d), with %s", x, y, describeOpenCase(&before)))
	want, got := before, before
	wantHit := onBoard(want.size, x, y) && referenceFloodByQueue(&want.mineMap, &want.showMap, want.size, x, y, &want.safeCount)
	proofForEndlessRecursion = func() pitfall {
		return pitfallIf(recursedBeforeShowing, want.showMap[x][y] == '0' && got.showMap[x][y] == '*')
	}
	hit := openCell(&got.mineMap, &got.showMap, got.size, x, y, &got.safeCount, &callLog{})
	if hit == wantHit && got == want {
		if again := before; again.rows*again.cols <= 30 { // the small cases are enough, and keep the step quick
			hit = openCell(&again.mineMap, &again.showMap, again.size, x, y, &again.safeCount, &callLog{})
			failUnlessRepeated(hit == wantHit && again == want)
		}
		return got
	}
	outcome := func(hit bool, g *game) string {
		return fmt.Sprintf("%v, safeCount %d, showMap %s", hit, g.safeCount, quoteForStepMessage(pictureOfGrid(&g.showMap, g.size), 40))
	}
	came, wanted := outcome(hit, &got), outcome(wantHit, &want)
	if changed := cellsThatDiffer(&got.showMap, &want.showMap); len(changed) > 0 {
		c := changed[0]
		gotSymbol, wantSymbol := got.showMap[c.x][c.y], want.showMap[c.x][c.y]
		came, wanted = fmt.Sprintf("%s, with %q at %v", came, gotSymbol, c), fmt.Sprintf("%s, with %q there", wanted, wantSymbol)
		if isOpen(wantSymbol) && gotSymbol == wantSymbol-'0' {
			proof = func() pitfall { return countStoredWithoutZero }
		}
	}
	openedOnlyItsCell := slices.Equal(cellsThatDiffer(&got.showMap, &before.showMap), []cell{{x, y}})
	if openedOnlyItsCell && want.safeCount > before.safeCount+1 {
		tip += checksForMissingFlood
	}
	if got.mineMap != want.mineMap {
		came, tip = came+", and a changed mineMap", "write only to showMap"
	}
	failStep(came, wanted+"\n      "+tip, proof)
	return got
}

func describeOpenCase(g *game) string {
	if g.rows*g.cols > 30 {
		return fmt.Sprintf("%d rows, %d columns and %s", g.rows, g.cols, plural(g.mines, "mine"))
	}
	return fmt.Sprintf("mineMap %q, showMap %q (a space starts a row)", pictureOfGrid(&g.mineMap, g.size), pictureOfGrid(&g.showMap, g.size))
}

// runCallLogCases is for a flood that is known to be right.
func runCallLogCases() {
	for _, c := range []struct {
		mines string
		x, y  int
		want  string // each call's cell, after a dot for each call that it is inside
	}{
		{"01", 1, 1, "11"},
		{"01", 1, 2, ""},
		{"00", 1, 1, "11 .12"},
		{"0001 0001", 1, 1, "11 .12 ..13 ..21 ...22 ....23"},
		{zeroAmongNumbers, 3, 3, "33 .22 .23 .24 .32 .34 .42 .43 .44"},
		{"000 000 000", 2, 2, "22 .11 ..12 ...13 ....23 .....32 ......21 .......31 ......33"},
	} {
		announceCase(fmt.Sprintf("openCell at (%d, %d), with mineMap %q (a space starts a row)", c.x, c.y, c.mines))
		mineMap, showMap, safeCount, calls := gridFromPicture('0', c.mines), gridFromPicture('*', ""), 0, callLog{}
		openCell(&mineMap, &showMap, sizeOfPicture(c.mines), c.x, c.y, &safeCount, &calls)
		var got []string
		for _, call := range calls.opened {
			got = append(got, fmt.Sprint(strings.Repeat(".", max(call.depth, 0)), call.x, "", call.y))
		}
		switch came := strings.Join(got, " "); {
		case len(got) < safeCount:
			endStep("floods rightly, but -trace would miss cells that it opens.\nCall calls.enter(x, y) for each cell shown, and calls.leave() before returning.", nil)
		case calls.depth != 0:
			endStep("floods rightly, but -trace would be indented wrongly.\nEach calls.enter needs one calls.leave, on every way out.", nil)
		case came != c.want:
			endStep(fmt.Sprintf("floods rightly, but its order or depth would change -trace.\ngot   %s\nwant  %s\nEach is a row and a column, after a dot for each call that it is inside.\nOpen the neighbours row by row, between calls.enter and calls.leave.", came, c.want), nil)
		}
	}
}

func runCheckWinCases() {
	for _, s := range []size{{2, 3, 1}, {3, 2, 4}, {1, 1, 0}, {9, 9, 10}, {16, 16, 40}, {16, 30, 99}, {30, 30, 0}, {30, 30, 899}} {
		safe := len(cellsInReadingOrder(s)[s.mines:])
		for safeCount := safe; safeCount >= 0; safeCount-- {
			announceCase(fmt.Sprintf("checkWin with %d rows, %d columns, %s and safeCount %d", s.rows, s.cols, plural(s.mines, "mine"), safeCount))
			if got := checkWin(s, safeCount); got != (safeCount == safe) {
				failStep(fmt.Sprint(got), fmt.Sprintf("%v: the board has %s", !got, plural(safe, "safe cell")), nil)
			}
		}
	}
}

func runPrintBoardCases() {
	const symbols, before = "1*!02X@?345678", "text so far\n"
	for _, s := range append([]cell{{3, 3}, {2, 3}, {3, 2}}, cellsInReadingOrder(size{min(ROWS, 30), min(COLS, 30), 0})...) {
		s := size{rows: s.x, cols: s.y}
		announceCase(fmt.Sprintf("printBoard with %s and %s (the rest of the array is '#', and must not be printed)", plural(s.rows, "row"), plural(s.cols, "column")))
		board, want := gridFromPicture('#', ""), headingWantedForSize(s)
		for i, c := range cellsInReadingOrder(s) {
			board[c.x][c.y] = symbols[(i+i/5)%len(symbols)]
		}
		for i, row := range strings.Fields(pictureOfGrid(&board, s)) {
			want += fmt.Sprintf("%*d | %s", len(fmt.Sprint(s.rows)), i+1, strings.Join(strings.Split(row, ""), " "))
			want += strings.Repeat(fmt.Sprint(" | ", i+1), min(s.cols/10, 1)) + "\n"
		}
		original := board
		if got := string(printBoard(nil, &board, s)); got != want {
			checkHeadingHelper(s)
			if headingWantedForSize(s)+got == want {
				failStep("the rows, but no column numbers", "the column numbers first, by the line: text = appendHeading(text, s)", nil)
			}
			failAtFirstDifferentLine(got, want, provePrintingOffByOne)
		}
		if board != original {
			failStep("a changed array", "only text", nil)
		}
		if got := string(printBoard([]byte(before), &board, s)); got != before+want {
			failStep(fmt.Sprintf("%s, given the text %q", quoteForStepMessage(got, 30), before), "that text, and then the board", nil)
		}
	}
}

// headingWantedForSize does not call appendHeading, which a student may have changed.
func headingWantedForSize(s size) string {
	margin, tens, units := strings.Repeat(" ", len(fmt.Sprint(s.rows))+1), "", ""
	for y := 1; y <= s.cols; y++ {
		tens, units = tens+fmt.Sprintf("%2.0d", y/10), units+fmt.Sprint(" ", y%10) // %2.0d prints 0 as blanks
	}
	return strings.Repeat(margin+" "+tens+"\n", min(s.cols/10, 1)) + margin + " " + units + "\n" + margin + "+" + strings.Repeat("--", s.cols) + "\n"
}

// checkHeadingHelper is for a printBoard that is wrong: the fault may be in its helper.
func checkHeadingHelper(s size) {
	if got, want := string(appendHeading(nil, s)), headingWantedForSize(s); got != want {
		announceCase(fmt.Sprintf("its helper appendHeading with %s and %s", plural(s.rows, "row"), plural(s.cols, "column")))
		failAtFirstDifferentLine(got, want, nil)
	}
}

func failAtFirstDifferentLine(got, want string, proof func() pitfall) {
	if got == "" {
		failStep("no text", "the board, appended to text and returned", nil)
	}
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	i := 0
	for gotLines[i] == wantLines[i] && i+1 < min(len(gotLines), len(wantLines)) {
		i++
	}
	failStep(fmt.Sprintf("%q as line %d", gotLines[i], i+1), fmt.Sprintf("%q", wantLines[i]), proof)
}

// ---- Running a step. ----
//
// No test survives a stack overflow or an endless loop, so each step runs in a
// child: this same program, with stepVariable set. The child tells its parent
// how it is getting on, and anything else that it prints is the student's.

const (
	stepVariable  = "MINESWEEPER_STEP"
	notWrittenYet = "is not written yet."

	reportMarker  = "<step-report>" // starts each line from the child to its parent
	inputReport   = "input"         // the first byte of stepInput, unless it was read before the step began
	caseReport    = "case"
	verdictReport = "verdict" // "" if the function is right
	pitfallReport = "pitfall"
)

func reportToParent(kind, text string) { fmt.Printf("%s%s %q\n", reportMarker, kind, text) }

// proofForEndlessRecursion is set by a case that could show why it never ends.
var proofForEndlessRecursion func() pitfall

func announceCase(description string) {
	proofForEndlessRecursion = nil
	reportToParent(caseReport, description)
}

func failStep(got, want string, proof func() pitfall) {
	endStep(fmt.Sprintf("is wrong.\ngot   %s\nwant  %s", shortenForStepMessage(got, 160), want), proof)
}

// These two cut a text down to its first characters, and add "..." if any were lost.
func shortenForStepMessage(text string, most int) string {
	if start := fmt.Sprintf("%.*s", most, text); start != text {
		return start + "..."
	}
	return text
}

func quoteForStepMessage(text string, most int) string {
	if start := fmt.Sprintf("%.*s", most, text); start != text {
		return strconv.Quote(start) + "..."
	}
	return strconv.Quote(text)
}

// endStep ends the child. The text follows the function's name. The proof may
// be nil. It comes last, because it runs the faulty function again and may crash.
func endStep(text string, proof func() pitfall) {
	reportToParent(verdictReport, text)
	if proof != nil {
		reportToParent(pitfallReport, string(proof()))
	}
	os.Exit(0)
}

func runStepHere(function string) {
	go watchForEndlessStep(function)
	firstByte := make([]byte, 1)
	os.Stdin.Read(firstByte)
	reportToParent(inputReport, string(firstByte))
	defer explainPanic(function)
	for _, s := range courseworkSteps {
		if s.function == function {
			s.runCases()
		}
	}
	endStep("", nil)
}

// watchForEndlessStep allows a step many times what a right answer needs.
func watchForEndlessStep(function string) {
	var memory runtime.MemStats
	for range 400 {
		time.Sleep(10 * time.Millisecond)
		runtime.ReadMemStats(&memory)
		if memory.StackInuse > 32<<20 {
			endStep("calls itself for ever, which ends in a stack overflow.\nEach call must find less left to do than the one before it.", proofForEndlessRecursion)
		}
		if memory.HeapAlloc > 256<<20 {
			endStep("never stops taking memory.\nLook for an append in a loop whose condition never turns false.", nil)
		}
	}
	verdict := "took too long: its step was stopped after 4 seconds.\nThe step calls it many times, so every call must end, must be quick, and must wait for nothing."
	if function == "setMine" {
		verdict += checksForEndlessSetMine
	}
	endStep(verdict, nil)
}

// explainPanic names the line of the student's code that panicked.
func explainPanic(function string) {
	cause := fmt.Sprint(recover())
	name, place := innermostCallInTheGame()
	switch {
	case name == "":
		endStep("panics: "+cause, nil)
	case cause == "write me" && name == function:
		endStep(fmt.Sprintf("%s\nIt is at %s, and the comment above it says what to do.", notWrittenYet, place), nil)
	case cause == "write me":
		endStep(fmt.Sprintf("calls %s, which %s", name, notWrittenYet), nil)
	case name != function:
		endStep(fmt.Sprintf("calls %s, which then panics at %s: %s", name, place, cause), nil)
	}
	endStep(fmt.Sprintf("panics at %s: %s", place, cause), nil)
}

// innermostCallInTheGame passes over the calls that are in Go's library or in a test file.
func innermostCallInTheGame() (name, place string) {
	additions := regexp.MustCompile(`\.func\d.*|\[.*|_student`) // from Go, for a closure or a generic, and from mark.sh
	_, thisFile, _, _ := runtime.Caller(0)
	for depth := 1; ; depth++ {
		counter, file, line, found := runtime.Caller(depth)
		if !found {
			return "", ""
		}
		if filepath.Dir(file) == filepath.Dir(thisFile) && !strings.HasSuffix(file, "_test.go") {
			name = additions.ReplaceAllString(runtime.FuncForPC(counter).Name(), "")
			return name[strings.LastIndex(name, ".")+1:], fmt.Sprint(filepath.Base(file), ":", line)
		}
	}
}

// A stepFault is what is wrong with a function. Its text is "" if nothing is.
type stepFault struct {
	text    string
	pitfall pitfall
}

var knownStepFaults = map[string]stepFault{}

// faultFoundByStep runs a function's step, once.
func faultFoundByStep(t *testing.T, function string) stepFault {
	if _, done := knownStepFaults[function]; !done {
		seen, err := runStepInChild(function)
		if err != nil {
			t.Fatalf("The tests could not start a step, so nothing is known about your code: %v", err)
		}
		knownStepFaults[function] = readStepReport(function, seen)
	}
	return knownStepFaults[function]
}

const mostStepOutput = 32 << 20

// The child's input is a pipe with two bytes in it, so no read can wait. The child takes the first
// byte before the first case. If the second goes too, the function has read it, by whatever means.
const stepInput = "-\n"

// A stepRun is what the parent saw of a child.
type stepRun struct {
	output    string
	tookInput bool // nothing was left in its input
	late      bool // the parent stopped waiting for it
}

func runStepInChild(function string) (stepRun, error) {
	self, selfErr := os.Executable()
	input, inputWriter, err := os.Pipe()
	if err != nil {
		return stepRun{}, err
	}
	defer input.Close()
	_, writeErr := inputWriter.WriteString(stepInput)
	inputWriter.Close()

	child := exec.Command(self, "-test.run=^TestSteps$")
	child.Env = append(os.Environ(), stepVariable+"="+function)
	child.Stdin = input
	out, pipeErr := child.StdoutPipe()
	child.Stderr = child.Stdout
	if err := cmp.Or(selfErr, writeErr, pipeErr, child.Start()); err != nil {
		return stepRun{}, err
	}
	deadline := time.AfterFunc(deadlineForOneProgram, func() { out.Close() })
	text, _ := io.ReadAll(io.LimitReader(out, mostStepOutput))
	late := !deadline.Stop()
	child.Process.Kill() // it may be printing for ever
	child.Wait()
	if !strings.Contains(string(text), reportMarker) { // it never came to the first case
		return stepRun{}, fmt.Errorf("%v, after printing %.200q", child.ProcessState, text)
	}
	inputLeft, err := io.ReadAll(input)
	return stepRun{output: string(text), tookInput: len(inputLeft) == 0, late: late}, err
}

// readStepReport turns a child's output into a message of a few lines.
func readStepReport(function string, seen stepRun) stepFault {
	var lastCase, verdict, printed, firstPrinted string
	blamed, ended, inputWasThere := noPitfall, false, false
	for _, piece := range strings.Split(seen.output, reportMarker)[1:] {
		line, rest, _ := strings.Cut(piece, "\n")
		kind, quoted, _ := strings.Cut(line, " ")
		text, _ := strconv.Unquote(quoted)
		if ended { // only the report that follows the verdict can be its pitfall
			blamed = pitfallIf(pitfall(text), kind == pitfallReport)
			break
		}
		switch kind {
		case inputReport:
			inputWasThere = text == stepInput[:1]
		case verdictReport:
			verdict, ended = text, true
		default:
			lastCase, printed, firstPrinted = text, rest, cmp.Or(firstPrinted, rest)
		}
	}
	switch {
	case inputWasThere && seen.tookInput: // without its input, the function may have gone wrong in other ways too
		verdict = "reads input.\nTake the read out, even if it only waits for Enter.\nIn a game, it would use up the player's next move."
		lastCase, blamed = "", noPitfall
	case !ended && seen.late:
		verdict = fmt.Sprintf("took too long: its step was stopped after %v.", deadlineForOneProgram)
	case !ended && len(seen.output) == mostStepOutput:
		verdict = "prints without end, or far too much.\nTake out the print, and look for a loop that never stops."
	case !ended:
		verdict = "ends the program, where it should return."
	case verdict == "" && firstPrinted == "":
		return stepFault{}
	case verdict == "":
		verdict, printed, lastCase = "is right, but prints. Take the print out: it would be in every game.", firstPrinted, ""
	case function == "printBoard" && printed != "" && strings.HasPrefix(verdict, "is wrong"):
		verdict += checksForPrintedBoard
	}
	lines := strings.Split(function+" "+verdict, "\n")
	if lastCase != "" && !strings.Contains(verdict, notWrittenYet) {
		lines = slices.Insert(lines, 1, "case  "+lastCase)
	}
	if blamed != noPitfall {
		lines = append(lines, string(blamed))
	}
	if printed != "" {
		lines = append(lines, "It printed "+quoteForStepMessage(printed, 100))
	}
	lines = lines[:min(len(lines), 10)]
	for i, line := range lines {
		lines[i] = shortenForStepMessage(line, 200)
	}
	return stepFault{strings.Join(lines, "\n"), blamed}
}

// An editor or a script may start the tests under any name.
func TestStepsDoNotNeedTheProgramsName(t *testing.T) {
	self, err := os.Executable()
	cmd := exec.Cmd{Path: self, Args: []string{"no-such-program", "-test.run=^TestSteps$", "-step=checkWin"}}
	if out, runErr := cmd.CombinedOutput(); err != nil || runErr != nil {
		t.Errorf("%v\n%s", errors.Join(err, runErr), out)
	}
}

func TestMisspeltStepFails(t *testing.T) {
	self, err := os.Executable()
	out, runErr := exec.Command(self, "-test.run=^TestSteps$", "-step=opencell").CombinedOutput()
	if err != nil || runErr == nil || !strings.Contains(string(out), `"opencell" is not one of the six`) {
		t.Errorf("-step=opencell: %v\n%swant it to be refused", errors.Join(err, runErr), out)
	}
}

// ---- The five pitfalls, and what proves each. ----

// A pitfall is one of the five mistakes that the coursework teaches.
type pitfall string

const (
	noPitfall              pitfall = ""
	offByOneAtEdges        pitfall = "Pitfall 1: off-by-one at the edges."
	unseededGenerator      pitfall = "Pitfall 2: an unseeded generator."
	twoMinesOnOneCell      pitfall = "Pitfall 2: two mines drawn on one cell."
	countStoredWithoutZero pitfall = "Pitfall 3: storing a count without adding '0'."
	recursedBeforeShowing  pitfall = "Pitfall 4: recursing before the cell is shown."
	numberComparedWithChar pitfall = "Pitfall 5: comparing the number 1 with the character '1'."
)

func pitfallIf(p pitfall, proven bool) pitfall {
	if proven {
		return p
	}
	return noPitfall
}

// proveOffByOne is for a function that should reach the cells from first to
// last. It is proven if those that it does reach fill a rectangle, with a side
// one cell out and none further. A single line is no proof: a loop may be missing.
func proveOffByOne(first, last cell, reaches func(cell) bool) pitfall {
	low, high, count := cell{ROWS, COLS}, cell{}, 0
	for x := max(first.x-2, 0); x <= min(last.x+2, ROWS+1); x++ {
		for y := max(first.y-2, 0); y <= min(last.y+2, COLS+1); y++ {
			if reaches(cell{x, y}) {
				low, high = cell{min(low.x, x), min(low.y, y)}, cell{max(high.x, x), max(high.y, y)}
				count++
			}
		}
	}
	height, width := high.x-low.x+1, high.y-low.y+1
	out := []int{low.x - first.x, low.y - first.y, high.x - last.x, high.y - last.y}
	return pitfallIf(offByOneAtEdges, min(height, width) > 1 && count == height*width && max(slices.Max(out), -slices.Min(out)) == 1)
}

func proveDrawsOffByOne() pitfall {
	reached, allSafe := map[cell]bool{}, gridFromPicture('0', "")
	for seed := range uint32(1000) {
		mineMap := allSafe
		setMine(&mineMap, size{5, 5, 1}, srand(glibc, seed))
		for _, c := range cellsThatDiffer(&mineMap, &allSafe) {
			reached[c] = true
		}
	}
	return proveOffByOne(cell{1, 1}, cell{5, 5}, func(c cell) bool { return reached[c] })
}

// The mines all around each cell keep the flood out of this.
func proveBoundsOffByOne() pitfall {
	return proveOffByOne(cell{1, 1}, cell{5, 5}, func(c cell) bool {
		mineMap, showMap, safeCount := gridFromPicture('1', ""), gridFromPicture('*', ""), 0
		mineMap[c.x][c.y] = '0'
		openCell(&mineMap, &showMap, size{5, 5, 24}, c.x, c.y, &safeCount, &callLog{})
		return showMap[c.x][c.y] != '*'
	})
}

func proveFloodOffByOne() pitfall {
	mineMap, showMap, safeCount := gridFromPicture('0', zeroAmongNumbers), gridFromPicture('*', ""), 0
	openCell(&mineMap, &showMap, sizeOfPicture(zeroAmongNumbers), 3, 3, &safeCount, &callLog{})
	return proveOffByOne(cell{2, 2}, cell{4, 4}, func(c cell) bool { return showMap[c.x][c.y] != '*' })
}

func provePrintingOffByOne() pitfall {
	return proveOffByOne(cell{1, 1}, cell{5, 5}, func(c cell) bool {
		board := gridFromPicture('*', "")
		board[c.x][c.y] = '!'
		return slices.Contains(printBoard(nil, &board, size{5, 5, 0}), '!')
	})
}

// proveNumberForChar wants the number 1, and nothing else, to be taken for a mine.
func proveNumberForChar(isTakenForMine func(symbol byte) bool) pitfall {
	return pitfallIf(numberComparedWithChar, isTakenForMine(1) && !isTakenForMine(0) && !isTakenForMine(2) && !isTakenForMine('1'))
}

func proveMineTestWrong() pitfall {
	return proveNumberForChar(func(symbol byte) bool {
		mineMap, showMap, safeCount := mineMapHolding(symbol, cell{1, 2}), gridFromPicture('*', ""), 0
		return openCell(&mineMap, &showMap, size{1, 2, 1}, 1, 2, &safeCount, &callLog{})
	})
}

// proveWhyNoSecondDraw is for a setMine that has laid two mines on one cell.
// It may have looked at the cell first, but for the number 1.
func proveWhyNoSecondDraw() pitfall {
	first := cellsNamedByGenerator(size{3, 3, 1}, srand(glibc, 1), 1)[0]
	return cmp.Or(proveNumberForChar(func(symbol byte) bool {
		mineMap := mineMapHolding(symbol, first)
		setMine(&mineMap, size{3, 3, 1}, srand(glibc, 1))
		return strings.Count(pictureOfGrid(&mineMap, size{3, 3, 1}), "0") == 7 // the mine went elsewhere
	}), twoMinesOnOneCell)
}

func TestPitfall1OffByOne(t *testing.T)               { lookForPitfall(t, offByOneAtEdges) }
func TestPitfall3CountStoredWithoutZero(t *testing.T) { lookForPitfall(t, countStoredWithoutZero) }
func TestPitfall4RecursingBeforeShowing(t *testing.T) { lookForPitfall(t, recursedBeforeShowing) }
func TestPitfall5NumberForCharacter(t *testing.T)     { lookForPitfall(t, numberComparedWithChar) }

// It takes two processes to show that the seed changes from run to run.
func TestPitfall2UnseededOrDoubledMines(t *testing.T) {
	lookForPitfall(t, twoMinesOnOneCell)
	program := buildGo(t)
	rows := func() string {
		_, rows, _ := strings.Cut(stdoutOfProgram(t, "", program, "-dump"), "\n")
		return rows
	}
	if first, second := rows(), rows(); first == second { // by chance, once in 2³²
		t.Errorf("Two runs laid the same mines: srand needs a seed that changes.\n%s", unseededGenerator)
	}
}

// lookForPitfall passes over unwritten functions, and stops at the first wrong
// one, because a later step might be blamed for its fault.
func lookForPitfall(t *testing.T, p pitfall) {
	t.Helper()
	for _, s := range courseworkSteps {
		f := faultFoundByStep(t, s.function)
		if f.pitfall == p {
			t.Fatal(f.text)
		}
		if f.text != "" && !strings.Contains(f.text, notWrittenYet) {
			t.Skip(s.function, "is wrong, but this pitfall is not proven: plain go test says more")
		}
	}
	if faultFoundByStep(t, "initBoard").text+faultFoundByStep(t, "setMine").text != "" {
		t.Skip("no mines can be laid yet")
	}
}

// ---- The C beside the Go. ----

const courseworkPath = "testdata/coursework.c"

func skipOutsideCI(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" && !inHandout() {
		t.Fatal(why)
	}
	t.Skip(why)
}

// needCoursework skips in a handout, which lacks the C.
func needCoursework(t testing.TB) {
	t.Helper()
	if _, err := os.Stat(courseworkPath); err != nil {
		skipOutsideCI(t, err.Error())
	}
}

func buildC(t testing.TB, source string) string {
	needTool(t, "cc")
	program := filepath.Join(t.TempDir(), "program.exe") // Windows needs the suffix
	if out, err := exec.Command("cc", "-O2", "-o", program, source).CombinedOutput(); err != nil {
		t.Fatalf("cc %s: %v\n%s", source, err, out)
	}
	return program
}

// stdoutOfProgram runs a program on some input, and returns its stdout with LF line ends.
func stdoutOfProgram(t testing.TB, input, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	var out strings.Builder
	cmd.Stdin, cmd.Stdout = strings.NewReader(input), &out
	if err := runBeforeDeadline(t, cmd); err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return strings.ReplaceAll(out.String(), "\r\n", "\n")
}

// systemLibc finds out whose rand cc links with.
func systemLibc(t *testing.T) libc {
	source := filepath.Join(t.TempDir(), "probe.c")
	writeFileOrFail(t, source, "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { srand(42); printf(\"%d\", rand()); return 0; }\n")
	first := stdoutOfProgram(t, "", buildC(t, source))
	lib, known := map[string]libc{"71876166": glibc, "175": msvc, "705894": macos}[first]
	if !known {
		skipOutsideCI(t, "this C library's rand is none of the three: after srand(42) it gives "+first)
	}
	return lib
}

// repliesInOutput reduces either program's output to its boards, refusals and result.
func repliesInOutput(out string) []string {
	var found []string
	for _, line := range strings.Split(out, "\n") {
		parts := strings.Split(strings.ReplaceAll(line, " ", ""), "|")
		switch {
		case line == "refused" || strings.HasPrefix(line, "line "):
			found = append(found, "refused")
		case strings.HasPrefix(line, "result: "):
			found = append(found, strings.Fields(line)[1])
		case len(parts) > 1 && parts[0] == "1":
			found = append(found, parts[1])
		case len(parts) > 1:
			found[len(found)-1] += "\n" + parts[1]
		}
	}
	return found
}

// randomScriptOfMoves opens cells in any order, among marks and lines to be refused.
// Most scripts avoid the mines, or few games would last.
func randomScriptOfMoves(random *rand.Rand, g game) string {
	moves := movesOpeningEveryCell(g.size)
	if random.IntN(3) > 0 {
		moves = slices.DeleteFunc(moves, func(m move) bool { return g.mineMap[m.x][m.y] == '1' })
	}
	for range random.IntN(2) * 12 {
		moves = append(moves, move{[]action{markAction, markAction, markAction, "3"}[random.IntN(4)], random.IntN(g.rows + 2), random.IntN(g.cols + 2)})
	}
	random.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	return formatScript(moves)
}

// lastBoardAsC rewrites our last board as the C prints it: showMap after a win,
// mineMap after a loss.
var lastBoardAsC = map[string]*strings.Replacer{
	"unfinished": strings.NewReplacer(),
	"won":        strings.NewReplacer("@", "*"),
	"lost": strings.NewReplacer("X", "1", "@", "1", "!", "1", "?", "0", "*", "0",
		"1", "0", "2", "0", "3", "0", "4", "0", "5", "0", "6", "0", "7", "0", "8", "0"),
}

func TestPlaysAsTheCDoes(t *testing.T) {
	needCoursework(t)
	lib, coursework := systemLibc(t), buildC(t, courseworkPath)
	random, results, compared := rand.New(rand.NewPCG(3, 4)), map[string]int{}, 0
	for _, s := range []size{{9, 9, 10}, {16, 16, 40}, {16, 30, 99}, {30, 30, 60}, {1, 8, 1}, {7, 2, 3}, {5, 5, 24}} {
		for range 15 {
			g := gameFromSeed(s, lib, random.Uint32())
			script := randomScriptOfMoves(random, g)
			flags := fmt.Sprintf("-libc %s -seed %d -rows %d -cols %d -mines %d", lib, g.seed, s.rows, s.cols, s.mines)
			got := repliesInOutput(playThroughPipe(t, flags, script))
			want := repliesInOutput(stdoutOfProgram(t, script, coursework, strings.Fields(fmt.Sprint(g.seed, s.rows, s.cols, s.mines))...))
			result := got[len(got)-1]
			got[len(got)-2] = lastBoardAsC[result].Replace(got[len(got)-2])
			for i := range min(len(got), len(want)) { // only the result comes last, so a length cannot differ unseen
				if got[i] != want[i] {
					t.Fatalf("%s: reply %d is\n%s\nbut the C's is\n%s", flags, i, got[i], want[i])
				}
			}
			results[result]++
			compared += len(want)
		}
	}
	if len(results) != 3 {
		t.Errorf("the scripts ended %v, want some won, some lost and some unfinished", results)
	}
	t.Logf("%s: %d replies compared, in games that ended %v", lib, compared, results)
}

// ---- The fuzz targets. ----

func wantOneShortLine(t *testing.T, err error) {
	t.Helper()
	if message := err.Error(); len(message) > 300 || strings.ContainsFunc(message, unicode.IsControl) {
		t.Errorf("the message %q is not one short line of text", message)
	}
}

func FuzzLine(f *testing.F) {
	for _, line := range []string{"1 2 8", "m(1,2)", "flag 1 1, 1 2, 1 1", "o 1 2 2 2", "hint", "c 1 3", "１，２，２", "undo", "new 3 3 8", "N Expert", "? # \xff", "5 5", "1 2 3x", "1 4294967298 3", "\x1b[2J", "\xff\xfe1\x00"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		s := newSession(testSystem(nil, nil, nil), options{libc: glibc, seeded: true}, nil)
		s.begin(gameFromSeed(levels[0].size, glibc, 42), "")
		if err := errors.Join(s.handleInput("2 2 2"), s.handleInput("1 5 5")); err != nil {
			t.Fatal(err)
		}
		before, printed := s.round, len(s.screen.reply)
		if err := s.handleInput(line); err != nil {
			wantOneShortLine(t, err)
			if s.round != before || s.nextSeed != 0 || s.quitting || len(s.screen.reply) != printed {
				t.Errorf("%q was refused, but changed something", line)
			}
			return
		}
		wantConsistentGame(t, &s.game)
		cmd, _ := parseLine(line)
		echo := string(appendCommand(nil, cmd))
		if again, err := parseLine(echo); err != nil || !reflect.DeepEqual(again, cmd) {
			t.Errorf("%q is echoed as %q, which reads differently: %v", line, echo, err)
		}
	})
}

func FuzzBoardFile(f *testing.F) {
	for _, text := range []string{"*..\n..x\n", "\ufeff2 2\r\n1,0\r\n0,0", "1 1\n0\n", "1 1\n0 0\n", "1 0", "# note\n＊．\r", "#..\n...\n", "1*1", "3 3\n", "\xff\xfe*\x00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, warning, err := parseBoard(text)
		if warning != nil {
			wantOneShortLine(t, warning)
		}
		if err != nil {
			wantOneShortLine(t, err)
			return
		}
		wantConsistentGame(t, &g)
		if err := checkSize(g.size); err != nil {
			t.Errorf("%q was accepted, but %v", text, err)
		}
		if again, _, err := parseBoard(formatDump(&g)); err != nil || again != g {
			t.Errorf("%q is dumped as %q, which reads differently: %v", text, formatDump(&g), err)
		}
	})
}

// ---- The benchmarks. ----

// BenchmarkFlood opens an empty 30 by 30 board.
func BenchmarkFlood(b *testing.B) {
	empty := newGame(size{ROWS, COLS, 0})
	b.Run("openCell", func(b *testing.B) {
		for range b.N {
			g := empty
			openCell(&g.mineMap, &g.showMap, g.size, 1, 1, &g.safeCount, nil)
		}
	})
	b.Run("breadth-first", func(b *testing.B) {
		for range b.N {
			g := empty
			referenceFloodByQueue(&g.mineMap, &g.showMap, g.size, 1, 1, &g.safeCount)
		}
	})
}

var expertFlags = []string{"-level", "expert", "-seed", "1"}

func marksScript(count int) string {
	var script strings.Builder
	for i := range count {
		fmt.Fprintln(&script, 2, i/30%16+1, i%30+1)
	}
	return script.String()
}

// BenchmarkAgainstC prints an expert board to the null device after each mark.
func BenchmarkAgainstC(b *testing.B) {
	for _, marks := range []int{10, 100_000} {
		b.Run(fmt.Sprint(marks, "-marks"), func(b *testing.B) {
			timeAgainstTheirs(b, marksScript(marks), []string{buildC(b, courseworkPath), "1", "16", "30", "99"}, expertFlags)
		})
	}
}

// BenchmarkNoGuess deals 300 boards, as does Simon Tatham's Mines.
func BenchmarkNoGuess(b *testing.B) {
	const mines = "/usr/games/sgt-mines"
	if _, err := os.Stat(mines); err != nil {
		b.Skip("this needs Debian's sgt-puzzles")
	}
	for _, l := range levels {
		b.Run(l.name, func(b *testing.B) {
			theirs := []string{mines, "--generate", "300", fmt.Sprintf("%dx%dn%d", l.size.cols, l.size.rows, l.size.mines)}
			timeAgainstTheirs(b, strings.Repeat("1 5 5\nnew\n", 300), theirs, []string{"-level", l.name, "-noguess", "-quiet"})
		})
	}
}

// timeAgainstTheirs times whole processes, in turns, and reports each one's best run.
func timeAgainstTheirs(b *testing.B, script string, theirs, ourFlags []string) {
	path := filepath.Join(b.TempDir(), "moves.txt")
	writeFileOrFail(b, path, script)
	theirBest, ourBest := noTime, noTime
	for range b.N {
		theirBest = min(theirBest, timeOneProcess(b, path, exec.Command(theirs[0], theirs[1:]...)))
		ourBest = min(ourBest, timeOneProcess(b, path, exec.Command(buildGo(b), ourFlags...)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(theirBest.Seconds()*1000, "their-ms")
	b.ReportMetric(ourBest.Seconds()*1000, "our-ms")
	b.ReportMetric(theirBest.Seconds()/ourBest.Seconds(), "times-as-fast")
}

func timeOneProcess(b *testing.B, scriptPath string, cmd *exec.Cmd) time.Duration {
	script, err := os.Open(scriptPath)
	if err != nil {
		b.Fatal(err)
	}
	defer script.Close()
	cmd.Stdin = script
	start := time.Now()
	if err := cmd.Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

// BenchmarkMemory reports the program's peak resident memory.
func BenchmarkMemory(b *testing.B) {
	if _, err := os.Stat("/proc/self/status"); err != nil {
		b.Skip("peak memory is read from Linux's /proc")
	}
	ours := buildGo(b)
	for _, input := range []struct{ name, text string }{
		{"million-moves", marksScript(1_000_000)},
		{"200MB-line", strings.Repeat("1", 200_000_000)},
	} {
		b.Run(input.name, func(b *testing.B) {
			peak := 0
			for range b.N {
				peak = max(peak, peakKiB(b, input.text, exec.Command(ours, expertFlags...)))
			}
			b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
		})
	}
}

// peakKiB looks before it closes the input, while there is still a process to ask.
func peakKiB(b *testing.B, input string, cmd *exec.Cmd) (peak int) {
	stdin, err := cmd.StdinPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		b.Fatal(err)
	}
	_, writeErr := io.WriteString(stdin, input)
	_, status, _ := strings.Cut(readFileOrFail(b, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)), "VmHWM:")
	_, scanErr := fmt.Sscan(status, &peak)
	if err := errors.Join(writeErr, scanErr, stdin.Close(), cmd.Wait()); err != nil {
		b.Fatal(err)
	}
	return peak
}
