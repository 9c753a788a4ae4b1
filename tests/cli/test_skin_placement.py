"""Skin is judged by where it goes: on which side, in which saved pose, and whatever is worn."""
import re
from dataclasses import replace

import numpy as np
import pytest

from assembly import Assembly
from glb_edit import Glb
from rig_edit import Rig
from test_skin_parts import COARSE, FINGERS_R, HAND_R, first_error, judge, passes
from test_skin_pieces import joint_cm, tube, wearing
from test_skin_repair import sample
from test_skin_slipped import BONES, moved

DIGITS = ["thumb", "index", "middle", "ring", "pinky"]


@pytest.fixture
def body(rigproof):
    return Assembly(rigproof, *COARSE)


def painted(body, *strokes):
    whole = body.whole
    for globs, bone in strokes:
        whole = whole.painted(globs, bone)
    body.skinned("Body", whole)
    return body.write()


@pytest.mark.parametrize("globs, bone, where", [
    ("pinky_0[234]*_l", "pinky_01_l", "left little finger"),
    ("thumb_*_r", "hand_r", "right thumb"),
    ("index_0[34]*_l", "middle_03_l", "left index finger"),
    (HAND_R, "lowerarm_r", "right hand"),
    ("lowerarm*_l", "upperarm_l", "left (forearm|wrist)"),
    ("upperarm*_r", "clavicle_r", "right (upper arm|elbow)")])
def test_skin_on_the_wrong_bone_fails_where_it_lies(rigproof, body, globs, bone, where):
    error = first_error(rigproof, painted(body, (globs, bone)))
    assert error["cause"] == "weights" and re.search(where, error["where"]), error


def test_a_fault_shows_in_a_body_saved_in_a_fist(rigproof, body):
    """The finger's bones move no skin, so only their binds say where they lay."""
    rigproof("skin", "bake", painted(body, ("ring_*_r", "hand_r")), "fist", "baked.glb")
    error = first_error(rigproof, "baked.glb")
    assert (error["where"], error["bones"]) == ("right ring finger", ["hand_r"])


def test_a_rigid_glove_over_working_fingers_fails(rigproof, body):
    body.skinned("Body", body.whole)
    body.skinned("Glove", body.whole.of(HAND_R).lifted(0.2).painted("*", "hand_r"))
    assert first_error(rigproof, body.write())["where"].startswith("right hand")


def test_a_pad_on_the_collarbone_may_cover_the_upper_arm(rigproof, body):
    body.skinned("Body", body.whole)
    body.skinned("Pad", body.whole.of("upperarm*_r").lifted(1).painted("*", "clavicle_r"))
    passes(rigproof, body.write())


def worn_on_arm(body, start, end, share, bone):
    """A rigid tube over that share of a limb, up to its end."""
    start_cm, end_cm = joint_cm(body, start), joint_cm(body, end)
    limb = body.whole.of("upperarm*_r lowerarm*_r hand_r")
    span = end_cm - start_cm
    back = ((end_cm - 100 * limb.positions) @ span / (span @ span))[limb.triangles].mean(axis=1)
    limb = replace(limb, triangles=limb.triangles[(back > 0) & (back < share)])
    body.skinned("Body", body.whole)
    body.skinned("Worn", limb.lifted(0.8).painted("*", bone))
    return body.write()


@pytest.mark.parametrize("start, end, where", [("lowerarm_r", "hand_r", "forearm"),
                                               ("upperarm_r", "lowerarm_r", "upper arm")])
def test_a_sleeve_on_the_next_bone_fails_and_is_mended(rigproof, body, start, end, where):
    path = worn_on_arm(body, start, end, 0.95, end)
    error = first_error(rigproof, path)
    assert error["bones"] == [end] and where in error["where"], error
    rigproof("skin", "repair", path, "mended.glb")
    judge(rigproof, "mended.glb", "pass")


@pytest.mark.parametrize("share", [0.2, 0.6])
def test_a_cuff_or_a_gauntlet_may_follow_the_hand(rigproof, body, share):
    passes(rigproof, worn_on_arm(body, "lowerarm_r", "hand_r", share, "hand_r"))


def test_two_characters_in_one_place_keep_to_their_own_bones(rigproof, body):
    body.skinned("Body", body.whole)
    count, skin = len(body.nodes), body.json["skins"][0]
    body.nodes += [{**node, **({"skin": 1} if "skin" in node else {}),
                    **({"children": [count + i for i in node["children"]]}
                       if "children" in node else {})} for node in body.nodes]
    twin = {"joints": [count + joint for joint in skin["joints"]]}
    body.json["skins"].append({**twin, "inverseBindMatrices": skin["inverseBindMatrices"]})
    body.nodes.append({"translation": [0, 0.004, 0.004],
                       "children": [count + root for root in body.roots]})
    body.roots.append(len(body.nodes) - 1)
    assert len(rigproof.json("skin", "info", body.write())["hands"]) == 4
    assert {found["code"] for found in judge(rigproof, body.write(), "pass")} <= {"name-clash"}


