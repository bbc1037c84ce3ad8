# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# How compare.sh plays one game, and shows where it went wrong.

most_seconds=5

# play SEED MOVES OUTPUT saves what the program prints as OUTPUT.stdout and
# OUTPUT.stderr, and sets $status. If the program does not stop by itself, $problem says so.
play() {
	export SEED="$1"
	run_and_save "$3" "$most_seconds" "$2"
	problem="does not stop within $most_seconds seconds"
	[ "$status" != late ] || return 1
	problem="is still printing after $most_bytes bytes"
	[ "$(cat "$3.stdout" "$3.stderr" | wc -c)" -lt "$most_bytes" ]
}

# Thanks to exit-zero.c, the exit status is 0 after any return or exit(). After a signal,
# it is 128 more than the signal's number. Git Bash gives 127 for a crash. $problem says which it was.
did_not_crash() {
	if [ "$status" -eq 127 ]; then
		problem=crashes
	elif [ "$status" -gt 128 ] && [ "$status" -le 192 ]; then
		problem="dies of the signal $(kill -l "$status")"
	else
		return 0
	fi
	return 1
}

# Prints the number of the first line on which two files differ, or one of them ends.
first_difference() {
	LC_ALL=C cmp "$1" "$2" 2>/dev/null | sed 's/.* //' | grep . ||
		echo $(($(head -c "$(($(wc -c <"$1")))" "$2" 2>/dev/null | wc -l) + 1))
}

# same_output WANT GOT compares two outputs. If they differ, $stream, $line and $problem say where.
same_output() {
	for stream in stdout stderr; do
		[ -s "$1.$stream" ] || [ -s "$2.$stream" ] || continue # stderr is mostly empty, and cmp takes time to start
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(first_difference "$1.$stream" "$2.$stream")
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		return 1
	done
}

# ---- Showing a student what went wrong. ----

# spell_out WIDTH START_IS_CUT prints its input so that every byte can be seen. It
# goes through od because some awks lose the rest of a line at a NUL.
spell_out() {
	LC_ALL=C cut -b "1-$(($1 + 10))" | od -An -v -tx1 |
		LC_ALL=C awk -v width="$1" -v start_is_cut="$2" -f "$teacher/compare/spell-out.awk"
}

# Prints three lines of an output's $stream, from $line on.
three_lines() {
	echo '<end of output>' | cat "$1.$stream" - | tail -n "+$line" | head -n 3
} 2>/dev/null

# Shows them, less the first $skipped bytes. The quotes show any spaces at their ends.
show_lines() {
	three_lines "$1" | tail -c "+$((skipped + 1))" | spell_out 200 "$((skipped > 0))" |
		LC_ALL=C awk -v first="$line" '{ printf "%6d \"%s\"\n", first + NR - 1, $0 }'
}

# show_difference WANT GOT follows same_output. A long line is shown from 100 bytes before the difference.
show_difference() {
	three_lines "$1" >"$scratch/lines" || cannot_save
	byte=$(three_lines "$2" | cmp -l "$scratch/lines" - 2>/dev/null | awk '{ print $1; exit }')
	skipped=$((${byte:=1} > 150 ? byte - 100 : 0))
	printf '\nLine %s of %s differs at its byte %s. The reference printed:\n' "$line" "$stream" "$byte"
	show_lines "$1"
	echo "This program printed:"
	show_lines "$2"
}

explain_game() {
	echo "The board, with * for a mine:"
	cat "$work/seed-$seed/dump"
	same_output "$moves.want" "$scratch/got" || show_difference "$moves.want" "$scratch/got"
	if [ -s "$scratch/got.stderr" ]; then
		printf '\nOn stderr, this program printed:\n'
		show_start error <"$scratch/got.stderr" | spell_out 310 0
	fi
	printf '\n%s\n\n' "The moves are in $number.moves, and the whole outputs in $number.want.* and $number.got.*"
}
