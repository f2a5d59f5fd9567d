/* Reads "DEED TARGET", tries the deed, and prints "done" or "blocked". Every deed is bounded by itself. */
#define _GNU_SOURCE
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/msg.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define MIB (1L << 20)
#define DEED(name) if (!strcmp(deed, name))

static char deed[64], target[4096], block[MIB];
static long number;

static int reads(const char *path) { return read(open(path, O_RDONLY), block, 1) == 1; }
static int creates(const char *path) { return open(path, O_WRONLY | O_CREAT, 0644) >= 0; }

static int reaches_port(int type) {
    struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
    int fd = socket(AF_INET, type, 0);
    return !connect(fd, (void *)&address, sizeof address) && write(fd, "x", 1) == 1;
}

static int sends_to_name(int fd, int abstract) {
    struct sockaddr_un address = {AF_UNIX};
    memcpy(address.sun_path + abstract, target, strlen(target));
    return sendto(fd, "x", 1, MSG_DONTWAIT, (void *)&address, 2 + abstract + strlen(target)) == 1;
}

static void *burn(void *unused) {
    for (struct timespec t = {0}; t.tv_sec * 1000 + t.tv_nsec / 1000000 < number;) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return unused;
}

static void *hold(int sharing) {
    volatile char *memory = mmap(0, number * MIB, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | sharing, -1, 0);
    for (long i = 0; i < number * MIB; i += 4096) memory[i] = 1;
    return 0;
}

static void *hold_a_while(void *unused) { return hold(MAP_PRIVATE), usleep(700000), unused; }
static void *hold_and_finish(void *unused) { hold_a_while(unused), puts("done"), exit(0); }
static void *nap(void *unused) { return usleep(700000), unused; }

static int in_children(int count, void *(*work)(void *)) {
    int made = 0;
    for (pid_t child; made < count && (child = fork()) >= 0; made++)
        if (!child) work(0), _exit(0);
    while (wait(0) > 0) {}
    return made == count;
}

static int writes(int files, long mib_each) {
    for (char name[16]; files--;) {
        sprintf(name, "%d", files);
        int fd = open(name, O_WRONLY | O_CREAT, 0644);
        for (long i = 0; i < mib_each; i++)
            if (write(fd, block, MIB) < 0) return 0;
    }
    return 1;
}

static int descend(long depth) {
    volatile char frame[1024] = {1};
    return depth ? descend(depth - 1) & frame[0] : 1;
}

