"""Which of the project's policies and extractors are tried."""

from __future__ import annotations

from collections.abc import Iterator

from sb3lint.analysis.events import Event, Setup
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.trials.networks import NetworkTrial, try_extractor, try_policy
from sb3lint.analysis.values import Class, Entries, Space, Unknown
from sb3lint.rules.shapes import origins
from sb3lint.rules.shapes.subjects import MAX_TRIALS


def trials(analysis: Analysis) -> list[tuple[Event, NetworkTrial]]:
    if trials not in analysis.notes:
        analysis.notes[trials] = list(_trials(analysis))
    found: list[tuple[Event, NetworkTrial]] = analysis.notes[trials]
    return found


def _own_classes(setup: Setup) -> list[Class]:
    extra = setup.arguments.get("policy_kwargs")
    extractor = extra.get("features_extractor_class") if isinstance(extra, Entries) else None
    return [each for each in (setup.arguments.get("policy"), extractor) if isinstance(each, Class)]


def _trials(analysis: Analysis) -> Iterator[tuple[Event, NetworkTrial]]:
    setups = [
        each
        for each in analysis.events(Setup)
        if _own_classes(each) and not each.site.context.speculative
        if each.model.cls is None and origins.is_sb3(each.model)
    ]
    for setup in setups[:MAX_TRIALS]:
        # Where branches bring several envs, each may go with other settings.
        is_one = sum(each.model is setup.model for each in setups) == 1
        is_known = (
            is_one and origins.is_uniform(setup.env) and isinstance(setup.observation_space, Space)
        )
        space = setup.observation_space if is_known else Unknown("is a space that is not known")
        yield (
            setup,
            try_policy(analysis.machine, setup.arguments, space, setup.action_space, setup.site),
        )
    used = {base for setup in setups for cls in _own_classes(setup) for base in cls.mro}
    used.update(base for cls in analysis.classes for base in cls.mro[1:])
    for cls in analysis.classes:
        if cls not in used and cls.symbol and cls.symbol.name == "BaseFeaturesExtractor":
            yield Event(cls.origin), try_extractor(analysis.machine, cls, cls.origin)
