// The tests of compare.sh.

package tests

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// systemLibc names the C library that cc uses on this system, for the game's -libc.
func systemLibc() string {
	return cmp.Or(map[string]string{"windows": "msvc", "darwin": "macos"}[runtime.GOOS], "glibc")
}

func TestCompareScript(t *testing.T) {
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "in parts", "game.c"), "int main(", "int play(")
	writeFileOrFail(t, filepath.Join(dir, "in parts", "main.c"), "int play(int, char **);\nint main(int n, char **v) { return play(n, v); }\n")
	writeChangedCoursework(t, filepath.Join(dir, "syntax.c"), "return count;", "return misspelt;")
	writeChangedCoursework(t, filepath.Join(dir, "unmark.c"), "showMap[x][y] = '*';", "")
	wantScriptToStop(t, dir, "compare.sh ours.c", "usage:")
	stderr := wantVerdictLines(t, dir, "SEEDS=42 compare.sh ours.c 'in parts' syntax.c missing.c unmark.c",
		"pass in parts", "FAIL syntax.c: does not compile", "FAIL missing.c: no such file", `FAIL unmark.c: seed 42, marks: line \d+ differs`)
	wantNotes(t, stderr, `syntax.c does not build as it is: syntax.c:\d+:\d+: .*error: .*misspelt.*`)
	wantKeptText(t, stderr, "2.compiler.txt", `(?s)syntax.c:\d+.*misspelt.*Again, with .*syntax.c:\d+.*misspelt`)
	wantKeptText(t, stderr, "2-syntax.c.txt", `^FAIL syntax.c: does not compile\n\n(?s).*syntax.c:\d+.*misspelt`)
	wantKeptText(t, stderr, "3-missing.c.txt", `^FAIL missing.c: no such file\n`)
	seed42 := dumpOfBoard(t, "-seed 42 -libc "+systemLibc())
	wantKeptText(t, stderr, "4-unmark.c.txt", `^FAIL unmark.c: seed 42, marks: .*\n\nThe game "marks" marks cells.*\n.*\n`+regexp.QuoteMeta(seed42)+
		`\nLine .*\n(.* came to that byte .*\n){2}\nHere is .*\nThe reference printed:\n +\d+ "[^!\n]*"\n.*\n.*\nThis program printed:\n +\d+ ".*!.*"\n.*\n.*\n\nTo play this game again`)
	wantKeptText(t, stderr, "4.moves", `^2 \d \d\n`)
	wantKeptText(t, stderr, "4.want.stdout", `result: won\n$`)
	wantKeptText(t, stderr, "4.got.stdout", `refused\n`)
}

// This disk has room for one program, and no more. Building the reference over itself would still work.
func TestSlowComparingStopsAtANearlyFullDisk(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeChangedCoursework(t, filepath.Join(dir, "right.c"))
	writeFaultyTool(t, dir, "cc", `if [ -n "$(find "$TMPDIR" -name program.exe)" ]; then `+diskIsFull+"; fi")
	wantScriptToStopAfter(t, dir, withFaultyTools("SEEDS=1 compare.sh right.c right.c right.c"), "pass right.c", "no space left")
}

func TestSlowComparingStopsAtAFaultOfTheMachine(t *testing.T) {
	skipUnlessAskedFor(t)
	for _, c := range []struct{ tool, fault, programsDo, reason string }{
		{"cc", diskIsFull, "", "no space left"},
		{"head", diskIsFull, "", "could not be saved"},
		{"cc", teacherStopsIt, "", "results are in"},
		{"sleep", timeRunsOutEarly, "for (;;)", "does not stop"},
		{"sleep", ":", `puts("out of memory")`, "line 1 differs"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			dir := startTeacherTest(t)
			writeChangedCoursework(t, filepath.Join(dir, "right.c"), cGameStart,
				cGameStart+fmt.Sprintf(`if (fgetc(fopen(%q, "r")) != EOF) { %s; }`, filepath.Join(dir, "verdicts"), c.programsDo))
			writeFaultyTool(t, dir, c.tool, c.fault)
			line := withFaultyTools("SEEDS=1 compare.sh right.c missing.c right.c right.c")
			stderr := wantScriptToStopAfter(t, dir, line, "FAIL missing.c: no such file", c.reason)
			wantKeptText(t, stderr, "1-missing.c.txt", "^FAIL")
		})
	}
}

