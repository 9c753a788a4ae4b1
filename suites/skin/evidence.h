/* What a failure shows: its place, what is to blame, the repair command and, if the trial is
 * illustrating, pictures and a model. All do nothing unless a failed trial is being explained. */
#pragma once

#include "suites/skin/fixture.h"

/* Which faults of a pose a property is about, as bits. */
typedef enum EvidenceKind {
    EVIDENCE_TEARS = 1,
    EVIDENCE_SEAMS = 2,
    EVIDENCE_PATCHES = 4,
    EVIDENCE_FLUNG = 8,
    EVIDENCE_SURFACE = EVIDENCE_TEARS | EVIDENCE_SEAMS | EVIDENCE_PATCHES,
} EvidenceKind;

/* Reads only the `local` of `posed`. */
void evidence_of_pose(Trial *trial, const SkinFixture *skin, const Posed *posed, unsigned kinds);
/* For a property that gives its own blame and fix. The first vertex is the worst. They are
 * shown in `posed`, or for NULL in a fist. */
void evidence_of_vertices(Trial *trial, const SkinFixture *skin, const Posed *posed,
                          const uint32_t *vertices, size_t count);
/* For a hand that fails as a whole. */
void evidence_of_hand(Trial *trial, const SkinFixture *skin, const Hand *hand);

/* For a case that passed: each hand in clay and as a heat map, small, and its edges' lengths. */
void evidence_of_sound_pose(Trial *trial, const SkinFixture *skin, const Posed *posed);
