"""A driver's end of the protocol in judge/modes/suite/protocol.rs."""

import json
import os
import sys
from typing import Optional


class Judge:
    """Make it before any of the student's code loads. Standard input is then empty, and standard output is lost."""

    def __init__(self) -> None:
        self.input, self.output = os.dup(0), os.dup(1)
        order = b""
        while not order.endswith(b"\n\n"):
            order += os.read(self.input, 1 << 16) or b"\n\n"
        secret, *only = order.decode().split("\n")[:-2]
        self.only = set(only)
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(nowhere, 1)
        os.close(nowhere)
        # A test may replace any of these, and a fork of the program must not speak.
        write, read, encode, pid, own = os.write, os.read, json.JSONEncoder().encode, os.getpid, os.getpid()
        self.exit = os._exit

        def say(event: object, waits: bool = False, printed: str = "") -> None:
            if pid() != own:
                self.exit(0)
            data = f"{printed[:4096]}\n{secret}{encode(event)}\n".encode(errors="replace")
            while data:
                data = data[write(self.output, data) :]
            if waits and not read(self.input, 1):
                self.exit(1)

        self.say = say
        del sys.modules[__name__]

    def wants(self, *selectors: str) -> bool:
        return not self.only or not self.only.isdisjoint(selectors)

    def ready(self, owner: str = "") -> None:
        self.say({"ready": owner}, True)

    def start(self, owner: str, name: str, selector: str, **marks: object) -> None:
        self.say({"start": {"name": {"class": owner, "name": valid(name), "selector": valid(selector)}, **marks}})

    def end(
        self,
        outcome: str,
        message: str = "",
        printed: str = "",
        share: Optional[float] = None,
        doubt: Optional[str] = None,
    ) -> None:
        end = {"outcome": outcome, "message": valid(message), "share": share, "doubt": doubt and valid(doubt)}
        self.say({"end": end}, True, printed)

    def fault(self, owner: str, outcome: str, message: str) -> None:
        self.say({"fault": [owner, {"outcome": outcome, "message": valid(message)}]})

    def done(self) -> None:
        """A thread that the program left running must not cost it a test that has passed."""
        self.say("done")
        self.exit(0)


def valid(text: str) -> str:
    return text[:4096].encode(errors="replace").decode()
