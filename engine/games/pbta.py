"""A Powered by the Apocalypse move."""

from engine.games.game import Game, Result, Table, dice, modifier

MISS, PARTIAL, SUCCESS = OUTCOMES = ("miss", "partial success", "success")


def rule(table: Table, modifier: int) -> Result:
    total = table.roll(dice("2d6"), "2d6") + modifier
    return Result(SUCCESS if total >= 10 else PARTIAL if total >= 7 else MISS, total, str(total))


GAME = Game(
    name="pbta",
    title="Powered by the Apocalypse",
    aliases=("apocalypse",),
    usage="pbta +STAT",
    examples=("pbta +1",),
    summary="2d6 + stat: up to 6 misses, 7-9 is partial, 10 and up succeeds.",
    options=(modifier("a stat"),),
    outcomes=OUTCOMES,
    value="total",
    rule=rule,
)
