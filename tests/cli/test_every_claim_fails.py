"""A claim that cannot fail checks nothing, so each property and rule needs a failing example."""
import json
import re
import subprocess

import pytest
from conftest import PROGRAM, ROOT
from clip_edit import X
from faulty_bodies import BODIES, CLIPS
from faulty_rigs import FAULTS
from solid_edit import Gloved, figure, fist, through_palm
from test_faulty_subjects import FAULTY, run
from test_skin_reach import JOINTS, OF_WEIGHTS

# Properties that see the mistake of a faulty subject, beside the one in its row.
ALSO = {
    "arm.blend.frame_rates": "frame_lerp",
    "arm.blend.speed": "frame_lerp",
    "arm.blend.retarget_continues": "retarget_keeps_clock",
    "arm.reach.box": "wrong_roll",
    "arm.reach.cone": "aim_dead_zone",
    "arm.reach.elbow_flips": "warm_start",
    "arm.reach.far_limited": "never_limited",
    "arm.reach.far_unreachable": "stretches",
    "arm.reach.inside_edge": "aim_dead_zone",
    "arm.reach.outside_edge": "stretches",
}
# Faults that no rig file or outside subject can have, and the unit tests that plant them.
PLANTED = {
    "arm.layout.parts": "suites/arm_suite_test.c",
    "arm.controller.": "suites/controller_faults_test.c",
}
# The sample body on which each fails. A measure cannot, unless the config gives it a limit.
SKIN = {
    "cross-hand": ["clips", "proof", "lever", "named_poses", "random_poses", "named_patches",
                   "random_patches", "named_travel", "random_travel"],
    "open-seam": ["named_seams", "random_seams"],
    "bad-sums": ["lint"],
    "dead-hand": ["ownership"],
}
# The body and the pose on which each fails.
POSED = {
    "skin.named_joints": (figure, {"hand_l": (X, 170)}),
    "skin.named_solid": (figure, through_palm()),
    "skin.named_layers": (lambda rigproof: Gloved(rigproof).stiffen("index_03_l", "index_02_l"),
                          fist("l")),
}
MEASURES = {"skin.named_collapse", "skin.random_collapse"}
SINGULAR = "arm.reach.singular_places"
# The tool that faulty_tools.c breaks for each.
TOOLS = {
    "tools.rest_relative_identity": "fit",
    "tools.joint_order": "checks",
    "tools.vertex_order": "checks",
    "tools.rescaling": "checks",
    "tools.bake_then_skin": "bake",
    "tools.repair_twice": "repair",
    "tools.proof_bound": "bound",
    "tools.proof_search": "bound",
    "tools.proof_verdict": "bound",
}
SELFTESTS = {"selftest.expect", "selftest.timeout", "selftest.crash"}


def failed(report):
    return {result["name"] for result in report["properties"] if result["verdict"] == "fail"}


@pytest.mark.parametrize("name", ALSO)
def test_property_fails_on_another_ones_subject(rigproof, name):
    assert failed(run(rigproof, ALSO[name], name)) == {name}


def test_start_fails_on_a_subject_that_exits(rigproof):
    report = rigproof.json("run", "--subject-cmd", "exit 7", code=1)
    assert failed(report) == {"arm.subject.starts"}


@pytest.mark.parametrize("variant", SKIN)
def test_skin_properties_fail_on_a_sample(rigproof, variant):
    report = rigproof.json("run", f"sample:{variant}", "--cases", 50, code=1)
    assert failed(report) >= {f"skin.{name}" for name in SKIN[variant]}


def test_a_staged_pose_fails_without_failing_the_run(rigproof, tmp_path):
    (tmp_path / "staged").mkdir()
    rigproof("skin", "prove", "sample:cross-hand", "--witness", "staged/tear.json", code=1)
    (tmp_path / "rigproof.json").write_text('{"staged_poses": "staged"}')
    report = rigproof.json("run", "sample:cross-hand", "--suite", "skin.staged_poses", code=None)
    assert [(result["verdict"], result["failures"]) for result in report["properties"]] == [
        ("waived", 1)]


