"""What a missed reach shows: the arm, and where the misses gather."""
import re
import subprocess

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from PIL import Image

WORKSPACE = ("--suite", "arm.reach.workspace")


def spoiled(rigproof, condition):
    """A sound solver that falls a fifth short wherever the condition holds."""
    source = (ROOT / "fixtures/subjects/two_bone.py").read_text()
    spoil = f"[c * (0.8 if {condition} else 1) for x, y, z in [request['target_cm']] " \
            "for c in (x, y, z)]"
    (rigproof.folder / "solver.py").write_text(source.replace('request["target_cm"]', spoil))
    return ("--subject-cmd", "python3 solver.py")


def faulty(rigproof, name):
    rigproof.env["FAULTY_SUBJECT"] = name
    return ("--subject", PROGRAM.parent / "subjects/faulty.so")


def where(rigproof, *args):
    return re.search(r"where: (.*)", rigproof("run", *args, code=1).stdout)[1]


@pytest.mark.parametrize("condition, words", [
    ("y > 3 * math.hypot(x, z)", r"(7|8)\d° right to 1[01]\d° right, 1?\d° down to 1?\d° up"),
    ("y < -3 * math.hypot(x, z)", r"1[01]\d° left to (7|8)\d° left"),
    ("x < -3 * math.hypot(y, z)", r"1[67]\d° right to 1[67]\d° left through straight behind"),
    ("z > 3 * math.hypot(x, y)", r"(7|8)\d° up to (8\d|90)° up"),
    ("30 < math.hypot(x, y, z) < 40", r" 3[0-2] to (3[89]|40) cm from the shoulder, in no one")])
def test_it_says_where_misses_gather(rigproof, condition, words):
    line = where(rigproof, *spoiled(rigproof, condition), *WORKSPACE, "--cases", 3000)
    assert re.search(words, line), line


def test_a_rare_miss_is_located_too(rigproof, tmp_path):
    line = where(rigproof, *faulty(rigproof, "bad_region"), *WORKSPACE, "--cases", 10000)
    near_cm, far_cm = map(int, re.search(r"(\d+) to (\d+) cm", line).groups())
    assert far_cm - near_cm < 15 and "right" in line and "down" in line
    page = (tmp_path / "reports/index.html").read_text()
    assert "as seen from the shoulder" in page and "The ring is the target" in page


def test_one_direction_is_not_given_as_a_range(rigproof):
    line = where(rigproof, *faulty(rigproof, "never_straight"), "--strict", "--suite",
                 "arm.reach.far_straight")
    assert line.endswith("from the shoulder, straight ahead, level")


def test_replay_draws_the_miss_until_it_is_fixed(rigproof, tmp_path):
    def red_pixels(code):
        rigproof("replay", 1, "--png", "arm.png", code=code)
        pixels = np.asarray(Image.open(tmp_path / "arm.png").convert("RGB")).astype(int)
        return (pixels[..., 0] - pixels[..., 1] > 120).sum()

    inside = "20 < math.hypot(x, y, z) < 50"
    rigproof("run", *spoiled(rigproof, inside), *WORKSPACE, "--cases", 200, code=1)
    assert red_pixels(1) > 200
    spoiled(rigproof, "False")
    assert red_pixels(0) == 0


def test_a_pass_has_the_workspace_and_no_picture(rigproof, tmp_path):
    assert "where:" not in rigproof("run", *WORKSPACE, "--cases", 200).stdout
    page = (tmp_path / "reports/index.html").read_text()
    assert "An even sample of the targets" in page and "image/png" not in page


def test_a_high_rate_keeps_examples(rigproof, tmp_path):
    [result] = rigproof.json("run", *faulty(rigproof, "coarse_orientation"), "--suite",
                             "arm.reach.elbow_flips_oriented", "--cases", 300, code=1)["properties"]
    cases = result["worst_case"], result["simplest_case"]
    assert cases[0]["input"] != cases[1]["input"]
    for case in cases:
        assert "the elbow moves" in case["explanation"]
        replayed = rigproof("replay", case["failure"], "--png", "jump.png", code=3).stdout
        assert "(counts toward the rate)" in replayed
    assert Image.open(tmp_path / "jump.png").height > 500, "a row for each side of the jump"


def test_a_case_without_a_picture_says_so(rigproof, tmp_path):
    rigproof("run", "--suite", "selftest.expect", code=1)
    assert "no picture" in rigproof("replay", 1, "--png", "none.png", code=1).stderr
    assert not (tmp_path / "none.png").exists()


@pytest.mark.parametrize("factor, unit", [(0.01, "metres"), (10, "millimetres"), (0.7, None)])
def test_answers_in_another_unit_are_named(rigproof, factor, unit):
    (rigproof.folder / "solver.py").write_text(f"""import json, sys
for line in sys.stdin:
    answer = dict(elbow_cm=[30 * {factor}, 0, 0], hand_cm=[55 * {factor}, 0, 0])
    if json.loads(line)["op"] == "hello":
        answer = dict(name="stiff", ops=["reach"], effectors=["pivot"], orientation=False,
                      limits=False, upper_cm=30, lower_cm=25)
    print(json.dumps(answer), flush=True)
""")
    text = rigproof("run", "--subject-cmd", "python3 solver.py", *WORKSPACE, "--cases", 20,
                    code=1).stdout
    assert set(re.findall(r"as if in (\w+)", text)) == ({unit} if unit else set())


def test_one_crash_is_told_once(rigproof, tmp_path):
    (tmp_path / "solver.c").write_text("""#include <rigproof/subject.h>
#include <unistd.h>
static RigproofStatus reach(const RigproofRig *r, const RigproofReach *q, RigproofAnswer *a)
{ _exit(7); }
const RigproofSubject *rigproof_subject(const RigproofRig *rig)
{
    static RigproofSubject subject = {RIGPROOF_SUBJECT_HEAD};
    subject.flags = RIGPROOF_REACHES_PIVOT | RIGPROOF_GIVES_POINTS;
    subject.reach = reach;
    return &subject;
}""")
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "src/include", "solver.c", "-o", "s.so"],
                   cwd=tmp_path, check=True)
    text = rigproof("run", "--subject", "s.so", *WORKSPACE, "--suite", "arm.reach.cone",
                    "--suite", "arm.blend", code=1).stdout
    assert re.findall(r"^fail: (.*)", text, re.M) == ["arm.reach.cone"]
    assert "same way:\n    arm.reach.workspace: rigproof replay" in text
    assert len(re.findall("^skip .* do not apply", text, re.M)) == 1
