#!/bin/sh
# Compares students' C programs with a reference, byte for byte. Each program
# is built with time() pinned, so that all of them lay the same mines, and the
# Go program supplies the board that the moves are chosen from.
# shellcheck disable=SC2030,SC2031 # what a subshell sets is meant to be lost

# shellcheck source=testdata/teacher/common.sh
. "$(dirname -- "$0")/common.sh"

[ $# -ge 2 ] || usage "usage: compare.sh REFERENCE STUDENT..." \
	"Compares what C programs print. Each is a .c file, or a folder of them." \
	"SIZE='16 30 99' sets the rows, columns and mines (otherwise 9 9 10)." \
	"SEEDS='1 2 3' sets the seeds (otherwise five fresh ones)." \
	"CC names the compiler, and CFLAGS gives it flags."

compiler=${CC:-cc}
scripts='win lose marks repeat marked flood edges lose_first actions'
most_seconds=5
most_files=12 # for trying all but one, whose cost grows with the square of their number
source_names='[.](c|C|cpp)$' header_names='[.][hH]$'

# New compilers refuse much first-year C that older ones accept, or only warn of. These flags ask for
# the old rules. The flags about warnings would undo a teacher's -Werror, so then they are left out.
old_rules='-std=gnu17 -fcommon'
old_warnings='-fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int'
old_warnings="$old_warnings -Wno-error=incompatible-pointer-types -Wno-error=int-conversion -Wno-error=return-type"
for flag in ${CFLAGS:-}; do
	[ "$flag" != -Werror ] || old_warnings=''
done
old_rules="$old_rules${old_warnings:+ $old_warnings}"

need go "$compiler" awk sed grep find sort uniq basename env cat cp cmp cut head wc mktemp sleep
make_folders
(cd -P "$project" && go build -buildvcs=false -o "$work/minesweeper.exe") || stop "the Go program does not build"

read -r rows cols mines <<END
${SIZE:-9 9 10}
END

minesweeper() {
	"$work/minesweeper.exe" -rows "$rows" -cols "$cols" -mines "$mines" "$@"
}

minesweeper -dump >/dev/null || stop "SIZE must be the rows, the columns and the mines, such as '16 30 99'"
seeds=${SEEDS:-}
case $seeds in
*[![:space:]]*) ;;
*) seeds=$(for _ in 1 2 3 4 5; do minesweeper -dump; done | awk -F '[= ]' '/^#/ { printf "%s ", $3 }') ;;
esac
[ -n "$seeds" ] || stop "no seeds could be made"
for seed in $seeds; do
	minesweeper -seed "$seed" -dump >/dev/null || stop "SEEDS must be numbers with spaces between them"
done

# ---- Finding the source. Each folder of the hand-in is $path$below. ----

# Lists the folders with source, as folders_with does. A clone of this project has C of ours in its testdata.
source_folders() {
	folders_with "$source_names" | LC_ALL=C grep -Ev '/testdata(/teacher)?$'
}

# Lists those that count. An editor keeps drafts in a hidden folder, so that counts only
# if there is no other. With no folder at all, one empty line stands for $path itself.
counted_folders() {
	source_folders | LC_ALL=C grep -v '/[.]' || source_folders || echo
}

# Lists the folders that have a header in or below them, in the order to look in. Two headers may
# have one name, so each folder is sorted by four numbers: hidden ones go last, then those that
# share less of their path with $below, then those not called "include", and then the deeper ones.
header_folders() (
	export LC_ALL=C here="$below/"
	files_named "$header_names" | awk -F / '{
		folder = ""
		shared = 0
		for (depth = 1; depth < NF; depth++) {
			if (index(ENVIRON["here"], folder "/") == 1) shared++
			print (index(folder, "/.") != 0), 0 - shared, ($depth != "include"), depth, folder
			folder = folder "/" $(depth + 1)
		}
	}' | sort -u -k 1,1n -k 2,2n -k 3,3n -k 4,4n -k 5 | cut -d ' ' -f 5- | head -n 100 # a command's length has a limit
)

# Names each header that the search has to choose: different ones have its name, and none is beside the source.
name_doubtful_headers() (
	export LC_ALL=C
	folders=$(header_folders | sed 's#$#/#')
	files_named "$header_names" | sed 's#.*/##' | sort | uniq -d | while IFS= read -r name; do
		[ ! -f "$path$below/$name" ] || continue
		first=''
		printf '%s\n' "$folders" | while IFS= read -r folder; do
			header=$path$folder$name
			[ -f "$header" ] || continue
			first=${first:-$header}
			cmp -s "$first" "$header" && continue
			tell_both "$path has different headers called $name, and none beside the source: $first is found before $header"
			break
		done
	done
)

