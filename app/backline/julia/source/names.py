"""What one Julia file defines, imports, exports and uses."""

from dataclasses import dataclass, field
from typing import NamedTuple

from backline.julia.source.syntax import Path

PROBES = frozenset({"pkgversion", "isdefined", "isdefinedglobal", "hasproperty", "PkgVersion"})
"""With these, code asks which version of a dependency it has got."""


class Use(NamedTuple):
    """A name that no argument or local variable accounts for."""

    path: Path
    line: int
    conditions: frozenset[str]
    """The words of the conditions that it stands under."""


class Import(NamedTuple):
    path: Path
    alias: str
    opens: bool
    """`using Module`, which brings in whatever it exports."""


@dataclass
class Names:
    uses: list[Use] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    aliases: dict[str, Path] = field(default_factory=dict)
    """From `const Short = Some.Module`."""
    defined: set[str] = field(default_factory=set)
    modules: set[str] = field(default_factory=set)
    exported: set[str] = field(default_factory=set)
    public: set[str] = field(default_factory=set)
    quoted: set[str] = field(default_factory=set)
    """Written as symbols, from which `@eval` may make definitions."""
    words: set[str] = field(default_factory=set)
    """Every name in the code, whatever its role."""
    switches: set[str] = field(default_factory=set)
    """Globals that hold the answer of one of `PROBES`."""
    includes: list[str] = field(default_factory=list)
    exports_more: bool = False
    """Whether it may export names that it does not spell out."""
    reexports: bool = False
