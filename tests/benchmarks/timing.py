import statistics
import time


def median_ms(work, reset=lambda: None, seconds=1.0, most=300):
    """The median of at least three calls, with `reset` run before each and not timed."""
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < 3 or (len(times) < most and time.perf_counter() < deadline):
        reset()
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def best_of_rounds(*measures, rounds=3):
    """Each one's least result, taking turns, so that a slow spell of the machine favours none."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [min(column) for column in zip(*results, strict=True)]


def figure(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def print_table(header, rows):
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        cells = (cell if isinstance(cell, str) else figure(cell) for cell in row)
        print("| " + " | ".join(cells) + " |", flush=True)
