"""How much one tab may ask of the server."""

from dataclasses import dataclass

from ...common.errors import InputError
from ...model import Society
from ..colours import STATE_COLOURS

LAST_ROUND = 10**15
MAX_EDITS = 2_000
MAX_NAME_LENGTH = 200
# An upload travels in pieces, because Jupyter closes the socket on a message over 10 MiB.
PIECE_BYTES = 1_000_000


def is_scenario(name: str) -> bool:
    return name.lower().endswith(".toml")


@dataclass(frozen=True)
class Limits:
    agents: int
    edges: int
    upload_bytes: int
    scenario_bytes: int  # more, because a scenario spells out the names of every tie
    states: int = len(STATE_COLOURS)

    def check_size(self, n_agents: int, n_edges: int = 0, n_states: int = 0) -> None:
        sizes = {"agents": n_agents, "edges": n_edges, "states": n_states}
        for what, size in sizes.items():
            if size > (most := getattr(self, what)):
                raise InputError(
                    f"That would be {size:,} {what}, and this page shows up to {most:,}. "
                    "`belief-samples simulate` accepts more."
                )

    def most_bytes(self, name: str) -> int:
        return self.scenario_bytes if is_scenario(name) else self.upload_bytes

    def check(self, society: Society) -> None:
        self.check_size(society.n_agents, society.network.adjacency.nnz, society.n_states)


ALONE = Limits(agents=20_000, edges=400_000, upload_bytes=20_000_000, scenario_bytes=64_000_000)
SHARED = Limits(agents=2_000, edges=40_000, upload_bytes=2_000_000, scenario_bytes=20_000_000)
