"""A solver in an engine's own terms, as a process: game_solver.py HELLO_JSON [HABIT].

It knows only which way its engine has forward and up. It turns the start's bones as little as it
must, in float32, and takes the elbow from the pole if it is sent one."""
import json
import math
import struct
import sys

FORWARD = {"unreal": (1, 0, 0), "unity": (0, 0, 1), "godot": (0, 0, -1), "gltf": (0, 0, 1)}
HELLO = {"name": "game", "ops": ["reach"], "effectors": ["pivot"], "limits": False,
         "upper_cm": 28, "lower_cm": 26, **json.loads(sys.argv[1])}
HABIT = sys.argv[2] if len(sys.argv) > 2 else None
AXES = HELLO.get("axes", "unreal")
UP, CM = ((0, 0, 1), 1) if AXES == "unreal" else ((0, 1, 0), 0.01)
UPPER, LOWER = HELLO["upper_cm"] * CM, HELLO["lower_cm"] * CM


def dot(a, b):
    return sum(p * q for p, q in zip(a, b))


def cross(a, b):
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def unit(v, otherwise):
    length = math.hypot(*v)
    return [c / length for c in v] if length > 1e-9 else otherwise


def times(a, b):
    v = [a[3] * q + b[3] * p + c for p, q, c in zip(a[:3], b[:3], cross(a, b))]
    return v + [a[3] * b[3] - dot(a[:3], b[:3])]


def inverse(q):
    return [-q[0], -q[1], -q[2], q[3]]


def turned(q, v):
    return times(times(q, [*v, 0]), inverse(q))[:3]


def about(axis, angle):
    return [c * math.sin(angle / 2) for c in axis] + [math.cos(angle / 2)]


def reach(request, start):
    target, hinge = request["target_cm"], cross(FORWARD[AXES], UP)
    axis = unit(target, FORWARD[AXES])
    span = math.hypot(*target) - (0.3 * CM if HABIT == "coarse" else 0)
    cosine = (max(span, 0) ** 2 - UPPER ** 2 - LOWER ** 2) / (2 * UPPER * LOWER)
    flex = math.acos(max(-1, min(1, cosine)))
    drop = math.atan2(LOWER * math.sin(flex), UPPER + LOWER * math.cos(flex))
    line = times(start[0], about(hinge, drop))
    was = turned(line, FORWARD[AXES])
    line = times(about(unit(cross(was, axis), turned(line, hinge)),
                       math.atan2(math.hypot(*cross(was, axis)), dot(was, axis))), line)
    pole = request.get("pole_cm", [-c for c in UP])
    if HABIT == "pole-ahead":
        pole = [f - u for f, u in zip(FORWARD[AXES], UP)]
    if HABIT == "switch" and dot(target, UP) > 10 * CM:
        pole = [p + 0.5 * h for p, h in zip(pole, hinge)]
    if HABIT == "up-if-oriented" and "orientation" in request:
        pole = UP
    if HABIT != "carries":
        elbow = [-c for c in turned(line, UP)]
        line = times(about(axis, math.atan2(dot(cross(axis, elbow), pole), dot(elbow, pole))), line)
    upper, forearm = unit(times(line, about(hinge, -drop)), None), about(hinge, flex)
    hand = start[2]
    if "orientation" in request:
        hand = times(inverse(times(upper, forearm)), unit(request["orientation"], None))
        if HABIT == "shares-twist":
            twist = dot(hand, FORWARD[AXES]) * (1 if hand[3] > -1e-9 else -1)
            share = about(FORWARD[AXES], math.atan2(twist, abs(hand[3])))
            forearm, hand = times(forearm, share), times(inverse(share), hand)
    return [list(struct.unpack("4f", struct.pack("4f", *q))) for q in (upper, forearm, hand)]


last = None
for text in sys.stdin:
    asked = json.loads(text)
    if asked["op"] == "hello":
        answer = HELLO
    else:
        given = asked.get("start", {"rotations": [[0, 0, 0, 1]] * 3})
        last = reach(asked, last if given == "previous" else given["rotations"])
        answer = {"rotations": [[2 * c for c in q] for q in last] if HABIT == "unscaled" else last}
    print(json.dumps({**answer, "id": asked.get("id")}), flush=True)
