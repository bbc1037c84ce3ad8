#!/bin/sh
# Marks handouts: one mark for each of the six functions whose step passes.
#
# A student's code is built with our tests, and with our own six functions beside
# theirs. Each step then runs their function, those of theirs that have passed so
# far, and ours for the rest. So a function is never blamed for another's fault.

# shellcheck source=testdata/teacher/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 1 ] || usage "usage: mark.sh DIR..." "Marks the handout in each DIR, out of 6."
need go awk sed grep find sort basename cat cp head wc mktemp sleep
export LC_ALL=C # or Apple's sed would stop at a byte that is not UTF-8
most_seconds=15
make_folders

# ---- Finding the work. ----

# An upload site may rename any file. So each of our four is known by a
# function that the handout has in it: its landmark.
board_landmark=newGame render_landmark=playersView
landmarks="$board_landmark $render_landmark parseLine parseFlags"

# files_for FOLDER NAME LANDMARK prints NAME if the folder has it, or else each file with the landmark.
files_for() (
	cd "$1" || exit
	if [ -f "$2" ] && [ -r "$2" ]; then
		echo "$2"
	else
		grep -ls -- "^func $3(" *.[Gg][Oo] *.[Gg][Oo].txt
	fi
)

# A copy of the work is a board.go and a render.go in one folder, under any names. This lists
# them in $work/copies, as BOARD/RENDER/FOLDER, and sets $missing in case there are none.
find_copies() {
	missing=board.go
	folders_with "$path" '[.][Gg][Oo]([.]txt)?$' >"$work/folders"
	true >"$work/copies"
	true >"$work/spares" # these count only if there is no other copy
	while IFS= read -r below; do
		folder=$path$below list=$work/copies
		files_for "$folder" board.go "$board_landmark" >"$work/boards"
		[ -s "$work/boards" ] || continue
		missing=render.go
		case $below in */.*) list=$work/spares ;; esac # an editor keeps its many drafts in a hidden folder
		if [ -d "$folder/testdata/teacher" ] && [ ! -f "$folder/testdata/HANDOUT" ]; then
			note "$folder is a clone of this project, and counts only if $student has no other copy"
			list=$work/spares
		fi
		while IFS= read -r one_half; do
			files_for "$folder" render.go "$render_landmark" | while IFS= read -r other_half; do
				printf '%s\n' "$one_half/$other_half$below"
			done
		done <"$work/boards" >>"$list"
	done <"$work/folders"
	[ -s "$work/copies" ] || cp "$work/spares" "$work/copies"
	copies=$(($(wc -l <"$work/copies")))
}

# ---- Building. ----

# A student may use all of the Go that is here, whatever their go.mod says.
go env GOVERSION | sed -E 's/[^0-9]*([0-9]+[.][0-9]+).*/go \1/' >"$work/go.mod"
grep '^module ' "$project/go.mod" >>"$work/go.mod" || cannot_save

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
} >"$work/switch_test.go" || cannot_save

# Prints its input with ROWS and COLS back at 30.
put_capacity_back() {
	start='((^|[^[:alnum:]_])(ROWS|COLS)[[:space:]]*(int[[:space:]]*)?=[[:space:]]*)'
	sed -E -e '\#^[[:space:]]*//#b' \
		-e "s#${start}[0-9]+([[:space:]]*(\$|[;)]|/[/*]))#\\130\\5#g" \
		-e "s#${start}[0-9]+(,[[:space:]]*)[0-9]+#\\130\\530#"
}

# add_file FILE NAME adds a file to the build, unless the build has another version of it. It puts
# $suffix after the name in "func setMine(" and the other five. Every line keeps its number.
add_file() {
	for landmark in $landmarks; do
		grep -q "^func $landmark(" "$1" && grep -q "^func $landmark(" "$source"/*.go && return
	done
	[ "$(put_capacity_back <"$1")" = "$(cat "$1")" ] || : >"$source/resized"
	put_capacity_back <"$1" | sed -E "s#(func[[:space:]]+($any_function))([[:space:]]*[(])#\\1$suffix\\3#g" >"$source/$2"
}

# build SUFFIX FILE... builds the tests from $board, $render and these other files, and
# ours for the rest. With no SUFFIX, our six functions are left out.
build() (
	suffix=$1 source=$work/$whose
	shift
	rm -rf "$source" && mkdir "$source" && cp "$work/go.mod" "$project/board_test.go" "$source" || exit
	[ -z "$suffix" ] || cp "$work/switch_test.go" "$source"
	add_file "$board" board.go
	add_file "$render" render.go
	for file in "$@" "$project/main.go" "$project/input.go"; do
		name=${file##*/}
		name=${name%.[Gg][Oo]*}.go
		case $name in *_test.go) continue ;; esac
		if [ -f "$file" ] && ! grep -q '[*]testing[.]T' "$file"; then # a test file may have lost its name
			add_file "$file" "$name"
		fi
	done
	cd "$source" && go test -c -vet=off -buildvcs=false -o program.exe
)

# ---- Running the tests. ----

# Runs the tests with these flags, and sees whether they print PASS.
run_tests() {
	run_and_save "$work/got" "$most_seconds" /dev/null "$@"
	[ "$status" = 0 ] && grep -q 'PASS$' "$work/got.stdout"
}

