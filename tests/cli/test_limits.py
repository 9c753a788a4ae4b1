"""Models that ask for too much are refused before the memory is taken."""
import base64
import json
import os
import re
import resource
import struct

import pytest
from conftest import PROGRAM, ROOT
from rigid_arm import rigid_arm

CAP_MIB = 160
SANITISED = b"__asan_init" in PROGRAM.read_bytes()
MESHOPT = "EXT_meshopt_compression"


def capped(rigproof):
    """ASan reserves terabytes of addresses, so there the cap is on resident memory."""
    if SANITISED:
        options = f"hard_rss_limit_mb={4 * CAP_MIB}:max_allocation_size_mb={CAP_MIB}"
        return {"env": rigproof.env | {"ASAN_OPTIONS": options}}
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP_MIB << 20,) * 2)}


class Model(dict):
    """One triangle on one joint, then `extra` in the same buffer."""

    def __init__(self, extra=b""):
        data = struct.pack("<9f12f12x", 0, 0, 0, 1, 0, 0, 0, 1, 0, *[1, 0, 0, 0] * 3) + extra
        self.primitive = {"attributes": {"POSITION": 0, "WEIGHTS_0": 1, "JOINTS_0": 2}}
        super().__init__(
            asset={"version": "2.0"}, nodes=[{"mesh": 0, "skin": 0}, {}], skins=[{"joints": [1]}],
            meshes=[{"primitives": [self.primitive]}],
            accessors=[{"bufferView": 0, "byteOffset": at, "count": 3, "type": shape,
                        "componentType": kind} for at, shape, kind
                       in ((0, "VEC3", 5126), (36, "VEC4", 5126), (84, "VEC4", 5121))],
            bufferViews=[{"buffer": 0, "byteLength": len(data)}],
            buffers=[{"byteLength": len(data),
                      "uri": "data:;base64," + base64.b64encode(data).decode()}])

    def zeros(self, count, shape="VEC3", kind=5126):
        """A new accessor with no buffer view."""
        self["accessors"].append({"count": count, "type": shape, "componentType": kind})
        return len(self["accessors"]) - 1

    def with_vertices(self, count, sets=0, copies=1):
        attributes = self.primitive["attributes"] = {"POSITION": self.zeros(count)}
        for number in range(sets):
            attributes[f"JOINTS_{number}"] = self.zeros(count, "VEC4", 5121)
            attributes[f"WEIGHTS_{number}"] = self.zeros(count, "VEC4")
        self["nodes"] += self["nodes"][:1] * (copies - 1)
        return self

    def with_corners(self, count):
        self.primitive["indices"] = self.zeros(count, "SCALAR", 5125)
        return self

    def with_morphs(self, vertices, count):
        self.with_vertices(vertices).primitive["targets"] = [{"POSITION": 3}] * count
        self["meshes"][0]["weights"] = [1] * count
        return self

    def with_played_morphs(self, vertices, count):
        self.with_morphs(vertices, count)["meshes"][0]["weights"] = [0] * count
        self["accessors"].append({"bufferView": 0, "byteOffset": 12, "count": 1, "type": "SCALAR",
                                  "componentType": 5126})
        one = len(self["accessors"]) - 1
        self["animations"] = [{"samplers": [{"input": one, "output": one}], "channels": [
            {"sampler": 0, "target": {"node": 0, "path": f"weights/{i}"}} for i in range(count)]}]
        return self

    def with_keys(self, count, channels=1):
        sampler = {"input": self.zeros(count, "SCALAR"), "output": self.zeros(count)}
        channel = {"sampler": 0, "target": {"node": 1, "path": "scale"}}
        self["animations"] = [{"samplers": [sampler], "channels": [channel] * channels}]
        return self

    def with_sparse(self, count, listed):
        self["accessors"][0] = {
            "count": count, "type": "VEC3", "componentType": 5126,
            "sparse": {"count": listed, "values": {"bufferView": 0},
                       "indices": {"bufferView": 0, "byteOffset": 84, "componentType": 5121}}}
        return self

    def with_binds(self, count):
        self["skins"][0]["inverseBindMatrices"] = self.zeros(count, "MAT4")
        return self

    def with_meshopt(self, count, views=1):
        packing = {"buffer": 0, "byteOffset": 96, "mode": "ATTRIBUTES", "byteStride": 4,
                   "byteLength": self["buffers"][0]["byteLength"] - 96, "count": count}
        self["bufferViews"] += [{"extensions": {MESHOPT: packing}}] * views
        return self

    def with_draco(self, vertices):
        self["bufferViews"].append({"buffer": 0, "byteOffset": 96,
                                    "byteLength": self["buffers"][0]["byteLength"] - 96})
        self.primitive["extensions"] = {
            "KHR_draco_mesh_compression": {"bufferView": 1, "attributes": {"POSITION": 0}}}
        return self.with_vertices(vertices)


def nested(depth):
    return json.dumps(Model())[:-1] + ',"extras":' + "[" * depth + "]" * depth + "}"


def chain(length):
    return Model() | {"nodes": [{"children": [i + 1]} for i in range(length - 1)] + [{}]}


PADDING = bytes(60000)
# A header, 16 bytes for each block of 256 zero vertices, and the tail.
ZERO_BLOCKS = b"\xa0" + bytes(16 * 4096 + 32)
# Edgebreaker, with 2^28 - 1 vertices and triangles.
DRACO_HEADER = b"DRACO\2\2\1\1\0\0\0" + b"\xff\xff\xff\x7f" * 2 + bytes(20)

