"""A pass line bet at craps."""

from engine.games.game import Game, Result, Table, dice

LOSS, WIN = OUTCOMES = ("loss", "win")


def rule(table: Table) -> Result:
    first = table.roll(dice("2d6"), "come-out")
    if first in (2, 3, 7, 11, 12):
        won, remark = first in (7, 11), f"{first} on the come-out"
    else:
        won = table.roll_until(dice("2d6"), "then", frozenset((first, 7))) == first
        remark = f"made the point of {first}" if won else f"7 before the point of {first}"
    return Result(WIN if won else LOSS, int(won), remark)


GAME = Game(
    name="craps",
    title="Craps",
    aliases=(),
    usage="craps",
    examples=("craps",),
    summary="The pass line: 7 or 11 wins and 2, 3 or 12 loses. Any other total is the point, and "
    "must come again before a 7.",
    options=(),
    outcomes=OUTCOMES,
    value="wins",
    rule=rule,
)
