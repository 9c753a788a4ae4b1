/* Joins the symptoms of one body that have one cause. To the user, each diagnosis is one finding.
 */
#pragma once

#include "skin/faults/symptom.h"

/* Points to its symptoms. */
typedef struct Diagnosis {
    const Symptom **symptoms; /* the most telling first */
    size_t count;
    const Symptom *lead;
    PartSet parts;
    double harm_cm;        /* to three digits, or NaN */
    const Symptom *moment; /* whose pose or clip shows it, if no other occasion does; or NULL */
} Diagnosis;

/* Starts as {0}. */
typedef struct Diagnoses {
    Diagnosis *items;
    size_t count;
} Diagnoses;

/* Quadratic in the symptoms, which the parts of a body keep few. */
Diagnoses diagnose(const Symptoms *symptoms);
void diagnoses_free(Diagnoses *diagnoses);

/* Whether it is the fault of a pose, a clip or what that plays, and not of the skin. */
static inline bool diagnosis_is_of_motion(const Diagnosis *diagnosis)
{
    return symptom_is_of_motion(diagnosis->lead);
}

/* A morph target or a layered pose shows in many clips, and is mended once for all. */
static inline bool cause_outlasts_clip(Cause cause)
{
    return cause == CAUSE_MESH || cause == CAUSE_POSE;
}

/* The one pose or clip that has to change, or {0}. */
static inline Moment diagnosis_culprit(const Diagnosis *diagnosis)
{
    const Symptom *lead = diagnosis->lead;
    bool has_one = symptom_is_of_motion(lead) && !(lead->clip && cause_outlasts_clip(lead->cause));
    return has_one ? symptom_moment(lead) : (Moment){0};
}

/* For qsort: the worst first. */
int diagnosis_compare(const void *a, const void *b);
/* The vertices or bones that the symptom's rule has at fault in it, on the symptom's occasion. */
int64_t diagnosis_extent(const Diagnosis *diagnosis, const Symptom *symptom);
/* Whether it fails that property at that moment. */
bool diagnosis_shows_in(const Diagnosis *diagnosis, const char *property, Moment moment);
/* One symptom that stands for it all, and borrows its text. */
Symptom diagnosis_summary(const Diagnosis *diagnosis);
/* A new string, such as "right ring finger". */
char *diagnosis_where(const Diagnosis *diagnosis);
/* The names of the properties that show it, as a new array. */
cJSON *diagnosis_properties(const Diagnosis *diagnosis);
/* A waived error is a note. */
Severity diagnosis_severity(const Diagnosis *diagnosis);
/* Harm is told so. NaN for a number that is not finite. */
double to_three_digits(double value);