def test_bones_may_run_between_their_fingers(rigproof, body):
    step_cm = (joint_cm(body, "middle_02_r") - joint_cm(body, "ring_02_r")) / 2
    in_fingers = body.whole.weights @ body.whole.bones(FINGERS_R.replace("thumb_*_r", ""))
    body.skinned("Body", replace(
        body.whole, positions=body.whole.positions + np.outer(in_fingers, step_cm / 100)))
    rigproof("skin", "lint", body.write())


@pytest.mark.parametrize("bone", ["hand_r", "middle_01_r"])
def test_a_staff_with_vertices_only_at_its_ends_is_a_prop(rigproof, bone):
    staff = tube((-90, 90), 1.5, up_cm=-3)[[0, -1]][:, :, ::-1] + [1, 0, 0]
    passes(rigproof, wearing(rigproof, (("middle_01_r", staff), bone))[0])


@pytest.mark.parametrize("sides, code", [("lr", 0), ("r", 1)])
def test_a_mitten_may_be_stiff_only_if_the_other_is(rigproof, sides, code):
    glb = Glb(sample(rigproof, "fused-sound", "--vertices", 4000))
    for side in sides:
        moved(glb, {name[:-2]: "hand" for name in glb.names()
                    if name.startswith(tuple(DIGITS)) and name.endswith(side)}, side=side)
    rigproof("skin", "lint", glb.save(rigproof.folder / "in.glb"), code=code)


def test_a_speck_just_over_the_limit_only_warns(rigproof):
    found = []
    for share in 0.42, 0.75:
        glb = Glb(sample(rigproof, "sound"))
        tip = np.linalg.norm(100 * glb["POSITION"] - joint_cm(glb, "index_04_leaf_r"), axis=1)
        moved(glb, {f"index_{bone}": "hand" for bone in BONES}, share * (tip == tip.min()))
        lint = rigproof.json("skin", "lint", glb.save(rigproof.folder / "in.glb"), code=None)
        found += [(item["code"], item["count"]) for item in lint["findings"]]
    assert found == [("doubtful-skin", 1), ("misplaced-skin", 1)]


@pytest.mark.parametrize("bone, where", [("upperarm_r", "right upper arm"), ("hand_l", "left hand"),
                                         ("index_01_r", "right index finger")])
def test_a_turned_bind_is_blamed_on_its_bone(rigproof, bone, where):
    rig = Rig(sample(rigproof, "figure", *COARSE))
    skin = rig.json["skins"][0]
    binds = rig.read(skin["inverseBindMatrices"]).copy()
    turned = Rig(sample(rigproof, "figure", *COARSE)).turn(bone, [0, 1, 0], 40)
    binds[rig.names().index(bone)] = np.linalg.inv(turned.world(rig.index(bone))).T.ravel()
    skin["inverseBindMatrices"] = rig.add_floats(binds, "MAT4")
    error = first_error(rigproof, rig.save(rigproof.folder / "in.glb"))
    assert (error["cause"], error["bones"]) == ("binds", [bone]) and where in error["where"]


@pytest.mark.parametrize("sides, codes", [("lr", []), ("r", ["idle-finger"])])
def test_a_finger_with_no_bones_warns_only_if_the_other_hand_has_it(rigproof, sides, codes):
    rig = Rig(sample(rigproof, "sound"))
    for side in sides:
        moved(rig, {f"pinky_{bone}": f"ring_{bone}" for bone in BONES}, side=side)
        rig.reparent(f"pinky_01_{side}", "root")
        for bone in BONES:
            rig.node(f"pinky_{bone}_{side}").update(name=f"spare_{bone}{side}",
                                                    translation=[0, 0, 0])
    found = rigproof.json("skin", "ownership", rig.save(rigproof.folder / "in.glb"), code=None)
    assert [item["code"] for item in found["findings"] if item["severity"] == "warning"] == codes


def test_fingers_round_a_prop_s_bone_keep_to_their_own(rigproof):
    """The prop's bone runs along the thumb's skin."""
    path = wearing(rigproof, (("thumb_02_r", tube((-30, 30), 0.2, up_cm=-1.1)), "hand_r"))[0]
    rig, first = Rig(path), len(Glb(sample(rigproof, "sound"))["POSITION"])
    skin, prop = rig.json["skins"][0], 100 * rig["POSITION"][first:]
    world = np.eye(4)
    world[:3, 3] = (prop.mean(axis=0) - 0.3 * (prop[-9:] - prop[:9]).mean(axis=0)) / 100
    rig.json["nodes"].append({"name": "weapon"})
    rig.place(rig.index("weapon"), rig.index("hand_r"), world)
    skin["joints"].append(rig.index("weapon"))
    skin["inverseBindMatrices"] = rig.add_floats(
        [*rig.read(skin["inverseBindMatrices"]), np.linalg.inv(world).T.ravel()], "MAT4")
    joints = rig["JOINTS_0"]
    joints[first:, 0] = len(skin["joints"]) - 1
    rig["JOINTS_0"] = joints
    rigproof("skin", "lint", rig.save(path))


