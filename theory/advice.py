"""What to do about a network that is not strongly connected."""

from dataclasses import dataclass

import scipy.sparse as sp

from ..model import Network
from .phrases import counted
from .reach import Parts


@dataclass(frozen=True)
class Remedy:
    """Options of the network reader, and what they would do to this network."""

    options: tuple[str, ...]
    connects: bool
    effect: str


def describe_parts(network: Network) -> str:
    """What the ties alone demand of the experts. Nothing, if they are strongly connected."""
    parts = Parts.of(network.adjacency)
    if len(parts.size) == 1:
        return ""
    alone = int((parts.closed & (parts.size == 1)).sum())
    said = (
        f"The network has {counted(parts.n_closed, 'closed group')}, whose members listen to "
        "nobody outside"
    )
    if alone:
        said += f" (groups of a single agent: {alone:,})"
    said += ". All can learn only if every such group has an expert on each wrong state."
    if (largest := parts.size.max()) > 1:
        said += (
            f" Experts among the {largest:,} agents of the largest strongly connected part would "
            f"reach {parts.audience_of_largest:,} of the {len(network.nodes):,}."
        )
    return said


def remedies(network: Network) -> list[Remedy]:
    """Each option that would change a network that is not strongly connected."""
    ties = network.adjacency
    given = Parts.of(ties)
    if len(given.size) == 1:
        return []
    largest = Remedy(("largest_component",), given.size.max() > 1, _kept(given))
    mutual = Parts.of(sp.csr_array(ties + ties.T))
    if mutual.ties.nnz == ties.nnz:
        return [largest]

    turned = Parts.of(ties.T.tocsr())
    reverse = (
        "keeps everyone, and never connects a network: use it only if the edges point from speaker "
        f"to listener. It would leave {counted(turned.n_closed, 'closed group')}"
    )
    if given.size.max() > 1:
        reverse += f", and the largest part would reach {turned.audience_of_largest:,}"
    joined = len(mutual.size) == 1
    outcome = "The network would be strongly connected"
    if not joined:
        outcome = f"It would still fall into {len(mutual.size):,} separate pieces"
    added = counted(mutual.ties.nnz - ties.nnz, "edge")
    found = [
        largest,
        Remedy(("mutual",), joined, f"keeps everyone and adds {added}. {outcome}."),
        Remedy(("reverse",), False, f"{reverse}."),
    ]
    if not joined:
        found.insert(2, Remedy(("mutual", "largest_component"), True, _kept(mutual)))
    return found


def _kept(parts: Parts) -> str:
    kept = parts.in_largest
    if kept.sum() == 1:
        return "keeps a single agent, since no two can reach each other."
    return (
        f"keeps {kept.sum():,} of the {len(kept):,} agents ({kept.sum() * 100 // len(kept)}%) and "
        f"{parts.ties[kept][:, kept].nnz:,} of the {parts.ties.nnz:,} edges, strongly connected."
    )
