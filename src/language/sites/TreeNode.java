import java.util.ArrayList;
import java.util.List;

/** A binary tree as LeetCode has it, and the calls by which a case makes and reads one. */
class TreeNode {
    int val;
    TreeNode left;
    TreeNode right;

    TreeNode() {}

    TreeNode(int val) {
        this.val = val;
    }

    TreeNode(int val, TreeNode left, TreeNode right) {
        this.val = val;
        this.left = left;
        this.right = right;
    }

    static TreeNode tree_node_of(Integer[] values) {
        List<TreeNode> nodes = new ArrayList<>();
        for (Integer value : values) nodes.add(value == null ? null : new TreeNode(value));
        int below = 1;
        for (TreeNode node : nodes) {
            if (node != null && below < values.length) node.left = nodes.get(below++);
            if (node != null && below < values.length) node.right = nodes.get(below++);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    /** A tree with a cycle in it is cut off. */
    static List<Integer> values_of_tree(TreeNode root) {
        List<TreeNode> nodes = new ArrayList<>();
        List<Integer> values = new ArrayList<>();
        nodes.add(root);
        for (int index = 0; index < nodes.size() && index < 100_000; index++) {
            TreeNode node = nodes.get(index);
            values.add(node == null ? null : Integer.valueOf(node.val));
            if (node == null) continue;
            nodes.add(node.left);
            nodes.add(node.right);
        }
        while (!values.isEmpty() && values.get(values.size() - 1) == null) values.remove(values.size() - 1);
        return values;
    }
}
