"""Discord's gateway and REST API, strict about the 3-second deadline and every limit."""

import asyncio
import json
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.standin import limits, payloads
from tests.standin.payloads import APPLICATION, EPHEMERAL, new_id

TOKEN = "standin.token.Zm9yLXRlc3RzLW9ubHk"
DEADLINE = 3


@dataclass
class Message:
    seat: object
    private: bool
    id: int = field(default_factory=new_id)
    content: str = ""
    rows: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    alts: list = field(default_factory=list)
    deleted: bool = False

    @property
    def buttons(self):
        return {button["label"]: button for row in self.rows for button in row["components"]}

    def update(self, body, files):
        self.content, self.rows, self.files = body["content"], body.get("components") or [], files
        self.alts = [each.get("description") for each in body.get("attachments") or []]


@dataclass
class Exchange:
    """One interaction. `answer` is its first message with something to say, or its choices."""

    seat: object
    clicked: Message | None
    answer: asyncio.Future
    id: int = field(default_factory=new_id)
    sent: float = field(default_factory=time.monotonic)
    acknowledged_after: float | None = None
    was_deferred: bool = False
    original: Message | None = None
    followups: list = field(default_factory=list)

    @property
    def token(self):
        return f"interaction-secret-{self.id}"

    def answered(self, answer):
        if not self.answer.done():
            self.answer.set_result(answer)


def _json(body, status=200, **headers):
    # discord.py wants exactly this content type, with no charset.
    headers["Content-Type"] = "application/json"
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def _error(status, code):
    return _json({"code": code, "message": "refused"}, status)


