// Minesweeper is the first-year C coursework, ported to Go.
//
// Type "1 row col" to open a cell and "2 row col" to mark one. A number counts
// the mines around its cell, and opening every safe cell wins. "help" lists the
// other lines, and -h the flags. Moves can be piped as well as typed:
//
//	$ echo '1 1 1' | go run . -rows 2 -cols 4 -mines 1 -seed 2 -quiet
//	    1 2 3 4
//	  +--------
//	1 | 0 0 1 *
//	2 | 0 0 1 *
//	result: unfinished opened=6 marks=0 moves=1 rejected=0 seed=2
//
// Read board.go first. Then follow the line "1 5 5" through these calls, where
// each function calls those that are indented under it:
//
//	loop                    main.go    reads the line
//	  handleInput           main.go
//	    parseLine           input.go   makes the move {openAction, 5, 5}
//	    check               main.go    asks board.go if the move is allowed
//	    playMoves           main.go
//	      play              board.go
//	        openCell        board.go   opens the cell, and floods from a zero
//	      printGame         render.go  adds the status line
//	        appendView      render.go  adds colour, and the mines at the end
//	          printBoard    render.go
//	      over, won         board.go
//	        checkWin        board.go
package main

import (
	"bufio"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

func main() {
	os.Exit(run(os.Args[1:], realSystem()))
}

// loop reads a line, handles it and prints the reply, until there is no more
// to play. A session holds what the C's main keeps in its variables.
func (s *session) loop() error {
	for !s.quitting {
		s.sendReply()
		if s.game.over() && !s.sys.typed {
			break // a script ends with its game, as the C does
		}
		line, err := s.lines.readLine()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		if err := s.handleInput(line); err != nil {
			s.rejected++
			if s.opts.strict {
				return atLine(s.lines.number, err)
			}
			s.screen.printAlways(atLine(s.lines.number, err).Error() + "\n")
		}
	}
	return nil
}

// handleInput parses a line, checks it and plays it. If it returns an error,
// nothing has changed.
func (s *session) handleInput(line string) error {
	cmd, err := parseLine(line)
	if err != nil {
		return err
	}
	if err := s.check(cmd); err != nil {
		return err
	}
	s.screen.printEcho(cmd)
	switch cmd.action {
	case openAction, markAction, chordAction:
		s.playMoves(cmd.moves)
	case hintAction:
		s.giveHint()
	case undoAction:
		s.undo()
	case newAction:
		s.reportUnfinished()
		s.begin(s.nextGame(cmd.size), "")
	case helpAction:
		s.screen.printHelp()
	case quitAction:
		s.quitting = true
	case noAction:
		s.showAgain()
	}
	return nil
}

// playMoves plays a line of moves that check has allowed, and prints the reply.
// The C has only the three steps that are numbered.
func (s *session) playMoves(moves []move) {
	calls, mayNeedGuess := s.startTurn(moves[0])
	var last move
	for i, m := range moves {
		// In a line of several cells, skip a repeat, and one that is no longer allowed.
		if s.game.checkMove(m) == nil && !slices.Contains(moves[:i], m) {
			s.game.play(m, calls) // 1. Open or mark the cell.
			last = m
		}
	}
	newBest := s.recordWin()
	s.screen.printTrace(&s.game, calls)
	s.screen.printGame(&s.game, s.formatClock()) // 2. Print the board.
	if mayNeedGuess && !s.game.won() {
		s.screen.printAlways(guessNote)
	}
	if s.game.over() { // 3. Check for a win or a loss.
		s.screen.printEnding(&s.game, last, newBest)
		s.screen.printResult(&s.game, s.rejected)
	}
}

// ---- A beginner may stop here. Next, a round: one game, line by line. ----

// A round is all that belongs to one game, so "new" replaces it whole.
type round struct {
	game     game
	previous game          // as it was before the last line of moves, for undo
	helped   bool          // undo was used, or hint after the first open
	rejected int           // refused lines
	started  time.Time     // the time of the first open; zero until then
	elapsed  time.Duration // from started until the clock was last read
	best     time.Duration // the time to beat, if this game counts for one
}

func (s *session) begin(g game, greeting string) {
	s.round = round{game: g}
	if s.countsForBestTime() {
		s.best = s.sys.times.best(s.category())
	}
	s.screen.printTitle(g.size, s.opts.noGuess)
	s.screen.printUnlessQuiet(greeting)
	s.screen.printGame(&s.game, s.formatClock())
}

// check says why a command may not be carried out, or returns nil.
func (s *session) check(cmd command) error {
	switch cmd.action {
	case openAction, markAction, chordAction:
		return s.game.checkMoves(cmd.moves)
	case hintAction:
		return s.game.checkInPlay()
	case undoAction:
		if s.game.moves == s.previous.moves { // no move yet, or it was just taken back
			return errors.New("nothing to undo: only the last move can be taken back, once")
		}
	case newAction:
		if cmd.size != nil {
			return checkSize(*cmd.size)
		}
	}
	return nil
}

// startTurn does what must come before a line of moves is played. It returns
// an empty log for -trace, and whether -noguess has just given up.
func (s *session) startTurn(first move) (calls *callLog, mayNeedGuess bool) {
	s.readClock()
	if first.action == openAction && s.started.IsZero() { // the first open
		if s.opts.noGuess {
			mayNeedGuess = !s.game.dealWithoutGuess(first.x, first.y, s.opts.libc, s.sys.freshSeed, s.sys.noGuessWork)
		} else if !s.boardIsFixed() {
			s.game.dealSafely(first.x, first.y, s.opts.libc, s.sys.freshSeed)
		}
		s.started = s.sys.now()
	}
	s.previous = s.game // copied after the deal, so that undo does not move the mines
	if s.opts.trace {
		calls = &callLog{}
	}
	return calls, mayNeedGuess
}

// readClock does nothing before the first open, or once the game is over.
func (s *session) readClock() {
	if s.sys.typed && !s.started.IsZero() && !s.game.over() {
		s.elapsed = s.sys.now().Sub(s.started)
	}
}

func (s *session) giveHint() {
	if s.started.IsZero() && !s.boardIsFixed() { // this hint tells nothing, so the game can still be a best time
		s.screen.printHint(formatOpeningHint(&s.game))
		return
	}
	s.helped = true
	if h, found := findHint(&s.game.showMap, s.game.size); found {
		s.screen.printHint(formatHint(h, s.game.mines))
	} else {
		s.screen.printHint(noHint)
	}
}

// showAgain answers a typed blank line. A blank line in a script does nothing.
func (s *session) showAgain() {
	if s.sys.typed {
		s.readClock()
		s.screen.printGame(&s.game, s.formatClock())
	}
}

func (s *session) undo() {
	s.game = s.previous
	s.helped = true
	s.readClock() // only now, because the clock is not read while the game is over
	s.screen.printGame(&s.game, s.formatClock())
}

// reportUnfinished prints the result line of a game that is left before its end.
func (s *session) reportUnfinished() {
	if !s.game.over() {
		s.screen.printResult(&s.game, s.rejected)
	}
}

// ---- A session: one run of the program, which may hold several rounds. ----

type session struct {
	round
	sys      system
	opts     options
	lines    lineReader
	out      *bufio.Writer
	screen   screen
	first    game   // the first game as it began, for "new" on a board file
	nextSeed uint32 // with -seed, the seed of the next game
	warning  error  // waiting to be printed
	quitting bool
}

// run is the whole program. It returns the exit code.
func run(args []string, sys system) int {
	out := bufio.NewWriterSize(sys.stdout, 64*1024)
	opts, err := parseFlags(args, sys.showsColor)
	switch {
	case errors.Is(err, flag.ErrHelp):
		printUsage(out)
		err = nil
	case err != nil:
		sys.report(err)
		return 2
	default:
		err = newSession(sys, opts, out).start()
	}
	// A bufio.Writer keeps its first error, so one check covers every print.
	if err = cmp.Or(out.Flush(), err); err != nil {
		sys.report(err)
		return 1
	}
	return 0
}

func newSession(sys system, opts options, out *bufio.Writer) *session {
	return &session{
		sys:      sys,
		opts:     opts,
		out:      out,
		nextSeed: opts.seed,
		lines:    lineReader{in: bufio.NewReader(flushingReader{sys.stdin, out})},
		screen:   screen{displayFlags: opts.displayFlags, typed: sys.typed},
	}
}

// start sets up the first board, and prints it or plays it as the flags ask.
func (s *session) start() (err error) {
	if s.opts.boardPath == "" {
		s.first = s.gameOfSize(s.opts.size)
	} else if err = s.loadBoard(s.opts.boardPath); err != nil {
		return err
	}
	switch {
	case s.opts.dump:
		s.out.WriteString(formatSeed(&s.first, s.opts.libc) + formatDump(&s.first))
	case s.opts.answer:
		s.out.WriteString(formatSeed(&s.first, s.opts.libc) + formatScript(answer(s.first)))
	default:
		s.begin(s.first, welcomeText)
		err = s.loop()
		if err == nil && s.sys.typed && !s.quitting {
			s.screen.printAlways("\n") // the end of input leaves the cursor after the prompt
		}
		s.reportUnfinished()
		s.screen.send(s.out)
	}
	s.printWarning()
	return err
}

// sendReply prints the reply to the last line, and at a terminal the prompt.
func (s *session) sendReply() {
	s.screen.sendFrame(s.out)
	if s.sys.typed || !s.opts.clear { // otherwise the next frame would erase it at once, so it waits until the end
		s.printWarning()
	}
	if s.sys.typed {
		if s.game.over() {
			s.out.WriteString(playAgainText)
		}
		s.out.WriteString("> ")
	}
}

// printWarning is called after a frame is drawn, because -clear erases what came before.
func (s *session) printWarning() {
	times := &s.sys.times
	timesNeedWarning := s.sys.typed && times.err != nil && !times.warned
	if timesNeedWarning && s.warning == nil {
		s.warning = fmt.Errorf("best times: %w", times.err)
		times.warned = true
	}
	if s.warning != nil {
		s.out.Flush()
		s.sys.report(fmt.Errorf("warning: %w", s.warning))
		s.warning = nil
	}
}

// nextGame returns the game that "new" asks for.
func (s *session) nextGame(wanted *size) game {
	if wanted != nil {
		return s.gameOfSize(*wanted)
	}
	if s.game.fromFile {
		return s.first
	}
	return s.gameOfSize(s.game.size)
}

func (s *session) gameOfSize(wanted size) game {
	g := newGame(wanted)
	if s.opts.seeded {
		g.deal(s.opts.libc, s.nextSeed)
		s.nextSeed++
	} else {
		g.deal(s.opts.libc, s.sys.freshSeed())
	}
	return g
}

// boardIsFixed reports whether -seed or -board chose the board. If so, the first
// open must not deal it again.
func (s *session) boardIsFixed() bool { return s.opts.seeded || s.game.fromFile }

// loadBoard reads the file that -board names, as the first game.
func (s *session) loadBoard(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot open %q: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBoardBytes+1))
	if err != nil {
		return err
	}
	g, warning, err := parseBoard(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if warning != nil {
		s.warning = fmt.Errorf("%s: %w", path, warning)
	}
	s.first = g
	return nil
}

