"""What skin.clips sees between keys, in long clips and in scaled ones."""
import numpy as np
import pytest
from clip_edit import Animated, X, Y
from morph_edit import figure as morphed_figure
from test_skin_repair import sample

FRAME = [0, 1 / 30]


def clip_on(rigproof):
    return Animated(sample(rigproof, "figure")).new_clip("Take")


def tethered(rigproof):
    """A vertex of the thigh follows the left hand, and is in place only while that is at rest."""
    body = clip_on(rigproof)
    thigh_m = body.world(body.index("thigh_l"))[:3, 3]
    vertex = np.linalg.norm(body["POSITION"] - thigh_m, axis=1).argmin()
    joints, weights = body["JOINTS_0"], body["WEIGHTS_0"]
    joints[vertex], weights[vertex] = [body.names().index("hand_l"), 0, 0, 0], [1, 0, 0, 0]
    body["JOINTS_0"], body["WEIGHTS_0"] = joints, weights
    return body


def scan(rigproof, body, *options, code=0):
    path = body.save(rigproof.folder / "take.glb")
    return rigproof.json("run", path, "--suite", "skin.clips", *options, code=code)


def stretch(rigproof, body, *options, code=0):
    path = body.save(rigproof.folder / "take.glb")
    return rigproof.json("skin", "stretch", path, "--clip", "Take", *options, code=code)


def expect_tear_between_keys(rigproof, body):
    for time_s in FRAME:
        stretch(rigproof, body, "--time", np.float32(time_s))
    time_s = scan(rigproof, body, code=1)["findings"][0]["time_s"]
    assert 0.001 < time_s < 0.032
    assert stretch(rigproof, body, code=1)["time_s"] == pytest.approx(time_s, abs=1e-5)


def spline(key, tangent):
    """Leaves the key and comes back to it, a quarter of a frame's tangent away at the middle."""
    key, tangent = np.array(key, float), np.array(tangent, float)
    return [0 * key, key, tangent, -tangent, key, 0 * key]


def spin_forearm(body, interpolation):
    """Two half turns put the hand back where it was."""
    for bone in "lowerarm_l", "hand_l":
        body.add_turns(bone, X, FRAME, [0, 179], interpolation)
    return body


def test_a_tear_midway_between_sound_linear_keys_fails(rigproof):
    expect_tear_between_keys(rigproof, spin_forearm(tethered(rigproof), "LINEAR"))
    stepped = spin_forearm(tethered(rigproof), "STEP")
    assert stretch(rigproof, stepped)["moments_judged"] == 2


@pytest.mark.parametrize("path", ["rotation", "translation", "scale"])
def test_a_cubic_tear_within_one_frame_fails(rigproof, path):
    body = tethered(rigproof) if path == "rotation" else clip_on(rigproof)
    keys = {"rotation": (body.turned("hand_l", X, 0), 600 * body.turned("hand_l", X, 180)),
            "translation": (body.node("hand_l")["translation"], 100 * Y),
            "scale": ([1, 1, 1], [4000] * 3)}
    body.add_track("hand_l", path, FRAME, spline(*keys[path]), "CUBICSPLINE")
    expect_tear_between_keys(rigproof, body)


def test_a_cubic_morph_that_tears_within_one_frame_fails(rigproof):
    body = morphed_figure(rigproof).new_clip("Take")
    body.add_target("Thorn", body.spike(1)).drive(spline(0, 12000), FRAME, "CUBICSPLINE")
    expect_tear_between_keys(rigproof, body)


def test_wild_tangents_get_a_bounded_number_of_moments(rigproof):
    body = clip_on(rigproof)
    key = body.turned("hand_l", X, 0)
    keys = np.tile([[3e38] * 4, key, [-3e38] * 4, [0] * 4, -key, [0] * 4], (10, 1))
    body.add_track("hand_l", "rotation", np.arange(20) / 30, keys, "CUBICSPLINE")
    assert 20 < stretch(rigproof, body, code=None)["moments_judged"] <= 20 * 64


def test_tracks_whose_keys_never_meet_are_refused(rigproof):
    body, count, keys = clip_on(rigproof), 2000, 20
    for i in range(count):
        body.json["nodes"].append({"name": f"n{i}"})
        times = body.add_floats(np.arange(keys) + i / count, "SCALAR")
        values = body.add_floats(np.outer(np.arange(keys), X), "VEC3")
        clip = body.json["animations"][0]
        clip["samplers"].append({"input": times, "output": values})
        clip["channels"].append({"sampler": i, "target": {"node": len(body.json["nodes"]) - 1,
                                                          "path": "translation"}})
    assert "resample" in rigproof.refuses("run", body.save(rigproof.folder / "take.glb"))


def test_a_long_clip_is_one_case_however_it_is_shared(rigproof):
    body, times = tethered(rigproof), np.arange(1600) / 32
    body.add_turns("hand_l", X, times, np.where(times == 48, 150, np.sin(times)))
    for jobs in 1, 3:
        report = scan(rigproof, body, "--jobs", jobs, "--db", f"{jobs}.db", code=1)
        assert report["properties"][0]["cases"] == 1
        assert report["findings"][0]["time_s"] == pytest.approx(48, abs=0.01)


@pytest.mark.parametrize("bone, scales", [
    ("pelvis", [0, 1]), ("pelvis", [100, 100]), ("pelvis", [-1, -1]), ("hand_l", [1, 0]),
    ("upperarm_l", [0, 0]), ("lowerarm_l", [1, 3])])
def test_scale_alone_neither_tears_nor_collapses(rigproof, bone, scales):
    body = clip_on(rigproof).add_turns("lowerarm_r", Y, [0, 1], [0, 60])
    unscaled = stretch(rigproof, body)["max_growth_cm"]
    body.add_track(bone, "scale", [0, 1], np.outer(scales, [1, 1, 1]))
    assert scan(rigproof, body)["findings"] == []
    assert stretch(rigproof, body)["max_growth_cm"] == pytest.approx(unscaled)


def test_a_shrunken_body_hides_no_tear(rigproof):
    body = spin_forearm(tethered(rigproof), "LINEAR")
    scan(rigproof, body.add_track("pelvis", "scale", [0], [[0.01] * 3]), code=1)
