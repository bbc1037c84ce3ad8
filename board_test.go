// The tests, in this order: the five pitfalls, the rules, what is read and
// printed, the C beside the Go, the fuzz targets and the benchmarks.

package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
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

// The five pitfalls. Each test is narrow, so that it names the right mistake.

// failAndStop skips the later tests, whose crash would bury the message.
func failAndStop(t *testing.T, message string) {
	t.Helper()
	flag.Set("test.failfast", "true")
	t.Error(message)
}

func TestPitfall1OffByOne(t *testing.T) {
	defer func() {
		if cause := recover(); cause != nil {
			failAndStop(t, fmt.Sprint(cause, ": an array of ROWS+2 runs from 0 to ROWS+1"))
		}
	}()
	var board grid
	if initBoard(&board, '*'); bytes.Contains(flatten(&board), []byte{0}) {
		t.Error("initBoard missed some cells: it must fill the ring too, from 0 to ROWS+1 and 0 to COLS+1")
	}
	s := size{3, 4, 6}
	for seed := range uint32(50) {
		g := dealt(s, glibc, seed)
		for x := range g.mineMap {
			for y := range g.mineMap[x] {
				if g.mineMap[x][y] == '1' && (x < 1 || x > 3 || y < 1 || y > 4) {
					t.Fatalf("setMine laid a mine at (%d, %d), off a 3 by 4 board: rand()%%rows + 1 gives 1 to rows, but rand()%%(rows+1) gives 0 to rows", x, y)
				}
			}
		}
	}
	for _, c := range []struct {
		x, y int
		want bool
	}{{1, 1, true}, {1, 4, true}, {3, 1, true}, {3, 4, true}, {0, 1, false}, {1, 0, false}, {4, 4, false}, {3, 5, false}} {
		if got := onBoard(s, c.x, c.y); got != c.want {
			t.Errorf("onBoard(%d, %d) on a 3 by 4 board = %v, want %v: the board runs from 1 to rows and 1 to cols, both ends included", c.x, c.y, got, c.want)
		}
	}
	g := drawn("***", "*.*", "***")
	if got := countMineNum(&g.mineMap, 2, 2); got != 8 && got != 0 { // 0 is pitfall 5
		t.Errorf("countMineNum found %d of 8 neighbours: its loops run from x-1 to x+1 and y-1 to y+1, both ends included", got)
	}
}

func TestPitfall2UnseededOrDoubledMines(t *testing.T) {
	beginner := size{9, 9, 10}
	if dealt(beginner, glibc, 1).mineMap == dealt(beginner, glibc, 2).mineMap {
		t.Error("seeds 1 and 2 laid the same mines: give the seed to srand before setMine draws")
	}
	if one, other := realSystem(), realSystem(); one.freshSeed() == other.freshSeed() { // by chance, once in 2³²
		t.Error("two runs got the same seed: without -seed, the seed must come from something that changes")
	}
	g := dealt(size{3, 3, 8}, glibc, 1)
	if got := bytes.Count(flatten(&g.mineMap), []byte("1")); got != 8 {
		t.Errorf("setMine laid %d mines, want 8: a cell can be drawn twice, so count a mine only if the cell is not the character '1' yet", got)
	}
}

func TestPitfall3CountStoredWithoutZero(t *testing.T) {
	g := drawn(".*")
	g.play(move{openAction, 1, 1}, nil)
	if got := g.showMap[1][1]; got <= 8 {
		t.Errorf("openCell stored the byte %d, which is no digit: showMap holds characters, so store '0' + count", got)
	}
}

