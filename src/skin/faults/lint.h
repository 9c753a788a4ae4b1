/* What is wrong with a body's weights, binds and names as its file stores them. It is given no
 * pose, and needs no hands. Near linear in the body. */
#pragma once

#include "skin/character/character.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT } Severity;

/* In the order of the report. */
typedef enum LintCode {
    LINT_ENGINE_REFUSES,
    LINT_NON_FINITE_WEIGHT,
    LINT_JOINT_OUT_OF_RANGE,
    LINT_NEGATIVE_WEIGHT,
    LINT_ZERO_SUM,
    LINT_BAD_SUM,
    LINT_PARKED_IN_HAND,
    LINT_TORN_AT_REST,
    LINT_ADRIFT_PIECE,
    LINT_SLIPPED_SKIN,
    LINT_DOUBTFUL_PIECE,
    LINT_STIFF_FINGER,
    LINT_PARKED_VERTEX,
    LINT_REPEATED_JOINT,
    LINT_OVER_4_INFLUENCES,
    LINT_OVER_8_INFLUENCES,
    LINT_MIRRORED_JOINT,
    LINT_SINGULAR_JOINT,
    LINT_NAME_CLASH,
    LINT_IMPLAUSIBLE_SIZE,
    LINT_ROUNDED_SUM,
    LINT_BIND_DIFFERS,
    LINT_CODE_COUNT,
} LintCode;

typedef enum LintSubject { LINT_OF_VERTICES, LINT_OF_BONES, LINT_OF_BODY } LintSubject;

typedef struct LintRule {
    const char *code; /* never changes */
    Severity severity;
    LintSubject subject;
    const char *meaning;
    const char *measure; /* what `worst` is, or NULL */
    const char *fix;     /* NULL when repair mends it */
} LintRule;

extern const LintRule lint_rules[LINT_CODE_COUNT];

typedef struct LintFinding {
    uint32_t *items; /* vertices or nodes, rising */
    size_t count;
    double worst;
    uint32_t worst_item;
    const char *detail; /* says more than the rule's meaning, or NULL; lasts as long as the body */
} LintFinding;

/* One piece, or the skin of one bone, among a finding's vertices. */
typedef struct LintPlace {
    LintCode code;
    uint32_t vertex; /* one of them */
    int node;        /* the bone that it lies on */
    double drift_cm;
} LintPlace;

typedef struct Lint {
    LintFinding findings[LINT_CODE_COUNT];
    LintPlace *places;
    size_t place_count;
} Lint;

Lint lint_character(const Character *character);
void lint_free(Lint *lint);

/* How far a vertex's weights may sum from 1, given how they are stored. */
double lint_sum_tolerance(const Primitive *primitive);

/* The finding's detail, or else its rule's meaning. */
const char *lint_meaning(const Lint *lint, LintCode code);
/* How many codes of that severity were found. */
size_t lint_count(const Lint *lint, Severity severity);
/* "error", "warning" or "note". */
const char *severity_name(Severity severity);

/* Adds one line, with no newline: the code, its count and its meaning. */
void lint_add_summary(const Lint *lint, LintCode code, Text *text);
/* Adds whole lines: each finding, where it is and what mends it. */
void lint_add_report(const Character *character, const Lint *lint, Text *text);
