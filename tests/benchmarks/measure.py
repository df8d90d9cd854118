"""Timing and printing."""

import time


def best_of(work, times=5, budget=3.0):
    """The least seconds of some runs after one to warm up, and the result."""
    result, taken = work(), []
    while len(taken) < times and (not taken or sum(taken) < budget):
        began = time.perf_counter()
        result = work()
        taken.append(time.perf_counter() - began)
    return min(taken), result


def ms(seconds):
    return f"{seconds * 1000:,.{0 if seconds >= 0.1 else 1}f}"


def table(title, *headers):
    print(f"\n{title}\n\n| {' | '.join(headers)} |\n|{' --- |' * len(headers)}", flush=True)


def line(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
