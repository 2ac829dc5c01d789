"""Runs `oddsmith` with discord.py pointed at the stand-in, whose port is the first argument."""

import sys

import discord
import yarl
from discord.gateway import DiscordWebSocket


def point_at(port):
    discord.http.Route.BASE = f"http://127.0.0.1:{int(port)}/api/v10"
    DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://127.0.0.1:{int(port)}/gateway")


if __name__ == "__main__":
    from bot.main import main

    point_at(sys.argv[1])
    sys.exit(main(sys.argv[2:]))
