"""Renders styled text as Discord's markdown, in which users' text stays text."""

import re
from collections.abc import Sequence

from bot.text import Block, Line, Markup, Mention, Piece, Small, Style, Styled, printable

LONGEST_MESSAGE = 2_000

# By character, as discord.py's escape_markdown lets links, tags and lists through. The colon
# and slash would otherwise make links, emoji and invites.
_SPECIAL = re.compile(r"[\\*_~`|<>\[\]#]|:(?=\S)|(?<=[a-zA-Z])/(?=\w)")
_LIST_MARK = re.compile(r"^(\s*(?:\d+(?=[.)]\s))?)([-+.)](?=\s|\\#))")


def render(lines: Sequence[Line]) -> str:
    return "\n".join(map(_line, lines))


def length(content: str) -> int:
    """In UTF-16 units, the stricter of the two ways to count."""
    return len(content) if content.isascii() else len(content.encode("utf-16-le")) // 2


def fitted(lines: Sequence[Line]) -> str:
    """As many whole lines as a message holds."""
    content = render(lines)
    while length(content) > LONGEST_MESSAGE:
        lines = lines[:-1]
        content = render([*lines, Small(["The rest is too long for one message."])])
    return content


def _line(line: Line) -> str:
    if isinstance(line, Block):
        return "```\n" + "\n".join(map(_unfenced, line.rows)) + "\n```"
    if isinstance(line, Markup):
        return line.content
    pieces = line.pieces if isinstance(line, Small) else line
    content = "".join(map(_piece, pieces))
    if pieces and isinstance(pieces[0], str):
        content = _LIST_MARK.sub(r"\1\\\2", content)
    return f"-# {content}" if isinstance(line, Small) else content


def _piece(piece: Piece) -> str:
    if isinstance(piece, str):
        return _escaped(piece)
    if isinstance(piece, Styled):
        inside = _unfenced(piece.text) if piece.style is Style.CODE else _escaped(piece.text)
        mark = piece.style.value
        return f"{mark}{inside.strip()}{mark}" if inside.strip() else ""
    if isinstance(piece, Mention):
        return f"<@{piece.user}>"
    return f"<t:{piece.milliseconds // 1000}:f>"


def _escaped(text: str) -> str:
    text = _SPECIAL.sub(lambda found: "\\" + found[0], printable(text))
    return text.replace("@", "@\u200b")


def _unfenced(text: str) -> str:
    return printable(text).replace("`", "'").replace("@", "@\u200b")
