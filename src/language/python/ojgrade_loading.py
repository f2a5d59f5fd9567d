"""What the drivers of doctests and of nbgrader's cells share."""

import os
import sys
import traceback
from typing import Any, Dict, List


def load(main: str, names: List[str], namespace: Dict[str, Any], module: Any = None) -> None:
    """Runs the submission in `namespace`, which is that of `module` if it can be imported by these names."""
    path = os.path.abspath(main)
    sys.argv[:] = [path]
    sys.path[:1] = [os.path.dirname(path), os.getcwd()]
    namespace["__file__"] = path
    for name in names:
        sys.modules.setdefault(name, module)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    exec(code, namespace)


def told(error: BaseException) -> str:
    """An exception, with the last line of the program's own that it passed."""
    folder = f"{os.getcwd()}/"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(folder)]
    places = [f"at {os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames[-1:]]
    said = "".join(traceback.format_exception_only(type(error), error)).strip()[:1000]
    return "\n".join([said.replace(folder, ""), *places, *getattr(sys, "ojgrade_notes", [])])
