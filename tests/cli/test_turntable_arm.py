"""The turntable of a solver's failure: the path or the blend on which it fails."""
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from packed_turntable import stored
from test_evidence_arm import faulty

JUMPS = ("--suite", "arm.reach.elbow_jumps", "--cases", 30, "--jobs", 1)
SOLVER = ("--subject-cmd", f"{sys.executable} -S solver.py")
# Only the film steps evenly along a line for long, so that is when it misbehaves.
FLIPPER = """
import math, os, sys, time
sys.dont_write_bytecode = True
sys.path.insert(0, {folder!r})
import two_bone

down, exact, asked = two_bone.bend_direction, two_bone.solve, []
two_bone.bend_direction = lambda axis: [c if axis[1] < 0.1 else -c for c in down(axis)]
def solve(upper, lower, target):
    asked.append(target)
    steps = [[q - p for p, q in zip(a, b)] for a, b in zip(asked[-9:], asked[-9:][1:])]
    if len(steps) == 8 and any(steps[0]) and all(math.dist(s, steps[0]) < 1e-9 for s in steps):
        {on_film}
    return exact(upper, lower, target)
two_bone.solve = solve
two_bone.main()
"""


def write_flipper(folder, on_film="pass"):
    (folder / "solver.py").write_text(
        FLIPPER.format(folder=str(ROOT / "fixtures/subjects"), on_film=on_film))


def steps_cm(places):
    return np.linalg.norm(np.diff(places, axis=0), axis=1)


def test_the_target_glides_while_the_elbow_flips_once(rigproof, tmp_path):
    write_flipper(tmp_path)
    [result] = rigproof.json("run", *SOLVER, *JUMPS, code=1)["properties"]
    [table] = stored(tmp_path)
    shown, target, elbow = table["shown"], table.mark("target"), table.mark("elbow")
    assert 40 <= len(table["frames"]) <= 80 and not table["is_smooth"]
    assert steps_cm(target).max() < 0.5 and steps_cm(target).sum() > 15
    assert list(np.flatnonzero(steps_cm(elbow) > 3)) == [shown - 1]
    jump = elbow[shown] - elbow[shown - 1]
    assert np.linalg.norm(jump) == pytest.approx(result["worst"], abs=0.1)
    assert np.linalg.norm(np.cross(jump, table["forward"])) > 0.85 * np.linalg.norm(jump)
    assert np.allclose(table.joints()[1:], [elbow, target], atol=0.05)
    for frame in shown - 1, shown:
        skin = table.skin(frame)
        assert np.linalg.norm(skin - elbow[frame], axis=1).min() < 3
        a, b, c = skin[table.triangles()].transpose(1, 0, 2)
        assert (np.cross(a, b) * c).sum() > 0, "its triangles face outward"
        assert math.dist(elbow[frame], table["frames"][frame]["centre_cm"]) < table["radius_cm"]


@pytest.mark.parametrize("on_film", [
    "os._exit(3)", "time.sleep(600)", "return {'elbow_cm': [math.nan] * 3, 'hand_cm': target}"])
def test_what_befalls_the_film_changes_no_result(rigproof, tmp_path, on_film):
    def told(name, habit):
        folder = tmp_path / name
        folder.mkdir()
        write_flipper(folder, habit)
        [result] = rigproof.json("run", *SOLVER, *JUMPS, "--timeout", 2, code=1,
                                 cwd=folder)["properties"]
        replayed = rigproof("replay", 1, *SOLVER, "--out", "out", code=1, cwd=folder).stdout
        assert [path.name for path in (folder / "out").iterdir()] == ["arm.png"]
        return [result[key] for key in ("verdict", "worst", "failures", "worst_case")], replayed
    assert told("unsound", on_film) == told("sound", "pass")
    [table] = stored(tmp_path / "unsound")
    assert len(table["frames"]) == 2, "the two sides of the jump remain"


def test_an_answer_file_plays_what_it_answered(rigproof, tmp_path):
    write_flipper(tmp_path)
    (tmp_path / "hello.json").write_text(json.dumps(
        {"name": "x", "ops": ["reach"], "effectors": ["pivot"], "orientation": False,
         "limits": False}))
    rigproof("arm", "cases", "--hello", "hello.json", "-o", "cases.jsonl", *JUMPS[:4])
    (tmp_path / "answers.jsonl").write_text(subprocess.check_output(
        [sys.executable, "solver.py"], input=(tmp_path / "cases.jsonl").read_text(), text=True,
        cwd=tmp_path))
    rigproof("run", "--answers", "answers.jsonl", *JUMPS, code=1)
    [table] = stored(tmp_path)
    assert len(table["frames"]) > 30 and steps_cm(table.mark("elbow")).max() > 20


@pytest.mark.parametrize("subject, name", [
    ("sticky_elbow", "arm.path.pops"), ("late_hemisphere", "arm.blend.jumps"),
    ("retarget_snaps", "arm.blend.retarget_holds")])
def test_the_largest_step_is_the_one_shown(rigproof, tmp_path, subject, name):
    rigproof("run", *faulty(rigproof, subject), "--suite", name, "--cases", 300, code=1)
    [table] = stored(tmp_path)
    skins = np.array([table.skin(frame) for frame in range(len(table["frames"]))])
    steps = np.linalg.norm(np.diff(skins, axis=0), axis=2).max(axis=1)
    near = steps[max(0, table["shown"] - 2):table["shown"] + 1]
    assert 40 <= len(skins) <= 80 and steps[table["shown"] - 1] == near.max() > 1.5 * near.min()


def test_a_miss_gets_its_pose(rigproof, tmp_path):
    [result] = rigproof.json("run", *faulty(rigproof, "constant"), "--suite", "arm.reach.position",
                             "--cases", 50, code=1)["properties"]
    [table] = stored(tmp_path)
    [miss] = table.mark("target") - table.joints()[2]
    assert np.linalg.norm(miss) == pytest.approx(result["worst"], abs=0.1)
