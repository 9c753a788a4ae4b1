#include "base/memory.h"
#include "suites/skin/fixture.h"

_Static_assert((int)TRIAL_MAX_BATCH <= (int)LANE_COUNT, "a batch must fit in the lanes");

const Posed *skin_draw_pose_of(Trial *trial, const SkinFixture *skin, const PoseSet *set,
                               const HandPose **pose)
{
    *pose = &set->poses[trial_fixed_case(trial, "pose", set->names, (int)set->count)];
    posed_reset(skin->named, skin->character);
    hand_pose_apply(*pose, skin->named->local);
    posed_update(skin->named, skin->character);
    return skin->named;
}

/* Each angle so far, as a share of its range. */
typedef struct Drawn {
    double shares[TRIAL_MAX_DRAWS];
    size_t count;
} Drawn;

/* A crowd has more joints than a case has draws, so later joints repeat earlier ones. */
static double draw_angle_deg(Trial *trial, Drawn *drawn, JointAxis axis, AngleRange range)
{
    if (range.low_deg == range.high_deg)
        return range.low_deg;
    size_t number = drawn->count++;
    if (number >= TRIAL_MAX_DRAWS)
        return lerp(range.low_deg, range.high_deg, drawn->shares[number % TRIAL_MAX_DRAWS]);
    double angle_deg = trial_draw(trial, joint_axis_keys[axis], range.low_deg, range.high_deg);
    drawn->shares[number] = (angle_deg - range.low_deg) / (range.high_deg - range.low_deg);
    return angle_deg;
}

Posed *skin_draw_random_joints(Trial *trial, const SkinFixture *skin, bool only_hands)
{
    const Character *character = skin->character;
    Drawn drawn;
    drawn.count = 0;
    trial_draws_pose(trial);
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        if (only_hands && !character_hand_moves_node(character, joint->node)) {
            skin->random->local[joint->node] = character->skeleton.rest[joint->node];
            continue;
        }
        double angles_deg[AXIS_COUNT];
        trial_scope(trial, character->body->nodes[joint->node].name);
        for (JointAxis axis = AXIS_FLEX; axis < AXIS_COUNT; axis++)
            angles_deg[axis] = draw_angle_deg(trial, &drawn, axis, joint->ranges[axis]);
        skin->random->local[joint->node].rotation =
            joint_rotation(&character->skeleton, joint, angles_deg);
    }
    trial_scope(trial, NULL);
    return skin->random;
}

static void batch_open(SkinBatch *batch, const SkinFixture *skin, bool only_hands)
{
    LaneMesh mesh = sweep_mesh(skin->sweep, skin->character);
    /* Travel reads no edges, and strain no other vertices. */
    *(only_hands ? &mesh.edge_count : &mesh.vertex_count) = 0;
    skin_fixture_drop_lanes(skin);
    batch->only_hands = only_hands;
    batch->lanes = lanes_new(&mesh, batch->kernel);
    for (int lane = 0; lane < LANE_COUNT && !batch->palettes[lane]; lane++)
        batch->palettes[lane] =
            memory_copy(skin->random->palette, mesh.body->binding_count, sizeof(Affine));
}

Lanes *skin_draw_random_poses(Trial *const *trials, int count, const SkinFixture *skin,
                              bool only_hands)
{
    SkinBatch *batch = skin->batch;
    if (!batch->lanes || batch->only_hands != only_hands)
        batch_open(batch, skin, only_hands);
    for (int lane = 0; lane < count; lane++) {
        Posed posed = *skin_draw_random_joints(trials[lane], skin, only_hands);
        posed.palette = batch->palettes[lane];
        sweep_update_joints(skin->sweep, skin->character, &posed);
        lanes_set_pose(batch->lanes, lane, posed.palette);
    }
    return batch->lanes;
}
