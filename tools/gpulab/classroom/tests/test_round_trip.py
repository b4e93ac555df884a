"""grade --roster: from a site's exported gradebook to the file that it imports."""

import csv
import io
import os
import re

from gpulab.classroom.gradebook import Mark
from gpulab.classroom.reports import Result
from gpulab.classroom.round_trip import RosterOptions, RoundTrip
from gpulab.classroom.sheets import number_in
from gpulab.classroom.submissions import Submission
from gpulab.errors import InputError
from helpers import DATA, CommandTest, require_tools, solution

CANVAS, WORKSHEET, MOODLE, BLACKBOARD = (
    (DATA / f"exports/{name}.csv").read_text(encoding="utf-8")
    for name in ("canvas", "moodle-worksheet", "moodle-gradebook", "blackboard")
)
LAB = "Lab 1, threads"
SAME_FILE = object()
FAULT = None


def saved_by_a_german_excel(export):
    text = io.StringIO()
    rows = [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in csv.reader(export.splitlines())]
    csv.writer(text, delimiter=";").writerows([*rows, [""] * len(rows[0])])
    return text.getvalue().encode("utf-8-sig")


class RoundTripTest(CommandTest):
    exports = 0

    def trip(self, export, site, totals, column=None, out_of=None, overwrites=False, gives_zeros=True):
        """`totals` are out of 10. Returns the lines to import, and keeps what the teacher is told."""
        if export is not SAME_FILE:
            self.exports += 1
            os.utime(self.write("export.csv", export), (self.exports, self.exports))
        options = RosterOptions(self.folder / "export.csv", column, out_of, overwrites, gives_zeros)
        results = [
            Result(Submission(student, site=site), {"x": Mark({"right": total or 0}, [], "")}, ["y"] * (total is FAULT))
            for student, total in totals.items()
        ]
        self.said = "\n".join(RoundTrip(options, [one.submission for one in results], 10).write(self.folder, results))
        return (self.folder / "import.csv").read_text(encoding="utf-8").splitlines()

    def canvas(self, totals, export=CANVAS, **options):
        """Returns the mark for each ID."""
        lines = self.trip(export, "Canvas", totals, LAB, **options)
        return {row[1]: row[-1] for row in csv.reader(lines[2:])}

    def assert_refused(self, message, *arguments, **options):
        with self.assertRaisesRegex(InputError, message):
            self.trip(*arguments, **options)


