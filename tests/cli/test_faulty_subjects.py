"""The default budget blames each faulty subject for its own mistake, and passes the sound ones."""
import re

import pytest
from conftest import ALL_SEEDS, PROGRAM, ROOT

LIBRARY = PROGRAM.parent / "subjects/faulty.so"
TABLE = (ROOT / "fixtures/faulty/subjects.def").read_text()
SOUND = re.findall(r"^SOUND\((\w+), (\w+)\)$", TABLE, re.M)
FAULTY = {name.lower(): (solver, catcher, mistake) for name, solver, catcher, mistake in
          re.findall(r'^FAULTY\((\w+), (\w+), "(.+?)", "(.+)"\)$', TABLE, re.M)}
SEEDS = range(1, 11 if ALL_SEEDS else 2)
REGIONS = range(0, 30, 1 if ALL_SEEDS else 7)
# These have the ways of game code. The others copy the built-in core, and are run as strict.
GAME_SOLVERS = {"skeleton", "softener", "crossfader"}
SOLVER_OF = {name.lower(): row[0] for name, *row in (*SOUND, *((n, *r) for n, r in FAULTY.items()))}
# Mistakes that no player would see, or that differ only from a habit of the core.
ONLY_IF_STRICT = set("""
    never_straight stale_cache limit_loses_sign trades_position trades_far_position
    quaternion_length linear retarget_fixed_time retarget_at_once float_socket""".split())
# Where a mistake's own property is only for strict subjects, this one sees it.
WITHOUT_STRICT = {"long_way": "arm.blend.short_way_round",
                  "retarget_too_late": "arm.blend.retarget_arrives"}
# Every other subject must fail on a measure, which has no message.
MESSAGES = {"crashes": "crashed", "hangs": "hung", "equal_ends": ".*not a finite number",
            "zero_duration": ".*not a finite number", "range_unshifted": ".*as unreachable"}


def run(rigproof, name, suite, *args, seed=1, region=0, strict=True):
    """Each run has its own database, so no failure is remembered from another. The bare PATH
    hides gnuplot, whose plots would take most of the time."""
    rigproof.env.update(FAULTY_SUBJECT=name, FAULTY_REGION=str(region), PATH=str(PROGRAM.parent))
    if strict and SOLVER_OF[name.lower()] not in GAME_SOLVERS:
        args += "--strict",
    return rigproof.json("run", "--subject", LIBRARY, "--suite", suite, "--seed", seed, "--jobs", 1,
                         "--db", f"{name}-{seed}-{region}.db", *args, code=None)


def blame(rigproof, name, **options):
    """The result of the property that describes the subject's mistake."""
    catcher = FAULTY[name][1]
    timeout = ["--timeout", 0.5] if name == "hangs" else []
    report = run(rigproof, name, catcher, *timeout, **options)
    result, = (result for result in report["properties"] if result["name"] == catcher)
    assert report["verdict"] == result["verdict"]
    if result["verdict"] == "fail" and result["unit"] != "share of cases":
        simplest = result["simplest_case"]
        assert simplest["reproduces"]
        assert re.match(MESSAGES.get(name, "$"), simplest["message"] or ""), "the wrong reason"
    return result


def test_every_row_is_read_and_has_a_control():
    assert len(FAULTY) == TABLE.count("\nFAULTY(") >= 22
    assert {solver for solver, _, _ in FAULTY.values()} == {solver for _, solver in SOUND}


@pytest.mark.parametrize("name, solver", SOUND)
def test_sound_subject_passes_what_catches_its_faulty_twins(rigproof, name, solver):
    report = run(rigproof, name, "arm.*")
    passed = {result["name"] for result in report["properties"] if result["verdict"] == "pass"}
    assert report["verdict"] == "pass"
    assert {catcher for twin, catcher, _ in FAULTY.values() if twin == solver} <= passed


@pytest.mark.parametrize("name", FAULTY)
def test_faulty_subject_is_caught_on_every_seed(rigproof, name):
    assert [seed for seed in SEEDS if blame(rigproof, name, seed=seed)["verdict"] != "fail"] == []


@pytest.mark.parametrize("name", [name for name, row in FAULTY.items()
                                  if row[0] not in GAME_SOLVERS and name not in ONLY_IF_STRICT])
def test_a_mistake_that_shows_is_caught_without_strict(rigproof, name):
    catcher = WITHOUT_STRICT.get(name, FAULTY[name][1])
    timeout = ["--timeout", 0.5] if name == "hangs" else []
    assert run(rigproof, name, catcher, *timeout, strict=False)["verdict"] == "fail"


@pytest.mark.parametrize("name", ["bad_region", "bad_elbow_region", "bad_fingertip_region"])
def test_small_region_is_found_wherever_it_is(rigproof, name):
    assert [region for region in REGIONS
            if blame(rigproof, name, region=region)["verdict"] != "fail"] == []


@pytest.mark.parametrize("name", ["wrong_roll", "long_way", "stale_cache", "bad_region"])
def test_simplest_input_is_round(rigproof, name):
    simplest = blame(rigproof, name)["simplest_case"]
    numbers = [value for value in simplest["input"].values() if not isinstance(value, str)]
    assert any(numbers) and numbers == [float(f"{value:.2g}") for value in numbers]
    assert "request: " in simplest["explanation"] and "answer: " in simplest["explanation"]