// A stack overflow kills a Go program outright, so a second process risks it.
func TestPitfall4RecursingBeforeShowing(t *testing.T) {
	if os.Getenv("RISK_OVERFLOW") != "" {
		debug.SetMaxStack(1 << 20)
		g := drawn("..")
		g.play(move{openAction, 1, 1}, nil)
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=30s") // or an endless loop outlives us
	child.Env = append(os.Environ(), "RISK_OVERFLOW=1")
	out, err := child.CombinedOutput()
	if bytes.Contains(out, []byte("stack overflow")) {
		failAndStop(t, "openCell overflowed the stack on a board of two cells: write the cell to showMap before recursing, or it still looks hidden and is opened again for ever")
	} else if err != nil {
		t.Fatalf("the flood failed: %v\n%s", err, out)
	}
}

func TestPitfall5NumberForCharacter(t *testing.T) {
	const why = "mineMap holds the character '1', which is 49, not the number 1"
	g := drawn("***", "*.*", "***")
	if countMineNum(&g.mineMap, 2, 2) == 0 {
		t.Error("countMineNum found none of 8 mines: " + why)
	}
	if g.play(move{openAction, 1, 1}, nil); !g.lost() {
		t.Error("openCell opened a mine as if it were safe: " + why)
	}
	if g = dealt(size{3, 3, 8}, glibc, 1); bytes.Contains(flatten(&g.mineMap), []byte{1}) {
		t.Error("setMine stored the number 1: " + why)
	}
}

// The rules.

// drawn returns a game whose mines are the stars in these rows.
func drawn(rows ...string) game {
	g := newGame(size{len(rows), len(rows[0]), strings.Count(strings.Join(rows, ""), "*")})
	for x, row := range rows {
		for y, symbol := range row {
			if symbol == '*' {
				g.mineMap[x+1][y+1] = '1'
			}
		}
	}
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
		g := drawn(strings.Fields(test.mines)...)
		lines := strings.Split(test.moves, "/")
		for _, line := range lines {
			cmd, err := parseLine(line)
			if err == nil {
				err = g.checkMove(cmd.moves[0])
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
	for x := 1; x <= s.rows; x++ {
		for y := 1; y <= s.cols; y++ {
			moves = append(moves, move{openAction, x, y})
		}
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

func TestFloodAgainstBreadthFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		s := size{rows: 1 + random.IntN(ROWS), cols: 1 + random.IntN(COLS)}
		s.mines = random.IntN(s.rows*s.cols/5 + 1)
		g := dealt(s, glibc, random.Uint32())
		for range random.IntN(s.rows*s.cols/4 + 1) {
			g.play(move{markAction, 1 + random.IntN(s.rows), 1 + random.IntN(s.cols)}, nil)
		}
		for range 10 {
			x, y, want := 1+random.IntN(s.rows), 1+random.IntN(s.cols), g
			wantHit := openBreadthFirst(&want.mineMap, &want.showMap, s, x, y, &want.safeCount)
			hit := openCell(&g.mineMap, &g.showMap, s, x, y, &g.safeCount, nil)
			if hit != wantHit || g != want {
				t.Fatalf("%v seed %d: openCell(%d, %d) = %v and shows\n%s\nbreadth first gives %v and\n%s",
					s, g.seed, x, y, hit, shown(&g.showMap, s), wantHit, shown(&want.showMap, s))
			}
			checkInvariants(t, &g)
		}
	}
}

// What is read and printed.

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
	home, err := os.Getwd()
	if err := errors.Join(err, os.Chdir(t.TempDir())); err != nil {
		t.Fatal(err)
	}
	defer os.Chdir(home)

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
		{strings.Repeat(row, 31), "line 31: a board can have 1 to 30 rows"},
		{"." + row, "line 1: a board can have 1 to 30 columns"},
		{strings.Repeat(" ", 65535) + ".", "<nil>"},
		{"." + strings.Repeat(" ", 65535) + "*", "larger than the limit of 64 KiB"},
	} {
		path := filepath.Join(t.TempDir(), "board.txt")
		writeFile(t, path, test.text)
		if _, err := loadBoard(path); !strings.HasSuffix(fmt.Sprint(err), test.want) {
			t.Errorf("loadBoard(%.40q) = %v, want %s", test.text, err, test.want)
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

func TestTimesFileTroubleCostsOneWarning(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "file"), "")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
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

func buildGo(t testing.TB) string {
	program := filepath.Join(t.TempDir(), "minesweeper")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, out)
	}
	return program
}

// The manuals' samples.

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
	t.Setenv("PATH", filepath.Dir(buildGo(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	dir := t.TempDir()
	for _, doc := range []struct{ path, indent string }{{"README.md", ""}, {"main.go", "//\t"}} {
		for _, block := range samplesIn(t, doc.path, doc.indent) {
			t.Run(fmt.Sprint(doc.path, ":", block[0].line), func(t *testing.T) {
				replay(t, dir, doc.path, forThisMachine(t, dir, block))
			})
		}
	}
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

// The C beside the Go.

const courseworkPath = "testdata/coursework.c"

func skipOutsideCI(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(why)
	}
	t.Skip(why)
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

// The fuzz targets.

func checkMessage(t *testing.T, err error) {
	t.Helper()
	if message := err.Error(); len(message) > 300 || strings.ContainsFunc(message, unicode.IsControl) {
		t.Errorf("the message %q is not one short line of text", message)
	}
}

func FuzzLine(f *testing.F) {
	for _, line := range []string{"1 2 8", "m(1,2)", "c 1 3", "１，２，２", "undo", "new 3 3 8", "N Expert", "? # \xff", "5 5", "1 2 3x", "1 4294967298 3", "\x1b[2J", "\xff\xfe1\x00"} {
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
		g, err := parseBoard(text)
		if err != nil {
			checkMessage(t, err)
			return
		}
		checkInvariants(t, &g)
		if err := checkSize(g.size); err != nil {
			t.Errorf("%q was accepted, but %v", text, err)
		}
		if again, err := parseBoard(formatDump(&g)); err != nil || again != g {
			t.Errorf("%q is dumped as %q, which reads differently: %v", text, formatDump(&g), err)
		}
	})
}

// The benchmarks.

// BenchmarkFlood opens an empty 30 by 30 board.
func BenchmarkFlood(b *testing.B) {
	empty := newGame(size{ROWS, COLS, 0})
	b.Run("recursive", func(b *testing.B) {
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

// BenchmarkAgainstC times whole processes on expert, in turns, with a board
// printed to the null device after each mark. It reports each one's best run.
func BenchmarkAgainstC(b *testing.B) {
	coursework, ours := buildC(b, courseworkPath), buildGo(b)
	for _, marks := range []int{10, 100_000} {
		path := filepath.Join(b.TempDir(), "moves.txt")
		writeFile(b, path, marksScript(marks))
		b.Run(fmt.Sprint(marks, "-marks"), func(b *testing.B) {
			bestC, bestGo := noTime, noTime
			for range b.N {
				bestC = min(bestC, timeRun(b, path, exec.Command(coursework, "1", "16", "30", "99")))
				bestGo = min(bestGo, timeRun(b, path, exec.Command(ours, expertFlags...)))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(bestC.Seconds()*1000, "C-ms")
			b.ReportMetric(bestGo.Seconds()*1000, "Go-ms")
			b.ReportMetric(bestC.Seconds()/bestGo.Seconds(), "times-as-fast")
		})
	}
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
