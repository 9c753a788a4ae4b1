"""A two-bone solver that answers with rotations, elbow down: rolling_solver.py [KEY=VALUE...].

upper, forearm and hand roll that bone by so many degrees, and no other. `above` keeps the fault to
targets higher than that share of its reach. `lengths` is `own` to declare the built-in ones, or
`unsaid` to use them without a word. `breaks` is `exit`, `hang` or `nan`."""
import json
import math
import sys
import time

OPTIONS = dict(word.split("=") for word in sys.argv[1:])
X, Y, Z = range(3)


def about(axis, angle):
    return [math.sin(angle / 2) * (i == axis) for i in range(3)] + [math.cos(angle / 2)]


def product(a, b, *more):
    (x, y, z, w), (i, j, k, r) = a, b
    both = [w * i + x * r + y * k - z * j, w * j - x * k + y * r + z * i,
            w * k + x * j - y * i + z * r, w * r - x * i - y * j - z * k]
    return product(both, *more) if more else both


def reach(upper, lower, x, y, z):
    cosine = (x * x + y * y + z * z - upper ** 2 - lower ** 2) / (2 * upper * lower)
    bend = math.acos(min(max(cosine, -1), 1))
    pitch = math.atan2(z, math.hypot(x, y)) - math.atan2(lower * math.sin(bend),
                                                         upper + lower * math.cos(bend))
    faulty = z > float(OPTIONS.get("above", -2)) * (upper + lower)
    if faulty and OPTIONS.get("breaks") == "exit":
        sys.exit("out of cheese")
    if faulty and OPTIONS.get("breaks") == "hang":
        time.sleep(600)
    if faulty and OPTIONS.get("breaks") == "nan":
        pitch = math.nan
    rolls = [faulty * math.radians(float(OPTIONS.get(bone, 0)))
             for bone in ("upper", "forearm", "hand")]
    return {"rotations": [product(about(Z, math.atan2(y, x)), about(Y, -pitch), about(X, rolls[0])),
                          product(about(X, -rolls[0]), about(Y, -bend), about(X, rolls[1])),
                          about(X, rolls[2] - rolls[1])]}


def serve():
    lengths = 30, 29.2
    for line in sys.stdin:
        request = json.loads(line)
        if request["op"] == "reach":
            answer = reach(*lengths, *request["target_cm"])
        else:
            answer = {"name": "rolling", "ops": ["reach"], "effectors": ["pivot"],
                      "orientation": False, "limits": False, "reports": ["rotations"]}
            along = {part["name"]: part.get("offset_cm", [0])[0]
                     for part in request["rig"]["parts"]}
            if "lengths" not in OPTIONS:
                lengths = along["forearm"], along["wrist"] + along["hand"]
            elif OPTIONS["lengths"] == "own":
                answer.update(upper_cm=lengths[0], lower_cm=lengths[1])
        print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    serve()
