#include <stdlib.h>

#include "list.h"

struct node *insert(struct node *list, int value) {
    struct node **link = &list;
    while (*link && (*link)->value < value) link = &(*link)->next;
    struct node *added = malloc(sizeof *added);
    added->value = value;
    added->next = *link;
    *link = added;
    return list;
}
