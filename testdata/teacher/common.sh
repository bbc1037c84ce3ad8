# What handout.sh, mark.sh and compare.sh share. It is not run by itself.

set -u
unset CDPATH
export GOWORK=off # or a go.work in a folder above would stop every build

# Our tools work on bytes, so they do the same in any language and with any text.
# A student's program keeps the teacher's setting.
teachers_locale=${LC_ALL:-}
export LC_ALL=C

# Every cd has -P. Without it, ".." after a symbolic link would not mean what it does to ls.
project=$(cd -P -- "$(dirname -- "$0")/../.." && pwd)
teacher=$project/testdata/teacher

# The functions that a student writes, in order.
functions='initBoard setMine countMineNum openCell checkWin printBoard'
# shellcheck disable=SC2034 # compare.sh has no use for it
any_function=$(echo "$functions" | tr ' ' '|')

most_bytes=16000000 # of what one build or one run may print
most_cpu_seconds=30 # of the processor's time, for each process of a build or a run

usage() {
	printf '%s\n' "$@" >&2
	exit 2
}

note() {
	printf '%s: %s\n' "${0##*/}" "$1" >&2
}

# Tells the teacher something, and prints the same for the student's file.
tell_both() {
	note "$1"
	printf '%s.\n\n' "$1"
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

# Sets $path to an argument, written so that no tool will take it for a flag, or a file of flags.
set_path() {
	path=${1%/}
	case $path in [-@]*) path=./$path ;; esac
}

# ---- The script's own folders. ----
#
#   $kept      what the teacher may want afterwards
#   $work      what is prepared before the first student, such as the known right answer
#   $scratch   all that is written about one student, until the next one starts
#   $place     where one program.exe is built and run

# Prints the full path of a new, empty folder.
new_folder() {
	folder=$(mktemp -d "${TMPDIR:-/tmp}/minesweeper.XXXXXX") && cd -P "$folder" && pwd
}

# Sets all four, ready for the known right answer. However the script
# ends, $work is removed, and $kept is named unless it is empty.
make_folders() {
	work=$(new_folder) || exit 1
	kept=$(new_folder) || exit 1
	scratch=$work/0 place=$work/known
	trap clean_up EXIT
	trap 'exit 1' HUP INT PIPE TERM
	mkdir "$scratch" || cannot_save
}

clean_up() {
	kill_program "$(cat "$scratch/pid" 2>/dev/null)"
	remove "$work"
	rmdir "$kept" 2>/dev/null || note "the results are in $kept, numbered by the lines above"
}

# A student's program may have made a folder that is locked against its owner.
remove() {
	rm -rf "$1" 2>/dev/null && return
	chmod -R u+rwx "$1" && rm -rf "$1"
}

make_empty() {
	remove "$1"
	mkdir "$1" || cannot_save
}

cannot_save() {
	stop "a file could not be saved in ${TMPDIR:-/tmp}, so nobody is judged from here on"
}

# ---- One student at a time. ----

# judge_apart FUNCTION STUDENT... calls the function for each $student, and prints the $verdict that it sets.
# Each has their $path, and a new $number, $scratch and $place. The ( ) make a subshell, so no variable
# that is set for one student can reach the next.
judge_apart() {
	judge=$1 number=0 verdict=''
	shift
	for student; do
		remove "$scratch"
		number=$((number + 1))
		scratch=$work/$number place=$work/$number/student
		mkdir "$scratch" || cannot_save
		(
			set_path "$student"
			"$judge"
			printf '%s\n' "$verdict" >"$scratch/line" || cannot_save
		) || exit 1
		if [ -f "$scratch/row" ]; then # only mark.sh writes a row
			cat "$scratch/row" >>"$kept/marks.csv" || cannot_save
		fi
		# The subshell does not print the line, because it may go on after this script is told to stop.
		cat "$scratch/line" || exit 1
	done
}

