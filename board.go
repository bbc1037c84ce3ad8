// The rules, and what follows from them. Nothing here reads, prints or looks
// at the clock.

package main

import (
	"errors"
	"fmt"
	"slices"
)

// ROWS and COLS are the arrays' capacity, and can be anything from 9 to 99.
// The board in play may be smaller.
const (
	ROWS = 30
	COLS = 30
)

// A grid is indexed [x][y], row then column, both from 1. Around the board in
// play is a sentinel ring: rows 0 and rows+1, columns 0 and cols+1.
//
//	mineMap   '1' a mine, '0' safe; the ring is always safe
//	showMap   '*' hidden, '!' marked, '0' to '8' open; the ring looks hidden
//
// A C array decays to a pointer when it is passed. A Go array is a value and
// is copied, so the functions below ask for the pointer themselves.
type grid = [ROWS + 2][COLS + 2]byte

// A size says how much of the arrays is in play, and with how many mines.
type size struct{ rows, cols, mines int }

// initBoard stores fill in every cell of an array: all ROWS+2 rows and COLS+2
// columns, so the ring too.
func initBoard(board *grid, fill byte) {
	for x := 0; x < ROWS+2; x++ {
		for y := 0; y < COLS+2; y++ {
			board[x][y] = fill
		}
	}
}

// setMine lays s.mines mines on a mineMap that is all '0', by storing '1'.
// random.rand() is C's rand(), already seeded. For each mine draw a row from 1
// to s.rows and then a column from 1 to s.cols, each from the remainder of one
// call. If that cell has a mine already, draw both again. Any other order would
// change the board that a seed means.
func setMine(mineMap *grid, s size, random *generator) {
	for laid := 0; laid < s.mines; {
		x := random.rand()%s.rows + 1
		y := random.rand()%s.cols + 1
		if mineMap[x][y] != '1' { // a cell can be drawn twice
			mineMap[x][y] = '1'
			laid++
		}
	}
}

// countMineNum returns how many of the eight cells around (x, y) are mines. It
// is asked only about safe cells, so it may look at (x, y) itself or not. It
// needs no bounds check, because the ring is always there and always safe.
func countMineNum(mineMap *grid, x, y int) int {
	count := 0
	for i := x - 1; i <= x+1; i++ {
		for j := y - 1; j <= y+1; j++ {
			if mineMap[i][j] == '1' {
				count++
			}
		}
	}
	return count
}

// openCell opens (x, y), and returns true only if that is a mine.
//
// It changes nothing off the board, at a cell that is not '*' (a marked mine
// gives false), or at a mine. Otherwise it shows the digit for the mines around
// the cell and adds one to *safeCount. A zero has no mine next to it, so then
// it opens each neighbour by calling itself, row by row from the top left. All
// those calls add to one count, which is why safeCount is a pointer.
//
// For -trace, each cell that is shown calls calls.enter(x, y) before its
// neighbours are opened and calls.leave() after, even if it opens none.
func openCell(mineMap, showMap *grid, s size, x, y int, safeCount *int, calls *callLog) bool {
	if !onBoard(s, x, y) || showMap[x][y] != '*' {
		return false
	}
	if mineMap[x][y] == '1' {
		return true
	}
	count := countMineNum(mineMap, x, y)
	showMap[x][y] = '0' + byte(count) // shown first, or two zeros would open each other for ever
	*safeCount++
	calls.enter(x, y) // for -trace; not in the C
	if count == 0 {
		for i := x - 1; i <= x+1; i++ {
			for j := y - 1; j <= y+1; j++ {
				openCell(mineMap, showMap, s, i, j, safeCount, calls)
			}
		}
	}
	calls.leave() // for -trace; not in the C
	return false
}

// onBoard reports whether (x, y) is in play.
func onBoard(s size, x, y int) bool {
	return x >= 1 && x <= s.rows && y >= 1 && y <= s.cols
}

// checkWin reports whether safeCount, the number of open cells, has reached
// the number of cells that are not mines. Marks never win.
func checkWin(s size, safeCount int) bool {
	return safeCount == s.rows*s.cols-s.mines
}

