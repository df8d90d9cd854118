"""What docs/architecture.md says of the code."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import grimp
from gridworld_lab.model.export import formats

ROOT = Path(__file__).parents[1]


def source_files(folder):
    return sorted((ROOT / folder).rglob("*.py"))


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    graph = grimp.build_graph("gridworld_lab.gui", "gridworld_lab.model", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 200


def test_only_the_tab_bar_tells_the_stage_what_to_show():
    uses = {path.name: set(re.findall(r"stage\.(\w+)", path.read_text("utf-8"))) for path in source_files("gui/tabs")}
    assert [name for name, used in uses.items() if used - {"changed"}] == ["tab_bar.py"]


def test_few_files_ask_what_kind_of_world_they_have():
    question = re.compile(r"isinstance\([^)]*World\b")
    files = [*source_files("gui"), *source_files("model")]
    assert len([path for path in files if question.search(path.read_text("utf-8"))]) <= 14


def test_a_new_export_is_one_line_of_the_table(command, tmp_path, monkeypatch):
    export = formats.Export("name", "Name…", {".txt": "Text"}, lambda subject, _: subject.world.size_text.encode())
    monkeypatch.setattr(formats, "EXPORTS", [*formats.EXPORTS, [export]])
    assert command("export", "frozen-lake-4x4", "-o", tmp_path / "size.txt").status == 0
    assert (tmp_path / "size.txt").read_text("utf-8") == "4 × 4"
