"""A `noqa` comment names an SB code that it does not suppress.

## What it finds

A full SB code in a `noqa` comment, when that rule is selected and finds nothing on the line.
Other tools' codes, prefixes such as `SB1` and a bare `noqa` are left alone, and so is every
comment in a file that has an SB001 finding.

The rule is opt-in (`--extend-select SB002`) and does not run under flake8.

## What happens

The comment misleads the reader, and will hide the next real mistake on its line.

## Example

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
obs, reward, terminated, truncated, info = env.step(0)  # noqa: SB101
```

## Use instead

```python
import gymnasium as gym

env = gym.make("CartPole-v1")
obs, info = env.reset()
obs, reward, terminated, truncated, info = env.step(0)
```

## Fix

Removes the code, and the `noqa` if no code is left. The rest of the comment stays. Safe.

## See also

- [flake8: ignoring violations](https://flake8.pycqa.org/en/latest/user/violations.html)
"""
