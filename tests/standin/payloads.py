"""The JSON that Discord sends."""

import itertools

from tests.standin.limits import FILE_SIZE

APPLICATION = 1000
VIEW_AND_READ = (1 << 10) | (1 << 16)
MANAGE_SERVER = 1 << 5
EPHEMERAL = 64

_ids = itertools.count(10**17)
_TIME = "2026-01-01T00:00:00+00:00"


def new_id():
    return next(_ids)


def server_id(shard=0, shards=1):
    """Discord picks a server's shard from the high bits of its id."""
    return ((new_id() - 10**17 + 2**30) * shards + shard) << 22


def user(user_id):
    return {
        "id": str(user_id),
        "username": f"player{user_id}",
        "discriminator": "0",
        "avatar": None,
    }


def member(permissions=0):
    fields = {"roles": [], "joined_at": _TIME, "flags": 0, "deaf": False, "mute": False}
    return fields | {"permissions": str(permissions)}


def application():
    return {
        "id": str(APPLICATION),
        "name": "Oddsmith",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def channel(channel_id, hidden_in=None):
    deny = [{"id": str(hidden_in), "type": 0, "allow": "0", "deny": str(VIEW_AND_READ)}]
    fields = {"id": str(channel_id), "type": 0, "name": "table", "position": 0}
    return fields | {"permission_overwrites": deny if hidden_in else []}


def server(server_id, open_channels, hidden_channels):
    everyone = {"id": str(server_id), "name": "@everyone", "permissions": str(VIEW_AND_READ)}
    channels = [*map(channel, open_channels), *(channel(c, server_id) for c in hidden_channels)]
    fields = {"id": str(server_id), "name": "Tavern", "owner_id": "1", "member_count": 5}
    return fields | {"roles": [everyone], "channels": channels}


def message(sent):
    owner = user(sent.seat.user)
    origin = {"id": "1", "type": 2, "user": owner, "authorizing_integration_owners": {}}
    return {
        "id": str(sent.id),
        "channel_id": str(sent.seat.channel),
        "type": 20,
        "author": user(APPLICATION),
        "content": sent.content,
        "timestamp": _TIME,
        "edited_timestamp": None,
        "tts": False,
        "pinned": False,
        "mention_everyone": False,
        "mentions": [],
        "mention_roles": [],
        "attachments": [],
        "embeds": [],
        "components": sent.rows,
        "flags": EPHEMERAL * sent.private,
        "interaction_metadata": origin,
    }


def interaction(exchange, kind, data):
    seat = exchange.seat
    fields = {
        "id": str(exchange.id),
        "application_id": str(APPLICATION),
        "type": kind,
        "data": data,
        "token": exchange.token,
        "version": 1,
        "attachment_size_limit": FILE_SIZE,
        "channel_id": str(seat.channel),
        "locale": "en-US",
    }
    if exchange.clicked:
        fields["message"] = message(exchange.clicked)
    if not seat.server:
        direct = {"id": str(seat.channel), "type": 1, "recipients": [user(seat.user)]}
        return fields | {"user": user(seat.user), "channel": direct, "context": 1}
    return fields | {
        "guild_id": str(seat.server),
        "channel": channel(seat.channel),
        "member": member(seat.permissions) | {"user": user(seat.user)},
        "context": 0,
    }
