#!/usr/bin/env python3
"""Writes commands.md, properties.md and config.md in docs/ from the program's own tables.

usage: scripts/reference.py PROGRAM [FOLDER]
"""
import json
import subprocess
import sys
from pathlib import Path

PROPERTIES = """# Properties

<!-- Written by scripts/reference.py. -->

Each claim is followed by its default limit, which [the config file](config.md) can change; the
lengths of `skin.*` scale with the hand. A property marked *fixed* goes through a list of cases, and
the others [draw theirs](sweeps.md#cases). `rigproof list GLOB` prints the same.
"""

FINDINGS = """Each `skin` command that judges a body lists these in its JSON, and a run
gives them as `findings[]`. Only an error fails.
"""

CONFIG = """# The config file

<!-- Written by scripts/reference.py. -->

Commands read `rigproof.json` in the current folder, or the file that `--config` names, and flags
override it. Paths start from the file's own folder. An unknown key, or a pattern that matches no
property, is an error.

```json
{
  "bodies": ["models", {"path": "models/imp.glb", "lacks": ["ring", "little"]}],
  "subject": "build/libsolver.so",
  "tolerance": {"cm": 0.05, "deg": 0.1},
  "ranges": {"wrist": {"flex_deg": [-80, 80]}}
}
```

Give at most one of `subject`, `subject_cmd` and `answers`. `limits` applies to the `skin` commands
as it does to `run`. [Skin checks](skin.md) explains `thresholds` and `ranges`, and
[Gating a release](gate.md) explains `policy` and `waivers`.

## Keys

Each has its flag and default. A dot stands for a nested object. A body's key may also stand in an
entry of `bodies`; a body takes its own entry, or else that of the nearest folder above it. The gate
stops a looser value as `looser_limit`.
"""


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout


def properties_page(program: str) -> str:
    groups: dict[str, str] = {}
    listed = json.loads(ask(program, "list", "--json"))
    for row in listed["properties"]:
        words = row["name"].split(".")
        group = ".".join(words[:2]) if words[0] == "arm" else words[0]
        limit = "a measure" if row["measure"] else f"{row['limit']:g} {row['unit']}"
        groups[group] = groups.get(group, "") + (
            f"- `{row['name']}`: {row['claim']}"
            f" ({limit}{'' if row['generated'] else '; fixed'})\n")
    groups["bench"] = "".join(f"- `{row['name']}`: {row['claim']}\n"
                              for row in listed["benchmarks"])
    codes: dict[str, str] = {}
    for rule in listed["rules"] + listed["run_rules"]:
        codes[rule["command"]] = codes.get(rule["command"], "") + (
            f"- `{rule['code']}` ({rule['severity']}): {rule['meaning']}\n")
    groups["Findings"] = FINDINGS + "".join(
        f"\n### {name}\n\n{rows}" for name, rows in codes.items())
    return PROPERTIES + "".join(f"\n## {group}\n\n{rows}" for group, rows in groups.items())


def config_page(program: str) -> str:
    _, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                   for line in ask(program, "help", "--format", "settings").splitlines())
    scopes: dict[str, str] = {}
    for key, flag, default, unit, scope, looser, meaning in rows:
        facts = ", ".join(filter(None, [flag, f"{default} {unit}".strip(),
                                        looser and f"looser if {looser}"]))
        scopes[scope] = scopes.get(scope, "") + f"- {key}{facts and f' ({facts})'}: {meaning}\n"
    return CONFIG + "".join(f"\n### For the {scope}\n\n{keys}" for scope, keys in scopes.items())


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = sys.argv[1]
    folder = Path(sys.argv[2]) if len(sys.argv) == 3 else Path(__file__).parents[1] / "docs"
    (folder / "commands.md").write_text(ask(program, "help", "--format", "markdown"), "utf-8")
    (folder / "properties.md").write_text(properties_page(program), "utf-8")
    (folder / "config.md").write_text(config_page(program), "utf-8")


if __name__ == "__main__":
    main()
