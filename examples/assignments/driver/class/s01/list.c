#include <stdlib.h>

#include "list.h"

struct node *insert(struct node *list, int value) {
    if (list && list->value < value) {
        list->next = insert(list->next, value);
        return list;
    }
    struct node *added = malloc(sizeof *added);
    added->value = value;
    added->next = list;
    return added;
}

/* Left from trying it by hand. The driver's main runs instead. */
int main(void) {
    return insert(NULL, 1)->value != 1;
}
