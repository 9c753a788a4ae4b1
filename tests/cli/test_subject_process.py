"""--subject-cmd and `arm serve`: the protocol in both directions, and solvers that misbehave."""
import json
import math
import os
import random
import shlex
import shutil
import signal
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from conftest import PROGRAM, ROOT

TWO_BONE = ROOT / "fixtures/subjects/two_bone.py"
J = {"shoulder_yaw_deg": 20, "shoulder_pitch_deg": -35, "shoulder_roll_deg": 10,
     "elbow_flex_deg": 80, "wrist_roll_deg": 30, "wrist_flex_deg": 15, "rod_slide_cm": 0,
     "finger_curl": [0, 0, 0, 0, 0]}

# Passes requests to the built-in core. `change` may alter `answer`; `n` counts the requests.
PROXY = """
import json, os, subprocess, sys, time
core = subprocess.Popen(["rigproof", "arm", "serve"], stdin=-1, stdout=-1, text=True)
for n, line in enumerate(sys.stdin):
    request = json.loads(line)
    print(line, end="", file=core.stdin, flush=True)
    answer = json.loads(core.stdout.readline())
    if n == 0:
        answer = {hello!r}
    {change}
    print(json.dumps(answer), end={end!r}, flush=True)
"""


def proxy(rigproof, change="pass", end="\n", **hello):
    hello = {"name": "my-solver", "ops": ["reach", "blend"], **hello}
    (rigproof.folder / "proxy.py").write_text(PROXY.format(hello=hello, change=change, end=end))
    return shlex.join([sys.executable, "proxy.py"])


def verdicts(rigproof, command, *suites, code=0):
    chosen = [word for suite in suites for word in ("--suite", suite)]
    run = rigproof.json("run", "--subject-cmd", command, "--cases", 30, *chosen, code=code)
    return {p["name"]: p["verdict"] for p in run["properties"]}


def serve(rigproof, *requests):
    lines = [r if isinstance(r, str) else json.dumps(r) for r in requests]
    return [json.loads(line) for line in
            rigproof("arm", "serve", input="\n".join(lines)).stdout.splitlines()]


def working_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.readlink(process / "cwd") == str(folder):
                found.append((process / "cmdline").read_text())
        except OSError:
            pass
    return found


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_serve_answers_the_documented_lines(rigproof):
    hello, reach, blend, forward = serve(
        rigproof, {"op": "hello", "version": 1},
        {"op": "reach", "effector": "fingertip", "target_cm": [60, -10, 15]},
        {"op": "blend", "from": J, "to": dict(J, elbow_flex_deg=0), "duration_s": 0.4,
         "steps_s": [0.1, 0.1]},
        {"op": "forward", "joints": J, "id": 7})
    assert {"reach", "blend"} <= set(hello["ops"])
    assert reach["reachable"] and not reach["limited"] and reach["error_cm"] < 1e-9
    assert blend["joints"].keys() == J.keys()
    assert blend["joints"]["elbow_flex_deg"] == pytest.approx(40)
    hand = forward["parts"][4]
    assert hand["origin_cm"] == pytest.approx([40.55151, 20.07351, 3.08236], abs=1e-5)
    assert forward["id"] == 7


def test_serve_carries_on_after_bad_lines(rigproof):
    bad = ["junk", "[1]", "{}", '{"op":"raech"}', '{"op":"reach","target_cm":[1,NaN,3]}',
           '{"op":"reach","target_cm":[1,2,3],"orientation":[0,0,0,0]}', '{"op":"hello","rig":3}',
           '{"op":"hello","version":2}', '{"op":"blend"}', "x" * (17 << 20)]
    *errors, good = serve(rigproof, *bad, '\ufeff{"op":"reach","target_cm":[50,0,0]}\r')
    assert [list(answer) for answer in errors] == [["error"]] * len(bad)
    assert "did you mean 'reach'" in errors[3]["error"] and good["reachable"]


def test_numbers_travel_exactly(rigproof):
    chance = random.Random(1)
    numbers = [chance.uniform(-1, 1) * 10 ** chance.uniform(-8, 12) for _ in range(6000)]
    numbers += [math.nextafter(10.0 ** k, to) for k in range(-6, 11) for to in (0, math.inf)]
    numbers += [0.35, -1e-5, 5e-324, 1e300, 100.0]
    answers = serve(rigproof, *({"op": "recipe", "pivot_cm": [40, 0, 0],
                                 "shoulder_shift_cm": [x, 1, 0]} for x in numbers))
    back = [answer["joints"]["shoulder_shift_cm"][0] for answer in answers]
    assert [struct.pack("d", x) for x in back] == [struct.pack("d", x) for x in numbers]


