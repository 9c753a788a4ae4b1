/* Pose files made from a body: its finger rests, or its fingers at a moment of a clip. */
#pragma once

#include "skin/pose/pose_file.h"

/* Adds the finger bones of that side's hands, or with HAND_SIDE_UNKNOWN of all, as `local` turns
 * them. The rotations are for the skeleton of `canonical`, so that pose_file_fit gives them back;
 * with NULL they are the character's own. `file` starts as {0}, and stays sorted. */
void harvest_fingers(const Character *character, const Transform *local, HandSide side,
                     const PoseFile *canonical, PoseFile *file);

/* The file's text, one bone a line, as a new string. */
char *pose_file_text(const PoseFile *file);
/* The node's key in a pose file, as a new string. A key cannot come twice, so a name's later
 * bearers are numbered as Godot numbers them. */
char *pose_bone_name(const Body *body, int node);
