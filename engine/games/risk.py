"""One round of a Risk battle."""

from dataclasses import replace

from engine.games.game import Game, Result, Table, pool


def rule(table: Table, attacking: int, defending: int) -> Result:
    won = table.pair_off(("attacker", attacking), ("defender", defending), sides=6)
    lost = min(attacking, defending) - won
    return Result(None, won - lost, f"attacker loses {lost}, defender loses {won}")


GAME = Game(
    name="risk",
    title="Risk",
    aliases=(),
    usage="risk ATTACKERS DEFENDERS",
    examples=("risk 3 2",),
    summary="Both sides' d6s are sorted and paired from the top, and the defender wins ties. The "
    "value is the pairs the attacker wins minus those lost.",
    options=(
        pool("attacking", "the attacker's dice"),
        replace(pool("defending", "the defender's dice"), pattern="(?:vs? *)?[0-9]+"),
    ),
    outcomes=(),
    value="pairs won minus lost",
    rule=rule,
)
