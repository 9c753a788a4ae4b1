"""skin render, judged by its pixels, and the cropping of skin obj."""
import json
import struct
import zlib

import numpy as np
import pytest

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"


def pixels(path):
    data = path.read_bytes()
    width, height = struct.unpack(">II", data[16:24])
    rows = np.frombuffer(zlib.decompressobj().decompress(data[41:]), np.uint8).reshape(height, -1)
    assert (rows[:, 0] == 2).all(), "each row is stored as its difference from the one above"
    return rows[:, 1:].cumsum(axis=0, dtype=np.uint8).reshape(height, width, 3).astype(int)


@pytest.mark.parametrize("variant, blue, black", [
    ("sound", False, False), ("misbound-patch", True, False), ("open-seam", False, True)])
def test_faults_are_marked_in_frame(rigproof, tmp_path, variant, blue, black):
    rigproof("skin", "render", f"sample:{variant}", "--pose", "fist", "--heat", "--focus", "fault",
             "--pixels", 200, "-o", "a b/it's é.png")
    view = pixels(tmp_path / "a b/it's é.png")[32:232, 8:208]
    assert (view[..., 2] - view[..., 0] > 200).any() == blue
    assert (view.sum(axis=2) == 0).any() == black
    assert (view[..., 0] > view[..., 2]).mean() > 0.1, "skin fills much of the view"


def test_each_spelling_of_an_obj_draws_alike(rigproof, tmp_path):
    texts = [SQUARE + "f 1 2 3\nf 1 3 4\n",
             "\ufeff" + (SQUARE + "vt 0 0\nf -4/1/1 -3//1 \\\n-2/1 -1 #").replace("\n", "\r\n")]
    for folder, text in zip("ab", texts):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.obj").write_bytes(text.encode())
    done = rigproof.json("skin", "render", "a/x.obj", "b/x.obj", "--pixels", 64, "-o", "out")
    assert [p["file"] for p in done["pictures"]] == ["out/x.png", "out/x-2.png"]
    first, second = (pixels(tmp_path / p["file"]) for p in done["pictures"])
    assert (first == second).all() and first[64, 40, 0] > first[64, 40, 2]


@pytest.mark.parametrize("line", ["f 1 2 5", "f 0 1 2", "f -5 1 2", "f 1 2", "f a b", "v 1 nan 2"])
def test_a_bad_obj_names_its_line(rigproof, tmp_path, line):
    (tmp_path / "x.obj").write_text(SQUARE + line)
    assert "x.obj: line 5" in rigproof.refuses("skin", "render", "sample", "x.obj", "-o", "out")
    assert not (tmp_path / "out").exists()


def test_a_texture_is_never_overwritten(rigproof, tmp_path, corpus):
    model = json.loads((corpus / "hands/Hand_Nails_L.gltf").read_text())
    (tmp_path / "hand.gltf").write_text(json.dumps(model | {"images": [{"uri": "sample.png"}]}))
    texture = b"\x89PNG of a texture"
    (tmp_path / "sample.png").write_bytes(texture)
    assert "is an input" in rigproof.refuses("skin", "render", "sample", "hand.gltf", "-o", ".")
    assert (tmp_path / "sample.png").read_bytes() == texture


@pytest.mark.parametrize("side, sign", [("l", 1), ("r", -1)])
def test_a_cropped_obj_is_one_hand_of_the_whole(rigproof, tmp_path, side, sign):
    def triangles(*options):
        rigproof("skin", "obj", "sample", "--pose", "fist", *options, "-o", "x.obj")
        lines = [line.split() for line in (tmp_path / "x.obj").read_text().splitlines()]
        points = [tuple(map(float, line[1:])) for line in lines if line[0] == "v"]
        return {tuple(points[int(i) - 1] for i in line[1:]) for line in lines if line[0] == "f"}

    whole, hand = triangles(), triangles("--hand", side)
    inner = min(sign * point[0] for triangle in hand for point in triangle)
    assert hand < whole and inner > 0
    assert {t for t in whole if sign * t[0][0] > inner + 0.08} <= hand
