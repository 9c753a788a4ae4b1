"""`skin diff`: what moved between two exports, and what only looks different in the file."""
from dataclasses import replace

import numpy as np
import pytest
from assembly import Assembly
from figure_judge import FISTS, Figure, moved
from rig_edit import Rig

RING = "ring_0*_l"


def export(rigproof, name, edit=lambda whole: whole, *options):
    body = Assembly(rigproof, *options)
    body.skinned("Body", edit(body.whole))
    return body.save(rigproof.folder / name)


def diff(rigproof, edit, *flags, code, options=()):
    return rigproof.json("skin", "diff", export(rigproof, "old.glb", lambda whole: whole, *options),
                         export(rigproof, "new.glb", edit, *options), *flags, code=code)


def dabbed(on, bone, share, radius_m=0.02):
    """A soft patch on one bone's skin, which has up to `share` of its weight on another."""
    def edit(whole):
        centre = whole.positions[whole.weights[:, whole.names.index(on)].argmax()]
        away = np.linalg.norm(whole.positions - centre, axis=1) / radius_m
        amount = share * np.clip(1 - away ** 2, 0, 1)
        weights = whole.weights * (1 - amount[:, None])
        weights[:, whole.names.index(bone)] += amount
        return replace(whole, weights=weights)
    return edit


def shuffled(whole):
    order = np.random.default_rng(1).permutation(len(whole.positions))
    return replace(whole, positions=whole.positions[order], weights=whole.weights[order],
                   triangles=np.argsort(order)[whole.triangles][::-1])


def split_everywhere(whole):
    corners = whole.triangles.ravel()
    return replace(whole, positions=whole.positions[corners], weights=whole.weights[corners],
                   triangles=np.arange(len(corners)).reshape(-1, 3))


def quantised(whole):
    return replace(whole, positions=np.round(whole.positions * 2048) / 2048,
                   weights=np.round(whole.weights * 255) / 255)


def apart_in_fist_cm(old, new):
    ends = []
    for body in map(Figure, (old, new)):
        node, = body.shown()
        ends.append(moved(body.matrices(node, body.worlds(body, FISTS)), body.points(node)[0]))
    return 100 * np.linalg.norm(ends[0] - ends[1], axis=1).max()


@pytest.mark.parametrize("share, code", [(0.22, 1), (0.07, 0)])
def test_a_soft_patch_is_measured_as_another_skinner_measures_it(rigproof, share, code):
    found = diff(rigproof, dabbed("index_03_l", "hand_l", share), code=code)
    expected_cm = apart_in_fist_cm(rigproof.folder / "old.glb", rigproof.folder / "new.glb")
    assert found["worst_cm"] == pytest.approx(expected_cm, rel=0.2)
    assert [move["where"] for move in found["moved"]] == ["left index finger"] * code
    rigproof("run", "new.glb", "--cases", 100)


@pytest.mark.parametrize("edit, kind, where", [
    (lambda whole: whole.painted(RING, "hand_l"), "lost", "left ring finger"),
    (lambda whole: whole.without(RING), "lost", "left ring finger"),
    (lambda whole: whole.without("ring_0[234]*_l"), "gone", "left ring finger"),
    (lambda whole: whole.without("hand_r thumb*_r index*_r middle*_r ring*_r pinky*_r"), "lost",
     "right hand"),
    (lambda whole: whole.painted("middle_0[34]*_r", "middle_02_r"), "deforms", "right middle"),
    (dabbed("ring_03_r", "middle_03_r", 0.3, 0.008), "deforms", "right ring finger"),
    (dabbed("lowerarm_l", "hand_l", 0.4, 0.08), "deforms", "left"),
    (dabbed("spine_02", "lowerarm_l", 0.1, 0.06), "deforms", "trunk"),
])
def test_what_an_export_lost_or_changed_is_named(rigproof, edit, kind, where):
    worst = diff(rigproof, edit, "-o", "moved.png", code=1)["moved"][0]
    assert worst["kind"] == kind and where in worst["where"]
    assert (rigproof.folder / "moved.png").read_bytes().startswith(b"\x89PNG")


