"""Each interface and each rule, side by side with NumPy and with plain Mesa."""

import mesa
from baselines import SELF_CONFIDENCE, VectorisedNumpy, ns_per_agent_round, plain_mesa, workload
from measuring import peak_megabytes, table
from numpy_rules import NumpyRule

from belief_samples.agents import RULES, LearningAgent
from belief_samples.model import SocialLearningModel


class Decisive(LearningAgent):
    def declare(self):
        self.action = self.belief.argmax()


class Relaying(LearningAgent):
    def update_belief(self):
        super().update_belief()


def direct(**arguments):
    def build(graph, likelihoods):
        model = SocialLearningModel(
            graph, likelihoods=likelihoods, self_confidence=SELF_CONFIDENCE, rng=0, **arguments
        )
        model.engine.specialise()
        return model.advance

    return build


def batched(rounds_per_step):
    """A whole call, which builds the model and returns a row for every step."""

    def build(graph, likelihoods):
        parameters = {
            "network": [graph],
            "likelihoods": [likelihoods],
            "self_confidence": SELF_CONFIDENCE,
            "rounds_per_step": rounds_per_step,
        }
        return lambda rounds: mesa.batch_run(
            SocialLearningModel,
            parameters,
            max_steps=max(1, rounds // rounds_per_step),
            data_collection_period=1,
            display_progress=False,
            rng=0,
        )

    return build


def numpy_baseline(*work):
    return VectorisedNumpy(*work).advance


NUMPY = "NumPy", numpy_baseline, 300_000
MESA = "plain Mesa", plain_mesa, 30_000
INTERFACES = [
    ("`advance`", direct(threads=1), 10_000, 30, 3, NUMPY, 50),
    ("`advance`", direct(threads=1), 1_000, 1_000, 3, NUMPY, 12),
    ("`advance`", direct(threads=1), 1_000, 1_000, 10, NUMPY, 7),
    ("`batch_run`, a round a step", batched(1), 1_000, 30, 3, MESA, 15),
    ("`batch_run`, a round a step", batched(1), 1_000, 1_000, 3, MESA, 200),
    ("`batch_run`, 1,000 rounds a step", batched(1_000), 100_000, 30, 3, MESA, 500),
    ("subclass with its own `declare`", direct(agent_class=Decisive), 30, 1_000, 3, MESA, 3),
    ("subclass that calls `super()`", direct(agent_class=Relaying), 30, 1_000, 3, MESA, 3),
]


def interface_row(name, build, rounds, n, m, baseline, target):
    rival, build_rival, agent_rounds = baseline
    work = workload(n, m)
    ours = ns_per_agent_round(build(*work), n, rounds)
    theirs = ns_per_agent_round(build_rival(*work), n, max(10, agent_rounds // n))
    our_peak = peak_megabytes(lambda: build(*work)(rounds))
    their_peak = peak_megabytes(lambda: build_rival(*work)(2))
    times = f"{ours:,.1f}", f"{rival} {theirs:,.0f}", f"**{theirs / ours:,.1f}x**", f"{target}x"
    return name, f"{n:,}, {m}", *times, f"{our_peak:.2f} / {their_peak:.2f}"


def rule_row(rule):
    work = workload(1_000, 3)
    advance = direct(rule=rule)(*work)
    rival = VectorisedNumpy(*work) if rule == "belief-samples" else NumpyRule(*work, rule)
    early = ns_per_agent_round(advance, 1_000, 300)
    theirs = ns_per_agent_round(rival.advance, 1_000, 300)
    return f"`{rule}`", f"{early:.1f}", f"{theirs:.0f}", f"**{theirs / early:.1f}x**"


def underflow_row():
    """Everyone is an expert, and ours is timed once every wrong state is below 1e-308."""
    graph, likelihoods = workload(1_000, 3)
    likelihoods[:, 1:] = [0.1, 0.9]
    model = SocialLearningModel(graph, likelihoods=likelihoods, self_confidence=0.9, rule="linear")
    model.engine.specialise()
    while model.beliefs[:, 1:].any():
        model.advance(10_000)
    ours = ns_per_agent_round(model.advance, 1_000, 3_000)
    theirs = ns_per_agent_round(NumpyRule(graph, likelihoods, "linear").advance, 1_000, 300)
    return "`linear`, after underflow", f"{ours:.1f}", f"{theirs:.0f}", f"**{theirs / ours:.1f}x**"


def main():
    table(
        "Interfaces",
        [
            "interface",
            "agents, states",
            "ns",
            "baseline ns",
            "ratio",
            "target",
            "peak MB / baseline",
        ],
        (interface_row(*interface) for interface in INTERFACES),
    )
    rows = [*map(rule_row, RULES), underflow_row()]
    table("Rules, at 1,000 agents", ["rule", "ns", "NumPy ns", "ratio"], rows)


if __name__ == "__main__":
    main()
