"""A body and a solver together: the solver moves the body's arms, and the skin is judged."""
import json
import re
import shlex
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from rig_edit import Rig
from test_skin_arms import configure, figure, save
from test_waivers import TERMS

JOINTS = "skin.reach_joints"
FEW = "--cases", 100, "--jobs", 1
# The sample body on which each fails with a sound solver.
OF_WEIGHTS = {"skin.reach_tears": "elbow-on-other-arm", "skin.reach_patches": "thigh-on-hand",
              "skin.reach_seams": "shoulder-seam"}


def solver(*options):
    return shlex.join([sys.executable, str(ROOT / "tests/cli/rolling_solver.py"), *options])


def run(rigproof, body, *options, suite="skin.reach_*", code=0):
    return rigproof.json("run", body, "--subject-cmd", solver(*options), "--suite", suite, *FEW,
                         code=code)


def errors(report):
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def reaches(report):
    return {result["name"]: result["verdict"] for result in report["properties"]
            if result["name"].startswith("skin.reach_")}


def replay(rigproof, body, *options, args=(), name=JOINTS, code, **draws):
    failure = {"version": 1, "property": name, "input": draws, "config": {"bodies": [str(body)]}}
    (rigproof.folder / "case.json").write_text(json.dumps(failure))
    subject = () if "--subject-cmd" in args else ("--subject-cmd", solver(*options))
    return rigproof("replay", "case.json", *subject, *args, code=code).stdout


@pytest.mark.parametrize("subject", [
    ("--subject-cmd", solver()), ("--subject-cmd", "rigproof arm serve"),
    ("--subject", PROGRAM.parent / "subjects/two_bone.so")], ids=["rotations", "joints", "points"])
def test_a_sound_solver_passes_on_a_sound_body_with_no_other_option(rigproof, subject):
    report = rigproof.json("run", "sample:figure", *subject, *FEW)
    assert reaches(report) == dict.fromkeys([*OF_WEIGHTS, JOINTS], "pass")


def test_they_are_listed_only_with_an_outside_solver(rigproof):
    assert not reaches(rigproof.json("run", "sample:figure", "--suite", "skin.r*", "--suite",
                                     "arm.reach.finite", *FEW))


@pytest.mark.parametrize("fault, code, place", [
    ("hand=150", "wrung-skin", "wrist"), ("forearm=-150 hand=-150", "wrung-skin", "elbow"),
    ("upper=150 forearm=150 hand=150", "impossible-joint", "elbow")])
def test_a_roll_in_one_region_is_the_solvers_fault_at_a_target_there(rigproof, fault, code, place):
    finding, = errors(run(rigproof, "sample:figure", *fault.split(), "above=0.5", code=1))
    assert (finding["code"], finding["cause"]) == (code, "solver") and place in finding["where"]
    assert float(re.search(r"reaches for \(.*, (.*)\) cm", finding["message"])[1]) > 25


@pytest.mark.parametrize("name", OF_WEIGHTS)
def test_a_fault_of_the_weights_is_theirs_and_stays_one_finding(rigproof, name):
    body = f"sample:{OF_WEIGHTS[name]}"
    assert {f["cause"] for f in errors(run(rigproof, body, suite=name, code=1))} == {"weights"}
    alone = errors(rigproof.json("run", body, *FEW, code=1))
    both = errors(run(rigproof, body, "hand=170", suite="skin.*", code=1))
    assert [(f["code"], f["where"]) for f in both if f["cause"] != "solver"] == [
        (f["code"], f["where"]) for f in alone]
    assert len(both) == len(alone) + 1


@pytest.mark.parametrize("arm", ["left", "right"])
@pytest.mark.parametrize("turns", [
    [], [("upperarm", [0, 0, 1], -60), ("lowerarm", [0, 0, 1], -40), ("hand", [1, 0, 0], 60)],
    [("clavicle", [0, 1, 0], 50), ("upperarm", [0, 1, 0], -50)]], ids=["t", "posed", "swept-back"])
