"""Each variant of the sample figure has the fault that it claims, and gets the right verdict."""
import numpy as np
import pytest

from figure_judge import FISTS, Figure, harm_cm, moved
from validator import gltf_errors
from verdict import check_blame, check_verdict

# Name: verdict, hands, cause, and the true harm in centimetres at the default density.
VARIANTS = {
    "figure": ("pass", 2, None, 0),
    "finger-on-wrist": ("fail", 2, "weights", 13),
    "stiff-finger": ("fail", 2, "weights", 8.5),
    "palm-on-thumb": ("fail", 2, "weights", 8),
    "flank-on-forearm": ("fail", 2, "weights", 36),
    "thigh-on-hand": ("fail", 2, "weights", 15.5),
    "elbow-on-other-arm": ("fail", 2, "weights", 121),
    "shoulder-seam": ("fail", 2, "weights", 7.3),
    "sleeve-on-upper-arm": ("fail", 2, "weights", 39),
    "glove-no-distal": ("fail", 2, "weights", 8.8),
    "rigid-tip-wrong": ("fail", 2, "hierarchy", 8.1),
    "dead-lod0": ("fail", 2, "weights", 14),
    "quantised-seam": ("fail", 2, "weights", 1),
    "forearm-bad-bind": ("fail", 2, "binds", 11),
    "finger-pivots-outside": ("fail", 2, "pivot", 9.6),
    "orphaned-finger": ("fail", 2, "hierarchy", 84),
    "orphaned-hand": ("fail", 2, "hierarchy", 84),
    "sides-swapped": ("warn", 2, None, 0),
    "paw": ("warn", 2, None, None),  # its shape is not the figure's
    "sword": ("pass", 2, None, None),  # it lies on no skin
    "sound-glove": ("pass", 2, None, 0.7),  # in a web, the nearest skin is the next finger's
    "sound-lods": ("pass", 2, None, 0),
    "other-scene": ("pass", 2, None, 0),
    "faint-weights": ("pass", 2, None, 0),
    "curled-rest": ("pass", 2, None, 0),
    "nameless": ("pass", 2, None, 0),
}
COARSEST = ("--vertices", 400)


@pytest.fixture
def make(rigproof):
    def figure(variant, *options):
        rigproof("skin", "sample", variant, "-o", f"{variant}.glb", *options)
        return Figure(rigproof.folder / f"{variant}.glb")
    return figure


def test_the_table_has_every_variant(rigproof):
    listed = [(row["name"], row["faulty"]) for row in rigproof.json("skin", "sample")["variants"]]
    assert listed[10:] == [(name, row[0] == "fail") for name, row in VARIANTS.items()]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_verdict(rigproof, variant):
    verdict, hands, cause, harm = VARIANTS[variant]
    errors = check_verdict(rigproof, f"sample:{variant}", verdict, hands)
    if verdict == "fail":
        check_blame(errors, variant, cause, harm)


@pytest.mark.parametrize("options", [COARSEST, ("--vertices", 3000, "--scale", 100)], ids=str)
@pytest.mark.parametrize("variant", ["figure", "stiff-finger"])
def test_the_verdict_holds_at_another_density_and_scale(rigproof, make, variant, options):
    make(variant, *options)
    check_verdict(rigproof, f"{variant}.glb", *VARIANTS[variant][:2])


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_file_is_valid_and_does_the_harm_in_the_table(rigproof, make, variant):
    verdict, _, _, harm = VARIANTS[variant]
    body = make(variant)
    if harm is not None:
        assert harm_cm(body, make("figure")) == pytest.approx(harm, rel=0.05, abs=0.05)
    small = (*COARSEST, "--scale", 0.5)
    body = make(variant, *small)
    assert not gltf_errors(rigproof.folder / f"{variant}.glb")
    if verdict == "fail":
        assert harm_cm(body, make("figure", *small)) > 0.7 * harm / 2


def test_the_figure_is_one_closed_surface_that_no_pose_parts(make):
    body = make("figure")
    _, first, place = np.unique(body["POSITION"], axis=0, return_index=True, return_inverse=True)
    place = place.ravel()
    corners = place[body.read(body.json["meshes"][0]["primitives"][0]["indices"])].reshape(-1, 3)
    sides = set(zip(corners.ravel(), np.roll(corners, 1, axis=1).ravel()))
    assert len(sides) == corners.size and all((b, a) in sides for a, b in sides)
    assert len(first) - len(sides) // 2 + len(corners) == 2, "a sphere, by Euler's formula"
    assert np.array_equal(body["JOINTS_0"], body["JOINTS_0"][first[place]])
    assert np.array_equal(body["WEIGHTS_0"], body["WEIGHTS_0"][first[place]])


def bones_of(body, node):
    used = body.attribute(node, "JOINTS_0")[body.attribute(node, "WEIGHTS_0") > 0]
    return {body.names()[joint] for joint in np.unique(used)}


def test_the_sword_is_long_and_follows_the_wrist(make):
    body = make("sword", *COARSEST)
    sword = body.shown()[1]
    assert np.ptp(body.attribute(sword, "POSITION")[:, 2]) == pytest.approx(0.9)
    assert bones_of(body, sword) == {"hand_l"}


def test_a_paw_has_finger_bones_that_move_nothing(make):
    body = make("paw", *COARSEST)
    assert set(FISTS) <= set(body.names()) - bones_of(body, body.shown()[0])


@pytest.mark.parametrize("variant, faulty", [("dead-lod0", False), ("other-scene", True)])
def test_what_is_not_shown_differs_from_what_is(make, variant, faulty):
    body = make(variant)
    hidden = [n for n, node in enumerate(body.nodes) if "mesh" in node and n not in body.shown()]
    assert hidden and (harm_cm(body, make("figure"), hidden) > 5) == faulty


def test_the_curled_hand_rests_far_from_its_bind(make):
    body = make("curled-rest", *COARSEST)
    node = body.shown()[0]
    stored, modelled = body.points(node)
    rest = moved(body.matrices(node, body.worlds(body, {})), stored)
    assert np.linalg.norm(rest - modelled[:, :3], axis=1).max() > 0.1
