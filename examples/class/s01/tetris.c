/* Tetris: compare the underside of every rotation with the ground. */
#include <stdio.h>

/* One string per rotation; each digit is the height of the underside in that column. */
static const char *const UNDERSIDES[7][5] = {
    {"0", "0000"},
    {"00"},
    {"001", "10"},
    {"100", "01"},
    {"000", "01", "101", "10"},
    {"000", "00", "011", "20"},
    {"000", "00", "110", "02"},
};

static int fits(const char *underside, const int *ground, int room)
{
    for (int i = 0; underside[i] != '\0'; i++) {
        if (i >= room || ground[i] - ground[0] != underside[i] - underside[0])
            return 0;
    }
    return 1;
}

int main(void)
{
    int columns, piece, height[100], ways = 0;

    if (scanf("%d %d", &columns, &piece) != 2)
        return 1;
    for (int i = 0; i < columns; i++) {
        if (scanf("%d", &height[i]) != 1)
            return 1;
    }
    for (const char *const *u = UNDERSIDES[piece - 1]; *u != NULL; u++) {
        for (int left = 0; left < columns; left++)
            ways += fits(*u, height + left, columns - left);
    }
    printf("%d\n", ways);
    return 0;
}
