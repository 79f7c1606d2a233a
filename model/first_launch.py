"""Compiling at the first launch, so that no built-in choice has to wait for the compiler later."""

from .engine.builds import run_elsewhere
from .engine.compiling import can_be_kept, load_from_disk
from .engine.general import GENERAL
from .engine.loop import build_loop
from .social_learning import SocialLearningModel


def compile_built_ins() -> None:
    """Return at once if that was done before, or if no folder could keep the result."""
    model, general = SocialLearningModel("ring", 3, rng=0), build_loop(GENERAL)
    if not can_be_kept(general) or load_from_disk(general, model.engine.no_rounds):
        return
    other_core = run_elsewhere(_compile_general_loop)
    model.engine.specialise()
    model.open_round({0: 0})
    model.close_round()
    model.leap(10_000)
    model.summary()
    other_core.wait()


def _compile_general_loop() -> None:
    build_loop(GENERAL)(*SocialLearningModel("ring", 3, rng=0).engine.no_rounds)
