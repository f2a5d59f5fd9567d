#include <ctype.h>
#include <stdio.h>

#include "count.h"

void count(int *lines, int *words) {
    int in_word = 0;
    for (int c; (c = getchar()) != EOF;) {
        if (c == '\n') ++*lines;
        if (!in_word && !isspace(c)) ++*words;
        in_word = !isspace(c);
    }
}
