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
		s := session{sys: sys, opts: opts, out: out, screen: screen{look: opts.look, typed: sys.typed}}
		err = s.start()
	}
	// A bufio.Writer keeps its first error, so one check covers every print.
	if err = cmp.Or(out.Flush(), err); err != nil {
		sys.report(err)
		return 1
	}
	return 0
}

// A session is one run of the program, which may hold several games.
type session struct {
	round
	sys      system
	opts     options
	out      *bufio.Writer
	screen   screen
	first    game // as it began, for "new" on a board file
	quitting bool
	warned   bool // about the best-times file
}

// A round is all that belongs to one game, so "new" replaces it whole.
type round struct {
	game     game
	previous game // before the last move
	usedUndo bool
	rejected int           // refused lines
	started  time.Time     // at the first open; zero until then
	elapsed  time.Duration // at the last move
	best     time.Duration // for this level, if the game is ranked
}

// loop reads, parses and validates lines until there is no more to play.
func (s *session) loop() error {
	lines := lineReader{in: bufio.NewReader(flushingReader{s.sys.stdin, s.out})}
	for !s.quitting {
		s.screen.sendFrame(s.out)
		if s.sys.typed {
			s.prompt()
		} else if s.game.over() {
			break // a script ends with its game, as the C does
		}
		line, err := lines.readLine()
		if err == io.EOF {
			if s.sys.typed {
				s.out.WriteString("\n") // Ctrl-D leaves the cursor after the prompt
			}
			break
		}
		if err != nil {
			return err
		}
		if err := s.handleInput(line); err != nil {
			s.rejected++
			if s.opts.strict {
				return atLine(lines.number, err)
			}
			s.screen.printRefusal(atLine(lines.number, err))
		}
	}
	return nil
}

// handleInput parses a line, checks it and plays it. If it returns an error,
// nothing has changed.
func (s *session) handleInput(line string) error {
	cmd, err := parseLine(line)
	if err != nil || cmd.action == blank {
		return err
	}
	if err := s.check(cmd); err != nil {
		return err
	}
	s.screen.printEcho(cmd)
	switch cmd.action {
	case open, mark, chord:
		s.play(cmd.move)
	case undo:
		s.game, s.usedUndo = s.previous, true
		s.show()
	case restart:
		s.abandon()
		s.begin(s.nextGame(cmd.size), "")
	case help:
		s.screen.printHelp()
	case quit:
		s.quitting = true
	}
	return nil
}

func (s *session) check(cmd command) error {
	switch cmd.action {
	case open, mark, chord:
		return s.game.checkMove(cmd.move)
	case undo:
		if s.game.moves == s.previous.moves { // no move yet, or it was just taken back
			return errors.New("nothing to undo: only the last move can be taken back, once")
		}
	case restart:
		if cmd.size != nil {
			return checkSize(*cmd.size)
		}
	}
	return nil
}

// play makes a move that check has allowed, and prints what came of it.
func (s *session) play(m move) {
	if m.action == open && s.started.IsZero() { // the first open
		if !s.named() {
			s.game.dealSafely(m.x, m.y, s.opts.libc, s.sys.freshSeed)
		}
		s.started = s.sys.now()
	}
	s.previous = s.game // after the deal: undo must not move the mines
	calls := s.game.play(m)
	if s.sys.typed && !s.started.IsZero() {
		s.elapsed = s.sys.now().Sub(s.started)
	}
	newBest := s.game.won() && s.ranked() && s.recordWin()
	s.screen.printTrace(&s.game, calls)
	s.show()
	if s.game.over() {
		s.screen.printEnding(&s.game, m, newBest)
		s.screen.printResult(&s.game, s.rejected)
	}
}

// start sets up the first board, and prints it or plays it as the flags ask.
func (s *session) start() (err error) {
	if s.opts.boardPath == "" {
		s.first = s.deal(s.opts.size)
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
		err = s.loop()
		s.abandon()
		s.screen.send(s.out)
	}
	return err
}

