/* What a bone's name, or its role in a VRM map, hints about its place above a hand. */
#pragma once

#include <stdbool.h>

typedef enum ArmPart { PART_UNKNOWN, PART_FOREARM, PART_UPPER_ARM, PART_TRUNK } ArmPart;

/* "Shoulder" is unknown, as rigs use it both for the collarbone and for the upper arm. So is a
 * twist bone or a helper. `name` may be NULL. */
ArmPart arm_part_named(const char *name);
/* "Clavicle" or "shoulder", but nothing that is worn there. */
bool arm_name_is_collarbone(const char *name);
/* Whether it has a control rig's mark, as "DEF-hand.L" and "HandIK" do. */
bool arm_name_is_control(const char *name);
