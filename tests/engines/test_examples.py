"""The examples in the docstrings of the plain engines, and of what they are built on, run."""

import doctest
from importlib import import_module
from pkgutil import walk_packages

import pytest


@pytest.mark.parametrize("package", ["statespace.core", "statespace.engines"])
def test_the_examples_run(package):
    names = (each.name for each in walk_packages(import_module(package).__path__, f"{package}."))
    results = [doctest.testmod(import_module(name)) for name in names]
    assert sum(each.attempted for each in results) > 0
    assert sum(each.failed for each in results) == 0
