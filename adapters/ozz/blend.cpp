// A crossfade by ozz-animation's BlendingJob. Build it as two_bone.cpp says, and then:
//     rigproof run --subject ./blend.so
#include <numeric>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/base/maths/soa_transform.h>
#include <rigproof/subject.h>

#include "convert.h"

using namespace ozz::math;

// ---- YOUR BLEND: `fade` moves a pose toward a goal, over the frames from `step` to `end`.
static bool fade(SoaTransform &pose, const SoaTransform &goal, double duration_s,
                 const double *step, const double *end)
{
    const double elapsed_s = std::accumulate(step, end, 0.0);
    const SoaTransform start = pose, rest = SoaTransform::identity();
    ozz::animation::BlendingJob::Layer layers[2];
    layers[1].transform = {&goal, 1};
    layers[1].weight = elapsed_s < duration_s ? float(elapsed_s / duration_s) : 1;
    layers[0].transform = {&start, 1};
    layers[0].weight = 1 - layers[1].weight;
    ozz::animation::BlendingJob job;
    job.layers = layers;
    job.rest_pose = {&rest, 1};
    job.output = {&pose, 1};
    return job.Run();
}
// ---- END OF YOUR BLEND

// One SoaTransform holds four joints; the fourth stays at rest.
static SoaTransform pose_of(const RigproofQuat rotations[RIGPROOF_BONE_COUNT])
{
    const SimdFloat4 joints[] = {to_ozz(rotations[0]), to_ozz(rotations[1]), to_ozz(rotations[2]),
                                 simd_float4::w_axis()};
    SimdFloat4 xyzw[4];
    Transpose4x4(joints, xyzw);
    return {SoaFloat3::zero(), {xyzw[0], xyzw[1], xyzw[2], xyzw[3]}, SoaFloat3::one()};
}

static RigproofStatus blend(const RigproofRig *, const RigproofBlend *request, RigproofPose *)
{
    const double *first = request->steps_s, *end = first + request->step_count;
    const double *turn = request->retargets ? first + request->retarget_after : end;
    SoaTransform pose = pose_of(request->from_rotations);
    if (!fade(pose, pose_of(request->to_rotations), request->duration_s, first, turn) ||
        (request->retargets && !fade(pose, pose_of(request->retarget_rotations),
                                     request->retarget_duration_s, turn, end)))
        return "the job is not valid";
    const SimdFloat4 xyzw[] = {pose.rotation.x, pose.rotation.y, pose.rotation.z, pose.rotation.w};
    SimdFloat4 joints[4];
    Transpose4x4(xyzw, joints);
    for (int i = 0; i < RIGPROOF_BONE_COUNT; i++)
        request->rotations[i] = from_ozz(joints[i]);
    return RIGPROOF_OK;
}

const RigproofSubject *rigproof_subject(const RigproofRig *)
{
    static RigproofSubject subject = {RIGPROOF_SUBJECT_HEAD};
    subject.name = "ozz-blend";
    subject.flags = RIGPROOF_BLENDS_ROTATIONS | RIGPROOF_RETARGETS;
    subject.axes = RIGPROOF_AXES_GLTF;
    subject.blend = blend;
    return &subject;
}
