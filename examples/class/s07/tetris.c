/*
 * Homework 4, problem 1
 * Each row of the table is: piece, width, then the bottom of the piece.
 */
#include <stdio.h>

#define ROWS 19

int table[ROWS][6] = {
    {1, 1, 0},       {1, 4, 0, 0, 0, 0},
    {2, 2, 0, 0},
    {3, 3, 1, 0, 0}, {3, 2, 0, 1},
    {4, 3, 0, 0, 1}, {4, 2, 1, 0},
    {5, 3, 0, 0, 0}, {5, 3, 1, 0, 1}, {5, 2, 0, 1}, {5, 2, 1, 0},
    {6, 3, 0, 0, 0}, {6, 3, 0, 1, 1}, {6, 2, 0, 0}, {6, 2, 2, 0},
    {7, 3, 0, 0, 0}, {7, 3, 1, 1, 0}, {7, 2, 0, 0}, {7, 2, 0, 2}
};

int main(void)
{
    int field[100];
    int width, piece;
    int i, j, k;
    int answer = 0;

    /* read the input */
    scanf("%d %d", &width, &piece);
    for (i = 0; i < width; i++) {
        scanf("%d", &field[i]);
    }

    /* try every row of the table at every position */
    for (i = 0; i < ROWS; i++) {
        if (table[i][0] == piece) {
            for (j = 0; j <= width - table[i][1]; j++) {
                int ok = 1;
                for (k = 1; k < table[i][1]; k++) {
                    if (field[j + k] - table[i][2 + k] != field[j] - table[i][2]) {
                        ok = 0;
                    }
                }
                answer = answer + ok;
            }
        }
    }

    /* print the answer */
    printf("%d\n", answer);
    return 0;
}