// ---- Best times. ----

// noTime is the best time of a level that has not been won. Any win beats it.
const noTime = time.Duration(math.MaxInt64)

func (s *session) countsForBestTime() bool {
	return s.sys.typed && !s.boardIsFixed() && !s.helped && levelName(s.game.size) != ""
}

// category returns the name that this game's time is stored under.
func (s *session) category() string {
	if s.opts.noGuess {
		return levelName(s.game.size) + "-noguess"
	}
	return levelName(s.game.size)
}

// recordWin saves the time of a win that counts, and reports whether it is the best yet.
func (s *session) recordWin() bool {
	if !s.game.won() || !s.countsForBestTime() {
		return false
	}
	before := min(s.best, s.sys.times.best(s.category())) // another window may have won since
	s.sys.times.add(s.category(), s.elapsed, s.sys.now())
	s.best = min(before, s.elapsed)
	return s.elapsed < before
}

// formatClock returns the end of the status line: the time, and the one to beat.
func (s *session) formatClock() string {
	switch {
	case !s.sys.typed:
		return ""
	case !s.countsForBestTime():
		return formatTime("time", s.elapsed)
	case s.best == noTime:
		return formatTime("time", s.elapsed) + "   best: none yet"
	}
	return formatTime("time", s.elapsed) + formatTime("best", s.best)
}

