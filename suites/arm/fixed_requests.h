/* The requests whose answers a run records. They follow from the rig alone. Each set is swept as a
 * property is, so that a solver may crash or hang, but it judges nothing and is not listed: request
 * n's points are where cases ANSWER_POINTS × n and onward are located. */
#pragma once

#include "suites/arm/suite.h"

typedef struct FixedRequests {
    ArmProperty sweep; /* its name is the prefix of the properties that make such requests */
    /* Words to follow "when". A stored record knows a request by them, so they never change. */
    char *(*describe)(int request);
} FixedRequests;

/* Ends in one that has no `describe`. */
extern const FixedRequests fixed_requests[];
