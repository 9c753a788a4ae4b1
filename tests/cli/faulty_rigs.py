"""Rigs with one mistake each, as edits to the default rig."""
import json
from typing import NamedTuple

from conftest import ROOT


class Fault(NamedTuple):
    mistake: str
    fails: str  # the property that describes it
    says: str  # a pattern in that failure's explanation
    edits: dict  # by dotted path, in which a part goes by its name
    passes: tuple = ()  # neighbours that cannot see it


def curls(finger, *angles_deg):
    return {f"parts.{finger}_{i}.curl_deg": angle for i, angle in enumerate(angles_deg, 1)}


def recipe(name, **fields):
    return {f"recipes.{name}.{key}": value for key, value in fields.items()}


FAULTS = {
    "loose_thumb": Fault(
        "The thumb floats beside the hand", "arm.layout.attached", "",
        {"parts.thumb_1.offset_cm": [2.6, -5, -1]}),
    "long_finger": Fault(
        "The middle finger ends past the fingertip effector", "arm.layout.lengths", "it spans",
        {"parts.middle_3.tip_cm": 2.5}),
    "left_hand": Fault(
        "The thumb is on the little finger's side", "arm.layout.handedness", r"toward \+Y",
        {"parts.thumb_1.offset_cm": [2.6, 5.3, -1],
         "parts.thumb_1.rest": [-0.436404, -0.125137, 0.245595, 0.85649]}),
    "backward_finger": Fault(
        "The ring finger curls backward", "arm.joints.fingers_curl", "the tip moves -",
        curls("ring", -85, -100, -60)),
    "backward_thumb": Fault(
        "The thumb opens as it curls", "arm.joints.thumb_closes", "the tip goes",
        curls("thumb", -50, -50, -50)),
    "stiff_finger": Fault(
        "The index finger closes half way", "arm.joints.fist", "from the palm",
        curls("index", 40, 50, 30)),
    "twin_poses": Fault(
        "`plug` is a copy of `point`", "arm.blend.poses_differ", "",
        recipe("plug", pivot_cm=[51, -8, 13], elbow_out_deg=30, wrist_roll_deg=45,
               finger_curl=[0.3, 0, 0.95, 0.95, 0.95])),
    "far_recipe": Fault(
        "`reach` is out of range", "arm.reach.poses_land", "its recipe puts",
        recipe("reach", pivot_cm=[64, -7, 12])),
    "elbow_inside": Fault(
        "`grip` has the elbow swung inward", "arm.reach.poses_elbow", "outside it",
        recipe("grip", elbow_out_deg=-25)),
    "lunge": Fault(
        "`reach` shifts the shoulder 10 cm forward", "arm.view.wall_poses", "_3 is drawn out",
        recipe("reach", shoulder_shift_cm=[10, 0, 0])),
    "wide_swing": Fault(
        "Two poses fit on either side, but the arc between them does not", "arm.view.wall_blends",
        "is drawn out",
        recipe("reach", pivot_cm=[40, 43, 0], shoulder_shift_cm=[6, 0, 0]) |
        recipe("plug", pivot_cm=[40, -43, 0], shoulder_shift_cm=[6, 0, 0]),
        ("arm.view.wall_poses",)),
    "in_the_face": Fault(
        "`hold_tool` has the hand before the eye", "arm.view.near_poses", "is on screen from",
        recipe("hold_tool", pivot_cm=[22, -15, 18])),
    "past_the_face": Fault(
        "`point` is overhead, and the way there passes the eye", "arm.view.near_blends",
        "is on screen from", recipe("point", pivot_cm=[-8, -19, 42]), ("arm.view.near_poses",)),
    "long_index": Fault(
        "The index finger's box ends past the fingertip that plugs in", "arm.view.wall_jack",
        "index_3 is drawn",
        {"parts.index_3.box": {"centre_cm": [2, 0, 0], "half_cm": [2, 0.7, 0.7]}}),
    "shrunk_jack": Fault(
        "The jack-in is drawn at a fifth of its depth", "arm.view.near_jack", "is on screen from",
        {"view.jack_depth_scale": 0.2}, ("arm.view.near_blends",)),
    "peeking": Fault(
        "`hidden` leaves the fingers on screen", "arm.view.hidden", "the nearest part on screen",
        recipe("hidden", pivot_cm=[44, 0, 0])),
    "out_of_sight": Fault(
        "The shoulder is so far below the eye that the arm never shows", "arm.view.seen",
        "no named pose is on screen", {"view.shoulder_cm": [-5, 19, -240]},
        ("arm.view.near_poses", "arm.view.wall_poses")),
    "thumb_in_grip": Fault(
        "`grip` closes the thumb through the fingers", "arm.clearance.poses", r"deep in thumb_\d",
        recipe("grip", finger_curl=[0.7, 0.8, 0.8, 0.8, 0.8])),
    "thumb_crosses": Fault(
        "The thumb passes through the fingers between two clear poses", "arm.clearance.blends",
        r"deep in thumb_\d",
        recipe("reach", finger_curl=[1, 0.6, 0.6, 0.6, 0.6]) |
        recipe("grip", finger_curl=[0.3, 1, 1, 1, 1]), ("arm.clearance.poses",)),
    "thumb_in_plug": Fault(
        "`plug` tucks the thumb into the closed fingers", "arm.clearance.jack", r"deep in thumb_\d",
        recipe("plug", finger_curl=[0.8, 0, 0.9, 0.95, 0.95])),
    "skewed_knuckle": Fault(
        "The index finger curls across the middle one's path", "arm.clearance.four_fingers",
        r"middle_\d is .* deep in index_\d", {"parts.index_1.axis": [0.25, 1, 0]},
        ("arm.clearance.curl",)),
    "overcurled": Fault(
        "The little finger curls into the palm", "arm.clearance.curl",
        "little_3 is .* deep in hand", curls("little", 100, 110, 60)),
    "eager_thumb": Fault(
        "The thumb's base turns twice as far", "arm.clearance.fist", r"deep in thumb_\d",
        curls("thumb", 110, 70, 50)),
    "quick_thumb": Fault(
        "The thumb curls a quarter too far", "arm.clearance.thumb_fingers",
        r"thumb_3 is .* deep in index_\d", curls("thumb", 62.5, 62.5, 62.5),
        ("arm.clearance.fist",)),
    "no_socket": Fault(
        "The palm's shape has no socket for the thumb", "arm.clearance.thumb",
        "thumb_1 is .* deep in hand", {"palm_shape": [{"from": [0, 0, 0], "to": [1, 1, 1]}]}),
    "tight_elbow": Fault(
        "The elbow folds to 170°", "arm.clearance.bent_elbow", "deep in upper_arm",
        {"limits.elbow_flex_deg": [0, 170]}, ("arm.clearance.poses", "arm.clearance.blends")),
    "long_rod": Fault(
        "The rod reaches under the hand", "arm.clearance.bent_elbow_any_wrist", "rod is .* deep in",
        {"parts.rod.box": {"centre_cm": [13, 0, 0], "half_cm": [13, 0.6, 0.6]}}),
    "short_wrist": Fault(
        "The forearm's box runs on to the hand", "arm.clearance.reach_overlaps", "",
        {"parts.forearm.box": {"centre_cm": [14.5, 0, 0], "half_cm": [14.5, 3, 2.8]}}),
}


def write_rig(path, edits):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    by_name = rig | {"parts": {part["name"]: part for part in rig["parts"]}}
    for place, value in edits.items():
        *parents, key = place.split(".")
        holder = by_name if parents else rig
        for parent in parents:
            holder = holder[parent]
        if value is None:
            del holder[key]
        else:
            holder[key] = value
    path.write_text(json.dumps(rig))
    return path
