/* Where a solver put the elbow and the wrist for some fixed requests, and what moved between two
 * such records. It is JSON, and each answer goes under the words for its request:
 *
 *     {"version": 1, "side": "right", "upper_cm": 30, "lower_cm": 29.2,
 *      "answers": {"reaching ...": [elbow's x, y, z, wrist's x, y, z], "blending ...": null}}
 */
#pragma once

#include "arm/rig.h"
#include "base/json.h"

enum { ANSWER_ELBOW, ANSWER_WRIST, ANSWER_POINTS };

cJSON *answer_record_new(const ArmRig *rig);
/* A point that is not finite stands for no answer. Of equal requests, the first is kept. */
void answer_record_add(cJSON *record, const char *request, const Vec3 points_cm[ANSWER_POINTS]);
size_t answer_record_count(const cJSON *record);

/* Lengths are for the baseline's arm. */
typedef struct AnswerDiff {
    ArmRig rig;                       /* the built-in one, with that arm's lengths */
    size_t shared_count, moved_count; /* of requests */
    double limit_cm, most_cm;         /* the last is NaN if an answer is lost */
    Vec3 before_cm[ANSWER_POINTS], after_cm[ANSWER_POINTS]; /* for the worst */
    char message[512];                                      /* if any moved */
} AnswerDiff;

/* `limit_cm` is for the built-in arm's length. False if either record cannot be read. */
bool answer_records_compare(const Text *before, const Text *after, double limit_cm,
                            AnswerDiff *diff);