def test_the_core_passes_everything_through_the_protocol(rigproof):
    direct = {result["name"]: result["verdict"] for result in
              rigproof.json("run", "--suite", "arm.*", "--cases", 20)["properties"]}
    assert "skip" not in direct.values()
    for name, verdict in verdicts(rigproof, "rigproof arm serve", "arm.*").items():
        is_served = name in direct and not name.startswith("arm.controller.")
        assert verdict == (direct[name] if is_served else "skip") or name == "arm.subject.starts"


def test_a_bare_hello_is_held_to_everything_it_answers(rigproof):
    keep = "('name', 'ops', 'joints', 'reachable', 'limited', 'error_cm')"
    change = (f"answer = {{k: answer[k] for k in {keep} if k in answer}}; "
              "assert 'shift' not in line or n == 0")
    found = verdicts(rigproof, proxy(rigproof, change, end="\r\n"), "arm.*")
    for name in "legal", "reported_error", "limited_is_true":
        assert found[f"arm.reach.{name}"] == "pass"
    assert found["arm.reach.reported_angles"] == found["arm.blend.retarget_continues"] == "skip"
    assert "pass" in [verdict for name, verdict in found.items() if name.startswith("arm.blend")]


def test_two_bone_example(rigproof):
    found = verdicts(rigproof, shlex.join([sys.executable, str(TWO_BONE)]))
    assert found["arm.reach.position"] == found["arm.reach.bone_lengths"] == "pass"
    assert found["arm.reach.legal"] == "skip"


def test_own_lengths_are_what_is_judged(rigproof):
    command = proxy(rigproof, upper_cm=40)
    assert verdicts(rigproof, command, "arm.reach.position", code=1)["arm.reach.position"] == "fail"


@pytest.mark.skipif(not shutil.which("node"), reason="no node")
def test_node_solver(rigproof):
    (rigproof.folder / "solver.js").write_text("""
        require("readline").createInterface({input: process.stdin}).on("line", line => {
            const request = JSON.parse(line);
            console.log(JSON.stringify(request.op == "hello" ? {name: "js", ops: ["reach"]}
                                       : {elbow_cm: [30, 0, 0], hand_cm: request.target_cm}));
        });""")
    found = verdicts(rigproof, "node solver.js", "arm.reach.finite", "arm.reach.bone_lengths",
                     code=1)
    assert (found["arm.reach.finite"], found["arm.reach.bone_lengths"]) == ("pass", "fail")


@pytest.mark.parametrize("value", ["float('nan')", "-float('inf')", "None", "'NaN'"])
def test_non_finite_answers_fail_as_such(rigproof, value):
    command = proxy(rigproof, f"if n: answer['joints']['elbow_flex_deg'] = {value}")
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.finite", "--cases", 5,
                    code=1)
    assert "gave no answer" not in done.stdout and "elbow nan" in done.stdout


def fails_cleanly(rigproof, command, message):
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.position",
                    "--timeout", 1, "--cases", 50, code=1)
    assert message in " ".join(done.stdout.split())
    assert [run["verdict"] for run in rigproof.json("history")["runs"]] == ["fail"]
    assert eventually(lambda: not working_in(rigproof.folder))


@pytest.mark.parametrize("command, message", [
    ("exit 3", "exited with status 3"),
    ("./absent", "could not run it"),
    ("kill -SEGV $$", "signal 11"),
    ("setsid sleep 300 & sleep 300", "flush stdout"),
    ("printf '{}'; sleep 300", "end each answer with a newline"),
    ("yes", "logs on stderr"),
    ("yes | tr -d '\\n'", "flooded"),
    ("yes ''", "flooded"),
    ("echo Starting up; rigproof arm serve", "'Starting up'"),
    ("""read x; echo '{"level":"info"}'; sleep 300""", "is no hello"),
    ("""read x; echo '{"name":"a","ops":["raech"]}'; sleep 300""", "did you mean 'reach'"),
])
def test_failure_at_the_start(rigproof, command, message):
    fails_cleanly(rigproof, command, message)


def test_the_advice_is_the_same_whoever_speaks_first(rigproof):
    def says(n):
        return " ".join(rigproof("run", "--subject-cmd", "echo Starting up; sleep 300", "--suite",
                                 "arm.reach.position", "--db", f"{n}.db", code=1).stdout.split())

    # On a crowded machine the solver often writes before the hello is sent.
    with ThreadPoolExecutor(12) as crowd:
        for output in crowd.map(says, range(96)):
            assert "the line 'Starting up' is not" in output


