"""Which vertices that lie together are a seam, however the file is split or compressed."""
from dataclasses import replace

import numpy as np
import pytest

from assembly import Assembly
from packed_glb import requiring
from test_skin_parts import COARSE

FINGER = "middle_*_r"


@pytest.fixture
def body(rigproof):
    return Assembly(rigproof, *COARSE)


def seams(rigproof, path):
    """The verdict on random poses, and the findings."""
    run = rigproof.json("run", path, "--suite", "skin.random_seams", "--cases", 60, "--jobs", 1,
                        code=None)
    return run["verdict"], [(found["code"], found["cause"]) for found in run["findings"]]


SHUT, OPEN = ("pass", []), ("fail", [("open-seam", "weights")])


def quantised(body, name, piece, bits):
    """As gltfpack does: integers on the mesh's own grid, which its own skin's binds undo."""
    used = piece.positions[np.unique(piece.triangles)]
    low, step = used.min(axis=0), np.ptp(used, axis=0).max() / (2 ** bits - 1)
    cells = np.round((piece.positions - low) / step).clip(0, 2 ** bits - 1)
    node = body.nodes[body.skinned(name, replace(piece, positions=cells))]
    attributes = body.json["meshes"][-1]["primitives"][0]["attributes"]
    attributes["POSITION"] = body.store(body.read(attributes["POSITION"]), "<u2")
    grid = np.diag([step, step, step, 1.0])
    grid[:3, 3] = low
    binds = (body.inverse_binds @ grid).transpose(0, 2, 1).reshape(-1, 16)
    node["skin"] = len(body.json["skins"])
    body.json["skins"].append({"joints": body.json["skins"][0]["joints"],
                               "inverseBindMatrices": body.store(binds, "<f4")})


@pytest.mark.parametrize("bits", [16, 14, 11])
@pytest.mark.parametrize("is_faulty", [False, True])
@pytest.mark.parametrize("bones, parent, own", [(FINGER, "hand_r", "middle_01_r"),
                                                ("hand_l *_0?_l", "lowerarm_l", "hand_l")])
def test_quantising_neither_hides_nor_invents_a_seam(rigproof, body, bits, is_faulty, bones, parent,
                                                     own):
    piece = body.whole.of(bones)
    quantised(body, "rest", body.whole.without(bones), bits)
    quantised(body, "piece", piece.painted(parent, own) if is_faulty else piece, bits)
    path = requiring(body, "KHR_mesh_quantization").write()
    assert seams(rigproof, path) == (OPEN if is_faulty else SHUT)


@pytest.mark.parametrize("variant", ["quantised-seam", "shoulder-seam"])
def test_an_open_seam_is_not_proved(rigproof, variant):
    said = rigproof("skin", "prove", f"sample:{variant}", code=1).stdout
    assert "\ntorn: " in said and " seam " in said


def test_meshes_that_split_sound_skin_have_shut_seams(rigproof, body):
    body.skinned("arms", body.whole.of("*arm_?"))
    body.skinned("rest", body.whole.without("*arm_?"))
    assert seams(rigproof, body.write()) == SHUT


def test_a_seam_opens_among_many_copies_of_a_vertex(rigproof, body):
    body.skinned("rest", body.whole.without(FINGER))
    for copy in range(40):
        body.skinned(f"finger{copy}", body.whole.of(FINGER).painted("hand_r", "middle_01_r"))
    assert seams(rigproof, body.write()) == OPEN


def test_a_hem_that_lies_on_the_skin_is_no_seam(rigproof, body):
    body.skinned("arms", body.whole.of("upperarm_l lowerarm_l"))
    body.skinned("rest", body.whole.without("upperarm_l lowerarm_l"))
    body.skinned("sleeve", body.whole.of("upperarm_l lowerarm_l").painted("hand_l", "lowerarm_l"))
    assert seams(rigproof, body.write())[0] == "pass"


@pytest.mark.parametrize("is_skinned", [False, True])
def test_rigid_parts_that_touch_may_part(rigproof, body, is_skinned):
    for bone in body.names():
        part = body.whole.of(bone)
        if len(part.triangles) and is_skinned:
            body.skinned(bone + "_part", part.painted("*", bone))
        elif len(part.triangles):
            body.rigid(bone + "_part", part, bone)
    assert seams(rigproof, body.write())[0] == "pass"


@pytest.mark.parametrize("share, expected", [(0.002, SHUT), (0.5, OPEN)])
def test_a_gap_too_fine_to_see_passes(rigproof, body, share, expected):
    piece = body.whole.of("upperarm_l")
    stiff = piece.painted("*", "upperarm_l").weights
    body.skinned("rest", body.whole.without("upperarm_l"))
    body.skinned("piece", replace(piece, weights=(1 - share) * piece.weights + share * stiff))
    assert seams(rigproof, body.write()) == expected
