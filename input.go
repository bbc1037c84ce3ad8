// Text into values: a line of input, a flag's value, a board file. Whether a
// move is legal is not decided here.

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A command is one line of input, understood.
type command struct {
	action action
	moves  []move // for open, mark and chord: one for each cell
	size   *size  // what "new" asks for; nil keeps the size
	byName bool   // it asked by a level's name
}

// parseLine turns a line such as "1 5 5" into a command. Where the C's sscanf
// takes what it can, this understands all of a line or none of it.
func parseLine(line string) (command, error) {
	line, err := cleanLine(line)
	if err != nil {
		return command{}, err
	}
	words := splitWords(line)
	if len(words) == 0 {
		return command{action: noAction}, nil
	}
	if isTwoNumbers(words) { // "5 5" could be half of "1 5 5", and a guess can lose the game
		return command{}, errors.New(`a move needs its action first: "1 row col" opens, "2 row col" marks`)
	}
	act := parseAction(words[0])
	if act == openAction || act == markAction || act == chordAction {
		return parseMoves(act, words, line)
	}
	return parseOther(act, words[1:], line)
}

// parseMoves reads the row and the column that follow an action. A word such as
// "open" may have several cells, but the coursework's "1" and "2" may not.
func parseMoves(act action, words []string, line string) (command, error) {
	numbers := words[1:]
	inPairs := len(numbers) > 0 && len(numbers)%2 == 0 && areNumbers(numbers)
	if (!inPairs || len(numbers) > 2) && isNumber(words[0]) {
		return command{}, expected(`"`+string(act)+` row col", in whole numbers`, line)
	}
	if !inPairs {
		return command{}, expected("a row and a column for each cell", line)
	}
	moves := make([]move, len(numbers)/2)
	for i := range moves {
		moves[i] = move{act, toNumber(numbers[2*i]), toNumber(numbers[2*i+1])}
	}
	return command{action: act, moves: moves}, nil
}

// ---- A beginner may stop here. Next, the words that a line can hold. ----

// The actions that are not moves.
const (
	noAction   action = ""
	hintAction action = "hint"
	undoAction action = "undo"
	newAction  action = "new"
	helpAction action = "help"
	quitAction action = "quit"
)

// parseAction returns noAction for a word that it does not know.
func parseAction(word string) action {
	if isNumber(word) {
		word = strings.TrimLeft(word, "0")
	}
	switch strings.ToLower(word) {
	case "1", "o", "open":
		return openAction
	case "2", "m", "mark", "f", "flag":
		return markAction
	case "c", "chord":
		return chordAction
	case "hint":
		return hintAction
	case "u", "undo":
		return undoAction
	case "n", "new":
		return newAction
	case "h", "help", "?":
		return helpAction
	case "q", "quit", "exit":
		return quitAction
	}
	return noAction
}

// parseOther reads a line that is not a move.
func parseOther(act action, args []string, line string) (command, error) {
	switch {
	case act == noAction:
		return command{}, expected(`"1 row col", "2 row col" or "help"`, line)
	case act == newAction:
		return parseNew(args)
	case len(args) > 0:
		return command{}, expected(`"`+string(act)+`" alone`, line)
	}
	return command{action: act}, nil
}

