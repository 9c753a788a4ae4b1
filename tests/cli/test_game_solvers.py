"""Solvers as games have them: in float32 and an engine's axes, with a pole, a start and bones."""
import json
import re
import shlex
import subprocess
import sys

import pytest
from conftest import ALL_SEEDS, ROOT

SOLVER = ROOT / "tests/cli/game_solver.py"
FIELD = ROOT.parent / "shared/field/solvers/solver.py"
TAKES = {"takes": ["pole", "start"]}
# The first property that each habit fails.
HABITS = {"plain": None, "elbow-out": None, "float32": None, "coarse-declared": None,
          "soft-declared": None, "crossfade": None, "coarse": "arm.reach.position",
          "pole-ahead": "arm.reach.elbow_jumps", "side-switch": "arm.reach.elbow_jumps",
          "elbow-up": "arm.reach.elbow_up", "angle-lerp": "arm.blend.short_way_round",
          "per-frame": "arm.blend.frame_split"}


def command(hello, *habit):
    return [sys.executable, str(SOLVER), json.dumps(hello), *habit]


def live(rigproof, hello, *args, habit=(), cases=30, code=None):
    return rigproof.json("run", "--subject-cmd", shlex.join(command(hello, *habit)), "--cases",
                         cases, *args, code=code)


def filed(rigproof, hello, *args, habit=(), judged=()):
    said = subprocess.run(command(hello), input='{"op":"hello"}\n', capture_output=True, text=True)
    rigproof("arm", "cases", "--hello", said.stdout, "-o", "cases.jsonl", *args)
    with open(rigproof.folder / "cases.jsonl") as cases:
        with open(rigproof.folder / "answers.jsonl", "w") as answers:
            subprocess.run(command(hello, *habit), stdin=cases, stdout=answers, check=True)
    return rigproof.json("run", "--answers", "answers.jsonl", *args, *judged, code=None)


def named(report, verdict):
    return [result["name"] for result in report["properties"] if result["verdict"] == verdict]


def result_of(report, name):
    return next(result for result in report["properties"] if result["name"] == name)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("seed", range(1, 11 if ALL_SEEDS else 2))
def test_a_field_habit_gets_its_verdict_and_names_its_fault(rigproof, habit, seed):
    if not FIELD.exists():
        pytest.skip("no field solver")
    budget = [] if ALL_SEEDS else ["--cases", 200]
    report = rigproof.json("run", "--subject-cmd", shlex.join([sys.executable, str(FIELD), habit]),
                           "--seed", seed, *budget, code=1 if HABITS[habit] else 0)
    assert [*named(report, "fail"), None][0] == HABITS[habit]


@pytest.mark.parametrize("axes", ["unreal", "unity", "godot", "gltf"])
def test_a_sound_solver_passes_in_its_engines_axes(rigproof, axes):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    (rigproof.folder / "rig.json").write_text(
        json.dumps({**rig, "side": "left" if axes == "godot" else "right"}))
    report = live(rigproof, {"axes": axes, **TAKES}, "--rig", "rig.json", cases=10, code=0)
    assert set(named(report, "pass")) >= {
        "arm.reach.pole", "arm.reach.hinge", "arm.reach.free_wrist", "arm.reach.twist",
        "arm.reach.roll_jumps", "arm.reach.any_start", "arm.path.wind_up", "arm.path.jitter"}


@pytest.mark.parametrize("axes, point, turn", [
    ("unity", lambda x, y, z: (y, z, x), lambda x, y, z, w: (y, z, x, w)),
    ("godot", lambda x, y, z: (y, z, -x), lambda x, y, z, w: (-y, -z, x, w)),
    ("gltf", lambda x, y, z: (-y, z, x), lambda x, y, z, w: (y, -z, -x, w))])
def test_requests_are_in_the_engines_axes_and_unit(rigproof, axes, point, turn):
    def request(**more):
        hello = {"name": "x", "ops": ["reach"], **TAKES, **more}
        rigproof("arm", "cases", "--hello", json.dumps(hello), "--suite", "arm.reach.twist",
                 "--cases", 5, "-o", "cases.jsonl")
        return json.loads((rigproof.folder / "cases.jsonl").read_text().splitlines()[4])

    ours, theirs = request(), request(axes=axes)
    for a, b in ((ours, theirs), (ours["start"], theirs["start"])):
        for key in {"target_cm", "pole_cm", "elbow_cm", "hand_cm"} & set(a):
            assert b[key] == pytest.approx([c / 100 for c in point(*a[key])])
    assert theirs["orientation"] == pytest.approx(turn(*ours["orientation"]))
    for a, b in zip(ours["start"]["rotations"], theirs["start"]["rotations"]):
        assert b == pytest.approx(turn(*a))
    assert theirs["start"]["joints"] == ours["start"]["joints"]


