/* What a bone's name says about its place in a hand, under any of the usual conventions. */
#pragma once

#include <stdbool.h>

typedef enum HandSide { HAND_SIDE_UNKNOWN, HAND_LEFT, HAND_RIGHT } HandSide;

typedef enum Digit {
    DIGIT_NONE = -1,
    DIGIT_THUMB,
    DIGIT_INDEX,
    DIGIT_MIDDLE,
    DIGIT_RING,
    DIGIT_LITTLE,
    DIGIT_COUNT,
} Digit;

/* In order from the wrist outward. */
typedef enum Segment {
    SEGMENT_UNKNOWN,
    SEGMENT_METACARPAL,
    SEGMENT_PROXIMAL,
    SEGMENT_INTERMEDIATE,
    SEGMENT_DISTAL,
    SEGMENT_TIP,
} Segment;

typedef struct BoneName {
    HandSide side;
    bool is_wrist;
    Digit digit;
    Segment segment;
    /* The finger is known only by this figure, as in "Finger21"; else -1. Rigs count from 0 or 1,
     * and some count a finger's bones so, which leaves it a hint. */
    int finger_number;
    int place;        /* 1 more than the number after the digit, so 1 in "thumb0"; or 0 */
    bool says_finger; /* though perhaps not which */
    bool is_helper;   /* a control, a marker or a corrective bone */
    bool is_foreign;  /* a foot, a wing, hair or a prop */
} BoneName;

/* Ignores letter case, separators, prefixes and suffixes. Toes, controls and corrective bones are
 * neither wrists nor fingers. `name` may be NULL. */
BoneName bone_name_read(const char *name);

/* Whether a user's pattern is that very name, or a glob that fits it. */
bool bone_name_matches(const char *name, const char *pattern);

/* "thumb" to "little". */
const char *digit_name(Digit digit);
/* "l" or "r", and "left" or "right". */
const char *hand_side_letter(HandSide side);
const char *hand_side_name(HandSide side);
