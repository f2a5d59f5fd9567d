"""Loads the teacher's tests so that what they compare is seen: to show it, and to notice what equals everything."""

import ast
import operator
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from itertools import islice
from types import CodeType
from typing import Any, Callable, Dict, List, Optional, Sequence, Set, Tuple

PLAIN = {int, float, str, bytes, bool, complex, type(None)}
CONTAINERS = (list, tuple, set, frozenset, dict)
STRANGERS = (object(), "\0no answer", -7.25e77)
MOST_ITEMS = 200
SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
SIGNS.update({ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"})
OPERATORS: Dict[str, Callable[[Any, Any], Any]] = {
    **{"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    **{"is": operator.is_, "is not": operator.is_not, "in": lambda a, b: a in b, "not in": lambda a, b: a not in b},
}


class Watch:
    """A finder for `sys.meta_path`."""

    def __init__(self, files: Sequence[str]) -> None:
        self.files = set(files)
        self.stems = {os.path.basename(file)[:-3] for file in files}
        self.uses_any = False
        # The comparison that an `assert` last found false, and its line.
        self.failed: Optional[Tuple[Any, str, Any, int]] = None
        self.wildcard: Optional[str] = None
        self.harmless: Set[type] = set(PLAIN)

    def find_spec(self, name: str, path: Optional[Sequence[str]] = None, target: object = None) -> Optional[ModuleSpec]:
        spec = PathFinder.find_spec(name, path) if name.rpartition(".")[2] in self.stems else None
        if spec is None or spec.origin not in self.files:
            return None
        spec.loader = Loader(name, spec.origin, self)
        return spec

    def see(self, value: Any) -> Any:
        if type(value) not in self.harmless and self.wildcard is None:
            try:
                self.search([value], 4)
            except Exception:
                pass
        return value

    def doubt(self) -> Optional[str]:
        return self.wildcard and f"it compares an object that equals everything, of the class {self.wildcard}"

    def search(self, values: List[Any], depth: int) -> None:
        for value in values:
            kind = type(value)
            if kind in self.harmless:
                continue
            if kind not in CONTAINERS and self.equals_everything(value):
                self.wildcard = kind.__name__
            for base in CONTAINERS if depth else ():
                if issubclass(kind, base):
                    items = dict.values(value) if base is dict else base.__iter__(value)
                    self.search(list(islice(items, MOST_ITEMS)), depth - 1)

    def equals_everything(self, value: Any) -> bool:
        kind = type(value)
        method: Any = kind.__eq__
        file = getattr(getattr(method, "__code__", None), "co_filename", "")
        is_tool = file in self.files or "-packages/" in file or (self.uses_any and kind.__name__ == "_ANY")
        if is_tool or type(method) is type(object.__eq__):
            self.harmless.update([] if issubclass(kind, CONTAINERS) else [kind])
            return False
        try:
            return all((value == stranger) is True for stranger in STRANGERS)
        except Exception:
            return False

    def holds(self, left: Any, sign: str, right: Any) -> bool:
        if OPERATORS[sign](self.see(left), self.see(right)):
            return True
        self.failed = left, sign, right, sys._getframe(1).f_lineno
        return False


class Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, watch: Watch) -> None:
        super().__init__(name, path)
        self.watch = watch

    def get_code(self, name: str) -> CodeType:
        source = self.get_data(self.path)
        self.watch.uses_any |= b"ANY" in source
        tree = ast.parse(source, self.path)
        rewrite(tree)
        return compile(tree, self.path, "exec", dont_inherit=True)

    def exec_module(self, module: Any) -> None:
        vars(module).update({"@see": self.watch.see, "@holds": self.watch.holds})
        super().exec_module(module)


def call(name: str, at: ast.expr, *arguments: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Name(name, ast.Load()), at)
    return ast.copy_location(ast.Call(function, list(arguments), []), at)


def seen(node: ast.expr) -> ast.expr:
    return node if isinstance(node, (ast.Constant, ast.Starred)) else call("@see", node, node)


def rewrite(tree: ast.AST) -> None:
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Compare) and len(node.test.ops) == 1:
            test = node.test
            sign = ast.copy_location(ast.Constant(SIGNS[type(test.ops[0])]), test)
            node.test = call("@holds", test, test.left, sign, test.comparators[0])
        elif isinstance(node, ast.Compare):
            node.left, node.comparators = seen(node.left), [seen(right) for right in node.comparators]
        elif isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("assert"):
            node.args = [seen(argument) for argument in node.args]
