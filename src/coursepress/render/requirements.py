"""What pip must install for some imports, in the versions that the course itself asks for."""

import sys
from collections.abc import Iterable, Iterator
from functools import lru_cache
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import TYPE_CHECKING

from coursepress.store import fingerprints
from coursepress.store.store import Store

if TYPE_CHECKING:
    from packaging.requirements import Requirement

PYTHON = "{}.{}".format(*sys.version_info)
DECLARING = ("pyproject.toml", "requirements.txt")
# What a library needs to work or to draw in a notebook, but does not require by name.
BACK_ENDS = {"keras": ["tensorflow"], "pandas": ["matplotlib"], "plotly": ["nbformat", "numpy"]}
NUMPY_FOR_TENSORFLOW = "numpy<2.6"  # TensorFlow 2.22 fails to import with a newer one
RECIPE = fingerprints.publisher("render/requirements.py")


def requirements(course: Path, store: Store, libraries: Iterable[str]) -> list[str]:
    """Lines for pip. `libraries` are top-level modules."""
    modules = {x for name in libraries for x in [name, *BACK_ENDS.get(name, [])]}
    outside = sorted(modules - sys.stdlib_module_names)

    def make() -> list[str]:
        names = [name for module in outside for name in providers(store).get(module, [])]
        return _with_versions(names, course)

    if not outside:
        return []
    declared = [fingerprints.content(course / name) for name in DECLARING]
    return list(store.get_or_make_json("requirements", make, RECIPE, outside, declared))


@lru_cache(maxsize=1)
def providers(store: Store) -> dict[str, list[str]]:
    """The distributions behind each top-level module. Finding them takes 180 ms."""
    return dict(store.shared.get_or_make_json("providers", packages_distributions))


def _with_versions(names: list[str], course: Path) -> list[str]:
    from packaging.utils import canonicalize_name

    bounds: dict[str, set[str]] = {canonicalize_name(name): set() for name in names}
    always, *extras = (list(_parsed(lines)) for lines in _declared(course))
    optional = bounds.keys() - {x.name for x in always}
    chosen = [x for x in always if x.name in bounds]
    for extra in (x for x in extras if optional & {y.name for y in x}):
        # An upper bound on another package is there to keep this library working.
        chosen += [x for x in extra if x.name in bounds or "<" in str(x.specifier)]
    if "tensorflow" in bounds:
        chosen += _parsed([NUMPY_FOR_TENSORFLOW])
    for requirement in chosen:
        own = bounds.setdefault(requirement.name, set())
        for bound in requirement.specifier:
            # A pin, as `pip freeze` writes it, may have no build for the reader's computer.
            floor = ".".join(bound.version.partition("+")[0].removesuffix(".*").split(".")[:2])
            own.add(f">={floor}" if bound.operator.startswith("==") else str(bound))
    return [name + ",".join(sorted(own, reverse=True)) for name, own in sorted(bounds.items())]


def _declared(course: Path) -> list[list[str]]:
    """The course's own requirements, and then those of each of its extras."""
    import tomllib

    toml, listed = (
        file.read_text("utf-8-sig", "replace") if file.is_file() else ""
        for file in map(course.joinpath, DECLARING)
    )
    try:
        project = tomllib.loads(toml).get("project", {})
    except tomllib.TOMLDecodeError:  # pip tells the author of that
        project = {}
    lines = [x.partition("#")[0].rstrip("\\ ") for x in listed.splitlines()]
    extras = project.get("optional-dependencies", {}).values()
    return [[*project.get("dependencies", []), *lines], *extras]


def _parsed(lines: list[str]) -> Iterator[Requirement]:
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    for line in lines:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:  # an option, a path or a blank line
            continue
        requirement.name = canonicalize_name(requirement.name)
        if not requirement.marker or requirement.marker.evaluate():
            yield requirement
