import subprocess
import sys

import pytest

SCRIPT = """
import sys
from coursepress.run.worker.preload import preload
preload(["keras"])
print(*sorted({"keras", "scipy.signal", "sklearn"} & {*sys.modules}))
print(sys.modules["keras"].wrappers.SKLearnClassifier.__name__, "sklearn" in sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux imports ahead")
def test_what_keras_seldom_uses_is_imported_on_first_use():
    output = subprocess.check_output([sys.executable, "-c", SCRIPT], text=True)
    assert output == "keras\nSKLearnClassifier True\n"
