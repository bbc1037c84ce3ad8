// Values into text: the board, the lines round it, and colour. Nothing here
// changes a game.

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// printBoard prints a board with its row and column numbers.
func printBoard(out *bufio.Writer, showMap *grid, s size, color bool) {
	text := appendHeading(out.AvailableBuffer(), s)
	for x := 1; x <= s.rows; x++ {
		if s.rows > 9 && x <= 9 {
			text = append(text, ' ')
		}
		text = strconv.AppendInt(text, int64(x), 10)
		text = append(text, " |"...)
		for _, cell := range showMap[x][1 : s.cols+1] {
			if color {
				text = appendColored(text, cell)
			} else {
				text = append(text, ' ', cell)
			}
		}
		if s.cols > 9 { // on a wide board the eye loses its row
			text = append(text, " | "...)
			text = strconv.AppendInt(text, int64(x), 10)
		}
		text = append(text, '\n')
	}
	out.Write(text)
}

// appendHeading adds the column numbers, tens above units, and a rule.
func appendHeading(text []byte, s size) []byte {
	margin := "  " // as far as the bar after a row's number
	if s.rows > 9 {
		margin = "   "
	}
	if s.cols > 9 {
		text = append(text, margin...)
		text = append(text, "                   "...) // columns 1 to 9 have no tens
		for y := 10; y <= s.cols; y++ {
			text = append(text, ' ', '0'+byte(y/10))
		}
		text = append(text, '\n')
	}
	text = append(text, margin...)
	text = append(text, ' ')
	for y := 1; y <= s.cols; y++ {
		text = append(text, ' ', '0'+byte(y%10))
	}
	text = append(text, '\n')
	text = append(text, margin...)
	text = append(text, '+')
	for y := 1; y <= s.cols; y++ {
		text = append(text, '-', '-')
	}
	return append(text, '\n')
}

// printGame prints the player's board, with the mines once the game is over.
func printGame(out *bufio.Writer, g *game, color bool) {
	if !g.over() {
		printBoard(out, &g.showMap, g.size, color)
		return
	}
	revealed := g.showMap
	for x := 1; x <= g.rows; x++ {
		for y := 1; y <= g.cols; y++ {
			mine, marked := g.mineMap[x][y] == '1', g.showMap[x][y] == '!'
			switch {
			case x == g.hitX && y == g.hitY:
				revealed[x][y] = 'X'
			case mine && !marked:
				revealed[x][y] = '@'
			case marked && !mine:
				revealed[x][y] = '?'
			}
		}
	}
	printBoard(out, &revealed, g.size, color)
}

// printStatus prints the line under the board. The clock may be "".
func printStatus(out io.Writer, g *game, clock string) {
	safeLeft := g.rows*g.cols - g.mines - g.safeCount
	fmt.Fprintf(out, "mines left: %d   safe cells left: %d%s\n", g.mines-g.marks, safeLeft, clock)
}

// printEnding says how the last move won or lost the game.
func printEnding(out io.Writer, g *game, last move, newBest bool) {
	if g.lost() {
		fmt.Fprintf(out, "You lost: row %d, column %d is a mine.\n", g.hitX, g.hitY)
		return
	}
	fmt.Fprintf(out, "You won: the move at row %d, column %d cleared the board.", last.x, last.y)
	if newBest {
		fmt.Fprint(out, " A new best time!")
	}
	fmt.Fprintln(out)
}

// printResult prints the line that graders' scripts test. Its form is fixed.
func printResult(out io.Writer, g *game, rejected int) {
	outcome := "unfinished"
	if g.won() {
		outcome = "won"
	} else if g.lost() {
		outcome = "lost"
	}
	fmt.Fprintf(out, "result: %s opened=%d marks=%d moves=%d rejected=%d", outcome, g.safeCount, g.marks, g.moves, rejected)
	if !g.fromFile {
		fmt.Fprintf(out, " seed=%d", g.seed)
	}
	fmt.Fprintln(out)
}

func printTitle(out io.Writer, s size) {
	fmt.Fprintf(out, "Minesweeper: %s, %s, %s.\n", plural(s.rows, "row"), plural(s.cols, "column"), plural(s.mines, "mine"))
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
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

// printEcho repeats a line of a script in its clean form.
func printEcho(out io.Writer, cmd command) {
	switch {
	case cmd.x != 0:
		fmt.Fprintf(out, "\n> %s %d %d\n", cmd.action, cmd.x, cmd.y)
	case cmd.byName:
		fmt.Fprintf(out, "\n> new %s\n", levelName(*cmd.size))
	case cmd.size != nil:
		fmt.Fprintf(out, "\n> new %d %d %d\n", cmd.size.rows, cmd.size.cols, cmd.size.mines)
	default:
		fmt.Fprintf(out, "\n> %s\n", cmd.action)
	}
}

func printTrace(out io.Writer, g *game, calls trace) {
	for _, s := range calls.steps {
		fmt.Fprintf(out, "%sopenCell(%d, %d) = %c\n", strings.Repeat("  ", s.depth), s.x, s.y, g.showMap[s.x][s.y])
	}
}

// printDump prints the mines as a board file.
func printDump(out *bufio.Writer, g *game, lib libc) {
	printSeed(out, g, lib)
	for x := 1; x <= g.rows; x++ {
		for y := 1; y <= g.cols; y++ {
			if g.mineMap[x][y] == '1' {
				out.WriteByte('*')
			} else {
				out.WriteByte('.')
			}
		}
		out.WriteByte('\n')
	}
}

// printAnswer prints a script that wins.
func printAnswer(out io.Writer, g *game, lib libc) {
	printSeed(out, g, lib)
	for _, m := range answer(*g) {
		fmt.Fprintf(out, "%s %d %d\n", m.action, m.x, m.y)
	}
}

// printSeed notes in a comment all that it takes to deal a board again.
func printSeed(out io.Writer, g *game, lib libc) {
	if !g.fromFile {
		fmt.Fprintf(out, "# seed=%d libc=%s rows=%d cols=%d mines=%d\n", g.seed, lib, g.rows, g.cols, g.mines)
	}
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
	'0': "2",                 // dim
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
	'@': "7",                 // the text's colours, swapped
}

func appendColored(text []byte, cell byte) []byte {
	if styles[cell] == "" {
		return append(text, ' ', cell)
	}
	return fmt.Appendf(text, " \x1b[%sm%c\x1b[0m", styles[cell], cell)
}

// -clear writes each frame over the last, and erases only what is left of the
// old one. To blank the screen first would flicker.
const (
	cursorHome = "\x1b[H"
	eraseRight = "\x1b[K"
	eraseBelow = "\x1b[J"
)

// An overwriter erases the rest of each line that it ends.
type overwriter struct{ out io.Writer }

func (w overwriter) Write(text []byte) (int, error) {
	if _, err := w.out.Write(bytes.ReplaceAll(text, []byte("\n"), []byte(eraseRight+"\n"))); err != nil {
		return 0, err
	}
	return len(text), nil
}
