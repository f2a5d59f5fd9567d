/* The calls with which exercises pause, colour and clear a console. None of them has an effect here. */
#ifndef OJGRADE_WINDOWS_H
#define OJGRADE_WINDOWS_H
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef int BOOL, INT, LONG;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;
typedef void* HANDLE;
typedef struct {
    short X, Y;
} COORD;

#ifndef TRUE
#define TRUE 1
#define FALSE 0
#endif
#if !defined(__cplusplus) && !defined(NOMINMAX) && !defined(max)
#define max __max
#define min __min
#endif
#define WINAPI
#define MAX_PATH 260
#define CP_UTF8 65001
#define TEXT(text) text
#define ZeroMemory(start, size) memset(start, 0, size)
enum { STD_INPUT_HANDLE = -10, STD_OUTPUT_HANDLE = -11, STD_ERROR_HANDLE = -12 };
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };

#define MSVC_UNUSED __attribute__((unused))
static __inline__ void Sleep(DWORD milliseconds MSVC_UNUSED) {}
static __inline__ BOOL Beep(DWORD pitch MSVC_UNUSED, DWORD milliseconds MSVC_UNUSED) { return TRUE; }
static __inline__ DWORD GetTickCount(void) { return (DWORD)(clock() / (CLOCKS_PER_SEC / 1000)); }
static __inline__ ULONGLONG GetTickCount64(void) { return GetTickCount(); }
static __inline__ HANDLE GetStdHandle(int which MSVC_UNUSED) { return stdout; }
static __inline__ BOOL SetConsoleCP(UINT page MSVC_UNUSED) { return TRUE; }
static __inline__ BOOL SetConsoleOutputCP(UINT page MSVC_UNUSED) { return TRUE; }
static __inline__ BOOL SetConsoleTitle(const void* title MSVC_UNUSED) { return TRUE; }
static __inline__ BOOL SetConsoleTextAttribute(HANDLE console MSVC_UNUSED, WORD colour MSVC_UNUSED) { return TRUE; }
static __inline__ BOOL SetConsoleCursorPosition(HANDLE console MSVC_UNUSED, COORD place MSVC_UNUSED) { return TRUE; }
#endif
