"""A GURPS success roll."""

from engine.games.game import Game, Option, Result, Table, dice

CRITICAL_FAILURE, FAILURE, SUCCESS, CRITICAL = OUTCOMES = (
    "critical failure",
    "failure",
    "success",
    "critical success",
)


def rule(table: Table, skill: int) -> Result:
    roll = table.roll(dice("3d6"), "3d6")
    if roll <= 4 or roll <= min(skill - 10, 6):
        outcome = CRITICAL
    elif roll == 18 or (roll == 17 and skill <= 15) or roll >= skill + 10:
        outcome = CRITICAL_FAILURE
    else:
        outcome = SUCCESS if roll <= min(skill, 16) else FAILURE
    return Result(outcome, roll, f"{roll} vs skill {skill}, margin {skill - roll:+}")


GAME = Game(
    name="gurps",
    title="GURPS",
    aliases=(),
    usage="gurps SKILL",
    examples=("gurps 12",),
    summary="3d6 at or under the skill; 17 and 18 fail. Critical on 3-4, on 5 at skill 15, on 6 at "
    "16. Critical failure on 18, on 17 at skill 15 or less, or by 10 or more.",
    options=(Option("skill", "a skill", "skill {}", required=True),),
    outcomes=OUTCOMES,
    value="roll",
    rule=rule,
)
