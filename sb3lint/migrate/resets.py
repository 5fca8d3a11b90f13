"""An env's or a wrapper's own `reset`: its signature, its seed and its pair."""

from __future__ import annotations

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.values import Class, Super
from sb3lint.fixes import importing, methods
from sb3lint.fixes.editor import Editor, require
from sb3lint.migrate.envs import Envs, Member, is_wrapper
from sb3lint.migrate.survey import keyword, nodes, reads

_PLAIN_BASES = ("Env", "GoalEnv")


def port(envs: Envs) -> None:
    for reset in envs.resets.values():
        with envs.survey.draft.change(reset.document, reset.node, "`reset` methods") as editor:
            inner = _inner_resets(envs, reset)
            _take_seed(envs, editor, reset, inner)
            if switch := _info_switch(reset):
                editor.replace(switch, "True")
            elif not envs.gives_pair(reset):
                _return_pair(envs, editor, reset, inner)


def _info_switch(reset: Member) -> cst.BaseExpression | None:
    """The default of a `return_info` that it heeds, as gym 0.22 to 0.25 asked of it."""
    is_heeded = reads(reset.document, "return_info", reset.node)
    named = (each for each in syntax.parameters(reset.node) if each.name.value == "return_info")
    return next((each.default for each in named), None) if is_heeded else None


def passed_on(envs: Envs) -> set[cst.CSTNode]:
    """The inner calls of `reset` whose pair a ported `reset` hands to its own caller."""
    found: set[cst.CSTNode] = set()
    for reset in envs.resets.values():
        if not envs.gives_pair(reset) and not _info_switch(reset):
            inner = _inner_resets(envs, reset)
            kept = _inner_reset_to_keep(reset, inner)
            values = [each.value for each in (*syntax.returns(reset.node), kept) if each]
            found.update(call for call in inner if call in values)
    return found


def _inner_resets(envs: Envs, reset: Member) -> list[cst.Call]:
    calls = methods.calls_of(reset.node, "reset")
    return [call for call in calls if envs.is_single_call(call, "reset")]


def _take_seed(envs: Envs, editor: Editor, reset: Member, inner: list[cst.Call]) -> None:
    params = reset.node.params
    rest = params.star_kwarg.name.value if params.star_kwarg else None
    if any(a.star == "**" and syntax.dotted(a.value) == rest for c in inner for a in c.args):
        return
    own = syntax.keywords(reset.node)
    missing = [name for name in ("seed", "options") if name not in own]
    bound = syntax.names(editor.document, reset.node).bound
    # A global of that name would be hidden by the parameter.
    require(all(n in bound or not reads(editor.document, n, reset.node) for n in missing))
    if missing:
        has_star = bool(params.kwonly_params) or isinstance(params.star_arg, cst.Param)
        added = [*([] if has_star else ["*"]), *(f"{name}=None" for name in missing)]
        methods.add_parameters(editor, reset.node, ", ".join(added))
    if syntax.is_stub(reset.node) or any(keyword(call, "seed") for call in inner):
        return
    to_parent = [call for call in inner if _goes_to_parent(envs, call)]
    is_seeded_above = to_parent and reset.cls.method("reset", reset.function.owner)
    lines = _own_seeding(envs, editor, reset) if "seed" in missing and not is_seeded_above else []
    for call in to_parent or inner[:1]:
        if not any(argument.star for argument in call.args):
            editor.add_argument(call, "seed=seed, options=options")
    if reset.cls.symbol is not None and not is_wrapper(reset.cls) and not to_parent:
        lines.insert(0, _base_reset(editor, reset))
    methods.prepend(editor, reset.node, *lines)


def _goes_to_parent(envs: Envs, call: cst.Call) -> bool:
    return any(isinstance(each, Super | Class) for each in envs.survey.values_at(call.func))


def _self(reset: Member) -> str:
    require(reset.function.positional)
    return reset.function.positional[0].name.value


def _base_reset(editor: Editor, reset: Member) -> str:
    """`super().reset` would run a parent's own `reset`, which this one chose to replace."""
    symbol = reset.cls.symbol
    is_plain = symbol is not None and symbol.name in _PLAIN_BASES and not reset.cls.opaque
    if is_plain and reset.cls.method("reset", reset.function.owner) is None:
        return "super().reset(seed=seed)"
    gym = importing.module_name(editor, reset.node, "gymnasium", "gym")
    return f"{gym}.Env.reset({_self(reset)}, seed=seed)"


def _own_seeding(envs: Envs, editor: Editor, reset: Member) -> list[str]:
    """SB3 used to call the class's `seed`. Now it gives the seed to `reset`."""
    seed = reset.cls.method("seed")
    if seed is None or len(seed.positional) < 2 or syntax.is_stub(seed.node):
        return []
    forwards = any(envs.is_single_call(c, "seed") for c in methods.calls_of(seed.node, "seed"))
    if forwards or methods.calls_of(seed.node, "reset"):
        return []
    return [
        "if seed is not None:",
        f"{methods.indent_unit(editor, reset.node)}{_self(reset)}.seed(seed)",
    ]


def _return_pair(envs: Envs, editor: Editor, reset: Member, inner: list[cst.Call]) -> None:
    returns = syntax.returns(reset.node)
    info = "{}"
    if kept := _inner_reset_to_keep(reset, inner):
        info = editor.fresh(reset.node, "info", "reset_info")
        editor.after(kept.targets[0].target, f", {info}")
    for each in returns:
        if each.value is None or each.value in inner:
            continue
        if isinstance(each.value, cst.Tuple) and not each.value.lpar:
            editor.wrap(each.value, "(", f"), {info}")
        else:
            editor.after(each.value, f", {info}")
    if not any(each.value for each in returns) and not syntax.is_stub(reset.node):
        message = "This `reset` returns nothing. Gymnasium needs `(observation, info)` from it"
        envs.survey.draft.decide(reset.document, reset.node, message)
    elif reset.node.returns and not isinstance(reset.node.returns.annotation, cst.BaseString):
        editor.wrap(reset.node.returns.annotation, "tuple[", ", dict]")


def _inner_reset_to_keep(reset: Member, inner: list[cst.Call]) -> cst.Assign | None:
    """An `obs = self.env.reset()` that always runs before the method returns."""
    for statement in methods.top_level(reset.node):
        if nodes(reset.document, cst.Return, statement):
            break
        if isinstance(statement, cst.Assign) and statement.value in inner:
            target = statement.targets[0].target
            is_plain = len(statement.targets) == 1 and isinstance(target, cst.Name | cst.Attribute)
            return statement if is_plain else None
    return None
