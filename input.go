// Text into values: a line of input, a flag's value, a board file, the best
// times. Whether a move is legal is not decided here.

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	maxLineBytes  = 4096
	maxBoardBytes = 64 * 1024
	byteOrderMark = "\ufeff"
)

// The actions that are not moves.
const (
	blank   action = ""
	undo    action = "undo"
	restart action = "new"
	help    action = "help"
	quit    action = "quit"
)

// A command is one line of input, understood.
type command struct {
	move         // x and y are set for open, mark and chord only
	size   *size // what "new" asks for; nil keeps the size
	byName bool  // it asked by a level's name
}

// parseLine understands all of a line or none of it.
func parseLine(line string) (command, error) {
	if len(line) > maxLineBytes {
		return command{}, fmt.Errorf("longer than the limit of %d bytes", maxLineBytes)
	}
	line, _, _ = strings.Cut(strings.Map(narrow, line), "#")
	if err := checkText(line); err != nil {
		return command{}, err
	}
	words := strings.FieldsFunc(line, isSeparator)
	if len(words) == 0 {
		return command{}, nil
	}
	if isTwoNumbers(words) { // "5 5" could be half of "1 5 5", and a guess can lose the game
		return command{}, errors.New(`a move needs its action first: "1 row col" opens, "2 row col" marks`)
	}
	act, args := parseAction(words[0]), words[1:]
	switch act {
	case open, mark, chord:
		if !isTwoNumbers(args) {
			return command{}, expected(`"`+string(act)+` row col", in whole numbers`, line)
		}
		return command{move: move{act, toNumber(args[0]), toNumber(args[1])}}, nil
	case restart:
		return parseNew(args)
	case undo, help, quit:
		if len(args) > 0 {
			return command{}, expected(`"`+string(act)+`" alone`, line)
		}
		return command{move: move{action: act}}, nil
	}
	return command{}, expected(`"1 row col", "2 row col" or "help"`, line)
}

// parseAction returns blank for a word that it does not know.
func parseAction(word string) action {
	if isNumber(word) {
		word = strings.TrimLeft(word, "0")
	}
	switch strings.ToLower(word) {
	case "1", "o", "open":
		return open
	case "2", "m", "mark":
		return mark
	case "c", "chord":
		return chord
	case "u", "undo":
		return undo
	case "n", "new":
		return restart
	case "h", "help", "?":
		return help
	case "q", "quit", "exit":
		return quit
	}
	return blank
}

func parseNew(args []string) (command, error) {
	cmd := command{move: move{action: restart}}
	switch {
	case len(args) == 0:
	case len(args) == 1:
		s, err := parseLevel(args[0])
		if err != nil {
			return command{}, err
		}
		cmd.size, cmd.byName = &s, true
	case isNumber(args[0]) && isTwoNumbers(args[1:]):
		cmd.size = &size{toNumber(args[0]), toNumber(args[1]), toNumber(args[2])}
	default:
		return command{}, expected(`a level or "rows cols mines" after "new"`, strings.Join(args, " "))
	}
	return cmd, nil
}

func parseLevel(name string) (size, error) {
	for _, l := range levels {
		if strings.EqualFold(name, l.name) {
			return l.size, nil
		}
	}
	return size{}, expected("beginner, intermediate or expert", name)
}

func parseLibc(name string) (libc, error) {
	if !slices.Contains(libcs, libc(name)) {
		return "", expected("glibc, msvc or macos", name)
	}
	return libc(name), nil
}

func parseNumber(word string) (int, error) {
	if !isNumber(word) {
		return 0, expected("a whole number", word)
	}
	return toNumber(word), nil
}

func parseSeed(word string) (uint32, error) {
	seed, err := strconv.ParseUint(word, 10, 32)
	if err != nil {
		return 0, expected("a whole number from 0 to 4294967295", word)
	}
	return uint32(seed), nil
}

