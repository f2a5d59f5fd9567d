from stack import Stack


def test_starts_empty():
    assert len(Stack()) == 0


def test_pops_the_last():
    stack = Stack()
    stack.push(1)
    stack.push(2)
    assert stack.pop() == 2
