"""`skin prove`, and its property in `run`."""
import json
import re

import numpy as np
import pytest
from glb_edit import Glb
from sample_judge import Body, matrix

EXITS = {"proved": 0, "torn": 1, "undecided": 3}
PNG = b"\x89PNG"
ROLES = ("wrist", "metacarpal", "thumb_base", "phalanx", "collarbone", "shoulder", "elbow",
         "forearm")
AXES = ("flex", "spread", "twist")
STILL = [word for role in ROLES for axis in AXES for word in ("--range", f"{role}.{axis}=0:0")]


def prove(rigproof, verdict, *args):
    result = rigproof.json("skin", "prove", *args, code=EXITS[verdict])
    assert result["verdict"] == verdict
    return result


def tear_again(rigproof, body, *options):
    """The witness, once `skin stretch` has shown the same fault in its pose."""
    result = prove(rigproof, "torn", body, "--witness", "tear.json", *options)
    witness = result["witness"]
    assert {witness["a"], witness["b"]} <= set(result["vertices"])
    assert witness["posed_cm"] > witness["limit_cm"]
    shown = rigproof.json("skin", "stretch", body, "--pose", "tear.json", "--direct", *options,
                          code=1)
    count, most = {"edge": ("torn_hand_edges", "max_growth_cm"),
                   "seam": ("open_hand_seams", "max_seam_gap_cm")}[witness["kind"]]
    assert shown[count] > 0 and shown[most] >= witness["posed_cm"] - witness["rest_cm"] - 1e-6
    return witness


def sample(rigproof, variant):
    rigproof("skin", "sample", variant, "-o", "body.glb")
    return rigproof.folder / "body.glb"


def configure(rigproof, **settings):
    (rigproof.folder / "rigproof.json").write_text(json.dumps(settings))


@pytest.mark.parametrize("engine", ["gltf", "godot"])
@pytest.mark.parametrize("name", [
    "bodies/human-male.glb", "bodies/human-female.glb", "bodies/human-addon-animations.glb",
    "bodies/human-kenney.glb", "bodies/human-zombie.glb", "bodies/mannequin-meshopt.glb",
    "bodies/AnimationLibrary_Godot_Standard.gltf", "hands/Hand_Nails_L.gltf",
    "hands/webxr-right.glb", "planted/bad-sums.glb", "planted/centimetres.glb",
    "planted/dead-hand.glb", "planted/second-weight-set.glb", "planted/slivers.glb"])
def test_bodies_that_cannot_tear_are_proved(rigproof, corpus, name, engine):
    if engine == "godot" and "meshopt" in name:
        assert "will not import" in rigproof("skin", "prove", corpus / name, "--engine", engine,
                                             code=3).stdout
        return
    result = prove(rigproof, "proved", corpus / name, "--engine", engine)
    assert result["hand_edges"] > 400 and result["witness"] is None and result["vertices"] == []


@pytest.mark.parametrize("name, kind, joints", [
    ("bodies/human-sintel.glb", "edge", 1), ("bodies/cryptovoxels.vrm", "edge", 3),
    ("planted/wrong-finger.glb", "edge", 1), ("planted/cross-hand.glb", "edge", 1),
    ("planted/misbound-patch.glb", "edge", 1), ("planted/open-seam.glb", "seam", 1)])
def test_witnesses_reproduce(rigproof, corpus, name, kind, joints):
    witness = tear_again(rigproof, corpus / name)
    assert (witness["kind"], len(witness["turns"])) == (kind, joints)


@pytest.mark.parametrize("name", ["wrong-finger", "cross-hand", "open-seam", "misbound-patch"])
def test_repaired_bodies_are_proved(rigproof, corpus, name):
    rigproof("skin", "repair", corpus / f"planted/{name}.glb", "mended.glb")
    prove(rigproof, "proved", "mended.glb")


def test_a_witness_on_sibling_joints_reproduces(rigproof, corpus):
    configure(rigproof, thresholds={"tear_growth_cm": 0.5})
    tear_again(rigproof, corpus / "hands/webxr-right.glb")


@pytest.mark.parametrize("variant, fault", [
    ("wrong-finger", "tear"), ("cross-hand", "tear"), ("open-seam", "seam")])
def test_numpy_sees_the_witness_tear(rigproof, tmp_path, variant, fault):
    body = Body(sample(rigproof, variant))
    witness = tear_again(rigproof, "body.glb")
    bones = json.loads((tmp_path / "tear.json").read_text())["bones"]
    assert list(bones) == [witness["bone"]]
    pose = {name: matrix(body.nodes[body.names.index(name)]["rotation"]).T @ matrix(rotation)
            for name, rotation in bones.items()}
    posed = body.skin(pose)
    assert np.linalg.norm(posed[witness["a"]] - posed[witness["b"]]) == pytest.approx(
        witness["posed_cm"], abs=1e-3)
    assert body.measure(pose)[fault] > 1


