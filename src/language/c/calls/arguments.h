/* Gives a function of C its arguments, and reads its result. A list is a pointer. */
#pragma GCC system_header

static ojgrade_type ojgrade_plain_type(ojgrade_type type) {
    if (type.code / 16 == 's') type.code = OJGRADE_CODE('c', 1), type.depth++;
    return type;
}

static int ojgrade_is_whole(ojgrade_type type, int depth) {
    return type.depth == depth && (type.code / 16 == 'i' || type.code / 16 == 'u');
}

static unsigned long ojgrade_size(ojgrade_type type) { return type.depth ? sizeof(void *) : (unsigned long)type.code % 16; }

static ojgrade_type ojgrade_item_type(ojgrade_type type) {
    type.depth--;
    type.stride = -1;
    return type;
}

static ojgrade_fit ojgrade_take_c(const char **at, ojgrade_type type, void *place);

/* Fills a block that has room for so many items. */
static ojgrade_fit ojgrade_fill(const char **at, ojgrade_type item, char *block, unsigned long room) {
    ojgrade_node node = ojgrade_read(at);
    ojgrade_fit fit = OJGRADE_FITS;
    unsigned long index;
    if (node.kind == 's' && item.code / 16 == 'c' && !item.depth && node.length < room) {
        for (index = 0; index < node.length; index++) block[index] = node.text[index];
        return fit;
    }
    if ((node.kind != 'l' && node.kind != 'e') || node.count > room) return OJGRADE_MISFIT;
    for (index = 0; index < node.count && !fit; index++) fit = ojgrade_take_c(at, item, block + index * ojgrade_size(item));
    return fit;
}

static ojgrade_fit ojgrade_take_c(const char **at, ojgrade_type type, void *place) {
    const char *after = *at;
    ojgrade_node node = ojgrade_read(&after);
    ojgrade_type item = ojgrade_item_type(type);
    ojgrade_fit fit = OJGRADE_FITS;
    unsigned long room = node.kind == 's' ? node.length + 1 : node.count, row;
    char **block = (char **)place;
    if (!type.depth) return ojgrade_take_plain(at, type.code, place);
    if (node.kind == 'n') return *at = after, fit;
    if (type.code / 16 == 'o' || node.kind == 'm') return OJGRADE_UNKNOWN;
    if (type.stride < 0) return ojgrade_fill(at, item, *block = (char *)ojgrade_room(room * ojgrade_size(item)), room);
    if (!ojgrade_is_list(*at)) return OJGRADE_MISFIT;
    item = ojgrade_item_type(item);
    room = type.stride ? (unsigned long)type.stride : ojgrade_width(*at);
    *block = (char *)ojgrade_room(node.count * room * ojgrade_size(item));
    for (*at = after, row = 0; row < node.count && !fit; row++) {
        fit = ojgrade_fill(at, item, *block + row * room * ojgrade_size(item), room);
    }
    return fit;
}

/* Writes what is now in a block that was filled from the literal at `shape`. */
static void ojgrade_give_block(const char **shape, ojgrade_type type, const char *block) {
    ojgrade_type item = ojgrade_item_type(type);
    unsigned long step = ojgrade_size(item), index;
    ojgrade_node node;
    if (type.stride >= 0) step = (unsigned long)type.code % 16 * (type.stride ? (unsigned long)type.stride : ojgrade_width(*shape));
    if (!block || !ojgrade_is_list(*shape)) {
        if (!block || (type.code / 16 == 'c' && type.depth == 1)) ojgrade_give_string(block);
        else ojgrade_give_plain(type.code, block);
        ojgrade_skip(shape);
        return;
    }
    node = ojgrade_read(shape);
    ojgrade_give('l', "", 0, node.count);
    for (index = 0; index < node.count; index++, block += step) {
        if (item.depth) ojgrade_give_block(shape, item, type.stride >= 0 ? block : *(char *const *)block);
        else ojgrade_read(shape), ojgrade_give_plain(item.code, block);
    }
}

static void ojgrade_write_argument(ojgrade_slot *slot) {
    const char *shape = slot->tree;
    ojgrade_give_block(&shape, slot->type, *(char **)slot->object);
}

