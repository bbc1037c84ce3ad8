// The tests of what holds for more than one script. Most of that is in common.sh.

package tests

import (
	"fmt"
	"path/filepath"
	"regexp"
	"testing"
)

// The function stands in for all that mark.sh or compare.sh does with a student.
func TestNothingIsCarriedToTheNextStudent(t *testing.T) {
	dir := startTeacherTest(t)
	writeFileOrFail(t, filepath.Join(dir, "class"), `. "$scripts/common.sh"
		judge() {
			verdict="$number ${last_student:-nobody} $(find "$work" -name left-over | grep -c .)"
			last_student=$student
			touch "$scratch/left-over"
			[ "$student" != fault ] || stop "a fault of the machine, after $verdict"
		}
		make_folders
		judge_apart judge "$@"`)
	wantScriptToStopAfter(t, dir, "sh class ann bob fault dan", "1 nobody 0\n2 nobody 0", "a fault of the machine, after 3 nobody 0")
}

// The copy is under a go.work that leaves it out, and has a .git that Git cannot read.
func TestSlowScriptsInAnotherCopy(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	needTool(t, "cc")
	clone := filepath.Join(dir, "clone")
	writeFileOrFail(t, filepath.Join(clone, ".git", "HEAD"), "damaged")
	writeFileOrFail(t, filepath.Join(dir, "go.work"), "go 1.22\n")
	copyProjectTo(t, clone)
	for _, step := range [][2]string{
		{"SEEDS=1 sh testdata/teacher/compare.sh testdata/coursework.c testdata/coursework.c 2>/dev/null", "^pass "},
		{"sh testdata/teacher/mark.sh . 2>/dev/null", "^6/6 "},
		{"sh testdata/teacher/handout.sh class/a && sh testdata/teacher/mark.sh class/a", "^0/6 class/a: initBoard"},
		{"GOWORK=off go test -c -o ../tests && ../tests -test.run SampleInMainGo", "^PASS"},
		{"find . -exec touch -t 202001010000 {} + && GOWORK=off go test -run HandoutScript ./testdata/teacher/tests", "^ok"}, // Go keeps no result for new files
		{"GOWORK=off go test -run HandoutScript ./testdata/teacher/tests", "cached"},
		{"echo false >>testdata/teacher/handout.sh && GOWORK=off go test -run HandoutScript ./testdata/teacher/tests", "FAIL"},
	} {
		if got, _ := runInShell(t, clone, fmt.Sprintf("export TMPDIR='%s' GOFLAGS=; %s", dir, step[0])); !regexp.MustCompile(step[1]).MatchString(got) {
			t.Errorf("%s printed\n%swant %s", step[0], got, step[1])
		}
	}
}

func TestSlowPathsMeanWhatTheyDoToLs(t *testing.T) {
	skipUnlessAskedFor(t)
	dir := startTeacherTest(t)
	writeStudentAnswers(t, filepath.Join(dir, "disk", "ann", "lab"))
	writeFileOrFail(t, filepath.Join(dir, "disk", "tools", "go.mod"), "module lab\n\ngo 1.99.0\n")
	wantVerdictLines(t, dir, linkedFolder+`ln -s "$scripts" ../scripts && scripts=../scripts && TMPDIR=.. GOTOOLCHAIN=auto GOPROXY=off mark.sh ../ann`, "6/6 ../ann")

	writeChangedCoursework(t, filepath.Join(dir, "disk", "bob", "lab", "game.c"))
	writeChangedCoursework(t, filepath.Join(dir, "disk", "tools", "@lee", "game.c")) // to a compiler, that names lee/game.c as a file of flags
	writeFileOrFail(t, filepath.Join(dir, "disk", "tools", "lee", "game.c"), "not C")
	wantVerdictLines(t, dir, "cd home/tools && ln -s ../bob link && SEEDS=1 compare.sh ../bob ../bob link @lee", "pass ../bob", "pass link", "pass @lee")
}

// asOrdinaryUser starts a line for runTeacherScript. Root can read any file, unless it gives that power up.
func asOrdinaryUser(t *testing.T) string {
	const withoutPowers = "setpriv --bounding-set=-all --inh-caps=-all "
	for _, start := range []string{"", withoutPowers} {
		if got, _ := runInShell(t, t.TempDir(), "touch locked && chmod 0 locked && "+start+"sh -c '[ -r locked ] || echo refused'"); got == "refused\n" {
			return start
		}
	}
	t.Skip("no file can be locked against this user")
	return ""
}

func TestSlowWhatCannotBeReadIsTheCause(t *testing.T) {
	skipUnlessAskedFor(t)
	user := asOrdinaryUser(t)
	dir := packHandIns(t, `
		cp -R right folder && cp -R right file && cp -R right no-entry && mkdir above && cp -R right above/lab
		cp -R blank beside && cp -R right beside/lab
		mkdir link && cp right/board.go link && ln -s nowhere link/render.go
		cp -R right spare && echo 'var _ = helper' >>spare/board.go && echo 'package main; var helper int' >spare/helper.go
		touch spare/notes.go && chmod 0 spare/notes.go
		for name in folder file no-entry above/lab; do cp clone/testdata/coursework.c $name/game.c; done
		chmod 0 folder file/render.go file/game.c above beside/lab && chmod 400 no-entry`)
	defer runInShell(t, dir, "chmod -R u+rwx .")
	stderr := wantVerdictLines(t, dir, user+"mark.sh folder file no-entry above/lab beside link spare", "0/6 folder: cannot read board.go",
		"0/6 file: cannot read render.go", "0/6 no-entry: cannot read board.go", "0/6 above/lab: cannot read board.go", "0/6 beside: initBoard .*",
		"0/6 link: cannot read render.go", "6/6 spare")
	wantNotes(t, stderr, ".* because folder could not be read", ".* because file/render.go could not be read", ".* because no-entry could not be read",
		".* because above/lab could not be read", "beside/lab could not be read", ".* because link/render.go could not be read")
	wantKeptText(t, stderr, "2-file.txt", `^file was not marked, because file/render.go could not be read.\n\n.*\n(\S+\n)+$`)
	wantKeptText(t, stderr, "5-beside.txt", `beside/lab could not be read`)

	writeChangedCoursework(t, filepath.Join(dir, "ours.c"))
	writeChangedCoursework(t, filepath.Join(dir, "locks.c"), cGameStart, cGameStart+`system("mkdir saves && touch saves/1 && chmod 0 saves");`)
	stderr = wantVerdictLines(t, dir, "SEEDS=1 "+user+"compare.sh ours.c folder file file/game.c above/lab/game.c locks.c", "FAIL folder: cannot read folder",
		"FAIL file: cannot read file/game.c", "FAIL file/game.c: cannot read file/game.c", "FAIL above/lab/game.c: cannot read above/lab/game.c", "pass locks.c")
	wantNotes(t, stderr, "folder could not be read", "file/game.c could not be read", "file/game.c could not be read", "above/lab/game.c could not be read")
	wantKeptText(t, stderr, "1-folder.txt", `^FAIL folder: cannot read folder\n\n$`)
	wantScriptToStop(t, dir, user+"compare.sh folder ours.c", "fails: cannot read folder")
}
