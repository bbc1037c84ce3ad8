#!/bin/sh
# Compares students' C programs with a reference, byte for byte. Each program
# is built with time() pinned, so that all of them lay the same mines, and the
# Go program supplies the board that the moves are chosen from.

# shellcheck source=testdata/teacher/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 2 ] || usage "usage: compare.sh REFERENCE STUDENT..." \
	"Compares what C programs print. Each is a .c file, or a folder of them." \
	"SIZE='16 30 99' sets the rows, columns and mines (otherwise 9 9 10)." \
	"SEEDS='1 2 3' sets the seeds (otherwise five fresh ones)." \
	"CC names the compiler, and CFLAGS gives it flags."

compiler=${CC:-cc}
scripts='win lose marks repeat marked flood edges lose_first actions'
most_seconds=5

# New compilers refuse much first-year C that older ones accept, or only warn of. These flags ask for
# the old rules. The flags about warnings would undo a teacher's -Werror, so then they are left out.
old_rules='-std=gnu17 -fcommon'
old_warnings='-fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int'
old_warnings="$old_warnings -Wno-error=incompatible-pointer-types -Wno-error=int-conversion -Wno-error=return-type"
for flag in ${CFLAGS:-}; do
	[ "$flag" != -Werror ] || old_warnings=''
done
old_rules="$old_rules${old_warnings:+ $old_warnings}"

need go "$compiler" awk sed grep find sort basename cat cp cmp head wc mktemp sleep
make_folders
(cd "$project" && go build -buildvcs=false -o "$work/minesweeper.exe") || stop "the Go program does not build"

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

# ---- Building and running a C program. ----

# Lists the folders with source in or below an argument, as folders_with does. A clone of this
# project has C of ours in its testdata. If there are none, one empty line stands for the argument itself.
list_sources() {
	folders_with "$1" '[.](c|C|cpp)$' | LC_ALL=C grep -Ev '/testdata(/teacher)?$' || echo
}

compile() {
	# shellcheck disable=SC2086 # CFLAGS may hold several flags
	"$compiler" -include "$teacher/pin-time.h" -o "$work/$whose/program.exe" -x c "$@" "$teacher/exit-zero.c" \
		${CFLAGS:-} -lm >>"$work/$whose/errors" 2>&1
}

