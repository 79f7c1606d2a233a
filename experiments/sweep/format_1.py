"""What the runs in a results folder of format 1 meant, where a scenario now means otherwise."""

from typing import Any

from ...common.errors import InputError
from ...model import Network
from ...model.society.labels import split_states
from ...model.society.trust import DEFAULT_SELF_CONFIDENCE, default_self_confidence


def migrated_table(table: dict[str, Any]) -> dict[str, Any]:
    """A whole number was a state's name wherever it could be, as it is if they are listed so."""
    if not table.get("states"):
        return table
    names = map(str, split_states(table["states"]))
    numbers = [int(name) if name.isdecimal() and name == str(int(name)) else name for name in names]
    return table | {"states": numbers}


def migrated_arguments(arguments: dict[str, Any]) -> dict[str, Any]:
    """The weights set self-confidence only if every agent had a self-loop."""
    network, given = arguments.get("network"), arguments.get("self_confidence", {})
    if not isinstance(network, Network) or not isinstance(given, dict) or ... in given:
        return arguments
    if network.adjacency.diagonal().all():
        return arguments
    if (default_self_confidence(network) == DEFAULT_SELF_CONFIDENCE).all():
        return arguments
    return arguments | {"self_confidence": given | {...: DEFAULT_SELF_CONFIDENCE}}


def check_same_meaning(arguments: dict[str, Any]) -> None:
    if migrated_arguments(arguments) is not arguments:
        raise InputError(
            "the folder's runs gave every agent self-confidence 0.1, but this release takes it "
            "from the network's weights. Choose another folder. You can still load the old one."
        )
