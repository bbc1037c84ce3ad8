// Values into text: the board, the lines round it, and colour. Nothing here
// changes a game.

package main

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// printBoard prints a board with its row and column numbers. Most moves change
// one row, so the others are printed from the picture kept of the last board.
func printBoard(out *bytes.Buffer, showMap *grid, last *picture) {
	out.WriteString(last.heading)
	for x := 1; x <= last.rows; x++ {
		if showMap[x] != last.cells[x] { // unlike C's, Go's arrays can be compared and assigned
			last.cells[x] = showMap[x]
			last.drawRow(x)
		}
		out.Write(last.lines[x])
	}
}

// A picture is a board as text.
type picture struct {
	size
	color   bool
	heading string           // the column numbers and a rule
	cells   grid             // what the lines show
	lines   [ROWS + 1][]byte // one for each row
}

func newPicture(s size, color bool) picture {
	margin := strings.Repeat(" ", len(strconv.Itoa(s.rows))+1)
	tens, units := margin+" ", margin+" "
	for y := 1; y <= s.cols; y++ {
		digits := fmt.Sprintf("%2d", y)
		tens += " " + digits[:1]
		units += " " + digits[1:]
	}
	heading := units + "\n" + margin + "+" + strings.Repeat("--", s.cols) + "\n"
	if s.cols > 9 {
		heading = tens + "\n" + heading
	}
	return picture{size: s, color: color, heading: heading}
}

func (p *picture) drawRow(x int) {
	line, number := p.lines[x][:0], strconv.Itoa(x)
	if p.rows > 9 && x <= 9 {
		line = append(line, ' ')
	}
	line = append(line, number...)
	line = append(line, " |"...)
	for _, symbol := range p.cells[x][1 : p.cols+1] {
		if p.color && styles[symbol] != "" {
			line = fmt.Appendf(line, " \x1b[%sm%c\x1b[0m", styles[symbol], symbol)
		} else {
			line = append(line, ' ', symbol)
		}
	}
	if p.cols > 9 { // the eye loses its row on the way across
		line = append(line, " | "...)
		line = append(line, number...)
	}
	p.lines[x] = append(line, '\n')
}

