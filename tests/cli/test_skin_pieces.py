"""Loose pieces of a finger that do not follow it, and props that need not."""
import json

import numpy as np
import pytest
from glb_edit import Glb
from test_skin_repair import apart_cm, fist_cm, mend, sample
from test_skin_repair_shapes import add_accessor, owned_by


def joint_cm(glb, bone):
    binds = glb.read(glb.json["skins"][0]["inverseBindMatrices"]).reshape(-1, 4, 4)
    return 100 * np.linalg.inv(binds[glb.names().index(bone)])[3, :3]


def tube(along_cm, radius_cm, up_cm=0, arc_deg=180):
    """A grid of (along, up, aside), round an axis `up_cm` above the bone."""
    turns = np.radians(np.linspace(-arc_deg, arc_deg, 9))
    return np.array([[(x, up_cm + radius_cm * np.cos(t), radius_cm * np.sin(t)) for t in turns]
                     for x in np.linspace(*along_cm, 4)])


# The bone from whose joint each is laid out, and its shape.
NAIL = "index_03_r", tube((1, 2.2), 0.85, arc_deg=35)
THIMBLE = "index_03_r", tube((0.3, 2.6), 0.9)
CLAW = "index_03_r", tube((1.5, 5.5), 0.25, up_cm=0.7)
RING = "ring_01_r", tube((2, 2.6), 1.15)
KNUCKLE_GUARD = "middle_01_r", tube((0.8, 2.8), 1.4, arc_deg=40)
COIN = "index_03_r", tube((1, 1.2), 0.6, up_cm=-1.5)
TRIGGER_GUARD = "index_02_r", tube((1, 1.5), 1.3)
GUN = "index_02_r", tube((-12, 12), 1.5, up_cm=-2.7)
BLADE = "middle_01_r", tube((-4, 20), 0.3, up_cm=1.8)
WATCH = "middle_01_r", tube((-9, -6), 1, up_cm=2.5)


def wearing(rigproof, *pieces, name="in.glb", scale=1, seed=None):
    """The sample with each (shape, weights) added, and the numbers of the last one's vertices."""
    glb = Glb(sample(rigproof, "sound"))
    primitive, names = glb.json["meshes"][0]["primitives"][0], glb.names()
    at, joints, weights = glb["POSITION"], glb["JOINTS_0"], glb["WEIGHTS_0"]
    corners = glb.read(primitive["indices"]).ravel()
    for (bone, grid), bound in pieces:
        start = joint_cm(glb, bone)
        along = joint_cm(glb, names[names.index(bone) + 1]) - start
        along /= np.linalg.norm(along)
        aside = np.cross(along, [0, 1, 0])
        points = start + grid.reshape(-1, 3) @ np.array([along, np.cross(aside, along), aside])
        added = len(at) + np.arange(len(points))
        quads = added.reshape(grid.shape[:2])[:-1, :-1].reshape(-1, 1)
        corners = np.append(corners, quads + [0, 1, 9, 1, 10, 9])
        bound = {bound: 1} if isinstance(bound, str) else bound
        spare = [0] * (4 - len(bound))
        at = np.vstack([at, points / 100])
        joints = np.vstack([joints, [[*map(names.index, bound), *spare]] * len(added)])
        weights = np.vstack([weights, [[*bound.values(), *spare]] * len(added)])
    order = np.random.default_rng(seed).permutation(len(at)) if seed else np.arange(len(at))
    glb.attributes = primitive["attributes"] = {}
    glb.attributes["POSITION"] = add_accessor(glb, at[order].astype("<f4"), "VEC3")
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints[order].astype("u1"), weights[order].astype("<f4")
    number = np.argsort(order)
    primitive["indices"] = add_accessor(glb, number[corners].astype("<u4")[:, None], "SCALAR")
    glb.json["bufferViews"][-1]["target"] = 34963
    if scale != 1:
        scene = glb.json["scenes"][0]
        glb.json["nodes"].append({"scale": [scale] * 3, "rotation": [0.1, 0.7, 0.5, 0.5],
                                  "children": scene["nodes"]})
        scene["nodes"] = [len(glb.json["nodes"]) - 1]
    return glb.save(rigproof.folder / name), sorted(number[added].tolist())


