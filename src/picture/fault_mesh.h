/* One mesh of a fault's turntable, with its colours and its skeleton. */
#pragma once

#include "picture/fault_view.h"

/* `character` is the view's own, or its repaired one. The table has its frames and its bone. */
void fault_add_mesh(const FaultView *view, const Character *character, const Excerpt *excerpt,
                    const Poser *poser, Turntable *table);
