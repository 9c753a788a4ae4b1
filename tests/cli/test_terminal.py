"""Without --verbose a run is told in a few lines, and hides nothing that matters."""
import re
import shlex
import sys
import textwrap

import pytest
from clip_edit import Animated, Y, Z
from test_waivers import TERMS

QUICK = ("--cases", 50, "--jobs", 1)


def told(rigproof, *args, code=0, most=None):
    """Both streams. `most` is of the rows of a terminal 100 columns wide."""
    done = rigproof(*args, code=code, short=True)
    text = done.stderr + done.stdout
    rows = sum(len(textwrap.wrap(line, 100)) or 1 for line in text.splitlines())
    assert rows <= (most or (15 if code else 5)), text
    return text


def hero(rigproof, *variant, name="hero.glb"):
    rigproof("skin", "sample", *variant, "-o", name)
    return rigproof.folder / name


def command_after(label, text):
    return shlex.split(re.search(f"{label}rigproof (.*)", text)[1])


def test_a_pass_names_the_body_the_verdict_and_the_report(rigproof):
    hero(rigproof)
    body, verdict, report = told(rigproof, "run", "hero.glb", *QUICK).splitlines()
    assert body == "hero.glb: 4 poses, 2 clips" and verdict.startswith("Run 1: pass")
    assert report == "Report: reports/index.html"
    assert "skin.random_poses" in rigproof("report", "--verbose", short=True).stdout


def test_warnings_are_counted_and_fit_in_the_lines_of_a_pass(rigproof):
    path = hero(rigproof, name="a folder with a very long name/" * 4 + "héros.glb")
    rig = Animated(path).new_clip("Hold").add_turns("index_01_l", Z, [0, 1], [0, 0])
    rig.save_pose(rigproof.folder / "poses", {"index_01_l": (Z, -20)})
    rig.node("spine_01")["name"] = "root"
    rig.save(path)
    (rigproof.folder / "wip").mkdir()
    (rigproof.folder / "wip/bad.json").write_text("{")
    (rigproof.folder / "rigproof.json").write_text('{"staged_poses": "wip"}')
    args = ("run", path, "--poses", "poses", "--skip", "skin.lever", *QUICK)
    text, whole = told(rigproof, *args), rigproof(*args)
    assert whole.stderr.count("warning: ") > 1
    assert f"({whole.stderr.count('warning: ') - 1} more with --verbose)" in text
    assert "share a name" in text and "2 warnings, 1 property left out" in text


@pytest.mark.parametrize("variant", ["cross-hand", "dead-hand", "open-seam", "shoulder-seam",
                                     "forearm-bad-bind", "orphaned-finger"])
def test_a_fault_has_its_place_harm_cause_fix_and_command(rigproof, variant):
    hero(rigproof, variant)
    text = told(rigproof, "run", "hero.glb", *QUICK, code=1)
    finding = rigproof.json("report")["findings"][0]
    fix, _, repair = finding["fix"].partition(", or run: ")
    for fact in (f"error: {finding['where']} of hero.glb", finding["message"], fix, repair,
                 f"Cause: {finding['cause']}", finding["bones"][0], "Harm: "):
        assert fact in text
    rigproof(*command_after("Replay: ", text), code=1)
    assert rigproof("report", short=True).stdout in text


def test_the_repair_command_mends_the_fault(rigproof):
    hero(rigproof, "cross-hand")
    repair = command_after("Or run: ", told(rigproof, "run", "hero.glb", *QUICK, code=1))
    rigproof(*repair)
    told(rigproof, "run", repair[-1], *QUICK)


def test_one_fault_in_many_clips_is_told_once(rigproof):
    rig = Animated(hero(rigproof))
    for number in range(12):
        rig.add_clip(f"Swing number {number}").add_turns(
            "lowerarm_l", Y, [0, 0.5, 0.53, 0.56, 1], [0, 0, -90, 0, 0])
    rig.save(rigproof.folder / "hero.glb")
    text = told(rigproof, "run", "hero.glb", *QUICK, code=1)
    assert text.count("error: ") == 1 and "Likewise in Swing" in text


def test_a_waiver_is_told_and_so_is_its_end(rigproof):
    hero(rigproof, "cross-hand")
    config = rigproof.folder / "rigproof.json"
    config.write_text('{"bodies": ["hero.glb"]}')
    told(rigproof, "run", *QUICK, code=1)
    rigproof("waive", "--finding", 1, *TERMS)
    assert re.search(r"^waived: .*until 2099(.|\n)*1 waived", told(rigproof, "run", *QUICK), re.M)
    config.write_text(config.read_text().replace("2099", "2001"))
    assert "expired" in told(rigproof, "run", *QUICK, code=1)


def test_a_doubt_says_what_to_supply(rigproof):
    hero(rigproof)
    (rigproof.folder / "poses").mkdir()
    (rigproof.folder / "poses/curl.json").write_text('{"bones": {"tentacle": [0, 0, 0, 1]}}')
    text = told(rigproof, "run", "hero.glb", "--poses", "poses", *QUICK, code=3)
    reasons = {one["reason"] for one in rigproof.json("report")["properties"]
               if one["verdict"] == "inconclusive"}
    assert reasons and all(text.count(reason) == 1 for reason in reasons)


def test_a_run_in_which_nothing_applies_says_why(rigproof):
    rig = Animated(hero(rigproof))
    del rig.json["animations"]
    rig.save(rigproof.folder / "hero.glb")
    assert "--clip-from" in told(rigproof, "run", "hero.glb", "--suite", "skin.clips", code=3)


def test_among_many_bodies_only_the_faulty_are_named(rigproof):
    for number in range(5):
        hero(rigproof, name=f"cast/sound{number}.glb")
        hero(rigproof, "orphaned-hand", name=f"cast/bad{number}.glb")
    text = told(rigproof, "run", "cast", "--suite", "skin.lint", code=1, most=25)
    assert all(f"cast/bad{number}.glb" in text for number in range(5)) and "sound" not in text
    assert "10 bodies: 5 failed, 5 passed" in text and text.count("Fix: ") == 3


def test_the_default_run_and_merged_shards_are_short(rigproof):
    for shard in 1, 2:
        assert "only shard" in told(rigproof, "run", "--cases", 4, "--shard", f"{shard}/2", "--db",
                                    f"{shard}.db", code=None, most=8)
    assert "Subject: built-in" in told(rigproof, "merge", "all.db", "1.db", "2.db", code=None)


def test_a_solvers_failures_have_a_line_and_a_replay_each(rigproof):
    rigproof.env["FAULTY_SUBJECT"] = "stretches"
    solver = rigproof.command[0].with_name("subjects") / "faulty.so"
    text = told(rigproof, "run", "--subject", solver, *QUICK, code=1)
    failed = [one["name"] for one in rigproof.json("report")["properties"]
              if one["verdict"] == "fail"]
    assert re.findall(r"^fail: ([\w.]+): ", text, re.M) == failed
    assert text.count("rigproof replay ") == len(failed) > 1 and "Claim: " in text


def test_a_solver_that_breaks_down_is_quoted(rigproof):
    solver = shlex.join([sys.executable, "-c", "raise KeyError('elbow')"])
    assert "KeyError: 'elbow'" in told(rigproof, "run", "--subject-cmd", solver, *QUICK, code=1)
