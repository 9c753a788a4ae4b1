/* Says of a symptom what is to blame, and what to do. symptom_split.c says where it lies. */
#pragma once

#include "skin/faults/symptom.h"

/* Appends one with what the rule alone tells. */
Symptom *symptom_begin(const Finding *finding, Symptoms *symptoms);
/* A new string, for a symptom that holds `extent` of the finding's vertices or bones. */
char *symptom_message(const Finding *finding, int64_t extent);
void symptom_add_bone(const Body *body, int node, Symptom *symptom);
/* Says at which target it shows, and whether the solver is to blame. */
void symptom_blame_reach(const Reaching *reach, Symptom *symptom);
/* Gives it its message and bones, and another cause if weights are not at fault. It has as many
 * `vertices` as its extent, and `worst` are those of its worst fault. */
void symptom_blame_vertices(const Character *character, const Finding *finding,
                            const uint32_t *vertices, Edge worst, Symptom *symptom);
