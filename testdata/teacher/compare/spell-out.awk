# Turns what "od -An -v -tx1" prints back into text that a student can see all of. UTF-8 text
# stays as it is. Whatever prints nothing, or is not UTF-8, is spelt out, as in <ESC> or <fe>.
#
# A line is cut after "width" bytes, between two letters, and <...> shows the cut.
# "start_is_cut" is 1 if the start of the first line has been cut off already.
BEGIN {
	for (n = 1; n < 256; n++) byte[sprintf("%02x", n)] = sprintf("%c", n)
	name["00"] = "NUL"
	name["09"] = "TAB"
	name["0d"] = "CR"
	name["1b"] = "ESC"

	more = "[89ab]." # a byte that continues a letter
	two_bytes = "(c[2-9a-f]|d.)" more
	three_bytes = "(e0[ab].|ed[89].|e[1-9abcef]" more ")" more
	four_bytes = "(f0[9ab].|f[1-3]" more "|f48.)" more more
	letter = "^([0-7].|" two_bytes "|" three_bytes "|" four_bytes ")"
	# Control codes, spaces that are not the plain one, letters of no width, and the byte-order mark.
	unseen = "^([01].|7f|c2[89].|c2a[0d]|e2808.|e280a[89a-f]|e281a.|efb88.|efbbbf)$"
}

{
	for (i = 1; i <= NF; i++) {
		if ($i == "0a") print_line()
		else line = line $i
	}
}

END { if (line != "") print_line() }

function print_line(    left, is_letter, code) {
	if (start_is_cut) {
		sub("^(" more ")*", "", line)
		printf "<...>"
	}
	for (left = width; line != "" && left > 0; left -= length(code) / 2) {
		is_letter = match(line, letter)
		code = substr(line, 1, is_letter ? RLENGTH : 2)
		line = substr(line, length(code) + 1)
		if (is_letter && code !~ unseen) print_bytes(code)
		else printf "<%s>", (code in name) ? name[code] : code
	}
	print (line == "" ? "" : "<...>")
	line = ""
	start_is_cut = 0
}

function print_bytes(code,    at) {
	for (at = 1; at < length(code); at += 2) printf "%s", byte[substr(code, at, 2)]
}
