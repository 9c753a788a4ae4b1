"""`run`, `repair` and the single commands judge a body alike, also under the config's limits."""
import json

import numpy as np
import pytest
from conftest import CORPUS
from faulty_bodies import BODIES
from glb_edit import Glb
from test_skin_repair import sample

FIST = ["--pose", "fist"]
EXITS = {"pass": 0, "fail": 1, "inconclusive": 3}
MODELS = sorted(str(path.relative_to(CORPUS)) for suffix in ("glb", "gltf", "vrm")
                for path in CORPUS.rglob(f"*.{suffix}"))


def code(rigproof, *args):
    return rigproof(*args, code=None).returncode


def configure(rigproof, **config):
    (rigproof.folder / "rigproof.json").write_text(json.dumps(config))


def assert_one_verdict(rigproof, body):
    done = rigproof("run", body, "--cases", 50, "--json", code=None)
    assert code(rigproof, "skin", "repair", body, "--diagnose") == done.returncode
    results = {} if done.returncode == 2 else {
        result["name"]: EXITS[result["verdict"]] for result in json.loads(done.stdout)["properties"]
        if result["verdict"] in EXITS}
    for command, name in [("lint", "lint"), ("lever", "lever"), ("ownership", "ownership"),
                          ("prove", "proof")]:
        said = code(rigproof, "skin", command, body)
        # Only lint and repair open a body with broken weights.
        if not (said == 2 and results.get("skin.lint") == 1):
            assert said == results.get(f"skin.{name}", 2), command
    for command, names in [("stretch", ["poses", "seams", "patches", "collapse"]),
                           ("displacement", ["travel"])]:
        if code(rigproof, "skin", command, body, *FIST) == 1:
            assert 1 in [results.get(f"skin.named_{name}") for name in names], command


@pytest.mark.parametrize("fault", ["non-finite-weight", "bad-sum", "torn-at-rest", "adrift-piece",
                                   "far-lever", "dead-hand", "open-seam", "lost-volume"])
def test_a_planted_fault_gets_one_verdict(rigproof, fault):
    assert_one_verdict(rigproof, *BODIES[fault](rigproof))


@pytest.mark.parametrize("name", MODELS)
def test_a_corpus_file_gets_one_verdict(rigproof, corpus, name):
    assert_one_verdict(rigproof, corpus / name)


def test_repair_mends_what_tears_at_rest(rigproof):
    body, = BODIES["torn-at-rest"](rigproof)
    assert "no fault is left" in rigproof("skin", "repair", body, "out.glb").stdout
    rigproof("skin", "lint", "out.glb")


def test_repair_tells_of_a_fault_that_it_cannot_mend(rigproof):
    report = rigproof.json("skin", "repair", "sample:orphaned-finger", "out.glb", code=1)
    assert "wrong-parent" in report["remaining"]
    said = rigproof("skin", "repair", "sample:orphaned-finger", "out.glb", code=1).stdout
    assert report["findings"][0]["fix"] in said and "no fault is left" not in said