# Calls a function with the source files of $path$below, which may be one file itself.
with_sources() {
	function_to_call=$1
	set -- "$path$below"
	if [ -d "$path$below" ]; then
		set -- "$path$below"/*.c
		[ -e "$1" ] || set -- "$path$below"/*.C "$path$below"/*.cpp
	fi
	for file; do # a pattern that matched nothing is still in the list
		shift
		[ ! -f "$file" ] || set -- "$@" "$file"
	done
	"$function_to_call" "$@"
}

# Lists these source files, and the headers of the hand-in.
list_with_headers() {
	printf '%s\n' "$@"
	files_named "$header_names" | while IFS= read -r header; do
		printf '%s\n' "$path$header"
	done
}

# ---- Building and running a C program. ----

# compile HEADER_FLAG RULES FILE... gives the compiler each folder of headers, after that flag.
# -Wfatal-errors ends each file at its first error, even if its headers include each other for ever.
compile() {
	[ -z "$limit_reached" ] || return 1 # another try would end the same way
	header_flag=$1 rules=$2
	shift 2
	while IFS= read -r folder; do
		set -- "$@" "$header_flag" "$path$folder"
	done <"$place/header_folders"
	# shellcheck disable=SC2086 # $rules and CFLAGS may hold several flags
	build_and_save env LC_ALL=C "$compiler" -Wfatal-errors -include "$teacher/pin-time.h" -o "$place/program.exe" \
		-x c $rules "$@" "$teacher/exit-zero.c" ${CFLAGS:-} -lm
	compiled=$?
	[ ! -s "$place/all_messages" ] || printf '\nAgain, with %s:\n' "$header_flag${rules:+ $rules}" >>"$place/all_messages"
	tidy_messages >>"$place/all_messages" || cannot_save
	return "$compiled"
}

# Prints the last try's messages, less what GCC says of our own flags, and the names that it makes up for object files.
tidy_messages() {
	LC_ALL=C sed -e '/^cc1.*-fpermissive/d' -e '/^compilation terminated/d' \
		-e 's#[^ ]*/[^ ]*[.]o:#(object file):#g' "$place/messages"
}

# Prints how many files had an error in the last try. The linker's errors do not count.
count_bad_files() {
	LC_ALL=C grep -Ec '^[^ ].*:[0-9]+: (fatal )?error: ' "$place/messages"
}

# -idirafter finds only what the system's headers and the teacher's -I lack, so it goes first. Of its two tries, the
# student is shown the one that got further. Then -iquote lets their own "time.h" come first, and -I their <time.h>.
some_try_compiles() {
	compile -idirafter '' "$@" && return
	bad_at_first=$(count_bad_files)
	tidy_messages >"$place/errors" || cannot_save
	compile -idirafter "$old_rules" "$@" && return
	[ "$(count_bad_files)" -gt "$bad_at_first" ] || tidy_messages >"$place/errors" || cannot_save
	if folders_with "$header_names" | LC_ALL=C grep -qvxF -- "$below"; then # a header beside the source is first already
		compile -iquote '' "$@" && return
		compile -iquote "$old_rules" "$@" && return
	fi
	[ -s "$place/header_folders" ] && compile -I "$old_rules" "$@"
}

