"""A Call of Cthulhu 7e skill roll."""

from engine.games.game import Game, Option, Result, Table, dice

FUMBLE, FAILURE, SUCCESS, HARD, EXTREME, CRITICAL = OUTCOMES = (
    "fumble",
    "failure",
    "success",
    "hard success",
    "extreme success",
    "critical success",
)

_UNITS = "d{1,2,3,4,5,6,7,8,9,0}"
_TENS = "d{10,20,30,40,50,60,70,80,90,%d}"


def rule(table: Table, skill: int, bonus: int, penalty: int) -> Result:
    units = table.roll(dice(_UNITS), "units")
    # 00 is the best tens die, except beside a 0, where it makes 100.
    die = _TENS % (0 if units else 100)
    extra = bonus - penalty
    tens = dice(f"{1 + abs(extra)}{die}{'kl1' if extra > 0 else 'kh1'}")
    roll = table.roll(tens, "tens", lambda face: f"{face % 100:02}") + units
    if roll == 1:
        outcome = CRITICAL
    elif roll >= (96 if skill < 50 else 100):
        outcome = FUMBLE
    elif roll > skill:
        outcome = FAILURE
    else:
        outcome = EXTREME if roll <= skill // 5 else HARD if roll <= skill // 2 else SUCCESS
    return Result(outcome, roll, f"{roll} vs skill {skill}")


GAME = Game(
    name="coc",
    title="Call of Cthulhu",
    aliases=("cthulhu", "call of cthulhu"),
    usage="coc SKILL [bonus N] [penalty N]",
    examples=("coc 55", "coc 55 bonus 1"),
    summary="d100 at or under the skill: hard at half, extreme at a fifth, critical on 1. 100 "
    "fumbles, as do 96 to 99 under skill 50. Bonus and penalty dice are extra tens dice, and "
    "cancel each other.",
    options=(
        Option("skill", "a skill", "skill {}", low=0, required=True),
        Option("bonus", "the bonus dice", "bonus {}", ("bonus", "b"), 0, 10, default=0),
        Option("penalty", "the penalty dice", "penalty {}", ("penalty", "p"), 0, 10, default=0),
    ),
    outcomes=OUTCOMES,
    value="roll",
    rule=rule,
)
