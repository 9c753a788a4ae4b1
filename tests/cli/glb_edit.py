"""Reads and changes the weights of a GLB's first primitive, sharing no code with the program."""
import json
import struct

import numpy as np

TYPES = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.bin = json.loads(data[20:20 + length]), data[28 + length:]
        self.attributes = self.json["meshes"][0]["primitives"][0]["attributes"]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.bin[view.get("byteOffset", 0):][:view["byteLength"]]

    def read(self, index):
        accessor = self.json["accessors"][index]
        kind, width = np.dtype(TYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        view = accessor["bufferView"]
        stride = self.json["bufferViews"][view].get("byteStride", width * kind.itemsize)
        return np.ndarray((accessor["count"], width), kind, self.view(view),
                          accessor.get("byteOffset", 0), (stride, kind.itemsize)).copy()

    def __getitem__(self, name):
        return self.read(self.attributes[name])

    def __setitem__(self, name, array):
        self.bin += bytes(-len(self.bin) % 4)
        self.json["bufferViews"].append({"buffer": 0, "byteOffset": len(self.bin),
                                         "byteLength": array.nbytes, "target": 34962})
        self.bin += array.tobytes()
        code = next(code for code, kind in TYPES.items() if array.dtype == kind)
        self.attributes[name] = len(self.json["accessors"])
        self.json["accessors"].append({
            "bufferView": len(self.json["bufferViews"]) - 1, "componentType": code,
            "count": len(array), "type": "VEC4",
            "normalized": name.startswith("WEIGHTS") and code != 5126})

    def names(self):
        return [self.json["nodes"][j]["name"] for j in self.json["skins"][0]["joints"]]

    def weight_rows(self):
        """Each vertex's joints and weights as bytes, over all primitives."""
        return [row.tobytes() for mesh in self.json["meshes"] for primitive in mesh["primitives"]
                for row in np.hstack([self.read(index).view("u1") for name, index
                                      in sorted(primitive["attributes"].items())
                                      if name.startswith(("JOINTS", "WEIGHTS"))])]

    def save(self, path):
        self.json["buffers"][0]["byteLength"] = len(self.bin)
        text = json.dumps(self.json).encode()
        text, data = text + b" " * (-len(text) % 4), self.bin + bytes(-len(self.bin) % 4)
        path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(data), len(text),
                                     b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0")
                         + data)
        return path
