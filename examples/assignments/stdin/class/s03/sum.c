// Wrong: it prints more than the sum.
#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("The sum is: %lld\n", a + b);
    return 0;
}
