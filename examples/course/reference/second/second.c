#include <stdio.h>

int main(void) {
    int n, score, first = -1, second = -1;
    if (scanf("%d", &n) != 1) return 1;
    while (n-- > 0 && scanf("%d", &score) == 1) {
        if (score > first) second = first, first = score;
        else if (score < first && score > second) second = score;
    }
    if (second < 0) puts("none");
    else printf("%d\n", second);
    return 0;
}
