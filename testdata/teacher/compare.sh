#!/bin/sh
# Compares students' C programs with a reference, byte for byte. Each program
# is built with time() pinned, so that all of them lay the same mines, and the
# Go program supplies the board that the moves are chosen from.
#
# This file judges the students, and writes their files.
# Here are the parts in the folder "compare", and what each sets for the others:
#
#   source.sh      finds a hand-in's C files       $source_names, $header_names
#   headers.sh     chooses their headers           $readings, for each program
#   build.sh       builds them                     $problem and $unreadable, if that fails
#   games.sh       writes the moves                $boards
#   play.sh        plays a game, and compares      $problem, $stream and $line, if it goes wrong;
#                                                  $shortened_pauses, if this game made them short
#   turns.sh       plays one turn by turn          $problem, $report and $late_move, if a reply is missing
#   reference.sh   learns from the reference       $reference, $libc, $marks_in_round, $marked_mine_opens,
#                                                  $marks_win, $doubts, $covers and $games, before any student
#   explain.sh     explains a game to a student    nothing
#
# The parts use this file's settings: $compiler, $rows, $cols, $mines and $seeds.
# The program at hand is the folder $path$below, with the headers of $reading. Messages call it $program.
# common.sh has the script's own folders, and sets $status and $limit_reached.
#
# Two files tell of a program's pauses, as no-pauses.c explains:
#
#   $place/paused         one of its threads made a real pause in the last game
#   $place/short_pauses   its pauses are shortened, until the next program is built
#
# The parts also use these files:
#
#   whole-game.awk     draws a whole game, for games.sh
#   end-on-edge.awk    chooses the last cell of a win, for games.sh
#   spell-out.awk      shows every byte, for explain.sh
#   count-moves.c      names a move, for explain.sh
#   take-turns.c       gives one move at a time, for turns.sh
#   additions.c        is built into each program, with exit-zero.c, no-pauses.c and pin-time.h
#   pin-on-windows.h   is included in each C file of a program

# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

