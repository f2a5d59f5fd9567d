// A linked list as LeetCode has it, and the calls by which a case makes and reads one.
struct ListNode {
    int val;
    ListNode *next;
    ListNode(int value = 0, ListNode *rest = nullptr) : val(value), next(rest) {}
};

ListNode *list_node_of(std::vector<int> values) {
    ListNode *head = nullptr;
    for (auto value = values.rbegin(); value != values.rend(); ++value) head = new ListNode(*value, head);
    return head;
}

std::vector<ListNode *> list_nodes_of(std::vector<std::vector<int>> lists) {
    std::vector<ListNode *> heads;
    for (auto &values : lists) heads.push_back(list_node_of(values));
    return heads;
}

// A list with a cycle in it is cut off.
std::vector<int> values_of_list(ListNode *node) {
    std::vector<int> values;
    for (; node && values.size() < 100000; node = node->next) values.push_back(node->val);
    return values;
}
