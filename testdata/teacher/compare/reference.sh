# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# How compare.sh builds the reference, and finds out how it plays.

# Builds the reference in a folder. The ( ) keep a student's variables as they are.
build_reference() (
	place=$1 path=$reference_path below=$reference_below reading=$reference_reading
	header_folders >"$scratch/program/header_folders" || cannot_save
	with_sources build && return
	explain_build <"$place/errors" >&2
	blame_unreadable
	stop "no verdicts from here on, because the reference, $reference, fails: $problem"
)

# play_reference SEED SCRIPT saves the output that is wanted. Once that is saved, it must come again.
play_reference() (
	place=$work/known moves=$work/seed-$1/$2
	saved_as=$moves.want
	[ ! -f "$moves.want.stdout" ] || saved_as=$scratch/again
	play "$1" "$moves" "$saved_as" && did_not_crash && same_output "$moves.want" "$saved_as" && return
	stop "no verdicts from here on, because the reference, $reference, fails: seed $1, $2: $problem"
)

# The reference's words are not known. So the answer counts as winning if the
# game ends at its very last move: more moves after it change nothing, and a mine
# in its place does. With the wrong libc that move could lose, but not on every seed.
is_won_with() {
	for seed in 1 2 3 $seeds; do
		write_trials "$seed" "$1" || stop "the moves for seed $seed could not be made"
		play_reference "$seed" win || exit 1
		play "$seed" "$work/seed-$seed/answer" "$scratch/got" # with the wrong libc it may not stop, and then it differs
		same_output "$work/seed-$seed/win.want" "$scratch/got" || return 1
		play "$seed" "$work/seed-$seed/lose_last" "$scratch/got"
		! same_output "$work/seed-$seed/win.want" "$scratch/got" || return 1
	done
}

# In the coursework as it is printed, "2 x y" never takes a mark off. Both trials mark a mine
# twice and then open it. If that ends the game, the moves after it make no difference.
find_whether_marks_come_off() {
	play_reference 1 unmark_then_win && play_reference 1 unmark_then_lose || exit 1
	marks_come_off=1
	same_output "$work/seed-1/unmark_then_win.want" "$work/seed-1/unmark_then_lose.want" && return
	marks_come_off=0
	note "in the reference, a mine that is marked twice does not open, so no game needs a mark to come off"
}

reference_is_won() {
	build_reference "$work/known" || exit 1
	is_won_with glibc || is_won_with msvc || is_won_with macos || stop "the reference, $reference, is not won by -answer, with any -libc.
It must have $rows rows, $cols columns and $mines mines (SIZE sets those), call srand(time(NULL)),
draw the row and then the column, and read \"1 x y\" lines with no menu."
}

# Takes the first reading of these files that -answer wins. If there is none, it stops with the reason for each.
choose_reference() {
	find_readings "$@"
	reasons=''
	for reading in $readings; do
		which_headers=$(describe_reading)
		reference_reading=$reading reference=$path$below$which_headers
		reason=$(reference_is_won 2>&1) && return
		reasons=$(printf '%s\n' ${reasons:+"$reasons"} "$reason")
	done
	printf '%s\n' "$reasons" >&2
	exit 1
}
