"""Open seams, shredded patches and collapse."""
import json
import struct

import numpy as np
import pytest
from sample_judge import Body

SURFACE = ["--suite", "skin.*_seams", "--suite", "skin.*_patches", "--suite", "skin.*_collapse",
           "--suite", "skin.*_poses"]


def fist(rigproof, corpus, name, code):
    return rigproof.json("skin", "stretch", corpus / name, "--pose",
                         corpus / "poses/pose_fist.json", code=code)


def failing(rigproof, *args):
    result = rigproof.json("run", *args, *SURFACE, "--cases", 400, code=None)
    assert {item["verdict"] for item in result["properties"]
            if not item["measure"]} <= {"pass", "fail"}
    return {item["name"][5:] for item in result["properties"] if item["verdict"] == "fail"}


def test_a_seam_opens_where_no_edge_tears(rigproof, corpus):
    found = fist(rigproof, corpus, "planted/open-seam.glb", 1)
    assert (found["torn_edges"], round(found["max_seam_gap_cm"], 2)) == (0, 1.59)
    [planted] = json.loads((corpus / "planted/vertices.json").read_text())["open-seam"]
    assert planted in (found["seams"][0]["a"], found["seams"][0]["b"])


@pytest.mark.parametrize("variant, code", [("wrong-finger", 0), ("cross-hand", 1)])
def test_overstretched_edges_are_those_that_numpy_counts(rigproof, tmp_path, variant, code):
    rigproof("skin", "sample", variant, "-o", "body.glb")
    body = Body(tmp_path / "body.glb")
    rigproof("skin", "obj", "body.glb", "--pose", "fist", "-o", "fist.obj")
    posed = np.array([line.split()[1:] for line in (tmp_path / "fist.obj").read_text().splitlines()
                      if line.startswith("v ")], float)
    ends = np.stack([body.triangles, np.roll(body.triangles, 1, axis=1)], axis=2)
    count = len(np.unique(np.sort(ends[body.sides(100 * posed) > 5 * body.rest_sides]), axis=0))
    words = "skin", "stretch", "body.glb", "--pose", "fist"
    found = rigproof.json(*words, code=code)
    assert found["overstretched_edges"] == found["overstretched_hand_edges"] == count > 0
    assert f"{count} past 5 times their rest length" in rigproof(*words, code=code).stdout


def test_slivers_pass(rigproof, corpus):
    found = fist(rigproof, corpus, "planted/slivers.glb", 0)
    assert round(found["max_ratio"]) == 293
    assert found["max_patch_gain_cm2"] == 0, "well-placed skin is in no patch"
    assert found["overstretched_edges"] > found["torn_edges"] == 0
    assert 1.47 in [round(edge["posed_cm"], 2) for edge in found["worst"]]


def test_units_change_no_figure(rigproof, corpus):
    small = fist(rigproof, corpus, "bodies/human-male.glb", 0)
    large = fist(rigproof, corpus, "planted/centimetres.glb", 0)
    for key in ("max_ratio", "min_volume_ratio", "open_seams", "shredded_patches"):
        assert large[key] == pytest.approx(small[key], rel=1e-3)


@pytest.mark.parametrize("name, expected", [
    *[(name, set()) for name in (
        "bodies/human-male.glb", "bodies/human-female.glb", "bodies/human-addon-animations.glb",
        "bodies/human-zombie.glb", "bodies/human-kenney.glb", "bodies/mannequin-meshopt.glb",
        "bodies/AnimationLibrary_Godot_Standard.gltf", "hands/Hand_Nails_L.gltf",
        "hands/webxr-right.glb", "planted/centimetres.glb", "planted/slivers.glb")],
    # Its collarbone carries weight of the opposite hand.
    ("bodies/human-sintel.glb", {"random_poses", "random_patches"}),
    # Neighbouring fingers share weights out to their tips, so one curled alone drags a web.
    ("bodies/cryptovoxels.vrm", {"random_poses"}),
    ("planted/open-seam.glb", {"named_seams", "random_seams"}),
])
def test_verdicts_on_the_corpus(rigproof, corpus, name, expected):
    assert failing(rigproof, corpus / name) == expected


def test_a_fused_hand_shreds_and_its_sound_twin_does_not(rigproof):
    assert {"named_patches", "random_patches"} <= failing(rigproof, "sample:fused")
    assert failing(rigproof, "sample:fused-sound") == set()


