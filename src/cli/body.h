/* Opening a body as the config file and `body_options` ask. */
#pragma once

#include "cli/setup.h"
#include "os/file.h"

Character *open_character(const Args *args, const char *source, Error *error);
/* Also takes broken weights, which the caller must report; see BodyOptions. */
Character *open_character_to_mend(const Args *args, const char *source, Error *error);
/* Also takes a file with no skinned mesh. */
Character *open_skeleton(const Args *args, const char *source, Error *error);

/* Adds the files of --clip-from, or else those of the body's `clip_from`, and says whether they
 * may read outside their folders. */
bool read_clip_files(const Args *args, const char *source, PathList *files, bool *allow_outside,
                     Error *error);
/* The folder of --poses, or else of the body's `poses`, as a new string; or NULL. */
bool read_pose_folder(const Args *args, const char *source, char **folder, Error *error);
