/* Runs the variants of a program that one build holds. src/repair/driver.rs has the form of questions and answers.
 *
 * A child runs one variant after another, and puts the program's variables back in between. That is many times quicker
 * than a fork for each, which C++ and large arrays still get. When the child dies, the next one goes on from there.
 * The kernel is called directly, since a program may be defining its own `read` or `write`. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <setjmp.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { ENDED_WELL, FAILED, OUT_OF_STEPS };
enum { MOST_PLACES = 1 << 16, MOST_ARGUMENTS = 256, ROOM = 32 << 20, LARGEST_COPY = 128 << 10, RUNS_IN_A_ROW = 200 };
enum { MARGIN = 32, PAINTED = 48 << 10 };

typedef struct {
    char *bytes;
    unsigned length;
} part;

/* All that outlasts a run is shared with the children, and lies outside the variables that are put back. */
static struct state {
    unsigned short choices[MOST_PLACES];
    unsigned char reached[MOST_PLACES];
    unsigned long steps, most_steps, most_output, used, length;
    unsigned long tests, runs, done, notes_places, paint;
    int ending, stays, count, left;
    part *parts;
    char *answer, *heap, *copy, *arguments[MOST_ARGUMENTS + 2];
    jmp_buf jump;
} *shared;

int ojgrade_choice;
static int (*own_main)(int, char **, char **);

#ifdef __cplusplus
extern "C" {
#endif
extern char __data_start[], _end[];
int __real___libc_start_main(int (*)(int, char **, char **), int, char **, void *, void *, void *, void *);
void __real_exit(int), __real_free(void *);
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
#ifdef __cplusplus
}
#endif

static void stop(int ending) {
    shared->ending = ending;
    if (shared->stays) _longjmp(shared->jump, 1);
    _exit(1);
}

int ojgrade_step(void) {
    if (shared && ++shared->steps > shared->most_steps) stop(OUT_OF_STEPS);
    return 0;
}

int ojgrade_reach(int place) {
    if (!shared) return ojgrade_choice = 0;
    shared->reached[place] = 1;
    return ojgrade_choice = shared->choices[place];
}

