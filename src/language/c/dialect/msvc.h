/* What Visual Studio's library has beyond the standard one. It includes only <stdio.h>, so that it takes no name that
   the program may want for itself. Each function's line starts with MSVC, by which ojgrade knows its name. */
#ifndef OJGRADE_MSVC_H
#define OJGRADE_MSVC_H
#include <stdarg.h>
#include <stdio.h>

#define MSVC static __inline__ __attribute__((unused))
#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define _int64 long long
#define __cdecl
#define __stdcall
#define __forceinline __inline__
#define _tmain main
#define _tprintf printf
#define _T(text) text
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define _TRUNCATE ((size_t)-1)
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define printf_s printf
#define fprintf_s fprintf
#define _snprintf snprintf
#define _strdup __builtin_strdup
#define _stricmp __builtin_strcasecmp
#define _strcmpi __builtin_strcasecmp
#define _strnicmp __builtin_strncasecmp
#define localtime_s(parts, time) (localtime_r(time, parts) ? 0 : 22)
typedef int errno_t;
typedef size_t rsize_t;
typedef char _TCHAR, TCHAR;

#include "msvc_scanf.h"

MSVC int msvc_nothing(void) { return 0; }

/* A console hands over one line at a time, so emptying its buffer drops the rest of a line that has been begun. */
MSVC int msvc_drop_line(void) {
    int last = '\n';
    if (fseek(stdin, -1, SEEK_CUR) == 0) last = getchar();
#ifdef __GLIBC__
    else if (stdin->_IO_read_ptr > stdin->_IO_read_base) last = stdin->_IO_read_ptr[-1];
#endif
    while (last != '\n' && last != EOF) last = getchar();
    return 0;
}

/* Visual Studio ends a program whose buffer is too small. */
MSVC void msvc_require(int fits, const char* function) {
    if (fits) return;
    fprintf(stderr, "%s: the buffer is too small\n", function);
    __builtin_abort();
}

MSVC errno_t strncpy_s(char* to, size_t size, const char* from, size_t most) {
    size_t length = 0;
    while (length < most && from[length] && (most != _TRUNCATE || length + 1 < size)) length++;
    msvc_require(length < size, "strncpy_s");
    __builtin_memmove(to, from, length);
    to[length] = 0;
    return 0;
}
MSVC errno_t strcpy_s(char* to, size_t size, const char* from) {
    msvc_require(__builtin_strlen(from) < size, "strcpy_s");
    return strncpy_s(to, size, from, size);
}
MSVC errno_t strncat_s(char* to, size_t size, const char* from, size_t most) {
    size_t used = __builtin_strlen(to);
    msvc_require(used < size, "strncat_s");
    return strncpy_s(to + used, size - used, from, most);
}
MSVC errno_t strcat_s(char* to, size_t size, const char* from) {
    msvc_require(__builtin_strlen(to) + __builtin_strlen(from) < size, "strcat_s");
    return strncat_s(to, size, from, size);
}
MSVC errno_t memcpy_s(void* to, size_t size, const void* from, size_t count) {
    msvc_require(count <= size, "memcpy_s");
    __builtin_memmove(to, from, count);
    return 0;
}
MSVC errno_t memmove_s(void* to, size_t size, const void* from, size_t count) { return memcpy_s(to, size, from, count); }
MSVC size_t strnlen_s(const char* text, size_t most) {
    size_t length = 0;
    while (text && length < most && text[length]) length++;
    return length;
}
MSVC char* strtok_s(char* text, const char* separators, char** rest) {
    char* start = text ? text : *rest;
    start += __builtin_strspn(start, separators);
    *rest = start + __builtin_strcspn(start, separators);
    if (**rest) *(*rest)++ = 0;
    return *start ? start : NULL;
}
MSVC int vsprintf_s(char* to, size_t size, const char* format, va_list values) {
    int length = vsnprintf(to, size, format, values);
    msvc_require(length < 0 || (size_t)length < size, "sprintf_s");
    return length;
}
MSVC int sprintf_s(char* to, size_t size, const char* format, ...) { MSVC_PASS_ON(vsprintf_s(to, size, format, values)); }
MSVC char* gets_s(char* to, size_t size) {
    size_t length = 0;
    int next;
    while ((next = getchar()) != EOF && next != '\n') {
        msvc_require(length + 1 < size, "gets_s");
        to[length++] = (char)next;
    }
    to[length] = 0;
    return length || next != EOF ? to : NULL;
}
MSVC errno_t fopen_s(FILE** file, const char* name, const char* mode) { return (*file = fopen(name, mode)) ? 0 : 2; }
MSVC errno_t freopen_s(FILE** file, const char* name, const char* mode, FILE* old) {
    return (*file = freopen(name, mode, old)) ? 0 : 2;
}

