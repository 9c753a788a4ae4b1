/* The verifier refuses each kind of mistake that the fit could make. */
#include <criterion/criterion.h>
#include <string.h>

#include "arm/import/source.h"

typedef struct Scene {
    Character *character;
    SourceArm arm;
    int donor[ARM_FINGER_COUNT];
    ArmRig rig;
} Scene;

static Scene scene;

static void import_sample(void)
{
    Error error;
    Text notes = {0};
    scene.character = character_open("sample", NULL, &error);
    cr_assert(source_find(scene.character, (ImportOptions){0}, &scene.arm, &notes, &error));
    cr_assert(source_gather(&scene.character->skeleton, &scene.arm, &notes, &error));
    scene.rig = import_fit(&scene.arm, scene.donor, &notes);
    text_free(&notes);
    double worst_cm;
    cr_assert(import_verify(&scene.arm, scene.donor, &scene.rig, &worst_cm, &error));
}

static void expect_refusal(const char *cause)
{
    Error error;
    double worst_cm;
    cr_assert_not(import_verify(&scene.arm, scene.donor, &scene.rig, &worst_cm, &error));
    cr_expect_not_null(strstr(error.message, cause), "%s", error.message);
    source_free(&scene.arm);
    character_free(scene.character);
}

TestSuite(import_verify, .init = import_sample);

Test(import_verify, a_wrong_length)
{
    scene.rig.parts[ARM_WRIST].offset_cm.x += 0.05;
    expect_refusal("'lowerarm_r' to 'hand_r' is 26.000 cm in the model and 26.050");
}

Test(import_verify, a_knuckle_on_the_wrong_side)
{
    scene.rig.parts[arm_phalanx(ARM_RING, 0)].offset_cm.y *= -1;
    expect_refusal("to 'ring_01_r' is");
}

Test(import_verify, the_other_hand)
{
    scene.rig.side = ARM_LEFT;
    expect_refusal("mirror image");
}

Test(import_verify, a_box_too_thin)
{
    scene.rig.parts[arm_phalanx(ARM_INDEX, 1)].box.half_cm = vec3(1, 0.3, 0.3);
    expect_refusal("the geometry of 'index_02_r'");
}

Test(import_verify, a_box_too_thick)
{
    scene.rig.parts[ARM_FOREARM].box.half_cm.y *= 2;
    expect_refusal("the geometry of 'lowerarm_r'");
}
