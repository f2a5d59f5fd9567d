#include <stdio.h>

int h[105];

int main() {
    int c, p, cnt = 0;
    scanf("%d %d", &c, &p);
    for (int i = 0; i < c; i++) scanf("%d", &h[i]);

    for (int i = 0; i < c; i++) {
        int two = i + 1 < c, three = i + 2 < c, four = i + 3 < c;
        int x = h[i], y = h[i+1], z = h[i+2];
        if (p == 1) {
            cnt++; // standing up always works
            if (four && x == y && y == z && z == h[i+3]) cnt++;
        } else if (p == 2) {
            if (two && x == y) cnt++;
        } else if (p == 3) { // Z
            if (three && x == y + 1 && y == z) cnt++;
            if (two && x + 1 == y) cnt++;
        } else if (p == 4) { // S
            if (three && x == y && y + 1 == z) cnt++;
            if (two && x == y + 1) cnt++;
        } else if (p == 5) { // T
            if (three && x == y && y == z) cnt++;
            if (three && x == z && x == y + 1) cnt++;
            if (two && (x == y + 1 || x + 1 == y)) cnt++;
        } else if (p == 6) { // L
            if (three && x == y && y == z) cnt++;
            if (three && x + 1 == y && y == z) cnt++;
            if (two && (x == y || x == y + 2)) cnt++;
        } else { // J
            if (three && x == y && y == z) cnt++;
            if (three && x == y && y == z + 1) cnt++;
            if (two && (x == y || x + 2 == y)) cnt++;
        }
    }
    printf("%d\n", cnt);
    return 0;
}
