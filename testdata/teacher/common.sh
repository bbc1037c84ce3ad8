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

# ---- Folders. ----

# Prints the full path of a new, empty folder.
new_folder() {
	folder=$(mktemp -d "${TMPDIR:-/tmp}/minesweeper.XXXXXX") && cd "$folder" && pwd
}

# Makes $work, a scratch folder, and $kept, for what the teacher may want afterwards.
# However the script ends, $work is removed, and $kept is named unless it is empty.
make_folders() {
	work=$(new_folder) && kept=$(new_folder) || exit 1
	trap clean_up EXIT
	trap 'exit 1' HUP INT PIPE TERM
}

clean_up() {
	kill -9 "$(cat "$work/pid" 2>/dev/null)" 2>/dev/null
	cd / && rm -rf "$work"
	rmdir "$kept" 2>/dev/null || note "the results are in $kept, numbered by the lines above"
}

cannot_save() {
	stop "a file could not be saved in ${TMPDIR:-/tmp}, so nobody is judged from here on"
}

# Sets $path to an argument, written so that no tool will take it for a flag.
set_path() {
	path=${1%/}
	case $path in -*) path=./$path ;; esac
}

# Starts on the next student. It sets their $number and $path, and names their $text_file.
number=0
next_student() {
	number=$((number + 1))
	set_path "$1"
	text_file=$kept/$number-$(basename -- "$1").txt
}

# folders_with DIR PATTERN lists the folders that have a file whose name matches, nearest
# the top first. Each line is what to add to DIR: nothing, or something such as "/lab".
folders_with() (
	[ -d "$1" ] && cd "$1/" || exit
	find . ! -type d ! -name '.*' | LC_ALL=C awk -F / -v pattern="$2" '
		$NF ~ pattern { sub("/[^/]*$", ""); if (!seen[$0]++) print NF, $0 }
	' | LC_ALL=C sort -n | LC_ALL=C sed 's/^[0-9]* [.]//'
)

# ---- Running a program. ----

# The program is $work/$whose/program.exe: "known" for the known right answer, or else "student".
# The right answer is built again as "trial": to replace "known" would first free room on a full disk.
whose=known

# run_for SECONDS INPUT FLAG... runs the program as "timeout" would, which macOS
# lacks. It leaves the exit status in $work/status, or "late" if it was killed.
run_for() {
	cd "$work/$whose/run" || exit
	sleep "$1" &
	timer=$! input=$2
	shift 2
	{
		HOME=$PWD ../program.exe "$@" <"$input" 2>&4 &
		if echo $! >"$work/pid"; then
			wait $!
			echo $? >"$work/status"
		else # without that file, nothing could stop it later
			kill -9 $!
		fi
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

# Saves its input, or else leaves no file.
save_as() {
	head -c "$most_bytes" >"$1" || rm -f "$1"
}

# run_and_save OUTPUT SECONDS INPUT FLAG... calls run_for, saves OUTPUT.stdout and OUTPUT.stderr,
# and sets $status. A late run is tried once more, because this machine may have been suspended.
run_and_save() {
	output=$1
	shift
	for _ in first second; do
		rm -rf "$work/status" "$work/$whose/run" # no run may see a file that an earlier one wrote
		mkdir "$work/$whose/run" || cannot_save
		{ run_for "$@" 2>&1 >&3 | save_as "$output.stderr"; } 3>&1 | save_as "$output.stdout"
		{ [ -f "$output.stdout" ] && [ -f "$output.stderr" ] && read -r status <"$work/status"; } || cannot_save
		[ "$status" = late ] || break
	done
}
