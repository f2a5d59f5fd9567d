"""What few calls need. The driver runs this among its own names."""

import _ast
import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Iterator

# Literal calls may be written as JSON.
NUMBERS = {word: float(word) for word in ("nan", "NaN", "inf", "Infinity")}
WORDS = {"true": True, "false": False, "null": None, **NUMBERS}
EQUALITIES = (_ast.Eq, _ast.NotEq, _ast.In, _ast.NotIn)
# These take a function or a class as an argument.
TAKING = {"isinstance", "issubclass", "map", "filter"}
LIBRARIES = {"collections", "datetime", "decimal", "enum", "fractions", "numpy", "pandas", "pathlib", "_pytest"}
BASES: "dict[type, Callable[[Any], Any]]" = {
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
    bytes: lambda value: bytes(memoryview(value)),
    bytearray: bytes,
    list: list.copy,
    tuple: lambda value: tuple(tuple.__iter__(value)),
    set: lambda value: set(set.__iter__(value)),
    frozenset: lambda value: set(frozenset.__iter__(value)),
    dict: lambda value: dict(dict.items(value)),
}


def is_a(value: "Any", module: str, *names: str) -> bool:
    return isinstance(value, tuple(getattr(sys.modules.get(module), name, ()) for name in names))


def other_literal(value: "Any", literal: "Callable[[Any], str]") -> str:
    """Of a value whose type is not a built-in one."""
    if is_a(value, "numpy", "ndarray", "generic"):
        kind, size = value.dtype.kind, value.dtype.itemsize
        # A short float means the number that it is printed as.
        items = (value.astype(str).astype(float) if kind == "f" and size != 8 else value).tolist()
        if kind in "mMc":
            items = value.astype(str).tolist()
        return f"array({literal(items)})" if isinstance(items, list) else literal(items)
    if is_a(value, "pandas", "DataFrame"):
        columns = ",".join(f"{literal(name)}:{literal(column.tolist())}" for name, column in value.items())
        return f"DataFrame({{{columns}}},index={literal(value.index.tolist())})"
    if is_a(value, "pandas", "Series"):
        return f"Series({literal(value.tolist())},index={literal(value.index.tolist())})"
    if is_a(value, "pandas", "Index", "Categorical") or is_a(value, "array", "array"):
        return f"array({literal(value.tolist())})"
    if is_a(value, "collections", "deque"):
        return f"array({literal(list(value))})"
    for base, copy in BASES.items():
        if issubclass(type(value), base):
            return literal(copy(value))
    try:
        text = str(value)
    except Exception:
        text = "< at 0x>"
    is_opaque = " at 0x" in text and text.endswith(">")
    return f"object({type(value).__name__!r})" if is_opaque else literal(str.__str__(text))


def nodes(node: "Any") -> "Iterator[Any]":
    waiting = [node]
    while waiting:
        node = waiting.pop()
        yield node
        for part in (getattr(node, field, None) for field in node._fields):
            parts = part if isinstance(part, list) else [part]
            waiting += [one for one in parts if isinstance(one, _ast.AST) and not isinstance(one, _ast.Constant)]


class Text:
    """An object as its printed text."""

    def __init__(self, value: "Any") -> None:
        self.text = str(value)

    def __eq__(self, other: object) -> bool:
        return self.text == (other.text if isinstance(other, Text) else str(other))

    def __hash__(self) -> int:
        return hash(self.text)


class Operand:
    """One side of `==` or `in`. No class that the case does not name gets the last word on what equals its objects."""

    def __init__(self, value: "Any", named: "set[str]") -> None:
        self.value, self.named = value, named

    def plain(self, value: "Any") -> "Any":
        kind = type(value)
        base = next((base for base in BASES if issubclass(kind, base)), None)
        module = sys.modules.get(kind.__module__)
        is_known = kind.__module__.split(".")[0] in LIBRARIES and getattr(module, kind.__name__, None) is kind
        if kind is bool or kind.__name__ in self.named - set(vars(builtins)) or (is_known and base is None):
            return value
        if base is None:
            return Text(value) if hasattr(kind.__eq__, "__code__") else value
        value = BASES[base](value)
        if base is dict:
            return {key: self.plain(item) for key, item in value.items()}
        return base(map(self.plain, value)) if base in (list, tuple) else value

    def __eq__(self, other: "Any") -> "Any":
        said = self.value == other.value
        return said and self.plain(self.value) == self.plain(other.value) if isinstance(said, (bool, int)) else said

    def __ne__(self, other: "Any") -> "Any":
        said = self.value != other.value
        return said or self.plain(self.value) != self.plain(other.value) if isinstance(said, (bool, int)) else said

    def __contains__(self, item: "Any") -> bool:
        is_listed = isinstance(self.value, (list, tuple))
        return item.value in self.value and (not is_listed or self.plain(item.value) in self.plain(self.value))


