"""The first tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: Any, *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False, autoincrement=False) for name in names]


def upgrade() -> None:
    op.create_table(
        "rolls",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        *_required(sa.BigInteger, "place_id", "channel_id", "user_id", "at"),
        *_required(sa.Text, "typed", "entries", "faces"),
    )
    op.create_table(
        "macros",
        *_required(sa.BigInteger, "owner_id"),
        *_required(sa.Boolean, "is_server"),
        *_required(sa.Text, "name", "roll"),
        sa.PrimaryKeyConstraint("owner_id", "is_server", "name"),
    )
    op.create_table(
        "stat_arrays",
        *_required(sa.BigInteger, "user_id", "place_id", "at"),
        *_required(sa.Integer, "attempt"),
        *_required(sa.Text, "method", "scores"),
        sa.PrimaryKeyConstraint("user_id", "place_id", "attempt"),
    )
    op.create_table(
        "secret_rolls",
        sa.Column("token", sa.Text, primary_key=True),
        *_required(sa.BigInteger, "place_id", "channel_id", "user_id", "viewer_id", "at"),
        *_required(sa.Text, "typed", "entries", "content"),
        *_required(sa.Boolean, "revealed"),
    )
    op.create_table(
        "button_payloads",
        sa.Column("token", sa.Text, primary_key=True),
        *_required(sa.BigInteger, "user_id", "at"),
        *_required(sa.Text, "payload"),
    )
    op.create_index("rolls_by_user", "rolls", ["user_id", "place_id", "at", "id"])
    op.create_index("rolls_by_channel", "rolls", ["channel_id", "place_id", "at", "id"])
    op.create_index("secret_rolls_by_viewer", "secret_rolls", ["viewer_id"])
    for table in ("secret_rolls", "button_payloads"):
        op.create_index(f"{table}_by_user", table, ["user_id"])
    for table in ("rolls", "secret_rolls", "button_payloads"):
        op.create_index(f"{table}_by_age", table, ["at"])
