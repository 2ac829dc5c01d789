"""Parses one dice expression, with no repeats or games."""

from typing import NamedTuple

from engine.errors import Span
from engine.syntax.builder import build
from engine.syntax.scanner import scan
from engine.syntax.text import trimmed
from engine.tree import Expression


class Parsed(NamedTuple):
    expression: Expression
    comment: Span
    notes: list[str]


def parse_expression(source: str, text: str, start: int, end: int) -> Parsed:
    """Parse a span of `text`, the plain form of `source`."""
    tokens, stop, comment, notes = scan(text, start, end)
    return Parsed(Expression(build(tokens), source, trimmed(text, start, stop)), comment, notes)
