// Between rigproof's doubles and ozz's four floats.
#pragma once

#include <ozz/base/maths/simd_math.h>
#include <rigproof/subject.h>

inline ozz::math::SimdFloat4 to_ozz(RigproofQuat q)
{
    return ozz::math::simd_float4::Load(float(q.x), float(q.y), float(q.z), float(q.w));
}

inline ozz::math::SimdFloat4 to_ozz(RigproofVec3 v)
{
    return to_ozz(RigproofQuat{v.x, v.y, v.z, 0});
}

inline RigproofQuat from_ozz(ozz::math::SimdFloat4 q)
{
    return {ozz::math::GetX(q), ozz::math::GetY(q), ozz::math::GetZ(q), ozz::math::GetW(q)};
}
