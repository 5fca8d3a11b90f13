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


_WITHOUT_ENVS = frozenset(
    {
        *("click", "dotenv", "einops", "gradio", "huggingface_hub", "huggingface_sb3", "moviepy"),
        *("networkx", "numba", "plotly", "psutil", "pygame", "pytest", "pyvirtualdisplay"),
        *("requests", "skimage", "sklearn", "streamlit", "tabulate", "torchvision", "typer"),
        *("typing_extensions", "tyro"),
    }
)
_REGISTERING_NONE = _BYSTANDERS | _PATCHING | _WITHOUT_ENVS


def registers_no_envs(dotted: str) -> bool:
    """Importing it adds no id to Gymnasium's registry."""
    return dotted.partition(".")[0] in _REGISTERING_NONE
