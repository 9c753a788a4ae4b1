#include <criterion/criterion.h>

#include "picture/arm_picture.h"

enum { WIDTH = 192, HEIGHT = 108 };

typedef struct Patch {
    int count;
    double x, y; /* its middle */
} Patch;

typedef bool Hue(int r, int g, int b);

static bool is_thumb(int r, int g, int b)
{
    return r > 90 && 10 * g > 6 * r && 4 * g < 3 * r && 3 * b < r;
}

static bool is_limb(int r, int g, int b)
{
    return b > g && 10 * r < 7 * b;
}

static bool is_miss(int r, int g, int b)
{
    return r > 200 && g < 60 && b < 60;
}

static Patch patch_of(const Scene *scene, ArmViewpoint viewpoint, Hue *hue)
{
    Image image = arm_picture(scene, &(ArmShot){viewpoint, WIDTH, HEIGHT});
    Patch patch = {0};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            const uint8_t *pixel = image.pixels[y * WIDTH + x];
            if (hue(pixel[0], pixel[1], pixel[2]))
                patch = (Patch){patch.count + 1, patch.x + x, patch.y + y};
        }
    image_free(&image);
    return (Patch){patch.count, patch.x / patch.count, patch.y / patch.count};
}

static ArmController pointing_arm(ArmSide side)
{
    ArmRig rig = arm_rig_default();
    rig.side = side;
    ArmMount mount = arm_mount_default(&rig);
    ArmController arm = arm_controller(&rig, &mount);
    arm_controller_set_pose(&arm, ARM_POSE_POINT);
    arm_controller_settle(&arm);
    return arm;
}

/* Hold up your right hand: its thumb is on the left of its back, and on the right of its palm. */
Test(arm_picture, draws_each_arm_with_its_own_handedness)
{
    for (int side = ARM_RIGHT; side <= ARM_LEFT; side++) {
        double sign = side == ARM_RIGHT ? 1 : -1;
        ArmController arm = pointing_arm((ArmSide)side);
        Staging staging;
        stage_arm(&staging, &arm, NULL);
        const Scene *scene = &staging.scene;
        cr_expect_gt(sign * (patch_of(scene, ARM_FROM_EYE, is_limb).x - WIDTH / 2.0), 10);
        cr_expect_gt(sign * (patch_of(scene, ARM_FROM_PALM, is_thumb).x - WIDTH / 2.0), 5);
        cr_expect_lt(sign * (patch_of(scene, ARM_FROM_BACK, is_thumb).x - WIDTH / 2.0), -5);
        cr_expect_lt(sign * (patch_of(scene, ARM_FROM_INSIDE, is_thumb).x - WIDTH / 2.0), -20);
    }
}

Test(arm_picture, shrinking_toward_the_eye_keeps_the_picture_and_clears_a_wall)
{
    ArmController arm = pointing_arm(ARM_RIGHT);
    Staging staging;
    stage_arm(&staging, &arm, NULL);
    int shrunk = patch_of(&staging.scene, ARM_FROM_EYE, is_thumb).count;
    cr_assert_gt(shrunk, 10);
    staging.scene.wall = &(SceneWall){{39, 0, 0}, {-1, 0, 0}};
    cr_expect_float_eq(patch_of(&staging.scene, ARM_FROM_EYE, is_thumb).count, shrunk, 8);
    staging.eye.depth_scale = 1;
    cr_expect_eq(patch_of(&staging.scene, ARM_FROM_EYE, is_thumb).count, 0);
    staging.scene.wall = NULL;
    cr_expect_float_eq(patch_of(&staging.scene, ARM_FROM_EYE, is_thumb).count, shrunk, 8);
}

Test(arm_picture, marks_a_miss_and_only_a_miss)
{
    ArmRig rig = arm_rig_default();
    ReachRequest target = {ARM_FINGERTIP, {78.64, 0, 0}};
    Scene scene = {&rig, .target = &target};
    cr_expect_eq(patch_of(&scene, ARM_FROM_OUTSIDE, is_miss).count, 0);
    target.target_cm.z = 40;
    Patch miss = patch_of(&scene, ARM_FROM_OUTSIDE, is_miss);
    Patch arm = patch_of(&scene, ARM_FROM_OUTSIDE, is_limb);
    cr_expect_gt(miss.count, 60);
    cr_expect(miss.x > arm.x + 40 && miss.y < arm.y - 20);
}

Test(arm_picture, draws_what_it_can_of_a_wild_answer)
{
    ArmRig rig = arm_rig_default();
    ReachRequest target = {ARM_FINGERTIP, {1e12, 0, 0}, true, {NAN, 0, 0, 0}};
    Scene scene = {&rig, .target = &target};
    cr_expect_gt(patch_of(&scene, ARM_FROM_OUTSIDE, is_limb).count, 20);
    target.target_cm.x = NAN;
    cr_expect_gt(patch_of(&scene, ARM_FROM_OUTSIDE, is_limb).count, 200);

    target.target_cm.x = 60;
    scene.pose.shoulder_yaw_deg = NAN;
    cr_expect_gt(patch_of(&scene, ARM_FROM_OUTSIDE, is_miss).count, 10);
    for (int viewpoint = 0; viewpoint < ARM_VIEWPOINT_COUNT; viewpoint++)
        if (viewpoint != ARM_FROM_EYE)
            cr_expect_eq(patch_of(&scene, (ArmViewpoint)viewpoint, is_limb).count, 0);
}
