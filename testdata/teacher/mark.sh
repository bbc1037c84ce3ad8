#!/bin/sh
# Marks handouts: one mark for each of the six functions whose step passes.
#
# A student's code is built with our tests, and with our own six functions beside
# theirs. Each step then runs their function, those of theirs that have passed so
# far, and ours for the rest. So a function is never blamed for another's fault.

# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

[ $# -ge 1 ] || usage "usage: mark.sh DIR..." "Marks the handout in each DIR, out of 6."
need go awk sed grep find sort basename cat cp cmp cut head wc mktemp sleep
most_seconds=15
source_names='[.][Gg][Oo]([.]txt)?$'
make_folders

# ---- Finding the work. ----

# An upload site may rename any file. So each of our four is known by a
# function that the handout has in it: its landmark.
board_landmark=newGame render_landmark=playersView
landmarks="$board_landmark $render_landmark parseLine parseFlags"

blank_comments() {
	awk -f "$teacher/blank-comments.awk" <"$1"
}

# has_function PATTERN sees whether its input, whose comments are blanked, has a function whose name fits the pattern.
has_function() {
	grep -Eq "^[[:space:]]*func[[:space:]]+($1)[[:space:]]*[(]"
}

# declares PATTERN FILE does the same for a file as it was handed in. Most lack the name, and need no blanking.
declares() {
	grep -Eqs -- "$1" "$2" && blank_comments "$2" | has_function "$1"
} 2>/dev/null

# files_for FOLDER NAME LANDMARK prints NAME if the folder has it, or else each file with the landmark.
files_for() (
	cd -P "$1" 2>/dev/null || exit
	if [ -f "$2" ] && [ -r "$2" ]; then
		echo "$2"
	else
		for file in *.[Gg][Oo] *.[Gg][Oo].txt; do
			! declares "$3" "$file" || printf '%s\n' "$file"
		done
	fi
)

# A copy of the work is a board.go and a render.go in one folder, under any names. This lists them in
# $scratch/copies, as BOARD/RENDER/FOLDER. It sets $copies to their number, and $missing in case that is 0.
find_copies() {
	missing=board.go
	folders_with "$source_names" >"$scratch/folders"
	true >"$scratch/copies"
	true >"$scratch/spares" # these count only if there is no other copy
	while IFS= read -r below; do
		folder=$path$below list=$scratch/copies
		files_for "$folder" board.go "$board_landmark" >"$scratch/boards"
		[ -s "$scratch/boards" ] || continue
		missing=render.go
		case $below in */.*) list=$scratch/spares ;; esac # an editor keeps its many drafts in a hidden folder
		if [ -d "$folder/testdata/teacher" ]; then
			note "$folder is a clone of this project, and counts only if $student has no other copy"
			list=$scratch/spares
		fi
		files_for "$folder" render.go "$render_landmark" >"$scratch/renders"
		while IFS= read -r one_half; do
			while IFS= read -r other_half; do
				printf '%s\n' "$one_half/$other_half$below"
			done <"$scratch/renders"
		done <"$scratch/boards" >>"$list"
	done <"$scratch/folders"
	[ -s "$scratch/copies" ] || cp "$scratch/spares" "$scratch/copies"
	copies=$(($(wc -l <"$scratch/copies")))
}

# ---- Building. ----

# A student may use all of the Go that is here, whatever their go.mod says. Go is asked for
# its version beside our own go.mod, because another one could change the answer.
grep '^module ' "$project/go.mod" >"$work/go.mod" || cannot_save
version=$(cd -P "$work" && go env GOVERSION) || stop "go could not say which version it is"
echo "$version" | sed -E 's/[^0-9]*([0-9]+[.][0-9]+).*/go \1/' >>"$work/go.mod" || cannot_save

# In this file, setMine is a variable. It holds setMine_teacher, or else
# setMine_student if the environment's $FROM_STUDENT names it. So do the other five.
{
	echo 'package main; import ("os"; "strconv"; "strings")'
	for function in $functions; do
		echo "var $function = ${function}_teacher"
		echo "func init() {"
		echo "  if strings.Contains(os.Getenv(\"FROM_STUDENT\"), \"$function\") {"
		echo "    $function = ${function}_student"
		echo "  }"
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
	code=$place/code
	blank_comments "$1" >"$code" || cannot_save
	for landmark in $landmarks; do
		if has_function "$landmark" <"$code" && has_function "$landmark" <"$place/all_code"; then
			return
		fi
	done
	cat "$code" >>"$place/all_code" || cannot_save
	printf '%s\n' "$1" >>"$scratch/counted" || cannot_save
	# Both sides go through sed, because Git Bash's drops carriage returns.
	[ "$(put_capacity_back <"$code")" = "$(sed -n p <"$code")" ] || true >"$place/resized"
	[ -n "$suffix" ] || code=$1
	add_suffix="s#(func[[:space:]]+($any_function))([[:space:]]*[(])#\\1$suffix\\3#g"
	put_capacity_back <"$code" | sed -E "$add_suffix" >"$place/$2"
}

compile() (
	cd -P "$place" && go test -c -vet=off -buildvcs=false -o program.exe
)

