import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
PACKAGES = ("analyst_ui", "workers", "chainapp", "learning", "benchmarks")
REQUIRED_BY_DJANGO = {"Command", "Migration", "DatabaseWrapper"}


def test_no_public_class_name_is_defined_twice():
    modules = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                modules[node.name].append(str(path.relative_to(ROOT)))
    assert modules.keys() >= REQUIRED_BY_DJANGO
    assert {name: paths for name, paths in modules.items() if len(paths) > 1 and name not in REQUIRED_BY_DJANGO} == {}
