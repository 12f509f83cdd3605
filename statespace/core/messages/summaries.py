"""Sum up a count of states. The command and notebooks both take their sentences from here."""

from collections.abc import Sequence

from statespace.core.messages.wording import Wording
from statespace.core.results import Enumeration


def count_of_states(words: Wording, count: int) -> str:
    return words("1 state") if count == 1 else words("{count} states", count=words.number(count))


def sentence_on_layers(
    words: Wording, result: Enumeration, census: tuple[int, str] | None = None
) -> str:
    """`census` is the number of states, reachable or not, and a noun for them."""
    states, depth = count_of_states(words, result.states), words.moves(len(result.layers) - 1)
    if census and census[0] > 1:
        whole = {"total": words.number(census[0]), "noun": words.template(census[1])}
        part = words("{states} of the {total} {noun}", states=states, **whole)
        states = words("All {total} {noun}", **whole) if result.states == census[0] else part
    fields = {"states": states, "depth": depth}
    if result.complete:
        return words("{states}; the farthest is {depth} from the start.", **fields)
    if result.layers:
        return words("{states} within {depth} of the start; there may be more beyond.", **fields)
    return words("No layer was finished.")


def title_of_farthest(words: Wording, result: Enumeration) -> str:
    if (shown := len(result.farthest)) == result.layers[-1]:
        return words("The farthest:")
    fields = {"shown": shown, "count": words.number(result.layers[-1])}
    return words("{shown} of the {count} farthest:", **fields)


def histogram_rows(
    sizes: Sequence[int], most_rows: int, labels: Sequence[object] = ()
) -> dict[str, int]:
    """Each size by its label, by default its depth. Past `most_rows`, a row sums several."""
    labels, step, rows = labels or range(len(sizes)), -(-len(sizes) // most_rows) or 1, {}
    for first in range(0, len(sizes), step):
        last = min(first + step, len(sizes)) - 1
        label = f"{labels[first]}-{labels[last]}" if last > first else str(labels[first])
        rows[label] = sum(sizes[first : last + 1])
    return rows
