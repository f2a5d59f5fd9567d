/* Serves the probes in a copy of a submission. It includes nothing, and so changes what no name of the program means.
   It says `signed`, since `int` is often a macro. */
#ifndef OJGRADE_TRACER
#define OJGRADE_TRACER
#pragma GCC diagnostic ignored "-Wpragmas"
#pragma GCC diagnostic ignored "-Wpedantic"
#pragma GCC diagnostic ignored "-Wdangling-else"
#pragma GCC diagnostic ignored "-Wmisleading-indentation"
#pragma GCC diagnostic ignored "-Wmissing-declarations"
#pragma GCC diagnostic ignored "-Wimplicit-fallthrough"
#ifdef __cplusplus
extern "C" {
#else
#pragma GCC diagnostic ignored "-Wdeclaration-after-statement"
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#endif

char *ojgrade_getenv(const char *) __asm__("getenv");
signed ojgrade_sprintf(char *, const char *, ...) __asm__("sprintf");
void *ojgrade_fopen(const char *, const char *) __asm__("fopen");
signed ojgrade_fprintf(void *, const char *, ...) __asm__("fprintf");
signed ojgrade_fclose(void *) __asm__("fclose");
signed *ojgrade_errno(void) __asm__("__errno_location");

__attribute__((weak)) char ojgrade_reported[3][OJGRADE_PROBES];
__attribute__((weak)) __thread signed ojgrade_depth[OJGRADE_PROBES];
/* How many of the program's own functions with a watched name were entered, and not yet put down to a call. */
__attribute__((weak)) __thread signed ojgrade_namesakes;

__attribute__((weak)) signed ojgrade_report(signed kind, const char *format, signed probe) {
    if (!ojgrade_reported[kind][probe]) {
        char path[4200];
        void *file;
        signed error = *ojgrade_errno();
        ojgrade_reported[kind][probe] = 1;
        ojgrade_sprintf(path, "%.4096s/.ojgrade-trace", ojgrade_getenv("HOME"));
        file = ojgrade_fopen(path, "a");
        if (file) {
            ojgrade_fprintf(file, format, probe);
            ojgrade_fclose(file);
        }
        *ojgrade_errno() = error;
    }
    return 0;
}

__attribute__((weak)) signed ojgrade_ran(signed probe) { return ojgrade_report(0, "ran %d\n", probe); }

__attribute__((weak)) signed ojgrade_enter(signed probe) {
    ojgrade_ran(probe);
    ojgrade_namesakes += OJGRADE_IS_NAMESAKE(probe);
    if (ojgrade_depth[probe]++) ojgrade_report(1, "reentered %d\n", probe);
    return probe;
}

__attribute__((weak)) void ojgrade_leave(signed *probe) { ojgrade_depth[*probe]--; }

#define OJGRADE_ENTER(probe) \
    signed ojgrade_frame##probe __attribute__((cleanup(ojgrade_leave), unused)) = ojgrade_enter(probe);
#define OJGRADE_COMPILED(probe) \
    __attribute__((constructor)) static void ojgrade_compiled##probe(void) { ojgrade_ran(probe); }

#ifdef __cplusplus
bool ojgrade_is_unwinding() __asm__("_ZSt18uncaught_exceptionv");
}

/* Lives as long as one call, which went to the library if it entered none of the program's namesakes. */
struct OjgradeCall {
    signed ojgrade_probe, ojgrade_before;
    const char *ojgrade_format;
    OjgradeCall(signed ojgrade_id, const char *ojgrade_line)
        : ojgrade_probe(ojgrade_id), ojgrade_before(ojgrade_namesakes), ojgrade_format(ojgrade_line) {}
    ~OjgradeCall() {
        if (ojgrade_namesakes > ojgrade_before) ojgrade_namesakes--;
        else if (!ojgrade_is_unwinding()) ojgrade_report(2, ojgrade_format, ojgrade_probe);
    }
};
#endif
#endif
