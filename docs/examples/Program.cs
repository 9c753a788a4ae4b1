// An adapter for a C# solver in Unity's axes. It has been run with .NET 10.
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;

// Otherwise a NaN would throw here, and not be reported as the solver's answer.
var options = new JsonSerializerOptions {
    NumberHandling = JsonNumberHandling.AllowNamedFloatingPointLiterals };

while (Console.ReadLine() is string line) {
    JsonNode request = JsonNode.Parse(line)!;
    var answer = new Dictionary<string, object>();
    if ((string?)request["op"] == "hello") {
        answer["name"] = "my-ik";
        answer["ops"] = new[] { "reach" };
        answer["effectors"] = new[] { "pivot" };
        answer["orientation"] = false;
        answer["limits"] = false;
        answer["upper_cm"] = 28;
        answer["lower_cm"] = 26;
    } else {
        JsonNode t = request["target_cm"]!;
        // To Unity's axes and metres, and back.
        var target = new Vector3((float)t[1]!, (float)t[2]!, (float)t[0]!) / 100;
        (Vector3 elbow, Vector3 hand) = MyIk.SolveTwoBone(0.28f, 0.26f, target);
        answer["elbow_cm"] = new[] { 100.0 * elbow.Z, 100.0 * elbow.X, 100.0 * elbow.Y };
        answer["hand_cm"] = new[] { 100.0 * hand.Z, 100.0 * hand.X, 100.0 * hand.Y };
    }
    if ((string?)request["id"] is string id)
        answer["id"] = id;
    Console.WriteLine(JsonSerializer.Serialize(answer, options));
}
