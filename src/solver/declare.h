/* What a user's solver declares about itself, however it is reached, made fit to be judged. */
#pragma once

#include "solver/subject.h"

typedef struct DeclaredArm {
    ArmMeasurements size; /* each that is zero stays as in the rig */
    bool has_limits;
    ArmLimits limits;
} DeclaredArm;

/* Applies its own lengths and limits to `subject->rig`, and sets `has_own_rig` if there are any.
 * The error names the field, and leaves the subject as it was. */
bool subject_declare_arm(Subject *subject, const DeclaredArm *declared, Error *error);

/* Refuses a declaration that offers nothing, or something that could never be judged. */
bool subject_check_abilities(unsigned abilities, Error *error);
