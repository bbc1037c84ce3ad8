// The tests. The first checks the coursework's six functions, a step at a time.
// Later sections have the rules, what is read and printed, the README, the
// exercises, the C beside the Go, the fuzz targets and the benchmarks.

package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"runtime/debug"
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

// A step checks one function. Its check calls try before each case, and wrong
// at the first fault. No check uses a function from a later step.
type step struct {
	function string
	check    func()
}

var steps = []step{
	{"initBoard", checkInitBoard},
	{"setMine", checkSetMine},
	{"countMineNum", checkCountMineNum},
	{"openCell", checkOpenCell},
	{"checkWin", checkCheckWin},
	{"printBoard", checkPrintBoard},
}

// A pitfall is one of the five mistakes that the coursework teaches.
type pitfall string

const (
	noPitfall     pitfall = ""
	offByOne      pitfall = "Pitfall 1: off-by-one at the edges."
	unseeded      pitfall = "Pitfall 2: an unseeded generator."
	doubledMine   pitfall = "Pitfall 2: two mines drawn on one cell."
	bareCount     pitfall = "Pitfall 3: storing a count without adding '0'."
	recursedFirst pitfall = "Pitfall 4: recursing before the cell is shown."
	numberForChar pitfall = "Pitfall 5: comparing the number 1 with the character '1'."
)

// TestSteps names the first function that is unwritten or wrong. It is the
// first test, and stops the others, which could only bury its message.
func TestSteps(t *testing.T) {
	if function := os.Getenv(stepVariable); function != "" {
		runStepHere(function)
	}
	for i, s := range steps {
		if f := faultIn(s.function); f.text != "" {
			flag.Set("test.failfast", "true")
			t.Fatalf("Step %d of %d: %s", i+1, len(steps), f.text)
		}
	}
}

func checkInitBoard() {
	for _, c := range []struct{ before, fill byte }{{0, '*'}, {'?', '0'}, {'1', '*'}, {'*', '.'}} {
		try(fmt.Sprintf("initBoard(&board, %q) on an array full of %q", c.fill, c.before))
		board, want := gridOf(c.before, ""), gridOf(c.fill, "")
		initBoard(&board, c.fill)
		missed := differences(&board, &want)
		if len(missed) == 0 {
			continue
		}
		atEdges := !slices.ContainsFunc(missed, func(c cell) bool { return min(c.x, c.y) > 0 && c.x < ROWS && c.y < COLS })
		x, y := missed[0].x, missed[0].y
		wrong(blame(offByOne, atEdges), fmt.Sprintf("board[%d][%d] = %q", x, y, board[x][y]), fmt.Sprintf("%q, from [0][0] to [ROWS+1][COLS+1]", c.fill))
	}
}

// The first boards are square and have one mine, so that each fault has one cause.
func checkSetMine() {
	seen := map[cell]bool{}
	for seed := range uint32(100) {
		seen[minesLaid(size{3, 3, 1}, glibc, seed)[0]] = true
	}
	try("setMine with 3 rows, 3 columns and 1 mine, on 100 seeds")
	if len(seen) == 1 {
		wrong(noPitfall, "the same cell every time", "one chosen by random.rand()")
	}
	if len(seen) == 4 || len(seen) == 6 { // a whole row or column is out of reach
		wrong(offByOne, fmt.Sprintf("mines in only %d of the 9 cells", len(seen)), "all: rand()%n + 1 gives 1 to n")
	}
	for _, s := range []size{{3, 3, 1}, {2, 2, 3}, {3, 3, 8}, {2, 4, 1}, {4, 2, 3}, {2, 3, 0}, {1, 1, 0}, {9, 9, 10}, {16, 30, 99}, {30, 30, 899}} {
		for seed := range uint32(9) {
			lib := libcs[seed%3]
			got, want := minesLaid(s, lib, seed), minesDrawn(s, srand(lib, seed))
			if !slices.Equal(got, want) {
				wrong(noPitfall, fmt.Sprint("mines at ", got), fmt.Sprint("mines at ", want, ": draw the row, then the column, and both again if taken"))
			}
		}
	}
}

// minesLaid runs setMine, and checks all but which cells it chose.
func minesLaid(s size, lib libc, seed uint32) []cell {
	peek := srand(lib, seed)
	try(fmt.Sprintf("setMine with %d rows, %d columns and %s; rand() gives %d, %d, %d...", s.rows, s.cols, plural(s.mines, "mine"), peek.rand(), peek.rand(), peek.rand()))
	mineMap, safe, random := gridOf('0', ""), gridOf('0', ""), srand(lib, seed)
	setMine(&mineMap, s, random)
	mines := differences(&mineMap, &safe)
	for _, c := range mines {
		if got := mineMap[c.x][c.y]; got != '1' {
			wrong(blame(numberForChar, got == 1), fmt.Sprintf("the byte %d at %v", got, c), "the character '1', which is 49")
		}
		if min(c.x, c.y) < 1 || c.x > s.rows || c.y > s.cols {
			inRing := s.rows == s.cols && c.x <= s.rows+1 && c.y <= s.cols+1
			wrong(blame(offByOne, inRing), fmt.Sprint("a mine at ", c, ", off the board"), "row 1 to s.rows, column 1 to s.cols: rand()%n + 1 gives 1 to n")
		}
	}
	draws := drawsBetween(srand(lib, seed), random)
	if len(mines) > 0 && draws == 0 {
		wrong(unseeded, "mines that do not depend on the seed", "mines drawn with random.rand(): it is seeded already, so make no other")
	}
	if len(mines) > 0 && len(mines) < s.mines && draws == 2*s.mines { // it never drew again
		wrong(whyNoSecondDraw(), plural(len(mines), "mine"), fmt.Sprint(s.mines, ": count a mine only if its cell was not '1' yet"))
	}
	if len(mines) != s.mines {
		wrong(noPitfall, plural(len(mines), "mine"), fmt.Sprint(s.mines))
	}
	return mines
}

// drawsBetween returns how many draws bring fresh to where used is, or else 0.
func drawsBetween(fresh, used *generator) int {
	for draws := 1; draws < 100_000; draws++ {
		if fresh.rand(); *fresh == *used {
			return draws
		}
	}
	return 0
}

// whyNoSecondDraw tells a setMine that never looks at a cell from one that looks for
// the number 1, which would keep off a cell that holds it.
func whyNoSecondDraw() pitfall {
	first := minesDrawn(size{3, 3, 1}, srand(glibc, 1))[0]
	mineMap := gridOf('0', "")
	mineMap[first.x][first.y] = 1
	setMine(&mineMap, size{3, 3, 1}, srand(glibc, 1))
	if mineMap[first.x][first.y] == 1 && bytes.Contains(flatten(&mineMap), []byte("1")) {
		return numberForChar
	}
	return doubledMine
}

// minesDrawn returns the first cells that a generator names, in reading order.
func minesDrawn(s size, random *generator) []cell {
	named := map[cell]bool{}
	for len(named) < s.mines {
		named[cell{1 + random.rand()%s.rows, 1 + random.rand()%s.cols}] = true
	}
	return slices.DeleteFunc(everyCell(s), func(c cell) bool { return !named[c] })
}

