"""`arm cases` and `run --answers`: only the answers to exactly these cases may pass."""
import contextlib
import json
import sqlite3
import subprocess
import sys

import pytest
from conftest import ROOT

# A claim that any finite answer meets, so only the matching of lines can refuse a file.
FINITE = ["--suite", "arm.reach.finite", "--cases", "20"]


def answer(rigproof, *flags, ids=True):
    rigproof("arm", "cases", "-o", "cases.jsonl", *flags)
    served = rigproof("arm", "serve", input=(rigproof.folder / "cases.jsonl").read_text()).stdout
    answers = [json.loads(line) for line in served.splitlines()]
    return [{k: v for k, v in a.items() if ids or k != "id"} for a in answers]


def judge(rigproof, answers, *flags, code=0, encoding="utf-8"):
    text = "".join(json.dumps(line) + "\r\n" for line in answers)
    (rigproof.folder / "answers.jsonl").write_bytes(text.encode(encoding))
    return rigproof("run", "--answers", "answers.jsonl", *flags, code=code)


@pytest.mark.parametrize("ids", [True, False])
def test_the_core_passes_and_adaptive_properties_are_skipped(rigproof, ids):
    flags = ["--cases", "10", "--seed", "4"]
    run = json.loads(judge(rigproof, answer(rigproof, *flags, ids=ids), *flags, "--json").stdout)
    found = {p["name"]: p["verdict"] for p in run["properties"]}
    assert found["arm.reach.elbow_flips"] == "skip" and found["arm.reach.repeatable"] == "pass"
    assert list(found.values()).count("pass") > 50


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(rigproof, encoding):
    assert "pass" in judge(rigproof, answer(rigproof, *FINITE), *FINITE, encoding=encoding).stdout


def test_one_wrong_answer_is_found_and_its_line_named(rigproof):
    flags = ["--suite", "arm.reach.position", "--cases", "600"]
    answers = answer(rigproof, *flags)
    answers[550]["joints"]["elbow_flex_deg"] += 1
    assert "line 551 of the file" in judge(rigproof, answers, *flags, code=1).stdout


@pytest.mark.parametrize("ids", [True, False])
def test_a_failure_replays_from_the_file(rigproof, ids):
    flags = ["--suite", "arm.reach.*", "--cases", "5"]
    answers = answer(rigproof, *flags, ids=ids)
    spoilt = next(i for i, a in enumerate(answers) if "error_cm" in a)
    answers[spoilt]["error_cm"] = None
    printed = judge(rigproof, answers, *flags, code=1).stdout
    failure = printed.split("rigproof replay ")[1].split()[0]
    assert f"line {spoilt + 1} of the file" in rigproof("replay", failure, code=1).stdout


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("spoil", [
    lambda a: a[:-1], lambda a: a + a[-1:], lambda a: a[:1] + a[:0:-1], lambda a: a[1:],
    lambda a: a[:1], lambda a: [], lambda a: a[:3] + ["a log line"] + a[4:]])
def test_spoilt_files_are_refused(rigproof, spoil, ids):
    done = judge(rigproof, spoil(answer(rigproof, *FINITE, ids=ids)), *FINITE, code=2)
    assert "answers.jsonl" in done.stderr


def test_swapped_neighbours_are_refused(rigproof):
    answers = answer(rigproof, *FINITE)
    answers[3], answers[4] = answers[4], answers[3]
    assert "line 4" in judge(rigproof, answers, *FINITE, code=2).stderr


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("other", [["--cases", "20", "--seed", "2"], ["--cases", "21"],
                                   ["--cases", "20", "--rig", "rig.json"]])
def test_answers_to_another_sweep_are_refused(rigproof, other, ids):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    rig["limits"]["wrist_flex_deg"] = [-40, 69]
    (rigproof.folder / "rig.json").write_text(json.dumps(rig))
    done = judge(rigproof, answer(rigproof, *FINITE, ids=ids), *FINITE[:2], *other, code=2)
    assert "--seed" in done.stderr


def test_unoffered_operations_may_be_turned_down(rigproof):
    answers = [a if "reachable" in a else {"error": "unknown op"}
               for a in answer(rigproof, "--cases", "5", ids=False)]
    answers[0] = {"name": "reach-only", "ops": ["reach"]}
    assert "no blend operation" in judge(rigproof, answers, "--cases", "5", "--why-skipped").stdout


def test_two_bone_example_with_its_hello(rigproof):
    def solve(requests):
        return subprocess.run([sys.executable, ROOT / "fixtures/subjects/two_bone.py"], check=True,
                              input=requests, capture_output=True, text=True).stdout

    def answers(*flags):
        rigproof("arm", "cases", "-o", "cases.jsonl", "--cases", "20", *flags)
        lines = solve((rigproof.folder / "cases.jsonl").read_text()).splitlines()
        return [json.loads(line) for line in lines]

    unfit = answers()
    assert "--hello" in judge(rigproof, unfit, "--cases", "20", code=2).stderr
    done = judge(rigproof, answers("--hello", json.dumps(unfit[0])), "--cases", "20")
    assert "two-bone-python" in done.stdout


def test_cases_refuses_to_write_nothing(rigproof):
    assert "-o" in rigproof.refuses("arm", "cases")
    for suite in "arm.nothing", "skin.*", "arm.reach.elbow_flips":
        rigproof.refuses("arm", "cases", "-o", "cases.jsonl", "--suite", suite)
    assert not (rigproof.folder / "cases.jsonl").exists()


def test_no_curves_are_drawn_from_requests_that_the_file_lacks(rigproof):
    def plots():
        with contextlib.closing(sqlite3.connect(rigproof.folder / "reports/rigproof.db")) as db:
            return db.execute("SELECT count(*) FROM attachments").fetchone()[0]

    flags = ["--suite", "arm.blend.frame_rates"]
    judge(rigproof, answer(rigproof, *flags), *flags)
    assert plots() == 0
    rigproof("run", *flags)
    assert plots() == 1
