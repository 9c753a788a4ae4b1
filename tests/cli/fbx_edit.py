"""Writes FBX scenes, by hand or from a GLB, sharing no code with the program.

A record is (name, values, records). An array is a numpy array, and an object's name a Name."""
import struct
import zlib
from typing import NamedTuple

import numpy as np
from rig_edit import Rig, parts, rotation

TICKS_PER_S = 46186158000
ARRAYS = {"float64": b"d", "float32": b"f", "int32": b"i", "int64": b"l"}
LINEAR, CONSTANT, CUBIC = 0x4, 0x2, 0x408
PATHS = {"translation": "Lcl Translation", "rotation": "Lcl Rotation", "scale": "Lcl Scaling"}


class Name(NamedTuple):
    kind: str
    own: str


def field(name, *values):
    return name, values, []


def doubles(name, values):
    return field(name, np.asarray(values, "float64").ravel())


def integers(name, values):
    return field(name, np.asarray(values, "int32").ravel())


def properties(values):
    return "Properties70", (), [field("P", name, "", "", "A", *np.ravel(value).tolist())
                                for name, value in values.items()]


def pack_value(value, deflates):
    if isinstance(value, np.ndarray):
        data = zlib.compress(value.tobytes()) if deflates else value.tobytes()
        header = struct.pack("<III", len(value), deflates, len(data))
        return ARRAYS[value.dtype.name] + header + data
    if isinstance(value, bytes):
        return value
    if isinstance(value, (str, Name)):
        text = value if isinstance(value, str) else f"{value.own}\0\1{value.kind}"
        data = text.encode(errors="surrogateescape")
        return b"S" + struct.pack("<I", len(data)) + data
    return struct.pack("<cq", b"L", value) if isinstance(value, int) else \
        struct.pack("<cd", b"D", value)


def pack_records(records, out, header, deflates):
    for name, values, children in records:
        start, data = len(out), b"".join(pack_value(value, deflates) for value in values)
        out += bytes(header.size) + name.encode() + data
        if children:
            pack_records(children, out, header, deflates)
        header.pack_into(out, start, len(out), len(values), len(data), len(name))
    out += bytes(header.size)
    return out


def spell_value(name, value):
    if isinstance(value, np.ndarray):
        numbers = value.view("int32") if name == "KeyAttrDataFloat" else value
        return f"*{len(value)} {{\n a: {','.join(map(repr, numbers.tolist()))}\n}}"
    if isinstance(value, Name):
        value = f"{value.kind}::{value.own}"
    return '"' + value.replace('"', "&quot;") + '"' if isinstance(value, str) else repr(value)


def spell_records(records):
    return "".join(f"{name}: {', '.join(spell_value(name, value) for value in values)}"
                   + (f" {{\n{spell_records(children)}}}\n" if children else "\n")
                   for name, values, children in records)


def euler_matrix(degrees, order="XYZ"):
    """The first axis of the order turns first."""
    matrix = np.eye(4)
    for axis in map("XYZ".index, order):
        half = np.radians(degrees[axis]) / 2
        matrix[:3, :3] = rotation([*np.sin(half) * np.eye(3)[axis], np.cos(half)]) @ matrix[:3, :3]
    return matrix


def euler_angles(xyzw):
    m = rotation(xyzw)
    level = np.hypot(m[0, 0], m[1, 0])
    if level < 1e-7:
        return np.degrees([np.arctan2(-m[1, 2], m[1, 1]), np.arctan2(-m[2, 0], level), 0])
    return np.degrees(np.arctan2([m[2, 1], -m[2, 0], m[1, 0]], [m[2, 2], level, m[0, 0]]))


