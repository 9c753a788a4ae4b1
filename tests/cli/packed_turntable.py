"""Reads the turntables that a run has stored, or that a page holds."""
import base64
import json
import re
import sqlite3
import zlib
from contextlib import closing

import numpy as np


def series(packed):
    values = np.array(packed["values"], dtype=float)
    if packed["stride"]:
        values = values.reshape(-1, packed["stride"]).cumsum(axis=0)
    return values.ravel() * packed["step"]


class Turntable(dict):
    def __init__(self, packed):
        super().__init__(json.loads(zlib.decompress(packed)))
        self.size = len(packed)

    def named(self, key, name):
        [item] = [item for item in self[key] if item["name"] == name]
        return item

    def mark(self, name):
        return series(self.named("marks", name)["places_cm"]).reshape(-1, 3)

    def joints(self, mesh=0):
        """Their places, by joint and then by frame."""
        return np.array([series(joint["places_cm"]).reshape(-1, 3)
                         for joint in self["meshes"][mesh]["joints"]])

    def triangles(self, mesh=0):
        return series(self["meshes"][mesh]["triangles"]).astype(int).reshape(-1, 3)

    def skin(self, frame, mesh=0):
        own = self["meshes"][mesh]
        bind = series(own["bind_cm"]).reshape(-1, 3)
        shape = (len(self["frames"]), own["binding_count"])
        axes = series(own["axes"]).reshape(*shape, 3, 3)[frame]
        origins = series(own["origins"]).reshape(*shape, 3)[frame]
        vertices = np.repeat(np.arange(len(bind)), series(own["influence_counts"]).astype(int))
        bindings = series(own["influence_bindings"]).astype(int)
        carried = np.einsum("ij,ijk->ik", bind[vertices], axes[bindings]) + origins[bindings]
        posed = np.zeros_like(bind)
        np.add.at(posed, vertices, carried * series(own["influence_weights"])[:, None])
        return posed


def stored(folder):
    with closing(sqlite3.connect(folder / "reports/rigproof.db")) as database:
        return [Turntable(content) for content, in database.execute(
            "SELECT content FROM attachments JOIN blobs ON blobs.id = blob_id "
            "WHERE name = 'turntable' ORDER BY attachments.rowid")]


def in_page(folder):
    page = (folder / "reports/index.html").read_text()
    return [Turntable(base64.b64decode(text))
            for text in re.findall(r'class="turntable"[^>]*>([^<]*)<', page)]
