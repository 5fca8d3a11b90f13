"""Models: setting them up, and `learn`, `predict`, `save` and `load`."""

from __future__ import annotations

from functools import partial

from sb3lint.analysis import trust
from sb3lint.analysis.domain.choices import transform
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.events import Learn, Load, Predict, Save, Setup
from sb3lint.analysis.libraries import (
    callbacks,
    driving,
    episodes,
    fragments,
    giving,
    goals,
    spaces,
    stepping,
    vec_envs,
)
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.values import (
    FALSE,
    NONE,
    TRAINED,
    TRUE,
    Arguments,
    Class,
    Const,
    Instance,
    Model,
    NoEnv,
    Observation,
    Prediction,
    ResetPair,
    Space,
    Unknown,
    Value,
    VecEnv,
    env_count,
    is_none,
    options,
    pattern,
)
from sb3lint.knowledge.history import SCALAR_ARRAYS_SINCE
from sb3lint.knowledge.schema import Symbol

_LOAD = ("path", "env")
_LEARN = ("total_timesteps", "callback")
_PREDICT = ("observation", "state", "episode_start", "deterministic")


def initialise(m: Machine, model: Model, symbol: Symbol, arguments: Arguments, site: Site) -> None:
    """An algorithm's constructor. `arguments` are by name."""
    model.arguments = frozen = m.freeze(arguments)

    passed_on = _policy_arguments(m, arguments, site)

    def set_up(env: Value) -> Value:
        found = [spaces.of(m, env, name, site) for name in spaces.NAMES]
        hook = goals.reward_hook(m, env, frozen, site)
        m.emit(Setup(site, model, frozen, env, found[0], found[1], passed_on, hook))
        return driving.vectorized(m, symbol, env, site, monitor=True)

    given = m.each(
        arguments.get("env") or Unknown(), lambda env: driving.from_id(m, symbol, env, site)
    )
    m.store.set(model, "env", m.each(given, set_up))
    m.store.set(model, "#learned", FALSE)


def _policy_arguments(m: Machine, arguments: Arguments, site: Site) -> Arguments | None:
    """Build a policy of the project's class. None if it builds its networks in its own way."""
    cls = arguments.get("policy")
    if not isinstance(cls, Class) or cls.symbol is None or cls.symbol.role != "policy":
        return None
    extra = vec_envs.keywords_in(m, arguments, "policy_kwargs")
    extra.positional = Arguments.of(site, Unknown(), Unknown(), Unknown()).positional
    with m.aside():
        policy = m.call(cls, extra, m.site(site.node))
    if any(name.startswith(("_build", "make_")) for each in cls.mro for name in each.scope.slots):
        return None
    return policy.arguments if isinstance(policy, Instance) else None


def load(m: Machine, symbol: Symbol, cls: Class | None, arguments: Arguments, site: Site) -> Model:
    arguments = arguments.named(_LOAD)
    model = Model(site, symbol, cls)
    model.arguments = m.freeze(arguments)
    model.path = pattern(arguments.first())
    giving.note(m, symbol, arguments, site)
    env = NONE if arguments.lacks("env") else arguments.get("env") or Unknown()
    env = NoEnv(model) if is_none(env) else env
    m.store.set(model, "env", driving.vectorized(m, symbol, env, site, monitor=True))
    m.emit(Load(site, model))
    driving.meet(m, model, "load", env, site)
    return model


