class Stack:
    def __init__(self) -> None:
        self.items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        if not self.items:
            raise IndexError("the stack is empty")
        return self.items.pop()

    def __len__(self) -> int:
        return len(self.items)
