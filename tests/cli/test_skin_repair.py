"""`skin repair`: it mends what is wrong, touches nothing else, and says what is left."""
import json

import numpy as np
import pytest
from glb_edit import Glb
from sample_judge import Body
from validator import gltf_errors

FAULTS = ["cross-hand", "wrong-finger", "misbound-patch", "dead-hand", "open-seam", "bad-sums"]


def sample(rigproof, variant, *options):
    rigproof("skin", "sample", variant, "-o", f"{variant}.glb", *options)
    return rigproof.folder / f"{variant}.glb"


def fist_cm(rigproof, body):
    rigproof("skin", "obj", body, "--pose", "fist", "-o", "fist.obj")
    lines = (rigproof.folder / "fist.obj").read_text().splitlines()
    return 100 * np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)


def apart_cm(rigproof, body, other):
    return np.linalg.norm(fist_cm(rigproof, body) - fist_cm(rigproof, other), axis=1).max()


def changed(before, after):
    pairs = zip(Glb(before).weight_rows(), Glb(after).weight_rows())
    return [vertex for vertex, (a, b) in enumerate(pairs) if a != b]


def assert_valid(before, after):
    """No new kind of error."""
    assert gltf_errors(after) <= gltf_errors(before)


def mend(rigproof, body, *options):
    """Repairs, checks what every repair must do, and gives the output and the report."""
    out = rigproof.folder / "mended.glb"
    report = rigproof.json("skin", "repair", body, out, *options)
    assert report["remaining"] == {} and report["vertices"]
    assert rigproof.json("skin", "repair", out, "again.glb")["vertices"] == []
    rigproof("skin", "lint", out)
    rigproof("skin", "lever", out)
    rigproof("skin", "stretch", out, "--pose", "fist")
    assert_valid(body, out)
    return out, report


def in_both_hands(path):
    """Copies a sample's right-hand fault to the left, so that no sound mirror image is left."""
    glb = Glb(path)
    names, joints, weights = glb.names(), glb["JOINTS_0"], glb["WEIGHTS_0"]
    swap = {"_l": "_r", "_r": "_l"}
    twin = np.array([names.index(name[:-2] + swap.get(name[-2:], name[-2:])) for name in names])
    half = len(joints) // 2
    weights[:half] = weights[half:]
    joints[:half] = twin[joints[half:]] * (weights[half:] > 0)
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    return glb.save(path)


def assert_survives(path):
    body, random = Body(path), np.random.default_rng(1)
    for _ in range(10):
        measures = body.measure(body.extreme_pose(random))
        assert max(measures["tear"], measures["shred"], measures["seam"]) <= 1


@pytest.mark.parametrize("fault", FAULTS)
def test_a_sample_takes_its_sound_hand_back(rigproof, fault):
    body = sample(rigproof, fault)
    out, report = mend(rigproof, body)
    assert changed(body, out) == report["vertices"]
    assert set(report["vertices"]) <= set(changed(body, sample(rigproof, "sound")))
    assert apart_cm(rigproof, out, "sample") < 0.01


@pytest.mark.parametrize("fault", FAULTS)
def test_the_skeleton_guides_when_both_hands_are_wrong(rigproof, fault):
    out, _ = mend(rigproof, in_both_hands(sample(rigproof, fault)))
    assert apart_cm(rigproof, out, "sample") < 2
    assert_survives(out)


def test_the_fused_hand_is_mended(rigproof):
    out, report = mend(rigproof, sample(rigproof, "fused"))
    assert "shredded-patch" in report["mended"]
    assert apart_cm(rigproof, out, "sample:fused-sound") < 2
    assert_survives(out)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_mended(rigproof, corpus, fault):
    body, sound = corpus / f"planted/{fault}.glb", corpus / "bodies/human-male.glb"
    out, report = mend(rigproof, body)
    assert changed(body, out) == report["vertices"]
    if fault != "dead-hand":
        planted = json.loads((corpus / "planted/vertices.json").read_text())[fault]
        assert report["vertices"] == sorted(planted)
    assert apart_cm(rigproof, out, sound) < 0.5


@pytest.mark.parametrize("fault", FAULTS[:4])
def test_a_planted_fault_is_mended_without_a_mirror_image(rigproof, corpus, fault):
    def without_mirror(path, name):
        glb = Glb(path)
        node = next(node for node in glb.json["nodes"] if node.get("name") == "middle_01_l")
        node["scale"] = [1, 0.9, 1]
        return glb.save(rigproof.folder / name)

    out, report = mend(rigproof, without_mirror(corpus / f"planted/{fault}.glb", "in.glb"))
    sound = without_mirror(corpus / "bodies/human-male.glb", "sound.glb")
    assert apart_cm(rigproof, out, sound) < (0.5 if fault == "cross-hand" else 2)
    if fault != "dead-hand":
        planted = json.loads((corpus / "planted/vertices.json").read_text())[fault]
        assert set(planted) <= set(report["vertices"])


def test_sintel_keeps_all_but_the_patches_round_her_far_levers(rigproof, corpus):
    body = corpus / "bodies/human-sintel.glb"
    out, report = mend(rigproof, body)
    assert changed(body, out) == report["vertices"] and len(report["vertices"]) < 120
    assert len(report["mended"]["far-lever"]) >= 41
    before, after = Glb(body), Glb(out)
    for key in ("materials", "textures", "images", "meshes", "nodes", "skins"):
        assert before.json[key] == after.json[key]
    targets = [before.json["accessors"][index] for mesh in before.json["meshes"]
               for primitive in mesh["primitives"] for target in primitive.get("targets", [])
               for index in target.values()]
    holders = before.json["images"] + targets + [target["sparse"]["values"] for target in targets
                                                 if "sparse" in target]
    views = {holder["bufferView"] for holder in holders if "bufferView" in holder}
    assert targets and views and all(before.view(view) == after.view(view) for view in views)


