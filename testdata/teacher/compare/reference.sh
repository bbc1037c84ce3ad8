# How compare.sh builds the reference, and finds out how it plays.

# Turns to the reference, as built in this folder.
# Call it only inside ( ), which keep a student's variables as they are.
use_reference() {
	place=$1 path=$reference_path below=$reference_below reading=$reference_reading
	program="the reference, $reference,"
}

stop_at_reference() {
	stop "no verdicts from here on, because the reference, $reference, fails: $problem"
}

build_reference() (
	use_reference "$1"
	header_folders >"$scratch/program/header_folders" || cannot_save
	with_sources build && return
	explain_build <"$place/errors" >&2
	blame_unreadable
	stop_at_reference
)

# play_reference GAME saves the output that is wanted. Once that is saved, it must come again.
play_reference() (
	use_reference "$work/known"
	saved_as=$boards/$1.want
	[ ! -f "$saved_as.stdout" ] || saved_as=$scratch/again
	play_right "$1" "$saved_as" || stop_at_reference
)

# is_over_after GAME COUNT sees whether the reference has ended the game after that many moves.
# Its words are not known. But once a game is over, other moves change nothing that it prints.
# So we go on with a mark, then the extra moves, and then the game again.
is_over_after() {
	extra_moves=$boards/${1%/*}/extra_moves
	{
		awk -v count="$2" 'NR <= count' "$boards/$1.moves"
		sed -n '1s/^1/2/p' "$extra_moves" # marks the cell that the first of them opens
		cat "$extra_moves" "$boards/$1.moves"
	} >"$boards/$1.trial.moves"
	play "$1.trial" "$scratch/got" # it may not stop, and then it differs
	same_output "$boards/$1.want" "$scratch/got"
}

# Sets $last_move to the number of the move that should end a game.
find_last_move() {
	if [ "${1#*/}" = win ]; then # it goes on after the key, with moves that should never be read
		last_move=$(($(wc -l <"$boards/${1%/*}/key")))
	else
		last_move=$(($(wc -l <"$boards/$1.moves") - $(wc -l <"$boards/${1%/*}/extra_moves")))
	fi
}

# Writes a game, saves what the reference prints, and sees whether it ends
# at its very last move. If that move opens a safe cell, the game is won.
reaches_ending() {
	write_game "$1"
	find_last_move "$1"
	if play_right "$1" "$boards/$1.want" && is_over_after "$1" "$last_move"; then
		is_over_after "$1" $((last_move - 1)) || return 0
	fi
	if [ "$shortened_pauses" = yes ]; then
		rm "$place/short_pauses" # it may have been late only because this game does not suit it
	fi
	return 1
}

# With the wrong libc, a loss at the last move would look like a win, but not on every seed.
every_seed_is_won() {
	make_empty "$boards"
	for seed in 1 2 3 $seeds; do
		reaches_ending "$seed/win" || return 1
	done
}

# Prints the C library whose rand() lays the reference's mines.
find_libc() {
	build_reference "$work/known" || exit 1
	for libc in glibc msvc macos; do
		if every_seed_is_won; then
			echo "$libc"
			return
		fi
		# If it crashed or never stopped on that seed, that is the reason to give.
		play_reference "$seed/win" || exit 1
	done
	stop "the reference, $reference, is not won by -answer, with any -libc.
It must have $rows rows, $cols columns and $mines mines (SIZE sets those), call srand(time(NULL)),
draw the row and then the column, and read \"1 x y\" lines with no menu. It must count rows and
columns from 1, flood through all eight neighbours, and end the program when the game ends.
Opening every safe cell must win, even if no mine is marked."
}

# Takes the first reading of these files that -answer wins. If there is none, it stops with the reason for each.
choose_reference() {
	reference_path=$path reference_below=$below
	find_readings "$@"
	for reading in $readings; do
		reference_reading=$reading reference=$path$below$(describe_reading)
		program="the reference, $reference,"
		if libc=$(find_libc 2>"$scratch/notes"); then
			cat "$scratch/notes" >&2
			return
		fi
		cat "$scratch/notes" >>"$scratch/reasons"
	done
	cat "$scratch/reasons" >&2
	exit 1
}

# Sets $marks_in_round to the number of marks that bring a cell back to hidden:
#
#   3   for * ! ? *
#   2   for * ! *
#   0   if marks stay on, as in the printed coursework
#
# 3 is tried first, as some references let a ? open. If no mark ever stops a move, 3 suits any round.
find_marks_in_round() {
	for marks_in_round in 3 2; do
		reaches_ending 1/round && return
	done
	marks_in_round=0
	seen="the reference is not won after safe cells are marked two or three times"
	note "$seen, so no game needs a mark to come off"
}

# Sets $marked_mine_opens.
try_marked_mine() {
	if [ "$mines" -gt 0 ] && reaches_ending 1/marked_mine; then
		marked_mine_opens=yes
	else
		marked_mine_opens=no
	fi
}

# Sets $marks_win, which is "yes" if the game ends when the mines are marked and nothing else is.
try_marking_every_mine() {
	write_game 1/all_marked
	play_reference 1/all_marked || exit 1
	if [ "$mines" -gt 0 ] && is_over_after 1/all_marked "$mines"; then
		marks_win=yes
	else
		marks_win=no
	fi
}

# Sees whether this whole game should cover the board, so that no cell is hidden. It must
# still be able to end from there: by taking a mark off, or else by opening a marked mine.
should_cover() {
	case ${1#*/} in
	whole_number) [ "$marks_in_round" != 0 ] ;;
	whole_mine) [ "$marks_in_round" = 0 ] && [ "$marked_mine_opens" = yes ] ;;
	*) false ;;
	esac
}

# The reference's rules for marks may spoil a whole game. Then it is drawn again: first
# without covering the board, and then with doubts about what a mark stops. See whole-game.awk.
prepare_whole_game() {
	for doubts in none mine mine,safe flood mine,flood mine,safe,flood; do
		if should_cover "$1"; then
			covers=yes
			reaches_ending "$1" && return
		fi
		covers=no
		reaches_ending "$1" && return
	done
	play_reference "$1" || exit 1
	seen="the reference was not seen to be won or lost at the last move"
	note "seed ${1%/*}, ${1#*/}: $seen, so a fault in that ending can pass"
}

# Sets $games. Those that are also played turn by turn come last, and "letters" is the very last.
prepare_games() {
	games=$(list_games) || stop "the list of games could not be made"
	first_seed=${games%%/*} turn_games=''
	for name in $played_in_turns; do
		turn_games="$turn_games $first_seed/$name"
	done
	for game in $games $turn_games; do
		[ ! -f "$boards/$game.want.stdout" ] || continue # every_seed_is_won has saved this one
		case ${game#*/} in
		whole_flood | whole_number | whole_mine) prepare_whole_game "$game" ;;
		*)
			write_game "$game"
			play_reference "$game" || exit 1
			;;
		esac
	done
	if reaches_ending "$first_seed/letters"; then
		turn_games="$turn_games $first_seed/letters"
	else
		seen="after a letter in place of a number, the reference is not won by -answer"
		note "$seen, so the game \"letters\" is left out"
	fi
	# shellcheck disable=SC2086 # it holds several games
	prepare_turns $turn_games
	games="$games $turn_games"
}
