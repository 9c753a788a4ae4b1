/* Hands whose joints are all stored as siblings, as WebXR and hand tracking have them. */
#pragma once

#include "skin/body/skeleton.h"
#include "skin/character/hand_labels.h"

/* Hangs each such finger from its wrist, bone from bone. Linear in the nodes. */
void hand_siblings_chain(const Body *body, const HandLabel *labels, Skeleton *skeleton);