// A timesFile holds a line such as "expert 95.250s 2026-12-25" for each win
// that counts. If the file cannot be used, the first error is kept for a
// warning, and play goes on.
type timesFile struct {
	path   string
	err    error
	warned bool
}

func findTimesFile() timesFile {
	dir, err := os.UserConfigDir()
	if err != nil {
		return timesFile{err: err}
	}
	return timesFile{path: filepath.Join(dir, "minesweeper", "times.txt")}
}

func (f *timesFile) read() string {
	text, err := os.ReadFile(f.path)
	if !errors.Is(err, fs.ErrNotExist) {
		f.err = cmp.Or(f.err, err)
	}
	return string(text)
}

// best skips damaged lines. The date comes last, so a half-written line lacks it.
func (f *timesFile) best(category string) time.Duration {
	best := noTime
	for _, line := range splitLines(f.read()) {
		words := strings.Fields(line)
		if len(words) != 3 || words[0] != category {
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

// add appends in one write, so two games that end at once cannot mix their
// lines, and no earlier record is ever at risk.
func (f *timesFile) add(category string, took time.Duration, day time.Time) {
	line := fmt.Sprintf("%s %.3fs %s\n", category, took.Seconds(), day.Format(time.DateOnly))
	if wins := f.read(); wins != "" && !strings.HasSuffix(wins, "\n") {
		line = "\n" + line // or this line would be joined to a half-written one
	}
	dirErr := os.MkdirAll(filepath.Dir(f.path), 0o755)
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(line)
		err = cmp.Or(err, file.Close())
	}
	f.err = cmp.Or(f.err, dirErr, err)
}

// ---- Flags. ----

// options are the flags, checked. Nothing changes them once they are parsed.
type options struct {
	size      size
	libc      libc
	seeded    bool   // -seed was given
	seed      uint32 // of the first game, if seeded
	boardPath string // "" without -board

	displayFlags
	noGuess, trace, strict, dump, answer bool
}

// defineFlags takes numbers as strings, because flag.Int reads 010 as eight.
func defineFlags(opts *options) *flag.FlagSet {
	flags := flag.NewFlagSet("minesweeper", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // run reports the error, in its own form
	flags.String("level", "beginner", "the board's `size`: beginner, intermediate or expert")
	flags.String("rows", "", fmt.Sprintf("`N` rows, 1 to %d, in place of the level's", ROWS))
	flags.String("cols", "", fmt.Sprintf("`N` columns, 1 to %d, in place of the level's", COLS))
	flags.String("mines", "", "`N` mines, fewer than the cells, in place of the level's")
	flags.String("seed", "", "play the board that C lays after srand(`N`), 0 to 4294967295")
	flags.String("libc", "glibc", "the C `library` to match: glibc, msvc or macos")
	flags.String("board", "", "play the board in `FILE`: * for a mine, . for a safe cell")
	flags.String("color", "auto", "`when` to use colour: auto, always or never")
	flags.BoolVar(&opts.noGuess, "noguess", false, "deal a board that hints alone can win from your first open")
	flags.BoolVar(&opts.quiet, "quiet", false,
		"print only refusals, hints, notes, and each game's last board and result")
	flags.BoolVar(&opts.strict, "strict", false, "stop at the first refused line, with exit code 1")
	flags.BoolVar(&opts.dump, "dump", false, "print the board as a file for -board, and exit")
	flags.BoolVar(&opts.answer, "answer", false, "print a winning script, the shortest without chords, and exit")
	flags.BoolVar(&opts.trace, "trace", false, "print each cell that openCell opens, indented by its depth")
	flags.BoolVar(&opts.clear, "clear", false, "redraw the board in place instead of scrolling")
	return flags
}

// parseFlags returns flag.ErrHelp for -h.
func parseFlags(args []string, showsColor bool) (options, error) {
	opts := options{size: levels[0].size, libc: glibc}
	opts.color = showsColor
	flags := defineFlags(&opts)
	if err := flags.Parse(args); err != nil {
		return opts, quoteFlagIn(err)
	}
	given := map[string]string{}
	flags.Visit(func(f *flag.Flag) {
		if !isSwitchedOff(f) {
			given[f.Name] = f.Value.String()
		}
	})
	if err := checkConflicts(given); err != nil {
		return opts, err
	}
	if flags.NArg() > 0 {
		const advice = `give a level with -level, a script with "<", or a board with -board`
		return opts, fmt.Errorf("stray argument %q: %s", flags.Arg(0), advice)
	}
	// -level comes before the sizes that override it.
	for _, name := range []string{"level", "rows", "cols", "mines", "seed", "libc", "board", "color"} {
		if value, ok := given[name]; ok {
			if err := opts.set(name, value); err != nil {
				return opts, fmt.Errorf("-%s: %w, got %q", name, err, value)
			}
		}
	}
	return opts, checkSizeFlags(opts.size)
}

// quoteFlagIn quotes the flag that an error names, so that a stray CR in it shows.
func quoteFlagIn(err error) error {
	cause, name, found := strings.Cut(err.Error(), ": -")
	if !found {
		return err
	}
	return fmt.Errorf("%s: %q", cause, "-"+name)
}

// isSwitchedOff is true of -quiet=false, which counts as not given. It is false of -seed false.
func isSwitchedOff(f *flag.Flag) bool {
	isSwitch := f.DefValue == "false"
	return isSwitch && f.Value.String() == "false"
}

func checkSizeFlags(s size) error {
	err := checkSize(s)
	withoutMines := size{rows: s.rows, cols: s.cols}
	if err != nil && checkSize(withoutMines) == nil {
		return fmt.Errorf("%w; choose how many with -mines", err)
	}
	return err
}

// conflicts lists the flags that cannot be used together.
var conflicts = []struct {
	name     string
	rulesOut []string
}{
	{"board", []string{"level", "rows", "cols", "mines", "seed", "libc"}},
	{"noguess", []string{"seed", "board", "dump", "answer"}}, // it needs a first open
	{"dump", []string{"answer"}},
	{"quiet", []string{"trace", "clear"}},
	{"trace", []string{"clear"}},
}

func checkConflicts(given map[string]string) error {
	for _, c := range conflicts {
		for _, other := range c.rulesOut {
			_, hasOne := given[c.name]
			_, hasOther := given[other]
			if hasOne && hasOther {
				return fmt.Errorf("-%s cannot be used with -%s", c.name, other)
			}
		}
	}
	return nil
}

// set checks and stores the value of one flag.
func (opts *options) set(name, value string) (err error) {
	switch name {
	case "level":
		opts.size, err = parseLevel(value)
	case "rows":
		opts.size.rows, err = parseNumber(value)
	case "cols":
		opts.size.cols, err = parseNumber(value)
	case "mines":
		opts.size.mines, err = parseNumber(value)
	case "seed":
		opts.seeded = true
		opts.seed, err = parseSeed(value)
	case "libc":
		opts.libc, err = parseLibc(value)
	case "board":
		opts.boardPath = value
		if value == "" { // an unset shell variable must not mean a random board
			err = errors.New("expected a file name")
		}
	case "color":
		if value == "always" || value == "never" {
			opts.color = value == "always"
		} else if value != "auto" {
			err = errors.New("expected auto, always or never")
		}
	}
	return err
}

func printUsage(out io.Writer) {
	fmt.Fprintln(out, "Usage: minesweeper [flags] [< moves.txt]")
	flags := defineFlags(&options{})
	flags.SetOutput(out)
	flags.PrintDefaults()
}

// ---- The terminal, and the rest of the world. ----

// A system is the world outside the program. Tests supply their own.
type system struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	typed          bool // stdin is a terminal
	showsColor     bool // what -color auto means here
	now            func() time.Time
	freshSeed      func() uint32
	noGuessWork    int // how long -noguess may try; see mostNoGuessWork
	times          timesFile
}

func realSystem() system {
	return system{
		stdin:       os.Stdin,
		stdout:      os.Stdout,
		stderr:      os.Stderr,
		typed:       isTerminal(os.Stdin),
		showsColor:  isTerminal(os.Stdout) && allowsColor(runtime.GOOS),
		now:         time.Now,
		freshSeed:   rand.Uint32,
		noGuessWork: mostNoGuessWork,
		times:       findTimesFile(),
	}
}

func (sys system) report(err error) {
	fmt.Fprintln(sys.stderr, "minesweeper:", err)
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	if err != nil || info.Mode()&os.ModeCharDevice == 0 {
		return false
	}
	// /dev/null is a character device too. On Windows, SameFile would take a console for it.
	null, err := os.Stat(os.DevNull)
	return runtime.GOOS == "windows" || err != nil || !os.SameFile(info, null)
}

func allowsColor(goos string) bool {
	oldConsole := goos == "windows" && os.Getenv("WT_SESSION") == "" // it shows colour codes as text
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !oldConsole
}
