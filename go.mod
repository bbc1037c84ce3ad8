module minesweeper

go 1.22
