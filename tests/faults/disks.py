"""Ways to fill the disk under a process. Both need Linux."""

import os
import shutil
import subprocess
from contextlib import contextmanager, suppress

MEGABYTES = 128


class SmallDisk:
    """The data folder is a file system of its own, and writes to it really get ENOSPC."""

    name = "ENOSPC on a tmpfs"

    def fill(self, process, spare_bytes):
        folder = process.settings["data_dir"]
        # Running out of space in the middle of a write is the point, so some may be left.
        with (folder / "ballast").open("wb") as ballast, suppress(OSError):
            os.posix_fallocate(ballast.fileno(), 0, shutil.disk_usage(folder).free - spare_bytes)

    def empty(self, process):
        (process.settings["data_dir"] / "ballast").unlink(missing_ok=True)


class SizeLimit:
    name = "a limit on file size"

    def fill(self, process, _spare_bytes):
        process.set_disk_full(True)

    def empty(self, process):
        process.set_disk_full(False)


@contextmanager
def fillable(folders):
    """Small disks where we may mount them. What they held is left in their place."""
    mounted = []
    try:
        for folder in folders:
            folder.mkdir()
            if _mount(folder):
                mounted.append(folder)
        yield SmallDisk() if len(mounted) == len(folders) else SizeLimit()
    finally:
        for folder in mounted:
            _unmount(folder)


def _mount(folder):
    command = ["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", folder]
    return shutil.which("mount") and subprocess.run(command, capture_output=True).returncode == 0


def _unmount(folder):
    copy = folder.with_suffix(".copy")
    try:
        with suppress(shutil.Error):
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("ballast"))
    finally:
        # Lazily, because a git may have outlived the process that was killed.
        subprocess.run(["umount", "--lazy", folder], check=True)
    copy.rename(folder)
