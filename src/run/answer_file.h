/* A file of answers to the requests of `arm cases`, as a subject. */
#pragma once

#include "config/config.h"
#include "harness/property.h"
#include "suites/arm/suite.h"

/* Reads `config->answers`, and refuses it unless it answers exactly the requests that `config` and
 * `rig` make. `hash` gets the hash of the file's bytes. */
Subject *answer_file_open(const Config *config, const ArmRig *rig, uint64_t *hash, Error *error);
/* Makes an arm check, whose fixture has that subject, take each case's answers from the file. */
void answer_file_bind(Check *check);
/* Adds the answers to its recorded reaches; see answer_record.h. */
void answer_file_record(const ArmFixture *arm, cJSON *record);