def test_a_witness_names_the_right_one_of_two_bones_with_one_name(rigproof, tmp_path):
    glb = Glb(sample(rigproof, "wrong-finger"))
    for node in glb.json["nodes"]:
        if node["name"].startswith(("thumb", "index", "middle", "ring", "pinky")):
            node["name"] = node["name"][:-2]
    tear_again(rigproof, glb.save(tmp_path / "twins.glb"))


def test_an_uneven_scale_counts(rigproof, tmp_path):
    glb = Glb(sample(rigproof, "sound"))
    prove(rigproof, "proved", "body.glb")
    next(node for node in glb.json["nodes"] if node["name"] == "hand_l")["scale"] = [12, 1, 12]
    assert tear_again(rigproof, glb.save(tmp_path / "wide.glb"), "--size", 1)["bone"][-2:] == "_l"


@pytest.mark.parametrize("steps", [0, 10, 1000])
def test_a_spent_budget_is_undecided(rigproof, corpus, steps):
    configure(rigproof, thresholds={"tear_growth_cm": 3})
    result = prove(rigproof, "undecided", corpus / "bodies/human-zombie.glb", "--steps", steps)
    assert result["undecided_edges"] > 0 and "--steps" in result["reason"]


def test_proving_nothing_is_undecided(rigproof, corpus):
    fox = corpus / "khronos/Fox/glTF-Binary/Fox.glb"
    assert "no hands" in prove(rigproof, "undecided", fox)["reason"]
    prove(rigproof, "proved", fox, "--bones", "b_Tail*")
    assert "ranges" in prove(rigproof, "undecided", "sample", *STILL)["reason"]
    assert "may turn" in rigproof("run", "sample", "--suite", "skin.proof", *STILL, code=3).stdout


def test_a_proof_warns_of_what_it_seems_to_rule_out(rigproof):
    assert rigproof("skin", "prove", "sample").stderr == ""
    assert "hand is dead" in rigproof("skin", "prove", "sample:dead-hand").stderr
    rigproof("skin", "bake", "sample:misbound-patch", "fist", "baked.glb")
    said = rigproof("skin", "prove", "baked.glb", *STILL, "--range", "wrist.flex=-70:70").stderr
    assert "already tears" in said
    assert "does not go with the bone" in rigproof("skin", "prove", "sample:stiff-finger").stderr


def test_ranges_come_from_the_config_and_flags(rigproof):
    body, narrow = "sample:wrong-finger", {f"{axis}_deg": [-1, 1] for axis in AXES}
    configure(rigproof, bodies=[{"path": body, "ranges": {"phalanx": narrow}}])
    assert prove(rigproof, "proved", body)["ranges"]["phalanx"] == narrow
    result = prove(rigproof, "torn", body, "--range", "phalanx.flex=-5:45")
    assert result["ranges"]["phalanx"] == {**narrow, "flex_deg": [-5, 45]}
    assert all(-5 <= turn["flex_deg"] <= 45 for turn in result["witness"]["turns"])
    rigproof("run", "--suite", "skin.proof")
    done = rigproof("run", "--suite", "skin.proof", "--range", "phalanx.flex=-5:45", code=1)
    rigproof("replay", re.search(r"rigproof replay (\d+)", done.stdout)[1], code=1)


@pytest.mark.parametrize("text, hint", [
    ("wrist", "write it as"), ("wrist.flex=5", "write it as"), ("wrist.flex=nan:5", "write it as"),
    ("wrist.flex=-5:5x", "write it as"), ("wrst.flex=-5:5", "'wrist'"),
    ("wrist.flx=-5:5", "flex"), ("wrist.flex=5:-5", "around 0"), ("wrist.flex=0:200", "180")])
def test_a_bad_range_is_refused(rigproof, text, hint):
    message = rigproof.refuses("skin", "prove", "sample", "--range", text)
    assert "--range" in message and hint in message


def test_cover_widens_the_ranges_to_hold_poses_and_clips(rigproof, tmp_path):
    body = Body(sample(rigproof, "sound"))
    configure(rigproof, ranges={"phalanx": {"flex_deg": [0, 20]}})
    plain = prove(rigproof, "proved", "body.glb")
    assert [(item["name"], item["covered"]) for item in plain["outside"]][0] == ("Grab", False)
    wide = prove(rigproof, "proved", "body.glb", "--cover")
    assert wide["ranges"]["phalanx"]["flex_deg"][1] >= plain["outside"][0]["angle_deg"] > 60
    configure(rigproof, ranges=wide["ranges"])
    assert prove(rigproof, "proved", "body.glb")["outside"] == []

    x, y, z, w = body.nodes[body.names.index("hand_l")]["rotation"]
    half = np.sqrt(0.5)  # the rest rotation, then a quarter turn about the bone
    turned = [half * (x - z), half * (y + w), half * (z + x), half * (w - y)]
    (tmp_path / "poses").mkdir()
    (tmp_path / "poses/wring.json").write_text(json.dumps({"bones": {"hand_l": turned}}))
    configure(rigproof, poses="poses")
    [item] = prove(rigproof, "proved", "body.glb", "--direct")["outside"]
    assert (item["name"], item["bone"], item["axis"]) == ("wring", "hand_l", "twist")
    assert item["by_deg"] == pytest.approx(60, abs=1)


