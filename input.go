// Text into values: a line of input, a flag's value, a board file. Whether a
// move is legal is not decided here.

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A command is what one line of input asks for.
type command struct {
	action action
	moves  []move // for open, mark and chord: one for each cell
	size   *size  // for "new": the size that it asks for, or nil to keep the size
	byName bool   // for "new": the size was given as a level's name
}

// parseLine turns a line such as "1 5 5" into a command. The C's sscanf would
// play "1 5 5x" and ignore the x. This refuses a line unless it understands all of it.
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
			return command{}, fmt.Errorf(`%w, or "rows cols mines", got %s`, err, quote(args[0]))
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
func isNumber(word string) bool {
	digits := strings.TrimPrefix(word, "-")
	return digits != "" && !strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' })
}

func areNumbers(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !isNumber(word) })
}

func isTwoNumbers(words []string) bool { return len(words) == 2 && areNumbers(words) }

// toNumber converts a word that isNumber has accepted. If it is too big for an
// int, Atoi gives the nearest int, which is later refused as out of range.
func toNumber(word string) int {
	n, _ := strconv.Atoi(word)
	return n
}

// ---- Characters. ----

// cleanLine checks that a line is text and is not too long, and drops its comment.
func cleanLine(line string) (string, error) {
	if len(line) > maxLineBytes {
		return "", fmt.Errorf("longer than the limit of %d bytes", maxLineBytes)
	}
	line, _, _ = strings.Cut(toHalfWidth(line), "#")
	return line, checkText(line)
}

func splitWords(text string) []string { return strings.FieldsFunc(text, isSeparator) }

// fieldSeparators divide the fields of a spreadsheet's row. So does a tab, which is also a space.
const fieldSeparators = ",;、"

func endsField(r rune) bool { return r == '\t' || strings.ContainsRune(fieldSeparators, r) }

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || endsField(r) || r == '(' || r == ')'
}

// toHalfWidth turns full-width characters, as a Chinese keyboard types them,
// into ASCII ones. Unicode keeps the two sets in the same order.
func toHalfWidth(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '！' && r <= '～' {
			return r - '！' + '!'
		}
		return r
	}, text)
}

// checkText refuses bytes that are not UTF-8, which Go reads as the character
// U+FFFD. It also refuses zero bytes, which a UTF-16 file is full of.
func checkText(text string) error {
	if strings.ContainsRune(text, '\ufffd') || strings.ContainsRune(text, 0) {
		return errors.New("not UTF-8 text: save the file as UTF-8")
	}
	return nil
}

// ---- Saying what was wrong. ----

func atLine(number int, err error) error {
	return fmt.Errorf("line %d: %w", number, err)
}

func expected(what, got string) error {
	return fmt.Errorf("expected %s, got %s", what, quote(got))
}

// quote cuts input short, and writes any escape code in it as plain text.
func quote(text string) string {
	text = strings.TrimSpace(text)
	if utf8.RuneCountInString(text) > 20 {
		return fmt.Sprintf("%.20q...", text)
	}
	return strconv.Quote(text)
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
	afterCR bool // the last byte was a CR, so an LF now belongs to the same line end
}

// readLine returns the next line, or io.EOF. It keeps only the start of a very
// long line: enough for parseLine to see that it is too long.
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
		if b == '\n' || b == '\r' { // do not wait for an LF after a CR: it may never come
			break
		}
		if len(line) < 2*maxLineBytes {
			line = append(line, b)
		}
	}
	r.number++
	return strings.TrimPrefix(string(line), byteOrderMark), nil
}

// A flushingReader writes out what has been printed before each read. Without
// that, the game could wait for a move while the player waits for the board.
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
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return strings.Split(text, "\n")
}

// ---- Board files. ----

const (
	maxBoardBytes = 64 * 1024
	starCells     = "*Xx." // a grid is written with these symbols,
	digitCells    = "10"   // or else with these
)

// isOnly reports whether text is one or more of these symbols, and no others.
func isOnly(text, symbols string) bool {
	return text != "" && strings.TrimLeft(text, symbols) == ""
}

// A fileLine is a line of a board file that is not blank.
type fileLine struct {
	number   int
	text     string // as it is in the file, for messages
	unquoted string
	words    []string
	cells    string // the words joined together
}

