/* What a folder of models holds, with the folders below it. */
#pragma once

#include "os/file.h"

/* As folder_list, but it descends, through links too, and enters each folder once. It leaves out
 * hidden folders, our own reports, and links that lead back up. Every path starts with `folder`. */
bool model_folder_list(const char *folder, const char *const *suffixes, PathList *list,
                       Error *error);
/* The same, less the files that must be converted before they can be read. */
bool model_folder_list_readable(const char *folder, const char *const *suffixes, PathList *list,
                                Error *error);
