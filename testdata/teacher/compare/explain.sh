# How compare.sh shows a student what went wrong in a game.

# spell_out WIDTH START_IS_CUT prints its input so that every byte can be seen. It
# goes through od because some awks lose the rest of a line at a NUL.
spell_out() {
	cut -b "1-$(($1 + 10))" | od -An -v -tx1 |
		awk -v width="$1" -v start_is_cut="$2" -f "$teacher/compare/spell-out.awk"
}

# count_moves_read GAME STREAM BYTES prints how many moves the program
# has read when it has printed that much: see count-moves.c.
count_moves_read() (
	export MOVES_FILE="$boards/$1.moves" STOP_STREAM="$2" STOP_AFTER="$3"
	play "$1" "$scratch/counted" "$work/count-moves.exe"
	cat "$scratch/counted.stdout"
)

# find_move GAME STREAM BYTES prints the number of the move that the program
# had come to at the next byte after that many, if that is known exactly.
find_move() {
	at_first_byte=$(count_moves_read "$1" stdout 0) || exit 1
	# If it has read more than one move before it prints anything, it holds its output back.
	if [ "$at_first_byte" = 0 ] || [ "$at_first_byte" = 1 ]; then
		count_moves_read "$@"
	fi
}

find_reference_move() (
	use_reference "$work/known"
	find_move "$@"
)

# name_move GAME WHO MOVE says when a program came to the byte that differs, unless MOVE is empty.
name_move() {
	[ -n "$3" ] || return 0
	if [ "$3" -eq 0 ]; then
		echo "$2 came to that byte before the first move."
	else
		move_text=$(sed -n "$3p" "$boards/$1.moves")
		printf '%s\n' "$2 came to that byte in reply to move $3, \"$move_text\"."
	fi
}

# name_moves GAME names each program's move, and says what follows if one is unknown or they differ.
name_moves() {
	reference_move=$(find_reference_move "$1" "$stream" "$bytes_before") || exit 1
	own_move=$(find_move "$1" "$stream" "$bytes_before") || exit 1
	name_move "$1" "The reference" "$reference_move"
	name_move "$1" "This program" "$own_move"
	if [ -z "$own_move" ]; then
		echo "It is not known which move this program had come to."
		if [ "${reference_move:-0}" -gt 0 ]; then
			echo "So the fault may be at an earlier move than the one above."
		fi
	elif [ -z "$reference_move" ]; then
		return
	elif [ "$own_move" -gt "$reference_move" ]; then
		echo "So this program printed too little before it read the next move, or should have ended."
	elif [ "$own_move" -lt "$reference_move" ]; then
		echo "So this program printed too much before it read the next move, or stopped too soon."
	fi
}

# number_lines FIRST numbers the lines of its input. The quotes show any spaces at their ends.
number_lines() {
	awk -v first="$1" '{ printf "%6d \"%s\"\n", first + NR - 1, $0 }'
}

# show_lines WHO OUTPUT shows three lines from $line on.
show_lines() {
	echo "$1 printed:"
	skipped=$((byte > 150 ? byte - 100 : 0)) # a long line is shown from 100 bytes before the difference
	{ echo '<end of output>' | cat "$2.$stream" - | tail -n "+$line" | head -n 3; } 2>/dev/null |
		tail -c "+$((skipped + 1))" | spell_out 200 "$((skipped > 0))" | number_lines "$line"
}

# show_early_end GAME GOT shows the last line of a program that ended where the reference played on.
# The first lines that differ may be only the start of its ending, such as the mines before "You win".
show_early_end() {
	# Blank lines at the end are passed over.
	last_line=$(tr -d ' \t\r\000' <"$2.stdout" | awk '$0 != "" { last = NR } END { print last }')
	[ -n "$last_line" ] || return 0
	own_bytes=$(($(wc -c <"$2.stdout")))
	reference_bytes=$(($(wc -c <"$boards/$1.want.stdout")))
	own_move=$(find_move "$1" stdout $((own_bytes - 1))) || exit 1
	reference_move=$(find_reference_move "$1" stdout $((reference_bytes - 1))) || exit 1
	if [ -n "$own_move" ] && [ -n "$reference_move" ]; then
		[ "$own_move" -lt "$reference_move" ] || return 0
		printf '\n%s\n' "The reference played on after this program's last line, which is:"
	else
		[ "$own_bytes" -lt "$reference_bytes" ] || return 0
		printf '\n%s\n' "This program printed less than the reference. Its last line is:"
	fi
	{ tail -n "+$last_line" "$2.stdout" | head -n 1; } 2>/dev/null | spell_out 200 0 | number_lines "$last_line"
}

