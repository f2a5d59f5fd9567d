# Wrong: it loses the sign of a temperature under zero.
total = sum(abs(int(input("> "))) for _ in range(3))
print("mean =", total / 3)
