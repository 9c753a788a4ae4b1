/* A proof in words, and its witness as a pose file. */
#pragma once

#include "skin/proof/prove.h"

/* These add whole lines: what was checked and any witness; and the ranges that it holds for. */
void proof_add_report(const Character *character, const Proof *proof, Text *text);
void proof_add_ranges(const Character *character, Text *text);

/* Appends a pose file of node-local rotations, to be applied directly. */
void witness_add_pose_file(const Character *character, const Witness *witness, Text *bytes);
