/* The values of the solver protocol. A sweep sends millions, so they are written straight into
 * the line, with no tree in between. */
#pragma once

#include "arm/pose.h"

/* Each adds `before`, then the value. Numbers read back exactly; one that is not finite is null. */
void wire_add_number(Text *line, const char *before, double number);
void wire_add_numbers(Text *line, const char *before, const double *numbers, int count);
void wire_add_vector(Text *line, const char *before, Vec3 v);
void wire_add_rotation(Text *line, const char *before, Quat q);
/* A `joints` object; `shoulder_shift_cm` is there only `with_shift`. */
void wire_add_joints(Text *line, const char *before, const ArmRig *rig, const ArmPose *pose,
                     bool with_shift);
bool wire_has_shift(Vec3 shift_cm);

/* One line as a JSON object. It may have a byte order mark, and spell a number that is not finite
 * as C, C#, Python or GDScript would. The error quotes the line. */
cJSON *wire_parse(const char *line, size_t length, Error *error);

typedef struct WireExcerpt {
    char text[96];
} WireExcerpt;

/* The start of a line, fit to be quoted. */
WireExcerpt wire_excerpt(const char *line, size_t length);

/* Readers of answers. They take null as NaN, and leave that for the properties to fail. */
bool wire_read_number(const cJSON *object, const char *key, double *number, Error *error);
bool wire_to_vector(const cJSON *item, Vec3 *v, Error *error);
bool wire_read_vector(const cJSON *object, const char *key, Vec3 *v, Error *error);
bool wire_read_rotation(const cJSON *object, const char *key, Quat *q, Error *error);
/* The answer's `joints`. Curls and a shift that are left out stay as they were in `pose`. */
bool wire_read_joints(const cJSON *answer, ArmPose *pose, Error *error);
