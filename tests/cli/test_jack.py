"""The jack-in as an operation of outside subjects, and on other rigs."""
import json
import subprocess

import pytest
from conftest import PROGRAM, ROOT

ZERO = dict.fromkeys(["shoulder_yaw_deg", "shoulder_pitch_deg", "shoulder_roll_deg",
                      "elbow_flex_deg", "wrist_roll_deg", "wrist_flex_deg"], 0)
REQUEST = {"op": "jack", "from": ZERO, "home": ZERO, "socket_cm": [150, 0, 0],
           "orientation": [0, 0, 0, 1], "time_s": 2}
SUITE = ["--suite", "arm.jack.*", "--cases", 100]


def serve(lines):
    return subprocess.run([PROGRAM, "arm", "serve"], input=lines, text=True, check=True,
                          capture_output=True).stdout


def verdicts(run):
    return {p["name"]: p["verdict"] for p in run["properties"]}


def test_serve_reports_the_shortfall_of_a_far_port():
    answer = json.loads(serve(json.dumps(REQUEST) + "\n"))
    assert (answer["phase"], answer["reachable"]) == ("feed", False)
    assert answer["error_cm"] == pytest.approx(71.36, abs=1e-9)


@pytest.mark.parametrize("key, value", [("orientation", [0, 0, 0, 0]), ("standoff_cm", -1),
                                        ("time_s", "soon"), ("home", 3), ("side", "both")])
def test_serve_names_the_bad_field(key, value):
    assert key in json.loads(serve(json.dumps({**REQUEST, key: value}) + "\n"))["error"]


def test_answers_in_a_file_are_judged(rigproof, tmp_path):
    rigproof("arm", "cases", "-o", "cases.jsonl", *SUITE)
    answers = serve((tmp_path / "cases.jsonl").read_text())
    (tmp_path / "answers.jsonl").write_text(answers)
    found = verdicts(rigproof.json("run", "--answers", "answers.jsonl", *SUITE))
    assert set(found.values()) == {"pass"} and len(found) >= 17

    (tmp_path / "answers.jsonl").write_text(answers.replace('"withdraw"', '"lower"'))
    found = verdicts(rigproof.json("run", "--answers", "answers.jsonl", *SUITE, code=1))
    assert [name for name in found if found[name] != "pass"] == ["arm.jack.phases"]


def test_every_property_has_a_faulty_subject(rigproof):
    table = (ROOT / "fixtures/faulty/subjects.def").read_text()
    assert [name for name in verdicts(rigproof.json("run", *SUITE))
            if f'"{name}"' not in table] == []
