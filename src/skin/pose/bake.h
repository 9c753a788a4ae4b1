/* Baking: a pose becomes the default pose of a copy of the body's file. The mesh and its inverse
 * binds stay, so the copy at rest is the original in that pose. Linear in the file. */
#pragma once

#include "skin/pose/pose.h"

/* Appends the file that is to lie at `path`, as model_write does. Joints that the file stores as
 * siblings also get the translations that their chain gives them. */
bool bake_pose(const Character *character, const HandPose *pose, const char *path, Text *file,
               Error *error);
