/* Reads a case's calls from standard input, makes them, and writes the value back to that file.
 * It takes few names from the C library, since a program may be defining its own `strlen` or `read`. */
#pragma GCC system_header
#ifndef __clang__
#pragma GCC push_options
#pragma GCC optimize("O0")
#endif
#ifdef __cplusplus
extern "C" {
#endif

void *ojgrade_calloc(unsigned long, unsigned long) __asm__("calloc");
void *ojgrade_realloc(void *, unsigned long) __asm__("realloc");
void ojgrade_exit(int) __asm__("exit");
int ojgrade_format(char *, unsigned long, const char *, ...) __asm__("snprintf");
double ojgrade_real(const char *, char **) __asm__("strtod");
int ojgrade_control(int, int, ...) __asm__("fcntl");
int ojgrade_truncate(int, long) __asm__("ftruncate");
long ojgrade_read_at(int, void *, unsigned long, long) __asm__("pread");
long ojgrade_write_at(int, const void *, unsigned long, long) __asm__("pwrite");

typedef struct {
    char *bytes;
    unsigned long length, room;
} ojgrade_buffer;

int ojgrade_is_strict;
static ojgrade_entry *ojgrade_entries, **ojgrade_last = &ojgrade_entries;
static ojgrade_buffer ojgrade_input, ojgrade_given, ojgrade_reply, ojgrade_blocks, ojgrade_slots, ojgrade_variables;
static int ojgrade_channel;

static void ojgrade_reserve(ojgrade_buffer *buffer, unsigned long more) {
    if (buffer->length + more <= buffer->room) return;
    buffer->room = 2 * buffer->length + more;
    buffer->bytes = (char *)ojgrade_realloc(buffer->bytes, buffer->room);
    if (!buffer->bytes) __builtin_trap();
}

static void ojgrade_append(ojgrade_buffer *buffer, const void *bytes, unsigned long length) {
    unsigned long at;
    ojgrade_reserve(buffer, length);
    for (at = 0; at < length; at++) buffer->bytes[buffer->length++] = ((const char *)bytes)[at];
}

static unsigned long ojgrade_length(const char *text) {
    unsigned long length = 0;
    while (text[length]) length++;
    return length;
}

static void ojgrade_say(const char *text) { ojgrade_append(&ojgrade_reply, text, ojgrade_length(text)); }

static void ojgrade_send(void) {
    unsigned long sent = 0;
    long count = 1;
    while (sent < ojgrade_reply.length && count > 0) {
        count = ojgrade_write_at(ojgrade_channel, ojgrade_reply.bytes + sent, ojgrade_reply.length - sent,
                                 (long)(ojgrade_input.length + sent));
        sent += (unsigned long)count;
    }
}

void ojgrade_add(ojgrade_entry *entry) {
    *ojgrade_last = entry;
    ojgrade_last = &entry->next;
}

void *ojgrade_room(unsigned long size) {
    void *block = ojgrade_calloc(size, 1);
    if (!block) __builtin_trap();
    ojgrade_append(&ojgrade_blocks, &block, sizeof block);
    return block;
}

void *ojgrade_copy(const void *bytes, unsigned long length, unsigned long room) {
    char *block = (char *)ojgrade_room(room);
    while (length--) block[length] = ((const char *)bytes)[length];
    return block;
}

ojgrade_slot *ojgrade_new_slot(void) {
    ojgrade_slot *slot = (ojgrade_slot *)ojgrade_room(sizeof *slot);
    slot->tree = "n0 0 ";
    ojgrade_append(&ojgrade_slots, &slot, sizeof slot);
    return slot;
}

static unsigned long ojgrade_count(const char **at) {
    unsigned long count = 0;
    for (; **at != ' '; ++*at) count = count * 10 + (unsigned long)(**at - '0');
    ++*at;
    return count;
}

ojgrade_node ojgrade_read(const char **at) {
    ojgrade_node node;
    node.kind = *(*at)++;
    node.length = ojgrade_count(at);
    node.text = *at;
    *at += node.length;
    node.count = ojgrade_count(at);
    return node;
}

static void ojgrade_skip(const char **at) {
    unsigned long left = 1;
    while (left) left += ojgrade_read(at).count - 1;
}

static void ojgrade_give_count(unsigned long count) {
    char digits[24];
    int start = 23;
    digits[start] = ' ';
    do digits[--start] = (char)('0' + count % 10);
    while (count /= 10);
    ojgrade_append(&ojgrade_given, digits + start, (unsigned long)(24 - start));
}

void ojgrade_give(char kind, const char *text, unsigned long length, unsigned long count) {
    ojgrade_append(&ojgrade_given, &kind, 1);
    ojgrade_give_count(length);
    ojgrade_append(&ojgrade_given, text, length);
    ojgrade_give_count(count);
}

void ojgrade_give_string(const char *text) { ojgrade_give(text ? 's' : 'n', text, text ? ojgrade_length(text) : 0, 0); }

const char *ojgrade_tree(ojgrade_slot *slot) {
    if (!slot->write) return slot->tree;
    ojgrade_given.length = 0;
    slot->write(slot);
    return (const char *)ojgrade_copy(ojgrade_given.bytes, ojgrade_given.length, ojgrade_given.length);
}

/* Whole numbers are stored with their lowest byte first. */
ojgrade_fit ojgrade_take_plain(const char **at, int code, void *place) {
    ojgrade_node node = ojgrade_read(at);
    int kind = code / 16, size = code % 16, is_negative = node.length && node.text[0] == '-';
    unsigned long whole = 0, most = ~0UL >> (64 - 8 * (size ? size : 8) + (kind != 'u')), digit;
    char text[400] = "";
    if (kind == 'o') return OJGRADE_UNKNOWN;
    if (kind == 'd') {
        if (node.kind != 'd' && (node.kind != 'i' || ojgrade_is_strict)) return OJGRADE_MISFIT;
        if (size == 4 && ojgrade_is_strict) return OJGRADE_MISFIT;
        for (digit = 0; digit < node.length && digit + 1 < sizeof text; digit++) text[digit] = node.text[digit];
        if (size == 4) *(float *)place = (float)ojgrade_real(text, 0);
        else *(double *)place = ojgrade_real(text, 0);
        return OJGRADE_FITS;
    }
    if (kind == 'c') {
        *(char *)place = node.text[0];
        return node.kind == 's' && node.length == 1 && !ojgrade_is_strict ? OJGRADE_FITS : OJGRADE_MISFIT;
    }
#ifndef __cplusplus
    if (node.kind == 'b' && kind != 'b') node.kind = 'i';
#endif
    if (node.kind != (kind == 'b' ? 'b' : 'i') || (is_negative && kind == 'u')) return OJGRADE_MISFIT;
    for (digit = (unsigned long)is_negative; digit < node.length; digit++) {
        if (__builtin_mul_overflow(whole, 10UL, &whole)) return OJGRADE_MISFIT;
        if (__builtin_add_overflow(whole, (unsigned long)(node.text[digit] - '0'), &whole)) return OJGRADE_MISFIT;
    }
    if (whole > most + (unsigned long)is_negative) return OJGRADE_MISFIT;
    if (is_negative) whole = 0 - whole;
    while (size--) ((unsigned char *)place)[size] = (unsigned char)(whole >> 8 * size);
    return OJGRADE_FITS;
}

static long ojgrade_whole(int code, const void *place) {
    int size = code % 16;
    unsigned long whole = code / 16 == 'i' && ((const signed char *)place)[size - 1] < 0 ? ~0UL : 0;
    while (size--) whole = whole << 8 | ((const unsigned char *)place)[size];
    return (long)whole;
}

void ojgrade_give_plain(int code, const void *place) {
    int kind = code / 16, is_single = code % 16 == 4, digits = is_single ? 6 : 15;
    char text[40];
    if (kind == 'c') {
        ojgrade_give('s', (const char *)place, 1, 0);
    } else if (kind == 'd') {
        double real = is_single ? *(const float *)place : *(const double *)place, again;
        /* The fewest digits that stand for it. */
        do {
            ojgrade_format(text, sizeof text, "%.*e", digits - 1, real);
            again = is_single ? (float)ojgrade_real(text, 0) : ojgrade_real(text, 0);
        } while (again != real && digits++ < 17);
        ojgrade_give('d', text, ojgrade_length(text), 0);
    } else {
        ojgrade_format(text, sizeof text, kind == 'u' ? "%lu" : "%ld", ojgrade_whole(code, place));
        ojgrade_give(kind == 'b' ? 'b' : 'i', text, ojgrade_length(text), 0);
    }
}

ojgrade_fit ojgrade_refuse(const ojgrade_entry *entry, ojgrade_slot **given, int count, ojgrade_slot *result) {
    return (void)entry, (void)given, (void)count, (void)result, OJGRADE_MISFIT;
}

ojgrade_fit ojgrade_give_up(const ojgrade_entry *entry, ojgrade_slot **given, int count, ojgrade_slot *result) {
    return (void)entry, (void)given, (void)count, (void)result, OJGRADE_UNKNOWN;
}

static int ojgrade_is_list(const char *tree) { return *tree == 'l' || *tree == 'e'; }

/* How many items the first row of a list has. */
static unsigned long ojgrade_width(const char *tree) { return ojgrade_read(&tree).count ? ojgrade_read(&tree).count : 0; }

/* A slot with what has been given so far. */
static ojgrade_slot *ojgrade_taken(void) {
    ojgrade_slot *slot = ojgrade_new_slot();
    slot->tree = (const char *)ojgrade_copy(ojgrade_given.bytes, ojgrade_given.length, ojgrade_given.length);
    return slot;
}

static void ojgrade_give_length(unsigned long length) { ojgrade_give_plain(OJGRADE_CODE('u', sizeof length), &length); }

static int ojgrade_is_among(char letter, const char *letters) {
    while (*letters && *letters != letter) letters++;
    return *letters;
}

static int ojgrade_among(const char *shape, const char *letters) {
    int count = 0;
    while (*shape) count += ojgrade_is_among(*shape++, letters) != 0;
    return count;
}

/* The arguments, with a length for each parameter that the call leaves out: that of the list before it, else after it. */
static ojgrade_slot **ojgrade_spread(const char *shape, ojgrade_slot **given, int *count) {
    int wanted = (int)ojgrade_length(shape) - ojgrade_among(shape, "R"), spare = wanted - *count, at, next = 0, told = 0;
    const char *takers = ojgrade_among(shape, "LW") >= spare ? "LW" : ojgrade_among(shape, "LlW") >= spare ? "LlW" : "LliW";
    ojgrade_slot **all = (ojgrade_slot **)ojgrade_room((unsigned long)(wanted + 1) * sizeof *all);
    int list = -1, ahead;
    if (spare <= 0) return given;
    for (at = 0; at < wanted; at++) {
        const char *rows = list < 0 ? "n0 0 " : given[list]->tree;
        unsigned long length = ojgrade_read(&rows).count;
        int is_due = spare && ojgrade_is_among(shape[at], takers), has_more = list >= 0 && told < 1 + (!length || ojgrade_is_list(rows));
        for (ahead = next; is_due && !has_more && ahead < *count && shape[at] != 'W'; ahead++) {
            if (ahead == list || !ojgrade_is_list(given[ahead]->tree)) continue;
            rows = given[list = ahead]->tree;
            length = ojgrade_read(&rows).count;
            told = 0, has_more = 1;
        }
        ojgrade_given.length = 0;
        if (is_due && has_more && shape[at] == 'W') {
            for (ojgrade_give('l', "", 0, length); length--; ojgrade_skip(&rows)) {
                const char *row = rows;
                ojgrade_give_length(ojgrade_read(&row).count);
            }
        } else if (is_due && has_more) {
            ojgrade_give_length(told ? ojgrade_width(given[list]->tree) : length);
        } else if (next == *count) {
            return given;
        } else {
            if (next != list && ojgrade_is_list(given[next]->tree)) list = next, told = 0;
            all[at] = given[next++];
            continue;
        }
        all[at] = ojgrade_taken();
        spare--, told++;
    }
    return next == *count ? (*count = wanted, all) : given;
}

#ifndef __cplusplus
#include "arguments.h"
#endif

/* Ends the run with a reply that tells why there is no value. */
static void ojgrade_fail(const char *sign, ojgrade_node call) {
    ojgrade_buffer reasons = ojgrade_reply;
    ojgrade_append(&ojgrade_blocks, &reasons.bytes, sizeof reasons.bytes);
    ojgrade_reply.bytes = 0;
    ojgrade_reply.length = ojgrade_reply.room = 0;
    ojgrade_say(sign);
    ojgrade_append(&ojgrade_reply, call.text, call.length);
    ojgrade_append(&ojgrade_reply, reasons.bytes, reasons.length);
    ojgrade_send();
    ojgrade_exit(1);
}

static void ojgrade_say_value(const char **at) {
    ojgrade_node node = ojgrade_read(at);
    unsigned long index;
    if (node.kind == 'n' || node.kind == 'b') {
        ojgrade_say(node.kind == 'n' ? "None" : node.text[0] == '0' ? "False" : "True");
    } else if (node.kind == 'i' || node.kind == 'd') {
        ojgrade_append(&ojgrade_reply, node.text, node.length);
    } else if (node.kind == 's' || node.kind == 'o') {
        ojgrade_say(node.kind == 'o' ? "object(\"" : "\"");
        for (index = 0; index < node.length; index++) {
            char letter = node.text[index];
            if (letter == '"' || letter == '\\' || letter == '\n') ojgrade_say("\\");
            ojgrade_append(&ojgrade_reply, letter == '\n' ? "n" : &letter, 1);
        }
        ojgrade_say(node.kind == 'o' ? "\")" : "\"");
    } else if (node.kind == 'p') {
        ojgrade_reply.length = 0;
        ojgrade_fail("#", node);
    } else {
        ojgrade_say(node.kind == 'm' ? "{" : node.kind == 'e' ? "set([" : "array([");
        for (index = 0; index < node.count; index++) {
            if (node.kind == 'm') ojgrade_read(at), ojgrade_say_value(at), ojgrade_say(":");
            ojgrade_say_value(at);
            ojgrade_say(",");
        }
        ojgrade_say(node.kind == 'm' ? "}" : "])");
    }
}

static int ojgrade_is_named(const char *name, ojgrade_node node) {
    unsigned long at = 0;
    while (at < node.length && name[at] == node.text[at]) at++;
    return at == node.length && !name[at];
}

/* What follows `word` at the start of `name`, whatever their letter case and underscores. */
static const char *ojgrade_after(const char *name, const char *word, unsigned long length) {
    for (; name && length; word++, length--) {
        while (*name == '_') name++;
        if (*word != '_') name = (*name | 32) == (*word | 32) ? name + 1 : 0;
    }
    return name;
}

static int ojgrade_joins(const char *name, ojgrade_node type, const char *deed, unsigned long length) {
    const char *first = ojgrade_after(ojgrade_after(name, type.text, type.length), deed, length);
    const char *second = ojgrade_after(ojgrade_after(name, deed, length), type.text, type.length);
    return (first && !*first) || (second && !*second);
}

/* C has no classes, so `Stack()` is `stack_new()` or the like there, and `s.push(1)` is `stack_push(s, 1)`. */
static int ojgrade_is_meant(const ojgrade_entry *entry, ojgrade_node call, const ojgrade_slot *object) {
    const char *maker = object ? (const char *)object->tag : 0;
    if (ojgrade_is_named(entry->name, call)) return !object || entry->role == 'm' || entry->types;
    if (!entry->types) return 0;
    if (object) return maker && ojgrade_joins(entry->name, ojgrade_read(&maker), call.text, call.length);
    return call.text[0] <= 'Z' && (ojgrade_joins(entry->name, call, "new", 3) || ojgrade_joins(entry->name, call, "create", 6));
}

/* `given` has room before its start, for an object. */
static ojgrade_slot *ojgrade_dispatch(const char *start, ojgrade_node call, ojgrade_slot **given) {
    ojgrade_slot *result = ojgrade_new_slot(), *object = call.kind == '.' ? given[0] : 0;
    ojgrade_fit worst = OJGRADE_MISFIT, fit;
    const ojgrade_entry *entry, *maker;
    int round;
    /* Functions come before methods, and each as it is before any that converts. */
    for (round = 0; round < 4; round++) {
        for (entry = ojgrade_entries; entry; entry = entry->next) {
            int lacks_object = entry->role == 'm' && !object, count = (int)call.count + lacks_object;
            ojgrade_slot **all;
            if (!ojgrade_is_meant(entry, call, object) || lacks_object != round / 2) continue;
            if (lacks_object) given[-1] = ojgrade_new_slot();
            for (maker = ojgrade_entries; lacks_object && maker && !given[-1]->object; maker = maker->next) {
                if (maker->role == 'n' && maker->owner == entry->owner) maker->attempt(maker, given, 0, given[-1]);
            }
            ojgrade_is_strict = round % 2 == 0;
            all = ojgrade_is_strict ? given - lacks_object : ojgrade_spread(entry->shape, given - lacks_object, &count);
            fit = entry->attempt(entry, all, count, result);
            if (fit == OJGRADE_FITS && entry->types) result->tag = start;
            if (fit == OJGRADE_FITS) return ojgrade_reply.length = 0, result;
            if (fit == OJGRADE_UNKNOWN) worst = fit;
            if (!ojgrade_is_strict) ojgrade_say("\n"), ojgrade_say(entry->signature);
        }
    }
    ojgrade_fail(worst == OJGRADE_MISFIT ? "?" : "#", call);
    return result;
}

typedef struct {
    ojgrade_node name;
    ojgrade_slot *slot;
} ojgrade_variable;

static ojgrade_slot *ojgrade_evaluate(const char **at) {
    const char *start = *at;
    ojgrade_node node = ojgrade_read(at);
    ojgrade_variable variable;
    ojgrade_slot **parts;
    unsigned long index;
    if (node.kind == 'v') {
        const char *name = (const char *)ojgrade_copy(node.text, node.length, node.length + 1);
        ojgrade_variable *known = (ojgrade_variable *)(ojgrade_variables.bytes + ojgrade_variables.length);
        while (!ojgrade_is_named(name, (--known)->name)) continue;
        return known->slot;
    }
    if (node.kind == '=') {
        variable.name = node;
        variable.slot = ojgrade_evaluate(at);
        ojgrade_append(&ojgrade_variables, &variable, sizeof variable);
        return ojgrade_new_slot();
    }
    /* Only a list that holds variables or calls has a text. */
    if (node.kind != 'c' && node.kind != '.' && node.kind != 'p' && !(node.kind == 'l' && node.length)) {
        variable.slot = ojgrade_new_slot();
        variable.slot->tree = *at = start;
        ojgrade_skip(at);
        return variable.slot;
    }
    parts = (ojgrade_slot **)ojgrade_room((node.count + 1) * sizeof *parts);
    parts[0] = ojgrade_new_slot();
    for (index = 1; index <= node.count; index++) parts[index] = ojgrade_evaluate(at);
    if (node.kind == 'l') {
        const char **trees = (const char **)ojgrade_room(node.count * sizeof *trees);
        for (index = 0; index < node.count; index++) trees[index] = ojgrade_tree(parts[index + 1]);
        ojgrade_given.length = 0;
        ojgrade_give('l', "", 0, node.count);
        for (index = 0; index < node.count; index++) {
            const char *end = trees[index];
            ojgrade_skip(&end);
            ojgrade_append(&ojgrade_given, trees[index], (unsigned long)(end - trees[index]));
        }
        return ojgrade_taken();
    }
    return node.kind == 'p' ? parts[node.count] : ojgrade_dispatch(start, node, parts + 1);
}

/* The linker starts this in place of the program's `main`. */
int __wrap_main(void) {
    const int duplicate_above = 1030;
    const char *at;
    long count;
    ojgrade_channel = ojgrade_control(0, duplicate_above, 3);
    do {
        ojgrade_reserve(&ojgrade_input, 1 << 16);
        count = ojgrade_read_at(0, ojgrade_input.bytes + ojgrade_input.length, 1 << 16, (long)ojgrade_input.length);
    } while (count > 0 && (ojgrade_input.length += (unsigned long)count));
    ojgrade_truncate(0, 0);
    at = ojgrade_input.bytes + 2;
    at = ojgrade_tree(ojgrade_evaluate(&at));
    ojgrade_say("=");
    ojgrade_say_value(&at);
    while (ojgrade_slots.length) {
        ojgrade_slot *slot = *(ojgrade_slot **)(ojgrade_slots.bytes + (ojgrade_slots.length -= sizeof slot));
        if (slot->destroy) slot->destroy(slot->object);
    }
    ojgrade_send();
    return 0;
}

#ifdef __cplusplus
}
#endif
#ifndef __clang__
#pragma GCC pop_options
#endif
