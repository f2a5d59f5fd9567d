// Pinball on a walled board: the wall acts as a ring of square blocks, so the ball needs no check of its bounds.
//
// It is the problem's reference, and is in C so that the example class can be graded without Rust.

#include <stdbool.h>
#include <stdio.h>

enum { LARGEST = 100, WIDTH = LARGEST + 2 };
enum { BLACK_HOLE = -1, EMPTY = 0, SQUARE = 5, LAST_WORMHOLE = 10 };
enum { UP, RIGHT, DOWN, LEFT };

static const int MOVE[4] = {-WIDTH, 1, WIDTH, -1};
// The heading out of blocks 1 to 5, by the heading in.
static const int TURN[5][4] = {
    {DOWN, LEFT, RIGHT, UP},
    {RIGHT, LEFT, UP, DOWN},
    {LEFT, DOWN, UP, RIGHT},
    {DOWN, UP, LEFT, RIGHT},
    {DOWN, LEFT, UP, RIGHT},
};

typedef struct {
    int size;
    int cells[WIDTH * WIDTH];
    // The sum of the places of each wormhole's two ends, so that either end gives the other.
    int ends[LAST_WORMHOLE + 1];
} Board;

static bool read_board(Board *board) {
    if (scanf("%d", &board->size) != 1 || board->size > LARGEST) return false;
    for (int number = 0; number <= LAST_WORMHOLE; number++) board->ends[number] = 0;
    for (int row = 0; row <= board->size + 1; row++)
        for (int column = 0; column <= board->size + 1; column++) {
            int place = row * WIDTH + column, cell = SQUARE;
            bool inside = row >= 1 && row <= board->size && column >= 1 && column <= board->size;
            if (inside && (scanf("%d", &cell) != 1 || cell < BLACK_HOLE || cell > LAST_WORMHOLE)) return false;
            board->cells[place] = cell;
            if (cell > SQUARE) board->ends[cell] += place;
        }
    return true;
}

static int play(const Board *board, int start, int heading) {
    for (int place = start, score = 0;;) {
        place += MOVE[heading];
        int cell = board->cells[place];
        if (place == start || cell == BLACK_HOLE) return score;
        if (cell > SQUARE) {
            place = board->ends[cell] - place;
        } else if (cell != EMPTY) {
            heading = TURN[cell - 1][heading];
            score++;
        }
    }
}

int main(void) {
    static Board board;
    int boards;
    if (scanf("%d", &boards) != 1) return 1;
    for (int t = 1; t <= boards; t++) {
        if (!read_board(&board)) return 1;
        int best = 0;
        for (int row = 1; row <= board.size; row++)
            for (int start = row * WIDTH + 1; start <= row * WIDTH + board.size; start++)
                for (int heading = UP; heading <= LEFT && board.cells[start] == EMPTY; heading++) {
                    int score = play(&board, start, heading);
                    if (score > best) best = score;
                }
        printf("#%d %d\n", t, best);
    }
    return 0;
}
