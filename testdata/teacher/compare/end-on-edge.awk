# Prints the cells of the key, with one that lies on an edge moved to the end. A test for
# a win that overlooks an edge goes wrong only if all that is left to open lies on that edge.
#
# It reads "board" and "key", as whole-game.awk does. The variable "seed" chooses the edge.

FILENAME == "board" {
	rows = $1
	cols = $2
	is_mine[$1, $2] = ($3 == "*")
}

# No flood opens a number that is in the key, and opening it opens nothing else.
FILENAME == "key" {
	key[++cells] = $0
	if (!is_number($1, $2)) next
	if ($1 == 1) number_on[1] = $0
	if ($2 == 1) number_on[2] = $0
	if ($1 == rows) number_on[3] = $0
	if ($2 == cols) number_on[4] = $0
}

END {
	for (edge = 1; edge <= 4; edge++) {
		if (edge in number_on) choice[choices++] = number_on[edge]
	}
	if (choices > 0) last_cell = choice[seed % choices]
	for (i = 1; i <= cells; i++) {
		if (key[i] != last_cell) print key[i]
	}
	if (choices > 0) print last_cell
}

function is_number(row, col,    x, y) {
	for (x = row - 1; x <= row + 1; x++) {
		for (y = col - 1; y <= col + 1; y++) {
			if (is_mine[x, y]) return 1
		}
	}
	return 0
}
