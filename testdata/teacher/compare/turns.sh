# How compare.sh plays a game turn by turn, with take-turns.c. That is done for each game that has a file GAME.due.
# The file has a line for each move. Its second number is how many lines the reference prints before it reads that move.

# The limit for a whole game. It leaves room for slow replies, and a program that reaches it is not called late.
most_seconds_in_turns=$((4 * most_seconds))

# take_turns GAME OUTPUT MODE saves all that the program printed as OUTPUT.stdout.
# It sets $report, and after "late", $late_move is the move that had no reply.
take_turns() {
	export TURN_MODE="$3" DUE_FILE="$boards/$1.due" WAIT_SECONDS="$most_seconds"
	play "$1" "$2" "$work/take-turns.exe" "$most_seconds_in_turns"
	unset TURN_MODE
	read -r report late_move <"$2.stderr"
}

describe_late_reply() {
	if [ "$late_move" -eq 0 ]; then
		echo "the opening lines had not come when the first move was due"
	else
		echo "the reply to move $late_move had not come when the next move was due"
	fi
}

# replies_in_time GAME OUTPUT fails only if the program is late twice: through a pipe, and then at a terminal.
replies_in_time() {
	[ -f "$boards/$1.due" ] || return 0
	for mode in pipe terminal; do
		take_turns "$1" "$2" "$mode"
		[ "$report" = late ] || return 0
	done
	problem=$(describe_late_reply)
	return 1
}

# learn_turns GAME writes GAME.due, and GAME.screen with the lines that it counts.
# The reference must then pass its own test, with no doubt.
learn_turns() {
	take_turns "$1" "$scratch/turns" learn
	cp "$scratch/turns.stderr" "$boards/$1.due" || cannot_save
	cp "$scratch/turns.stdout" "$boards/$1.screen" || cannot_save
	# A reference with a clock may have played another game this time. The order of the two streams is not known.
	bytes_wanted=$(cat "$boards/$1.want.stdout" "$boards/$1.want.stderr" | wc -c)
	[ "$(wc -c <"$boards/$1.screen")" -eq "$bytes_wanted" ] || return 1
	for mode in pipe terminal; do
		take_turns "$1" "$scratch/turns" "$mode"
		[ "$report" = in_time ] || return 1
	done
}

# prepare_turns GAME... learns each of these games from the reference, or else none of them.
prepare_turns() {
	for game; do
		learn_turns "$game" && continue
		case $report in
		not_allowed) seen="this system does not allow it" ;;
		late) seen="the reference fails that test: seed ${game%/*}, ${game#*/}: $(describe_late_reply)" ;;
		*) seen="the reference was not seen to pass that test: seed ${game%/*}, ${game#*/}" ;;
		esac
		note "playing turn by turn is left out, because $seen"
		rm "$boards/${game%/*}"/*.due
		return
	done
}
