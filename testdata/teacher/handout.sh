#!/bin/sh
# Makes the students' copy of the project, with the six functions left blank.

# shellcheck source-path=SCRIPTDIR
. "$(dirname -- "$0")/common.sh"

[ $# -eq 1 ] || usage "usage: handout.sh DIR" "Makes the handout in DIR, which must be a new folder."
[ -n "$1" ] || stop "the folder's name is empty: name a new folder"
[ ! -e "$1" ] || stop "$1 is there already: name a new folder"
need awk cp mkdir

set -e
set_path "$1"
mkdir -p "$(dirname "$path")"
mkdir "$path" # with no -p, this fails unless the folder is new
cd -P "$path"
mkdir testdata
cp "$project/go.mod" "$project/main.go" "$project/input.go" "$project/board_test.go" .
cp "$project"/testdata/*.txt testdata
cp "$teacher/handout.md" README.md
echo "This file tells the tests that they are in a student's copy." >testdata/HANDOUT

# A function's body runs from its "func" line to the next "}" in the first column.
for file in board.go render.go; do
	awk -v start="^func ($any_function)[(]" '
		/^}/       { in_body = 0 }
		!in_body   { print }
		$0 ~ start { print "\tpanic(\"write me\")"; in_body = 1 }
	' "$project/$file" >"$file"
done
