"""The Makefile's install, with the pip that this Python ships and made-up packages."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import requires
from zipfile import ZipFile

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.install.processes import ROOT

BACKEND = """
import shutil

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    return shutil.copy("wheels/project-1-py3-none-any.whl", wheel_directory).rpartition("/")[2]
"""
PROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def build_wheel(folder, name, metadata="", version=1):
    """Returns its line in a lock."""
    path, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    with ZipFile(path, "w") as wheel:
        wheel.writestr(f"{name}.py", "")
        head = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        wheel.writestr(f"{info}/METADATA", head + metadata)
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{info}/RECORD", "")
    return f"{name}=={version} --hash=sha256:{hashlib.sha256(path.read_bytes()).hexdigest()}\n"


@pytest.mark.full
def test_pip_installs_a_lock_in_which_one_package_wants_anothers_extra(tmp_path):
    for folder in ("wheels", "app"):
        (tmp_path / folder).mkdir()
    wheels = tmp_path / "wheels"
    lock = build_wheel(wheels, "client", "Requires-Dist: cache[disk]>=1\n")
    lock += build_wheel(wheels, "cache", "Provides-Extra: disk\n")
    # Left to resolve, an older pip reaches for this one, and then refuses it as unpinned.
    build_wheel(wheels, "cache", "Provides-Extra: disk\n", version=2)
    build_wheel(wheels, "project")
    (tmp_path / "requirements.lock").write_text(lock)
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "backend.py").write_text(BACKEND)
    shutil.copy(ROOT / "Makefile", tmp_path)
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels), "PIP_CONFIG_FILE": os.devnull}

    done = subprocess.run(
        ["make", "install", "UV=", f"PYTHON={sys.executable}"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]} | offline,
        capture_output=True,
        text=True,
    )

    assert done.returncode == 0, done.stderr
    assert "Installing Backline and the 2 packages of requirements.lock with pip" in done.stdout
    imports = [tmp_path / ".venv/bin/python", "-c", "import cache, client, project"]
    assert subprocess.run(imports).returncode == 0


def test_the_lock_holds_every_dependency_since_nothing_is_resolved_when_installing():
    locked = dict(re.findall(r"^([\w-]+)==(\S+)", (ROOT / "requirements.lock").read_text(), re.M))
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    direct = project["dependencies"] + project["optional-dependencies"]["build"]
    wanted, seen = list(map(Requirement, direct)), set()
    while wanted:
        requirement = wanted.pop()
        if requirement in seen:
            continue
        seen.add(requirement)
        version = locked[canonicalize_name(requirement.name)]
        assert requirement.specifier.contains(version, prereleases=True), requirement
        for extra in ("", *requirement.extras):
            inner = map(Requirement, requires(requirement.name) or ())
            wanted += [
                each for each in inner if not each.marker or each.marker.evaluate({"extra": extra})
            ]