[ $# -ge 2 ] || usage "usage: compare.sh REFERENCE STUDENT..." \
	"Compares what C programs print. Each is a .c file, or a folder of them." \
	"SIZE='16 30 99' sets the rows, columns and mines (otherwise 9 9 10)." \
	"SEEDS='1 2 3' sets the seeds (otherwise five fresh ones)." \
	"CC names the compiler, and CFLAGS gives it flags."

compiler=${CC:-cc}
most_files=12 # for trying all but one, whose cost grows with the square of their number
bytes_of_repetition=50000 # output that never ends is cut this far past the length of the reference's

need go "$compiler" awk sed grep find sort uniq basename cat cp cmp cut head tail tee tr od wc xargs cksum mktemp sleep
make_folders
(cd -P "$project" && go build -o "$work/minesweeper.exe" ./*.go) || stop "the Go program does not build"

read -r rows cols mines <<END
${SIZE:-9 9 10}
END

minesweeper() {
	"$work/minesweeper.exe" -rows "$rows" -cols "$cols" -mines "$mines" "$@"
}

# With no -seed, the game draws one, and -dump starts with a line such as "# seed=42".
draw_five_seeds() {
	for _ in 1 2 3 4 5; do
		minesweeper -dump
	done | awk -F '[= ]' '/^#/ { printf "%s ", $3 }'
}

minesweeper -dump >/dev/null || stop "SIZE must be the rows, the columns and the mines, such as '16 30 99'"
case ${SEEDS:-} in
*[![:space:]]*) seeds=$SEEDS ;; # it has more than spaces
*) seeds=$(draw_five_seeds) ;;
esac
[ -n "$seeds" ] || stop "no seeds could be made"
for seed in $seeds; do
	minesweeper -seed "$seed" -dump >/dev/null || stop "SEEDS must be numbers with spaces between them"
done

. "$teacher/compare/source.sh"
. "$teacher/compare/headers.sh"
. "$teacher/compare/build.sh"
. "$teacher/compare/games.sh"
. "$teacher/compare/play.sh"
. "$teacher/compare/turns.sh"
. "$teacher/compare/reference.sh"
. "$teacher/compare/explain.sh"

# ---- The reference. ----

set_path "$1"
shift
below=$(counted_folders | head -n 1)
choices=$(($(source_folders | wc -l)))
[ "$choices" -le 1 ] || note "of $choices folders with source, the reference is $path$below"
with_sources choose_reference
[ "$readings" = teachers_first ] || note "the reference is the program built from $reference"
name_doubtful_headers "$scratch/program/$reading.headers" >/dev/null
with_sources list_with_headers | list_checksums >"$work/reference_checksums" || cannot_save
find_marks_in_round
try_marked_mine
try_marking_every_mine
prepare_games

# ---- The students. ----

# Plays every game, up to the first that goes wrong. Then $game says which, and $games_right how many came before it.
plays_as_reference() {
	games_right=0
	for game in $games; do
		play_right "$game" "$scratch/got" || return 1
		games_right=$((games_right + 1))
	done
}

# set_aside FILE NAME saves a file that the teacher gets if no other program passes.
set_aside() {
	cp "$1" "$scratch/aside/$number.$2" || cannot_save
}

# Makes $program the one that the verdict is about.
choose_program() {
	chosen=$program chosen_below=$below
	cp "$scratch/program/$reading.headers" "$scratch/chosen_headers" || cannot_save
}

# set_output_aside STREAM saves what was wanted and what came. Of output that never ends, it saves only the start.
set_output_aside() {
	wanted=$boards/$game.want.$1
	set_aside "$wanted" "want.$1"
	case $problem in
	*'does not stop'* | *'is still printing'*) kept_bytes=$(($(wc -c <"$wanted") + bytes_of_repetition)) ;;
	*) kept_bytes=$most_bytes ;;
	esac
	head -c "$kept_bytes" "$scratch/got.$1" >"$scratch/aside/$number.got.$1" || cannot_save
}

# Saves what lies behind the game that went wrong, if no program before got as far: by games, and then by lines.
save_if_furthest() {
	lines_right=$(common_start "$boards/$game.want.stdout" "$scratch/got.stdout" | wc -l)
	reached=$((games_right * most_bytes + lines_right + 1)) # one more game counts for more than any lines can
	[ "$reached" -gt "$furthest" ] || return 0
	furthest=$reached cause=$problem failed_game=$game failed_turn=$late_move
	choose_program
	explain_game "$game" "$scratch/got" >"$scratch/game" || cannot_save
	set_aside "$boards/$game.moves" moves
	set_output_aside stdout
	set_output_aside stderr
}

# Saves why a folder's files did not build together. It is not called for a part of them, as
# with no main, or once they have built with other headers: those errors would only mislead.
save_failed_build() {
	heading="$program does not build as it is"
	messages=$(explain_build <"$place/errors" | spell_out 310 0)
	printf '%s\n' "$heading. The compiler said:" "$messages" '' >>"$scratch/builds" || cannot_save
	error=$(printf '%s\n' "$messages" | grep -E "$error_lines" | head -n 1)
	first_folder=${first_folder:-$path$below} # stderr has only this one's errors
	if [ "$first_folder" = "$path$below" ]; then
		printf '%s\n' "$heading: ${error:-$limit_reached}" >>"$scratch/first_errors"
	fi
}

# Sees whether each of the reference's files has a twin among these source files and the headers.
is_the_reference() {
	list_with_headers "$@" | list_checksums >"$scratch/checksums" || cannot_save
	! grep -qvxFf "$scratch/checksums" "$work/reference_checksums"
}

# Judges these files with the headers of $reading. If a game goes wrong, the
# reference is given it to play again, because the fault may be in this machine.
reading_passes() {
	if ! build "$@"; then
		some_build_failed=yes
		if [ "$source_name" = "$path$below" ] && [ $# -gt 0 ] && [ -z "$something_was_built" ]; then
			save_failed_build
		fi
	elif ! plays_as_reference; then
		something_was_built=yes
		play_reference "$game" || exit 1
		printf '%s\n' "$program: $problem" >>"$scratch/played" || cannot_save
		save_if_furthest
	else
		if is_the_reference "$@"; then
			note "$student has the reference's source, byte for byte"
		fi
		choose_program
		return 0
	fi
	return 1
}

# program_passes NAME FILE... judges each reading of these files as a $program.
program_passes() {
	source_name=$1 something_was_built=''
	shift
	find_readings "$@"
	printf '%s\n' "$@" | cat - "$scratch/program"/*.headers >>"$scratch/compiled" || cannot_save
	for reading in $readings; do
		program=$source_name$(describe_reading)
		reading_passes "$@" && return
	done
	return 1
}

# Judges a folder's files together. If they do not build, as with a backup
# beside the work, each is tried alone, and then all but one.
folder_passes() {
	program_passes "$path$below" "$@" && return
	if [ -s "$scratch/program/all_messages" ]; then
		cat "$scratch/program/all_messages" >>"$scratch/aside/$number.compiler.txt" || cannot_save
	fi
	[ -z "$something_was_built" ] || return 1
	[ $# -gt 1 ] || return 1
	for one_file; do
		program_passes "$one_file" "$one_file" && return
	done
	[ $# -gt 2 ] || return 1
	[ $# -le "$most_files" ] || return 1
	for left_out; do # each comes off the front of the list, and goes back on at its end
		shift
		program_passes "$path$below without ${left_out##*/}" "$@" && return
		set -- "$@" "$left_out"
	done
	return 1
}