def test_cover_finds_a_tear_outside_the_ranges(rigproof):
    configure(rigproof, ranges={"phalanx": {f"{axis}_deg": [-1, 1] for axis in AXES}})
    prove(rigproof, "proved", "sample:wrong-finger")
    prove(rigproof, "torn", "sample:wrong-finger", "--cover")


def test_a_coarse_mesh_is_decided_over_wide_ranges(rigproof, corpus):
    """Its worst edge nearly reaches the growth allowed here, over angles up to 154° wide."""
    configure(rigproof, thresholds={"tear_growth_cm": 4.55})
    args = [corpus / "bodies/human-zombie.glb", "--cover", "--steps", 100000,
            "--clip-from", corpus / "bodies/human-addon-animations.glb"]
    assert prove(rigproof, "proved", *args)["open_edges"] == 1
    configure(rigproof, thresholds={"tear_growth_cm": 4.2})
    prove(rigproof, "torn", *args)


def test_cover_needs_something_to_hold(rigproof, corpus):
    assert "no pose or clip" in rigproof.refuses("skin", "prove", corpus / "bodies/human-male.glb",
                                                 "--cover")


def test_files_are_written_only_for_a_tear_and_never_over_an_input(rigproof, tmp_path):
    before = sample(rigproof, "wrong-finger").read_bytes()
    done = rigproof("skin", "prove", "sample", "--witness", "a.json", "--png", "a.png")
    assert "not written" in done.stderr and not list(tmp_path.glob("a.*"))
    rigproof.refuses("skin", "prove", "body.glb", "--witness", "body.glb")
    rigproof.refuses("skin", "prove", "sample:cross-hand", "--clip-from", "body.glb", "--png",
                     "body.glb")
    rigproof.refuses("skin", "prove", "body.glb", "--witness", "a", "--png", "./a")
    assert (tmp_path / "body.glb").read_bytes() == before
    text = rigproof("skin", "prove", "body.glb", "--png", "a.png", code=1).stdout
    assert "bone to blame: ring_01_r" in text and "range of phalanx: flex -10° to 90°" in text
    assert "range of tip" not in text
    assert (tmp_path / "a.png").read_bytes().startswith(PNG)


def test_a_run_proves_and_keeps_the_witness(rigproof, tmp_path):
    [item] = rigproof.json("run", "sample", "--suite", "skin.proof")["properties"]
    assert item["verdict"] == "pass"
    text = rigproof("run", "sample:wrong-finger", "--suite", "skin.proof", code=1).stdout
    assert "witness: turn ring_01_r" in text
    rigproof("replay", re.search(r"rigproof replay (\d+)", text)[1], "--out", "out", code=1)
    assert (tmp_path / "out/fault.png").read_bytes().startswith(PNG)
    pose = "out/witness.json"
    rigproof("skin", "stretch", "sample:wrong-finger", "--pose", pose, "--direct", code=1)


def test_repair_mends_a_seam_that_only_the_proof_opens(rigproof, tmp_path):
    """Its gap depends on many joints, and the limit is just under the widest."""
    body, glb = Body(sample(rigproof, "sound")), Glb(tmp_path / "body.glb")
    copies = np.flatnonzero(body.twins != np.arange(len(body.twins)))
    vertex = copies[np.linalg.norm(body.rest[copies] - body.joint("index_03_r"), axis=1).argmin()]
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    slot = weights[vertex].argmin()
    joints[vertex, slot], weights[vertex, slot] = body.names.index("thumb_03_r"), 0.01
    weights[vertex] /= weights[vertex].sum()
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    glb.save(tmp_path / "body.glb")
    torn_cm, shut_cm = 0.01, 1
    for _ in range(8):
        limit_cm = (torn_cm + shut_cm) / 2
        configure(rigproof, thresholds={"seam_cm": limit_cm})
        done = rigproof("skin", "prove", "body.glb", "--steps", 10000, code=None)
        torn_cm, shut_cm = (limit_cm, shut_cm) if done.returncode == 1 else (torn_cm, limit_cm)
    configure(rigproof, thresholds={"seam_cm": torn_cm})
    mended = rigproof.json("skin", "repair", "body.glb", "mended.glb")["mended"]
    assert vertex in mended["open-seam"]
    prove(rigproof, "proved", "mended.glb")


def test_a_run_says_why_its_proof_is_undecided(rigproof):
    result, = rigproof.json("run", "sample", "--suite", "skin.proof", *STILL, code=3)["properties"]
    assert "may turn" in result["reason"]


def test_a_repair_with_an_undecided_proof_promises_nothing(rigproof):
    configure(rigproof, ranges={role: {f"{axis}_deg": [0, 0] for axis in AXES} for role in ROLES})
    said = rigproof("skin", "repair", "sample:bad-sums", "mended.glb", code=3).stdout
    assert "may turn" in said and "no fault is left" not in said
    assert (rigproof.folder / "mended.glb").exists()
