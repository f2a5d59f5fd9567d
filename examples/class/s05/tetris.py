c, p = map(int, input().split())
h = [int(word) for word in input().split()]

total = 0
if p == 1:
    total += c
# walk along the pairs of columns until the last one
i = 0
while True:
    a = h[i + 1] - h[i]
    if (p, a) in [(2, 0), (3, -1), (4, 1), (5, 1), (5, -1), (6, 0), (6, -2), (7, 0), (7, 2)]:
        total += 1
    if i + 2 == c:
        break
    b = h[i + 2] - h[i + 1]
    if (p, a, b) == (1, 0, 0) and i + 3 < c and h[i + 3] == h[i]:
        total += 1
    if (p, a, b) in [(3, 0, 1), (4, -1, 0), (5, -1, 1), (6, 1, 0), (7, 0, -1)]:
        total += 1
    if p >= 5 and a == 0 and b == 0:
        total += 1
    i += 1
print(total)
