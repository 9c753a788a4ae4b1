/* A rig from a model: a skinned skeleton or a hierarchy of rigid parts.
 *
 * source.c finds the arm in the model, fit.c makes a rig of it, and verify.c holds the rig, as read
 * back from the file's text, against the model. Linear in the model's nodes and vertices. */
#pragma once

#include "arm/rig.h"
#include "skin/character/character.h"

/* {0} is the default. */
typedef struct ImportOptions {
    HandSide side;  /* unknown takes the right arm, or else the left */
    double unit_cm; /* the length of the file's unit; 0 takes metres, unless that is absurd */
} ImportOptions;

typedef struct Imported {
    ArmRig rig; /* as read back */
    Text file;  /* the rig file's text */
    bool is_skinned;
    const char *bones[ARM_PART_COUNT]; /* the character's own names; NULL for a stand-in */
    Text notes;                        /* a line for each thing that was assumed or changed */
    double worst_cm;                   /* the most that a distance differs from the model's */
} Imported;

/* Errors start with the model's path. Free `imported` even after a failure. */
bool import_arm(const Character *character, ImportOptions options, Imported *imported,
                Error *error);
void imported_free(Imported *imported);