class CanvasTest(RoundTripTest):
    def test_only_the_one_column_goes_back(self):
        expected = [
            'Student,ID,SIS User ID,SIS Login ID,Section,"Lab 1, threads (55)"',
            "    Points Possible,,,,,10",
            '"Lee, Ann",12,s012,alee,A,0',
            '"Lee, Ann",13,s013,alee2,A,8',
            '"Müller, Bo",14,s014,bo,A,10',
        ]
        for export in (CANVAS, saved_by_a_german_excel(CANVAS), f"sep=,\nAutumn term\n\n{CANVAS}".replace("\n", "\r")):
            totals = {"leeann_13": 8, "müllerbo_14": 10, "gonegil_99": 3}
            self.assertEqual(self.trip(export, "Canvas", totals, "55"), expected)
            self.assertIn("handed in nothing: Lee, Ann (12)\n", self.said)
            self.assertIn("takes no mark for them: Diaz, Cy (15) has EX", self.said)
            self.assertRegex(self.said, r"but have a mark on the site: Okafor, Di \(16\) has 7.50")
            self.assertIn("only in marks.csv: gonegil_99", self.said)

    def test_a_mark_on_the_site_is_replaced_only_when_asked(self):
        totals = {"diazcy_15": 9, "okafordi_16": 6}
        self.assertEqual(self.canvas(totals, gives_zeros=False), {})
        self.assertIn("(16) has 7.50, ours is 6", self.said)
        self.assertEqual(self.canvas(totals, gives_zeros=False, overwrites=True), {"16": "6"})
        self.assertIn("in place of the site's: Okafor, Di (16) has 7.50, ours is 6", self.said)
        self.assertEqual(self.canvas({"leeann_12": 1}, overwrites=True), {"12": "1", "13": "0", "14": "0"})

    def test_late_work_replaces_our_own_zero_but_not_a_teachers(self):
        self.assertEqual(self.canvas({"leeann_12": 5}), {"12": "5", "13": "0", "14": "0"})
        later = CANVAS.replace("4.50,,", "4.50,0.00,").replace("3.00,,", "3.00,0.00,")
        totals = {"leeann_12": 5, "leeann_13": 8}
        for export in (later, SAME_FILE):
            self.assertEqual(self.canvas(totals, export), {"13": "8", "14": "0"})
        # After that import, the teacher has put the 0 back.
        self.assertEqual(self.canvas(totals, later), {"14": "0"})
        self.assertIn("has 0.00, ours is 8", self.said)

    def test_a_fault_of_the_machine_is_no_zero(self):
        self.assertEqual(self.canvas({"leeann_12": FAULT, "leeann_13": 0}), {"13": "0", "14": "0"})
        self.assertIn("fault of this machine: Lee, Ann (12)", self.said)

    def test_marks_are_scaled_only_when_asked(self):
        export, totals = CANVAS.replace("10.00", "25.00"), {"leeann_12": 7}
        self.assert_refused("out of 25 .* have 10 points.*--out-of 25", export, "Canvas", totals, LAB)
        self.assert_refused("out of 25 in the roster, and not", export, "Canvas", totals, LAB, out_of=100)
        self.assertEqual(self.canvas(totals, export, out_of=25)["12"], "17.5")

    def test_the_column_is_never_guessed(self):
        for column, message in ((None, "which column"), ("Lab", "no column 'Lab'"), ("Final Score", "no column")):
            self.assert_refused(f"{message}.*\n  Quiz\n  {LAB}$", CANVAS, "Canvas", {"leeann_12": 7}, column)
        twice = CANVAS.replace("Quiz (54)", f'"{LAB} (54)"')
        self.assert_refused(r"\(54\)\n.*\(55\)", twice, "Canvas", {"leeann_12": 7}, LAB)

    def test_folders_match_any_id_and_a_stray_one_holds_back_the_zeros(self):
        lines = self.trip(CANVAS, "", {"ALEE": 4, "s013": 5, "b0": 6}, LAB)
        self.assertEqual(lines[2:], ['"Lee, Ann",12,s012,alee,A,4', '"Lee, Ann",13,s013,alee2,A,5'])
        self.assertIn("may be theirs; rename it, or move it out: Müller, Bo (14)", self.said)

    def test_what_cannot_be_matched_is_refused(self):
        for site, students, message in (
            ("Canvas", ["anon_aB3xZ"], "none of the submissions"),
            ("Canvas", ["team1_12"], "number of Lee, Ann.*group"),
            ("Moodle", ["Ann Lee_12"], "from Moodle, but the roster is from Canvas"),
            ("", ["alee", "s012"], "both alee and s012 fit line 4"),
        ):
            self.assert_refused(message, CANVAS, site, dict.fromkeys(students, 1), LAB)

    def test_a_damaged_export_is_refused(self):
        for export, message in (
            (CANVAS[:-22], "export.csv:8: this row has 7 cells"),
            (CANVAS.replace(",13,", ",12,"), "export.csv:5: 12 is also on line 4"),
            (CANVAS.replace(",13,", ",1.2E+16,"), "export.csv:5: '1.2E.16' is no ID"),
            (CANVAS.replace("Student,ID", "ID,Student"), "starts with Student and ID"),
            (CANVAS.replace("Section", "Group"), "one column 'Section'"),
            (CANVAS.replace('Di",', "Di,"), "export.csv:8: this row is damaged"),
            (CANVAS.encode("cp1252"), "export.csv:6: this is not UTF-8"),
            (b"PK\3\4", "a workbook"),
            ("", "lists no student"),
        ):
            self.assert_refused(message, export, "Canvas", {"leeann_12": 1}, LAB)

    def test_a_formula_stays_text(self):
        export = CANVAS.replace('"Müller, Bo"', "=cmd|' /C calc'!A0").replace("s014", "@SUM(A1)")
        self.assertEqual(
            self.trip(export, "Canvas", {"leeann_12": 1}, LAB)[-1], "'=cmd|' /C calc'!A0,14,'@SUM(A1),bo,A,0"
        )


