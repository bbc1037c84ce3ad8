# How compare.sh shows a student what went wrong in a game.

# spell_out WIDTH START_IS_CUT prints its input so that every byte can be seen. It
# goes through od because some awks lose the rest of a line at a NUL.
spell_out() {
	cut -b "1-$(($1 + 10))" | od -An -v -tx1 | awk -v width="$1" -v start_is_cut="$2" -f "$teacher/compare/spell-out.awk"
}

# count_moves_read GAME STREAM BYTES stops the program when it has printed that much: see count-moves.c.
# It sets $moves_read, or fails if that is not known. Call it only inside ( ), or later games would be stopped too.
count_moves_read() {
	export STOP_STREAM="$2" STOP_AFTER="$3"
	play "$1" "$scratch/stopped"
	[ -s "$place/run/unread_moves" ] || return 1
	moves_read=$(($(wc -l <"$boards/$1.moves") - $(cat "$place/run/unread_moves")))
}

# name_move GAME prints which move the program had come to at the byte that differs, if that is known exactly.
name_move() {
	count_moves_read "$1" stdout 0 && [ "$moves_read" -le 1 ] || return 0 # more means that it holds its output back
	count_moves_read "$1" "$stream" "$bytes_before" || return 0
	case $moves_read in
	0) printf ', before the first move' ;;
	*) printf ', in reply to move %s, "%s"' "$moves_read" "$(sed -n "${moves_read}p" "$boards/$1.moves")" ;;
	esac
}

# show_lines WHO GAME OUTPUT shows three lines from $line on. The quotes show any spaces at their ends.
show_lines() {
	printf '%s printed' "$1"
	name_move "$2"
	echo :
	skipped=$((byte > 150 ? byte - 100 : 0)) # a long line is shown from 100 bytes before the difference
	{ echo '<end of output>' | cat "$3.$stream" - | tail -n "+$line" | head -n 3; } 2>/dev/null |
		tail -c "+$((skipped + 1))" | spell_out 200 "$((skipped > 0))" |
		awk -v first="$line" '{ printf "%6d \"%s\"\n", first + NR - 1, $0 }'
}

# explain_game GAME GOT is for the program in $place, whose output was GOT.
explain_game() {
	sed -n "s/^| *\`\(${1#*/}\)\` *| *\(.*[^ ]\) *|\$/The game \"\1\" \2./p" "$teacher/README.md" # its row in the manual
	echo "The board, with * for a mine:"
	cat "$boards/${1%/*}/dump"
	if ! same_output "$boards/$1.want" "$2"; then
		bytes_before=$(($(wc -c <"$scratch/common")))
		byte=$(($(tail -n "+$line" "$scratch/common" | wc -c) + 1))
		printf '\nLine %s of %s differs at its byte %s.\n' "$line" "$stream" "$byte"
		(use_reference "$work/known" && show_lines "The reference" "$1" "$boards/$1.want") || exit 1
		(show_lines "This program" "$1" "$2") || exit 1
	fi
	if [ -s "$2.stderr" ]; then
		printf '\nOn stderr, this program printed:\n'
		show_start error <"$2.stderr" | spell_out 310 0
	fi
	echo
}

explain_how_to_replay() {
	cat - "$boards/$1.moves" <<END
To play this game again, build the program with srand(${1%/*}) in place of srand(time(NULL)).
On another system that seed may lay other mines. If it does, set the mines by hand.
Save the moves below as moves.txt, and run: cat moves.txt | ./your-program
Each line is one move. Those after the end of the game should never be read.

END
}
