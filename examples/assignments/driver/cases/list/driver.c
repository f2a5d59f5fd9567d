#include <stdio.h>

#include "list.h"

int main(void) {
    struct node *list = NULL;
    int value;
    while (scanf("%d", &value) == 1) list = insert(list, value);
    for (; list; list = list->next) printf("%d\n", list->value);
    return 0;
}
