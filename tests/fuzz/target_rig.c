/* A rig file: read, written back, and used for a reach. */
#include "arm/kinematics.h"
#include "arm/reach.h"
#include "base/memory.h"
#include "tests/fuzz/fuzz.h"

static bool run(const void *bytes, size_t count, Error *error)
{
    ArmRig rig, again;
    if (!arm_rig_read(fuzz_file(bytes, count), &rig, NULL, error))
        return false;
    cJSON *json = arm_rig_to_json(&rig);
    fuzz_require(arm_rig_from_json(json, &again, error), "a written rig can be read");
    cJSON_Delete(json);

    ReachRequest request = {(ArmEffector)(count % 3), {40, -10, 15}, count % 2, {0, 0, 0, 1}};
    ReachResult result = arm_reach(&rig, &request);
    fuzz_require(isfinite(result.error_cm), "a reach ends at a finite distance");
    ArmPlacement placement;
    arm_place(&rig, &result.pose, &placement);
    for (int part = 0; part < ARM_PART_COUNT; part++)
        fuzz_require(vec3_is_finite(placement.parts[part].origin_cm), "parts are at finite places");
    return true;
}

static void add_seeds(SeedList *seeds)
{
    ArmRig rig = arm_rig_default();
    cJSON *json = arm_rig_to_json(&rig);
    json_add_text(APPEND(seeds->items, seeds->count), json, JSON_COMPACT);
    cJSON_Delete(json);
}

const FuzzTarget fuzz_rig = {"rig", run, add_seeds};
