input()
scores = [int(word) for word in input().split()]
lower = [score for score in scores if score <= max(scores)]
print(max(lower) if lower else "none")
