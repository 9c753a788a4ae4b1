"""Morph targets play in clips, and what they or a slid bone do is not blamed on the weights."""
import numpy as np
import pytest
from clip_edit import X, Y, Z
from morph_edit import Morphed, figure, ripped, spiked
from packed_glb import draco_sample
from sample_judge import Body
from test_skin_repair import sample

SUITES = "--suite", "skin.clips", "--suite", "skin.clip_morphs"


def save(rigproof, body, name="a.glb"):
    return body.save(rigproof.folder / name)


def posed_cm(rigproof, path, *options):
    rigproof("skin", "obj", path, *options, "-o", "posed.obj", "--force")
    lines = (rigproof.folder / "posed.obj").read_text().splitlines()
    return 100 * np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)


def shift_cm(rigproof, path, time_s, *options):
    return (posed_cm(rigproof, path, "--clip", "Flex", "--time", time_s, *options)
            - posed_cm(rigproof, path))


def noise(count, seed=1):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 3))


def findings(rigproof, path, severity="error", code=1):
    report = rigproof.json("run", path, *SUITES, code=code)
    return [one for one in report["findings"] if one["severity"] == severity]


# Two targets' keys at 0 and 2 s, and their weights at 0.5 s.
CURVES = {
    "STEP": ([[0.2, 1], [1, 0]], [0.2, 1]),
    "LINEAR": ([[0.2, 1], [1, 0]], [0.4, 0.75]),
    "CUBICSPLINE": ([[9, 9], [0, 1], [1, 0], [0, -2], [1, 1], [9, 9]], [0.4375, 1.1875]),
}


@pytest.mark.parametrize("interpolation", CURVES)
def test_morphs_are_skinned_as_numpy_skins_them(rigproof, interpolation):
    body, judge = figure(rigproof), Body(rigproof.folder / "figure.glb")
    keys, weights = CURVES[interpolation]
    offsets = [noise(len(body.rest_cm), seed) for seed in (1, 2)]
    body.add_target("A", offsets[0]).add_target("B", offsets[1]).drive(keys, [0, 2], interpolation)
    body.mesh["weights"] = [0.5, 0]
    body.add_turns("lowerarm_l", Y, [0], [-70])
    judge.nodes[judge.names.index("lowerarm_l")]["rotation"] = body.turned("lowerarm_l", Y, -70)
    judge.positions = judge.positions + np.tensordot(weights, offsets, 1) / 100
    assert posed_cm(rigproof, save(rigproof, body), "--clip", "Flex", "--time", 0.5) == \
        pytest.approx(judge.skin({}), abs=1e-3)


@pytest.mark.parametrize("pointer, keys", [("weights", [0, 1]), ("weights/1", [1])])
def test_a_pointer_drives_all_targets_or_one(rigproof, pointer, keys):
    body = figure(rigproof)
    body.add_target("A", body.spike(9)).add_target("B", body.spike(2)).drive(keys, [0])
    body.json["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": {
        "KHR_animation_pointer": {"pointer": f"/nodes/{body.index('Skin')}/{pointer}"}}}
    assert shift_cm(rigproof, save(rigproof, body), 0) == pytest.approx(body.spike(2), abs=1e-3)


def test_integer_keys_and_sparse_integer_offsets_are_fractions(rigproof):
    body = figure(rigproof).drive([0], [0])
    body.sampler["output"] = body.add_integers(np.array([51], "u1"), "SCALAR")
    views = [body.json["accessors"][body.add_integers(array, "SCALAR")]["bufferView"]
             for array in (np.array([7], "<u4"), np.array([0, -32767, 0], "<i2"))]
    body.json["accessors"][-1] = {
        "componentType": 5122, "normalized": True, "type": "VEC3", "count": len(body.rest_cm),
        "sparse": {"count": 1, "indices": {"bufferView": views[0], "componentType": 5125},
                   "values": {"bufferView": views[1]}}}
    body.primitive["targets"] = [{"POSITION": len(body.json["accessors"]) - 1}]
    due = np.outer(np.arange(len(body.rest_cm)) == 7, -20 * Y)
    assert shift_cm(rigproof, save(rigproof, body), 0) == pytest.approx(due, abs=1e-3)


def test_a_draco_mesh_morphs(rigproof):
    body = Morphed(draco_sample(rigproof, "wrong-finger"))
    offsets = noise(body.json["accessors"][body.attributes["POSITION"]]["count"])
    path = save(rigproof, body.add_target("A", offsets).drive())
    assert shift_cm(rigproof, path, 1) == pytest.approx(offsets, abs=0.02)


