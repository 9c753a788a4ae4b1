"""Bones with the wrong parent fail; twist bones, control rigs and constraints follow their limb."""
import copy
import json

import numpy as np
import pytest
from rig_edit import Rig, rotation
from test_skin_arms import figure, rebind, save

# The bone, the parent that it is given, and the one that it should have.
FAR = [("hand_r", "spine_03", "lowerarm_r"), ("hand_l", "lowerarm_r", "lowerarm_l"),
       ("lowerarm_r", "root", "upperarm_r"), ("upperarm_l", "root", "clavicle_l"),
       ("pinky_01_l", "root", "hand_l"), ("ring_03_r", "root", "ring_02_r")]
NEAR = [("hand_l", "upperarm_l", "lowerarm_l"), ("upperarm_r", "spine_03", "clavicle_r"),
        ("clavicle_l", "pelvis", "spine_03"), ("thumb_01_r", "lowerarm_r", "hand_r"),
        ("index_01_l", "hand_r", "hand_l"), ("ring_02_l", "hand_l", "ring_01_l"),
        ("ring_02_r", "middle_01_r", "ring_01_r")]
FOREARM = ("lowerarm_l", "hand_l")


def errors_of(rigproof, rig, code):
    run = rigproof.json("run", save(rigproof, rig), "--cases", 30, "--jobs", 1, code=code)
    return [finding for finding in run["findings"] if finding["severity"] == "error"]


def check_blame(errors, bone, parent, due):
    assert 1 <= len(errors) <= 3, errors
    assert (errors[0]["cause"], errors[0]["bones"]) == ("hierarchy", [bone]), errors
    assert errors[0]["message"] == f"{bone} is a child of {parent}, and should be a child of {due}"
    assert errors[0]["harm_cm"] > 0


def waving(rig):
    """Frames in which the left arm moves as the rig now hangs."""
    return [copy.deepcopy(rig).turn("upperarm_l", [0, 0, 1], -10 * step)
            .turn("lowerarm_l", [0, 1, 0], -12 * step) for step in range(5)]


def posed_cm(rigproof, rig, *turns):
    """The farthest that a vertex moves when those bones turn about their own axes."""
    bones = {}
    for name, axis, degrees in turns:
        half = np.radians(degrees) / 2
        turned = copy.deepcopy(rig)
        world = turned.world(turned.index(name))
        world[:3, :3] = world[:3, :3] @ rotation([*np.sin(half) * np.array(axis), np.cos(half)])
        turned.place(turned.index(name), turned.parent(turned.index(name)), world)
        bones[name] = turned.node(name)["rotation"]
    (rigproof.folder / "turn.json").write_text(json.dumps({"bones": bones}))
    return rigproof.json("skin", "displacement", save(rigproof, rig), "--pose", "turn.json",
                         "--direct", code=None)["max_cm"]


@pytest.mark.parametrize("bone, parent, due", FAR + NEAR)
def test_a_wrong_parent_is_named(rigproof, bone, parent, due):
    check_blame(errors_of(rigproof, figure(rigproof).reparent(bone, parent), 1), bone, parent, due)


@pytest.mark.parametrize("bones", FAR + NEAR[:1], ids=str)
def test_a_wrong_parent_is_found_without_names(rigproof, bones):
    rig = figure(rigproof).reparent(*bones[:2])
    numbered = [f"joint{rig.index(name)}" for name in bones]
    for index, node in enumerate(rig.json["nodes"]):
        node["name"] = f"joint{index}"
    check_blame(errors_of(rigproof, rig, 1), *numbered)


def test_a_nameless_forearm_whose_skin_blends_with_nothing_is_known_by_its_twin(rigproof):
    rig = figure(rigproof).reparent("lowerarm_r", "root")
    weights = rig["WEIGHTS_0"]
    heaviest = np.eye(4, dtype=weights.dtype)[weights.argmax(axis=1)]
    rig["JOINTS_0"], rig["WEIGHTS_0"] = rig["JOINTS_0"] * (heaviest > 0), heaviest
    bone, parent, due = (f"joint{rig.index(name)}" for name in FAR[2])
    for index, node in enumerate(rig.json["nodes"]):
        node["name"] = f"joint{index}"
    lint = rigproof("skin", "lint", save(rigproof, rig), code=1).stdout
    assert f"{bone} is a child of {parent}, and should be a child of {due}" in lint


