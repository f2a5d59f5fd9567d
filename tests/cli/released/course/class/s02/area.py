def area(a, b):
    return sum(b for _ in range(int(a)))