func TestSlowComparingOfHardCases(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const differs = `line \d+ differs`
	line, want := "SEEDS='42 4294967295' compare.sh ours.c", []string{}
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	for _, c := range []struct{ name, right, wrong, says string }{
		{"never-wins", "return safeCount", "return 0 && safeCount", "win: " + differs},
		{"never-loses", "? HIT_MINE", "? PLAYED", "lose: " + differs},
		{"repeat", "    if (action == 2 &&", "    *safeCount += action == 1 && showMap[x][y] == '0' && x == 1;\n    if (action == 2 &&", "(marks|repeat): " + differs},
		{"opens-marked", "action == 1 && showMap[x][y] == '*'", "action == 1 && showMap[x][y] < '0'", "marked: " + differs},
		{"floods-marks", "|| showMap[x][y] != '*'", "|| showMap[x][y] >= '0'", "flood: " + differs},
		{"edge", "!= 3 || !on_board(row, col,", "!= 3 || !on_board(row, col + 1,", "edges: " + differs},
		{"survives-first", "? HIT_MINE", "&& *safeCount > 0 ? HIT_MINE", "lose_first: " + differs},
		{"three-marks", "    if (action == 2 &&", "    if (action >= 2 &&", "actions: " + differs},
		{"zero-opens", "action == 1 &&", "action <= 1 &&", "actions: " + differs},
		{"aborts-last", `printf("result: won\n");`, `printf("result: won\n"); fflush(stdout); abort();`, "win: dies of the signal ABRT"},
		{"crashes", cGameStart, "abort();", "win: dies of the signal ABRT"},
		{"overflows", cGameStart, cGameStart + `puts("so far"); for (;;) *(volatile char *)__builtin_alloca(1000) = 0;`, "win: dies of the signal (SEGV|BUS)"},
		{"git-bash", cGameStart, "_Exit(127);", "win: crashes"},
		{"no-line-end", `"result: won\n"`, `"result: won"`, "win: " + differs},
		{"stderr", cGameStart, cGameStart + `fputs("here", stderr);`, "win: line 1 of stderr differs"},
		{"prints", cGameStart, `for (;;) printf("%999s\n", "menu");`, `win: is still printing after \d+ bytes`},
		{"hangs", `printf("result: lost\n");`, "for (;;);", `lose: does not stop within \d+ seconds`},
	} {
		writeChangedCoursework(t, filepath.Join(dir, c.name+".c"), c.right, c.wrong)
		line, want = line+" "+c.name+".c", append(want, "FAIL "+c.name+".c: seed 42, "+c.says)
	}
	writeChangedCoursework(t, filepath.Join(dir, "one-seed.c"), cGameStart, cGameStart+`if (time(NULL) != 42) puts("");`)
	stderr := wantVerdictLines(t, dir, line+" one-seed.c ours.c", append(want, "FAIL one-seed.c: seed 4294967295, win: line 1 differs", "pass ours.c")...)
	wantKeptText(t, stderr, "12.got.stdout", "^so far\n$")
	wantKeptText(t, stderr, "14-no-line-end.c.txt", `(?s)"result: won"\n.*"result: won<end of output>"`)

	writeChangedCoursework(t, filepath.Join(dir, "expert.c"), "row = 9, col = 9, mines = 10", "row = 16, col = 30, mines = 99")
	writeChangedCoursework(t, filepath.Join(dir, "syntax.c"), "return count;", "return count")
	wantVerdictLines(t, dir, "SEEDS=7 SIZE='16 30 99' compare.sh expert.c expert.c ours.c", "pass expert.c", "FAIL ours.c: seed 7, win: line 1 differs")
	writeShellProgram(t, filepath.Join(dir, "broken", "awk"), "exit 1")
	for line, reason := range map[string]string{
		`PATH="$PWD/broken:$PATH" compare.sh ours.c ours.c`:         "no seeds",
		`PATH="$PWD/broken:$PATH" SEEDS=1 compare.sh ours.c ours.c`: "could not be made",
		"compare.sh aborts-last.c ours.c":                           "dies of the signal",
		"compare.sh syntax.c ours.c":                                "does not compile",
		"compare.sh prints.c ours.c":                                "still printing",
		"compare.sh never-wins.c ours.c":                            "not won by -answer",
		"compare.sh expert.c ours.c":                                "not won by -answer",
		"SIZE='9 9' compare.sh ours.c ours.c":                       "SIZE must be",
		"SEEDS=1,2 compare.sh ours.c ours.c":                        "SEEDS must be",
		"CC=no-such-cc compare.sh ours.c ours":                      "this needs no-such-cc",
	} {
		wantScriptToStop(t, dir, line, reason)
	}
}

func TestSlowComparingMakesFiveSeeds(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	stderr := wantVerdictLines(t, dir, "compare.sh ours.c missing.c", "FAIL missing.c: no such file")
	seeds := strings.Fields(strings.Trim(regexp.MustCompile(`'[\d ]+'`).FindString(stderr), "'"))
	if slices.Sort(seeds); len(slices.Compact(seeds)) != 5 { // by chance, once in 400 million runs
		t.Errorf("want five different seeds in\n%s", stderr)
	}
}