/* The address of the argument, as the parameter takes it. */
static ojgrade_fit ojgrade_pass(ojgrade_slot *slot, ojgrade_type type, void **address) {
    ojgrade_type own = slot->type;
    const char *at;
    ojgrade_fit fit;
    if (!slot->object && *slot->tree == 'n' && type.code / 16 == 'o' && type.depth == 2) {
        slot->object = ojgrade_room(sizeof(void *));
        own = slot->type = ojgrade_item_type(type);
    }
    if (slot->object && own.code == type.code && own.stride == type.stride) {
        *address = own.depth == type.depth ? slot->object : (void *)&slot->object;
        if (own.depth == type.depth || (type.code / 16 == 'o' && own.depth + 1 == type.depth)) return OJGRADE_FITS;
    }
    at = slot->tree = ojgrade_tree(slot);
    *address = ojgrade_room(sizeof(void *));
    if (type.depth == 1 && (*at == 'i' || *at == 'd' || *at == 'b')) {
        fit = ojgrade_take_plain(&at, type.code, *(void **)*address = ojgrade_room(ojgrade_size(ojgrade_item_type(type))));
    } else {
        fit = ojgrade_take_c(&at, type, *address);
    }
    if (!fit && type.depth && *slot->tree != 'n') slot->object = *address, slot->type = type, slot->write = ojgrade_write_argument;
    return fit;
}

/* `rows` and `widths` are where the function has stored the lengths of its result, if it has such parameters. */
static void ojgrade_give_result(ojgrade_type type, const void *place, const long *rows, const int *widths) {
    const char *block = type.depth ? *(char *const *)place : "";
    long index;
    if (type.code / 16 == 'o' && block) {
        ojgrade_give('o', "struct", 6, 0);
    } else if (!type.depth) {
        ojgrade_give_plain(type.code, place);
    } else if (rows) {
        ojgrade_give('l', "", 0, *rows > 0 ? (unsigned long)*rows : 0);
        for (type = ojgrade_item_type(type), index = 0; index < *rows; index++, block += ojgrade_size(type)) {
            long width = widths ? widths[index] : 0;
            ojgrade_give_result(type, block, widths ? &width : 0, 0);
        }
    } else if (!block || (type.code / 16 == 'c' && type.depth == 1)) {
        ojgrade_give_string(block);
    } else {
        ojgrade_give('p', "", 0, 0);
    }
}

ojgrade_fit ojgrade_attempt_c(const ojgrade_entry *entry, ojgrade_slot **given, int count, ojgrade_slot *result) {
    ojgrade_type returned = ojgrade_plain_type(entry->types[0]);
    void **addresses = (void **)ojgrade_room((unsigned long)(entry->count + 1) * sizeof *addresses), *stored[2] = {0, 0};
    int index, rows_code = 0;
    long rows;
    if (ojgrade_is_strict || count > entry->count) return OJGRADE_MISFIT;
    for (index = 0; index < entry->count; index++) {
        ojgrade_type type = ojgrade_plain_type(entry->types[index + 1]);
        if (index < count) {
            ojgrade_fit fit = ojgrade_pass(given[index], type, &addresses[index]);
            if (fit) return fit;
        } else if (entry->shape[index] == 'R' && !stored[1] && ojgrade_is_whole(type, stored[0] ? 2 : 1)) {
            void *place = stored[stored[0] != 0] = ojgrade_room(sizeof(void *));
            rows_code = rows_code ? rows_code : type.code;
            addresses[index] = ojgrade_copy(&place, sizeof place, sizeof place);
        } else {
            return OJGRADE_MISFIT;
        }
    }
    if (!(result->object = entry->call(addresses))) return OJGRADE_FITS;
    result->type = returned;
    rows = stored[0] ? ojgrade_whole(rows_code, stored[0]) : 0;
    ojgrade_given.length = 0;
    ojgrade_give_result(returned, result->object, stored[0] ? &rows : 0, stored[1] ? *(int **)stored[1] : 0);
    result->tree = (const char *)ojgrade_copy(ojgrade_given.bytes, ojgrade_given.length, ojgrade_given.length);
    return OJGRADE_FITS;
}
