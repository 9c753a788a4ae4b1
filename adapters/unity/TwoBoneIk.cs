using System.Numerics;

/// <summary>
/// An example to replace with yours. It takes what Unity's Two Bone IK constraint takes, and like it
/// corrects the animated pose in float32.
/// </summary>
static class TwoBoneIk
{
    public static void Solve(Arm arm, Vector3 target, Quaternion? handRotation, Vector3 hint)
    {
        float upper = arm.UpperLength, lower = arm.LowerLength;
        float cosine = (target.LengthSquared() - upper * upper - lower * lower) / (2 * upper * lower);
        arm.LocalRotations[1] = Quaternion.CreateFromAxisAngle(-Vector3.UnitX, MathF.Acos(Math.Clamp(cosine, -1, 1)));

        // The hinge stays square to the line from shoulder to hand, even when the arm is straight.
        // Swivel until the target lies in the arm's plane, aim about the hinge, and swivel to the hint.
        Vector3 Hinge() => Vector3.Transform(-Vector3.UnitX, arm.UpperRotation);
        TurnShoulder(arm, arm.Hand, Hinge(), Vector3.Cross(arm.Hand, target));
        TurnShoulder(arm, Hinge(), arm.Hand, target);
        TurnShoulder(arm, arm.Hand, Hinge(), Vector3.Cross(hint, target));

        if (handRotation is Quaternion rotation)
            arm.LocalRotations[2] = Quaternion.Inverse(arm.ForearmRotation) * rotation;
    }

    /// <summary>Turns about `axis`, until `from` and `to` line up as seen along it.</summary>
    static void TurnShoulder(Arm arm, Vector3 axis, Vector3 from, Vector3 to)
    {
        if (axis.LengthSquared() == 0)
            return;
        axis = Vector3.Normalize(axis);
        (from, to) = (Vector3.Cross(axis, from), Vector3.Cross(axis, to));
        float angle = MathF.Atan2(Vector3.Dot(axis, Vector3.Cross(from, to)), Vector3.Dot(from, to));
        arm.LocalRotations[0] = Quaternion.Normalize(Quaternion.CreateFromAxisAngle(axis, angle) * arm.UpperRotation);
    }
}
