#include <stdlib.h>

#include "list.h"

struct node *insert(struct node *list, int value) {
    struct node *added = malloc(sizeof *added);
    added->value = value;
    added->next = NULL;
    if (!list) return added;
    /* A value below the first never goes to the front. */
    struct node *before = list;
    while (before->next && before->next->value < value) before = before->next;
    added->next = before->next;
    before->next = added;
    return list;
}