func TestSlowComparingPassesRightPrograms(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	ignoresEnd := []string{"stdin) == NULL", "stdin) == NULL && 0"}
	line, want := `SEEDS='42 7' CC="$PWD/new-cc" CFLAGS='-O1 -DMARK=2' compare.sh ignores-end.c`, []string{}
	for name, changes := range map[string][]string{
		"ours.c":        nil,
		"ignores-end.c": ignoresEnd,
		"needs-flag.c":  {"action == 2", "action == MARK"},
		"minus-one.c":   {cWon, cWon + "return -1;"},
		"like-signal.c": {cWon, cWon + "exit(134);"},
		"exits-1.c":     {cWon, cWon + "_Exit(1);"},
		"exits-255.c":   {cWon, cWon + "_Exit(-1);"},
		"keeps-score.c": {cGameStart, cGameStart + `if (!fopen("score", "wx") || chdir(getenv("HOME")) || !fopen(".score", "wx")) puts("welcome back");`},
		"late-once.c":   {cGameStart, cGameStart + fmt.Sprintf(`if (fopen(%q, "wx")) for (;;);`, filepath.Join(dir, "was-late"))},
		"rewinds.c":     {"int action, x, y;", "int action, x, y; rewind(stdin);"},
		"flushes.c":     {"int action, x, y;", "int action, x, y; fflush(stdin); setbuf(stdin, NULL);"},
		"old-c.c":       {"int main(", "typedef int bool;\nmain(", cGameStart, `init_board(&mineMap, '0'); char unused = NULL; safeCount = strlen("");`},
	} {
		writeChangedCoursework(t, filepath.Join(dir, name), changes...)
		line, want = line+" "+name, append(want, "pass "+name)
	}
	writeShellProgram(t, filepath.Join(dir, "new-cc"), // it refuses what GCC 14 does, unless a later flag says otherwise
		`exec cc -Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=implicit-int -Werror=int-conversion "$@"`)
	wantVerdictLines(t, dir, line, want...)

	// With this rand, the answer for the first libc that is tried need not end the game.
	// On seed 27 it ends the game at its last move, just as a win does, but on a mine.
	const msvcRand = "unsigned state;\n#define srand(seed) (state = (seed))\n#define rand() ((state = state * 214013 + 2531011) >> 16 & 32767)\n"
	writeChangedCoursework(t, filepath.Join(dir, "msvc.c"), append(ignoresEnd, "#define ROWS", msvcRand+"#define ROWS", "mines = 10", "mines = 3")...)
	stderr := wantVerdictLines(t, dir, "SEEDS=27 SIZE='9 9 3' compare.sh msvc.c msvc.c ours.c", "pass msvc.c", "FAIL ours.c: .*")
	wantKeptText(t, stderr, "2-ours.c.txt", regexp.QuoteMeta(dumpOfBoard(t, "-seed 27 -mines 3 -libc msvc")))
}

func TestSlowComparingFindsTheSource(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	for _, path := range []string{
		"ours/src/game.c", "unzipped/lab 4/game.c", "capital/GAME.C", "studio/Source.cpp", "both/game.c", "both/game.cpp",
		"mac/game.c", "second/final/game.c", "cloned/minesweeper/testdata/coursework.c", "included/game.c",
	} {
		writeChangedCoursework(t, filepath.Join(dir, path))
	}
	writeChangedCoursework(t, filepath.Join(dir, "header", "game.c"), "#define ROWS", "#include \"game.h\"\n#define ROWS")
	writeChangedCoursework(t, filepath.Join(dir, "neither", "a", "old", "game.c"), "showMap[x][y] = '*';", "")
	for path, text := range map[string]string{
		"header/game.h":      "int shared;\n",
		"header/more.c":      "#include \"game.h\"\n",
		"included/main.c":    "#include \"game.c\"\n",
		"mac/._game.c":       "not C",
		"second/game.c":      "not C",
		"neither/z/top.c":    "not C",
		"cloned/.git/lost.c": "not C",
		"both/build/probe.c": "not C",
	} {
		writeFileOrFail(t, filepath.Join(dir, path), text)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours unzipped capital studio both mac header included/main.c second neither cloned",
		"pass unzipped", "pass capital", "pass studio", "pass both", "pass mac", "pass header", "pass included/main.c", "pass second",
		"FAIL neither: seed 1, marks: .*", "FAIL cloned: has no .c file")
	wantInStderr(t, stderr, "second passes with the program built from second/final\n", "both passes with the program built from both\n")
	wantKeptText(t, stderr, "9-neither.txt", `(?s)built from neither/a/old\..*neither/z does not build.*top.c:1`)
	if files, _ := filepath.Glob(filepath.Join(dir, "minesweeper.*", "*.txt")); len(files) != 3 {
		t.Errorf("it left %q, want a file for each FAIL, and the compiler's messages for one", files)
	}
}

