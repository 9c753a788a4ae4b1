#!/usr/bin/env python3
"""Writes fixtures/databases/schema_N.db, where N is the program's schema version.

Every later rigproof must open that file, so once version N is released it is never written again.
"""
import argparse
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DATABASE = "reports/rigproof.db"
REACH = "run --suite arm.reach.workspace --cases 40"
# With its exit code. Between them they put a row in every table.
COMMANDS = [
    ("skin sample cross-hand -o torn.glb", 0),
    (f"{REACH} --keep all --label passing", 0),
    ("run torn.glb --suite selftest.expect --suite skin.named_poses --cases 40 --label failing "
     "--config staging.json", 1),
    ("bench arm.blend --budget 0 --label timed", 0),
    (f"{REACH} --shard 1/1 --label merged", 0),
    (f"merge {DATABASE} {DATABASE}", 0),
    (f"{REACH} --shard 2/2", 0),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/test/rigproof")
    parser.add_argument("--out", type=Path, default=ROOT / "fixtures/databases", metavar="DIR")
    args = parser.parse_args()
    if not args.program.is_file():
        parser.error(f"{args.program} is missing; build it, or give --program")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "staging.json").write_text('{"staged_poses": "staged"}')
        Path(folder, "staged").mkdir()
        Path(folder, "staged/point.json").write_text('{"bones": {"index_01_l": [0, 0, 0, 1]}}')
        for command, code in COMMANDS:
            done = subprocess.run([args.program.resolve(), *command.split()], cwd=folder,
                                  env=dict(os.environ, RIGPROOF_MACHINE="fixture"),
                                  capture_output=True, text=True, check=False)
            if done.returncode != code:
                sys.exit(f"rigproof {command} exited with {done.returncode}\n{done.stderr}")
        made = Path(folder, DATABASE)
        with closing(sqlite3.connect(made)) as database:
            # VACUUM also wipes the old folder name from free space.
            database.executescript("UPDATE runs SET folder = '.'; PRAGMA page_size = 1024; VACUUM")
            (version,) = database.execute("PRAGMA user_version").fetchone()
        if Path(folder).name.encode() in made.read_bytes():
            sys.exit("the database still names the folder in which it was made")
        args.out.mkdir(parents=True, exist_ok=True)
        print(shutil.copy(made, args.out / f"schema_{version}.db"))
    return 0


if __name__ == "__main__":
    sys.exit(main())