class MoodleTest(RoundTripTest):
    def test_the_worksheet(self):
        expected = [
            "Identifier,Full name,Grade,Maximum grade,Last modified (grade)",
            "Participant 101,Ann Lee,8,10.00,-",
            "Participant 102,Ann Lee,0,10.00,-",
        ]
        for student in ("Ann Lee_101", "Participant_101"):
            self.assertEqual(self.trip(WORKSHEET, "Moodle", {student: 8}), expected)
            self.assertIn("more time: Bo Müller (103); Di Okafor (105)", self.said)
            self.assertIn("no mark for them: Cy Diaz (104)", self.said)
        self.assert_refused("group", WORKSHEET, "Moodle", {"Team B_102": 8})
        self.assert_refused("on a scale", WORKSHEET.replace("Maximum grade", "Scale"), "Moodle", {"Ann Lee_101": 8})

    def test_the_gradebook(self):
        totals = {"Mu\u0308ller Bo_103": 8, "Di OHara_105": 6}
        self.assert_refused("does not say what Lab 1 is out of", MOODLE, "Moodle", totals)
        expected = [
            "First name,Last name,ID number,Email address,Assignment: Lab 1 (Real),Last downloaded from this course",
            "Ann,Lee,s012,alee@example.org,0,1767600000",
            "Bo,Müller,,bo@example.org,80,1767600000",
        ]
        for export in (MOODLE, saved_by_a_german_excel(MOODLE)):
            self.assertEqual(self.trip(export, "Moodle", totals, out_of=100), expected)
            self.assertRegex(self.said, r"\(s016\) has 75.00, ours is 60")

    def test_namesakes_need_the_worksheet(self):
        export = MOODLE.replace("Bo,Müller", "Ann,Lee")
        self.assert_refused("fits lines 2 and 3.*worksheet", export, "Moodle", {"Ann Lee_101": 8}, out_of=10)


class BlackboardTest(RoundTripTest):
    def test_with_commas_or_with_tabs(self):
        expected = [
            '\ufeff"Last Name","First Name","Username","Lab 1 [Total Pts: 10 Score] |301"',
            '"Lee","Ann","alee","8"',
            '"Müller","Bo","bo","0"',
        ]
        for export in (BLACKBOARD, BLACKBOARD.replace('","', '"\t"').encode("utf-16")):
            self.assertEqual(self.trip(export, "Blackboard", {"alee": 8}), expected)
            self.assertIn("not in this download, or has given them more time: Cy Diaz (cy)", self.said)

    def test_what_would_be_misread_is_refused(self):
        percent, shortened = BLACKBOARD.replace("10 Score] |301", "10 Percentage] |301"), BLACKBOARD.replace("007", "7")
        self.assert_refused("shown as Percentage", percent, "Blackboard", {"alee": 8})
        self.assert_refused("line 5 .* leading zeros", shortened, "Blackboard", {"alee": 8, "007": 1})


class PlainListTest(RoundTripTest):
    def test_with_no_header(self):
        lines = self.trip("sep=,\nann\n\nbo\ncy\n-2+3\n", "", {"Ann": 8, "cy": FAULT, "gil": 1})
        self.assertEqual(lines, ["student,total", "ann,8", "bo,0", "cy,", "'-2+3,0"])

    def test_only_a_column_of_ids_is_matched(self):
        lines = self.trip("Name;Room;ID\nAnn Lee;13;12\nBo Ng;12;13\n", "Canvas", {"leeann_12": 8}, "Lab 1", 5)
        self.assertEqual(lines, ["Name,Room,ID,Lab 1", "Ann Lee,13,12,4", "Bo Ng,12,13,0"])

    def test_numbers(self):
        cells = ("7", "7,5", "7.50", "1,000.00", "1.000,00", "1 000,5", "8.333", "0,125", "1,000", "EX", "nan", "")
        self.assertEqual(list(map(number_in, cells)), [7, 7.5, 7.5, 1000, 1000, 1000.5, 8.333, 0.125, *[None] * 4])


class CommandLineTest(CommandTest):
    GRADE = ("grade", "class", "--only", "differences", "--roster", "export.csv")

    def setUp(self):
        super().setUp()
        self.write("export.csv", CANVAS)
        self.write("class/leeann_LATE_13_345_differences.cl", solution("differences"))

    def test_a_class(self):
        require_tools(sandbox=True)
        said = self.gpulab(*self.GRADE, "--column", "quiz", "--out-of", "5", "--overwrite")
        self.assertIn("has the marks of 2 of the 5", said)
        rows = csv.reader((self.folder / "grades/import.csv").read_text(encoding="utf-8").splitlines())
        self.assertEqual(
            [(row[1], row[-1]) for row in rows], [("ID", "Quiz (54)"), ("", "5"), ("13", "5"), ("14", "0")]
        )

    def test_a_bad_roster_is_refused_before_any_marking(self):
        self.assertIn("which column", self.gpulab(*self.GRADE, code=2))
        self.assertIn("invalid points value", self.gpulab(*self.GRADE, "--out-of", "nan", code=2))
        self.assertIn("go with --roster", self.gpulab(*self.GRADE[:4], "--column", LAB, code=2))
        self.assertFalse((self.folder / "grades").exists())
