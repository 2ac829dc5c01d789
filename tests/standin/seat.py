"""A person in a channel, using the bot as Discord's own client would let them."""

import asyncio
from dataclasses import dataclass, field, replace

from tests.standin import payloads
from tests.standin.payloads import new_id

_PATIENCE = 60
_TEXT, _MEMBER, _FILE = 3, 6, 11


async def until(condition, seconds=_PATIENCE):
    async with asyncio.timeout(seconds):
        while not (result := condition()):  # noqa: ASYNC110 (what it waits on is another process)
            await asyncio.sleep(0.02)
    return result


@dataclass(frozen=True)
class Seat:
    """By default a new user, in a new channel of a new server. A `server` of None is a DM."""

    discord: object
    user: int = field(default_factory=new_id)
    channel: int = field(default_factory=new_id)
    server: int | None = field(default_factory=payloads.server_id)
    permissions: int = 0

    def friend(self, **changes):
        return replace(self, user=new_id(), **changes)

    def elsewhere(self):
        return Seat(self.discord, self.user)

    async def start(self, command, /, **options):
        return await self.discord.interact(self, 2, self._data(command, options))

    async def use(self, command, /, **options):
        return await answer_to(await self.start(command, **options))

    async def start_click(self, message, label):
        data = {"component_type": 2, "custom_id": message.buttons[label]["custom_id"]}
        return await self.discord.interact(self, 3, data, message)

    async def click(self, message, label):
        return await answer_to(await self.start_click(message, label))

    async def suggestions(self, command, /, **option):
        data = self._data(command, option, focused=True)
        return await answer_to(await self.discord.interact(self, 4, data))

    def _data(self, command, options, focused=False):
        name, _, subcommand = command.partition(" ")
        spec = root = next(each for each in self.discord.commands if each["name"] == name)
        if subcommand:
            spec = next(each for each in root["options"] if each["name"] == subcommand)
        specs = {each["name"]: each for each in spec.get("options", [])}
        resolved, sent = {"users": {}, "members": {}, "attachments": {}}, []
        for key, value in options.items():
            kind = specs[key]["type"]
            if kind == _TEXT and "choices" not in specs[key]:
                assert len(value) <= specs[key]["max_length"]
            elif kind == _MEMBER:
                value = str(value.user)
                resolved["users"][value] = payloads.user(value)
                resolved["members"] |= {value: payloads.member()} if self.server else {}
            elif kind == _FILE:
                value = self._attach(value, resolved["attachments"])
            sent.append(
                {"name": key, "type": kind, "value": value} | ({"focused": True} if focused else {})
            )
        if subcommand:
            sent = [{"name": subcommand, "type": 1, "options": sent}]
        return {"id": root["id"], "name": name, "type": 1, "options": sent, "resolved": resolved}

    def _attach(self, content, attachments):
        key = str(new_id())
        self.discord.uploads[key] = content
        url = f"http://127.0.0.1:{self.discord.port}/uploads/{key}"
        attachments[key] = {"id": key, "filename": "rolls.txt", "size": len(content)}
        attachments[key] |= {"url": url, "proxy_url": url}
        return key


async def answer_to(exchange):
    answer = await asyncio.wait_for(exchange.answer, _PATIENCE)
    if getattr(answer, "content", "") == "No answer for that one.":
        await until(lambda: answer.deleted)
        return exchange.followups[0]
    return answer
