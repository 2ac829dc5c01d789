"""A Cyberpunk RED skill check."""

from engine.games.game import Game, Result, Table, against, dice, modifier, target

FAILURE, SUCCESS = OUTCOMES = ("failure", "success")


def rule(table: Table, modifier: int, target: int | None) -> Result:
    natural = table.roll(dice("d10"), "d10")
    total = natural + modifier
    if natural == 10:
        total += table.roll(dice("d10"), "plus")
    elif natural == 1:
        total -= table.roll(dice("d10"), "minus")
    if target is None:
        return Result(None, total)
    return Result(SUCCESS if total > target else FAILURE, total, against(total, target, "DV"))


GAME = Game(
    name="cyberpunk",
    title="Cyberpunk RED",
    aliases=("cpr", "cpred"),
    usage="cyberpunk +BASE [dv N]",
    examples=("cyberpunk +10 dv 14",),
    summary="d10 + base must exceed the DV. A 10 adds one more d10 and a 1 subtracts one.",
    options=(modifier("a skill base"), target("against DV {}")),
    outcomes=OUTCOMES,
    value="total",
    rule=rule,
)
