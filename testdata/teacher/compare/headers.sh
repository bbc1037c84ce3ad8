# How compare.sh chooses headers.
#
# A header of the hand-in may have the name of one of the teacher's or the system's. It may be the student's
# real one or a stray, and nothing tells which. So there are four orders to search in, called readings:
#
#   teachers_first   the teacher's -I, the hand-in, the system
#   own_first        the hand-in, the teacher's -I, the system
#   own_if_quoted    the same for "name.h", but <name.h> is not looked for in the hand-in
#   own_last         the teacher's -I, the system, the hand-in
#
# own_last comes last because compilers give no warnings for the headers that it finds in the hand-in.
all_readings='teachers_first own_first own_if_quoted own_last'

# Lists the folders that have a header in or below them, in the order to look in. Two headers may
# have one name, so each folder is sorted by four numbers: hidden ones go last, then those that
# share less of their path with $below, then those not called "include", and then the deeper ones.
header_folders() (
	export here="$below/"
	files_named "$header_names" | awk -F / '{
		folder = ""
		shared = 0
		for (depth = 1; depth < NF; depth++) {
			if (index(ENVIRON["here"], folder "/") == 1) shared++
			print (index(folder, "/.") != 0), 0 - shared, ($depth != "include"), depth, folder
			folder = folder "/" $(depth + 1)
		}
	}' | sort -u -k 1,1n -k 2,2n -k 3,3n -k 4,4n -k 5 | cut -d ' ' -f 5- |
		head -n 100 # a command's length has a limit
)

# With -M the compiler only reads the files, and with -H it names each header on stderr.
print_headers() {
	run_compiler -w -M -H -x c "$@" "$teacher/pin-on-windows.h" >/dev/null
}

# Sets $readings to those in which these files get different headers. Usually that is only
# the first. The headers of each are listed in $scratch/program/READING.headers.
find_readings() {
	make_empty "$place"
	make_empty "$scratch/program"
	header_folders >"$scratch/program/header_folders" || cannot_save
	readings=teachers_first checksums=''
	true >"$scratch/program/teachers_first.headers"
	[ $# -gt 0 ] || return 0
	[ -d "$path" ] || return 0
	for reading in $all_readings; do
		if [ "$reading" = own_first ] && [ -z "${CFLAGS:-}" ]; then
			continue # it would be the same as teachers_first
		fi
		if ! build_and_save print_headers "$@" && [ "$reading" = own_if_quoted ]; then
			continue # it can't find their own <name.h>
		fi
		add_reading_if_new
		[ -s "$scratch/program/header_folders" ] || break
		[ -z "$limit_reached" ] || break # the others would end the same way
	done
}

# Each line from -H has dots, a space and a path. In the path, clang puts a backslash before a quote.
list_named_headers() {
	sed -n -e 's/\\"/"/g' -e 's/^[.][.]* //p' "$place/messages" | sort -u
}

# Prints the checksum and the size of each file that its input lists, whatever their names and their order.
list_checksums() {
	tr '\n' '\0' | xargs -0 cksum -- 2>/dev/null | cut -d ' ' -f 1,2 | sort -u
}

# Headers are compared by what is in them, so a true copy of the teacher's header makes no new reading.
add_reading_if_new() {
	headers=$(list_named_headers)
	if ! checksum=$(printf '%s' "$headers" | list_checksums | cksum); then
		stop "cksum failed, so nobody is judged from here on"
	fi
	case $checksums in *"($checksum)"*) return ;; esac
	[ -z "$checksums" ] || readings="$readings $reading"
	checksums="$checksums($checksum)"
	printf '%s\n' "$headers" >"$scratch/program/$reading.headers" || cannot_save
}

# Lists the headers that some readings have and others lack, if the hand-in
# has a file of that name. Each line says whether $reading has it.
list_clashing_headers() {
	set -- "$scratch/program"/*.headers
	files_named . | awk -F / -v readings=$# -v own_list="/$reading.headers\$" '
		NR == FNR                 { is_own_name[tolower($NF)] = 1; next }
		/\/bits\/[^\/]*$/         { next } # the inner headers of glibc repeat the names of its outer ones
		is_own_name[tolower($NF)] { readings_with[$0]++ }
		FILENAME ~ own_list       { is_read[$0] = 1 }
		END {
			for (header in readings_with) {
				if (readings_with[header] == readings) continue
				print (is_read[header] ? "with" : "without"), header
			}
		}
	' - "$@" | sort
}

# If there is a choice, prints what sets $reading apart, such as " (with lab/error.h, without /usr/include/error.h)".
describe_reading() {
	[ "$readings" != teachers_first ] || return 0
	list_clashing_headers | awk '{ words = words (NR > 1 ? ", " : "") $0 } END { print " (" words ")" }'
}

# name_doubtful_headers LIST names each header that the search has to choose: different ones
# have its name, and none is beside the source. LIST has the files that the compiler read.
name_doubtful_headers() {
	files_named "$header_names" | sed 's#.*/##' | sort | uniq -d | while IFS= read -r name; do
		[ ! -f "$path$below/$name" ] || continue
		list_with_headers | name=$name awk -F / '$NF == ENVIRON["name"]' >"$scratch/namesakes"
		versions=$(list_checksums <"$scratch/namesakes" | wc -l)
		[ "$versions" -gt 1 ] || continue
		used=''
		while IFS= read -r header; do
			if is_listed "$header" <"$1"; then
				used="${used:+$used and }$header"
			fi
		done <"$scratch/namesakes"
		doubt="$path has different headers called $name, and none beside the source"
		tell_both "$doubt: the compiler read ${used:-none of them}"
	done
}
