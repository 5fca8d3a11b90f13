"""What `reset`, `step` and `predict` return, and the parts of that."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from sb3lint.analysis.domain.core import ARRAY, Bundle, Formula, Unknown
from sb3lint.analysis.domain.program import Condition, Guards, Site, Value, tick
from sb3lint.analysis.values.objects import AnyEnv, Env, Model, Space, VecEnv
from sb3lint.doubts import NO_DOUBTS, Doubts

RUNNING, TERMINATED, TRUNCATED = OUTCOMES = range(3)


class Turn:
    """One call of `step` or `reset`."""

    flags_lost = False
    """Its flags went where the analysis cannot follow them."""
    endings = frozenset({TERMINATED, TRUNCATED})
    """The ways in which this step can end the episode."""
    doubts: Doubts = NO_DOUBTS
    """Of its env, when the call was made."""
    tested = False
    observation_read = False
    info_read = False
    gave_pair = False
    observation_space: Value | None = None
    stored_as: Site | None = None
    """The variable that its observation was first given to."""
    terminated_stored_as: tuple[Site, ...] = ()
    """Its own variable, then those that it is copied to."""

    def __init__(self, site: Site, env: AnyEnv, is_reset: bool) -> None:
        self.site = site
        self.env = env
        self.is_reset = is_reset
        self.serial = tick()

    @property
    def batched(self) -> bool:
        return not isinstance(self.env, Env)

    @property
    def on_vec_env(self) -> bool:
        return isinstance(self.env, VecEnv)

    @cached_property
    def outcomes(self) -> tuple[Guards, ...]:
        """The conditions under which the episode is running, terminated and truncated."""
        ended, cut = Condition(), Condition()
        ended.turn = cut.turn = self
        return (
            frozenset({(ended, False)}),
            frozenset({(ended, True), (cut, False)}),
            frozenset({(ended, True), (cut, True)}),
        )


class Result(Value):
    tracked = True
    is_transient = True
    origin: Site

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.origin = turn.site

    @property
    def age(self) -> int:
        return self.turn.serial


class Episode(Result):
    """How an env's episode stands after a step."""

    def __init__(self, turn: Turn, outcome: int) -> None:
        super().__init__(turn)
        self.outcome = outcome

    @property
    def kind(self) -> object:
        return (Episode, self.outcome)


class Observation(Result):
    is_array = True

    def __init__(self, turn: Turn, axes: int | None, origin: Site | None = None) -> None:
        super().__init__(turn)
        self.axes = axes
        """Its batch axes: 1 from a VecEnv, 0 from a single env."""
        self.origin = origin or turn.site

    @property
    def is_whole(self) -> bool:
        """It is what the env returned, untouched."""
        return self.origin is self.turn.site


class Reward(Unknown):
    """Only its type is known: an array from a VecEnv."""

    def __init__(self, turn: Turn) -> None:
        super().__init__("is a reward", turn.site)
        self.batched = turn.batched
        self.python_type = ARRAY if turn.batched else None


class Info(Result):
    survives_tests = True

    def __init__(self, turn: Turn, batched: bool) -> None:
        super().__init__(turn)
        self.batched = batched
        """It is a VecEnv's list of dicts."""
        from_workers = batched and turn.env.core.is_a("SubprocVecEnv")
        self.python_type = f"builtins.{'tuple' if from_workers else 'list' if batched else 'dict'}"


class Flags(Result, Formula):
    """A done flag, or a formula of the flags of one step."""

    def __init__(self, turn: Turn, true_when: frozenset[int], batched: bool) -> None:
        super().__init__(turn)
        self.true_when = true_when
        self.batched = batched
        self.python_type = ARRAY if batched else None

    def outcomes(self) -> Iterable[tuple[bool, Guards]]:
        return [(each in self.true_when, self.turn.outcomes[each]) for each in OUTCOMES]

    def as_boolean(self, *, negated: bool = False) -> Flags:
        when = frozenset(OUTCOMES) - self.true_when if negated else self.true_when
        return Flags(self.turn, when, batched=False)

    def combined(self, other: Value, *, either: bool) -> Flags | None:
        if not (isinstance(other, Flags) and self.turn is other.turn):
            return None
        when = self.true_when | other.true_when if either else self.true_when & other.true_when
        return Flags(self.turn, when, self.batched and other.batched)

    def lose_track(self) -> None:
        self.turn.flags_lost = True


class ResetPair(Result, Bundle):
    def __init__(self, turn: Turn) -> None:
        super().__init__(turn)
        self.parts = (Observation(turn, int(turn.batched)), Info(turn, False))


class StepResult(Result, Bundle):
    def __init__(self, turn: Turn, size: int) -> None:
        super().__init__(turn)
        self.size = size
        self.parts = self.as_many_as(size)

    def as_many_as(self, size: int) -> tuple[Value, ...]:
        """Its parts as the protocol with `size` values would give them."""
        turn = self.turn
        ends = [{TERMINATED}, {TRUNCATED}] if size == 5 else [{TERMINATED, TRUNCATED}]
        flags = [Flags(turn, frozenset(each), turn.batched) for each in ends]
        observation = Observation(turn, int(turn.batched))
        return (observation, Reward(turn), *flags, Info(turn, turn.on_vec_env))

    @property
    def kind(self) -> object:
        return (StepResult, self.size)


class Action(Value):
    tracked = True
    origin: Site

    def __init__(
        self, origin: Site, batched: bool | None, space: Space | None, by: Prediction | None = None
    ) -> None:
        self.origin = origin
        self.batched = batched
        self.space = space
        self.by = by
        self.python_type = ARRAY if batched else None

    @property
    def is_scalar_array(self) -> bool:
        """It is the 0-d array that `predict` gives for one observation and Discrete actions."""
        whole = self.by is not None and self.by.parts[0] is self and self.by.keeps_array
        discrete = self.space is not None and self.space.facts.kind == "Discrete"
        return whole and discrete and self.batched is False


class Memory(Value):
    """The recurrent state that `predict` returned."""

    tracked = True
    is_always_true = True

    def __init__(self, by: Prediction) -> None:
        self.by = by
        self.origin = by.origin


class Prediction(Bundle):
    keeps_array = True
    """One Discrete action comes as an array with no dimensions, and not as a NumPy integer."""

    def __init__(
        self, origin: Site, model: Model, observation: Value | None, space: Space | None
    ) -> None:
        self.origin = origin
        self.model = model
        self.observation = observation
        self.serial = tick()
        axes = observation.axes if isinstance(observation, Observation) else None
        batched = None if axes is None else axes > 0
        self.parts = (Action(origin, batched, space, self), Memory(self))


class Scores(Bundle):
    """The pair that `evaluate_policy` returns."""

    def __init__(self, origin: Site, per_episode: bool | None) -> None:
        self.origin = origin
        self.per_episode = per_episode
        """It holds two lists, of returns and of lengths, not their mean and deviation."""
        why = "comes from `evaluate_policy`"
        self.parts = (Unknown(why, origin), Unknown(why, origin))


class Batch(Value):
    """Many goals or infos at once, as HER passes them, or something computed for each of them."""

    tracked = True
    collapsed = False
    """It has been reduced to one number for the whole batch."""

    def __init__(self, origin: Site | None) -> None:
        self.origin = origin
