"""`skin repair` on loose pieces, instances, primitives without weights and parked vertices."""
import numpy as np
import pytest
from glb_edit import Glb
from test_skin_repair import apart_cm, changed, fist_cm, mend, sample


def add_accessor(glb, array, kind):
    glb["SCRATCH"] = array
    accessor = glb.json["accessors"][-1]
    accessor["type"] = kind
    accessor.update(min=array.min(axis=0).tolist(), max=array.max(axis=0).tolist())
    return glb.attributes.pop("SCRATCH")


def owned_by(glb, bone):
    heaviest = glb["JOINTS_0"][np.arange(len(glb["JOINTS_0"])), glb["WEIGHTS_0"].argmax(axis=1)]
    return np.flatnonzero(heaviest == glb.names().index(bone))


def with_nail(rigproof, bone):
    """A loose triangle just off a fingertip, bound to `bone` or to nothing; and that vertex."""
    glb = Glb(sample(rigproof, "sound"))
    tip = owned_by(glb, "index_03_r")[-1]
    corners = (glb["POSITION"][tip] + 0.001 * np.eye(3)).astype("<f4")
    nail = {"POSITION": add_accessor(glb, corners, "VEC3")}
    if bone:
        glb.attributes = nail
        glb["JOINTS_0"] = np.array([[glb.names().index(bone), 0, 0, 0]] * 3, "u1")
        glb["WEIGHTS_0"] = np.array([[1, 0, 0, 0]] * 3, "<f4")
    glb.json["meshes"][0]["primitives"].append({"attributes": nail})
    return glb.save(rigproof.folder / "in.glb"), tip


def assert_nail_follows(rigproof, bone, code):
    body, tip = with_nail(rigproof, bone)
    out, report = mend(rigproof, body)
    fist = fist_cm(rigproof, out)
    assert report["vertices"] == report["mended"][code] == list(range(len(fist) - 3, len(fist)))
    assert np.linalg.norm(fist[-3:] - fist[tip], axis=1).max() < 0.2


def test_a_loose_piece_on_the_other_hand(rigproof):
    assert_nail_follows(rigproof, "index_03_l", "far-lever")


def test_a_loose_piece_on_the_root(rigproof):
    assert_nail_follows(rigproof, Glb(sample(rigproof, "sound")).names()[0], "parked")


def test_a_primitive_without_weights(rigproof):
    assert_nail_follows(rigproof, None, "broken-weights")


def test_instances_of_one_mesh_are_mended_together(rigproof):
    def doubled(variant):
        glb = Glb(sample(rigproof, variant))
        nodes = glb.json["nodes"]
        glb.json["scenes"][0]["nodes"].append(len(nodes))
        nodes.append(dict(next(node for node in nodes if "mesh" in node), name="copy"))
        return glb.save(rigproof.folder / f"two-{variant}.glb")

    body = doubled("misbound-patch")
    out, report = mend(rigproof, body)
    once, count = changed(body, out), len(Glb(body)["POSITION"])
    assert report["vertices"] == once + [vertex + count for vertex in once]
    assert apart_cm(rigproof, out, doubled("sound")) < 0.5


def test_lint_points_to_the_repair_that_mends(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    parked = owned_by(glb, "middle_02_r")[:5]
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    joints[parked], weights[parked] = 0, [1, 0, 0, 0]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    body = glb.save(rigproof.folder / "parked.glb")
    said = rigproof("skin", "lint", body, code=1).stdout
    assert "parked-in-hand" in said and "to mend: rigproof skin repair" in said
    out, report = mend(rigproof, body)
    assert report["vertices"] == report["mended"]["parked"] == parked.tolist()
    assert apart_cm(rigproof, out, "sample") < 0.01

    glb = Glb(sample(rigproof, "sound"))
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    joints[7], weights[7] = [joints[7, 0]] * 2 + [0, 0], [0.5, 0.5, 0, 0]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    body = glb.save(rigproof.folder / "repeated.glb")
    said = rigproof("skin", "lint", body).stdout
    assert "repeated-joint" in said and "to mend: rigproof skin repair" in said
    assert mend(rigproof, body)[1]["vertices"] == [7]


def test_fingers_that_share_a_skin_keep_their_bones(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    at, primitive = glb["POSITION"], glb.json["meshes"][0]["primitives"][0]
    index, middle = owned_by(glb, "index_03_r"), owned_by(glb, "middle_03_r")
    bridge = [(a, *middle[np.linalg.norm(at[middle] - at[a], axis=1).argsort()[:2]]) for a in index]
    corners = np.append(glb.read(primitive["indices"]), bridge).astype("<u4").reshape(-1, 1)
    primitive["indices"] = add_accessor(glb, corners, "SCALAR")
    glb.json["bufferViews"][-1]["target"] = 34963
    body = glb.save(rigproof.folder / "bridged.glb")
    error = rigproof.json("run", body, "--cases", 200, code=1)["findings"][0]
    assert error["cause"] == "mesh" and "index and middle fingers share" in error["message"]
    out, report = mend(rigproof, body)
    assert min(report["vertices"]) >= len(at) // 2, "the left hand is sound"
    idle = [hand["idle_fingers"] for hand in rigproof.json("skin", "ownership", out)["hands"]]
    assert idle == [[], []]
    rigproof("run", out)


def test_a_paddle_over_five_fingers_is_mended(rigproof, corpus):
    out, report = mend(rigproof, corpus / "bodies/cryptovoxels.vrm")
    assert "fused-fingers" in report["mended"]
    rigproof("run", out)


@pytest.mark.parametrize("fault", ["finger-pivots-outside", "orphaned-hand", "forearm-bad-bind"])
def test_sound_weights_are_not_painted_to_fit_a_wrong_skeleton(rigproof, fault):
    report = rigproof.json("skin", "repair", sample(rigproof, fault), "out.glb", code=1)
    assert report["vertices"] == []
    assert "to mend" not in rigproof("run", f"sample:{fault}", "--cases", 40, code=1).stdout


@pytest.mark.parametrize("has_mirror, limit_cm", [(True, 0.01), (False, 2)])
def test_no_loose_phalanx_is_left_behind(rigproof, corpus, has_mirror, limit_cm):
    """This body's fingers are separate capsules, and only the one at the rim of the patch tears."""
    glb = Glb(corpus / "bodies/human-addon-animations.glb")
    if not has_mirror:
        next(n for n in glb.json["nodes"] if n.get("name") == "middle_01_l")["scale"] = [1, 0.9, 1]
    sound = glb.save(rigproof.folder / "sound.glb")
    for primitive in (p for mesh in glb.json["meshes"] for p in mesh["primitives"]):
        glb.attributes = primitive["attributes"]
        patch = np.append(owned_by(glb, "index_02_r"), owned_by(glb, "index_03_r"))
        joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
        joints[patch], weights[patch] = [glb.names().index("hand_r"), 0, 0, 0], [1, 0, 0, 0]
        glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    out, _ = mend(rigproof, glb.save(rigproof.folder / "in.glb"))
    assert apart_cm(rigproof, out, sound) < limit_cm
