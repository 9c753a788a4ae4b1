/* A struct's JSON, described once. Rig files and the solver protocol are read, written and checked
 * from these tables. */
#pragma once

#include "base/json.h"
#include "base/vec.h"

typedef enum FieldKind {
    FIELD_NUMBERS,  /* `count` doubles: an array, or a bare number when there is one */
    FIELD_RANGE,    /* two of them, the lower first */
    FIELD_ROTATION, /* four of them, not all zero */
    FIELD_FLAG,     /* a bool */
    FIELD_NAME,     /* an enum, spelt as one of the `count` in `names` */
    FIELD_OBJECT,   /* a struct of `members` */
    FIELD_LIST,     /* in answers: `count` of `members[0]`, `stride` apart, known by `names` */
    FIELD_ROD,      /* in a pose: the rod's slide, which follows from the elbow and is never read */
} FieldKind;

/* A table of them ends in {0}. */
typedef struct Field {
    const char *key;
    size_t offset;
    FieldKind kind;
    int count;
    JsonNeed need;
    double low, high; /* for fields_check, unless they are equal */
    const char *const *names;
    const char *noun; /* what an error calls a name, if not the key */
    const struct Field *members;
    size_t stride;
    /* The rest is for the protocol. */
    bool omits_zero;  /* it is left out of a line when all its numbers are zero */
    size_t only_if;   /* not 0: the offset of a bool in the request, without which it is left out */
    unsigned ability; /* not 0: only a subject that declares this gives or gets it */
} Field;

enum { FIELD_NUMBER_BYTES = sizeof(double) };

/* Each starts a row, which may go on with `need`, and then `low` and `high`. */
#define FIELD_AT(key, Type, member, kind)                                                          \
    key, offsetof(Type, member), kind, (int)sizeof(((Type *)0)->member) / FIELD_NUMBER_BYTES
#define FIELD_OF(Type, member) FIELD_AT(#member, Type, member, FIELD_NUMBERS)
#define FIELD_NAMED(key, Type, member, list)                                                       \
    key, offsetof(Type, member), FIELD_NAME, sizeof(list) / sizeof(*(list)), .names = (list)

/* An optional key that is absent leaves its member as it was. Unknown keys are passed over. */
bool fields_read(const cJSON *object, const Field *fields, void *record, Error *error);
bool field_read(const cJSON *object, const Field *field, void *value, Error *error);
/* As fields_read, for a file that people edit, in which an unknown key is a slip. */
bool fields_read_strictly(const cJSON *object, const Field *fields, void *record, Error *error);
/* These take tables of numbers. */
void fields_add(cJSON *object, const Field *fields, const void *record);
bool fields_check(const Field *fields, const void *record, Error *error);
bool field_check_within(const char *key, double value, double low, double high, Error *error);

bool fields_are_finite(const Field *fields, const void *record);

static inline void json_add_vec3(cJSON *object, const char *key, Vec3 v)
{
    json_add_numbers(object, key, (double[]){v.x, v.y, v.z}, 3);
}