func TestSlowTeachersFlagsHaveTheLastWord(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "warned.c"), cGameStart, "init_board(&mineMap, '0');")
	stderr := wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='-O1 -Werror' compare.sh ours.c ours.c warned.c", "pass ours.c", "FAIL warned.c: does not compile")
	wantKeptText(t, stderr, "2.compiler.txt", "Again, with -std=gnu11 -fcommon:")

	writeFileOrFail(t, filepath.Join(dir, "c89.c"), "int main(void) { return 0; }\n")
	wantScriptToStop(t, dir, "SEEDS=1 CFLAGS='-std=c89 -pedantic -Wall -Werror' compare.sh c89.c c89.c", "not won by -answer") // so it did compile
}

func TestSlowEachProgramIsComparedApart(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "unlinked.c"), cGameStart, "void lost(void); lost();")
	writeChangedCoursework(t, filepath.Join(dir, "data.c"), cGameStart, `if (!fopen("level.txt", "r")) { perror("level.txt"); return 1; }`)
	writeChangedCoursework(t, filepath.Join(dir, "long-line.c"), cGameStart, `fprintf(stderr, "%09999d", 0); return 1;`)
	writeChangedCoursework(t, filepath.Join(dir, "chatty.c"), cGameStart, `for (int i = 0; i < 50; i++) fputs("here\n", stderr); fputs("read error\n", stderr); return 1;`)
	writeChangedCoursework(t, filepath.Join(dir, "has-header", "src", "game.c"), "#define ROWS 30", `#include "rows.h"`)
	writeFileOrFail(t, filepath.Join(dir, "has-header", "include", "rows.h"), "#define ROWS 30\n")
	writeChangedCoursework(t, filepath.Join(dir, "lacks-header", "game.c"), "#define ROWS 30", `#include "rows.h"`)
	for _, name := range []string{"saves.c", "saves-too.c"} {
		writeChangedCoursework(t, filepath.Join(dir, name), cGameStart, cGameStart+`if (chdir(getenv("TMPDIR")) || !fopen("score", "wx")) puts("again");`)
	}
	wantSameResultsBackwards(t, dir, "SEEDS=1 compare.sh ours.c", [][2]string{
		{"unlinked.c", `(?s)^FAIL unlinked.c: does not compile\n.*lost`},
		{"data.c", `On stderr, this program printed:\nlevel.txt: `},
		{"long-line.c", `On stderr, this program printed:\n0{300}<\.\.\.>\n`},
		{"chatty.c", `On stderr, this program printed:\n(here\n){40}.*\nread error\n`},
		{"has-header", `^pass`},
		{"lacks-header", `^FAIL lacks-header: does not compile`},
		{"saves.c", `^pass`},
		{"saves-too.c", `^pass`},
		{"missing.c", `^FAIL missing.c: no such file\nFAIL missing.c: no such file\n\n$`},
	})
}

func TestSlowNoProgramStopsTheClass(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	warnings := strings.Repeat("#warning untidy\n", 5000)
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	writeChangedCoursework(t, filepath.Join(dir, "circle", "main.c"), "#include <stdio.h>", `#include "game.h"`)
	writeFileOrFail(t, filepath.Join(dir, "circle", "game.h"), "#include \"board.h\"\n#include \"input.h\"\n")
	writeFileOrFail(t, filepath.Join(dir, "circle", "board.h"), "#include \"game.h\"\n")
	writeFileOrFail(t, filepath.Join(dir, "circle", "input.h"), "#include \"game.h\"\n")
	writeChangedCoursework(t, filepath.Join(dir, "warned.c"), "#define ROWS", warnings+"#define ROWS")
	writeChangedCoursework(t, filepath.Join(dir, "buried.c"), "#define ROWS", warnings+"#define ROWS", "return count;", "return misspelt;")
	writeChangedCoursework(t, filepath.Join(dir, "leaves.c"), cGameStart, cGameStart+`system("(sleep 60; touch \"$testDir/outlived\") &");`)
	writeChangedCoursework(t, filepath.Join(dir, "logs.c"), cGameStart, cGameStart+`FILE *log = fopen("log", "w"); fseek(log, 1000000000, SEEK_SET); fputs("x", log); fclose(log);`)
	writeChangedCoursework(t, filepath.Join(dir, "spins.c"))
	writeFileOrFail(t, filepath.Join(dir, "slow.c"), "#if __INCLUDE_LEVEL__ < 60\n#include __FILE__\n#include __FILE__\n#endif\n")
	writeChangedCoursework(t, filepath.Join(dir, "babbles.c"))
	writeChangedCoursework(t, filepath.Join(dir, "later", "game.c"), "return count;", "return misspelt;")
	writeFileOrFail(t, filepath.Join(dir, "later", "game.h"), "")
	// This compiler lowers the limit on time, so that the test need not wait.
	writeShellProgram(t, filepath.Join(dir, "endless-cc"), `case $* in
		*spins.c*) [ "$(ulimit -t)" = 30 ] || exit; echo >>"$testDir/tries"; ulimit -t 1; while :; do :; done ;;
		*slow.c*) echo >>"$testDir/tries"; ulimit -t 1 ;;
		*babbles.c* | *-fcommon*later/game.c*) yes | head -c 20000000; exit 1 ;;
		esac; exec cc "$@"`)
	stderr := wantVerdictLines(t, dir, `SEEDS=1 CC="$PWD/endless-cc" compare.sh ours.c circle warned.c buried.c leaves.c logs.c spins.c babbles.c `+longHandInName+" later slow.c ours.c",
		"FAIL circle: does not compile", "pass warned.c", "FAIL buried.c: does not compile", "pass leaves.c", "FAIL logs.c: seed 1, win: dies of the signal XFSZ",
		"FAIL spins.c: does not compile", "FAIL babbles.c: does not compile", "FAIL "+longHandInName+": no such file", "FAIL later: does not compile",
		"FAIL slow.c: does not compile", "pass ours.c")
	wantInStderr(t, stderr, `circle does not build .*\.h:\d+:\d+: .*nested`, "buried.c does not build .*misspelt", "spins.c does not build .*30 seconds")
	wantKeptText(t, stderr, "1-circle.txt", `^(.*\n){1,50}.*\.h:\d+:\d+: .*nested.*\n\n$`) // it ends by itself, as it must where no limit works
	wantKeptText(t, stderr, "3-buried.c.txt", `^(.*\n){1,50}.*misspelt`)
	wantKeptText(t, stderr, "6-spins.c.txt", `^FAIL.*\n\n(.*\n){1,2}The build was killed.* 30 seconds .*\n\n$`)
	wantKeptText(t, stderr, "10-slow.c.txt", `The build was killed.* 30 seconds`)
	if tries := len(readFileOrFail(t, filepath.Join(dir, "tries"))); tries != 2 {
		t.Errorf("%d builds were killed, want one for each of two students", tries)
	}
	wantKeptText(t, stderr, "7-babbles.c.txt", `^FAIL.*\n\n.*\n(y\n){40}.*\nThe build was stopped after 16000000 bytes .*\n\n$`)
	wantKeptText(t, stderr, "8-"+strings.Repeat("雷", 66)+".txt", "^FAIL "+longHandInName)
	wantKeptText(t, stderr, "9-later.txt", `\n(y\n){40}.*\nThe build was stopped .*\n\n$`)
	if _, err := os.Stat(filepath.Join(dir, "outlived")); err == nil {
		t.Error("a process that a student's program started was left running")
	}
}

