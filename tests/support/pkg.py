"""Julia's own Pkg as the judge, through the recorded data's oracle script."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

from tests.support.shared import program, shared


def ask_pkg(registry, cases, julia=None):
    depot = Path(tempfile.gettempdir(), "backline-julia-depot")
    oracle = [shared("julia/oracle.jl"), registry, shared("julia/stdlibs.json")]
    done = subprocess.run(
        [julia or program("julia"), "--startup-file=no", *oracle],
        input="".join(json.dumps(case) + "\n" for case in cases),
        env=os.environ | {"JULIA_DEPOT_PATH": f"{depot}:", "JULIA_PKG_SERVER": ""},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return [json.loads(row) for row in done.stdout.splitlines()]
