"""Loads a submission as a module, and runs the code on standard input in its namespace."""

# Every case pays for these imports, so they are only of what the interpreter has loaded or built in.
import _ast
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Any

# Tells ojgrade that the program read its input while it loaded.
ASKED = 87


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


def run_file(path: str, namespace: "dict[str, Any]") -> None:
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), namespace)


def load(path: str, stdin: NoInput) -> "dict[str, Any]":
    stem = os.path.splitext(os.path.basename(path))[0]
    module = type(sys)("submission" if stem == "__main__" else stem)
    module.__file__ = path
    sys.modules.setdefault(module.__name__, module)
    stdout = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    try:
        run_file(path, vars(module))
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


def main() -> None:
    path, here = os.path.abspath(sys.argv.pop(1)), os.path.dirname(__file__)
    sys.argv[0], sys.excepthook = path, show
    sys.path[:1] = [os.path.dirname(path), os.path.dirname(here)]
    code = sys.stdin.buffer.read()
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    stdin = NoInput()
    sys.stdin = io.TextIOWrapper(io.BufferedReader(stdin))
    namespace = load(path, stdin)

    setup = os.path.join(here, "setup")
    if os.path.exists(setup):
        run_file(setup, namespace)
    statements: Any = compile(code, "<input>", "exec", _ast.PyCF_ONLY_AST)
    last = statements.body[-1] if statements.body else None
    if isinstance(last, _ast.Expr):
        statements.body.pop()
    exec(compile(statements, "<input>", "exec"), namespace)
    if isinstance(last, _ast.Expr):
        value = eval(compile(_ast.Expression(last.value), "<input>", "eval"), namespace)
        if value is not None:
            print(value)


main()
