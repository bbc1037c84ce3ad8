#!/bin/sh
# Compares students' C programs with a reference, byte for byte. Each program
# is built with time() pinned, so that all of them lay the same mines, and the
# Go program supplies the board that the moves are chosen from.

# shellcheck source=testdata/teacher/common.sh
. "$(dirname "$0")/common.sh"

[ $# -ge 2 ] || usage "usage: compare.sh REFERENCE STUDENT..." \
	"Compares what C programs print. Each is a .c file, or a folder of them." \
	"SIZE='16 30 99' sets the rows, columns and mines (otherwise 9 9 10)." \
	"SEEDS='1 2 3' sets the seeds (otherwise five fresh ones). CC sets the compiler."

compiler=${CC:-cc}
scripts='win lose marks repeat marked flood edges early'
most_seconds=5
most_bytes=16000000

need go "$compiler" awk sed grep cat cp cmp head wc mktemp sleep
make_work_folder
(cd "$project" && go build -o "$work/minesweeper.exe") || stop "the Go program does not build"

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
for seed in $seeds; do
	minesweeper -seed "$seed" -dump >/dev/null || stop "SEEDS must be numbers with spaces between them"
done

# ---- Building and running a C program. ----

# Builds a file or a folder as $work/run/program.exe. If it fails, $problem says why.
build() {
	rm -rf "$work/run" && mkdir "$work/run" || exit 1
	case $1 in -*) set -- "./$1" ;; esac # or the compiler would take it for a flag
	problem="no such file"
	if [ -d "$1" ]; then
		problem="has no .c file"
		set -- "$1"/*.c
	fi
	[ -f "$1" ] || return 1
	problem="does not compile"
	"$compiler" -include "$teacher/pin-time.h" -o "$work/run/program.exe" -x c "$@" -lm >"$work/errors" 2>&1
}

# play SEED MOVES OUTPUT saves what the program prints as OUTPUT.stdout and
# OUTPUT.stderr. If the program does not stop by itself, $problem says so.
play() {
	(
		cd "$work/run" && export SEED="$1" || exit
		run_for "$most_seconds" "$2" ./program.exe 2>&1 >&3 | head -c "$most_bytes" >"$3.stderr"
	) 3>&1 | head -c "$most_bytes" >"$3.stdout"
	read -r status <"$work/status"
	problem="does not stop within $most_seconds seconds"
	[ "$status" != late ] || return 1
	problem="is still printing after $most_bytes bytes"
	[ "$(cat "$3.stdout" "$3.stderr" | wc -c)" -lt "$most_bytes" ]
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
		[ "$status" -le 128 ] || problem="$problem, and the exit status is $status" # as after a crash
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

	opens key >answer
	opens key all_cells >win # the moves after the end must be ignored
	opens safe_cell mine key >lose
	{ flags all_mines all_mines safe_cell safe_cell; opens safe_cell; flags safe_cell; opens key; } >marks
	{ sed "s/.*/$(cat safe_cell)/" all_cells | opens; opens key; } >repeat
	{ flags safe_cell mine; opens safe_cell mine; flags safe_cell mine; opens safe_cell mine; } >marked
	{ grep -vxF -f key all_cells | flags; opens key; } >flood
	{ opens off_board; flags off_board; opens key; } >edges
	sed '$d' key | opens >early
)

# ---- The reference. ----

play_reference() {
	play "$1" "$work/$1/$2" "$work/$1/$2.want" || stop "seed $1, $2: the reference $problem"
}

# The reference's words are not known. So the answer counts as winning if the
# game ends at its very last move: that move is replied to, and later ones are
# not. With the wrong libc it could hit a mine just then, but not on every seed.
is_won_with() {
	for seed in 1 2 3 $seeds; do
		write_scripts "$seed" "$1" || exit 1
		for script in early answer win; do
			play_reference "$seed" "$script"
		done
		same_output "$work/$seed/answer.want" "$work/$seed/win.want" || return 1
		! same_output "$work/$seed/answer.want" "$work/$seed/early.want" || return 1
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

# Plays every script. At the first difference, it keeps the moves and both outputs.
plays_as_reference() {
	for seed in $seeds; do
		for script in $scripts; do
			moves=$work/$seed/$script
			play "$seed" "$moves" "$work/got" && same_output "$moves.want" "$work/got" && continue
			problem="seed $seed, $script: $problem"
			kept=${kept:-$(new_folder)} || exit 1
			cp "$moves" "$kept/$number.moves"
			for stream in stdout stderr; do
				cp "$moves.want.$stream" "$kept/$number.want.$stream"
				cp "$work/got.$stream" "$kept/$number.got.$stream"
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
	fi
done
[ -z "$kept" ] || note "the moves and output of each failure are in $kept, numbered by the lines above"
note "SEEDS='${seeds% }' repeats this run"
