# How compare.sh finds source. Each folder of the hand-in is $path$below.

source_names='[.](c|C|cpp)$' header_names='[.][hH]$'

# Lists the folders with source, as folders_with does. A clone of this project has C of ours in its testdata.
source_folders() {
	folders_with "$source_names" | grep -Ev '/testdata(/teacher)?$'
}

# Lists those that count. An editor keeps drafts in a hidden folder, so that counts only
# if there is no other. With no folder at all, one empty line stands for $path itself.
counted_folders() {
	source_folders | grep -v '/[.]' || source_folders || echo
}

# Calls a function with the source files of $path$below, which may be one file itself.
with_sources() {
	function_to_call=$1
	set -- "$path$below"
	if [ -d "$path$below" ]; then
		set -- "$path$below"/*.c
		[ -e "$1" ] || set -- "$path$below"/*.C "$path$below"/*.cpp
	fi
	for file; do # a pattern that matched nothing is still in the list
		shift
		[ ! -f "$file" ] || set -- "$@" "$file"
	done
	"$function_to_call" "$@"
}

# Lists these source files, and the headers of the hand-in.
list_with_headers() {
	printf '%s\n' "$@"
	paths_named "$header_names"
}

# Lists the files that look like C source, by their names or by an #include, but are not headers.
list_possible_source() {
	paths_named '[.](c|cc|cpp|cxx)([.]txt)?$'
	find -H "$path" -name .git -prune -o -type f ! -name '.*' ! -name '*.[hH]' \
		-exec grep -l '^#include *[<"]' {} + 2>/dev/null
}

name_unbuilt_source() {
	list_possible_source | name_left_out "$scratch/compiled" "went into no build"
}