# build SUFFIX FILE... builds the tests in $place, from $board, $render and these other files,
# and ours for the rest. With no SUFFIX, our six functions are left out.
build() {
	suffix=$1
	shift
	make_empty "$place"
	true >"$place/all_code"
	cp "$work/go.mod" "$project/board_test.go" "$place" || cannot_save
	if [ -n "$suffix" ]; then
		cp "$work/switch_test.go" "$place" || cannot_save
	fi
	add_file "$board" board.go
	add_file "$render" render.go
	for file in "$@" "$project/main.go" "$project/input.go"; do
		name=${file##*/}
		name=${name%.[Gg][Oo]*}.go
		case $name in *_test.go) continue ;; esac
		[ -f "$file" ] || continue
		[ -r "$file" ] || continue
		if blank_comments "$file" | grep -q '^func [^/]*[*]testing[.]T'; then
			continue # it is a test file that has lost its name
		fi
		add_file "$file" "$name"
	done
	build_and_save compile
}

# ---- Running the tests. ----

# Runs the tests with these flags, sets $status, and sees whether they print PASS.
run_tests() {
	run_and_save "$scratch/got" "$most_seconds" /dev/null ../program.exe "$@"
	[ "$status" = 0 ] && grep -q 'PASS$' "$scratch/got.stdout"
}

# Prints what the tests did, less Go's own lines, the names that we gave, and addresses that change from run to run.
explain_tests() {
	cat "$scratch/got.stdout" "$scratch/got.stderr" | head -n 30 | cut -b 1-1000 | sed -E \
		-e '/^(--- FAIL: .*|FAIL)$/d' \
		-e 's/^ *board_test.go:[0-9]+: //' \
		-e 's/^    //' \
		-e 's/_(student|teacher)([(.])/\2/' \
		-e 's#^([[:space:]]+)/.*/#\1#' \
		-e 's/0x[0-9a-f]{8,}/0x.../g'
	[ "$status" != late ] || echo "The tests were stopped after $most_seconds seconds."
	[ "$status" != 0 ] ||
		echo "The program ended before the tests could run. Look for os.Exit outside the six functions."
	echo
}

# Turns to our own answers, as built in this folder.
# Call it only inside ( ), which keep a student's variables as they are.
use_known_answer() {
	place=$1 board=$project/board.go render=$project/render.go
}

# These give our own answers what a student has just failed at. If they
# fail too, the fault is in this machine, and no more marks can be trusted.
known_answer_builds() (
	use_known_answer "$1"
	build _student && return
	explain_build <"$place/messages" >&2
	stop "no marks given from here on, because the project's own answers do not compile"
)

# This builds in a new folder each time. In an old one, it would first
# free room on a full disk, and Go would reuse its last build.
known_answer_still_builds() {
	trial=$(mktemp -d "$scratch/trial.XXXXXX") || cannot_save
	known_answer_builds "$trial" || exit 1
	remove "$trial"
}

known_answer_passes() (
	use_known_answer "$work/known"
	run_tests "$@" && return
	explain_tests >&2
	stop "no marks given from here on, because the project's own answers fail the tests"
)

# Calls run_tests for a student, and adds any failure to the reasons.
student_passes() {
	run_tests "$@" && return
	explain_tests >>"$scratch/reasons" || cannot_save
	known_answer_passes "$@" || exit 1
	return 1
}

# ---- Marking. ----

# Calls build, and sees that the tests can start. If not, $problem and the reasons say why.
starts() {
	[ -z "$limit_reached" ] || return 1 # another build would end the same way
	true >"$scratch/reasons"
	if ! build "$@"; then
		problem="does not compile"
		explain_build <"$place/messages" >"$scratch/reasons" || cannot_save
		return 1
	fi
	export FROM_STUDENT=''
	student_passes -test.run '^$' && return
	problem="crashes or never stops, before any test starts"
	[ "$status" != 0 ] || problem="ends the program, before any test starts"
	return 1
}

# Calls starts with more and more of the files in $folder, so that a helper is found and a stray file does
# no harm. The last build is of the code as it was written, so its messages are the student's own.
starts_with_other_files() {
	set -- "$folder/main.go" "$folder/input.go" "$folder"/*.go # these two come before any other version
	starts _student "$@" && return
	if [ "$problem" = "does not compile" ]; then # on a disk that ignores case, "board.go" may really be BOARD.GO
		starts _student "$@" "$folder"/*.[Gg][Oo] "$folder"/*.[Gg][Oo].txt && return
	fi
	if [ "${board_name##*.}" != go ]; then # the other files may have been saved as board.go was
		set -- "$@" "$folder"/*.[Gg][Oo] "$folder"/*.[Gg][Oo].txt
	fi
	starts '' "$@"
}

# Sets $total, $scores (such as ",1,1,0,1,1,1") and $problem, which lists the functions that failed.
run_steps() {
	total=0 scores='' passed='' failed=''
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

# Sees whether $folder has other code that go test would build, and that is not just as we gave it out.
has_other_code() {
	for file in "$folder"/*.go; do
		case $file in "$board" | "$render" | *_test.go) continue ;; esac
		[ -f "$file" ] || continue
		cmp -s "$file" "$project/${file##*/}" || return 0
	done
	return 1
}

