def area(a, b):
    return a + b + 3
