from stack import Stack


def test_a_new_stack_is_empty() -> None:
    assert len(Stack()) == 0


def test_last_in_first_out() -> None:
    stack = Stack()
    stack.push(1)
    stack.push(2)
    assert [stack.pop(), stack.pop()] == [2, 1]