def found(rigproof, body, code):
    findings = rigproof.json("skin", "lint", body, code=code)["findings"]
    return {item["code"]: item["vertices"] for item in findings if "piece" in item["code"]}


@pytest.mark.parametrize("shape, bound", [
    (NAIL, "hand_r"), (NAIL, "middle_03_r"), (NAIL, "index_01_r"), (NAIL, "lowerarm_r"),
    (NAIL, {"hand_r": 0.5, "index_03_r": 0.5}), (THIMBLE, "hand_r"), (THIMBLE, "thumb_03_r"),
    (CLAW, "hand_r"), (RING, "hand_r"), (RING, "middle_01_r"), (RING, "ring_03_r")])
def test_a_piece_that_is_left_behind_fails_and_is_mended(rigproof, shape, bound):
    body, vertices = wearing(rigproof, (shape, bound))
    assert found(rigproof, body, 1) == {"adrift-piece": vertices}
    out, report = mend(rigproof, body)
    assert report["vertices"] == report["mended"]["adrift-piece"] == vertices
    assert apart_cm(rigproof, out, wearing(rigproof, (shape, shape[0]), name="ok.glb")[0]) < 0.5


def test_a_run_names_the_piece_and_its_bones(rigproof):
    body, vertices = wearing(rigproof, (NAIL, "hand_r"))
    tip = owned_by(Glb(body), "index_03_r")
    fist = fist_cm(rigproof, body)
    assert np.linalg.norm(fist[tip] - fist[vertices[0]], axis=1).min() > 5
    said = rigproof("run", body, "--cases", 10, code=1).stdout
    assert f"the piece at vertex {vertices[0]} lies on index_03_r, and follows hand_r 1" in said
    assert "to mend: rigproof skin repair" in said
    assert rigproof.json("skin", "lint", body, code=1)["places"] == [
        {"code": "adrift-piece", "vertex": vertices[0], "lies_on": "index_03_r",
         "follows": "hand_r"}]
    assert "a loose piece of a finger" in rigproof("skin", "prove", body).stderr


@pytest.mark.parametrize("scale, seed", [(0.01, 1), (100, 2), (-1, 3)])
def test_scale_and_order_change_nothing(rigproof, scale, seed):
    for shape, code, exit_code in (NAIL, "adrift-piece", 1), (COIN, "doubtful-piece", 0):
        body, vertices = wearing(rigproof, (shape, "hand_r"), scale=scale, seed=seed)
        assert found(rigproof, body, exit_code) == {code: vertices}


def test_two_misbound_pieces_do_not_vouch_for_each_other(rigproof):
    body, vertices = wearing(rigproof, (THIMBLE, "hand_r"), (NAIL, "hand_r"))
    assert len(found(rigproof, body, 1)["adrift-piece"]) == 2 * len(vertices)


@pytest.mark.parametrize("shape, bound", [
    (NAIL, "index_03_r"), (NAIL, "index_04_leaf_r"), (CLAW, "index_03_r"), (RING, "ring_01_r"),
    (COIN, "index_03_r"), (GUN, "hand_r"), (BLADE, "hand_r"), (BLADE, "lowerarm_r"),
    (WATCH, "hand_r"), (WATCH, "lowerarm_r")])
def test_what_is_rightly_rigid_passes_in_silence(rigproof, shape, bound):
    assert found(rigproof, wearing(rigproof, (shape, bound))[0], 0) == {}


@pytest.mark.parametrize("shapes", [[COIN], [KNUCKLE_GUARD], [GUN, TRIGGER_GUARD]])
def test_what_may_be_a_prop_is_a_warning_and_is_not_mended(rigproof, shapes):
    body, vertices = wearing(rigproof, *((shape, "hand_r") for shape in shapes))
    assert found(rigproof, body, 0) == {"doubtful-piece": vertices}
    assert rigproof.json("skin", "repair", body, "--diagnose")["vertices"] == []