func (s *session) begin(g game, greeting string) {
	s.round = round{game: g}
	if s.ranked() {
		s.best = parseBestTime(s.sys.times.read(), levelName(g.size))
	}
	s.screen.beginGame(g.size)
	s.screen.say(greeting)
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
		clock = formatTime("time", s.elapsed)
	}
	if s.ranked() {
		clock += formatTime("best", s.best)
	}
	s.screen.printGame(&s.game, clock)
}

func (s *session) prompt() {
	if s.sys.times.err != nil && !s.warned { // held until now, so that -clear cannot draw over it
		s.out.Flush()
		s.sys.report(fmt.Errorf("warning: best times: %w", s.sys.times.err))
		s.warned = true
	}
	if s.game.over() {
		s.out.WriteString(offer)
	}
	s.out.WriteString("> ")
}

// nextGame returns the game that "new" asks for.
func (s *session) nextGame(wanted *size) game {
	if wanted != nil {
		return s.deal(*wanted)
	}
	if s.game.fromFile {
		return s.first
	}
	return s.deal(s.game.size)
}

func (s *session) deal(wanted size) game {
	g := newGame(wanted)
	if s.opts.seeded {
		g.deal(s.opts.libc, s.opts.seed)
		s.opts.seed++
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

// ranked reports whether a win in this game would count for the best times.
func (s *session) ranked() bool {
	return s.sys.typed && !s.named() && !s.usedUndo && levelName(s.game.size) != ""
}

// recordWin saves this game's time, and reports whether it is the best yet.
func (s *session) recordWin() bool {
	level, wins := levelName(s.game.size), s.sys.times.read()
	line := formatWin(level, s.elapsed, s.sys.now())
	if wins != "" && !strings.HasSuffix(wins, "\n") {
		line = "\n" + line // a torn last line must not swallow this one
	}
	s.sys.times.add(line)
	before := min(s.best, parseBestTime(wins, level))
	s.best = min(before, s.elapsed)
	return s.elapsed < before
}

// A timesFile holds a line for each ranked win. Trouble with it must not cost
// the game, so the first error is kept for a warning and play goes on.
type timesFile struct {
	path string
	err  error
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

// add appends in one write, so two games that end at once cannot mix their
// lines, and no earlier record is ever at risk.
func (f *timesFile) add(line string) {
	dirErr := os.MkdirAll(filepath.Dir(f.path), 0o755)
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		_, err = file.WriteString(line)
		err = cmp.Or(err, file.Close())
	}
	f.err = cmp.Or(f.err, dirErr, err)
}

// options are the flags, checked.
type options struct {
	size      size
	libc      libc
	seeded    bool   // -seed was given
	seed      uint32 // of the next game, if seeded
	boardPath string // "" without -board

	look
	strict, dump, answer bool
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
	flags.BoolVar(&opts.quiet, "quiet", false, "print only refusals, and each game's last board and result")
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
	flags.Visit(func(f *flag.Flag) { given[f.Name] = f.Value.String() })
	// In this order, -board comes before all that it rules out, and -level
	// before the sizes that override it.
	for _, name := range []string{"color", "board", "level", "rows", "cols", "mines", "seed", "libc"} {
		value, ok := given[name]
		if !ok {
			continue
		}
		if opts.boardPath != "" {
			return opts, fmt.Errorf("-board cannot be used with -%s", name)
		}
		if err := opts.set(name, value); err != nil {
			return opts, fmt.Errorf("-%s: %w, got %q", name, err, value)
		}
	}
	switch {
	case flags.NArg() > 0:
		return opts, fmt.Errorf(`stray argument %q: give a script with "<", or a board with -board`, flags.Arg(0))
	case opts.dump && opts.answer:
		return opts, errors.New("-dump cannot be used with -answer")
	case opts.quiet && opts.trace, opts.quiet && opts.clear, opts.trace && opts.clear:
		return opts, errors.New("only one of -quiet, -trace and -clear can be used")
	}
	return opts, checkSize(opts.size)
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
