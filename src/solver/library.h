/* A solver in a shared library, written against rigproof/subject.h, as a subject. */
#pragma once

#include "solver/subject.h"

/* Reads the library's declaration in a child process: the caller's own process never loads it,
 * until it calls `prepare`. A bare name is a file in the current folder.
 *
 * Gives NULL for a file that is missing, is no library or declares something wrong. A library that
 * crashes, exits or takes over `timeout_s` to start gives a subject with a `start_failure`. */
Subject *subject_open_library(const char *path, const ArmRig *rig, double timeout_s, Error *error);