func checkCountMineNum() {
	count := func(at cell, symbol byte, mines ...cell) int {
		try(fmt.Sprint("countMineNum at ", at, ", with mines at ", mines))
		mineMap := gridOf('0', "")
		for _, c := range mines {
			mineMap[c.x][c.y] = symbol
		}
		before := mineMap
		got := countMineNum(&mineMap, at.x, at.y)
		if mineMap != before {
			wrong(noPitfall, "a changed mineMap", "only a count")
		}
		return got
	}
	if got := count(cell{3, 3}, '1'); got != 0 {
		wrong(noPitfall, fmt.Sprint(got), "0: return a plain number, and mind that a safe cell holds '0', which is 48")
	}
	if count(cell{3, 3}, '1', neighbours(cell{3, 3})...) == 0 {
		looksForNumber := count(cell{3, 3}, 1, neighbours(cell{3, 3})...) > 0
		wrong(blame(numberForChar, looksForNumber), "0", "8: a mine is the character '1', which is 49")
	}
	// Each cell beside (3, 3) comes before the corners: to miss one is to miss a side.
	for i, mine := range []cell{{2, 3}, {3, 2}, {3, 4}, {4, 3}, {1, 3}, {3, 1}, {3, 5}, {5, 3}} {
		if got, want := count(cell{3, 3}, '1', mine), 1-i/4; got != want {
			wrong(blame(offByOne, got == 1-want), fmt.Sprint(got), fmt.Sprint(want, ": look from x-1 to x+1 and y-1 to y+1, both ends included"))
		}
	}
	for i, at := range []cell{{3, 3}, {4, 9}, {20, 12}, {1, 1}, {2, 2}, {1, COLS}, {ROWS, 1}, {ROWS - 1, COLS - 1}, {ROWS, COLS}} {
		round := neighbours(at)
		for pattern := range 1 << len(round) {
			if mines := chosen(round, pattern); count(at, '1', mines...) != len(mines) {
				wrong(blame(offByOne, i > 2), fmt.Sprint(count(at, '1', mines...)), fmt.Sprint(len(mines)))
			}
		}
		others := slices.DeleteFunc(everyCell(size{ROWS, COLS, 0}), func(c cell) bool { return c == at || slices.Contains(round, c) })
		if got := count(at, '1', others...); got != 0 {
			try(fmt.Sprint("countMineNum at ", at, ", with mines everywhere but there and next to it"))
			wrong(noPitfall, fmt.Sprint(got), "0")
		}
	}
	for _, at := range everyCell(size{ROWS, COLS, 0}) {
		if got, want := count(at, '1', neighbours(at)...), len(neighbours(at)); got != want {
			wrong(noPitfall, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

func checkOpenCell() {
	checkOnBoard()
	checkFlood()
	checkCallLog()
}

func checkOnBoard() {
	for c, want := range map[cell]bool{{1, 1}: true, {3, 4}: true, {0, 1}: false, {1, 0}: false, {4, 4}: false, {3, 5}: false} {
		try(fmt.Sprint("its helper onBoard", c, " with 3 rows and 4 columns"))
		if got := onBoard(size{3, 4, 0}, c.x, c.y); got != want {
			wrong(offByOne, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

// The first cases need no recursion, so that each fault has one cause.
func checkFlood() {
	for _, c := range []struct {
		mines, shows string
		x, y         int
		tip          string
	}{
		{"111 101 111", "*** *** ***", 2, 2, "show '0' + the count, add one to *safeCount, and return false"},
		{"01 11", "** **", 1, 1, edgeTip}, {"11 10", "** **", 2, 2, edgeTip},
		{"01", "**", 1, 2, "at a mine, return true and change nothing"},
		{"01", "1*", 1, 1, "leave an open cell alone"},
		{"01", "!*", 1, 1, "leave a marked cell alone"},
		{"01", "*!", 1, 2, "leave a marked cell alone, even a mine"},
		{"001", "***", 1, 2, "only a zero opens its neighbours"},
		{"1", "*", 0, 1, offBoardTip}, {"1", "*", 1, 0, offBoardTip}, {"1", "*", 2, 1, offBoardTip}, {"1", "*", 1, 2, offBoardTip},
		{"000 000 000", "!*! *** !*!", 2, 2, sidesTip},
		{"00", "**", 1, 1, floodTip}, {"0 0", "* *", 2, 1, floodTip},
		{"000 000 000", "*!* !*! *!*", 2, 2, "a zero opens all eight neighbours, the corners too"},
		{"00010", "*****", 1, 1, "the flood goes on from each zero, and stops at a number"},
		{"000", "*!*", 1, 1, "a mark stops the flood"},
	} {
		g := game{size: sizeOf(c.mines), mineMap: gridOf('0', c.mines), showMap: gridOf('*', c.shows), safeCount: strings.Count(c.shows, "1")}
		checkOneOpen(g, c.x, c.y, c.tip)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 300 { // small ones first
		g := game{size: size{rows: 1 + random.IntN(4+i/11%27), cols: 1 + random.IntN(4+i/11%27)}, mineMap: gridOf('0', ""), showMap: gridOf('*', "")}
		if i%100 == 99 {
			g.size = size{ROWS, COLS, 0}
		}
		for range random.IntN(g.rows*g.cols/5 + 1) {
			g.mineMap[1+random.IntN(g.rows)][1+random.IntN(g.cols)] = '1'
			g.showMap[1+random.IntN(g.rows)][1+random.IntN(g.cols)] = "!**"[i%3]
		}
		for range 5 {
			g = checkOneOpen(g, 1+random.IntN(g.rows), 1+random.IntN(g.cols), floodTip)
		}
	}
	checkOneOpen(game{size: size{ROWS, COLS, 0}, mineMap: gridOf('0', ""), showMap: gridOf('*', "")}, ROWS, COLS, floodTip)
}

const (
	edgeTip     = "rows run from 1 to s.rows and columns from 1 to s.cols, both ends included"
	sidesTip    = "a zero opens from x-1 to x+1 and y-1 to y+1, and each cell adds one to *safeCount"
	offBoardTip = "do nothing off the board, which onBoard can tell"
	floodTip    = "a zero opens each hidden neighbour, and each cell shown adds one to *safeCount"
)

// checkOneOpen compares openCell with openBreadthFirst, and returns the game after.
func checkOneOpen(before game, x, y int, tip string) game {
	before.mines = strings.Count(shown(&before.mineMap, before.size), "1")
	try(fmt.Sprintf("openCell at (%d, %d), with %s", x, y, describeArrays(&before)))
	want, got := before, before
	wantHit := onBoard(want.size, x, y) && openBreadthFirst(&want.mineMap, &want.showMap, want.size, x, y, &want.safeCount)
	if want.safeCount > before.safeCount+1 {
		tell(ifOverflow, string(recursedFirst))
	}
	hit := openCell(&got.mineMap, &got.showMap, got.size, x, y, &got.safeCount, &callLog{})
	if hit == wantHit && got == want {
		return got
	}
	outcome := func(hit bool, g *game) string {
		return fmt.Sprintf("%v, safeCount %d, showMap %.40q", hit, g.safeCount, shown(&g.showMap, g.size))
	}
	came, wanted, blamed := outcome(hit, &got), outcome(wantHit, &want), noPitfall
	if changed := differences(&got.showMap, &want.showMap); len(changed) > 0 {
		c := changed[0]
		came, wanted = fmt.Sprintf("%s, with %q at %v", came, got.showMap[c.x][c.y], c), fmt.Sprintf("%s, with %q there", wanted, want.showMap[c.x][c.y])
		oneTooFew := tip == edgeTip && got == before || tip == sidesTip && got.safeCount > 1 && got.showMap[c.x][c.y] == '*'
		oneTooMany := tip == offBoardTip && keepsOffFarCells()
		blamed = cmp.Or(blame(bareCount, got.showMap[c.x][c.y] == want.showMap[c.x][c.y]-'0'), blame(offByOne, oneTooFew || oneTooMany))
	}
	if wantHit && !hit {
		probe := before
		probe.mineMap[x][y] = 1
		blamed = blame(numberForChar, openCell(&probe.mineMap, &probe.showMap, probe.size, x, y, &probe.safeCount, &callLog{}))
	}
	if got.mineMap != want.mineMap {
		came, tip = came+", and a changed mineMap", "write only to showMap"
	}
	wrong(blamed, came, wanted+"\n      "+tip)
	return got
}

// keepsOffFarCells tells a bounds check that is out by one from none at all.
func keepsOffFarCells() bool {
	mineMap, showMap, safeCount := gridOf('0', ""), gridOf('*', ""), 0
	mineMap[5][6] = '1'
	openCell(&mineMap, &showMap, size{1, 1, 0}, 5, 5, &safeCount, &callLog{})
	return safeCount == 0
}

func describeArrays(g *game) string {
	if g.rows*g.cols > 30 {
		return fmt.Sprintf("%d rows, %d columns and %s", g.rows, g.cols, plural(g.mines, "mine"))
	}
	return fmt.Sprintf("mineMap %q, showMap %q (a space starts a row)", shown(&g.mineMap, g.size), shown(&g.showMap, g.size))
}

// checkCallLog is for a flood that is known to be right.
func checkCallLog() {
	for _, c := range []struct {
		mines string
		x, y  int
		want  string // each call's cell, after a dot for each call that it is inside
	}{
		{"01", 1, 1, "11"},
		{"01", 1, 2, ""},
		{"00", 1, 1, "11 .12"},
		{"0001 0001", 1, 1, "11 .12 ..13 ..21 ...22 ....23"},
		{"11111 10001 10001 10001 11111", 3, 3, "33 .22 .23 .24 .32 .34 .42 .43 .44"},
		{"000 000 000", 2, 2, "22 .11 ..12 ...13 ....23 .....32 ......21 .......31 ......33"},
	} {
		try(fmt.Sprintf("openCell at (%d, %d), with mineMap %q (a space starts a row)", c.x, c.y, c.mines))
		mineMap, showMap, safeCount, calls := gridOf('0', c.mines), gridOf('*', ""), 0, callLog{}
		openCell(&mineMap, &showMap, sizeOf(c.mines), c.x, c.y, &safeCount, &calls)
		var got []string
		for _, call := range calls.opened {
			got = append(got, fmt.Sprint(strings.Repeat(".", max(call.depth, 0)), call.x, "", call.y))
		}
		switch came := strings.Join(got, " "); {
		case len(got) < safeCount:
			conclude(noPitfall, "floods rightly, but -trace would miss cells that it opens.\nCall calls.enter(x, y) for each cell shown, and calls.leave() before returning.")
		case calls.depth != 0:
			conclude(noPitfall, "floods rightly, but -trace would be indented wrongly.\nEach calls.enter needs one calls.leave, on every way out.")
		case came != c.want:
			conclude(noPitfall, fmt.Sprintf("floods rightly, but its order or depth would change -trace.\ngot   %s\nwant  %s\nEach is a row and a column, after a dot for each call that it is inside.\nOpen the neighbours row by row, between calls.enter and calls.leave.", came, c.want))
		}
	}
}

func checkCheckWin() {
	for _, s := range []size{{2, 3, 1}, {3, 2, 4}, {1, 1, 0}, {9, 9, 10}, {16, 16, 40}, {16, 30, 99}, {30, 30, 0}, {30, 30, 899}} {
		safe := len(everyCell(s)[s.mines:])
		for safeCount := safe; safeCount >= 0; safeCount-- {
			try(fmt.Sprintf("checkWin with %d rows, %d columns, %s and safeCount %d", s.rows, s.cols, plural(s.mines, "mine"), safeCount))
			if got := checkWin(s, safeCount); got != (safeCount == safe) {
				wrong(noPitfall, fmt.Sprint(got), fmt.Sprintf("%v: the board has %s", !got, plural(safe, "safe cell")))
			}
		}
	}
}

func checkPrintBoard() {
	const symbols, before = "1*!02X@?345678", "text so far\n"
	for _, s := range append([]cell{{3, 3}, {2, 3}, {3, 2}}, everyCell(size{ROWS, COLS, 0})...) {
		s := size{rows: s.x, cols: s.y}
		try(fmt.Sprintf("printBoard with %s and %s, and '#' off the board", plural(s.rows, "row"), plural(s.cols, "column")))
		board, want := gridOf('#', ""), string(appendHeading(nil, s))
		for i, c := range everyCell(s) {
			board[c.x][c.y] = symbols[(i+i/5)%len(symbols)]
		}
		for i, row := range strings.Fields(shown(&board, s)) {
			want += fmt.Sprintf("%*d | %s", len(fmt.Sprint(s.rows)), i+1, strings.Join(strings.Split(row, ""), " "))
			want += strings.Repeat(fmt.Sprint(" | ", i+1), min(s.cols/10, 1)) + "\n"
		}
		original := board
		if got := string(printBoard(nil, &board, s)); got != want {
			wrongText(got, want, s.rows == s.cols)
		}
		if board != original {
			wrong(noPitfall, "a changed array", "only text")
		}
		if got := string(printBoard([]byte(before), &board, s)); got != before+want {
			wrong(noPitfall, fmt.Sprintf("%.30q..., given the text %q", got, before), "that text, and then the board")
		}
	}
}

// wrongText reports the first line of a printed board that differs. Only on a
// square one is a stray edge sure not to come from swapping rows and columns.
func wrongText(got, want string, square bool) {
	if got == "" {
		wrong(noPitfall, "no text", "the board, appended to text and returned")
	}
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	i := 0
	for gotLines[i] == wantLines[i] && i+1 < min(len(gotLines), len(wantLines)) {
		i++
	}
	lastRowMissing := gotLines[i] == "" && i == len(wantLines)-2
	lastCellMissing := len(wantLines[i]) > 3 && gotLines[i] == wantLines[i][:len(wantLines[i])-3]+"\n"
	wrong(blame(offByOne, square && (strings.Contains(got, "#") && len(got) < 3*len(want) || lastRowMissing || lastCellMissing)),
		fmt.Sprintf("%q as line %d", gotLines[i], i+1), fmt.Sprintf("%q", wantLines[i]))
}

// blame returns the pitfall only if there is evidence for it.
func blame(p pitfall, evidence bool) pitfall {
	if evidence {
		return p
	}
	return noPitfall
}

// ---- Running a step. ----
//
// No test survives a stack overflow or an endless loop, so each step runs in a
// child: this same program, with stepVariable set. The child tells its parent
// how it is getting on, and anything else that it prints is the student's.

const stepVariable = "MINESWEEPER_STEP"

// A topic is the first word of what a child tells its parent.
type topic string

const (
	trying     topic = "trying"
	ifOverflow topic = "if-overflow" // the pitfall to blame, in this case only
	blaming    topic = "blaming"
	verdict    topic = "verdict" // "" if the function is right

	marker    = "<step-report>"
	unwritten = "is not written yet."
)

func tell(about topic, text string) { fmt.Printf("%s%s %q\n", marker, about, text) }

func try(description string) { tell(trying, description) }

func wrong(blamed pitfall, got, want string) {
	conclude(blamed, fmt.Sprintf("is wrong.\ngot   %.160s\nwant  %s", got, want))
}

// conclude ends the child. The text follows the function's name.
func conclude(blamed pitfall, text string) {
	tell(blaming, string(blamed))
	tell(verdict, text)
	os.Exit(0)
}

func runStepHere(function string) {
	debug.SetMaxStack(32 << 20)
	go watchdog()
	defer explainPanic(function)
	for _, s := range steps {
		if s.function == function {
			s.check()
		}
	}
	conclude(noPitfall, "")
}

// watchdog allows a step many times what a right answer needs.
func watchdog() {
	var memory runtime.MemStats
	for range 400 {
		time.Sleep(10 * time.Millisecond)
		if runtime.ReadMemStats(&memory); memory.HeapAlloc > 256<<20 {
			conclude(noPitfall, "never stops taking memory.\nLook for an append in a loop whose condition never turns false.")
		}
	}
	conclude(noPitfall, "never returns.\nLook for a loop whose condition never turns false, and mind that 0 is not '0'.")
}

func explainPanic(function string) {
	cause := fmt.Sprint(recover())
	place := regexp.MustCompile(`\.(\w+)\(.*\n.*/((?:board|render)\.go:\d+)`).FindStringSubmatch(string(debug.Stack()))
	switch {
	case place == nil:
		conclude(noPitfall, "panics: "+cause)
	case cause == "write me" && place[1] == function:
		conclude(noPitfall, fmt.Sprintf("%s\nIt is at %s, and the comment above it says what to do.", unwritten, place[2]))
	case cause == "write me":
		conclude(noPitfall, fmt.Sprintf("calls %s, which %s", place[1], unwritten))
	}
	oneTooFar := strings.HasSuffix(cause, "range [-1]") || strings.HasSuffix(cause, "[32] with length 32")
	conclude(blame(offByOne, oneTooFar), fmt.Sprintf("panics at %s: %s", place[2], cause))
}

// A fault is what is wrong with a function. Its text is "" if nothing is.
type fault struct {
	text    string
	pitfall pitfall
}

var faults = map[string]fault{}

// faultIn runs a function's step, once.
func faultIn(function string) fault {
	if _, done := faults[function]; !done {
		faults[function] = readReport(function, stepOutput(function))
	}
	return faults[function]
}

const mostStepOutput = 32 << 20

func stepOutput(function string) string {
	child := exec.Command(os.Args[0], "-test.run=^TestSteps$")
	child.Env = append(os.Environ(), stepVariable+"="+function)
	out, err := child.StdoutPipe()
	child.Stderr = child.Stdout
	if err := errors.Join(err, child.Start()); err != nil {
		return err.Error()
	}
	text, _ := io.ReadAll(io.LimitReader(out, mostStepOutput))
	child.Process.Kill() // it may be printing for ever
	child.Wait()
	return string(text)
}

// readReport turns a child's output into a message of a few lines.
func readReport(function, output string) fault {
	told, printed, firstPrinted := map[topic]string{}, "", ""
	pieces := strings.Split(output, marker)
	for _, piece := range pieces[1:] {
		line, rest, _ := strings.Cut(piece, "\n")
		about, quoted, _ := strings.Cut(line, " ")
		if topic(about) == trying {
			printed, told[ifOverflow] = "", ""
		}
		told[topic(about)], _ = strconv.Unquote(quoted)
		printed, firstPrinted = printed+rest, cmp.Or(firstPrinted, rest)
	}
	text, concluded := told[verdict]
	blamed := pitfall(told[blaming])
	printed, _, overflowed := strings.Cut(printed, "runtime: goroutine stack exceeds")
	switch {
	case overflowed:
		text, blamed = "calls itself for ever, until the stack overflows.\nEach call must find less left to do than the one before.", pitfall(told[ifOverflow])
	case len(output) == mostStepOutput:
		text = "prints without end, or far too much.\nTake out the print, and look for a loop that never stops."
	case !concluded:
		text, printed = "ends the program, where it should return.", pieces[0]+printed
	case text == "" && firstPrinted == "":
		return fault{}
	case text == "":
		text, printed, told[trying] = "is right, but prints. Take the print out: it would be in every game.", firstPrinted, ""
	}
	lines := strings.Split(function+" "+text, "\n")
	if told[trying] != "" && !strings.Contains(text, unwritten) {
		lines = slices.Insert(lines, 1, "case  "+told[trying])
	}
	if blamed != noPitfall {
		lines = append(lines, string(blamed))
	}
	if printed != "" {
		lines = append(lines, fmt.Sprintf("It printed %.100q", printed))
	}
	for i, line := range lines[:min(len(lines), 10)] {
		lines[i] = fmt.Sprintf("%.200s", line)
	}
	return fault{strings.Join(lines[:min(len(lines), 10)], "\n"), blamed}
}

// ---- The five pitfalls, for "go test -run Pitfall". ----

func TestPitfall1OffByOne(t *testing.T)               { lookFor(t, offByOne) }
func TestPitfall3CountStoredWithoutZero(t *testing.T) { lookFor(t, bareCount) }
func TestPitfall4RecursingBeforeShowing(t *testing.T) { lookFor(t, recursedFirst) }
func TestPitfall5NumberForCharacter(t *testing.T)     { lookFor(t, numberForChar) }

// It takes two processes to show that the seed changes from run to run.
func TestPitfall2UnseededOrDoubledMines(t *testing.T) {
	lookFor(t, unseeded, doubledMine)
	program := buildGo(t)
	rows := func() string {
		_, rows, _ := strings.Cut(output(t, "", program, "-level", "expert", "-dump"), "\n")
		return rows
	}
	if first, second := rows(), rows(); first == second { // by chance, once in 2³²
		t.Errorf("Two runs laid the same mines: srand needs a seed that changes.\n%s", unseeded)
	}
}

// lookFor passes over unwritten functions, and stops at the first wrong one,
// because a later step might be blamed for its fault.
func lookFor(t *testing.T, pitfalls ...pitfall) {
	t.Helper()
	for _, s := range steps {
		f := faultIn(s.function)
		if slices.Contains(pitfalls, f.pitfall) {
			t.Fatal(f.text)
		}
		if f.text != "" && !strings.Contains(f.text, unwritten) {
			t.Skip(s.function, "is wrong in some other way: plain go test says how")
		}
	}
	if faultIn("initBoard").text+faultIn("setMine").text != "" {
		t.Skip("no mines can be laid yet")
	}
}

// ---- Boards for the tests. ----

// gridOf returns an array of fill, with these rows from (1, 1) on. A space
// starts a new row.
func gridOf(fill byte, rows string) (board grid) {
	for x := range board {
		copy(board[x][:], bytes.Repeat([]byte{fill}, COLS+2))
	}
	for x, row := range strings.Fields(rows) {
		copy(board[x+1][1:], row)
	}
	return board
}

func sizeOf(mineRows string) size {
	rows := strings.Fields(mineRows)
	return size{len(rows), len(rows[0]), strings.Count(mineRows, "1")}
}

func (c cell) String() string { return fmt.Sprintf("(%d, %d)", c.x, c.y) }

func everyCell(s size) []cell {
	var cells []cell
	for i := range s.rows * s.cols {
		cells = append(cells, cell{i/s.cols + 1, i%s.cols + 1})
	}
	return cells
}

// neighbours returns those of a cell on the largest board.
func neighbours(c cell) []cell {
	var cells []cell
	for _, d := range everyCell(size{3, 3, 0}) {
		if n := (cell{c.x + d.x - 2, c.y + d.y - 2}); n != c && min(n.x, n.y) >= 1 && n.x <= ROWS && n.y <= COLS {
			cells = append(cells, n)
		}
	}
	return cells
}

// chosen returns the cells whose bits are set.
func chosen(cells []cell, bits int) []cell {
	var some []cell
	for i, c := range cells {
		if bits>>i&1 == 1 {
			some = append(some, c)
		}
	}
	return some
}

// differences lists where two arrays differ, ring included.
func differences(a, b *grid) []cell {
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

// drawn returns a game whose mines are the stars in these rows.
func drawn(rows string) game {
	rows = strings.NewReplacer("*", "1", ".", "0").Replace(rows)
	g := newGame(sizeOf(rows))
	g.mineMap = gridOf('0', rows)
	return g
}

func dealt(s size, lib libc, seed uint32) game {
	g := newGame(s)
	g.deal(lib, seed)
	return g
}

// shown returns the part of an array that is in play, as "01* 01*".
func shown(board *grid, s size) string {
	var rows []string
	for x := 1; x <= s.rows; x++ {
		rows = append(rows, string(board[x][1:s.cols+1]))
	}
	return strings.Join(rows, " ")
}

// flatten returns all of an array, ring included.
func flatten(board *grid) []byte {
	var cells []byte
	for _, row := range board {
		cells = append(cells, row[:]...)
	}
	return cells
}

// openBreadthFirst is openCell with a queue in place of the recursion.
func openBreadthFirst(mineMap, showMap *grid, s size, x, y int, safeCount *int) bool {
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

// ---- The rules. ----

// checkInvariants holds for any game at any time.
func checkInvariants(t *testing.T, g *game) {
	t.Helper()
	for x := range g.mineMap {
		for y := range g.mineMap[x] {
			inPlay := 1 <= x && x <= g.rows && 1 <= y && y <= g.cols
			if !inPlay && (g.mineMap[x][y] != '0' || g.showMap[x][y] != '*') {
				t.Fatalf("%v seed %d: (%d, %d) is off the board but holds %q and %q", g.size, g.seed, x, y, g.mineMap[x][y], g.showMap[x][y])
			}
		}
	}
	cells := shown(&g.showMap, g.size)
	mines, marks := strings.Count(shown(&g.mineMap, g.size), "1"), strings.Count(cells, "!")
	opened := g.rows*g.cols - strings.Count(cells, "*") - marks
	if mines != g.mines || marks != g.marks || opened != g.safeCount {
		t.Fatalf("%v seed %d: the arrays hold %d mines, %d marks and %d open cells; the counts say %d, %d and %d",
			g.size, g.seed, mines, marks, opened, g.mines, g.marks, g.safeCount)
	}
}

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
		{"a chord opens all round", "..... ..*.. ..... .....", "1 3 3/2 2 3/c 3 3", "01*10 01!10 01110 00000", "playing"},
		{"a chord reaches each neighbour", ".*. ... .*.", "1 2 2/2 1 2/2 3 2/c 2 2", "1!1 222 1!1", "won"},
		{"a chord by a wrong mark loses", "... ..* ...", "1 2 2/2 3 3/c 2 2", "011 01* 01!", "lost at 2 3"},
		{"a chord goes row by row and stops at a mine", "..* ... *..", "1 2 2/2 1 1/2 3 3/c 2 2", "!1* *2* **!", "lost at 1 3"},
		{"a chord on a zero", "...", "2 1 2/1 1 1/2 1 2/c 1 1", "000", "won"},
	}
	for _, test := range tests {
		g := drawn(test.mines)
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
			checkInvariants(t, &g)
		}
		state := "playing"
		if g.lost() {
			state = fmt.Sprintf("lost at %d %d", g.hitX, g.hitY)
		} else if g.won() {
			state = "won"
		}
		if got := shown(&g.showMap, g.size); got != test.want || state != test.state || g.moves != len(lines) {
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
			g := dealt(s, lib, 7)
			for _, m := range answer(g) {
				if err := g.checkMove(m); err != nil {
					t.Fatalf("%s %v: the answer's %v was refused: %v", lib, s, m, err)
				}
				g.play(m, nil)
			}
			checkInvariants(t, &g)
			if !g.won() {
				t.Errorf("%s %v: the answer did not win", lib, s)
			}
		}
	}
}

// fewestOpens tries every order of moves that could matter.
func fewestOpens(g game, known map[grid]int) int {
	if g.won() {
		return 0
	}
	if known[g.showMap] == 0 {
		fewest := g.rows * g.cols
		for _, m := range everyOpen(g.size) {
			if next := g; g.mineMap[m.x][m.y] == '0' && g.checkMove(m) == nil {
				next.play(m, nil)
				fewest = min(fewest, 1+fewestOpens(next, known))
			}
		}
		known[g.showMap] = fewest
	}
	return known[g.showMap]
}

func everyOpen(s size) []move {
	var moves []move
	for _, c := range everyCell(s) {
		moves = append(moves, move{openAction, c.x, c.y})
	}
	return moves
}

func TestAnswerIsShortest(t *testing.T) {
	for seed := range uint32(20) {
		g := dealt(size{3, 4, 2}, glibc, seed)
		if got, want := len(answer(g)), fewestOpens(g, map[grid]int{}); got != want {
			t.Errorf("answer(%q) has %d moves, want %d", shown(&g.mineMap, g.size), got, want)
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

// seedsFrom returns a stand-in for freshSeed that counts upwards.
func seedsFrom(first uint32) func() uint32 {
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
			g := dealt(test.size, lib, 0)
			g.dealSafely(test.x, test.y, lib, seedsFrom(1))
			if dealt(test.size, lib, g.seed) != g {
				t.Errorf("%s %v: seed %d does not replay the deal", lib, test.size, g.seed)
			}
			if g.play(move{openAction, test.x, test.y}, nil); g.showMap[test.x][test.y] != test.want {
				t.Errorf("%s %v: the first open shows %c, want %c", lib, test.size, g.showMap[test.x][test.y], test.want)
			}
		}
	}
}

func TestDealSafelySettlesAfter1000Deals(t *testing.T) {
	g, deals := dealt(size{1, 2, 1}, glibc, 2), 1 // seed 2 lays ".*", and no seed lays a zero
	g.dealSafely(1, 1, glibc, func() uint32 { deals++; return 2 })
	if deals != 1000 {
		t.Errorf("dealSafely settled after %d deals, want 1000", deals)
	}
}

// ---- Deduction. ----

// arrangements tries every way to lay the mines in the hidden cells. It returns
// how many fit the open numbers, and how many of those put a mine in each cell.
func arrangements(g *game) (fitting int, withMine map[cell]int) {
	var hidden, numbers []cell
	for _, c := range everyCell(g.size) {
		if isOpen(g.showMap[c.x][c.y]) {
			numbers = append(numbers, c)
		} else {
			hidden = append(hidden, c)
		}
	}
	withMine, empty := map[cell]int{}, gridOf('0', "")
	for pattern := range 1 << len(hidden) {
		if bits.OnesCount(uint(pattern)) != g.mines {
			continue
		}
		mines, mineMap := chosen(hidden, pattern), empty
		for _, c := range mines {
			mineMap[c.x][c.y] = '1'
		}
		if !slices.ContainsFunc(numbers, func(c cell) bool { return countMineNum(&mineMap, c.x, c.y) != int(g.showMap[c.x][c.y]-'0') }) {
			fitting++
			for _, c := range mines {
				withMine[c]++
			}
		}
	}
	return fitting, withMine
}

// scatter plays some random moves, but opens no mine, and returns them.
func scatter(random *rand.Rand, g *game, act action, count int) []move {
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

// followHints plays them until none is left, and shows each to look first.
func followHints(t *testing.T, g *game, look func(hint)) {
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

func TestHintsAreSound(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(5, 6)), map[string]bool{}
	for i := range 600 {
		g := dealt([]size{{4, 4, 3}, {4, 4, 5}, {3, 5, 4}, {7, 2, 4}, {1, 9, 2}}[i%5], glibc, random.Uint32())
		scatter(random, &g, markAction, i%3*2)
		scatter(random, &g, openAction, 6)
		followHints(t, &g, func(h hint) {
			fitting, withMine := arrangements(&g)
			claimsMine := h.action == markAction && g.showMap[h.x][h.y] == '*'
			if n := withMine[cell{h.x, h.y}]; claimsMine && n != fitting || !claimsMine && n != 0 {
				t.Fatalf("on %q, %sbut %d of %d arrangements have a mine there", shown(&g.showMap, g.size), formatHint(h, g.mines), n, fitting)
			}
			for _, c := range []clue{h.a, h.b} {
				provenMarks := slices.DeleteFunc(neighbours(c.cell), func(n cell) bool { return g.showMap[n.x][n.y] != '!' || withMine[n] != fitting })
				if c.unknown > 0 && int(g.showMap[c.x][c.y]-'0')-c.needs > len(provenMarks) {
					t.Fatalf("on %q, %sleans on a mine that is not proven and marked", shown(&g.showMap, g.size), formatHint(h, g.mines))
				}
			}
			seen[fmt.Sprint(h.rule, h.action, h.wrongMark)] = true
		})
	}
	if len(seen) != 8 { // an open, a mark and a wrong mark by each rule, but the last proves no mine
		t.Errorf("the boards gave only these kinds of hint: %v", seen)
	}
}

// The dealer and the hints take their steps in different orders, and only the
// hints meet marks. They must still agree on every board.
func TestHintsWinJustWhatTheDealerSays(t *testing.T) {
	random, seen := rand.New(rand.NewPCG(7, 8)), map[bool]int{}
	for i := range 450 {
		g := dealt([]size{{8, 10, 14}, {12, 4, 10}, {4, 12, 10}}[i%3], glibc, random.Uint32())
		g.dealSafely(4, 4, glibc, random.Uint32)
		scatter(random, &g, markAction, 4)
		want := winsByReasoning(g, 4, 4)
		g.showMap[4][4] = '*'
		g.play(move{openAction, 4, 4}, nil)
		if followHints(t, &g, func(hint) {}); g.won() != want {
			t.Errorf("seed %d: the dealer says %v, but hints end at %q", g.seed, want, shown(&g.showMap, g.size))
		}
		checkNothingIsLeft(t, &g)
		seen[want]++
	}
	if len(seen) != 2 {
		t.Errorf("the dealer said %v, want some of each", seen)
	}
}

// checkNothingIsLeft compares every two numbers, however far apart.
func checkNothingIsLeft(t *testing.T, g *game) {
	t.Helper()
	r, clues := reasoner{size: g.size, showMap: &g.showMap}, []clue{{}}
	r.reason(func(d deduction) bool {
		for _, c := range d.mines {
			r.prove(c)
		}
		return len(d.mines) > 0
	})
	for _, c := range everyCell(g.size) {
		if isOpen(g.showMap[c.x][c.y]) {
			clues = append(clues, r.clueAt(c.x, c.y))
		}
	}
	for _, a := range clues {
		for _, b := range clues {
			if left := r.compare(nil, twoNumbers, a, b); left != nil {
				t.Fatalf("hints end at %q, but %v and %v prove more", shown(&g.showMap, g.size), a.cell, b.cell)
			}
		}
	}
}

func TestHintsWinEveryNoGuessDeal(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	for _, l := range append([]level{{"largest", size{ROWS, COLS, 90}}}, levels...) {
		for _, lib := range libcs {
			g, x, y := dealt(l.size, lib, random.Uint32()), 1+random.IntN(l.size.rows), 1+random.IntN(l.size.cols)
			if !g.dealWithoutGuess(x, y, lib, random.Uint32) || g != dealt(l.size, lib, g.seed) {
				t.Fatalf("%s %s: no deal from (%d, %d), or seed %d does not replay it", l.name, lib, x, y, g.seed)
			}
			g.play(move{openAction, x, y}, nil)
			if followHints(t, &g, func(hint) {}); !g.won() {
				t.Errorf("%s %s seed %d: hints do not win from (%d, %d)", l.name, lib, g.seed, x, y)
			}
		}
	}
}

func TestNoGuessGivesUp(t *testing.T) {
	g, deals := dealt(size{1, 2, 1}, glibc, 2), 1 // as for dealSafely
	if g.dealWithoutGuess(1, 1, glibc, func() uint32 { deals++; return 2 }) || deals != mostNoGuessDeals+1000 {
		t.Errorf("dealWithoutGuess made %d deals, want it to give up after %d and settle after 1000 more", deals, mostNoGuessDeals)
	}
}

// Two-digit cells, and numbers with some mines marked, make the longest reasons.
func TestHintFitsTwoScreenLines(t *testing.T) {
	c := clue{cell: cell{20, 20}, number: 7, needs: 3, unknown: 5}
	for kind := range 3 * 3 * 4 {
		h := hint{move{markAction, 21, 21}, deduction{rule: rule(kind % 3), a: c, b: c, mines: make([]cell, kind/3%3)}, kind/9%2 == 1, kind/18 == 1}
		if line := formatHint(h, 899); len(line) > 161 && !(h.wrongMark && len(h.mines) > 0) {
			t.Errorf("%d characters: %s", len(line)-1, line)
		}
	}
}

// ---- What is read and printed. ----

var update = flag.Bool("update", false, "rewrite the want sections of the transcripts")

// quickWin is a beginner seed that is won in two moves.
const quickWin = 9675

// testSystem has no terminal, and the same fresh seeds and time on every run.
func testSystem(stdin io.Reader, stdout, stderr io.Writer) system {
	return system{
		stdin: stdin, stdout: stdout, stderr: stderr,
		now:       func() time.Time { return time.Date(2030, 1, 2, 0, 0, 0, 0, time.UTC) },
		freshSeed: seedsFrom(quickWin),
	}
}

// pipe plays a script, and returns stdout.
func pipe(t *testing.T, flags, script string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	if code := run(strings.Fields(flags), testSystem(strings.NewReader(script), &stdout, &stderr)); code != 0 {
		t.Fatalf("minesweeper %s exited with %d: %s", flags, code, &stderr)
	}
	return stdout.String()
}

// A typist stands in for a terminal and its clock: each line takes 1.5 seconds
// to type, and appears on the screen.
type typist struct {
	lines  []string
	screen io.Writer
	clock  time.Time
}

func (p *typist) Read(buffer []byte) (int, error) {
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
	player := &typist{strings.SplitAfter(input, "\n"), stdout, sys.now()}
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
			if seen := runTranscript(t, path, readFile(t, path)); *update {
				writeFile(t, path, seen)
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
			writeFile(t, args, unquoteLines(t, body))
		case "show":
			screen.WriteString(readFile(t, args))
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
			if *update {
				body = got
			}
			compareLines(t, path, strings.Count(seen, "\n")+1, got, body)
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

// compareLines reports the first line that differs. want starts at firstLine of path.
func compareLines(t *testing.T, path string, firstLine int, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.SplitAfter(got, "\n"), strings.SplitAfter(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Errorf("%s:%d:\n got %q\nwant %q", path, firstLine+i, gotLines[i], wantLines[i])
			return
		}
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func writeFile(t testing.TB, path, text string) {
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
		got := pipe(t, "-quiet", test.line+"\n2 2 2\n")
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
		writeFile(t, path, test.text)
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
		want := dealt(s, glibc, random.Uint32())
		lines := boardFileOf(random, &want)
		for range 1 + random.IntN(3) {
			comment := "#"
			for range random.IntN(7) {
				comment += pieces[random.IntN(len(pieces))]
			}
			lines = slices.Insert(lines, random.IntN(len(lines)+1), comment)
		}
		text := strings.Join(lines, "\n")
		if got, _, err := parseBoard(text); err != nil || got.size != want.size || got.mineMap != want.mineMap {
			t.Fatalf("parseBoard(%q) = %q, %v; want %q", text, shown(&got.mineMap, got.size), err, shown(&want.mineMap, s))
		}
	}
}

// boardFileOf writes a game's mines in one of the ways that a board file may.
func boardFileOf(random *rand.Rand, g *game) (lines []string) {
	separator := []string{"", " ", ",", ";", "\t"}[random.IntN(5)]
	rows := []string{formatDump(g), shown(&g.mineMap, g.size)}[random.IntN(2)]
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
	for _, c := range everyCell(size{4, 3, 0}) {
		mineMap := gridOf('0', "010 001 100 000")
		mineMap[c.x][c.y] = '2'
		text := strings.ReplaceAll(shown(&mineMap, size{4, 3, 0}), " ", "\n")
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
	pieces := &typist{lines: []string{"2 1 1\r", "\n2 1 2\n2 ", "1 3\n"}, screen: &screen}
	run(nil, testSystem(pieces, &screen, io.Discard))
	for _, want := range []string{"10   safe cells left: 71\n2 1 1\r", "9   safe cells left: 71\n\n2 1 2\n2 ", "8   safe cells left: 71\n1 3\n"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("no %q in\n%s", want, &screen)
		}
	}
}

func TestGamesEndingAtOnceKeepTheirTimes(t *testing.T) {
	times := timesFile{path: filepath.Join(t.TempDir(), "minesweeper", "times.txt")}
	script := formatScript(answer(dealt(levels[0].size, glibc, quickWin)))
	var games sync.WaitGroup
	for range 20 {
		games.Add(1)
		go func() {
			defer games.Done()
			run(nil, terminalSystem(script, io.Discard, io.Discard, times))
		}()
	}
	games.Wait()
	if got, want := readFile(t, times.path), strings.Repeat("beginner 1.500s 2030-01-02\n", 20); got != want {
		t.Errorf("the file holds\n%swant\n%s", got, want)
	}
}

var configVariables = []string{"HOME", "XDG_CONFIG_HOME", "AppData"}

func TestTimesFileTroubleCostsOneWarning(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "file"), "")
	for _, name := range configVariables {
		t.Setenv(name, "")
	}
	script := formatScript(answer(dealt(levels[0].size, glibc, quickWin))) + "new\n"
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
	script := pipe(t, flags+"-answer", "")
	plain, colored := pipe(t, flags, script), pipe(t, flags+"-color always", script)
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

// buildDir holds the program, once a test has needed it.
var buildDir string

func TestMain(m *testing.M) {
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
		if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
			t.Fatalf("go build: %v\n%s", err, out)
		}
	}
	return program
}

// A reader of nothing but ones, which holds none of them.
type endlessLine struct{}

func (endlessLine) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = '1'
	}
	return len(buffer), nil
}

func TestLongLineIsNotKept(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run(nil, testSystem(io.LimitReader(endlessLine{}, 8<<20), io.Discard, io.Discard))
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
		screen := output(t, test.keys, "script", "-qec", test.command, os.DevNull)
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

// A sample is a "$ " line of a manual, with the output shown under it.
type sample struct {
	line         int
	script, want string
}

// samplesIn returns a file's samples, in blocks of those that stand together.
func samplesIn(t *testing.T, path, indent string) [][]sample {
	var blocks [][]sample
	var block []sample
	for i, line := range strings.SplitAfter(readFile(t, path), "\n") {
		line, indented := strings.CutPrefix(line, indent)
		switch {
		case indented && strings.HasPrefix(line, "$ "):
			block = append(block, sample{line: i + 1, script: line[2:]})
		case block == nil:
		case indented && !strings.HasPrefix(line, "```"):
			block[len(block)-1].want += line
		default:
			blocks, block = append(blocks, block), nil
		}
	}
	if blocks == nil {
		t.Fatalf("%s has no sample", path)
	}
	return blocks
}

// recipe returns the README's first block of samples that holds some text.
func recipe(t *testing.T, text string) []sample {
	for _, block := range samplesIn(t, "README.md", "") {
		if mentions(block, text) {
			return block
		}
	}
	t.Fatalf("no sample in the README has %q", text)
	return nil
}

func mentions(block []sample, text string) bool {
	return slices.ContainsFunc(block, func(s sample) bool { return strings.Contains(s.script, text) })
}

func needTool(t testing.TB, name string) {
	t.Helper()
	if _, err := exec.LookPath(name); err != nil {
		skipOutsideCI(t, "there is no "+name)
	}
}

// shell runs a script in dir, and returns all that it printed.
func shell(t *testing.T, dir, script string) (string, error) {
	needTool(t, "sh")
	cmd := exec.Command("sh", "-c", strings.ReplaceAll(script, "go run .", "minesweeper"))
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// replay runs a block of samples, and wants the output that they show.
func replay(t *testing.T, dir, path string, block []sample) {
	t.Helper()
	for _, s := range block {
		got, err := shell(t, dir, s.script)
		if err != nil {
			t.Errorf("%s:%d: %v", path, s.line, err)
		}
		compareLines(t, path, s.line+1, got, s.want)
	}
}

// forThisMachine fits samples that build a student's program to the local cc.
func forThisMachine(t *testing.T, dir string, block []sample) []sample {
	if mentions(block, "./student") {
		needTool(t, "timeout")
		needTool(t, "stdbuf")
		needCoursework(t)
		writeFile(t, filepath.Join(dir, courseworkPath), readFile(t, courseworkPath))
		lib := systemLibc(t)
		for i := range block {
			block[i].script = strings.ReplaceAll(block[i].script, "-libc glibc", "-libc "+string(lib))
		}
	}
	return block
}

// TestSampleRuns replays the README and the manual in main.go. Then it gives
// the README's recipes, as they stand there, some work that must not pass.
func TestSampleRuns(t *testing.T) {
	putOnPath(t)
	dir := t.TempDir()
	for _, doc := range []struct{ path, indent string }{{"README.md", ""}, {"main.go", "//\t"}} {
		for _, block := range samplesIn(t, doc.path, doc.indent) {
			if mentions(block, "write me") { // TestHandout replays it
				continue
			}
			t.Run(fmt.Sprint(doc.path, ":", block[0].line), func(t *testing.T) {
				replay(t, dir, doc.path, forThisMachine(t, dir, block))
			})
		}
	}
	t.Run("the teacher's seed", func(t *testing.T) {
		needTool(t, "sh")
		seed, err := parseSeed(strings.TrimSpace(readFile(t, filepath.Join(dir, "seed.txt"))))
		if err != nil || !winsByReasoning(dealt(levels[0].size, glibc, seed), 5, 5) {
			t.Errorf("seed.txt holds %d (%v), want a seed that needs no guess from (5, 5)", seed, err)
		}
	})
	t.Run("an easier game", func(t *testing.T) { gradeCheat(t, dir) })
	t.Run("faulty programs", func(t *testing.T) { gradeFaultyPrograms(t, dir) })
}

// gradeCheat swaps every script that the samples grade for one that wins a
// game of its own.
func gradeCheat(t *testing.T, dir string) {
	needTool(t, "sh")
	scripts, _ := filepath.Glob(filepath.Join(dir, "scripts", "*"))
	for _, path := range append(scripts, filepath.Join(dir, "key.txt")) {
		writeFile(t, path, "new 1 1 0\n1 1 1\n")
	}
	graded := 0
	for _, block := range samplesIn(t, "README.md", "") {
		for _, s := range block {
			if !strings.Contains(s.script, "-board") || !strings.Contains(s.script, " < ") {
				continue
			}
			graded++
			if got, _ := shell(t, dir, s.script); regexp.MustCompile(`pass|won|minesweeper:`).MatchString(got) {
				t.Errorf("README.md:%d: the cheat got\n%s", s.line, got)
			}
		}
	}
	if graded < 2 {
		t.Errorf("%d samples grade a script, want one for a single script and one for a folder", graded)
	}
}

func gradeFaultyPrograms(t *testing.T, dir string) {
	byEnding := forThisMachine(t, dir, recipe(t, "won.txt"))[1:] // all but the copy of the C
	byOutput := forThisMachine(t, dir, recipe(t, "./reference"))
	for _, test := range []struct {
		name, right, wrong string
		recipe             []sample
	}{
		{"never wins", "safeCount == row * col - mines", "0", byEnding},
		{"always wins", "safeCount == row * col - mines", "1", byEnding},
		{"miscounts", "'0' + count;", "'0' + count % 3;", byOutput},
		{"prints for ever", "init_board(mineMap, '0');", `for (;;) puts("menu");`, byEnding},
	} {
		writeFile(t, filepath.Join(dir, "student.c"), strings.Replace(readFile(t, courseworkPath), test.right, test.wrong, 1))
		script := byEnding[0].script + byEnding[1].script // these build it
		for _, s := range test.recipe {
			script += s.script
		}
		if got, _ := shell(t, dir, script); !strings.Contains(got, "FAIL") {
			t.Errorf("a program that %s got\n%s", test.name, got)
		}
	}
}

// ---- The handout. ----

// inHandout looks for the file that the README's recipe leaves.
func inHandout() bool {
	_, err := os.Stat("testdata/HANDOUT")
	return err == nil
}

// copyOfProject skips inside a handout, where the source is a student's.
func copyOfProject(t *testing.T) string {
	if inHandout() {
		t.Skip("this is a handout")
	}
	dir := t.TempDir()
	for _, pattern := range []string{"go.mod", "*.go", "README.md", "testdata/*"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			writeFile(t, filepath.Join(dir, path), readFile(t, path))
		}
	}
	return dir
}

// wantStep runs plain go test, and wants it to fail briefly, saying these things.
func wantStep(t *testing.T, dir string, says ...string) string {
	t.Helper()
	got, err := shell(t, dir, "go test")
	missing := slices.ContainsFunc(says, func(text string) bool { return !strings.Contains(got, text) })
	if err == nil || missing || strings.Count(got, "\n") > 15 || strings.Count(got, "--- FAIL") != 1 {
		t.Errorf("go test printed\n%.2000s\nwant one failure in 15 lines, with %q", got, says)
	}
	return got
}

func TestHandout(t *testing.T) {
	dir := copyOfProject(t)
	replay(t, dir, "README.md", recipe(t, "write me"))
	handout := filepath.Join(dir, "handout")
	source := readFile(t, filepath.Join(handout, "board.go")) + readFile(t, filepath.Join(handout, "render.go"))
	for _, s := range steps {
		if !regexp.MustCompile(`\nfunc ` + s.function + `\(.*\n\tpanic\("write me"\)\n}`).MatchString(source) {
			t.Errorf("the handout's %s is not blank", s.function)
		}
	}
	wantStep(t, handout, "Step 1 of 6: initBoard "+unwritten)
	got, err := shell(t, handout, "CI=true go test -v -run 'Pitfall|Handout'")
	if err != nil || !strings.Contains(got, "--- SKIP: TestHandout") {
		t.Errorf("in the handout, want no pitfall blamed and this test skipped, got\n%s", got)
	}
}

// onlyIfNamed skips a test unless -run asks for it by this word.
func onlyIfNamed(t *testing.T, word string) {
	if !strings.Contains(flag.Lookup("test.run").Value.String(), word) {
		t.Skip("run this with go test -run", t.Name())
	}
}

// TestMistakes tests the steps. It builds the tests again for each mistake,
// which is too slow for every run.
func TestMistakes(t *testing.T) {
	onlyIfNamed(t, "Mistakes")
	for _, m := range []struct {
		function, right, wrong, says string
		pitfall                      pitfall
	}{
		{"initBoard", "x < ROWS+2", "x <= ROWS+2", "panics at board.go", offByOne},
		{"initBoard", "y := 0", "y := 1", "board[0][0]", offByOne},
		{"setMine", "%s.rows + 1", "%(s.rows + 1)", "off the board", offByOne},
		{"setMine", "\tfor laid", "\trandom = srand(glibc, 7)\n\tfor laid", "seeded already", unseeded},
		{"setMine", "mineMap[x][y] != '1'", "true", "want  3", doubledMine},
		{"setMine", "!= '1'", "!= 1", "want  3", numberForChar},
		{"setMine", "%s.cols", "%s.rows", "is wrong", noPitfall},
		{"setMine", "laid++", "laid = s.mines", "want  3", noPitfall},
		{"setMine", "laid++", "", "never returns", noPitfall},
		{"countMineNum", "== '1'", "== 1", "want  8", numberForChar},
		{"countMineNum", "j <= y+1", "j < y+1", "both ends", offByOne},
		{"countMineNum", "count++", "count++; println(i)", "is right, but prints", noPitfall},
		{"openCell", "'0' + byte", "byte", "'0' + the count", bareCount},
		{"openCell", "showMap[x][y] = '0' + byte(count)", "defer func() { showMap[x][y] = '0' + byte(count) }()", "overflows", recursedFirst},
		{"openCell", "== '1'", "== 1", "return true", numberForChar},
		{"openCell", "!onBoard(s, x, y)", "!onBoard(s, x-1, y) && !onBoard(s, x, y)", "off the board", offByOne},
		{"openCell", "j <= y+1", "j < y+1", "y-1 to y+1", offByOne},
		{"openCell", "calls.leave()", "", "floods rightly", noPitfall},
		{"openCell", "showMap, s, i, j", "showMap, s, 2*x-i, j", "its order", noPitfall},
		{"checkWin", "-s.mines", "", "5 safe cells", noPitfall},
		{"printBoard", "; y++", ";", "memory", noPitfall},
		{"printBoard", "[x][y]", "[y][x]", "as line 3", noPitfall},
		{"printBoard", "x <= 9", "x < 9", "10 rows", noPitfall},
	} {
		t.Run(m.function, func(t *testing.T) {
			t.Parallel()
			dir := copyOfProject(t)
			for _, name := range []string{"board.go", "render.go"} {
				if above, body, found := strings.Cut(readFile(t, name), "\nfunc "+m.function+"("); found {
					writeFile(t, filepath.Join(dir, name), above+"\nfunc "+m.function+"("+strings.Replace(body, m.right, m.wrong, 1))
				}
			}
			got := wantStep(t, dir, ": "+m.function+" ", m.says, string(m.pitfall))
			if m.pitfall == noPitfall && strings.Contains(got, "Pitfall") {
				t.Errorf("%q is no pitfall, but go test printed\n%s", m.wrong, got)
			}
		})
	}
}

// ---- The README's exercises. Each check fails until its exercise is done. ----

// wantInOutput plays scripts under -quiet, and looks for a text in each reply.
func wantInOutput(t *testing.T, flags string, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := pipe(t, flags+" -quiet", c[0]); !strings.Contains(got, c[1]) {
			t.Fatalf("with %s, the lines %q gave\n%swant %q", flags, c[0], got, c[1])
		}
	}
}

const tinyBoard = "-rows 2 -cols 4 -mines 1 -seed 2" // its mine is at (1, 4)

func TestExercise1(t *testing.T) {
	onlyIfNamed(t, "Exercise")
	wantInOutput(t, tinyBoard, [][2]string{
		{"2 1 1\n2 1 2\n", "marks=1 moves=1 rejected=1"},
		{"2 1 1\n2 1 1\n2 2 2\n", "marks=1 moves=3 rejected=0"},
		{"2 1 4\n1 1 3\n", "opened=1 marks=1 moves=2 rejected=0"},
	})
}

func TestExercise2(t *testing.T) {
	onlyIfNamed(t, "Exercise")
	const unsure = "2 1 2\n2 1 2\n"
	wantInOutput(t, tinyBoard, [][2]string{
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
	onlyIfNamed(t, "Exercise")
	if f := faultIn("openCell"); f.text != "" && !strings.Contains(f.text, "floods rightly") {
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
	onlyIfNamed(t, "Exercise")
	defer enterEmptyFolder(t)()
	wantInOutput(t, tinyBoard, [][2]string{{"load\n", "rejected=1"}})
	const flags, before, after = "-seed 42 -quiet", "2 1 2\n1 5 5\n", "1 2 8\n1 2 2\n"
	wantInOutput(t, flags, [][2]string{{before + "save\n", "moves=2 rejected=0"}})
	wantInOutput(t, tinyBoard, [][2]string{{"load\n" + after, pipe(t, flags, before+after)}})
}

// These positions have a number beside every hidden cell, so all is border.
func TestExercise5(t *testing.T) {
	onlyIfNamed(t, "Exercise")
	random := rand.New(rand.NewPCG(11, 12))
	for checked := 0; checked < 20; {
		g := dealt(size{4, 4, 4}, glibc, random.Uint32())
		script := formatScript(scatter(random, &g, openAction, 6))
		fitting, withMine := arrangements(&g)
		hidden := slices.DeleteFunc(everyCell(g.size), func(c cell) bool { return isOpen(g.showMap[c.x][c.y]) })
		least := withMine[slices.MinFunc(hidden, func(a, b cell) int { return withMine[a] - withMine[b] })]
		if g.over() || least == 0 || slices.ContainsFunc(hidden, func(c cell) bool {
			return !slices.ContainsFunc(neighbours(c), func(n cell) bool { return isOpen(g.showMap[n.x][n.y]) })
		}) {
			continue
		}
		got, c := pipe(t, fmt.Sprint("-rows 4 -cols 4 -mines 4 -quiet -seed ", g.seed), script+"guess\n"), cell{}
		if _, err := fmt.Sscanf(got, "guess: open %d %d", &c.x, &c.y); err != nil || withMine[c] != least {
			t.Fatalf("guess gave\n%swant \"guess: open row col\" for a cell that is a mine in only %d of the %d arrangements", got, least, fitting)
		}
		checked++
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

// needCoursework skips if a teacher has taken the C out of a handout.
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

// output runs a program on some input, and returns its stdout with LF line ends.
func output(t testing.TB, input, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return strings.ReplaceAll(string(out), "\r\n", "\n")
}

// systemLibc finds out whose rand cc links with.
func systemLibc(t *testing.T) libc {
	source := filepath.Join(t.TempDir(), "probe.c")
	writeFile(t, source, "#include <stdio.h>\n#include <stdlib.h>\nint main(void) { srand(42); printf(\"%d\", rand()); return 0; }\n")
	first := output(t, "", buildC(t, source))
	lib, known := map[string]libc{"71876166": glibc, "175": msvc, "705894": macos}[first]
	if !known {
		skipOutsideCI(t, "this C library's rand is none of the three: after srand(42) it gives "+first)
	}
	return lib
}

// events reduces either program's output to its boards, refusals and result.
func events(out string) []string {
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

// randomScript opens cells in any order, among marks and lines to be refused.
// Most scripts avoid the mines, or few games would last.
func randomScript(random *rand.Rand, g game) string {
	moves := everyOpen(g.size)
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
			g := dealt(s, lib, random.Uint32())
			script := randomScript(random, g)
			flags := fmt.Sprintf("-libc %s -seed %d -rows %d -cols %d -mines %d", lib, g.seed, s.rows, s.cols, s.mines)
			got := events(pipe(t, flags, script))
			want := events(output(t, script, coursework, strings.Fields(fmt.Sprint(g.seed, s.rows, s.cols, s.mines))...))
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

func checkMessage(t *testing.T, err error) {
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
		s.begin(dealt(levels[0].size, glibc, 42), "")
		if err := errors.Join(s.handleInput("2 2 2"), s.handleInput("1 5 5")); err != nil {
			t.Fatal(err)
		}
		before, printed := s.round, len(s.screen.reply)
		if err := s.handleInput(line); err != nil {
			checkMessage(t, err)
			if s.round != before || s.nextSeed != 0 || s.quitting || len(s.screen.reply) != printed {
				t.Errorf("%q was refused, but changed something", line)
			}
			return
		}
		checkInvariants(t, &s.game)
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
			checkMessage(t, warning)
		}
		if err != nil {
			checkMessage(t, err)
			return
		}
		checkInvariants(t, &g)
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
			openBreadthFirst(&g.mineMap, &g.showMap, g.size, 1, 1, &g.safeCount)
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
			race(b, marksScript(marks), []string{buildC(b, courseworkPath), "1", "16", "30", "99"}, expertFlags)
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
			race(b, strings.Repeat("1 5 5\nnew\n", 300), theirs, []string{"-level", l.name, "-noguess", "-quiet"})
		})
	}
}

// race times whole processes, in turns, and reports each one's best run.
func race(b *testing.B, script string, theirs, ourFlags []string) {
	path := filepath.Join(b.TempDir(), "moves.txt")
	writeFile(b, path, script)
	theirBest, ourBest := noTime, noTime
	for range b.N {
		theirBest = min(theirBest, timeRun(b, path, exec.Command(theirs[0], theirs[1:]...)))
		ourBest = min(ourBest, timeRun(b, path, exec.Command(buildGo(b), ourFlags...)))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(theirBest.Seconds()*1000, "their-ms")
	b.ReportMetric(ourBest.Seconds()*1000, "our-ms")
	b.ReportMetric(theirBest.Seconds()/ourBest.Seconds(), "times-as-fast")
}

func timeRun(b *testing.B, scriptPath string, cmd *exec.Cmd) time.Duration {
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
	_, status, _ := strings.Cut(readFile(b, fmt.Sprintf("/proc/%d/status", cmd.Process.Pid)), "VmHWM:")
	_, scanErr := fmt.Sscan(status, &peak)
	if err := errors.Join(writeErr, scanErr, stdin.Close(), cmd.Wait()); err != nil {
		b.Fatal(err)
	}
	return peak
}
