"""From text to the whole distribution and its mean, against icepool and dyce."""

import math
import statistics

from dyce import H, P, explode_n
from icepool import Pool, d

import engine
from tests.benchmarks.peers import PATIENCE, race
from tests.benchmarks.timing import figure, print_table
from tests.support import ROOT

PEERS = {
    "4d6kh3": (lambda: d(6).highest(4, 3), lambda: (4 @ P(6)).at(slice(1, None))),
    "d20a+2d4": (lambda: d(20).highest(2) + 2 @ d(4), lambda: (2 @ P(20)).at(-1) + 2 @ H(4)),
    "3d6!": (lambda: 3 @ d(6).explode(depth=15), lambda: 3 @ explode_n(H(6), n=15)),
    "12d6": (lambda: 12 @ d(6), lambda: 12 @ H(6)),
    "100d6": (lambda: 100 @ d(6), lambda: 100 @ H(6)),
    "30d100": (lambda: 30 @ d(100), lambda: 30 @ H(100)),
    "20d6!": (lambda: 20 @ d(6).explode(depth=15), lambda: 20 @ explode_n(H(6), n=15)),
    "10d10!!kh5": (
        lambda: d(10).explode(depth=11).highest(10, 5),
        lambda: (10 @ P(explode_n(H(10), n=11))).at(slice(5, None)),
    ),
    "40d20kh20": (lambda: d(20).highest(40, 20), lambda: (40 @ P(20)).at(slice(20, None))),
    "20d100kh10": (lambda: d(100).highest(20, 10), lambda: (20 @ P(100)).at(slice(10, None))),
    "{8d6+8d8+8d10}kh8": (
        lambda: Pool({d(6): 8, d(8): 8, d(10): 8}).highest(8).sum(),
        lambda: P(8 @ P(6), 8 @ P(8), 8 @ P(10)).at(slice(16, None)),
    ),
    "200d10cs>=8": (lambda: 200 @ (d(10) >= 8), lambda: 200 @ H(10).ge(8)),
}


def main():
    rows, ratios = [], []
    for text in (ROOT / "tests" / "cases" / "workload.txt").read_text().split():
        mean = engine.odds(text).mean
        theirs = (lambda build=build: build().mean() for build in PEERS[text])
        ours, *peers = race(lambda text=text: engine.odds(text).mean, *theirs)
        assert all(math.isclose(answer, mean, rel_tol=1e-8) for ms, answer in peers if ms), text
        ratios.append(min(ms for ms, _ in peers if ms) / ours)
        times = (ms or f"over {PATIENCE * 1000:,}" for ms, _ in peers)
        rows.append((f"`{text}`", ours, *times, ratios[-1]))
    print_table(("Roll", "Oddsmith ms", "icepool ms", "dyce ms", "Times faster"), rows)
    print(f"\nGeometric mean: {figure(statistics.geometric_mean(ratios))} times faster")
