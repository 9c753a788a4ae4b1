#include "harness/draw_names.h"

#include "base/memory.h"

enum { FIRST_CAPACITY = 256 };

/* Free while `there.name` is NULL. */
typedef struct NameSlot {
    DrawName there, here;
} NameSlot;

/* Its slot, or the free one that would be. */
static NameSlot *find(const DrawNames *names, DrawName name)
{
    uint64_t hash = ((uintptr_t)name.name + 31 * (uintptr_t)name.scope) * 0x9e3779b97f4a7c15U;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        NameSlot *slot = &names->slots[i & (names->capacity - 1)];
        if (!slot->there.name || draw_name_is(&slot->there, name))
            return slot;
    }
}

static void add(DrawNames *names, NameSlot slot)
{
    if (4 * ++names->count > names->capacity) {
        NameSlot *old = names->slots;
        size_t old_capacity = names->capacity;
        names->capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
        names->slots = NEW(NameSlot, names->capacity);
        FOR_EACH (const NameSlot, moved, old, old_capacity)
            if (moved->there.name)
                *find(names, moved->there) = *moved;
        free(old);
    }
    *find(names, slot.there) = slot;
}

void draw_names_tell(DrawNames *names, int index, DrawName name)
{
    names->last[index] = name;
    if (names->count && find(names, name)->there.name)
        return;
    add(names, (NameSlot){name});
    Text message = {0};
    PACK(&message, name);
    pack_string(&message, name.scope);
    pack_string(&message, name.name);
    for (size_t i = 0; i < name.label_count; i++)
        pack_string(&message, name.labels[i]);
    text_add_bytes(&message, &(char){MESSAGE_NAME}, 1);
    channel_send(names->pool, &message);
    text_free(&message);
}

void draw_names_hear(DrawNames *names, Text *message, NameStore *store)
{
    Unpacker from = unpacker_of(message);
    NameSlot slot = {0};
    UNPACK(&from, slot.there);
    slot.here.scope = unpack_string(&from);
    slot.here.name = unpack_string(&from);
    if (slot.there.labels) {
        const char **labels = NEW(const char *, slot.there.label_count);
        for (size_t i = 0; i < slot.there.label_count; i++)
            labels[i] = unpack_string(&from);
        slot.here.labels = *APPEND(store->blocks, store->count) = (void *)labels;
    }
    *APPEND(store->blocks, store->count) = text_take(message);
    add(names, slot);
}

void draw_names_adopt(const DrawNames *names, Case *record)
{
    for (int i = 0; !record->is_adopted && i < record->draw_count; i++) {
        Draw *draw = &record->draws[i];
        const NameSlot *slot = names->count ? find(names, draw_name(draw)) : NULL;
        /* It was stopped in the very act of drawing, or a solver wrote over its memory. */
        if (!slot || !slot->there.name) {
            record->draw_count = i;
            break;
        }
        draw->scope = slot->here.scope;
        draw->name = slot->here.name;
        draw->labels = slot->here.labels;
    }
    record->is_adopted = true;
}

void draw_names_free(DrawNames *names)
{
    free(names->slots);
    *names = (DrawNames){0};
}

void name_store_free(NameStore *store)
{
    for (size_t i = 0; i < store->count; i++)
        free(store->blocks[i]);
    free((void *)store->blocks);
}
