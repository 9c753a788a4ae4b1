"""A body is what its file shows: rigid parts on bones, each level of detail, and nothing hidden."""
from dataclasses import replace

import numpy as np
import pytest

from assembly import Assembly
from glb_edit import Glb
from validator import gltf_errors

COARSE = ("--vertices", 3000)
FINGERS_R = "thumb_*_r index_*_r middle_*_r ring_*_r pinky_*_r"
HAND_R = f"hand_r {FINGERS_R}"


@pytest.fixture
def body(rigproof):
    return Assembly(rigproof, *COARSE)


def judge(rigproof, path, verdict):
    """The errors and warnings of a plain run."""
    run = rigproof.json("run", path, "--cases", 40, "--jobs", 1, code=None)
    assert run["verdict"] == verdict, run["findings"]
    return [finding for finding in run["findings"] if finding["severity"] != "note"]


def first_error(rigproof, path):
    errors = [found for found in judge(rigproof, path, "fail") if found["severity"] == "error"]
    assert len(errors) <= 3, errors
    return errors[0]


def passes(rigproof, path):
    assert judge(rigproof, path, "pass") == []


def robot(body, **parents):
    """Each bone's skin is a rigid part, on that bone unless `parents` gives another."""
    for bone in body.names():
        if len(body.whole.of(bone).triangles):
            body.rigid(f"part_{bone}", body.whole.of(bone), parents.get(bone, bone))
    return body.write()


def blames_parent(error, mesh, parent, due):
    assert error["cause"] == "hierarchy" and error["bones"] == [parent, due], error
    assert error["message"] == f"the mesh {mesh} has no skin and hangs from {parent}, but lies " \
                               f"on {due}"
    assert error["fix"] == f"parent {mesh} to {due}, or skin it"


@pytest.mark.parametrize("bones, parent, due", [
    ("index_03_r", "index_01_r", "index_03_r"),
    ("pinky_03_l", "hand_l", "pinky_03_l"),
    ("thumb_03_r", "thumb_01_r", "thumb_03_r"),
    ("middle_03_l", "ring_03_l", "middle_03_l"),
    ("ring_03_r", "ring_03_l", "ring_03_r"),
    ("index_02_l", "index_01_l", "index_02_l"),
    ("index_02_l", "index_03_l", "index_02_l"),
    ("ring_03_r", "ring_02_r", "ring_03_r"),
    ("lowerarm_r", "upperarm_r", "lowerarm_r"),
    (HAND_R, "root", "hand_r"),
])
def test_a_rigid_part_on_the_wrong_bone(rigproof, body, bones, parent, due):
    body.skinned("skin", body.whole.without(bones))
    body.rigid("part", body.whole.of(bones), parent)
    blames_parent(first_error(rigproof, body.write()), "part", parent, due)


def test_lint_names_the_parent_and_advises_no_repair(rigproof):
    said = rigproof("skin", "lint", "sample:rigid-tip-wrong", code=1).stdout
    assert "parent tip to ring_03_l" in said and "skin repair" not in said


@pytest.mark.parametrize("parent", ["upperarm_l", "spine_01", "lowerarm_r"])
def test_a_plate_over_a_sound_forearm_must_hang_from_it(rigproof, body, parent):
    body.skinned("skin", body.whole)
    body.rigid("plate", body.whole.of("lowerarm_l").lifted(1), parent)
    blames_parent(first_error(rigproof, body.write()), "plate", parent, "lowerarm_l")


@pytest.mark.parametrize("has_weights", [False, True])
def test_armour_and_a_prop_on_their_own_bones_pass(rigproof, body, has_weights):
    body.skinned("skin", body.whole)
    for bone in ("upperarm_l", "lowerarm_l", "index_01_r"):
        body.rigid(bone + "_plate", body.whole.of(bone).lifted(0.4), bone, has_weights)
    body.rigid("club", body.whole.of("lowerarm_l").moved(22, -6, 0), "hand_l", has_weights)
    passes(rigproof, body.write())


def test_a_robot_with_no_skinned_mesh_passes(rigproof, body):
    path = robot(body)
    assert not gltf_errors(path)
    assert len(rigproof.json("skin", "info", path)["hands"]) == 2
    passes(rigproof, path)


@pytest.mark.parametrize("bone, parent", [("ring_03_r", "ring_01_r"), ("index_02_l", "hand_l"),
                                          ("lowerarm_l", "upperarm_l"), ("hand_r", "root")])
def test_a_robot_with_one_part_on_the_wrong_bone(rigproof, body, bone, parent):
    blames_parent(first_error(rigproof, robot(body, **{bone: parent})), f"part_{bone}", parent,
                  bone)


