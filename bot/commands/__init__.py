"""One file a command."""

from bot.command import Command
from bot.commands import forget, help, history, luck, macro, odds, roll, rollstats, statcheck

COMMANDS: tuple[Command, ...] = (
    roll.COMMAND,
    odds.COMMAND,
    statcheck.COMMAND,
    rollstats.COMMAND,
    *macro.COMMANDS,
    history.COMMAND,
    luck.COMMAND,
    forget.COMMAND,
    help.COMMAND,
)