def with_a_torn_clip(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    clip = glb.json["animations"][0]
    bone = next(i for i, node in enumerate(glb.json["nodes"]) if node["name"] == "index_02_r")
    track = next(track for track in clip["channels"] if track["target"]["node"] == bone)
    # The first three numbers of each rotation become a translation of decimetres.
    output = glb.json["accessors"][clip["samplers"][track["sampler"]]["output"]]
    output["type"], track["target"]["path"] = "VEC3", "translation"
    return glb.save(rigproof.folder / "in.glb")


def test_repair_plays_the_clips(rigproof):
    body = with_a_torn_clip(rigproof)
    rigproof("run", body, "--suite", "skin.clips", code=1)
    rigproof("skin", "prove", body)
    report = rigproof.json("skin", "repair", body, "out.glb", code=1)
    assert report["vertices"] == [] and report["findings"][0]["clip"] == "Grab"


@pytest.mark.parametrize("name, command", [
    ("skin.lever", ["lever"]), ("skin.named_poses", ["stretch", *FIST]),
    ("skin.named_collapse", ["stretch", *FIST]), ("skin.named_travel", ["displacement", *FIST]),
    ("skin.clips", ["stretch", "--clip", "Grab"])])
def test_a_tighter_limit_fails_a_sound_body_everywhere(rigproof, name, command):
    configure(rigproof, limits={name: 0.01})
    rigproof("run", "sample", "--suite", name, code=1)
    rigproof("skin", command[0], "sample", *command[1:], code=1)
    rigproof("skin", "repair", "sample", "--diagnose", code=1)


@pytest.mark.parametrize("name, variant, command", [
    ("skin.lever", "cross-hand", ["lever"]), ("skin.lint", "bad-sums", ["lint"]),
    ("skin.ownership", "dead-hand", ["ownership"]), ("skin.proof", "wrong-finger", ["prove"]),
    ("skin.named_seams", "open-seam", ["stretch", *FIST]),
    ("skin.named_travel", "cross-hand", ["displacement", *FIST])])
def test_a_looser_limit_passes_a_faulty_body_everywhere(rigproof, name, variant, command):
    body = f"sample:{variant}"
    for limits, expected in [({}, 1), ({name: 1000}, 0)]:
        configure(rigproof, limits=limits)
        rigproof("run", body, "--suite", name, code=expected)
        rigproof("skin", command[0], body, *command[1:], code=expected)


def test_a_looser_limit_does_not_pass_a_proof_that_stopped_counting(rigproof):
    configure(rigproof, limits={"skin.proof": 20})
    assert rigproof.json("skin", "prove", "sample:cross-hand", code=1)["torn_edges"] > 20
    report = rigproof.json("skin", "prove", "sample:cross-hand", "--steps", 2000, code=3)
    assert 0 < report["torn_edges"] <= 20 < report["undecided_edges"]


def test_lever_lists_the_vertices_that_are_past_the_configs_limit(rigproof):
    longest_cm = rigproof.json("skin", "lever", "sample")["max_cm"]
    configure(rigproof, limits={"skin.*": 1000, "skin.lever": longest_cm - 0.01})
    report = rigproof.json("skin", "lever", "sample", code=1)
    assert report["limit_cm"] == longest_cm - 0.01 and report["worst"]
    assert all(lever["distance_cm"] > report["limit_cm"] for lever in report["worst"])


def test_repair_mends_a_broken_weight_under_any_limit(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    weights = glb["WEIGHTS_0"]
    weights[900, 0] = np.nan
    glb["WEIGHTS_0"] = weights
    configure(rigproof, limits={"skin.lint": 5})
    report = rigproof.json("skin", "repair", glb.save(rigproof.folder / "in.glb"), "out.glb")
    assert report["mended"] == {"broken-weights": [900]}
    rigproof("run", "out.glb")


def test_a_collapse_that_fails_names_the_configs_limit(rigproof):
    configure(rigproof, limits={"skin.named_collapse": 0.1})
    assert "limit asks for 90%" in rigproof("skin", "stretch", "sample", *FIST, code=1).stdout


def test_a_misspelt_limit_is_refused_by_the_commands_too(rigproof):
    configure(rigproof, limits={"skin.leverr": 1})
    assert "did you mean 'skin.lever'" in rigproof.refuses("run", "sample")
    assert "did you mean 'skin.lever'" in rigproof.refuses("skin", "lever", "sample")


def test_repair_judges_by_the_engines_weights_too(rigproof):
    """Godot reads 8 slots, which here leave the right hand's skin on its wrist."""
    glb = Glb(sample(rigproof, "sound"))
    joints, weights, names = glb["JOINTS_0"], glb["WEIGHTS_0"], glb.names()
    fingers = [i for i, name in enumerate(names) if name[-5:] in ("_01_r", "_02_r", "_03_r")]
    moved = (np.isin(joints, fingers) & (weights > 0)).any(axis=1, keepdims=True)
    wrist = np.array([names.index("hand_r"), 0, 0, 0], joints.dtype)
    glb["JOINTS_0"] = np.where(moved, wrist, joints)
    others = weights * (moved & (joints != wrist[0]))
    left = np.maximum(1 - others.sum(axis=1, keepdims=True), 1e-4) * np.float32([1, 0, 0, 0])
    glb["WEIGHTS_0"] = np.where(moved, left, weights)
    glb["JOINTS_1"], glb["WEIGHTS_1"] = joints * 0, weights * 0
    glb["JOINTS_2"], glb["WEIGHTS_2"] = joints * (others > 0), others
    body = glb.save(rigproof.folder / "in.glb")
    for engine, expected in [("gltf", 0), ("godot", 1)]:
        rigproof("skin", "ownership", body, "--engine", engine, code=expected)
        rigproof("skin", "repair", body, "--diagnose", "--engine", engine, code=expected)


def test_repair_plays_no_clip_that_a_run_cannot_judge(rigproof):
    body = with_a_torn_clip(rigproof)
    (rigproof.folder / "layer.json").write_text(json.dumps({"bones": {"tail": [0, 0, 0, 1]}}))
    configure(rigproof, layer="layer.json")
    rigproof("run", body, "--cases", 50, code=3)
    rigproof("skin", "repair", body, "--diagnose", code=3)


def test_repair_keeps_a_lever_that_the_configs_limit_allows(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    joints, weights = glb["JOINTS_0"], glb["WEIGHTS_0"]
    toe, wrist = glb["POSITION"][:, 1].argmin(), glb.names().index("hand_r")
    joints[toe], weights[toe] = [joints[toe, 0], wrist, 0, 0], [0.5, 0.0005, 0, 0]
    glb["JOINTS_0"], glb["WEIGHTS_0"] = joints, weights
    configure(rigproof, limits={"skin.lever": 1000})
    report = rigproof.json("skin", "repair", glb.save(rigproof.folder / "in.glb"), "out.glb")
    assert report["mended"] == {"bad-sum": [toe]}
    assert wrist in Glb(rigproof.folder / "out.glb")["JOINTS_0"][toe]


def test_lint_lists_a_checks_findings_in_the_order_of_its_rules(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    weights = glb["WEIGHTS_0"]
    weights[0], weights[1] = weights[0] / 2, 0
    glb["WEIGHTS_0"] = weights
    report = rigproof.json("skin", "lint", glb.save(rigproof.folder / "in.glb"), code=1)
    assert [finding["code"] for finding in report["findings"]] == ["zero-sum", "bad-sum"]
