/* A whole body's findings, made in this process with no seed and whatever a run selects, so that
 * a waiver's finding measures the same in every run and shard. */
#pragma once

#include "skin/faults/diagnosis.h"
#include "suites/skin/view.h"

/* It borrows the fixture. */
typedef struct SkinExam {
    const SkinFixture *skin;
    CheckList checks;
    Findings notes;
    Symptoms symptoms;
    Diagnoses diagnoses;
    bool *is_covered; /* each diagnosis: a waiver holds for it */
    BodyMap map;
    BodyPart *part_of; /* each vertex */
} SkinExam;

SkinExam *skin_exam_new(const SkinFixture *skin);
void skin_exam_free(SkinExam *exam);

/* Whether a skin check looks for faults of poses or clips, and not for faults of the body. */
bool check_judges_motion(const Check *check);

/* The error that a run's finding with that code and place stands for, or NULL. The moment, unless
 * it is {0}, tells the faults of poses and clips apart. */
const Diagnosis *skin_exam_find(const SkinExam *exam, const char *code, const char *where,
                                Moment moment);
/* Whether one of the vertices or bones in `faults` is at fault in it. */
bool skin_exam_includes(const SkinExam *exam, const Diagnosis *diagnosis, const Findings *faults);
/* Adds to the cover what the property must leave out so as not to see the diagnosis, which is never
 * the skin at fault in another. Gives false if there is nothing. */
bool skin_exam_cover(const SkinExam *exam, const Diagnosis *diagnosis, const char *property,
                     Cover *cover);
