using System.Numerics;

/// <summary>
/// An example to replace with yours. It takes what Unity's Two Bone IK constraint takes, and like it
/// corrects the animated pose in float32: bend the elbow, aim the arm, then swivel toward the hint.
/// </summary>
static class TwoBoneIk
{
    public static void Solve(Arm arm, Vector3 target, Quaternion? handRotation, Vector3 hint)
    {
        float upper = arm.UpperLength, lower = arm.LowerLength;
        float cosine = (target.LengthSquared() - upper * upper - lower * lower) / (2 * upper * lower);
        arm.LocalRotations[1] = Quaternion.CreateFromAxisAngle(-Vector3.UnitX, MathF.Acos(Math.Clamp(cosine, -1, 1)));

        // The hinge stays square to the line from shoulder to hand, even when the arm is straight.
        Vector3 Hinge() => Vector3.Transform(-Vector3.UnitX, arm.UpperRotation);
        Turn(arm, arm.Hand, target, Hinge());
        Turn(arm, Hinge(), Vector3.Cross(hint, target), target);

        if (handRotation is Quaternion rotation)
            arm.LocalRotations[2] = Quaternion.Inverse(arm.ForearmRotation) * rotation;
    }

    /// <summary>Turns the shoulder the short way, or about `halfTurnAxis` between opposites.</summary>
    static void Turn(Arm arm, Vector3 from, Vector3 to, Vector3 halfTurnAxis)
    {
        float scale = from.Length() * to.Length();
        if (scale < 1e-9f)
            return;
        Vector3 axis = Vector3.Cross(from, to);
        float angle = MathF.Atan2(axis.Length(), Vector3.Dot(from, to));
        if (axis.Length() < 1e-4f * scale) // too short for float32 to give it a direction
            axis = halfTurnAxis;
        Quaternion turn = Quaternion.CreateFromAxisAngle(Vector3.Normalize(axis), angle);
        arm.LocalRotations[0] = Quaternion.Normalize(turn * arm.UpperRotation);
    }
}
