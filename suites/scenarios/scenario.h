/* A scenario plays one fixed story on the built-in core, judges its numbers with the suite's own
 * kinematics, and draws it. It prints nothing and writes no file. */
#pragma once

#include "picture/arm_picture.h"

typedef struct ScenarioCheck {
    const char *name, *claim, *unit;
    double measured, limit;
    bool at_least;       /* otherwise the limit is the most */
    bool passed;         /* never for NaN */
    const char *skipped; /* why it does not apply to this rig, or NULL */
} ScenarioCheck;

typedef struct ScenarioPicture {
    char name[48]; /* of its file */
    Text png;
} ScenarioPicture;

/* Starts as {0}. */
typedef struct Scenario {
    ScenarioCheck *checks;
    size_t check_count;
    ScenarioPicture *pictures;
    size_t picture_count;
} Scenario;

void scenario_showcase(Scenario *scenario, const ArmRig *rig);
void scenario_jack(Scenario *scenario, const ArmRig *rig);
void scenario_character(Scenario *scenario, const ArmRig *rig);
void scenario_free(Scenario *scenario);

/* The rest is for writing scenarios. */

enum { SCENARIO_VIEW_PX = 560 };

/* What rounding may leave, in centimetres or degrees. */
#define SCENARIO_EXACT 1e-9

void scenario_at_most(Scenario *scenario, const char *name, const char *claim, double measured,
                      double limit, const char *unit);
void scenario_at_least(Scenario *scenario, const char *name, const char *claim, double measured,
                       double limit, const char *unit);

/* Frees the image. */
void scenario_keep(Scenario *scenario, const char *name, Image image);

/* In the shape of the rig's screen. */
Image scenario_first_person(const Scene *scene, int width_px);
