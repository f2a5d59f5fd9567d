"""Runs a notebook's cells in its module. A notebook is built into a file that runs this, with the values below."""

# Every case pays for these imports, so they are only of what the interpreter has loaded or built in.
import _ast
import builtins
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, TracebackType
    from typing import Any, Callable, NoReturn

NAMESPACE: "dict[str, Any]"
# Each cell's number, its code, and whether that is plain Python.
CELLS: "list[tuple[int, str, bool]]"
NEEDS_IPYTHON: bool
# Whether the cells after one that fails are run too.
GOES_ON: bool

CO_COROUTINE, CO_FUTURE_ANNOTATIONS = 0x80, 0x1000000
# What these magics print only tells what they have done.
CHATTY = {"line": ("cd", "env", "load_ext", "reload_ext"), "cell": ("writefile",)}
HEADING = "Traceback (most recent call last):\n"


class Undefined:
    """What a test file imports in place of a name that a failed cell did not define, so that its other tests run."""

    def __init__(self, name: str) -> None:
        self.__name = name

    def __fail(self, *_: object, **__: object) -> "NoReturn":
        raise NameError(f"name {self.__name!r} is not defined")

    __call__ = __bool__ = __eq__ = __ne__ = __iter__ = __getitem__ = __str__ = __fail

    def __getattr__(self, name: str) -> "NoReturn":
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        self.__fail()


class Notebook:
    def __init__(self, path: str, namespace: "dict[str, Any]") -> None:
        self.path, self.namespace = path, namespace
        self.flags = _ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.transform: "Callable[[str], str]" = str
        self.sources: "dict[str, str]" = {}
        self.failures: "dict[str, BaseException]" = {}
        self.cell = ""
        self.loop: Any = None

    def name_of(self, number: int) -> str:
        return f"{os.path.splitext(self.path)[0]}.ipynb, cell {number}"

    def evaluate(self, code: "CodeType", scope: "dict[str, Any]") -> object:
        self.flags |= code.co_flags & CO_FUTURE_ANNOTATIONS
        value = eval(code, self.namespace, scope)
        if not code.co_flags & CO_COROUTINE:
            return value
        import asyncio

        self.loop = self.loop or asyncio.new_event_loop()
        return self.loop.run_until_complete(value)

    def run(self, text: str, scope: "dict[str, Any] | None" = None) -> object:
        """Runs the current cell, or the part of it that a magic was given. Returns the value of a last expression."""
        whole, scope = self.sources[self.cell], self.namespace if scope is None else scope
        python = self.transform(text).lstrip("\n") if self.transform is not str else text.lstrip("\n")
        above = whole.count("\n", 0, max(whole.rfind(text.strip()), 0))
        tree: Any = compile("\n" * above + python, self.cell, "exec", self.flags | _ast.PyCF_ONLY_AST, True)
        last = tree.body.pop() if tree.body and isinstance(tree.body[-1], _ast.Expr) else None
        statements = compile(tree, self.cell, "exec", self.flags, True)
        value = last and compile(_ast.Expression(last.value), self.cell, "eval", self.flags, True)
        self.evaluate(statements, scope)
        return self.evaluate(value, scope) if value else None

    def run_all(self, cells: "list[tuple[int, str, bool]]", goes_on: bool) -> None:
        for number, text, _ in cells:
            self.cell = self.name_of(number)
            self.sources[self.cell] = text
            if "linecache" in sys.modules or "inspect" in text:
                self.publish_sources()
            try:
                self.run(text)
            except BaseException as error:
                if not goes_on:
                    raise
                self.pass_over(error)

    def publish_sources(self) -> None:
        """Lets tracebacks and `inspect` quote the cells."""
        import linecache

        for name, text in self.sources.items():
            linecache.cache[name] = len(text), None, text.splitlines(True), name

    def pass_over(self, error: BaseException) -> None:
        self.failures[self.cell] = error
        lines = [trace.tb_lineno for trace in traces(error) if trace.tb_frame.f_code.co_filename == self.cell]
        line, said = lines[-1] if lines else 1, str(error)
        if isinstance(error, SyntaxError) and error.filename == self.cell:
            line, said = error.lineno or 1, error.msg
        what = f"{type(error).__name__}: {said}".partition("\n")[0][:200].rstrip(": ")
        note = f"{os.path.basename(self.cell)} was passed over from line {line}: {what}"
        vars(sys).setdefault("ojgrade_notes", []).append(note)
        if "OJGRADE_JUDGES_STDERR" not in os.environ:
            print(note, file=sys.stderr)
        self.namespace.setdefault("__getattr__", undefined)
        vars(sys)["ojgrade_failed_cells"] = self.failed_to_define

    def failed_to_define(self, name: str) -> "list[str]":
        """The cells that failed, and would have defined a name."""
        import re

        name = re.escape(name)
        defining = rf"(?m)^(?:(?:async +)?def +|class +|(?:from|import) .*\b){name}\b|^{name} *=[^=]"
        return [cell for cell in self.failures if re.search(defining, self.sources[cell])]

    def show(self, kind: "type[BaseException]", error: BaseException, trace: "TracebackType | None") -> None:
        """Prints a traceback. If it is for a name that a failed cell would have defined, that cell's follows."""
        import re

        self.publish_sources()
        self.print_trace(error.with_traceback(trace))
        missing = re.match(r"name '(\w+)' is not defined", str(error)) if kind is NameError else None
        if missing:
            for cell in self.failed_to_define(missing[1])[-1:]:
                print(f"\nThe cell that defines {missing[1]} had failed:", file=sys.stderr)
                self.print_trace(self.failures[cell])

    def print_trace(self, error: BaseException) -> None:
        import traceback

        text = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        kept, is_ours = [] if HEADING in text else [HEADING], False
        for line in text.splitlines(True):
            if not line.startswith("    "):
                files = (f'"{self.path}"', '"<notebook>"', "/IPython/", "/.ojgrade/")
                is_ours = line.startswith("  File ") and any(file in line for file in files)
            if not is_ours:
                kept.append(line)
        sys.stderr.write("".join(kept))


