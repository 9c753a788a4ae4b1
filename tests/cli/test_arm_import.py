"""`arm import`: rigid parts give their rig back, and skinned bodies give rigs that pass."""
import copy
import json

import numpy as np
import pytest
from rigid_arm import DEFAULT_RIG, rest_of, rigid_arm, turn

TILT = turn([1, 2, 3], 115)
FINGERS = ("index", "middle", "ring", "little")
BENT = {"upper_arm": 40, "forearm": 70, "wrist": 25, "hand": 30,
        **{f"{finger}_{k}": 20 for finger in FINGERS for k in (1, 2, 3)}}


def parts_of(rig):
    return {part["name"]: part for part in rig["parts"]}


def imported(rigproof, model, *args):
    if not isinstance(model, str) and not hasattr(model, "exists"):
        model = model.save(rigproof.folder / "arm.glb")
    report = rigproof.json("arm", "import", model, "-o", "rig.json", *args)
    return report, json.loads((rigproof.folder / "rig.json").read_text())


def edited(without=(), **changes):
    rig = copy.deepcopy(DEFAULT_RIG)
    rig["parts"] = [part for part in rig["parts"] if not part["name"].startswith(tuple(without))]
    for name, fields in changes.items():
        parts_of(rig)[name].update(fields)
    return rig


def named_right(glb):
    """For a hand whose shape leaves its side in doubt."""
    next(node for node in glb.json["nodes"] if node["name"] == "hand")["name"] = "hand_r"
    return glb


def verdicts(rigproof, *suites, code=0):
    args = [word for suite in suites for word in ("--suite", suite)]
    report = rigproof.json("run", "--rig", "rig.json", "--cases", 100, *args, code=code)
    return {result["name"]: result["verdict"] for result in report["properties"]}


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("options", [
    {}, {"unit_cm": 1}, {"unit_cm": 0.1}, {"root": TILT}, {"unit_cm": 1, "root": 0.01 * TILT},
    {"bends": BENT, "root": TILT}, {"mesh_children": True}], ids=lambda options: "+".join(options))
def test_rigid_parts_give_their_rig_back(rigproof, side, options):
    report, rig = imported(rigproof, rigid_arm(side=side, **options))
    assert (report["kind"], rig["side"], rig.get("soft")) == ("rigid", side, None)
    for name, part in list(parts_of(DEFAULT_RIG).items())[1:]:
        got = parts_of(rig)[name]
        assert report["bones"][name] == name
        assert got["offset_cm"] == pytest.approx(part["offset_cm"], abs=1e-3), name
        assert rest_of(got) == pytest.approx(rest_of(part), abs=1e-4), name
        for key in ("centre_cm", "half_cm"):
            assert got["box"][key] == pytest.approx(part["box"][key], abs=1e-3), name
        for key in ("curl_deg", "tip_cm"):
            assert got.get(key) == pytest.approx(part.get(key), abs=1e-3), name
    for name, place in DEFAULT_RIG["effectors_cm"].items():
        assert rig["effectors_cm"][name] == pytest.approx(place, abs=1e-3)


def test_mirrored_root_swaps_the_side(rigproof):
    _, rig = imported(rigproof, rigid_arm(root=np.diag([-1, 1, 1])))
    assert rig["side"] == "left"
    assert parts_of(rig)["thumb_1"]["offset_cm"] == pytest.approx(
        parts_of(DEFAULT_RIG)["thumb_1"]["offset_cm"], abs=1e-3)


@pytest.mark.parametrize("names", [
    ("DEF-upper_arm.R", "DEF-upper_arm.R.001", "DEF-forearm.R", "DEF-forearm.R.001"),
    ("shoulder", "shoulder_twist", "joint_2", "joint_2_roll")])