def test_a_hand_that_its_clips_carry_along_is_sound(rigproof):
    rig = figure(rigproof)
    frames = waving(rig)
    assert not errors_of(rigproof, rig.reparent("hand_l", "root").set_clip(*frames), 0)


def test_a_hand_that_its_clips_leave_behind_fails_whatever_its_name(rigproof):
    rig = figure(rigproof).reparent("hand_l", "root")
    rig.set_clip(*waving(rig)).node("hand_l")["name"] = "DEF-hand_l"
    check_blame(errors_of(rigproof, rig, 1), "DEF-hand_l", "root", "lowerarm_l")


def test_a_control_rig_with_no_clips_is_known_by_its_names(rigproof):
    rig = figure(rigproof).reparent("upperarm_l", "root").reparent("upperarm_r", "root")
    for joint in rig.json["skins"][0]["joints"]:
        rig.json["nodes"][joint]["name"] = "DEF-" + rig.json["nodes"][joint]["name"]
    assert not errors_of(rigproof, rig, 0)


@pytest.mark.parametrize("bones", [FAR[0], FAR[2], FAR[4]], ids=str)
def test_a_control_rigs_names_excuse_nothing_that_only_one_side_has(rigproof, bones):
    rig = figure(rigproof).reparent(*bones[:2])
    for joint in rig.json["skins"][0]["joints"]:
        rig.json["nodes"][joint]["name"] = "DEF-" + rig.json["nodes"][joint]["name"]
    check_blame(errors_of(rigproof, rig, 1), *["DEF-" + name for name in bones])


def test_a_hand_belongs_to_a_forearm_whose_twist_bone_has_the_skin(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM, 0.2)
    check_blame(errors_of(rigproof, rig.reparent("hand_l", "root"), 1),
                "hand_l", "root", "lowerarm_l")


def test_a_flat_rig_is_posed_as_chains_and_still_shows_a_fault(rigproof):
    rig = figure(rigproof)
    frames = waving(rig)
    for name in rig.names():
        if name.endswith("_l") and "leaf" not in name:
            rig.reparent(name, "root")
    assert not errors_of(rigproof, rig.set_clip(*frames), 0)
    errors = errors_of(rigproof, rebind(rig, [0.68, 1.42, 0], "upperarm_l"), 1)
    assert errors[0]["cause"] == "weights"


@pytest.mark.parametrize("parent", ["lowerarm_l", "upperarm_l"])
@pytest.mark.parametrize("along", [0, 0.5])
def test_a_twist_bone_follows_its_limb(rigproof, parent, along):
    rig = figure(rigproof).add_helper("twist_l", parent, *FOREARM, along)
    assert not errors_of(rigproof, rig, 0)
    elbow = ("lowerarm_l", [1, 0, 0], 80)
    assert posed_cm(rigproof, rig, elbow) == pytest.approx(
        posed_cm(rigproof, figure(rigproof), elbow))


def test_a_twist_bone_in_the_chain_is_turned_and_sound(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM)
    rig.reparent("hand_l", "twist_l")
    assert not errors_of(rigproof, rig, 0)
    assert "twist_l (forearm" in rigproof("skin", "info", "in.glb").stdout


def test_a_twist_bone_may_be_in_the_chain_on_one_side_only(rigproof):
    rig = figure(rigproof).add_helper("half_l", "upperarm_l", "upperarm_l", "lowerarm_l", 0.3)
    rig.add_helper("half_r", "upperarm_r", "upperarm_r", "lowerarm_r", 0.3)
    assert not errors_of(rigproof, rig.reparent("lowerarm_l", "half_l"), 0)


def test_a_twist_bone_under_the_root_fails(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "root", *FOREARM)
    check_blame(errors_of(rigproof, rig, 1), "twist_l", "root", "lowerarm_l")


def test_a_twist_bone_hides_no_fault(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "upperarm_l", *FOREARM)
    assert errors_of(rigproof, rebind(rig, [0.15, 1.1, 0], "twist_l"), 1)[0]["cause"] == "weights"


