"""The imports that are allowed between the packages of python/stoker."""

import ast

import pytest
from harness import ROOT

PACKAGE_ROOT = ROOT / "python/stoker"
ALLOWED_IMPORTS = {
    "_runtime": set(),
    "_assertions": {"_jvm", "_runtime"},
    "_worker": {"_runtime"},
    "_jvm": {"_runtime"},
    "_fast_paths": {"_jvm"},
    "_hooks": {"_runtime", "_assertions", "_worker", "_jvm", "_fast_paths"},
}


def list_imported_modules(statements):
    for node in statements:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"line {node.lineno} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def find_forbidden_imports(package, source):
    modules = (name.split(".") for name in list_imported_modules(ast.walk(ast.parse(source))))
    imported = {"".join(parts[1:2]) for parts in modules if parts[0] == "stoker"}
    return imported - ALLOWED_IMPORTS[package] - {package}


@pytest.mark.parametrize(
    "file", sorted(PACKAGE_ROOT.glob("*/*.py")), ids=lambda file: f"{file.parent.name}/{file.name}"
)
def test_a_module_imports_only_the_allowed_packages(file):
    assert find_forbidden_imports(file.parent.name, file.read_text()) == set()


@pytest.mark.parametrize(
    "source",
    ["import stoker._jvm.warm", "from stoker import _jvm", "def f(): from stoker._jvm import warm"],
)
def test_a_forbidden_import_is_detected(source):
    assert find_forbidden_imports("_worker", source) == {"_jvm"}


def test_workers_do_not_need_pytest():
    files = [*PACKAGE_ROOT.glob("_worker/*.py"), *PACKAGE_ROOT.glob("_runtime/*.py")]
    trees = (ast.walk(ast.parse(file.read_text())) for file in files)
    packages = {name.partition(".")[0] for tree in trees for name in list_imported_modules(tree)}
    assert "stoker" in packages and "pytest" not in packages
