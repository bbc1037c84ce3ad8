# shellcheck shell=sh disable=SC2030,SC2031,SC2034,SC2154
# How compare.sh finds source. Each folder of the hand-in is $path$below.

source_names='[.](c|C|cpp)$' header_names='[.][hH]$'

# Lists the folders with source, as folders_with does. A clone of this project has C of ours in its testdata.
source_folders() {
	folders_with "$source_names" | LC_ALL=C grep -Ev '/testdata(/teacher)?$'
}

# Lists those that count. An editor keeps drafts in a hidden folder, so that counts only
# if there is no other. With no folder at all, one empty line stands for $path itself.
counted_folders() {
	source_folders | LC_ALL=C grep -v '/[.]' || source_folders || echo
}

# Lists the folders that have a header in or below them, in the order to look in. Two headers may
# have one name, so each folder is sorted by four numbers: hidden ones go last, then those that
# share less of their path with $below, then those not called "include", and then the deeper ones.
header_folders() (
	export LC_ALL=C here="$below/"
	files_named "$header_names" | awk -F / '{
		folder = ""
		shared = 0
		for (depth = 1; depth < NF; depth++) {
			if (index(ENVIRON["here"], folder "/") == 1) shared++
			print (index(folder, "/.") != 0), 0 - shared, ($depth != "include"), depth, folder
			folder = folder "/" $(depth + 1)
		}
	}' | sort -u -k 1,1n -k 2,2n -k 3,3n -k 4,4n -k 5 | cut -d ' ' -f 5- | head -n 100 # a command's length has a limit
)

# Names each header that the search has to choose: different ones have its name, and none is beside the source.
name_doubtful_headers() (
	export LC_ALL=C
	folders=$(header_folders | sed 's#$#/#')
	files_named "$header_names" | sed 's#.*/##' | sort | uniq -d | while IFS= read -r name; do
		[ ! -f "$path$below/$name" ] || continue
		first=''
		printf '%s\n' "$folders" | while IFS= read -r folder; do
			header=$path$folder$name
			[ -f "$header" ] || continue
			first=${first:-$header}
			cmp -s "$first" "$header" && continue
			tell_both "$path has different headers called $name, and none beside the source: $first is found before $header"
			break
		done
	done
)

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
	files_named "$header_names" | while IFS= read -r header; do
		printf '%s\n' "$path$header"
	done
}
