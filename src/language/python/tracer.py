"""Serves the probes in a copy of a submission. Each of its files runs this first, with the values declared below."""

import builtins
import os
import re
import sys
from os import open as open_file
from os import write
from types import FrameType, ModuleType
from typing import Any, Optional

WORDS: "list[str]"
CYCLIC: "list[int]"
OPENINGS: "list[str]"
MODULE: str


class Tracer:
    def __init__(self, words: "list[str]", cyclic: "list[int]", openings: "list[str]") -> None:
        self.words, self.cyclic, self.openings = set(words), set(cyclic), set(openings)
        self.modules: "set[str]" = set()
        self.seen: "set[object]" = set()
        self.path = os.path.join(os.environ["HOME"], ".ojgrade-trace")

    def report(self, *event: object) -> None:
        if event not in self.seen:
            file = open_file(self.path, os.O_WRONLY | os.O_APPEND)
            write(file, (" ".join([str(part) for part in event]) + "\n").encode())
            os.close(file)
            self.seen.add(event)

    def ran(self, probe: int) -> None:
        if probe not in self.seen:
            self.report("ran", probe)
            self.seen.add(probe)

    def enter(self, probe: int) -> None:
        if probe not in self.seen:
            self.ran(probe)
        if probe in self.cyclic:
            own = sys._getframe(1)
            frame: Optional[FrameType] = own.f_back
            while frame and frame.f_code is not own.f_code:
                frame = frame.f_back
            if frame:
                self.report("reentered", probe)
                # One recursion is enough, and the stack may now grow too deep to search.
                self.cyclic = set()

    def value(self, probe: int, value: Any) -> Any:
        if callable(value) or isinstance(value, ModuleType):
            if getattr(value, "__module__", None) not in self.modules:
                self.name(probe, "outside", str(getattr(value, "__name__", "")).split("."))
        elif type(value).__name__ in ("dict", "mappingproxy") and ("__name__" in value or "__doc__" in value):
            self.report("outside", probe, "?")
        return value

    def text(self, probe: int, text: Any) -> Any:
        if isinstance(text, str):
            self.name(probe, "text", re.findall(r"\w+", re.sub(r"""(?<![fF])('[^'\n]*'|"[^"\n]*")""", "", text)))
        else:
            self.report("text", probe, "?")
        return text

    def name(self, probe: int, event: str, words: "list[str]") -> None:
        for word in words:
            if word in self.words or word in self.openings:
                self.report(event, probe, word if word in self.words else "?")


vars(builtins).setdefault("_ojgrade", Tracer(WORDS, CYCLIC, OPENINGS)).modules.add(MODULE)  # noqa: F821
