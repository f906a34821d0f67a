"""Add a Julia installation's standard libraries to Backline's table, or correct its row.

Usage: python scripts/refresh_stdlibs.py JULIA_EXECUTABLE... [--table FILE]
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import rtoml

from backline.julia.stdlibs import TABLE_FILE
from backline.julia.version import parse_version

HEADER = """\
# Julia's standard libraries. Written by scripts/refresh_stdlibs.py, from Julia installations and,
# for the versions that were not at hand, from the figures of HistoricalStdlibVersions.jl (MIT).
#
# Each [julia."X"] lists what changed since the one before, as NAME = "VERSION: DEPENDENCIES".
# The version "julia" means Julia's own. NAME = false: gone, or now upgradable from the registry.
# Rows after newest_release are of prereleases.
"""

# Pkg is asked which libraries it holds fixed, as that differs from what lies in the folder.
ASK_JULIA = """
import Pkg, TOML
fixed = Set(string.(keys(Pkg.Types.stdlibs())))
println(VERSION)
for folder in readdir(Sys.STDLIB; join = true)
    file = joinpath(folder, "Project.toml")
    isfile(file) || continue
    project = TOML.parsefile(file)
    deps = setdiff(keys(get(project, "deps", Dict())), keys(get(project, "weakdeps", Dict())))
    println(join([project["name"], project["uuid"], project["uuid"] in fixed,
                  get(project, "version", "julia"), sort!(collect(deps))...], " "))
end
"""

Rows = dict[str, str]


def read_table(path: Path) -> tuple[str, Rows, dict[str, Rows]]:
    document = rtoml.load(path)
    table: dict[str, Rows] = {}
    current: Rows = {}
    for julia in sorted(document["julia"], key=parse_version):
        changed = current | document["julia"][julia]
        table[julia] = current = {name: row for name, row in changed.items() if row}
    return document["newest_release"], document["uuids"], table


def write_table(path: Path, newest_release: str, uuids: Rows, table: dict[str, Rows]) -> None:
    lines = [HEADER, f'newest_release = "{newest_release}"', "", "[uuids]"]
    lines += [f'{name} = "{uuids[name]}"' for name in sorted(uuids)]
    before: Rows = {}
    for julia in sorted(table, key=parse_version):
        rows = table[julia]
        lines += ["", f'[julia."{julia}"]']
        for name in sorted(rows.keys() | before.keys()):
            if rows.get(name) != before.get(name):
                lines.append(f'{name} = "{rows[name]}"' if name in rows else f"{name} = false")
        before = rows
    path.write_text("\n".join(lines) + "\n")


def format_row(version: str, deps: list[str]) -> str:
    return f"{version}: {' '.join(deps)}" if deps else version


def ask(executable: str) -> tuple[str, Rows, Rows]:
    with tempfile.TemporaryDirectory() as depot:
        output = subprocess.check_output(
            [executable, "--startup-file=no", "-e", ASK_JULIA],
            env=os.environ | {"JULIA_DEPOT_PATH": f"{depot}:", "JULIA_PKG_SERVER": ""},
            text=True,
        )
    julia, *libraries = output.splitlines()
    uuids, rows = {}, {}
    for name, uuid, is_fixed, version, *deps in map(str.split, libraries):
        uuids[name] = uuid
        if is_fixed == "true":
            rows[name] = format_row(version, deps)
    return julia, uuids, rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("executables", nargs="+")
    parser.add_argument("--table", type=Path, default=TABLE_FILE)
    arguments = parser.parse_args()
    newest_release, uuids, table = read_table(arguments.table)
    for executable in arguments.executables:
        version, names, rows = ask(executable)
        julia, _, prerelease = version.partition("-")
        if not prerelease:
            newest_release = max(newest_release, julia, key=parse_version)
        print(f"Julia {julia}: {'unchanged' if table.get(julia) == rows else 'updated'}")
        uuids |= names
        table[julia] = rows
    write_table(arguments.table, newest_release, uuids, table)


if __name__ == "__main__":
    main()
