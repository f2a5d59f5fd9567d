total = sum(int(input("Temperature: ")) for _ in range(3))
print(f"The mean is {total / 3:.2f}.")