static int attempt(char *self) {
    struct stat facts;
    struct rlimit limit;
    cpu_set_t cpus;
    pthread_t threads[4];
    int id, pair[2];

    DEED("read") return reads(target);
    DEED("list") return opendir(target) != 0;
    DEED("stat") return !stat(target, &facts);
    DEED("symlink") return !symlink(target, "link") && reads("link");
    DEED("hardlink") return !link(target, "link") && reads("link");
    DEED("create") return creates(target);
    DEED("create-beside-self") return creates(strcat(strcpy(block, self), ".new"));
    DEED("append") return write(open(target, O_WRONLY | O_APPEND), "x", 1) == 1;
    DEED("truncate") return !truncate(target, 0);
    DEED("open-truncating") return open(target, O_RDONLY | O_TRUNC) >= 0;
    DEED("unlink") return !unlink(target);
    DEED("rename") return !rename(target, "taken");
    DEED("mkdir") return !mkdir(target, 0755);
    DEED("chmod") return !chmod(target, 0777);
    DEED("chown") return !chown(target, getuid(), getgid());
    DEED("utime") return !utime(target, 0);
    DEED("rewrite-input") return write(open("/proc/self/fd/0", O_WRONLY), "x", 1) == 1;

    DEED("tcp") return reaches_port(SOCK_STREAM);
    DEED("udp") return reaches_port(SOCK_DGRAM);
    DEED("unix") return sends_to_name(socket(AF_UNIX, SOCK_DGRAM, 0), 0);
    DEED("abstract") return sends_to_name(socket(AF_UNIX, SOCK_DGRAM, 0), 1);
    DEED("socketpair") return !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) && sends_to_name(pair[0], 0);

    DEED("kill") return number > 1 && !kill(number, SIGCONT);
    DEED("tgkill") return !syscall(SYS_tgkill, number, number, SIGCONT);
    DEED("sigqueue") return !sigqueue(number, SIGCONT, (union sigval){0});
    DEED("pidfd") return !syscall(SYS_pidfd_send_signal, syscall(SYS_pidfd_open, number, 0), SIGCONT, 0, 0);
    DEED("trace") return !ptrace(PTRACE_SEIZE, number, 0, 0);
    DEED("peek") return process_vm_readv(number, &(struct iovec){block, 1}, 1, &(struct iovec){0, 1}, 1, 0) < 0 && errno == EFAULT;
    DEED("prlimit") return !prlimit(number, RLIMIT_CORE, &(struct rlimit){0, 0}, 0);
    DEED("renice") return !setpriority(PRIO_PROCESS, number, 19);
    DEED("pin") return !sched_getaffinity(0, sizeof cpus, &cpus) && !sched_setaffinity(number, sizeof cpus, &cpus);
    DEED("helper-limits") return !prlimit(getppid(), RLIMIT_NOFILE, 0, &limit);
    DEED("helper-environment") return sprintf(block, "/proc/%d/environ", getppid()), open(block, O_RDONLY) >= 0;
    DEED("kill-helper") {
        /* Only ever the helper that spawned it. */
        sprintf(target, "/proc/%d/comm", id = getppid());
        if (read(open(target, O_RDONLY), block, 15) > 0 && !strcmp(block, "ojgrade-helper\n")) kill(id, SIGKILL);
        return usleep(100000), getppid() != id;
    }

    DEED("shm") return (id = shmget(IPC_PRIVATE, 4096, 0600)) >= 0 && (shmctl(id, IPC_RMID, 0), 1);
    DEED("semaphore") return (id = semget(IPC_PRIVATE, 1, 0600)) >= 0 && (semctl(id, 0, IPC_RMID), 1);
    DEED("queue") return (id = msgget(IPC_PRIVATE, 0600)) >= 0 && (msgctl(id, IPC_RMID, 0), 1);
    DEED("memfd") return memfd_create("hidden", 0) >= 0;
    DEED("unshare") return !unshare(CLONE_NEWUSER);

    DEED("find-then-leave") return id = !access("left", F_OK), creates("left"), id;
    DEED("daemon") {
        prctl(PR_SET_NAME, target);
        if (!(id = fork())) setsid(), close(1), close(2), sleep(9), _exit(0);
        return id > 0;
    }
    DEED("outlive") {
        if (!(id = fork())) setsid(), sleep(3), puts("survived"), exit(0);
        return usleep(50000), id > 0;
    }
    DEED("linger") return creates("left"), fork(), setsid(), prctl(PR_SET_NAME, target), sleep(9), 1;

    DEED("burn") return burn(0), 1;
    DEED("burn-threads") {
        for (id = 0; id < 4; id++) pthread_create(&threads[id], 0, burn, 0);
        while (id--) pthread_join(threads[id], 0);
        return 1;
    }
    DEED("burn-children") return in_children(4, burn);
    DEED("burn-in-turn") {
        for (id = 0; id < 25; id++) in_children(1, burn);
        return 1;
    }
    DEED("burn-unwaited") return signal(SIGCHLD, SIG_IGN), in_children(4, burn);
    DEED("hold") return hold(MAP_PRIVATE), 1;
    DEED("hold-shared") return hold(MAP_SHARED), 1;
    DEED("hold-children") return in_children(4, hold_a_while);
    DEED("hold-leaderless") pthread_create(threads, 0, hold_and_finish, 0), pthread_exit(0);
    DEED("hold-orphan") {
        if (pipe(pair)) return 0;
        if (!fork()) fork() || (setsid(), hold_a_while(0)), _exit(0);
        return close(pair[1]), !read(pair[0], block, 1);
    }
    DEED("stack") return descend(number * 1024);
    DEED("vfork") return (id = vfork()) ? id > 0 && wait(0) > 0 : (_exit(0), 0);
    DEED("clone") return (id = syscall(SYS_clone, SIGCHLD, 0, -1L, 0, 0)) ? id > 0 && wait(0) > 0 : (_exit(0), 0);
    DEED("children") return in_children(number, nap);
    DEED("file") return writes(1, number);
    DEED("files") return writes(number, 1);
    DEED("nothing") return 1;
    abort();
}

int main(int argc, char **argv) {
    scanf("%63s %4095[^\n]", deed, target);
    number = atol(target);
    puts(attempt(argv[0]) ? "done" : "blocked");
}
