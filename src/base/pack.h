/* Values as bytes, for another process of this very program: nothing is converted or rounded. They
 * are unpacked in the order in which they were packed. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* What is left to unpack. */
typedef struct Unpacker {
    const char *at;
    size_t left;
} Unpacker;

/* For a value whose pointers, if it has any, the other side replaces. */
#define PACK(packed, value) text_add_bytes(packed, &(value), sizeof(value))
#define UNPACK(from, value) unpack_bytes(from, &(value), sizeof(value))

/* Both allow NULL. */
void pack_string(Text *packed, const char *string);
void pack_json(Text *packed, const cJSON *json);
/* Takes values that the other side may pass over as one. */
void pack_section(Text *packed, Text *section);

Unpacker unpacker_of(const Text *packed);
void unpack_bytes(Unpacker *from, void *bytes, size_t count);
/* It lies in the packed bytes. */
const char *unpack_string(Unpacker *from);
Unpacker unpack_section(Unpacker *from);
/* A new item. */
cJSON *unpack_json(Unpacker *from);
