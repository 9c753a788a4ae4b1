/* What the skin commands share: posing a body as the options ask. */
#pragma once

#include "cli/audit.h"
#include "cli/pose_files.h"
#include "skin/pose/motion.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

/* The group that holds --pose and the other ways to give a pose. */
extern const Option posing_options[];

/* For the first, not even a skin is needed. */
typedef enum PosingNeed { POSING_ANY_MESH, POSING_OPTIONAL, POSING_REQUIRED } PosingNeed;

typedef struct Posing {
    Character *character; /* of two operands, the second */
    HandPose pose;        /* has no name unless --pose was given */
    Posed *posed;         /* of two operands, only its vertices and palette are the first one's */
    bool joints_unknown;  /* the two are not bound alike, so the palette is not the first one's */
    char *pose_cannot_tell;

    ClipLibrary clips;
    Motion motion; /* has no source unless --clip was given */
    double time_s; /* the clip's first frame, unless --time was given */
} Posing;

/* From the operands `BODY` with the posing options, or `POSED ORIGINAL`. Prints warnings. On
 * failure there is nothing to free. */
bool posing_open(const Args *args, PosingNeed need, Posing *posing, Error *error);
void posing_free(Posing *posing);

/* Makes that command's checks in the pose; in a clip with no --time, at their worst moment. */
Audit posing_audit(const Args *args, const char *command, Posing *posing);
/* The same with checks that play a whole clip themselves, unless --time is given. */
Audit posing_audit_whole(const Args *args, const char *command, Posing *posing);

/* False, with a message, when a pose was asked for and moves no bone. Warns of lesser misfits. */
bool pose_took_hold(const Posing *posing);
