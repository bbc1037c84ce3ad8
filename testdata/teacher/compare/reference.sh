# How compare.sh builds the reference, and finds out how it plays.

# Turns to the reference, as built in this folder. Call it only inside ( ), which keep a student's variables as they are.
use_reference() {
	place=$1 path=$reference_path below=$reference_below reading=$reference_reading
}

build_reference() (
	use_reference "$1"
	header_folders >"$scratch/program/header_folders" || cannot_save
	with_sources build && return
	explain_build <"$place/errors" >&2
	blame_unreadable
	stop "no verdicts from here on, because the reference, $reference, fails: $problem"
)

# play_reference GAME saves the output that is wanted. Once that is saved, it must come again.
play_reference() (
	use_reference "$work/known"
	saved_as=$boards/$1.want
	[ ! -f "$saved_as.stdout" ] || saved_as=$scratch/again
	play_right "$1" "$saved_as" || stop "no verdicts from here on, because the reference, $reference, fails: $problem"
)

# Writes a game, and saves what the reference prints for it.
prepare_game() {
	write_game "$1"
	play_reference "$1" || exit 1
}

# is_won SEED NAME sees whether the reference won that game with the key. Its words are not known. So it counts as a
# win if the game ends at the key's very last move: more moves after it change nothing, and a mine in its place does.
is_won() {
	sed "/^1 $(tail -n 1 "$boards/$1/key")\$/q" "$boards/$1/$2.moves" >"$boards/$1/answer.moves"
	{ sed '$d' "$boards/$1/answer.moves"; opens "$boards/$1/mine"; } >"$boards/$1/lose_last.moves"
	play "$1/answer" "$scratch/got" # with the wrong libc it may not stop, and then it differs
	same_output "$boards/$1/$2.want" "$scratch/got" || return 1
	play "$1/lose_last" "$scratch/got"
	! same_output "$boards/$1/$2.want" "$scratch/got"
}

# With the wrong libc, a loss at the last move would look like a win, but not on every seed.
every_seed_is_won() {
	make_empty "$boards"
	for seed in 1 2 3 $seeds; do
		prepare_game "$seed/win"
		is_won "$seed" win || return 1
	done
}

# Prints the C library whose rand() lays the reference's mines.
find_libc() {
	build_reference "$work/known" || exit 1
	for libc in glibc msvc macos; do
		every_seed_is_won && echo "$libc" && return
	done
	stop "the reference, $reference, is not won by -answer, with any -libc.
It must have $rows rows, $cols columns and $mines mines (SIZE sets those), call srand(time(NULL)),
draw the row and then the column, and read \"1 x y\" lines with no menu. It must count rows and
columns from 1, flood through all eight neighbours, and end the program when the game ends."
}

# Takes the first reading of these files that -answer wins. If there is none, it stops with the reason for each.
choose_reference() {
	reference_path=$path reference_below=$below
	find_readings "$@"
	for reading in $readings; do
		reference_reading=$reading reference=$path$below$(describe_reading)
		libc=$(find_libc 2>>"$scratch/reasons") && return
	done
	cat "$scratch/reasons" >&2
	exit 1
}

# Each of these trials marks a mine and then opens it. If that ends the game, more moves make no difference.
mine_opens_after() {
	prepare_game "1/$1"
	prepare_game "1/$1_and_more"
	same_output "$boards/1/$1.want" "$boards/1/$1_and_more.want"
}

# Sets $marks_in_round to the number of marks that bring a cell back to hidden: 2 for "* ! *", 3 for "* ! ? *", or 0 if they
# stay on, as in the printed coursework. Four marks are tried in place of two, because some references let a ? open.
find_marks_in_round() {
	if mine_opens_after four_marks; then
		marks_in_round=2
	elif mine_opens_after three_marks; then
		marks_in_round=3
	else
		marks_in_round=0
		note "in the reference, a mine that is marked three or four times does not open, so no game needs a mark to come off"
	fi
}

# Sets $games. "letters" is played once, and last of all.
prepare_games() {
	games=$(list_games) || stop "the list of games could not be made"
	seed=${games%%/*}
	write_game "$seed/letters"
	if play "$seed/letters" "$boards/$seed/letters.want" && is_won "$seed" letters; then
		games="$games $seed/letters"
	else
		note "after a letter in place of a number, the reference is not won by -answer, so the game \"letters\" is left out"
	fi
	for game in $games; do
		prepare_game "$game"
	done
}
