# How compare.sh builds a C program.

# Prints those of these flags that the compiler takes without a word, each after a space.
flags_taken() {
	for flag; do
		if "$compiler" -Werror "$flag" -fsyntax-only -x c - </dev/null >/dev/null 2>&1; then
			printf ' %s' "$flag"
		fi
	done
}

# New compilers refuse much first-year C that older ones accept, or only warn of. These flags ask for
# the old rules. The flags about warnings would undo a teacher's -Werror, so then they are left out.
old_warnings=$(flags_taken -fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int \
	-Wno-error=incompatible-pointer-types -Wno-error=int-conversion -Wno-error=return-type)
case " ${CFLAGS:-} " in *[[:space:]]-Werror[[:space:]]*) old_warnings='' ;; esac
old_rules=$(flags_taken -std=gnu11 -fcommon)$old_warnings

# With this flag, a variable that was never set starts with the same rubbish in every run.
same_rubbish=$(flags_taken -ftrivial-auto-var-init=pattern)

# Each file ends at its first error, even if its headers include each other for ever.
# With -Wfatal-errors, GCC would leave out its note on where a name was first declared.
one_error=-fmax-errors=1
[ -n "$(flags_taken "$one_error")" ] || one_error=-Wfatal-errors

# Our own C is built once, and always as C. These flags undo those
# of a teacher's that would hide our time() and sleep() from the linker.
our_flags="-w -fno-lto$(flags_taken -fno-whole-program)"

# CFLAGS may choose the kind of processor, so our C needs them too. But it must
# not get a file that they -include, or a program would have that file's code twice.
shared_flags=$(printf '%s\n' "${CFLAGS:-}" | sed -E 's/(^|[[:space:]])-include[[:space:]]*[^[:space:]]+//g')

# build_ours FIRST_FLAGS OTHER_FLAGS ARGUMENT... tries the other flags if the first do not work.
# shellcheck disable=SC2086 # each variable may hold several flags
build_ours() {
	first_flags=$1 other_flags=$2
	shift 2
	"$compiler" -x c "$@" $first_flags $our_flags 2>/dev/null && return
	"$compiler" -x c "$@" $other_flags $our_flags || stop "$compiler cannot build our own C"
}
build_ours "$shared_flags" '' -c -o "$work/additions.o" "$teacher/additions.c"
for helper in count-moves take-turns; do # these are linked with no student's code
	build_ours '' "$shared_flags" -o "$work/$helper.exe" "$teacher/$helper.c"
done

# run_compiler ARGUMENT... adds CFLAGS, and the hand-in's folders of headers in the place that $reading gives them.
# shellcheck disable=SC2086 # CFLAGS may hold several flags
run_compiler() {
	for argument; do # g++ takes a .c file for C++, unless "-x c" comes just before it
		shift
		case $argument in
		*.c) set -- "$@" -x c "$argument" ;;
		*) set -- "$@" "$argument" ;;
		esac
	done
	case $reading in
	own_if_quoted) header_flag=-iquote ;;
	own_last) header_flag=-idirafter ;;
	*) header_flag=-I ;;
	esac
	[ "$reading" != teachers_first ] || set -- "$@" ${CFLAGS:-}
	while IFS= read -r folder; do
		set -- "$@" "$header_flag" "$path$folder"
	done <"$scratch/program/header_folders"
	[ "$reading" = teachers_first ] || set -- "$@" ${CFLAGS:-}
	"$compiler" "$one_error" "$@" -lm
}

# compile RULES FILE... tries once to build $place/program.exe.
# additions.o comes first, so that it starts before the student's code and ends after it.
compile() {
	rules=$1
	shift
	# shellcheck disable=SC2086 # $rules may hold several flags
	build_and_save run_compiler $same_rubbish $rules -include "$teacher/pin-on-windows.h" -o "$place/program.exe" \
		"$work/additions.o" -x c "$@"
	compiled=$?
	all_messages=$scratch/program/all_messages
	if [ -s "$all_messages" ]; then
		printf '\nAgain%s:\n' "$(describe_reading)${rules:+, with$rules}" >>"$all_messages"
	fi
	tidy_messages >>"$all_messages" || cannot_save
	return "$compiled"
}

# Prints the last try's messages, less what GCC says of our own flags, and the names that it makes up for object files.
tidy_messages() {
	sed -e '/^compilation terminated/d' -e 's#[^ ]*/[^ ]*[.]o:#(object file):#g' "$place/messages"
}

# Prints how many files had an error in the last try. The linker's errors do not count.
count_bad_files() {
	grep -Ec '^[^ ].*:[0-9]+: (fatal )?error: ' "$place/messages"
}

# Tries the compiler's own rules, and then the old ones. The student is shown the try that got further.
some_try_compiles() {
	compile '' "$@" && return
	tidy_messages >"$place/errors" || cannot_save
	[ -z "$limit_reached" ] || return 1 # another try would end the same way
	bad_at_first=$(count_bad_files)
	compile "$old_rules" "$@" && return
	if [ "$(count_bad_files)" -le "$bad_at_first" ]; then
		tidy_messages >"$place/errors" || cannot_save
	fi
	return 1
}

# Builds these files in $place, with the headers of $reading.
# If that fails, $problem says why, and $place/errors has any messages.
build() {
	make_empty "$place"
	true >"$place/errors"
	limit_reached=''
	if [ $# -gt 0 ]; then
		some_try_compiles "$@" && return
		problem="does not compile"
	elif [ -d "$path" ]; then
		problem="has no .c file"
	else
		problem="no such file"
	fi
	return 1
}

# When nothing builds, a file that can't be read is given as the cause.
blame_unreadable() {
	unreadable=$(list_unreadable "$source_names|$header_names" | head -n 1)
	[ -z "$unreadable" ] || problem="cannot read $unreadable"
}