// describe returns an error that numbers and quotes a line, and adds a fact.
func (l fileLine) describe(fact string) error {
	return atLine(l.number, errors.New(quote(l.text)+" "+fact))
}

// A boardFile holds a file's lines, each kind apart.
type boardFile struct {
	sizeLine       *fileLine // nil if there is none
	rows, comments []fileLine
}

// parseBoard turns a board file into a game that is ready to play. There is a
// warning if it skipped something that could have been part of the board.
func parseBoard(text string) (g game, warning, err error) {
	if len(text) > maxBoardBytes {
		return game{}, nil, fmt.Errorf("larger than the limit of %d KiB", maxBoardBytes/1024)
	}
	f, err := splitRowsAndComments(text)
	if err != nil {
		return game{}, nil, err
	}
	f.takeSizeLine()
	g, rowsErr := f.parseRows()
	if len(f.rows) == 0 || f.sizeLineAgrees() { // a size line that agrees shows that nothing was lost or added
		return g, nil, rowsErr
	}
	// cmp.Or returns the first of these errors that is not nil.
	err = cmp.Or(f.checkOneDump(), rowsErr, f.checkSpreadsheetErrors(g.size), f.checkGaps(), f.checkNoSizeLine(g.size))
	if err != nil {
		return game{}, nil, err
	}
	if doubt := cmp.Or(f.findDoubtfulComment(g.size), f.findEmptyField()); doubt != nil {
		warning = fmt.Errorf("%w, so the board is %d by %d", doubt, g.rows, g.cols)
	}
	return g, warning, nil
}

func splitRowsAndComments(wholeFile string) (f boardFile, err error) {
	for i, text := range splitLines(wholeFile) {
		line := fileLine{number: i + 1, text: text, unquoted: unquote(toHalfWidth(text))}
		if err := checkText(text); err != nil {
			return f, line.describe("is " + err.Error())
		}
		line.words = splitWords(line.unquoted)
		line.cells = strings.Join(line.words, "")
		if isComment(toHalfWidth(text)) || isComment(line.unquoted) {
			f.comments = append(f.comments, line)
		} else if line.cells != "" {
			f.rows = append(f.rows, line)
		}
	}
	return f, nil
}

// isComment is false for "#..". Some games write a mine as "#", so that line
// must be refused, not skipped.
func isComment(text string) bool {
	symbols := strings.Join(splitWords(text), "")
	isHashesAndDots := isOnly(symbols, "#.") && strings.Contains(symbols, ".")
	return strings.HasPrefix(symbols, "#") && !isHashesAndDots
}

