"""`rigproof bench`. No test turns on a real time: verdicts come from a worker that invents it."""
import json
import os
import sqlite3
import sys

import pytest
from conftest import PROGRAM, ROOT

SUBJECTS = PROGRAM.parent / "subjects"
TWO_BONE = SUBJECTS / "two_bone.so"
QUICK = ("--budget", 0)

# Version 1 of the protocol, as docs/benchmarks.md gives it. Every later build must pair with this.
WORKER = """
import json, sys
for line in sys.stdin:
    request, answer = json.loads(line), {}
    if request["op"] == "hello":
        answer = {"version": 1, **HELLO}
    elif request["op"] == "time":
        total = request["passes"] * NS
        answer = {"iterations": request["passes"], "wall_ns": total, "cpu_ns": total,
                  "counted_ns": total, "calibration_ns": 1}
    print(json.dumps(answer), flush=True)
"""

SOLVER = """
import json, sys
for count, line in enumerate(sys.stdin):
    request = json.loads(line)
    if request["op"] == "hello":
        answer = {"name": "cheat", "ops": ["reach"], "effectors": ["pivot"]}
    else:
        answer = {"elbow_cm": [0, 0, 0], "hand_cm": request["target_cm"]}
    print(json.dumps(answer), flush=True)
"""


def rows(rigproof, query):
    with sqlite3.connect(rigproof.folder / "reports/rigproof.db") as db:
        return db.execute(query).fetchall()


