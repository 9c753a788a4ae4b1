/* What the commands that write a posed body to a file share. */
#pragma once

#include "cli/posing.h"

/* Reads --hand; the side is unknown without it. */
bool args_hand(const Args *args, HandSide *side, Error *error);
/* For a changed copy of a model: before the work, and after it. */
bool check_model_output(const Args *args, const char *path, Error *error);
bool write_model(const Args *args, const Body *body, const Text *glb, const char *path,
                 Error *error);

typedef struct Fact {
    const char *key;
    size_t count;
    const char *text; /* in place of the count */
} Fact;

/* With --json, tells of a file that was written; else gives false. `facts` ends in {0}. */
bool say_file_as_json(const Args *args, const char *path, const Fact *facts);
/* False, with a message, when a pose was asked for and moves no bone. Warns of lesser misfits. */
bool pose_took_hold(const Posing *posing);