def traces(error: BaseException) -> "list[TracebackType]":
    found, trace = [], error.__traceback__
    while trace:
        found.append(trace)
        trace = trace.tb_next
    return found


def undefined(name: str) -> Undefined:
    import opcode

    caller = sys._getframe(1)
    if caller.f_code.co_name == "<module>" and opcode.opname[caller.f_code.co_code[caller.f_lasti]] == "IMPORT_FROM":
        return Undefined(name)
    raise AttributeError(f"the notebook does not define {name!r}")


def display(*values: object, **_: object) -> None:
    for value in values:
        print(value)


def start_ipython(notebook: Notebook) -> None:
    """Has a real shell read the cells and serve their magics. It differs from Jupyter's where a grader has to."""
    import contextlib
    import subprocess
    import time

    from IPython.core.interactiveshell import ExecutionResult, InteractiveShell
    from IPython.core.magic import needs_local_scope, no_var_expand
    from IPython.core.magics.execution import TimeitResult
    from IPython.display import DisplayObject
    from traitlets.config import Config

    def nothing(*_: object, **__: object) -> None:
        pass

    def system(_: object, command: str) -> None:
        """Needs no terminal, and leaves the case's input to the program."""
        command, pipe = shell.var_expand(command, depth=1), subprocess.PIPE
        ran = subprocess.run(command, shell=True, stdin=subprocess.DEVNULL, stdout=pipe, stderr=subprocess.STDOUT)
        print(ran.stdout.decode(errors="replace"), end="")
        notebook.namespace["_exit_code"] = ran.returncode

    def run_cell(_: object, text: str, *__: object, **___: object) -> object:
        notebook.run(text)
        return untyped(ExecutionResult)(None)

    def once(flags: str) -> object:
        """A timing magic with these options, which runs its code once and prints nothing."""

        def magic(line: str, cell: str = "", local_ns: "dict[str, Any] | None" = None) -> object:
            words, options = line.split(" "), []
            while words and words[0][:1] == "-" and words[0].lstrip("-")[:1] in set(flags) - {":"}:
                options.append(words.pop(0))
                del words[: f"{options[-1][1:]}:" in flags]
            began = time.perf_counter()
            values = [notebook.run(text, local_ns) for text in (" ".join(words), cell) if text.strip()]
            taken = time.perf_counter() - began
            if any(option.lstrip("-q") == "o" or option == "-oq" for option in options):
                return untyped(TimeitResult)(1, 1, taken, taken, [taken], 0, 3)
            return values[-1] if values else None

        return untyped(needs_local_scope)(untyped(no_var_expand)(magic))

    def silenced(magic: "Any") -> object:
        def quiet(*arguments: object) -> object:
            with contextlib.redirect_stdout(None):
                return magic(*arguments)

        return quiet

    changes = {"system": system, "run_cell": run_cell, "init_sys_modules": nothing, "init_virtualenv": nothing}
    kind: Any = type("Shell", (InteractiveShell,), {**changes, "atexit_operations": nothing})
    InteractiveShell.clear_instance()
    shell = kind.instance(config=Config(HistoryManager={"enabled": False}), user_ns=notebook.namespace)
    for name in ("exit", "quit", "open"):
        notebook.namespace.pop(name, None)
    for name, flags in (("time", "n"), ("timeit", "n:r:p:v:tcqo"), ("prun", "D:l:s:T:rq")):
        shell.register_magic_function(once(flags), "line_cell", name)
    for name in ("matplotlib", "pip", "conda", "pinfo", "pinfo2", "psearch"):
        shell.register_magic_function(nothing, "line", name)
    for form, names in CHATTY.items():
        for name in names:
            shell.register_magic_function(silenced(shell.find_magic(name, form)), form, name)
    shell.display_pub.clear_output = shell.show_usage = nothing
    shell.display_formatter.format = lambda value, **_: (
        {} if isinstance(value, DisplayObject) else {"text/plain": str(value)},
        {},
    )
    vars(builtins)["get_ipython"] = shell.get_ipython
    notebook.transform = shell.transform_cell


