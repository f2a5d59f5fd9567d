SIDE: int = 3
