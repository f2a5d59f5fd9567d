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
    char line[1000];
    while (count-- > 0 && fgets(line, sizeof line, in)) fputs(line, out);
    return 0;
}
