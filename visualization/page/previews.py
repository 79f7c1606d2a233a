"""What an upload would give, before the user accepts it."""

import dataclasses
from typing import Any

from ...common.errors import InputError
from ...common.words import shortened
from ...model import Network
from .building import Builder, own_settings
from .limits import is_scenario
from .settings import UPLOAD, File
from .uploads import MissingFileError

AGENTS_LISTED = 50
SPEAKERS_LISTED = 8


def preview(file: File, builder: Builder) -> dict[str, Any]:
    """An `outline` of the file, and its `result`, a `question` or an `error`.

    To accept a scenario is to open its `document`. A network brings only `changes` of settings.
    """
    chosen = {"network": UPLOAD, "file": file.model_dump()}
    if is_scenario(file.name):
        try:
            source = builder.uploads.source(file)
            settings = own_settings(source).changed(**chosen)
            network = builder.models(settings)[0].society.network
        except MissingFileError:
            raise
        except InputError as error:
            return {"error": str(error)}
        document = {"settings": settings.model_dump(mode="json"), "round": source.view.round}
        return {"result": _result(network, []), "document": document}

    seen = builder.uploads.preview(file)
    reply: dict[str, Any] = {"outline": dataclasses.asdict(seen.outline), "error": seen.error}
    if question := seen.question:
        choices = [
            dataclasses.asdict(choice) | {"is_likeliest": choice is question.suggested}
            for choice in question.choices
        ]
        reply["question"] = {"text": question.text, "choices": choices}
    if seen.loaded:
        network, report = seen.loaded.network, seen.loaded.report
        notes = [f"Direction: {report.direction}", f"Weights: {report.weights}"]
        reply["result"] = _result(network, [*notes, *report.notes, *report.cautions])
        # Self-loops are self-confidence, unless a setting overrules them.
        reply["changes"] = chosen | ({"self_confidence": None} if report.n_self_loops else {})
    return reply


def _result(network: Network, notes: list[str]) -> dict[str, Any]:
    def name(i: int) -> str:
        return shortened(str(network.nodes[i]))

    starts, speakers = network.adjacency.indptr, network.adjacency.indices
    listed = []
    for i in range(min(AGENTS_LISTED, len(network.nodes))):
        heard = speakers[starts[i] : starts[i + 1]]
        some = [name(j) for j in heard[:SPEAKERS_LISTED]]
        listed.append({"name": name(i), "hears": some, "more": len(heard) - len(some)})
    return {"agents": len(network.nodes), "ties": len(speakers), "listed": listed, "notes": notes}
