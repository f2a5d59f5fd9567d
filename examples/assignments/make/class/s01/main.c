#include <stdio.h>

#include "count.h"

int main(void) {
    int lines = 0, words = 0;
    count(&lines, &words);
    printf("%d %d\n", lines, words);
    return 0;
}