def test_twist_bones_are_passed_over(rigproof, names):
    glb = rigid_arm(edited(["rod"]))
    nodes = glb.json["nodes"]
    for node, name, twist in zip(nodes[1:3], names[::2], names[1::2]):
        child = nodes[node["children"][0]]
        child["matrix"][14] -= 0.1
        nodes.append({"name": twist, "translation": [0, 0, 0.1], "children": node["children"]})
        node.update(name=name, children=[len(nodes) - 1])
    report, _ = imported(rigproof, glb)
    assert (report["bones"]["upper_arm"], report["bones"]["forearm"]) == names[::2]
    assert (report["upper_cm"], report["lower_cm"]) == pytest.approx((30, 29.2), abs=1e-3)


def test_view_scales_to_the_whole_reach(rigproof):
    _, rig = imported(rigproof, rigid_arm(edited(middle_2={"offset_cm": [12.264, 0, 0]})))
    assert rig["view"]["wall_cm"] == pytest.approx(1.1 * DEFAULT_RIG["view"]["wall_cm"], abs=1e-3)


def test_named_poses_scale_to_the_arm(rigproof):
    report, _ = imported(rigproof, rigid_arm(unit_cm=0.5), "--units", "cm")
    assert report["upper_cm"] == pytest.approx(60)
    small, large = (rigproof.json("arm", "pose", "reach", *args)["joints"]
                    for args in ((), ("--rig", "rig.json")))
    for joint in ("shoulder_yaw_deg", "shoulder_pitch_deg", "elbow_flex_deg"):
        assert large[joint] == pytest.approx(small[joint], abs=1e-3)


def test_rigid_import_keeps_its_clearance_checks(rigproof):
    imported(rigproof, rigid_arm())
    assert set(verdicts(rigproof, "arm.clearance.fist").values()) == {"pass"}
    fat = {"box": {"centre_cm": [2.2, 0, 0], "half_cm": [2.2, 1.8, 0.8]}}
    imported(rigproof, rigid_arm(edited(middle_1=fat)))
    assert set(verdicts(rigproof, "arm.clearance.fist", code=1).values()) == {"fail"}


@pytest.mark.parametrize("without, unit_cm", [([], 25), (["thumb"], 1)])
def test_neither_size_nor_our_angles_put_the_thumb_in_the_fist(rigproof, without, unit_cm):
    model = named_right(rigid_arm(edited(without), unit_cm=unit_cm))
    imported(rigproof, model, "--units", "cm" if without else "m")
    assert set(verdicts(rigproof, "arm.clearance.thumb_fingers").values()) == {"pass"}


@pytest.mark.parametrize("without, note", [
    (["ring", "little"], "'middle_1' stands for the fingers from middle to little, as 3 strips"),
    (["thumb"], "it has no thumb"),
    (["index_3"], "'index_2' was cut into 2 phalanges"),
    (["rod"], "no piston rod")])
def test_missing_parts_get_stated_stand_ins(rigproof, without, note):
    report, _ = imported(rigproof, named_right(rigid_arm(edited(without))))
    assert any(note in line for line in report["notes"]), report["notes"]
    assert set(verdicts(rigproof, "arm.layout", "arm.joints").values()) == {"pass"}


def swapped(a, b):
    glb = rigid_arm()
    for node in glb.json["nodes"]:
        stem, _, number = node["name"].partition("_")
        if stem in (a, b):
            node["name"] = f"{b if stem == a else a}_{number}"
    return glb


@pytest.mark.parametrize("model, cause", [
    (rigid_arm(edited(wrist={"offset_cm": [26, 0, 4]}, hand={"offset_cm": [3.2, 0, -4]})),
     "'wrist' is 4.00 cm off the line"),
    (rigid_arm(edited(index_2={"offset_cm": [0, 0, 0]})), "'index_1' has no length"),
    (rigid_arm(edited(ring_2={"box": {"centre_cm": [0, 90, 0], "half_cm": [1, 1, 1]}})),
     "the geometry of 'ring_2' is far"),
    (swapped("index", "little"), "nearer its little finger than its index"),
    (named_right(rigid_arm(bends={"ring_1": -60})), "'ring_1' is bent 60 degrees away"),
    (rigid_arm(edited(FINGERS)), "no finger besides a thumb"),
    (rigid_arm(edited(FINGERS + ("thumb",))), "has no hand")])
