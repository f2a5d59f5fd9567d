CFLAGS = -O2 -Wall

wc: main.o count.o
	$(CC) -o $@ $^