def untyped(function: object) -> "Any":
    return function


def main(namespace: "dict[str, Any]", cells: "list[tuple[int, str, bool]]", needs_ipython: bool, goes_on: bool) -> None:
    notebook, name = Notebook(sys._getframe(2).f_code.co_filename, namespace), namespace["__name__"]
    if name == "<build>":
        for number, text, _ in filter(lambda cell: cell[2], cells):
            compile(text, notebook.name_of(number), "exec", notebook.flags)
        return
    os.environ.setdefault("MPLBACKEND", "agg")
    vars(builtins)["display"] = display
    if needs_ipython:
        # Neither the notebook nor a file beside it may stand in for a module that IPython loads.
        path, own = sys.path[:], (os.path.dirname(os.path.abspath(notebook.path)), os.getcwd())
        sys.path[:] = [folder for folder in path if os.path.abspath(folder) not in own]
        is_listed = name != "__main__" and getattr(sys.modules.get(name), "__dict__", None) is namespace
        module = {name: sys.modules.pop(name)} if is_listed else {}
        start_ipython(notebook)
        sys.path[:] = path
        sys.modules.update(module)
    # As in Jupyter, a module that a cell writes can be imported.
    sys.path.append("")
    if sys.excepthook is sys.__excepthook__:
        sys.excepthook = notebook.show
    vars(sys)["__excepthook__"] = notebook.show
    # nbgrader's driver puts the teacher's cells among them.
    if "ojgrade_run_cells" in vars(sys):
        vars(sys).pop("ojgrade_run_cells")(notebook, cells)
    else:
        notebook.run_all(cells, goes_on)


main(NAMESPACE, CELLS, NEEDS_IPYTHON, GOES_ON)  # noqa: F821
