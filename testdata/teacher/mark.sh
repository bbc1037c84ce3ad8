#!/bin/sh
# Marks handouts: one mark for each of the six functions whose step passes.
#
# A student's board.go and render.go are built once, with our other files and
# with our own six functions beside theirs. Each step then runs their function,
# those of theirs that have passed so far, and ours for the rest. So a function
# is never blamed for another's fault.

# shellcheck source=testdata/teacher/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 1 ] || usage "usage: mark.sh DIR..." "Marks the board.go and render.go in each DIR, out of 6."
need go awk sed cat cp mktemp sleep
make_work_folder
cp "$project/go.mod" "$project/main.go" "$project/input.go" "$project/board_test.go" "$work" || exit 1

# In switch.go, setMine is a variable. It holds setMine_teacher, or else
# setMine_student if the environment's $FROM_STUDENT names it. So do the other five.
{
	echo 'package main; import ("os"; "strconv"; "strings")'
	for function in $functions; do
		echo "var $function = ${function}_teacher"
		echo "func init() {"
		echo "if strings.Contains(os.Getenv(\"FROM_STUDENT\"), \"$function\") { $function = ${function}_student }"
		echo "}"
	done
	awk -v calls="($any_function)" '
		$0 ~ "^func " calls "[(]" { in_function = 1 }
		in_function               { gsub(calls, "&_teacher"); print }
		/^}/                      { in_function = 0 }
	' "$project/board.go" "$project/render.go"
} >"$work/switch.go"

# Prints a source file with "func setMine(" changed to "func setMine_student(", and so on.
rename_functions() {
	renames=
	for function in $functions; do
		renames="$renames s/\(func[[:space:]][[:space:]]*$function\)[[:space:]]*(/\1_student(/;"
	done
	LC_ALL=C sed "$renames" <"$1"
}

# Runs the tests that were built, with these flags, and succeeds if they pass.
tests_pass() {
	(cd "$work" && run_for 20 /dev/null ./tests.exe "$@") >/dev/null 2>&1
	[ "$(cat "$work/status")" = 0 ]
}

# Prints one folder's line.
mark() {
	for file in board.go render.go; do
		if [ ! -f "$1/$file" ] || ! rename_functions "$1/$file" >"$work/$file"; then
			printf '0/6 %s: cannot read %s\n' "$1" "$file"
			return
		fi
	done
	if ! (cd "$work" && go test -c -vet=off -o tests.exe >errors.txt 2>&1); then
		printf '0/6 %s: does not compile\n' "$1"
		return
	fi
	if ! tests_pass -test.run '^$'; then
		printf '0/6 %s: crashes or never stops, before any test starts\n' "$1"
		return
	fi
	marks=0 passed='' failed=''
	for function in $functions; do
		export FROM_STUDENT="$passed $function"
		if tests_pass -test.run '^TestSteps$' -step "$function"; then
			marks=$((marks + 1)) passed="$passed $function"
		else
			failed="$failed $function"
		fi
	done
	printf '%s/6 %s%s\n' "$marks" "$1" "${failed:+:$failed}"
}

# If our own answers lose marks, something is wrong here and no mark can be trusted.
own_line=$(mark "$project")
if [ "$own_line" != "6/6 $project" ]; then
	cat "$work/errors.txt" >&2
	stop "no marks given, because the project's own answers got: $own_line"
fi

for student; do
	mark "$student"
done
