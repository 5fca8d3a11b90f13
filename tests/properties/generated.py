"""Seeded programs: ones drawn from a grammar, and the rules' fixtures with parts exchanged."""

import ast
import copy
import random
import re
import warnings
from pathlib import Path

FIXTURES = sorted(
    path
    for path in (Path(__file__).parent.parent / "fixtures").glob("SB*/*.py")
    if path.name.startswith(("bad_", "ok_", "good_"))
)
HEADER = """\
import copy, functools, gymnasium as gym, gym as old, numpy as np
from sb3_contrib import MaskablePPO, RecurrentPPO
from stable_baselines3 import DQN, PPO, SAC, HerReplayBuffer
from stable_baselines3.common.callbacks import *
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import *
env = gym.make("CartPole-v1")
vec = make_vec_env("Pendulum-v1", 2, vec_env_cls=SubprocVecEnv)
model = PPO("MlpPolicy", env)
"""
# Each `<symbol>` is replaced by one of its choices; the first `SHALLOW` of each lead to an end.
SHALLOW = 4
GRAMMAR = {
    "name": "env ¦ vec ¦ model ¦ obs ¦ done ¦ info ¦ x ¦ f ¦ C ¦ self ¦ _ ¦ é ¦ terminated",
    "member": "step ¦ reset ¦ predict ¦ envs ¦ env ¦ unwrapped ¦ venv ¦ seed ¦ render ¦ learn"
    " ¦ load ¦ save ¦ get_env ¦ set_env ¦ set_attr ¦ get_attr ¦ env_method ¦ action_space ¦ shape"
    " ¦ any ¦ training ¦ learning_rate ¦ train ¦ locals ¦ append ¦ pop ¦ get ¦ update ¦ items"
    " ¦ format ¦ split ¦ join ¦ reshape ¦ sample ¦ __class__ ¦ __init__ ¦ x",
    "keyword": "env ¦ seed ¦ options ¦ n_envs ¦ policy_kwargs ¦ net_arch ¦ batch_size ¦ state"
    " ¦ mode"
    " ¦ callback ¦ vec_env_cls ¦ wrapper_class ¦ env_kwargs ¦ shape ¦ start ¦ buffer_size ¦ n_steps"
    " ¦ replay_buffer_class ¦ train_freq ¦ eval_freq ¦ max_episode_steps ¦ entry_point ¦ training",
    "constant": "0 ¦ 1 ¦ None ¦ True ¦ -1 ¦ 4 ¦ 1e6 ¦ 1e999 ¦ 2j ¦ ... ¦ '' ¦ b'x' ¦ 'CartPole-v1'"
    " ¦ 'MlpPolicy' ¦ 'CnnPolicy' ¦ 'human' ¦ 'a' 'b' ¦ '{}%d' ¦ () ¦ [] ¦ {} ¦ 0x_ff",
    "library": "gym.make ¦ PPO ¦ make_vec_env ¦ DummyVecEnv ¦ SubprocVecEnv ¦ VecNormalize"
    " ¦ VecNormalize.load ¦ VecFrameStack ¦ old.make ¦ gym.make_vec ¦ gym.register ¦ DQN ¦ SAC.load"
    " ¦ RecurrentPPO.load ¦ MaskablePPO ¦ EvalCallback ¦ CheckpointCallback ¦ evaluate_policy"
    " ¦ gym.wrappers.TimeLimit ¦ gym.spaces.Box ¦ gym.spaces.Dict ¦ gym.spaces.Discrete ¦ np.array"
    " ¦ np.zeros ¦ functools.partial ¦ copy.deepcopy ¦ HerReplayBuffer ¦ isinstance ¦ hasattr ¦ len"
    " ¦ getattr ¦ setattr ¦ range ¦ zip ¦ enumerate ¦ dict ¦ list ¦ int ¦ str ¦ type ¦ super ¦ map"
    " ¦ Monitor ¦ max ¦ any ¦ next ¦ property",
    "base": "gym.Env ¦ gym.Wrapper ¦ BaseCallback ¦ VecEnvWrapper ¦ PPO ¦ old.Env ¦ <e> ¦ *<name>",
    "method": "step ¦ reset ¦ _on_step ¦ __init__ ¦ step_wait ¦ __getattr__ ¦ __call__ ¦ __enter__",
    "operator": "+ ¦ - ¦ * ¦ // ¦ / ¦ % ¦ @ ¦ & ¦ | ¦ ^ ¦ >> ¦ << ¦ **",
    "comparison": "== ¦ != ¦ < ¦ >= ¦ is ¦ is not ¦ in ¦ not in ¦ and ¦ or",
    "arguments": " ¦ <e> ¦ <name>, <e> ¦ <keyword>=<e> ¦ <e>, <keyword>=<e> ¦ *<e> ¦ <e>, **<e>"
    " ¦ <e>, <e>, <e> ¦ <name> for <target> in <e>",
    "parameters": "self ¦ self, x ¦ env=None ¦ *x, **info ¦ self, /, *, seed=<e> ¦ env: gym.Env"
    " ¦ vec: 'VecEnv', x: <e> = <e> ¦ ",
    "target": "<name> ¦ obs ¦ self.<member> ¦ (obs, info) ¦ (obs, x, done, info) ¦ [<target>, *x]"
    " ¦ (obs, x, done, _, info) ¦ <name>.<member> ¦ <name>[<e>] ¦ (<target>, <target>) ¦ ()",
    "e": "<name> ¦ <constant> ¦ <name> ¦ <library> ¦ <name>.<member> ¦ (<e>).<member>(<arguments>)"
    " ¦ <library>(<arguments>) ¦ <library>(<arguments>) ¦ <name>(<arguments>) ¦ env.reset()"
    " ¦ env.step(<e>) ¦ vec.step(<e>) ¦ vec.reset(<arguments>) ¦ model.predict(<arguments>)"
    " ¦ <name>.<member>(<arguments>) ¦ vec.envs[<e>].<member> ¦ PPO('MlpPolicy', <arguments>)"
    " ¦ (<e>)[<e>] ¦ <name>[<e>:<e>:<e>] ¦ <name>[:, None] ¦ (<e>, <e>) ¦ [<e>, *<e>] ¦ {<e>, <e>}"
    " ¦ {'<keyword>': <e>, <e>: <e>, **<e>} ¦ (<e> <operator> <e>) ¦ (<e> <comparison> <e>)"
    " ¦ (not <e>) ¦ (-<e>) ¦ (~<e>) ¦ (<e> if <e> else <e>) ¦ (lambda: <e>) ¦ (lambda x=<e>: <e>)"
    " ¦ (<name> := <e>) ¦ [<e> for <target> in <e> if <e>] ¦ {<e>: <e> for x in <e> for _ in x}"
    ' ¦ f"{<name>!r:>{<name>}} {<name>=}" ¦ (await <e>) ¦ (yield <e>) ¦ (yield from <e>)',
    "pattern": "_ ¦ 0 ¦ None ¦ 'a' | 'b' ¦ (obs, <pattern>) ¦ [*x] ¦ {'a': <pattern>, **x}"
    " ¦ VecEnv(envs=<pattern>) ¦ tuple(x) ¦ (<pattern>) as env ¦ gym.Env",
    "simple": "<target> = <e> ¦ <e> ¦ obs, x, done, info = env.step(<e>) ¦ obs = env.reset()"
    " ¦ <target> = <target> = <e> ¦ <name> <operator>= <e> ¦ <name>: <e> = <e> ¦ <name>: <e>"
    " ¦ <target> = vec.step(<e>) ¦ <target> = vec.reset(<arguments>) ¦ x = model.predict(obs)"
    " ¦ return <e> ¦ return ¦ del <name>, <name>[<e>] ¦ del <name>.<member> ¦ assert <e>, <e>"
    " ¦ raise <e> from <e> ¦ raise ¦ break ¦ continue ¦ pass ¦ global <name> ¦ nonlocal <name>"
    " ¦ import a.b as <name> ¦ from . import <name> ¦ <simple>; <simple>",
    "s": "<simple> ¦ <simple>  # note ¦ <target> = <e> ¦ if <e>: <simple> ¦ <simple> ¦ <simple>"
    " ¦ if <e>:<block>\nelif <e>:<block>\nelse:<block> ¦ if done:<block> ¦ while not done:<block>"
    " ¦ while <e>:<block>\nelse:<block> ¦ for <target> in <e>:<block> ¦ for _ in range(9):<block>"
    " ¦ try:<block>\nexcept <e> as x:<block>\nelse:<block>\nfinally:<block>"
    " ¦ try:<block>\nexcept:<block> ¦ with <e> as <target>, <e>:<block>"
    " ¦ def f(<parameters>):<block>\n<target> = f(<arguments>) ¦ @<e>\ndef f(<parameters>):<block>"
    " ¦ async def f(<parameters>):\n async with <e> as x: pass\n async for x in <e>: <simple>"
    " ¦ class C(<base>):<methods>\n<name> = C(<arguments>) ¦ class C(<base>, <base>):<block>"
    " ¦ match <e>:\n case <pattern> if <e>: <simple>\n case <pattern>: <simple>",
    "def": "def <method>(<parameters>):<block>",
}


