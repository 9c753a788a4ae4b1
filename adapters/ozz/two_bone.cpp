// ozz-animation's IKTwoBoneJob. Build this file as a shared library, against rigproof/subject.h and
// your own ozz_animation and ozz_base (compiled with -fPIC), and then:
//     rigproof run --subject ./two_bone.so
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <rigproof/subject.h>

#include "convert.h"

using namespace ozz::math;

// ---- YOUR SOLVER: `solve` corrects the local rotations, given the joints' model-space matrices.
// At rest the arm lies along +Z, and its elbow opens about +X. The unit is the metre.
static const double soften = 0.97;
// Within 0.08 degrees of half a turn from the start, ozz turns the shoulder by just half a turn.
static const double accuracy_cm = 0.1;

static bool solve(const Float4x4 models[RIGPROOF_BONE_COUNT], SimdFloat4 target, SimdFloat4 pole,
                  SimdQuaternion locals[RIGPROOF_BONE_COUNT])
{
    SimdQuaternion shoulder, elbow;
    ozz::animation::IKTwoBoneJob job;
    job.start_joint = &models[0];
    job.mid_joint = &models[1];
    job.end_joint = &models[2];
    job.target = target;
    job.pole_vector = pole; // a direction from the shoulder, which is the origin
    job.mid_axis = simd_float4::x_axis();
    job.soften = soften;
    job.start_joint_correction = &shoulder;
    job.mid_joint_correction = &elbow;
    if (!job.Run())
        return false;
    locals[0] = locals[0] * shoulder;
    locals[1] = locals[1] * elbow;
    return true;
}
// ---- END OF YOUR SOLVER

static RigproofStatus reach(const RigproofRig *rig, const RigproofReach *request,
                            RigproofAnswer *answer)
{
    const double offsets_cm[] = {0, rig->upper_cm, rig->lower_cm};
    SimdQuaternion locals[RIGPROOF_BONE_COUNT];
    Float4x4 models[RIGPROOF_BONE_COUNT];
    for (int i = 0; i < RIGPROOF_BONE_COUNT; i++) {
        locals[i].xyzw = to_ozz(request->start.rotations[i]);
        Float4x4 local = Float4x4::FromAffine(to_ozz(RigproofVec3{0, 0, offsets_cm[i] / 100}),
                                              locals[i].xyzw, simd_float4::one());
        models[i] = i ? models[i - 1] * local : local;
    }
    if (!solve(models, to_ozz(request->target_cm), to_ozz(request->pole_cm), locals))
        return "the job is not valid";
    for (int i = 0; i < RIGPROOF_BONE_COUNT; i++)
        answer->rotations[i] = from_ozz(locals[i].xyzw);
    return RIGPROOF_OK;
}

const RigproofSubject *rigproof_subject(const RigproofRig *)
{
    static RigproofSubject subject = {RIGPROOF_SUBJECT_HEAD};
    subject.name = "ozz-two-bone";
    subject.flags = RIGPROOF_REACHES_PIVOT | RIGPROOF_GIVES_ROTATIONS | RIGPROOF_TAKES_POLE |
                    RIGPROOF_TAKES_START;
    subject.axes = RIGPROOF_AXES_GLTF;
    subject.accuracy_cm = accuracy_cm;
    subject.soft_from = soften;
    subject.reach = reach;
    return &subject;
}