MSVC char* _strrev(char* text) {
    size_t low = 0, high = __builtin_strlen(text);
    while (low + 1 < high) {
        char kept = text[low];
        text[low++] = text[--high];
        text[high] = kept;
    }
    return text;
}
MSVC char* msvc_recase(char* text, char from, char to) {
    char* at;
    for (at = text; *at; at++)
        if (*at >= from && *at < from + 26) *at = (char)(*at - from + to);
    return text;
}
MSVC char* _strupr(char* text) { return msvc_recase(text, 'a', 'A'); }
MSVC char* _strlwr(char* text) { return msvc_recase(text, 'A', 'a'); }
MSVC char* strrev(char* text) { return _strrev(text); }
MSVC char* strupr(char* text) { return _strupr(text); }
MSVC char* strlwr(char* text) { return _strlwr(text); }
MSVC errno_t _strupr_s(char* text, size_t size) { return size && _strupr(text) ? 0 : 22; }
MSVC errno_t _strlwr_s(char* text, size_t size) { return size && _strlwr(text) ? 0 : 22; }
MSVC int stricmp(const char* a, const char* b) { return _stricmp(a, b); }
MSVC int strcmpi(const char* a, const char* b) { return _stricmp(a, b); }

/* Only base ten has a sign. */
MSVC char* _i64toa(long long value, char* to, int base) {
    int negative = value < 0 && base == 10, length = 0;
    unsigned long long left = negative ? 0 - (unsigned long long)value : (unsigned long long)value;
    do to[length++] = "0123456789abcdefghijklmnopqrstuvwxyz"[left % (unsigned)base];
    while (left /= (unsigned)base);
    if (negative) to[length++] = '-';
    to[length] = 0;
    return _strrev(to);
}
MSVC char* _itoa(int value, char* to, int base) { return _i64toa(base == 10 ? value : (long long)(unsigned)value, to, base); }
MSVC char* itoa(int value, char* to, int base) { return _itoa(value, to, base); }
MSVC char* _ltoa(long value, char* to, int base) { return _itoa((int)value, to, base); }
MSVC char* ltoa(long value, char* to, int base) { return _ltoa(value, to, base); }
MSVC errno_t _itoa_s(int value, char* to, size_t size, int base) {
    char digits[34];
    return strcpy_s(to, size, _itoa(value, digits, base));
}
MSVC long long _atoi64(const char* text) {
    long long value = 0;
    return sscanf(text, "%lld", &value) == 1 ? value : 0;
}

#ifdef __cplusplus
/* In C++ an array tells its own size. */
template <size_t N> errno_t strcpy_s(char (&to)[N], const char* from) { return strcpy_s(to, N, from); }
template <size_t N> errno_t strcat_s(char (&to)[N], const char* from) { return strcat_s(to, N, from); }
template <size_t N> errno_t strncpy_s(char (&to)[N], const char* from, size_t most) { return strncpy_s(to, N, from, most); }
template <size_t N> errno_t strncat_s(char (&to)[N], const char* from, size_t most) { return strncat_s(to, N, from, most); }
template <size_t N> errno_t _itoa_s(int value, char (&to)[N], int base) { return _itoa_s(value, to, N, base); }
template <size_t N> errno_t _strupr_s(char (&text)[N]) { return _strupr_s(text, N); }
template <size_t N> errno_t _strlwr_s(char (&text)[N]) { return _strlwr_s(text, N); }
template <size_t N> char* gets_s(char (&to)[N]) { return gets_s(to, N); }
template <size_t N> int sprintf_s(char (&to)[N], const char* format, ...) { MSVC_PASS_ON(vsprintf_s(to, N, format, values)); }
#endif
#endif
