"""handout, verify, and the parts of grade that need no class."""

import json
import re
import shutil
import subprocess
from pathlib import Path

from gpulab.classroom.course import find_task
from gpulab.classroom.process import Limits
from gpulab.classroom.sandbox import PROGRAM, Bubblewrap
from gpulab.classroom.toolchain import read_toolchain
from helpers import DATA, TASKS, CommandTest, require_tools, solution

GRADE = ("grade", "class", "--only", "differences")


def setUpModule():
    require_tools(sandbox=True)


class HandoutTest(CommandTest):
    def test_it_holds_no_solution_and_checks_by_itself(self):
        private = self.add_private_exercise()
        self.write("private/1-backwards/notes-on-the-answer.txt", "")
        self.gpulab("handout", "course", "--lessons", "01,3", "--exercises", private.parent)
        self.root = self.folder / "course"
        files = [file for file in self.root.rglob("*") if file.is_file()]
        self.assertEqual(
            [file for file in files if file.stem.startswith(("solution", "tier-", "wrong-", "notes-on"))], []
        )
        self.assertEqual(
            [file for file in files if b"if (i < n) output[i] = input[n - 1 - i]" in file.read_bytes()], []
        )

        del self.environment["GPULAB_WORK"]
        count = 1 + sum(task.lesson[:2] in ("01", "03") for task in TASKS)
        listing = self.gpulab("exercises")
        self.assertRegex(listing, f"reverse .* histogram .* 0 of {count} passed")
        self.write("course/work/backwards.cu", (private / "solution.cu").read_text())
        self.assertIn("backwards: passed", self.gpulab("check", "backwards"))
        # CMake refuses to configure if a source is missing.
        configure = ["cmake", "-S", self.root, "-B", self.root / "build", "-DGPULAB_CUDA=OFF", "-DGPULAB_SIM=ON"]
        configured = subprocess.run(configure, capture_output=True, text=True, check=False)
        self.assertEqual(configured.returncode, 0, configured.stderr)

    def test_its_links_hold_and_a_private_exercise_in_a_lesson_stays_out(self):
        self.gpulab("handout", "first", "--only", "smooth")
        self.root = self.folder / "first"
        self.add_private_exercise("first/01-vector-add/mine/1-backwards")
        self.gpulab("handout", "second")
        self.assertEqual(list(self.folder.glob("second/**/*backwards*")), [])
        for page in (self.folder / "second/README.md", self.folder / "second/01-vector-add/README.md"):
            links = re.findall(r"\]\(([^)#]+)", page.read_text())
            self.assertEqual([link for link in links if not (page.parent / link).exists()], [])

    def test_the_links_of_a_further_program_hold(self):
        self.gpulab("handout", "course", "--lessons", "03")
        page = self.folder / "course/03-reduction/scan/README.md"
        links = re.findall(r"\]\(([^)#]+)", page.read_text())
        self.assertEqual([link for link in links if not (page.parent / link).exists()], [])

    def test_it_carries_a_lessons_subfolders_and_the_reference(self):
        self.gpulab("handout", "first", "--only", "smooth")
        self.root = self.folder / "first"
        folders = ("checking", "input", "output", "expert", "cuda/expert")
        files = [*(f"01-vector-add/{folder}/part.hpp" for folder in folders), "docs/reference/part.md"]
        for file in files:
            self.write(f"first/{file}", "")
        self.gpulab("handout", "second")
        self.assertEqual([file for file in files if not (self.folder / "second" / file).exists()], [])

    def test_a_student_can_hand_in_by_git(self):
        self.gpulab("handout", "course", "--only", "differences")
        self.write("course/work/differences.cl", solution("differences"))
        git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-C", self.folder / "course")
        for words in (("init",), ("add", "."), ("commit", "-m", "Done"), ("clone", ".", "../class/ann")):
            subprocess.run([*git, *words], capture_output=True, check=True)
        for submissions in ("class", "class/ann"):
            self.gpulab("grade", submissions, "--only", "differences")
            self.assertIn('"ann",10,10,10,""', self.read("grades/marks.csv"))

    def test_it_never_overwrites(self):
        self.write("course/work/reverse.cu", "mine")
        self.assertIn("never overwrites", self.gpulab("handout", "course", code=2))
        self.assertEqual([file.name for file in self.folder.rglob("*.*")], ["reverse.cu"])

    def test_a_bad_choice_writes_nothing(self):
        self.assertIn("no lesson '07'", self.gpulab("handout", "course", "--lessons", "01,07", code=2))
        self.assertIn("holds no exercise", self.gpulab("handout", "course", "--exercises", "nowhere", code=2))
        self.assertEqual(list(self.folder.iterdir()), [])


