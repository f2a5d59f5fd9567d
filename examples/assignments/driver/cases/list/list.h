#ifndef LIST_H
#define LIST_H

struct node {
    int value;
    struct node *next;
};

/* Adds value to a list that is in rising order, and returns the list's first node. */
struct node *insert(struct node *list, int value);

#endif
