// Write the ground as a string of steps, then it is just substring counting.
// '=' level, 'u'/'d' up/down by one, 'U'/'D' up/down by two, '?' anything else
#include <stdio.h>
#include <string.h>

static char ground[101];

static int occurrences(const char *needle) {
  int n = 0;
  for (const char *s = ground; (s = strstr(s, needle)); ++s) ++n;
  return n;
}

int main(void) {
  char shapes[7][16] = {"===", "=", "=u d", "d= u", "== du u d", "== u= = D", "== =d = U"};
  int c, p, prev, cur;
  if (scanf("%d %d %d", &c, &p, &prev) != 3) return 1;
  for (int i = 0; i < c - 1 && scanf("%d", &cur) == 1; ++i, prev = cur) {
    int step = cur - prev;
    ground[i] = step < -2 || step > 2 ? '?' : "Dd=uU"[step + 2];
  }

  int total = p == 1 ? c : 0;
  for (char *s = strtok(shapes[p - 1], " "); s; s = strtok(NULL, " ")) total += occurrences(s);
  printf("%d\n", total);
}
