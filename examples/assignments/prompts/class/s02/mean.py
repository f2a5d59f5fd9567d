# Wrong: // drops the fraction.
total = sum(int(input("Enter a temperature: ")) for _ in range(3))
print(f"The mean is {total // 3:.2f}.")