def test_float32_passes_unless_it_is_strict(rigproof):
    sweep = "--suite", "arm.reach.position", "--suite", "arm.reach.far_straight"
    report = live(rigproof, {}, *sweep, code=0)
    assert result_of(report, "arm.reach.position")["limit"] == 0.05
    assert named(report, "skip") == ["arm.reach.far_straight"]
    (rigproof.folder / "strict.json").write_text('{"strict": true}')
    for hello, flags in (({"strict": True}, ()), ({}, ("--strict",)),
                         ({"accuracy": {"cm": 1}}, ("--config", "strict.json"))):
        report = live(rigproof, hello, *sweep, *flags, code=1)
        assert result_of(report, "arm.reach.position")["limit"] == 1e-8
        assert not named(report, "skip")


@pytest.mark.parametrize("accuracy_cm, code", [(None, 1), (0.2, 1), (0.3, 0), (0.5, 0)])
def test_a_coarse_solver_is_held_to_the_accuracy_that_it_declares(rigproof, accuracy_cm, code):
    hello = {"accuracy": {"cm": accuracy_cm}} if accuracy_cm else {}
    report = live(rigproof, hello, "--suite", "arm.reach.position", habit=["coarse"], code=code)
    result = result_of(report, "arm.reach.position")
    assert result["worst"] == pytest.approx(0.3, abs=0.01)
    assert not code or "declare its `accuracy`" in result["simplest_case"]["explanation"]


def test_accuracy_loosens_only_what_measures_a_miss(rigproof):
    report = live(rigproof, {"accuracy": {"cm": 0.5, "deg": 1}, **TAKES}, cases=1)
    limits = {result["name"]: result["limit"] for result in report["properties"]}
    assert [limits[f"arm.{name}"] for name in (
        "reach.workspace", "reach.twist", "reach.bone_lengths", "path.jitter", "blend.starts")] == [
        0.5, 1, 0.05, 0.05, 0.1]


def test_a_flip_is_reported_with_its_place_and_size(rigproof):
    report = live(rigproof, {}, "--suite", "arm.reach.elbow_jumps", habit=["pole-ahead"], code=1)
    for case in ("simplest_case", "worst_case"):
        size, gap, angle = map(float, re.search(
            r"the elbow moves (\S+) cm as the target moves (\S+) mm at .*, (\d+) deg from \+X",
            result_of(report, "arm.reach.elbow_jumps")[case]["explanation"]).groups())
        assert size > 10 and gap <= 0.2 and angle == 45


@pytest.mark.parametrize("hello, name", [({}, "arm.reach.elbow_up"), (TAKES, "arm.reach.pole")])
def test_the_elbow_is_judged_with_an_orientation_too(rigproof, hello, name):
    live(rigproof, hello, "--suite", name, habit=["up-if-oriented"], code=1)


def test_a_twist_of_half_a_turn_may_be_shared_either_way_round(rigproof):
    live(rigproof, TAKES, "--suite", "arm.reach.quaternion_sign", habit=["shares-twist"],
         cases=3000, code=0)


def test_the_first_frames_of_a_smooth_path_are_no_pop(rigproof):
    live(rigproof, {"upper_cm": 3000, "lower_cm": 2800, **TAKES}, "--suite", "arm.path.pops",
         cases=1000, code=0)