some_program_passes() {
	while IFS= read -r below <&5; do
		with_sources folder_passes && return
	done 5<"$scratch/folders"
	return 1
}

# name_choices WORDS names the program that the verdict is about, if there was a choice, and any doubtful headers.
name_choices() {
	below=$chosen_below
	if [ -z "$chosen" ]; then
		cp "$scratch/compiled" "$scratch/chosen_headers"
	elif [ "$chosen" != "$path$below" ] || [ "$(wc -l <"$scratch/folders")" -gt 1 ]; then
		note "$student $1 with the program built from $chosen"
	fi
	name_doubtful_headers "$scratch/chosen_headers"
}

# Tells the teacher why files did not build. If one could not be read, the compiler's errors would only mislead.
note_failed_builds() {
	if [ -n "$unreadable" ]; then
		note "$unreadable could not be read"
		return
	fi
	while IFS= read -r error; do
		note "$error"
	done <"$scratch/first_errors"
}

# Prints the student's file, and tells the teacher where to look.
explain_failure() {
	printf '%s\n\n' "$verdict"
	note_failed_builds
	name_unbuilt_source
	say_where_to_look "$source_names|$header_names" "$unreadable"
	name_choices "got furthest"
	if [ -n "$chosen" ]; then
		[ "$chosen" = "$path" ] || printf '%s\n\n' "This is about the program built from $chosen."
		cat "$scratch/game"
		if [ "$(wc -l <"$scratch/played")" -gt 1 ]; then
			printf '%s\n\n' "These programs were played:" "$(cat "$scratch/played")"
		fi
	fi
	cat "$scratch/builds"
	[ -z "$chosen" ] || explain_how_to_replay "$failed_game" "$failed_turn"
}

# Sets the $verdict. One program that passes is enough. $chosen is
# that one, or else the one that got furthest. It stays empty if no program could be built.
judge_student() {
	counted_folders >"$scratch/folders" || cannot_save
	chosen='' chosen_below=$(head -n 1 "$scratch/folders")
	furthest=0 cause='' first_folder='' unreadable='' some_build_failed=''
	make_empty "$scratch/aside"
	true >"$scratch/builds"
	true >"$scratch/first_errors"
	if some_program_passes; then
		verdict="pass $student"
		name_choices passes >/dev/null
	else
		if [ -n "$some_build_failed" ]; then # the fault may be in this machine
			# It gets a new folder, because to build it over itself would free room on a full disk.
			build_reference "$scratch/trial" || exit 1
		fi
		[ -n "$chosen" ] || blame_unreadable
		verdict="FAIL $student: ${cause:-$problem}"
		explain_failure | keep_letter || exit 1
		cp -R "$scratch/aside/." "$kept" || cannot_save
	fi
}

judge_apart judge_student "$@"
note "SEEDS='${seeds% }' repeats this run"
