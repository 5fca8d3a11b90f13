"""A file or a notebook cell could not be checked.

## What it finds

A syntax error, Python 2 code, a character pasted from a web page, an unresolved merge conflict,
text in the wrong encoding, a notebook that is not valid JSON, or code past the limits on size and
nesting. The message names the cause and stands on its place.

Syntax is judged independently of the Python that runs sb3lint, so newer syntax is not reported.
A file that has nothing to do with reinforcement learning is reported only if it was named on the
command line.

## What happens

No other rule runs on that script, so its silence means nothing. In a notebook only the cell is
skipped: the names it may bind become unknown, and the other cells are checked.

## Example

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
print "training"
```

## Use instead

```python
from stable_baselines3 import PPO

model = PPO("MlpPolicy", "CartPole-v1")
print("training")
```

If the file is not meant to be valid Python, list it under `extend-exclude`.

## See also

- [Python: lexical analysis](https://docs.python.org/3/reference/lexical_analysis.html)
"""
