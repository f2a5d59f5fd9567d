/* host TRAITS PROGRAM ARGUMENT...: executes PROGRAM as on another kind of machine.
   n: user namespaces are denied   l: there is no Landlock   4: Landlock is at version 4   u: the user is 65534 */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int must(int result) {
    if (result < 0) perror("host"), exit(99);
    return result;
}

/* Takes `action` on `call` when the given argument has one of `bits`. */
static int intercept(int call, int argument, unsigned bits, unsigned action, int flags) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 16 + 8 * argument),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof code / sizeof *code, code};
    must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
    return must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program));
}

static void answer_with_version_4(void) {
    int listener = intercept(SYS_landlock_create_ruleset, 2, 1, SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (must(fork())) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(1), close(2);
    for (;;) {
        struct seccomp_notif query = {0};
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &query)) _exit(0);
        struct seccomp_notif_resp answer = {.id = query.id, .val = 4};
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
}

int main(int argc, char **argv) {
    /* Opened first, because the other user may not be able to reach it. */
    int program = must(open(argv[2], O_RDONLY | O_CLOEXEC));
    if (strchr(argv[1], 'u')) must(setgroups(0, NULL)), must(setgid(65534)), must(setuid(65534));
    /* The strictest mask: nothing may depend on the grader's files being open to others. */
    umask(077);
    /* Yama must not be what stops a program from tracing this one. */
    prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY);
    if (strchr(argv[1], 'n')) {
        intercept(SYS_clone, 0, CLONE_NEWUSER, SECCOMP_RET_ERRNO | EPERM, 0);
        intercept(SYS_unshare, 0, CLONE_NEWUSER, SECCOMP_RET_ERRNO | EPERM, 0);
    }
    if (strchr(argv[1], 'l'))
        for (int argument = 1; argument <= 2; argument++)
            intercept(SYS_landlock_create_ruleset, argument, ~0u, SECCOMP_RET_ERRNO | ENOSYS, 0);
    if (strchr(argv[1], '4')) answer_with_version_4();
    must(fexecve(program, argv + 2, environ));
}
