"""Builds a GLB of rigid parts from a rig file, sharing no code with the program."""
import itertools
import json

import numpy as np
from conftest import ROOT
from glb_edit import Glb

DEFAULT_RIG = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
# Arm space to glTF, for a right arm; a left one is mirrored first.
TO_GLTF = np.array([[0, -1, 0], [0, 0, 1], [1, 0, 0]])
CORNERS = np.array(list(itertools.product((-1, 1), repeat=3)))
FACES = [0, 1, 3, 0, 3, 2, 4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1,
         2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3]


def turn(axis, degrees):
    """Rodrigues' formula."""
    cross = np.cross(np.eye(3), np.array(axis) / np.linalg.norm(axis))
    angle = np.radians(degrees)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def rest_of(part):
    *axis, w = part.get("rest", [0, 0, 0, 1])
    sine = np.linalg.norm(axis)
    return turn(axis, np.degrees(2 * np.arctan2(sine, w))) if sine else np.eye(3)


def add_accessor(glb, array, **fields):
    glb.json["bufferViews"].append({"buffer": 0, "byteOffset": len(glb.bin),
                                    "byteLength": array.nbytes})
    glb.bin += array.tobytes()
    glb.json["accessors"].append({"bufferView": len(glb.json["bufferViews"]) - 1,
                                  "count": len(array), **fields})
    return len(glb.json["accessors"]) - 1


def rigid_arm(rig=DEFAULT_RIG, side="right", unit_cm=100, root=np.eye(3), bends=None,
              mesh_children=False):
    """`root` is a matrix on the root node. `bends` turns parts about their axes, in degrees."""
    glb = Glb.__new__(Glb)
    glb.bin = b""
    glb.json = {"asset": {"version": "2.0"}, "buffers": [{}], "bufferViews": [], "accessors": [],
                "meshes": [], "nodes": [], "scenes": [{"nodes": [0]}]}
    axes = TO_GLTF @ np.diag([1, 1 if side == "right" else -1, 1])
    faces = add_accessor(glb, np.array(FACES, "<u2"), componentType=5123, type="SCALAR")
    nodes = {}

    def add_node(name, parent, **fields):
        if parent:
            nodes[parent].setdefault("children", []).append(len(glb.json["nodes"]))
        nodes[name] = {"name": name, **fields}
        glb.json["nodes"].append(nodes[name])

    for part in rig["parts"]:
        name, matrix = part["name"], np.eye(4)
        bend = turn(part.get("axis", [0, 0, 1]), (bends or {}).get(name, 0))
        matrix[:3, :3] = axes @ rest_of(part) @ bend @ axes.T if part["parent"] else root
        matrix[:3, 3] = axes @ part.get("offset_cm", [0, 0, 0]) / unit_cm
        add_node(name, part["parent"], matrix=matrix.T.flatten().tolist())
        if "box" not in part:
            continue
        corners = (CORNERS * part["box"]["half_cm"] + part["box"]["centre_cm"]) @ axes.T / unit_cm
        corners = corners.astype("<f4")
        positions = add_accessor(glb, corners, componentType=5126, type="VEC3",
                                 min=corners.min(0).tolist(), max=corners.max(0).tolist())
        if mesh_children:
            add_node(name + "_mesh", name)
        glb.json["nodes"][-1]["mesh"] = len(glb.json["meshes"])
        glb.json["meshes"].append({"primitives": [{"attributes": {"POSITION": positions},
                                                   "indices": faces}]})
    return glb
