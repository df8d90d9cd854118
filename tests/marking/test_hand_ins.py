"""A class's files: loose, in folders and in zips."""

import io
import json
import subprocess
import zipfile

import numpy as np
import pytest
from gridworld_lab.model import check, make

from ..support.processes import MAIN
from ..support.students import written
from .answers import RIGHT, marked


def test_many_files_give_one_csv_and_an_unreadable_one_stops_nothing(command, tmp_path):
    (tmp_path / "a.csv").write_text(RIGHT["csv"])
    (tmp_path / "b.csv").write_text("1,2\n3,4")
    np.save(tmp_path / "c.npy", np.array([{"a": 1}], object), allow_pickle=True)
    (tmp_path / "d.json").write_text(json.dumps([[0.5] * 4] * 3))
    files = [tmp_path / name for name in ("a.csv", "b.csv", "c.npy", "missing.csv", "d.json")]
    ran = command("check", "four-by-three-3rd", *files, "-o", tmp_path / "marks.csv")
    rows = (tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()
    assert ran.status == 1 and [row.split(",")[2] for row in rows[1:]] == ["right", *["unreadable"] * 3, "wrong"]
    assert "needs 3 × 4" in rows[2] and "Python objects" in rows[3]
    assert [command("check", "four-by-three-3rd", file).status for file in files] == [0, 2, 2, 2, 1]


WRONG = RIGHT["csv"].replace("0.655", "0.955")


def zipped(files):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)

    return written(write)


def verdicts(command, *arguments):
    ran = command("check", "four-by-three-3rd", *arguments, "--json")
    return [(mark["student"], mark["verdict"]) for mark in ran.json["marks"]]


MOODLE = {
    "Student A_101_assignsubmission_file/values.csv": RIGHT["csv"],
    "Student A_101_assignsubmission_file/solve.py": "print(1)",
    "Student A_102_assignsubmission_file_/values.csv": WRONG,
    "Student B_103_assignsubmission_file_values.csv": RIGHT["csv"],
    "Student C_104_assignsubmission_file/report.pdf": "%PDF",
    "Student D_105_assignsubmission_onlinetext/onlinetext.html": "<p>" + RIGHT["csv"].replace("\n", "<br>") + "</p>",
    "Étudiant É_106_assignsubmission_file/hw.zip": zipped({"hw/values.csv": WRONG, "__MACOSX/hw/._values.csv": "x"}),
    ".DS_Store": "x",
}


def test_a_moodle_export_as_a_zip_and_as_a_folder(command, tmp_path):
    (tmp_path / "class.zip").write_bytes(zipped(MOODLE))
    zipfile.ZipFile(tmp_path / "class.zip").extractall(tmp_path / "class")
    expected = {
        ("Student A (101)", "right"),
        ("Student A (102)", "wrong"),
        ("Student B (103)", "right"),
        ("Student C (104)", "unreadable"),
        ("Student D (105)", "right"),
        ("Étudiant É (106)", "wrong"),
    }
    for source in ("class.zip", "class"):
        assert sorted(verdicts(command, tmp_path / source)) == sorted(expected)
    lines = command("check", "four-by-three-3rd", tmp_path / "class.zip").out.splitlines()
    assert lines[0].startswith("student") and lines[1].split()[:6] == [
        "Student",
        "A",
        "(101)",
        "values.csv",
        "values",
        "right",
    ]


def test_a_canvas_export_and_folders_by_name(command, tmp_path):
    canvas = {
        "studenta_340934_208490284_values.csv": RIGHT["csv"],
        "studentb_LATE_334244_394803489_values-1.csv": WRONG,
    }
    (tmp_path / "submissions.zip").write_bytes(zipped(canvas))
    assert verdicts(command, tmp_path / "submissions.zip") == [
        ("studenta (340934)", "right"),
        ("studentb (334244)", "wrong"),
    ]
    zipfile.ZipFile(io.BytesIO(zipped({"hw/a/values.csv": RIGHT["csv"], "hw/b/values.csv": WRONG}))).extractall(
        tmp_path / "all"
    )
    assert (
        verdicts(command, tmp_path / "all")
        == verdicts(command, tmp_path / "all/hw/*/values.csv")
        == [("a", "right"), ("b", "wrong")]
    )


def test_marks_may_be_written_into_the_folder_again_but_never_over_an_answer(command, tmp_path):
    (tmp_path / "=a.csv").write_text(RIGHT["csv"])
    for _ in range(2):
        assert command("check", "four-by-three-3rd", tmp_path, "-o", tmp_path / "marks.csv").status == 0
    assert command("check", "four-by-three-3rd", tmp_path, "-o", tmp_path / "=a.csv").status == 2
    assert (tmp_path / "=a.csv").read_text() == RIGHT["csv"]


def test_a_zip_that_expands_too_far_is_refused_and_one_inside_stops_only_its_student(command, tmp_path):
    def write(file):
        with (
            zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open("v.csv", "w") as member,
        ):
            for _ in range(513):
                member.write(bytes(2**20))

    bomb = written(write)
    (tmp_path / "bomb.zip").write_bytes(bomb)
    ran = command("check", "pond", tmp_path / "bomb.zip")
    assert ran.status == 2 and "limit of 512 MB" in ran.err
    assert marked(tmp_path, bomb).verdict == "unreadable"
    (tmp_path / "class.zip").write_bytes(zipped({"a/hw.zip": bomb, "b/v.csv": RIGHT["csv"], "c/hw.zip": "broken"}))
    assert verdicts(command, tmp_path / "class.zip") == [("a", "unreadable"), ("b", "right"), ("c", "unreadable")]


def test_exit_status_1_survives_a_closed_pipe(tmp_path):
    (tmp_path / "a.csv").write_text(WRONG)
    with subprocess.Popen(
        [*MAIN, "check", "four-by-three-3rd", tmp_path / "a.csv"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.close()
        assert process.stderr.read() == b"" and process.wait() == 1


def test_marking_can_be_cancelled_while_a_large_file_is_read(tmp_path):
    field, calls = make(["." * 400] * 399 + ["G" * 400]), []
    np.savetxt(tmp_path / "v.txt", np.zeros(160_000))

    def cancel_while_reading(share):
        calls.append(share)
        if share > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        check(field, tmp_path / "v.txt", progress=cancel_while_reading)
    assert calls[-1] < 0.5  # judging begins at a half
