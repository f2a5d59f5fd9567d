#include <ctype.h>
#include <stdio.h>

#include "count.h"

void count(int *lines, int *words) {
    for (int c; (c = getchar()) != EOF;) {
        if (c == '\n') ++*lines;
        /* Two spaces in a row count as two words. */
        if (isspace(c)) ++*words;
    }
}