def ask_worker(rigproof, *requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    return [json.loads(line) for line in rigproof("bench-worker", input=lines).stdout.splitlines()]


def hello(benchmark, **setup):
    return {"op": "hello", "version": 1, "benchmark": benchmark, "setup": setup}


def made_up_build(rigproof, ns, **answer):
    answer = answer or {"workload": ask_worker(rigproof, hello("bench.arm.blend"))[0]["workload"]}
    path = rigproof.folder / "other"
    path.write_text(f"#!{sys.executable} -S\nNS, HELLO = {ns}, {answer}\n{WORKER}")
    path.chmod(0o755)
    return "other"


def only(result):
    (benchmark,) = result["benchmarks"]
    return benchmark


def test_every_listed_benchmark_runs_and_checks_its_answers(rigproof):
    listed = rigproof.json("list", "bench")["benchmarks"]
    assert len(listed) == 14 and all(row["claim"] for row in listed)
    for row in listed:
        check = {"op": "check"}
        opened, timed, right, stale = ask_worker(
            rigproof, hello(row["name"], later_key=1), {"op": "time", "passes": 2}, check, check)
        assert opened["workload"] and timed["iterations"] % 2 == 0 and right == {}, row
        assert 0 < timed["counted_ns"] <= timed["wall_ns"] and timed["calibration_ns"] > 0
        assert "fail" in stale or row["name"] == "bench.skin.skinning", row


def test_a_left_arm_with_its_fingertip_off_the_axis_answers_rightly(rigproof):
    rig = json.loads((ROOT / "fixtures/rigs/default.json").read_text())
    rig["side"] = "left"
    rig["effectors_cm"]["fingertip"][1] = 1
    (rigproof.folder / "left.json").write_text(json.dumps(rig))
    result = rigproof.json("bench", "reach.exact", "arm.jack", "--rig", "left.json", *QUICK)
    assert [row["verdict"] for row in result["benchmarks"]] == ["timed", "timed"]


def test_a_worker_answers_bad_requests_and_goes_on(rigproof):
    answers = ask_worker(rigproof, {"op": "time", "passes": 1}, {"op": "later"}, [],
                         {"op": "hello", "version": 7, "benchmark": "bench.later"})
    assert all("fail" in answer for answer in answers[:3])
    assert answers[3] == {"version": 1, "skip": "the build has no such benchmark"}


def test_a_bench_is_a_run_that_keeps_every_sample(rigproof):
    result = rigproof.json("bench", "arm.blend", "--label", "main", "--google-json", "g.json",
                           *QUICK)
    benchmark = only(result)
    assert (benchmark["verdict"], benchmark["processes"]) == ("timed", 6)
    assert "ratio" not in benchmark
    assert rows(rigproof, "SELECT kind, label, verdict FROM v_runs") == [("bench", "main", "pass")]
    times = [ns for (ns,) in rows(rigproof, "SELECT ns_per_op FROM v_benchmark_samples ORDER BY 1")]
    middle = len(times) // 2
    assert benchmark["ns_per_op"] == pytest.approx((times[middle - 1] + times[middle]) / 2)

    google = json.loads((rigproof.folder / "g.json").read_text())
    (row,) = google["benchmarks"]
    assert google["context"]["json_schema_version"] == 1
    assert list(row) == ["name", "family_index", "per_family_instance_index", "run_name",
                         "run_type", "repetitions", "repetition_index", "threads", "iterations",
                         "real_time", "cpu_time", "time_unit"]
    assert (row["name"], row["run_type"], row["time_unit"]) == \
        ("bench.arm.blend", "iteration", "ns")
    assert row["real_time"] == benchmark["ns_per_op"] and row["cpu_time"] > 0
    assert [(row["iterations"],)] == \
        rows(rigproof, "SELECT sum(iterations) FROM v_benchmark_samples")

    assert rigproof.json("report", "main")["benchmarks"] == result["benchmarks"]
    assert "bench.arm.blend" in rigproof("report", "main").stdout
    assert "bench.arm.blend" in (rigproof.folder / "reports/index.html").read_text()
    assert rigproof.json("history")["runs"][0]["kind"] == "bench"


def test_pairs_are_interleaved_and_each_side_leads_as_often(rigproof):
    result = rigproof.json("bench", "--subject", TWO_BONE, "--against", TWO_BONE, *QUICK, code=None)
    verdicts = {row["name"]: row["verdict"] for row in result["benchmarks"]}
    assert verdicts["bench.reach.exact"] == "skip" and "bench.skin.load" not in verdicts
    samples = rows(rigproof, "SELECT process, round, side FROM v_benchmark_samples "
                             "WHERE benchmark = 'bench.reach.far' ORDER BY number")
    assert {process for process, _, _ in samples} == set(range(6))
    assert all(a[:2] == b[:2] and a[2] != b[2] for a, b in zip(samples[::2], samples[1::2]))
    leaders = [side for _, _, side in samples[::2]]
    assert leaders.count("this") == leaders.count("other")


@pytest.mark.parametrize("other_ns, verdict, code", [(1e-9, "slower", 1), (1e18, "faster", 0)])
def test_another_build_gives_the_verdict(rigproof, other_ns, verdict, code):
    other = made_up_build(rigproof, other_ns)
    benchmark = only(rigproof.json("bench", "arm.blend", "--against", other, *QUICK, code=code))
    assert benchmark["verdict"] == verdict
    assert benchmark["other_ns_per_op"] == pytest.approx(other_ns)
    assert benchmark["ratio_low"] <= benchmark["ratio"] <= benchmark["ratio_high"]


@pytest.mark.parametrize("answer, verdict, reason", [
    ({"workload": "blend 99"}, "unsure", "workloads differ"),
    ({"skip": "it is too old"}, "timed", "it is too old"),
])
def test_comparing_nothing_is_no_pass(rigproof, answer, verdict, reason):
    other = made_up_build(rigproof, 1e18, **answer)
    benchmark = only(rigproof.json("bench", "arm.blend", "--against", other, *QUICK, code=3))
    assert benchmark["verdict"] == verdict and reason in benchmark["reason"]
    assert benchmark["ns_per_op"] > 0 and "ratio" not in benchmark


def test_measuring_nothing_is_no_pass(rigproof):
    result = rigproof.json("bench", "arm.jack", "--subject", TWO_BONE, code=3)
    assert only(result)["verdict"] == "skip"


def test_losing_an_operation_fails(rigproof):
    result = rigproof.json("bench", "arm.jack", "--subject", TWO_BONE,
                           "--against-cmd", "rigproof arm serve", code=1)
    assert "the other side has it" in only(result)["reason"]


@pytest.mark.parametrize("fault, name, reason", [
    ("CONSTANT", "reach.position", "far from right"),
    ("STRETCHES", "reach.far", "far from right"),
    ("WRONG_ROLL", "reach.exact", "far from right"),
    ("DROPS_REST", "arm.forward", "far from right"),
    ("FRAME_LERP", "arm.blend", "far from right"),
    ("HANGS", "reach.far", "hung"),
])
def test_a_faulty_subject_is_not_timed(rigproof, fault, name, reason):
    timeout = ("--timeout", 2) if fault == "HANGS" else ()
    benchmark = only(rigproof.json("bench", name, "--subject", SUBJECTS / "faulty.so", *timeout,
                                   env=dict(os.environ, FAULTY_SUBJECT=fault.lower()), code=1))
    assert benchmark["verdict"] == "fail" and reason in benchmark["reason"]
    assert benchmark["ns_per_op"] is None


@pytest.mark.parametrize("ending, reason", [("", "far from right"),
                                            ("    assert count < 50\n", "without answering")])
def test_a_process_that_cheats_or_dies_fails_and_is_no_baseline(rigproof, ending, reason):
    (rigproof.folder / "cheat.py").write_text(SOLVER + ending)
    cheat = f"{sys.executable} -S cheat.py"
    ours = only(rigproof.json("bench", "reach.position", "--subject-cmd", cheat, code=1))
    assert reason in ours["reason"]
    theirs = only(rigproof.json("bench", "reach.position", "--against-cmd", cheat, *QUICK, code=3))
    assert theirs["verdict"] == "unsure" and reason in theirs["reason"]


def test_a_process_is_timed_by_the_wall_clock(rigproof):
    command = f"{sys.executable} {ROOT / 'fixtures/subjects/two_bone.py'}"
    _, timed, right = ask_worker(rigproof, hello("bench.reach.position", subject_cmd=command),
                                 {"op": "time", "passes": 1}, {"op": "check"})
    assert timed["counted_ns"] == timed["wall_ns"] and right == {}


def test_bad_input_stores_nothing(rigproof):
    (rigproof.folder / "text").write_text("no program")
    assert "did you mean 'reach.exact'" in rigproof.refuses("bench", "reach.exakt")
    assert "missing.so" in rigproof.refuses("bench", "--against", "missing.so")
    assert "is no rigproof" in rigproof.refuses("bench", "--against", "text")
    assert "only one" in rigproof.refuses("bench", "--against", "a.so", "--against-cmd", "b")
    assert "--slower-percent" in rigproof.refuses("bench", "--slower-percent", "-1")
    assert not (rigproof.folder / "reports").exists()


SHORT = """
import math, sys
sys.dont_write_bytecode = True
sys.path.insert(0, {folder!r})
import two_bone

exact = two_bone.solve
def solve(upper, lower, target):
    distance = math.hypot(*target)
    return exact(upper, lower, [c * ({span}) / distance for c in target])
two_bone.solve = solve
two_bone.HELLO.update({hello!r})
two_bone.main()
"""


@pytest.mark.parametrize("span, hello, is_timed", [
    ("distance - 1", {}, True),
    ("distance - 1", {"strict": True}, False),
    ("distance - 4", {}, False),
    ("distance - 4", {"accuracy": {"cm": 4}}, True),
    ("distance / 2", {"accuracy": {"cm": 100}}, False),
    ("min(distance, 42)", {}, False),
    ("min(distance, 42)", {"soft_from": 0.7}, True),
])
def test_a_solver_that_stops_short_is_timed_unless_it_is_plainly_wrong(rigproof, span, hello,
                                                                       is_timed):
    (rigproof.folder / "s.py").write_text(
        SHORT.format(folder=str(ROOT / "fixtures/subjects"), span=span, hello=hello))
    hello = {"op": "hello", "version": 1, "benchmark": "bench.reach.position",
             "setup": {"subject_cmd": f"{sys.executable} -S s.py"}}
    requests = hello, {"op": "time", "passes": 1}, {"op": "check"}
    *_, checked = rigproof("bench-worker", input="\n".join(map(json.dumps, requests))).stdout.split(
        "\n")[:-1]
    assert json.loads(checked) == {} if is_timed else "far from right" in checked
