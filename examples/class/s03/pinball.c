#include <stdio.h>

int n, map[102][102];
int wr[11][2], wc[11][2], wn[11];
// 0 right, 1 down, 2 left, 3 up
int dr[4] = {0, 1, 0, -1};
int dc[4] = {1, 0, -1, 0};

int go(int sr, int sc, int d) {
    int r = sr, c = sc, cnt = 0;
    while (1) {
        r += dr[d];
        c += dc[d];
        if (r < 0 || c < 0 || r >= n || c >= n) { // wall
            d = (d + 2) % 4;
            cnt++;
            continue;
        }
        int v = map[r][c];
        if (v == -1 || (r == sr && c == sc)) break;
        if (v == 0) continue;
        if (v >= 6) {
            int k = (wr[v][0] == r && wc[v][0] == c) ? 1 : 0;
            r = wr[v][k];
            c = wc[v][k];
            continue;
        }
        cnt++;
        if (v == 1 && d == 1) d = 0;
        else if (v == 1 && d == 2) d = 3;
        else if (v == 2 && d == 3) d = 0;
        else if (v == 2 && d == 2) d = 1;
        else if (v == 3 && d == 0) d = 1;
        else if (v == 3 && d == 3) d = 2;
        else if (v == 4 && d == 0) d = 3;
        else if (v == 4 && d == 1) d = 2;
        else d = (d + 2) % 4;
    }
    return cnt;
}

int main() {
    int T;
    scanf("%d", &T);
    for (int tc = 1; tc <= T; tc++) {
        scanf("%d", &n);
        for (int i = 0; i < 11; i++) wn[i] = 0; // reset!!
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                scanf("%d", &map[i][j]);
                int v = map[i][j];
                if (v >= 6) {
                    wr[v][wn[v]] = i;
                    wc[v][wn[v]++] = j;
                }
            }
        int ans = 0;
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                if (map[i][j] == 0)
                    for (int d = 0; d < 4; d++) {
                        int s = go(i, j, d);
                        if (s > ans) ans = s;
                    }
        printf("#%d %d\n", tc, ans);
    }
    return 0;
}
