# How compare.sh plays one game with the program in $place. Where one of these fails, $problem says why.

most_seconds=5

# play GAME OUTPUT saves what the program prints as OUTPUT.stdout and OUTPUT.stderr.
# A third argument names a program that starts it, and a fourth gives it more seconds.
play() {
	export SEED="${1%/*}" PAUSED_FILE="$place/paused"
	if [ -f "$PAUSED_FILE" ]; then
		rm "$PAUSED_FILE" # it was about an earlier game
	fi
	if [ -f "$place/short_pauses" ]; then
		export SHORT_PAUSES=yes
	else
		unset SHORT_PAUSES
	fi
	run_and_save "$2" "${4:-$most_seconds}" "$boards/$1.moves" "${3:-../program.exe}"
}

# Sees whether the program was late after a real pause in one of its threads: see no-pauses.c.
may_be_waiting() {
	[ "$status" = late ] && [ -f "$place/paused" ] && [ ! -f "$place/short_pauses" ]
}

# ended_by_itself OUTPUT sees whether the program ended before we had to stop it.
ended_by_itself() {
	if [ "$status" = late ]; then
		problem="does not stop within $most_seconds seconds"
		return 1
	fi
	if [ -n "$(find "$1.stdout" "$1.stderr" -size "${most_bytes}c")" ]; then
		problem="is still printing after $most_bytes bytes"
		return 1
	fi
}

# Thanks to exit-zero.c, the exit status is 0 after any return or exit().
# After a signal, it is 128 more than the signal's number. Git Bash gives 127 for a crash.
did_not_crash() {
	if [ "$status" -eq 127 ]; then
		problem=crashes
		return 1
	fi
	if [ "$status" -gt 128 ] && [ "$status" -le 192 ]; then
		problem="dies of the signal $(kill -l "$status")"
		return 1
	fi
}

# first_bytes COUNT FILE is like head -c, which on macOS refuses a count of 0.
first_bytes() {
	[ "$1" -eq 0 ] || head -c "$1" "$2"
}

# Prints what two files have in common before they differ, or one of them ends.
common_start() {
	same_bytes=$(cmp -l "$1" "$2" | awk '{ print $1 - 1; exit }')
	first_bytes "${same_bytes:-$(($(wc -c <"$1")))}" "$2"
} 2>/dev/null

# same_output WANT GOT compares two outputs.
# If they differ, $stream and $line say where, and $scratch/common has all before it.
same_output() {
	[ "$1" != "$2" ] || return 0 # the reference's first play of a game is what is wanted
	for stream in stdout stderr; do
		if [ ! -s "$1.$stream" ] && [ ! -s "$2.$stream" ]; then
			continue # stderr is mostly empty, and cmp takes time to start
		fi
		cmp -s "$1.$stream" "$2.$stream" && continue
		line=$(($(common_start "$1.$stream" "$2.$stream" | tee "$scratch/common" | wc -l) + 1))
		problem="line $line differs"
		[ "$stream" = stdout ] || problem="line $line of stderr differs"
		return 1
	done
}

# play_right GAME OUTPUT plays, and sees whether $program does all that the reference did.
# If it may be waiting for a thread, it plays again with short pauses, and $shortened_pauses says so.
play_right() {
	shortened_pauses=no late_move=''
	play "$1" "$2"
	if may_be_waiting; then
		shortened_pauses=yes
		true >"$place/short_pauses" || cannot_save # it lasts until the next program is built
		seen="$program was late twice in seed ${1%/*}, ${1#*/}, after a pause in a thread"
		note "$seen, so its pauses were made 1,000 times shorter"
		play "$1" "$2"
	fi
	if ended_by_itself "$2" && did_not_crash && same_output "$boards/$1.want" "$2"; then
		replies_in_time "$1" "$2.turns" && return
	fi
	problem="seed ${1%/*}, ${1#*/}: $problem"
	return 1
}