def test_vertices_that_no_triangle_uses_are_no_skin(rigproof):
    body = Assembly(rigproof)
    body.skinned("Body", body.whole)
    kept = body.whole.without(RING).triangles
    body.json["meshes"][0]["primitives"][0]["indices"] = body.store(kept.ravel(), "<u4")
    loose = body.save(rigproof.folder / "loose.glb")
    worst = rigproof.json("skin", "diff", export(rigproof, "old.glb"), loose, code=1)["moved"][0]
    assert worst["where"] == "left ring finger"
    pruned = export(rigproof, "new.glb", lambda whole: whole.without(RING))
    assert rigproof.json("skin", "diff", loose, pruned)["worst_cm"] < 0.2


@pytest.mark.parametrize("bone, scale, code", [("ring_01_l", 0, 1), ("ring_01_l", 0.01, 1),
                                               ("hand_l", 1.4, 1), ("upperarm_l", 1.05, 0)])
def test_a_joint_that_rests_scaled_moves_its_skin(rigproof, bone, scale, code):
    rig = Rig(export(rigproof, "old.glb"))
    rig.node(bone)["scale"] = [scale] * 3
    rigproof("skin", "diff", "old.glb", rig.save(rigproof.folder / "new.glb"), code=code)


def test_no_distance_excuses_a_lost_finger(rigproof):
    diff(rigproof, lambda whole: whole.without(RING), "--moved-cm", 100, code=1)
    diff(rigproof, dabbed("index_03_l", "hand_l", 0.5), "--moved-cm", 100, code=0)
    diff(rigproof, lambda whole: whole.painted(RING, "hand_l"), "--moved-cm", 100, code=1)


@pytest.mark.parametrize("edit", [shuffled, split_everywhere, quantised,
                                  lambda whole: whole.lifted(0.4),
                                  lambda whole: whole.without("thigh* calf* foot*")])
def test_another_mesh_that_deforms_alike_has_not_moved(rigproof, edit):
    assert diff(rigproof, edit, code=0)["worst_cm"] < 1


@pytest.mark.parametrize("variant", ["nameless", "curled-rest", "sword", "sound-glove",
                                     "sound-lods", "sides-swapped", "faint-weights"])
def test_names_rest_poses_props_and_levels_move_nothing(rigproof, variant):
    for pair in (("figure", variant), (variant, "figure")):
        assert rigproof.json("skin", "diff", *(f"sample:{name}" for name in pair))["worst_cm"] < 0.5


@pytest.mark.parametrize("variant", ["figure", "paw"])
def test_another_unit_place_and_heading_move_nothing(rigproof, variant):
    rigproof("skin", "sample", variant, "-o", "old.glb")
    rig = Rig(rigproof.folder / "old.glb")
    scene = rig.json["scenes"][0]
    rig.json["nodes"].append({"children": scene["nodes"], "scale": [100] * 3,
                              "rotation": [0.5, 0.5, 0.5, 0.5], "translation": [7, 0, 2]})
    scene["nodes"] = [len(rig.json["nodes"]) - 1]
    found = rigproof.json("skin", "diff", "old.glb", rig.save(rigproof.folder / "new.glb"))
    assert found["worst_cm"] < 0.2


@pytest.mark.parametrize("variant", ["finger-pivots-outside", "orphaned-finger", "forearm-bad-bind",
                                     "rigid-tip-wrong", "dead-lod0"])
def test_bones_and_levels_that_changed_move_skin(rigproof, variant):
    rigproof("skin", "diff", "sample:figure", f"sample:{variant}", code=1)


def test_a_dense_body_is_thinned_without_hiding_or_inventing_a_move(rigproof):
    dense = ("--vertices", 60000)
    assert diff(rigproof, shuffled, code=0, options=dense)["worst_cm"] < 1
    spike = dabbed("index_03_l", "hand_l", 0.25, radius_m=1e-5)
    diff(rigproof, lambda whole: shuffled(spike(whole)), code=1, options=dense)


def test_a_finger_under_its_neighbour_turns_twice(rigproof):
    rigproof("skin", "sample", "figure", "-o", "old.glb")
    Rig(rigproof.folder / "old.glb").reparent("ring_01_l", "middle_01_l").save(
        rigproof.folder / "new.glb")
    worst = rigproof.json("skin", "diff", "old.glb", "new.glb", code=1)["moved"][0]
    assert worst["where"] == "left ring finger" and worst["distance_cm"] > 5
