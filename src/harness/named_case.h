/* The fixed cases of a body that have names: its poses and its clips. Each check of one kind has
 * the same cases in the same order. */
#pragma once

#include <stddef.h>

typedef enum CaseKind {
    KIND_UNNAMED,
    KIND_POSE,
    KIND_STAGED_POSE,
    KIND_CLIP,
    CASE_KIND_COUNT,
} CaseKind;

/* The store keeps these numbers. */
typedef enum CaseOutcome {
    OUTCOME_UNTRIED,
    OUTCOME_PASSED,
    OUTCOME_WARNED,
    OUTCOME_REMARKED, /* it warned, but has no symptoms */
    OUTCOME_DISCARDED,
    OUTCOME_FAILED,
} CaseOutcome;

typedef struct NamedCase {
    char *name;
    CaseOutcome outcome;
    double value;
    size_t symptoms_at, symptoms_length; /* its own bytes of the result's symptoms */
} NamedCase;

/* In the order of their numbers. Starts as {0}. */
typedef struct NamedCases {
    CaseKind kind;
    NamedCase *items;
    size_t count;
} NamedCases;

/* "pose", "staged_pose" or "clip". */
const char *case_kind_name(CaseKind kind);
CaseKind case_kind_from_name(const char *name);

/* Appends one that is untried. */
NamedCase *named_cases_add(NamedCases *cases, const char *name);
void named_cases_free(NamedCases *cases);
