"""The names that LeetCode gives a solution. The driver runs this among the solution's names."""

from typing import Any, List, Optional


def _import_all() -> None:
    names = "typing string re datetime collections heapq bisect copy math random statistics itertools functools"
    modules = {name: __import__(name) for name in [*names.split(), "operator", "io", "sys", "json"]}
    built_in = vars(__import__("builtins"))
    for module in modules.values():
        public = getattr(module, "__all__", [name for name in vars(module) if not name.startswith("_")])
        globals().update({name: getattr(module, name) for name in public if name not in built_in})
    globals().update(modules)
    # The site allows far deeper recursion than Python's thousand calls.
    modules["sys"].setrecursionlimit(100_000)


_import_all()
# A result with a cycle in it is cut off here.
_MOST_NODES = 100_000


class ListNode:
    def __init__(self, val: Any = 0, next: "Optional[ListNode]" = None) -> None:
        self.val, self.next = val, next


class TreeNode:
    def __init__(self, val: Any = 0, left: "Optional[TreeNode]" = None, right: "Optional[TreeNode]" = None) -> None:
        self.val, self.left, self.right = val, left, right


def list_node_of(values: List[Any]) -> Optional[ListNode]:
    head = None
    for value in reversed(values):
        node = ListNode(value)
        node.next, head = head, node
    return head


def list_nodes_of(lists: List[List[Any]]) -> List[Optional[ListNode]]:
    return [list_node_of(values) for values in lists]


def tree_node_of(values: List[Any]) -> Optional[TreeNode]:
    nodes = [None if value is None else TreeNode(value) for value in values]
    below = iter(nodes[1:])
    for node in nodes:
        if node is not None:
            node.left, node.right = next(below, None), next(below, None)
    return nodes[0] if nodes else None


def values_of_list(node: Optional[ListNode]) -> List[Any]:
    values: List[Any] = []
    while node and len(values) < _MOST_NODES:
        values.append(node.val)
        node = node.next
    return values


def values_of_tree(root: Optional[TreeNode]) -> List[Any]:
    nodes = [root]
    for node in nodes:
        if node and len(nodes) < _MOST_NODES:
            nodes += [node.left, node.right]
    while nodes and not nodes[-1]:
        nodes.pop()
    return [node.val if node else None for node in nodes]
