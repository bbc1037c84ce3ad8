/*
 * Minesweeper in first-year C, to lay beside board.go.
 *
 *     cc -O2 -o coursework testdata/coursework.c
 *     ./coursework                        9 rows, 9 columns, 10 mines
 *     ./coursework SEED                   the same, with a known board
 *     ./coursework SEED ROW COL MINES
 *
 * Type "1 x y" to open a cell and "2 x y" to mark one. Input is read the usual
 * way, with sscanf, so "1 2 3x" is played here and refused by the Go.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROWS 30
#define COLS 30

enum outcome { REFUSED, PLAYED, HIT_MINE };

void init_board(char board[ROWS + 2][COLS + 2], char fill)
{
    for (int x = 0; x < ROWS + 2; x++) {
        for (int y = 0; y < COLS + 2; y++) {
            board[x][y] = fill;
        }
    }
}

void set_mine(char mineMap[ROWS + 2][COLS + 2], int row, int col, int mines)
{
    int laid = 0;
    while (laid < mines) {
        int x = rand() % row + 1;
        int y = rand() % col + 1;
        if (mineMap[x][y] != '1') {
            mineMap[x][y] = '1';
            laid++;
        }
    }
}

int count_mine_num(char mineMap[ROWS + 2][COLS + 2], int x, int y)
{
    int count = 0;
    for (int i = x - 1; i <= x + 1; i++) {
        for (int j = y - 1; j <= y + 1; j++) {
            if (mineMap[i][j] == '1') {
                count++;
            }
        }
    }
    return count;
}

int on_board(int row, int col, int x, int y)
{
    return x >= 1 && x <= row && y >= 1 && y <= col;
}

/* Opens a hidden cell, and returns 1 if it is a mine. */
int open_cell(char mineMap[ROWS + 2][COLS + 2], char showMap[ROWS + 2][COLS + 2],
              int row, int col, int x, int y, int *safeCount)
{
    if (!on_board(row, col, x, y) || showMap[x][y] != '*') {
        return 0;
    }
    if (mineMap[x][y] == '1') {
        return 1;
    }
    int count = count_mine_num(mineMap, x, y);
    showMap[x][y] = '0' + count;
    (*safeCount)++;
    if (count == 0) {
        for (int i = x - 1; i <= x + 1; i++) {
            for (int j = y - 1; j <= y + 1; j++) {
                open_cell(mineMap, showMap, row, col, i, j, safeCount);
            }
        }
    }
    return 0;
}

int check_win(int row, int col, int mines, int safeCount)
{
    return safeCount == row * col - mines;
}

void print_board(char board[ROWS + 2][COLS + 2], int row, int col)
{
    printf("    ");
    for (int y = 1; y <= col; y++) {
        printf(" %d", y % 10);
    }
    printf("\n");
    for (int x = 1; x <= row; x++) {
        printf("%2d |", x);
        for (int y = 1; y <= col; y++) {
            printf(" %c", board[x][y]);
        }
        printf("\n");
    }
}

enum outcome handle_input(const char *line, char mineMap[ROWS + 2][COLS + 2],
                          char showMap[ROWS + 2][COLS + 2], int row, int col, int *safeCount)
{
    int action, x, y;
    if (sscanf(line, "%d %d %d", &action, &x, &y) != 3 || !on_board(row, col, x, y)) {
        return REFUSED;
    }
    if (action == 1 && showMap[x][y] == '*') {
        return open_cell(mineMap, showMap, row, col, x, y, safeCount) ? HIT_MINE : PLAYED;
    }
    if (action == 2 && showMap[x][y] == '*') {
        showMap[x][y] = '!';
        return PLAYED;
    }
    if (action == 2 && showMap[x][y] == '!') {
        showMap[x][y] = '*';
        return PLAYED;
    }
    return REFUSED;
}

int main(int argc, char *argv[])
{
    char mineMap[ROWS + 2][COLS + 2], showMap[ROWS + 2][COLS + 2], line[100];
    int row = 9, col = 9, mines = 10, safeCount = 0;

    if (argc == 5) {
        row = atoi(argv[2]);
        col = atoi(argv[3]);
        mines = atoi(argv[4]);
    }
    if ((argc > 2 && argc != 5) || !on_board(ROWS, COLS, row, col) || mines < 0 || mines >= row * col) {
        fprintf(stderr, "usage: coursework [SEED [ROW COL MINES]], up to 30 by 30, with a safe cell\n");
        return 2;
    }
    srand(argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : (unsigned)time(NULL));

    init_board(mineMap, '0');
    init_board(showMap, '*');
    set_mine(mineMap, row, col, mines);
    print_board(showMap, row, col);
    while (!check_win(row, col, mines, safeCount)) {
        if (fgets(line, sizeof line, stdin) == NULL) {
            printf("result: unfinished\n");
            return 0;
        }
        switch (handle_input(line, mineMap, showMap, row, col, &safeCount)) {
        case REFUSED:
            printf("refused\n");
            break;
        case PLAYED:
            print_board(showMap, row, col);
            break;
        case HIT_MINE:
            print_board(mineMap, row, col);
            printf("result: lost\n");
            return 0;
        }
    }
    printf("result: won\n");
    return 0;
}