// A game is the two arrays and their counts. It holds no pointers, so "=" makes
// a full copy of it, which is how undo keeps the board as it was.
type game struct {
	size       // a field with only a type: g.rows is short for g.size.rows
	mineMap    grid
	showMap    grid
	safeCount  int    // cells open
	marks      int    // marks now on the board
	moves      int    // opens, marks and chords played
	hitX, hitY int    // the mine that was opened; 0, 0 while there is none
	seed       uint32 // what was given to srand
	fromFile   bool   // the mines came from a board file, and there is no seed
}

func (g *game) won() bool  { return checkWin(g.size, g.safeCount) }
func (g *game) lost() bool { return g.hitX != 0 }
func (g *game) over() bool { return g.won() || g.lost() }

// An action is what a line of input asks for. These three are the moves.
type action string

const (
	openAction  action = "1"
	markAction  action = "2"
	chordAction action = "chord"
)

type move struct {
	action action
	x, y   int
}

// play makes a move that checkMove has allowed.
func (g *game) play(m move, calls *callLog) {
	g.moves++
	switch m.action {
	case openAction:
		if openCell(&g.mineMap, &g.showMap, g.size, m.x, m.y, &g.safeCount, calls) {
			g.hitX, g.hitY = m.x, m.y
		}
	case markAction:
		g.toggleMark(m.x, m.y)
	case chordAction:
		g.openAround(m.x, m.y, calls)
	}
}

// ---- A beginner may stop here. Next, the rest of a game's rules. ----

// newGame returns a hidden board with no mines laid yet.
func newGame(s size) game {
	g := game{size: s}
	initBoard(&g.mineMap, '0')
	initBoard(&g.showMap, '*')
	return g
}

func (g *game) toggleMark(x, y int) {
	if g.showMap[x][y] == '*' {
		g.showMap[x][y] = '!'
		g.marks++
	} else {
		g.showMap[x][y] = '*'
		g.marks--
	}
}

func (g *game) checkInPlay() error {
	if g.won() {
		return errors.New("you have won this game already")
	}
	if g.lost() {
		return errors.New("you have lost this game")
	}
	return nil
}

// checkMoves refuses a line if any of its moves is not allowed on the board as it is now.
func (g *game) checkMoves(moves []move) error {
	if len(moves) == 1 || g.over() { // there is no need to say which cell
		return g.checkMove(moves[0])
	}
	for i, m := range moves {
		if err := g.checkMove(m); err != nil {
			return fmt.Errorf("cell %d of %d: %w", i+1, len(moves), err)
		}
	}
	return nil
}

// checkMove says why a move may not be played, or returns nil.
func (g *game) checkMove(m move) error {
	if err := g.checkInPlay(); err != nil {
		return err
	}
	if !onBoard(g.size, m.x, m.y) {
		return fmt.Errorf("off the board: rows are 1 to %d, columns 1 to %d", g.rows, g.cols)
	}
	if m.action == chordAction {
		return g.checkChord(m.x, m.y)
	}
	if isOpen(g.showMap[m.x][m.y]) {
		return fmt.Errorf("row %d, column %d is already open", m.x, m.y)
	}
	if m.action == openAction && g.showMap[m.x][m.y] == '!' {
		return fmt.Errorf(`row %d, column %d is marked: "2 %[1]d %[2]d" takes the mark off`, m.x, m.y)
	}
	return nil
}

func isOpen(symbol byte) bool { return symbol != '*' && symbol != '!' }

// openAround plays a chord, stopping at a mine.
func (g *game) openAround(x, y int, calls *callLog) {
	for i := x - 1; i <= x+1; i++ {
		for j := y - 1; j <= y+1; j++ {
			if openCell(&g.mineMap, &g.showMap, g.size, i, j, &g.safeCount, calls) {
				g.hitX, g.hitY = i, j
				return
			}
		}
	}
}

func (g *game) checkChord(x, y int) error {
	if !isOpen(g.showMap[x][y]) {
		return fmt.Errorf("row %d, column %d is not open: a chord needs an open number", x, y)
	}
	number := int(g.showMap[x][y] - '0')
	marks := g.countShown(x, y, '!')
	if marks != number {
		return fmt.Errorf("row %d, column %d shows %d, but the number of marks around it is %d", x, y, number, marks)
	}
	if g.countShown(x, y, '*') == 0 {
		return fmt.Errorf("row %d, column %d has nothing left to open around it", x, y)
	}
	return nil
}

