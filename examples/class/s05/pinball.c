#include <stdio.h>

int board[102][102];
int hole_r[10], hole_c[10], holes;

char turn(int block, char dir) {
    if (block == 1 && dir == 'D') return 'R';
    if (block == 1 && dir == 'L') return 'U';
    if (block == 2 && dir == 'U') return 'R';
    if (block == 2 && dir == 'L') return 'D';
    if (block == 3 && dir == 'R') return 'D';
    if (block == 3 && dir == 'U') return 'L';
    if (block == 4 && dir == 'R') return 'U';
    if (block == 4 && dir == 'D') return 'L';
    // everything else bounces back
    if (dir == 'U') return 'D';
    if (dir == 'D') return 'U';
    if (dir == 'L') return 'R';
    return 'L';
}

int play(int i, int j, char dir) {
    int r = i, c = j, score = 0;
    while (1) {
        if (dir == 'U') r--;
        else if (dir == 'D') r++;
        else if (dir == 'L') c--;
        else c++;
        int here = board[r][c];
        if (here == -1 || (r == i && c == j)) {
            return score;
        } else if (here > 5) {
            for (int k = 0; k < holes; k++) {
                if (board[hole_r[k]][hole_c[k]] == here && (hole_r[k] != r || hole_c[k] != c)) {
                    r = hole_r[k];
                    c = hole_c[k];
                    break;
                }
            }
        } else if (here > 0) {
            dir = turn(here, dir);
            score++;
        }
    }
}

int main() {
    int t, n;
    scanf("%d", &t);
    for (int test = 0; test < t; test++) {
        scanf("%d", &n);
        holes = 0;
        for (int i = 0; i < n + 2; i++) {
            for (int j = 0; j < n + 2; j++) {
                board[i][j] = 5;
                if (i >= 1 && i <= n && j >= 1 && j <= n) scanf("%d", &board[i][j]);
                if (board[i][j] > 5) {
                    hole_r[holes] = i;
                    hole_c[holes] = j;
                    holes++;
                }
            }
        }

        int best = 0;
        for (int i = 1; i <= n; i++) {
            for (int j = 1; j <= n; j++) {
                if (board[i][j] != 0) continue;
                for (int k = 0; k < 4; k++) {
                    int score = play(i, j, "UDLR"[k]);
                    if (score > best) best = score;
                }
            }
        }
        printf("#%d %d\n", test + 1, best);
    }
    return 0;
}