@pytest.mark.parametrize("flags", ["0", "RIGPROOF_KEEPS_LIMITS"])
def test_a_solver_may_reach_with_its_palm_on_a_straight_wrist(rigproof, flags):
    (rigproof.folder / "palm.c").write_text(f"""
        #include <math.h>
        #include <rigproof/subject.h>
        static RigproofStatus reach(const RigproofRig *rig, const RigproofReach *request,
                                    RigproofAnswer *answer)
        {{
            RigproofVec3 t = request->target_cm, e = rig->effector_cm[RIGPROOF_PALM];
            double a = rig->upper_cm, b = hypot(rig->lower_cm + e.x, e.z), deg = 180 / M_PI;
            double off = atan2(e.z, rig->lower_cm + e.x), level = hypot(t.x, t.y);
            double cosine = (level * level + t.z * t.z - a * a - b * b) / (2 * a * b);
            double bend = acos(fmax(-1, fmin(1, cosine)));
            if ({flags})
                bend = fmin(bend, rig->limits.elbow_flex_deg.max / deg + off);
            double pitch = atan2(t.z, level) - atan2(b * sin(bend), a + b * cos(bend));
            answer->pose = (RigproofPose){{atan2(t.y, t.x) * deg, pitch * deg, 0,
                                          (bend - off) * deg}};
            return RIGPROOF_OK;
        }}
        const RigproofSubject *rigproof_subject(const RigproofRig *rig)
        {{
            static const RigproofSubject subject = {{
                RIGPROOF_SUBJECT_HEAD, "palm", .reach = reach,
                .flags = RIGPROOF_REACHES_PALM | RIGPROOF_GIVES_JOINTS | {flags}}};
            return &subject;
        }}""")
    subprocess.run(["cc", "-shared", "-fPIC", "-I", ROOT / "src/include", "palm.c", "-o", "palm.so",
                    "-lm"], cwd=rigproof.folder, check=True)
    sweep = "--suite", "arm.reach.cone", "--suite", "arm.reach.far_shortfall", "--cases", 300
    rigproof("run", "--subject", "palm.so", *sweep)
    rigproof("run", "--subject", "palm.so", *sweep, "--strict", code=1)


def test_a_singular_place_outside_the_cone_is_told_and_does_not_fail(rigproof):
    report = live(rigproof, {}, "--suite", "arm.reach.singular_places", "--suite",
                  "arm.reach.elbow_jumps", cases=60, code=0)
    assert "90 deg from +X" in result_of(report, "arm.reach.singular_places")["warning"]


def test_a_quaternion_that_is_not_unit_fails(rigproof):
    report = live(rigproof, {}, "--suite", "arm.reach.finite", habit=["unscaled"], code=1)
    assert "length 2" in result_of(report, "arm.reach.finite")["simplest_case"]["message"]


def test_the_edge_of_undeclared_limits_is_no_edge(rigproof):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    rig["limits"]["elbow_flex_deg"] = [25, 150]
    (rigproof.folder / "rig.json").write_text(json.dumps(rig))
    solver = shlex.join([sys.executable, str(ROOT / "fixtures/subjects/two_bone.py")])
    rigproof("run", "--subject-cmd", solver, "--rig", "rig.json", "--suite",
             "arm.reach.outside_edge", "--cases", 50, "--strict")


@pytest.mark.parametrize("hello, habit, name", [
    ({"axes": "unity", **TAKES}, [], None),
    ({}, ["pole-ahead"], "arm.reach.elbow_jumps"),
    ({}, ["switch"], "arm.reach.elbow_jumps"),
    ({"takes": ["start"]}, ["carries"], "arm.path.drift")])
def test_a_file_of_answers_shows_flips_and_drift(rigproof, hello, habit, name):
    sweep = ["--suite", name] if name else ["--cases", 10]
    report = filed(rigproof, hello, *sweep, habit=habit)
    assert named(report, "fail") == ([name] if name else [])
    assert name or {"arm.path.drift", "arm.reach.roll_jumps"} <= set(named(report, "pass"))


def test_one_file_serves_with_and_without_strict(rigproof):
    sweep = "--suite", "arm.reach.far_*"
    assert "arm.reach.far_straight" in named(filed(rigproof, {}, *sweep), "skip")
    assert "arm.reach.far_straight" not in named(
        filed(rigproof, {}, *sweep, judged=["--strict"]), "skip")


@pytest.mark.parametrize("hello, message", [
    ({"accuracy": 0.5}, "accuracy: must be an object"),
    ({"accuracy": {"cm": -1}}, "accuracy: cm: -1 is out of range"),
    ({"accuracy": {"mm": 1}}, "accuracy: .*'mm'"),
    ({"soft_from": 95}, "soft_from: 95 is out of range"),
    ({"curve": "cubic"}, "curve.*cubic"),
    ({"axes": "blender"}, "axes.*blender"),
    ({"takes": ["poles"]}, "takes: .*'pole'"),
    ({"parameters": [1]}, "parameters: must be an object"),
    ({"parameters": {"a": "x" * 5000}}, "parameters: take 5008 bytes"),
    ({"reports": ["joints", "rotations"]}, "joints and with rotations")])
def test_a_wrong_declaration_names_its_key(rigproof, hello, message):
    start = result_of(live(rigproof, hello, code=1), "arm.subject.starts")
    assert re.search(message, start["simplest_case"]["message"])
