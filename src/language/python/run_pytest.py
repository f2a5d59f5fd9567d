"""Runs a suite in pytest, and tells the judge of each test. The arguments are the main file and the test files."""

# A started interpreter loads the installed ones ahead. The rest come before a student's file of the same name could.
import linecache
import os
import random
import sys
import unittest
from collections import Counter
from typing import Any, Iterator, List, Optional

import _pytest._argcomplete  # noqa: F401
import _pytest.helpconfig  # noqa: F401
import _pytest.setuponly  # noqa: F401
import _pytest.setupplan  # noqa: F401
import _pytest.skipping  # noqa: F401
import _pytest.threadexception  # noqa: F401
import _pytest.unittest
import _pytest.unraisableexception  # noqa: F401
import _pytest.warnings  # noqa: F401
import pytest
from ojgrade_comparing import Watch
from ojgrade_reporting import Judge

FOLDER = os.getcwd()
UNUSED_PLUGINS = ("cacheprovider", "stepwise", "junitxml", "pastebin", "doctest", "faulthandler")
# What a program would replace to have every test pass.
MACHINERY = (
    *((pytest, name) for name in ("raises", "approx", "fail")),
    *((unittest.TestCase, name) for name in vars(unittest.TestCase) if name.startswith(("assert", "fail", "run"))),
    (unittest.TestCase, "__call__"),
    (pytest.Function, "runtest"),
    (_pytest.unittest.TestCaseFunction, "runtest"),
    (_pytest.unittest.TestCaseFunction, "addFailure"),
    (_pytest.unittest.TestCaseFunction, "addError"),
    (pytest.CallInfo, "from_call"),
    (pytest.TestReport, "from_item_and_call"),
)


def machinery() -> List[object]:
    return [vars(owner).get(name) for owner, name in MACHINERY]


def class_of(path: str) -> str:
    file, *classes = path.split("::")
    return ".".join([os.path.splitext(file)[0].replace("/", "."), *classes]).strip(".")


def plain(message: str) -> str:
    return "\n".join([message.replace(f"{FOLDER}/", ""), *getattr(sys, "ojgrade_notes", [])])


def shown(value: object) -> str:
    try:
        text = repr(value)
    except Exception:
        text = f"<{type(value).__name__}>"
    return text if len(text) <= 300 else f"{text[:200]} … {text[-90:]}"


def classes_in(test: object) -> Iterator[type]:
    if isinstance(test, unittest.TestSuite):
        for part in test:
            yield from classes_in(part)
    else:
        yield type(test)


def classes_made_by(script: str, runner: Any) -> List[type]:
    """Runs a script such as run_tests.py until it hands its suite to gradescope-utils' runner."""

    class Handed(BaseException):
        pass

    def hand(_: object, suite: object) -> None:
        raise Handed(suite)

    def opened(path: Any, *arguments: Any, **options: Any) -> Any:
        return open(os.devnull if str(path).startswith("/autograder/results/") else path, *arguments, **options)

    source = "".join(linecache.getlines(script))
    # What it would discover, pytest collects.
    if "__main__" not in source or ".discover(" in source:
        return []
    run, runner.run = runner.run, hand
    try:
        exec(compile(source, script, "exec"), {"__name__": "__main__", "__file__": script, "open": opened})
    except Handed as handed:
        classes = dict.fromkeys(classes_in(handed.args[0]))
        return [kind for kind in classes if not hasattr(sys.modules.get(kind.__module__), kind.__name__)]
    finally:
        runner.run = run
    return []


