// Tetris by steps: a piece leaves no gap exactly when the ground rises and falls as its underside does.
//
// It is the problem's reference, and is in C so that the example class can be graded without Rust.

#include <stdbool.h>
#include <stdio.h>

enum { MOST_COLUMNS = 100, MOST_TURNS = 4 };

// The underside of one turn: its width, and how much it rises from each column to the next.
typedef struct {
    int width;
    int steps[3];
} Turn;

// A piece with fewer than four distinct turns ends in turns of width 0.
static const Turn PIECES[7][MOST_TURNS] = {
    {{1, {0}}, {4, {0, 0, 0}}},
    {{2, {0}}},
    {{3, {0, 1}}, {2, {-1}}},
    {{3, {-1, 0}}, {2, {1}}},
    {{3, {0, 0}}, {3, {-1, 1}}, {2, {1}}, {2, {-1}}},
    {{3, {0, 0}}, {3, {1, 0}}, {2, {0}}, {2, {-2}}},
    {{3, {0, 0}}, {3, {0, -1}}, {2, {0}}, {2, {2}}},
};

static bool fits(const Turn *turn, const int *ground) {
    for (int i = 0; i + 1 < turn->width; i++)
        if (ground[i + 1] - ground[i] != turn->steps[i]) return false;
    return true;
}

int main(void) {
    int columns, piece, heights[MOST_COLUMNS];
    if (scanf("%d %d", &columns, &piece) != 2 || columns > MOST_COLUMNS || piece < 1 || piece > 7) return 1;
    for (int i = 0; i < columns; i++)
        if (scanf("%d", &heights[i]) != 1) return 1;

    int ways = 0;
    for (int t = 0; t < MOST_TURNS; t++) {
        const Turn *turn = &PIECES[piece - 1][t];
        for (int left = 0; turn->width > 0 && left + turn->width <= columns; left++) ways += fits(turn, heights + left);
    }
    printf("%d\n", ways);
    return 0;
}
