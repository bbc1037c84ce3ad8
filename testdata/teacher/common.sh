# shellcheck shell=sh disable=SC2034
# What handout.sh, mark.sh and compare.sh share. It is not run by itself.

set -u
unset CDPATH
export GOWORK=off # or a go.work in a folder above would stop every build
project=$(cd "$(dirname "$0")/../.." && pwd)
teacher=$project/testdata/teacher

# The functions that a student writes, in order.
functions='initBoard setMine countMineNum openCell checkWin printBoard'
any_function=$(echo "$functions" | tr ' ' '|')

most_bytes=16000000 # of what one run may print

usage() {
	printf '%s\n' "$@" >&2
	exit 2
}

note() {
	printf '%s: %s\n' "${0##*/}" "$1" >&2
}

stop() {
	note "$1"
	exit 1
}

# A missing tool must stop the script, or it would look like a student's fault.
need() {
	for tool; do
		command -v "$tool" >/dev/null || stop "this needs $tool, which is not on the PATH"
	done
}

# Prints the full path of a new, empty folder.
new_folder() {
	folder=$(mktemp -d "${TMPDIR:-/tmp}/minesweeper.XXXXXX") && cd "$folder" && pwd
}

# Makes $work, a scratch folder that is removed however the script ends.
make_work_folder() {
	work=$(new_folder) || exit 1
	trap 'kill -9 "$(cat "$work/pid" 2>/dev/null)" 2>/dev/null; cd /; rm -rf "$work"' EXIT
	trap 'exit 1' HUP INT PIPE TERM
}

# run_for SECONDS INPUT FLAG... runs $work/run/program.exe as "timeout" would, which
# macOS lacks. It leaves the exit status in $work/status, or "late" if it was killed.
run_for() {
	cd "$work/run" || exit
	sleep "$1" &
	timer=$! input=$2
	shift 2
	{
		./program.exe "$@" <"$input" 2>&4 &
		echo $! >"$work/pid"
		wait $!
		echo $? >"$work/status"
		kill -9 "$timer"
	} &
	if wait "$timer"; then # the sleep ran to its end, so the program has not
		kill -9 "$(cat "$work/pid")"
		wait
		echo late >"$work/status"
	fi
	wait
	: >"$work/pid"
} 4>&2 2>/dev/null # the program keeps its stderr; the shell's own "Killed" is hidden

# run_and_save OUTPUT SECONDS INPUT FLAG... calls run_for, saves OUTPUT.stdout and OUTPUT.stderr,
# and sets $status. A late run is tried once more, because this machine may have been suspended.
run_and_save() {
	output=$1
	shift
	for _ in first second; do
		{ run_for "$@" 2>&1 >&3 | head -c "$most_bytes" >"$output.stderr"; } 3>&1 | head -c "$most_bytes" >"$output.stdout"
		read -r status <"$work/status"
		[ "$status" = late ] || break
	done
}