# Builds a file or a folder. If it fails, $problem says why, and
# $work/$whose/errors has any messages from the compiler.
build() {
	rm -rf "${work:?}/$whose"
	mkdir "$work/$whose" || cannot_save
	true >"$work/$whose/errors"
	problem="no such file"
	if [ -d "$1" ]; then
		problem="has no .c file" folder=$1
		set -- "$folder"/*.c
		[ -e "$1" ] || set -- "$folder"/*.C "$folder"/*.cpp
	fi
	for file; do # a pattern that matched nothing is still in the list
		shift
		[ ! -f "$file" ] || set -- "$@" "$file"
	done
	[ $# -gt 0 ] || return 1
	problem="does not compile"
	compile "$@" && return
	printf '\nA second try, with %s:\n' "$old_rules" >>"$work/$whose/errors"
	# shellcheck disable=SC2086
	compile $old_rules "$@"
}

# play SEED MOVES OUTPUT saves what the program prints as OUTPUT.stdout and
# OUTPUT.stderr. If the program does not stop by itself, $problem says so.
play() {
	export SEED="$1"
	run_and_save "$3" "$most_seconds" "$2"
	problem="does not stop within $most_seconds seconds"
	[ "$status" != late ] || return 1
	problem="is still printing after $most_bytes bytes"
	[ "$(cat "$3.stdout" "$3.stderr" | wc -c)" -lt "$most_bytes" ]
}

# Thanks to exit-zero.c, the exit status is 0 after any return or exit(). After a signal,
# it is 128 more than the signal's number. Git Bash gives 127 for a crash.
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

# same_output WANT GOT compares two outputs. If they differ, $stream, $line and $problem say where.
same_output() {
	for stream in stdout stderr; do
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(LC_ALL=C cmp "$1.$stream" "$2.$stream" 2>/dev/null | sed 's/.* //')
		if [ -z "$line" ]; then # one is the start of the other
			line=$(($(head -c "$(($(wc -c <"$1.$stream")))" "$2.$stream" 2>/dev/null | wc -l) + 1))
		fi
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		return 1
	done
}

# ---- The scripts of moves. ----

# Each of these turns lists of cells, one "row column" a line, into moves.
opens() { sed 's/^/1 /' "$@"; }
flags() { sed 's/^/2 /' "$@"; }

# write_scripts SEED LIBC writes them in the folder $work/SEED.
write_scripts() (
	rm -rf "${work:?}/$1" && mkdir "$work/$1" && cd "$work/$1" || exit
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

build_reference() {
	build "$reference" && return
	cat "$work/$whose/errors" >&2
	stop "no verdicts from here on, because the reference, $reference, fails: $problem"
}

# play_reference SEED SCRIPT saves the output that is wanted. Once that is saved, it must come again.
play_reference() {
	want=$work/$1/$2.want saved_as=$work/$1/$2.want
	[ ! -f "$want.stdout" ] || saved_as=$work/again
	play "$1" "$work/$1/$2" "$saved_as" && did_not_crash && same_output "$want" "$saved_as" && return
	stop "no verdicts from here on, because the reference fails: seed $1, $2: $problem"
}

# The reference's words are not known. So the answer counts as winning if the
# game ends at its very last move: more moves after it change nothing, and a mine
# in its place does. With the wrong libc that move could lose, but not on every seed.
is_won_with() {
	for seed in 1 2 3 $seeds; do
		write_scripts "$seed" "$1" || stop "the moves for seed $seed could not be made"
		play_reference "$seed" win
		play "$seed" "$work/$seed/answer" "$work/got" # with the wrong libc it may not stop, and then it differs
		same_output "$work/$seed/win.want" "$work/got" || return 1
		play "$seed" "$work/$seed/lose_last" "$work/got"
		! same_output "$work/$seed/win.want" "$work/got" || return 1
	done
}

set_path "$1"
reference=$path$(list_sources "$path" | head -n 1)
build_reference
is_won_with glibc || is_won_with msvc || is_won_with macos || stop "the reference is not won by -answer, with any -libc.
It must have $rows rows, $cols columns and $mines mines (SIZE sets those), call srand(time(NULL)),
draw the row and then the column, and read \"1 x y\" lines with no menu."
for seed in $seeds; do
	for script in $scripts; do
		play_reference "$seed" "$script"
	done
done
shift

# ---- The students. ----

# Plays every script, up to the first that goes wrong.
plays_as_reference() {
	for seed in $seeds; do
		for script in $scripts; do
			moves=$work/$seed/$script
			play "$seed" "$moves" "$work/got" && did_not_crash && same_output "$moves.want" "$work/got" && continue
			problem="seed $seed, $script: $problem"
			return 1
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
	cat "$work/$seed/dump"
	if ! same_output "$moves.want" "$work/got"; then
		printf '\nFrom line %s of %s, the reference printed:\n' "$line" "$stream"
		show_lines "$moves.want"
		echo "This program printed:"
		show_lines "$work/got"
	fi
	printf '\n%s\n' "The moves are in $number.moves, and the whole outputs in $number.want.* and $number.got.*"
}

# keep FILE NAME saves a file for the teacher, under the number of the student's line.
keep() {
	cp "$1" "$kept/$number.$2" || cannot_save
}

# Keeps what lies behind $verdict. $moves is empty if no game was played.
keep_reasons() {
	{
		printf '%s\n\n' "$verdict"
		[ -z "$below" ] || printf 'This is about the source in %s.\n\n' "$path$below"
		if [ -n "$moves" ]; then explain_game; else cat "$work/student/errors"; fi
	} >"$text_file" || cannot_save
	[ ! -s "$work/student/errors" ] || keep "$work/student/errors" compiler.txt
	[ -n "$moves" ] || return 0
	keep "$moves" moves
	for stream in stdout stderr; do
		keep "$moves.want.$stream" "want.$stream"
		keep "$work/got.$stream" "got.$stream"
	done
}

# Judges one file or folder. Whatever it fails at, the reference is given to do again,
# because the fault may be in this machine. The ( ) keep the student's $problem as it is.
passes() {
	moves=''
	if ! build "$1"; then
		(whose=trial && build_reference && rm -rf "$work/trial") || exit 1
	elif ! plays_as_reference; then
		(whose=known && play_reference "$seed" "$script") || exit 1
	else
		return 0
	fi
	return 1
}

# Sets $verdict. One folder that passes is enough. If none does, the FAIL is about the first.
judge() {
	list_sources "$path" >"$work/sources" || cannot_save
	verdict='' sources=$(($(wc -l <"$work/sources")))
	while IFS= read -r below <&5; do
		if passes "$path$below"; then
			verdict="pass $student"
			[ "$sources" = 1 ] || note "of $sources folders with source, this one passes: $path$below"
			rm -f "$kept/$number"[.-]*
			return
		elif [ -z "$verdict" ]; then
			verdict="FAIL $student: $problem"
			keep_reasons
		fi
	done 5<"$work/sources"
}

whose=student
for student; do
	next_student "$student"
	judge
	printf '%s\n' "$verdict"
done
note "SEEDS='${seeds% }' repeats this run"
