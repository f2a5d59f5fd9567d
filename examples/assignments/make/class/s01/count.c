#include <ctype.h>
#include <stdio.h>

#include "count.h"

void count(int *lines, int *words) {
    for (int c, last = ' '; (c = getchar()) != EOF; last = c) {
        *lines += c == '\n';
        *words += isspace(last) && !isspace(c);
    }
}