def test_a_rigid_mesh_on_a_bone_morphs(rigproof):
    body = Morphed(sample(rigproof, "rigid-tip-wrong"), mesh=1)
    offsets = noise(len(body.rest_cm))
    shifts = shift_cm(rigproof, save(rigproof, body.add_target("A", offsets).drive()), 1)
    due = offsets @ body.world(body.index("Skin"))[:3, :3].T
    assert shifts[-len(due):] == pytest.approx(due, abs=1e-3) and not shifts[:-len(due)].any()


@pytest.mark.parametrize("has_names", [True, False])
def test_another_files_clip_finds_targets_by_name_or_else_by_number(rigproof, has_names):
    body, library = figure(rigproof), figure(rigproof)
    body.add_target("A", body.spike(1)).add_target("B", body.spike(2)).json["animations"] = []
    library.add_target("B", body.spike(0)).add_target("A", body.spike(0)).drive([1, 0], [0])
    if not has_names:
        del library.owner["mesh"], library.owner["skin"]
    shifts = shift_cm(rigproof, save(rigproof, body), 0, "--clip-from",
                      save(rigproof, library, "clips.glb"))
    assert shifts == pytest.approx(body.spike(2 if has_names else 1), abs=1e-3)


DAMAGE = {
    "too few keys": lambda body: body.drive([0, 1]),
    "not finite": lambda body: body.drive([0, np.nan, 0]),
    "falling times": lambda body: body.drive(times=[0, 2, 1]),
    "no sampler": lambda body: body.drive().json["animations"][0]["samplers"].pop(),
    "short target": lambda body: body.add_target("B", noise(3)).drive([0, 1], [0]),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_morph_warns_and_refuses_nothing(rigproof, damage):
    body = figure(rigproof).add_turns("lowerarm_l", Y, [0, 2], [0, -30])
    DAMAGE[damage](body.add_target("A", body.spike(1)))
    warnings = findings(rigproof, save(rigproof, body), "warning", code=0)
    assert [one["code"] for one in warnings] == ["unplayed-morph"]


def test_a_target_that_no_clip_moves_is_never_read(rigproof):
    body = figure(rigproof)
    body.add_target("Damaged", noise(3)).add_target("B", body.spike(1)).drive([0, 1], [0])
    assert findings(rigproof, save(rigproof, body), "warning", code=0) == []


@pytest.mark.parametrize("height_cm", [5, 60])
def test_a_spike_and_its_tears_are_one_finding_about_the_mesh(rigproof, height_cm):
    path = spiked(rigproof, height_cm)
    error, = findings(rigproof, path)
    assert (error["code"], error["cause"]) == ("morph-spike", "mesh")
    assert error["bones"] == ["lowerarm_l"]
    assert (error["clip"], error["time_s"], error["harm_cm"]) == ("Flex", 1, height_cm)
    assert "'Thorn' of Skin" in error["message"]
    told = rigproof("run", path, *SUITES, code=1).stdout
    assert "repair" not in told and "weights" not in told


def test_stretch_alone_blames_the_target(rigproof):
    told = rigproof("skin", "stretch", spiked(rigproof, 60), "--clip", "Flex", code=1).stdout
    assert "at 1 s" in told and "'Thorn'" in told and "repair" not in told


def test_a_rip_is_one_finding_about_the_mesh(rigproof):
    error, = findings(rigproof, ripped(rigproof))
    assert (error["cause"], error["harm_cm"]) == ("mesh", 1) and "'Flap'" in error["message"]


def test_a_blade_that_unfolds_from_one_point_is_no_rip(rigproof):
    body = figure(rigproof)
    count, root = len(body.rest_cm), body.on_top_of("hand_l", "middle_01_l").argmin()
    blade = count + np.array([[0, 1, 2], [2, 1, 3]])
    body.add_copies([root] * 4, np.vstack([body.triangles(), blade]))
    offsets = np.vstack([np.zeros((count + 1, 3)), Y, 8 * X, 8 * X + Y])
    body.add_target("Blade", offsets).drive()
    assert findings(rigproof, save(rigproof, body), code=0) == []


def test_a_spike_in_two_clips_is_one_finding(rigproof):
    body = figure(rigproof)
    body.add_target("Thorn", body.spike(60)).drive().add_clip("Again").drive()
    assert len(findings(rigproof, save(rigproof, body))) == 1


def test_a_spline_that_overshoots_between_sound_keys_fails(rigproof):
    body = figure(rigproof)
    body.add_target("Thorn", body.spike(9)).drive([0, 0, 6.75, 0, 0, 0], [0, 1], "CUBICSPLINE")
    error, = findings(rigproof, save(rigproof, body))
    assert (error["time_s"], error["harm_cm"]) == pytest.approx((1 / 3, 9), abs=0.01)


@pytest.mark.parametrize("keys, fails", [([[0, 0], [1, 1], [0, 0]], True),
                                         ([[1, 0], [0, 0], [0, 1]], False)])
def test_targets_add_up_only_when_they_play_together(rigproof, keys, fails):
    body = figure(rigproof)
    body.add_target("A", body.spike(2.5)).add_target("B", body.spike(2.5)).drive(keys)
    errors = findings(rigproof, save(rigproof, body), code=int(fails))
    assert ["'A' and 'B'" in error["message"] for error in errors] == [True] * fails


def bulge(body, height_cm, radius_cm):
    return np.exp(-(body.on_top_of("upperarm_l", "lowerarm_l") / radius_cm) ** 2) * height_cm * Y


def finger(body):
    return body.spike(1, "index_02_l", "index_03_l")


FAULTY = {
    "finger": lambda body: 5 * finger(body),
    "inward": lambda body: body.spike(-5),
    "soft": lambda body: bulge(body, 15, 3),
    "patch": lambda body: (body.on_top_of("lowerarm_l", "hand_l") < 4) * 7 * Y,
    "on a bulge": lambda body: bulge(body, 3, 8) + body.spike(5, "upperarm_l", "lowerarm_l"),
    "left behind": lambda body: body.in_hand() * (1 - finger(body)[:, 1:2]) * 6 * X,
    "scattered": lambda body: body.in_hand() * 4 * noise(len(body.rest_cm)),
}
SOUND = {
    "bulge": lambda body: bulge(body, 4, 6),
    "hand grows": lambda body: body.in_hand() * (body.rest_cm - body.joint_cm("hand_l")),
    "hand moves": lambda body: body.in_hand() * 8 * X,
    "hand lifts": lambda body: body.in_hand() * 8 * Y,
    "small": lambda body: body.spike(2),
    "face": lambda body: (body.rest_cm[:, 1:2] == body.rest_cm[:, 1].max()) * 30 * Z,
}


def test_spikes_fail_and_shapes_pass(rigproof):
    body, shapes = figure(rigproof), FAULTY | SOUND
    body.json["animations"] = []
    for name, weights in zip(shapes, np.eye(len(shapes))):
        body.add_target(name, shapes[name](body)).add_clip(name).drive(weights, [0])
        body.add_turns("lowerarm_l", Y, [0], [-60])
    path = save(rigproof, body)
    codes = {name: rigproof("skin", "motion", path, "--clip", name, code=None).returncode
             for name in shapes}
    assert codes == {name: int(name in FAULTY) for name in shapes}
    warnings = findings(rigproof, path, "warning")
    assert {(one["cause"], one["clip"]) for one in warnings} == {("mesh", "face")}


def test_a_shape_that_is_jagged_only_out_of_its_pose_passes(rigproof):
    body = figure(rigproof)
    body.add_target("Fix", 5 * finger(body)).drive([1], [0])
    body.add_track("index_01_l", "scale", [0], [[0.1] * 3])
    rigproof("run", save(rigproof, body), "--suite", "skin.clip_morphs")


@pytest.mark.parametrize("path, value", [("translation", 3), ("scale", [1, 30, 30])])
def test_a_tear_from_a_slid_or_scaled_bone_is_the_clips(rigproof, path, value):
    body = figure(rigproof)
    rest = np.array(body.node("hand_l").get(path, [1, 1, 1]))
    body.add_track("hand_l", path, [0, 1], [rest, rest * value])
    report = rigproof.json("run", save(rigproof, body), "--suite", "skin.clips", code=1)
    errors = [one for one in report["findings"] if one["severity"] == "error"]
    assert {(one["cause"], one["bones"][0], one["time_s"]) for one in errors} == {
        ("clip", "hand_l", 1)}
    assert "repair" not in str(report)


def test_misbound_skin_is_still_the_weights_fault_in_a_clip_that_morphs(rigproof):
    body = Morphed(sample(rigproof, "cross-hand")).add_turns("hand_l", Z, [0, 1], [0, 60])
    body.add_turns("hand_r", Z, [0, 1], [0, 60])
    body.add_target("Breath", 0.01 * body.rest_cm).drive()
    assert {one["cause"] for one in findings(rigproof, save(rigproof, body))} == {"weights"}
