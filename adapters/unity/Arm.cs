using System.Numerics;

/// <summary>
/// Stands in for the Transforms of an upper arm, a forearm and a hand. At rest they lie along +Z
/// from the origin, and the elbow bends about -X.
/// </summary>
sealed class Arm
{
    public float UpperLength, LowerLength;
    public Quaternion[] LocalRotations = [Quaternion.Identity, Quaternion.Identity, Quaternion.Identity];

    public Quaternion UpperRotation => LocalRotations[0];
    public Quaternion ForearmRotation => LocalRotations[0] * LocalRotations[1];
    public Vector3 Elbow => Vector3.Transform(UpperLength * Vector3.UnitZ, UpperRotation);
    public Vector3 Hand => Elbow + Vector3.Transform(LowerLength * Vector3.UnitZ, ForearmRotation);
}
