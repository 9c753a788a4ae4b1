/* Plays a clip through the checks of skin.clips, for its worst moment and its first warning. */
#pragma once

#include "skin/checks/table.h"

typedef struct ScanRequest {
    Inspector *inspector;
    Playback playback;
    size_t first_frame, end_frame; /* the moments from the one up to the other; at least one */
    bool ignores_warnings;
    bool is_exhaustive; /* the reference: it skins and inspects all the mesh at every moment */
    Findings *notes;    /* if not NULL, gathers what each moment finds */
} ScanRequest;

typedef struct ClipScan {
    double worst;    /* as skin_inspect_all measures; 0 if under 0.5% of the limit throughout */
    double worst_s;  /* the first moment that measures it */
    double warned_s; /* the first that has a warning, or NaN */
} ClipScan;

ClipScan clip_scan(const ScanRequest *request);
/* That of both their moments. */
ClipScan clip_scan_join(ClipScan earlier, ClipScan later);

/* Poses and skins one moment as a scan judges it, which is without harmless scale. */
void clip_scan_pose(Inspector *inspector, const Playback *playback, double time_s, Posed *posed);
