/* The terms on which a solver is judged: what it says of its precision and its habits. */
#pragma once

#include "solver/axes.h"

/* In the order of the public header. */
typedef enum Curve { CURVE_OWN, CURVE_SMOOTHSTEP, CURVE_LINEAR, CURVE_COUNT } Curve;

extern const char *const curve_names[CURVE_COUNT];

/* Zero is what a solver gets by saying nothing. */
typedef struct Terms {
    double accuracy_cm, accuracy_deg;
    double soft_from; /* a share of full reach */
    Curve curve;
    Axes axes;
    bool names_limits;     /* it said that it keeps them, and is not merely taken to */
    char parameters[4096]; /* a JSON object, or empty */
} Terms;

/* From a hello. */
bool terms_read(const cJSON *hello, Terms *terms, Error *error);
/* For terms that were set by other means. `parameters` may be NULL. */
bool terms_settle(Terms *terms, const cJSON *parameters, Error *error);
/* What is declared, as a hello spells it. `abilities` are the subject's. */
cJSON *terms_to_json(const Terms *terms, unsigned abilities);
