/* What a property claims, and a property bound to the thing that it checks. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "harness/named_case.h"
#include "harness/trial.h"

typedef struct Property {
    const char *name;
    const char *claim; /* one sentence that is true when the property passes */
    const char *unit;
    double limit;  /* a case fails when it measures more */
    int64_t cases; /* generated cases by default; 0 for a property that has only fixed ones */
    /* Then the limit is on the share of cases that measure above zero, not on each case. */
    bool is_rate;
    /* The script in src/report/plots with which the survey draws a large sample of the cases, even
     * when all pass; or NULL. */
    const char *plot;
    /* Then it is a share from 0 to 1 with no limit: its worst value is reported, and only one that
     * is not a number fails. It is not counted as a pass. */
    bool is_measure;
} Property;

/* NaN for a measure. */
static inline double property_limit(const Property *property)
{
    return property->is_measure ? NAN : property->limit;
}

/* A limit from the config also makes a measure a judged check. */
static inline void property_set_limit(Property *property, double limit)
{
    property->limit = limit;
    property->is_measure = false;
}

struct Survey;

/* Checks run in worker processes. Each makes the check and its fixture again, so scratch space
 * behind the fixture needs no locks. */
typedef struct Check {
    Property property;
    const char *body;        /* NULL unless the check is about a body */
    const char *skip;        /* why it does not apply, or NULL */
    const char *cannot_tell; /* why it applies but cannot be decided, or NULL */
    int doubt_cause; /* the suite's code for what that is about, or 0; the harness ignores it */
    /* Above 0: exactly these cases run, whatever the budget; see trial_fixed_case. */
    int fixed_cases;
    double timeout_s; /* for one case of a user's solver; 0 for our own code, which is waited for */
    bool crash_fails; /* a user's code runs in the worker; otherwise a crash is our own trouble */
    bool never_aims;  /* the cases are settled before any answer is known, so none is shrunk */
    bool is_costly;   /* a case takes so long that a larger budget adds few; see docs/sweeps.md */
    /* Optional: slow set-up in a worker, such as starting a process, before the cases' timeout
     * applies. Called often, so it must be quick when there is nothing to do. */
    void (*prepare)(const struct Check *check);
    /* What `prepare` starts, if checks differ in that. A worker holds one such thing at a time. */
    const void *resident;
    const void *definition; /* the suite's own record of the property */
    const void *fixture;
    void (*run)(const struct Check *check, Trial *trial);
    /* Optional: the same results as `run` on each of up to TRIAL_MAX_BATCH trials, but faster. */
    void (*run_batch)(const struct Check *check, Trial *const *trials, int count);
    /* Optional: the names of its fixed cases, each of which is that one draw. */
    const char *const *(*case_names)(const struct Check *check);
    CaseKind case_kind;
    /* Optional: a long fixed case comes in parts, which all the workers run before the sweep. They
     * leave their results in shared memory, and `run` does any that it does not find there. */
    int (*count_parts)(const struct Check *check, int fixed_case);
    void (*run_part)(const struct Check *check, int fixed_case, int part);
    /* Optional: after the sweep, says where the cases lie; see survey.h. */
    void (*survey)(const struct Check *check, const struct Survey *survey);
    const struct CheckSource *source; /* one for all the checks of a sweep; see check_source.h */
} Check;

/* How many cases it generates when the user asks for `cases`; 0 asks for its own number.
 * A costly property's cases grow in step with those of a usual one. */
static inline int64_t check_budget(const Check *check, int64_t cases)
{
    enum { USUAL_CASES = 10000 };
    if (cases <= 0)
        return check->property.cases;
    if (!check->is_costly)
        return cases;
    int64_t scaled = check->property.cases * (cases > USUAL_CASES ? cases / USUAL_CASES : 1);
    return scaled < cases ? scaled : cases;
}

typedef struct CheckList {
    Check *checks;
    size_t count;
} CheckList;
