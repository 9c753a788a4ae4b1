#include <criterion/criterion.h>

#include "base/memory.h"
#include "skin/character/bone_name.h"

Test(bone_name, reads_fingers_under_every_convention)
{
    static const struct {
        const char *name;
        HandSide side;
        Digit digit;
        Segment segment;
    } cases[] = {
        {"index_01_l", HAND_LEFT, DIGIT_INDEX},
        {"ring_04_leaf_r", HAND_RIGHT, DIGIT_RING, SEGMENT_TIP},
        {"pinky_metacarpal_r", HAND_RIGHT, DIGIT_LITTLE, SEGMENT_METACARPAL},
        {"mixamorig:LeftHandMiddle2", HAND_LEFT, DIGIT_MIDDLE},
        {"mixamoriglefthandring1", HAND_LEFT, DIGIT_RING},
        {"MIXAMORIG_RIGHTHANDTHUMB3", HAND_RIGHT, DIGIT_THUMB},
        {"DEF-f_pinky.01.L", HAND_LEFT, DIGIT_LITTLE},
        {"DEF-f_ring02R", HAND_RIGHT, DIGIT_RING},
        {"Left Little Intermediate", HAND_LEFT, DIGIT_LITTLE, SEGMENT_INTERMEDIATE},
        {"J_Bip_R_Index3", HAND_RIGHT, DIGIT_INDEX},
        {"CC_Base_L_Mid1", HAND_LEFT, DIGIT_MIDDLE},
        {"index-finger-phalanx-distal", HAND_SIDE_UNKNOWN, DIGIT_INDEX, SEGMENT_DISTAL},
        {"Thumb_Tip_L", HAND_LEFT, DIGIT_THUMB, SEGMENT_TIP},
        {"LittleGirl_RightHandIndex1", HAND_RIGHT, DIGIT_INDEX},
        {"Index.Middle", HAND_SIDE_UNKNOWN, DIGIT_INDEX, SEGMENT_INTERMEDIATE},
        {"finger_thumbs_proximal_L", HAND_LEFT, DIGIT_THUMB, SEGMENT_PROXIMAL},
        {"lit1.R", HAND_RIGHT, DIGIT_LITTLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BoneName name = bone_name_read(cases[i].name);
        cr_expect(name.side == cases[i].side && name.digit == cases[i].digit &&
                      name.segment == cases[i].segment && !name.is_wrist,
                  "%s", cases[i].name);
    }
    cr_expect_eq(bone_name_read("Bip01 L Finger21").finger_number, 2);
}

Test(bone_name, reads_wrists)
{
    static const char *const names[] = {"hand_l",       "DEF-hand.L", "Bip01 L Hand",
                                        "Left wrist",   "lHand",      "LittleGirl_LeftHand",
                                        "Target:Hand_L"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        BoneName name = bone_name_read(names[i]);
        cr_expect(name.is_wrist && name.side == HAND_LEFT, "%s", names[i]);
    }
}

Test(bone_name, is_not_fooled_by_lookalikes)
{
    static const char *const names[] = {
        "ik_hand_l", "CC_Base_L_IndexToe1", "Handle", "Spring", "earring_l",
        "Tail_Mid",  "index_01_half_l",     "",       NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        BoneName name = bone_name_read(names[i]);
        cr_expect(!name.is_wrist && name.digit == DIGIT_NONE, "case %zu", i);
    }
}

Test(bone_name, tells_props_and_helpers_from_the_hand)
{
    cr_expect(bone_name_read("handslot.l").is_foreign && !bone_name_read("handslot.l").is_wrist);
    cr_expect(bone_name_read("Wing_02_L").is_foreign);
    cr_expect(bone_name_read("finger_index_l_aux").is_helper);
    BoneName numbered = bone_name_read("Finger_01");
    cr_expect(numbered.says_finger && numbered.digit == DIGIT_NONE);
}
