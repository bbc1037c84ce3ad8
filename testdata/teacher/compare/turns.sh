# How compare.sh plays a game turn by turn, with take-turns.c. That is done for each game that has a file GAME.due.
#
# The file has a line for each move. Its first number is how many symbols the reference shows before it reads that
# move. A program must show as many, or it is late. The second is where they end in GAME.screen, in bytes.
# A last line, which ends in "start", asks for one symbol of the reply that ends the game.

# The limit for a whole game. It leaves room for slow replies, and a program that reaches it is not called late.
most_seconds_in_turns=$((4 * most_seconds))

# take_turns GAME OUTPUT MODE saves all that the program printed as OUTPUT.stdout.
# It sets $report, and after "late" or "ended", $late_move is the last move that was given.
take_turns() {
	export TURN_MODE="$3" DUE_FILE="$boards/$1.due" WAIT_SECONDS="$most_seconds"
	play "$1" "$2" "$work/take-turns.exe" "$most_seconds_in_turns"
	unset TURN_MODE
	read -r report late_move <"$2.stderr"
}

# bytes_due GAME MOVE prints how many bytes the reference has printed when it reads that move.
bytes_due() {
	awk -v move="$2" 'NR == move { bytes = $2 } END { print bytes + 0 }' "$boards/$1.due"
}

# ---- Testing a program. ----

describe_missing_reply() {
	case "$report $late_move" in
	'late 0') echo "the opening lines had not come when the first move was due" ;;
	'ended 0') echo "the program ended before the first move" ;;
	late*) echo "the reply to move $late_move had not come when the next move was due" ;;
	ended*) echo "the program ended after move $late_move, with a reply still missing" ;;
	esac
}

# A program that pauses in a thread may have a clock there, which ends the game.
reply_was_missing() {
	case $report in
	late) true ;;
	ended) [ ! -f "$place/paused" ] && [ ! -f "$place/short_pauses" ] ;;
	*) false ;;
	esac
}

describe_doubt() {
	if [ "$status" = late ]; then
		echo "ran out of its $most_seconds_in_turns seconds"
	else
		echo "had no clear result"
	fi
}

# Only a program's first such game is named.
note_doubt() {
	[ ! -f "$place/doubted" ] || return 0
	true >"$place/doubted" || cannot_save
	note "seed ${1%/*}, ${1#*/}: playing $program turn by turn $(describe_doubt), so a late reply can pass"
}

# replies_in_time GAME OUTPUT fails only if a reply is missing twice: through a pipe, and then at a terminal.
replies_in_time() {
	[ -s "$boards/$1.due" ] || return 0
	for mode in pipe terminal; do
		take_turns "$1" "$2" "$mode"
		reply_was_missing && continue
		[ "$report" = in_time ] || note_doubt "$1"
		return 0
	done
	problem=$(describe_missing_reply)
	return 1
}

# ---- Learning from the reference. ----

# Prints what was learnt, up to the move that ends the game. Of the reply
# to that, only the start is due, since a program may wait for Enter before its farewell.
due_until_the_end() {
	last_move=$(($(wc -l <"$scratch/turns.stderr") - 1))
	while [ "$last_move" -gt 1 ] && is_over_after "$1" $((last_move - 1)); do
		last_move=$((last_move - 1))
	done
	awk -v last="$last_move" '
		NR <= last                   { print; shown = $1 }
		NR == last + 1 && $1 > shown { print shown + 1, $2, "start" }
	' "$scratch/turns.stderr"
}

# stop_short GAME MOVE REASON ends a game's test before the reply to that move.
stop_short() {
	awk -v move="$2" 'NR <= move' "$boards/$1.due" >"$scratch/due" || cannot_save
	cp "$scratch/due" "$boards/$1.due" || cannot_save
	where="move $2"
	[ "$2" -gt 0 ] || where="the start"
	echo "$3|$where of ${1#*/}" >>"$scratch/stops" || cannot_save
}

# After the job "learn", this writes GAME.screen and GAME.due. It keeps as much of the test as the reference passes.
keep_turns() {
	cp "$scratch/turns.stdout" "$boards/$1.screen" || cannot_save
	true >"$boards/$1.due" || cannot_save
	# A reference with a clock may have played another game this time. The order of the two streams is not known.
	bytes_wanted=$(cat "$boards/$1.want.stdout" "$boards/$1.want.stderr" | wc -c)
	if [ "$status" = late ] || [ "$(wc -c <"$boards/$1.screen")" -ne "$bytes_wanted" ]; then
		stop_short "$1" 0 "the reference's own try $(describe_doubt)"
		return
	fi
	due_until_the_end "$1" >"$boards/$1.due" || cannot_save
	if [ "$(bytes_due "$1" "$last_move")" -eq 0 ]; then
		stop_short "$1" 0 "the reference was seen to show nothing before its last move"
		return
	fi
	take_turns "$1" "$scratch/turns" pipe
	case $report in
	in_time) ;;
	late) stop_short "$1" "$late_move" "there the reference printed more once it had begun to read the next move" ;;
	*) stop_short "$1" 0 "the reference's own try $(describe_doubt)" ;;
	esac
}

# prepare_turns GAME... learns these games from the reference. Stderr gets one line for each reason to stop short.
prepare_turns() {
	true >"$scratch/stops" || cannot_save
	for game; do
		take_turns "$game" "$scratch/turns" learn
		if [ "$report" = not_allowed ]; then
			note "playing turn by turn is left out, because this system does not allow it"
			return
		fi
		keep_turns "$game"
	done
	cut -d '|' -f 1 "$scratch/stops" | sort -u | while read -r reason; do
		stops=$(awk -F '|' -v reason="$reason" '$1 == reason { printf "%s, ", $2 }' "$scratch/stops")
		note "playing turn by turn stops at ${stops}because $reason. From there on, a late reply can pass"
	done
}
