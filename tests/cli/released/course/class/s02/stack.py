class Stack(list):
    def push(self, item):
        self.insert(0, item)