def test_baking_a_pose_takes_a_twist_bone_along(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "upperarm_l", *FOREARM)
    posed_cm(rigproof, rig, ("lowerarm_l", [1, 0, 0], 80))
    rigproof("skin", "bake", "in.glb", "turn.json", "bent.glb", "--direct")
    bent = Rig(rigproof.folder / "bent.glb")
    twist, elbow, wrist = (bent.world(bent.index(name))[:3, 3] for name in ["twist_l", *FOREARM])
    assert twist == pytest.approx((elbow + wrist) / 2, abs=1e-5)


def test_a_sleeve_that_aims_at_the_elbow_swings_with_the_arm_and_does_not_twist(rigproof):
    rig = figure(rigproof).add_helper("aim_l", "clavicle_l", "upperarm_l", "lowerarm_l", 0)
    rig.constrain("aim_l", "aim", "lowerarm_l", aimAxis="PositiveY")
    assert not errors_of(rigproof, rig, 0)
    joints, weights = rig["JOINTS_0"], rig["WEIGHTS_0"]
    sleeve = ((joints == rig.names().index("aim_l")) & (weights == 1)).any(axis=1)
    for axis, moves in ([0, 1, 0], False), ([1, 0, 0], True):
        posed_cm(rigproof, rig, ("upperarm_l", axis, 60))
        rigproof("skin", "obj", "in.glb", "--pose", "turn.json", "--direct", "-o", "out.obj")
        lines = (rigproof.folder / "out.obj").read_text().splitlines()
        posed = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
        assert (np.abs(posed - rig["POSITION"])[sleeve].max() > 1e-4) == moves


def test_an_arm_with_every_kind_of_constraint_is_proved(rigproof):
    rig = figure(rigproof).add_helper("wrist_roll", "lowerarm_l", *FOREARM, 0.7)
    rig.add_helper("aim", "clavicle_l", "upperarm_l", "lowerarm_l", 0)
    rig.add_helper("roll", "aim", "aim", "lowerarm_l", 0.4)
    rig.add_helper("half_elbow", "upperarm_l", "roll", "lowerarm_l", 1)
    rig.constrain("wrist_roll", "roll", "hand_l", rollAxis="Y", weight=0.5)
    rig.constrain("aim", "aim", "lowerarm_l", aimAxis="PositiveY")
    rig.constrain("roll", "roll", "upperarm_l", rollAxis="Y", weight=0.5)
    rig.constrain("half_elbow", "rotation", "lowerarm_l", weight=0.5)
    assert not errors_of(rigproof, rig, 0)
    assert "4 bones are turned by" in rigproof("skin", "info", "in.glb").stdout


@pytest.mark.parametrize("kind, fields, axis, degrees", [
    ("roll", {"rollAxis": "Y", "weight": 0.5}, [0, 1, 0], 40),
    ("roll", {"rollAxis": "Y"}, [1, 0, 0], 0), ("rotation", {"weight": 0.25}, [1, 0, 0], 20)])
def test_a_constraint_turns_its_bone_as_the_file_says(rigproof, kind, fields, axis, degrees):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM)
    rig.json["nodes"].append({"name": "source", "rotation": rig.node("twist_l")["rotation"]})
    rig.node("lowerarm_l")["children"].append(rig.index("source"))
    by_hand = posed_cm(rigproof, rig, ("twist_l", axis, degrees))
    rig.constrain("twist_l", kind, "source", **fields)
    assert posed_cm(rigproof, rig, ("source", axis, 80)) == pytest.approx(by_hand, abs=1e-4)


def test_a_forearm_that_aims_at_the_other_hand_fails(rigproof):
    rig = figure(rigproof).add_helper("aim_l", "upperarm_l", *FOREARM, 0)
    body = save(rigproof, rig.constrain("aim_l", "aim", "hand_r", aimAxis="NegativeY"))
    rigproof("run", body, "--suite", "skin.random_poses", "--cases", 200, code=1)


def test_a_roll_from_the_wrist_is_proved(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM)
    assert not errors_of(rigproof, rig.constrain("twist_l", "roll", "hand_l", rollAxis="Y"), 0)


def test_a_constraint_that_tears_is_never_proved(rigproof):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM, 0.2)
    body = save(rigproof, rig.constrain("twist_l", "rotation", "lowerarm_r"))
    assert rigproof("skin", "prove", body, code=None).returncode in (1, 3)
    rigproof("run", body, "--suite", "skin.random_poses", "--cases", 200, code=1)


