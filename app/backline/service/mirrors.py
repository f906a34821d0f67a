"""This machine's cache of mirrors. Everything in it can be fetched again."""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from sqlalchemy import select

from backline.git.mirror import Mirror
from backline.paths import UPSTREAM_CLONES
from backline.service.context import Context
from backline.settings import Settings
from backline.store.tables.core import RepositoryRow, RepositoryState

log = logging.getLogger(__name__)

MEGABYTE = 1024 * 1024
# Left free for the database and for the next fetch, whatever the cache's limit.
RESERVE_BYTES = 256 * MEGABYTE
FULL_BYTES = MEGABYTE


def mirror_folder(settings: Settings, repository_id: int) -> Path:
    return settings.data_dir / "mirrors" / f"repository{repository_id:+}.git"


def trim_cache(context: Context) -> None:
    """Delete the mirrors of removed repositories, then the least recently used until all fit."""
    settings = context.settings
    with context.database.read() as session:
        ids = select(RepositoryRow.id).where(RepositoryRow.state != RepositoryState.REMOVED)
        wanted = {mirror_folder(settings, each) for each in session.scalars(ids)}
    for folder in set(settings.data_dir.glob("mirrors/*.git")) - wanted:
        Mirror(folder).evict()
    make_room(settings)


def is_out_of_space(settings: Settings) -> bool:
    try:
        return shutil.disk_usage(settings.data_dir).free < FULL_BYTES
    except OSError:
        # The folder is gone, which the error in hand will show.
        return False


def make_room(settings: Settings) -> None:
    """Needs no database, which a full disk may keep from opening."""
    kept = [Mirror(folder) for folder in settings.data_dir.glob("mirrors/*.git")]
    kept += map(Mirror, settings.data_dir.glob(f"{UPSTREAM_CLONES}/*.git"))
    sizes = {mirror: _size(mirror.git_dir) for mirror in kept}
    excess = max(
        sum(sizes.values()) - settings.mirror_cache_megabytes * MEGABYTE,
        RESERVE_BYTES - shutil.disk_usage(settings.data_dir).free,
    )
    for mirror in sorted(kept, key=Mirror.last_used):
        if excess > 0 and mirror.evict():
            log.info("evicted %s (%d MB)", mirror.git_dir.name, sizes[mirror] // MEGABYTE)
            excess -= sizes[mirror]


def repair(context: Context, repository_id: int | None) -> None:
    """Empty whatever is damaged of the mirrors that a job for this repository reads."""
    folder = repository_id and mirror_folder(context.settings, repository_id)
    if folder and folder.exists() and Mirror(folder).repair():
        log.warning("%s was damaged and will be fetched afresh", folder.name)
    else:
        context.registries.repair()


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += Path(parent, name).stat().st_blocks * 512
    return total