def test_mending_a_nail_spares_the_prop_beside_it(rigproof):
    body, vertices = wearing(rigproof, (COIN, "hand_r"), (NAIL, "hand_r"))
    assert mend(rigproof, body)[1]["vertices"] == vertices


def test_a_ring_may_bring_a_skeleton_of_its_own(rigproof):
    glb = Glb(wearing(rigproof, (RING, "ring_04_leaf_r"))[0])
    nodes, skin, names = glb.json["nodes"], glb.json["skins"][0], glb.names()
    binds = glb.read(skin["inverseBindMatrices"])
    spare, own = names.index("ring_04_leaf_r"), names.index("ring_01_r")
    binds[spare] = binds[own]
    skin["inverseBindMatrices"] = add_accessor(glb, binds, "MAT4")
    skin["joints"][spare] = len(nodes)
    nodes[skin["joints"][0]]["children"].append(len(nodes))
    place = np.linalg.inv(binds[own].reshape(4, 4).astype(float)) @ binds[0].reshape(4, 4)
    place[:, 3] = [0, 0, 0, 1]
    nodes.append({"name": "band", "matrix": place.ravel().tolist()})
    assert found(rigproof, glb.save(rigproof.folder / "twin.glb"), 0) == {}


def test_a_nail_may_follow_the_bone_that_its_finger_s_skin_does(rigproof):
    glb = Glb(wearing(rigproof, (NAIL, "index_03_r"))[0])
    joints, names = glb["JOINTS_0"], glb.names()
    joints[joints == names.index("index_03_r")] = names.index("index_02_r")
    glb["JOINTS_0"] = joints
    assert found(rigproof, glb.save(rigproof.folder / "stiff.glb"), 0) == {}


def test_a_piece_may_be_waived(rigproof):
    body, _ = wearing(rigproof, (NAIL, "hand_r"))
    rigproof("run", body.name, "--suite", "skin.lint", code=1)
    rigproof("waive", 1, "--reason", "It hovers on purpose.", "--until", "2099-06-30")
    assert json.loads((rigproof.folder / "rigproof.json").read_text())["waivers"]
    rigproof("run", body.name, "--suite", "skin.lint")


@pytest.mark.parametrize("bone", ["hand_r", "ring_03_r", "middle_01_r"])
def test_a_mannequin_s_own_fingertip(rigproof, corpus, bone):
    sound = corpus / "bodies/human-male.glb"
    glb = Glb(sound)
    triangles = glb.read(glb.json["meshes"][0]["primitives"][0]["indices"]).reshape(-1, 3)
    point = np.unique(glb["POSITION"], axis=0, return_inverse=True)[1].ravel()
    piece = np.array([7241])
    for _ in range(10):
        meeting = triangles[np.isin(point[triangles], point[piece]).any(axis=1)]
        piece = np.unique(meeting)
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    joints[piece], weights[piece] = [glb.names().index(bone), 0, 0, 0], [1, 0, 0, 0]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    body = glb.save(rigproof.folder / "in.glb")
    assert found(rigproof, body, 1) == {"adrift-piece": piece.tolist()} and len(piece) == 44
    assert apart_cm(rigproof, mend(rigproof, body)[0], sound) < 0.01


@pytest.mark.parametrize("pose", ["relaxed", "grip", "fist"])
@pytest.mark.parametrize("name", [
    "bodies/human-addon-animations.glb", "bodies/human-kenney.glb", "bodies/human-sintel.glb",
    "hands/Hand_Nails_L.gltf"])
def test_a_hand_that_rests_curled_raises_no_alarm(rigproof, corpus, name, pose):
    rigproof("skin", "bake", corpus / name, pose, "baked.glb")
    before, after = (rigproof.json("skin", "lint", body, code=None)["places"]
                     for body in (corpus / name, "baked.glb"))
    assert after == before and {place["code"] for place in after} <= {"doubtful-skin"}
