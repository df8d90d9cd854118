"""Jobs shared among the processor's cores. Threads are enough, because kernels release the GIL."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from .progress import Cancelled, Progress, part

Result = TypeVar("Result")

_MOST_THREADS = 8  # more would mostly wait for the GIL
_SECONDS_BETWEEN_REPORTS = 0.02


def core_count() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(usable, _MOST_THREADS)


def share_out(jobs: Sequence[Callable[[Progress], Result]], take: Callable[[Result], None], progress: Progress) -> None:
    """Do the jobs, and `take` their results in the jobs' own order, so that no sum depends on which was quicker.

    `take` and `progress` are called in the caller's thread. Only a few results wait at a time, which bounds the memory.
    """
    threads = min(core_count(), len(jobs))
    if threads <= 1:
        for number, job in enumerate(jobs):
            take(job(part(progress, number / len(jobs), (number + 1) / len(jobs))))
        return

    shares, abandoned = [0.0] * len(jobs), threading.Event()
    under_way: deque[Future[Result]] = deque()

    def report(number: int, share: float) -> None:
        if abandoned.is_set():
            raise Cancelled
        shares[number] = share

    with ThreadPoolExecutor(threads) as pool:
        try:
            for done in range(len(jobs)):
                begun = min(done + 3 * threads, len(jobs))
                for number in range(done + len(under_way), begun):
                    under_way.append(pool.submit(jobs[number], partial(report, number)))
                first = under_way.popleft()
                while True:
                    progress((done + sum(shares[done:begun])) / len(jobs))
                    if wait([first], _SECONDS_BETWEEN_REPORTS).done:
                        break
                take(first.result())
        finally:
            abandoned.set()


@contextmanager
def meanwhile(job: Callable[[], Result], is_worth_a_thread: bool) -> Iterator[Callable[[], Result]]:
    """Do a short job on another core. This yields the function that waits for its result."""
    if is_worth_a_thread and core_count() > 1:
        with ThreadPoolExecutor(1) as pool:
            yield pool.submit(job).result
    else:
        yield job