func TestSlowComparingTellsAProgramFromWhatIsBesideIt(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	mine, wrong := []string{"return count;", "return count + 0;"}, []string{"showMap[x][y] = '*';", ""}
	including := func(header string) []string { return []string{"#define ROWS 30", "#include " + header} }
	for path, changes := range map[string][]string{
		"ours/src/game.c": nil, "ours/.history/game_0901.c": wrong,
		"spoilt/lab/game.c": wrong, "spoilt/.history/game_0902.c": mine,
		"hidden/.lab/game.c": mine,
		"backup/game.c":      mine, "backup/game - Copy.c": wrong,
		"included/game.c": {"int main(", "int play("},
		"neither/a.c":     wrong, "neither/b.c": wrong, "neither/old/c.c": {"return count;", "return count"},
		"builds/game.c":      {"int main(int argc, char *argv[])\n{", "int main(int argc, char *argv[])\n{ void chat(void) __attribute__((weak)); if (chat) chat();"},
		"angled/src/game.c":  including("<rows.h>"),
		"nested/src/game.c":  including(`"game/rows.h"`),
		"own-time/game.c":    including(`"time.h"`),
		"versions/v2/game.c": including(`"rows.h"`),
	} {
		writeChangedCoursework(t, filepath.Join(dir, path), changes...)
	}
	const right, stale = "#define ROWS 30\n", "#error stale\n"
	for path, text := range map[string]string{
		"included/main.c":                     "#include \"game.c\"\nint main(int n, char **v) { return play(n, v); }\n",
		"builds/chat.c":                       "#include <stdio.h>\nvoid chat(void) { puts(\"hello\"); }\n",
		"angled/include/rows.h":               right,
		"nested/include/game/rows.h":          right,
		"own-time/extra/time.h":               right,
		"versions/v2/z/include/rows.h":        right,
		"versions/include/rows.h":             stale,
		"versions/v2/backup/rows.h":           stale,
		"versions/v2/.history/include/rows.h": stale,
	} {
		writeFileOrFail(t, filepath.Join(dir, path), text)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours spoilt hidden backup included neither builds angled nested own-time versions",
		`FAIL spoilt: seed 1, marks: .*`, "pass hidden", "pass backup", "pass included", "FAIL neither: seed 1, marks: .*",
		"FAIL builds: seed 1, win: line 1 differs", "pass angled", "pass nested", "pass own-time", "pass versions")
	wantNotes(t, stderr, "of 2 folders with source, the reference is ours/src", "spoilt/.history/game_0902.c went into no build",
		".*passes with the program built from backup/game.c", ".*passes with the program built from included/main.c",
		"neither does not build .*", ".* got furthest with the program built from neither/a.c", "own-time passes .*with own-time/extra/time.h.*",
		"versions has different headers called rows.h, .*")
	wantKeptText(t, stderr, "5-neither.txt", `\nneither/a.c: .* differs\nneither/b.c: .* differs\n\nneither does not build(?s).*main.*neither/old/c.c:\d+`)
	wantScriptToStop(t, dir, "compare.sh backup hidden", "the reference, backup, fails: does not compile")
}

