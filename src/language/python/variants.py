"""Runs variants of a program, many in one process. src/repair/driver.rs has the form of questions and answers.

Its arguments are the program's own. A variant is JSON: for each change, the number of a file, two offsets and a text.
"""

import ast
import functools
import importlib.machinery
import importlib.util
import io
import json
import os
import re
import resource
import signal
import struct
import sys
import time
import warnings
from types import CodeType, FrameType, ModuleType
from typing import Any, BinaryIO, Callable, Dict, List, Optional, Set, Tuple

ENDED_WELL, FAILED, OUT_OF_STEPS = range(3)
HERE = os.path.dirname(os.path.abspath(__file__))
IS_CALLED = os.path.dirname(os.path.abspath(sys.argv[1])) == HERE
MAIN = os.path.abspath(sys.argv[2 if IS_CALLED else 1])
TOP_LEVEL = re.compile(rb"(?m)^(?=def |class )")


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


# A program that runs in a copy of its folder has its files there.
FOLDER = os.path.dirname(HERE) if MAIN.startswith(os.path.dirname(HERE)) else os.getcwd()
PATHS: List[str] = [os.path.join(FOLDER, name) for name in json.loads(read(os.path.join(HERE, "own.json")))]
NUMBERS = {path: number for number, path in enumerate(PATHS)}
TEXTS = {path: read(path) for path in [*PATHS, MAIN]}
CATCHES_ALL = any(re.search(rb"except\s*:|BaseException|finally", text) for text in TEXTS.values())
OPENS_STREAMS = any(re.search(rb"open\(0|os\.read", text) for text in TEXTS.values())


class Spent(BaseException):
    """The run has used all its steps."""


class Run:
    """The present one."""

    texts = TEXTS
    left = 0
    reached: Optional[Set[int]] = None
    abandon: Callable[[], None] = staticmethod(lambda: os._exit(1))


def step(frame: FrameType, event: str, _: Any) -> Any:
    Run.left -= 1
    if Run.left < 0:
        if CATCHES_ALL:
            Run.abandon()
        raise Spent
    if Run.reached is not None:
        Run.reached.add(NUMBERS[frame.f_code.co_filename] << 20 | (frame.f_lineno or 0))
    return step


def enter(frame: FrameType, event: str, _: Any) -> Any:
    return step if frame.f_code.co_filename in NUMBERS else None


def edited(variant: bytes) -> Dict[str, bytes]:
    texts = dict(TEXTS)
    for number, start, end, text in sorted(json.loads(b"[%s]" % variant), reverse=True):
        old = texts[PATHS[number]]
        texts[PATHS[number]] = old[:start] + text.encode() + old[end:]
    return texts


@functools.lru_cache(maxsize=256)
def compiled(text: bytes, path: str) -> Optional[CodeType]:
    try:
        return compile(text, path, "exec")
    except (SyntaxError, ValueError):
        return None


def execute(path: str, namespace: Dict[str, Any]) -> None:
    """Only the functions that have changed are compiled again, unless their lines have to be right."""
    text = Run.texts[path]
    pieces = [compiled(piece, path) for piece in TOP_LEVEL.split(text)] if Run.reached is None else [None]
    for code in pieces if all(pieces) else [compiled(text, path)]:
        if code is None:
            raise SyntaxError
        exec(code, namespace)


class Finder:
    """Imports the program's own modules as the variant has them, and afresh in each run."""

    loaded: List[str] = []

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        spec: Any = importlib.machinery.PathFinder.find_spec(name, path)
        if not spec or not (spec.origin or "").startswith(FOLDER):
            return None
        cls.loaded.append(name)
        spec.loader = cls if spec.origin in TEXTS else spec.loader
        return spec

    @staticmethod
    def create_module(spec: Any) -> None:
        return None

    @staticmethod
    def exec_module(module: Any) -> None:
        execute(module.__spec__.origin, vars(module))


@functools.lru_cache(maxsize=None)
def caller() -> Dict[str, Any]:
    namespace = {"__name__": "call", "__file__": sys.argv[1]}
    exec(compile(read(sys.argv[1]), sys.argv[1], "exec"), namespace)
    return namespace


@functools.lru_cache(maxsize=None)
def statements(code: bytes) -> List[CodeType]:
    tree = ast.parse(code)
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else ast.Constant(None)  # type: ignore[attr-defined]
    value = ast.fix_missing_locations(ast.Expression(last))
    return [compile(tree, "<input>", "exec"), compile(value, "<input>", "eval")]


@functools.lru_cache(maxsize=None)
def setup() -> CodeType:
    path = os.path.join(HERE, "setup")
    return compile(read(path) if os.path.exists(path) else b"", path, "exec")


@functools.lru_cache(maxsize=None)
def names_of_the_site() -> Dict[str, Any]:
    path = os.path.join(HERE, "given.py")
    names: Dict[str, Any] = {}
    exec(compile(read(path) if os.path.exists(path) else b"", path, "exec"), names)
    return names


def call(given: bytes, output: BinaryIO) -> bytes:
    module = ModuleType(os.path.splitext(os.path.basename(MAIN))[0])
    namespace = vars(module)
    namespace.update(names_of_the_site())
    try:
        execute(MAIN, namespace)
    except SystemExit:
        pass
    output.seek(0)
    output.truncate()
    exec(setup(), namespace)
    parts = statements(given[2:])
    if any(name in namespace for part in parts for name in part.co_names):
        value = [eval(part, namespace) for part in parts][-1]
    else:
        value = caller()["run"](given[2:], "<input>", namespace)
    shown = f"\n{value!s}\n" if given.startswith(b"T") and value is not None else ""
    return f"={caller()['literal'](value)}{shown}".encode(errors="replace")


