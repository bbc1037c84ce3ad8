// The tests of how compare.sh chooses headers.

package tests

import (
	"path/filepath"
	"testing"
)

const rightMines, wrongMines = "#define MINES 10\n", "#define MINES 11\n"

// writeHandIns writes each folder's src/game.c, which needs MINES from what it includes, and then the other files.
func writeHandIns(t *testing.T, dir string, includes, otherFiles map[string]string) {
	t.Helper()
	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	for folder, header := range includes {
		writeChangedCoursework(t, filepath.Join(dir, folder, "src", "game.c"), "#define ROWS", "#include "+header+"\n#define ROWS", "mines = 10", "mines = MINES")
	}
	for path, text := range otherFiles {
		writeFileOrFail(t, filepath.Join(dir, path), text)
	}
}

func TestSlowSearchOfAHandInsFolders(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const rules = `"rules.h"`
	writeHandIns(t, dir, map[string]string{
		"teacher": rules, "by-name": rules, "by-depth": rules, "doubt": rules, "same": rules, "beside": rules, "nested": `"game.h"`,
	}, map[string]string{
		"teacher/a/rules.h": rightMines, "teacher/b/rules.h": wrongMines + "// the reference's own\n",
		"by-name/a/rules.h": rightMines, "by-name/b/rules.h": wrongMines,
		"by-depth/z/rules.h": rightMines, "by-depth/a/a/rules.h": wrongMines,
		"doubt/backup/rules.h": wrongMines, "doubt/inc/rules.h": rightMines, "doubt/old/rules.h": rightMines,
		"same/a/rules.h": rightMines, "same/b/rules.h": rightMines,
		"beside/src/rules.h": rightMines, "beside/old/rules.h": wrongMines,
		"nested/a/rules.h": wrongMines, "nested/z/rules.h": rightMines, "nested/z/game.h": "#include " + rules + "\n",
	})
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh teacher by-name by-depth same beside nested doubt",
		"pass by-name", "pass by-depth", "pass same", "pass beside", "pass nested", "FAIL doubt: seed 1, .*")
	const doubt = "doubt has different headers called rules.h, .*: the compiler read doubt/backup/rules.h"
	wantNotes(t, stderr, "teacher has different headers .* read teacher/a/rules.h", "by-name has .* read by-name/a/rules.h",
		"by-depth has .* read by-depth/z/rules.h", "nested has .* read nested/z/rules.h", doubt)
	wantKeptText(t, stderr, "6-doubt.txt", doubt)
}

func TestSlowHeaderMayHaveTheNameOfTheSystems(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const stray, orDefault = "class Time {};\n", "\n#ifndef MINES\n#define MINES 10\n#endif"
	writeHandIns(t, dir, map[string]string{
		"quoted": `"errno.h"`, "flat": "<errno.h>", "both": `"stdlib.h"`, "stray": `"time.h"` + "\n#include <rules.h>", "unused": `"rules.h"`,
		"string": "<string.h>", "signal": "<signal.h>",
		"lucky": `"errno.h"` + orDefault, "faulty": `"errno.h"`, "broken": `"errno.h"` + "\n#ifndef MINES\n#define MINES 9\n#endif",
	}, map[string]string{
		"quoted/include/errno.h": rightMines,
		"flat/src/errno.h":       rightMines,
		"both/include/stdlib.h":  rightMines + "#include <stdlib.h>\n",
		"stray/lab2/time.h":      stray, "stray/include/rules.h": rightMines,
		"unused/lab2/math.h": stray, "unused/include/rules.h": rightMines,
		"string/include/string.h": rightMines, "signal/include/signal.h": rightMines, // our own C must not be given them
		"lucky/include/errno.h":  wrongMines,
		"faulty/include/errno.h": wrongMines,
		"broken/include/errno.h": rightMines + "misspelt name;\n",
	})
	stderr := wantVerdictLines(t, dir, "SEEDS=1 compare.sh ours.c quoted flat both stray unused string signal lucky faulty broken",
		"pass quoted", "pass flat", "pass both", "pass stray", "pass unused", "pass string", "pass signal", "pass lucky", "FAIL faulty: seed 1, .*", "FAIL broken: seed 1, .*")
	wantNotes(t, stderr, `quoted passes .* \(with quoted/include/errno.h, without /.*errno.h\)`, `flat passes .* \(with flat/src/errno.h, .*`,
		"both passes .*with both/include/stdlib.h.*", `stray passes .* \(with /.*time.h, without stray/lab2/time.h\)`,
		"string passes .*with string/include/string.h.*", "signal passes .*with signal/include/signal.h.*", "lucky passes .*without lucky/include/errno.h.*",
		"faulty got furthest .*with faulty/include/errno.h.*",
		"broken/src .*with broken/include/errno.h.* does not build .*misspelt.*", "broken got furthest .*without broken/include/errno.h.*")
}