// playersView returns showMap, or once the game is over a copy with the mines in.
func playersView(g *game) *grid {
	if !g.over() {
		return &g.showMap
	}
	view := g.showMap
	for x := 1; x <= g.rows; x++ {
		for y := 1; y <= g.cols; y++ {
			mine, marked := g.mineMap[x][y] == '1', g.showMap[x][y] == '!'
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

// A look is the flags that change what is printed.
type look struct{ quiet, trace, color, clear bool }

// A screen gathers the reply to a line of input, until send passes it on.
type screen struct {
	look
	typed   bool // the input comes from a terminal
	picture picture
	reply   bytes.Buffer
	top     bytes.Buffer // with -clear, the latest board: it heads every frame
}

// say prints text, unless -quiet.
func (sc *screen) say(text string) {
	if !sc.quiet {
		sc.reply.WriteString(text)
	}
}

// beginGame starts a new picture, and prints the title.
func (sc *screen) beginGame(s size) {
	sc.picture = newPicture(s, sc.color)
	sc.say("Minesweeper: " + plural(s.rows, "row") + ", " + plural(s.cols, "column") + ", " + plural(s.mines, "mine") + ".\n")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// printGame prints the board and its status line. The clock may be "".
func (sc *screen) printGame(g *game, clock string) {
	if sc.quiet {
		return
	}
	out := &sc.reply
	if sc.clear {
		out = &sc.top
		out.Reset()
	}
	printBoard(out, playersView(g), &sc.picture)
	out.WriteString("mines left: ") // piece by piece, because Fprintf slows a long script
	out.WriteString(strconv.Itoa(g.mines - g.marks))
	out.WriteString("   safe cells left: ")
	out.WriteString(strconv.Itoa(g.rows*g.cols - g.mines - g.safeCount))
	out.WriteString(clock + "\n")
}

// printEnding says how the last move won or lost the game.
func (sc *screen) printEnding(g *game, last move, newBest bool) {
	if g.lost() {
		sc.say(fmt.Sprintf("You lost: row %d, column %d is a mine.\n", g.hitX, g.hitY))
		return
	}
	sc.say(fmt.Sprintf("You won: the move at row %d, column %d cleared the board.", last.x, last.y))
	if newBest {
		sc.say(" A new best time!")
	}
	sc.say("\n")
}

// printResult prints the line that graders' scripts test. Its form is fixed.
func (sc *screen) printResult(g *game, rejected int) {
	if sc.quiet {
		printBoard(&sc.reply, playersView(g), &sc.picture)
	}
	outcome := "unfinished"
	if g.won() {
		outcome = "won"
	} else if g.lost() {
		outcome = "lost"
	}
	fmt.Fprintf(&sc.reply, "result: %s opened=%d marks=%d moves=%d rejected=%d", outcome, g.safeCount, g.marks, g.moves, rejected)
	if !g.fromFile {
		fmt.Fprintf(&sc.reply, " seed=%d", g.seed)
	}
	fmt.Fprintln(&sc.reply)
}

// printEcho repeats a line of a script, as a terminal does a typed one.
func (sc *screen) printEcho(cmd command) {
	if !sc.typed {
		sc.say("\n> ")
		sc.say(formatCommand(cmd))
		sc.say("\n")
	}
}

func (sc *screen) printHelp() {
	sc.say(helpText)
	if sc.clear && sc.typed { // a tall board has been pushed off the top
		sc.say("Press Enter to put this away.\n")
	}
}

func (sc *screen) printRefusal(err error) {
	fmt.Fprintln(&sc.reply, err)
}

func (sc *screen) printTrace(g *game, calls trace) {
	if !sc.trace {
		return
	}
	for _, s := range calls.steps {
		sc.say(fmt.Sprintf("%sopenCell(%d, %d) = %c\n", strings.Repeat("  ", s.depth), s.x, s.y, g.showMap[s.x][s.y]))
	}
}

// send passes the reply on, to follow the ones before it.
func (sc *screen) send(out io.Writer) {
	sc.reply.WriteTo(out)
}

// sendFrame is send, but with -clear it draws over the last frame. It erases
// only what is left of that: to blank the screen first would flicker.
func (sc *screen) sendFrame(out io.Writer) {
	const cursorHome, eraseRight, eraseBelow = "\x1b[H", "\x1b[K", "\x1b[J"
	if sc.clear && (sc.typed || sc.reply.Len() > 0) { // a script's blank line must not wipe a message
		frame := strings.ReplaceAll(sc.top.String()+sc.reply.String(), "\n", eraseRight+"\n")
		sc.reply.Reset()
		sc.reply.WriteString(cursorHome + frame + eraseBelow)
	}
	sc.send(out)
}

// With the title, the expert board and the prompt, welcome fills 24 lines.
const welcome = `Type "1 row col" to open a cell, "2 row col" to mark one, or "help".
Choose a level with "new beginner", "new intermediate" or "new expert".
`

const offer = `Type "new" to play again, "undo" to take that move back, or "quit".
`

const helpText = `1 row col, open row col   open a cell; open every safe cell to win
2 row col, mark row col   mark a cell as a mine, or take the mark off
chord row col             open all round a number that has that many marks
undo                      take back the last move
new, new rows cols mines  start again, at this size or another
new LEVEL                 beginner 9x9/10, intermediate 16x16/40,
                          expert 16x30/99 (rows x columns / mines)
help, ?, quit, exit       a first letter is enough: o m c u n h q
In play:     * hidden   ! marked   0 to 8 the mines round an open cell
At the end:  X the mine you hit   @ a mine   ! a right mark   ? a wrong mark
`

// formatCommand returns a line's clean form.
func formatCommand(cmd command) string {
	switch {
	case cmd.x != 0:
		return formatMove(cmd.move)
	case cmd.byName:
		return "new " + levelName(*cmd.size)
	case cmd.size != nil:
		return fmt.Sprintf("new %d %d %d", cmd.size.rows, cmd.size.cols, cmd.size.mines)
	}
	return string(cmd.action)
}

func formatMove(m move) string {
	return string(m.action) + " " + strconv.Itoa(m.x) + " " + strconv.Itoa(m.y)
}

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
		text += formatMove(m) + "\n"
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

// formatTime returns one of the times on the status line.
func formatTime(label string, t time.Duration) string {
	if t == noTime {
		return "   " + label + ": none yet"
	}
	return fmt.Sprintf("   %s: %.1fs", label, t.Seconds())
}

// formatWin returns a line of the best-times file.
func formatWin(level string, took time.Duration, day time.Time) string {
	return fmt.Sprintf("%s %.3fs %s\n", level, took.Seconds(), day.Format(time.DateOnly))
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
