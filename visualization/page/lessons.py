"""The opening set-up and the seven lessons."""

# The page sets typographic quotes and minus signs.
# ruff: noqa: RUF001

from dataclasses import dataclass, field
from typing import Any, Literal

from .settings import Settings


@dataclass(frozen=True)
class View:
    colouring: Literal["truth", "favourite"] = "truth"
    speed: Literal["slow", "steady", "glide"] = "glide"
    tab: Literal["charts", "sandbox", "agent"] = "charts"
    selected: int | None = None


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    text: str
    question: str
    settings: Settings
    view: View = field(default_factory=View)
    variants: dict[str, dict[str, Any]] = field(default_factory=dict)  # label: changed settings
    shows_cost: bool = False
    holds_forecast: bool = False  # until round 1, because it answers the question


def _two_states(network: str, n_agents: int, **changes: Any) -> Settings:
    """Agent 0 is the only expert."""
    chosen = {"n_states": 2, "n_experts": 0, "made_expert": {0: True}} | changes
    return Settings.parse({"network": network, "n_agents": n_agents} | chosen)


OPENING = Lesson(
    "Start",
    "Can a crowd learn from samples alone?",
    "Only the starred experts see any evidence. Each round, every agent says one word, drawn at "
    "random from her belief, and counts the words of those she listens to.",
    "",
    Settings(),
    View(tab="sandbox"),
)

LESSONS = (
    OPENING,
    Lesson(
        "Together",
        "Nobody can learn alone, and together everyone does",
        "There are three states, and each expert can rule out only one of the wrong two. Alone, "
        "nobody gets past a coin toss. In the second picture the same families see the same "
        "signals, and also hear their neighbours’ samples.",
        "No one here can know the answer. So where does it come from?",
        Settings(network="florentine", n_experts=4, rule="isolated", versus="belief-samples"),
    ),
    Lesson(
        "One round",
        "One round, slowly",
        "Each agent sees a private signal, weighs her private belief against her neighbours’ "
        "counts, and draws one sample from the result. Only that sample travels. Click any agent "
        "to follow her sums.",
        "Agent 1 sometimes says B while she favours A. Is she lying?",
        _two_states("grid", 6, self_confidence=0.4, accuracy=0.65, made_expert={1: True}),
        View("favourite", "slow", "agent", selected=1),
    ),
    Lesson(
        "Herding",
        "The latest sample can herd on a falsehood",
        "If agents trust only what they heard last, an early fluke can echo until even the expert "
        "gives in. Here that happens for about two seeds in three. Counting everything ever said "
        "cures it.",
        "The expert keeps seeing evidence for the truth. Why does she give in?",
        Settings(
            network="complete",
            n_agents=5,
            n_states=3,
            n_experts=0,
            made_expert={0: True},
            accuracy=0.55,
            self_confidence=0.15,
            rule="sampled-linear",
            versus="belief-samples",
        ),
    ),
    Lesson(
        "Distance",
        "Each hop from the expert is slower",
        "Each agent listens to just one other. Her error falls as a power of time, and we forecast "
        "that each hop multiplies the power by 1 − self-confidence: weight that she keeps for her "
        "own useless signals.",
        "Self-confidence costs the neighbour a little. What does it cost agent 7?",
        _two_states("ring", 8, self_confidence=0.5),
        variants={
            "Self-confidence 0.5": {"self_confidence": 0.5},
            "Self-confidence 0.2": {"self_confidence": 0.2},
        },
        holds_forecast=True,
    ),
    Lesson(
        "Bridge",
        "Where the theorem fails",
        "The theorem needs a path from everyone to everyone, and someone who can tell each wrong "
        "state from the truth. With the bridge cut, the far side only ever hears its own guesses. "
        "With no expert, so does everyone.",
        "The far side does not learn. Does it grow sure of something wrong?",
        _two_states("two-communities", 16, ties=[(7, 8, False), (8, 7, False)]),
        variants={
            "Cut the bridge": {"ties": [(7, 8, False), (8, 7, False)], "made_expert": {0: True}},
            "Remove the expert": {"ties": [], "made_expert": {}},
            "Keep both": {"ties": [], "made_expert": {0: True}},
        },
    ),
    Lesson(
        "Cost",
        "What a sample costs against a whole belief",
        "A sample of two states is one bit, and a whole belief is a 64-bit number. Both sides "
        "learn, but with whole beliefs the error falls exponentially, and with samples only as a "
        "power of time.",
        "Which side will have sent fewer bits by the time it is 90% sure?",
        _two_states("florentine", 15, self_confidence=0.2, versus="linear", made_expert={1: True}),
        shows_cost=True,
    ),
    Lesson(
        "Stubborn",
        "An expert against a stubborn agent",
        "The square agent says the wrong state every round, whatever she hears. Listeners cannot "
        "tell her from an expert, so each sides with whichever is nearer. That is our forecast: "
        "the theorem does not cover it.",
        "What becomes of agent 3, in the middle? Which new tie would save the most agents?",
        _two_states("line", 7, self_confidence=0.2, made_stubborn={6: 1}),
        holds_forecast=True,
    ),
)
