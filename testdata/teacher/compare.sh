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

# New compilers refuse much first-year C that older ones only warn of. These flags ask for the old rules.
old_rules='-std=gnu17 -fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int'
old_rules="$old_rules -Wno-error=incompatible-pointer-types -Wno-error=int-conversion -Wno-error=return-type"

need go "$compiler" awk sed grep cat cp cmp head wc mktemp sleep
make_work_folder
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

compile() {
	# shellcheck disable=SC2086 # CFLAGS may hold several flags
	"$compiler" -include "$teacher/pin-time.h" -o "$work/run/program.exe" -x c "$@" "$teacher/exit-zero.c" \
		${CFLAGS:-} -lm >>"$work/errors" 2>&1
}

# Builds a file or a folder as $work/run/program.exe. If it fails, $problem says
# why, and $work/errors has any messages from the compiler.
build() {
	rm -rf "$work/run" "$work/errors" && mkdir "$work/run" || exit 1
	case $1 in -*) set -- "./$1" ;; esac # or the compiler would take it for a flag
	problem="no such file"
	if [ -d "$1" ]; then
		problem="has no .c file"
		set -- "$1"/*.c
	fi
	[ -f "$1" ] || return 1
	problem="does not compile"
	compile "$@" && return
	printf '\nA second try, with %s:\n' "$old_rules" >>"$work/errors"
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

# After a signal, the exit status is over 128. Thanks to exit-zero.c, it is 0 after any return or exit().
did_not_crash() {
	[ "$status" -le 128 ] && return
	problem="dies of the signal $(kill -l "$status")"
	return 1
}

# same_output WANT GOT compares two outputs. If they differ, $problem says where.
same_output() {
	for stream in stdout stderr; do
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(LC_ALL=C cmp "$1.$stream" "$2.$stream" 2>/dev/null | sed 's/.* //')
		if [ -z "$line" ]; then # one is the start of the other
			line=$(($(head -c "$(($(wc -c <"$1.$stream")))" "$2.$stream" 2>/dev/null | wc -l) + 1))
		fi
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		[ "$status" = late ] || [ "$status" -le 128 ] || problem="$problem, and the exit status is $status"
		return 1
	done
}

# ---- The scripts of moves. ----

# Each of these turns lists of cells, one "row column" a line, into moves.
opens() { sed 's/^/1 /' "$@"; }
flags() { sed 's/^/2 /' "$@"; }

# write_scripts SEED LIBC writes them in the folder $work/SEED.
write_scripts() (
	mkdir -p "$work/$1" && cd "$work/$1" || exit
	minesweeper -seed "$1" -libc "$2" -answer | sed -n 's/^1 //p' >key # the cells that win
	minesweeper -seed "$1" -libc "$2" -dump | awk '
		!/^#/ { x++; for (y = 1; y <= length($0); y++) print x, y, substr($0, y, 1) }
	' >board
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

play_reference() {
	play "$1" "$work/$1/$2" "$work/$1/$2.want" && did_not_crash && return
	stop "seed $1, $2: the reference $problem"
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

if ! build "$1"; then
	cat "$work/errors" >&2 2>/dev/null
	stop "the reference, $1: $problem"
fi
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

# keep FILE NAME saves a file for the teacher, under the number of the student's line.
keep() {
	kept=${kept:-$(new_folder)} && cp "$1" "$kept/$number.$2" || exit 1
}

# Plays every script. At the first difference, it keeps the moves and both outputs.
plays_as_reference() {
	for seed in $seeds; do
		for script in $scripts; do
			moves=$work/$seed/$script
			play "$seed" "$moves" "$work/got" && same_output "$moves.want" "$work/got" && did_not_crash && continue
			problem="seed $seed, $script: $problem"
			keep "$moves" moves
			for stream in stdout stderr; do
				keep "$moves.want.$stream" "want.$stream"
				keep "$work/got.$stream" "got.$stream"
			done
			return 1
		done
	done
}

number=0 kept=''
for student; do
	number=$((number + 1))
	if build "$student" && plays_as_reference; then
		printf 'pass %s\n' "$student"
	else
		printf 'FAIL %s: %s\n' "$student" "$problem"
		[ ! -s "$work/errors" ] || keep "$work/errors" compiler.txt
	fi
done
[ -z "$kept" ] || note "what lies behind each FAIL is in $kept, numbered by the lines above"
note "SEEDS='${seeds% }' repeats this run"
