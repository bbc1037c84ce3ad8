// The tests that a game reaches its ending, whatever the reference's rules for marks.

package tests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// withRules gives coursework.c other rules for marks. Each is a C expression.
//
//	round    2 if a mark toggles, 3 if it goes round * ! ?, and 0 if it stays on
//	opens    0 if no marked cell opens, 1 if only a mine does, and 2 if any does
//	floods   1 if a flood goes through a mark, and otherwise 0
func withRules(round, opens, floods string) []string {
	const afterChecks = "        return REFUSED;\n    }\n"
	return []string{
		cIfUnmarking + " {", fmt.Sprintf(`if (action == 2 && showMap[x][y] == '!' && %[1]s != 2) { showMap[x][y] = %[1]s ? '?' : '!'; return PLAYED; }
			if (action == 2 && IS_MARKED(x, y)) {`, round),
		afterChecks, afterChecks + fmt.Sprintf("if (action == 1 && IS_MARKED(x, y) && %s + (mineMap[x][y] == '1') >= 2) showMap[x][y] = '*';", opens),
		cStartOfOpen, fmt.Sprintf("if (%s && IS_MARKED(x, y)) showMap[x][y] = '*';", floods) + cStartOfOpen,
		"#define COLS", "#define IS_MARKED(x, y) (showMap[x][y] == '!' || showMap[x][y] == '?')\n#define COLS",
	}
}

// This follows the start of compare.sh, in place of the students. It prints how each game ends under each of the 18 rules.
const playsUnderAllRules = `
for ROUND in 2 0 3; do for OPENS in 0 1 2; do for FLOODS in 0 1; do
	make_empty "$boards"
	find_marks_in_round
	try_marked_mine
	try_marking_every_mine
	for seed in $seeds; do
		for name in marks wrong_mark turns_win turns_lose flood whole_flood whole_number whole_mine; do
			case $name in
			whole_*) prepare_whole_game "$seed/$name" ;;
			*) write_game "$seed/$name" && play_reference "$seed/$name" ;;
			esac
			moves=$(($(wc -l <"$boards/$seed/$name.moves") - $(wc -l <"$boards/$seed/extra_moves")))
			echo "$ROUND $OPENS $FLOODS $seed $name: $moves moves, $(tail -n 1 "$boards/$seed/$name.want.stdout")"
		done
	done
done; done; done`

// wantEndingsReached goes by what the reference itself says, and not by what compare.sh makes of it.
func wantEndingsReached(t *testing.T, seeds string, rows, cols, mines int) {
	dir := startTeacherTest(t)
	const tells = `printf("%%s at move %%d, with %%d hidden and %%d marked%%s\n", %q, tally, row * col - mines - safeCount, SHOWING('!'),
		was_covered ? ", after a covered board" : "");`
	writeVariant(t, filepath.Join(dir, "ours.c"), changed("",
		"row = 9, col = 9, mines = 10", fmt.Sprintf("row = %d, col = %d, mines = %d", rows, cols, mines),
		"switch (handle_input(", "tally++; was_covered |= !SHOWING('*') && !SHOWING('?'); switch (handle_input(",
		"safeCount = 0;", "safeCount = 0, was_covered = 0;",
		`printf("result: won\n");`, fmt.Sprintf(tells, "won"), `printf("result: lost\n");`, fmt.Sprintf(tells, "lost")),
		withRules(`atoi(getenv("ROUND"))`, `atoi(getenv("OPENS"))`, `atoi(getenv("FLOODS"))`)...)
	start, _, _ := strings.Cut(readProjectFile(t, "testdata/teacher/compare.sh"), "\nfind_marks_in_round\n")
	writeFileOrFail(t, filepath.Join(dir, "script"), start+playsUnderAllRules)
	stdout, stderr, err := runTeacherScript(t, dir, fmt.Sprintf(
		`ROUND=2 OPENS=0 FLOODS=0 SEEDS='%s' SIZE='%d %d %d' sh -c "$(cat script)" "$scripts/script" ours.c nobody`, seeds, rows, cols, mines))
	games := strings.Split(strings.TrimSpace(stdout), "\n")
	if err != nil || len(games) != 18*8*len(strings.Fields(seeds)) || strings.Contains(stderr, "whole_") {
		t.Fatalf("%v\n%s%s", err, stderr, stdout)
	}
	covered := map[string]bool{} // for each set of rules and each seed
	for _, game := range games {
		parts := regexp.MustCompile(`(.*) (\w+): (\d+) moves, (.*)`).FindStringSubmatch(game)
		rules, name, lastMove, ending := parts[1], parts[2], parts[3], parts[4]
		covered[rules] = covered[rules] || strings.HasSuffix(ending, "after a covered board")
		want := "won at move " + lastMove + ", "
		switch {
		case name == "marks" || name == "wrong_mark" || name == "turns_win":
			want = "won "
		case name == "turns_lose" && mines > 0:
			want = "lost "
		case name == "turns_lose":
			want = "won "
		case name == "flood":
			want = "" // it may end either way
		case name == "whole_number":
			want += fmt.Sprintf("with 0 hidden and %d marked", mines)
		case name == "whole_mine" && mines > 0:
			want = "lost at move " + lastMove + ", "
		}
		if !strings.HasPrefix(ending, want) {
			t.Errorf("%s; want %q", game, want)
		}
	}
	for rules, wasCovered := range covered {
		// If marks stay on, only a marked mine can be counted on to end the game from there.
		isDeadEnd := strings.HasPrefix(rules, "0 0 ") || strings.HasPrefix(rules, "0 ") && mines == 0
		if !wasCovered && !isDeadEnd {
			t.Errorf("%s: no game has a board with no hidden cell and a mark on a safe one", rules)
		}
	}
}

