/* What a clip does with the fingers: how far it curls them, and which tracks never move. */
#pragma once

#include "skin/pose/motion.h"

typedef struct FingerTrack {
    int node;
    bool is_tip;
    double mean_deg, max_deg; /* from rest, over the clip */
    bool frozen;
} FingerTrack;

typedef struct ClipAudit {
    FingerTrack *tracks; /* one for each finger bone that the clip turns; free it */
    size_t track_count, frozen_count;
    double mean_deg, max_deg; /* over those tracks; 0 without any */
    int max_node;             /* or NO_NODE */
} ClipAudit;

/* Linear in the moments times the tracks. */
ClipAudit clip_audit(const Motion *motion, const Character *character);
/* Only which tracks are frozen. It plays no further than it takes the others to move. */
ClipAudit clip_audit_frozen(const Motion *motion, const Character *character);