// countShown counts a symbol around a cell. The ring of showMap looks hidden,
// so unlike countMineNum this has to check its bounds.
func (g *game) countShown(x, y int, symbol byte) int {
	count := 0
	for i := x - 1; i <= x+1; i++ {
		for j := y - 1; j <= y+1; j++ {
			if onBoard(g.size, i, j) && g.showMap[i][j] == symbol {
				count++
			}
		}
	}
	return count
}

// answer returns the fewest opens that win: one for each patch of zeros, then
// one for each number that no patch has opened. It plays on a copy of g.
func answer(g game) []move {
	var moves []move
	for _, zerosOnly := range []bool{true, false} {
		for x := 1; x <= g.rows; x++ {
			for y := 1; y <= g.cols; y++ {
				safeAndHidden := g.mineMap[x][y] == '0' && g.showMap[x][y] == '*'
				if safeAndHidden && (!zerosOnly || g.opensOnZero(x, y)) {
					moves = append(moves, move{openAction, x, y})
					g.play(move{openAction, x, y}, nil)
				}
			}
		}
	}
	return moves
}

// A callLog lists, for -trace, the cells that openCell opened and how deep in
// the recursion each was. Without -trace the pointer is nil, and nothing is kept.
type callLog struct {
	opened []call
	depth  int
}

type call struct{ x, y, depth int }

func (c *callLog) enter(x, y int) {
	if c != nil {
		c.opened = append(c.opened, call{x, y, c.depth})
		c.depth++
	}
}

func (c *callLog) leave() {
	if c != nil {
		c.depth--
	}
}

// ---- Levels and sizes. ----

type level struct {
	name string
	size size
}

var levels = []level{
	{"beginner", size{9, 9, 10}},
	{"intermediate", size{16, 16, 40}},
	{"expert", size{16, 30, 99}},
}

// levelName returns the name of the level that has this size, or "".
func levelName(s size) string {
	for _, l := range levels {
		if l.size == s {
			return l.name
		}
	}
	return ""
}

// checkSize says why no game can have this size, or returns nil.
func checkSize(s size) error {
	if s.rows < 1 || s.rows > ROWS {
		return fmt.Errorf("a board can have 1 to %d rows", ROWS)
	}
	if s.cols < 1 || s.cols > COLS {
		return fmt.Errorf("a board can have 1 to %d columns", COLS)
	}
	if cells := s.rows * s.cols; s.mines < 0 || s.mines >= cells {
		return fmt.Errorf("a board of %d by %d can have 0 to %d mines: one cell must be safe", s.rows, s.cols, cells-1)
	}
	return nil
}

// ---- Deduction. It sees what the player sees, and is never given mineMap. ----

type cell struct{ x, y int }

// A rule is a way to prove that a cell is safe, or a mine. The simpler come first.
type rule int

const (
	oneNumber    rule = iota // a number's hidden cells are all safe, or else all mines
	easyPair                 // one number's hidden cells are all mines, and those are enough for a second number
	twoNumbers               // any other use of two numbers; see compare
	totalOfMines             // see findGroup
)

// A reasoner knows the open numbers, the total of mines, and which mines it has
// proven. It does not trust any mark. A cell that is neither open nor a proven
// mine is called unknown, whether it is marked or not.
type reasoner struct {
	size
	showMap    *grid
	proven     []cell
	isProven   [ROWS + 2][COLS + 2]bool // the same mines, quick to look up
	isFinished [ROWS + 2][COLS + 2]bool // numbers with no unknown cell around them
}

// A clue is an open number, with what is still to be found around it.
// The empty clue{} touches no cell and needs no mine.
type clue struct {
	cell
	number  int // as it is shown
	needs   int // mines around it that are not proven yet
	unknown int // unknown cells around it
}

// A deduction is one use of a rule, and the cells that it proves.
type deduction struct {
	rule        rule
	a, b        clue   // for one or two numbers: the mines are around a, the safe cells around b
	group       []clue // for the total of mines
	mines, safe []cell
}

