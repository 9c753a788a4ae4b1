"""Public characters, and faults planted in one, get the verdicts that their tables give."""
import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest

from conftest import CORPUS
from rig_edit import quaternion, rotation
from skin_edit import Figure
from verdict import check_blame, check_verdict

FIELD = CORPUS.parent / "field"


def rows(folder):
    """With no table there are none, and pytest skips the test."""
    table = FIELD / folder / f"{folder}.tsv"
    lines = table.read_text(encoding="utf-8").splitlines() if table.exists() else []
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def cases(table):
    return [pytest.param(row, id=row["file"]) for row in table]


# For each fault of a clip or a pose: its code, a bone to blame, and in a clip its time.
MOTIONS = {
    "morph-spike": ("morph-spike", "hand_r", 1),
    "clip-spike": ("motion-spike", "lowerarm_r", 1.63),
    "cubic-overshoot": ("overshoot", "middle_01_r", 1.75),
    "clip-elbow-backwards": ("impossible-joint", "lowerarm_r", 1),
    "clip-wrist-twist": ("wrung-skin", "hand_r", 1),
    "clip-foreign-lengths": ("foreign-lengths", "lowerarm_[lr]", 1),
    "clip-loop-pop": ("open-loop", "upperarm_[lr]", 1.5),
    "clip-hand-in-trunk": ("hand-in-trunk", "hand_[lr]", 1),
    "pose_fingers-backwards": ("impossible-joint", "middle_01_l", None),
    "pose_wxyz-order": ("impossible-joint", "middle_01_[lr]", None),
    "pose_finger-through-palm": ("finger-through-palm", "ring_0._r", None),
    "pose_fingers-crossed-through": ("finger-through-finger", "(index|middle|ring)_0._[lr]", None),
}


def is_about_motion(row):
    return row["file"].startswith("poses/") or Path(row["file"]).stem in MOTIONS


@pytest.mark.parametrize("row", cases(rows("bodies")))
def test_a_public_character(rigproof, row):
    check_verdict(rigproof, FIELD / "bodies" / row["file"], row["verdict"], int(row["hands"]))


@pytest.mark.parametrize("row", cases(row for row in rows("faults") if not is_about_motion(row)))
def test_a_changed_character(rigproof, row):
    path = FIELD / "faults" / row["file"]
    errors = check_verdict(rigproof, path, row["verdict"], hands=2)
    if row["verdict"] == "fail":
        harm_cm = float(re.search(r"([\d.]+) cm", row["harm"])[1])
        check_blame(errors, path.stem, row["cause"], harm_cm)


def posed_cm(path):
    """The first mesh at rest, in the fist, with the elbows bent and with the arms lowered."""
    fist = json.loads((CORPUS / "poses/pose_fist.json").read_text())["bones"]
    turns = [{}, {}, {"lowerarm_l": [0, -1, 0, 1], "lowerarm_r": [0, 1, 0, 1]},
             {"upperarm_l": [0, 0, -0.7, 1], "upperarm_r": [0, 0, 0.7, 1]}]
    for number, in_world in enumerate(turns):
        figure = Figure(path)
        for bone, local in fist.items() if number == 1 else ():
            figure.node(bone)["rotation"] = local
        for bone, turn in in_world.items():
            frame, node = figure.world(figure.index(bone))[:3, :3], figure.node(bone)
            node["rotation"] = quaternion(
                rotation(node["rotation"]) @ np.linalg.inv(frame) @ rotation(turn) @ frame).tolist()
        yield 100 * figure.posed(figure.skin())


@pytest.mark.parametrize("row", cases(row for row in rows("faults") if row["cause"] == "weights"))
def test_wrong_weights_are_repaired(rigproof, row):
    report = rigproof.json("skin", "repair", FIELD / "faults" / row["file"], "out.glb")
    if row["file"] in ("quantised-seam.glb", "draco-seam.glb"):
        assert len(report["vertices"]) == 1, "one copy of one vertex is wrong"
        return
    rest, *found = posed_cm(rigproof.folder / "out.glb")
    sound_rest, *sound = posed_cm(CORPUS / "bodies/human-male.glb")
    twins = np.arange(len(rest)) % len(sound_rest)
    for vertex in np.flatnonzero(np.linalg.norm(rest - sound_rest[twins], axis=1) > 1e-3):
        twins[vertex] = np.linalg.norm(sound_rest - rest[vertex], axis=1).argmin()
    assert np.linalg.norm(np.array(found) - np.array(sound)[:, twins], axis=2).max() < 1


@pytest.mark.parametrize("row", cases(filter(is_about_motion, rows("faults"))))
def test_a_changed_clip_or_pose(rigproof, row):
    path = FIELD / "faults" / row["file"]
    is_pose = path.suffix == ".json"
    body = [CORPUS / "bodies/human-male.glb", "--poses", path.parent] if is_pose else [path]
    run = rigproof.json("run", *body, "--cases", 40, code=int(row["verdict"] == "fail"))
    if row["verdict"] == "pass":
        return
    severity = "error" if row["verdict"] == "fail" else "warning"
    finding, = (one for one in run["findings"] if one["severity"] == severity
                and (severity == "error" or "clip" in one))
    code, bone, time_s = MOTIONS[path.stem]
    assert (finding["code"], finding["cause"]) == (code, row["cause"])
    assert any(re.fullmatch(bone, name) for name in finding["bones"]), finding
    if is_pose:
        assert finding["pose"] == path.stem
    else:
        assert finding["clip"].startswith("Reach")
        assert finding["time_s"] == pytest.approx(time_s, abs=0.15)


@pytest.mark.parametrize("name", ["human-addon-animations.glb",
                                  "AnimationLibrary_Godot_Standard.gltf"])
def test_a_real_library_and_its_poses_pass(rigproof, corpus, name):
    poses = ["--poses", corpus / "poses"] if "addon" in name else []
    rigproof("run", corpus / "bodies" / name, *poses, "--cases", 40)
