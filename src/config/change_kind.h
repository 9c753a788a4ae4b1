/* The kinds of change that the gate tells, which a config's policy names. */
#pragma once

typedef enum ChangeKind {
    CHANGE_NEW_FAILURE,
    CHANGE_STILL_FAILING,
    CHANGE_WAIVER_EXPIRED,
    CHANGE_DRIFT,
    CHANGE_SLOWER,
    CHANGE_MISSING,
    CHANGE_SKIPPED,
    CHANGE_SUBJECT,
    CHANGE_LOOSER_LIMIT,
    CHANGE_FEWER_CASES,
    CHANGE_PARTIAL_BASELINE,
    CHANGE_INCONCLUSIVE,
    CHANGE_NEW_WARNING,
    CHANGE_UNSURE,
    CHANGE_OTHER_MACHINE,
    CHANGE_WAIVED,
    CHANGE_FIXED,
    CHANGE_IMPROVED,
    CHANGE_FASTER,
    CHANGE_ADDED,
    CHANGE_INPUT,
    CHANGE_KIND_COUNT,
} ChangeKind;

/* "new_failure", for JSON; and "new failure", for people. */
const char *change_kind_name(ChangeKind kind);
const char *change_kind_title(ChangeKind kind);

/* What a change does to the verdict. Whatever is not EFFECT_NONE stops a release. */
typedef enum Effect { EFFECT_NONE, EFFECT_UNDECIDED, EFFECT_FAILS } Effect;

/* "none", "inconclusive" or "fail" */
const char *effect_name(Effect effect);