func TestGamesReachTheirEndingsWithEveryOrdinaryReference(t *testing.T) {
	wantEndingsReached(t, "11", 9, 9, 10)
}

func TestSlowGamesReachTheirEndingsAtEverySize(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, size := range [][3]int{{1, 2, 1}, {9, 9, 0}, {9, 9, 1}, {9, 9, 40}, {16, 30, 99}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			wantEndingsReached(t, "3", size[0], size[1], size[2])
		})
	}
}

// These references look for the mine before the mark. They also go on for ever at the end of their input.
func TestSlowWinningIsTriedThoughAMarkedMineExplodes(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, round := range []string{"0", "3"} {
		t.Run(round, func(t *testing.T) {
			bugs := bugsCalled(t, "no win while a mine is marked", "no win with only some mines marked", "no win with every mine marked",
				"no cell left hidden wins", "a refused open of a mark counts", "a refused open takes the mark off", "a mine in place of the last cell wins",
				"a flood counts a mark")
			judgePlantedBugs(t, "SEEDS='11 12'", bugs, append(withRules(round, "1", "0"), " == NULL", " == NULL && 0")...)
		})
	}
}

// Their floods go through marks, so the game "flood" does not cover the board.
func TestSlowCoveredBoardIsNoWin(t *testing.T) {
	skipUnlessAskedFor(t)
	for game, rules := range map[string][]string{"whole_number": withRules("2", "0", "1"), "whole_mine": withRules("0", "1", "1")} {
		t.Run(game, func(t *testing.T) {
			bug := bugsCalled(t, "no cell left hidden wins")[0].failsBy(game + `: line \d+ differs`)
			judgePlantedBugs(t, "SEEDS=21", []variant{bug}, rules...)
		})
	}
}

func TestSlowTeacherIsToldOfAnEndingThatIsNotReached(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const missed = ": the reference was not seen to be won or lost at the last move, .*"
	for rule, notes := range map[string][]string{
		"no win while a mine is marked": {"seed 11, whole_flood" + missed, "seed 11, whole_number" + missed},
		"marking every mine wins":       nil,
		"marks run out":                 nil,
		"no cell left hidden wins":      nil,
	} {
		writeVariant(t, filepath.Join(dir, "ours.c"), bugsCalled(t, rule)[0])
		stderr := wantVerdictLines(t, dir, "SEEDS=11 compare.sh ours.c ours.c", "pass ours.c")
		wantNotes(t, stderr, slices.Concat(notes, []string{"ours.c has the reference's source, .*"})...)
	}
}