func TestSlowOneStrayFileCostsNothing(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	for path, text := range map[string]string{
		"old/game_old.c":             "int play(int n, char **v) { return 0; }\n",
		"scrap/tempCodeRunnerFile.c": "return play(n\n",
		"twelve/a.c":                 cHelloProgram,
		"thirteen/a.c":               cHelloProgram,
	} {
		writeProgramInParts(t, filepath.Join(dir, filepath.Dir(path)))
		writeFileOrFail(t, filepath.Join(dir, path), text)
	}
	stderr := wantVerdictLines(t, dir, `for n in 4 5 6 7 8 9 10 11 12; do touch twelve/part$n.c thirteen/part$n.c; done; touch thirteen/part13.c
		SEEDS=1 compare.sh ours.c old scrap twelve thirteen`, "pass old", "pass scrap", "pass twelve", "FAIL thirteen: seed 1, win: line 1 differs")
	wantNotes(t, stderr, ".*passes with the program built from old without game_old.c", ".*passes with the program built from scrap without tempCodeRunnerFile.c", ".*passes with the program built from twelve without a.c",
		"thirteen does not build .*main.*", ".* got furthest with the program built from thirteen/a.c")
}

func TestSlowFailIsAboutTheProgramThatGotFurthest(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "games", "a.c"), "result: won", "you won") // late in the first game
	writeChangedCoursework(t, filepath.Join(dir, "games", "b.c"), "action == 1 &&", "action <= 1 &&")
	writeProgramInParts(t, filepath.Join(dir, "lines"), "result: won", "you won")
	writeProgramInParts(t, filepath.Join(dir, "crash"), `printf("result: won\n");`, `printf("result: won\n"); abort();`)
	writeProgramInParts(t, filepath.Join(dir, "unbuilt"), "return count;", "return misspelt;")
	for _, folder := range []string{"lines", "crash", "unbuilt"} {
		writeFileOrFail(t, filepath.Join(dir, folder, "a.c"), cHelloProgram)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c games lines crash unbuilt", `FAIL games: seed 1, actions: line \d+ differs`,
		`FAIL lines: seed 1, win: line \d\d+ differs`, "FAIL crash: seed 1, win: dies of the signal ABRT", "FAIL unbuilt: seed 1, win: line 1 differs")
	wantInStderr(t, stderr, "got furthest with the program built from games/b.c\n", "got furthest with the program built from lines without a.c\n", "unbuilt does not build .*misspelt")
	wantKeptText(t, stderr, "1.moves", `^3 \d \d\n`)
	wantKeptText(t, stderr, "2.got.stdout", `you won\n$`)
	wantKeptText(t, stderr, "2-lines.txt", `built from lines without a.c(?s:.*)"you won"(?s:.*)played:\n\nlines/a.c: .*\nlines without a.c: .*\n`)
	wantKeptText(t, stderr, "4-unbuilt.txt", `(?s)built from unbuilt/a.c.*game.c:\d+.*misspelt`)
}

func TestSlowFailedBuildShowsItsCauseOnce(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const callsLost = "void lost(void); lost();"
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	writeProgramInParts(t, filepath.Join(dir, "syntax"), "return count;", "return count")
	writeProgramInParts(t, filepath.Join(dir, "old-c"), cGameStart, callsLost, "#define ROWS", "#include \"game.h\"\n#define ROWS")
	replaceInFileOrFail(t, filepath.Join(dir, "old-c", "game.h"), "int play", "int score;\nint play")
	writeProgramInParts(t, filepath.Join(dir, "new-c"), cGameStart, "NEW_TYPE flag; "+callsLost)
	writeProgramInParts(t, filepath.Join(dir, "warned"), cGameStart, `printf("%s: error: no", 1); `+callsLost)
	writeProgramInParts(t, filepath.Join(dir, "apart", "src"))
	writeShellProgram(t, filepath.Join(dir, "new-cc"), // it has a type that the old rules lack, as C23 has bool
		`case $* in *-std=*) ;; *) set -- -DNEW_TYPE=int "$@" ;; esac; exec cc -Wformat "$@"`)
	stderr := wantVerdictLines(t, dir, `mkdir apart/test && mv apart/src/test.c apart/test && SEEDS=1 CC="$PWD/new-cc" compare.sh ours.c syntax old-c new-c warned apart`,
		"FAIL syntax: does not compile", "FAIL old-c: does not compile", "FAIL new-c: does not compile", "FAIL warned: does not compile", "FAIL apart: does not compile")
	wantNotes(t, stderr, `syntax does not build as it is: syntax/game.c:\d+.*';'.*`, "old-c .*lost.*", "new-c .*lost.*", "warned .*lost.*", "apart/src .*main.*")
	letter := readKeptFile(t, stderr, "1-syntax.txt")
	if strings.Count(letter, "error") != 1 || strings.Count(letter, "\n") > 12 || regexp.MustCompile(`-fpermissive|-W|main|test.c`).MatchString(letter) {
		t.Errorf("the student's file is\n%swant the one error, and nothing of our flags or of the files alone", letter)
	}
	wantKeptText(t, stderr, "5-apart.txt", `(?s)apart/src does not build.*main.*apart/test does not build.*play`)
}