func (r *reasoner) prove(mines ...cell) {
	for _, c := range mines {
		if !r.isProven[c.x][c.y] {
			r.isProven[c.x][c.y] = true
			r.proven = append(r.proven, c)
		}
	}
}

func (r *reasoner) isUnknown(x, y int) bool {
	return !isOpen(r.showMap[x][y]) && !r.isProven[x][y] && onBoard(r.size, x, y)
}

// hasClue reports whether a cell is an open number that may still prove something.
func (r *reasoner) hasClue(x, y int) bool {
	return onBoard(r.size, x, y) && isOpen(r.showMap[x][y]) && !r.isFinished[x][y]
}

// clueAt counts what is around an open number. It also sets isFinished if no
// unknown cell is left there, so that later searches can skip the number.
func (r *reasoner) clueAt(x, y int) clue {
	number := int(r.showMap[x][y] - '0')
	c := clue{cell: cell{x, y}, number: number, needs: number}
	for i := x - 1; i <= x+1; i++ {
		for j := y - 1; j <= y+1; j++ {
			if r.isProven[i][j] {
				c.needs--
			} else if r.isUnknown(i, j) {
				c.unknown++
			}
		}
	}
	r.isFinished[x][y] = c.unknown == 0
	return c
}

func (c clue) touches(x, y int) bool {
	return c.unknown > 0 && c.x-1 <= x && x <= c.x+1 && c.y-1 <= y && y <= c.y+1
}

// appendUnshared appends the unknown cells that a touches and b does not.
func (r *reasoner) appendUnshared(cells []cell, a, b clue) []cell {
	for i := a.x - 1; i <= a.x+1; i++ {
		for j := a.y - 1; j <= a.y+1; j++ {
			if a.touches(i, j) && !b.touches(i, j) && r.isUnknown(i, j) {
				cells = append(cells, cell{i, j})
			}
		}
	}
	return cells
}

// sharedCells returns the unknown cells that both a and b touch.
func (r *reasoner) sharedCells(a, b clue) []cell {
	aroundA := r.appendUnshared(nil, a, clue{})
	return slices.DeleteFunc(aroundA, func(c cell) bool { return !b.touches(c.x, c.y) })
}

// unknownAwayFrom returns the unknown cells that no clue of the group touches.
func (r *reasoner) unknownAwayFrom(group []clue) (cells []cell) {
	for x := 1; x <= r.rows; x++ {
		for y := 1; y <= r.cols; y++ {
			touchesHere := func(c clue) bool { return c.touches(x, y) }
			if r.isUnknown(x, y) && !slices.ContainsFunc(group, touchesHere) {
				cells = append(cells, cell{x, y})
			}
		}
	}
	return cells
}

// compare appends what two clues prove, if anything. In this picture a is the 2,
// b is the 1, and the letters are their unknown cells:
//
//	p q r s      a touches p, q and r; b touches q, r and s.
//	  2 1        b allows only one mine in q and r, so a's other mine is p.
//	             Then q or r is a mine. That is enough for b, so s is safe.
//
// So the rule is this. Suppose that a needs k more mines than b, and has just k
// cells that b does not touch. Those are mines, and b's own cells are safe.
//
// The empty clue touches nothing and needs nothing, so it gives the rule oneNumber.
// If b is empty, a must need all its cells. If a is empty, b must need no more mines.
func (r *reasoner) compare(found []deduction, by rule, a, b clue) []deduction {
	k := a.needs - b.needs
	if k < 0 || k < a.unknown-b.unknown { // for speed: a is sure to have more than k cells of its own
		return found
	}
	var room [8]cell // most pairs prove nothing, and this saves making a slice for each
	mines := r.appendUnshared(room[:0], a, b)
	if len(mines) != k {
		return found
	}
	safe := r.appendUnshared(nil, b, a)
	if len(mines)+len(safe) == 0 {
		return found
	}
	d := deduction{rule: by, a: a, b: b, safe: safe}
	d.mines = append(d.mines, mines...) // a copy, so that room is not needed after this call
	return append(found, d)
}