# Saves its input as the student's text file. A file's name may have only 255 bytes, so a long
# one is cut. The cut must not split a letter: in UTF-8, bytes 200 to 277 (octal) continue one.
keep_letter() {
	name=$(basename -- "$student" | tr -d '/\n' | awk '
		length($0) > 200 { $0 = substr($0, 1, 201); sub("[^\200-\277]?[\200-\277]*$", "") }
		{ print }
	')
	cat >"$kept/$number-$name.txt" || cannot_save
}

# ---- Looking through the hand-in at $path. ----

# Lists the files whose names match a pattern. Each line is what to add to $path, such as "/lab/game.c".
files_named() (
	[ -d "$path" ] || exit
	cd -P "$path" || exit
	find . -name .git -prune -o ! -type d ! -name '.*' -print | sed 's/^[.]//' | grep -E "$1" | sort
) 2>/dev/null # list_unreadable names what could not be read

# Lists the folders that have such a file, nearest the top first. An empty line stands for $path itself.
folders_with() {
	files_named "$1" | awk -F / '{
		sub("/[^/]*$", "")
		if (!seen[$0]++) print NF, $0
	}' | sort -n | cut -d ' ' -f 2-
}

# Lists such files by their whole paths, and with no regard to capitals. $path itself may be one.
paths_named() {
	find -H "$path" -name .git -prune -o ! -type d ! -name '.*' -print 2>/dev/null | grep -Ei "$1" | sort
}

# Sees whether a file can be read, or a folder can be both read and entered.
can_be_read() {
	if [ -d "$1" ]; then
		[ -r "$1" ] && [ -x "$1" ]
	else
		[ -r "$1" ]
	fi
}

# Lists what can't be read, of the folders and of the files whose names match a pattern.
list_unreadable() {
	case $(ls -d "$path" 2>&1 >/dev/null) in
	*'Permission denied') printf '%s\n' "$path" ;; # a folder above it is locked
	esac
	{
		find -H "$path" -name .git -prune -o -type d -print 2>/dev/null | sort
		paths_named "$1"
	} | while IFS= read -r found; do
		if [ ! -e "$found" ] && [ ! -L "$found" ]; then
			continue # it is in a locked folder, which is listed itself
		fi
		can_be_read "$found" || printf '%s\n' "$found"
	done
}

# Sees whether its input lists this file, under any name.
# On a disk that ignores case, "board.go" may really be BOARD.GO.
is_listed() {
	while IFS= read -r listed; do
		# shellcheck disable=SC3013
		[ "$1" -ef "$listed" ] && return
	done
	return 1
}

# name_left_out LIST WORDS names up to ten of the files that its input lists: those that are not
# in LIST. Sorting backwards puts an editor's many drafts, in a hidden folder, last.
name_left_out() {
	sort -ru | while IFS= read -r found; do
		is_listed "$found" <"$1" || printf '%s\n' "$found"
	done | head -n 10 | while IFS= read -r found; do
		tell_both "$found $2"
	done
}

# say_where_to_look PATTERN CAUSE is for a student who loses a mark or fails: their work may be where we
# could not look. It names each such place, but for one that has been given as the CAUSE already.
say_where_to_look() {
	paths_named '[.](zip|rar|7z|tar|gz|tgz)$' | while IFS= read -r found; do
		note "$student has an archive, which was not opened: $found"
	done
	list_unreadable "$1" | while IFS= read -r found; do
		[ "$found" = "$2" ] || tell_both "$found could not be read"
	done
}

# ---- Building and running a program. ----

# Limits the processor's time for each program that this shell starts, and each file that it writes
# (to 100 MB or so). A shell that can't set these limits, such as Git Bash, goes on without them.
set_limits() {
	# shellcheck disable=SC3045
	ulimit -t "$most_cpu_seconds"
	ulimit -f 200000
} 2>/dev/null

# Saves its input, or else leaves no file. It reads only $most_bytes, which stops a program that prints more.
save_as() {
	head -c "$most_bytes" >"$1" || rm -f "$1"
}