# Builds these files in $place. If that fails, $problem says why, and $place/errors has any messages.
build() {
	make_empty "$place"
	true >"$place/errors"
	header_folders >"$place/header_folders" || cannot_save
	limit_reached=''
	if [ $# -gt 0 ]; then
		some_try_compiles "$@" && return
		problem="does not compile"
	elif [ -d "$path" ]; then
		problem="has no .c file"
	else
		problem="no such file"
	fi
	return 1
}

# When nothing builds, a file that can't be read is given as the cause.
blame_unreadable() {
	unreadable=$(list_unreadable "$source_names|$header_names" | head -n 1)
	[ -z "$unreadable" ] || problem="cannot read $unreadable"
}

# play SEED MOVES OUTPUT saves what the program prints as OUTPUT.stdout and
# OUTPUT.stderr, and sets $status. If the program does not stop by itself, $problem says so.
play() {
	export SEED="$1"
	run_and_save "$3" "$most_seconds" "$2"
	problem="does not stop within $most_seconds seconds"
	[ "$status" != late ] || return 1
	problem="is still printing after $most_bytes bytes"
	[ "$(cat "$3.stdout" "$3.stderr" | wc -c)" -lt "$most_bytes" ]
}

# Thanks to exit-zero.c, the exit status is 0 after any return or exit(). After a signal,
# it is 128 more than the signal's number. Git Bash gives 127 for a crash. $problem says which it was.
did_not_crash() {
	if [ "$status" -eq 127 ]; then
		problem=crashes
	elif [ "$status" -gt 128 ] && [ "$status" -le 192 ]; then
		problem="dies of the signal $(kill -l "$status")"
	else
		return 0
	fi
	return 1
}

# Prints the number of the first line on which two files differ, or one of them ends.
first_difference() {
	LC_ALL=C cmp "$1" "$2" 2>/dev/null | sed 's/.* //' | grep . ||
		echo $(($(head -c "$(($(wc -c <"$1")))" "$2" 2>/dev/null | wc -l) + 1))
}

# same_output WANT GOT compares two outputs. If they differ, $stream, $line and $problem say where.
same_output() {
	for stream in stdout stderr; do
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(first_difference "$1.$stream" "$2.$stream")
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		return 1
	done
}

# ---- The scripts of moves. ----

# Each of these turns lists of cells, one "row column" a line, into moves.
opens() { sed 's/^/1 /' "$@"; }
flags() { sed 's/^/2 /' "$@"; }

# write_scripts SEED LIBC writes them in the folder $work/seed-SEED.
write_scripts() (
	make_empty "$work/seed-$1" && cd -P "$work/seed-$1" || exit
	minesweeper -seed "$1" -libc "$2" -answer | sed -n 's/^1 //p' >key # the cells that win
	minesweeper -seed "$1" -libc "$2" -dump | grep -v '^#' >dump
	awk '{ for (y = 1; y <= length($0); y++) print NR, y, substr($0, y, 1) }' dump >board
	sed 's/ .$//' board >all_cells
	sed -n 's/ [*]$//p' board >all_mines
	head -n 1 key >safe_cell
	head -n 1 all_mines >mine
	awk 'END { print 0, 1; print $1 + 1, 1; print 1, 0; print 1, $2 + 1 }' all_cells >off_board
	[ -s key ] && [ -s off_board ] || exit

	opens key all_cells >win # the moves after the end must be ignored
	opens safe_cell mine key >lose
	{ flags all_mines all_mines safe_cell safe_cell; opens safe_cell; flags safe_cell; opens key; } >marks
	{ sed "s/.*/$(cat safe_cell)/" all_cells | opens; opens key; } >repeat
	{ flags safe_cell mine; opens safe_cell mine; flags safe_cell mine; opens safe_cell mine; } >marked
	{ grep -vxF -f key all_cells | flags; opens key; } >flood
	{ opens off_board; flags off_board; opens key; } >edges
	opens mine key >lose_first
	{ sed 's/^/3 /' safe_cell mine; sed 's/^/0 /' safe_cell mine; opens key; } >actions

	# Few programs stop at the end of their input. So each script ends by opening a mine, marked or not.
	for script in $scripts; do
		{ opens all_mines; flags all_mines; opens all_mines; } >>"$script"
	done

	opens key >answer # these two are for is_won_with
	{ sed '$d' key; cat mine; } | opens >lose_last
)

# ---- The reference. ----

# Builds the reference in a folder. The ( ) keep a student's variables as they are.
build_reference() (
	place=$1 path=$reference_path below=$reference_below
	with_sources build && return
	explain_build <"$place/errors" >&2
	blame_unreadable
	stop "no verdicts from here on, because the reference, $path$below, fails: $problem"
)

# play_reference SEED SCRIPT saves the output that is wanted. Once that is saved, it must come again.
play_reference() (
	place=$work/known moves=$work/seed-$1/$2
	saved_as=$moves.want
	[ ! -f "$moves.want.stdout" ] || saved_as=$scratch/again
	play "$1" "$moves" "$saved_as" && did_not_crash && same_output "$moves.want" "$saved_as" && return
	stop "no verdicts from here on, because the reference fails: seed $1, $2: $problem"
)

# The reference's words are not known. So the answer counts as winning if the
# game ends at its very last move: more moves after it change nothing, and a mine
# in its place does. With the wrong libc that move could lose, but not on every seed.
is_won_with() {
	for seed in 1 2 3 $seeds; do
		write_scripts "$seed" "$1" || stop "the moves for seed $seed could not be made"
		play_reference "$seed" win || exit 1
		play "$seed" "$work/seed-$seed/answer" "$scratch/got" # with the wrong libc it may not stop, and then it differs
		same_output "$work/seed-$seed/win.want" "$scratch/got" || return 1
		play "$seed" "$work/seed-$seed/lose_last" "$scratch/got"
		! same_output "$work/seed-$seed/win.want" "$scratch/got" || return 1
	done
}

set_path "$1"
shift
below=$(counted_folders | head -n 1)
reference_path=$path reference_below=$below
choices=$(($(source_folders | wc -l)))
[ "$choices" -le 1 ] || note "of $choices folders with source, the reference is $path$below"
name_doubtful_headers >/dev/null
build_reference "$work/known" || exit 1
with_sources list_with_headers >"$work/reference_files" || cannot_save
is_won_with glibc || is_won_with msvc || is_won_with macos || stop "the reference is not won by -answer, with any -libc.
It must have $rows rows, $cols columns and $mines mines (SIZE sets those), call srand(time(NULL)),
draw the row and then the column, and read \"1 x y\" lines with no menu."
for seed in $seeds; do
	for script in $scripts; do
		play_reference "$seed" "$script" || exit 1
	done
done

# ---- The students. ----

# Plays every script, up to the first that goes wrong. Then $seed, $script and
# $moves say which, $problem says why, and $games how many went right before it.
plays_as_reference() {
	games=0
	for seed in $seeds; do
		for script in $scripts; do
			moves=$work/seed-$seed/$script
			if ! { play "$seed" "$moves" "$scratch/got" && did_not_crash && same_output "$moves.want" "$scratch/got"; }; then
				problem="seed $seed, $script: $problem"
				return 1
			fi
			games=$((games + 1))
		done
	done
}

# Prints three lines of an output, from $line on. The quotes show any spaces at their ends.
show_lines() {
	echo '<end of output>' | cat "$1.$stream" - | LC_ALL=C awk -v first="$line" '
		NR >= first && NR < first + 3 { gsub("\r", "<CR>"); printf "%6d \"%.200s\"\n", NR, $0 }
	'
}

explain_game() {
	echo "The board, with * for a mine:"
	cat "$work/seed-$seed/dump"
	if ! same_output "$moves.want" "$scratch/got"; then
		printf '\nFrom line %s of %s, the reference printed:\n' "$line" "$stream"
		show_lines "$moves.want"
		echo "This program printed:"
		show_lines "$scratch/got"
	fi
	if [ -s "$scratch/got.stderr" ]; then
		printf '\nOn stderr, this program printed:\n'
		show_start error <"$scratch/got.stderr"
	fi
	printf '\n%s\n\n' "The moves are in $number.moves, and the whole outputs in $number.want.* and $number.got.*"
}

# set_aside FILE NAME saves a file that the teacher gets if no other program passes.
set_aside() {
	cp "$1" "$scratch/aside/$number.$2" || cannot_save
}

# Saves what lies behind the game that went wrong, if no program before got as far: by games, and then by lines.
save_if_furthest() {
	reached=$((games * most_bytes + $(first_difference "$moves.want.stdout" "$scratch/got.stdout")))
	[ "$reached" -gt "$furthest" ] || return 0
	furthest=$reached chosen=$program chosen_below=$below cause=$problem
	explain_game >"$scratch/game" || cannot_save
	set_aside "$moves" moves
	for stream in stdout stderr; do
		set_aside "$moves.want.$stream" "want.$stream"
		set_aside "$scratch/got.$stream" "got.$stream"
	done
}

# Saves why a folder's files did not build together. Why a part of them did not, as with no main, would only mislead.
save_failed_build() {
	heading="$program does not build as it is"
	messages=$(explain_build <"$place/errors")
	printf '%s\n' "$heading. The compiler said:" "$messages" '' >>"$scratch/builds" || cannot_save
	error=$(printf '%s\n' "$messages" | LC_ALL=C grep -E "$error_lines" | head -n 1)
	first_error=${first_error:-"$heading: ${error:-$limit_reached}"}
}

# Sees whether any file that its input names has the same bytes as this one.
has_twin() {
	while IFS= read -r candidate; do
		[ -f "$candidate" ] && cmp -s "$1" "$candidate" && return
	done
	return 1
}

# Sees whether each of the reference's files has a twin among these source files and the headers.
is_the_reference() {
	list_with_headers "$@" >"$scratch/files" || cannot_save
	while IFS= read -r original; do
		has_twin "$original" <"$scratch/files" || return 1
	done <"$work/reference_files"
}

# program_passes NAME FILE... judges one program, and sets $program to its name. $moves is left empty if it does not
# build. Whatever it fails at, the reference is given to do again, because the fault may be in this machine.
program_passes() {
	program=$1 moves=''
	shift
	if ! build "$@"; then
		build_reference "$scratch/trial" || exit 1 # to build it over itself would free room on a full disk
		remove "$scratch/trial"
	elif ! plays_as_reference; then
		play_reference "$seed" "$script" || exit 1
		printf '%s\n' "$program: $problem" >>"$scratch/played" || cannot_save
		save_if_furthest
	else
		! is_the_reference "$@" || note "$student has the reference's source, byte for byte"
		chosen=$program chosen_below=$below
		return 0
	fi
	return 1
}

# Judges a folder's files together. If they do not build, as with a backup
# beside the work, each is tried alone, and then all but one.
folder_passes() {
	program_passes "$path$below" "$@" && return
	[ ! -s "$place/all_messages" ] || cat "$place/all_messages" >>"$scratch/aside/$number.compiler.txt" || cannot_save
	[ -z "$moves" ] && [ $# -gt 0 ] || return 1
	save_failed_build
	[ $# -gt 1 ] || return 1
	for one_file; do
		program_passes "$one_file" "$one_file" && return
	done
	[ $# -gt 2 ] && [ $# -le "$most_files" ] || return 1
	for left_out; do # each comes off the front of the list, and goes back on at its end
		shift
		program_passes "$path$below without ${left_out##*/}" "$@" && return
		set -- "$@" "$left_out"
	done
	return 1
}

some_program_passes() {
	while IFS= read -r below <&5; do
		with_sources folder_passes && return
	done 5<"$scratch/folders"
	return 1
}

# name_choices WORDS names the program that the verdict is about, if there was a choice, and any doubtful headers.
name_choices() {
	below=$chosen_below
	if [ -n "$chosen" ] && { [ "$chosen" != "$path$below" ] || [ "$(wc -l <"$scratch/folders")" -gt 1 ]; }; then
		note "$student has more than one program, and this one $1: $chosen"
	fi
	name_doubtful_headers
}

# Prints the student's file, and tells the teacher where to look.
explain_failure() {
	printf '%s\n\n' "$verdict"
	if [ -n "$unreadable" ]; then
		note "$unreadable could not be read"
	elif [ -n "$first_error" ]; then
		note "$first_error"
	fi
	say_where_to_look "$source_names|$header_names" "$unreadable"
	name_choices "got furthest"
	if [ -n "$chosen" ]; then
		[ "$chosen" = "$path" ] || printf '%s\n\n' "This is about the program built from $chosen."
		cat "$scratch/game"
		[ "$(wc -l <"$scratch/played")" -eq 1 ] || printf '%s\n\n' "These programs were played:" "$(cat "$scratch/played")"
	fi
	cat "$scratch/builds"
}

# Writes the line for stdout in $scratch/line. One program that passes is enough. $chosen is
# that one, or else the one that got furthest. It stays empty if no program could be built.
judge_student() {
	counted_folders >"$scratch/folders" || cannot_save
	chosen='' chosen_below=$(head -n 1 "$scratch/folders")
	furthest=0 cause='' first_error='' unreadable=''
	make_empty "$scratch/aside"
	true >"$scratch/builds"
	if some_program_passes; then
		verdict="pass $student"
		name_choices passes >/dev/null
	else
		[ -n "$chosen" ] || blame_unreadable
		verdict="FAIL $student: ${cause:-$problem}"
		explain_failure | keep_letter || exit 1
		cp -R "$scratch/aside/." "$kept" || cannot_save
	fi
	printf '%s\n' "$verdict" >"$scratch/line" || cannot_save
}

for student; do
	judge_apart judge_student
	cat "$scratch/line" || exit 1
done
note "SEEDS='${seeds% }' repeats this run"
