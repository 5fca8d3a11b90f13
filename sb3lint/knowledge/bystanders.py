"""Code that may keep, show or drive an object, but never replaces its methods or its contents."""

from __future__ import annotations

import sys

from sb3lint.knowledge.symbols import LIBRARIES

_PACKAGES = frozenset(
    {
        *("absl", "cloudpickle", "comet_ml", "cv2", "dill", "imageio", "IPython", "joblib"),
        *("loguru", "matplotlib", "mlflow", "numpy", "omegaconf", "optuna", "pandas", "PIL"),
        *("rich", "scipy", "seaborn", "tensorboard", "tensorboardX", "torch", "tqdm", "wandb"),
        "yaml",
    }
)
_PATCHING = frozenset({"operator", "types", "unittest"})
_BYSTANDERS = (_PACKAGES | LIBRARIES | sys.stdlib_module_names) - _PATCHING


def is_bystander(dotted: str | None) -> bool:
    return (dotted or "").partition(".")[0] in _BYSTANDERS
