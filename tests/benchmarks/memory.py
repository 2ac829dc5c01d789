"""Resident memory over 50,000 mixed commands, and at its peak under the largest requests."""

import asyncio
import random
from contextlib import suppress

import psutil

from tests.benchmarks.load import running
from tests.benchmarks.timing import print_table
from tests.standin.seat import Seat

COMMANDS = 50_000
LARGEST = ("d1000000", "d1000*d1000", "2d1000000kh1", "d1000000 vs d1000000", "2500d6", "10000d6!")


def megabytes(bot):
    sizes = []
    for process in (psutil.Process(bot.process.pid), *bot.workers):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss / 2**20)
    return sizes[0], sum(sizes[1:]), sum(sizes)


async def one_command(seat, number):
    """Each is different from all before it, so that no cache is spared."""
    kind = random.random()
    if kind < 0.70:
        message = await seat.use("roll", dice=f"4d6kh3+{number} # {'x' * random.randrange(120)}")
        if kind < 0.05:
            await seat.click(message, "Roll again")
    elif kind < 0.76:
        await seat.use("roll", dice=random.choice(["vtm7h2", f"oops{number}", "2d6+"]))
    elif kind < 0.86:
        await seat.suggestions("roll", dice=str(number))
    elif kind < 0.89:
        await seat.use("macro save", name=f"saved{number % 20}", dice=f"d6+{number}")
    elif kind < 0.92:
        await seat.click(await seat.use("roll", dice="d20", secret=True), "Reveal")
    elif kind < 0.96:
        await seat.use("history")
    elif kind < 0.99:
        await seat.use("odds", dice=f"{number % 9 + 1}d6!+{number}")
    else:
        await seat.use(random.choice(["luck", "rollstats"]))


async def measure():
    rows = []
    async with running() as (discord, bot):

        async def player(numbers):
            for number in numbers:
                if number % 200 < 10:
                    seat = Seat(discord)
                await one_command(seat, number)

        for start in range(0, COMMANDS, 10_000):
            await asyncio.gather(*(player(range(start + n, start + 10_000, 10)) for n in range(10)))
            discord.exchanges.clear()
            rows.append((f"{start + 10_000:,} commands", *megabytes(bot)))
        peak = megabytes(bot)
        for text in LARGEST:
            twice = asyncio.gather(
                *(Seat(discord).use("odds", dice=f"{text} # {n}") for n in range(2))
            )
            while not twice.done():
                peak = max(peak, megabytes(bot), key=lambda sizes: sizes[2])
                await asyncio.sleep(0.01)
            assert all("chart.png" in message.files for message in twice.result()), text
        rows.append(("Peak, the largest odds on both workers", *peak))
        assert not discord.violations
    print_table(("After", "Bot MB", "Workers MB", "In all MB"), rows)


def main():
    asyncio.run(measure())
