/* Opening a body as the config file and `body_options` ask. */
#pragma once

#include "cli/setup.h"

/* They live as long as `args`, which keeps the config from the first call on. */
bool read_body_settings(const Args *args, const char *source, BodySettings *settings, Error *error);

Character *open_character(const Args *args, const char *source, Error *error);
/* Also takes broken weights, which the caller must report; see BodyOptions. */
Character *open_character_to_mend(const Args *args, const char *source, Error *error);
/* Also takes a file with no skinned mesh. */
Character *open_skeleton(const Args *args, const char *source, Error *error);
/* Also takes a file that has only meshes with no skin. */
Character *open_scenery(const Args *args, const char *source, Error *error);

/* A hand map is checked against a body long after its file was read. If the error is a hand map's,
 * this adds the file and the line that it came from. */
void hand_map_error_locate(const Command *command, const Args *args, Error *error);

/* Reads an option that takes l or r; the side is unknown without it. */
bool args_side(const Args *args, const char *name, HandSide *side, Error *error);
