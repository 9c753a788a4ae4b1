/* Baking: a pose becomes the default pose of a copy of the body's file. The mesh and its inverse
 * binds stay, so the copy at rest is the original in that pose. Linear in the file. */
#pragma once

#include "formats/gltf/rewrite.h"
#include "skin/pose/pose.h"

/* Writes the pose into `writer`, which gltf_rewrite_begin made of the character's document. Joints
 * that the file stores as siblings also get the translations that their chain gives them. */
bool bake_pose(const Character *character, const HandPose *pose, GltfWriter *writer, Error *error);
/* Appends the baked copy to `glb`, for body_load_bytes. */
bool bake_glb(const Character *character, const HandPose *pose, Text *glb, Error *error);
