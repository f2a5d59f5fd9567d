# Right, with other prompts and more decimals than the answers have.
total = 0
for day in range(1, 4):
    total += int(input(f"Day {day} of 3? "))
print(f"Mean: {total / 3:.4f}")
