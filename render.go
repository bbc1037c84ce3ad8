// Values into text: the board, the lines around it, and colour. Nothing here
// changes a game.

package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// printBoard appends a board to text, and returns the longer text. Nothing
// goes to the screen from here: one write of many boards is far quicker than
// the C's printf for each cell.
//
// The column numbers come first, from appendHeading. Then each row is its
// number, " |", a space and the symbol for each cell, and "\n":
//
//	3 | 1 ! *
//
// With more than 9 rows, the numbers 1 to 9 have a space in front. With more
// than 9 columns, a row ends with " | " and its number again, unpadded.
// append(text, ' ') adds a byte, and append(text, strconv.Itoa(x)...) a string.
func printBoard(text []byte, board *grid, s size) []byte {
	text = appendHeading(text, s)
	for x := 1; x <= s.rows; x++ {
		number := strconv.Itoa(x)
		if s.rows > 9 && x <= 9 {
			text = append(text, ' ')
		}
		text = append(text, number...)
		text = append(text, " |"...)
		for y := 1; y <= s.cols; y++ {
			text = append(text, ' ', board[x][y])
		}
		if s.cols > 9 { // a long row is easier to follow with its number at both ends
			text = append(text, " | "...)
			text = append(text, number...)
		}
		text = append(text, '\n')
	}
	return text
}

// appendHeading appends the column numbers, tens above units, and a line.
func appendHeading(text []byte, s size) []byte {
	margin := "   "
	if s.rows > 9 {
		margin = "    "
	}
	if s.cols > 9 {
		text = append(text, margin...)
		for y := 1; y <= s.cols; y++ {
			text = append(text, ' ', " 123456789"[y/10])
		}
		text = append(text, '\n')
	}
	text = append(text, margin...)
	for y := 1; y <= s.cols; y++ {
		text = append(text, ' ', '0'+byte(y%10))
	}
	text = append(text, '\n')
	text = append(text, margin[1:]...) // the "+" stands under the margin's last space
	text = append(text, '+')
	text = append(text, strings.Repeat("-", 2*s.cols)...)
	return append(text, '\n')
}

// ---- A beginner may stop here. Next, the reply to a line. ----

// displayFlags are the flags that change what is printed.
type displayFlags struct{ quiet, color, clear bool }

// A screen gathers the reply to a line of input, until send writes it out.
type screen struct {
	displayFlags
	typed bool // the input comes from a terminal
	reply []byte
	top   []byte // with -clear, the latest board, which is drawn above every reply
}

func (sc *screen) printUnlessQuiet(text string) {
	if !sc.quiet {
		sc.printAlways(text)
	}
}

func (sc *screen) printAlways(text string) {
	sc.reply = append(sc.reply, text...)
}

// send writes the reply out, and empties it for the next line.
func (sc *screen) send(out io.Writer) {
	out.Write(sc.reply)
	sc.reply = sc.reply[:0]
}