func parseNew(args []string) (command, error) {
	cmd := command{action: newAction}
	switch {
	case len(args) == 0:
	case len(args) == 1:
		s, err := parseLevel(args[0])
		if err != nil {
			return command{}, fmt.Errorf("%w, got %s", err, quote(args[0]))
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
	return size{}, errors.New("expected beginner, intermediate or expert")
}

func parseLibc(name string) (libc, error) {
	if !slices.Contains(libcs, libc(name)) {
		return "", errors.New("expected glibc, msvc or macos")
	}
	return libc(name), nil
}

func parseNumber(word string) (int, error) {
	if !isNumber(word) {
		return 0, errors.New("expected a whole number")
	}
	return toNumber(word), nil
}

func parseSeed(word string) (uint32, error) {
	seed, err := strconv.ParseUint(word, 10, 32)
	if err != nil {
		return 0, errors.New("expected a whole number from 0 to 4294967295")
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

func areNumbers(words []string) bool {
	for _, word := range words {
		if !isNumber(word) {
			return false
		}
	}
	return true
}

func isTwoNumbers(words []string) bool { return len(words) == 2 && areNumbers(words) }

// toNumber converts a word that isNumber. Atoi can then fail only on one too
// big for an int, and gives the nearest int, which is out of range as well.
func toNumber(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}

// ---- Characters. ----

// cleanLine checks that a line is text of a fair length, and drops its comment.
func cleanLine(line string) (string, error) {
	if len(line) > maxLineBytes {
		return "", fmt.Errorf("longer than the limit of %d bytes", maxLineBytes)
	}
	if isDigitsAndSpaces(line) { // most lines are, and need no more work
		return line, nil
	}
	line, _, _ = strings.Cut(strings.Map(narrow, line), "#")
	return line, checkText(line)
}

func isDigitsAndSpaces(line string) bool {
	for _, b := range []byte(line) {
		if b != ' ' && (b < '0' || b > '9') {
			return false
		}
	}
	return true
}

// splitWords does what strings.FieldsFunc would. It is small enough to be
// inlined, so the three words of a move cost no allocation.
func splitWords(text string) []string {
	return appendWords(make([]string, 0, 3), text)
}

func appendWords(words []string, text string) []string {
	start := 0
	for i, r := range text {
		if (r < '0' || r > '9') && isSeparator(r) {
			if i > start {
				words = append(words, text[start:i])
			}
			start = i + utf8.RuneLen(r)
		}
	}
	if start < len(text) {
		words = append(words, text[start:])
	}
	return words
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

// isOnly reports whether text is one or more of these symbols, and no others.
func isOnly(text, symbols string) bool {
	return text != "" && strings.TrimLeft(text, symbols) == ""
}

// ---- Saying what was wrong. ----

func atLine(number int, err error) error {
	return fmt.Errorf("line %d: %w", number, err)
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

// spellOut makes a stray CR, or any other control character, visible.
func spellOut(text string) string {
	visible := ""
	for _, r := range text {
		if strconv.IsPrint(r) {
			visible += string(r)
		} else {
			visible += strings.Trim(strconv.QuoteRune(r), "'")
		}
	}
	return visible
}

// ---- Line ends. ----

const (
	maxLineBytes  = 4096
	byteOrderMark = "\ufeff"
)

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

// ---- Board files. ----

const (
	maxBoardBytes = 64 * 1024
	starCells     = "*Xx." // the two alphabets
	digitCells    = "10"
)

// A fileLine is a line of a board file that is not blank.
type fileLine struct {
	number int
	text   string
	words  []string
	cells  string // the words run together
}

// A boardFile is a file's lines, sorted by what they seem to be.
type boardFile struct {
	sizeLine       *fileLine // nil if there is none
	rows, comments []fileLine
}

// parseBoard turns a board file into a game that is ready to play.
func parseBoard(text string) (game, error) {
	if len(text) > maxBoardBytes {
		return game{}, fmt.Errorf("larger than the limit of %d KiB", maxBoardBytes/1024)
	}
	f, err := sortLines(text)
	if err != nil {
		return game{}, err
	}
	f.takeSizeLine()
	if len(f.rows) == 0 && f.sizeLine != nil {
		return game{}, atLine(f.sizeLine.number, fmt.Errorf("no rows under the size line %s", quote(f.sizeLine.text)))
	}
	if len(f.rows) == 0 {
		return game{}, errors.New("no rows")
	}
	g, err := parseRows(f.rows)
	if err != nil { // the true cause may be a line that was never meant as a row
		return game{}, cmp.Or(f.checkTitle(), f.checkSecondDump(), f.checkSecondSize(), f.checkNumbers(), f.checkParting(), err)
	}
	if f.vouchesFor(f.rows) {
		return g, nil
	}
	return g, cmp.Or(f.checkSecondDump(), f.checkComments(g.size), f.checkParting(), f.checkSizeLine(g.size))
}

func sortLines(text string) (f boardFile, err error) {
	for i, text := range splitLines(text) {
		if err := checkText(text); err != nil {
			return f, atLine(i+1, err)
		}
		text = unquote(strings.Map(narrow, text))
		words := splitWords(text)
		line := fileLine{i + 1, text, words, strings.Join(words, "")}
		drawnWithHashes := isOnly(line.cells, "#.") && strings.Contains(line.cells, ".")
		if strings.HasPrefix(line.cells, "#") && !drawnWithHashes {
			f.comments = append(f.comments, line)
		} else if line.cells != "" {
			f.rows = append(f.rows, line)
		}
	}
	return f, nil
}

// unquote drops the double quotes round a cell. Those round more than one
// become brackets, so that checkParting still sees the group.
func unquote(text string) string {
	parts := strings.Split(text, `"`)
	if len(parts)%2 == 0 { // one is never closed
		return text
	}
	for i := 1; i < len(parts); i += 2 {
		if len(strings.TrimSpace(parts[i])) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, "")
}

// takeSizeLine takes the size line out of the rows, and with it a contest
// file's closing "0 0", unless the grid needs that as its last row.
func (f *boardFile) takeSizeLine() {
	if len(f.rows) == 0 || !isSizeLine(f.rows[0], f.rows[1:]) {
		return
	}
	f.sizeLine, f.rows = &f.rows[0], f.rows[1:]
	if last := len(f.rows) - 1; last >= 0 && slices.Equal(f.rows[last].words, []string{"0", "0"}) {
		if first := f.rows[0].cells; len(first) != 2 || !isOnly(first, digitCells) || !f.vouchesFor(f.rows) {
			f.rows = f.rows[:last]
		}
	}
}

// isSizeLine tells "rows cols" from a first row such as "1 1", which is a row
// only if it fits above the rest and does not give their size.
func isSizeLine(first fileLine, rest []fileLine) bool {
	if !isTwoNumbers(first.words) || slices.Contains(first.words, "0") { // no board has 0 rows
		return false
	}
	if len(rest) == 0 {
		return len(first.cells) > 2 || !isOnly(first.cells, digitCells)
	}
	next := rest[0].cells
	fits := isOnly(first.cells+next, digitCells) && len(first.cells) == len(next)
	return !fits || first.says(len(rest), len(next))
}

func (l fileLine) says(first, second int) bool {
	return toNumber(l.words[0]) == first && toNumber(l.words[1]) == second
}

// vouchesFor reports whether there is a size line that agrees with these rows,
// either way round. If so, no row has been lost or run into another.
func (f *boardFile) vouchesFor(rows []fileLine) bool {
	if f.sizeLine == nil || len(rows) == 0 {
		return false
	}
	height, width := len(rows), len(rows[0].cells)
	return f.sizeLine.says(height, width) || f.sizeLine.says(width, height)
}

func parseRows(rows []fileLine) (game, error) {
	g := newGame(size{rows: len(rows), cols: len(rows[0].cells)})
	g.fromFile = true
	for i, row := range rows {
		if err := checkRow(i+1, row.cells, rows[0].cells); err != nil {
			return game{}, atLine(row.number, err)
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
	if cells[0] == '#' {
		return errMayBeRow
	}
	if symbol := unknownSymbol(cells); symbol != "" {
		return fmt.Errorf(`unknown symbol %q: use "*" and ".", or "1" and "0"`, symbol)
	}
	if !isOnly(first+cells, starCells) && !isOnly(first+cells, digitCells) {
		return errors.New(`both alphabets at once: use "*" and ".", or "1" and "0"`)
	}
	if len(cells) != len(first) {
		return fmt.Errorf("rows of unequal length: %d here, %d in the first", len(cells), len(first))
	}
	return checkSize(size{rows: x, cols: len(cells)})
}

// unknownSymbol returns the first that is no cell, or "".
func unknownSymbol(cells string) string {
	for _, symbol := range cells {
		if !strings.ContainsRune(starCells+digitCells, symbol) {
			return string(symbol)
		}
	}
	return ""
}

// ---- What a board file may hold that is not one board. ----

// checkTitle does not skip a title, because it could be a mistyped row.
func (f *boardFile) checkTitle() error {
	first := f.rows[0]
	symbol := unknownSymbol(first.cells)
	if symbol == "" || symbol == "#" || areNumbers(first.words) {
		return nil
	}
	return atLine(first.number, fmt.Errorf(`%s is not a row, as %q is no cell: if it is a title or heading, "#" in front makes it a comment`, quote(first.text), symbol))
}

var errSecondBoard = errors.New("a second board starts here: a file holds only one")

// checkSecondDump finds the comment that heads a -dump in among the rows.
func (f *boardFile) checkSecondDump() error {
	for _, c := range f.comments {
		amongRows := f.rows[0].number < c.number && c.number < f.rows[len(f.rows)-1].number
		if amongRows && strings.HasPrefix(c.cells, "#seed=") && strings.Contains(c.cells, "libc=") {
			return atLine(c.number, errSecondBoard)
		}
	}
	return nil
}

// checkSecondSize finds two numbers that give the width of the row under them.
func (f *boardFile) checkSecondSize() error {
	for i := 1; i+1 < len(f.rows); i++ {
		line, next := f.rows[i], f.rows[i+1]
		givesWidth := isTwoNumbers(line.words) && slices.Contains(line.words, strconv.Itoa(len(next.cells)))
		mayBeCoordinates := isTwoNumbers(next.words) && !f.vouchesFor(f.rows[:i])
		if givesWidth && unknownSymbol(next.cells) == "" && !mayBeCoordinates {
			return atLine(line.number, errSecondBoard)
		}
	}
	return nil
}

// checkNumbers finds a count, a start cell or coordinates. A line of digits
// that is like the other rows is left to checkRow, as a mistyped one.
func (f *boardFile) checkNumbers() error {
	rowsOfWidth, hasStars := map[int]int{}, false
	for _, row := range f.rows {
		if unknownSymbol(row.cells) == "" {
			rowsOfWidth[len(row.cells)]++
		}
		hasStars = hasStars || isOnly(row.cells, starCells)
	}
	for i, row := range f.rows {
		asWide, isPair := rowsOfWidth[len(row.cells)], isTwoNumbers(row.words)
		aboveGrid := i == 0 && f.vouchesFor(f.rows[1:])
		stray := aboveGrid && isPair || (aboveGrid || hasStars) && asWide == 1
		if !isOnly(row.cells, digitCells) {
			stray = isPair || asWide == 0 || i == 0
		}
		if stray && areNumbers(row.words) {
			return atLine(row.number, fmt.Errorf(`the numbers %s are not a row: give the grid itself, with no count, start cell or coordinates ("#" makes a line a comment)`, quote(row.text)))
		}
	}
	return nil
}

var errMayBeRow = errors.New(`this starts with "#" but may be a row: write a mine as "*" or "1", or start a comment with "# " and a word`)

// checkComments refuses to skip what may be a row: one with "#" for its mines,
// or one that starts with a spreadsheet's error.
func (f *boardFile) checkComments(s size) error {
	for _, c := range f.comments {
		hashesAreMines := s.mines == 0 && isOnly(c.cells, "#0") && len(c.cells) == s.cols
		if hashesAreMines || startsWithSpreadsheetError(c, f.rows[0]) {
			return atLine(c.number, errMayBeRow)
		}
	}
	return nil
}

// startsWithSpreadsheetError tells "#N/A,0,0" from "#Week 3,,".
func startsWithSpreadsheetError(comment, row fileLine) bool {
	afterHash, _ := utf8.DecodeRuneInString(comment.words[0][1:])
	width := len(row.cells)
	if width == 1 && comment.cells != strings.ToUpper(comment.cells) { // any comment fills one field
		return false
	}
	return unicode.IsUpper(afterHash) && filledFields(comment.text) == width && filledFields(row.text) == width
}

func filledFields(text string) int {
	fields := strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == '\t' })
	return len(slices.DeleteFunc(fields, func(field string) bool { return strings.TrimSpace(field) == "" }))
}

// checkParting finds decimal commas, and rows that share a line. One uneven
// row among plain ones is only untidy.
func (f *boardFile) checkParting() error {
	for _, row := range f.rows {
		if !isPartedTwoWays(row.text) {
			return nil
		}
	}
	return atLine(f.rows[0].number, errors.New("cells parted in two ways, as by decimals (\"1,0\" or \"1.0\") or several rows on a line: give one row a line, with one kind of separator"))
}

// isPartedTwoWays compares the gaps between cells, blanks and repeats aside.
func isPartedTwoWays(text string) bool {
	gaps, gap := map[string]bool{}, ""
	for _, r := range strings.TrimFunc(text, isSeparator)[1:] {
		if !isSeparator(r) {
			gaps[gap], gap = true, ""
		} else if !unicode.IsSpace(r) && !strings.ContainsRune(gap, r) {
			gap += string(r)
		}
	}
	return len(gaps) > 1
}

// checkSizeLine is for a grid that no size line vouches for.
func (f *boardFile) checkSizeLine(s size) error {
	if f.sizeLine == nil {
		return nil
	}
	return atLine(f.sizeLine.number, fmt.Errorf("the size line says %s, but the grid is %d by %d", quote(strings.Join(f.sizeLine.words, " ")), s.rows, s.cols))
}
