#include <stdio.h>

typedef struct { int row, col; } Point;

int size;
int grid[100][100];
Point partner[100][100];

/* Directions go north, east, south, west. */
const Point delta[4] = { {-1, 0}, {0, 1}, {1, 0}, {0, -1} };
const char *newDirection[6] = { "", "2310", "1302", "3201", "2031", "2301" };

int playGame(Point start, int direction)
{
	Point ball = start;
	int points = 0;
	for (;;)
	{
		ball.row += delta[direction].row;
		ball.col += delta[direction].col;
		if (ball.row < 0 || ball.row >= size || ball.col < 0 || ball.col >= size)
		{
			direction = (direction + 2) % 4;
			continue;
		}
		int cell = grid[ball.row][ball.col];
		if (cell == -1 || (ball.row == start.row && ball.col == start.col))
			return points;
		if (cell > 5)
			ball = partner[ball.row][ball.col];
		else if (cell > 0)
		{
			direction = newDirection[cell][direction] - '0';
			points++;
		}
	}
}

int main(void)
{
	int numTests;
	scanf("%d", &numTests);
	for (int test = 1; test <= numTests; test++)
	{
		Point first[11];
		int found[11] = {0}, highScore = 0;
		scanf("%d", &size);
		for (int row = 0; row < size; row++)
			for (int col = 0; col < size; col++)
			{
				scanf("%d", &grid[row][col]);
				int cell = grid[row][col];
				if (cell > 5 && found[cell]++ == 0)
					first[cell] = (Point){row, col};
				else if (cell > 5)
				{
					partner[row][col] = first[cell];
					partner[first[cell].row][first[cell].col] = (Point){row, col};
				}
			}
		for (int row = 0; row < size; row++)
			for (int col = 0; col < size; col++)
				for (int direction = 0; direction < 4; direction++)
				{
					if (grid[row][col] != 0)
						continue;
					int points = playGame((Point){row, col}, direction);
					if (points > highScore)
						highScore = points;
				}
		printf("#%d %d\n", test, highScore);
	}
	return 0;
}
