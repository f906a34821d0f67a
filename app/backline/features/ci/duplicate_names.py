"""Actions jobs that their names do not identify. No I/O here."""

import math
from collections.abc import Sequence

from backline.github.checks import CheckRun


def placed(jobs: Sequence[CheckRun], attempts: int) -> list[tuple[CheckRun, int]]:
    """For one run's jobs of one name, oldest first: the same number for a job and its reruns.

    A matrix whose name leaves an axis out has several. Taken for reruns of each other, one that
    passes would hide one that fails.
    """
    found = list(zip(jobs, _places(jobs, attempts), strict=True))
    # Two jobs often share a name so that one is skipped whenever the other runs. Whichever ran
    # must have the same number on every commit, or it could not be compared with the base's.
    ran = sorted({place for job, place in found if job.conclusion != "skipped"}) or [0]
    return [(job, ran.index(place)) for job, place in found if place in ran]


def _places(jobs: Sequence[CheckRun], attempts: int) -> list[int]:
    width = max(math.ceil(len(jobs) / attempts), _most_at_once(jobs))
    holders = list(jobs[:width])
    found = {job.id: place for place, job in enumerate(holders)}
    for start in range(width, len(jobs), width):
        earlier = list(map(_times, holders))
        free = sorted(range(width), key=lambda place: holders[place].conclusion == "success")
        # Those that a rerun only copied keep their places.
        for job in sorted(jobs[start : start + width], key=lambda j: _times(j) not in earlier):
            place = next((each for each in free if earlier[each] == _times(job)), free[0])
            free.remove(place)
            holders[place], found[job.id] = job, place
    return [found[job.id] for job in jobs]


def is_expansion(name: str, of: str) -> bool:
    """A job that is cancelled before its matrix is expanded keeps the name as it was written."""
    start, is_template, _ = of.partition("${{")
    if is_template:
        return name != of and name.startswith(start) and name.endswith(of.rpartition("}}")[2])
    return name.startswith((f"{of} (", f"{of} / "))


def _times(job: CheckRun) -> tuple[object, ...]:
    return job.started_at, job.completed_at, job.conclusion


def _most_at_once(jobs: Sequence[CheckRun]) -> int:
    spans = {(j.started_at, j.completed_at) for j in jobs if j.started_at and j.completed_at}
    return max((sum(a <= start < b for a, b in spans) for start, _ in spans), default=1)
