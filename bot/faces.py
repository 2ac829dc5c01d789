"""The raw faces of a roll as short text, such as '6:1x2,4;20:17', for /luck."""

from collections import Counter, defaultdict
from collections.abc import Iterable

MOST_SIDES = 100


def encode(faces: Iterable[tuple[int, int]]) -> str:
    by_die: defaultdict[int, list[str]] = defaultdict(list)
    for (sides, face), count in sorted(Counter(faces).items()):
        if 2 <= sides <= MOST_SIDES:
            by_die[sides].append(f"{face}x{count}" if count > 1 else str(face))
    return ";".join(f"{sides}:{','.join(shown)}" for sides, shown in by_die.items())


def count_all(rolls: Iterable[tuple[str, int]]) -> dict[int, list[int]]:
    """From (faces, how many such rolls): for each size of die, how often each face showed."""
    counts: dict[int, list[int]] = {}
    for text, times in rolls:
        for die in filter(None, text.split(";")):
            sides, shown = die.split(":")
            row = counts.setdefault(int(sides), [0] * int(sides))
            for face, _, count in (each.partition("x") for each in shown.split(",")):
                row[int(face) - 1] += times * int(count or 1)
    return dict(sorted(counts.items()))
