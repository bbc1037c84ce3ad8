#!/bin/sh
# Marks handouts: one mark for each of the six functions whose step passes.
#
# A student's code is built with our tests, and with our own six functions beside
# theirs. Each step then runs their function, those of theirs that have passed so
# far, and ours for the rest. So a function is never blamed for another's fault.

# shellcheck source=testdata/teacher/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 1 ] || usage "usage: mark.sh DIR..." "Marks the handout in each DIR, out of 6."
need go awk sed grep find basename cat cp head mktemp sleep
export LC_ALL=C # or Apple's sed would stop at a byte that is not UTF-8
most_seconds=15
make_work_folder

# ---- Building. ----

# In this file, setMine is a variable. It holds setMine_teacher, or else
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
} >"$work/switch_test.go"

# Prints a source file with ROWS and COLS back at 30, and with $suffix after the
# name in "func setMine(" and the other five. Every line keeps its number.
prepare_source() {
	name='((^|[^[:alnum:]_])(ROWS|COLS))' equals='[[:space:]]*(int[[:space:]]*)?=[[:space:]]*'
	sed -E -e "s#${name}${equals}[0-9]+([[:space:]]*(\$|[;)]|/[/*]))#\\1 = 30\\5#g" \
		-e "s#${name}${equals}[0-9]+,[[:space:]]*[0-9]+#\\1 = 30, 30#" \
		-e "s#(func[[:space:]]+($any_function))([[:space:]]*[(])#\\1$suffix\\3#g" <"$1"
}

# build SUFFIX FILE... builds the tests from these files of a student's, and ours
# for the rest. With no SUFFIX, our six functions are left out.
build() (
	suffix=$1
	shift
	rm -rf "$work/run" && mkdir "$work/run" || exit
	cp "$project/go.mod" "$project/main.go" "$project/input.go" "$project/board_test.go" "$work/run"
	[ -z "$suffix" ] || cp "$work/switch_test.go" "$work/run"
	for file; do
		case $file in *_test.go) continue ;; esac
		[ ! -f "$file" ] || prepare_source "$file" >"$work/run/${file##*/}"
	done
	cd "$work/run" && go test -c -vet=off -buildvcs=false -o program.exe
) >"$work/reasons" 2>&1

# ---- Marking. ----

# Runs the tests with these flags. If they do not print PASS, it adds what they
# did print to the reasons, less Go's own lines and the names that we gave.
tests_pass() {
	run_and_save "$work/got" "$most_seconds" /dev/null "$@"
	[ "$status" = 0 ] && grep -q 'PASS$' "$work/got.stdout" && return
	{
		cat "$work/got.stdout" "$work/got.stderr" | head -n 30 | sed -E -e '/^(--- FAIL: .*|FAIL)$/d' \
			-e 's/^ *board_test.go:[0-9]+: //; s/^    //; s/_(student|teacher)([(.])/\2/; s#^([[:space:]]+)/.*/#\1#'
		[ "$status" != late ] || echo "The tests were stopped after $most_seconds seconds."
		[ "$status" != 0 ] || echo "The program ended before the tests could run. Look for os.Exit outside the six functions."
		echo
	} >>"$work/reasons"
	return 1
}

# Calls build, and sees that the tests can start. If not, $problem and the reasons say why.
starts() {
	problem="does not compile"
	build "$@" || return
	: >"$work/reasons"
	tests_pass -test.run '^$' && return
	problem="crashes or never stops, before any test starts"
	[ "$status" != 0 ] || problem="ends the program, before any test starts"
	return 1
}

# Sets $folder to DIR, or to the one folder below it that has a board.go.
# If the files are not there, it sets $problem and the reasons.
find_files() {
	folder=$1
	found=$(cd -- "$1" 2>/dev/null && find . -name board.go -type f)
	if [ ! -f "$1/board.go" ] && [ -f "$1/$found" ]; then # several lines are not the name of a file
		folder=$1/${found%/*}
	fi
	for file in board.go render.go; do
		[ -f "$folder/$file" ] && [ -r "$folder/$file" ] && continue
		problem="cannot read $file"
		echo "The work must be one folder that has both board.go and render.go." >"$work/reasons"
		[ -z "$found" ] || printf 'Each board.go that was found:\n%s\n' "$found" >>"$work/reasons"
		return 1
	done
}

run_steps() {
	passed='' failed='' scores=''
	for function in $functions; do
		export FROM_STUDENT="$passed $function"
		if tests_pass -test.run '^TestSteps$' -step "$function"; then
			total=$((total + 1)) passed="$passed $function" scores=$scores,1
		else
			failed="$failed $function" scores=$scores,0
		fi
	done
	problem=${failed# } columns=$total$scores
}

# Marks one folder. It sets $line for stdout and $columns for marks.csv, and writes $work/reasons.
# The first build leaves out stray files, and the second finds helpers in other files. The
# last is of the code as it was written, so that its messages are those that the student sees.
mark() {
	total=0 columns=0,0,0,0,0,0,0
	if ! find_files "$1"; then
		columns=,,,,,,
	elif starts _student "$folder/board.go" "$folder/render.go" || starts _student "$folder"/*.go || starts '' "$folder"/*.go; then
		run_steps
	fi
	line="$total/6 $1${problem:+: $problem}"
}

# If our own answers lose marks, something is wrong here and no mark can be trusted.
mark "$project"
if [ "$total" != 6 ]; then
	cat "$work/reasons" >&2
	stop "no marks given, because the project's own answers got: $line"
fi

# marks.csv starts with a byte-order mark, which tells Excel that it is UTF-8.
kept=$(new_folder) || exit 1
printf '\357\273\277folder,total,%s\n' "$(echo "$functions" | tr ' ' ,)" >"$kept/marks.csv"
number=0
for student; do
	number=$((number + 1))
	mark "$student"
	printf '%s\n' "$line"
	cell=$(printf '%s\n' "$student" | sed "s/\"/\"\"/g; 1s/^[-=+@]/'&/") # the ' keeps a name from being a formula
	printf '"%s",%s\n' "$cell" "$columns" >>"$kept/marks.csv" || exit 1
	if [ "$total" != 6 ]; then
		printf '%s\n\n' "$line" | cat - "$work/reasons" >"$kept/$number-$(basename -- "$student").txt" || exit 1
	fi
done
note "marks.csv, and a file for each student who lost a mark, are in $kept"
