/* The frames in which a fault is shown: from rest to its pose, or through its clip. */
#pragma once

#include "picture/fault_view.h"

typedef struct FaultFrames {
    const FaultView *view;
    const Turntable *table;
} FaultFrames;

/* Fills in the table's frames but for their centres. The poser borrows `frames`. */
Poser fault_frames(const FaultView *view, Turntable *table, FaultFrames *frames);
