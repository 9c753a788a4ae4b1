"""The audits at rest, on files that other people exported."""
import json

import pytest

TWO_FINGERS = ["middle", "ring", "little"]


def audit(rigproof, command, path, *more):
    done = rigproof("skin", command, path, *more, "--json", code=None)
    found = json.loads(done.stdout)
    assert done.returncode == {"pass": 0, "fail": 1, "inconclusive": 3}[found["verdict"]]
    return found


def test_every_file_loads_or_says_that_it_has_no_skin(rigproof, corpus):
    models = [path for path in corpus.rglob("*") if path.suffix in (".glb", ".gltf", ".vrm")]
    assert len(models) >= 53
    for path in models:
        if path.name.startswith(("Animation_Node", "Accessor_Sparse")):
            for command in "info", "lint", "lever", "ownership":
                assert "has no skin;" in rigproof.refuses("skin", command, path)
            continue
        info = rigproof.json("skin", "info", path)
        has_arms = "khronos" not in path.relative_to(corpus).parts or path.stem == "RiggedFigure"
        assert bool(info["hands"]) == has_arms, path
        assert (info["vertices"] == 0) == (path.name == "mannequin-idle-clip.glb")
        if not info["hands"]:
            verdicts = [audit(rigproof, command, path)["verdict"]
                        for command in ("lint", "lever", "ownership")]
            assert verdicts == ["pass", "inconclusive", "inconclusive"], path


def test_info_lists_the_clips_of_a_skeleton(rigproof, corpus):
    info = rigproof.json("skin", "info", corpus / "bodies/mannequin-idle-clip.glb")
    assert [hand["fingers"] for hand in info["hands"]] == [5, 5]
    assert [clip["duration_s"] > 0 and clip["tracks"] > 30 for clip in info["clips"]] == [True]


# Lint's codes and counts, the audits that fail, and the last hand's idle fingers.
@pytest.mark.parametrize("name, codes, failing, idle", [
    ("bodies/human-male.glb", {}, None, []),
    ("bodies/human-female.glb", {}, None, []),
    ("bodies/human-addon-animations.glb", {}, None, []),
    ("bodies/AnimationLibrary_Godot_Standard.gltf", {}, None, []),
    ("bodies/mannequin-meshopt.glb", {}, None, []),
    ("bodies/human-kenney.glb", {}, None, TWO_FINGERS),
    ("bodies/human-zombie.glb", {}, None, TWO_FINGERS),
    ("bodies/human-sintel.glb", {"doubtful-skin": 2}, "lever", []),
    # A paddle on five fingers' bones, whose palm follows the second and third phalanges.
    ("bodies/cryptovoxels.vrm", {"bind-differs": 34, "misplaced-skin": 27, "doubtful-skin": 1},
     "lint", ["thumb"]),
    ("hands/Hand_Nails_L.gltf", {}, None, []),
    ("hands/webxr-right.glb", {}, None, []),
    ("planted/bad-sums.glb", {"zero-sum": 5, "bad-sum": 20}, "lint", []),
    ("planted/centimetres.glb", {"implausible-size": 1}, None, []),
    ("planted/cross-hand.glb", {"misplaced-skin": 134}, "lint lever", []),
    ("planted/dead-hand.glb", {"misplaced-skin": 1210}, "lint ownership",
     ["thumb", "index", *TWO_FINGERS]),
    ("planted/misbound-patch.glb", {"misplaced-skin": 120}, "lint", []),
    ("planted/open-seam.glb", {}, None, []),
    ("planted/second-weight-set.glb", {"over-4-influences": 7399}, None, []),
    ("planted/slivers.glb", {}, None, []),
    ("planted/wrong-finger.glb", {"misplaced-skin": 3}, "lint", [])])
def test_verdicts(rigproof, corpus, name, codes, failing, idle):
    found = {command: audit(rigproof, command, corpus / name)
             for command in ("lint", "lever", "ownership")}
    for command, result in found.items():
        assert result["verdict"] == ("fail" if command in (failing or "") else "pass"), command
    assert {item["code"]: item["count"] for item in found["lint"]["findings"]} == codes
    assert found["ownership"]["hands"][-1]["idle_fingers"] == idle


def test_far_vertices_are_as_expected(rigproof, corpus):
    for name, expected in json.loads((corpus / "expected/poses.json").read_text()).items():
        assert len(audit(rigproof, "lever", corpus / name)["far"]) == expected["far_vertices"]
    assert len(audit(rigproof, "lever", corpus / "bodies/human-sintel.glb")["cross_midline"]) == 9


def test_exactly_the_planted_vertices_are_listed(rigproof, corpus):
    planted = json.loads((corpus / "planted/vertices.json").read_text())
    levers = audit(rigproof, "lever", corpus / "planted/cross-hand.glb")
    assert sorted(levers["far"]) == sorted(levers["cross_midline"]) == sorted(planted["cross-hand"])
    findings = audit(rigproof, "lint", corpus / "planted/bad-sums.glb")["findings"]
    assert sorted(v for item in findings for v in item["vertices"]) == sorted(planted["bad-sums"])


def test_a_side_that_is_missing_is_inconclusive(rigproof, corpus):
    rigproof("skin", "ownership", corpus / "hands/Hand_Nails_L.gltf", "r", code=3)
