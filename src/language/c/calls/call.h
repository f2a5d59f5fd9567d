/* What the glue around a program's functions shares with the driver.
 *
 * These files follow the program's own code, so they include no header: its names could clash with the program's.
 * A value is the text of a tree. Each node is a letter, the length of a text, a space, that text, the number of its
 * parts and a space. Its parts follow it. */
#pragma GCC system_header
#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    char kind;
    const char *text;
    unsigned long length, count;
} ojgrade_node;

/* A type of C, as so many pointers to a plain one. */
typedef struct {
    /* A letter of OJGRADE_KIND, times 16, plus a size. */
    int code;
    int depth;
    /* For a matrix in one block, the room for each row, or 0 if that is a row's length. For other types, -1. */
    long stride;
} ojgrade_type;

/* A literal, a variable or a result. A literal gets its object from the first function that takes it. */
typedef struct ojgrade_slot {
    const char *tree;
    void *object;
    const void *tag;
    ojgrade_type type;
    void (*write)(struct ojgrade_slot *);
    void (*destroy)(void *);
} ojgrade_slot;

typedef enum { OJGRADE_FITS, OJGRADE_MISFIT, OJGRADE_UNKNOWN } ojgrade_fit;

typedef struct ojgrade_entry {
    /* `f` for a function, `m` for a method, `n` for a constructor. */
    char role;
    const char *owner, *name, *signature;
    /* A letter for each parameter. `L`, `l` and `i` are integers, from the likeliest to be a list's length to the least.
     * `W` may take the lengths of a matrix's rows, and `R` is where the function may store a length of its result. */
    const char *shape;
    /* Calls it, if the arguments fit. */
    ojgrade_fit (*attempt)(const struct ojgrade_entry *, ojgrade_slot **, int, ojgrade_slot *);
    /* In C: the result's type and then those of the parameters, and a call on the addresses of its arguments. */
    const ojgrade_type *types;
    int count;
    void *(*call)(void **);
    struct ojgrade_entry *next;
} ojgrade_entry;

/* Set while an overload is sought that needs no conversion. */
extern int ojgrade_is_strict;

void ojgrade_add(ojgrade_entry *);
/* Zeroed memory that is never freed, and that no search for leaks counts. */
void *ojgrade_room(unsigned long);
void *ojgrade_copy(const void *, unsigned long, unsigned long room);
ojgrade_slot *ojgrade_new_slot(void);
ojgrade_node ojgrade_read(const char **);
/* Its present value. */
const char *ojgrade_tree(ojgrade_slot *);
ojgrade_fit ojgrade_take_plain(const char **, int code, void *);
void ojgrade_give_plain(int code, const void *);
void ojgrade_give(char kind, const char *text, unsigned long length, unsigned long count);
void ojgrade_give_string(const char *);
ojgrade_fit ojgrade_attempt_c(const ojgrade_entry *, ojgrade_slot **, int, ojgrade_slot *);
ojgrade_fit ojgrade_refuse(const ojgrade_entry *, ojgrade_slot **, int, ojgrade_slot *);
ojgrade_fit ojgrade_give_up(const ojgrade_entry *, ojgrade_slot **, int, ojgrade_slot *);

#ifdef __cplusplus
}
#endif

#define OJGRADE_CODE(letter, size) ((letter) * 16 + (int)(size))
#define OJGRADE_KIND(type) __extension__ _Generic((type *)0, \
    _Bool *: OJGRADE_CODE('b', 1), char *: OJGRADE_CODE('c', 1), char **: OJGRADE_CODE('s', 1), \
    const char **: OJGRADE_CODE('s', 1), float *: OJGRADE_CODE('d', 4), double *: OJGRADE_CODE('d', 8), \
    signed char *: OJGRADE_CODE('i', 1), unsigned char *: OJGRADE_CODE('u', 1), \
    short *: OJGRADE_CODE('i', 2), unsigned short *: OJGRADE_CODE('u', 2), \
    signed *: OJGRADE_CODE('i', 4), unsigned *: OJGRADE_CODE('u', 4), \
    long *: OJGRADE_CODE('i', 8), unsigned long *: OJGRADE_CODE('u', 8), \
    long long *: OJGRADE_CODE('i', 8), unsigned long long *: OJGRADE_CODE('u', 8), default: OJGRADE_CODE('o', 0))