def own_classes(namespace: "dict[str, Any]") -> "list[type]":
    classes = [value for value in namespace.values() if isinstance(value, type)]
    return [kind for kind in dict.fromkeys(classes) if kind.__module__ == namespace["__name__"]]


def adapted(parts: "list[tuple[Any, str]]", namespace: "dict[str, Any]", is_input: bool) -> "Any":
    """Makes the teacher's code mean what it says, whatever names the submission has taken."""
    everything = [node for part, _ in parts for node in nodes(part)]
    names = [node for node in everything if isinstance(node, _ast.Name)]
    named = {node.id for node in names}
    bound = {node.id for node in names if isinstance(node.ctx, _ast.Store)}
    bound |= {node.arg if isinstance(node, _ast.arg) else getattr(node, "name", "") for node in everything}
    namespace.update({word: WORDS[word] for word in named - bound - set(namespace) if word in WORDS})
    # A case that uses nothing else of the submission's means its `max`, and not Python's.
    called = {getattr(node.func, "id", "print") for node in everything if isinstance(node, _ast.Call)} - {"print"}
    is_foreign = not any(isinstance(node, (_ast.Import, _ast.ImportFrom, _ast.FunctionDef)) for node in everything)
    is_foreign &= is_input and all(hasattr(builtins, name) and not callable(namespace.get(name)) for name in called)
    is_foreign &= all(name not in namespace or name in WORDS for name in named - bound - called)
    # Each piece of code names classes of its own.
    operand = f"__operand{len(namespace)}__"
    namespace[operand] = lambda value: Operand(value, named)
    for node in everything:
        if isinstance(node, _ast.Compare) and all(isinstance(op, EQUALITIES) for op in node.ops):
            place = {key: getattr(node, key) for key in node._attributes}
            wrapper = _ast.Name(operand, _ast.Load(), **place)
            sides: Any = [_ast.Call(wrapper, [side], [], **place) for side in (node.left, *node.comparators)]
            node.left, *node.comparators = sides
        if isinstance(node, _ast.Call):
            passed = node.args if getattr(node.func, "id", "") in TAKING else []
            for callee in [node.func, *passed, *(word.value for word in node.keywords if word.arg == "key")]:
                if isinstance(callee, _ast.Name) and callee.id not in bound:
                    callee.id = meant(callee.id, namespace, is_foreign and callee is node.func and callee.id in called)
    return parts


def meant(name: str, namespace: "dict[str, Any]", has_to_be_own: bool) -> str:
    """The name under which a function that is called is found."""
    owners = [kind for kind in own_classes(namespace) if name in vars(kind)]
    if has_to_be_own and len(owners) != 1:
        missing = compile(f"lambda *_, **__: {name}", "<input>", "eval")
        namespace[f"__{name}__missing"] = eval(missing, {"__builtins__": {}})
        return f"__{name}__missing"
    if not has_to_be_own and name in namespace and not callable(namespace[name]) and hasattr(builtins, name):
        namespace[f"__{name}__builtin"] = getattr(builtins, name)
        return f"__{name}__builtin"
    if has_to_be_own or (name not in namespace and len(owners) == 1 and not hasattr(builtins, name)):
        needs_object = hasattr(vars(owners[0])[name], "__code__") or hasattr(vars(owners[0])[name], "cache_info")
        namespace[f"__{name}__method"] = getattr(owners[0]() if needs_object else owners[0], name)
        return f"__{name}__method"
    return name


def misfit(error: Exception, namespace: "dict[str, Any]") -> str:
    """The reply for a call that the submission has no function for. Nothing for any other error."""
    trace, message = error.__traceback__, str(error)
    while trace and trace.tb_next:
        trace = trace.tb_next
    if not trace or trace.tb_frame.f_code.co_filename != "<input>":
        return ""
    if not isinstance(error, TypeError):
        name = ["", *message.split("'")][-2]
        # A notebook may have the function, in a cell that failed. That failure is then the cause.
        return "" if getattr(sys, "ojgrade_failed_cells", lambda _: [])(name) else f"?{name}"
    *owner, name = message.split("() ")[0].split(".")
    found: Any = [namespace.get(name)] + [vars(kind).get(name) for kind in own_classes(namespace)]
    codes = [function.__code__ for function in found if hasattr(function, "__code__")]
    shown = owner[-1] if owner and name == "__init__" else name
    lines = [f"\ndef {name}({', '.join(code.co_varnames[: code.co_argcount])})" for code in codes]
    return f"?{shown}{''.join(lines)}" if codes else ""
