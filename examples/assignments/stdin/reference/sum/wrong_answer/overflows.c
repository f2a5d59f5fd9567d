// A known-bad solver: the sum does not fit in 32 bits. `ojgrade verify` checks that some case catches it.
#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("%d\n", (int)(a + b));
    return 0;
}
