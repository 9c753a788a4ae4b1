"""Agreement with the engines that are named: what Godot imports, and what three.js calls a bone."""
import json
import math

import pytest
from conftest import ROOT
from glb_edit import Glb
from packed_glb import draco_sample, pack_weights, requiring
from test_skin_repair import sample

THREE_JS = (ROOT / "fixtures/other_tools/three_js_names.jsonl").read_text().splitlines()


def nodes_driven(rigproof, model, names):
    """The node that each name turns, when a pose has them all."""
    turns = {name: 0.01 * (i + 1) for i, name in enumerate(names)}
    bones = {name: [x, 0, 0, math.sqrt(1 - x * x)] for name, x in turns.items()}
    (rigproof.folder / "in.gltf").write_text(json.dumps(model))
    (rigproof.folder / "pose.json").write_text(json.dumps({"bones": bones}))
    (rigproof.folder / "out.gltf").unlink(missing_ok=True)
    rigproof("skin", "bake", "in.gltf", "pose.json", "out.gltf", "--direct")
    nodes = json.loads((rigproof.folder / "out.gltf").read_text())["nodes"]
    turned = [node.get("rotation", [0])[0] for node in nodes]
    return {name: [i for i, turn in enumerate(turned) if abs(turn - x) < 1e-6]
            for name, x in turns.items()}


def misnamed(rigproof, line):
    case = json.loads(line)
    names = case["names"]
    wanted = {name: [i] for i, name in enumerate(names) if name and names.count(name) == 1}
    driven = nodes_driven(rigproof, case["model"], set(names) - {None})
    return {name: driven[name] for name in wanted if driven[name] != wanted[name]}


def test_names_are_those_of_three_js(rigproof):
    assert [line for line in THREE_JS if misnamed(rigproof, line)] == []


def assert_godot_refuses(rigproof, body, extension, code=0):
    assert "engine-refuses" not in rigproof("skin", "lint", body, code=code).stdout
    finding = rigproof.json("skin", "lint", body, "--engine", "godot", code=1)["findings"][0]
    assert finding["code"] == "engine-refuses" and extension in finding["message"]


def test_no_command_passes_a_file_that_godot_refuses(rigproof):
    body = requiring(Glb(sample(rigproof, "sound")), "KHR_mesh_quantization").save(
        rigproof.folder / "in.glb")
    assert_godot_refuses(rigproof, body, "KHR_mesh_quantization")
    (rigproof.folder / "rigproof.json").write_text('{"engine": "godot"}')
    assert "KHR_mesh_quantization" in rigproof("run", body, "--suite", "skin", code=1).stdout
    for command, *options in (["prove"], ["lever"], ["ownership"], ["stretch", "--pose", "fist"]):
        assert "Godot" in rigproof("skin", command, body, *options, code=3).stdout
    assert "Godot" in rigproof("skin", "repair", body, "--diagnose", code=1).stdout


def test_godot_refuses_draco(rigproof):
    assert_godot_refuses(rigproof, draco_sample(rigproof, "wrong-finger"), "KHR_draco", code=1)


@pytest.mark.parametrize("is_declared", [True, False])
def test_godot_refuses_meshopt(rigproof, is_declared):
    glb = pack_weights(Glb(sample(rigproof, "sound")))
    if not is_declared:
        del glb.json["extensionsRequired"]
    assert_godot_refuses(rigproof, glb.save(rigproof.folder / "in.glb"), "meshopt")


def test_godot_takes_a_fallback_and_its_own_extensions(rigproof):
    glb = pack_weights(Glb(sample(rigproof, "sound")), fallback=rigproof.folder / "plain.bin")
    body = requiring(glb, "KHR_texture_transform").save(rigproof.folder / "in.glb")
    rigproof("skin", "lint", body, "--engine", "godot")
    rigproof("skin", "bake", body, "relaxed", "out.glb")
    rigproof("skin", "lint", "out.glb", "--engine", "godot")
