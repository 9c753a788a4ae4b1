/* Joins the symptoms of one body that have one cause. To the user, each diagnosis is one finding.
 */
#pragma once

#include "harness/result.h"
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

/* Appends what the result saw: an error if it fails, and none if it does not. */
void symptoms_of_result(const Result *result, Symptoms *symptoms);

/* Quadratic in the symptoms, which the parts of a body keep few. */
Diagnoses diagnose(const Symptoms *symptoms);
void diagnoses_free(Diagnoses *diagnoses);

/* For qsort: the worst first. */
int diagnosis_compare(const void *a, const void *b);
/* The number of vertices and bones at fault: for each rule, the most on any one occasion. */
int64_t diagnosis_extent(const Diagnosis *diagnosis);
/* A new string, such as "right ring finger". */
char *diagnosis_where(const Diagnosis *diagnosis);
/* The names of the properties that show it, as a new array. */
cJSON *diagnosis_properties(const Diagnosis *diagnosis);
/* A waived error is a note. */
Severity diagnosis_severity(const Diagnosis *diagnosis);
