#include <stdio.h>

unsigned int numCols;
int heights[100];

/* Safe lookup: nothing can rest on a column outside the field. */
int heightAt(unsigned int col)
{
	if (col >= numCols)
		return -1000;
	return heights[col];
}

/* Counts the places where the ground rises by a, and then (if width is 3) by b. */
int countSteps(int width, int a, int b)
{
	int found = 0;
	for (unsigned int col = 0; col + width <= numCols; col++)
	{
		if (heightAt(col + 1) - heightAt(col) != a)
			continue;
		if (width == 2 || heightAt(col + 2) - heightAt(col + 1) == b)
			found++;
	}
	return found;
}

/* The long piece lying down has numCols - 3 positions. */
int countLying(void)
{
	int found = 0;
	for (unsigned int col = 0; col < numCols - 3; col++)
	{
		int level = heightAt(col);
		if (level == heightAt(col + 1) && level == heightAt(col + 2) && level == heightAt(col + 3) && level >= 0)
			found++;
	}
	return found;
}

int main(void)
{
	int piece, total = 0;
	scanf("%u %d", &numCols, &piece);
	for (unsigned int col = 0; col < numCols; col++)
		scanf("%d", &heights[col]);

	switch (piece)
	{
	case 1: total = numCols + countLying(); break;
	case 2: total = countSteps(2, 0, 0); break;
	case 3: total = countSteps(3, 0, 1) + countSteps(2, -1, 0); break;
	case 4: total = countSteps(3, -1, 0) + countSteps(2, 1, 0); break;
	case 5: total = countSteps(3, 0, 0) + countSteps(3, -1, 1) + countSteps(2, 1, 0) + countSteps(2, -1, 0); break;
	case 6: total = countSteps(3, 0, 0) + countSteps(3, 1, 0) + countSteps(2, 0, 0) + countSteps(2, -2, 0); break;
	case 7: total = countSteps(3, 0, 0) + countSteps(3, 0, -1) + countSteps(2, 0, 0) + countSteps(2, 2, 0); break;
	}
	printf("%d\n", total);
	return 0;
}
