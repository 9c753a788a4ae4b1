/* A user's solver in a process of its own, which speaks the protocol on stdin and stdout. */
#pragma once

#include "solver/subject.h"

/* Runs `command` through /bin/sh to learn what it offers, and stops it again: each worker starts
 * its own copy. Starting may take twice `timeout_s`. A solver that breaks down before it has said
 * what it offers gives a subject with a `start_failure`. NULL only if nothing can be started. */
Subject *subject_open_process(const char *command, const ArmRig *rig, double timeout_s,
                              Error *error);
