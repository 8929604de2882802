"""Loaded as sitecustomize into every Python process of a check, from the folder in which it leaves its records."""
import os
import sys

FOLDER = os.path.dirname(os.path.abspath(__file__))


def run_hidden_sitecustomize():
    from importlib.machinery import PathFinder
    from importlib.util import module_from_spec

    spec = PathFinder.find_spec("sitecustomize", [entry for entry in sys.path if os.path.abspath(entry) != FOLDER])
    if spec and spec.loader:
        sys.modules["_freecode_sitecustomize"] = sys.modules["sitecustomize"]
        sys.modules["sitecustomize"] = module = module_from_spec(spec)
        spec.loader.exec_module(module)


if sys.version_info >= (3, 6):
    try:
        import _freecode_results

        _freecode_results.after_import("unittest.runner", _freecode_results.listen_to_unittest)
        if os.path.exists(os.path.join(FOLDER, "_freecode_coverage.py")):
            import _freecode_coverage

            _freecode_coverage.watch()
    finally:
        run_hidden_sitecustomize()