def test_collapse_only_warns(rigproof, corpus):
    body = corpus / "bodies/cryptovoxels.vrm"
    done = rigproof("skin", "stretch", body, "--pose", "fist")
    assert "10 collapsed vertices" in done.stderr and "vertex 1497 keeps 0%" in done.stdout
    assert "warning: 10 collapsed" in rigproof("run", body, "--suite", "skin.named_collapse").stdout


@pytest.mark.parametrize("name", ["bodies/human-male.glb", "bodies/human-female.glb",
                                  "hands/Hand_Nails_L.gltf"])
def test_a_sound_thumb_web_is_no_collapse(rigproof, corpus, name):
    assert "collapsed" not in rigproof("run", corpus / name, "--suite", "skin.*_collapse").stdout


def test_a_baked_body_has_the_faults_of_its_pose(rigproof):
    rigproof("skin", "sample", "open-seam", "-o", "body.glb")
    rigproof("skin", "bake", "body.glb", "fist", "baked.glb")
    posed = rigproof.json("skin", "stretch", "body.glb", "--pose", "fist", code=1)
    baked = rigproof.json("skin", "stretch", "baked.glb", "body.glb", code=1)
    for key in ("max_seam_gap_cm", "min_volume_ratio"):
        assert baked[key] == pytest.approx(posed[key], abs=1e-4)


def rebuilt(body, path, positions, bones, weights):
    """The sample's skeleton with another mesh, whose triangles share no vertex."""
    document, data, attributes = body.json, bytearray(body.bin), {}
    for key, values, kind, code in (("POSITION", positions.astype("<f4"), "VEC3", 5126),
                                    ("JOINTS_0", bones.astype("u1"), "VEC4", 5121),
                                    ("WEIGHTS_0", weights.astype("<f4"), "VEC4", 5126)):
        attributes[key] = len(document["accessors"])
        document["accessors"].append({"bufferView": len(document["bufferViews"]), "type": kind,
                                      "componentType": code, "count": len(values)})
        document["bufferViews"].append(
            {"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data += values.tobytes()
    document["meshes"][0]["primitives"] = [{"attributes": attributes}]
    document["buffers"][0]["byteLength"] = len(data)
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text),
                                 b"JSON") + text + struct.pack("<I4s", len(data), b"BIN") + data)
    return path


def sample(rigproof, variant):
    rigproof("skin", "sample", variant, "-o", "sample.glb")
    return Body(rigproof.folder / "sample.glb")


def test_a_patch_runs_across_seams(rigproof, tmp_path):
    body = sample(rigproof, "fused")
    at = body.triangles.ravel()
    soup = rebuilt(body, tmp_path / "soup.glb", body.positions[at], body.bones[at],
                   body.weights[at])
    whole, split = (rigproof.json("skin", "stretch", path, "--pose", "fist", code=1)
                    for path in ("sample.glb", soup))
    assert split["max_patch_gain_cm2"] == pytest.approx(whole["max_patch_gain_cm2"], rel=0.01)


@pytest.mark.parametrize("copies", [1, 100])
@pytest.mark.parametrize("third_bone, are_rigid", [("hand_l", True), ("index_01_l", False)])
def test_pieces_that_meet_at_a_point_may_part(rigproof, tmp_path, third_bone, are_rigid, copies):
    body = sample(rigproof, "sound")
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 0], [-1, 0, 0], [0, -1, 0]])
    positions = (body.joint("index_01_l") + [0, 1.5, 0] + 0.1 * corners) / 100
    names = ["hand_l", "hand_l", third_bone] + ["index_01_l"] * 3
    bones = np.array([[body.names.index(name), 0, 0, 0] for name in names])
    at = [0, 1, 2] * copies + [3, 4, 5]
    path = rebuilt(body, tmp_path / "pieces.glb", positions[at], bones[at],
                   np.tile([1, 0, 0, 0], (len(at), 1)))
    found = rigproof.json("skin", "stretch", path, "--pose", "fist", code=None)
    assert found["open_seams"] > 0 and found["seams"][0]["rigid_pieces"] == are_rigid
    assert found["verdict"] != "fail" and found["open_hand_seams"] == 0
