"""Each command that uses the database, while another program holds a lock on it."""
import errno
import fcntl
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from conftest import PROGRAM, ROOT

RUN = "run --suite selftest.expect --jobs 1 --cases 40"
# Each with its exit code when nothing is in its way.
WRITERS = {f"{RUN} --db held.db": 1, "merge held.db other.db": 0, "prune --keep 0 --db held.db": 0}
READERS = {"report --db held.db": 0, "history --db held.db": 0, "replay 1 --db held.db": 1,
           "gate --db held.db": 1, "gate --db other.db --baseline-db held.db": 1,
           "merge new.db held.db": 0}
LOCKS = {"shared": "BEGIN; SELECT * FROM runs", "reserved": "BEGIN IMMEDIATE",
         "exclusive": "BEGIN EXCLUSIVE"}
PENDING_BYTE = 0x40000000
WAITING = "rigproof: held.db: is locked by another program; waiting up to 10 minutes\n"


@pytest.fixture(scope="module")
def shim(tmp_path_factory):
    library = tmp_path_factory.mktemp("shim") / "shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", ROOT / "tests/cli/lock_shim.c", "-o", library],
                   check=True)
    return library


@pytest.fixture(autouse=True)
def databases(rigproof):
    rigproof.env["PATH"] = str(rigproof.folder)
    for name in "held.db", "other.db":
        rigproof(*RUN.split(), "--db", name, code=1)


@pytest.fixture
def hurried(rigproof, databases, shim):
    options = rigproof.env.get("ASAN_OPTIONS", "")
    rigproof.env.update(LD_PRELOAD=str(shim), ASAN_OPTIONS=f"{options}:verify_asan_link_order=0")
    return rigproof


@contextmanager
def holding(path, lock):
    if lock == "pending":
        with open(path, "r+b") as file:
            fcntl.lockf(file, fcntl.LOCK_EX, 1, PENDING_BYTE)
            yield
        return
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        for statement in LOCKS[lock].split(";"):
            database.execute(statement).fetchall()
        yield


@pytest.mark.parametrize("lock", [*LOCKS, "pending"])
def test_a_lock_that_never_clears_decides_nothing(hurried, tmp_path, lock):
    before = (tmp_path / "held.db").read_bytes()
    with holding(tmp_path / "held.db", lock):
        for command, code in (WRITERS | READERS).items():
            blocked = command in WRITERS or lock in ("pending", "exclusive")
            said = hurried(*command.split(), code=3 if blocked else code).stderr
            assert said.count(WAITING) == said.count("held.db: is still locked") == blocked, command
    assert (tmp_path / "held.db").read_bytes() == before


def test_a_large_write_waits_only_once(hurried, tmp_path):
    """Its pages outgrow SQLite's cache, which asks for the lock again at every row."""
    hurried("run", "--suite", "selftest.expect", "--cases", 200000, "--keep", "all",
            "--db", "other.db", code=1)
    with holding(tmp_path / "held.db", "shared"):
        said = hurried("merge", "held.db", "other.db", code=3).stderr
    assert said.count(WAITING) == 1 and said.count("(a pause)") <= 60 + 1


@pytest.mark.parametrize("command, code", [(f"{RUN} --db held.db", 1), ("history --db held.db", 0)])
def test_a_command_says_that_it_waits_and_then_goes_on(rigproof, tmp_path, command, code):
    with holding(tmp_path / "held.db", "exclusive"):
        process = subprocess.Popen([PROGRAM, *command.split()], cwd=tmp_path, env=rigproof.env,
                                   stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        first = process.stderr.readline()
    rest = process.communicate()[1]
    assert (first, process.returncode) == (WAITING, code) and "locked" not in rest


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.EPERM],
                         ids=errno.errorcode.get)
def test_a_file_system_without_locks_is_named(hurried, number):
    hurried.env["LOCK_ERRNO"] = str(number)
    for command in f"{RUN} --db held.db", "merge new.db held.db":
        said = hurried(*command.split(), code=3).stderr
        assert "held.db: its file system refuses locks" in said and "waiting" not in said