// unquote drops the double quotes around a cell. Quotes around several cells
// become brackets, so that checkGaps can still see the group.
func unquote(text string) string {
	parts := strings.Split(text, `"`)
	if len(parts)%2 == 0 { // a quote is never closed
		return text
	}
	for i := 1; i < len(parts); i += 2 {
		if len(strings.TrimSpace(parts[i])) > 1 {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, "")
}

// takeSizeLine takes the size line out of the rows. It also drops the "0 0"
// that ends a contest's file, unless that line is needed as the last row.
func (f *boardFile) takeSizeLine() {
	if len(f.rows) == 0 || !isSizeLine(f.rows[0], f.rows[1:]) {
		return
	}
	f.sizeLine, f.rows = &f.rows[0], f.rows[1:]
	last := len(f.rows) - 1
	endsWithZeros := last >= 0 && slices.Equal(f.rows[last].words, []string{"0", "0"})
	if endsWithZeros && !f.sizeLineAgrees() {
		f.rows = f.rows[:last]
	}
}

// isSizeLine decides whether a first line of two numbers is a size. "1 1" could
// also be a row. It is a row if it is the only line. It is a row too if the next
// line is a 1/0 row of the same width, unless its numbers are the size of the rest.
func isSizeLine(first fileLine, rest []fileLine) bool {
	if !isTwoNumbers(first.words) || slices.Contains(first.words, "0") { // no board has 0 rows
		return false
	}
	if len(rest) == 0 {
		return len(first.cells) > 2 || !isOnly(first.cells, digitCells)
	}
	next := rest[0].cells
	fits := isOnly(first.cells+next, digitCells) && len(first.cells) == len(next)
	return !fits || first.hasNumbers(len(rest), len(next))
}

func (l fileLine) hasNumbers(first, second int) bool {
	return toNumber(l.words[0]) == first && toNumber(l.words[1]) == second
}

// sizeLineAgrees allows both "rows cols" and "cols rows".
func (f *boardFile) sizeLineAgrees() bool {
	height, width := len(f.rows), len(f.rows[0].cells)
	return f.sizeLine != nil && (f.sizeLine.hasNumbers(height, width) || f.sizeLine.hasNumbers(width, height))
}

func (f *boardFile) parseRows() (game, error) {
	if len(f.rows) == 0 && f.sizeLine != nil {
		return game{}, f.sizeLine.describe("is read as a size line, and has no rows under it")
	}
	if len(f.rows) == 0 {
		return game{}, errors.New("no rows")
	}
	g := newGame(size{rows: len(f.rows), cols: len(f.rows[0].cells)})
	g.fromFile = true
	for i, row := range f.rows {
		if err := checkRow(i+1, row, f.rows[0]); err != nil {
			return game{}, err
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

// checkRow says why a line cannot be row x of a board, or returns nil.
func checkRow(x int, row, first fileLine) error {
	const advice = `: write "*" and ".", or else "1" and "0"`
	if stray := strings.TrimLeft(row.cells, starCells+digitCells); stray != "" {
		return row.describe(fmt.Sprintf("has %.1q, which is not a cell", stray) + advice)
	}
	alphabet := starCells
	if isOnly(first.cells[:1], digitCells) {
		alphabet = digitCells
	}
	if stray := strings.TrimLeft(row.cells, alphabet); stray != "" {
		return row.describe(fmt.Sprintf("has %.1q, but the grid starts with %.1q", stray, first.cells) + advice)
	}
	width := len(row.cells)
	if width != len(first.cells) {
		wanted := fmt.Sprintf("line %d has a width of %d", first.number, len(first.cells))
		return row.describe(fmt.Sprintf("has a width of %d, but %s", width, wanted))
	}
	if err := checkSize(size{rows: x, cols: width}); err != nil {
		return row.describe(fmt.Sprintf("makes the grid %d by %d, but %v", x, width, err))
	}
	return nil
}

// ---- More checks of a board file, for when no size line agrees with its grid. ----

// checkOneDump refuses two of -dump's seed comments with rows under each.
func (f *boardFile) checkOneDump() error {
	seedComment := regexp.MustCompile(`^#seed=\d+libc=\w+rows=\d+cols=\d+mines=\d+$`)
	firstSeed := math.MaxInt // the number of its line
	for _, c := range f.comments {
		if seedComment.MatchString(c.cells) {
			if f.hasRowBetween(firstSeed, c.number) && f.hasRowBetween(c.number, math.MaxInt) {
				return c.describe("is a second seed comment with rows under it: a file can hold only one board")
			}
			firstSeed = min(firstSeed, c.number)
		}
	}
	return nil
}

func (f *boardFile) hasRowBetween(lineAbove, lineBelow int) bool {
	isBetween := func(row fileLine) bool { return lineAbove < row.number && row.number < lineBelow }
	return slices.ContainsFunc(f.rows, isBetween)
}

// checkSpreadsheetErrors refuses a line such as "#N/A,0,0" in a file of three columns.
func (f *boardFile) checkSpreadsheetErrors(s size) error {
	for _, c := range f.comments {
		if c.fillsColumns(s) && c.hasOnlyCellsOr(isEnglishError) {
			return c.describe(fmt.Sprintf("starts with the spreadsheet error %q, which is not a cell", c.words[0]))
		}
	}
	return nil
}

func isEnglishError(word string) bool {
	return slices.Contains([]string{"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"}, word)
}

// mayBeError is true of a spreadsheet's errors in every language.
func mayBeError(word string) bool { return word[0] == '#' }

// fillsColumns reports whether a line has a word for each column, and there are two or more.
func (l fileLine) fillsColumns(s size) bool { return s.cols > 1 && len(l.words) == s.cols }

// hasOnlyCellsOr reports whether each word of a line is one cell, or else an error.
func (l fileLine) hasOnlyCellsOr(isError func(string) bool) bool {
	for _, word := range l.words {
		isCell := len(word) == 1 && isOnly(word, starCells+digitCells)
		if !isCell && !isError(word) {
			return false
		}
	}
	return true
}

// checkGaps refuses a file only if every row mixes separators. "1,0;0,0" could
// be four cells, two numbers with decimal commas, or two rows.
func (f *boardFile) checkGaps() error {
	for _, row := range f.rows {
		if !mixesSeparators(row.unquoted) {
			return nil
		}
	}
	const advice = ": write one row a line, with one kind of separator"
	return f.rows[0].describe("has uneven gaps between its cells, as does every row" + advice)
}

// mixesSeparators reports whether the gaps between a row's cells differ. It
// ignores spaces, and a separator that is repeated within a gap.
func mixesSeparators(text string) bool {
	gaps := map[string]bool{} // each kind of gap that has been seen
	gap := ""
	afterFirstCell := strings.TrimFunc(text, isSeparator)[1:]
	for _, r := range afterFirstCell {
		if !isSeparator(r) {
			gaps[gap] = true
			gap = ""
		} else if !unicode.IsSpace(r) && !strings.ContainsRune(gap, r) {
			gap += string(r)
		}
	}
	return len(gaps) > 1
}

// checkNoSizeLine refuses any size line, because one that agreed would have skipped these checks.
func (f *boardFile) checkNoSizeLine(s size) error {
	if f.sizeLine == nil {
		return nil
	}
	return f.sizeLine.describe(fmt.Sprintf("is read as a size line, but the grid is %d by %d", s.rows, s.cols))
}

// findDoubtfulComment describes the first comment that could be a row, or the start
// of another board. It could also be just a comment, so the file is not refused.
func (f *boardFile) findDoubtfulComment(s size) error {
	for _, c := range f.comments {
		betweenRows := f.hasRowBetween(0, c.number) && f.hasRowBetween(c.number, math.MaxInt)
		if betweenRows || c.looksLikeRow(s) {
			return c.describe("is skipped as a comment")
		}
	}
	return nil
}

func (l fileLine) looksLikeRow(s size) bool {
	switch {
	case len(l.cells) == s.cols && isOnly(l.cells, "#"+starCells+digitCells): // "#00"
		return true
	case len(l.words) == 1 && isEnglishError(l.words[0]): // "#VALUE!"
		return true
	case l.fillsColumns(s) || l.startsWithOneWordField(): // "#NV 0 0", or "#NV;;" at any width
		return l.hasOnlyCellsOr(mayBeError)
	}
	return false
}

// startsWithOneWordField is true of "#N/A,,0". It is false of a heading such as "#week 1,,".
func (l fileLine) startsWithOneWordField() bool {
	fields := strings.FieldsFunc(l.unquoted, endsField)
	return strings.ContainsFunc(l.unquoted, endsField) && len(splitWords(fields[0])) <= 1
}

// findEmptyField describes the first row where an empty field could be a cell that was left blank.
func (f *boardFile) findEmptyField() error {
	const separator = "[" + fieldSeparators + "]"
	// Two separators, or two tabs, with only blanks between them. \pZ is a space in any language.
	emptyField := regexp.MustCompile(separator + `[\s\pZ]*` + separator + `|\t\pZ*\t`)
	inFirstRow := f.rows[0].emptyFieldsAtStart()
	for _, row := range f.rows {
		if emptyField.MatchString(strings.TrimFunc(row.unquoted, isSeparator)) {
			return row.describe("has an empty field, which is skipped")
		}
		if here := row.emptyFieldsAtStart(); here != inFirstRow {
			fact := fmt.Sprintf("starts with %s, but the first row with %d", plural(here, "empty field"), inFirstRow)
			return row.describe(fact + ". Empty fields are skipped")
		}
	}
	return nil
}

func (l fileLine) emptyFieldsAtStart() int {
	beforeFirstCell, _, _ := strings.Cut(l.unquoted, l.words[0])
	count := 0
	for _, r := range beforeFirstCell {
		if endsField(r) {
			count++
		}
	}
	return count
}
