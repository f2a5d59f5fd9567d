//! Solutions with their statement in a README, as LeetHub and BaekjoonHub save them.

use crate::lab::{Lab, column, lacks_tool};

fn leetcode(lab: &Lab, name: &str, task: &str, examples: &[(&str, &str)]) {
    let mut html =
        format!("<h2><a href=\"https://leetcode.com/problems/{name}/\">1. A</a></h2><h3>Easy</h3><hr><p>{task}</p>\n");
    for (input, output) in examples {
        let [input, output] = [input, output].map(|text| text.replace('"', "&quot;"));
        html += &format!(
            "<p>Example:</p>\n<pre><strong>Input:</strong> {input}\n<strong>Output:</strong> {output}\n</pre>\n"
        );
    }
    lab.write(&format!("{name}/README.md"), html);
}

fn method(signature: &str, body: &str) -> String {
    format!("class Solution:\n    def {signature}:\n        {body}\n")
}

#[test]
fn a_statements_examples_judge_the_value_with_the_sites_imports() {
    let lab = Lab::new();
    leetcode(
        &lab,
        "top",
        "Give the commonest word.",
        &[(r#"words = ["a","<b>","<b>"]"#.replace('<', "&lt;").as_str(), "\"&lt;b>\"")],
    );
    let signature = "search(self, words: List[str]) -> str";
    lab.write("top/a.py", method(signature, "print(words); return Counter(words).most_common()[0][0]"));
    lab.write("top/b.py", method(signature, "return words[0]"));
    lab.write("top/c.py", method(signature, "print('<b>')"));
    leetcode(&lab, "turn", "Turn the list round in place.", &[("nums = [1,2,3]", "[3,2,1]")]);
    lab.write("turn/d.py", method("turn(self, nums: List[int]) -> None", "nums.reverse()"));
    lab.write("turn/e.py", method("turn(self, nums: List[int]) -> None", "return nums[::-1]"));
    leetcode(&lab, "third", "Divide.", &[("n = 1", "0.33333")]);
    lab.write("third/f.py", method("third(self, n: int) -> float", "return n / 3"));
    lab.write("third/g.py", method("third(self, n: int) -> float", "return n * 0.33"));

    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC WA WA AC WA AC WA");
    lab.run(&["run", "top/a.py"]).exits(0);
}

#[test]
fn an_order_counts_unless_the_statement_frees_it() {
    let lab = Lab::new();
    let returning = |value: &str| method("f(self, n: int) -> List[List[int]]", &format!("return {value}"));
    leetcode(
        &lab,
        "groups",
        "Return the groups in any order. [[3],[2,1]] is also accepted.",
        &[("n = 3", "[[1,2],[3]]")],
    );
    lab.write("groups/a.py", returning("[(3,), (2, 1)]")).write("groups/b.py", returning("[[1], [2, 3]]"));
    leetcode(&lab, "rows", "Return the rows.", &[("n = 3", "[[1,2],[3]]")]);
    lab.write("rows/c.py", returning("[[3], [1, 2]]"));
    leetcode(&lab, "queues", "Return the queues in any order.", &[("n = 2", "[[1,2],[2,1]]")]);
    lab.write("queues/d.py", returning("[[2, 1], [1, 2]]")).write("queues/e.py", returning("[[1, 2], [1, 2]]"));

    leetcode(&lab, "spots", "Return the coordinates of the spots in any order.", &[("n = 2", "[[0,1],[2,3]]")]);
    lab.write("spots/f.py", returning("{(2, 3): 1, (0, 1): 1}")).write("spots/g.py", returning("[[1, 0], [2, 3]]"));

    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC WA WA AC WA AC WA");
}

#[test]
fn what_the_examples_cannot_decide_is_named_and_not_judged() {
    let lab = Lab::new();
    leetcode(&lab, "same", "Give it back.", &[("n = 1", "1")]);
    lab.write("same/a.py", method("f(self, n: int) -> int", "return n")).write("same/b.go", "func f(n int) int {}");
    lab.write("same/c.py", method("f(self, n: int) -> int", "return SortedList([n])[0]"));
    leetcode(&lab, "factor", "Return any factor.", &[("n = 6", "2")]);
    lab.write("factor/d.py", method("f(self, n: int) -> int", "return 3"));
    leetcode(
        &lab,
        "split",
        "Split it, and return the parts in any order. [4,1] is also accepted.",
        &[("n = 5", "[2,3]")],
    );
    lab.write("split/k.py", method("f(self, n: int) -> List[int]", "return [1, 4]"));
    leetcode(&lab, "grid", "Find any row with that sum.", &[("n = 5", "[2,3]")]);
    lab.write("grid/l.py", method("f(self, n: int) -> List[int]", "return [1, 4]"));
    leetcode(&lab, "graph", "Count the nodes.", &[("node = [[2],[1]]", "2")]);
    lab.write("graph/e.py", method("f(self, node: 'Node') -> int", "return len(node.neighbors) + 1"));
    leetcode(&lab, "bits", "Count the ones.", &[("n = 0011", "2")]);
    lab.write("bits/f.py", method("f(self, n: int) -> int", "return bin(n).count('1')"));
    leetcode(&lab, "secret", "Find the number.", &[("n = 5, hidden = 2", "2")]);
    lab.write("secret/g.py", method("f(self, n: int) -> int", "return ask(n)"));
    let unused = "    def odd(self, n: int) -> bool:\n        return n % 2 == 1\n";
    lab.write("same/h.py", method("itself(self, n: int) -> int", "return n") + unused);
    let old = method("f(self, n)", "return max([(n, 0)], key=lambda (a, b): a)[0]").replace("n:", "n(object):");
    lab.write("same/i.py", old);
    leetcode(
        &lab,
        "two",
        "Return the odd and the even ones in any order.",
        &[("n = 2", "[[1],[2]]"), ("n = 1", "[[1],[]]")],
    );
    lab.write("two/m.py", method("f(self, n: int) -> List[List[int]]", "return [[2][:n - 1], [1]]"));
    leetcode(&lab, "tail", "Drop the head.", &[("head = [1,2]", "[2]")]);
    let own = "class ListNode { ListNode next; } class Solution { ListNode f(ListNode head) { return head.next; } }";
    lab.write("tail/n.java", own);
    leetcode(&lab, "spread", "Count the arguments.", &[("args = [4, 5]", "2")]);
    lab.write("spread/j.js", "var count = function(...args) { return args.length; };");

    let reasons = [
        "language: b.go",
        "language: c.py, i.py, n.java",
        "several answers: d.py, l.py, k.py, m.py",
        "site has: e.py, j.js",
        "values: f.py",
        "arguments: h.py, g.py",
    ];
    assert_eq!(lab.judge(&["verify"]).exits(0).says(&reasons).verdicts(), "AC");
    lab.run(&["run", "factor/d.py"]).exits(2).says(&["cannot be decided"]);
}

#[test]
fn a_broken_or_blank_solution_fails() {
    let lab = Lab::new();
    leetcode(&lab, "same", "Give it back.", &[("n = 1", "1")]);
    lab.write("same/a.py", "class Solution\n    def f(self n): return n\n").write("same/b.py", "# to do\n");
    let verdicts = lab.judge(&["verify"]).exits(1).verdicts();
    assert!(verdicts.starts_with("CE ") && !verdicts.contains("AC"), "{verdicts}");
}

#[test]
fn right_solutions_pass_in_any_usual_style() {
    if lacks_tool("node") {
        return;
    }
    let lab = Lab::new();
    leetcode(&lab, "sort", "Sort it in place.", &[("nums = [2,1]", "[1,2]")]);
    lab.write("sort/a.js", "var f = function(nums) { nums.sort((a, b) => { return a - b; }); };");
    let nested = "'Do not return anything'\n        def key(n): return n\n        nums.sort(key=key)";
    lab.write("sort/b.py", method("f(self, nums)", nested));
    leetcode(&lab, "sum", "Add them.", &[("nums = [2,1]", "3")]);
    lab.write("sum/c.js", "const f = nums => nums[0] + nums[1];");
    lab.write(
        "sum/d.py",
        method("f(nums: Sequence[int]) -> int", "return sum(nums)").replace("def", "@staticmethod\n    def"),
    );
    let deep = "down = lambda n: n and down(n - 1)\n        return down(5000) + sum(nums)";
    lab.write("sum/e.py", method("f(self, nums: List[int]) -> int", deep));
    let unused = "    def unused(self, other):\n        total = 0\n        return total\n";
    lab.write("sum/f.py", method("total(self, nums)", "return sum(nums)") + unused);
    assert_eq!(lab.judge(&["verify"]).exits(0).verdicts(), "AC AC AC AC AC AC");
}

#[test]
fn a_problem_toml_beside_a_statement_adjusts_its_examples_or_replaces_them() {
    let lab = Lab::new();
    leetcode(&lab, "sum", "Add them.", &[("nums = [2,1]", "3")]);
    lab.write("sum/a.py", method("f(self, nums: List[int]) -> int", "return nums[0] + nums[1]"));
    let ran = lab.write("sum/problem.toml", "time_limit = '7s'\n").judge(&["verify"]).exits(0);
    assert_eq!(column(&ran.json()["submissions"], "time_limit_ms"), "7000");
    let own = "call = true\n[[case]]\nname = 'two'\ninput = 'f([4, 1])'\nreturns = '5'\n";
    assert_eq!(lab.write("sum/problem.toml", own).judge(&["verify"]).exits(0).cases("name"), "two");
}

#[test]
fn a_solution_that_counts_on_the_sites_imports_gets_its_fix() {
    let lab = Lab::new();
    // With only two inputs, the proof is quick.
    leetcode(&lab, "top", "Take the larger.", &[("on = true", "[2]"), ("on = false", "[1]")]);
    let right = method("top(self, on: bool) -> List[int]", "return [max(1, 2 * on)]");
    lab.write("top/a.py", right.replace("max", "min")).write("top/b.py", right);
    lab.run(&["run", "top/a.py", "--fix", "--reference", "top/b.py"]).exits(1).says(&["+ return [max(1, 2 * on)]"]);
}

/// `source` gives a tree's right side as a linked list, and has to fail once it goes left.
fn takes_trees_and_gives_lists(ending: &str, source: &str) {
    let lab = Lab::new();
    leetcode(&lab, "side", "List the right side.", &[("root = [1,null,2,4,3]", "[1,2,3]"), ("root = []", "[]")]);
    lab.write(&format!("side/1-a.{ending}"), source)
        .write(&format!("side/1-b.{ending}"), source.replace("right", "left"));
    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC WA");
}

#[test]
fn python_takes_trees_and_gives_lists() {
    let signature = "side(self, root: Optional[TreeNode]) -> Optional[ListNode]";
    takes_trees_and_gives_lists("py", &method(signature, "return root and ListNode(root.val, self.side(root.right))"));
}

#[test]
fn javascript_takes_trees_and_gives_lists() {
    if !lacks_tool("node") {
        let source = "/**\n * @param {TreeNode} root\n * @return {ListNode}\n */\n\
            var side = function(root) { return root && new ListNode(root.val, side(root.right)); };";
        takes_trees_and_gives_lists("js", source);
    }
}

#[test]
fn java_takes_trees_and_gives_lists() {
    if !lacks_tool("javac") {
        let source = "/* class TreeNode {} */ class Solution { List<Pair<Long, Long>> unused; public ListNode side(TreeNode root) { \
            return root == null ? null : new ListNode(root.val, side(root.right)); } }";
        takes_trees_and_gives_lists("java", source);
    }
}

#[test]
fn cpp_takes_trees_and_gives_lists() {
    if !lacks_tool("g++") {
        let source = "/* struct TreeNode {}; */ class Solution { map<int, int> unused; public: ListNode* side(TreeNode* root) { \
            return root ? new ListNode(root->val, side(root->right)) : nullptr; } };";
        takes_trees_and_gives_lists("cpp", source);
    }
}

#[test]
fn a_class_is_taken_through_the_steps_of_its_example() {
    let lab = Lab::new();
    let steps = "\n[\"Till\", \"pay\", \"pay\", \"total\"]\n[[10], [1], [2], []]";
    leetcode(&lab, "till", "Design a till.", &[(steps, "[null, null, null, 13]")]);
    let source = "class Till:\n    def __init__(self, start): self.sum = start\n    \
        def pay(self, coin): self.sum += coin; return coin\n    def total(self): return self.sum\n";
    lab.write("till/a.py", source).write("till/b.py", source.replace("+=", "="));
    assert_eq!(lab.judge(&["verify"]).exits(1).verdicts(), "AC WA");
}

fn programmers(examples: &str) -> Lab {
    let lab = Lab::new();
    let link = "[문제 링크](https://school.programmers.co.kr/learn/courses/30/lessons/7)";
    lab.write("7. 반복/README.md", format!("# [level 0] 반복 - 7\n\n{link}\n\n<h5>입출력 예</h5>\n{examples}"));
    lab
}

/// `source` repeats a text `n / 1000` times, and has to fail once it divides by 2000.
fn answers_a_table_from_programmers(ending: &str, source: &str) {
    let table = |rows: &str| {
        format!("<table class=\"table\"><thead><tr><th>s</th><th>n</th><th>result</th></tr></thead>{rows}</table>")
    };
    let lab = programmers(&format!(
        "{}\n<h5>입출력 예 설명</h5>\n{}",
        table(
            "<tr><td>ab</td><td>2,000</td><td>[\"ab\", \"ab\"]</td></tr>\
             <tr><td><q>가&middot;</q></td><td>1000</td><td>[\"가·\"]</td></tr>"
        ),
        table("<tr><td>1</td><td>1</td><td>5</td></tr>"),
    ));
    lab.write(&format!("7. 반복/가 a.{ending}"), source);
    lab.write(&format!("7. 반복/가 b.{ending}"), source.replace("1000", "2000"));
    let ran = lab.judge(&["verify"]).exits(1);
    assert_eq!([ran.verdicts(), ran.cases("name")], ["AC WA", "1 2"]);
}

#[test]
fn python_answers_a_table_from_programmers() {
    answers_a_table_from_programmers("py", "def solution(text, n):\n    return [text] * (n // 1000)\n");
}

#[test]
fn java_answers_a_table_from_programmers() {
    if !lacks_tool("javac") {
        let source = "class Solution { public String[] solution(String s, int n) { \
            String[] all = new String[n / 1000]; java.util.Arrays.fill(all, s); return all; } }";
        answers_a_table_from_programmers("java", source);
    }
}

#[test]
fn cpp_answers_a_table_from_programmers() {
    if !lacks_tool("g++") {
        let source = "#include <string>\n#include <vector>\nusing namespace std;\n\
            vector<string> solution(string s, int n) { return vector<string>(n / 1000, s); }";
        answers_a_table_from_programmers("cpp", source);
    }
}

#[test]
fn examples_of_input_and_output_from_programmers_judge_a_whole_program() {
    let block = |label: &str, text: &str| {
        format!(
            "<p>{label}</p>\n<div class=\"highlight\"><pre class=\"codehilite\"><code>{text}\n</code></pre></div>\n"
        )
    };
    let blocks = [("입력 #1", "1\n2"), ("출력 #1", "1 &lt; 2"), ("입력 #2", "3\n4"), ("출력 #2", "3 &lt; 4")];
    let lab = programmers(&blocks.map(|(label, text)| block(label, text)).concat());
    lab.write("7. 반복/a.py", "print(input(), '<', input())\n").write("7. 반복/b.py", "print('1 < 2')\n");
    let ran = lab.judge(&["verify"]).exits(1);
    assert_eq!([ran.verdicts(), ran.cases("name")], ["AC WA", "1 2"]);
}