def test_a_prop_on_a_skeleton_is_no_body(rigproof, body):
    body.rigid("club", body.whole.of("lowerarm_l"), "hand_l")
    assert "has no skinned mesh" in rigproof.refuses("skin", "lint", body.write())


def glove_with_no_skin(body, parent=None):
    body.skinned("skin", body.whole)
    body.rigid("glove", body.whole.of(HAND_R).lifted(0.2), parent, has_weights=True)
    return body.write()


@pytest.mark.parametrize("parent", [None, "root", "hand_r"])
def test_a_glove_whose_node_lost_its_skin(rigproof, body, parent):
    error = first_error(rigproof, glove_with_no_skin(body, parent))
    assert error["cause"] == "hierarchy" and "the mesh glove " in error["message"]
    assert error["where"].startswith("right")


def test_a_suit_whose_node_lost_its_skin(rigproof, body):
    body.skinned("skin", body.whole)
    body.rigid("suit", body.whole.lifted(0.5), None, has_weights=True)
    assert "the mesh suit " in first_error(rigproof, body.write())["message"]


def test_a_fingertip_that_hangs_from_no_bone(rigproof, body):
    body.skinned("skin", body.whole.without("index_03_l"))
    body.rigid("tip", body.whole.of("index_03_l"), None)
    error = first_error(rigproof, body.write())
    assert (error["code"], error["where"]) == ("unbound-mesh", "left index finger")
    assert "the mesh tip lies on index_03_l" in error["message"]


def test_unused_weights_away_from_the_arms_only_warn(rigproof, body):
    body.skinned("skin", body.whole)
    body.rigid("gaiter", body.whole.of("thigh_l").lifted(1), None, has_weights=True)
    assert [found["code"] for found in judge(rigproof, body.write(), "pass")] == ["unused-weights"]


def test_scenery_is_not_judged_even_if_it_is_broken(rigproof, body):
    body.skinned("skin", body.whole)
    body.rigid("statue", body.whole.moved(0, -9, 0), None)
    passes(rigproof, body.write())
    body.json["accessors"][-1]["count"] *= 2
    passes(rigproof, body.write())


def test_a_vrm_1_constraint_does_not_stop_a_file(rigproof, body):
    body.skinned("skin", body.whole)
    body.extend(body.names().index("lowerarm_l"), "VRMC_node_constraint", {
        "specVersion": "1.0",
        "constraint": {"roll": {"source": body.names().index("hand_l"), "rollAxis": "Y"}}})
    body.json["extensionsRequired"] = ["VRMC_node_constraint"]
    assert len(rigproof.json("skin", "info", body.write())["hands"]) == 2


def as_msft_lod(body, levels):
    nodes = [body.skinned(f"level{i}", piece, in_scene=i == 0) for i, piece in enumerate(levels)]
    body.extend(nodes[0], "MSFT_lod", {"ids": nodes[1:]})
    return body.write()


def as_named_lods(body, levels):
    for i, piece in enumerate(levels):
        body.skinned(f"body_LOD{i}", piece)
    return body.write()


each_kind_of_lod = pytest.mark.parametrize("as_lods", [as_msft_lod, as_named_lods])


@each_kind_of_lod
def test_levels_that_are_weighted_differently_share_no_seam(rigproof, body, as_lods):
    weights = body.whole.weights
    harder = (np.eye(len(body.names()))[weights.argmax(axis=1)] + 3 * weights) / 4
    passes(rigproof, as_lods(body, [body.whole, replace(body.whole, weights=harder)]))


@each_kind_of_lod
@pytest.mark.parametrize("lod", [0, 2])
def test_a_dead_hand_in_one_level(rigproof, body, as_lods, lod):
    levels = [body.whole] * 3
    levels[lod] = body.whole.painted(FINGERS_R, "hand_r")
    path = as_lods(body, levels)
    error, owned = first_error(rigproof, path), rigproof("skin", "ownership", path, code=1).stdout
    assert error["code"] == "dead-hand" and "the right hand is dead" in owned
    assert ("in LOD 2 (" in error["message"]) == ("in LOD 2 (" in owned) == (lod == 2)


@each_kind_of_lod
def test_a_fault_in_a_lower_level_is_named_drawn_and_mended_alone(rigproof, body, as_lods):
    path = as_lods(body, [body.whole, body.whole.painted("ring_*_l", "hand_l"), body.whole])
    error = first_error(rigproof, path)
    assert error["where"] == "left ring finger" and error["message"].startswith("in LOD 1 (")
    rigproof("skin", "repair", path, "mended.glb")
    before, after = (np.reshape(np.array(Glb(one).weight_rows(), object), (3, -1))
                     for one in (path, rigproof.folder / "mended.glb"))
    assert (before != after).any(axis=1).tolist() == [False, True, False]
    passes(rigproof, "mended.glb")


