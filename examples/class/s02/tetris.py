c, p = map(int, input().split())
h = list(map(int, input().split()))
# only the differences between neighbours matter
d = [b - a for a, b in zip(h, h[1:])]


def count(*pat):
    return sum(tuple(d[i:i + len(pat)]) == pat for i in range(len(d)))


print({
    1: c + count(0, 0, 0),
    2: count(0),
    3: count(0, 1) + count(-1),
    4: count(-1, 0) + count(1),
    5: count(0, 0) + count(-1, 1) + count(1) + count(-1),
    6: count(0, 0) + count(1, 0) + count(0) + count(-2),
    7: count(0, 0) + count(0, -1) + count(0) + count(2),
}[p])
