"""Where each env stands in its episode, along the current path."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator

from sb3lint.analysis import syntax
from sb3lint.analysis.domain.choices import choose, contradict, guarded
from sb3lint.analysis.domain.program import Pass, Site
from sb3lint.analysis.events import FinalRead
from sb3lint.analysis.libraries.endings import endings, is_derived, never_truncates, runs_for
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    OUTCOMES,
    RUNNING,
    TERMINATED,
    TRUNCATED,
    AnyEnv,
    Condition,
    Const,
    Env,
    Episode,
    Flags,
    Guards,
    Info,
    Memory,
    Mutable,
    Observation,
    ResetPair,
    Turn,
    Value,
    VecEnv,
    options,
)

LAST_TURN = "last turn"


def record(m: Machine, turn: Turn) -> None:
    core = turn.env.core
    forget(m, turn.env)
    standing = None
    if not turn.is_reset:
        standing = choose((Episode(turn, each), turn.outcomes[each]) for each in OUTCOMES)
    m.store.set(core, "#episode", standing or Episode(turn, RUNNING))
    m.store.set(core, "#latest", Episode(turn, RUNNING))
    m.store.set(core, "#noticed", None)
    m.memo[LAST_TURN] = turn
    if not turn.is_reset and isinstance(turn.env, Env) and never_truncates(turn.env):
        turn.endings = frozenset({TERMINATED})
        m.assume(turn.outcomes[TERMINATED] - turn.outcomes[TRUNCATED])


def write_down(m: Machine, guards: Guards) -> None:
    """A later join forgets facts, so what they say about an episode is stored now."""
    for core in {condition.turn.env.core for condition, _ in guards if condition.turn}:
        m.store.set(core, "#episode", m.get(core, "#episode"))


def forget(m: Machine, env: AnyEnv) -> None:
    """The library has driven the env, and so the single envs inside it."""
    inside = env.core.members if isinstance(env, VecEnv) else ()
    for each in (env, *(member for member in inside if isinstance(member, Env))):
        for key in ("#episode", "#latest"):
            m.store.set(each.core, key, None)


def _slot(m: Machine, env: AnyEnv, key: str) -> Iterator[tuple[Episode, Guards]]:
    for value, guards in guarded(m.get(env.core, key)):
        if isinstance(value, Episode) and value.turn.serial > m.detached:
            yield value, guards


def standing(m: Machine, env: AnyEnv) -> list[Episode]:
    """How the env's episode may stand now."""
    return [episode for episode, _ in _slot(m, env, "#episode")]


def _surely_ended(m: Machine, env: AnyEnv) -> Turn | None:
    found = options(m.get(env.core, "#episode"))
    ended = [each for each in standing(m, env) if each.outcome != RUNNING]
    return ended[0].turn if ended and len(ended) == len(found) else None


def notice(m: Machine, conditions: Iterable[Condition], site: Site) -> None:
    """A test has just been passed: if it shows that an episode is over, remember where."""
    for env in {condition.turn.env for condition in conditions if condition.turn}:
        if _surely_ended(m, env):
            m.store.set(env.core, "#noticed", Const(site))


def reacts_to_done(m: Machine, env: AnyEnv, site: Site) -> bool:
    """Whether this code runs because a test, in this pass of the stepping loop, found the end."""
    turn, noticed = _surely_ended(m, env), m.get(env.core, "#noticed")
    if turn is None or not isinstance(noticed, Const) or not site.within(turn.site.loop):
        return False
    tested_in: tuple[Pass, ...] = noticed.value.context.passes
    return site.context.passes[: len(tested_in)] == tested_in


def _ended(m: Machine, vec: VecEnv, site: Site) -> Turn | None:
    """The step that ended the episode, if that is why this code runs."""
    if turn := _surely_ended(m, vec):
        return turn
    ended = [each.turn for each in standing(m, vec) if each.outcome != RUNNING]
    return next((turn for turn in ended if _is_played_out(turn, vec, site)), None)


def _is_played_out(turn: Turn, vec: VecEnv, site: Site) -> bool:
    """Whether `site` follows a loop that is left on done, before any limit of its own."""
    loop = turn.site.loop
    if loop is None or site.within(loop) or not loop.is_left_on_done or loop.has_opaque_end:
        return False
    horizons = [endings(env).horizon or math.inf for env in vec.envs] or [math.inf]
    return loop.counted >= max(horizons)


def note_stored(value: Value, site: Site) -> None:
    for option in options(value):
        if isinstance(option, Observation | ResetPair) and option.turn.stored_as is None:
            option.turn.stored_as = site
        elif isinstance(option, Flags) and option.true_when == {TERMINATED}:
            option.turn.terminated_stored_as += (site,)


def note_read(m: Machine, value: Value, site: Site) -> None:
    for option in options(value):
        if isinstance(option, Info):
            option.turn.info_read = True
        elif isinstance(option, ResetPair):
            option.turn.observation_read = True
        elif isinstance(option, Observation):
            turn = option.turn
            turn.observation_read = True
            is_final = turn.on_vec_env and not turn.is_reset and option.is_whole
            if is_final and _surely_ended(m, turn.env) and turn in _turns(m, turn.env):
                m.emit(FinalRead(site, turn, None))


def _turns(m: Machine, env: AnyEnv) -> list[Turn]:
    return [episode.turn for episode in standing(m, env)]


def note_state_read(m: Machine, vec: VecEnv, env: Env, name: str, site: Site) -> None:
    if (turn := _ended(m, vec, site)) and _is_episode_state(env.core, name):
        m.emit(FinalRead(site, turn, name))


def _is_episode_state(env: Env, name: str) -> bool:
    """Whether `name` is, or is a method that reads, something that builds up until `reset`."""
    if env.cls is None:
        return name == "state" and env.has_own(name) is True
    reset, step = env.hooks.get("reset"), env.hooks.get("step")
    if reset is None or step is None:
        return False
    state = {
        key
        for key, value in reset.writes.items()
        if (key in step.writes and not is_derived(value)) or isinstance(value, Mutable)
    }
    method = env.cls.method(name)
    if method is None or name in ("reset", "step", "close"):
        return name in state
    writes = any(name in writers for c in env.cls.mro for writers in c.outline.writers.values())
    used = syntax.names(method.origin.document, method.node).attributes
    return not writes and not used.isdisjoint(state)


def newer_turns(m: Machine, observation: Value | None) -> list[Turn]:
    return [
        latest.turn
        for value, own in guarded(observation)
        if isinstance(value, Observation)
        for latest, guards in _slot(m, value.turn.env, "#latest")
        if latest.turn.serial > value.turn.serial and not contradict(own, guards)
    ]


def crosses_episodes(m: Machine, state: Value | None, env: AnyEnv) -> bool:
    """Whether an episode may have ended, and another begun, since `state` was predicted."""
    return any(
        episode.turn.serial > memory.by.serial
        and (episode.turn.is_reset or (episode.outcome != RUNNING and _may_restart(episode.turn)))
        and not contradict(own, guards)
        for memory, own in guarded(state)
        if isinstance(memory, Memory)
        for episode, guards in _slot(m, env, "#episode")
    )


def _may_restart(turn: Turn) -> bool:
    """Whether a VecEnv may begin another episode by itself, within the loop that steps it."""
    vec, loop = turn.env, turn.site.loop
    if not isinstance(vec, VecEnv):
        return False
    repeats = len(turn.site.context.passes) > 1
    steps = math.inf if loop is None or repeats else loop.counted
    return not vec.envs or not all(runs_for(env) >= steps for env in vec.envs)