# Prints what the tests did, less Go's own lines and the names that we gave.
explain_tests() {
	cat "$work/got.stdout" "$work/got.stderr" | head -n 30 | sed -E -e '/^(--- FAIL: .*|FAIL)$/d' \
		-e 's/^ *board_test.go:[0-9]+: //; s/^    //; s/_(student|teacher)([(.])/\2/; s#^([[:space:]]+)/.*/#\1#'
	[ "$status" != late ] || echo "The tests were stopped after $most_seconds seconds."
	[ "$status" != 0 ] || echo "The program ended before the tests could run. Look for os.Exit outside the six functions."
	echo
}

# These two give our own answers what a student has just failed at. If they fail
# too, the fault is in this machine, and no more marks can be trusted.
known_answer_builds() (
	whose=$1 board=$project/board.go render=$project/render.go
	echo // >>"$work/switch_test.go" # without a change, Go would reuse its last build
	build _student >&2 || stop "no marks given from here on, because the project's own answers do not compile"
	rm -rf "$work/trial"
)

known_answer_passes() (
	whose=known
	run_tests "$@" && return
	explain_tests >&2
	stop "no marks given from here on, because the project's own answers fail the tests"
)

# Calls run_tests for a student, and adds any failure to the reasons.
student_passes() {
	run_tests "$@" && return
	explain_tests >>"$work/reasons" || cannot_save
	known_answer_passes "$@" || exit 1
	return 1
}

# ---- Marking. ----

# Calls build, and sees that the tests can start. If not, $problem and the reasons say why.
starts() {
	problem="does not compile"
	build "$@" >"$work/reasons" 2>&1 || return
	true >"$work/reasons"
	student_passes -test.run '^$' && return
	problem="crashes or never stops, before any test starts"
	[ "$status" != 0 ] || problem="ends the program, before any test starts"
	return 1
}

run_steps() {
	passed='' failed='' scores=''
	for function in $functions; do
		export FROM_STUDENT="$passed $function"
		if student_passes -test.run '^TestSteps$' -step "$function"; then
			total=$((total + 1)) passed="$passed $function" scores=$scores,1
		else
			failed="$failed $function" scores=$scores,0
		fi
	done
	problem=${failed# }
}

# Marks $board and $render, which are in $folder. It sets $total, $scores and $problem, and writes the
# reasons. The first build leaves out stray files, and the second finds helpers in other files. The
# last is of the code as it was written, so that its messages are those that the student sees.
mark_copy() {
	total=0 scores=,0,0,0,0,0,0
	set -- "$folder/main.go" "$folder/input.go" "$folder"/*.go # these two come before any other version
	if [ "${board_name##*.}" != go ]; then # the other files may have been saved as board.go was
		set -- "$@" "$folder"/*.[Gg][Oo] "$folder"/*.[Gg][Oo].txt
	fi
	if starts _student || starts _student "$@" || starts '' "$@"; then
		run_steps
	else
		known_answer_builds trial || exit 1
	fi
	if [ -f "$work/student/resized" ]; then
		echo "You changed ROWS or COLS. The work was marked with that number put back to 30." >>"$work/reasons"
	fi
}

# Sets $line for stdout and $columns for marks.csv, and writes $work/letter for the student.
# Of two copies with the same mark, the one with more written in it is the one to explain.
mark_best_copy() {
	best_rank=-10
	while IFS=/ read -r board_name render_name below <&5; do
		folder=$path${below:+/$below}
		board=$folder/$board_name render=$folder/$render_name
		mark_copy
		rank=$((10 * total - $(grep -c 'is not written yet' "$work/reasons")))
		[ "$rank" -gt "$best_rank" ] || continue
		best_rank=$rank line="$total/6 $student${problem:+: $problem}" columns=$total$scores
		choice="Of $copies copies of the work, the best counts: $board with $render_name"
		{
			printf '%s\n\n' "$line"
			[ "$copies" = 1 ] || printf '%s\n\n' "$choice"
			cat "$work/reasons"
		} >"$work/letter" || cannot_save
		[ "$total" != 6 ] || break
	done 5<"$work/copies"
	[ "$copies" = 1 ] || note "$choice"
}

# Does the same for work that was not found. The line says 0/6 only because scripts expect that form.
give_no_mark() {
	known_answer_builds trial || exit 1
	line="0/6 $student: cannot read $missing" columns=,,,,,,
	note "$student was not marked, because no folder in it has both board.go and render.go"
	{
		printf '%s\n\n' "$student was not marked, because no folder in it has both board.go and render.go."
		echo "Zip files are not opened. Apart from .git and testdata, these files were seen (40 at most are listed):"
		find -H "$path" \( -name .git -o -name testdata \) -prune -o ! -type d -print 2>/dev/null |
			sort | head -n 40 | grep . || echo none
	} >"$work/letter" || cannot_save
}

known_answer_builds known && known_answer_passes -test.run '^TestSteps$' || exit 1

# marks.csv starts with a byte-order mark, which tells Excel that it is UTF-8.
printf '\357\273\277folder,total,%s\n' "$(echo "$functions" | tr ' ' ,)" >"$kept/marks.csv" || cannot_save
whose=student
for student; do
	next_student "$student"
	find_copies
	if [ "$copies" = 0 ]; then
		give_no_mark
	else
		mark_best_copy
	fi
	case $line in 6/6*) ;; *) cp "$work/letter" "$text_file" || cannot_save ;; esac
	cell=$(printf '%s\n' "$student" | sed "s/\"/\"\"/g; 1s/^[-=+@]/'&/") # the ' keeps a name from being a formula
	printf '"%s",%s\n' "$cell" "$columns" >>"$kept/marks.csv" || cannot_save
	printf '%s\n' "$line"
done
