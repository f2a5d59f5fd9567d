/* Pinball: try every start. The wall is a border of square blocks. */
#include <stdio.h>

enum { SIDE = 102 };
enum { UP, DOWN, LEFT, RIGHT };

static const int STEP[4] = {-SIDE, SIDE, -1, 1};
static const int BOUNCE[6][4] = {
    [1] = {DOWN, RIGHT, UP, LEFT},
    [2] = {RIGHT, UP, DOWN, LEFT},
    [3] = {LEFT, UP, RIGHT, DOWN},
    [4] = {DOWN, LEFT, RIGHT, UP},
    [5] = {DOWN, UP, RIGHT, LEFT},
};

static int board[SIDE * SIDE];
static int twin_sum[11]; /* sum of both positions, so twin = sum - position */

static int read_int(void)
{
    int value;
    return scanf("%d", &value) == 1 ? value : 0;
}

static int play(int start, int heading)
{
    int score = 0;

    for (int at = start + STEP[heading]; at != start && board[at] != -1; at += STEP[heading]) {
        if (board[at] >= 6) {
            at = twin_sum[board[at]] - at;
        } else if (board[at] >= 1) {
            heading = BOUNCE[board[at]][heading];
            score++;
        }
    }
    return score;
}

int main(void)
{
    int boards = read_int();

    for (int t = 1; t <= boards; t++) {
        int n = read_int(), best = 0;

        for (int i = 0; i < SIDE * SIDE; i++)
            board[i] = 5;
        for (int i = 6; i <= 10; i++)
            twin_sum[i] = 0;
        for (int i = 0; i < n * n; i++) {
            int at = (i / n + 1) * SIDE + i % n + 1;
            board[at] = read_int();
            if (board[at] >= 6)
                twin_sum[board[at]] += at;
        }
        for (int at = 0; at < SIDE * SIDE; at++) {
            for (int heading = 0; heading < 4 && board[at] == 0; heading++) {
                int score = play(at, heading);
                if (score > best)
                    best = score;
            }
        }
        printf("#%d %d\n", t, best);
    }
    return 0;
}
