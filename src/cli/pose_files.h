/* What the commands that read and write pose files share. */
#pragma once

#include "cli/body.h"
#include "skin/pose/motion.h"
#include "skin/pose/pose_file.h"

/* The groups that hold --canonical and --direct, and --clip-from. */
extern const Option canonical_options[], clip_source_options[];

/* The canonical rest that the options choose for a pose file. Empty when there is none. */
bool read_canonical(const Args *args, const char *pose_path, PoseFile *canonical, Error *error);
/* Checks the options about the pose `name`, which is NULL, built in, or a file. */
bool check_pose_name(const Args *args, const char *name, Error *error);
/* Fits a built-in pose or a pose file, and prints warnings. */
bool fit_pose(const Args *args, const char *name, const Character *character, HandPose *pose,
              Error *error);

/* Where clips come from: the file of --clip-from, or else the body and its `clip_from` files. */
typedef struct ClipLibrary {
    ClipSource *sources;
    size_t count;
} ClipLibrary;

/* Free it even after a failure. */
bool clip_library_open(const Args *args, const Character *character, ClipLibrary *library,
                       Error *error);
void clip_library_free(ClipLibrary *library);
/* Opens the clip in the one file that has it, and prints warnings. */
bool clip_library_play(const ClipLibrary *library, const Character *character, const char *name,
                       Motion *motion, Error *error);
void warn_of_clip_source(const ClipSource *source, const Character *character);
/* --time, or else the clip's first frame. Warns of a time past its end. */
bool read_clip_time(const Args *args, const Motion *motion, double *time_s, Error *error);

/* Writes a pose file, and says so. */
Exit write_pose_file(const Args *args, const PoseFile *file, const char *path, Error *error);
/* Says that the character has no fingers, unless it has. */
bool has_fingers_or_complain(const Character *character);
