"""The largest real pools, with icepool beside them."""

import math

from icepool import Die, Vector, d

import engine
from tests.benchmarks.peers import PATIENCE, race
from tests.benchmarks.timing import print_table


def vampire():
    plain = d(10).map(lambda n: Vector((n >= 6, n == 10, 0, 0)))
    hunger = d(10).map(lambda n: Vector((n >= 6, n == 10, n == 10, n == 1)))

    def outcome(hits, tens, hunger_tens, hunger_ones):
        if hits + tens // 2 * 2 < 6:
            return "bestial failure" if hunger_ones else "failure"
        return "success" if tens < 2 else "messy critical" if hunger_tens else "critical success"

    return (15 @ plain + 5 @ hunger).map(outcome, star=True).probability("success")


def shadowrun():
    pool = 30 @ d(6).map(lambda n: Vector((int(n >= 5), int(n == 1))))
    return pool.map(lambda hits, ones: hits >= 6 and ones <= 15, star=True).probability(True)


def genesys():
    """Net successes alone, while ours also gives advantage, threat, triumph and despair."""
    good = 5 @ Die({0: 4, 1: 6, 2: 2}) + 2 @ Die({0: 4, 1: 3, 2: 1}) + 3 @ Die({0: 4, 1: 2})
    bad = 3 @ Die({0: 5, 1: 5, 2: 2}) + 2 @ Die({0: 5, 1: 2, 2: 1}) + 3 @ Die({0: 4, 1: 2})
    return (good > bad).probability(True)


def risk():
    return d(6).pool(10).sort_pair(">", d(6).pool(10)).size().mean() * 2 - 10


PEERS = {
    "vampire 20 hunger 5 dc 6": vampire,
    "shadowrun 30 dc 6": shadowrun,
    "genesys 5y2g3b3r2p3k": genesys,
    "risk 10 10": risk,
}


def main():
    rows = []
    for text, peer in PEERS.items():
        odds = engine.odds(text)
        ours, (theirs, answer) = race(lambda text=text: engine.odds(text).mean, peer)
        assert not theirs or math.isclose(answer, odds.outcomes.get("success", odds.mean)), text
        rows.append((f"`{text}`", ours, theirs or f"over {PATIENCE * 1000:,}"))
    print_table(("Game", "Oddsmith ms", "icepool ms"), rows)