def test_a_leg_that_a_clip_tears_only_warns_beside_an_arm_s_weight(rigproof):
    rig = Rig(sample(rigproof, "figure", *COARSE))
    joints, weights = rig["JOINTS_0"], rig["WEIGHTS_0"]
    dabbed = (weights[:, 3] == 0) & (np.arange(len(joints)) % 7 == 0)
    dabbed &= np.abs(rig["POSITION"][:, 1] - joint_cm(rig, "thigh_l")[1] / 100) < 0.15
    joints[dabbed, 3], weights[dabbed, 3] = rig.names().index("hand_l"), 1e-5
    rig["JOINTS_0"], rig["WEIGHTS_0"] = joints, weights
    kicked = Rig(sample(rigproof, "figure", *COARSE)).turn("lowerarm_l", [0, 1, 0], -20)
    kicked.node("thigh_l")["translation"][1] -= 0.4
    assert dabbed.any()
    rig.set_clip(Rig(sample(rigproof, "figure", *COARSE)), kicked)
    found = judge(rigproof, rig.save(rigproof.folder / "in.glb"), "pass")
    assert "torn-elsewhere" in {item["code"] for item in found}


@pytest.mark.parametrize("degrees", [80, 87])
def test_arms_that_were_bound_hanging_by_the_flanks_pass(rigproof, degrees):
    rig = Rig(sample(rigproof, "figure", *COARSE))
    rig.turn("upperarm_l", [0, 0, 1], -degrees).turn("upperarm_r", [0, 0, 1], degrees)
    skin = rig.json["skins"][0]
    worlds = np.array([rig.world(joint) for joint in skin["joints"]])
    palette = worlds @ rig.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
    points = np.c_[rig["POSITION"], np.ones(len(rig["POSITION"]))]
    posed = np.einsum("vk,vkij,vj->vi", rig["WEIGHTS_0"], palette[rig["JOINTS_0"]], points)
    rig.attributes["POSITION"] = rig.add_floats(posed[:, :3], "VEC3")
    skin["inverseBindMatrices"] = rig.add_floats(
        np.linalg.inv(worlds).transpose(0, 2, 1).reshape(-1, 16), "MAT4")
    rigproof("skin", "lint", rig.save(rigproof.folder / "in.glb"))


def test_a_finger_may_be_slid_along_the_palm_in_the_saved_pose(rigproof):
    rig = Rig(sample(rigproof, "sound"))
    node = rig.node("thumb_01_r")
    node["translation"] = [1.5 * value for value in node["translation"]]
    rigproof("skin", "lint", rig.save(rigproof.folder / "in.glb"))


def test_the_small_parts_of_a_gun_on_the_root_are_not_parked_skin(rigproof):
    barrel = "index_02_r", tube((-30, 30), 1.5, up_cm=-2.7)
    sight = "index_02_r", tube((0, 1), 0.3, up_cm=-1.6)
    rigproof("skin", "lint", wearing(rigproof, (barrel, "root"), (sight, "root"))[0])


def test_a_collarbone_may_hang_from_a_neighbouring_bone_of_the_spine(rigproof):
    rig = Rig(sample(rigproof, "figure", *COARSE)).reparent("clavicle_l", "spine_02")
    rigproof("skin", "lint", rig.save(rigproof.folder / "in.glb"))


@pytest.mark.parametrize("is_noisy", [False, True])
def test_a_knuckle_may_be_hard_but_not_noisy(rigproof, is_noisy):
    """Near its joint, skin is well placed on either bone."""
    glb = Glb(sample(rigproof, "sound", "--vertices", 30000))
    step_cm = 100 * glb["POSITION"] - joint_cm(glb, "index_01_r")
    along = joint_cm(glb, "index_02_r") - joint_cm(glb, "index_01_r")
    near = np.linalg.norm(step_cm, axis=1) < 2
    place = np.unique(glb["POSITION"], axis=0, return_inverse=True)[1].ravel()
    follows = np.random.default_rng(1).random(len(near))[place] < 0.5
    follows = follows if is_noisy else step_cm @ along > 0
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    joints[near], weights[near] = 0, [1, 0, 0, 0]
    joints[near, 0] = np.where(follows, *map(glb.names().index, ["index_01_r", "hand_r"]))[near]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    rigproof("skin", "stretch", glb.save(rigproof.folder / "in.glb"), "--pose", "fist",
             code=int(is_noisy))
