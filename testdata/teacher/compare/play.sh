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
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(first_difference "$1.$stream" "$2.$stream")
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		return 1
	done
}

# Prints three lines of an output, from $line on. The quotes show any spaces at their ends.
show_lines() {
	echo '<end of output>' | cat "$1.$stream" - | LC_ALL=C awk -v first="$line" '
		NR >= first && NR < first + 3 { gsub("\r", "<CR>"); printf "%6d \"%.200s\"\n", NR, $0 }
	'
}

explain_game() {
	echo "The board, with * for a mine:"
	cat "$work/seed-$seed/dump"
	if ! same_output "$moves.want" "$scratch/got"; then
		printf '\nFrom line %s of %s, the reference printed:\n' "$line" "$stream"
		show_lines "$moves.want"
		echo "This program printed:"
		show_lines "$scratch/got"
	fi
	if [ -s "$scratch/got.stderr" ]; then
		printf '\nOn stderr, this program printed:\n'
		show_start error <"$scratch/got.stderr"
	fi
	printf '\n%s\n\n' "The moves are in $number.moves, and the whole outputs in $number.want.* and $number.got.*"
}