class Scene:
    def __init__(self, **settings):
        self.settings, self.template = {"UnitScaleFactor": 1.0, "TimeMode": 6, **settings}, {}
        self.objects, self.links, self.named = [], [], {}

    def add(self, record, name, kind, *children, to=None, on=None):
        """Gives its id, which is too large for a double."""
        own = 2 ** 60 + len(self.objects)
        self.objects.append((record, (own, Name(record, name), kind), list(children)))
        if to is not None:
            self.link(own, to, on)
        return own

    def link(self, source, to, on=None):
        self.links.append(field("C", "OP", source, to, on) if on else field("C", "OO", source, to))

    def children(self, own):
        return self.objects[own - 2 ** 60][2]

    def node(self, name, values=(), parent=0, kind="LimbNode"):
        self.named[name] = self.add("Model", name, kind, properties(dict(values)), to=parent)
        return self.named[name]

    def geometry(self, node, points, polygons, *children):
        corners = [corner if i + 1 < len(polygon) else ~corner
                   for polygon in polygons for i, corner in enumerate(polygon)]
        return self.add("Geometry", "", "Mesh", doubles("Vertices", points),
                        integers("PolygonVertexIndex", corners), *children, to=node)

    def skin(self, geometry, *children):
        return self.add("Deformer", "", "Skin", *children, to=geometry)

    def cluster(self, skin, bone, vertices, weights, transform=np.eye(4)):
        self.link(bone, self.add("Deformer", "", "Cluster", integers("Indexes", vertices),
                                 doubles("Weights", weights), doubles("Transform", transform.T),
                                 to=skin))

    def channel(self, geometry, name, percent, shapes):
        """`shapes` has the offsets of every control point for each percentage."""
        channel = self.add("Deformer", name, "BlendShapeChannel", field("DeformPercent", percent),
                           doubles("FullWeights", list(shapes)),
                           to=self.add("Deformer", "", "BlendShape", to=geometry))
        for offsets in map(np.array, shapes.values()):
            moved = np.flatnonzero(offsets.any(axis=1))
            self.add("Geometry", name, "Shape", integers("Indexes", moved),
                     doubles("Vertices", offsets[moved]), to=channel)
        return channel

    def take(self, name, start_s=0, stop_s=0):
        return self.add("AnimationStack", name, "", properties(
            {"LocalStart": round(start_s * TICKS_PER_S), "LocalStop": round(stop_s * TICKS_PER_S)}))

    def layer(self, take, **values):
        return self.add("AnimationLayer", "", "", properties(values), to=take)

    def keys(self, layer, target, on, times_s, values, flags=LINEAR, data=(0, 0, 0, 0), more=()):
        node = self.add("AnimationCurveNode", "", "", to=layer)
        self.link(node, target, on)
        columns = np.reshape(values, (len(times_s), -1)).T
        for axis, column in zip("XYZ" if len(columns) == 3 else [on], columns):
            self.add("AnimationCurve", "", "",
                     field("KeyTime", np.round(np.float64(times_s) * TICKS_PER_S).astype("int64")),
                     field("KeyValueFloat", column.astype("float32")),
                     integers("KeyAttrFlags", [flags]),
                     field("KeyAttrDataFloat", np.array(data, "float32")),
                     integers("KeyAttrRefCount", [len(column)]), *more, to=node, on=f"d|{axis}")

    def save(self, path, version=7400, as_text=False, deflates=True):
        template = "PropertyTemplate", ("FbxNode",), [properties(self.template)]
        records = [("FBXHeaderExtension", (), [field("FBXVersion", version)]),
                   ("GlobalSettings", (), [properties(self.settings)]),
                   ("Definitions", (), [("ObjectType", ("Model",), [template])]),
                   ("Objects", (), self.objects), ("Connections", (), self.links)]
        if as_text:
            path.write_text(f"; FBX project file\n{spell_records(records)}", encoding="utf-8")
        else:
            start = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))
            header = struct.Struct("<IIIB" if version < 7500 else "<QQQB")
            path.write_bytes(pack_records(records, start, header, deflates))
        return path


def add_primitive(scene, rig, node, primitive, own, ids, per_m):
    arrays = {name: rig.read(index) for name, index in primitive["attributes"].items()}
    geometry = scene.geometry(own, arrays["POSITION"].astype(float) * per_m,
                              rig.read(primitive["indices"]).reshape(-1, 3).tolist())
    if "skin" in node:
        skin, deformer = rig.json["skins"][node["skin"]], scene.skin(geometry)
        for number, matrix in enumerate(rig.read(skin["inverseBindMatrices"]).astype(float)):
            weights = (arrays["WEIGHTS_0"] * (arrays["JOINTS_0"] == number)).sum(axis=1)
            matrix[12:15] *= per_m
            # Maya writes no cluster for a bone with no weight.
            if weights.any():
                scene.cluster(deformer, ids[skin["joints"][number]], np.flatnonzero(weights),
                              weights[weights != 0], matrix.reshape(4, 4).T)
    return geometry


def in_file_units(path, value, per_m):
    return euler_angles(value) if path == "rotation" else \
        np.array(value, float) * (per_m if path == "translation" else 1)


def from_glb(path, per_m=100, meshes=True, **settings):
    """`per_m` is how many of the scene's units make a metre, whatever its header says."""
    rig, scene, ids = Rig(path), Scene(**settings), {}
    joints = {joint for skin in rig.json["skins"] for joint in skin["joints"]}
    for index, node in enumerate(rig.json["nodes"]):
        own = parts(np.reshape(node["matrix"], (4, 4)).T) if "matrix" in node else node
        values = {name: in_file_units(path, own[path], per_m)
                  for path, name in PATHS.items() if path in own}
        kind = "LimbNode" if index in joints else "Null"
        ids[index] = scene.node(node["name"], values, None, kind)
    scene.geometries = []
    for index, node in enumerate(rig.json["nodes"]):
        scene.link(ids[index], ids.get(rig.parent(index), 0))
        if meshes and "mesh" in node:
            primitive, = rig.json["meshes"][node["mesh"]]["primitives"]
            scene.geometries.append(
                add_primitive(scene, rig, node, primitive, ids[index], ids, per_m))
    for clip in rig.json.get("animations", []):
        layer = scene.layer(scene.take(clip["name"]))
        for channel in clip["channels"]:
            sampler, path = clip["samplers"][channel["sampler"]], channel["target"]["path"]
            keys_s, values = rig.read(sampler["input"]).ravel(), rig.read(sampler["output"])
            # Exporters bake each frame.
            times_s = np.arange(round(keys_s[-1] * 30) + 1) / 30
            baked = np.transpose([np.interp(times_s, keys_s, column) for column in values.T])
            scene.keys(layer, ids[channel["target"]["node"]], PATHS[path], times_s,
                       [in_file_units(path, value, per_m) for value in baked])
    return scene
