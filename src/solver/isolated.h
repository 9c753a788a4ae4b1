/* A subject that the planning process may ask for reaches too, as it does to measure a waiver.
 *
 * A worker, which prepares it, asks directly. Any other process asks through a child of its own, so
 * that it never loads a user's library, and outlives a crash or a hang. */
#pragma once

#include "solver/subject.h"

extern const WorkerRole isolated_role;

/* It borrows `inner`. */
Subject *subject_open_isolated(Subject *inner, double timeout_s);
/* Ends that child, if there is one. */
void subject_isolated_stop(Subject *subject);
