# Prints Go source with spaces in place of each /* comment */, so that mark.sh never takes one for code.
# Strings and // comments are passed over whole, because a /* in them starts nothing.
{
	for (rest = $0; rest != ""; rest = substr(rest, length(piece) + 1)) {
		if (closer != "") { # we are inside a /* comment */ or a `raw string`, which may span lines
			at = index(rest, closer)
			piece = at ? substr(rest, 1, at + length(closer) - 1) : rest
			if (closer == "*/") gsub(/./, " ", piece)
			if (at) closer = ""
		} else if (substr(rest, 1, 2) == "/*") {
			closer = "*/"
			piece = "  "
		} else {
			match(rest, /^(\/\/.*|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|[^\/"'`]+)/)
			piece = substr(rest, 1, RSTART ? RLENGTH : 1)
			if (piece == "`") closer = "`"
		}
		printf "%s", piece
	}
	print ""
}

END { if (closer == "*/") print "/*" } # a comment that is never closed is still an error