def as_main() -> None:
    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = MAIN
    execute(MAIN, vars(module))


def record(ending: int, steps: int, printed: bytes = b"", reply: bytes = b"") -> bytes:
    places = b"".join(struct.pack(">I", place) for place in Run.reached or ())
    body = struct.pack(">BIII", ending, steps, len(printed), len(reply)) + printed + reply + places
    return struct.pack(">I", len(body)) + body


def run(test: List[bytes], records: int) -> None:
    steps, most_output = map(int, test[0].split())
    output, reply, ending = io.BytesIO(), b"", ENDED_WELL
    stdout = sys.stdout = io.TextIOWrapper(output, "utf-8", write_through=True)
    sys.stdin = io.TextIOWrapper(io.BytesIO(b"" if IS_CALLED else test[2]), "utf-8")
    if OPENS_STREAMS:
        with open(".ojgrade-in", "wb") as file:
            file.write(test[2])
        os.dup2(os.open(".ojgrade-in", os.O_RDONLY), 0)
    if not IS_CALLED:
        sys.argv = [MAIN, *map(os.fsdecode, test[1].split(b"\0")[:-1])]
    while Finder.loaded:
        sys.modules.pop(Finder.loaded.pop(), None)

    def abandon() -> None:
        os.write(records, record(OUT_OF_STEPS, steps))
        os._exit(0)

    Run.left, Run.abandon = steps, abandon
    # What counts no steps, such as a huge power, is ended by the CPU's clock.
    signal.setitimer(signal.ITIMER_PROF, 0.2 + steps / 200_000)
    sys.settrace(enter)
    try:
        reply = call(test[2], output) if IS_CALLED else as_main() or b""  # type: ignore[func-returns-value]
    except Spent:
        ending = OUT_OF_STEPS
    except SystemExit as end:
        ending = FAILED if end.code else ENDED_WELL
    except BaseException:
        ending = FAILED
    sys.settrace(None)
    printed = b"" if stdout.closed else output.getvalue()[:most_output]
    os.write(records, record(ending, steps - Run.left, printed, reply[:most_output]))


def run_from(done: int, tests: List[List[bytes]], variants: List[bytes], notes_places: bool, records: int) -> None:
    try:
        resource.setrlimit(resource.RLIMIT_DATA, (768 << 20, 768 << 20))
        for index in range(done, len(tests) * len(variants)):
            if index == done or index % len(tests) == 0:
                Run.texts = edited(variants[index // len(tests)])
            Run.reached = set() if notes_places else None
            run(tests[index % len(tests)], records)
    finally:
        os._exit(0)


def count(records: bytes) -> int:
    found = at = 0
    while at < len(records):
        found, at = found + 1, at + 4 + struct.unpack_from(">I", records, at)[0]
    return found


def answer(parts: List[bytes]) -> Tuple[int, bytes]:
    """A child does the runs. When one of them ends it, the next child goes on from there."""
    many, notes_places, _ = map(int, parts[0].split())
    tests, variants = [parts[1 + 3 * at : 4 + 3 * at] for at in range(many)], parts[1 + 3 * many :]
    records, done = os.open(".ojgrade-runs", os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND), 0
    while done < many * len(variants):
        child = os.fork()
        if not child:
            run_from(done, tests, variants, bool(notes_places), records)
        status, before, done = os.waitpid(child, 0)[1], done, count(read(".ojgrade-runs"))
        if done < many * len(variants) and (status or done == before):
            os.write(records, record(OUT_OF_STEPS, 1_000_000 if status else 5_000))
            done += 1
    os.close(records)
    return done, read(".ojgrade-runs")


def serve() -> None:
    questions, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    # The children then find the libraries loaded.
    for name in {name for text in TEXTS.values() for name in re.findall(rb"(?m)^(?:import|from) (\w+)", text)}:
        spec = importlib.util.find_spec(name.decode())
        if spec and not (spec.origin or FOLDER).startswith(FOLDER):
            importlib.import_module(name.decode())
    if IS_CALLED:
        caller()

    def number() -> int:
        return int(struct.unpack(">I", questions.read(4))[0])

    while True:
        done, records = answer([questions.read(number()) for _ in range(number())])
        answers.write(struct.pack(">I", done) + records)
        answers.flush()


def be(variant: str) -> None:
    steps, _, changes = variant.split(" ", 2)
    Run.texts, Run.left = edited(changes.encode()), int(steps)
    if IS_CALLED:
        driver = caller()
        driver["read"] = lambda path: Run.texts.get(path) or read(path)
    del sys.argv[0]
    sys.settrace(enter)
    driver["main"]() if IS_CALLED else as_main()


def main() -> None:
    warnings.simplefilter("ignore")
    setattr(time, "sleep", lambda _: None)  # noqa: B010
    sys.path[:1] = [os.path.dirname(MAIN), FOLDER]
    sys.meta_path.insert(0, Finder)
    # This module is about to lose its place there.
    sys.modules["ojgrade_variants"] = sys.modules["__main__"]
    be(os.environ["OJGRADE_VARIANT"]) if "OJGRADE_VARIANT" in os.environ else serve()


main()
