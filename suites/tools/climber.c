#include "suites/tools/climber.h"

#include <string.h>

#include "base/memory.h"
#include "skin/body/skinning.h"

enum { ROUNDS = 2 };

Climber climber_new(const Character *character, uint64_t seed)
{
    Climber climber = {character, posed_new(character), .random = {seed}};
    for (size_t i = 0; i < character->joint_count; i++)
        *APPEND(climber.joints, climber.joint_count) = (ClimbedJoint){&character->joints[i]};
    climber_open_boxes(&climber);
    return climber;
}

void climber_free(Climber *climber)
{
    posed_free(climber->posed);
    free(climber->joints);
}

void climber_open_boxes(Climber *climber)
{
    for (ClimbedJoint *one = climber->joints; one < climber->joints + climber->joint_count; one++)
        memcpy(one->box, one->joint->ranges, sizeof one->box);
}

void climber_set_box(Climber *climber, const Joint *joint, JointAxis axis, AngleRange box)
{
    for (size_t i = 0; i < climber->joint_count; i++)
        if (climber->joints[i].joint == joint)
            climber->joints[i].box[axis] = box;
}

static void turn(const Climber *climber, const ClimbedJoint *one)
{
    climber->posed->local[one->joint->node].rotation =
        joint_rotation(&climber->character->skeleton, one->joint, one->angles_deg);
}

void climber_sample(Climber *climber)
{
    for (ClimbedJoint *one = climber->joints; one < climber->joints + climber->joint_count; one++) {
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            one->angles_deg[axis] =
                random_between(&climber->random, one->box[axis].low_deg, one->box[axis].high_deg);
        turn(climber, one);
    }
}

static double length_cm(const Climber *climber, Edge ends)
{
    const Body *body = climber->character->body;
    posed_update_joints(climber->posed, climber->character);
    return vec3_distance(skin_vertex(body, climber->posed->palette, ends.a),
                         skin_vertex(body, climber->posed->palette, ends.b));
}

static double climb_axis(Climber *climber, ClimbedJoint *one, int axis, Edge ends, double best_cm)
{
    AngleRange box = one->box[axis];
    double best_deg = one->angles_deg[axis];
    double tries_deg[] = {box.low_deg, box.high_deg,
                          random_between(&climber->random, box.low_deg, box.high_deg)};
    for (size_t i = 0; i < COUNT_OF(tries_deg) && box.low_deg < box.high_deg; i++) {
        one->angles_deg[axis] = tries_deg[i];
        turn(climber, one);
        double now_cm = length_cm(climber, ends);
        if (now_cm > best_cm) {
            best_cm = now_cm;
            best_deg = tries_deg[i];
        }
    }
    one->angles_deg[axis] = best_deg;
    turn(climber, one);
    return best_cm;
}

double climber_climb(Climber *climber, Edge ends)
{
    double best_cm = length_cm(climber, ends);
    for (size_t i = 0; i < ROUNDS * climber->joint_count; i++) {
        ClimbedJoint *one = &climber->joints[i % climber->joint_count];
        if (character_joint_moves(climber->character, one->joint->node, ends.a) ||
            character_joint_moves(climber->character, one->joint->node, ends.b))
            for (int axis = 0; axis < AXIS_COUNT; axis++)
                best_cm = climb_axis(climber, one, axis, ends, best_cm);
    }
    return best_cm;
}