def test_a_measure_is_no_pass_and_fails_only_against_a_limit(rigproof):
    assert {entry["name"] for entry in rigproof.json("list")["properties"]
            if entry["measure"]} == MEASURES | {SINGULAR}
    (rigproof.folder / "limit.json").write_text(json.dumps({"limits": {SINGULAR: 0.5}}))
    assert failed(run(rigproof, "sound_softener", SINGULAR, "--config", "limit.json")) == {SINGULAR}
    sweep = "run", "sample", "--suite", "skin.*_collapse", "--cases", 50
    assert "pass" not in {r["verdict"] for r in rigproof.json(*sweep)["properties"]}
    BODIES["lost-volume"](rigproof)
    assert failed(rigproof.json(*sweep, code=1)) == MEASURES


@pytest.mark.parametrize("name", TOOLS)
def test_a_tools_property_fails_on_a_broken_tool(rigproof, name):
    done = subprocess.run(
        [PROGRAM.with_name("faulty_tools"), "run", "--suite", name, "--cases", "12", "--json"],
        cwd=rigproof.folder, env={**rigproof.env, "RIGPROOF_BROKEN": TOOLS[name]},
        capture_output=True, encoding="utf-8")
    assert done.returncode == 1, done.stderr
    assert failed(json.loads(done.stdout)) == {name}


def test_the_selftests_fail(rigproof):
    assert failed(rigproof.json("run", "--suite", "selftest.*", code=1)) == SELFTESTS


def test_every_error_has_a_faulty_body(rigproof):
    rules = rigproof.json("list")["rules"]
    errors = {rule["code"] for rule in rules if rule["severity"] == "error"}
    assert errors == {*BODIES, *CLIPS}, "add a body to faulty_bodies.py"


@pytest.mark.parametrize("code", BODIES)
def test_an_error_fails_its_command_and_its_property(rigproof, code):
    rule, = (rule for rule in rigproof.json("list")["rules"] if rule["code"] == code)
    body = BODIES[code](rigproof)
    pose = ["--pose", "fist"] if "named" in rule["property"] else []
    findings = rigproof.json("skin", rule["command"], *body, *pose, code=1)["findings"]
    assert code in {finding["code"] for finding in findings}
    rigproof("run", *body, "--suite", rule["property"], code=1)


def property_in_clips(rule):
    return rule["property"].replace("named", "clip")


@pytest.mark.parametrize("code", CLIPS)
def test_an_error_in_a_clip_fails_its_command_and_its_property(rigproof, code):
    rule, = (rule for rule in rigproof.json("list")["rules"] if rule["code"] == code)
    body = CLIPS[code](rigproof)
    clip = rigproof.json("skin", "info", body)["clips"][0]["name"]
    findings = rigproof.json("skin", rule["command"], body, "--clip", clip, code=1)["findings"]
    assert code in {finding["code"] for finding in findings}
    rigproof("run", body, "--suite", property_in_clips(rule), code=1)


@pytest.mark.parametrize("name", POSED)
def test_a_property_of_poses_fails_on_a_pose_file(rigproof, name):
    make, turns = POSED[name]
    body = make(rigproof)
    poses = body.save_pose(rigproof.folder / "poses", turns)
    rigproof("run", body.save(rigproof.folder / "body.glb"), "--poses", poses, "--suite", name,
             code=1)


def test_every_property_has_a_failing_example(rigproof):
    listed = {entry["name"] for entry in rigproof.json("list")["properties"]}
    shown = {"arm.subject.starts", "skin.staged_poses", SINGULAR}
    shown |= {*ALSO, *MEASURES, *TOOLS, *SELFTESTS, *OF_WEIGHTS, JOINTS}
    shown |= {f"skin.{name}" for names in SKIN.values() for name in names}
    shown |= {*POSED, *(property_in_clips(rule) for rule in rigproof.json("list")["rules"]
                        if rule["code"] in CLIPS)}
    shown |= {catcher for _, catcher, _ in FAULTY.values()}
    shown |= {fault.fails for fault in FAULTS.values()}
    for start, test in PLANTED.items():
        source = (ROOT / "tests/unit" / test).read_text()
        shown |= set(re.findall(rf'"({re.escape(start)}\w*\b) ?"', source))
    assert listed == shown, "add a faulty subject, rig or body: see docs/architecture.md"