class Recorder:
    def __init__(self, judge: Judge, main: str, files: List[str]) -> None:
        self.judge, self.main, self.watch, self.machinery = judge, main, Watch(files), machinery()
        self.selectors: "dict[pytest.Item, str]" = {}
        self.item: Any = None
        self.outcome = self.fault = self.message = self.why = self.printed = ""

    def pytest_configure(self) -> None:
        sys.path[:0] = [os.path.dirname(self.main), FOLDER]
        sys.meta_path.insert(0, self.watch)
        # Every student gets the same random parameters.
        random.seed(0)

    def pytest_pycollect_makeitem(self, collector: Any, name: str, obj: object) -> "Optional[list[pytest.Class]]":
        if name != "JSONTestRunner" or not isinstance(collector, pytest.Module):
            return None
        found: "list[pytest.Class]" = []
        for kind in classes_made_by(collector.obj.__file__, obj):
            if kind.__module__ == "__main__" and hasattr(collector.obj, kind.__name__):
                continue
            name = kind.__name__
            while hasattr(collector.obj, name):
                name += "_"
            setattr(collector.obj, name, kind)
            found.append(_pytest.unittest.UnitTestCase.from_parent(collector, name=name))
        return found

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            if any(line.startswith("EOFError") or "reading from stdin" in line for line in lines):
                lines = ['it asks for input while it loads; put that code under `if __name__ == "__main__":`']
            self.judge.fault(class_of(report.nodeid), "error", plain("\n".join(lines) or report.longreprtext))

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        # Parameters are told by their place, since their values may differ from run to run.
        counts: "Counter[str]" = Counter()
        for item in items:
            function, bracket, _ = item.nodeid.partition("[")
            counts[function] += 1
            self.selectors[item] = f"{function}#{counts[function]}" if bracket else function
        items[:] = [item for item in items if self.judge.wants(self.selectors[item], item.nodeid)]
        # What a notebook's failed cell did not define could be imported, and is now missing for the tests that use it.
        for module in list(sys.modules.values()) if hasattr(sys, "ojgrade_notes") else []:
            names = getattr(module, "__dict__", {})
            for name in [name for name, value in names.items() if type(value).__module__ == "<notebook>"]:
                del names[name]

    def pytest_collection_finish(self) -> None:
        # gradescope-utils would look for the submission where Gradescope puts it.
        files = sys.modules.get("gradescope_utils.autograder_utils.files")
        if files:
            files.check_submitted_files.__defaults__ = (FOLDER,)
        self.judge.ready()

    def mark(self, name: str) -> Any:
        """What a decorator of gradescope-utils has set."""
        method = getattr(getattr(self.item, "cls", None), self.item.name, None)
        return getattr(method or getattr(self.item, "function", None), f"__{name}__", None)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> None:
        self.item, self.outcome, self.message, self.printed = item, "", "", ""
        self.watch.wildcard = self.watch.failed = None
        path, _, _ = item.nodeid.partition("[")
        weight, hidden = self.mark("weight"), self.mark("visibility") not in (None, "visible")
        self.judge.start(
            class_of(path.rpartition("::")[0]),
            item.name,
            self.selectors.get(item, item.nodeid),
            weight=None if weight is None else float(weight),
            hidden=hidden,
            file=path.partition("::")[0],
        )

    def pytest_runtest_makereport(self, call: "pytest.CallInfo[None]") -> None:
        self.fault, self.why = "failed", ""
        if not call.excinfo:
            return
        if not call.excinfo.errisinstance((AssertionError, pytest.fail.Exception)):
            self.fault = "error"
        places, trace = [], call.excinfo.tb
        while trace:
            places.append((trace.tb_frame.f_code.co_filename, trace.tb_lineno))
            trace = trace.tb_next  # type: ignore[assignment]
        own = [place for place in places if place[0].startswith(f"{FOLDER}/")]
        lines = [call.excinfo.exconly()[:1000]]
        tests = [place for place in own if place[0] in self.watch.files]
        if tests:
            lines = [] if lines == ["AssertionError"] and tests[-1] == own[-1] else lines
            lines.append(linecache.getline(*tests[-1]).strip())
            if self.watch.failed and self.fault == "failed" and self.watch.failed[3] - tests[-1][1] in (0, 1):
                lines += self.values(*self.watch.failed[:3])
        self.why = "\n".join([*lines, *(f"at {os.path.basename(file)}:{line}" for file, line in own[-1:])])

    def values(self, left: object, sign: str, right: object) -> List[str]:
        config = self.item.config
        told = config.hook.pytest_assertrepr_compare(config=config, op=sign, left=left, right=right)
        details = [line for line in (told[0][1:9] if told else []) if line and " -v" not in line]
        return [f"which is {shown(left)} {sign} {shown(right)}", *details]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.printed = report.capstdout
        if self.outcome in ("failed", "error"):
            return
        if report.failed:
            self.outcome, self.message = self.fault, self.why or report.longreprtext
        elif report.skipped and not hasattr(report, "context"):
            self.outcome = "passed" if hasattr(report, "wasxfail") and self.has_to_fail() else "skipped"
        elif report.when == "call":
            self.outcome = "passed"

    def has_to_fail(self) -> bool:
        marks = self.item.iter_markers("xfail")
        strict = any(mark.kwargs.get("strict") and mark.kwargs.get("run", 1) for mark in marks)
        return strict or bool(self.mark("unittest_expecting_failure"))

    def doubt(self) -> Optional[str]:
        for (owner, name), now, before in zip(MACHINERY, machinery(), self.machinery):
            if now is not before:
                return f"the program has replaced {getattr(owner, '__name__', '')}.{name}"
        return self.watch.doubt()

    def pytest_runtest_logfinish(self) -> None:
        score, weight, share = self.mark("score"), self.mark("weight"), None
        message = self.message and (self.mark("hide_errors") or self.message)
        if isinstance(score, (int, float)) and weight and score == score:
            share, message = max(0, min(1, score / weight)), message or f"it scores {score:g} of {weight:g}"
        self.judge.end(self.outcome or "error", plain(message), self.printed, share, self.doubt())
        self.item = None

    def pytest_internalerror(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
        self.pytest_keyboard_interrupt(excinfo)

    def pytest_keyboard_interrupt(self, excinfo: "pytest.ExceptionInfo[BaseException]") -> None:
        if self.item:
            self.judge.end("error", plain(excinfo.exconly()), self.printed)
        else:
            self.judge.fault("", "error", plain(excinfo.exconly()))
        self.judge.exit(0)

    def pytest_sessionfinish(self) -> None:
        self.judge.done()


def main() -> None:
    files = [os.path.join(FOLDER, file) for file in sys.argv[2:]]
    recorder = Recorder(Judge(), os.path.abspath(sys.argv[1]), files)
    # pytest's own marks of progress must not be captured as a test's output.
    sys.stdout = os.fdopen(os.dup(1), "w")
    options = ["-c", os.devnull, "--rootdir", FOLDER, "--confcutdir", FOLDER, "--continue-on-collection-errors"]
    options += ["--assert=plain", "--tb=short", *(f"-pno:{name}" for name in UNUSED_PLUGINS)]
    os._exit(pytest.main([*options, *files], plugins=[recorder]))


main()
