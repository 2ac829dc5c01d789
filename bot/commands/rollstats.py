"""/rollstats: six ability scores, rolled in public and put on record."""

from bot import questions, rolling
from bot.command import Command, Context
from bot.commands.statcheck import METHOD, USUAL_METHOD, one_score
from bot.records import StorageError
from bot.reply import RefusalError, Reply, pointing_at
from bot.text import Line, Mention, bold, small
from engine.abilities import SCORES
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
        shown = rolling.shown([item._replace(repeats=SCORES)], room=1_000)
    scores = [entry.total for entry in shown.entries]
    # On record before anyone sees it, so that no attempt goes uncounted.
    try:
        attempt = await context.storage.arrays.add(who.place, who.user, method, scores)
        standing = bold(f"attempt {attempt}")
    except StorageError:
        standing = bold("not on record, as I could not save it")
    lines: list[Line] = [[Mention(who.user), " rolled stats: ", standing]]
    lines += shown.lines
    rolling.record_once_seen(context, shown.record(who, f"{SCORES}x({method})"))
    question = questions.StatQuestion(tuple(scores), method)
    try:
        ranked = await context.computer.run(who.user, questions.stats, question)
    except RefusalError as error:
        return Reply([*lines, small(f"I can't rank it. {error.message}")])
    ranked.lines = [*lines, *ranked.lines[:3]]
    return ranked


COMMAND = Command("rollstats", "Roll six ability scores in public, on record", (METHOD,), run)
