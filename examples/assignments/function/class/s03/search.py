def position(value: int, items: list[int]) -> int:
    if value > items[-1]:
        return len(items)
    return min(index for index, item in enumerate(items) if value <= item)
