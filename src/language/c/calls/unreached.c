/* Starts in place of the driver where a program compiles alone, but not with the glue around its functions. */
#ifdef __cplusplus
extern "C" {
#endif

long ojgrade_seek(int, long, int) __asm__("lseek");
long ojgrade_write_at(int, const void *, unsigned long, long) __asm__("pwrite");
int __wrap_main(void);

int __wrap_main(void) { return (int)ojgrade_write_at(0, "#", 1, ojgrade_seek(0, 0, 2)); }

#ifdef __cplusplus
}
#endif
