/* What differs between a candidate and its baseline, and what the gate makes of it. Plain data that
 * owns its text, which is for the caller to escape. See docs/gate.md. */
#pragma once

#include "config/policy.h"
#include "skin/character/body_part.h"
#include "store/runs.h"

typedef struct Change {
    ChangeKind kind;
    Effect effect;
    char *name;           /* of a property or benchmark; NULL for a whole body or run */
    char *body;           /* or NULL */
    double before, after; /* NaN when there is no number */
    char *unit;           /* of both; may be "" */
    char *reason;         /* one line, which holds the numbers but not the name or body */
    char *place;          /* "skin.tear on hero.glb"; may be "" */
    char *line;           /* its kind, place and reason */
    Text picture;         /* a PNG, or empty */
    Text turntable;       /* packed, of this build and the baseline; or empty */
    PartSet parts;        /* where on the body a move lies; else 0 */
} Change;

/* The runs that stand for one build. One that it lacks has id 0. */
typedef struct Side {
    Run sweep, bench;
    Store *store; /* that holds them; borrowed until they have been compared */
    char *phrase; /* once concluded: "run 3 and bench 4 (main, 1a2b3c4)", or "none" */
} Side;

/* The sweep, or else the bench. */
const Run *side_main_run(const Side *side);

typedef struct Comparison {
    Side candidate, baseline;
    Policy policy;       /* that applies */
    bool is_illustrated; /* set it before comparing, for changes to have pictures */
    Change *changes;     /* the gravest effect first, then by kind */
    size_t change_count;
    char **notes; /* how far the two sides compare, a line each */
    size_t note_count;
    size_t properties, benchmarks; /* how many were measured on both sides */
    Verdict verdict;               /* pass, fail or inconclusive */
    char *summary;                 /* one line on why, as "new failure: 1, slower: 2" */
} Comparison;

/* Gives the change, for its numbers to be set. It is valid until the next is added. */
Change *comparison_add(Comparison *comparison, ChangeKind kind, Effect effect, const char *name,
                       const char *body, const char *format, ...) PRINTF_LIKE(6);
/* Gives the change again. */
Change *change_set_numbers(Change *change, double before, double after, const char *unit);
void comparison_note(Comparison *comparison, const char *format, ...) PRINTF_LIKE(2);
/* Orders the changes, and sets the verdict and the summary. */
void comparison_conclude(Comparison *comparison);
/* How many changes, from that one on, share its kind and effect. */
size_t comparison_count_alike(const Comparison *comparison, size_t first);
void comparison_free(Comparison *comparison);
