"""What a rollout is worked out from: the upstream's version, and the served packages and lines."""

from collections.abc import Iterable, Sequence

from sqlalchemy import select

from backline.features.compat.pending import load_pending, with_pending
from backline.julia.project import Project, parse_project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.target import Target
from backline.julia.version import parse_version
from backline.planning.compat.findings import Want
from backline.planning.compat.impact import Stage, Upcoming, find_version
from backline.planning.compat.rollout import ActiveLine, Organisation
from backline.service.context import Context
from backline.store.base import Json
from backline.store.tables.compat import LineRow
from backline.store.tables.core import RepositoryRow


def load_version(
    context: Context,
    catalog: Catalog,
    package: Package,
    target: Target,
    projects: Sequence[Project],
) -> Upcoming:
    """The version that `target` means: registered if it can be, else pending, else planned."""
    is_registered = any(map(target.allowed.admits, package.releases))
    upcoming = find_version(catalog, package, target, () if is_registered else projects)
    if upcoming.stage is Stage.PLANNED:
        pending = {
            parse_version(p.version): p for p in load_pending(context, catalog, [package.uuid])
        }
        if version := max(filter(target.allowed.admits, pending), default=None):
            want = Want(package.uuid, package.name, version)
            return Upcoming(with_pending(catalog, [pending[version]]), want, Stage.PENDING)
    return upcoming


def load_organisation(context: Context) -> Organisation:
    # Where a package is in two repositories, the later row wins: the public and older one.
    order = (RepositoryRow.private.desc(), RepositoryRow.id.desc())
    served = context.served().order_by(*order)
    with context.database.read() as session:
        repositories = session.scalars(served).all()
        ids = served.with_only_columns(RepositoryRow.id).order_by(None)
        every_line = select(LineRow).join(RepositoryRow).where(RepositoryRow.id.in_(ids))
        lines = session.scalars(every_line.order_by(*order, LineRow.position.desc())).all()
    return Organisation(
        {row.full_name.lower(): row.id for row in repositories},
        {name: row.repository_id for row in lines for name in row.details["packages"] or ()},
        [
            ActiveLine(
                row.repository_id,
                row.branch,
                row.package,
                parse_version(row.version),
                row.details["upstreams"],
                has_branch=row.tag is None,
            )
            for row in lines
            if row.active and row.package and row.version
        ],
    )


def stored_projects(projects: Iterable[Project]) -> list[Json]:
    return [{"file": each.file, "content": each.content.decode()} for each in projects]


def read_projects(stored: Iterable[Json]) -> list[Project]:
    return [parse_project(each["content"].encode(), each["file"]) for each in stored]
