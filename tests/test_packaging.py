"""The project as one installed package, and its layers."""

import ast
import shutil
import sys
import tomllib
import zipfile

import pytest

from .support.processes import ROOT, run

SOURCE = ("gui", "model", "resources", "docs")


def source_files(pattern):
    """The recipe for bundles is no part of the package."""
    paths = [path for top in SOURCE for path in (ROOT / top).rglob(pattern)]
    return [path for path in paths if not {"__pycache__", "bundle"} & set(path.relative_to(ROOT).parts)]


def copy_of_project(folder):
    for top in SOURCE:
        shutil.copytree(ROOT / top, folder / top, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("main.py", "pyproject.toml", "README.md", "CHANGELOG.md"):
        shutil.copy(ROOT / name, folder)
    return folder


def test_every_package_is_listed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]["packages"]
    found = {".".join(("gridworld_lab", *path.parent.relative_to(ROOT).parts)) for path in source_files("*.py")}
    assert set(listed) == found | {"gridworld_lab", "gridworld_lab.docs"}


def test_nothing_imports_model_or_gui_bare():
    """That would load a second copy of every class."""
    for path in [ROOT / "main.py", *source_files("*.py"), *(ROOT / "tests").rglob("*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) and not node.level else []
            assert not {name.split(".")[0] for name in names} & {"model", "gui", "main"}, path


def test_a_wheel_has_everything_and_works_beside_a_students_own_modules(tmp_path):
    project = copy_of_project(tmp_path / "project")
    built = run(
        "wheel", "--no-deps", "--no-build-isolation", "-w", tmp_path, project, program=[sys.executable, "-m", "pip"]
    )
    assert built.returncode == 0, built.stderr
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        shipped = set(wheel.namelist())
    assert {f"gridworld_lab/{path.relative_to(ROOT).as_posix()}" for path in source_files("*.*")} <= shipped
    assert "gridworld_lab/CHANGELOG.md" in shipped and not [name for name in shipped if "bundle" in name]

    (homework := tmp_path / "homework").mkdir()
    for name in ("model.py", "main.py", "gui.py"):
        (homework / name).write_text("raise SystemExit('the student\\'s own module was imported')")
    script = "import gridworld_lab.main as m, gridworld_lab.model as lab; print(lab.__file__); m.main(['list'])"
    ran = run("-c", script, program=[sys.executable], cwd=homework, PYTHONPATH=str(tmp_path / "site"))
    assert ran.stdout.startswith(str(tmp_path / "site")) and "frozen-lake-4x4" in ran.stdout


def test_a_missing_dependency_prints_the_install_line():
    ran = run(program=[sys.executable, "-S", ROOT / "main.py"])
    assert ran.returncode == 2 and "-m pip install" in ran.stderr and "Traceback" not in ran.stderr


@pytest.mark.parametrize("planted", ["import PySide6", "from .. import gui"])
def test_the_layer_contract_fails_on_a_planted_import(tmp_path, planted):
    project = copy_of_project(tmp_path / "gridworld_lab")
    (project / "model" / "planted.py").write_text(planted)
    script = "from importlinter.cli import lint_imports_command as lint; lint(['--no-cache'])"
    ran = run("-c", script, program=[sys.executable], cwd=project, PYTHONPATH=str(tmp_path))
    assert ran.returncode == 1 and "The model knows no window BROKEN" in ran.stdout