// deduce returns what the rule oneNumber or twoNumbers proves, starting from clue a.
func (r *reasoner) deduce(by rule, a clue) (found []deduction) {
	if by == oneNumber {
		found = r.compare(found, by, clue{}, a) // are its cells all safe?
		return r.compare(found, by, a, clue{})  // are they all mines?
	}
	for i := a.x - 2; i <= a.x+2; i++ { // numbers that are further apart share no cell
		for j := a.y - 2; j <= a.y+2; j++ {
			if r.hasClue(i, j) {
				found = r.compare(found, by, a, r.clueAt(i, j))
			}
		}
	}
	return found
}

// findGroup tries each way to add count of the clues to a group, so that no two
// share a cell and together they need all the mines that are left. Then every
// cell away from the group is safe. The clues that need most must come first.
func (r *reasoner) findGroup(group, clues []clue, count, left int) deduction {
	if count == 0 && left == 0 {
		return deduction{rule: totalOfMines, group: group, safe: r.unknownAwayFrom(group)}
	}
	for i, c := range clues {
		if count*c.needs < left {
			break // the later clues need even fewer
		}
		sharesCell := func(other clue) bool { return len(r.sharedCells(c, other)) > 0 }
		if slices.ContainsFunc(group, sharesCell) {
			continue
		}
		d := r.findGroup(append(group, c), clues[i+1:], count-1, left-c.needs)
		if len(d.safe) > 0 {
			return d
		}
	}
	return deduction{}
}

// reason calls learn with each deduction that it finds, and learn reports
// whether that changed what is known. It goes on until nothing changes, and
// tries a harder rule only when the simpler ones change nothing: || stops at the first true.
func (r *reasoner) reason(learn func(deduction) bool) {
	for changed := true; changed; {
		changed = r.tryEachClue(oneNumber, learn) || r.tryEachClue(twoNumbers, learn) || r.tryTotal(learn)
	}
}

func (r *reasoner) tryEachClue(by rule, learn func(deduction) bool) (changed bool) {
	for x := 1; x <= r.rows; x++ {
		for y := 1; y <= r.cols; y++ {
			if r.hasClue(x, y) {
				for _, d := range r.deduce(by, r.clueAt(x, y)) {
					if learn(d) {
						changed = true
					}
				}
			}
		}
	}
	return changed
}

// tryTotal looks for a group of up to three clues, the smallest first.
func (r *reasoner) tryTotal(learn func(deduction) bool) (changed bool) {
	var clues []clue
	for x := 1; x <= r.rows; x++ {
		for y := 1; y <= r.cols; y++ {
			if r.hasClue(x, y) {
				clues = append(clues, r.clueAt(x, y))
			}
		}
	}
	slices.SortStableFunc(clues, func(a, b clue) int { return b.needs - a.needs })
	left := r.mines - len(r.proven)
	for count := 0; count <= 3; count++ {
		if d := r.findGroup(nil, clues, count, left); len(d.safe) > 0 {
			return learn(d)
		}
	}
	return false
}

// ---- Hints. ----

// A hint is a move, and the deduction that proves it.
type hint struct {
	move
	deduction
	shared    []cell // the unknown cells that touch both a and b
	wrongMark bool   // the move takes a mark off a safe cell
	uncounted []cell // marks that the player might count, but that are not proven
	distance  int    // 0 for a safe cell; for a mine, how far it is from lookAhead's goal
	deadEnd   bool   // the rules prove no safe cell, however many mines are marked
}

// findHint returns a safe cell if one step proves it, and otherwise a mine to mark.
// The player must be able to check that step on the screen. So it may rest on a
// mine only if the mine is both proven and marked.
func findHint(showMap *grid, s size) (best hint, found bool) {
	mines, goal, deadEnd := lookAhead(showMap, s)
	r := reasoner{size: s, showMap: showMap}
	r.prove(r.markedAmong(mines)...)
	r.reason(func(d deduction) bool {
		h := r.hintFrom(d, goal)
		if !found || h.isBetterThan(best) {
			best, found = h, true
		}
		return false // learn nothing, so that each hint is a single step
	})
	best.deadEnd = deadEnd
	return best, found
}

