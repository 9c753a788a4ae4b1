"""Draco and meshopt: rounded weights are sound, bad ones are not, and a rewrite stays valid."""
import numpy as np
import pytest
from glb_edit import Glb
from packed_glb import READS_VERSION_1, draco_sample, pack_weights
from test_skin_repair import apart_cm, assert_valid, mend, sample

DRACO = "KHR_draco_mesh_compression"


def findings(rigproof, body, code):
    return {found["code"]: found["count"]
            for found in rigproof.json("skin", "lint", body, code=code)["findings"]}


@pytest.fixture(params=["draco", "meshopt"])
def rounded(request, rigproof):
    """Gives a sample whose weights have 8 bits."""
    if request.param == "draco":
        return lambda variant: draco_sample(rigproof, variant)
    return lambda variant: pack_weights(Glb(sample(rigproof, variant)), bits=8).save(
        rigproof.folder / "packed.glb")


def test_rounded_weights_pass_and_repair_leaves_them_valid(rigproof, rounded):
    body = rounded("wrong-finger")
    planted, found = rigproof.json("skin", "lint", body, code=1)["findings"]
    assert (planted["code"], planted["count"]) == ("misplaced-skin", 4)
    assert (found["code"], found["severity"]) == ("rounded-sum", "note") and found["worst"] > 0.002
    out, report = mend(rigproof, body)
    assert len(report["vertices"]) == 4
    assert (Glb(out)["WEIGHTS_0"].sum(axis=1) == 1).all()


def test_bad_sums_fail_though_rounded(rigproof, rounded):
    plain = findings(rigproof, sample(rigproof, "bad-sums"), 1)
    body = rounded("bad-sums")
    found = findings(rigproof, body, 1)
    assert (found["bad-sum"], found["zero-sum"]) == (plain["bad-sum"], plain["zero-sum"])
    assert len(mend(rigproof, body)[1]["vertices"]) == 25


@pytest.mark.parametrize("bits, scale", [(None, 0.997), (16, 0.997), (8, 0.9), (2, 0.5)])
def test_only_the_rounding_is_excused(rigproof, bits, scale):
    glb = Glb(sample(rigproof, "sound"))
    weights = glb["WEIGHTS_0"]
    weights[7] = [scale, 0, 0, 0]
    glb["WEIGHTS_0"] = weights
    body = pack_weights(glb, bits).save(rigproof.folder / "in.glb")
    found = rigproof.json("skin", "lint", body, code=1)["findings"]
    assert 7 in next(each for each in found if each["code"] == "bad-sum")["vertices"]


def test_a_plain_copy_of_draco_in_another_order_is_mended(rigproof):
    draco = Glb(draco_sample(rigproof, "wrong-finger"))
    packing = draco.json["meshes"][0]["primitives"][0]["extensions"][DRACO]
    glb, stream = Glb(sample(rigproof, "wrong-finger")), draco.view(packing["bufferView"])
    packing["bufferView"] = len(glb.json["bufferViews"])
    glb.json["bufferViews"].append({"buffer": 0, "byteOffset": len(glb.bin),
                                    "byteLength": len(stream)})
    glb.bin += stream
    glb.json["meshes"][0]["primitives"][0]["extensions"] = {DRACO: packing}
    glb.json["extensionsUsed"] = [DRACO]
    out, _ = mend(rigproof, glb.save(rigproof.folder / "in.glb"))
    assert "extensions" not in Glb(out).json["meshes"][0]["primitives"][0]
    assert apart_cm(rigproof, out, "sample") < 0.01
    glb.json["bufferViews"][-1]["byteLength"] //= 2
    assert "damaged" in rigproof.refuses("skin", "lint", glb.save(rigproof.folder / "cut.glb"))


def test_the_newest_meshopt_is_read_from_its_fallback(rigproof):
    plain = Glb(sample(rigproof, "sound"))["WEIGHTS_0"]
    fallback = rigproof.folder / "plain.bin"
    body = pack_weights(Glb(sample(rigproof, "sound")), version=1, fallback=fallback).save(
        rigproof.folder / "in.glb")
    assert apart_cm(rigproof, body, "sample") == 0
    for name in ("out.gltf", "out.glb"):
        rigproof("skin", "bake", body, "flat", name)
        assert_valid(body, rigproof.folder / name)
        rigproof("skin", "lint", name)
    out = Glb(rigproof.folder / "out.glb")
    assert np.array_equal(out["WEIGHTS_0"], plain) and "extensionsRequired" not in out.json
    fallback.unlink()
    if READS_VERSION_1:
        assert apart_cm(rigproof, body, "sample") == 0
    else:
        assert "needs meshoptimizer 0.23" in rigproof.refuses("skin", "lint", body)


def test_a_fallback_may_be_missing_and_hides_no_damage(rigproof):
    fallback = rigproof.folder / "plain.bin"
    glb = pack_weights(Glb(sample(rigproof, "sound")), fallback=fallback)
    body = glb.save(rigproof.folder / "in.glb")
    packing, = (view["extensions"] for view in glb.json["bufferViews"] if "extensions" in view)
    packing["EXT_meshopt_compression"]["byteLength"] -= 40
    assert "damaged" in rigproof.refuses("skin", "lint", glb.save(rigproof.folder / "cut.glb"))
    fallback.unlink()
    rigproof("skin", "bake", body, "flat", "out.glb")
    assert_valid(sample(rigproof, "sound"), rigproof.folder / "out.glb")
    assert apart_cm(rigproof, "out.glb", "sample") < 1e-4


def test_a_draco_stream_may_hold_more_vertices_than_its_accessors_say(rigproof):
    body = draco_sample(rigproof, "wrong-finger")
    glb = Glb(body)
    for index in glb.json["meshes"][0]["primitives"][0]["attributes"].values():
        glb.json["accessors"][index]["count"] //= 2
    stale = glb.save(rigproof.folder / "stale.glb")
    assert findings(rigproof, stale, 1) == findings(rigproof, body, 1)
