"""An Ironsworn action roll."""

from engine.games.game import Game, Result, Table, dice, modifier

OUTCOMES = ("miss", "weak hit", "strong hit")


def rule(table: Table, modifier: int) -> Result:
    score = min(table.roll(dice("d6"), "action") + modifier, 10)
    first, second = table.roll(dice("d10"), "challenge"), table.roll(dice("d10"), "")
    beaten = (score > first) + (score > second)
    return Result(OUTCOMES[beaten], score, f"score {score}", ("match",) * (first == second))


GAME = Game(
    name="ironsworn",
    title="Ironsworn",
    aliases=("starforged",),
    usage="ironsworn +ADDS",
    examples=("ironsworn +2",),
    summary="d6 + adds, at most 10, must beat each of two d10s: both for a strong hit, one for a "
    "weak hit. Equal d10s are a match.",
    options=(modifier("the adds"),),
    outcomes=OUTCOMES,
    value="action score",
    rule=rule,
)
