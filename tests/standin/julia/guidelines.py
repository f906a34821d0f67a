"""AutoMerge's guidelines for a new version, short of resolving and loading it."""

import posixpath
import re

from tests.standin.julia.registry import admits, numbers, ranges

JULIAS = [f"1.{minor}.99" for minor in range(1, 13)]
"""Those that it can install."""
_HUGE = 2**32 - 1
_JLL_DEPENDENCY = re.compile(r"Pkg|Libdl|(Lazy)?Artifacts|JLLWrappers|TOML|MPIPreferences|.*_jll")
_BAD_NAME = re.compile(r'(?is)(CON|PRN|AUX|NUL|(COM|LPT)[1-9])(\.[^.]*)?|.*([<>:"\\|?*].*|[.\s])')


def faults(submission, registry):
    project = submission.project
    known = registry.versions(project["uuid"])
    about = registry.table(project["uuid"], "Package")
    if "repo" in about and about.get("subdir", "") != submission.subdir:
        yield "It modifies Package.toml."
    if not _is_sequential(submission.version, known):
        yield "The version number is not sequential."
    yield from _julia_faults(submission, registry, known)
    yield from _dependency_faults(project, registry)
    yield from _file_faults(submission, known)
    is_explained = re.search("(?i)breaking|changelog", submission.notes)
    if "BREAKING" in submission.pull.labels and not is_explained:
        yield "A breaking release needs notes that say so."


def _is_sequential(version, known):
    if not re.fullmatch(r"\d+\.\d+\.\d+", version):
        return False
    new = numbers(version)
    lower = [each for each in map(numbers, known) if each < new]
    if not lower:
        return not known
    major, minor, patch = max(lower)
    return new in ((major, minor, patch + 1), (major, minor + 1, 0), (major + 1, 0, 0))


def _claimed(allowed):
    return [julia for julia in JULIAS if admits(allowed, julia)]


def _julia_faults(submission, registry, known):
    allowed = ranges(submission.project.get("compat", {}).get("julia", ">= 1"))
    if any(not (upper := numbers(each.split("-")[-1])) or upper[0] > 1 for each in allowed):
        yield "julia has no upper bound below 2."
    elif not _claimed(allowed):
        yield "It claims no Julia 1.x."
    latest = max(known, key=numbers, default="0.0.0")
    if numbers(latest)[:2] == numbers(submission.version)[:2] >= (1, 0):
        before = registry.entry(submission.project["uuid"], "Compat", latest).get("julia", "*")
        if any(admits(before, j) and not admits(allowed, j) for j in ("1.0.0", *JULIAS)):
            yield "A patch release may not narrow the supported Julias."


def _dependency_faults(project, registry):
    compat = project.get("compat", {})
    julias = _claimed(ranges(compat.get("julia", "1")))
    for name, uuid in project.get("deps", {}).items():
        if project["name"].endswith("_jll") and not _JLL_DEPENDENCY.fullmatch(name):
            yield f"A JLL may not depend on {name}."
        if not (versions := registry.versions(uuid)):
            # Registrator has let it through, so it is a standard library.
            continue
        allowed = ranges(compat.get(name, ">= 0"))
        is_open = admits(allowed, f"{_HUGE}.0.0") or admits(allowed, f"0.{_HUGE}.0")
        if is_open and not name.endswith("_jll"):
            yield f"{name} has no upper bound."
        usable = [v for v, row in versions.items() if admits(allowed, v) and not row.get("yanked")]
        supported = [registry.entry(uuid, "Compat", v).get("julia", "*") for v in usable]
        for julia in julias[:1] + julias[-1:]:
            if not admits(supported, julia):
                yield f"It cannot be installed without {name} {compat.get(name)} on {julia[:-3]}."


def _file_faults(submission, known):
    git = submission.repo.git
    paths = git.run("ls-tree", "-r", "-t", "-z", "--name-only", submission.tree).split("\0")
    if not any(re.match(r"(?i)licen[cs]e|copying", path) for path in paths):
        yield "It has no licence file."
    if {"Project.toml", "JuliaProject.toml"} <= set(paths):
        yield "It has two project files."
    # Made-up packages often have no code at all. Only the loss of it counts here.
    if "src" not in paths and any(git.resolve(f"{r['git-tree-sha1']}:src") for r in known.values()):
        yield "It has no src folder."
    sources = [path for path in paths if path.startswith("src/")]
    if len({path.lower() for path in sources}) < len(sources):
        yield "Names in src differ only in case."
    if any(_BAD_NAME.fullmatch(posixpath.basename(path)) for path in sources):
        yield "A name in src is not valid on every platform."
