"""Where `resolve` takes from a registry a package that `plan` takes from the repository."""

from collections.abc import Sequence
from pathlib import Path

from backline.errors import InputError
from backline.julia.project import Project


def registry_sibling_notes(projects: Sequence[Project]) -> list[str]:
    """`projects` are those that are resolved as they lie on disk."""
    local = {project.uuid for project in projects}
    siblings = _committed_packages(Path(projects[0].folder))
    taken = {
        sibling.file: sibling.name
        for project in projects
        for name, uuid in project.deps.items()
        if uuid not in local and name not in project.weakdeps and (sibling := siblings.get(uuid))
    }
    return [
        f"{name} is in this repository ({file}), but no [sources] or [workspace] leads to it, "
        "so Pkg looks for it in the registry. `plan` and `bump` use the repository's own, "
        "and may answer differently."
        for file, name in taken.items()
    ]


def _committed_packages(folder: Path) -> dict[str, Project]:
    """By UUID, the packages that `plan` finds in the checkout that holds this folder."""
    folder = folder.resolve()
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    if top is None:
        return {}
    # Imported late, since `resolve` needs no git outside a checkout.
    from backline.git.command import GitError
    from backline.git.repository import Repository
    from backline.planning.lines.survey import WorkspaceReader

    try:
        with Repository.open(top) as repository:
            commit = repository.objects.read("HEAD")
            workspace = WorkspaceReader(repository).at(commit.sha) if commit else None
    except (InputError, GitError):
        # `plan` has no answer there either, and the folder's own does not depend on git.
        return {}
    return workspace.siblings if workspace else {}
