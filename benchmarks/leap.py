"""What a leap costs."""

import numpy as np
from measuring import seconds, table

from belief_samples.model import SocialLearningModel


def cost_row(name, arguments):
    model = SocialLearningModel(**{"network": "small-world", "rng": 0} | arguments)
    SocialLearningModel(n_states=len(model.states)).leap(10**4)
    model.engine.specialise()
    rounds = 10**7 // len(model.nodes)
    exact = seconds(lambda: model.advance(rounds), 3) / rounds
    model = SocialLearningModel(**{"network": "small-world", "rng": 0} | arguments)
    leap = seconds(lambda: model.leap(10**15))
    return name, f"{leap:.3f} s", f"{leap / exact:,.0f}"


def all_experts(n_signals):
    tables = np.random.default_rng(0).dirichlet(np.full(n_signals, 5), (1_000, 3))
    return {"n_agents": 1_000, "likelihoods": tables}


def main():
    societies = [(f"{n:,} agents", {"n_agents": n}) for n in (30, 1_000, 10_000)]
    societies += [
        (f"1,000 agents, {m} states", {"n_agents": 1_000, "n_states": m}) for m in (2, 50)
    ]
    societies += [(f"1,000 experts, {k} signals", all_experts(k)) for k in (2, 10, 100)]
    table(
        "A leap to round 10^15",
        ["small world of", "time", "in exact rounds"],
        (cost_row(*society) for society in societies),
    )


if __name__ == "__main__":
    main()