static char *room(unsigned long size, int sharing) {
    return (char *)mmap(0, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static unsigned long number(char **at) {
    unsigned long value = 0;
    for (; **at >= '0' && **at <= '9'; ++*at) value = value * 10 + (unsigned long)(**at - '0');
    *at += **at == ' ';
    return value;
}

static void choose(char *variant, int is_on) {
    while (*variant) {
        unsigned long place = number(&variant), choice = number(&variant);
        shared->choices[place] = (unsigned short)(is_on ? choice : 0);
    }
}

/* A variable that was never set then has one value, whatever ran before. */
static __attribute__((noinline)) void paint(void) {
    char stack[PAINTED];
    __builtin_memset(stack, (int)shared->paint, sizeof stack);
    __asm__ volatile("" : : "r"(stack) : "memory");
}

/* A write past the end of one of main's arrays lands in the gap. */
static __attribute__((noinline)) int start(char **environment) {
    volatile char gap[4096];
    gap[0] = 0;
    paint();
    return own_main(shared->count, shared->arguments, environment) + gap[0] * 0;
}

static void put(char *at, unsigned long value) {
    int byte;
    for (byte = 0; byte < 4; byte++) at[byte] = (char)(value >> (24 - 8 * byte));
}

static unsigned long add_file(int file, unsigned long from, unsigned long most) {
    long count = syscall(SYS_pread64, file, shared->answer + shared->length, most, from);
    shared->length += (unsigned long)(count < 0 ? 0 : count);
    return (unsigned long)(count < 0 ? 0 : count);
}

static part *test_now(void) { return shared->parts + 1 + 3 * (shared->done % shared->tests); }

static char *variant_now(void) { return shared->parts[1 + 3 * shared->tests + shared->done / shared->tests].bytes; }

static void record(void) {
    char *head = shared->answer + shared->length;
    unsigned long printed = (unsigned long)syscall(SYS_lseek, 1, 0L, SEEK_CUR), place;
    shared->length += 17;
    head[4] = (char)shared->ending;
    put(head + 5, shared->steps);
    put(head + 9, add_file(1, 0, printed < shared->most_output ? printed : shared->most_output));
    put(head + 13, add_file(0, test_now()[2].length, shared->most_output));
    for (place = 0; shared->notes_places && place < MOST_PLACES; place++) {
        if (shared->reached[place]) put(shared->answer + shared->length, place), shared->length += 4;
    }
    put(head, (unsigned long)(shared->answer + shared->length - head - 4));
    choose(variant_now(), 0);
    shared->done++;
}

static void prepare(void) {
    part *test = test_now();
    char *at = test[0].bytes;
    /* What counts no steps, such as a call of the library, is ended by the CPU's clock. */
    long timer[4] = {0, 0, 0, 250000};
    shared->most_steps = number(&at), shared->most_output = number(&at);
    shared->steps = 0, shared->ending = FAILED, shared->count = 1;
    for (at = test[1].bytes; at < test[1].bytes + test[1].length && shared->count <= MOST_ARGUMENTS; at++) {
        for (shared->arguments[shared->count++] = at; *at;) at++;
    }
    shared->arguments[shared->count] = 0;
    if (shared->notes_places) __builtin_memset(shared->reached, 0, sizeof shared->reached);
    choose(variant_now(), 1);
    syscall(SYS_pwrite64, 0, test[2].bytes, (unsigned long)test[2].length, 0L);
    syscall(SYS_ftruncate, 0, (long)test[2].length);
    syscall(SYS_lseek, 0, 0L, SEEK_SET), syscall(SYS_lseek, 1, 0L, SEEK_SET);
    timer[2] = (long)(shared->most_steps >> 20);
    syscall(SYS_setitimer, 2, timer, 0);
}

static int has_room(void) { return shared->length + (4 << 20) < ROOM; }

static void run_some(char **environment) {
    static const unsigned long data[2] = {512 << 20, 512 << 20}, files[2] = {4 << 20, 4 << 20};
    syscall(SYS_prlimit64, 0, 2, data, 0), syscall(SYS_prlimit64, 0, 1, files, 0);
    shared->used = 0;
    for (shared->left = RUNS_IN_A_ROW; shared->left && shared->done < shared->runs && has_room(); shared->left--) {
        prepare();
        if (!shared->stays) __real_exit(start(environment));
        if (!_setjmp(shared->jump)) shared->ending = start(environment) & 255 ? FAILED : ENDED_WELL;
        fflush(stdout), clearerr(stdout), __fpurge(stdin), clearerr(stdin);
        record();
        __builtin_memcpy(__data_start, shared->copy, (size_t)(_end - __data_start));
        __builtin_memset(shared->heap, 0, shared->used);
        shared->used = 0;
    }
    _exit(0);
}

static void transfer(long call, int file, char *bytes, unsigned long length) {
    while (length) {
        long count = syscall(call, file, bytes, length);
        if (count <= 0) _exit(0);
        bytes += count, length -= (unsigned long)count;
    }
}

static unsigned take(int file) {
    unsigned char bytes[4];
    transfer(SYS_read, file, (char *)bytes, 4);
    return (unsigned)bytes[0] << 24 | (unsigned)bytes[1] << 16 | (unsigned)bytes[2] << 8 | bytes[3];
}

static void stand_in(int stream, const char *name) {
    const int here = -100, read_and_create = 02 | 0100;
    syscall(SYS_dup3, syscall(SYS_openat, here, name, read_and_create, 0600), stream, 0);
    syscall(SYS_unlinkat, here, name, 0);
}

static void answer(int line, char *question, char **environment) {
    unsigned count = take(line), index;
    char *at = question + count * sizeof(part);
    shared->parts = (part *)(void *)question;
    for (index = 0; index < count; index++) {
        part *next = shared->parts + index;
        next->bytes = at, next->length = take(line);
        transfer(SYS_read, line, at, next->length);
        at += next->length, *at++ = 0;
    }
    at = shared->parts[0].bytes;
    shared->tests = number(&at), shared->notes_places = number(&at), shared->paint = number(&at);
    shared->runs = shared->tests * (count - 1 - 3 * shared->tests);
    for (shared->done = 0, shared->length = 4; shared->done < shared->runs && has_room();) {
        int status = 0;
        unsigned long before = shared->done;
        long child = fork();
        if (child == 0) run_some(environment);
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, 0) < 0) _exit(1);
        if (!shared->stays && status == 0) shared->ending = ENDED_WELL;
        /* The signal of the CPU's clock. */
        if ((status & 127) == 27) shared->ending = OUT_OF_STEPS, shared->steps += 30000000;
        if (shared->done < shared->runs && (status != 0 || shared->done == before)) record();
    }
    put(shared->answer, shared->done);
    transfer(SYS_write, line, shared->answer, shared->length);
}

