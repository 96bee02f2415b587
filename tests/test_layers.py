"""Imports point one way."""

import ast
from pathlib import Path

import rerank

LAYERS = [
    "errors",
    "text",
    "formats",
    "signals",
    "snippets",
    "store",
    "retrieval",
    "ranking",
    "evaluation",
    "training",
    "integrations",
    "web",
    "cli",
]


def test_no_package_imports_a_higher_one():
    root, upward = Path(rerank.__file__).parent, []
    for level, layer in enumerate(LAYERS[1:], 1):
        paths = list((root / layer).rglob("*.py"))
        assert paths
        for path in paths:
            for node in ast.walk(ast.parse(path.read_bytes())):
                parts = (node.module or "").split(".") if isinstance(node, ast.ImportFrom) else []
                if parts[:1] == ["rerank"] and parts[1:2] and LAYERS.index(parts[1]) > level:
                    upward.append((path.relative_to(root), node.module))
    assert upward == []


def test_the_shipped_models_stay_within_15_mb():
    models = Path(rerank.__file__).parent / "models"
    assert 0 < sum(path.stat().st_size for path in models.rglob("*.npz")) <= 15e6
