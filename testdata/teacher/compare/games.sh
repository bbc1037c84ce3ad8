# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# The games that compare.sh plays. Each is a script of moves.

scripts='win lose marks repeat marked flood edges lose_first actions'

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
