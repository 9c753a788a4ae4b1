/* The values of the solver protocol. A sweep sends millions, so they are written straight into
 * the line, with no tree in between. */
#pragma once

#include "solver/subject.h"

/* When a field that `omits_zero`, as the shoulder's shift does, is written. */
typedef enum WireShift { WIRE_SHIFT_IF_ANY, WIRE_SHIFT_ALWAYS, WIRE_SHIFT_NEVER } WireShift;

/* One request and its answer, on either side. */
struct Wire {
    const Subject *subject;
    const void *request;
    Text *line; /* being written */
    WireShift shift;
    unsigned unseen; /* see Remote */
    void *allocated; /* by the reader of a request, and freed once that is answered */
};

/* Adds an array. Numbers read back exactly; one that is not finite is null. */
void wire_add_numbers(Text *line, const double *numbers, int count);
/* Adds members to the object that the line has open. */
void wire_add_fields(const Wire *wire, const Field *fields, const void *record);
/* For answers: unlike fields_read it takes null as NaN, for the properties to fail. */
bool wire_read_fields(const Wire *wire, const cJSON *object, const Field *fields, void *record,
                      Error *error);

/* One line as a JSON object. It may have a byte order mark, and spell a number that is not finite
 * as C, C#, Python or GDScript would. The error quotes the line. */
cJSON *wire_parse(const char *line, size_t length, Error *error);

typedef struct WireExcerpt {
    char text[96];
} WireExcerpt;

/* The start of a line, fit to be quoted. */
WireExcerpt wire_excerpt(const char *line, size_t length);
