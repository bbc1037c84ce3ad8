# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# The games that compare.sh plays. Each is a script of moves, in the folder $work/seed-SEED.

# Nine try one rule each. They come first, because their names tell a student most about a fault.
scripts='win lose marks repeat marked flood edges lose_first actions whole_flood whole_number whole_mine'

# Each of these turns lists of cells, one "row column" a line, into moves.
opens() { sed 's/^/1 /' "$@"; }
flags() { sed 's/^/2 /' "$@"; }

# write_trials SEED LIBC lists the board's cells, and writes the scripts that find out how the reference plays.
write_trials() (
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

	opens key >answer
	opens key all_cells >win # the moves after the end must be ignored
	{ sed '$d' key; cat mine; } | opens >lose_last
	{ flags mine mine; opens mine key; } >unmark_then_win
	{ flags mine mine; opens mine all_mines key; } >unmark_then_lose
)

# leave_unmarked CELL SCRIPT takes every mark on that cell out of a script.
leave_unmarked() {
	grep -vx "2 $1" "$2" >shorter && mv shorter "$2"
}

# write_scripts SEED writes the other games, once $marks_come_off is known.
write_scripts() (
	cd -P "$work/seed-$1" || exit
	opens safe_cell mine key >lose
	{ flags all_mines all_mines safe_cell safe_cell; opens safe_cell; flags safe_cell; opens key; } >marks
	{ sed "s/.*/$(cat safe_cell)/" all_cells | opens; opens key; } >repeat
	{ flags safe_cell mine; opens safe_cell mine; flags safe_cell mine; opens safe_cell mine; } >marked
	{ grep -vxF -f key all_cells | flags; opens key; } >flood
	{ opens off_board; flags off_board; opens key; } >edges
	opens mine key >lose_first
	{ sed 's/^/3 /' safe_cell mine; sed 's/^/0 /' safe_cell mine; opens key; } >actions
	for ending in flood number mine; do
		awk -v seed="$1" -v marks_come_off="$marks_come_off" -v ending="$ending" \
			-f "$teacher/compare/whole-game.awk" board key >"whole_$ending" || exit
	done

	# If marks stay on, a game with all of its mines and a safe cell marked can never end.
	if [ "$marks_come_off" = 0 ]; then
		leave_unmarked "$(cat safe_cell)" marks || exit
		leave_unmarked "$(tail -n 1 all_mines)" marked || exit
		leave_unmarked "$(tail -n 1 all_mines)" flood || exit
	fi

	# Few programs stop at the end of their input. So each script ends by opening a mine, marked or not.
	for script in $scripts; do
		{ opens all_mines; flags all_mines; opens all_mines; } >>"$script" || exit
	done
)