def test_the_bodys_wrist_goes_to_the_target_however_it_rests(rigproof, turns, arm):
    rig, side = figure(rigproof), {"left": 1, "right": -1}
    for name, sign in side.items():
        for bone, (x, y, z), degrees in turns:
            rig.turn(f"{bone}_{name[0]}", [x, sign * y, sign * z], degrees)
    body = save(rigproof, rig)
    draws = {"arm": arm, "outward_deg": 20, "up_deg": -10, "reach": 0.7}
    replay(rigproof, body, code=0, **draws)
    said = replay(rigproof, body, "hand=170", args=("--out", "case"), code=1, **draws)
    assert f"hand_{arm[0]} twists by 170°" in said
    ahead, out, up = map(float, re.search(r"reaches for \((.*)\) cm", said)[1].split(","))
    rigproof("skin", "bake", body, "case/pose.json", "posed.glb", "--direct")
    posed = Rig(rigproof.folder / "posed.glb")
    shoulder, elbow, wrist = (100 * posed.world(posed.index(f"{bone}_{arm[0]}"))[:3, 3]
                              for bone in ["upperarm", "lowerarm", "hand"])
    assert np.allclose(wrist - shoulder, [side[arm] * out, up, ahead], atol=0.1)
    assert elbow[1] < wrist[1] and (rigproof.folder / "case/fault.png").exists()


@pytest.mark.parametrize("args, spared", [((), ["31"]), (("--range", "elbow.flex=0:145"), [])])
def test_the_skin_is_folded_no_further_than_the_elbows_range(rigproof, args, spared):
    def less_fold(name):
        said = replay(rigproof, "sample:figure", "lengths=own", args=args, name=name, code=0,
                      arm="right", outward_deg=0, up_deg=0, reach=0.334)
        return re.findall(r"with (\d+) deg less fold", said)
    assert (less_fold("skin.reach_tears"), less_fold(JOINTS)) == (spared, [])


def game_solver(**hello):
    return shlex.join([sys.executable, str(ROOT / "tests/cli/game_solver.py"), json.dumps(hello)])


def test_an_elbow_that_points_down_is_not_blamed_for_the_hand_that_we_ask_for(rigproof):
    rigproof("run", "sample:figure", "--subject-cmd", game_solver(), "--suite", JOINTS, "--cases",
             1000)


def test_the_pole_is_for_the_wrist_whatever_the_effector(rigproof):
    def pole(effector):
        command = game_solver(effectors=[effector], takes=["pole"])
        said = replay(rigproof, "sample:figure", args=("--subject-cmd", command), code=None,
                      arm="right", outward_deg=0, up_deg=0, reach=0.5, wrist_roll_deg=0,
                      wrist_flex_deg=0)
        return re.search(r"its pole at (.*) cm", said)[1]
    assert pole("fingertip") == pole("pivot")


@pytest.mark.parametrize("lengths", [(), ("lengths=own",), ("lengths=unsaid",)])
def test_a_solver_is_offered_the_bodys_arm_and_may_keep_its_own(rigproof, lengths):
    rig = figure(rigproof)
    rig.node("root")["scale"] = [0.3] * 3
    body = save(rigproof, rig)
    run(rigproof, body, *lengths)
    said = replay(rigproof, body, *lengths, code=0, arm="right", outward_deg=0, up_deg=0, reach=0.7)
    upper_cm = 100 * np.linalg.norm(rig.world(rig.index("lowerarm_r"))[:3, 3] -
                                    rig.world(rig.index("upperarm_r"))[:3, 3])
    assert float(re.search(r"arm, of (\S+) \+", said)[1]) == pytest.approx(
        30 if lengths else upper_cm, abs=0.01)


def test_a_library_is_offered_one_rig_in_each_process(rigproof, tmp_path):
    (tmp_path / "once.c").write_text(f"""
        #include <stdlib.h>
        #include <rigproof/subject.h>
        #define rigproof_subject example
        #include "{ROOT}/fixtures/subjects/two_bone.c"
        #undef rigproof_subject
        const RigproofSubject *rigproof_subject(const RigproofRig *rig)
        {{
            static int calls;
            return calls++ ? NULL : example(rig);
        }}""")
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "src/include", "once.c", "-o", "once.so",
                    "-lm"], cwd=tmp_path, check=True)
    rigproof("run", "sample:figure", "sample:paw", "--subject", "once.so", "--suite",
             "arm.reach.position", "--suite", JOINTS, *FEW)


def test_a_solver_is_not_started_when_its_properties_are_skipped(rigproof):
    configure(rigproof, subject_cmd="touch started")
    done = rigproof("run", "sample:figure", "--suite", "skin.lint", "--suite", "skin.reach_*",
                    "--skip", "skin.reach_*", *FEW)
    assert "the subject is not tested" in done.stderr
    assert not (rigproof.folder / "started").exists()


