import pytest
from stack import Stack


def test_pop_when_empty() -> None:
    with pytest.raises(IndexError):
        Stack().pop()


def test_stacks_share_nothing() -> None:
    first, second = Stack(), Stack()
    first.push(1)
    assert len(second) == 0
