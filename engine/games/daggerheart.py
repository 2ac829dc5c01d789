"""A Daggerheart action roll."""

from engine.games.game import Flag, Game, Result, Table, against, dice, modifier, target

CRITICAL = "critical success"
OUTCOMES = (
    "failure with fear",
    "failure with hope",
    "success with fear",
    "success with hope",
    CRITICAL,
)


def rule(table: Table, modifier: int, target: int | None, edge: str | None) -> Result:
    hope, fear = table.roll(dice("d12"), "hope"), table.roll(dice("d12"), "fear")
    total = hope + fear + modifier
    if edge == "adv":
        total += table.roll(dice("d6"), "advantage")
    elif edge:
        total -= table.roll(dice("d6"), "disadvantage")
    colour = "with hope" if hope > fear else "with fear"
    if target is None:
        return Result(None, total, asides=(CRITICAL if hope == fear else colour,))
    outcome = (
        CRITICAL if hope == fear else f"{'success' if total >= target else 'failure'} {colour}"
    )
    return Result(outcome, total, against(total, target))


GAME = Game(
    name="daggerheart",
    title="Daggerheart",
    aliases=("dh",),
    usage="daggerheart +MODIFIER [dc N] [adv|dis]",
    examples=("daggerheart +1 dc 13", "daggerheart +2 dc 15 adv"),
    summary="Hope d12 + Fear d12 + modifier must meet the target, and the higher die colours the "
    "result. Doubles are critical. `adv` adds a d6 and `dis` subtracts one.",
    options=(
        modifier(),
        target(),
        Flag("edge", "advantage", "with {}", ("adv", "advantage", "dis", "disadvantage")),
    ),
    outcomes=OUTCOMES,
    value="total",
    rule=rule,
)
