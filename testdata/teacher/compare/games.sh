# The games that compare.sh plays. A game is called SEED/NAME, and its moves are in $boards/SEED/NAME.moves.

boards=$work/boards
further_boards=7 # for each seed. With 40 boards of 9 by 9, under 1 run in 100 has no mine in a given corner.

# The games for each seed. Those that try one rule come first, because they tell a student most about a fault.
scripts='win lose marks repeat marked flood edges lose_first actions whole_flood whole_number whole_mine'

# These are played for the first seed only: through a pipe like the others, and then turn by turn.
played_in_turns='turns_win turns_lose wrong_mark'

# Each of these turns lists of cells, one "row column" a line, into moves.
opens() { sed 's/^/1 /' "$@"; }
flags() { sed 's/^/2 /' "$@"; }
unflags() { awk -v round="$marks_in_round" '{ print 2, $0; if (round == 3) print 2, $0 }' "$@"; }

# If marks stay on, a game that marks every mine and a safe cell can't end. So this prints the moves of its
# input, less those that mark the last cell of a list. On a board with no mine, it leaves out every mark.
spare_last_of() {
	if [ "$marks_in_round" != 0 ]; then
		cat
	elif [ "$mines" -eq 0 ]; then
		sed '/^2 /d'
	else
		sed "/^2 $(tail -n 1 "$1")\$/d"
	fi
}

# Does the same for the last mine. If a marked mine opens, there is no need: that can end the game.
spare_a_mine_if_needed() {
	if [ "$marked_mine_opens" = yes ]; then
		cat
	else
		spare_last_of all_mines
	fi
}

# print_moves SEED NAME uses the lists that write_board makes.
print_moves() {
	case $2 in
	win) # the moves after the end must be ignored
		awk -f "$teacher/compare/end-on-edge.awk" seed="$1" board key | opens
		opens all_cells
		;;
	lose) opens safe_cell mine key ;;
	marks)
		{
			flags all_mines
			unflags all_mines
			flags safe_cell
			unflags safe_cell
		} | spare_last_of safe_cell
		opens safe_cell
		flags safe_cell mine mine
		opens key
		;;
	repeat)
		sed "s/.*/$(cat safe_cell)/" all_cells | opens # as many times as there are cells
		opens key
		;;
	marked)
		{
			flags safe_cell mine
			opens safe_cell mine
			unflags safe_cell mine
			opens safe_cell mine
		} | spare_a_mine_if_needed
		;;
	flood)
		grep -vxF -f key all_cells | flags | spare_a_mine_if_needed
		opens key
		;;
	edges)
		opens off_board
		flags off_board
		opens key
		;;
	lose_first)
		awk -v mines="$mines" 'NR == int(mines / 2) + 1' all_mines | opens # not the mine that "lose" opens
		opens key
		;;
	actions)
		for action in 3 0 -1; do
			sed "s/^/$action /" safe_cell mine
		done
		opens key
		;;
	whole_flood | whole_number | whole_mine)
		awk -f "$teacher/compare/whole-game.awk" seed="$1" ending="${2#whole_}" marks_win="$marks_win" \
			marks_in_round="$marks_in_round" doubts="$doubts" covers="$covers" board key
		;;
	turns_win) # refusals of each kind, a mark that comes off, and a win
		head -n 1 off_board | opens
		sed 's/^/-1 /' safe_cell
		{
			flags safe_cell
			unflags safe_cell
		} | spare_last_of safe_cell
		opens safe_cell safe_cell
		flags safe_cell
		opens key
		;;
	turns_lose)
		flags safe_cell mine | spare_a_mine_if_needed
		opens all_mines key
		;;
	wrong_mark) # for references that are won by marking the mines and nothing else
		{
			flags safe_cell
			unflags safe_cell
			flags safe_cell all_mines
			unflags safe_cell
		} | spare_last_of safe_cell
		tail -n 1 all_mines | flags # a limit on marks may have refused this one
		opens key
		;;
	letters) # a program that keeps an earlier number in place of a letter opens a mine
		# The space before "a" keeps a reference from refusing that line at its first byte: see take-turns.c.
		awk '{ print 1, 0, $2; print 1, $1, "a"; print 1, "a", $2; print " a", $1, $2; exit }' mine safe_cell
		opens key
		;;
	# Only the reference plays these, to show its rules for marks.
	round)
		for list in safe_cell flooded_cell; do # one at a time, as the limit on marks may be 1
			flags "$list"
			unflags "$list"
		done
		opens key
		;;
	marked_mine)
		flags mine
		opens mine
		;;
	all_marked)
		flags all_mines
		opens key # in case that does not end the game
		;;
	esac
}

# Makes the folder for a seed, and writes the lists of its cells there.
write_board() (
	mkdir "$boards/$1" || exit
	cd -P "$boards/$1" || exit
	minesweeper -seed "$1" -libc "$libc" -answer | sed -n 's/^1 //p' >key # the cells that win
	minesweeper -seed "$1" -libc "$libc" -dump | grep -v '^#' >dump
	awk '{ for (y = 1; y <= length($0); y++) print NR, y, substr($0, y, 1) }' dump >board
	sed 's/ .$//' board >all_cells
	sed -n 's/ [*]$//p' board >all_mines
	head -n 1 key >safe_cell
	head -n 1 all_mines >mine
	grep -m 1 -vxF -f key -f all_mines all_cells >flooded_cell # one that only a flood opens, if there is any
	awk 'END { print 0, 1; print $1 + 1, 1; print 1, 0; print 1, $2 + 1 }' all_cells >off_board

	# Few programs stop at the end of their input. So after every game
	# come extra moves, which open the mines through any marks.
	grep . all_mines >last_cells || cp all_cells last_cells # a board with no mine can only be won
	{
		opens last_cells
		flags last_cells
		opens last_cells
		flags last_cells
		opens last_cells
	} >extra_moves
	[ -s key ] && [ -s extra_moves ]
)

write_game() {
	game_seed=${1%/*} game_name=${1#*/}
	if [ ! -d "$boards/$game_seed" ]; then
		write_board "$game_seed" || stop "the moves for seed $game_seed could not be made"
	fi
	errors=$(cd -P "$boards/$game_seed" && print_moves "$game_seed" "$game_name" 2>&1 >"$boards/$1.moves")
	if [ -n "$errors" ]; then
		stop "the moves for the game $game_name could not be made: $errors"
	elif [ ! -s "$boards/$1.moves" ]; then
		stop "the game $game_name is named in compare/games.sh, but print_moves has no moves for it"
	fi
	cat "$boards/$game_seed/extra_moves" >>"$boards/$1.moves" || cannot_save
}

# Lists the games of each seed, and then those of the further boards. These get only "win", which shows every number.
list_games() {
	for seed in $seeds; do
		echo "$scripts" | awk -v seed="$seed" '{ for (i = 1; i <= NF; i++) print seed "/" $i }'
	done
	for seed in $seeds; do
		awk -v seed="$seed" -v boards="$further_boards" 'BEGIN {
			for (i = 1; i <= boards; i++) {
				seed = (seed + 1) * 48271 % 2147483647
				print seed "/win"
			}
		}'
	done
}
