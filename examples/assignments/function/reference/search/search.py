import bisect


def position(value: int, items: list[int]) -> int:
    return bisect.bisect_left(items, value)