def test_refusal_gives_the_cause_and_keeps_the_old_file(rigproof, model, cause):
    (rigproof.folder / "rig.json").write_text("old")
    message = rigproof.refuses("arm", "import", model.save(rigproof.folder / "arm.glb"),
                               "-o", "rig.json")
    assert "arm.glb: " in message and cause in message
    assert (rigproof.folder / "rig.json").read_text() == "old"


def test_bad_usage(rigproof):
    model = rigid_arm().save(rigproof.folder / "arm.glb")
    assert "add -o" in rigproof.refuses("arm", "import", model)
    assert "is an input" in rigproof.refuses("arm", "import", model, "-o", "./arm.glb")
    assert "no left hand" in rigproof.refuses("arm", "import", model, "-o", "r.json", "--side", "l")


def test_sample_arms_are_one_rig_on_two_sides(rigproof):
    (report, right), (_, left) = (imported(rigproof, "sample", "--side", side) for side in "rl")
    assert (report["upper_cm"], report["lower_cm"]) == pytest.approx((28, 26), abs=1e-3)
    assert (right["side"], left["side"], left["soft"]) == ("right", "left", True)
    for a, b in zip(right["parts"], left["parts"]):
        assert a["offset_cm"] == pytest.approx(b["offset_cm"], abs=0.01)
        assert rest_of(a) == pytest.approx(rest_of(b), abs=1e-3)
    assert set(verdicts(rigproof, "arm.clearance", code=3).values()) <= {"skip", "inconclusive"}


@pytest.mark.parametrize("body, side", [
    ("bodies/human-male.glb", "r"), ("bodies/human-kenney.glb", "r"),
    ("bodies/human-kenney.glb", "l"), ("bodies/human-sintel.glb", "l"),
    ("bodies/human-zombie.glb", "r"), ("bodies/mannequin-meshopt.glb", "l"),
    ("bodies/cryptovoxels.vrm", "r"), ("planted/centimetres.glb", "r")])
def test_real_bodies_give_rigs_that_pass(rigproof, corpus, body, side):
    report, rig = imported(rigproof, corpus / body, "--side", side)
    assert rig["side"][0] == side and 20 < report["upper_cm"] < 50
    found = verdicts(rigproof, "arm.layout", "arm.joints", "arm.reach", "arm.blend")
    assert set(found.values()) == {"pass"}
    length_cm = (report["upper_cm"] + report["lower_cm"] +
                 sum(x * x for x in rig["effectors_cm"]["fingertip"]) ** 0.5)
    assert rig["view"]["wall_cm"] == pytest.approx(34 * length_cm / 78.64, rel=1e-4)


@pytest.mark.parametrize("rig, field", [
    (edited(forearm={"offset_cm": [0, 0, 0]}), "parts: forearm: offset_cm: "),
    (edited(ring_2={"offset_cm": [0, 0, 0]}), "parts: ring_2: offset_cm: has no length"),
    (edited(ring_3={"tip_cm": 0}), "parts: ring_3: tip_cm: "),
    ({**DEFAULT_RIG, "limits": {"elbow_flex_deg": [150, 0]}}, "elbow_flex_deg: [150, 0] is rev"),
    (edited(["wrist"]), "parts: wrist: is missing"),
    (edited(forearm={"parent": "hand"}), "parts: forearm: parent: makes a cycle"),
    (edited(rod={"parent": "rod"}), "parts: rod: parent: makes a cycle"),
    (edited(rod={"parent": "hand"}), "parts: rod: parent: does not fit")])
def test_inconsistent_rig_is_refused_by_field(rigproof, rig, field):
    (rigproof.folder / "bad.json").write_text(json.dumps(rig))
    for command in (["run"], ["arm", "pose", "idle"], ["arm", "cases", "-o", "cases.jsonl"]):
        message = rigproof.refuses(*command, "--rig", "bad.json")
        assert "bad.json" in message and field in message
