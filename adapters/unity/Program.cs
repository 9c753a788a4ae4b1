// A C# solver in Unity's axes and metres. In a copy of this folder:
//     dotnet build -c Release -o bin
//     rigproof run --subject-cmd 'dotnet bin/Adapter.dll'
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

// ---- YOUR SOLVER: `Solve` turns the bones from their present pose, to put the hand on the target.
var declared = new Dictionary<string, object?> { ["name"] = "unity-style-two-bone" };

static void Solve(Arm arm, Vector3 target, Quaternion? handRotation, Vector3 hint) =>
    TwoBoneIk.Solve(arm, target, handRotation, hint);
// ---- END OF YOUR SOLVER

// Otherwise a NaN would throw here, and not be reported as the solver's answer.
var options = new JsonSerializerOptions { NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals };
var arm = new Arm();

while (Console.ReadLine() is string line)
{
    JsonNode request = JsonNode.Parse(line)!;
    var answer = (string?)request["op"] == "hello" ? Hello(request["rig"]!["parts"]!) : Reach(request);
    answer["id"] = request["id"];
    Console.WriteLine(JsonSerializer.Serialize(answer, options));
}

Dictionary<string, object?> Hello(JsonNode parts)
{
    float Offset(string name) =>
        (float)parts.AsArray().Single(part => (string?)part!["name"] == name)!["offset_cm"]![0]! / 100;
    (arm.UpperLength, arm.LowerLength) = (Offset("forearm"), Offset("wrist") + Offset("hand"));
    return new(declared)
    {
        ["ops"] = new[] { "reach" },
        ["axes"] = "unity",
        ["takes"] = new[] { "pole", "start" },
        ["effectors"] = new[] { "pivot" },
        ["limits"] = false,
    };
}

Dictionary<string, object?> Reach(JsonNode request)
{
    if (request["start"] is JsonObject start) // or else it is "previous"
        arm.LocalRotations = start["rotations"]!.AsArray().Select(q => Rotation(q!)).ToArray();
    Quaternion? handRotation = request["orientation"] is JsonNode asked ? Rotation(asked) : null;
    Solve(arm, Point(request["target_cm"]!), handRotation, Point(request["pole_cm"]!));
    return new() { ["rotations"] = arm.LocalRotations.Select(q => new[] { q.X, q.Y, q.Z, q.W }) };
}

static Vector3 Point(JsonNode v) => new((float)v[0]!, (float)v[1]!, (float)v[2]!);

static Quaternion Rotation(JsonNode q) => Quaternion.Normalize(new(Point(q), (float)q[3]!));
