"""Starts Python once, and forks it for each run. A fork confines itself, and then does as `python3 main.py` would.

The arguments are the descriptor of the helper's socket, a seccomp filter in hexadecimal, the number that stands in
it for the process's own id, and the packages to load. `START` is what `used` would have given before this file
was compiled. This process never reads an order: only the fork does, so no run can find another's in its memory.
"""

import sys
import time


def used() -> "tuple[float, int]":
    """Seconds of CPU time, and resident pages."""
    with open("/proc/self/statm", "rb") as statm:
        return time.process_time(), int(statm.read().split()[1])


PRISTINE = {name: value for name, value in globals().items() if name.startswith("__")}
START, PRESENT = globals()["START"], set(sys.modules)
del sys.path[0]

# `ctypes` and `socket` themselves take longer to load than Python does to start.
import _ctypes  # noqa: E402
import _socket  # noqa: E402
import _weakref  # noqa: E402
import atexit  # noqa: E402
import gc  # noqa: E402
import os  # noqa: E402
import resource  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

PR_SET_PDEATHSIG, PR_SET_DUMPABLE, PR_SET_SECCOMP, SECCOMP_MODE_FILTER = 1, 4, 22, 2
SYS_LANDLOCK_RESTRICT_SELF = 446
SIGINT, SIGKILL = 2, 9
LARGEST_ORDER = 192 << 10
LARGEST_LIMIT = 2**31 - 1
# To search more objects for finalizers would add to a program's peak memory.
MOST_SEARCHED_BLOCKS = 20_000
# The frames of ours that lie below the program's.
DEPTH = 3
# The generators that are seeded once, when their module loads. `random` sees to itself.
SEEDED = ("numpy.random", "sympy.core.random", "torch")
Function = type(lambda: None)


class Long(_ctypes._SimpleCData):  # type: ignore[type-arg]
    _type_ = "l"


class CFunction(_ctypes.CFuncPtr):
    _flags_ = _ctypes.FUNCFLAG_CDECL | _ctypes.FUNCFLAG_PYTHONAPI


class Libc:
    _handle = _ctypes.dlopen(None)  # type: ignore[arg-type]


