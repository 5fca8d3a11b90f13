"""What PyBullet's queries return, against the real simulator."""

import numpy as np
import pytest

from sb3lint.analysis.libraries.shapes.bullet import RESULTS
from tests.shapes.deriving import contradiction, derived, really

pytestmark = pytest.mark.proof
pytest.importorskip("pybullet")

START = """\
import pybullet, pybullet_data
from pybullet_utils.bullet_client import BulletClient
{connect}
p.loadURDF(pybullet_data.getDataPath() + "/r2d2.urdf")
pose = [0, 0, 0], [0, 0, 0, 1]
found = p.{query}
p.disconnect()
return np.hstack({parts})
"""
CALLS = (
    *("getBasePositionAndOrientation(0)", "getBaseVelocity(0)", "getJointState(0, 2)"),
    *("getEulerFromQuaternion(pose[1])", "getMatrixFromQuaternion(pose[1])"),
    *("getQuaternionFromEuler(pose[0])", "invertTransform(*pose)", "getJointStates(0, range(5))"),
    *("getLinkState(0, 1)", "getLinkState(0, 1, 1)", "getLinkState(0, 1, computeLinkVelocity=0)"),
    "multiplyTransforms(*pose, *pose)",
)


def test_every_query_is_tried():
    assert {call.partition("(")[0] for call in CALLS} == RESULTS.keys()


@pytest.mark.parametrize("query", CALLS)
@pytest.mark.parametrize("connect", ["p = pybullet\np.connect(p.DIRECT)", "p = BulletClient(2)"])
def test_each_part_has_its_length(connect, query):
    parts = ["found", "[found[0]]", "[found[1]]", "[found[-1]]"]
    if "States" in query:
        parts = ["[[state[0] for state in found]]", "found[0]"]
    bodies = [START.format(connect=connect, query=query, parts=each) for each in parts]
    for body, (layout, _) in zip(bodies, derived(bodies), strict=True):
        value = really(body)
        assert isinstance(value, np.ndarray), value
        assert not contradiction(layout, value)
        assert layout.dims == value.shape
