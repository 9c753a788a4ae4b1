/* The properties about a body, as the runner sees them: one for each claim in skin/checks/table.c,
 * and those of clips and staged poses. */
#pragma once

#include "config/config.h"
#include "harness/property.h"
#include "skin/faults/finding.h"

typedef struct SkinFixture SkinFixture;

typedef struct SkinInput {
    const char *kind; /* "body" or "pose" */
    char *path;
    uint64_t hash; /* content_hash of its bytes */
} SkinInput;

/* Reads the body and the poses. NULL on bad input; a body that cannot be judged, such as one with
 * no hands, opens and gives checks that say why. `bytes`, unless NULL, stand for its file. */
SkinFixture *skin_fixture_open(const char *body, const Text *bytes, const BodySettings *settings,
                               Error *error);
void skin_fixture_free(SkinFixture *skin);

/* The files that were read, and what the user should hear of them: number `index`, or NULL past
 * the last. The fixture owns both. */
const SkinInput *skin_fixture_input(const SkinFixture *skin, size_t index);
const char *skin_fixture_warning(const SkinFixture *skin, size_t index);

/* Appends a check for each property, with APPEND. The fixture must outlive them. With a NULL
 * fixture the checks only describe the properties, and must not be run. */
void skin_add_checks(const SkinFixture *skin, CheckList *list);

/* What they find in the poses and clips that ship. The fixture must outlive the findings. */
Findings skin_judge_shipped(const SkinFixture *skin);