def in_other_scene(body, node):
    body.roots.remove(node)
    body.json["scenes"].append({"nodes": [0, node]})


def in_no_scene(body, node):
    body.roots.remove(node)


def invisible(body, node):
    body.extend(node, "KHR_node_visibility", {"visible": False})


def shrunk(body, node):
    body.nodes[node].pop("matrix", None)
    body.nodes[node]["scale"] = [0, 0, 0]


@pytest.mark.parametrize("hide", [in_other_scene, in_no_scene, invisible, shrunk])
def test_what_is_not_shown_is_judged_only_if_there_is_no_other_skin(rigproof, body, hide):
    hide(body, body.skinned("copy", body.whole.painted("index_03_r", "hand_l")))
    assert first_error(rigproof, body.write())["where"] == "right index finger"
    body.skinned("skin", body.whole)
    passes(rigproof, body.write())


def test_a_part_that_is_put_away_is_not_judged(rigproof, body):
    body.skinned("skin", body.whole)
    plate = body.whole.of("lowerarm_l").lifted(1)
    invisible(body, body.rigid("hidden", plate, "upperarm_l"))
    shrunk(body, body.rigid("shrunk", plate, "upperarm_l"))
    passes(rigproof, body.write())


def stored(glb, node):
    primitive = glb.json["meshes"][glb.json["nodes"][node]["mesh"]]["primitives"][0]
    arrays = {**primitive["attributes"], "indices": primitive["indices"]}
    return glb.json["nodes"][node], {name: glb.read(at).tobytes() for name, at in arrays.items()}


def test_repair_leaves_hidden_and_rigid_parts_as_they_were(rigproof, body):
    faulty = body.whole.painted("ring_*_l", "hand_l")
    skin, *others = (body.skinned(name, faulty) for name in ("skin", "hidden", "elsewhere"))
    invisible(body, others[0])
    in_other_scene(body, others[1])
    others.append(body.rigid("ring", body.whole.of("ring_01_l").lifted(0.2), "ring_01_l"))
    before = Glb(body.write())
    rigproof("skin", "repair", "parts.glb", "mended.glb")
    after = Glb(rigproof.folder / "mended.glb")
    assert stored(after, skin) != stored(before, skin)
    assert [stored(after, node) == stored(before, node) for node in others] == [True] * 3
    assert after.json["scenes"] == before.json["scenes"]


@pytest.mark.parametrize("lod", [0, 1])
@pytest.mark.parametrize("stroke", [("index_03_r", "hand_l"), (FINGERS_R, "hand_r")], ids=str)
def test_a_picture_draws_the_faulty_level_alone(rigproof, body, lod, stroke):
    faulty = body.whole.painted(*stroke)
    levels = [body.whole.lifted(0.3)] * 2
    levels[lod] = faulty
    draw = ("--pose", "fist", "--heat", "--focus", "body", "-o")
    rigproof("skin", "render", as_named_lods(body, levels), *draw, "both.glb")
    alone = Assembly(rigproof, *COARSE)
    alone.skinned("skin", faulty)
    rigproof("skin", "render", alone.write(), *draw, "alone.glb")
    both, alone = (Glb(rigproof.folder / name)["POSITION"] for name in ("both.glb", "alone.glb"))
    assert np.array_equal(both, alone)


def test_a_buffer_that_is_longer_than_it_says_is_read_and_rewritten(rigproof, body):
    body.skinned("skin", body.whole.painted("ring_*_l", "hand_l"))
    path = body.write()
    length = str(len(body.bin)).encode()
    path.write_bytes(path.read_bytes().replace(length, b"8".ljust(len(length))))
    assert "BUFFER_VIEW_TOO_LONG" in gltf_errors(path)
    rigproof("skin", "repair", path, "mended.glb")
    assert not gltf_errors(rigproof.folder / "mended.glb")


def test_a_large_prop_may_hang_from_a_finger_and_cross_another(rigproof, body):
    """The two heads of an axe lie far above and below a fingertip."""
    body.skinned("skin", body.whole)
    tip = body.whole.of("pinky_03_r")
    centre, palm = (part.positions[part.triangles].mean(axis=(0, 1))
                    for part in (tip, body.whole.of("middle_01_r")))
    onward = (centre - palm) / np.linalg.norm(centre - palm)
    up = np.array([0, 1, 0])
    blades = [centre + 0.04 * onward + 0.15 * way * up + 0.05 * (corner - 1 / 3)
              for way in (-1, 1) for corner in np.eye(3)]
    positions = tip.positions.copy()
    positions[:6] = blades
    heads = np.arange(6, dtype=tip.triangles.dtype).reshape(2, 3)
    body.rigid("axe", replace(tip, positions=positions, triangles=heads), "index_01_r")
    assert "misparented-part" not in rigproof("skin", "lint", body.write(), code=None).stdout
