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

/* Reads an option that takes l or r; the side is unknown without it. */
bool args_side(const Args *args, const char *name, HandSide *side, Error *error);