// lookAhead proves every mine that it can, marked or not. On the way it may find
// numbers that have a safe cell beside them. The goal is the one of these that
// rests on the fewest mines, and hints of mines lead the player towards it.
// If there is no such number, the goal is cell{}.
func lookAhead(showMap *grid, s size) (mines []cell, goal cell, deadEnd bool) {
	r := reasoner{size: s, showMap: showMap}
	fewest := 9 // more mines than any number can have, with only eight cells around it
	deadEnd = true
	r.reason(func(d deduction) bool {
		if len(d.safe) > 0 {
			deadEnd = false
			minesAround := d.b.number - d.b.needs
			if d.rule != totalOfMines && minesAround < fewest {
				goal, fewest = d.b.cell, minesAround
			}
		}
		r.prove(d.mines...)
		return len(d.mines) > 0
	})
	return r.proven, goal, deadEnd
}

func (r *reasoner) markedAmong(cells []cell) (marked []cell) {
	for _, c := range cells {
		if r.showMap[c.x][c.y] == '!' {
			marked = append(marked, c)
		}
	}
	return marked
}

// hintFrom adds a move to a deduction, and the facts that its reason will name.
func (r *reasoner) hintFrom(d deduction, goal cell) hint {
	h := hint{deduction: d}
	if d.rule == twoNumbers && d.a.needs == d.a.unknown { // the same proof, but easier to explain
		h.rule = easyPair
	}
	h.shared = r.sharedCells(d.a, d.b)
	h.uncounted = r.uncountedMarks(d)
	r.chooseMove(&h, goal)
	return h
}

// uncountedMarks returns the unproven marks that could mislead a player who checks d.
func (r *reasoner) uncountedMarks(d deduction) []cell {
	if d.rule == totalOfMines { // any mark changes "mines left" on the screen
		return r.markedAmong(r.unknownAwayFrom(nil))
	}
	onlyAroundA := r.appendUnshared(nil, d.a, d.b)
	aroundEither := r.appendUnshared(onlyAroundA, d.b, clue{})
	return r.markedAmong(aroundEither)
}

// chooseMove picks one cell: a wrong mark, or else a safe cell, or else the mine nearest to goal.
func (r *reasoner) chooseMove(h *hint, goal cell) {
	wrongMarks := r.markedAmong(h.safe)
	switch {
	case len(wrongMarks) > 0:
		h.move = move{markAction, wrongMarks[0].x, wrongMarks[0].y}
		h.wrongMark = true
	case len(h.safe) > 0:
		h.move = move{openAction, h.safe[0].x, h.safe[0].y}
	default:
		mine := goal.nearestOf(h.mines)
		h.move = move{markAction, mine.x, mine.y}
		h.distance = goal.stepsTo(mine)
		if goal == (cell{}) { // with no goal, no deduction is nearer than another
			h.distance = 1
		}
	}
}

func (c cell) nearestOf(cells []cell) cell {
	return slices.MinFunc(cells, func(a, b cell) int { return c.stepsTo(a) - c.stepsTo(b) })
}

// stepsTo counts as a king moves in chess, so all eight neighbours are one step away.
func (c cell) stepsTo(other cell) int {
	rows := max(c.x-other.x, other.x-c.x)
	cols := max(c.y-other.y, other.y-c.y)
	return max(rows, cols)
}

// isBetterThan compares two hints. The first case matters most.
func (h hint) isBetterThan(other hint) bool {
	switch {
	case h.distance != other.distance:
		return h.distance < other.distance
	case h.rule != other.rule:
		return h.rule < other.rule
	case h.wrongMark != other.wrongMark:
		return h.wrongMark
	}
	return len(h.uncounted) < len(other.uncounted)
}

// ---- Dealing. ----

// deal lays the mines that the C program lays after srand(seed). It returns
// how many random numbers that took.
func (g *game) deal(lib libc, seed uint32) (draws int) {
	g.seed = seed
	random := srand(lib, seed)
	initBoard(&g.mineMap, '0')
	setMine(&g.mineMap, g.size, random)
	return random.draws
}

// opensOnZero reports whether (x, y) has no mine on it or next to it.
func (g *game) opensOnZero(x, y int) bool {
	return g.mineMap[x][y] == '0' && countMineNum(&g.mineMap, x, y) == 0
}

