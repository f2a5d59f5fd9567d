#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int count = 3, option;
    FILE *out = stdout;
    while ((option = getopt(argc, argv, "n:o:")) != -1) {
        if (option == 'n') count = atoi(optarg);
        if (option == 'o') out = fopen(optarg, "w");
    }
    FILE *in = fopen(argv[optind], "r");
    if (in == NULL) {
        fprintf(stderr, "head: no such file: %s\n", argv[optind]);
        return 1;
    }
    for (int c; count > 0 && (c = fgetc(in)) != EOF;) {
        fputc(c, out);
        count -= c == '\n';
    }
    return 0;
}
