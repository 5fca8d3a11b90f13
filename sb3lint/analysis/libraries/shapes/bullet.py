"""The tuples that PyBullet's queries return, from which robot envs build their observations."""

from __future__ import annotations

from sb3lint.analysis.domain.layouts import Layout
from sb3lint.analysis.domain.program import Site
from sb3lint.analysis.machine import Machine
from sb3lint.analysis.python import containers
from sb3lint.analysis.values import Arguments, Const, External, Items, Unknown, Value

_NUMBER = 0
_POSE, _VELOCITY, _JOINT = (3, 4), (3, 3), (_NUMBER, _NUMBER, 6, _NUMBER)
RESULTS: dict[str, int | tuple[int, ...]] = {
    "getBasePositionAndOrientation": _POSE,
    "getBaseVelocity": _VELOCITY,
    "getEulerFromQuaternion": 3,
    "getJointState": _JOINT,
    "getJointStates": _JOINT,
    "getLinkState": _POSE * 3,
    "getMatrixFromQuaternion": 9,
    "getQuaternionFromEuler": 4,
    "invertTransform": _POSE,
    "multiplyTransforms": _POSE,
}
"""How many numbers each returns, or each part of its result holds."""
_CLIENT = "pybullet_utils.bullet_client.BulletClient"


def call(m: Machine, callee: Value, arguments: Arguments, site: Site) -> Value | None:
    name = _query(callee)
    if name not in RESULTS or arguments.open:
        return None
    result = RESULTS[name]
    if name == "getJointStates":
        joints = arguments.at(1) or arguments.get("jointIndices") or Unknown()
        states = (_made(result, site), _made(result, site))
        return Items("tuple", states, None, site).counting(
            containers.elements(m, joints, site).count
        )
    if name == "getLinkState" and (flag := arguments.at(2) or arguments.get("computeLinkVelocity")):
        wanted = flag.value if isinstance(flag, Const) else None
        if wanted is None:
            return None
        result = _POSE * 3 + _VELOCITY * bool(wanted)
    return _made(result, site)


def _query(callee: Value) -> str:
    if isinstance(callee, External):
        module, _, name = callee.name.rpartition(".")
        return name if module == "pybullet" else ""
    client = callee.whole if isinstance(callee, Unknown) else None
    is_client = isinstance(client, Unknown) and client.maker == _CLIENT
    return str(callee.member) if isinstance(callee, Unknown) and is_client else ""


def _made(result: int | tuple[int, ...], site: Site) -> Value:
    if result == _NUMBER:
        number = Unknown("comes from the simulator", site)
        number.layout = Layout((), None, "float64", "number")
        return number
    parts = (_NUMBER,) * result if isinstance(result, int) else result
    return Items("tuple", tuple(_made(each, site) for each in parts), len(parts), site)
