"""/rollstats: six ability scores, rolled in public and put on record."""

from bot import questions, roll_text
from bot.command import Command, Context
from bot.commands.roll import recorded
from bot.commands.statcheck import METHOD, USUAL_METHOD, one_score
from bot.records import StorageError
from bot.reply import RefusalError, Reply, pointing_at
from bot.scores import SCORES
from bot.text import Line, Mention, bold, small
from engine.rolls import roll_items
from engine.syntax.requests import parse


async def run(context: Context, method: str = USUAL_METHOD) -> Reply:
    who = context.who
    method = await one_score(context, method)
    context.computer.ration(who.user)
    with pointing_at(method):
        item = parse(method)[0]
    if item.throws > 100:
        raise RefusalError("That is too many dice for one score: the limit is 100.")
    with pointing_at(method):
        rolls, drawn = roll_items([item._replace(repeats=SCORES)], context.draw)
    scores = [rolled.total for rolled in rolls]
    # On record before anyone sees it, so that no attempt goes uncounted.
    try:
        attempt = await context.storage.arrays.add(who.place, who.user, method, scores)
        standing = bold(f"attempt {attempt}")
    except StorageError:
        standing = bold("not on record, as I could not save it")
    lines: list[Line] = [[Mention(who.user), " rolled stats: ", standing]]
    lines += roll_text.lines(rolls, room=1_000)
    context.after = recorded(context, f"{SCORES}x({method})", rolls, drawn)
    question = questions.StatQuestion(tuple(scores), method, tries=1)
    try:
        ranked = await context.computer.run(who.user, questions.stats, question)
    except RefusalError as error:
        return Reply([*lines, small(f"I can't rank it. {error.message}")])
    ranked.lines = [*lines, *ranked.lines[:3]]
    return ranked


COMMAND = Command("rollstats", "Roll six ability scores in public, on record", (METHOD,), run)
