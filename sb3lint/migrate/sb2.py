"""Stable Baselines 2's models: their keywords, their policies and their methods."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Access, Load, Predict, Save, Setup
from sb3lint.analysis.values import (
    Class,
    Entries,
    Entry,
    Env,
    External,
    Model,
    Value,
    VecEnv,
    integer,
    number,
    options,
    string,
)
from sb3lint.fixes import importing, keywords
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.knowledge import symbols
from sb3lint.knowledge.sb2 import SB2_KEYWORDS, SB2_METHODS, SB2_POLICY_KEYWORDS
from sb3lint.knowledge.schema import Removal, Symbol
from sb3lint.migrate.successors import successor
from sb3lint.migrate.survey import Survey
from sb3lint.sources.document import Document

TITLE = "SB2 models"
_RECURRENT = "sb3_contrib.RecurrentPPO"
_PPO2_STEPS = 128
_WHOLE_NUMBERS = ("buffer_size", "batch_size", "n_steps", "learning_starts", "memory_limit")
_ACTIVATIONS = {
    "relu": "ReLU",
    "tanh": "Tanh",
    "elu": "ELU",
    "selu": "SELU",
    "sigmoid": "Sigmoid",
    "leaky_relu": "LeakyReLU",
    "softplus": "Softplus",
}


class Models:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._draft = survey.draft
        self._setups = [each for each in survey.events(Setup) if each.model.is_sb2]
        self._done: set[cst.CSTNode] = set()
        self._dropped: dict[tuple[Document, cst.CSTNode], list[cst.CSTNode]] = defaultdict(list)

    def port(self) -> None:
        for setup in self._setups:
            if target := _target(setup):
                self._port_setup(setup, target)
        for load in self._survey.events(Load):
            if load.model.is_sb2 and self._is_new(load.site.node):
                self._port_load(load)
        for access in self._survey.events(Access):
            if isinstance(access.owner, Model) and access.owner.is_sb2:
                self._port_member(access)
        for (document, holder), gone in self._dropped.items():
            with self._draft.change(document, holder, TITLE) as editor:
                items = (
                    holder.args
                    if isinstance(holder, cst.Call)
                    else expect(holder, cst.Dict).elements
                )
                editor.remove_item(items, *gone)

    def _is_new(self, node: cst.CSTNode) -> bool:
        is_new = node not in self._done
        self._done.add(node)
        return is_new

    def _port_setup(self, setup: Setup, target: Symbol) -> None:
        document, call, given = setup.site.document, setup.site.node, setup.arguments.keywords
        assert setup.model.symbol is not None
        old = setup.model.symbol.name
        if self._is_new(call):
            message = (
                f"SB3's {target.name} has other defaults than SB2's {old}: check how it learns"
            )
            self._draft.tell(document, call, message)
            if target.key == _RECURRENT:
                self._make_recurrent(setup)
        for name, entry in given.items():
            if not self._is_new(entry.site.node):
                continue
            with self._draft.change(entry.site.document, entry.site.node, TITLE) as editor:
                if name == "policy":
                    _port_policy(editor, entry.value)
                elif name == "nminibatches" and "batch_size" in target.parameters:
                    _port_minibatches(editor, setup, entry)
                elif name != "env":
                    self._port_keyword(editor, target, name, entry)
        for kwargs in options(setup.arguments.get("policy_kwargs")):
            self._port_policy_keywords(kwargs, target)

    def _port_keyword(self, editor: Editor, target: Symbol, name: str, entry: Entry) -> None:
        gone, node = SB2_KEYWORDS.get(name), entry.site.node
        new = name if name in target.parameters else gone.successor if gone else None
        value = number(entry.value)
        if new == "clip_range_vf" and value is not None and value < 0:
            self._drop(entry, name, "")
        elif new is None or new not in target.parameters:
            advice = gone.advice if gone else ""
            self._drop(entry, name, advice or f"SB3's {target.name} has nothing like it")
        else:
            if isinstance(node, cst.Arg) and node.keyword is None:
                editor.before(node, f"{new}=")
            elif new != name:
                keywords.rename(editor, node, new)
            if name in _WHOLE_NUMBERS and isinstance(value, float):
                editor.wrap(_value_of(node), "int(", ")")

    def _drop(self, entry: Entry, name: str, advice: str) -> None:
        document, node = entry.site.document, entry.site.node
        holder = document.parent(node)
        if not isinstance(holder, cst.Call | cst.Dict):
            self._draft.decide(document, node, f"SB3 takes no `{name}`. {advice}")
            return
        self._dropped[document, holder].append(node)
        if advice and advice != "Delete it":
            value = " ".join(Editor(document).text(_value_of(node)).split())
            self._draft.tell(document, node, f"Removed `{name}={value}`. {advice}")

    def _port_policy_keywords(self, kwargs: Value, target: Symbol) -> None:
        entries: Mapping[str, Entry] = kwargs.entries if isinstance(kwargs, Entries) else {}
        for name, entry in entries.items():
            gone, node = SB2_POLICY_KEYWORDS.get(name), entry.site.node
            if not self._is_new(node):
                continue
            with self._draft.change(entry.site.document, node, TITLE) as editor:
                if name == "act_fun" and (activation := _activation(entry.value)):
                    keywords.rename(editor, node, "activation_fn")
                    torch = importing.module_name(editor, node, "torch")
                    editor.replace(_value_of(node), f"{torch}.nn.{activation}")
                elif name == "net_arch" and target.key == _RECURRENT:
                    self._drop_lstm_marker(entry)
                elif gone and gone.successor and not (name == "layers" and "net_arch" in entries):
                    keywords.rename(editor, node, gone.successor)
                elif gone:
                    self._drop(entry, name, gone.advice)

    def _drop_lstm_marker(self, entry: Entry) -> None:
        layers = getattr(entry.value, "items", ())
        if any(string(each) == "lstm" for each in layers):
            self._drop(
                entry, "net_arch", "RecurrentPPO's `net_arch` lists the layers after the LSTM"
            )

    def _make_recurrent(self, setup: Setup) -> None:
        document, call = setup.site.document, setup.site.node
        if setup.model.cls is not None:
            self._draft.decide(document, call, "An LSTM policy needs a subclass of RecurrentPPO")
            return
        policies = [each for each in self._setups if each.site.node is call]
        if not all(map(_is_recurrent, policies)):
            message = "Only some policies given here are LSTM policies: those need RecurrentPPO"
            self._draft.decide(document, call, message)
            return
        with self._draft.change(document, call, TITLE) as editor:
            editor.replace(
                expect(call, cst.Call).func, importing.name_for(editor, call, _RECURRENT)
            )

    def _port_load(self, load: Load) -> None:
        document, call, model = load.site.document, load.site.node, load.model
        message = "SB3 cannot load a model that SB2 saved: train it again"
        saves = [each for each in self._survey.events(Save) if _same_file(each.path, model.path)]
        (self._draft.tell if saves else self._draft.decide)(document, call, message)
        alike = [each for each in self._setups if each.model.symbol == model.symbol]
        saved = [s for s in alike if any(s.site.node is save.model.origin.node for save in saves)]
        answers = {_is_recurrent(each) for each in saved or alike}
        keeps_state = any(
            each.model.origin.node is call and "state" in each.arguments.keywords
            for each in self._survey.events(Predict)
        )
        if answers == {True} or (keeps_state and answers != {False}):
            with self._draft.change(document, call, TITLE) as editor:
                owner = expect(expect(call, cst.Call).func, cst.Attribute).value
                editor.replace(owner, importing.name_for(editor, call, _RECURRENT))
        elif True in answers:
            self._draft.decide(
                document, call, "If this is the LSTM model, load it with RecurrentPPO"
            )

    def _port_member(self, access: Access) -> None:
        document, node = access.site.document, access.site.node
        gone: Removal | None = SB2_METHODS.get(access.name) or SB2_KEYWORDS.get(access.name)
        if access.name == "initial_state" and self._is_new(node):
            with self._draft.change(document, node, TITLE) as editor:
                editor.replace(node, "None")
        elif access.name in ("sess", "graph", "act_model", "step_model"):
            self._draft.decide(document, node, f"SB3 uses PyTorch: a model has no `{access.name}`")
        elif gone and gone.successor and self._is_new(node):
            with self._draft.change(document, node, TITLE) as editor:
                editor.replace(expect(node, cst.Attribute).attr, gone.successor)
        elif gone and access.name in SB2_METHODS and not gone.successor:
            self._draft.decide(document, node, f"SB3 has no `{access.name}`. {gone.advice}")


def _same_file(saved: str, loaded: str | None) -> bool:
    return saved.removesuffix(".zip") == (loaded or "").removesuffix(".zip") != "\0"


def _is_recurrent(setup: Setup) -> bool:
    def holds(policy: Value) -> bool:
        symbol = policy.symbol if isinstance(policy, External | Class) else None
        return "Lstm" in (symbol.name if symbol else string(policy) or "")

    policies = options(setup.arguments.get("policy"))
    return bool(policies) and all(map(holds, policies))


def _target(setup: Setup) -> Symbol | None:
    old = setup.model.symbol
    new = successor(f"{old.module}.{old.name}").name if old else None
    if new is None:
        return None
    return symbols.by_key(_RECURRENT) if _is_recurrent(setup) else symbols.lookup(new)


def _value_of(entry: cst.CSTNode) -> cst.BaseExpression:
    return entry.value if isinstance(entry, cst.DictElement) else expect(entry, cst.Arg).value


def _activation(value: Value) -> str | None:
    name = value.name if isinstance(value, External) else ""
    return _ACTIVATIONS.get(name.rpartition(".")[2]) if name.startswith("tensorflow.") else None


def _port_policy(editor: Editor, policy: Value) -> None:
    """An alias loses its layer normalization. Policy classes are ported with the imports."""
    for each in options(policy):
        if "Ln" in (string(each) or "") and each.origin and each.origin.document is editor.document:
            node = expect(each.origin.node, cst.SimpleString)
            editor.replace(node, node.value.replace("Ln", ""))


def _port_minibatches(editor: Editor, setup: Setup, entry: Entry) -> None:
    """SB2 counts the minibatches of a rollout; SB3 wants their size."""
    node, given = entry.site.node, setup.arguments.keywords
    holder = editor.parent(node)

    def written(each: Entry) -> str | None:
        is_beside = editor.parent(each.site.node) is holder
        value = _value_of(each.site.node) if is_beside else None
        if value is not None and (syntax.dotted(value) or isinstance(value, cst.Subscript)):
            return editor.text(value)
        known = integer(each.value)
        if known:
            return str(known)
        return editor.operand(value) if value else None

    steps = written(given["n_steps"]) if "n_steps" in given else str(_PPO2_STEPS)
    count = "1" if isinstance(setup.env, Env) else None
    env = given["env"].site.node if "env" in given else None
    name = syntax.dotted(env.value) if isinstance(env, cst.Arg) else None
    if count is None and name and env and editor.parent(env) is holder:
        is_vec = isinstance(setup.env, VecEnv)
        count = f"{name}.num_envs" if is_vec else f'getattr({name}, "num_envs", 1)'
    elif isinstance(setup.env, VecEnv) and setup.env.size:
        count = str(setup.env.size)
    parts = written(entry)
    require(steps and count and parts)
    size = f"{steps}{'' if count == '1' else f' * {count}'}{'' if parts == '1' else f' // {parts}'}"
    if isinstance(node, cst.Arg) and node.keyword is None:
        editor.before(node, "batch_size=")
    else:
        keywords.rename(editor, node, "batch_size")
    editor.replace(_value_of(node), size)
    if "n_steps" not in given:
        editor.insert_item(
            node, f"n_steps={steps}" if isinstance(node, cst.Arg) else f'"n_steps": {steps}'
        )
