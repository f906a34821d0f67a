"""Laying out a rollout's waves as a picture. The page's lists say the same in words."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from backline.web.api.impact import Rollout, RolloutStep

MAX_BOXES = 10
"""For one wave."""
MAX_WIDTH = 1130
_HEIGHT, _GAP, _HEADING, _ARROW = 46, 10, 26, 64
_CHARACTER, _PADDING, _MIN_WIDTH = 8.2, 20, 168
_PHONE_WIDTH = 340


class Box(NamedTuple):
    step: RolloutStep
    x: int
    y: int
    width: int
    height: int = _HEIGHT

    @property
    def name(self) -> str:
        fitting = int((self.width - _PADDING) / _CHARACTER + 0.5)
        name = self.step.name
        return name if len(name) <= fitting else name[: fitting - 1] + "…"


@dataclass
class Picture:
    width: int = 0
    height: int = 0
    boxes: list[Box] = field(default_factory=list)
    captions: list[tuple[str, int, int]] = field(default_factory=list)
    """Each text with the middle of its baseline."""
    paths: list[str] = field(default_factory=list)


def across(rollout: Rollout) -> Picture | None:
    """A column for each wave, with arrows to those who wait. None if the page is too narrow."""
    picture, x = Picture(), 1
    for number, wave in enumerate(rollout.waves, 1):
        shown = _most_awaited(wave, rollout)
        # Boxes lie near those that they wait for, so that fewer arrows cross.
        above = {box.step.id: box.y for box in picture.boxes}
        shown.sort(key=lambda step: _mean([above[e] for e in step.waits_for if e in above]))
        width, middle = _width(shown), x + _width(shown) // 2
        tops = [_HEADING + row * (_HEIGHT + _GAP) for row in range(len(shown) + 1)]
        picture.boxes += [Box(step, x, y, width) for step, y in zip(shown, tops, strict=False)]
        picture.captions += [(f"Wave {number}", middle, 14), *_rest(wave, middle, tops[-1])]
        picture.height = max(picture.height, tops[-1] + (20 if len(wave) > len(shown) else 0))
        picture.width, x = x + width + 1, x + width + _ARROW
    picture.paths = list(_arrows({box.step.id: box for box in picture.boxes}))
    return picture if picture.width <= MAX_WIDTH else None


def upright(rollout: Rollout) -> Picture:
    """A band for each wave, as wide as a phone, with one arrow from each band to the next."""
    picture, y, middle = Picture(_PHONE_WIDTH + 2), 0, _PHONE_WIDTH // 2 + 1
    for number, wave in enumerate(rollout.waves, 1):
        if number > 1:
            picture.paths.append(f"M{middle} {y}v22")
            y += 28
        shown = _most_awaited(wave, rollout)
        half = (_PHONE_WIDTH - 4) // 2
        columns = 2 if len(shown) > 1 and _width(shown) <= half else 1
        picture.captions.append((f"Wave {number}", middle, y + 14))
        for index, step in enumerate(shown):
            row, column = divmod(index, columns)
            left, top = 1 + column * (half + 4), y + _HEADING + row * (_HEIGHT + _GAP)
            picture.boxes.append(Box(step, left, top, half if columns == 2 else _PHONE_WIDTH))
        y = picture.boxes[-1].y + _HEIGHT + _GAP
        picture.captions += _rest(wave, middle, y)
        y += 20 if len(wave) > len(shown) else 0
    picture.height = y
    return picture


def _most_awaited(wave: Sequence[RolloutStep], rollout: Rollout) -> list[RolloutStep]:
    awaited = Counter(each for other in rollout.waves for step in other for each in step.waits_for)
    return sorted(wave, key=lambda step: -awaited[step.id])[:MAX_BOXES]


def _rest(wave: Sequence[RolloutStep], middle: int, top: int) -> list[tuple[str, int, int]]:
    return [(f"and {len(wave) - MAX_BOXES} more", middle, top + 10)] * (len(wave) > MAX_BOXES)


def _width(steps: Sequence[RolloutStep]) -> int:
    longest = max(len(step.name) for step in steps)
    return min(max(_MIN_WIDTH, int(longest * _CHARACTER) + _PADDING), _PHONE_WIDTH)


def _mean(values: Sequence[int]) -> float:
    return sum(values) / len(values) if values else 0


def _arrows(boxes: Mapping[str, Box]) -> Iterator[str]:
    """Only from the wave just before: a longer arrow would run behind other boxes."""
    for box in boxes.values():
        for source in filter(None, map(boxes.get, box.step.waits_for)):
            if source.x + source.width + _ARROW == box.x:
                start, end = source.y + _HEIGHT // 2, box.y + _HEIGHT // 2
                left, bend, right = box.x - _ARROW, box.x - _ARROW // 2, box.x - 8
                yield f"M{left} {start}C{bend} {start} {bend - 8} {end} {right} {end}h8"
