"""The gate stops what is still legal, but different."""
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from conftest import PROGRAM, ROOT
from gate_project import kinds, project_fixture  # noqa: F401
from glb_edit import Glb
from test_skin_diff import apart_in_fist_cm, dabbed, export, shuffled

SOFT = dabbed("index_03_l", "hand_l", 0.22)
SWIVELLED = """
import math, sys
sys.dont_write_bytecode = True
sys.path.insert(0, {folder!r})
import two_bone

down = two_bone.bend_direction
def bend(axis):
    d, turn = down(axis), math.radians({degrees})
    side = [axis[i - 2] * d[i - 1] - axis[i - 1] * d[i - 2] for i in range(3)]
    return [math.cos(turn) * a + math.sin(turn) * b for a, b in zip(d, side)]
two_bone.bend_direction = bend
two_bone.main()
"""
HASTY = """
import json, subprocess, sys
core = subprocess.Popen([{program!r}, "arm", "serve"], stdin=subprocess.PIPE, text=True)
for line in sys.stdin:
    request = json.loads(line)
    if request["op"] == "blend":
        request["duration_s"] *= {share}
    print(json.dumps(request), file=core.stdin, flush=True)
"""


def swivel(project, degrees):
    (project.folder / "solver.py").write_text(
        SWIVELLED.format(folder=str(ROOT / "fixtures/subjects"), degrees=degrees))


def dead(whole):
    return whole.painted("*_0?_r *leaf_r", "hand_r")


def pictures_of_changes(project):
    page = (project.folder / "reports/index.html").read_text()
    return len(re.findall("data:image/png", page.split('id="changes"')[1].split("<h2")[0]))


@pytest.fixture(name="hero")
def hero_fixture(project):
    project.bodies(export(project.rigproof, "hero.glb").name)
    return project


def test_a_soft_patch_blocks_until_it_is_allowed(hero):
    hero.baseline()
    export(hero.rigproof, "hero.glb", shuffled)
    hero.run()
    assert "moved" not in kinds(hero.gate())
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    change = hero.blocker("moved")
    assert change["body"] == "hero.glb" and "left index finger" in change["reason"]
    expected_cm = apart_in_fist_cm(export(hero.rigproof, "old.glb"), hero.folder / "hero.glb")
    assert change["after"] == pytest.approx(expected_cm, rel=0.2) and change["unit"] == "cm"
    assert pictures_of_changes(hero) == 1
    assert "moved" in kinds(hero.gate("--allow", "moved"))
    hero.configure(policy={"moved_cm": 5})
    hero.run()
    hero.blocker("looser_limit")


@pytest.mark.parametrize("scale", [0.01, 100])
def test_another_unit_neither_moves_nor_drifts(hero, scale):
    hero.baseline()
    hero.rigproof("skin", "sample", "figure", "--scale", scale, "-o", "hero.glb", "--force")
    hero.run()
    assert kinds(hero.gate()) == ["input_changed"]


def test_a_fault_that_has_just_been_waived_may_move(hero):
    hero.configure(suites=["skin.ownership"])
    hero.baseline()
    export(hero.rigproof, "hero.glb", dead)
    hero.run(code=1)
    hero.rigproof("waive", "--finding", 1, "--reason", "a cast", "--until", "2099-01-01")
    hero.run()
    assert "moved" in kinds(hero.gate())


def test_records_go_through_shards_and_other_databases(hero):
    for shard in ("1/2", "2/2"):
        hero.run("--shard", shard, "--db", f"shard{shard[0]}.db", code=None)
    hero.rigproof("merge", "base.db", "shard1.db", "shard2.db")
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    hero.blocker("moved", "--baseline-db", "base.db")


def test_mending_a_fault_excuses_only_that_side(hero):
    hero.configure(suites=["skin.ownership"])
    export(hero.rigproof, "hero.glb", dead)
    hero.baseline(code=1)
    export(hero.rigproof, "hero.glb")
    hero.run()
    assert {"fixed", "moved"} <= set(kinds(hero.gate()))
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    assert "left" in hero.blocker("moved")["reason"]


