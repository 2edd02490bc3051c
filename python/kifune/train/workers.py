"""Where tasks run: in this machine's processes, or on a Ray cluster."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, Protocol, TypeVar

from .tasks import ProgramKilledError

_Key = TypeVar("_Key")
_Result = TypeVar("_Result")
MOST_RETRIES = 10


class Workers(Protocol):
    def run(
        self, task: Callable[..., _Result], calls: Mapping[_Key, tuple[Any, ...]]
    ) -> Iterator[tuple[_Key, _Result]]:
        """Each key once, with the result of its arguments, as soon as that is ready."""


class LocalWorkers:
    """Threads are enough, since a task only waits for a program."""

    def __init__(self, count: int) -> None:
        self._count = count

    def run(
        self, task: Callable[..., _Result], calls: Mapping[_Key, tuple[Any, ...]]
    ) -> Iterator[tuple[_Key, _Result]]:
        pool = ThreadPoolExecutor(self._count)
        try:
            keys = {pool.submit(task, *arguments): key for key, arguments in calls.items()}
            for future in as_completed(keys):
                yield keys.pop(future), future.result()
        finally:
            pool.shutdown(cancel_futures=True)


class RayWorkers:
    """Ray places the tasks, and runs again those whose node is lost."""

    def __init__(self, address: str) -> None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            import ray
        except ImportError:
            raise ValueError("--ray needs the package's `cluster` extra") from None
        self._ray: Any = ray
        if not self._ray.is_initialized():
            self._ray.init(address, log_to_driver=False)

    def run(
        self, task: Callable[..., _Result], calls: Mapping[_Key, tuple[Any, ...]]
    ) -> Iterator[tuple[_Key, _Result]]:
        options = {"max_retries": MOST_RETRIES, "retry_exceptions": [ProgramKilledError]}
        remote = self._ray.remote(num_cpus=1, **options)(task)
        keys = {remote.remote(*arguments): key for key, arguments in calls.items()}
        try:
            while keys:
                [ready], _ = self._ray.wait(list(keys))
                yield keys.pop(ready), self._ray.get(ready)
        except self._ray.exceptions.RayError as error:
            raise ValueError(f"a task failed: {getattr(error, 'cause', error)}") from error
        finally:
            for pending in keys:
                self._ray.cancel(pending)
