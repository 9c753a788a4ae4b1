"""The turntable of a change: this build against the baseline."""
import numpy as np
import pytest
from gate_project import project_fixture  # noqa: F401
from packed_turntable import in_page, series
from test_gate_moved import SOFT, dead, hero_fixture, swivel  # noqa: F401
from test_skin_diff import export


def comparisons(project):
    return [table for table in in_page(project.folder)
            if [mesh["name"] for mesh in table["meshes"]] == ["this build", "baseline"]]


def test_both_builds_slide_from_rest_to_the_pose_that_parts_them(hero):
    hero.baseline()
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    moved_cm = hero.blocker("moved")["after"]
    [table] = comparisons(hero)
    last = len(table["frames"]) - 1
    assert table["is_smooth"] and table["shown"] == last > 8 and table.size < 120_000
    apart_cm = np.linalg.norm(table.mark("is here") - table.mark("was here"), axis=1)
    assert apart_cm[0] < 0.1 and apart_cm[last] == pytest.approx(moved_cm, rel=0.05)
    assert np.linalg.norm(table.mark("is here")[last] - table["frames"][last]["centre_cm"]) \
        < table["radius_cm"]
    for number, mesh in enumerate(table["meshes"]):
        assert np.allclose(table.skin(0, number).ravel(), series(mesh["bind_cm"]), atol=0.05)
        assert series(mesh["harm"]).max() > 0.9 and np.median(series(mesh["harm"])) == 0
        joints = table.joints(number)
        lengths_cm = [np.linalg.norm(joints[i] - joints[joint["parent"]], axis=1)
                      for i, joint in enumerate(mesh["joints"]) if joint["parent"] >= 0]
        assert len(lengths_cm) >= 15 and np.ptp(lengths_cm, axis=1).max() < 0.05, "bones only turn"


def test_a_body_that_newly_fails_is_compared_too(hero):
    hero.baseline()
    export(hero.rigproof, "hero.glb", dead)
    hero.run(code=None)
    hero.gate(code=1)
    table = comparisons(hero)[0]
    travel_cm = [np.linalg.norm(table.skin(table["shown"], i) - table.skin(0, i), axis=1).max()
                 for i in (0, 1)]
    assert travel_cm[0] < 1 and travel_cm[1] > 5, "only the baseline's fingers curl"


def test_a_solver_that_moved_shows_both_arms(project):
    project.baseline()
    swivel(project, 20)
    project.run()
    moved_cm = project.blocker("moved")["after"]
    [table] = comparisons(project)
    apart_cm = np.linalg.norm(table.joints(0) - table.joints(1), axis=2).ravel()
    assert apart_cm == pytest.approx([0, moved_cm, 0], abs=0.05)


def test_a_dense_body_stays_small(hero):
    dense = ("--vertices", 80000)
    hero.bodies("hero.glb", suites=["skin.ownership"])
    export(hero.rigproof, "hero.glb", lambda whole: whole, *dense)
    hero.baseline()
    export(hero.rigproof, "hero.glb", SOFT, *dense)
    hero.run()
    hero.blocker("moved")
    [table] = comparisons(hero)
    assert table.size <= 120_000 and len(table.triangles()) > 500