static int serve(int count, char **arguments, char **environment) {
    static const char name[] = "OJGRADE_VARIANT=";
    char **variable, *question;
    int line;
    shared = (struct state *)(void *)room(sizeof *shared, MAP_SHARED);
    for (variable = environment; *variable; variable++) {
        char *at = *variable;
        const char *wanted = name;
        while (*wanted && *wanted == *at) wanted++, at++;
        if (*wanted) continue;
        shared->most_steps = number(&at), shared->paint = number(&at);
        choose(at, 1);
        paint();
        return own_main(count, arguments, environment);
    }
    line = (int)syscall(SYS_dup, 0);
    stand_in(0, ".ojgrade-in"), stand_in(1, ".ojgrade-out");
    shared->arguments[0] = arguments[0];
    shared->answer = room(ROOM, MAP_SHARED), shared->heap = room(ROOM, MAP_PRIVATE), question = room(ROOM, MAP_PRIVATE);
#ifndef __cplusplus
    shared->stays = _end - __data_start <= LARGEST_COPY;
    shared->copy = room(LARGEST_COPY, MAP_PRIVATE);
    if (shared->stays) __builtin_memcpy(shared->copy, __data_start, (size_t)(_end - __data_start));
#endif
    for (;;) answer(line, question, environment);
}

#ifdef __cplusplus
extern "C" {
#endif

/* Constructors have run by the time that the library calls `serve`. */
int __wrap___libc_start_main(int (*own)(int, char **, char **), int count, char **arguments, void *a, void *b, void *c, void *d) {
    own_main = own;
    return __real___libc_start_main(serve, count, arguments, a, b, c, d);
}

void __wrap_exit(int status) {
    if (shared && shared->stays) stop(status & 255 ? FAILED : ENDED_WELL);
    __real_exit(status);
}

/* A run that shares its process takes memory from a heap that is wiped after it. Each block has its size before it. */
void *__wrap_malloc(size_t size) {
    char *block;
    if (!shared || !shared->stays) return __real_malloc(size);
    if (size > ROOM || shared->used + size + 3 * MARGIN > ROOM) return 0;
    block = shared->heap + shared->used + MARGIN;
    ((size_t *)(void *)block)[-1] = size;
    shared->used += (size + 3 * MARGIN) / MARGIN * MARGIN - MARGIN;
    shared->steps += size >> 10;
    return block;
}

void *__wrap_calloc(size_t count, size_t size) {
    return shared && shared->stays ? __wrap_malloc(count * size) : __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    char *block;
    size_t had;
    if (!shared || !shared->stays || (old && (size_t)((char *)old - shared->heap) >= ROOM)) return __real_realloc(old, size);
    block = (char *)__wrap_malloc(size), had = old ? ((size_t *)old)[-1] : 0;
    return block && had ? __builtin_memcpy(block, old, had < size ? had : size) : block;
}

/* Thousands of variants cannot each wait. */
int __wrap_sleep(void) { return 0; }
int __wrap_usleep(void) { return 0; }
int __wrap_nanosleep(void) { return 0; }

void __wrap_free(void *block) {
    if (!shared || !shared->stays) __real_free(block);
}

#ifdef __cplusplus
}
#endif
