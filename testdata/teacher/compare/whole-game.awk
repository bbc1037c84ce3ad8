# Prints the moves of one whole game, played as a person might. Every cell is visited once, in an
# order drawn from the seed, and stray moves come in between. Many of those are refused.
#
# It reads two files: "board" has lines such as "2 7 *", and "key" lists the cells that win.
# It needs these variables:
#
#   seed             decides the order of the moves
#   marks_in_round   is 3, 2 or 0: see reference.sh
#   marks_win        is "yes" if marking the mines, and nothing else, wins. Then one mine is left unmarked.
#   doubts           names what a mark may fail to stop: "mine" (a move on a mine),
#                    "safe" (a move on a safe cell) and "flood"
#   covers           is "yes" if every cell is to be open or marked, just before the end
#   ending           is how the game should end
#
# There are three endings:
#
#   flood    won by opening a zero, with some of the mines marked
#   number   won by opening a number, with all of the mines marked, unless that would win
#   mine     lost, with a wrong mark on the last safe cell

FILENAME == "board" {
	rows = $1
	cols = $2
	order[++cells] = $1 " " $2
	shows[$1 " " $2] = "hidden"
	if ($3 == "*") {
		is_mine[$1 " " $2] = 1
		last_mine = $1 " " $2
	}
}

FILENAME == "key" { in_key[$0] = 1 }

END {
	if (last_mine == "") ending = "flood" # a board with no mine has no other
	OPEN = 1
	MARK = 2
	state = (seed + index("flood number mine", ending)) % 2147483646 + 1 # each ending has an order of its own
	shuffle()
	plan_the_ending()
	for (i = 1; i <= 10; i++) mark_and_think_again(any_cell()) # for the floods to meet
	for (i = 1; i <= cells; i++) {
		if (!kept_back[order[i]]) visit(order[i])
		if (draw(cells) < 15) wander(any_cell()) # about 15 times a game, at any size
	}
	play_the_ending()
}

# Returns a number from 0 to n - 1. awk's own rand() is not the same in every awk.
function draw(n) {
	state = state * 48271 % 2147483647
	return state % n
}

function shuffle(    i, other, cell) {
	for (i = cells; i > 1; i--) {
		other = 1 + draw(i)
		cell = order[i]
		order[i] = order[other]
		order[other] = cell
	}
}

# ---- The rules. A cell is its row and its column, such as "2 7". Off the board, it shows "". ----

# Numbers the cell and its neighbours from 0 to 8, row by row, and returns number n.
function around(cell, n,    at) {
	split(cell, at, " ")
	return (at[1] - 1 + int(n / 3)) " " (at[2] - 1 + n % 3)
}

function is_zero(cell,    n) {
	for (n = 0; n < 9; n++) {
		if (is_mine[around(cell, n)]) return 0
	}
	return 1
}

# The cells of a flood wait in a list, because mawk can't recurse as deep as a large board needs.
function open_cell(cell,    waiting, count, n) {
	waiting[++count] = cell
	while (count > 0) {
		cell = waiting[count--]
		if (shows[cell] != "hidden") continue
		shows[cell] = "open"
		if (!is_zero(cell)) continue
		for (n = 0; n < 9; n++) waiting[++count] = around(cell, n)
	}
}

function play(action, cell) {
	print action, cell
	if (action == OPEN) open_cell(cell)
	else if (shows[cell] == "hidden") shows[cell] = "marked"
	else if (shows[cell] == "marked" && marks_in_round == 3) shows[cell] = "unsure"
	else if (shows[cell] ~ /marked|unsure/ && marks_in_round > 0) shows[cell] = "hidden"
}

# ---- The middle of the game. ----

# Opens a safe cell, even if it was marked. A mine may be marked.
function visit(cell) {
	if (is_mine[cell]) {
		if (shows[cell] == "hidden" && draw(2) == 0) play(MARK, cell)
		return
	}
	while (shows[cell] ~ /marked|unsure/) {
		play(MARK, cell)
		stray(OPEN, around(cell, draw(9)))
	}
	if (shows[cell] == "hidden") play(OPEN, cell)
}

