"""Rolls a tree, one draw at a time."""

import os
from collections.abc import Callable, Iterator
from itertools import pairwise

from engine import limits, tree
from engine.errors import DiceError
from engine.intervals import EVERYTHING, Value
from engine.matches import Match
from engine.rules import Die, Explosion, Keep, Tally, is_numbered, kept_ranks
from engine.throws import Margin, Throw, Thrown
from engine.tree import Call, Chain, Check, Dice, Group, Node, Number, Pool

Draw = Callable[[int], int]

_D20 = range(1, 21)
_WORD = 2**32


def system_draw() -> Draw:
    """Draws from the operating system, fetched in batches to spare system calls."""

    def words() -> Iterator[int]:
        while True:
            yield from memoryview(os.urandom(128)).cast("I")

    stream = words()

    def draw(sides: int) -> int:
        # The last, partial run of `sides` words would favour low faces.
        fair = _WORD - _WORD % sides
        word = next(stream)
        while word >= fair:
            word = next(stream)
        return word % sides + 1

    return draw


class Roller:
    """Serves one command, so that the limits hold across its repeats.

    `throws` and `margin` tell of what was rolled; `faces` lists (sides, face) for every draw of
    an ordinary numbered die.
    """

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        self._thrown = self._rerolled = 0
        self.throws: list[Throw] = []
        self.margin: Margin | None = None
        self.faces: list[tuple[int, int]] = []

    def value(self, node: Node) -> Value:
        if isinstance(node, Dice):
            node = self._settled(node)
            return self._worth(self._throw(node), node.keeps, node.tally)
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Chain):
            total = self.value(node.first)
            for operator, operand in node.steps:
                right = self.value(operand)
                if operator.divides and not right:
                    raise tree.zero_divisor(operand.span, "came up")
                total = operator.apply(total, right)
            return total
        if isinstance(node, Call):
            result: Value = node.function.apply(self.value(node.operand))
            return result
        if isinstance(node, Check):
            left, right = self.value(node.left), self.value(node.right)
            self.margin = Margin(left, node.comparison.symbol, right)
            return int(node.comparison.holds(left, right))
        if isinstance(node, Pool):
            dice = [die for term in node.terms for die in self._throw(self._settled(term))]
            return self._worth(dice, node.keeps, node.tally)
        return self._group(node)

    def draw(self, sides: int, numbered: bool) -> int:
        """Draw one of 1 to `sides`."""
        self._count(1)
        face = self._draw(sides)
        if not 1 <= face <= sides:
            raise ValueError(f"draw({sides}) returned {face!r}")
        if numbered:
            self.faces.append((sides, face))
        return face

    def _count(self, dice: int) -> None:
        self._thrown += dice
        if self._thrown > limits.DICE_THROWN:
            raise DiceError(
                f"The dice went on past the limit of {limits.DICE_THROWN:,} throws a command, "
                "so there is no result.",
                hint="Roll fewer dice, or explode on fewer faces.",
            )

    def _settled(self, node: Dice) -> Dice:
        if isinstance(node.number, int) and node.sides is None:
            return node
        number = node.number if isinstance(node.number, int) else self.value(node.number)
        return node.settled(number, None if node.sides is None else self.value(node.sides))

    def _throw(self, node: Dice) -> list[Thrown]:
        die, number = node.die, node.number
        assert isinstance(number, int)
        dice: list[Thrown] = []
        for _ in range(number):
            first = self._face(die)
            dice.append(first)
            if die.explosion and first.value in die.explode_on:
                self._explode(die, dice)
        if die.faces == _D20:
            for thrown in dice:
                if thrown.value in (1, 20) and not thrown.text:
                    thrown.natural = int(thrown.value)
        if die.clamp != EVERYTHING:
            for thrown in dice:
                value = die.clamped(int(thrown.value))
                if value != thrown.value:
                    thrown.text, thrown.value = f"{thrown.text or thrown.value}→{value}", value
        self.throws.append(Throw(dice, node.span[1]))
        return dice

    def _face(self, die: Die) -> Thrown:
        """One die through the reroll stage."""
        faces = die.faces
        sides, numbered = len(faces), is_numbered(faces)
        face = faces[self.draw(sides, numbered) - 1]
        if not (die.reroll.runs or die.reroll_once.runs):
            return Thrown(face)
        rerolls: list[int] = []
        may_reroll_once = True
        while face in die.reroll or (may_reroll_once and face in die.reroll_once):
            may_reroll_once = may_reroll_once and face in die.reroll
            rerolls.append(face)
            self._rerolled += 1
            self._thrown -= 1
            if self._rerolled <= limits.REROLLS_THROWN or not die.reroll:
                face = faces[self.draw(sides, numbered) - 1]
            else:
                face = self._face_among(die, die.reroll.opposite())
        return Thrown(face, rerolls=rerolls)

    def _face_among(self, die: Die, allowed: Match) -> int:
        stretches = allowed.among(die.faces)
        index = self.draw(sum(map(len, stretches)), numbered=False) - 1
        for stretch in stretches:
            if index < len(stretch):
                break
            index -= len(stretch)
        return stretch[index]

    def _explode(self, die: Die, dice: list[Thrown]) -> None:
        """Carry on from the last of `dice`, which has just exploded."""
        chain = [dice.pop()]
        while chain[-1].value in die.explode_on:
            chain[-1].exploded = True
            chain.append(self._face(die))
            if die.explosion is Explosion.ONCE:
                break
        if die.explosion is Explosion.COMPOUND:
            total = sum(link.value for link in chain)
            text = "+".join(f"{link.value}{'!' * link.exploded}" for link in chain)
            rerolls = [face for link in chain for face in link.rerolls]
            first = int(chain[0].value)
            natural = first if die.faces == _D20 and first in (1, 20) else 0
            chain = [Thrown(total, f"{text}={total}", natural=natural, rerolls=rerolls)]
        elif die.explosion is Explosion.PENETRATING:
            for link in chain[1:]:
                link.text = f"{link.value}{'!' * link.exploded}−1"
                link.value, link.exploded = link.value - 1, False
        dice += chain

    def _worth(self, dice: list[Thrown], keeps: tuple[Keep, ...], tally: Tally | None) -> Value:
        """The keep and count stages."""
        kept = dice
        if keeps:
            ranked = sorted(dice, key=lambda die: die.value)
            start, stop = kept_ranks(keeps, len(ranked))
            kept = ranked[start:stop]
            for die in ranked[:start] + ranked[stop:]:
                die.struck = True
        if not tally:
            return sum([die.value for die in kept])
        for die in kept:
            die.score = tally.score(die.value)
        return sum([die.score for die in kept])

    def _group(self, node: Group) -> Value:
        totals, starts = [], [len(self.throws)]
        for member in node.members:
            totals.append(Thrown(self.value(member)))
            starts.append(len(self.throws))
        worth = self._worth(totals, node.keeps, node.tally)
        for total, (start, stop) in zip(totals, pairwise(starts), strict=True):
            for throw in self.throws[start:stop] if total.struck else ():
                for die in throw.dice:
                    die.struck = True
        self.throws.append(Throw(totals, node.span[1]))
        return worth
