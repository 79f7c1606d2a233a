"""What to do about a network that is not strongly connected, wherever its experts are."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from ..common.words import counted, some_of
from ..model import Network
from .parts import Parts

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
    choice = f"For all agents to learn, use {as_it_is}."
    effects = [f"{largest} {_kept(given)}"]
    if one_way:
        connected = len(mutual.size) == 1
        choice = (
            f"For all agents to learn, use {spell('mutual') if connected else both} if each edge "
            f"really goes both ways. Otherwise use {as_it_is}."
        )
        outcome = (
            "strongly connected" if connected else f"still in {len(mutual.size):,} separate pieces"
        )
        effects.append(
            f"{spell('mutual')} keeps everyone and adds {counted(one_way, 'edge')}. The network "
            f"is then {outcome}."
        )
        if not connected:
            effects.append(f"{both} {_kept(mutual)}")
        effects.append(f"{spell('reverse')} {_reversed(given)}")
    return [
        f"The network is not strongly connected, so the theorem does not apply. {choice}",
        *effects,
        *_pieces(mutual),
        _closed_groups(given, network),
    ]


def _kept(parts: Parts) -> str:
    kept = parts.in_largest
    if kept.sum() == 1:
        return "keeps a single agent, because no two agents have paths to each other."
    return (
        f"keeps {kept.sum():,} of the {len(kept):,} agents ({kept.sum() * 100 // len(kept)}%) and "
        f"{parts.ties[kept][:, kept].nnz:,} of the {parts.ties.nnz:,} edges. The network is then "
        "strongly connected."
    )


def _reversed(given: Parts) -> str:
    turned = Parts.of(given.ties.T.tocsr())
    if turned.n_closed >= given.n_closed:
        return f"would not help: it leaves {counted(turned.n_closed, 'closed group')}."
    return (
        f"keeps everyone and leaves {counted(turned.n_closed, 'closed group')} instead of "
        f"{given.n_closed:,}. Use it only if the edges now point from the speaker to the listener."
    )


def _pieces(mutual: Parts) -> list[str]:
    """A paragraph on separate communities, which are lost if only the largest part is kept."""
    sizes = np.sort(mutual.size)[::-1]
    large = sizes[sizes > max(2, sizes[0] / 10)]
    if len(large) < 2:
        return []
    listed = some_of(large.tolist(), PIECES_LISTED)
    return [
        f"The network has {len(large):,} large pieces, of {listed} agents, with no edge between "
        "them. Each is a separate society, and can learn if it has its own experts."
    ]


def _closed_groups(parts: Parts, network: Network) -> str:
    members = np.unique(parts.part, return_index=True)[1][parts.closed]
    members = members[np.lexsort((members, -parts.size[parts.closed]))]
    said = f"Without changes, the network has {counted(parts.n_closed, 'closed group')}"
    if alone := int((parts.size[parts.closed] == 1).sum()):
        said += f" ({alone:,} with a single agent)"
    said += (
        ". In a closed group, nobody listens to anyone outside the group. All agents learn if and "
        "only if each closed group has an expert on every wrong state. For example, the experts "
        f"could be {some_of([network.nodes[i] for i in members.tolist()], 4)}."
    )
    if (largest := parts.size.max()) > 1:
        said += (
            f" Experts among the {largest:,} agents of the largest strongly connected part would "
            f"reach {parts.audience_of_largest:,} of the {len(network.nodes):,} agents."
        )
    return said