class AuthorTest(CommandTest):
    VERIFY = ("verify", "--lessons", "none", "--exercises", "private")

    def edit(self, name, old, new):
        path = f"private/1-backwards/{name}"
        self.assertIn(old, self.read(path))
        self.write(path, self.read(path).replace(old, new))

    def test_verify_finds_each_kind_of_fault(self):
        folder = self.add_private_exercise()
        shutil.copy(folder / "solution.cu", folder / "starter.cu")
        self.edit("wrong-answers.txt", "[out-of-bounds]", "[no-barrier]")
        self.edit("solution.cu", "threads = 256", "threads = 8")
        said = self.gpulab(*self.VERIFY, code=1)
        for role in ("starter", "solution", "no-barrier"):
            self.assertIn(f"FAULT backwards, {role}", said)

    def test_a_broken_exercise_names_its_file_and_cause(self):
        for file, old, new, message in (
            ("exercise.py", "float_array(n)", "flots(n)", r"exercise.py:\d+: AttributeError"),
            (
                "exercise.py",
                "speed=",
                "targets=[__import__('classroom').AtMost('reqests', 1)], speed=",
                "no count 'req",
            ),
            ("exercise.py", "ADVICE =", "raise SystemExit\nADVICE =", "SystemExit"),
            ("exercise.py", "solution=", "least_lanes=None, solution=", "least_lanes and least_steps are numbers"),
            ("reference.cpp", "void", '#include "absent.h"\nvoid', "reference.cpp fails to compile"),
            ("exercise.py", "Tier(15, 1", "Tier(3, 1", "each further tier must allow more time"),
            ("exercise.py", '(n, "float")', '(n, "short")', "there is no type 'short'"),
            ("exercise.py", ": values}", ": [1.0, 2.0]}", "lists of output differ in length"),
            ("exercise.py", "right=5", "right=4.5", "in whole numbers"),
            ("exercise.py", 'Value("n", n)', "n", "must be an Input, an Output or a Value"),
            (
                "exercise.py",
                "random.float_array(n)",
                "Random(str(__import__('uuid').uuid4())).float_array(n)",
                "only from Random",
            ),
            ("exercise.py", 'Computed(n, "float")', "[-777777.0] * n", "expected to hold UNWRITTEN"),
            ("README.md", "Time:", "Takes:", "README.md: a brief needs"),
            ("wrong-answers.txt", "- if (i < n)", "- if (i < m)", "is in the solution 0 times"),
        ):
            self.add_private_exercise()
            self.edit(file, old, new)
            self.assertRegex(self.gpulab(*self.VERIFY, code=2), message)


class SandboxTest(CommandTest):
    def test_a_secret_among_the_systems_files_is_covered(self):
        (self.folder / PROGRAM).mkdir()
        folder, file = Path("/usr/include/CL"), Path("/usr/include/stdio.h")
        command = ["bash", "-c", f"test -e {folder}/cl.h && echo folder; test -s {file} && echo file"]
        for secrets, seen in (([], "folder\nfile\n"), ([folder, file, Path("/usr/not-yet-made")], "")):
            finished = Bubblewrap(read_toolchain(), secrets).run(command, self.folder / PROGRAM, Limits(10), {})
            self.assertEqual(finished.printed, seen)


class GradeTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("class/a/differences.cl", solution("differences", "if (i < n - 1)", ""))

    def test_gradescope(self):
        self.write("results/stdout", "")
        self.gpulab("grade", "class/a", "--only", "reverse,differences", "--gradescope", "-o", "results")
        results = json.loads(self.read("results/results.json"))
        tests = [(test["name"], test["score"], test["max_score"]) for test in results["tests"]]
        self.assertEqual((results["score"], tests), (5, [("reverse", 0, 10), ("differences", 5, 10)]))
        self.assertIn("[out-of-bounds]", results["tests"][1]["output"])

    def test_private_exercises(self):
        self.write("class/a/backwards.cu", (self.add_private_exercise() / "solution.cu").read_text())
        self.gpulab("grade", "class", "--lessons", "none", "--exercises", "private")
        self.assertIn('"a",10,10,10,""', self.read("grades/marks.csv"))

    def test_late_work_is_marked_and_the_old_table_is_kept(self):
        self.gpulab(*GRADE)
        edited = self.write("grades/marks.csv", self.read("grades/marks.csv") + "the teacher's note").read_text()
        commented = self.write("grades/feedback/a.txt", "see me").read_text()
        self.write("class/b/differences.cl", solution("differences"))
        self.assertIn("to mark: 2. Marked already: 1", self.gpulab(*GRADE))
        self.assertIn('"b",10,10,10,""', self.read("grades/marks.csv"))
        self.assertEqual(self.read("grades/marks.old-1.csv"), edited)
        self.assertEqual(self.read("grades/feedback/a.old-1.txt"), commented)
        self.assertIn("was graded with seed", self.gpulab(*GRADE, "--seed", "-1", code=2))

    def test_canvas_adds_a_last_column_for_late_work(self):
        for name in ("ann_12_345_differences.cl", "bo_LATE_13_346_differences-1.cl"):
            self.write(f"canvas/{name}", solution("differences"))
        self.gpulab("grade", "canvas", *GRADE[2:])
        header = '"student","total","out_of","differences","notes","late"'
        rows = [header, '"ann_12",10,10,10,"",""', '"bo_13",10,10,10,"","LATE"']
        self.assertEqual(self.read("grades/marks.csv").splitlines(), rows)

    def test_format_1_opens(self):
        shutil.copytree(DATA / "format-1", self.folder, dirs_exist_ok=True)
        said = self.gpulab("grade", "submissions", "--lessons", "none", "--exercises", "private")
        self.assertIn("Seed: 1. Different files to mark: 1. Marked already: 1", said)
        self.assertIn('"a",2,3,2,""', self.read("grades/marks.csv"))

    def test_a_released_mark_stands_although_our_exercise_has_changed(self):
        shutil.copytree(DATA / "format-1/grades", self.folder / "grades")
        # Release 1.0.0 gave this name to the mark of that file.
        next(self.folder.glob("grades/marks/*")).rename(
            self.folder / "grades/marks/reverse-bb0d246fd994dc827fd34c18a5e82214.json"
        )
        self.write("old/a/reverse.cu", "old work")
        self.assertIn("Marked already: 1", self.gpulab("grade", "old", "--only", "reverse"))
        self.assertEqual(self.totals(), {"a": 2})

    def test_it_does_not_overwrite_what_is_not_its_own(self):
        self.write("grades/marks.csv", "mine")
        self.assertIn("name another -o", self.gpulab(*GRADE, code=2))
        self.assertEqual(self.read("grades/marks.csv"), "mine")
        self.assertIn("among the submissions", self.gpulab(*GRADE, "-o", "class/grades", code=2))

    def test_with_no_sandbox_it_refuses_unless_told(self):
        self.pretend_program("bwrap", "echo no namespaces; exit 1")
        self.assertRegex(self.gpulab(*GRADE, code=3), "no namespaces.*--no-sandbox")
        self.assertFalse((self.folder / "grades").exists())
        self.assertIn("5 of 10", self.gpulab(*GRADE, "--no-sandbox"))

    def test_apparmors_cure_comes_first(self):
        self.pretend_program("bwrap", "echo bwrap: setting up uid map: Permission denied; exit 1")
        self.prelude = (
            "import gpulab.classroom.sandbox as s; s._APPARMOR_SETTING = s.Path('setting'); s.os.geteuid = lambda: 1"
        )
        self.write("setting", "1\n")
        said = self.gpulab(*GRADE, code=3)
        self.assertRegex(
            said, r'AppArmor.*/bin/bwrap" flags=\(unconfined\) \{ userns, \}.*apparmor_parser.*--no-sandbox$'
        )
        self.assertEqual(said.count("--no-sandbox"), 1)
        self.write("setting", "0\n")
        self.assertNotIn("AppArmor", self.gpulab(*GRADE, code=3))

    def test_work_that_comes_after_the_feedback_gets_other_inputs(self):
        for student, flags, seeds in (("b", (), 2), ("c", ("--seed", "7"), 1)):
            self.gpulab(*GRADE, "-o", student, *flags)
            self.write(f"class/{student}/differences.cl", solution("differences") + f"// {student}")
            self.gpulab(*GRADE, "-o", student)
            feedback = self.read(f"{student}/feedback/a.txt") + self.read(f"{student}/feedback/{student}.txt")
            self.assertEqual(len(set(re.findall(r"with seed (\d+)", feedback))), seeds)

    def test_a_missing_or_broken_tool_gives_no_marks(self):
        self.pretend_build_lacks("opencl_driver")
        self.assertIn("differences cannot be marked without Oclgrind", self.gpulab(*GRADE, code=3))
        self.pretend_build_lacks()
        self.pretend_program("oclgrind", "exit 1")
        self.assertIn(
            f"{find_task(TASKS, 'differences').folder} fail here", self.gpulab(*GRADE, "--no-sandbox", code=3)
        )
        self.assertFalse((self.folder / "grades/marks").exists())

    def test_a_handout_too_gives_no_marks_if_nothing_runs(self):
        self.gpulab("handout", "course", "--only", "differences")
        self.root = self.folder / "course"
        # It compiles, and never launches.
        self.pretend_program("oclgrind", "test ! -e input")
        self.assertIn("nothing was marked", self.gpulab(*GRADE, "--no-sandbox", code=3))
