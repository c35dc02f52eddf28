"""Import libraries in the fork server, so that no example has to."""

import contextlib
import importlib
import os
import sys
import types
from collections.abc import Iterator
from typing import Any

THREAD_COUNTS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
# Keras imports these for its audio loader and its scikit-learn wrappers: a quarter of its time.
SELDOM_USED = ["scipy.signal", "keras.wrappers"]


def preload(names: list[str]) -> None:
    """Import, with one maths thread, and leave no trace of that in the environment."""
    if sys.platform != "linux":  # on macOS, system libraries that these load do not survive a fork
        return
    unset = [name for name in THREAD_COUNTS if name not in os.environ]
    os.environ.update(dict.fromkeys(unset, "1"))
    with _deferred([name for name in SELDOM_USED if name not in names]):
        for name in names:
            # The last part may be a class. A real failure comes again in the example, at its line.
            with contextlib.suppress(Exception):
                importlib.import_module(name)
    # Forking after TensorFlow has run an op deadlocks, so the server only imports it.
    if (tensorflow := sys.modules.get("tensorflow")) and "OMP_NUM_THREADS" in unset:
        tensorflow.config.threading.set_intra_op_parallelism_threads(1)
        tensorflow.config.threading.set_inter_op_parallelism_threads(1)
    for name in unset:
        del os.environ[name]


class StandIn(types.ModuleType):
    """Imports the module of its name when something in it is first asked for."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module(), name)

    def __dir__(self) -> list[str]:
        return dir(self._module())

    def _module(self) -> types.ModuleType:
        self.withdraw()
        return importlib.import_module(self.__name__)

    def withdraw(self) -> None:
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]


@contextlib.contextmanager
def _deferred(names: list[str]) -> Iterator[None]:
    """Whoever imports one of these modules during the block gets a stand-in."""
    stand_ins = {name: StandIn(name) for name in names if name not in sys.modules}
    sys.modules.update(stand_ins)
    yield
    for stand_in in stand_ins.values():
        stand_in.withdraw()