func TestSlowHeaderMayHaveTheNameOfTheTeachers(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeHandIns(t, dir, map[string]string{
		"stale": `"rules.h"`, "copy": `"rules.h"`, "own": `"game.h"`, "angled": "<game.h>",
	}, map[string]string{
		"given/rules.h": rightMines, "given/game.h": wrongMines,
		"stale/starter/rules.h": wrongMines,
		"copy/starter/rules.h":  rightMines,
		"own/include/game.h":    rightMines,
		"angled/include/game.h": rightMines,
	})
	stderr := wantVerdictLines(t, dir, "SEEDS=1 CFLAGS=-Igiven compare.sh ours.c stale copy own angled", "pass stale", "pass copy", "pass own", "pass angled")
	wantNotes(t, stderr, `stale passes .* \(with given/rules.h, without stale/starter/rules.h\)`,
		`own passes .* \(with own/include/game.h, without given/game.h\)`, "angled passes .*with angled/include/game.h.*")
}

func TestSlowReferenceIsTheFirstReadingThatIsWon(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeHandIns(t, dir, map[string]string{
		"system": `"errno.h"`, "second": `"rules.h"`, "inside": `"rules.h"`, "never": `"rules.h"`,
	}, map[string]string{
		"given/rules.h":          wrongMines,
		"system/include/errno.h": rightMines,
		"second/include/rules.h": rightMines,
		"inside/v1/rules.h":      rightMines + `#define printf(...) printf("v1" __VA_ARGS__)` + "\n", "inside/v2/rules.h": rightMines,
		"never/include/rules.h": "misspelt name;\n",
	})
	for settings, used := range map[string]string{
		"compare.sh system":                    "system/include/errno.h",
		"CFLAGS=-Igiven compare.sh second":     "second/include/rules.h",
		"CFLAGS=-Iinside/v2 compare.sh inside": "inside/v2/rules.h",
	} {
		stderr := wantVerdictLines(t, dir, "SEEDS=1 "+settings+" ours.c missing.c", "pass ours.c", "FAIL missing.c: no such file")
		wantInStderr(t, stderr, `the reference is the program built from .* \(with `+used)
	}
	for _, reason := range []string{"without never/include/rules.h), is not won", "without given/rules.h), fails: does not compile"} {
		wantScriptToStop(t, dir, "SEEDS=1 CFLAGS=-Igiven compare.sh never ours.c", reason)
	}
}

func TestSlowTeachersFlagsHoldInEveryHeader(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	const warned = rightMines + "static inline void idle(void) { int unused; }\n"
	writeHandIns(t, dir, map[string]string{
		"clean": `"rules.h"`, "beside": `"rules.h"`, "apart": `"rules.h"`, "stray": `"rules.h"`, "own-time": "<time.h>",
	}, map[string]string{
		"clean/include/rules.h": rightMines,
		"beside/src/rules.h":    warned,
		"apart/include/rules.h": warned,
		"stray/include/rules.h": warned, "stray/lab2/time.h": "class Time {};\n",
		"own-time/include/time.h": rightMines + "long time(long *);\n",
	})
	wantVerdictLines(t, dir, "SEEDS=1 CFLAGS='-std=c99 -Wall -Werror' compare.sh ours.c clean beside apart stray own-time",
		"pass clean", "FAIL beside: does not compile", "FAIL apart: does not compile", "FAIL stray: does not compile", "pass own-time")
}
