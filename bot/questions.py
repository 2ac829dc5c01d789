"""The heavy jobs, and what each is asked.

Their code is imported where it runs: the bot's own process never loads numpy or FLINT.
"""

from collections.abc import Callable
from typing import NamedTuple

from bot.charts.spec import View
from bot.reply import Reply


class OddsQuestion(NamedTuple):
    """`parts` is any of 'summary', 'details', 'table', 'csv' and 'data'."""

    text: str
    target: int | None = None
    view: View | None = None
    simulate: int | None = None
    parts: tuple[str, ...] = ("summary",)
    largest_file: int | None = None
    is_terminal: bool = False
    seed: int | None = None
    progress: Callable[[int], object] | None = None


class RankQuestion(NamedTuple):
    """`results` has, for each roll, its value and the index of its outcome, or -1."""

    text: str
    results: tuple[tuple[int, int], ...]


class StatQuestion(NamedTuple):
    scores: tuple[int, ...]
    method: str
    bonus: int = 0
    tries: int = 1


class LuckQuestion(NamedTuple):
    rolls: tuple[tuple[str, int], ...]
    period: str


def odds(question: OddsQuestion) -> Reply:
    from bot.reports.odds import report

    return report(question)


def rank(question: RankQuestion) -> Reply:
    from bot.reports.rank import report

    return report(question)


def stats(question: StatQuestion) -> Reply:
    from bot.reports.stats import report

    return report(question)


def luck(question: LuckQuestion) -> Reply:
    from bot.reports.luck import report

    return report(question)