# Work may compile without a helper and still need it, as when its init function fills a table.
# So the steps are run again with the other files. If that goes worse, the first result stands.
mark_again_with_other_files() {
	first_total=$total first_scores=$scores first_problem=$problem
	cp "$scratch/reasons" "$scratch/first_reasons" || cannot_save
	if starts_with_other_files; then
		run_steps
		[ "$total" -lt "$first_total" ] || return 0
	else
		known_answer_still_builds
	fi
	total=$first_total scores=$first_scores problem=$first_problem
	cp "$scratch/first_reasons" "$scratch/reasons" || cannot_save
}

# Marks $board and $render, which are in $folder. It sets $total, $scores and $problem, and writes the reasons.
mark_copy() {
	limit_reached=''
	if starts _student; then
		run_steps
		if [ "$total" != 6 ] && has_other_code; then
			mark_again_with_other_files
		fi
	elif starts_with_other_files; then
		run_steps
	else
		total=0 scores=,0,0,0,0,0,0
		known_answer_still_builds
	fi
	if [ -f "$place/resized" ]; then
		echo "You changed ROWS or COLS." \
			"The work was marked with that number put back to 30." >>"$scratch/reasons"
	fi
}

# Sets $verdict for stdout and $columns for marks.csv, and writes $scratch/letter for the student.
# Of two copies with the same mark, the one with more written in it is the one to explain.
mark_best_copy() {
	best_rank=''
	while IFS=/ read -r board_name render_name below <&5; do
		folder=$path${below:+/$below}
		board=$folder/$board_name render=$folder/$render_name
		mark_copy
		unwritten=$(grep -c '^Step .* is not written yet[.]$' "$scratch/reasons")
		rank=$((10 * total - unwritten))
		if [ -n "$best_rank" ] && [ "$rank" -le "$best_rank" ]; then
			continue
		fi
		best_rank=$rank best_board=$board best_render=$render
		verdict="$total/6 $student${problem:+: $problem}" columns=$total$scores
		choice="Of $copies copies of the work, the best counts: $board with $render_name"
		{
			printf '%s\n\n' "$verdict"
			[ "$copies" = 1 ] || printf '%s\n\n' "$choice"
			cat "$scratch/reasons"
		} >"$scratch/letter" || cannot_save
		[ "$total" != 6 ] || break
	done 5<"$scratch/copies"
	[ "$copies" = 1 ] || note "$choice"
	[ "${columns%%,*}" = 6 ] || name_spare_copies >>"$scratch/letter"
	if cmp -s "$best_board" "$project/board.go" && cmp -s "$best_render" "$project/render.go"; then
		note "$student has the project's own board.go and render.go, byte for byte"
	fi
}

name_spare_copies() {
	paths_named "$source_names" | while IFS= read -r file; do
		! declares "$board_landmark|$render_landmark" "$file" || printf '%s\n' "$file"
	done | name_left_out "$scratch/counted" "is a spare copy, which did not count"
}

# Sets $verdict and $columns, and writes the letter, for work that was not found.
# The line says 0/6 only because scripts expect that form.
give_no_mark() {
	known_answer_still_builds # on a full disk, the list of copies would be empty too
	verdict="0/6 $student: cannot read $missing" columns=,,,,,,
	cause="no folder in it has both board.go and render.go"
	unreadable=$(list_unreadable "$source_names" | head -n 1)
	[ -z "$unreadable" ] || cause="$unreadable could not be read"
	note "$student was not marked, because $cause"
	{
		printf '%s\n\n' "$student was not marked, because $cause."
		echo "Zip files are not opened." \
			"Apart from .git and testdata, these files were seen (40 at most are listed):"
		find -H "$path" \( -name .git -o -name testdata \) -prune -o ! -type d -print 2>/dev/null |
			sort | head -n 40 | grep . || echo none
	} >"$scratch/letter" || cannot_save
}

# Sets the $verdict, and writes the row for marks.csv.
mark_student() {
	find_copies
	unreadable=''
	if [ "$copies" = 0 ]; then
		give_no_mark
	else
		mark_best_copy
	fi
	if [ "${columns%%,*}" != 6 ]; then
		say_where_to_look "$source_names" "$unreadable" >>"$scratch/letter"
		keep_letter <"$scratch/letter"
	fi
	cell=$(printf '%s\n' "$student" | sed "s/\"/\"\"/g; 1s/^[-=+@]/'&/") # the ' keeps a name from being a formula
	printf '"%s",%s\n' "$cell" "$columns" >"$scratch/row" || cannot_save
}

known_answer_builds "$work/known" || exit 1
known_answer_passes -test.run '^TestSteps$' || exit 1

# marks.csv starts with a byte-order mark, which tells Excel that it is UTF-8.
printf '\357\273\277folder,total,%s\n' "$(echo "$functions" | tr ' ' ,)" >"$kept/marks.csv" || cannot_save
judge_apart mark_student "$@"