// winsByMarks gives coursework.c a second way to win: the mines are marked, and nothing else is. It counts as students do.
var winsByMarks = []string{
	"#define COLS", "int right_marks, all_marks, last_step;\n#define COLS",
	cMark, cMark + "right_marks += mineMap[x][y] == '1'; all_marks++; last_step = 1;",
	cUnmark, cUnmark + "right_marks -= mineMap[x][y] == '1'; all_marks--; last_step = -1;",
	cIsWon, "(" + cIsWon + " || (right_marks == mines && all_marks == mines))",
}

func TestSlowReferenceMayBeWonByMarkingTheMines(t *testing.T) {
	skipUnlessAskedFor(t)
	const countsEveryUnmarking = "right_marks -= mineMap[x][y] == '1';"
	limited := slices.Concat(winsByMarks, []string{cIfMarking, "if (action == 2 && showMap[x][y] == '*' && all_marks < 10)"})
	t.Run("with one mine, and one mark at most", func(t *testing.T) {
		dir := startTeacherTest(t)
		writeChangedCoursework(t, filepath.Join(dir, "ours.c"), slices.Concat(limited, []string{"all_marks < 10", "all_marks < 1", "mines = 10", "mines = 1"})...)
		stderr := wantVerdictLines(t, dir, "SEEDS='1 2 3' SIZE='9 9 1' compare.sh ours.c missing.c", "FAIL missing.c: no such file")
		wantNotes(t, stderr)
	})
	for name, c := range map[string]struct {
		rules []string
		bugs  []variant
	}{
		"with no limit": {winsByMarks, []variant{
			changed("any unmarking counts", countsEveryUnmarking, "right_marks--;").failsBy("wrong_mark"),
			changed("unmarking never wins", "(right_marks == mines", "(last_step > 0 && right_marks == mines").failsBy("wrong_mark"),
			changed("a covered board wins", "(right_marks == mines", "!SHOWING('*') || (right_marks == mines").failsBy("(flood|whole_number)"),
		}},
		"with ten marks at most": {limited, []variant{
			changed("any unmarking counts", countsEveryUnmarking, "right_marks--;").failsBy("wrong_mark"),
			changed("no mark comes off at the limit", cIfUnmarking, "if (action == 2 && showMap[x][y] == '!' && all_marks < 10)").failsBy("(whole_number|wrong_mark)"),
		}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := startTeacherTest(t)
			writeChangedCoursework(t, filepath.Join(dir, "ours.c"), c.rules...)
			writeVariant(t, filepath.Join(dir, "right.c"), changed("", c.rules...))
			line, want := "SEEDS='1 2 3' compare.sh ours.c right.c", []string{"pass right.c"}
			for _, bug := range c.bugs {
				writeVariant(t, filepath.Join(dir, bug.name+".c"), changed("", c.rules...), bug.changes...)
				line, want = line+` "`+bug.name+`.c"`, append(want, "FAIL "+bug.name+".c: seed 1, "+bug.cause+`: line \d+ differs`)
			}
			wantNotes(t, wantVerdictLines(t, dir, line, want...))
		})
	}
}

// With one mine and marks that stay on, a game that marks the mine could be left with no way to end.
func TestSlowMarkedMineIsTriedWhetherOrNotItExplodes(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	oneMine := []string{"mines = 10", "mines = 1"}
	writeChangedCoursework(t, filepath.Join(dir, "survives.c"), append(withRules("0", "0", "1"), oneMine...)...)
	writeChangedCoursework(t, filepath.Join(dir, "explodes.c"), append(withRules("0", "1", "1"), oneMine...)...)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 SIZE='9 9 1' compare.sh survives.c explodes.c", "FAIL explodes.c: seed 1, whole_number: .*")
	wantNotes(t, stderr, ".* no game needs a mark to come off")
	wantVerdictLines(t, dir, "SEEDS=1 SIZE='9 9 1' compare.sh explodes.c survives.c", "FAIL survives.c: seed 1, marked: .*")
}
