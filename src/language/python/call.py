"""Loads a submission as a module, runs the code on standard input in its namespace, and writes the value back there."""

# Every case pays for these imports, so they are only of what the interpreter has loaded or built in.
import _ast
import builtins
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

# Tells ojgrade that the program read its input while it loaded.
ASKED = 87
DEEPEST = 200
ATOMS = {int, float, bool, str, bytes, type(None)}
ENDS: "dict[type, str]" = {list: "[%s]", tuple: "(%s)", set: "set([%s])", frozenset: "set([%s])", dict: "{%s}"}
HERE = os.path.dirname(__file__)


class NoInput(io.RawIOBase):
    """An empty standard input that notes being read."""

    asked = False

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "Any") -> int:
        self.asked = True
        return 0

    def fileno(self) -> int:
        self.asked = True
        return 0


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def rare(name: str) -> "Any":
    """A function that few cases need, and that the others should not have to compile."""
    if name not in globals():
        exec(compile(read(os.path.join(HERE, "call_rare.py")), __file__, "exec"), globals())
    return globals()[name]


def load(path: str, stdin: NoInput) -> "dict[str, Any]":
    stem = os.path.splitext(os.path.basename(path))[0]
    module = type(sys)("submission" if stem == "__main__" else stem)
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    given = os.path.join(HERE, "given.py")
    if os.path.exists(given):
        exec(compile(read(given), given, "exec"), vars(module))
    stdout = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        exec(compile(read(path), path, "exec"), vars(module))
    except SystemExit:
        # What it has defined by then can be called.
        pass
    except Exception as error:
        if not stdin.asked:
            raise
        show(type(error), error, error.__traceback__)
        sys.exit(ASKED)
    sys.stdout.flush()
    os.dup2(stdout, 1)
    return vars(module)


def show(kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
    """Prints a traceback without this file's frames."""
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    if not trace:
        print("Traceback (most recent call last):", file=sys.stderr)
    sys.__excepthook__(kind, error.with_traceback(trace), trace)


def run(code: bytes, path: str, namespace: "dict[str, Any]") -> "Any":
    """The value of its last statement."""
    tree: Any = compile(code, path, "exec", _ast.PyCF_ONLY_AST)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], _ast.Expr) else None
    parts = [(tree, "exec"), (_ast.Expression(last.value), "eval")] if last else [(tree, "exec")]
    compiled = [compile(part, path, mode) for part, mode in parts]
    names = {name for part in compiled for name in part.co_names}
    is_usual = all((name in namespace) != hasattr(builtins, name) for name in names)
    compares = b"==" in code or b"!=" in code or b" in " in code
    if not is_usual or names.isdisjoint(namespace) or compares or path != "<input>":
        compiled = [compile(part, path, mode) for part, mode in rare("adapted")(parts, namespace, path == "<input>")]
    return [eval(part, namespace) for part in compiled][-1]


def literal(value: "Any", depth: int = 0) -> str:
    kind = type(value)
    if kind in ATOMS:
        return repr(value)
    if depth >= DEEPEST:
        raise RecursionError
    if kind not in ENDS:
        return str(rare("other_literal")(value, lambda part: literal(part, depth)))
    if kind is dict:
        items = [f"{literal(key, depth + 1)}:{literal(item, depth + 1)}" for key, item in value.items()]
    elif ATOMS.issuperset(map(type, value)):
        # In slices, so that a long list needs little more memory than its text.
        flat = list(value)
        items = [repr(flat[start : start + 4096])[1:-1] for start in range(0, len(flat), 4096)]
    else:
        items = [literal(item, depth + 1) for item in value]
    return ENDS[kind] % ",".join([*items, ""])


def main() -> None:
    path = os.path.abspath(sys.argv.pop(1))
    sys.argv[0], sys.excepthook = path, show
    sys.path[:1] = [os.path.dirname(path), os.path.dirname(HERE)]
    given = sys.stdin.buffer.read()
    channel = open(os.dup(0), "w", encoding="utf-8", errors="replace")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    stdin = NoInput()
    sys.stdin = io.TextIOWrapper(io.BufferedReader(stdin))
    namespace = load(path, stdin)

    setup = os.path.join(HERE, "setup")
    if os.path.exists(setup):
        run(read(setup), setup, namespace)
    with channel:
        try:
            value = run(given[2:], "<input>", namespace)
        except (AttributeError, NameError, TypeError) as error:
            channel.write(rare("misfit")(error, namespace))
            raise
        shown = f"\n{value!s}\n" if given.startswith(b"T") and value is not None else ""
        getattr(sys, "set_int_max_str_digits", int)(0)
        try:
            channel.write(f"={literal(value)}{shown}")
        except RecursionError:
            channel.write(f"!{shown}")


if __name__ == "__main__":
    main()
