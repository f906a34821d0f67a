"""The installed product, far from the checkout. Its dependencies are this environment's."""

import html
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from zipfile import ZipFile

import httpx
import pytest

from tests.install.processes import ROOT, do_the_main_job, environment, running
from tests.support.gitrepo import GitRepo


def files_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files
        if "__pycache__" not in path.parts
    }


def committed_copy(folder):
    for name in ("app", "migrations"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    GitRepo(folder).commit("Start")
    return folder


def files_in_wheel(source, folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=source, check=True, capture_output=True)
    [path] = folder.glob("*.whl")
    with ZipFile(path) as wheel:
        # The installer adds its own files to the record.
        return {name: wheel.read(name) for name in wheel.namelist() if not name.endswith("/RECORD")}


def set_up(link, organisation):
    review = httpx.get(link.replace("?", f"/review?organisation={organisation}&"), timeout=60).text
    action, manifest = (
        html.unescape(re.search(f'{k}="(.*?)"', review)[1]) for k in ("action", "value")
    )
    # The last redirect can arrive in the instant when the service starts again with its App.
    with suppress(httpx.ReadError, httpx.RemoteProtocolError):
        httpx.post(action, data={"manifest": manifest}, follow_redirects=True, timeout=60)


@pytest.mark.full
def test_a_wheel_and_a_git_address_install_the_same_files_which_do_the_main_job(
    bare_world, tmp_path
):
    world = bare_world
    home, source = tmp_path / "venv", committed_copy(tmp_path / "source")
    venv.create(home, symlinks=True)
    [site] = home.glob("lib/*/site-packages")
    # A plain path: Python reads no .pth file there, so the editable checkout stays unseen.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    env = environment(world, tmp_path)
    env.pop("PYTHONPATH", None)
    install = [home / "bin/python", "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    install += ["--no-index", "--no-deps", "--no-build-isolation", "--no-compile", "-I"]
    subprocess.run([*install, f"git+{source.as_uri()}"], env=env, cwd=tmp_path, check=True)
    migrations = {f"store/migrations/{k}": v for k, v in files_in(source / "migrations").items()}
    assert files_in(site / "backline") == files_in(source / "app/backline") | migrations

    installed, wheel = files_in(site), files_in_wheel(source, tmp_path)
    assert [name for name in wheel if wheel[name] != installed.get(name)] == []
    only_installed = {name.rpartition("/")[2] for name in installed.keys() - wheel.keys()}
    assert only_installed <= {
        "dependencies.pth",
        "RECORD",
        "INSTALLER",
        "REQUESTED",
        "direct_url.json",
    }

    with running([home / "bin/backline", "serve", "--port", "0"], env, tmp_path / "log") as serve:
        set_up(serve.setup_link, "acme")
        do_the_main_job(world, serve.url)
        assert httpx.get(f"{serve.url}/static/style.css").status_code == 200
