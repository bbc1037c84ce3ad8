// Minesweeper is the first-year C coursework, ported to Go.
//
// Type "1 row col" to open a cell and "2 row col" to mark one. A number counts
// the mines round its cell, and opening every safe cell wins. "help" lists the
// other lines, and -h the flags. Moves can be piped as well as typed:
//
//	$ echo '1 1 1' | go run . -rows 2 -cols 4 -mines 1 -seed 2 -quiet
//	    1 2 3 4
//	  +--------
//	1 | 0 0 1 *
//	2 | 0 0 1 *
//	result: unfinished opened=6 marks=0 moves=1 rejected=0 seed=2
//
// Each line goes one way. It is read and parsed in input.go, played in board.go
// and printed in render.go. This file runs that loop. Read board.go first.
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
			s.screen.printRefusal(atLine(s.lines.number, err))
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
		t := s.takeTurn(cmd.moves)
		t.newBest = s.recordWin()
		s.printTurn(t)
	case hintAction:
		s.giveHint()
	case undoAction:
		s.takeBack()
	case newAction:
		s.abandon()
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

// ---- A beginner may stop here. Next, a round: one game, line by line. ----

// A round is all that belongs to one game, so "new" replaces it whole.
type round struct {
	game     game
	previous game          // before the last turn
	helped   bool          // by undo or hint
	rejected int           // refused lines
	started  time.Time     // at the first open; zero until then
	elapsed  time.Duration // when the clock was last read
	best     time.Duration // to beat, if the game is ranked
}

func (s *session) begin(g game, greeting string) {
	s.round = round{game: g}
	if s.ranked() {
		s.best = s.sys.times.best(s.category())
	}
	s.screen.printTitle(g.size)
	s.screen.say(greeting)
	s.show()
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

// A turn is what came of a line of moves.
type turn struct {
	last         move     // the last that was played
	calls        *callLog // nil without -trace
	mayNeedGuess bool     // -noguess gave up
	newBest      bool
}

// takeTurn plays a line of moves that check has allowed.
func (s *session) takeTurn(moves []move) (t turn) {
	s.readClock()
	if first := moves[0]; first.action == openAction && s.started.IsZero() {
		t.mayNeedGuess = !s.dealFor(first)
		s.started = s.sys.now()
	}
	if s.opts.trace {
		t.calls = &callLog{}
	}
	s.previous = s.game // after the deal: undo must not move the mines
	t.last = s.game.playAll(moves, t.calls)
	return t
}

func (s *session) printTurn(t turn) {
	s.screen.printTrace(&s.game, t.calls)
	s.show()
	if t.mayNeedGuess && !s.game.won() {
		s.screen.insist(guessNote)
	}
	if s.game.over() {
		s.screen.printEnding(&s.game, t.last, t.newBest)
		s.screen.printResult(&s.game, s.rejected)
	}
}

// dealFor makes the first open safe, unless the board is named. It reports
// whether the flags got the board that they asked for.
func (s *session) dealFor(first move) bool {
	switch {
	case s.named():
	case s.opts.noGuess:
		return s.game.dealWithoutGuess(first.x, first.y, s.opts.libc, s.sys.freshSeed)
	default:
		s.game.dealSafely(first.x, first.y, s.opts.libc, s.sys.freshSeed)
	}
	return true
}

// readClock does nothing before the first open, or once the game is over.
func (s *session) readClock() {
	if s.sys.typed && !s.started.IsZero() && !s.game.over() {
		s.elapsed = s.sys.now().Sub(s.started)
	}
}

func (s *session) giveHint() {
	s.helped = true
	if h, found := findHint(&s.game.showMap, s.game.size); found {
		s.screen.insist(formatHint(h, s.game.mines))
	} else {
		s.screen.insist(noHint)
	}
}

// showAgain answers a blank line. In a script, that is only layout.
func (s *session) showAgain() {
	if s.sys.typed {
		s.readClock()
		s.show()
	}
}

func (s *session) takeBack() {
	s.game, s.helped = s.previous, true
	s.show()
}

// abandon gives a game that is still going its result line.
func (s *session) abandon() {
	if !s.game.over() {
		s.screen.printResult(&s.game, s.rejected)
	}
}

func (s *session) show() {
	clock := ""
	if s.sys.typed {
		clock = formatTime("time", s.elapsed) + s.formatBest()
	}
	s.screen.printGame(&s.game, clock)
}

// ---- A session: one run of the program, which may hold several rounds. ----

type session struct {
	round
	sys      system
	opts     options
	lines    lineReader
	out      *bufio.Writer
	screen   screen
	first    game   // as it began, for "new" on a board file
	nextSeed uint32 // with -seed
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
		sys: sys, opts: opts, out: out, nextSeed: opts.seed,
		lines:  lineReader{in: bufio.NewReader(flushingReader{sys.stdin, out})},
		screen: screen{look: opts.look, typed: sys.typed},
	}
}

