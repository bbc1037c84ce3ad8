# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# How compare.sh builds a C program.

# New compilers refuse much first-year C that older ones accept, or only warn of. These flags ask for
# the old rules. The flags about warnings would undo a teacher's -Werror, so then they are left out.
old_rules='-std=gnu17 -fcommon'
old_warnings='-fpermissive -Wno-error=implicit-function-declaration -Wno-error=implicit-int'
old_warnings="$old_warnings -Wno-error=incompatible-pointer-types -Wno-error=int-conversion -Wno-error=return-type"
for flag in ${CFLAGS:-}; do
	[ "$flag" != -Werror ] || old_warnings=''
done
old_rules="$old_rules${old_warnings:+ $old_warnings}"

# compile HEADER_FLAG RULES FILE... gives the compiler each folder of headers, after that flag.
# -Wfatal-errors ends each file at its first error, even if its headers include each other for ever.
compile() {
	[ -z "$limit_reached" ] || return 1 # another try would end the same way
	header_flag=$1 rules=$2
	shift 2
	while IFS= read -r folder; do
		set -- "$@" "$header_flag" "$path$folder"
	done <"$place/header_folders"
	# shellcheck disable=SC2086 # $rules and CFLAGS may hold several flags
	build_and_save env LC_ALL=C "$compiler" -Wfatal-errors -include "$teacher/pin-time.h" -o "$place/program.exe" \
		-x c $rules "$@" "$teacher/exit-zero.c" ${CFLAGS:-} -lm
	compiled=$?
	[ ! -s "$place/all_messages" ] || printf '\nAgain, with %s:\n' "$header_flag${rules:+ $rules}" >>"$place/all_messages"
	tidy_messages >>"$place/all_messages" || cannot_save
	return "$compiled"
}

# Prints the last try's messages, less what GCC says of our own flags, and the names that it makes up for object files.
tidy_messages() {
	LC_ALL=C sed -e '/^cc1.*-fpermissive/d' -e '/^compilation terminated/d' \
		-e 's#[^ ]*/[^ ]*[.]o:#(object file):#g' "$place/messages"
}

# Prints how many files had an error in the last try. The linker's errors do not count.
count_bad_files() {
	LC_ALL=C grep -Ec '^[^ ].*:[0-9]+: (fatal )?error: ' "$place/messages"
}

# -idirafter finds only what the system's headers and the teacher's -I lack, so it goes first. Of its two tries, the
# student is shown the one that got further. Then -iquote lets their own "time.h" come first, and -I their <time.h>.
some_try_compiles() {
	compile -idirafter '' "$@" && return
	bad_at_first=$(count_bad_files)
	tidy_messages >"$place/errors" || cannot_save
	compile -idirafter "$old_rules" "$@" && return
	[ "$(count_bad_files)" -gt "$bad_at_first" ] || tidy_messages >"$place/errors" || cannot_save
	if folders_with "$header_names" | LC_ALL=C grep -qvxF -- "$below"; then # a header beside the source is first already
		compile -iquote '' "$@" && return
		compile -iquote "$old_rules" "$@" && return
	fi
	[ -s "$place/header_folders" ] && compile -I "$old_rules" "$@"
}

# Builds these files in $place. If that fails, $problem says why, and $place/errors has any messages.
build() {
	make_empty "$place"
	true >"$place/errors"
	header_folders >"$place/header_folders" || cannot_save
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
