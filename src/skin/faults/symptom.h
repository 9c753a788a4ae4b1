/* A symptom is what one rule finds in one stretch of the body, on one occasion. It stands without
 * the body, so that a run can store it, and diagnosis.h can join those of one cause. */
#pragma once

#include "skin/character/body_part.h"
#include "skin/faults/finding.h"
#include "skin/faults/reaching.h"

/* How much a symptom tells of its cause, the most first. */
typedef enum Rank {
    RANK_HIERARCHY,
    RANK_BINDS,
    RANK_PIVOT,
    RANK_DEAD_HAND,
    RANK_BROKEN,
    RANK_WEIGHTS,
    RANK_KEYS, /* such as an overshoot, which may then bend a joint too far */
    RANK_POSTURE,
    RANK_SEAM, /* from here on they only follow from a cause */
    RANK_LEVER,
    RANK_TEAR,
    RANK_SHRED,
    RANK_PLAYED,
    RANK_OTHER,
} Rank;

/* The named pose, or the moment of a clip, that is judged. {0} for any other occasion. */
typedef struct Moment {
    const char *pose, *clip;
    double time_s;         /* NaN for a whole clip, whose faults each have their own */
    const HandPose *layer; /* what is held over the clip, if that is known */
    const Reaching *reach; /* or NULL; like a random pose, it has no name */
} Moment;

static inline bool moment_is_named(Moment moment)
{
    return moment.pose || moment.clip;
}

static inline bool moments_match(Moment a, Moment b)
{
    return text_equal(a.pose, b.pose) && text_equal(a.clip, b.clip);
}

/* Owns its text. */
typedef struct Symptom {
    char *code, *message, *fix;
    Severity severity; /* a fault that the config's limit allows is a warning */
    Cause cause;
    Rank rank;
    bool is_scattered; /* see rule_is_scattered */
    bool is_random;    /* another seed may not show it */
    bool is_waived;
    char *property, *pose, *clip; /* or NULL */
    double time_s;
    double harm_cm; /* or NaN */
    cJSON *bones;   /* the names of those to blame */
    int64_t extent; /* vertices or bones */
    BodyPart main;  /* where most of it lies */
    PartSet large;  /* the parts that hold much of it */
    PartSet parts;  /* all that it lies in, or for a fault of the skeleton that it can harm */
    PartSet borders;
} Symptom;

static inline Moment symptom_moment(const Symptom *symptom)
{
    return (Moment){symptom->pose, symptom->clip, symptom->time_s};
}

/* See rule_is_of_motion. */
static inline bool symptom_is_of_motion(const Symptom *symptom)
{
    return symptom->rank == RANK_KEYS || symptom->rank == RANK_POSTURE;
}

/* Whether it was seen in that pose or clip. Any symptom is at the moment {0}. */
static inline bool symptom_is_at(const Symptom *symptom, Moment moment)
{
    return (!moment.pose && !moment.clip) ||
           moments_match(moment, (Moment){symptom->pose, symptom->clip});
}

/* Starts as {0}. */
typedef struct Symptoms {
    Symptom *items;
    size_t count;
} Symptoms;

void symptoms_free(Symptoms *symptoms);

/* Appends the finding's symptoms, the one with its worst fault first. `posed` is NULL at rest.
 * Linear in the body. */
void symptoms_of_finding(const BodyMap *map, const Finding *finding, const Posed *posed,
                         Symptoms *symptoms);
void symptoms_of_findings(const Character *character, const Findings *findings, const Posed *posed,
                          Moment moment, Symptoms *symptoms);

/* As a line of JSON, which is how a Result holds them. */
void symptom_add_line(const Symptom *symptom, Text *lines);
void symptoms_read_lines(const char *lines, const char *property, Symptoms *symptoms);
