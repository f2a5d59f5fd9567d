/* Keys come from standard input, and there is no screen. */
#ifndef OJGRADE_CONIO_H
#define OJGRADE_CONIO_H

/* Enter is a carriage return, and is also what the end of the input gives, so that a loop which waits for it ends. */
static __inline__ int _getch(void) {
    int key = getchar();
    return key == '\n' || key == EOF ? '\r' : key;
}
static __inline__ int _getche(void) { return _getch(); }
static __inline__ int _kbhit(void) { return ungetc(getchar(), stdin) != EOF; }
#define getch _getch
#define getche _getche
#define kbhit _kbhit
#define _putch putchar
#define putch putchar
#define _cprintf printf
#endif
