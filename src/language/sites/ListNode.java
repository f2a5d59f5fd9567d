import java.util.ArrayList;
import java.util.List;

/** A linked list as LeetCode has it, and the calls by which a case makes and reads one. */
class ListNode {
    int val;
    ListNode next;

    ListNode() {}

    ListNode(int val) {
        this.val = val;
    }

    ListNode(int val, ListNode next) {
        this.val = val;
        this.next = next;
    }

    static ListNode list_node_of(int[] values) {
        ListNode head = null;
        for (int index = values.length - 1; index >= 0; index--) head = new ListNode(values[index], head);
        return head;
    }

    static ListNode[] list_nodes_of(int[][] lists) {
        ListNode[] heads = new ListNode[lists.length];
        for (int index = 0; index < lists.length; index++) heads[index] = list_node_of(lists[index]);
        return heads;
    }

    /** A list with a cycle in it is cut off. */
    static List<Integer> values_of_list(ListNode node) {
        List<Integer> values = new ArrayList<>();
        for (; node != null && values.size() < 100_000; node = node.next) values.add(node.val);
        return values;
    }
}
