"""One package's versions as literals, in the order encoding."""

from bisect import bisect_left
from collections.abc import Iterator

TRUE = 1


class Ladder(dict[int, int]):
    """By a candidate's place: its "rung", which means "installed, at this candidate or above".

    A rung is made when it is first looked up. Bounds begin or end at only a third of all versions,
    and every question costs time in proportion to the number of variables.
    """

    def __init__(self, length: int, variables: Iterator[int], clauses: list[list[int]]) -> None:
        """`clauses` receives those that tie the rungs together."""
        self._variables = variables
        self._clauses = clauses
        self._places = [0, length]
        # An extra rung that is always false gives every range an upper literal.
        self[length] = -TRUE
        self[0] = next(variables)
        if not length:
            clauses.append([-self[0]])

    def __missing__(self, place: int) -> int:
        index = bisect_left(self._places, place)
        below, above = self[self._places[index - 1]], self[self._places[index]]
        rung = self[place] = next(self._variables)
        self._places.insert(index, place)
        self._clauses += [-rung, below], [-above, rung]
        return rung

    def descending(self, mask: int) -> list[int]:
        """Every rung from the highest of these candidates to the lowest."""
        lowest = (mask & -mask).bit_length() - 1
        return [self[place] for place in reversed(range(lowest, mask.bit_length()))]
