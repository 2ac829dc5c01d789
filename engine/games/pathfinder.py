"""A Pathfinder 2e check."""

from engine.games.game import Game, Result, Table, against, dice, modifier, target

OUTCOMES = ("critical failure", "failure", "success", "critical success")


def rule(table: Table, modifier: int, target: int | None) -> Result:
    natural = table.roll(dice("d20"), "d20")
    total = natural + modifier
    if target is None:
        return Result(None, total, asides=(f"natural {natural}",) if natural in (1, 20) else ())
    step = (total > target - 10) + (total >= target) + (total >= target + 10)
    step += (natural == 20) - (natural == 1)
    return Result(OUTCOMES[min(max(step, 0), 3)], total, against(total, target, "DC"))


GAME = Game(
    name="pf2",
    title="Pathfinder 2e",
    aliases=("pf2e", "pathfinder"),
    usage="pf2 +BONUS [dc N]",
    examples=("pf2 +7 dc 18",),
    summary="d20 + bonus against the DC, critical at 10 above or below. Then a natural 20 raises "
    "the result one step and a natural 1 lowers it.",
    options=(modifier("a bonus"), target("against DC {}")),
    outcomes=OUTCOMES,
    value="total",
    rule=rule,
)
