// Positions and velocities are offsets into one flat array.
#include <stdio.h>
#include <string.h>

static signed char cells[102 * 102];
static int stride, twins[11];

static int deflect(int block, int v) {
    if (block == 5) return -v;
    // the two sides that the slope faces
    int a = block == 1 || block == 4 ? -stride : stride;
    int b = block <= 2 ? 1 : -1;
    return v == -a ? b : v == -b ? a : -v;
}

static int launch(int home, int v0) {
    int pos = home, v = v0, score = 0;
    for (;;) {
        pos += v;
        int cell = cells[pos];
        if (cell == -1) return score;
        // back in the starting state
        if (pos == home && v == v0) return score;
        if (cell >= 6) {
            pos ^= twins[cell];
        } else if (cell > 0) {
            v = deflect(cell, v);
            score++;
        }
    }
}

static int next(void) {
    int value = 0;
    return scanf("%d", &value) == 1 ? value : 0;
}

int main(void) {
    for (int t = next(), test = 1; test <= t; test++) {
        int n = next();
        stride = n + 2;
        memset(cells, 5, sizeof cells);
        memset(twins, 0, sizeof twins);
        for (int i = 0; i < n * n; i++) {
            int pos = (i / n + 1) * stride + i % n + 1, value = next();
            cells[pos] = (signed char)value;
            if (value >= 6) twins[value] ^= pos;
        }
        int top = 0, velocities[] = {1, -1, stride, -stride};
        for (int home = 0; home < stride * stride; home++)
            for (int k = 0; k < 4 && cells[home] == 0; k++) {
                int score = launch(home, velocities[k]);
                if (score > top) top = score;
            }
        printf("#%d %d\n", test, top);
    }
    return 0;
}
