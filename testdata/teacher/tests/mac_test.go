// The test that the scripts ask nothing of sed that a Mac's sed refuses.

package tests

import (
	"fmt"
	"path/filepath"
	"testing"
)

// strictSed checks its arguments as Apple's sed does, and then runs the real one. Apple's has fewer flags than
// GNU's. It takes all that follows the script for the names of files, even "-". A script may hide
// its sed's stderr, so each refusal is also saved.
const strictSed = `
refuse() { echo "sed: $1" | tee -a "$testDir/refusals" >&2; exit 1; }
check() {
	has_script=no
	while getopts :Enre:f: flag; do
		case $flag in
		e | f) has_script=yes ;;
		'?') refuse "illegal option -- $OPTARG" ;;
		esac
	done
	shift $((OPTIND - 1))
	[ "$has_script" = yes ] || shift
	for file; do
		case $file in -*) refuse "$file: No such file or directory" ;; esac
	done
}
check "$@"
exec '%s' "$@"`

func TestScriptsSuitApplesSed(t *testing.T) {
	dir := startComparing(t)
	writeShellProgram(t, filepath.Join(dir, "tools", "sed"), fmt.Sprintf(strictSed, needTool(t, "sed")))
	const onMac = `export PATH="$PWD/tools:$PATH"; `
	wantVerdictLines(t, dir, onMac+"sed p - || sed -z p || sed p -n || cat refusals; : >refusals",
		"sed: -: No such .*", "sed: illegal option -- z", "sed: -n: No such .*")

	writeProgramInParts(t, filepath.Join(dir, "right"))
	writeChangedCoursework(t, filepath.Join(dir, "wrong.c"), cUnmark, "")
	writeChangedCoursework(t, filepath.Join(dir, "syntax.c"), "return count;", "return count")
	writeChangedCoursework(t, filepath.Join(dir, "late.c"), newlineInScanf...)
	wantVerdictLines(t, dir, onMac+compareQuickly(t, dir)+"SEEDS=1 compare.sh ours.c right wrong.c syntax.c late.c",
		"pass right", "FAIL wrong.c: .* differs", "FAIL syntax.c: does not compile", "FAIL late.c: .*"+notInTime)

	const inKept = "export TMPDIR=$PWD/kept; " // Go ignores a go.mod that is in TMPDIR itself
	wantVerdictLines(t, dir, onMac+"handout.sh ann")
	writeStudentAnswers(t, filepath.Join(dir, "ann"), plantedMistake{"checkWin", "==", "!="})
	wantVerdictLines(t, dir, onMac+inKept+"mark.sh ann", "5/6 ann: checkWin")
	if refusals := readFileOrFail(t, filepath.Join(dir, "refusals")); refusals != "" {
		t.Errorf("a Mac would say\n%s", refusals)
	}
}
