/* What `replay --out` and `--png` write. */
#pragma once

#include "cli/command.h"
#include "harness/property.h"
#include "os/file.h"
#include "report/report.h"

/* Adds the path of each file that it writes to `saved`. */
bool replay_save_files(const Args *args, const Property *property, const Explanation *explanation,
                       PathList *saved, Error *error);
