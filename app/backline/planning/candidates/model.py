"""Logistic regression over a change's traits, with a prior that a few examples cannot overturn."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

#: Of a trait's weight around its prior. Scores hardly differ between 0.05 and 0.15.
_TRAIT_VARIANCE = 0.1
_PERIOD_VARIANCE = 1.0
_INTERCEPT_VARIANCE = 100.0
_ROUNDS = 3
_MIN_EXAMPLES = 3


@dataclass(frozen=True)
class Example:
    """Each `period` has its own rate: more is backported just after a release than a year on."""

    traits: frozenset[str]
    period: int
    was_backported: bool


@dataclass(frozen=True)
class Weight:
    """In log odds, with the examples that it rests on."""

    value: float
    backported: int
    seen: int


@dataclass
class _Term:
    rows: Sequence[int]
    variance: float
    #: How far it has moved from its prior.
    shift: float = 0.0


def fit(examples: Sequence[Example], prior: Callable[[str], float]) -> dict[str, Weight]:
    """The weight of each trait that enough examples have, by coordinate descent."""
    by_trait: dict[str, list[int]] = defaultdict(list)
    by_period: dict[int, list[int]] = defaultdict(list)
    for row, example in enumerate(examples):
        by_period[example.period].append(row)
        for trait in example.traits:
            by_trait[trait].append(row)
    traits = {
        trait: _Term(rows, _TRAIT_VARIANCE)
        for trait, rows in sorted(by_trait.items())
        if len(rows) >= _MIN_EXAMPLES
    }
    terms = [
        _Term(range(len(examples)), _INTERCEPT_VARIANCE),
        *(_Term(rows, _PERIOD_VARIANCE) for rows in by_period.values()),
        *traits.values(),
    ]
    labels = [example.was_backported for example in examples]
    scores = [math.fsum(map(prior, example.traits)) for example in examples]
    for term in terms * _ROUNDS:
        _newton_step(term, scores, labels)
    return {
        trait: Weight(prior(trait) + term.shift, sum(labels[n] for n in term.rows), len(term.rows))
        for trait, term in traits.items()
    }


def _newton_step(term: _Term, scores: list[float], labels: Sequence[bool]) -> None:
    slope, curvature = -term.shift / term.variance, 1 / term.variance
    for row in term.rows:
        chance = 1 / (1 + math.exp(-scores[row]))
        slope += labels[row] - chance
        curvature += chance * (1 - chance)
    # Far from the optimum, a whole step would overshoot.
    step = max(-1.0, min(1.0, slope / curvature))
    term.shift += step
    for row in term.rows:
        scores[row] += step
