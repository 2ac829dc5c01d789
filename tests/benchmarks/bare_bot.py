"""The least that a discord.py bot can do: /roll answers with a constant."""

import os
import sys

import discord
from discord import app_commands

from tests.standin.launch import point_at

point_at(sys.argv[1])
client = discord.Client(
    intents=discord.Intents.none(), allowed_mentions=discord.AllowedMentions.none()
)
tree = app_commands.CommandTree(client)
client.setup_hook = tree.sync


@tree.command(description="Roll")
async def roll(interaction: discord.Interaction, dice: app_commands.Range[str, None, 1000]):
    await interaction.response.send_message("4")


client.run(os.environ["DISCORD_TOKEN"], log_handler=None)
