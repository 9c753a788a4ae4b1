"""The sample bodies have the faults that they claim, and no others."""
import numpy as np
import pytest

from sample_judge import Body, corpus_pose

FINGERS = ("thumb_02", "thumb_03", "index", "middle", "ring", "pinky")


@pytest.fixture
def sample(rigproof):
    def make(variant, vertices=None):
        density = ("--vertices", vertices) if vertices else ()
        rigproof("skin", "sample", variant, "-o", "body.glb", *density)
        return Body(rigproof.folder / "body.glb")
    return make


def test_lists_variants_that_can_all_be_written(rigproof):
    names = [row["name"] for row in rigproof.json("skin", "sample")["variants"]]
    assert len(names) == 36
    for name in names[:11]:  # test_verdicts.py writes the rest
        assert name in rigproof("skin", "sample").stdout
        written = rigproof.json("skin", "sample", f"sample:{name}", "-o", "new/a.glb")
        assert written["vertices"] == len(Body(rigproof.folder / "new/a.glb").positions)


@pytest.mark.parametrize("args, message", [
    (("cross-hnad", "-o", "a.glb"), "did you mean 'cross-hand'"),
    (("fused",), "-o FILE.glb"),
    (("-o", "a.obj"), "-o FILE.glb"),
    (("-o", "a.glb", "--vertices", 5), "--vertices"),
])
def test_refuses_bad_usage(rigproof, args, message):
    assert message in rigproof.refuses("skin", "sample", *args)
    assert not list(rigproof.folder.iterdir())


def test_rests_in_its_bind_pose_at_life_size(sample):
    body = sample("sound")
    assert np.abs(body.rest - 100 * body.positions).max() < 1e-4
    assert 0.9 < body.size < 1.1
    assert np.abs([node["rotation"] for node in body.nodes]).max() <= 1


@pytest.mark.parametrize("variant, sound", [
    ("sound", True), ("slivers", True), ("fused-sound", True), ("wrong-finger", False)])
def test_no_pose_in_range_can_tear_a_sound_body(sample, variant, sound):
    assert (sample(variant).tear_bound() < 1) == sound


@pytest.mark.parametrize("variant, vertices", [
    ("sound", None), ("sound", 400), ("sound", 12000), ("slivers", None), ("fused-sound", None)])
def test_sound_bodies_keep_a_margin_at_the_ends_of_their_ranges(sample, variant, vertices):
    body, random = sample(variant, vertices), np.random.default_rng(1)
    for _ in range(8):
        found = body.measure(body.extreme_pose(random))
        assert found["tear"] < 0.7 and found["shred"] < 0.5 and found["seam"] == 0


@pytest.mark.parametrize("vertices", [None, 400, 12000])
@pytest.mark.parametrize("variant, fingers, fault", [
    ("cross-hand", FINGERS, "tear"), ("misbound-patch", FINGERS, "tear"),
    ("wrong-finger", ("ring",), "tear"), ("open-seam", FINGERS, "seam")])
def test_planted_faults_show_at_any_density(sample, variant, fingers, fault, vertices):
    body = sample(variant, vertices)
    assert body.measure(body.curl(*fingers))[fault] > 1.2


def test_fused_shreds_in_a_fist(sample):
    body = sample("fused")
    found = body.measure(body.curl(*FINGERS))
    assert found["stretched"] > 2000 and found["shred"] > 10 and found["seam"] == 0


def test_slivers_have_an_alarming_ratio(sample):
    body = sample("slivers")
    assert body.measure(body.curl(*FINGERS))["ratio"] > 50


def test_a_dead_hand_stays_still(sample):
    body = sample("dead-hand")
    moved = np.linalg.norm(body.skin(body.curl("thumb", *FINGERS)) - body.rest, axis=1)
    assert moved[body.rest[:, 0] < 0].max() < 1e-9 and moved.max() > 10


@pytest.mark.parametrize("variant", ["sound", "wrong-finger", "open-seam", "slivers"])
def test_the_named_poses_tear_no_edge(sample, corpus, variant):
    body = sample(variant)
    for name in ("flat", "relaxed", "grip", "fist"):
        assert body.measure(corpus_pose(corpus, name))["tear"] < 0.8


def test_the_corpus_fist_closes_both_hands(sample, corpus):
    body, fist = sample("sound"), corpus_pose(corpus, "fist")
    assert len(fist) == 40 and set(fist) <= set(body.names)
    posed = 100 * body.worlds(fist)[:, :3, 3]
    for name in (name for name in body.names if "leaf" in name):
        x, y, z = posed[body.names.index(name)] - body.joint("hand" + name[-2:])
        assert 3 < abs(x) < 10 and -8 < y < -1 and abs(z) < 4, name
