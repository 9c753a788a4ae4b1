/* Repair as the command makes it, and the advice to run that command. The advice is given only for
 * what a trial of the repair has mended. */
#pragma once

#include "config/config.h"
#include "harness/result.h"
#include "skin/repair/repair.h"

/* A request that also plays the body's poses and clips. It borrows both. */
RepairRequest skin_repair_request(const Character *character, const BodySettings *settings);

/* Starts as {character, settings}. The repair is tried once, when it is first needed. */
typedef struct RepairAdvice {
    const Character *character;
    const BodySettings *settings;
    bool is_tried;
    PartSet changed; /* the parts in which the trial changed weights */
    Symptoms left;
    Text glb; /* the file that it made */
} RepairAdvice;

void repair_advice_free(RepairAdvice *advice);
/* Adds the line with the command, if that mends any of the symptoms. */
void repair_advice_add_line(RepairAdvice *advice, const Symptoms *symptoms, Text *report);
/* Adds the command to the fix of each symptom that it mends, and to the failed examples. */
void repair_advice_add_to_result(RepairAdvice *advice, Result *result);
