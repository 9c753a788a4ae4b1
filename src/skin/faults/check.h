/* A check takes a character, at rest or posed, and yields findings. Each is one file, and one row
 * of skin/checks/table.c, from which it is in `run`, its command, `repair` and waivers. */
#pragma once

#include "skin/faults/finding_report.h"
#include "skin/faults/inspector.h"
#include "skin/faults/symptom.h"
#include "skin/pose/playhead.h"

/* Each has its own property, and so its own entry in the config's `limits`. */
typedef enum Occasion {
    AT_REST,
    IN_NAMED_POSE,
    IN_RANDOM_POSE, /* only the character's joints have left their rest */
    IN_REACH,       /* likewise, as an outside solver has turned them */
    IN_CLIP,
    IN_STAGED_POSE,
} Occasion;

static inline bool occasion_turns_only_joints(Occasion occasion)
{
    return occasion == IN_RANDOM_POSE || occasion == IN_REACH;
}

typedef struct Inspection {
    Inspector *inspector;
    Occasion occasion;
    const Posed *posed; /* NULL at rest; its palette is NULL if only the vertices are known */
    const char *doubt;  /* why finding nothing in this pose is no pass, or NULL */
    HandSide side;      /* the hand that was asked about; unknown for all */
    const uint64_t *proof_steps; /* the budget of a search; NULL for the default */
    bool measure_only; /* the caller reads only the measure, the verdict and the warnings */
    Moment moment;
    const Playback *playback; /* the whole clip, in place of `posed`, for `inspect_clip` */
    const HandPose *pose;     /* the named pose or the layer, if any is known */
    const Scope *scope; /* all that can be at fault, if that is known; nothing else is skinned */
    /* Optional outputs. A check that adds no report gets one made from its findings. */
    Text *report;
    bool is_verbose;
    cJSON *json;
    /* Set for the check. */
    const Character *character;
    double limit; /* a measure above it fails */
} Inspection;

typedef struct Claim {
    const char *property; /* never changes */
    const char *text;     /* one sentence that is true when it passes */
    int64_t cases;        /* how many random poses or reaches */
} Claim;

typedef struct SkinCheck {
    const Rule *rules; /* all that it can find; ends in {0} */
    /* Notes the faults, and sets the measure. */
    void (*inspect)(const Inspection *inspection, Findings *findings);
    /* The `skin` command that makes it. A check that has none is part of lint, which counts its
     * errors, and needs nothing below. */
    const char *command;
    const char *unit;
    double (*limit)(const Thresholds *thresholds); /* NULL for 0 */
    Claim claims[IN_STAGED_POSE]; /* by occasion; a staged pose takes that of a named one */
    /* For a claim IN_CLIP: plays the whole clip, and sets `now_s` before it notes each fault. A
     * check that has none is made at every moment of a clip, as a part of skin.clips, on what
     * skin/checks/suspects.h lets through. */
    void (*inspect_clip)(const Inspection *inspection, Findings *findings);
    bool spares_built_in_poses; /* it judges the pose, and not the body */
    bool is_measure;            /* it is reported, and judged only against a limit in the config */
    bool needs_no_hands;        /* it decides whatever is unclear about the character */
    bool has_own_doubts;        /* it says itself whether it can tell, where the character cannot */
    bool is_costly;
    bool spares_clips; /* a clip may rightly do what it looks for */
} SkinCheck;

/* For a check whose measure is already a share of what the thresholds allow. */
#define SHARE_UNIT "× allowed"
static inline double limit_of_shares(const Thresholds *thresholds)
{
    (void)thresholds;
    return 1;
}

/* The part of the mesh that can have changed. */
static inline const Scope *inspection_scope(const Inspection *inspection)
{
    if (inspection->scope)
        return inspection->scope;
    return inspector_scope(inspection->inspector, occasion_turns_only_joints(inspection->occasion));
}

static inline bool inspection_is_told(const Inspection *inspection)
{
    return inspection->report || inspection->json;
}

/* How many of `kept` faults a report lists: those that fail, or else the worst. */
static inline size_t inspection_listed(const Inspection *inspection, size_t failing, size_t kept)
{
    size_t most = inspection->is_verbose ? kept : kept < 8 ? kept : 8;
    return failing == 0 ? kept > 0 : failing < most ? failing : most;
}
