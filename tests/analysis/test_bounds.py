"""Cycles, recursion and long code end, and do not hide the mistake that follows them."""

import json
import time

import pytest
from projects import IMPORTS, Project, notebook

from sb3lint import check_paths, check_source

MISTAKE = 'o, r, d, i = gym.make("CartPole-v1").step(0)  # expect: SB101\n'
# Generous: each takes seconds at most, and an exponential one would never end.
CPU_SECONDS = 30


def lines(template, count):
    return "".join(template.format(n=n, next=n + 1) for n in range(count))


SHAPES = {
    "import-cycle": "from a import env\no, r, d, i = env.step(0)\n{mistake}"
    "--- a.py\nfrom b import *\nfrom b import env\n--- b.py\nfrom a import *\nfrom a import env\n",
    "inheritance-cycle": "from a import A\no, r, d, i = A().step(0)\n{mistake}"
    "--- a.py\nimport b\nclass A(b.B): pass\n--- b.py\nimport a\nclass B(a.A): pass\n",
    "recursion": "def f(env):\n    return g(Monitor(env)) if input() else g(env)\n"
    "def g(env):\n    return f([env]) if input() else f(env)\n"
    'o, r, d, i = f(gym.make("CartPole-v1")).step(0)\n{mistake}',
    "recursive-attributes": "class A:\n    def __getattr__(self, name):\n        return self.env\n"
    "    @property\n    def env(self):\n        return A().other\n"
    "o, r, d, i = A().env.step(0)\n{mistake}",
    "growing-in-a-loop": 'env, box = gym.make("CartPole-v1"), []\nbox.append(box)\n'
    "while input():\n    env, box = gym.Wrapper(env), [box, box, env]\n{mistake}",
    "helper-chain": lines("def f{n}(env):\n    f{next}(env)\n    return f{next}(env)\n", 200)
    + "def f200(env):\n    return mystery(env)\n"
    'o, r, d, i = f0(gym.make("CartPole-v1")).step(0)\n{mistake}',
    "helper-chain-with-new-arguments": lines(
        "def f{n}(env):\n    f{next}(gym.Wrapper(env))\n    return f{next}([env, {n}])\n", 200
    )
    + 'o, r, d, i = f0(gym.make("CartPole-v1")).step(0)\n{mistake}',
    "import-chain": "from m0 import env\no, r, d, i = env.step(0)\n{mistake}"
    + lines("--- m{n}.py\nfrom m{next} import env\n", 200),
    "elif-chain": 'key = input()\nif key == "":\n    x = None\n'
    + lines('elif key == "{n}":\n    x = {n}\n', 1000)
    + "{mistake}",
    "elif-chain-of-envs": 'key = input()\nif key == "":\n    env = None\n'
    + lines('elif key == "{n}":\n    env = gym.make("Toy{n}-v0")\n', 1000)
    + "{mistake}",
    "mistake-in-the-last-branch": 'key = input()\nif key == "":\n    x = None\n'
    + lines('elif key == "{n}":\n    x = {n}\n', 1000)
    + "else:\n    {mistake}",
    "independent-branches": 'env = gym.make("CartPole-v1")\n'
    + lines("if sys.argv[{n}]:\n    env = gym.Wrapper(env)\n", 40)
    + "o, r, d, i = env.step(0)  # expect: SB101\n",
    "own-env-in-many-wrappers": "class Own(gym.Env):  # expect: SB805\n    pass\nenv = Own()\n"
    + lines("env = gym.wrappers.FlattenObservation(env)\n", 40)
    + 'PPO("MlpPolicy", env)\n',
    "nested-loops": 'env = gym.make("CartPole-v1")\n'
    + "".join(f"{' ' * n}for x{n} in sys.argv:\n{' ' * n} y = [y, x{n}]\n" for n in range(18))
    + "{mistake}",
    "long-module": lines("def f{n}(a):\n    return a\nx{n} = f{n}(1)\n" + "# Note\n" * 22, 2000)
    + "{mistake}",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ends_and_finds_what_follows(shape, tmp_path):
    project = Project(tmp_path, SHAPES[shape].replace("{mistake}", MISTAKE))
    start = time.process_time()
    findings = check_paths(project.files[0])
    assert time.process_time() - start < CPU_SECONDS
    assert [(project.place(each), each.code) for each in findings] == project.expected


def test_a_notebook_full_of_images():
    content = json.loads(notebook([IMPORTS, MISTAKE]))
    image = {"output_type": "display_data", "metadata": {}, "data": {"image/png": "A" * 10**6}}
    content["cells"][0]["outputs"] = [image] * 100
    findings = check_source(json.dumps(content), "/nowhere/images.ipynb")
    assert [(each.code, each.span.cell) for each in findings] == [("SB101", 2)]
