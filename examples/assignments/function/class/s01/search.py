def position(value: int, items: list[int]) -> int:
    for index, item in enumerate(items):
        if value <= item:
            return index
    return len(items)


print("trying it:", position(2, [1, 2]))