def method(m: Machine, model: Model, name: str, arguments: Arguments, site: Site) -> Value:
    assert model.symbol is not None
    facts = model.facts
    if name == "predict":
        return _predict(
            m, model, arguments.named(facts.predict_parameters if facts else _PREDICT), site
        )
    if name == "learn":
        _learn(m, model, arguments.named(facts.learn_parameters if facts else _LEARN), site)
        return model
    if name == "load":
        return load(m, model.symbol, model.cls, arguments, site)
    if name == "get_env":
        return driving.env_of(m, model)
    if name == "get_vec_normalize_env":
        return vec_envs.unwrap(m, driving.env_of(m, model), "VecNormalize")
    if name == "set_env":
        giving.note(m, model.symbol, arguments.named(("env",)), site)
        env = driving.vectorized(
            m, model.symbol, arguments.first() or Unknown(), site, monitor=True
        )
        counts = {env_count(env), env_count(driving.env_of(m, model))}
        if len(counts - {None}) > 1 and not model.loaded:
            m.raises("AssertionError")
        m.store.set(model, "env", env)
        driving.meet(m, model, "set_env", env, site)
    elif name == "save":
        driving.for_each_past(m, model, partial(_save, m, model, arguments, site))
    elif name in ("set_parameters", "set_logger", "_setup_learn", "collect_rollouts"):
        m.store.set(model, "#learned", Unknown())
    return Unknown(f"comes from the model's `{name}`", site)


def _save(m: Machine, model: Model, arguments: Arguments, site: Site) -> None:
    for env in options(driving.env_of(m, model)):
        m.emit(Save(site, *driving.state(m, model, env, arguments), pattern(arguments.first())))


def _learn(m: Machine, model: Model, arguments: Arguments, site: Site) -> None:
    def learn_on(callback: Value, env: Value) -> Value:
        given = m.narrowed(arguments)
        listed = callbacks.flatten(m, callback)
        event = Learn(site, *driving.state(m, model, env, given), listed)
        m.emit(event)
        m.store.set(model, "#learned", TRUE)
        if isinstance(env, VecEnv):
            stepping.note_driven(m, env, site)
            episodes.forget(m, env)
            m.store.set(env.core, "#pending", None)
        if event.normalization is not None and event.normalization.training is not False:
            m.store.set(event.normalization.layer, "#statistics", TRAINED)
        m.store.set(model, "#trained_under", Const(event.normalization))
        callbacks.attach(m, event, site)
        return NONE

    chosen = m.content(arguments.get("callback") or (Unknown() if arguments.open else NONE))
    m.each(chosen, lambda callback: m.each(driving.env_of(m, model), partial(learn_on, callback)))


def _predict(m: Machine, model: Model, arguments: Arguments, site: Site) -> Value:
    given = arguments.get("observation") or arguments.first() or Unknown()
    m.use(given, "predict", site)
    fragments.note_unset_observation(m, arguments, site)
    given = transform(given, lambda each: each.parts[0] if isinstance(each, ResetPair) else each)
    observed = [each for each in options(given) if isinstance(each, Observation)]
    turn = observed[0].turn if observed else m.memo.get(episodes.LAST_TURN)
    in_step = turn is not None and (observed or (turn.site.loop and site.within(turn.site.loop)))
    crosses = bool(
        turn and in_step and episodes.crosses_episodes(m, arguments.get("state"), turn.env)
    )
    sources = list(dict.fromkeys(each.turn.env for each in observed))
    space = _action_space(m, [*sources[:1], driving.env_of(m, model)], site)
    alike = len(observed) == len(options(given)) and len({each.axes for each in observed}) == 1
    prediction = Prediction(site, model, observed[0] if alike else given, space)
    prediction.doubts = trust.doubts_of(model, m.store.exposure)
    is_sb2 = model.symbol is not None and model.symbol.package == "stable_baselines"
    prediction.keeps_array = not is_sb2 and m.versions.sb3.version >= SCALAR_ARRAYS_SINCE
    newer = episodes.newer_turns(m, given)

    def record() -> None:
        left = {v.turn.env for v in options(m.store.live(given)) if isinstance(v, Observation)}
        for env in [*filter(left.__contains__, sources)] or (None,):
            m.emit(
                Predict(site, *driving.state(m, model, env, arguments), prediction, newer, crosses)
            )

    driving.for_each_past(m, model, record)
    for each in options(m.frozen(given)):
        source = each.turn.env if isinstance(each, Observation) else None
        driving.meet(m, model, "predict", source, site, given=each)
    return prediction


def _action_space(m: Machine, candidates: list[Value], site: Site) -> Space | None:
    found = (spaces.of(m, env, "action_space", site) for env in candidates)
    return next((space for space in found if isinstance(space, Space)), None)
