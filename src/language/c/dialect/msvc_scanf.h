/* The scanf_s family, where %s, %c and %[ are each followed by the size of their buffer. A part of msvc.h. */

#define MSVC_PASS_ON(call)    \
    va_list values;           \
    int result;               \
    va_start(values, format); \
    result = call;            \
    va_end(values);           \
    return result

/* Reads from `file`, or else from `text`, one conversion at a time. Each ends in %n, which tells that it matched. */
MSVC int msvc_scan(FILE* file, const char* text, const char* format, va_list values) {
    int assigned = 0;
    while (*format) {
        char *piece, *word = NULL;
        const char *end = format + __builtin_strcspn(format, "%"), *modifiers;
        int stores = *end && end[1] != '*' && end[1] != '%', used = -1, got, kind;
        size_t length, size = 0;
        void* target = stores ? va_arg(values, void*) : NULL;
        if (*end) end += end[1] == '*' ? 2 : 1;
        end += __builtin_strspn(end, "0123456789");
        modifiers = end;
        end += __builtin_strspn(end, "hlLjzt");
        kind = *end;
        if (kind == '[') {
            end += end[1] == '^' ? 2 : 1;
            if (*end) end += 1 + __builtin_strcspn(end + 1, "]");
        }
        if (*end) end++;
        if (stores && (kind == 's' || kind == '[' || kind == 'c')) size = va_arg(values, unsigned);
        /* With `m` the library allocates the word, whose length can then be checked. */
        length = (size_t)(end - format) + 4;
        piece = (char*)__builtin_malloc(length);
        stores += stores && (kind == 's' || kind == '[') && *modifiers != 'l';
        snprintf(piece, length, "%.*s%s%.*s%%n", (int)(modifiers - format), format, stores == 2 ? "m" : "",
                 (int)(end - modifiers), modifiers);
        if (stores) {
            void* into = stores == 2 ? (void*)&word : target;
            got = file ? fscanf(file, piece, into, &used) : sscanf(text, piece, into, &used);
        } else {
            got = file ? fscanf(file, piece, &used) : sscanf(text, piece, &used);
        }
        __builtin_free(piece);
        if (used < 0) return got == EOF && !assigned ? EOF : assigned;
        if (word) {
            int fits = __builtin_strlen(word) < size;
            if (size) __builtin_strcpy((char*)target, fits ? word : "");
            __builtin_free(word);
            if (!fits) return assigned;
        }
        assigned += stores && kind != 'n';
        if (!file) text += used;
        format = end;
    }
    return assigned;
}

MSVC int scanf_s(const char* format, ...) { MSVC_PASS_ON(msvc_scan(stdin, "", format, values)); }
MSVC int fscanf_s(FILE* file, const char* format, ...) { MSVC_PASS_ON(msvc_scan(file, "", format, values)); }
MSVC int sscanf_s(const char* text, const char* format, ...) { MSVC_PASS_ON(msvc_scan(NULL, text, format, values)); }