// dealSafely deals again until (x, y) is a zero. Moving a mine would be
// quicker, but then no seed would replay the game. On a crowded board a zero
// may never come, so after 1000 deals it is enough that (x, y) is not a mine.
func (g *game) dealSafely(x, y int, lib libc, freshSeed func() uint32) {
	for deals := 1; deals < 1000 && !g.opensOnZero(x, y); deals++ {
		g.deal(lib, freshSeed())
	}
	for g.mineMap[x][y] == '1' {
		g.deal(lib, freshSeed())
	}
}

// -noguess gives up after a fixed amount of work, not of time, so a busy machine
// deals as well as an idle one. One unit of work is one call of rand, because a
// crowded board needs many more of those. The other jobs were timed against it.
const (
	mostNoGuessWork = 320_000_000 // about two seconds
	workPerDeal     = 150         // to seed the generator and clear mineMap
	workPerOpenCell = 300         // to reason about a board, for each cell that gets opened
)

// dealWithoutGuess deals again until hints alone win from (x, y), and reports
// whether they do. If it runs out of work, the first open is still safe.
func (g *game) dealWithoutGuess(x, y int, lib libc, freshSeed func() uint32, work int) bool {
	for work > 0 {
		if g.opensOnZero(x, y) {
			end := playByReasoning(*g, x, y)
			if end.won() {
				return true
			}
			work -= workPerOpenCell * end.safeCount
		}
		draws := g.deal(lib, freshSeed())
		work -= workPerDeal + draws
	}
	g.dealSafely(x, y, lib, freshSeed)
	return false
}

// playByReasoning plays a copy of g, without its marks, as far as the rules go.
// It takes the steps in a different order from the hints. No step can make
// another step untrue, so both orders end at the same board.
func playByReasoning(g game, x, y int) game {
	initBoard(&g.showMap, '*')
	g.play(move{openAction, x, y}, nil)
	r := reasoner{size: g.size, showMap: &g.showMap}
	r.reason(func(d deduction) bool {
		r.prove(d.mines...)
		for _, c := range d.safe {
			g.play(move{openAction, c.x, c.y}, nil)
		}
		return !g.over()
	})
	return g
}

// ---- C's rand. ----

// A libc is a C library. Each has its own rand, so the same seed lays
// different mines on Linux, Windows and macOS.
type libc string

const (
	glibc libc = "glibc"
	msvc  libc = "msvc"
	macos libc = "macos"
)

var libcs = []libc{glibc, msvc, macos}

// A generator is the state that a C library keeps between calls of rand.
type generator struct {
	lib    libc
	last   uint32     // msvc and macos make each number from the last one
	recent [31]uint32 // glibc makes it from the last 31
	oldest int        // the index in recent that the next number replaces
	draws  int        // calls of rand so far; not in the C
}

const prime = 2147483647 // 2³¹ − 1

func srand(lib libc, seed uint32) *generator {
	if lib != glibc {
		return &generator{lib: lib, last: seed}
	}
	g := &generator{lib: lib, oldest: 3}
	n := int64(int32(max(seed, 1))) // glibc reads the seed as signed, and 0 as 1
	for i := range g.recent {
		g.recent[i] = uint32(n)
		n = (16807*n%prime + prime) % prime // % alone would keep a minus sign
	}
	for range 310 { // glibc throws its first numbers away
		g.rand()
	}
	return g
}

// rand returns the next number. A uint32 wraps around, as C's unsigned does.
func (g *generator) rand() int {
	g.draws++
	switch g.lib {
	case msvc:
		g.last = 214013*g.last + 2531011
		return int(g.last >> 16 & 32767)
	case macos:
		if g.last == 0 {
			g.last = 123459876
		}
		g.last = uint32(16807 * uint64(g.last) % prime)
		return int(g.last)
	default: // glibc adds the numbers made 31 calls ago and 3 calls ago
		sum := g.recent[g.oldest] + g.recent[(g.oldest+31-3)%31]
		g.recent[g.oldest] = sum
		g.oldest = (g.oldest + 1) % 31
		return int(sum >> 1)
	}
}
