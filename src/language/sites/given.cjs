// The names that a site gives a solution, and what turns a result into what the site would write. It follows the solution.
// It keeps its own names inside a function, since it shares the solution's scope.
/* oxlint-disable no-extraneous-class, consistent-function-scoping */
(() => {
  // A result with a cycle in it is cut off here.
  const MOST_NODES = 100000;

  class ListNode {
    /** @param {unknown} val @param {ListNode | null} next */
    constructor(val = 0, next = null) {
      this.val = val;
      this.next = next;
    }
  }

  class TreeNode {
    /** @param {unknown} val @param {TreeNode | null} left @param {TreeNode | null} right */
    constructor(val = 0, left = null, right = null) {
      this.val = val;
      this.left = left;
      this.right = right;
    }
  }

  /** @type {(values: unknown[]) => ListNode | null} */
  const listOf = (values) => values.reduceRight((/** @type {ListNode | null} */ next, value) => new ListNode(value, next), null);

  /** @type {(values: unknown[]) => TreeNode | null} */
  function treeOf(values) {
    const nodes = values.map((value) => (value === null ? null : new TreeNode(value)));
    const below = nodes.slice(1).values();
    for (const node of nodes) {
      if (node) [node.left, node.right] = [below.next().value ?? null, below.next().value ?? null];
    }
    return nodes[0] ?? null;
  }

  /** @type {(head: ListNode | null) => unknown[]} */
  function listValues(head) {
    const values = [];
    for (let node = head; node && values.length < MOST_NODES; node = node.next) values.push(node.val);
    return values;
  }

  /** @type {(root: TreeNode | null) => unknown[]} */
  function treeValues(root) {
    const nodes = [root];
    for (const node of nodes) {
      if (node && nodes.length < MOST_NODES) nodes.push(node.left, node.right);
    }
    while (nodes.length && !nodes.at(-1)) nodes.pop();
    return nodes.map((node) => (node ? node.val : null));
  }

  /** @type {(value: unknown) => unknown} */
  const asJson = (value) => (Array.isArray(value) || value instanceof Set ? Array.from(value, asJson) : value);

  Object.assign(globalThis, {
    ListNode,
    TreeNode,
    list_node_of: listOf,
    list_nodes_of: (/** @type {unknown[][]} */ lists) => lists.map(listOf),
    tree_node_of: treeOf,
    values_of_list: listValues,
    values_of_tree: treeValues,
    as_json: asJson,
    as_truth: (/** @type {unknown} */ value) => (!value || typeof value === "number" ? Boolean(value) : value),
  });
})();