# Returns a cell of the board, or one up to two steps off it.
function any_cell(    row) {
	row = draw(rows + 4) - 1
	return row " " (draw(cols + 4) - 1)
}

# Gives the move that marks a cell once, twice or three times.
function mark_and_think_again(cell,    times) {
	for (times = 1 + draw(3); times > 0; times--) stray(MARK, cell)
}

# Makes three stray moves. Two are on this cell, and one is near it.
function wander(cell,    action) {
	stray(1 + draw(2), cell)
	stray(1 + draw(2), cell)
	action = 1 + draw(2)
	stray(action, around(cell, draw(9)))
}

# Plays a move, unless it could spoil the ending.
function stray(action, cell) {
	if (kept_back[cell]) return
	if (action == OPEN && !may_open(cell)) return
	if (action == MARK && !may_mark(cell)) return
	play(action, cell)
}

# Only a game to be lost tries to open a marked mine.
function may_open(cell) {
	if (!is_mine[cell]) return 1
	return shows[cell] == "marked" && ending == "mine" && doubts !~ /mine/
}

function may_mark(cell) {
	if (!is_mine[cell] && shows[cell] == "hidden") return marks_in_round > 0 && doubts !~ /safe/
	# In a game to be won on a number, a marked mine must stay as ! and not go on to ?.
	if (is_mine[cell] && shows[cell] == "marked") return marks_in_round != 3 || ending != "number"
	return 1
}

# ---- The ending. ----

# Chooses last_cell, and keeps back all that it would open. In a game to be lost, a mark keeps it hidden.
function plan_the_ending(    i) {
	last_cell = choose_last_cell()
	if (ending != "mine" || doubts ~ /flood/) open_cell(last_cell) # only to see how far it floods
	for (i = 1; i <= cells; i++) {
		kept_back[order[i]] = (shows[order[i]] == "open" || order[i] == last_cell)
		shows[order[i]] = "hidden"
	}
	if (marks_win == "yes") {
		spared_mine = last_mine
		kept_back[spared_mine] = 1
	}
	if (ending == "mine") {
		play(MARK, last_cell)
		# If marks stay on, this is the game's only chance to open a marked safe cell.
		if (marks_in_round == 0 && doubts !~ /safe/) play(OPEN, last_cell)
		kept_back[last_mine] = 1
	}
}

# No flood opens a cell of the key but its own.
# On a board that lacks the kind that is wanted, any cell of the key will do.
function choose_last_cell(    i, cell, other_kind) {
	for (i = 1; i <= cells; i++) {
		cell = order[i]
		if (ending == "mine" && doubts !~ /flood/ && !is_mine[cell]) return cell
		if (!in_key[cell]) continue
		if (is_zero(cell) == (ending == "flood")) return cell
		other_kind = cell
	}
	return other_kind
}

function mark_unless_spared(cell) {
	if (shows[cell] == "hidden" && cell != spared_mine) play(MARK, cell)
}

function take_mark_off(cell) {
	while (marks_in_round > 0 && shows[cell] != "hidden") play(MARK, cell)
}

function mark_hidden_mines(    i) {
	for (i = 1; i <= cells; i++) {
		if (is_mine[order[i]]) mark_unless_spared(order[i])
	}
}

# Leaves no cell hidden, with a mark on a safe one. That is not a win.
function cover_the_board(    i) {
	for (i = 1; i <= cells; i++) mark_unless_spared(order[i])
	if (spared_mine != "") { # it may have a mark only while a wrong one stands
		play(MARK, spared_mine)
		take_mark_off(spared_mine)
	}
}

function play_the_ending(    final_cell) {
	final_cell = (ending == "mine") ? last_mine : last_cell
	if (ending == "number") mark_hidden_mines()
	# If marks stay on and there is only one mine, no other game tries to open it while it is marked.
	if (ending == "number" && marks_in_round == 0 && doubts !~ /mine/ && spared_mine == "") play(OPEN, last_mine)
	if (covers == "yes") cover_the_board()
	take_mark_off(final_cell)
	play(OPEN, final_cell)
}
