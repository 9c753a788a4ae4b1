"""The vertex attributes of a GLB file that Blender or rigproof wrote."""
import json
import struct
from pathlib import Path
from typing import Any

COMPONENTS = {5120: "b", 5121: "B", 5122: "h", 5123: "H", 5125: "I", 5126: "f"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}

Weights = dict[str, float]  # by bone


class Glb:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        end = 20 + struct.unpack_from("<I", data, 12)[0]
        self.json = json.loads(data[20:end])
        self.nodes: list[Any] = self.json.get("nodes", [])
        self.binary = data[end + 8:]

    def mesh(self, node: int) -> Any:
        return self.json["meshes"][self.nodes[node]["mesh"]]

    def read(self, accessor_index: int) -> list[tuple[Any, ...]]:
        accessor = self.json["accessors"][accessor_index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        row = struct.Struct(f"<{WIDTHS[accessor['type']]}{COMPONENTS[accessor['componentType']]}")
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        stride = view.get("byteStride", row.size)
        return [row.unpack_from(self.binary, start + i * stride) for i in range(accessor["count"])]

    def weights(self, node: int, primitive: int) -> list[Weights]:
        """For each vertex. They sum to 1, unless it has none."""
        bones = [self.nodes[joint]["name"]
                 for joint in self.json["skins"][self.nodes[node]["skin"]]["joints"]]
        attributes = self.mesh(node)["primitives"][primitive]["attributes"]
        vertices: list[Weights] = [{} for _ in self.read(attributes["POSITION"])]
        for name in (name for name in attributes if name.startswith("JOINTS_")):
            for vertex, joints, weights in zip(
                    vertices, self.read(attributes[name]),
                    self.read(attributes[name.replace("JOINTS", "WEIGHTS")])):
                for joint, weight in zip(joints, weights):
                    if weight > 0:
                        vertex[bones[joint]] = vertex.get(bones[joint], 0) + weight
        return [normalised(vertex) for vertex in vertices]


def normalised(weights: Weights) -> Weights:
    total = sum(weights.values())
    return {bone: weight / total for bone, weight in weights.items()}