# These patterns fit the lines in which a compiler or a linker reports an error, or a process that was killed.
error_lines='^[^ ].*: (fatal )?error: |: (undefined reference|multiple definition)|referenced from:|^duplicate symbol'
killed_lines='signal terminated program|terminated with signal|command failed due to signal'
killed_lines="$killed_lines|(signal|execute command): [Kk]illed"
too_large_lines='File ?size limit exceeded'

# Prints the start of its input. The first error may come after many other lines, so a pattern for it is given.
show_start() {
	cut -b 1-301 | awk -v error="$1" '
		length($0) > 300                       { $0 = substr($0, 1, 300) "<...>" }
		NR == 41                               { print "(From here on, only the first few errors are shown.)" }
		NR <= 40 || $0 ~ error && errors++ < 5 { print }
	'
}

# Runs a command that builds $place/program.exe, and saves what it prints in $place/messages.
# If it fails at one of the limits, $limit_reached says which. Otherwise that is empty.
build_and_save() {
	limit_reached=''
	rm -f "$place/status"
	{
		set_limits
		"$@" </dev/null
		echo $? >"$place/status"
	} 2>&1 | save_as "$place/messages"
	[ -f "$place/messages" ] || cannot_save
	build_status=$(cat "$place/status" 2>/dev/null)
	[ "$build_status" != 0 ] || return 0
	if [ "$(wc -c <"$place/messages")" -ge "$most_bytes" ]; then
		limit_reached="The build was stopped after $most_bytes bytes of messages."
	elif grep -Eq "$too_large_lines" "$place/messages"; then
		limit_reached="The build was killed. Each file that it writes may have 100 MB or so."
	elif [ "${build_status:-0}" -gt 128 ] || grep -Eq "$killed_lines" "$place/messages"; then
		cpu_limit="$most_cpu_seconds seconds of the processor's time"
		limit_reached="The build was killed. Each of its processes may use $cpu_limit."
	fi
	return 1
}

# Prints what a student is told of a build, whose messages are its input.
explain_build() {
	show_start "$error_lines"
	[ -z "$limit_reached" ] || echo "$limit_reached"
}

# The number with a minus sign stands for all that the program has started: see exit-zero.c.
kill_program() {
	[ -z "$1" ] || kill -9 "$1" "-$1" 2>/dev/null
}

# run_for SECONDS INPUT COMMAND... runs it in $place/run as "timeout" would, which macOS
# lacks. It leaves the exit status in $scratch/status, or "late" if it was killed.
run_for() {
	cd -P "$place/run" || exit
	sleep "$1" &
	timer=$! input=$2
	shift 2
	{
		set_limits
		trap '' TTOU TTIN # these signals would pause a background program that uses the terminal, as stty does
		# shellcheck disable=SC2002 # from a file, rewind(stdin) would start the moves again
		cat "$input" | HOME=$PWD TMPDIR=$PWD LC_ALL=$teachers_locale "$@" 2>&4 3>&- 4>&- 5>&- &
		if echo $! >"$scratch/pid"; then # without that file, nothing could stop it later
			wait $!
			echo $? >"$scratch/status"
		fi
		kill_program $!
		kill -9 "$timer"
	} &
	if wait "$timer"; then # the sleep ran to its end, so the program has not
		kill_program "$(cat "$scratch/pid")"
		wait
		echo late >"$scratch/status"
	fi
	wait
	: >"$scratch/pid"
} 4>&2 2>/dev/null # the program keeps its stderr; the shell's own "Killed" is hidden

# run_and_save OUTPUT SECONDS INPUT COMMAND... calls run_for, saves OUTPUT.stdout and OUTPUT.stderr,
# and sets $status. A late run is tried once more, because this machine may have been suspended.
run_and_save() {
	output=$1
	shift
	for _ in first second; do
		true >"$scratch/status"
		make_empty "$place/run" # no run may see a file that an earlier one wrote
		{ run_for "$@" 2>&1 >&3 | save_as "$output.stderr"; } 3>&1 | save_as "$output.stdout"
		[ -f "$output.stdout" ] || cannot_save
		[ -f "$output.stderr" ] || cannot_save
		read -r status <"$scratch/status" || cannot_save
		[ "$status" = late ] || break
	done
}
