#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include "skin/pose/posed.h"
#include "tests/unit/skin/character/sample_body.h"

/* The figure, with a constraint on the head, which is no joint. */
static Character *with_constraint(ConstraintKind kind, const char *source, Vec3 axis, double weight)
{
    Error error;
    Body *body = sample_body_or_fail("sample:figure");
    *APPEND(body->model->constraints, body->model->constraint_count) = (NodeConstraint){
        body_find_node(body, "head"), body_find_node(body, source), kind, axis, weight};
    Character *character = character_of_body(body, NULL, &error);
    cr_assert_eq(character->constraints.count, 1);
    return character;
}

static void expect_within_bound(Character *character)
{
    const Joint *bound = &character->constraints.items->bound;
    Posed *posed = posed_new(character);
    Random random = {1};
    double angles_deg[AXIS_COUNT], most_deg = 0;
    for (int pose = 0; pose < 500; pose++) {
        FOR_EACH (const Joint, joint, character->joints, character->joint_count) {
            for (int axis = 0; axis < AXIS_COUNT; axis++)
                angles_deg[axis] = random_below(&random, 2) ? joint->ranges[axis].low_deg
                                                            : joint->ranges[axis].high_deg;
            posed->local[joint->node].rotation =
                joint_rotation(&character->skeleton, joint, angles_deg);
        }
        posed_update_joints(posed, character);
        joint_angles(&character->skeleton, bound, posed->local[bound->node].rotation, angles_deg);
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            cr_assert_leq(fabs(angles_deg[axis]), bound->ranges[axis].high_deg + 1e-6);
            most_deg = fmax(most_deg, fabs(angles_deg[axis]));
        }
    }
    cr_expect_gt(most_deg, 1);
    posed_free(posed);
    character_free(character);
}

Test(constraints, no_pose_in_range_turns_a_bone_past_the_bound_that_the_proof_uses)
{
    static const char *const sources[] = {"hand_l", "lowerarm_r", "thumb_01_l"};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (int axis = 0; axis < 3; axis++)
            expect_within_bound(with_constraint(CONSTRAINT_ROLL, sources[i],
                                                vec3(axis == 0, axis == 1, axis == 2), 1));
        expect_within_bound(with_constraint(CONSTRAINT_ROTATION, sources[i], vec3(0, 0, 0), 0.7));
        expect_within_bound(with_constraint(CONSTRAINT_AIM, sources[i], vec3(0, 0, 0), 0.5));
    }
}
