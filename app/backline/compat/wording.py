"""The sentences of a finding. They are plain text; whoever shows them escapes them."""

from collections.abc import Sequence

from backline.compat.findings import Kind
from backline.julia.bounds import VersionSet
from backline.julia.resolver.holdups import Holdup
from backline.julia.version import Version
from backline.phrases import listed

UNTESTED = "The tests cannot install it, so they would pass on the old version."


def summary(kind: Kind, name: str, version: Version) -> str:
    return {
        Kind.STRANDED: f"The line admits {name} {version}, yet cannot be installed with it.",
        Kind.BEHIND: f"The line does not admit {name} {version}.",
        Kind.UNINSTALLABLE: f"The line installs on no Julia that {name} {version} supports.",
    }[kind]


def uninstallable(julias: Sequence[str]) -> str:
    return f"The line claims Julia {listed(julias)}, but does not install there."


def only_when_asked(reason: str) -> str:
    return f"Backline makes this edit only when asked, because {reason}."


def needs_other_julia(name: str, version: Version, supported: VersionSet) -> str:
    return (
        f"{name} {version} supports only Julia {supported}, where this line does not install "
        "or does not claim to."
    )


def obstacles(holdups: Sequence[Holdup], blockers: Sequence[str], has_edits: bool) -> list[str]:
    sentences = [
        f"{each.name} {each.version} admits only {each.dependency} {each.allowed}, "
        f"and {each.needed} is needed."
        for each in holdups
    ]
    if blockers:
        verb = "makes a release" if len(blockers) == 1 else "make releases"
        sentences.append(f"No edit of ours can help until {listed(blockers)} {verb}.")
    elif not has_edits:
        sentences.append("No edit of ours can help without lowering a bound.")
    return sentences