// isNumber allows a minus sign, so that -1 is refused for being out of range.
// It runs several times a line, where isOnly would be too slow.
func isNumber(word string) bool {
	digits := strings.TrimPrefix(word, "-")
	for _, r := range digits {
		if r < '0' || r > '9' {
			return false
		}
	}
	return digits != ""
}

func isTwoNumbers(words []string) bool {
	return len(words) == 2 && isNumber(words[0]) && isNumber(words[1])
}

// toNumber converts a word that isNumber. Atoi can then fail only on one too
// big for an int, and gives the nearest int, which is out of range as well.
func toNumber(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || r == ',' || r == ';' || r == '(' || r == ')' || r == '、'
}

// narrow turns a full-width character, as a Chinese keyboard types it, into
// its ASCII twin. Unicode keeps the two sets in the same order.
func narrow(r rune) rune {
	if r >= '！' && r <= '～' {
		return r - '！' + '!'
	}
	return r
}

// checkText refuses bytes that are not UTF-8, which Go reads as U+FFFD, and
// NUL, which is no text either.
func checkText(text string) error {
	if strings.ContainsRune(text, '\ufffd') || strings.ContainsRune(text, 0) {
		return errors.New("not UTF-8 text: save the file as UTF-8")
	}
	return nil
}

func expected(what, got string) error {
	return fmt.Errorf("expected %s, got %s", what, quote(got))
}

// quote cuts input short, and spells out any escape code in it.
func quote(text string) string {
	const most = 20
	runes := []rune(strings.TrimSpace(text))
	if len(runes) > most {
		return strconv.Quote(string(runes[:most])) + "..."
	}
	return strconv.Quote(string(runes))
}

// A lineReader reads lines that end in LF, CRLF or CR. A bufio.Scanner would
// miss the CR, and give up at the first long line.
type lineReader struct {
	in      *bufio.Reader
	number  int  // of the line last read
	afterCR bool // a CR ends its line at once: waiting to see an LF could stall
}

// readLine returns the next line, or io.EOF. Of a long line it keeps only
// enough for parseLine to refuse.
func (r *lineReader) readLine() (string, error) {
	line := make([]byte, 0, 64)
	for {
		b, err := r.in.ReadByte()
		if err == io.EOF && len(line) > 0 {
			break
		}
		if err != nil {
			return "", err
		}
		halfOfCRLF := r.afterCR && b == '\n'
		r.afterCR = b == '\r'
		if halfOfCRLF {
			continue
		}
		if b == '\n' || b == '\r' {
			break
		}
		if len(line) < 2*maxLineBytes {
			line = append(line, b)
		}
	}
	r.number++
	return strings.TrimPrefix(string(line), byteOrderMark), nil
}