@pytest.mark.parametrize("name", [
    "bodies/human-male.glb", "bodies/human-female.glb", "bodies/human-addon-animations.glb",
    "hands/Hand_Nails_L.gltf", "planted/slivers.glb", "planted/centimetres.glb"])
def test_a_sound_body_is_left_alone(rigproof, corpus, name):
    assert rigproof.json("skin", "repair", corpus / name, "--diagnose")["vertices"] == []


@pytest.mark.parametrize("kind", ["u1", "<u2"])
def test_integer_weights_keep_their_type_and_sum(rigproof, kind):
    glb, unit = Glb(sample(rigproof, "misbound-patch")), np.iinfo(kind).max
    weights = np.diff(np.round(glb["WEIGHTS_0"].cumsum(axis=1) * unit), prepend=0).astype(kind)
    weights[0, 0] -= 9
    glb["WEIGHTS_0"], glb["JOINTS_0"] = weights, (glb["JOINTS_0"] * (weights > 0)).astype(kind)
    body = glb.save(rigproof.folder / "in.glb")
    out, report = mend(rigproof, body)
    assert changed(body, out) == report["vertices"] and report["mended"]["bad-sum"] == [0]
    assert Glb(out)["WEIGHTS_0"].dtype == Glb(out)["JOINTS_0"].dtype == kind
    assert (Glb(out)["WEIGHTS_0"].sum(axis=1) == unit).all()


def test_several_weight_sets(rigproof):
    glb = Glb(sample(rigproof, "cross-hand"))
    for name in ("JOINTS", "WEIGHTS"):
        whole = glb[f"{name}_0"]
        first = np.array([1, 0, 0, 0], whole.dtype)
        glb[f"{name}_0"], glb[f"{name}_1"] = whole * (1 - first), whole * first
    body = glb.save(rigproof.folder / "in.glb")
    out, report = mend(rigproof, body)
    assert changed(body, out) == report["vertices"]
    assert apart_cm(rigproof, out, "sample") < 0.01


def test_weights_that_cannot_be_used(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    weights[[10, 900, 1500], 0] = np.nan, np.inf, -0.5
    joints[1200, 0] = 200
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    out, report = mend(rigproof, glb.save(rigproof.folder / "in.glb"))
    assert report["vertices"] == report["mended"]["broken-weights"] == [10, 900, 1200, 1500]
    assert apart_cm(rigproof, out, "sample") < 0.01


@pytest.mark.parametrize("pattern, code", [("bodies/mannequin-meshopt.glb", 0),
                                           ("khronos/RiggedFigure/**/*raco*/*.gltf", 0)])
def test_compressed_files(rigproof, corpus, pattern, code):
    body = next(corpus.glob(pattern))
    if "cannot read Draco" in rigproof("skin", "info", body, code=None).stderr:
        pytest.skip("built without Draco")
    report = rigproof.json("skin", "repair", body, "out.glb", "--vertices", "0-40", code=code)
    assert report["vertices"] and set(report["vertices"]) <= set(range(41))
    assert rigproof.json("skin", "repair", "out.glb", "--diagnose", code=code)["vertices"] == []
    assert_valid(body, rigproof.folder / "out.glb")


def test_a_chosen_region_is_all_that_changes_and_the_rest_is_reported(rigproof):
    body = sample(rigproof, "bad-sums")
    bad = rigproof.json("skin", "repair", body, "--diagnose", code=1)["vertices"]
    report = rigproof.json("skin", "repair", body, "out.glb", "--vertices",
                           f"{bad[0]},{bad[1]}-{bad[4]}", code=1)
    assert changed(body, rigproof.folder / "out.glb") == report["vertices"] == bad[:5]
    assert report["remaining"] == {"bad-sum": bad[5:]}


def test_bones_choose_a_region(rigproof):
    out, _ = mend(rigproof, sample(rigproof, "wrong-finger"), "--bones", "middle_03_r")
    assert apart_cm(rigproof, out, "sample") < 0.01


def test_a_diagnosis_writes_nothing(rigproof):
    said = rigproof("skin", "repair", "sample:open-seam", "out.glb", "--diagnose", code=1).stdout
    assert "would mend 1 of" in said and not list(rigproof.folder.iterdir())


def test_refusals(rigproof):
    body = sample(rigproof, "open-seam")
    data = body.read_bytes()
    assert "--diagnose" in rigproof.refuses("skin", "repair", body)
    assert body.name in rigproof.refuses("skin", "repair", body, body)
    for vertices in ("", "3,", "5-2", "x", "-1", "999999"):
        assert "--vertices" in rigproof.refuses("skin", "repair", body, "o.glb", "--vertices",
                                                vertices)
    assert body.read_bytes() == data and list(rigproof.folder.iterdir()) == [body]


def test_the_engine_does_not_change_the_file(rigproof):
    rigproof("skin", "repair", "sample:wrong-finger", "a.glb")
    rigproof("skin", "repair", "sample:wrong-finger", "b.glb", "--engine", "godot")
    assert changed(rigproof.folder / "a.glb", rigproof.folder / "b.glb") == []
