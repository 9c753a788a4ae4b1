/* The sample as a model file, with its two clips. */
#include <string.h>

#include "formats/formats.h"
#include "sample/sample.h"

static Transform local_of(const SampleBody *body, const SampleJoint *joint)
{
    if (joint->parent < 0)
        return (Transform){joint->position, joint->rotation};
    const SampleJoint *parent = &body->joints[joint->parent];
    Quat back = quat_inverse(parent->rotation);
    /* Rounding can leave a component just over 1, which glTF forbids. */
    return (Transform){quat_rotate(back, vec3_sub(joint->position, parent->position)),
                       quat_normalise(quat_mul(back, joint->rotation))};
}

enum { KEYS = 5, GRAB = 0, WAVE, CLIPS };

static const float times_s[KEYS] = {0, 0.25F, 0.5F, 0.75F, 1};
/* Of each joint's full turn. */
static const double amounts[CLIPS][KEYS] = {{0, 0.6, 1, 0.6, 0}, {0, 1, 0, -1, 0}};

bool sample_body_glb(const SampleBody *body, Text *glb, Error *error)
{
    NewJoint joints[SAMPLE_MAX_JOINTS];
    bool is_turned[CLIPS][SAMPLE_MAX_JOINTS];
    float keys[CLIPS][SAMPLE_MAX_JOINTS * KEYS][4];
    for (int j = 0; j < body->joint_count; j++) {
        const SampleJoint *joint = &body->joints[j];
        Quat bound = joint->rotation;
        if (joint->bind_error_deg != 0)
            bound = quat_mul(bound, quat_about(vec3(1, 0, 0), radians(joint->bind_error_deg)));
        Affine bind = affine_from_parts(joint->position, bound, vec3(1, 1, 1));
        Transform local_m = local_of(body, joint);
        joints[j] = (NewJoint){joint->name, joint->parent, local_m, affine_inverse(&bind)};
        if (joint->rests_grabbing)
            joints[j].local_m.rotation = quat_normalise(quat_mul(local_m.rotation, joint->grab));
        for (int clip = 0; clip < CLIPS; clip++) {
            Quat turn = clip == WAVE ? joint->wave : joint->grab;
            is_turned[clip][j] = quat_angle_rad(turn) != 0;
            for (int k = 0; k < KEYS; k++) {
                Quat q =
                    quat_mul(local_m.rotation, quat_slerp(quat_identity(), turn, amounts[clip][k]));
                memcpy(keys[clip][j * KEYS + k], (float[]){q.x, q.y, q.z, q.w}, sizeof(float[4]));
            }
        }
    }
    const NewClip clips[] = {{"Grab", KEYS, times_s, is_turned[GRAB], keys[GRAB]},
                             {"Wave", KEYS, times_s, is_turned[WAVE], keys[WAVE]}};
    NewModel model = {body->vertex_count,
                      body->triangle_count,
                      body->positions,
                      body->normals,
                      (uint32_t *)body->triangles,
                      .name = "arms",
                      body->joint_count,
                      CLIPS,
                      joints,
                      clips,
                      body->bones,
                      body->weights,
                      body->mesh_count,
                      body->meshes};
    return model_build(&model, glb, error);
}
