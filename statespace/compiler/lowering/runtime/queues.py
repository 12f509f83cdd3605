"""The classes of `queue`, which rules use for a search of their own, in one thread."""

import heapq
import queue
from collections import deque
from typing import Any

from statespace.compiler.lowering import primitives as m
from statespace.compiler.lowering.library import replaces


class FirstInFirstOut:
    def __init__(self, items: Any) -> None:
        self.queue = items

    def qsize(self) -> int:
        return len(self.queue)

    def empty(self) -> bool:
        return not self.queue

    def put(self, item: Any) -> None:
        self.queue.append(item)

    def get(self) -> Any:
        m.require(len(self.queue) > 0, "waiting for an empty queue; test empty() first")
        return self.take()

    def take(self) -> Any:
        return self.queue.popleft()


class LastInFirstOut(FirstInFirstOut):
    def take(self) -> Any:
        return self.queue.pop()


class LeastFirst(FirstInFirstOut):
    def put(self, item: Any) -> None:
        heapq.heappush(self.queue, item)

    def take(self) -> Any:
        return heapq.heappop(self.queue)


@replaces(queue.Queue, queue.SimpleQueue)
def new_queue() -> Any:
    return FirstInFirstOut(deque())


@replaces(queue.LifoQueue)
def new_lifo_queue() -> Any:
    return LastInFirstOut([])


@replaces(queue.PriorityQueue)
def new_priority_queue() -> Any:
    return LeastFirst([])
