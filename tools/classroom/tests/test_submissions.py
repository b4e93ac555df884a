"""Folders and zip files, as course sites and students make them."""

import io
import zipfile

from classroom.errors import InputError
from classroom.submissions import MOST_SOURCE_BYTES, read_submissions
from helpers import TASKS, CommandTest, starter


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


class SubmissionsTest(CommandTest):
    def read_class(self, name="class", is_single=False):
        submissions, self.strays = read_submissions(self.folder / name, TASKS, is_single)
        self.notes = {one.student: " ".join(one.notes) for one in submissions if one.notes}
        return {one.student: one.sources for one in submissions}

    def test_folders_and_zips_at_any_depth(self):
        self.write("class/a/Reverse.CU", "a")
        self.write("class/a/exercise.py", "theirs")
        self.write("class/b.zip", zipped({"course/work/reverse.cu": "b", "__MACOSX/work/reverse.cu": "junk"}))
        self.write("class/c_12_file/work.zip", zipped({"work\\reverse.cu": "c"}))
        self.write("class/index.html", "")
        expected = {"a": {"reverse": b"a"}, "b": {"reverse": b"b"}, "c_12_file": {"reverse": b"c"}}
        self.assertEqual(self.read_class(), expected)
        self.assertEqual((self.notes, self.strays), ({}, ["index.html"]))

    def test_a_whole_class_in_one_zip(self):
        self.write("all.zip", zipped({"a/reverse.cu": "a", "b.zip": zipped({"reverse.cu": "b"})}))
        self.assertEqual(self.read_class("all.zip"), {"a": {"reverse": b"a"}, "b": {"reverse": b"b"}})

    def test_a_class_zipped_with_its_folder_is_not_one_student(self):
        self.write("all.zip", zipped({"week1/a/reverse.cu": "a", "week1/b/reverse.cu": "b"}))
        self.assertEqual(self.read_class("all.zip"), {"a": {"reverse": b"a"}, "b": {"reverse": b"b"}})

    def test_one_students_files_are_one_submission(self):
        self.write("class/work/reverse.cu", "a")
        self.write("class/docs/notes.txt", "")
        self.assertEqual(self.read_class(), {"class": {"reverse": b"a"}})
        self.write("class/more/smooth.cu", "b")
        self.assertEqual(self.read_class(is_single=True), {"class": {"reverse": b"a", "smooth": b"b"}})

    def test_of_several_copies_it_says_which_was_marked(self):
        self.write("class/a/old/reverse.cu", "old")
        self.write("class/a/work/reverse.cu", "new")
        self.write("class/b/reverse.cu", "mine")
        self.write("class/b/work/reverse.cu", starter("reverse"))
        self.assertEqual(self.read_class(), {"a": {"reverse": b"new"}, "b": {"reverse": b"mine"}})
        self.assertEqual(self.notes, {"a": "a/work/reverse.cu was marked, and not a/old/reverse.cu"})

    def test_what_cannot_be_taken_is_noted(self):
        self.write("class/cut.zip", zipped({"reverse.cu": "x"})[:-9])
        self.write("class/huge.zip", zipped({"reverse.cu": " " * (MOST_SOURCE_BYTES + 1)}))
        self.write("class/misnamed/reverse (1).cu", "x")
        (self.folder / "class/empty").mkdir()
        (self.folder / "class/link").mkdir()
        (self.folder / "class/link/reverse.cu").symlink_to(TASKS[0].solution)
        self.assertFalse(any(self.read_class().values()))
        causes = {"cut": "not a zip", "huge": "over 1 MB", "misnamed": "must be reverse.cu", "empty": "no exercise"}
        for student, cause in {**causes, "link": "it is a link"}.items():
            self.assertIn(cause, self.notes[student])

    def test_a_folder_and_a_zip_of_one_name_stay_apart(self):
        self.write("class/a/reverse.cu", "folder")
        self.write("class/a.zip", zipped({"reverse.cu": "zip"}))
        self.assertEqual(self.read_class(), {"a": {"reverse": b"folder"}, "a.zip": {"reverse": b"zip"}})

    def test_no_class_is_an_error(self):
        self.assertRaisesRegex(InputError, "not there", self.read_class)
        self.write("class/notes.txt", "")
        self.assertRaisesRegex(InputError, "no folder or zip file of a student", self.read_class)
