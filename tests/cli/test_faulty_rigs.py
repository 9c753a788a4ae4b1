"""Each faulty rig is blamed for its own mistake, and the rig's view settings are obeyed."""
import re

import pytest
from conftest import PROGRAM
from faulty_rigs import FAULTS, write_rig


def sweep(rigproof, edits, *suites, code, seed=1):
    """The bare PATH hides gnuplot, whose plots would take most of the time."""
    rigproof.env["PATH"] = str(PROGRAM.parent)
    rig = write_rig(rigproof.folder / "rig.json", edits)
    options = [word for suite in suites for word in ("--suite", suite)]
    report = rigproof.json("run", "--rig", rig, *options, "--seed", seed, "--jobs", 1,
                           "--db", f"{seed}.db", code=code)
    return {result["name"]: result for result in report["properties"]}


@pytest.mark.parametrize("name", FAULTS)
def test_faulty_rig_is_caught_on_either_side(rigproof, name):
    fault = FAULTS[name]
    for seed, side in enumerate(["right", "left"], 1):
        results = sweep(rigproof, fault.edits | {"side": side}, fault.fails, *fault.passes,
                        code=1, seed=seed)
        assert [name for name, result in results.items()
                if result["verdict"] != "pass"] == [fault.fails]
        if fault.says:
            assert re.search(fault.says, results[fault.fails]["simplest_case"]["explanation"])


@pytest.mark.parametrize("key, value, fails", [
    ("depth_scale", 0.47, "wall"), ("depth_scale", 0.25, "near"), ("wall_cm", 33, "wall"),
    ("near_cm", 17, "near"), ("fov_deg", 140, "near"), ("aspect", [9, 21], "near"),
    ("shoulder_cm", [0, 19, -24], "wall")])
def test_view_setting_changes_the_verdict(rigproof, key, value, fails):
    sweep(rigproof, {f"view.{key}": value}, f"arm.view.{fails}_poses", code=1)


def test_wall_is_measured_as_drawn(rigproof):
    result = sweep(rigproof, {"view.wall_cm": 30}, "arm.view.wall_poses", code=1)
    assert result["arm.view.wall_poses"]["worst"] == pytest.approx(0.45 * (78.64 - 5) - 30)


def test_failure_comes_with_a_picture(rigproof):
    sweep(rigproof, FAULTS["thumb_in_grip"].edits, "arm.clearance.poses", code=1)
    assert "image/png" in (rigproof.folder / "index.html").read_text()


def test_what_is_left_unchecked_warns(rigproof):
    results = sweep(rigproof, {"palm_shape": None, "view": None,
                               "recipes.idle.pivot_cm": [12, 20, -45]},
                    "arm.view.near_poses", "arm.clearance.thumb", code=0)
    assert results["arm.view.near_poses"]["warnings"] == 1
    assert results["arm.clearance.thumb"]["warnings"] > 0
