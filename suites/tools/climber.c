#include "suites/tools/climber.h"

#include <string.h>

#include "base/memory.h"

enum { ROUNDS = 2 };

Climber climber_new(const Character *character, uint64_t seed)
{
    Climber climber = {
        character, posed_new(character), NEW(ClimbedJoint, character->joint_count), {seed}};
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
    for (size_t i = 0; i < climber->character->joint_count; i++)
        memcpy(climber->joints[i].box, climber->character->joints[i].ranges,
               sizeof climber->joints[i].box);
}

static void turn(Climber *climber, size_t index, int axis, double angle_deg)
{
    const Joint *joint = &climber->character->joints[index];
    double *angles_deg = climber->joints[index].angles_deg;
    angles_deg[axis] = angle_deg;
    climber->posed->local[joint->node].rotation =
        joint_rotation(&climber->character->skeleton, joint, angles_deg);
}

void climber_sample(Climber *climber)
{
    for (size_t i = 0; i < climber->character->joint_count; i++)
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            AngleRange box = climber->joints[i].box[axis];
            turn(climber, i, axis, random_between(&climber->random, box.low_deg, box.high_deg));
        }
}

static double climb_axis(Climber *climber, size_t index, int axis, Edge ends, double best_cm)
{
    AngleRange box = climber->joints[index].box[axis];
    double best_deg = climber->joints[index].angles_deg[axis];
    double tries_deg[] = {box.low_deg, box.high_deg,
                          random_between(&climber->random, box.low_deg, box.high_deg)};
    for (size_t i = 0; i < COUNT_OF(tries_deg) && box.low_deg < box.high_deg; i++) {
        turn(climber, index, axis, tries_deg[i]);
        double now_cm = posed_distance_cm(climber->posed, climber->character, ends);
        if (now_cm > best_cm) {
            best_cm = now_cm;
            best_deg = tries_deg[i];
        }
    }
    turn(climber, index, axis, best_deg);
    return best_cm;
}

double climber_climb(Climber *climber, Edge ends)
{
    const Character *character = climber->character;
    double best_cm = posed_distance_cm(climber->posed, character, ends);
    for (size_t i = 0; i < ROUNDS * character->joint_count; i++) {
        size_t index = i % character->joint_count;
        if (character_joint_moves(character, character->joints[index].node, ends.a) ||
            character_joint_moves(character, character->joints[index].node, ends.b))
            for (int axis = 0; axis < AXIS_COUNT; axis++)
                best_cm = climb_axis(climber, index, axis, ends, best_cm);
    }
    return best_cm;
}
