/* Reads standard input to its end. */
void count(int *lines, int *words);
