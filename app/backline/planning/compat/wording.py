"""The sentences of a finding. They are plain text; whoever shows them escapes them."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from backline.julia.bounds import VersionSet
from backline.julia.resolver.blockers import BlockingBound
from backline.julia.version import Version, dotted
from backline.phrases import listed
from backline.planning.compat.findings import Asked, Kind, Want

UNTESTED = "The tests cannot install it, so they would pass on the old version."


def summary(kind: Kind, package: str, target: Want) -> str:
    version = f"{target.name} {target.version}"
    return {
        Kind.STRANDED: f"{package} admits {version}, yet cannot be installed with it.",
        Kind.BEHIND: f"{package} does not admit {version}.",
        Kind.UNINSTALLABLE: f"{package} does not install with {version}.",
    }[kind]


def not_together(package: str, target: Want) -> str:
    """For an upstream that the package does not name."""
    return f"{package} cannot be installed together with {target.name} {target.version}."


def excluded_in(package: str, target: Want, places: Sequence[str]) -> str:
    return f"{package} does not admit {target.name} {target.version} in {listed(places)}."


def uninstallable(package: str, julias: Sequence[str]) -> str:
    return f"{package} claims Julia {listed(julias)}, but does not install there."


def likewise(packages: Sequence[str]) -> str:
    return f"This affects {listed(packages)} too."


def last_line(line: str, target: Want, *, on_series: bool) -> str:
    if on_series:
        return f"{line} is the last line on {target.name} {dotted(target.version.series)}."
    return f"{line} is the last line that admits {target.name} {target.version}."


def kept_on(line: str, name: str, newest: Sequence[Version], *, is_named: bool) -> str:
    """`newest` has the newest version that can be installed, for each Julia where one can."""
    if not newest:
        return f"No version of {name} can be installed with {line}."
    version = f"{max(newest)}{' or older' if len(set(newest)) > 1 else ''}"
    if is_named:
        return f"Pkg silently keeps its users on {version}."
    return f"Pkg silently keeps the users of {line} on {name} {version}."


def already_works(asked: Asked, branch: str) -> str:
    what = f" on Julia {listed(asked.works_on)}"
    if asked.target:
        what = f" with {asked.target.name} {asked.target.version}{what}"
    if asked.is_certain:
        return f"{asked.package} on {branch} already installs{what}."
    return (
        f"No bound keeps {asked.package} on {branch} from installing{what}, "
        "but Backline cannot tell that it does."
    )


def only_when_asked(reason: str) -> str:
    return f"Backline makes this edit only when asked, because {reason}."


def needs_other_julia(target: Want, supported: VersionSet, julias: Sequence[str]) -> str:
    return f"{target.name} {target.version} supports only Julia {supported}, not {listed(julias)}."


def obstacles(
    blocking_bounds: Sequence[BlockingBound],
    blockers: Sequence[str],
    old_series: Mapping[str, str],
    beyond_edits: Sequence[str],
) -> list[str]:
    """Why there are no edits."""
    sentences = [
        f"{name} {version} admits only "
        + "; ".join(f"{each.dependency} {each.allowed}, not {each.needed}" for each in own)
        + "."
        for (name, version), own in groupby(blocking_bounds, lambda each: (each.name, each.version))
    ]
    if beyond_edits:
        sentences.append(f"With wider bounds it would still fail. {' '.join(beyond_edits)}")
    if blockers:
        verb = "makes a release" if len(blockers) == 1 else "make releases"
        names = [
            f"{n} (in its old {old_series[n]} series)" if n in old_series else n for n in blockers
        ]
        return [*sentences, f"No edit of ours can help until {listed(names)} {verb}."]
    return sentences if beyond_edits else [*sentences, "Widening our bounds cannot help."]