// atTerminal wraps a line for runTeacherScript, so that it has a terminal. That shows stderr too, and ends lines with CRLF.
func atTerminal(t *testing.T, line string) string {
	if runtime.GOOS != "linux" {
		t.Skip("script takes other flags on " + runtime.GOOS)
	}
	needTool(t, "script")
	return "SHELL=/bin/sh env --default-signal script -qec '" + line + "' /dev/null" // the tests may be ignoring Ctrl-C
}

func TestSlowProgramMayUseTheTerminal(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "sets.c"), cGameStart, cGameStart+`system("stty sane </dev/tty");`)
	writeChangedCoursework(t, filepath.Join(dir, "reads.c"), cGameStart, cGameStart+`system("read key </dev/tty");`)
	wantVerdictLines(t, dir, atTerminal(t, "SEEDS=1 compare.sh ours.c sets.c reads.c"), "pass sets.c\r", "pass reads.c\r", ".*SEEDS.*")
}

func TestSlowCtrlCLeavesNothingRunning(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "waits.c"), cGameStart, `system("echo $PPID >\"$testDir/running\""); int pause(void); pause();`)
	writeShellProgram(t, filepath.Join(dir, "tools", "sleep"), fmt.Sprintf("exec '%s' 120", needTool(t, "sleep"))) // so that no deadline kills it
	const (
		pressKey = `for _ in $(seq 1200); do [ -s running ] && grep -qs . minesweeper.*/2/pid && break; sleep 0.1; done; printf '\003'`
		look     = `for _ in $(seq 100); do ps -o stat= -p "$(cat running)" | grep -qv Z || exit 0; sleep 0.1; done; kill -9 "-$(cat running)"; echo still running`
	)
	needTool(t, "ps")
	compare := atTerminal(t, `PATH="$PWD/tools:$PATH" SEEDS=1 exec compare.sh ours.c missing.c waits.c ours.c`)
	wantVerdictLines(t, dir, "{ "+pressKey+"; } | "+compare+"; echo exit $?; "+look, "FAIL missing.c: .*", ".*the results are in .*", "exit 1")
}

func TestSlowComparingSaysWhereToLook(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	for _, name := range []string{"ours", "copied", "own-header"} {
		writeChangedCoursework(t, filepath.Join(dir, name, "src", name+".c"), "#define ROWS 30", `#include "rows.h"`)
		writeFileOrFail(t, filepath.Join(dir, name, "rows.h"), "#define ROWS 30\n")
	}
	writeFileOrFail(t, filepath.Join(dir, "own-header", "rows.h"), "#define ROWS (5 * 6)\n")
	for _, path := range []string{"own-header/old.zip", "packed/a.7Z", "packed/b.gz", "packed/c.rar", "packed/d.tar", "packed/in/e.tgz", "packed/._f.zip", "packed/g.zip.txt", "lab.zip"} {
		writeFileOrFail(t, filepath.Join(dir, path), "packed")
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours copied own-header packed lab.zip",
		"pass copied", "pass own-header", "FAIL packed: has no .c file", "FAIL lab.zip: does not compile")
	wantNotes(t, stderr, "copied has the reference's source, byte for byte",
		"packed has an archive, .*/a.7Z", ".*/b.gz", ".*/c.rar", ".*/d.tar", ".*/in/e.tgz", "lab.zip does not build .*", "lab.zip has an archive, .*")
}

func TestSlowUnsetVariableFailsEveryTime(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	if got, err := runInShell(t, dir, "cc -ftrivial-auto-var-init=zero -fsyntax-only ours.c"); err != nil {
		t.Skip("this compiler cannot fill in a variable:", got)
	}
	writeChangedCoursework(t, filepath.Join(dir, "unset.c"), "safeCount = 0;", "safeCount;")
	writeChangedCoursework(t, filepath.Join(dir, "shows.c"), cGameStart, `int unset; printf("%x\n", unset); return 0;`)
	const neverWins = `FAIL unset.c: seed 1, win: line \d\d+ differs`
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c unset.c shows.c", neverWins, "FAIL shows.c: .*")
	wantKeptText(t, stderr, "2.got.stdout", "^(fefefefe|aaaaaaaa)\n$") // GCC's rubbish, or clang's
	wantVerdictLines(t, dir, "SEEDS=1 CFLAGS=-ftrivial-auto-var-init=zero compare.sh ours.c unset.c", "pass unset.c")

	writeShellProgram(t, filepath.Join(dir, "old-cc"), `case $* in *-ftrivial*) exit 1 ;; esac; exec cc "$@"`)
	wantVerdictLines(t, dir, `SEEDS=1 CC="$PWD/old-cc" compare.sh ours.c ours.c`, "pass ours.c")
}

