#include "base/memory.h"
#include "skin/character/character.h"

/* Of constraints whose sources are constrained in turn. */
enum { MOST_DEPTH = 8 };

/* The frame of the node's rest rotation, in the world. */
static Affine unturned_frame(const Skeleton *skeleton, const Transform *local, int node)
{
    Affine world =
        affine_from_parts(local[node].translation, skeleton->rest[node].rotation, vec3(1, 1, 1));
    while ((node = skeleton->parent[node]) != NO_NODE) {
        Affine own = transform_to_affine(&local[node]);
        world = affine_mul(&own, &world);
    }
    return world;
}

static Vec3 toward_source(const Skeleton *skeleton, const Transform *local,
                          const NodeConstraint *stored)
{
    Affine frame = unturned_frame(skeleton, local, stored->node), inverse = affine_inverse(&frame);
    Vec3 source_cm = unturned_frame(skeleton, local, stored->source).origin;
    return vec3_unit_or(affine_point(&inverse, source_cm), vec3(0, 1, 0));
}

static bool was_hung(const Character *character, int node)
{
    return character->skeleton.parent[node] != character->body->nodes[node].parent;
}

static bool is_obeyed(const Character *character, const NodeConstraint *stored)
{
    return character_joint_at(character, stored->node) ||
           (was_hung(character, stored->node) && stored->kind != CONSTRAINT_AIM &&
            stored->source == character->skeleton.parent[stored->node]);
}

static Constraint constraint_of(const Character *character, NodeConstraint stored)
{
    const Skeleton *skeleton = &character->skeleton;
    const Transform *rest = character->body->rest_local;
    Quat to_own = quat_mul(quat_inverse(rest[stored.node].rotation), rest[stored.source].rotation);
    Vec3 aim = stored.kind == CONSTRAINT_AIM ? toward_source(skeleton, skeleton->rest, &stored)
                                             : vec3(0, 0, 0);
    /* Hung from the limb that it aims along, it has only that limb's twist to undo. */
    if (stored.kind == CONSTRAINT_AIM && was_hung(character, stored.node)) {
        stored =
            (NodeConstraint){stored.node, skeleton->parent[stored.node], CONSTRAINT_ROLL, aim, -1};
        to_own = quat_inverse(skeleton->rest[stored.node].rotation);
    }
    Vec3 twist = stored.kind == CONSTRAINT_ROLL ? stored.roll_axis : vec3(0, 0, 1);
    Vec3 flex = vec3_any_square(twist);
    return (Constraint){stored, to_own, aim,
                        .bound = {stored.node, .axes = {flex, vec3_cross(twist, flex), twist}}};
}

Constraints constraints_of(const Character *character)
{
    const Model *model = character->body->model;
    Constraints constraints = {0};
    bool *waits = NEW(bool, model->node_count);
    FOR_EACH (const NodeConstraint, stored, model->constraints, model->constraint_count)
        waits[stored->node] = !is_obeyed(character, stored);
    for (int depth = 0; depth < MOST_DEPTH; depth++) {
        FOR_EACH (const NodeConstraint, stored, model->constraints, model->constraint_count) {
            if (!waits[stored->node] || waits[stored->source])
                continue;
            *APPEND(constraints.items, constraints.count) = constraint_of(character, *stored);
            waits[stored->node] = false;
        }
    }
    free(waits);
    return constraints;
}

static double farthest_deg(const Joint *joint, JointAxis axis)
{
    return fmax(-joint->ranges[axis].low_deg, joint->ranges[axis].high_deg);
}

static double swing_deg(const Joint *joint)
{
    return hypot(farthest_deg(joint, AXIS_FLEX), farthest_deg(joint, AXIS_SPREAD));
}

/* Reading a turn about an axis that is α off the bone is like reading, about the bone, a turn that
 * differs by up to 2α. A twist changes 1 / cos(swing / 2) times as fast as its turn. */
static double most_roll_deg(const Constraint *constraint, const Joint *source)
{
    Vec3 bone = quat_rotate(constraint->to_own, source->axes[AXIS_TWIST]);
    double off_deg = degrees(vec3_angle_rad(bone, constraint->stored.roll_axis));
    double differs_deg = 2 * fmin(off_deg, 180 - off_deg);
    double swung_deg = swing_deg(source) + differs_deg;
    return farthest_deg(source, AXIS_TWIST) +
           fmin(swing_deg(source),
                swung_deg < 180 ? differs_deg / cos(radians(swung_deg / 2)) : INFINITY);
}

/* Whether a joint moves the one node, and not the pivot and frame of the other. */
static bool are_parted(const Character *character, const Joint *const *turning, int node, int other)
{
    const Skeleton *skeleton = &character->skeleton;
    for (int at = skeleton->parent[node]; at != NO_NODE; at = skeleton->parent[at])
        if (turning[at])
            return at == other || !skeleton_is_under(skeleton, other, at);
    return false;
}

static double most_turn_deg(const Character *character, const Joint *const *turning,
                            const Constraint *constraint)
{
    const NodeConstraint *stored = &constraint->stored;
    const Joint *source = turning[stored->source];
    if (stored->kind == CONSTRAINT_AIM)
        return are_parted(character, turning, stored->node, stored->source) ||
                       are_parted(character, turning, stored->source, stored->node)
                   ? 180
                   : 0;
    if (!source)
        return 0;
    return stored->kind == CONSTRAINT_ROLL ? most_roll_deg(constraint, source)
                                           : swing_deg(source) + farthest_deg(source, AXIS_TWIST);
}

void constraints_set_ranges(Character *character)
{
    const Joint **turning = NEW(const Joint *, character->skeleton.count);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        turning[joint->node] = joint;
    FOR_EACH (Constraint, one, character->constraints.items, character->constraints.count) {
        double most_deg =
            fabs(one->stored.weight) * fmin(most_turn_deg(character, turning, one), 180);
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++)
            one->bound.ranges[axis] = one->stored.kind != CONSTRAINT_ROLL || axis == AXIS_TWIST
                                          ? (AngleRange){-most_deg, most_deg}
                                          : (AngleRange){0};
        if (most_deg > 0)
            turning[one->stored.node] = &one->bound;
    }
    free((void *)turning);
}

static Quat whole_turn(const Skeleton *skeleton, const Constraint *constraint,
                       const Transform *local)
{
    const NodeConstraint *stored = &constraint->stored;
    if (stored->kind == CONSTRAINT_AIM)
        return quat_between(constraint->aim, toward_source(skeleton, local, stored));
    Quat turn = quat_mul(quat_inverse(skeleton->rest[stored->source].rotation),
                         local[stored->source].rotation);
    if (stored->kind == CONSTRAINT_ROTATION)
        return turn;
    turn = quat_scale(turn, copysign(1, turn.w));
    double sine = vec3_dot(quat_rotate(constraint->to_own, quat_vector(turn)), stored->roll_axis);
    return quat_about(stored->roll_axis, 2 * atan2(sine, turn.w));
}

void constraints_apply(const Character *character, Transform *local)
{
    const Skeleton *skeleton = &character->skeleton;
    const Constraints *all = &character->constraints;
    /* An aim reads the nodes above it, which must not still hold an earlier pose. */
    FOR_EACH (const Constraint, one, all->items, all->count)
        local[one->stored.node].rotation = skeleton->rest[one->stored.node].rotation;
    FOR_EACH (const Constraint, one, all->items, all->count)
        local[one->stored.node].rotation = quat_mul(
            skeleton->rest[one->stored.node].rotation,
            quat_slerp(quat_identity(), whole_turn(skeleton, one, local), one->stored.weight));
}
