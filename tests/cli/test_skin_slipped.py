"""Smooth weights on the wrong bones, which crumple a hand and tear nothing."""
from dataclasses import replace

import numpy as np
import pytest
from assembly import Assembly
from glb_edit import Glb
from test_skin_pieces import joint_cm
from test_skin_repair import apart_cm, mend, sample

FINGERS, BONES = ["index", "middle", "ring", "pinky"], ["01", "02", "03", "04_leaf"]


def moved(glb, moves, share=1, side="r"):
    """Hands a share of each bone's weight to another. The share may be one a vertex."""
    names, joints, weights = glb.names(), glb["JOINTS_0"], glb["WEIGHTS_0"]
    before = np.zeros((len(joints), len(names)))
    np.add.at(before, (np.arange(len(joints))[:, None], joints), weights)
    after = before.copy()
    for source, target in moves.items():
        part = share * before[:, names.index(f"{source}_{side}")]
        after[:, names.index(f"{source}_{side}")] -= part
        after[:, names.index(f"{target}_{side}")] += part
    joints = np.argsort(-after, axis=1, kind="stable")[:, :4]
    weights = np.take_along_axis(after, joints, axis=1)
    glb["JOINTS_0"] = (joints * (weights > 0)).astype("u1")
    glb["WEIGHTS_0"] = (weights / weights.sum(axis=1, keepdims=True)).astype("<f4")
    return glb


def codes(rigproof, body, code):
    return [item["code"] for item in rigproof.json("skin", "lint", body, code=code)["findings"]]


def assert_caught_and_mended(rigproof, glb, sound):
    body = glb.save(rigproof.folder / "in.glb")
    assert apart_cm(rigproof, body, sound) > 1.5
    rigproof("skin", "prove", body)
    said = rigproof("run", body, "--suite", "skin.lint", code=1).stdout
    assert "slipped-skin" in said and "_r, and follows " in said
    assert apart_cm(rigproof, mend(rigproof, body)[0], sound) < 0.1


@pytest.mark.parametrize("moves, share", [
    ({f"index_{a}": f"index_{b}" for a, b in zip(BONES, BONES[1:])}, 1),
    ({f"{f}_{a}": f"{f}_{b}" for f in FINGERS for a, b in zip(BONES, BONES[1:])}, 1),
    ({"index_01": "hand", "index_02": "index_01", "index_03": "index_02"}, 1),
    ({"index_02": "index_03", "index_03": "index_02"}, 1),
    ({"ring_01": "ring_03", "ring_02": "ring_03"}, 1),
    ({f"{a}_{bone}": f"{b}_{bone}" for bone in BONES
      for a, b in [("ring", "middle"), ("middle", "ring")]}, 1),
    ({f"{finger}_{bone}": "hand" for finger in FINGERS for bone in BONES}, 0.45),
    ({f"{finger}_{bone}": "lowerarm" for finger in FINGERS for bone in BONES}, 0.4)],
    ids=["one-out", "all-one-out", "one-in", "phalanges-swapped", "all-on-the-tip",
         "fingers-swapped", "wrist-fill", "forearm-fill"])
def test_weights_on_the_wrong_bones_fail_and_are_mended(rigproof, moves, share):
    sound = sample(rigproof, "sound")
    assert_caught_and_mended(rigproof, moved(Glb(sound), moves, share), sound)


def test_a_soft_brush_of_a_fingertip_s_weight_on_the_wrist(rigproof):
    sound = sample(rigproof, "sound")
    glb = Glb(sound)
    away_cm = np.linalg.norm(100 * glb["POSITION"] - joint_cm(glb, "hand_r"), axis=1)
    share = 0.25 * np.clip(1.5 - 0.3 * away_cm, 0, 1)
    assert_caught_and_mended(
        rigproof, moved(glb, {"hand": "middle_03", "lowerarm": "middle_03"}, share), sound)


@pytest.mark.parametrize("scale", [0.01, 100])
def test_scale_changes_nothing(rigproof, scale):
    for share, found in (0.05, []), (0.3, ["slipped-skin"]):
        glb = moved(Glb(sample(rigproof, "sound")), {f"index_{b}": "hand" for b in BONES}, share)
        scene = glb.json["scenes"][0]
        glb.json["nodes"].append({"scale": [scale] * 3, "children": scene["nodes"]})
        scene["nodes"] = [len(glb.json["nodes"]) - 1]
        body = glb.save(rigproof.folder / "in.glb")
        assert codes(rigproof, body, len(found)) == [*found, "implausible-size"]


def test_a_finger_s_last_bone_may_be_idle(rigproof):
    glb = moved(Glb(sample(rigproof, "sound")), {"index_03": "index_02"})
    assert codes(rigproof, glb.save(rigproof.folder / "in.glb"), 0) == []


def test_a_finger_that_bends_at_its_knuckle_alone_fails(rigproof):
    glb = moved(Glb(sample(rigproof, "sound")), {"index_02": "index_01", "index_03": "index_01"})
    assert codes(rigproof, glb.save(rigproof.folder / "in.glb"), 1) == [
        "misplaced-skin", "stiff-finger"]


@pytest.mark.parametrize("sides, found", [("lr", []), ("r", ["misplaced-skin"])])
def test_three_fingers_may_move_as_one_if_both_hands_do(rigproof, sides, found):
    glb = Glb(sample(rigproof, "sound"))
    for side in sides:
        moved(glb, {f"{finger}_{bone}": f"middle_{bone}" for finger in FINGERS[2:]
                    for bone in BONES}, side=side)
    assert codes(rigproof, glb.save(rigproof.folder / "in.glb"), len(found)) == found


def test_a_mannequin_s_slipped_pieces_are_all_mended(rigproof, corpus):
    sound = corpus / "bodies/human-male.glb"
    moves = {f"index_{a}": f"index_{b}" for a, b in zip(BONES, BONES[1:])}
    body = moved(Glb(sound), moves).save(rigproof.folder / "in.glb")
    assert apart_cm(rigproof, mend(rigproof, body)[0], sound) < 0.1


@pytest.mark.parametrize("finger", ["index", "pinky"])
def test_outer_groups_that_are_swapped_in_one_mesh_go_back_there_alone(rigproof, finger):
    def export(name, swapped):
        body = Assembly(rigproof)
        weights = body.whole.weights.copy()
        pair = [body.names().index(f"{finger}_0{k}_l") for k in (2, 3)]
        weights[:, pair] = weights[:, pair[::-1] if swapped else pair]
        body.skinned("Body", replace(body.whole, weights=weights))
        body.skinned("Nail", body.whole.of(f"{finger}_03_l").lifted(0.05))
        return body.save(rigproof.folder / name)
    assert "slipped-skin" in codes(rigproof, export("in.glb", True), 1)
    mended = mend(rigproof, rigproof.folder / "in.glb")[0]
    assert rigproof.json("skin", "diff", export("sound.glb", False), mended)["worst_cm"] < 0.2


def test_a_mitten_whose_groups_are_swapped_fails(rigproof):
    rigproof("skin", "sample", "fused-sound", "--vertices", 3000, "-o", "sound.glb")
    glb = Glb(rigproof.folder / "sound.glb")
    pairs = {"index_02": "index_03", "index_03": "index_02"}
    assert "slipped-skin" in codes(rigproof, moved(glb, pairs).save(rigproof.folder / "in.glb"), 1)
