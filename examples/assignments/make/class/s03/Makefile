# count.o is missing from the list, so the program does not link.
CFLAGS = -O2 -Wall

wc: main.o
	$(CC) -o $@ $^
