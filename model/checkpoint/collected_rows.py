"""A DataCollector in a checkpoint: the names of its columns, and its rows in small pieces."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import mesa

from ...common.errors import InputError
from ...common.words import some_of
from ..mesa_internals import collected, set_collected
from ..reporters import AGENT_COLUMNS, STOCK_REPORTERS, is_stock
from .plain_data import decode, encode

ROWS_PER_PIECE = 1_000

# For "model_reporters", "agent_reporters" and each agent type's name: [column, whether it is ours].
type Columns = dict[str, Any]


def columns_of(collector: mesa.DataCollector) -> Columns:
    return {
        kind: [[name, is_stock(reporter)] for name, reporter in reporters.items()]
        for kind, reporters in _reporters(collector).items()
    }


def _reporters(collector: mesa.DataCollector) -> dict[str, dict[str, Any]]:
    by_type = {kind.__name__: own for kind, own in collector.agenttype_reporters.items()}
    return {kind: getattr(collector, kind) for kind in STOCK_REPORTERS} | by_type


def pieces_of(values: Any, path: tuple[Any, ...] = ()) -> Iterator[list[Any]]:
    """[keys, items] for the next items of each list in these nested dicts, or [keys] for a dict."""
    if isinstance(values, dict):
        yield [path]
        for key, inner in values.items():
            name = key.__name__ if isinstance(key, type) else encode(key)
            yield from pieces_of(inner, (*path, name))
    else:
        for start in range(0, max(1, len(values)), ROWS_PER_PIECE):
            yield [path, encode(values[start : start + ROWS_PER_PIECE])]


def joined(pieces: Iterable[list[Any]], agent: Callable[[int], object]) -> dict[str, Any]:
    whole: dict[Any, Any] = {}
    for path, *items in pieces:
        place, keys = whole, [None, *map(decode, path)]
        for key in keys[:-1]:
            place = place[key]
        if items:
            place.setdefault(keys[-1], []).extend(decode(items[0], agent))
        else:
            place[keys[-1]] = {}
    values: dict[str, Any] = whole[None]
    return values


def format_1_columns(values: dict[str, Any], collector: mesa.DataCollector) -> Columns:
    """Format 1 named only the model's columns. The agents' are known by their number."""
    names = list(values["model_vars"])
    is_ours = names[:8] == list(STOCK_REPORTERS["model_reporters"])[:8]
    columns = columns_of(collector)
    columns["model_reporters"] = [[name, is_ours and k < 8] for k, name in enumerate(names)]
    rows = (row for step in values["agent_records"].values() for row in step)
    if row := next(rows, None):
        ours = [[name, True] for name in AGENT_COLUMNS if is_ours]
        own = [column for column in columns["agent_reporters"] if not column[1]]
        width = len(row) - 2  # after the step and the agent's id
        columns["agent_reporters"] = own if len(own) == width else [*ours, *own]
        columns["agent_reporters"] += [["?", False]] * (width - len(columns["agent_reporters"]))
    return columns


def restored(collector: mesa.DataCollector, columns: Columns, values: dict[str, Any]) -> Any:
    """A collector like this one, with just the saved columns, and their rows."""
    at_hand = {
        kind: {name: reporter for name, reporter in reporters.items() if not is_stock(reporter)}
        for kind, reporters in _reporters(collector).items()
    }
    own = {(kind, name) for kind in at_hand for name in at_hand[kind]}
    wanted = {(kind, name) for kind in columns for name, is_ours in columns[kind] if not is_ours}
    if lacking := sorted(name for _, name in wanted - own):
        raise InputError(
            f"was run with your own reporters {some_of(lacking)}. Pass a DataCollector that has "
            "them: load(path, datacollector=...)."
        )
    if extra := sorted(name for _, name in own - wanted):
        raise InputError(f"has no rows for the reporters {some_of(extra)}. Leave them out.")
    collector = copy.copy(collector)
    for kind, stock in STOCK_REPORTERS.items():
        reporters = stock | at_hand[kind]
        setattr(collector, kind, {name: reporters[name] for name, _ in columns[kind]})
    types = {kind.__name__: kind for kind in collector.agenttype_reporters}
    for kind in types.values():
        if [name for name, _ in columns[kind.__name__]] != list(at_hand[kind.__name__]):
            raise InputError(
                f"has the reporters of {kind.__name__} in another order. Give them in the order "
                "of the saved run."
            )
    values["agenttype_records"] = {
        time: {types[name]: rows for name, rows in by_type.items()}
        for time, by_type in values.get("agenttype_records", {}).items()
    }
    set_collected(collector, values)
    return collector


def rows_of(collector: mesa.DataCollector) -> Iterator[list[Any]]:
    return pieces_of(collected(collector))
