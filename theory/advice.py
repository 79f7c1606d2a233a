"""What to do about a network that is not strongly connected, wherever its experts are."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from ..common.words import counted, some_of
from ..model import Network
from .reach import Parts

PIECES_LISTED = 5


def advise(network: Network, spell: Callable[..., str]) -> list[str]:
    """Short paragraphs, or none for a strongly connected network.

    `spell` is given names of the network reader's options, and says them as the user would type.
    """
    ties = network.adjacency
    given = Parts.of(ties)
    if len(given.size) == 1:
        return []
    mutual = Parts.of(sp.csr_array(ties + ties.T))
    largest, both = spell("largest_component"), spell("mutual", "largest_component")
    one_way = mutual.ties.nnz - ties.nnz
    as_it_is = largest if given.size.max() > 1 else "an expert in each closed group"
    choice = f"For all to learn, use {as_it_is}."
    effects = [f"{largest} {_kept(given)}"]
    if one_way:
        connected = len(mutual.size) == 1
        choice = (
            f"For all to learn, use {spell('mutual') if connected else both} if each tie really "
            f"runs both ways, and otherwise {as_it_is}."
        )
        outcome = "strongly connected" if connected else f"still in {len(mutual.size):,} pieces"
        effects.append(
            f"{spell('mutual')} keeps everyone and adds {counted(one_way, 'edge')}, {outcome}."
        )
        if not connected:
            effects.append(f"{both} {_kept(mutual)}")
        effects.append(f"{spell('reverse')} {_reversed(given)}")
    return [
        f"It is not strongly connected, so the theorem does not apply. {choice}",
        *effects,
        *_pieces(mutual),
        _closed_groups(given, network),
    ]


def _kept(parts: Parts) -> str:
    kept = parts.in_largest
    if kept.sum() == 1:
        return "keeps a single agent, since no two can reach each other."
    return (
        f"keeps {kept.sum():,} of the {len(kept):,} agents ({kept.sum() * 100 // len(kept)}%) and "
        f"{parts.ties[kept][:, kept].nnz:,} of the {parts.ties.nnz:,} edges, strongly connected."
    )


def _reversed(given: Parts) -> str:
    turned = Parts.of(given.ties.T.tocsr())
    if turned.n_closed >= given.n_closed:
        return f"would not help: it leaves {counted(turned.n_closed, 'closed group')}."
    return (
        f"keeps everyone and leaves {counted(turned.n_closed, 'closed group')}, not "
        f"{given.n_closed:,}. It is right only if the edges now point from speaker to listener."
    )


def _pieces(mutual: Parts) -> list[str]:
    """A word on separate communities, which keeping the largest part would throw away."""
    sizes = np.sort(mutual.size)[::-1]
    large = sizes[sizes > max(2, sizes[0] / 10)]
    if len(large) < 2:
        return []
    listed = some_of(large.tolist(), PIECES_LISTED)
    return [
        f"No tie joins its {len(large):,} large pieces, of {listed} agents. Each is a society of "
        "its own, and can learn with experts of its own."
    ]


def _closed_groups(parts: Parts, network: Network) -> str:
    members = np.unique(parts.part, return_index=True)[1][parts.closed]
    members = members[np.lexsort((members, -parts.size[parts.closed]))]
    said = (
        f"As it is, it has {counted(parts.n_closed, 'closed group')}, in which nobody listens to "
        "anyone outside"
    )
    if alone := int((parts.size[parts.closed] == 1).sum()):
        said += f" ({alone:,} of a single agent)"
    said += (
        ". All learn if and only if each has an expert on every wrong state, for instance "
        f"{some_of([network.nodes[i] for i in members.tolist()], 4)}."
    )
    if (largest := parts.size.max()) > 1:
        said += (
            f" Experts among the {largest:,} agents of the largest strongly connected part would "
            f"reach {parts.audience_of_largest:,} of the {len(network.nodes):,}."
        )
    return said