// A flushingReader sends the output before each read. That is when the program
// may have to wait, and whoever it waits for may be waiting for the board.
type flushingReader struct {
	in  io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(buffer []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(buffer)
}

// splitLines splits a file that has been read whole, by readLine's rules.
func splitLines(text string) []string {
	text = strings.TrimPrefix(text, byteOrderMark)
	return strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
}

// A fileRow is a line of a board file that is neither blank nor a comment.
type fileRow struct {
	line  int
	words []string
	cells string // the words run together
}

// parseBoard turns a board file into a game that is ready to play.
func parseBoard(text string) (game, error) {
	if len(text) > maxBoardBytes {
		return game{}, fmt.Errorf("larger than the limit of %d KiB", maxBoardBytes/1024)
	}
	rows, err := findRows(text)
	if err != nil {
		return game{}, err
	}
	if len(rows) == 0 || !isSizeLine(rows[0], rows[1:]) {
		return parseRows(rows)
	}
	g, err := parseRows(rows[1:])
	if err == nil && !givesSize(rows[0], g.rows, g.cols) {
		return game{}, atLine(rows[0].line, fmt.Errorf("the size line says %s, but the grid is %d by %d",
			quote(strings.Join(rows[0].words, " ")), g.rows, g.cols))
	}
	return g, err
}

func findRows(text string) ([]fileRow, error) {
	var rows []fileRow
	for i, line := range splitLines(text) {
		if err := checkText(line); err != nil {
			return nil, atLine(i+1, err)
		}
		words := strings.FieldsFunc(strings.Map(narrow, line), isSeparator)
		cells := strings.Join(words, "")
		// "#.." is somebody's row, with # for a mine. To skip it would be a silent misread.
		looksLikeRow := isOnly(cells, "#.") && strings.Contains(cells, ".")
		isComment := strings.HasPrefix(cells, "#") && !looksLikeRow
		if cells != "" && !isComment {
			rows = append(rows, fileRow{i + 1, words, cells})
		}
	}
	return rows, nil
}

// isSizeLine tells "rows cols" from a first row such as "1 1", which is a row
// only if it fits above the rest and does not give their size.
func isSizeLine(first fileRow, rest []fileRow) bool {
	if !isTwoNumbers(first.words) {
		return false
	}
	if len(rest) == 0 {
		return len(first.cells) > 2 || !isOnly(first.cells, "01")
	}
	next := rest[0].cells
	fits := isOnly(first.cells+next, "01") && len(first.cells) == len(next)
	return !fits || givesSize(first, len(rest), len(next))
}

func givesSize(sizeLine fileRow, rows, cols int) bool {
	return toNumber(sizeLine.words[0]) == rows && toNumber(sizeLine.words[1]) == cols
}

func parseRows(rows []fileRow) (game, error) {
	if len(rows) == 0 {
		return game{}, errors.New("no rows")
	}
	g := newGame(size{rows: len(rows), cols: len(rows[0].cells)})
	g.fromFile = true
	for i, row := range rows {
		if err := checkRow(i+1, row.cells, rows[0].cells); err != nil {
			return game{}, atLine(row.line, err)
		}
		for j, symbol := range row.cells {
			if strings.ContainsRune("*Xx1", symbol) {
				g.mineMap[i+1][j+1] = '1'
				g.mines++
			}
		}
	}
	if g.mines == g.rows*g.cols {
		return game{}, errors.New(`no safe cell: write "." or "0" for one`)
	}
	return g, nil
}

// checkRow says why cells cannot be row x of a board, given its first row.
func checkRow(x int, cells, first string) error {
	for _, symbol := range cells {
		if !strings.ContainsRune("*Xx.10", symbol) {
			return fmt.Errorf(`unknown symbol %s: use "*" and ".", or "1" and "0"`, quote(string(symbol)))
		}
	}
	if !isOnly(first+cells, "*Xx.") && !isOnly(first+cells, "10") {
		return errors.New(`both alphabets at once: use "*" and ".", or "1" and "0"`)
	}
	if len(cells) != len(first) {
		return fmt.Errorf("rows of unequal length: %d here, %d in the first", len(cells), len(first))
	}
	return checkSize(size{rows: x, cols: len(cells)})
}

// isOnly reports whether text is one or more of these symbols, and no others.
func isOnly(text, symbols string) bool {
	return text != "" && strings.TrimLeft(text, symbols) == ""
}

func atLine(number int, err error) error {
	return fmt.Errorf("line %d: %w", number, err)
}

// noTime is the best time of a level never won. Any win beats it.
const noTime = time.Duration(math.MaxInt64)

// parseBestTime finds a level's best among lines such as
// "expert 95.250s 2026-12-25". The date comes last, so a torn line lacks it
// and is skipped like any other damage.
func parseBestTime(text, level string) time.Duration {
	best := noTime
	for _, line := range splitLines(text) {
		words := strings.Fields(line)
		if len(words) != 3 || words[0] != level {
			continue
		}
		took, tookErr := time.ParseDuration(words[1])
		_, dateErr := time.Parse(time.DateOnly, words[2])
		if tookErr == nil && dateErr == nil && took >= 0 {
			best = min(best, took)
		}
	}
	return best
}
