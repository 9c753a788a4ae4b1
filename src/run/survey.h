/* A starting config, from the models, clips, pose folders and rigs under the current folder. */
#pragma once

#include "base/json.h"
#include "os/file.h"

#define PROP_REASON "has no skinned mesh"

/* The config's JSON, or NULL when there is nothing to check. `left_out` gets a line for each thing
 * that was passed over, with the reason. */
cJSON *survey_project(PathList *left_out);
