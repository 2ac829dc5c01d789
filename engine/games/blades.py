"""A Forged in the Dark action roll."""

from engine.games.game import Face, Game, Handful, Result, Table, dice, pool

FAILURE, PARTIAL, SUCCESS, CRITICAL = OUTCOMES = (
    "failure",
    "partial success",
    "success",
    "critical success",
)

_D6 = tuple(Face(str(n), (n, n == 6), mark=n == 6) for n in range(1, 7))


def rule(table: Table, pool: int) -> Result:
    if pool:
        best, sixes = table.tally([Handful("dice", pool, _D6)], highest=1)
    else:
        best, sixes = table.roll(dice("2d6kl1"), "lower of two"), 0
    outcome = CRITICAL if sixes > 1 else SUCCESS if best == 6 else PARTIAL if best > 3 else FAILURE
    return Result(outcome, best, f"{sixes} sixes" if sixes > 1 else str(best))


GAME = Game(
    name="blades",
    title="Forged in the Dark",
    aliases=("fitd", "bitd"),
    usage="blades DICE",
    examples=("blades 2", "blades 0"),
    summary="The highest d6: 1-3 fails, 4-5 is partial, 6 succeeds, and two 6s are critical. With "
    "0 dice, the lower of two, never critical.",
    options=(pool(low=0),),
    outcomes=OUTCOMES,
    value="result die",
    rule=rule,
)
