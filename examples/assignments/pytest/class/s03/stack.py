class Stack:
    items: list[int] = []

    def push(self, item: int) -> None:
        self.items.append(item)

    def pop(self) -> int:
        return self.items.pop() if self.items else 0

    def __len__(self) -> int:
        return len(self.items)