def _expand(text, draw, depth):
    def replace(match):
        if match[1] in ("block", "methods"):
            part = "<s>" if match[1] == "block" else "<def>"
            body = "\n".join(_expand(part, draw, depth - 1) for _ in range(draw.randint(1, 3)))
            return ("\n" + body).replace("\n", "\n    ")
        choices = GRAMMAR[match[1]].split(" ¦ ")
        if depth <= 0 and match[1] in ("s", "simple", "e", "target", "pattern"):
            choices = choices[:SHALLOW]
        return _expand(draw.choice(choices), draw, depth - 1)

    return re.sub(r"<([a-z]+)>", replace, text)


def parses(source):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            ast.parse(source)
        except SyntaxError:
            return False
    return True


def drawn(seed):
    """A program that mixes every form of statement and expression with RL calls."""
    draw = random.Random(seed)
    parts = [_expand("<s>", draw, draw.randint(2, 5)) + "\n" for _ in range(6)]
    # Each part starts afresh, or one early `raise` would leave the rest unread.
    return HEADER + "".join(
        "if input():\n    " + part.replace("\n", "\n    ").rstrip(" ")
        if draw.random() < 0.7
        else part
        for part in parts
        if parses(part)
    )


def mutated(seed):
    """A fixture in which a few expressions or statements stand in for others."""
    draw = random.Random(seed)
    source = draw.choice(FIXTURES).read_text(encoding="utf-8")
    for _ in range(draw.randint(1, 4)):
        tree = ast.parse(source)
        kind = draw.choice([ast.expr, ast.expr, ast.stmt])
        strings = [node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)]
        quoted = {part for node in strings for part in ast.walk(node)}
        nodes = [node for node in ast.walk(tree) if isinstance(node, kind) and node not in quoted]
        if not nodes:
            continue
        old, new = draw.choice(nodes), copy.deepcopy(draw.choice(nodes))
        if kind is ast.expr and draw.random() < 0.5:
            drawn_text = _expand("<e>", draw, 2)
            new = ast.parse(drawn_text).body[0].value if parses(drawn_text) else new
        old.__class__, old.__dict__ = new.__class__, new.__dict__
        changed = ast.unparse(tree) + "\n"
        source = changed if parses(changed) else source
    return source