@pytest.mark.parametrize("constraint", [
    7, {"roll": {"source": 0}}, {"aim": {"source": 1e9}}, {"rotation": {"source": -1}},
    {"rotation": {"source": 0, "weight": -3}}], ids=str)
def test_a_malformed_constraint_does_nothing(rigproof, constraint):
    rig = figure(rigproof).add_helper("twist_l", "lowerarm_l", *FOREARM)
    rig.node("twist_l")["extensions"] = {"VRMC_node_constraint": {"constraint": constraint}}
    assert "turned by" not in rigproof("skin", "info", save(rigproof, rig)).stdout


def test_constraints_in_a_circle_do_nothing(rigproof):
    rig = figure(rigproof).add_helper("a", "lowerarm_l", *FOREARM, 0.7)
    rig.add_helper("b", "lowerarm_l", *FOREARM, 0.3)
    rig.constrain("a", "rotation", "b").constrain("b", "rotation", "a")
    assert "turned by" not in rigproof("skin", "info", save(rigproof, rig)).stdout


def test_too_many_constraints_are_refused(rigproof):
    rig = figure(rigproof)
    aim = {"VRMC_node_constraint": {"constraint": {"aim": {"source": 0}}}}
    rig.json["nodes"] += [{"extensions": aim}] * 1001
    assert "more node constraints" in rigproof.refuses("skin", "info", save(rigproof, rig))


def paint(rig, chosen, **shares):
    """Gives those vertices just these weights."""
    joints, weights = rig["JOINTS_0"], rig["WEIGHTS_0"]
    spare = [0] * (4 - len(shares))
    joints[chosen] = [rig.names().index(name) for name in shares] + spare
    weights[chosen] = [*shares.values(), *spare]
    rig["JOINTS_0"], rig["WEIGHTS_0"] = joints, weights


def carried_by(rig, bone):
    return ((rig["JOINTS_0"] == rig.names().index(bone)) & (rig["WEIGHTS_0"] > 0)).any(axis=1)


def test_a_back_muscle_that_lies_along_the_arm_may_hang_from_the_trunk(rigproof):
    rig = figure(rigproof).add_helper("lat_l", "spine_01", "upperarm_l", "lowerarm_l")
    paint(rig, carried_by(rig, "lat_l"), lat_l=0.5, spine_01=0.375, upperarm_l=0.125)
    assert "wrong-parent" not in rigproof("skin", "lint", save(rigproof, rig), code=None).stdout


def test_a_collarbone_whose_skin_blends_with_the_head_may_hang_from_the_chest(rigproof):
    rig = figure(rigproof).reparent("clavicle_l", "spine_01").reparent("clavicle_r", "spine_01")
    rig.node("spine_03")["name"] = "big_head"
    assert "child of big_head" not in rigproof("skin", "lint", save(rigproof, rig),
                                               code=None).stdout


def test_a_leg_is_no_helper_of_a_finger_whose_tip_joint_is_astray(rigproof):
    """The line from the finger to its tip joint runs down the shin."""
    rig = figure(rigproof)
    finger, tip, calf = map(rig.index, ["index_03_l", "index_04_leaf_l", "calf_l"])
    world = rig.world(tip)
    world[:3, 3] = 1.5 * rig.world(calf)[:3, 3] - 0.5 * rig.world(finger)[:3, 3]
    rig.place(tip, finger, world)
    skin = rig.json["skins"][0]
    binds = rig.read(skin["inverseBindMatrices"]).copy()
    binds[skin["joints"].index(tip)] = np.linalg.inv(world).T.ravel()
    skin["inverseBindMatrices"] = rig.add_floats(binds, "MAT4")
    assert errors_of(rigproof, rig, 0) == []


def test_thumbs_may_fork_from_the_forearms_at_the_wrists(rigproof):
    rig = figure(rigproof)
    rig.json.pop("animations", None)
    for side in "lr":
        rig.add_helper(f"thumb_00_{side}", f"lowerarm_{side}", f"hand_{side}",
                       f"thumb_01_{side}", 0)
        rig.reparent(f"thumb_01_{side}", f"thumb_00_{side}")
    assert "wrong-parent" not in rigproof("skin", "lint", save(rigproof, rig), code=None).stdout
