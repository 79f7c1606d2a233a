"""A scenario's network: a built-in name, a file, or ties written out."""

import json
from collections.abc import Hashable, Mapping
from math import isfinite
from typing import Any

import numpy as np

from ...common.errors import InputError
from ...common.words import suggest
from ..files import LoadedNetwork, Question, ReadOptions, Report
from ..files.assembling import Ties, build_network
from ..files.options import Caps
from ..files.questions import spelt
from ..files.reading import Reading
from ..society.labels import MOST_SUGGESTED_FROM

_FOR_INLINE_TIES = ("reverse", "mutual", "largest_component", "unweighted", "negative")


def inline_network(
    nodes: list[str | int] | None, ties: list[list[Any]], options: dict[str, Any], caps: Caps
) -> LoadedNetwork:
    """Each tie is [listener, speaker] or [listener, speaker, weight]."""
    for name in options.keys() - _FOR_INLINE_TIES:
        raise InputError(
            f"{name} is for a file, not for ties that are written in the scenario. Leave it out."
        )
    caps.check(agents=len(nodes or ()), edges=len(ties))
    labels: list[Hashable] = list(nodes or ())
    position = {str(node): index for index, node in enumerate(labels)}
    if len(position) < len(labels):
        twice = next(node for index, node in enumerate(labels) if position[str(node)] != index)
        raise InputError(f"nodes lists {twice!r} twice. Keep one.")

    ends, weights = [], []
    for number, tie in enumerate(ties, 1):
        weight = tie[2] if len(tie) == 3 else 1.0
        named = len(tie) in (2, 3) and all(type(end) in (str, int) for end in tie[:2])
        if not named or not _is_weight(weight):
            raise InputError(
                f"tie {number} should be [listener, speaker] or [listener, speaker, weight], "
                f"not {tie!r:.60}."
            )
        for end in tie[:2]:
            if str(end) not in position:
                if nodes is not None:
                    raise InputError(
                        f"tie {number} names {end!r}, who is not in nodes."
                        + suggest(end, labels[:MOST_SUGGESTED_FROM])
                    )
                position[str(end)] = len(labels)
                labels.append(end)
            ends.append(position[str(end)])
        weights.append(weight)

    report = Report(
        "network",
        "ties written in the scenario",
        direction="the first agent of each pair listens to the second",
    )
    indices, numbers = np.array(ends, dtype=np.int64), np.arange(1, len(ties) + 1)
    read = Ties(tuple(labels), indices[::2], indices[1::2], numbers, np.array(weights, dtype=float))
    try:
        network = build_network(read, Reading(ReadOptions.checked(options), caps, report))
    except InputError as error:
        raise InputError(str(error).replace("line ", "tie ", 1)) from None
    return LoadedNetwork(network, report)


def in_scenario_words(question: Question, file: str, given: Mapping[str, Any], table: str) -> str:
    """The reader's question, with answers as a scenario spells them. `given` are its options."""
    text = str(question)
    for choice in question.choices:
        for option in choice.options.items():
            text = text.replace(spelt(*option), _as_toml(*option))
    example = {**given, **(question.suggested or question.choices[0]).options}
    return (
        f"{text}\nWrite your answer in a table, in place of a line network = ... and below the "
        f"other keys. For example:\n{network_table_text(file, example, table)}"
    )


def network_table_text(file: str, options: Mapping[str, Any], table: str = "network") -> str:
    return "\n".join([f"[{table}]", *(_as_toml(*it) for it in {"file": file, **options}.items())])


def _as_toml(name: str, value: object) -> str:
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"


def _is_weight(value: object) -> bool:
    return (type(value) is float and isfinite(value)) or (type(value) is int and abs(value) < 2**63)
