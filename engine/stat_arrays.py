"""How six rolled ability scores rank among all that a method can roll."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from engine.chance import Chance
from engine.chances import Chances
from engine.operators import ADD, DIVIDE_DOWN
from engine.tree import Chain, Expression, Node, Number

SCORES = 6
STANDARD_ARRAY = (15, 14, 13, 12, 10, 8)
POINT_BUY_BUDGET = 27

_COSTS_5E = dict(enumerate((0, 1, 2, 3, 4, 5, 7, 9), 8))
_COSTS_3_5E = dict(enumerate((0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 16), 8))


class PointBuy(NamedTuple):
    """What the scores cost in each edition, where all of them can be bought."""

    fifth: int | None
    third: int | None


def modifier(score: int) -> int:
    return (score - 10) // 2


def point_buy(scores: Sequence[int]) -> PointBuy:
    fifth, third = (
        sum(costs[score] for score in scores) if set(scores) <= costs.keys() else None
        for costs in (_COSTS_5E, _COSTS_3_5E)
    )
    return PointBuy(fifth, third)


def modifier_sums(method: Expression, bonus: int) -> Chances:
    span = method.span
    steps = (ADD, Number(bonus - 10, span)), (DIVIDE_DOWN, Number(2, span))
    return _six(method, Chain(method.node, steps, span))


def totals(method: Expression) -> Chances:
    return _six(method, method.node)


def every_score_as_high(method: Chances, scores: Sequence[int]) -> Chance:
    """The chance that a fresh array, sorted, is at least as high as this one in each place."""
    reaching = [method.between(score, math.inf) for score in sorted(scores, reverse=True)]
    # ways[n]: the chance that exactly n particular scores have reached the threshold so far.
    ways = [Fraction(1)] + [Fraction(0)] * SCORES
    steps = pairwise([Fraction(0), *(chance.value for chance in reaching)])
    for needed, (before, now) in enumerate(steps, 1):
        ways = [
            sum(
                (math.comb(n, k) * ways[k] * (now - before) ** (n - k) for k in range(n + 1)),
                Fraction(0),
            )
            * (n >= needed)
            for n in range(SCORES + 1)
        ]
    # Each threshold moves the answer by at most six times its own relative error.
    doubt = sum((chance.error / chance.value for chance in reaching if chance.error), Fraction(0))
    return Chance(ways[SCORES], ways[SCORES] * doubt * 2 * SCORES)


def _six(method: Expression, one: Node) -> Chances:
    node = Chain(one, ((ADD, one),) * (SCORES - 1), method.span)
    return Chances(method._replace(node=node), share=1 / 3)