@pytest.mark.parametrize("change, message", [
    ("os._exit(4)", "exited with status 4"),
    ("subprocess.Popen(['setsid', 'sleep', '300']); time.sleep(300)", "hung"),
    ("print('solving')", "logs on stderr"),
    ("sys.stdout.write(json.dumps(answer) + '\\n')", "more lines than it was asked for"),
    ("del answer['reachable']", "reachable: is missing"),
    ("answer = {'error': 'no luck'}", "no luck"),
])
def test_failure_in_the_sweep(rigproof, change, message):
    rigproof.env.pop("PYTHONUNBUFFERED", None)
    fails_cleanly(rigproof, proxy(rigproof, f"if n > 5: {change}"), message)


def test_a_solver_that_starts_only_once(rigproof):
    fails_cleanly(rigproof, "mkdir lock && rigproof arm serve", "another copy")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("when", [0, 6])
def test_nothing_outlives_rigproof(rigproof, stop, when):
    linger = "os.system('setsid sleep 300 & touch up; sleep 300')"
    command = proxy(rigproof, f"if n == {when}: {linger}")
    run = subprocess.Popen([PROGRAM, "run", "--subject-cmd", command, "--timeout", "300"],
                           cwd=rigproof.folder, env=rigproof.env,
                           preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    started = eventually((rigproof.folder / "up").exists)
    run.send_signal(stop)
    run.wait()
    assert started and eventually(lambda: not working_in(rigproof.folder))


def test_a_key_left_out_of_easy_answers_is_not_passed_over(rigproof):
    command = proxy(rigproof, 'answer.get("limited") or answer.pop("limited", None)')
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.far_shortfall", code=1)
    assert "limited: is here, but not in" in done.stdout


def test_angle_errors_left_out_of_easy_answers_are_not_passed_over(rigproof):
    command = proxy(rigproof, "answer = {key: value for key, value in answer.items() "
                    "if answer.get('limited') or not key.endswith('error_deg')}")
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.position_first",
                    "--strict", "--cases", 10, code=1)
    assert "hand_dir_error_deg: is here, but not in" in done.stdout


def test_a_traceback_is_shown_once_with_its_failure(rigproof):
    command = proxy(rigproof, "if n and request['target_cm'][0] > 20: "
                    "raise ValueError(request['target_cm'])", reports=["joints"])
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.far_*", "--suite",
                    "arm.reach.position", "--cases", 20, code=1)
    assert done.stdout.count("Traceback") == 1 and "Traceback" not in done.stderr
    assert '|   File "' in done.stdout and "saying 'ValueError: [" in done.stdout
    assert "more breakdowns" in done.stderr
    assert "Traceback" in (rigproof.folder / "reports/index.html").read_text()
    assert rigproof("replay", 1, code=1).stdout.count("Traceback") == 1


@pytest.mark.parametrize("change", [
    "if n == 0: 1 / 0",
    "if n == 9: 1 / 0",  # No case fails alone, so no failure has it.
    "if n > 2: print('Traceback', file=sys.stderr); answer = {'error': 'no luck'}",
    "if n > 2: os.write(2, b'Traceback\\n\\xff\\0\\x1b[2J'); os._exit(1)",
])
def test_every_kind_of_breakdown_shows_its_cause_once(rigproof, change):
    done = rigproof("run", "--subject-cmd", proxy(rigproof, change), "--suite",
                    "arm.reach.position", "--cases", 30, "--jobs", 1, code=1)
    assert (done.stdout + done.stderr).count("Traceback") == 1


@pytest.mark.parametrize("size", [1, 200000])
def test_ordinary_logs_are_passed_on(rigproof, size):
    command = proxy(rigproof, f"print('solving', '.' * {size}, file=sys.stderr)",
                    reports=["joints"])
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.position", "--cases", 5,
                    "--jobs", 1)
    lines = done.stderr.splitlines()
    assert len(lines) >= 7 and set(lines) == {"solving " + "." * size}


def test_the_log_of_a_case_that_hangs_is_passed_on(rigproof):
    command = proxy(rigproof, "if n > 2: print('stuck', file=sys.stderr); time.sleep(300)")
    done = rigproof("run", "--subject-cmd", command, "--suite", "arm.reach.far_shortfall",
                    "--timeout", 2, code=1)
    assert "stuck" in done.stderr
