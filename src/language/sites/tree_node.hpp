// A binary tree as LeetCode has it, and the calls by which a case makes and reads one.
struct TreeNode {
    int val;
    TreeNode *left, *right;
    TreeNode(int value = 0, TreeNode *first = nullptr, TreeNode *second = nullptr) : val(value), left(first), right(second) {}
};

TreeNode *tree_node_of(std::vector<std::optional<int>> values) {
    std::vector<TreeNode *> nodes;
    for (auto &value : values) nodes.push_back(value ? new TreeNode(*value) : nullptr);
    std::size_t below = 1;
    for (TreeNode *node : nodes) {
        if (node && below < nodes.size()) node->left = nodes[below++];
        if (node && below < nodes.size()) node->right = nodes[below++];
    }
    return nodes.empty() ? nullptr : nodes[0];
}

// A tree with a cycle in it is cut off.
std::vector<std::optional<int>> values_of_tree(TreeNode *root) {
    std::vector<TreeNode *> nodes = {root};
    std::vector<std::optional<int>> values;
    for (std::size_t index = 0; index < nodes.size() && index < 100000; index++) {
        TreeNode *node = nodes[index];
        values.push_back(node ? std::optional<int>(node->val) : std::nullopt);
        if (node) nodes.push_back(node->left), nodes.push_back(node->right);
    }
    while (!values.empty() && !values.back()) values.pop_back();
    return values;
}
