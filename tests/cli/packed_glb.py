"""Compressed bodies, packed by the formats' own encoders."""
import ctypes
import ctypes.util

import numpy as np
import pytest
from conftest import ROOT

MESHOPT = ctypes.CDLL(ctypes.util.find_library("meshoptimizer"))
MESHOPT.meshopt_encodeVertexBuffer.restype = ctypes.c_size_t
READS_VERSION_1 = hasattr(MESHOPT, "meshopt_encodeVertexBufferLevel")


def draco_sample(rigproof, variant):
    """That sample, with weights of 8 bits."""
    path = ROOT / f"fixtures/other_tools/{variant}.draco.glb"
    if "cannot read Draco" in rigproof("skin", "info", path, code=None).stderr:
        pytest.skip("built without Draco")
    return path


def requiring(glb, name):
    for key in ("extensionsUsed", "extensionsRequired"):
        glb.json.setdefault(key, []).append(name)
    return glb


def encode(rows, version):
    packed, size = ctypes.create_string_buffer(2 * rows.nbytes + 1024), ctypes.c_size_t
    MESHOPT.meshopt_encodeVertexVersion(version if READS_VERSION_1 else 0)
    length = MESHOPT.meshopt_encodeVertexBuffer(packed, size(len(packed)), rows.tobytes(),
                                                size(len(rows)), size(rows[0].nbytes))
    # A library that lacks version 1 looks no further than the header.
    return bytes([0xa0 + version]) + packed.raw[1:length]


def pack_weights(glb, bits=None, version=0, fallback=None):
    """Packs WEIGHTS_0 with meshopt: through the exponential filter if `bits` is given, and with a
    plain copy in the file `fallback` if that is."""
    name = "KHR_meshopt_compression" if version else "EXT_meshopt_compression"
    rows = plain = glb["WEIGHTS_0"]
    if bits:
        exponent = np.frexp(plain.max(axis=1, keepdims=True))[1] - (bits - 1)
        rows = (np.round(np.ldexp(plain, -exponent)).astype("<i4") | exponent << 24).astype("<i4")
    packed = encode(rows, version)
    glb.bin += bytes(-len(glb.bin) % 4)
    view = glb.json["accessors"][glb.attributes["WEIGHTS_0"]]["bufferView"]
    glb.json["bufferViews"][view].update(buffer=1, byteOffset=0, extensions={name: {
        "buffer": 0, "byteOffset": len(glb.bin), "byteLength": len(packed), "count": len(rows),
        "byteStride": 16, "mode": "ATTRIBUTES", "filter": "EXPONENTIAL" if bits else "NONE"}})
    glb.bin += packed
    glb.json["buffers"].append({"byteLength": plain.nbytes,
                                "extensions": {name: {"fallback": True}}})
    if not fallback:
        return requiring(glb, name)
    fallback.write_bytes(plain.tobytes())
    glb.json["buffers"][1]["uri"] = fallback.name
    glb.json["extensionsUsed"] = [name]
    return glb
