"""Extras and extensions that are not read: which stop a file, and that a rewrite keeps them."""
import json
import struct

import pytest
from glb_edit import Glb
from packed_glb import requiring
from test_skin_repair import assert_valid, sample

VALUES = r'''{"id": 18446744073709551615, "odd": 9007199254740993, "real": 1.0, "zero": -0.0,
 "digits": 0.10000000000000000555, "huge": 1e400, "tiny": 1E-400, "power": 1e2, "long": LONG,
 "nul": "a\u0000b", "half": "\ud800", "pair": "\ud83d\ude00", "escapes": "\/\b\"\\u0000\u00e9",
 "twice": 1, "twice": 2, "keys": {"a\u0000b": 1.50, "a\u0000c": [true, null]}, "buffer": 5.0,
 "list": [2.0, {}, [], false, "]"]}'''.replace("LONG", "1234567890" * 9)


def parse_exactly(text):
    """Numbers stay as they are spelt, and objects keep their order and every key."""
    return json.loads(text, parse_int=lambda t: ("number", t), parse_float=lambda t: ("number", t),
                      object_pairs_hook=lambda pairs: ("object", pairs))


def count(tree, wanted):
    if tree == wanted:
        return 1
    return sum(count(item, wanted) for item in tree) if isinstance(tree, (list, tuple)) else 0


def json_text(path):
    data = path.read_bytes()
    return data[20:20 + struct.unpack_from("<I", data, 12)[0]] if data[:4] == b"glTF" else data


def save_with(glb, path, mark, text):
    """Saves with `text` in the place of the string `mark`, which pads itself to that length."""
    padded = json.dumps(mark.ljust(len(text)))
    glb.json = json.loads(json.dumps(glb.json).replace(json.dumps(mark), padded))
    data = glb.save(path).read_bytes()
    path.write_bytes(data.replace(padded.encode(), text.ljust(len(padded)).encode()))
    return path


@pytest.mark.parametrize("command", [["repair", "in.glb"], ["bake", "in.glb", "fist"]])
@pytest.mark.parametrize("name", ["out.glb", "out.gltf"])
def test_a_rewrite_keeps_every_value(rigproof, command, name):
    glb = Glb(sample(rigproof, "wrong-finger"))
    glb.json["buffers"].append({"byteLength": 3, "uri": "data:application/gltf-buffer;base64,AAAA"})
    glb.json["extensionsUsed"] = ["ACME_notes"]
    holders = [glb.json, glb.json["asset"], *glb.json["meshes"][0]["primitives"]] + [
        item for key in ("nodes", "accessors", "bufferViews", "buffers") for item in glb.json[key]]
    for holder in holders:
        holder.update(extras="VALUES", extensions={"ACME_notes": "VALUES"})
    body, out = save_with(glb, rigproof.folder / "in.glb", "VALUES", VALUES), rigproof.folder / name
    rigproof("skin", *command, name)
    assert count(parse_exactly(json_text(out)), parse_exactly(VALUES)) == 2 * len(holders)
    assert_valid(body, out)


def test_a_name_keeps_its_nul_and_the_later_of_two_keys_counts(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    glb.json["nodes"][0]["name"] = "a\0b"
    bone = next(node for node in glb.json["nodes"] if node.get("name") == "index_02_l")
    rest = json.dumps(bone.get("rotation", [0, 0, 0, 1]))
    bone["rotation"] = "TWICE"
    body = save_with(glb, rigproof.folder / "in.glb", "TWICE", f'[1, 0, 0, 0], "rotation": {rest}')
    rigproof("skin", "bake", body, "fist", "out.glb")
    rigproof("skin", "bake", "sound.glb", "fist", "plain.glb")
    nodes, plain = (Glb(rigproof.folder / name).json["nodes"] for name in ("out.glb", "plain.glb"))
    assert nodes[0]["name"] == "a\0b" and nodes[1:] == plain[1:]


def test_a_bare_nul_does_not_cut_the_copy_short(rigproof):
    glb = Glb(sample(rigproof, "sound"))
    glb.json["extras"] = "NUL"
    body = save_with(glb, rigproof.folder / "in.glb", "NUL", '"\\u0000a\0b"')
    rigproof("skin", "bake", body, "fist", "out.glb")
    assert Glb(rigproof.folder / "out.glb").json["extras"] == "\0a b"


def using(rigproof, name, *places):
    glb = requiring(Glb(sample(rigproof, "sound")), name)
    glb.json["materials"] = [{"normalTexture": {"index": 0}}]
    glb.json["textures"] = [{}]
    others = {"root": glb.json, "primitive": glb.json["meshes"][0]["primitives"][0],
              "slot": glb.json["materials"][0]["normalTexture"]}
    for place in places:
        (others.get(place) or glb.json[place][0])["extensions"] = {name: {}}
    return glb.save(rigproof.folder / "in.glb")


@pytest.mark.parametrize("name, places", [
    ("ADOBE_materials_thin_transparency", ["materials"]), ("ADOBE_materials_clearcoat_tint", []),
    ("ACME_toon", ["materials", "root"]), ("ACME_tiles", ["slot"]), ("ACME_codec", ["textures"]),
    ("ACME_lights_area", ["nodes", "root"]), ("KHR_materials_variants", ["primitive", "root"])])
def test_an_extension_of_the_looks_is_no_obstacle(rigproof, name, places):
    rigproof("skin", "lint", using(rigproof, name, *places))


@pytest.mark.parametrize("name, places", [
    ("ACME_codec", ["bufferViews"]), ("ACME_dual_quaternions", ["skins"]), ("ACME_half_floats", []),
    ("ACME_toon", ["materials", "primitive"]), ("ACME_toon", ["materials", "nodes"]),
    ("CESIUM_RTC", ["root"]), ("KHR_materials_squash", ["accessors"])])
def test_one_that_may_move_the_skin_is_refused(rigproof, name, places):
    message = rigproof.refuses("skin", "lint", using(rigproof, name, *places))
    assert f"'{name}' is not supported" in message