CASES = {
    "values": (lambda: '{"a":[' + "0," * 8000000 + "0]}", "more JSON values than"),
    "nesting": (lambda: nested(1000), "nested deeper than the limit of 1000"),
    "object keys": (lambda: Model() | {str(i): 0 for i in range(1000)}, "more keys in one object"),
    "nodes": (lambda: Model() | {"nodes": [{}] * 200001}, "more nodes than"),
    "levels": (lambda: chain(2001), "more levels of nodes than"),
    "joints": (lambda: Model() | {"skins": [{"joints": [1] * 500001}]}, "more joints than"),
    "binds": (lambda: Model().with_binds(4 * 10**9), "more inverse bind matrices than"),
    "primitives": (lambda: Model().with_vertices(3, copies=100001), "more primitives than"),
    "vertices": (lambda: Model().with_vertices(12000001), "more skinned vertices than"),
    "triangles": (lambda: Model().with_corners(72000003), "more skinned triangles than"),
    "weights": (lambda: Model().with_vertices(8000001, sets=3), "more weights than"),
    "morphs": (lambda: Model().with_morphs(10**6, 200), "more morph offsets than"),
    "keys": (lambda: Model().with_keys(20000001), "more keys than"),
    "zeros": (lambda: Model().with_vertices(500000), "elements with no data"),
    "sparse zeros": (lambda: Model().with_sparse(11000000, 1), "from only"),
    "sparse list": (lambda: Model().with_sparse(11000000, 11000000), "run past"),
    "instances": (lambda: Model(PADDING).with_vertices(60000, 1, copies=199), "from only"),
    "weight sets": (lambda: Model(PADDING).with_vertices(60000, sets=399), "from only"),
    "shared morph": (lambda: Model(PADDING).with_morphs(60000, 3000), "from only"),
    "played morphs": (lambda: Model(PADDING).with_played_morphs(60000, 3000), "offsets from only"),
    "shared keys": (lambda: Model(PADDING).with_keys(60000, channels=333), "keys from only"),
    "meshopt count": (lambda: Model(ZERO_BLOCKS).with_meshopt(2**28), "cannot come from"),
    "meshopt bytes": (lambda: Model(bytes(2**20)).with_meshopt(2**28), "more unpacked bytes than"),
    "meshopt views": (lambda: Model(ZERO_BLOCKS).with_meshopt(2**20, 250), "again and again"),
    "draco counts": (lambda: Model(DRACO_HEADER).with_draco(3), "claims 268435455|cannot read"),
}


def write(folder, model):
    (folder / "a.gltf").write_text(model if isinstance(model, str) else json.dumps(model))


@pytest.mark.parametrize("name", CASES)
def test_too_much_is_refused_under_a_memory_cap(rigproof, tmp_path, name):
    make, words = CASES[name]
    write(tmp_path, make())
    assert re.search(words, rigproof.refuses("skin", "clips", "a.gltf", **capped(rigproof)))


def test_a_rigid_arm_is_bounded_too(rigproof, tmp_path):
    glb = rigid_arm()
    accessors, attributes = glb.json["accessors"], {}
    for key, shape, kind in (("POSITION", "VEC3", 5126), ("JOINTS_%d", "VEC4", 5121),
                             ("WEIGHTS_%d", "VEC4", 5126)):
        attributes |= {key.replace("%d", str(i)): len(accessors) for i in range(499)}
        accessors.append({"count": 20000, "type": shape, "componentType": kind})
    glb.json["meshes"][0]["primitives"] = [{"attributes": attributes}]
    command = ("arm", "import", glb.save(tmp_path / "a.glb"), "-o", "rig.json")
    assert "from only" in rigproof.refuses(*command, **capped(rigproof))


def test_a_model_at_a_limit_loads(rigproof, tmp_path):
    write(tmp_path, nested(999))
    assert rigproof.json("skin", "info", "a.gltf", **capped(rigproof))["vertices"] == 3
    write(tmp_path, Model().with_vertices(3, 1, copies=10000))
    assert rigproof.json("skin", "info", "a.gltf", **capped(rigproof))["vertices"] == 30000


def test_running_out_of_memory_within_the_limits_decides_nothing(rigproof, tmp_path):
    if SANITISED:
        pytest.skip("ASan reports a failed allocation itself")
    write(tmp_path, '{"a":[' + "0," * 7000000 + "0]}")
    told = rigproof.json("skin", "info", "a.gltf", code=3, **capped(rigproof))
    assert told["verdict"] == "inconclusive" and "out of memory" in told["reason"]


def test_a_file_that_is_too_large_is_not_read(rigproof, tmp_path):
    (tmp_path / "big").touch()
    os.truncate(tmp_path / "big", 2**30 + 1)
    write(tmp_path, Model() | {"buffers": [{"uri": "big", "byteLength": 96}]})
    for command in (("skin", "info", "big"), ("skin", "info", "a.gltf"), ("run", "--config", "big"),
                    ("run", "--rig", "big"), ("skin", "stretch", "sample", "--pose", "big")):
        assert "over the limit" in rigproof.refuses(*command, **capped(rigproof))


def test_the_manual_states_every_limit():
    manual = (ROOT / "docs/formats.md").read_text()
    headers = "".join((ROOT / "src/formats" / name).read_text()
                      for name in ("model/limits.h", "gltf/gltf.h"))
    limits = re.findall(r"(?:MODEL|GLTF_MAX)_\w+ = (\d+)(?:,| })", headers)
    assert len(limits) > 10
    assert [limit for limit in limits if f" {int(limit):,} " not in manual] == []
