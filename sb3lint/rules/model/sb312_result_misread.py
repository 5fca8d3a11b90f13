"""A result of SB3's is read as something that it is not.

## What it finds

- The pair that `evaluate_policy` returns, used as one number: compared, computed with, formatted,
  rounded, averaged, or returned to an Optuna study that has one direction.
- A key that Monitor's `info["episode"]` never has, there or in the model's `ep_info_buffer`. Its
  keys are `"r"`, `"l"` and `"t"`. A key that the project names in `info_keywords`, or stores
  anywhere, is left alone.

## What happens

```text
TypeError: unsupported format string passed to tuple.__format__
TypeError: '>' not supported between instances of 'tuple' and 'float'
KeyError: 'reward'
```

`np.mean` of the pair raises nothing, and averages the mean with its deviation. `get` with a wrong
key always gives its default.

## Example

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

model = PPO.load("agent.zip")
reward = evaluate_policy(model, gym.make("CartPole-v1"))
print(f"{reward:.1f}")
```

## Use instead

```python
import gymnasium as gym
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

model = PPO.load("agent.zip")
reward, deviation = evaluate_policy(model, gym.make("CartPole-v1"))
print(f"{reward:.1f}")
```

## Fix

Takes the first of the pair, or writes the key that the wrong one begins like. Always unsafe: other
code may need the whole pair, and the key is a guess.

## See also

- [SB3: evaluation](https://stable-baselines3.readthedocs.io/en/master/common/evaluation.html)
- [SB3: Monitor](https://stable-baselines3.readthedocs.io/en/master/common/monitor.html)
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import libcst as cst

from sb3lint.analysis import syntax
from sb3lint.analysis.events import Call, Objective, RecordRead, Unpack, Use
from sb3lint.analysis.run import Analysis
from sb3lint.analysis.values import Env, Instance, Items, Scores, Value, VecEnv, is_absent, string
from sb3lint.doubts import Doubt, doubt_if
from sb3lint.findings import Fix
from sb3lint.fixes.editor import Editor, expect, require
from sb3lint.rules.base import Report
from sb3lint.rules.wording import place
from sb3lint.sources.document import Document

_KEYS = {"r": ("rew", "ret"), "l": ("len", "step"), "t": ("time",)}
"""With what their long names contain."""
_RECORDERS = ("Monitor", "VecMonitor", "RecordEpisodeStatistics")


def check(analysis: Analysis) -> Iterator[Report]:
    for use in analysis.events(Use):
        if isinstance(scores := use.value, Scores) and _needs_a_number(use):
            yield Report(
                scores.origin,
                use,
                f"evaluate_policy() returns {_pair(scores)}, and {place(analysis, use.site)} uses"
                " that as one number. Unpack it",
                raises="TypeError",
                fix=partial(_take_first, analysis, scores),
                basis=(scores.origin.node, scores),
            )
    yield from _of_objectives(analysis)
    for unpack in analysis.events(Unpack):
        if isinstance(scores := unpack.value, Scores) and unpack.count != 2 and not unpack.starred:
            message = f"evaluate_policy() returns {_pair(scores)}, not {unpack.count} values"
            yield Report(unpack.site, unpack, message, raises="ValueError")
    for read in analysis.events(RecordRead):
        yield from _of_record(analysis, read)


def _of_objectives(analysis: Analysis) -> Iterator[Report]:
    studies = {each.function.node: each for each in analysis.events(Objective)}
    for call in analysis.events(Call) if studies else ():
        scores = call.result
        for frame in (site.frame for site in call.site.stack()):
            study = studies.get(frame.function.node) if frame.function else None
            if study and isinstance(scores, Scores) and any(v is scores for _, v in frame.returns):
                yield Report(
                    call.site,
                    call,
                    f"evaluate_policy() returns {_pair(scores)}, and the study"
                    f" ({place(analysis, study.site)}) wants one number, so every trial fails",
                    fix=partial(_take_first, analysis, scores),
                )


def _pair(scores: Scores) -> str:
    return "(returns, lengths)" if scores.per_episode else "(mean, deviation)"


def _needs_a_number(use: Use) -> bool:
    node = use.site.node
    if isinstance(node, cst.FormattedStringExpression):
        return bool(node.format_spec) and node.conversion is None
    is_arithmetic = isinstance(node, cst.BinaryOperation | cst.AugAssign)
    return use.purpose == "number" or (use.purpose == "array" and is_arithmetic)


def _take_first(analysis: Analysis, scores: Scores, editor: Editor) -> Fix:
    require(all(use.purpose != "part" for use in analysis.uses(scores)))
    editor.after(expect(scores.origin.node, cst.Call), "[0]")
    return editor.fix("Take the first of the pair", safe=False)


def _of_record(analysis: Analysis, read: RecordRead) -> Iterator[Report]:
    if read.key in _KEYS:
        return
    layers = _layers(read.env)
    recorders = [each for each in layers if each.is_a(*_RECORDERS)]
    if not recorders or not all(map(_adds_only_known_keys, recorders)):
        return
    others = analysis.project.documents_mentioning(read.key)
    if any(read.key in _written_strings(each, None) for each in (analysis.document, *others)):
        return
    meant = next((key for key, words in _KEYS.items() if any(w in read.key for w in words)), None)
    is_unseen = any(isinstance(each, Env | VecEnv) and each.vague for each in layers)
    yield Report(
        read.site,
        read,
        f'Monitor\'s `info["episode"]` has no "{read.key}". Its keys are "r" (the return), "l" (the'
        ' length) and "t" (the time)',
        raises="KeyError" if read.must_exist else None,
        fix=partial(_rename, read.site.node, meant) if meant else None,
        doubts=doubt_if(is_unseen, Doubt.UNKNOWN_BASE),
    )


def _layers(env: Value) -> list[Instance]:
    if isinstance(env, VecEnv):
        return [*env.layers, *(layer for single in env.envs for layer in single.layers)]
    return [*env.layers] if isinstance(env, Env) else []


def _adds_only_known_keys(recorder: Instance) -> bool:
    given = recorder.arguments
    extra = [given.get(name) for name in ("info_keywords", "reset_keywords")] if given else []
    return all(
        is_absent(each) or (isinstance(each, Items) and each.exact and all(map(string, each.items)))
        for each in extra
    )


@syntax.remembered
def _written_strings(document: Document, _: None) -> frozenset[str]:
    """The strings that may become a key: any but those that only look something up."""
    found = set()
    for node in syntax.nodes_of(document, None):
        if isinstance(node, cst.SimpleString):
            parent, outer, *rest = list(syntax.ancestors(document, node))[1:]
            is_read = isinstance(parent, cst.Index) and not isinstance(rest[1], cst.AssignTarget)
            is_got = isinstance(outer, cst.Call) and getattr(outer.func, "attr", None)
            if not (is_read or (is_got and syntax.dotted(is_got) == "get")):
                found.add(node.raw_value)
        elif isinstance(node, cst.Arg) and node.keyword:
            call = document.parent(node)
            called = (syntax.dotted(syntax.callee(call or node)) or "update").rpartition(".")[2]
            found.update([node.keyword.value] if called in ("dict", "update") else [])
    return frozenset(found)


def _rename(node: cst.CSTNode, key: str, editor: Editor) -> Fix:
    if isinstance(node, cst.Call):
        given = node.args[0].value
    else:
        given = expect(expect(node, cst.Subscript).slice[0].slice, cst.Index).value
    literal = expect(given, cst.SimpleString)
    editor.replace(literal, f"{literal.quote}{key}{literal.quote}")
    return editor.fix(f'Read "{key}"', safe=False)