func TestSlowSourceThatWasNeverBuiltIsNamed(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	for _, path := range []string{"ours.c", "studio/Source.cpp", "notepad/mines.c.txt", "text/mines.txt", "passes/game.c", "passes/old.cpp"} {
		writeChangedCoursework(t, filepath.Join(dir, path), "return count;", "return count; // "+path)
	}
	writeChangedCoursework(t, filepath.Join(dir, "included", "game.cpp"), "result: won", "you won")
	for path, text := range map[string]string{
		"studio/hello.c": cHelloProgram, "notepad/hello.c": cHelloProgram, "text/notes.txt": "my notes",
		"included/main.c": "#include \"game.cpp\"\n", "included/unused.h": "#include <stdio.h>\n",
		"bare/count.cc": "int count;\n",
	} {
		writeFileOrFail(t, filepath.Join(dir, path), text)
	}
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c studio notepad text bare included passes",
		"FAIL studio: .* line 1 differs", "FAIL notepad: .* line 1 differs", "FAIL text: has no .c file", "FAIL bare: has no .c file", "FAIL included: .*", "pass passes")
	wantNotes(t, stderr, "studio/Source.cpp went into no build", "notepad/mines.c.txt went into no build", "text/mines.txt went into no build", "bare/count.cc went into no build")
	wantKeptText(t, stderr, "1-studio.txt", "studio/Source.cpp went into no build")
}

// A folder of three files that never builds is tried in seven ways.
func TestSlowReferenceIsBuiltAgainOnceForAStudent(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	for _, name := range []string{"a.c", "b.c", "c.c"} {
		writeFileOrFail(t, filepath.Join(dir, "broken", name), "not C")
	}
	writeShellProgram(t, filepath.Join(dir, "counting-cc"), `case $* in *ours.c*) echo >>"$testDir/builds" ;; esac; exec cc "$@"`)
	wantVerdictLines(t, dir, `SEEDS=1 CC="$PWD/counting-cc" compare.sh ours.c broken`, "FAIL broken: does not compile")
	if builds := len(readFileOrFail(t, filepath.Join(dir, "builds"))); builds != 2 {
		t.Errorf("the reference was built %d times, want once at the start and once for the student", builds)
	}
}

func TestSlowFailedBuildSaysWhatTheCompilerMet(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	for _, name := range []string{"ours.c", "clang.c", "large.c"} {
		writeChangedCoursework(t, filepath.Join(dir, name))
	}
	writeProgramInParts(t, filepath.Join(dir, "declared"), "#define ROWS", "#include \"game.h\"\n#define ROWS")
	writeFileOrFail(t, filepath.Join(dir, "declared", "game.h"), "int play(int, char **);\nvoid on_board(void);\n")
	// This compiler says what clang does when it is killed, and lowers the limit on a file's size.
	writeShellProgram(t, filepath.Join(dir, "limited-cc"), `case $* in
		*clang.c*) echo "clang: error: unable to execute command: Killed"; exit 1 ;;
		*large.c*) ulimit -f 1 ;;
		esac; exec cc "$@"`)
	stderr := wantVerdictLines(t, dir, `SEEDS=1 CC="$PWD/limited-cc" compare.sh ours.c declared clang.c large.c`,
		"FAIL declared: does not compile", "FAIL clang.c: does not compile", "FAIL large.c: does not compile")
	wantKeptText(t, stderr, "1-declared.txt", `(?s)conflicting types.*game.h:2:\d+: note: previous declaration`)
	wantKeptText(t, stderr, "2-clang.c.txt", `The build was killed.* 30 seconds`)
	wantKeptText(t, stderr, "3-large.c.txt", `The build was killed. Each file that it writes .*\n\n$`)
}

// Our own tools run with LC_ALL=C. A program that prints wide characters needs the teacher's own setting.
func TestSlowProgramKeepsTheTeachersLocale(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startComparing(t)
	writeChangedCoursework(t, filepath.Join(dir, "shows.c"), cGameStart, `printf("[%s]", getenv("LC_ALL")); return 0;`)
	stderr := wantVerdictLines(t, dir, "SEEDS=1 LC_ALL=POSIX compare.sh ours.c shows.c", "FAIL shows.c: .*")
	wantKeptText(t, stderr, "1.got.stdout", `^\[POSIX\]$`)
}