// start sets up the first board, and prints it or plays it as the flags ask.
func (s *session) start() (err error) {
	if s.opts.boardPath == "" {
		s.first = s.gameOfSize(s.opts.size)
	} else if s.first, err = loadBoard(s.opts.boardPath); err != nil {
		return err
	}
	switch {
	case s.opts.dump:
		s.out.WriteString(formatSeed(&s.first, s.opts.libc) + formatDump(&s.first))
	case s.opts.answer:
		s.out.WriteString(formatSeed(&s.first, s.opts.libc) + formatScript(answer(s.first)))
	default:
		s.begin(s.first, welcome)
		if err = s.loop(); err == nil && s.sys.typed && !s.quitting {
			s.screen.insist("\n") // the end of input leaves the cursor after the prompt
		}
		s.abandon()
		s.screen.send(s.out)
	}
	return err
}

// sendReply prints the reply to the last line, and at a terminal the prompt.
func (s *session) sendReply() {
	s.screen.sendFrame(s.out)
	if !s.sys.typed {
		return
	}
	s.warnAboutTimes() // after the frame, so that -clear cannot draw over it
	if s.game.over() {
		s.out.WriteString(offer)
	}
	s.out.WriteString("> ")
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

// named reports whether the board was chosen, and so may not be dealt again.
func (s *session) named() bool { return s.opts.seeded || s.game.fromFile }

func loadBoard(path string) (game, error) {
	file, err := os.Open(path)
	if err != nil {
		return game{}, fmt.Errorf("cannot open %q: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxBoardBytes+1))
	if err != nil {
		return game{}, err
	}
	g, err := parseBoard(string(text))
	if err != nil {
		return game{}, fmt.Errorf("%s: %w", path, err)
	}
	return g, nil
}

// ---- Best times. ----

// noTime is the best time of a level never won. Any win beats it.
const noTime = time.Duration(math.MaxInt64)

// ranked reports whether a win in this game would count for the best times.
func (s *session) ranked() bool {
	return s.sys.typed && !s.named() && !s.helped && levelName(s.game.size) != ""
}

// category names the games whose times this one is measured against.
func (s *session) category() string {
	if s.opts.noGuess {
		return levelName(s.game.size) + "-noguess"
	}
	return levelName(s.game.size)
}

// recordWin saves the time of a ranked win, and reports whether it is the best yet.
func (s *session) recordWin() bool {
	if !s.game.won() || !s.ranked() {
		return false
	}
	before := min(s.best, s.sys.times.best(s.category())) // another window may have won since
	s.sys.times.add(s.category(), s.elapsed, s.sys.now())
	s.best = min(before, s.elapsed)
	return s.elapsed < before
}

// formatBest returns the end of the status line.
func (s *session) formatBest() string {
	if !s.ranked() {
		return ""
	}
	if s.best == noTime {
		return "   best: none yet"
	}
	return formatTime("best", s.best)
}

func (s *session) warnAboutTimes() {
	if times := &s.sys.times; times.err != nil && !times.warned {
		s.out.Flush()
		s.sys.report(fmt.Errorf("warning: best times: %w", times.err))
		times.warned = true
	}
}

// A timesFile holds a line such as "expert 95.250s 2026-12-25" for each ranked
// win. Trouble with it must not cost the game, so the first error is kept for
// a warning and play goes on.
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

// best skips damaged lines. The date comes last, so a torn line lacks it.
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
		line = "\n" + line // a torn last line must not swallow this one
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

	look
	noGuess, trace, strict, dump, answer bool
}

// defineFlags takes numbers as strings, because flag.Int reads 010 as eight.
func defineFlags(opts *options) *flag.FlagSet {
	flags := flag.NewFlagSet("minesweeper", flag.ContinueOnError)
	flags.SetOutput(io.Discard) // run reports the error, in its own form
	flags.String("level", "beginner", "the board's `size`: beginner, intermediate or expert")
	flags.String("rows", "", "`N` rows, 1 to 30, in place of the level's")
	flags.String("cols", "", "`N` columns, 1 to 30, in place of the level's")
	flags.String("mines", "", "`N` mines, fewer than the cells, in place of the level's")
	flags.String("seed", "", "play the board that C lays after srand(`N`), 0 to 4294967295")
	flags.String("libc", "glibc", "the C `library` to match: glibc, msvc or macos")
	flags.String("board", "", "play the board in `FILE`: * for a mine, . for a safe cell")
	flags.String("color", "auto", "`when` to use colour: auto, always or never")
	flags.BoolVar(&opts.noGuess, "noguess", false, "deal a board that hints alone can win from your first open")
	flags.BoolVar(&opts.quiet, "quiet", false, "print only refusals, hints, notes, and each game's last board and result")
	flags.BoolVar(&opts.strict, "strict", false, "stop at the first refused line, with exit code 1")
	flags.BoolVar(&opts.dump, "dump", false, "print the board as a file for -board, and exit")
	flags.BoolVar(&opts.answer, "answer", false, "print a winning script, the shortest without chords, and exit")
	flags.BoolVar(&opts.trace, "trace", false, "print each cell that openCell opens, indented by its depth")
	flags.BoolVar(&opts.clear, "clear", false, "redraw the board in place instead of scrolling")
	return flags
}

// parseFlags returns flag.ErrHelp for -h.
func parseFlags(args []string, showsColor bool) (options, error) {
	opts := options{size: levels[0].size, libc: glibc, look: look{color: showsColor}}
	flags := defineFlags(&opts)
	if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
		return opts, err
	} else if err != nil { // it repeats an unknown flag as it came
		return opts, errors.New(spellOut(err.Error()))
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
		return opts, fmt.Errorf(`stray argument %q: give a script with "<", or a board with -board`, flags.Arg(0))
	}
	// -level comes before the sizes that override it.
	for _, name := range []string{"level", "rows", "cols", "mines", "seed", "libc", "board", "color"} {
		if value, ok := given[name]; ok {
			if err := opts.set(name, value); err != nil {
				return opts, fmt.Errorf("-%s: %w, got %q", name, err, value)
			}
		}
	}
	return opts, checkSize(opts.size)
}

// isSwitchedOff reports whether a flag was given as, say, -quiet=false.
func isSwitchedOff(f *flag.Flag) bool {
	return f.DefValue == "false" && f.Value.String() == "false"
}

// conflicts lists the flags that defeat each other.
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
	times          timesFile
}

func realSystem() system {
	return system{
		stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
		typed:      isTerminal(os.Stdin),
		showsColor: isTerminal(os.Stdout) && allowsColor(runtime.GOOS),
		now:        time.Now,
		freshSeed:  rand.Uint32,
		times:      findTimesFile(),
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
	oldConsole := goos == "windows" && os.Getenv("WT_SESSION") == "" // it prints the codes
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && !oldConsole
}
