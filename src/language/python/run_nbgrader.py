"""Runs a notebook as nbgrader does, with the teacher's cells in place of the student's copies of them.

The arguments are the main file and the files of the teacher's cells.
"""

import ast
import io
import json
import os
import signal
import sys
from typing import Any, Callable, Dict, List, Optional, Tuple

from ojgrade_comparing import Watch, rewrite
from ojgrade_loading import load, told
from ojgrade_reporting import Judge

# A cell of the student's is interrupted at this share of the time limit, as nbgrader interrupts one at its own limit.
PATIENCE = 0.9


class Cell:
    """One that nbgrader knows. It has code only if that is the teacher's."""

    def __init__(self, file: str, saved: Dict[str, Any]) -> None:
        role = saved["metadata"]["nbgrader"]
        self.file, self.owner = file, os.path.splitext(os.path.basename(file))[0]
        self.name, self.is_test, self.points = role["grade_id"], role["grade"], role["points"]
        self.code: Optional[str] = saved["source"]


def share_of(value: object, points: float) -> Optional[float]:
    """A last expression that is a number gives partial credit."""
    try:
        earned = float(repr(value))
    except ValueError:
        return None
    if earned > points:
        raise ValueError(f"partial credit of {earned:g} is more than the cell's {points:g} points")
    return earned / points if earned >= 0 and points else None


class Grading:
    def __init__(self, cells: List[Cell], names: List[str], namespace: Dict[str, Any]) -> None:
        self.judge, self.watch, self.namespace = Judge(), Watch([]), namespace
        self.names, self.waiting = names, cells
        self.notebook: Any = None

    def evaluate(self, cell: Cell, code: str) -> object:
        self.namespace.update({"@see": self.watch.see, "@holds": self.watch.holds})
        name = f"<{cell.name}>"
        try:
            tree = ast.parse(code, name)
            compile(tree, name, "exec")
        except SyntaxError:
            if not self.notebook:
                raise
            # It has magics, or awaits.
            self.notebook.cell, self.notebook.sources[name] = name, code
            return self.notebook.run(code)
        rewrite(tree)
        last = tree.body[-1] if tree.body and not code.rstrip().endswith(";") else None
        shown = ast.Expression(last.value) if isinstance(last, ast.Expr) and tree.body.pop() else None
        exec(compile(tree, name, "exec"), self.namespace)
        return shown and eval(compile(shown, name, "eval"), self.namespace)

    def test(self, cell: Cell, code: str) -> None:
        hidden, selector = "BEGIN HIDDEN TESTS" in code, f"{cell.owner}.{cell.name}"
        self.judge.ready()
        self.judge.start(cell.owner, cell.name, selector, weight=cell.points, hidden=hidden, file=cell.file)
        errors, usual = io.StringIO(), sys.stderr
        self.watch.wildcard = self.watch.failed = None
        outcome, message, share, sys.stderr = "passed", "", None, errors
        try:
            share = share_of(self.evaluate(cell, code), cell.points)
            message = "" if share is None else f"it scores {share * cell.points:g} of {cell.points:g}"
        except BaseException as error:
            outcome = "failed" if isinstance(error, AssertionError) else "error"
            message = "\n".join([*self.line_of(error, cell, code), told(error)])
        sys.stderr = usual
        if outcome == "passed" and errors.getvalue():
            outcome, share, message = "failed", None, f"it wrote to standard error: {errors.getvalue()}"
        self.judge.end(outcome, message, share=share, doubt=self.watch.doubt())

    def line_of(self, error: BaseException, cell: Cell, code: str) -> List[str]:
        """The test's line at which it failed, with the values that it compared."""
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != f"<{cell.name}>":
            trace = trace.tb_next
        lines = code.splitlines()[trace.tb_lineno - 1 : trace.tb_lineno] if trace else []
        failed = self.watch.failed
        values = [f"which is {failed[0]!r:.300} {failed[1]} {failed[2]!r:.300}"] if failed else []
        return [line.strip() for line in lines] + values

    def catch_up(self, count: int) -> None:
        """Runs so many of the teacher's cells. One that the student has removed runs before the next that is there."""
        for cell in self.waiting[:count]:
            if cell.code is not None and not cell.is_test:
                self.interruptible(lambda cell=cell: self.evaluate(cell, cell.code))  # type: ignore[misc]
            elif cell.code is not None and self.judge.wants(f"{cell.owner}.{cell.name}"):
                self.test(cell, cell.code)
        del self.waiting[:count]

    def interruptible(self, work: Callable[[], object]) -> None:
        self.judge.ready()
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, float(os.environ["OJGRADE_TIME_LIMIT"]) * PATIENCE)
        try:
            work()
        except BaseException as error:
            vars(sys).setdefault("ojgrade_notes", []).append(f"a cell was passed over: {type(error).__name__}")
        signal.setitimer(signal.ITIMER_PROF, 0)

    def run(self, notebook: Any, cells: List[Tuple[int, str, bool]]) -> None:
        """Takes the place of the notebook's own way through its cells."""
        self.notebook, own = notebook, {cell[0]: cell for cell in cells}
        teachers = {cell.name for cell in self.waiting if cell.code is not None}
        for number, name in enumerate(self.names, 1):
            # Of a cell that was copied, the last counts.
            is_last = name not in self.names[number:]
            places = [place for place, cell in enumerate(self.waiting, 1) if cell.name == name and is_last]
            self.catch_up(places[0] if places else 0)
            if number in own and name not in teachers:
                self.interruptible(lambda cell=own[number]: notebook.run_all([cell], True))  # type: ignore[misc]


def main() -> None:
    program, *files = sys.argv[1:]
    cells = []
    for file in files:
        with open(file, encoding="utf-8") as text:
            cells += [Cell(file, saved) for saved in json.load(text)["cells"]]
    with open(os.path.join(os.path.dirname(__file__), "cells.json"), encoding="utf-8") as text:
        names = json.load(text)
    # The notebook is the main module, as in Jupyter.
    module = sys.modules["__main__"] = type(sys)("__main__")
    grading = Grading(cells, names, vars(module))
    if names:
        vars(sys)["ojgrade_run_cells"] = grading.run
    try:
        load(program, [], vars(module))
    except BaseException as error:
        vars(sys).setdefault("ojgrade_notes", []).append(told(error))
    grading.catch_up(len(cells))
    grading.judge.done()


main()
