"""The tests' own glTF validator finds errors, so that its silence means something."""
import json
import struct

import pytest
from validator import gltf_errors


def test_the_validator_reads_outside_buffers(tmp_path):
    model, buffer = tmp_path / "point.gltf", tmp_path / "the point.bin"
    model.write_text(json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "the%20point.bin", "byteLength": 12}],
        "bufferViews": [{"buffer": 0, "byteLength": 12}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}]}))
    assert gltf_errors(model) == {"IO_ERROR"}
    buffer.write_bytes(struct.pack("<3f", 0, 0, float("nan")))
    assert gltf_errors(model) == {"ACCESSOR_INVALID_FLOAT"}
    buffer.write_bytes(struct.pack("<3f", 0, 0, 1))
    assert gltf_errors(model) == set()


def test_what_is_no_model_is_not_valid(tmp_path):
    (tmp_path / "text.glb").write_text("no model")
    for name in "text.glb", "missing.glb":
        with pytest.raises(AssertionError, match=name):
            gltf_errors(tmp_path / name)
