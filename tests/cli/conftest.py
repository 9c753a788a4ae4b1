"""Fixtures for tests of the built program, which RIGPROOF names (default build/test/rigproof)."""
import json
import os
import subprocess
from pathlib import Path

import pytest

import wine

pytest.register_assert_rewrite("browser")

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RIGPROOF", ROOT / "build/test/rigproof")).resolve()
CORPUS = Path(os.environ.get("RIGPROOF_CORPUS", ROOT.parent / "shared/corpus")).resolve()
# scripts/seeds.sh sets this, to repeat the faulty subjects over every seed and region.
ALL_SEEDS = "RIGPROOF_ALL_SEEDS" in os.environ


class Rigproof:
    """Runs the program in a test's own folder, and checks the exit code unless it is None.
    A run is told with --verbose, unless `short` is set."""

    def __init__(self, folder, command=(PROGRAM,)):
        self.command = list(command)
        self.folder = folder
        self.env = dict(os.environ, PATH=f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}")

    def __call__(self, *args, code=0, short=False, **options):
        if args and args[0] in ("run", "report", "merge") and not short and "--json" not in args:
            args = (args[0], "--verbose", *args[1:])
        options.setdefault("env", self.env)
        options.setdefault("cwd", self.folder)
        done = subprocess.run([*self.command, *map(str, args)], capture_output=True,
                              encoding="utf-8", timeout=900, **options)
        assert code in (None, done.returncode), f"{done.returncode}\n{done.stdout}{done.stderr}"
        assert "Sanitizer" not in done.stderr and "runtime error:" not in done.stderr, done.stderr
        return done

    def json(self, *args, **options):
        return json.loads(self(*args, "--json", **options).stdout)

    def refuses(self, *args, **options):
        """The message of a command that must exit 2."""
        return self(*args, code=2, **options).stderr


@pytest.fixture
def rigproof(tmp_path):
    return Rigproof(tmp_path)


@pytest.fixture(scope="session")
def corpus():
    if not CORPUS.is_dir():
        pytest.skip("no corpus; set RIGPROOF_CORPUS")
    return CORPUS


@pytest.fixture(scope="session")
def wine_env(tmp_path_factory):
    if not wine.EXE:
        pytest.skip("no rigproof.exe; run scripts/test.sh --windows")
    with wine.running(tmp_path_factory.mktemp("wine")) as env:
        yield env


@pytest.fixture
def windows(wine_env, tmp_path):
    """Like `rigproof`, and in the same folder, but rigproof.exe under Wine."""
    program = Rigproof(tmp_path, ["wine", wine.EXE])
    program.env = dict(wine_env)
    return program


@pytest.fixture(scope="module")
def driver():
    import browser  # only once its asserts are registered, above
    with browser.start() as started:
        yield started


@pytest.fixture
def page(tmp_path):
    return tmp_path / "reports/index.html"
