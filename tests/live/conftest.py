import pytest

from tests.standin.process import Bot
from tests.standin.seat import Seat
from tests.standin.server import StandIn


@pytest.fixture(scope="session")
async def shared_bot(tmp_path_factory):
    async with StandIn() as discord, Bot(discord, tmp_path_factory.mktemp("bot")) as bot:
        yield bot


@pytest.fixture
def ann(shared_bot):
    """A new player on a new server, with the one bot that most tests share."""
    yield Seat(shared_bot.discord)
    violations, shared_bot.discord.violations = shared_bot.discord.violations, []
    assert not violations
    assert " ERROR " not in shared_bot.log


@pytest.fixture
async def discord():
    """For a test that runs a bot of its own."""
    async with StandIn() as discord:
        yield discord
        assert not discord.violations