func (sc *screen) printTitle(s size, noGuess bool) {
	shape := plural(s.rows, "row") + ", " + plural(s.cols, "column")
	title := "Minesweeper: " + shape + ", " + plural(s.mines, "mine") + "."
	if noGuess {
		title += " A no-guess game."
	}
	sc.printUnlessQuiet(title + "\n")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// printGame prints the board and its status line. The clock may be "".
func (sc *screen) printGame(g *game, clock string) {
	switch {
	case sc.quiet: // only printResult shows a board
	case sc.clear:
		sc.top = sc.appendView(sc.top[:0], g)
		sc.top = appendStatus(sc.top, g, clock)
	default:
		sc.startOnNewLine()
		sc.reply = sc.appendView(sc.reply, g)
		sc.reply = appendStatus(sc.reply, g, clock)
	}
}

// startOnNewLine is for lines that were pasted or typed ahead. The terminal
// shows those before the prompt, so the cursor is left just after the "> ".
// A board printed there would have its column numbers one cell to the right.
func (sc *screen) startOnNewLine() {
	if sc.typed && len(sc.reply) == 0 {
		sc.printAlways("\n")
	}
}

// appendView appends the board as the player sees it.
func (sc *screen) appendView(text []byte, g *game) []byte {
	view := playersView(g)
	if sc.color {
		return appendInColor(text, printBoard(nil, view, g.size))
	}
	return printBoard(text, view, g.size)
}

// playersView returns showMap, or once the game is over a copy with the mines in.
func playersView(g *game) *grid {
	if !g.over() {
		return &g.showMap
	}
	view := g.showMap
	for x := 1; x <= g.rows; x++ {
		for y := 1; y <= g.cols; y++ {
			mine := g.mineMap[x][y] == '1'
			marked := g.showMap[x][y] == '!'
			if x == g.hitX && y == g.hitY {
				view[x][y] = 'X'
			} else if mine && !marked {
				view[x][y] = '@'
			} else if marked && !mine {
				view[x][y] = '?'
			}
		}
	}
	return &view
}

// appendStatus appends the line under the board. It avoids fmt, which would
// slow a long script.
func appendStatus(text []byte, g *game, clock string) []byte {
	text = append(text, "mines left: "...)
	text = strconv.AppendInt(text, int64(g.mines-g.marks), 10)
	text = append(text, "   safe cells left: "...)
	text = strconv.AppendInt(text, int64(g.rows*g.cols-g.mines-g.safeCount), 10)
	text = append(text, clock...)
	return append(text, '\n')
}

// formatTime returns one of the times on the status line.
func formatTime(label string, t time.Duration) string {
	return fmt.Sprintf("   %s: %.1fs", label, t.Seconds())
}

// printEnding says how the last move won or lost the game.
func (sc *screen) printEnding(g *game, last move, newBest bool) {
	if g.lost() {
		sc.printUnlessQuiet(fmt.Sprintf("You lost: row %d, column %d is a mine.\n", g.hitX, g.hitY))
		return
	}
	sc.printUnlessQuiet(fmt.Sprintf("You won: the move at row %d, column %d cleared the board.", last.x, last.y))
	if newBest {
		sc.printUnlessQuiet(" A new best time!")
	}
	sc.printUnlessQuiet("\n")
}

// printResult prints the line that graders' scripts test. Its form is fixed.
func (sc *screen) printResult(g *game, rejected int) {
	if sc.quiet {
		sc.startOnNewLine()
		sc.reply = sc.appendView(sc.reply, g)
	}
	outcome := "unfinished"
	if g.won() {
		outcome = "won"
	} else if g.lost() {
		outcome = "lost"
	}
	sc.reply = fmt.Appendf(sc.reply, "result: %s opened=%d marks=%d", outcome, g.safeCount, g.marks)
	sc.reply = fmt.Appendf(sc.reply, " moves=%d rejected=%d", g.moves, rejected)
	if !g.fromFile {
		sc.reply = fmt.Appendf(sc.reply, " seed=%d", g.seed)
	}
	sc.printAlways("\n")
}

// printEcho repeats a line of a script, as a terminal does a typed one.
func (sc *screen) printEcho(cmd command) {
	if !sc.typed && !sc.quiet && cmd.action != noAction {
		sc.printAlways("\n> ")
		sc.reply = appendCommand(sc.reply, cmd)
		sc.printAlways("\n")
	}
}

// appendCommand appends a line in its standard spelling: "1 5 5" for "O(5,05)".
func appendCommand(text []byte, cmd command) []byte {
	if len(cmd.moves) > 1 {
		text = append(text, wordFor(cmd.action)...)
	} else {
		text = append(text, cmd.action...)
	}
	for _, m := range cmd.moves {
		text = append(text, ' ')
		text = strconv.AppendInt(text, int64(m.x), 10)
		text = append(text, ' ')
		text = strconv.AppendInt(text, int64(m.y), 10)
	}
	if cmd.byName {
		return append(text, " "+levelName(*cmd.size)...)
	}
	if cmd.size != nil {
		return fmt.Appendf(text, " %d %d %d", cmd.size.rows, cmd.size.cols, cmd.size.mines)
	}
	return text
}

func wordFor(act action) string {
	switch act {
	case openAction:
		return "open"
	case markAction:
		return "mark"
	}
	return string(act)
}

func (sc *screen) printHelp() {
	sc.printUnlessQuiet(helpText)
	if sc.typed { // a tall board has been pushed off the top
		sc.printUnlessQuiet("Press Enter to see the board again.\n")
	}
}

func (sc *screen) printTrace(g *game, calls *callLog) {
	if calls == nil {
		return
	}
	sc.startOnNewLine()
	for _, c := range calls.opened {
		indent := strings.Repeat("  ", c.depth)
		sc.printUnlessQuiet(fmt.Sprintf("%sopenCell(%d, %d) = %c\n", indent, c.x, c.y, g.showMap[c.x][c.y]))
	}
}

// With the title, the expert board and the prompt, welcomeText fills 24 lines.
const welcomeText = `Type "1 row col" to open a cell, "2 row col" to mark one, or "help".
Choose a level with "new beginner", "new intermediate" or "new expert".
`

const playAgainText = `Type "new" to play again, "undo" to take that move back, or "quit".
`

const guessNote = "note: -noguess gave up looking, so this board may need a guess\n"

const helpText = `1 row col, open row col   open a cell; open every safe cell to win
2 row col, mark row col   mark (or "flag") a cell, or take the mark off
chord row col             open around a number that has that many marks
open 3 5, 4 7             several cells, after open, mark, flag or chord
hint                      one move that the numbers prove, and why
undo                      take back the last line of moves
new, new rows cols mines  start again, at this size or another
new LEVEL                 beginner 9x9/10, intermediate 16x16/40,
                          expert 16x30/99 (rows x columns / mines)
help, ?, quit, exit       short forms: o m f c u n h q (h is help)
In play:     * hidden   ! marked   0 to 8 the mines around an open cell
At the end:  X the mine you hit   @ a mine   ! a right mark   ? a wrong mark
An undo, or a hint after the first open, gives up your chance of a best time.
Start with -clear to redraw in place, or with -noguess never to need luck.
`

// ---- Hints in words. ----

const noHint = "hint: none found: the simple rules that hints use prove nothing new here, so you may have to guess."

// printHint breaks a long line between words, if it is for a terminal.
func (sc *screen) printHint(line string) {
	const width = 78 // of 80 columns: the prompt may take two
	for sc.typed && len(line) > width {
		end := strings.LastIndex(line[:width+1], " ")
		if strings.Count(line[:end], "(") > strings.Count(line[:end], ")") { // keep "(6, 7)" together
			end = strings.LastIndex(line[:end], " ")
		}
		sc.printAlways(line[:end] + "\n")
		line = line[end+1:]
	}
	sc.printAlways(line + "\n")
}

// formatOpeningHint offers the middle cell, before the first open of a random board.
func formatOpeningHint(g *game) string {
	const why = "the first open is always safe."
	x, y := (g.rows+1)/2, (g.cols+1)/2
	if g.showMap[x][y] == '!' {
		return startHint(move{markAction, x, y}) + "this takes the mark off. Then open it: " + why
	}
	return startHint(move{openAction, x, y}) + why
}

func startHint(m move) string {
	return fmt.Sprintf("hint: %s %d %d, because ", wordFor(m.action), m.x, m.y)
}

func formatHint(h hint, totalMines int) string {
	line := startHint(h.move)
	if h.wrongMark {
		line += "this takes a wrong mark off: "
	}
	line += explainHint(h, totalMines)
	if len(h.uncounted) > 0 {
		line += " Unproven marks do not count, so read " + joinWith("and", h.uncounted) + " as hidden."
	}
	if h.deadEnd {
		line += " Even with more marks, hints find no safe cell, so you may have to guess."
	}
	return line
}

func explainHint(h hint, totalMines int) string {
	switch {
	case h.rule == oneNumber:
		return explainOneNumber(h)
	case h.rule == totalOfMines:
		return explainTotal(h.group, totalMines)
	case len(h.safe) == 0:
		return explainMineByTwoNumbers(h)
	}
	return explainSafeByTwoNumbers(h)
}

func explainOneNumber(h hint) string {
	switch {
	case len(h.mines) > 0:
		return describeAllMines(h.a) + "."
	case h.b.number == 0:
		return fmt.Sprintf("%v touches no mine.", h.b)
	case h.b.number == 1:
		return fmt.Sprintf("%v already has its mine marked.", h.b)
	}
	return fmt.Sprintf("%v already has its %d mines marked.", h.b, h.b.number)
}

func explainSafeByTwoNumbers(h hint) string {
	enough := fmt.Sprintf("That is enough for %v", h.b)
	if h.b.needs < h.b.number {
		enough += fmt.Sprintf(", which needs %d more", h.b.needs)
	}
	return explainSharedMines(h) + " " + enough + ", so this cell is safe."
}

// explainSharedMines says why a's mines must include all those that b needs.
func explainSharedMines(h hint) string {
	switch {
	case h.rule == easyPair && len(h.shared) == 1:
		return fmt.Sprintf("%s, so %v is a mine.", describeAllMines(h.a), h.shared[0])
	case h.rule == easyPair:
		return fmt.Sprintf("%s, so %s are mines.", describeAllMines(h.a), joinWith("and", h.shared))
	case len(h.mines) == 0:
		return fmt.Sprintf("%s, which must be in %s.", describeNeed(h.a), joinWith("or", h.shared))
	}
	atLeast := fmt.Sprintf("at least %d must be in %s", h.b.needs, joinWith("or", h.shared))
	return describeNeedInCells(h.a) + ", so " + atLeast + "."
}

func explainMineByTwoNumbers(h hint) string {
	need := describeNeedInCells(h.a)
	limit := fmt.Sprintf("%v allows only %s in %s", h.b, formatNeeds(h.b), joinWith("and", h.shared))
	conclusion := "So this cell is a mine."
	if len(h.mines) > 1 {
		conclusion = fmt.Sprintf("So the other %d cells are mines.", len(h.mines))
	}
	return need + ", but " + limit + ". " + conclusion
}

func explainTotal(group []clue, totalMines int) string {
	switch {
	case totalMines == 0:
		return "this board has no mines."
	case len(group) == 0:
		return "the board has only " + plural(totalMines, "mine") + ", proven and marked elsewhere."
	case len(group) == 1:
		return describeNeed(group[0]) + ", which is all that the board has left, and it does not touch this cell."
	}
	numbers := joinWith("and", group)
	return numbers + " share no hidden cell, and " + describeGroupNeed(group) + ". This cell touches none of them."
}

func describeGroupNeed(group []clue) string {
	needed, shown := 0, 0
	for _, c := range group {
		needed += c.needs
		shown += c.number
	}
	if needed < shown {
		return fmt.Sprintf("besides their marks they need %d more mines, which is all that the board has left", needed)
	}
	return fmt.Sprintf("together need the last %d mines", needed)
}

func describeNeed(c clue) string { return fmt.Sprintf("%v needs %s", c, formatNeeds(c)) }

func describeNeedInCells(c clue) string {
	return describeNeed(c) + " in " + plural(c.unknown, "hidden cell")
}

func describeAllMines(c clue) string {
	return describeNeed(c) + " and has only " + plural(c.unknown, "hidden cell")
}

// formatNeeds says "more" if some of the number's mines are marked already.
func formatNeeds(c clue) string {
	if c.needs < c.number {
		return plural(c.needs, "more mine")
	}
	return plural(c.needs, "mine")
}

// fmt calls these two methods to print a cell or a clue with %v.
func (c cell) String() string { return fmt.Sprintf("(%d, %d)", c.x, c.y) }
func (c clue) String() string { return fmt.Sprintf("the %d at %v", c.number, c.cell) }

// joinWith writes one or more cells or clues as "A, B and C", or as "A, B or C".
func joinWith[T cell | clue](word string, items []T) string {
	switch len(items) {
	case 1:
		return fmt.Sprint(items[0])
	case 2:
		return fmt.Sprintf("%v %s %v", items[0], word, items[1])
	}
	return fmt.Sprintf("%v, %s", items[0], joinWith(word, items[1:]))
}

// ---- What -dump and -answer print. ----

// formatDump returns the mines as a board file.
func formatDump(g *game) string {
	text := ""
	for x := 1; x <= g.rows; x++ {
		text += string(g.mineMap[x][1:g.cols+1]) + "\n"
	}
	return strings.NewReplacer("1", "*", "0", ".").Replace(text)
}

func formatScript(moves []move) string {
	text := ""
	for _, m := range moves {
		text += fmt.Sprintln(m.action, m.x, m.y)
	}
	return text
}

// formatSeed returns a comment with all that it takes to deal a board again.
func formatSeed(g *game, lib libc) string {
	if g.fromFile {
		return ""
	}
	return fmt.Sprintf("# seed=%d libc=%s rows=%d cols=%d mines=%d\n", g.seed, lib, g.rows, g.cols, g.mines)
}

// ---- Colour. ----

// appendInColor appends printBoard's text with a colour code around each symbol.
// The symbols are what stands between a line's first bar and its second.
func appendInColor(text, board []byte) []byte {
	inCells := false
	for _, b := range board {
		switch b {
		case '|':
			inCells = !inCells
		case '\n':
			inCells = false
		}
		if inCells && styles[b] != "" {
			text = append(text, "\x1b["...)
			text = append(text, styles[b]...)
			text = append(text, 'm', b)
			text = append(text, "\x1b[0m"...) // back to the plain colour
		} else {
			text = append(text, b)
		}
	}
	return text
}

// styles holds each symbol's ANSI colour code. The classic hues are taken from
// the middle of the 256-colour palette, to show on both black and white.
var styles = [256]string{
	'0': "2;38;5;247",        // dim grey: black text cannot be dimmed
	'1': "38;5;33",           // blue
	'2': "38;5;28",           // green
	'3': "38;5;196",          // red
	'4': "38;5;62",           // navy
	'5': "38;5;130",          // brown
	'6': "38;5;30",           // teal; 7 keeps the text's colour
	'8': "38;5;244",          // grey
	'!': "38;5;16;48;5;220",  // black on yellow
	'?': "38;5;231;48;5;127", // white on magenta
	'X': "38;5;231;48;5;160", // white on red
	'@': "1;38;5;163",        // bold magenta
}

// ---- Redrawing in place. ----

// sendFrame is send, but with -clear it writes a frame: the board and the reply,
// from the top of the screen. It writes over the old text and then erases the
// rest, because blanking the screen first would flicker.
func (sc *screen) sendFrame(out io.Writer) {
	const cursorHome, eraseRight, eraseBelow = "\x1b[H", "\x1b[K", "\x1b[J"
	if sc.clear && (sc.typed || len(sc.reply) > 0) { // a script's blank line must not wipe a message
		frame := strings.ReplaceAll(string(sc.top)+string(sc.reply), "\n", eraseRight+"\n")
		sc.reply = []byte(cursorHome + frame + eraseBelow)
	}
	sc.send(out)
}
