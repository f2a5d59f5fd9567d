"""Runs the test that OJGRADE_TEST names, or all of them, and writes JUnit XML. The arguments are the test files."""

import os
import sys
import traceback
import unittest  # noqa: F401 (loaded before a student's file of that name could be)
from typing import Any, Optional
from xml.etree import ElementTree

import pytest

FOLDER = os.getcwd()
REPORT = os.path.abspath(".ojgrade-report.xml")
WANTED = os.environ.get("OJGRADE_TEST")


class Recorder:
    def __init__(self, main: str) -> None:
        self.main = main
        self.suite = ElementTree.Element("testsuite")
        self.fault = "error"
        self.printed = ""
        self.place = ""

    def pytest_configure(self) -> None:
        sys.path[:0] = [os.path.dirname(self.main), FOLDER]

    def pytest_collection_modifyitems(self, items: "list[pytest.Item]") -> None:
        items[:] = [item for item in items if WANTED in (None, item.nodeid)]
        # What a notebook's failed cell did not define could be imported, and is now missing for the tests that use it.
        for module in list(sys.modules.values()) if hasattr(sys, "ojgrade_notes") else []:
            names = getattr(module, "__dict__", {})
            for name in [name for name, value in names.items() if type(value).__module__ == "<notebook>"]:
                del names[name]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            lines = [line[1:].strip() for line in report.longreprtext.splitlines() if line.startswith("E ")]
            if any(line.startswith("EOFError") or "reading from stdin" in line for line in lines):
                lines = ['it asks for input while it loads; put that code under `if __name__ == "__main__":`']
            self.add("", "error", "\n".join(lines) or report.longreprtext)

    def pytest_runtest_makereport(self, call: "pytest.CallInfo[None]") -> None:
        asserted = call.excinfo and call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
        self.fault = "failure" if asserted else "error"
        frames = traceback.extract_tb(call.excinfo.tb) if call.excinfo else []
        own = [frame for frame in frames if frame.filename.startswith(f"{FOLDER}/")]
        self.place = f"\nat {os.path.basename(own[-1].filename)}:{own[-1].lineno}" if own else ""

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.printed = report.capstdout
        if report.failed:
            crash: Any = getattr(report.longrepr, "reprcrash", None)
            message = crash.message + self.place if crash else None
            self.add(report.nodeid, self.fault, message or report.longreprtext)
        elif report.skipped:
            self.add(report.nodeid, "skipped", "")
        elif report.when == "call":
            self.add(report.nodeid, None, "")

    def add(self, selector: str, fault: Optional[str], message: str) -> None:
        path, bracket, parameters = selector.partition("[")
        file, *classes, name = path.split("::") if selector else ("", "")
        owner = ".".join([os.path.splitext(file)[0].replace("/", "."), *classes])
        name += bracket + parameters
        case = ElementTree.SubElement(self.suite, "testcase", classname=owner, name=name, selector=selector)
        if fault:
            notes = getattr(sys, "ojgrade_notes", [])
            ElementTree.SubElement(case, fault).text = "\n".join([message.replace(f"{FOLDER}/", ""), *notes])


def main() -> None:
    recorder = Recorder(os.path.abspath(sys.argv[1]))
    files = [WANTED.partition("::")[0]] if WANTED else sys.argv[2:]
    stdout = os.dup(1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    # pytest's own marks of progress must not be captured as a test's output.
    sys.stdout = os.fdopen(os.dup(1), "w")
    options = ["-c", os.devnull, "--rootdir", FOLDER, "--confcutdir", FOLDER, "-p", "no:cacheprovider"]
    pytest.main([*options, "--tb=short", *(os.path.join(FOLDER, file) for file in files)], plugins=[recorder])
    ElementTree.ElementTree(recorder.suite).write(REPORT, encoding="utf-8")
    os.write(stdout, recorder.printed[:4096].encode(errors="replace"))
    # A thread that the submission left running must not cost it a test that has passed.
    os._exit(0)


main()