class StandIn:
    """`violations` lists what Discord would refuse. `faults` queues (status, code) by route."""

    def __init__(self):
        self.commands, self.syncs, self.identifies, self.resumes = [], 0, [], 0
        self.exchanges, self.uploads, self.violations = {}, {}, []
        self.faults = defaultdict(deque)
        self.sockets, self.shards = {}, 1
        self.gateway_is_open = True
        self._sequence = 0

    async def __aenter__(self):
        app = web.Application(client_max_size=10 * limits.FILE_SIZE, middlewares=[self._guard])
        api, hook = "/api/v10", "/api/v10/webhooks/{application}/{token}"
        commands = f"{api}/applications/{APPLICATION}/commands"
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/gateway/", self._gateway)
        app.router.add_get("/uploads/{id}", self._upload)
        app.router.add_get(f"{api}/users/@me", self._me)
        app.router.add_get(f"{api}/oauth2/applications/@me", self._application)
        app.router.add_get(commands, self._list_commands)
        app.router.add_put(commands, self._sync, name="sync")
        app.router.add_post(
            api + "/interactions/{id}/{token}/callback", self._callback, name="callback"
        )
        app.router.add_patch(hook + "/messages/@original", self._edit, name="edit")
        app.router.add_delete(hook + "/messages/@original", self._delete)
        app.router.add_post(hook, self._followup, name="followup")
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def dispatch(self, event, data, server=None):
        await self._send(self.sockets[((server or 0) >> 22) % self.shards], event, data)

    async def interact(self, seat, kind, data, clicked=None):
        exchange = Exchange(seat, clicked, asyncio.get_running_loop().create_future())
        self.exchanges[exchange.token] = exchange
        payload = payloads.interaction(exchange, kind, data)
        await self.dispatch("INTERACTION_CREATE", payload, seat.server)
        return exchange

    async def _send(self, socket, event, data):
        self._sequence += 1
        await socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": data})

    @web.middleware
    async def _guard(self, request, handler):
        if queued := self.faults[request.match_info.route.name]:
            await request.read()
            status, code = queued.popleft()
            if status == 429:
                return _json({"retry_after": 0.2, "global": False}, 429, Via="1.1 standin")
            return _error(status, code)
        is_open = "token" in request.match_info or not request.path.startswith("/api")
        if not is_open and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401, 0)
        return await handler(request)

    async def _gateway(self, request):
        if not self.gateway_is_open:
            return web.Response(status=503)
        socket, shard = web.WebSocketResponse(), None
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            op, data = (
                (frame.json()[key] for key in ("op", "d"))
                if frame.type is WSMsgType.TEXT
                else (0, 0)
            )
            if op == 1:
                await socket.send_json({"op": 11})
            elif op == 2:
                self.identifies.append(data)
                shard, self.shards = data.get("shard", (0, 1))
                await self._send(socket, "READY", self._ready(shard))
                self.sockets[shard] = socket
            elif op == 6:
                shard, self.resumes = int(data["session_id"]), self.resumes + 1
                await self._send(socket, "RESUMED", {})
                self.sockets[shard] = socket
        if self.sockets.get(shard) is socket:
            del self.sockets[shard]
        return socket

    def _ready(self, shard):
        return {
            "user": payloads.user(APPLICATION),
            "guilds": [],
            "session_id": str(shard),
            "resume_gateway_url": f"ws://127.0.0.1:{self.port}/gateway",
            "shard": [shard, self.shards],
            "application": {"id": str(APPLICATION), "flags": 0},
        }

    async def _me(self, _request):
        return _json(payloads.user(APPLICATION))

    async def _application(self, _request):
        return _json(payloads.application())

    async def _upload(self, request):
        return web.Response(body=self.uploads[request.match_info["id"]])

    async def _list_commands(self, _request):
        return _json(self.commands)

    async def _sync(self, request):
        specs = await request.json()
        if self._refuses(problem for spec in specs for problem in limits.command(spec)):
            return _error(400, 50035)
        own = {"application_id": str(APPLICATION), "version": "1"}
        self.commands = [_without_defaults(spec) | own | {"id": str(new_id())} for spec in specs]
        self.syncs += 1
        return _json(self.commands)

    async def _callback(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await _read(request)
        kind, data, waited = body["type"], body.get("data") or {}, time.monotonic() - exchange.sent
        if exchange.acknowledged_after is not None:
            self.violations.append("a second first response")
            return _error(400, 40060)
        if waited > DEADLINE:
            self.violations.append(f"a first response after {waited:.1f} s")
            return _error(404, 10062)
        if kind == 8 and self._refuses(limits.choices(data["choices"])):
            return _error(400, 50035)
        if kind in (4, 7) and self._refuses(limits.message(data, files)):
            return _error(400, 50035)
        exchange.acknowledged_after, exchange.was_deferred = waited, kind in (5, 6)
        is_private = bool(data.get("flags", 0) & EPHEMERAL)
        exchange.original = (
            exchange.clicked if kind in (6, 7) else Message(exchange.seat, is_private)
        )
        if kind in (4, 7):
            exchange.original.update(data, files)
            exchange.answered(exchange.original)
        elif kind == 8:
            exchange.answered(data["choices"])
        return _json({"interaction": {"id": str(exchange.id), "type": 2}})

    async def _edit(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await _read(request)
        if exchange.original is None:
            return _error(404, 10015)
        if self._refuses(limits.message(body, files)):
            return _error(400, 50035)
        exchange.original.update(body, files)
        exchange.answered(exchange.original)
        return _json(payloads.message(exchange.original))

    async def _delete(self, request):
        self.exchanges[request.match_info["token"]].original.deleted = True
        return web.Response(status=204)

    async def _followup(self, request):
        exchange = self.exchanges[request.match_info["token"]]
        body, files = await _read(request)
        problems = list(limits.message(body, files))
        if exchange.original is None or not exchange.original.content:
            problems.append("a follow-up in place of the first response")
        if self._refuses(problems + ["a sixth follow-up"] * (len(exchange.followups) >= 5)):
            return _error(400, 50035)
        message = Message(exchange.seat, bool(body.get("flags", 0) & EPHEMERAL))
        message.update(body, files)
        exchange.followups.append(message)
        exchange.answered(message)
        return _json(payloads.message(message))

    def _refuses(self, problems):
        problems = list(problems)
        self.violations += problems
        return bool(problems)


async def _read(request):
    if request.content_type == "application/json":
        return await request.json(), {}
    form = await request.post()
    files = {part.filename: part.file.read() for key, part in form.items() if key != "payload_json"}
    return json.loads(form["payload_json"]), files


def _without_defaults(spec):
    """Discord does not echo fields that are false or empty."""
    kept = {key: value for key, value in spec.items() if value not in (None, False, [], {})}
    return kept | (
        {"options": list(map(_without_defaults, spec["options"]))} if "options" in kept else {}
    )
