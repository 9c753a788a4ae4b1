/* Pose files fitted to a character, and made from one. */
#pragma once

#include "formats/pose_file.h"
#include "skin/pose/pose.h"

/* For each node, the bone of `file` that names it, or NULL, as a new array. `file` may be NULL. A
 * name matches as it is, or as Godot or three.js spell it. O(n log n). */
const NamedRotation **pose_file_match(const PoseFile *file, const Body *body);

/* Fits the pose rest-relative: the body's rest × (canonical rest⁻¹ × pose). With a NULL
 * `canonical`, and for a bone that it lacks, the rotation is applied as it is. */
void pose_file_fit(const PoseFile *file, const PoseFile *canonical, const Character *character,
                   HandPose *pose);

/* Whether `name` means a finger that the hands have, yet none of its nodes is marked in `moved`. */
bool names_unmoved_finger(const char *name, const HandList *hands, const uint8_t *moved);

/* What the user should hear of that fit, as a new string; or NULL. */
char *pose_file_warning(const PoseFile *file, const PoseFile *canonical, const HandPose *pose);

/* Adds the finger bones of that side's hands, or with HAND_SIDE_UNKNOWN of all, as `local` turns
 * them. The rotations are for the skeleton of `canonical`, so that pose_file_fit gives them back;
 * with NULL they are the character's own. `file` starts as {0}, and stays sorted. */
void harvest_fingers(const Character *character, const Transform *local, HandSide side,
                     const PoseFile *canonical, PoseFile *file);

/* Adds a pose file of the body's own local rotations, to be applied directly. */
void hand_pose_add_file(const Body *body, const HandPose *pose, Text *text);
