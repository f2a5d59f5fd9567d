#include <stdio.h>

typedef struct { int y, x; } Cell;

static int n, g[100][100];
static Cell warp[100][100];

// Once the ball is sent straight back it retraces its whole path,
// so the score is 2 * (hits so far) + 1 and I can stop right there.
static int shoot(Cell from, int dy, int dx) {
    Cell at = from;
    for (int hits = 0;;) {
        at.y += dy;
        at.x += dx;
        if (at.y < 0 || at.x < 0 || at.y >= n || at.x >= n) return 2 * hits + 1;
        int v = g[at.y][at.x];
        if (v == -1 || (at.y == from.y && at.x == from.x)) return hits;
        if (v >= 6) {
            at = warp[at.y][at.x];
        } else if (v >= 1) {
            int sign;
            if ((v == 1 && dy - dx == 1) || (v == 3 && dx - dy == 1)) sign = 1;
            else if ((v == 2 && dy + dx == -1) || (v == 4 && dy + dx == 1)) sign = -1;
            else return 2 * hits + 1;
            int old = dy;
            dy = sign * dx;
            dx = sign * old;
            hits++;
        }
    }
}

int main(void) {
    int t;
    if (scanf("%d", &t) != 1) return 1;
    for (int tc = 1; tc <= t; tc++) {
        if (scanf("%d", &n) != 1) return 1;
        Cell first[11];
        int seen[11] = {0};
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                if (scanf("%d", &g[y][x]) != 1) return 1;
                int v = g[y][x];
                if (v < 6) continue;
                if (seen[v]++) {
                    warp[y][x] = first[v];
                    warp[first[v].y][first[v].x] = (Cell){y, x};
                } else {
                    first[v] = (Cell){y, x};
                }
            }

        static const int dirs[4][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
        int ans = 0;
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++)
                for (int d = 0; d < 4 && g[y][x] == 0; d++) {
                    int score = shoot((Cell){y, x}, dirs[d][0], dirs[d][1]);
                    if (score > ans) ans = score;
                }
        printf("#%d %d\n", tc, ans);
    }
    return 0;
}