class Sought(set):  # type: ignore[type-arg]
    """Notes every module that is looked for. A program with a file of such a name has to start afresh."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        self.add(name)


def c_function(name: str) -> "Any":
    return CFunction((name, Libc))  # type: ignore[arg-type]


PRCTL, SYSCALL, EXIT = map(c_function, ("prctl", "syscall", "exit"))
HELPER = _socket.socket(fileno=int(sys.argv[1]))
FILTER, OWN_PID = bytes.fromhex(sys.argv[2]), int(sys.argv[3]).to_bytes(4, sys.byteorder)
STREAMS = (sys.stdin, sys.stdout, sys.stderr)


def call(function: "Any", *numbers: int) -> None:
    if function(*map(Long, numbers)) != 0:
        raise OSError(f"the system call with {numbers[:2]} failed")


def receive(channel: _socket.socket, size: int) -> "tuple[bytes, list[int]]":
    message, attached, _, _ = channel.recvmsg(size, 64)
    return message, [number for _, _, data in attached for number in memoryview(data).cast("i")]


def shared() -> "tuple[list[str], list[str]]":
    """What forks would have in common, and so could talk through."""
    with open("/proc/self/maps", "rb") as maps:
        writable = [line.decode() for line in maps if line.split()[1] in (b"rw-s", b"rwxs")]
    return sorted(os.listdir("/proc/self/fd")), writable


def start() -> None:
    """Loads the packages, and tells the helper what a start costs. To exit instead has programs start afresh."""
    before, sought, began = shared(), Sought(), used()
    sys.meta_path.insert(0, sought)
    for package in sys.argv[4:]:
        __import__(package)
    sys.meta_path.remove(sought)
    seconds, pages = (start + now - then for start, now, then in zip(START, used(), began))
    for stream in STREAMS[1:]:
        stream.flush()
    compile("", "", "exec")
    gc.freeze()

    # A fork does not count the pages of files that it has yet to touch. One that does next to nothing shows how many.
    trial = os.fork()
    if trial == 0:
        exec(f"repr(int('{used()[1]}'))")
        has_finalizers()
        call(PRCTL, PR_SET_DUMPABLE, 1)
        os._exit(0)
    unseen_kib = int(pages) * resource.getpagesize() // 1024 - os.wait4(trial, 0)[2].ru_maxrss
    if sys.implementation.name != "cpython" or shared() != before or len(os.listdir("/proc/self/task")) > 1:
        os._exit(1)
    call(PRCTL, PR_SET_DUMPABLE, 0)
    names = {name.partition(".")[0] for name in sought | (set(sys.modules) - PRESENT)}
    HELPER.send(" ".join([str(int(seconds * 1e6)), str(max(unseen_kib, 0)), *names]).encode())


def serve() -> _socket.socket:
    """Returns in each fork, with the socket that has its order."""
    while True:
        asked, descriptors = receive(HELPER, 1)
        if not asked:
            os._exit(0)
        run = os.fork()
        if run == 0:
            HELPER.close()
            return _socket.socket(fileno=descriptors[0])
        os.close(descriptors[0])
        HELPER.send(b"%d" % run)
        # Until it is reaped, its id cannot pass to another process.
        HELPER.recv(1)
        _, status, usage = os.wait4(run, 0)
        HELPER.send(b"%d %d %d" % (status, (usage.ru_utime + usage.ru_stime) * 1e6, usage.ru_maxrss))


def confine(channel: _socket.socket) -> "list[str]":
    """Takes up the order's streams, folder, limits and variables, and returns its arguments."""
    try:
        order, descriptors = receive(channel, LARGEST_ORDER)
        folder, file_size, cpu_seconds, count, *words = os.fsdecode(order).split("\0")[:-1]
        os.setsid()
        call(PRCTL, PR_SET_PDEATHSIG, SIGKILL)
        call(PRCTL, PR_SET_DUMPABLE, 1)
        os.chdir(folder)
        for kind, most in ((resource.RLIMIT_FSIZE, int(file_size)), (resource.RLIMIT_CPU, int(cpu_seconds))):
            hard = resource.getrlimit(kind)[1]
            resource.setrlimit(kind, (most if hard < 0 else min(most, hard),) * 2)
        for number, descriptor in enumerate(descriptors):
            if number < len(STREAMS):
                os.dup2(descriptor, number)
            else:
                call(SYSCALL, SYS_LANDLOCK_RESTRICT_SELF, descriptor, 0)
            os.close(descriptor)
        if os.isatty(1):
            sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        rules = FILTER.replace(OWN_PID, os.getpid().to_bytes(4, sys.byteorder))
        code = (Long * (len(rules) // 8)).from_buffer_copy(rules)
        program = (Long * 2)(len(code), _ctypes.addressof(code))
        call(PRCTL, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, _ctypes.addressof(program))
        for variable in words[int(count) :]:
            name, _, value = variable.partition("=")
            if os.environ.get(name) != value:
                os.environ[name] = value
        channel.close()
        return words[: int(count)]
    except BaseException as error:
        try:
            channel.send(repr(error).encode())
        finally:
            os._exit(127)


def hide_own_frames() -> None:
    """Lets the program recurse exactly as deep as it would without them."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def setrecursionlimit(limit: int, /) -> None:
        set_limit(limit + DEPTH if isinstance(limit, int) and 0 < limit <= LARGEST_LIMIT - DEPTH else limit)

    def getrecursionlimit() -> int:
        return get_limit() - DEPTH

    setrecursionlimit(get_limit())
    sys.setrecursionlimit, sys.getrecursionlimit = setrecursionlimit, getrecursionlimit


def become_main(arguments: "list[str]") -> "dict[str, Any]":
    path, module = arguments[0], type(sys)("__main__")
    loader = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", path)
    vars(module).update(PRISTINE, __doc__=None, __loader__=loader, __file__=path, __cached__=None)
    sys.modules["__main__"], sys.argv[:] = module, arguments
    sys.path.insert(0, path.rpartition("/")[0])
    if hasattr(sys, "orig_argv"):
        sys.orig_argv[sys.orig_argv.index("-c") :] = arguments
    for name in SEEDED:
        if name in sys.modules:
            sys.modules[name].seed()
    if "tempfile" in sys.modules:
        vars(sys.modules["tempfile"])["tempdir"] = None
    return vars(module)


def run(arguments: "list[str]") -> object:
    """Returns what `sys.exit` would be given."""
    main, uncaught = become_main(arguments), None
    try:
        with open(arguments[0], "rb", buffering=0) as file:
            code = compile(file.read(), arguments[0], "exec", dont_inherit=True)
        del file
        # Unlike `exec`, this call takes up no further depth.
        Function(code, main)()  # type: ignore[misc]
    except SystemExit as exit:
        return exit.code
    except BaseException as error:
        uncaught = without_own_frames(error)
    finally:
        flush(getattr(sys, "stderr", None))
        flush(getattr(sys, "stdout", None))
    if uncaught is not None:
        sys.last_type, sys.last_value, sys.last_traceback = type(uncaught), uncaught, uncaught.__traceback__
        try:
            sys.excepthook(type(uncaught), uncaught, uncaught.__traceback__)
        except SystemExit as exit:
            return exit.code
    main.pop("__file__", None)
    main.pop("__cached__", None)
    return None if uncaught is None else KeyboardInterrupt if type(uncaught) is KeyboardInterrupt else 1


def without_own_frames(error: BaseException) -> BaseException:
    trace = error.__traceback__
    while trace:
        if trace.tb_next and trace.tb_next.tb_frame.f_globals is globals():
            trace.tb_next = None
        trace = trace.tb_next
    return error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)


def flush(stream: "Any") -> bool:
    try:
        stream.flush()
        return True
    except Exception:
        return False


def has_finalizers() -> bool:
    """Whether taking the program's objects apart would run any code."""
    made = gc.get_objects()
    kinds = set(map(type, made))
    references = tuple(kind for kind in kinds if issubclass(kind, _weakref.ref))
    return any(hasattr(kind, "__del__") for kind in kinds) or any(
        type(one.__callback__).__name__ not in ("NoneType", "builtin_function_or_method")
        for one in made
        if type(one) in references
    )


def end_early(status: int) -> None:
    """Taking the interpreter apart costs more than most runs do, so it is left out where nothing could tell."""
    if len(sys._current_frames()) > 1 or sys.getallocatedblocks() > BLOCKS + MOST_SEARCHED_BLOCKS:
        return
    if "threading" in sys.modules:
        getattr(sys.modules["threading"], "_shutdown", int)()
    atexit._run_exitfuncs()
    is_flushed = (sys.stdin, sys.stdout, sys.stderr) == STREAMS and all(map(flush, STREAMS[1:]))
    if is_flushed and len(sys._current_frames()) == 1 and abs(status) <= LARGEST_LIMIT and not has_finalizers():
        EXIT(status)


def end(status: "Any") -> "NoReturn":
    if status is KeyboardInterrupt:
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt
    try:
        if status is None or type(status) is int:
            end_early(status or 0)
    except BaseException:
        # The program's classes can fail the search, and before Python 3.10 an exit handler's error is raised again.
        pass
    gc.unfreeze()
    raise SystemExit(status)


hide_own_frames()
start()
OWN_MODULE, BLOCKS = sys.modules["__main__"], sys.getallocatedblocks()
end(run(confine(serve())))
