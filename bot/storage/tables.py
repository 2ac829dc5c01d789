"""The schema as it is now. A change here needs a migration in migrations/versions."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, MetaData, Table, Text

metadata = MetaData()


def _id(name: str, primary_key: bool = False) -> Column[int]:
    """A Discord id, or a time in milliseconds since 1970."""
    return Column(name, BigInteger, nullable=False, primary_key=primary_key, autoincrement=False)


def _record_columns() -> list[Column[Any]]:
    """What public and secret rolls both hold of a `RollRecord`."""
    return [
        *map(_id, ("place_id", "channel_id", "user_id", "at")),
        Column("typed", Text, nullable=False),
        Column("entries", Text, nullable=False),
    ]


rolls = Table(
    "rolls",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    *_record_columns(),
    Column("faces", Text, nullable=False),
    Index("rolls_by_user", "user_id", "place_id", "at", "id"),
    Index("rolls_by_channel", "channel_id", "place_id", "at", "id"),
    Index("rolls_by_age", "at"),
)

macros = Table(
    "macros",
    metadata,
    _id("owner_id", primary_key=True),
    Column("is_server", Boolean, primary_key=True),
    Column("name", Text, primary_key=True),
    Column("roll", Text, nullable=False),
)

stat_arrays = Table(
    "stat_arrays",
    metadata,
    _id("user_id", primary_key=True),
    _id("place_id", primary_key=True),
    Column("attempt", Integer, primary_key=True, autoincrement=False),
    _id("at"),
    Column("method", Text, nullable=False),
    Column("scores", Text, nullable=False),
)

# Apart from `rolls`, so that no query on history can meet an unrevealed result.
secret_rolls = Table(
    "secret_rolls",
    metadata,
    Column("token", Text, primary_key=True),
    *_record_columns(),
    _id("viewer_id"),
    Column("content", Text, nullable=False),
    Column("revealed", Boolean, nullable=False),
    Index("secret_rolls_by_user", "user_id"),
    Index("secret_rolls_by_viewer", "viewer_id"),
    Index("secret_rolls_by_age", "at"),
)

button_payloads = Table(
    "button_payloads",
    metadata,
    Column("token", Text, primary_key=True),
    _id("user_id"),
    _id("at"),
    Column("payload", Text, nullable=False),
    Index("button_payloads_by_user", "user_id"),
    Index("button_payloads_by_age", "at"),
)