def hands_alone(rigproof):
    rig = figure(rigproof, "sound")
    joints, names = rig["JOINTS_0"], rig.names()
    for side in "lr":
        rig.reparent(f"hand_{side}", "root")
        for bone in "upperarm", "lowerarm":
            joints[joints == names.index(f"{bone}_{side}")] = names.index(f"hand_{side}")
    rig["JOINTS_0"] = joints
    return save(rigproof, rig)


def test_a_body_with_no_arm_and_an_answer_file_skip_with_a_reason(rigproof):
    done = rigproof("run", hands_alone(rigproof), "--subject-cmd", solver(), "--json", *FEW,
                    "--suite", "skin.reach_*", "--suite", "arm.reach.finite")
    assert set(reaches(json.loads(done.stdout)).values()) == {"skip"}
    assert "the solver is not tried on it" in done.stderr
    chosen = "--suite", "arm.reach.finite", "--cases", 20
    rigproof("arm", "cases", "-o", "cases.jsonl", *chosen)
    cases = (rigproof.folder / "cases.jsonl").read_text()
    (rigproof.folder / "answers.jsonl").write_text(rigproof("arm", "serve", input=cases).stdout)
    report = rigproof.json("run", "sample:figure", "--answers", "answers.jsonl", *chosen, "--suite",
                           JOINTS)
    assert reaches(report) == {JOINTS: "skip"}


@pytest.mark.parametrize("how, said", [("exit", "out of cheese"), ("hang", "hung"), ("nan", "")])
def test_a_solver_that_breaks_down_fails_and_no_waiver_hides_it(rigproof, how, said):
    configure(rigproof, timeout_s=1, waivers=[
        {"finding": "wrung-skin", "body": "sample:figure", "reason": "r", "until": "2099-01-01"}])
    report = run(rigproof, "sample:figure", f"breaks={how}", "above=0.5", suite=JOINTS, code=1)
    assert [f["cause"] for f in errors(report)] == ["solver"] and said in json.dumps(report)


def test_a_failure_replays_and_exports_with_its_solver(rigproof):
    said = rigproof("run", "sample:figure", "--subject-cmd", solver("hand=170", "above=0.5"),
                    "--suite", JOINTS, *FEW, code=1).stdout
    number = re.search(r"replay (\d+)", said)[1]
    assert "the solver is to blame" in rigproof("replay", number, code=1).stdout
    rigproof("replay", number, "--export", "case.json")
    assert "nothing was run" in rigproof.refuses("replay", "case.json")
    rigproof("replay", "case.json", "--subject-cmd", solver())


@pytest.mark.parametrize("by_finding", [True, False])
def test_a_waiver_of_the_solvers_fault_hides_no_other(rigproof, by_finding):
    def check(*options, code):
        return rigproof("run", "figure.glb", "--subject-cmd", solver(*options), "--suite", JOINTS,
                        "--suite", "skin.lint", *FEW, code=code).stdout
    figure(rigproof)
    number = re.search(r"replay (\d+)", check("hand=150", code=1))[1]
    rigproof("waive", *(("--finding", 1) if by_finding else (number,)), *TERMS)
    if not by_finding:  # A region is of one hand.
        rigproof("waive", re.search(r"replay (\d+)", check("hand=150", code=1))[1], *TERMS)
    check("hand=150", code=0)
    check("forearm=160", "hand=310", code=1)
    figure(rigproof, "finger-on-wrist")
    assert "misplaced-skin" in check("hand=150", code=1)


def test_a_waiver_of_the_weights_holds_when_a_solver_is_named(rigproof):
    body = "sample:elbow-on-other-arm"
    rigproof("run", body, *FEW, code=1)
    rigproof("waive", "--finding", 1, *TERMS)
    assert reaches(run(rigproof, body, suite="skin.*"))["skin.reach_tears"] == "waived"
    run(rigproof, body, "hand=170", suite="skin.*", code=1)


def test_the_gate_takes_them_as_added_and_stops_a_new_fault(rigproof):
    configure(rigproof, bodies=["sample:figure"], suites=["skin.lint", JOINTS], cases=100)
    rigproof("run")
    rigproof("run", "--subject-cmd", solver())
    rigproof("gate", "--baseline", 1)
    rigproof("run", "--subject-cmd", solver("hand=170"), code=1)
    assert JOINTS in rigproof("gate", "--baseline", 2, code=1).stdout
