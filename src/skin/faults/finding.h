/* What a check finds. Commands, sweeps, waivers and repair all read these, and judge nothing. */
#pragma once

#include "skin/pose/pose.h"

typedef enum Severity { SEVERITY_ERROR, SEVERITY_WARNING, SEVERITY_NOTE, SEVERITY_COUNT } Severity;
typedef enum RuleSubject { OF_VERTICES, OF_BONES, OF_BODY } RuleSubject;

/* What has to change. */
typedef enum Cause {
    CAUSE_WEIGHTS,
    CAUSE_BINDS,
    CAUSE_HIERARCHY,
    CAUSE_PIVOT,
    CAUSE_MESH,
    CAUSE_POSE,
    CAUSE_CLIP,
    CAUSE_SOLVER,
    CAUSE_COUNT,
} Cause;

extern const char *const severity_names[SEVERITY_COUNT];
extern const char *const cause_names[CAUSE_COUNT];

/* How repair treats a vertex: why it is mended, or what is wrong with it, as bit numbers. */
typedef enum Blame {
    BLAME_NONE,      /* new weights would not help */
    BLAME_BROKEN,    /* no weight, or one that is negative, not finite or on no joint */
    BLAME_SUM,       /* they do not sum to 1, or name a joint twice */
    BLAME_LEVER,     /* far from a hand joint that moves it */
    BLAME_PARKED,    /* left on the root, among neighbours that follow a hand */
    BLAME_ADRIFT,    /* in a loose piece of a finger that does not follow it */
    BLAME_SEAM,      /* parts from a copy of itself */
    BLAME_TEAR,      /* ends a torn edge */
    BLAME_SHRED,     /* in a shredded patch */
    BLAME_SLIPPED,   /* in skin that follows other bones than the one it is on */
    BLAME_DEAD,      /* in a hand whose fingers do not move */
    BLAME_CHOSEN,    /* by the caller */
    BLAME_MISBOUND,  /* in the region round a fault, and not weighted as its place suggests */
    BLAME_FUSED,     /* in fingers that share one skin, and tear when they part */
    BLAME_MATCHED,   /* given the weights of the closest point of another skin */
    BLAME_INPAINTED, /* has no such point, so it is filled in from those that have */
    BLAME_COUNT,
} Blame;

/* One kind of fault. */
typedef struct Rule {
    const char *code; /* never changes */
    Severity severity;
    RuleSubject subject;
    const char *meaning;
    const char *measure; /* what a finding's `worst` is, or NULL */
    const char *fix;     /* what to do, if repair will not do it */
    Blame blame;
    Cause cause;
    bool measures_harm; /* `worst` is how many cm skin ends up from where it belongs */
    bool is_scattered;  /* see rule_is_scattered */
    bool is_of_motion;  /* see rule_is_of_motion */
    bool is_played;     /* a tear that a clip's morphs or slides make; see played_faults.h */
    bool is_of_hand;    /* its bone is a wrist, which stands for all of its hand */
    bool is_of_layers;  /* its faults pair a vertex with one of the layer over it */
} Rule;

/* Whether it finds what one pose or clip does wrong, which explains the tears seen there. In a
 * clip, CAUSE_POSE is told as CAUSE_CLIP unless a layered pose is to blame, and in a reach as
 * CAUSE_SOLVER. */
static inline bool rule_is_of_motion(const Rule *rule)
{
    return rule->is_of_motion || rule->cause == CAUSE_POSE || rule->cause == CAUSE_CLIP;
}

/* Whether its faults have one cause wherever they lie, such as the exporter. */
static inline bool rule_is_scattered(const Rule *rule)
{
    return rule->is_scattered || rule->subject == OF_BODY ||
           (rule->severity != SEVERITY_ERROR && rule->cause != CAUSE_WEIGHTS && !rule->is_of_hand);
}

/* Whether it finds bones that misplace their skin however well that is painted. */
static inline bool rule_is_of_skeleton(const Rule *rule)
{
    return rule->subject == OF_BONES && rule->severity == SEVERITY_ERROR &&
           rule->cause != CAUSE_WEIGHTS && !rule_is_of_motion(rule);
}

typedef struct Fault {
    Edge items; /* one item twice unless it is a pair */
    double measure;
    double time_s; /* see Findings.now_s */
} Fault;

/* One piece, or the skin of one bone, among a finding's vertices. */
typedef struct FindingPlace {
    const char *noun;
    uint32_t vertex; /* one of them */
    int node;        /* the bone that it lies on */
} FindingPlace;

/* All the faults of one rule. */
typedef struct Finding {
    const Rule *rule;
    bool fails;         /* it is an error, and its check is over its limit */
    double share;       /* that check's measure over its limit, to rank findings by */
    size_t fault_count; /* edges, patches, vertices: whatever the rule counts */
    uint32_t *items;    /* their vertices or nodes: rising and distinct, once the check is done */
    size_t count;
    double worst;
    Edge worst_items; /* of that fault; one item twice unless it is a pair */
    double worst_s;   /* its time */
    double beside_s;  /* if later or earlier: the frame against which it shows, as a spike does */
    Fault *faults;    /* as they were noted; a merged finding keeps only those of its first */
    size_t kept_faults;
    Text detail;                       /* says more than the rule's meaning, or is empty */
    Text side_details[HAND_RIGHT + 1]; /* the same of the bones of each side alone */
    FindingPlace *places;
    size_t place_count;
    HandPose witness; /* a pose that the check found to show the worst, or has no name */
    bool has_culprit; /* in faults of vertices: a bone that the check knows to be their cause */
    int culprit;
} Finding;

/* An error that the config's limit allows is left alone, but not a broken weight, which can keep
 * every pose from being judged. */
static inline bool finding_is_for_repair(const Finding *finding)
{
    Blame blame = finding->rule->blame;
    return blame == BLAME_BROKEN ||
           (blame != BLAME_NONE && (finding->fails || finding->rule->severity != SEVERITY_ERROR));
}

/* Starts as {0}. */
typedef struct Findings {
    Finding *items;
    size_t count;
    double measure; /* larger is worse, and NaN fails */
    bool failed;
    double now_s; /* while a whole clip is inspected: the time of the faults that are noted next */
    const char *cannot_tell; /* why finding no fault is no pass, or NULL */
} Findings;

void findings_free(Findings *findings);

/* These record a fault, and give its finding, which lasts until another rule's first fault. */
Finding *findings_note(Findings *findings, const Rule *rule, size_t item, double measure);
Finding *findings_note_pair(Findings *findings, const Rule *rule, Edge items, double measure);
/* Adds an item to a fault that is already noted. */
void findings_involve(const Findings *findings, const Rule *rule, size_t item);

/* The finding with that code, or NULL. */
Finding *findings_get(const Findings *findings, const char *code);
/* Starts the detail of the rule's finding, as "3 torn edges" and `more`. NULL if there is none. */
Finding *findings_count_in_words(const Findings *findings, const Rule *rule, const char *one,
                                 const char *several, const char *more);
/* The failing one whose check is furthest over its limit, or NULL. */
const Finding *findings_worst(const Findings *findings);

/* Whether a bind, a pivot or a parent is wrong, which no painting mends. */
bool findings_blame_skeleton(const Findings *findings);

/* Puts each finding's items in order. */
void findings_sort(Findings *findings);
/* Drops the errors' vertices and bones that lie outside it. */
void findings_keep_in_focus(Findings *findings, const Focus *focus);
/* Adds the faults and the verdict of `other`, but not its measure, and frees it. */
void findings_merge(Findings *findings, Findings *other);
