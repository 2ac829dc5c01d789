"""One file a game. docs/adding-a-game.md shows how to write one."""

from importlib import import_module

from engine.games.game import Game

_FILES = (
    "attack",
    "pathfinder",
    "cthulhu",
    "savage",
    "blades",
    "pbta",
    "fate",
    "vampire",
    "shadowrun",
    "yearzero",
    "daggerheart",
    "ironsworn",
    "genesys",
    "cyberpunk",
    "gurps",
    "risk",
    "craps",
)

GAMES: tuple[Game, ...] = tuple(import_module(f"{__name__}.{file}").GAME for file in _FILES)
