"""Everything that knows MkDocs: the plugin, the theme and the preview."""

import gc

gc.set_threshold(100_000)  # importing and building make little garbage; this saves 25 ms
