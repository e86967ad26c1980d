"""A second core for a large cohort's blocks or columns. NumPy and Arrow let another thread run meanwhile."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")


def two_at_a_time(function: Callable[[Part], Result], parts: Iterable[Part]) -> Iterator[Result]:
    """As `map`."""
    return _mapped(function, parts, threads=2)


def behind(function: Callable[[Part], object], parts: Iterable[Part]) -> None:
    """Each part is handed over in turn, while the next ones are made."""
    for _ in _mapped(function, parts, threads=1):
        pass


def one_ahead(parts: Iterator[Part]) -> Iterator[Part]:
    """The next is fetched while the last is in use. None of them may be None."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, parts, None)
        while (part := coming.result()) is not None:
            coming = pool.submit(next, parts, None)
            yield part


def _mapped(function: Callable[[Part], Result], parts: Iterable[Part], threads: int) -> Iterator[Result]:
    """An executor's own `map` would take all the parts into memory at once."""
    running: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for part in parts:
            running.append(pool.submit(function, part))
            if len(running) > 2:
                yield running.popleft().result()
        yield from (future.result() for future in running)
