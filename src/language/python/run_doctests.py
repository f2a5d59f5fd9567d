"""Runs the teacher's doctests among a submission's names. The arguments are the main file and the files of tests."""

import ast
import doctest
import os
import sys
from types import CodeType, ModuleType
from typing import Any, Dict, List

from ojgrade_comparing import Watch, rewrite
from ojgrade_loading import load, told
from ojgrade_reporting import Judge


class Runner(doctest.DocTestRunner):
    """Keeps the first failure of a test."""

    outcome, message = "passed", ""

    def fail(self, outcome: str, example: doctest.Example, *lines: str) -> None:
        if self.outcome == "passed":
            self.outcome, self.message = outcome, "\n".join([f">>> {example.source.strip()}", *lines])

    def report_failure(self, out: Any, test: Any, example: doctest.Example, got: str) -> None:
        wanted, got = example.want.strip() or "nothing", got.strip() or "nothing"
        self.fail("failed", example, f"expected: {wanted}", f"got: {got}")

    def report_unexpected_exception(self, out: Any, test: Any, example: doctest.Example, exc_info: Any) -> None:
        self.fail("error", example, told(exc_info[1]))


def watched(source: str, name: str, mode: str, *options: Any) -> CodeType:
    tree = ast.parse(source, name, mode)
    rewrite(tree)
    code: CodeType = compile(tree, name, mode, *options)  # type: ignore[call-overload]
    return code


def tests_in(file: str) -> List[doctest.DocTest]:
    """Under the names that doctest gives them."""
    holder = ModuleType(os.path.splitext(os.path.basename(file))[0])
    with open(file, encoding="utf-8") as text:
        exec(compile(text.read(), file, "exec"), vars(holder))
    tests = doctest.DocTestFinder().find(holder, module=False)
    return [test for test in tests if any(not example.options.get(doctest.SKIP) for example in test.examples)]


def main() -> None:
    judge, watch, (program, *files) = Judge(), Watch([]), sys.argv[1:]
    tests = [(file, test) for file in files for test in tests_in(file)]
    # A program that imports doctest gets a copy of its own, and so cannot change how these tests are judged.
    vars(doctest)["compile"] = watched
    del sys.modules["doctest"]
    names = [os.path.splitext(os.path.basename(file))[0] for file in (*files, program)]
    module = ModuleType(names[0])
    try:
        load(program, names, vars(module), module)
    except SystemExit:
        # What it has defined by then can be tested.
        pass
    except BaseException as error:
        judge.fault("", "error", told(error))
        judge.done()
    judge.ready()
    for file, test in tests:
        owner, _, name = test.name.partition(".")
        if judge.wants(f"{owner}.{name or owner}"):
            judge.start(owner, name or owner, f"{owner}.{name or owner}", file=file)
            runner, watch.wildcard = Runner(verbose=False), None
            seeing: Dict[str, Any] = {"@see": watch.see, "@holds": watch.holds}
            test.globs = {**vars(module), **seeing}
            runner.run(test)
            judge.end(runner.outcome, runner.message, doubt=watch.doubt())
    judge.done()


main()