def test_a_fault_mended_on_a_leg_excuses_no_hand(hero):
    hero.configure(suites=["skin.lint"])
    export(hero.rigproof, "hero.glb", dabbed("calf_l", "index_03_l", 0.5))
    hero.baseline(code=1)
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    assert "left index finger" in hero.blocker("moved")["reason"]


def test_mended_weights_excuse_no_skin_that_is_gone(hero):
    hero.configure(suites=["skin.ownership"])
    export(hero.rigproof, "hero.glb", dead)
    hero.baseline(code=1)
    export(hero.rigproof, "hero.glb", lambda whole: whole.without("lowerarm_r"))
    hero.run()
    assert any("gone" in change["reason"] for change in hero.gate(code=1)["changes"])


def test_mending_sums_all_over_excuses_nothing(hero):
    hero.configure(suites=["skin.lint"])
    body = Glb(hero.folder / "hero.glb")
    body["WEIGHTS_0"] = body["WEIGHTS_0"] * np.float32(0.9)
    body.save(hero.folder / "hero.glb")
    hero.baseline(code=1)
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    hero.blocker("moved")


def test_a_baseline_without_records_says_so_and_blocks_nothing(hero):
    hero.baseline()
    hero.sql("DELETE FROM records")
    export(hero.rigproof, "hero.glb", SOFT)
    hero.run()
    assert any("what moved is not judged" in note for note in hero.gate()["notes"])


def test_the_records_in_a_stored_database_are_still_read(project):
    shutil.copy(ROOT / "fixtures/databases/schema_4.db", project.folder / "old.db")
    project.rigproof("skin", "sample", "-o", "torn.glb")
    project.bodies("torn.glb")
    project.run()
    changes = project.gate("--baseline-db", "old.db", "--baseline", "failing", code=1)["changes"]
    assert [c for c in changes if c["kind"] == "moved" and "right index" in c["reason"]]


def test_a_damaged_record_is_no_pass(hero):
    hero.baseline()
    hero.sql("UPDATE blobs SET content = substr(content, 1, 5000) "
             "WHERE id IN (SELECT content FROM records)")
    hero.run()
    assert "damaged" in hero.blocker("inconclusive", code=3)["reason"]


def test_a_dense_body_adds_under_200_kb_and_only_once(project):
    project.rigproof("skin", "sample", "figure", "--vertices", 80000, "-o", "hero.glb")
    project.bodies("hero.glb", suites=["skin.ownership"])
    project.baseline()
    project.run()
    (size,), = project.sql("SELECT length(content) FROM blobs "
                           "WHERE id IN (SELECT content FROM records)")
    assert size < 200_000


def test_an_elbow_that_swings_blocks_whatever_the_seed(project):
    project.baseline()
    swivel(project, 3)
    project.run("--seed", 5)
    assert "moved" not in kinds(project.gate())
    swivel(project, 20)
    project.run("--seed", 6)
    # At 40% of full reach the elbow circles at 27.1 cm, and a chord of 20 degrees is 0.347 of that.
    assert project.blocker("moved")["after"] == pytest.approx(9.42, abs=0.05)
    assert pictures_of_changes(project) == 1


def test_answer_files_are_compared_on_the_requests_that_they_share(project):
    def answer(degrees, *flags):
        swivel(project, degrees)
        project.rigproof("arm", "cases", "--hello", "hello.json", "-o", "cases.jsonl")
        cases = (project.folder / "cases.jsonl").read_text()
        (project.folder / "answers.jsonl").write_text(subprocess.check_output(
            [sys.executable, "solver.py"], input=cases, text=True, cwd=project.folder))
        project.run("--answers", "answers.jsonl", *flags)
    (project.folder / "hello.json").write_text(
        '{"name":"x","ops":["reach"],"effectors":["pivot"],"orientation":false,"limits":false}')
    project.configure(subject_cmd=None)
    answer(0, "--label", "main")
    answer(20)
    assert "elbow" in project.blocker("moved")["reason"]


def test_a_blend_that_arrives_sooner_has_moved(project):
    project.configure(suites=["arm.blend.frame_split"], cases=20)
    for share, flags in ((1, ["--label", "main"]), (0.7, [])):
        (project.folder / "solver.py").write_text(HASTY.format(program=str(PROGRAM), share=share))
        project.run(*flags)
    assert "when blending" in project.blocker("moved")["reason"]
