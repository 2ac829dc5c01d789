"""Discord's limits on what a bot sends. Each function yields what is wrong."""

import re

FILE_SIZE = 10 * 2**20


def _over(what, value, most):
    size = len(value.encode("utf-16-le")) // 2 if isinstance(value, str) else len(value or ())
    if size > most:
        yield f"{what} is {size}, over {most}"


def message(body, files):
    if not (body.get("content") or "").strip() and not body.get("embeds") and not files:
        yield "the message is empty"
    yield from _over("content", body.get("content"), 2000)
    yield from _embeds(body.get("embeds") or [])
    yield from _buttons(body.get("components") or [])
    yield from _over("files", files, 10)
    for content in files.values():
        yield from _over("a file", content, FILE_SIZE)
    for attachment in body.get("attachments") or []:
        yield from _over("alt text", attachment.get("description"), 1024)
    if len(body.get("attachments") or []) < len(files):
        yield "a file is not listed in attachments"
    if body.get("allowed_mentions") != {"parse": []}:
        yield "the message may ping"


def _embeds(embeds):
    yield from _over("embeds", embeds, 10)
    texts = []
    for embed in embeds:
        yield from _over("fields", embed.get("fields"), 25)
        texts += (embed.get("title"), 256), (embed.get("description"), 4096)
        texts.append((embed.get("footer", {}).get("text"), 2048))
        for field in embed.get("fields", []):
            texts += (field["name"], 256), (field["value"], 1024)
    for text, most in texts:
        yield from _over("an embed's text", text, most)
    yield from _over("all embeds", "".join(text or "" for text, _ in texts), 6000)


def _buttons(rows):
    yield from _over("rows", rows, 5)
    ids = [button["custom_id"] for row in rows for button in row["components"]]
    if len(set(ids)) < len(ids):
        yield "a custom_id is repeated"
    for row in rows:
        yield from _over("a row", row["components"], 5)
        for button in row["components"]:
            yield from _over("a label", button["label"], 80)
            yield from _over("a custom_id", button["custom_id"], 100)


def choices(offered):
    yield from _over("choices", offered, 25)
    for choice in offered:
        if not choice["name"].strip():
            yield "a choice has no name"
        yield from _over("a choice's name", choice["name"], 100)
        yield from _over("a choice's value", str(choice["value"]), 100)


def command(spec):
    if not re.fullmatch(r"[-_a-z0-9]{1,32}", spec["name"]) or not spec["description"]:
        yield f"{spec['name']} has a bad name or no description"
    yield from _over(f"{spec['name']}'s description", spec["description"], 100)
    yield from choices(spec.get("choices", []))
    options = spec.get("options", [])
    yield from _over("options", options, 25)
    required = [bool(option.get("required")) for option in options]
    if required != sorted(required, reverse=True):
        yield f"{spec['name']} has a required option after an optional one"
    for option in options:
        yield from command(option)