show_from_first_line() {
	tail -n "+$first_line" | spell_out 200 0 | number_lines "$first_line"
}

# explain_missing_reply GAME GOT shows the reply to $late_move, and how much of it came.
explain_missing_reply() {
	screen=$boards/$1.screen when="before the first move"
	first_line=$(($(first_bytes "$(bytes_due "$1" "$late_move")" "$screen" | wc -l) + 1))
	if [ "$late_move" -gt 0 ]; then
		when="in reply to move $late_move, \"$(sed -n "${late_move}p" "$boards/$1.moves")\""
	fi
	echo
	echo "With all the moves in a pipe, this program printed the right lines. Then it was played turn by turn."
	case $(sed -n "$((late_move + 1))p" "$boards/$1.due") in
	*start) echo "At least the start of this was due $when:" ;;
	*) echo "This was due $when:" ;;
	esac
	first_bytes "$(bytes_due "$1" $((late_move + 1)))" "$screen" | show_from_first_line
	if [ "$report" = ended ]; then
		echo "This program printed:"
		echo '<end of output>' | cat "$2.turns.stdout" - | show_from_first_line
		echo "Then it ended. Look for a read that does not wait for a move, as when stdin is left non-blocking."
	else
		echo "After $most_seconds seconds, this program had printed:"
		echo '<no more yet>' | cat "$2.turns.stdout" - | show_from_first_line
		printf '%s\n' "It was waiting for more input. These are the usual things to look for:" \
			'  - a scanf format that ends in \n or a space' \
			"  - a read that comes before the print" \
			"  - a buffer that is not flushed"
	fi
}

# describe_game NAME makes a sentence of the game's row in the manual.
describe_game() {
	sed -n "s/^| *\`\($1\)\` *| *\(.*[^ ]\) *|\$/The game \"\1\" \2./p" "$teacher/README.md"
}

# explain_game GAME GOT is for the program in $place, whose output was GOT.
explain_game() (
	case $problem in
	*'dies of the signal'*) printf '%s\n\n' "That is a crash: the system stopped this program while it was running." ;;
	esac
	describe_game "${1#*/}"
	echo "The reference's board, with * for a mine:"
	cat "$boards/${1%/*}/dump"
	if ! same_output "$boards/$1.want" "$2"; then
		bytes_before=$(($(wc -c <"$scratch/common")))
		byte=$(($(tail -n "+$line" "$scratch/common" | wc -c) + 1))
		printf '\nLine %s of %s differs at its byte %s.\n' "$line" "$stream" "$byte"
		name_moves "$1"
		printf '\nHere is that line, and the next two. They may go on into the replies to later moves.\n'
		show_lines "The reference" "$boards/$1.want"
		show_lines "This program" "$2"
		if ended_by_itself "$2"; then
			show_early_end "$1" "$2"
		fi
	fi
	if [ -n "$late_move" ]; then
		explain_missing_reply "$1" "$2"
	fi
	if [ -f "$place/short_pauses" ]; then
		printf '\n%s\n' "This program had been late after a pause in one of its threads."
		echo "So in this game, such pauses were 1,000 times shorter."
	fi
	if [ -s "$2.stderr" ]; then
		printf '\nOn stderr, this program printed:\n'
		show_start error <"$2.stderr" | spell_out 310 0
	fi
	echo
)

# explain_how_to_replay GAME LATE_MOVE is told which move had no reply in time, if that was the fault.
explain_how_to_replay() {
	echo "To play this game again, build the program with srand(${1%/*}) in place of srand(time(NULL))."
	case $libc in
	glibc) system=Linux ;;
	msvc) system=Windows ;;
	macos) system=macOS ;;
	esac
	echo "On $system, it should then lay the reference's board. If it lays other mines, the fault is in laying them."
	echo "Other systems have another rand(), so there you must set the mines by hand."
	if [ -z "$2" ]; then
		echo "Save the moves below as moves.txt, and run: cat moves.txt | ./your-program"
		printf '%s\n\n' "Each line is one move. Those after the end of the game should never be read."
		cat "$boards/$1.moves"
		return
	fi
	echo "Play it at a keyboard. A pipe will not show this fault, because there the next move is always waiting."
	should="What was due should appear, and the program should not end early."
	if [ "$2" -eq 0 ]; then
		echo "Start the program, and type nothing. $should"
	else
		echo "Type the moves below, and press Enter after each."
		printf '%s\n\n' "After the last one, type nothing more. $should"
		head -n "$2" "$boards/$1.moves"
	fi
}
