from typing import Any


def as_state(start: Any) -> Any:
    return start.state() if hasattr(start, "max_moves") and hasattr(start, "state") else start
