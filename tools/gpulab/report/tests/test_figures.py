"""What the page shows of a record."""

import json
import re
import subprocess

from gpulab.project import BUILD
from made_up import DATA, ReportTest, figures, record, rows, run, sweep, warm_and_cold_sweep, widths


class MadeUpRecords(ReportTest):
    def test_each_crossover_is_given_warm_and_cold(self):
        page = self.draw(warm_and_cold_sweep())
        self.assertEqual(
            [row[2:] for row in rows(page)[:2]],
            [
                ["warm", "wins from size 2^14", "never wins, up to size 2^14"],
                ["cold", "wins from size 2^12", "wins from size 2^14"],
            ],
        )
        warm, cold = figures(page, "sweep")
        self.assertIn("CUDA wins from 2^14 without transfers (cold: 2^12)", warm)
        self.assertIn("CUDA wins from 2^14 with transfers (warm: not ahead)", cold)
        self.assertEqual(
            [rows(figure)[1][1] for figure in (warm, cold)], ["2.00 ms (cpu/openmp)", "8.00 ms (cpu/openmp)"]
        )
        for figure in (warm, cold):
            self.assertIn("with a warm cache wins from size 2^14; with a cold one it wins from size 2^12", figure)

    def test_warm_times_are_not_compared_with_cold_ones(self):
        first = record(command_line="reduction", label="one")
        for cache, compared in (("cold", 1), ("warm", 0)):
            second = record(command_line=f"reduction --cache {cache}", label="two")
            self.assertEqual(len(figures(self.draw(first, second), "machines")), compared)

    def test_a_sweep_that_is_only_cold_says_so(self):
        page = self.draw(sweep())
        self.assertEqual(
            rows(page)[:2],
            [
                ["reduction", "CUDA, Made-up GPU", "warm", "was not measured", "was not measured"],
                ["reduction", "CUDA, Made-up GPU", "cold", "wins from size 2^12", "wins from size 2^14"],
            ],
        )
        [figure] = figures(page, "sweep")
        self.assertIn("CUDA wins from 2^14 with transfers", figure)
        self.assertEqual(
            rows(figure)[1], ["2^12", "8.00 ms (cpu/openmp)", "4.00 ms (cuda/tuned)", "12.0 ms (cuda/tuned)"]
        )
        self.assertNotIn("No GPU ran", page)

    def test_expert_and_library_steps_are_set_apart(self):
        runs = [run(f"cuda/{name}", 2, tier=tier) for name, tier in (("a", "core"), ("b", "expert"), ("c", "library"))]
        [ladder] = figures(self.draw(record(runs)), "ladder")
        named = [(row[0], row[-1]) for row in rows(ladder)]
        self.assertEqual(named, [("cuda/a", ""), ("cuda/b *", "expert"), ("cuda/c †", "library")])
        self.assertRegex(ladder, r"(?s)<svg.*cuda/b \*.*</svg>")
        self.assertIn("† marks a library", ladder)
        self.assertNotIn("marks an expert", self.draw(record()))
        done = self.command(self.save("bad.json", record([run("cuda/a", 2, tier="gold")])))
        self.assertEqual((done.returncode, "runs[0].tier is not core or" in done.stderr), (2, True))

    def test_each_figure_has_its_numbers(self):
        page = self.draw(record(), widths())
        [ladder] = figures(page, "ladder")  # the second record's would say nothing new
        self.assertEqual(rows(ladder)[3][:6], ["cuda/tuned", "2.00 ms", "1.80 ms", "2.40 ms", "62.0 ms", "50.0%"])
        self.assertEqual(
            rows(figures(page, "transfers")[0])[1], ["cuda/tuned", "30.0 ms", "2.00 ms", "30.0 ms", "62.0 ms"]
        )
        self.assertEqual(rows(figures(page, "roofline-cuda")[0])[1], ["cuda/tuned", "0.500", "250", "50.0%"])
        self.assertEqual(rows(figures(page, "threads")[0]), [["cpu/openmp", "400 ms", "200 ms", "100 ms"]])
        self.assertEqual(rows(figures(page, "block-size")[0]), [["cuda/tuned", "8.00 ms", "2.00 ms"]])

    def test_steps_that_state_their_intensity_stand_apart_on_the_roofline(self):
        steps = [run(f"cuda/step-{x}", 2, result={"operations_per_byte": x}) for x in (4, 32)]
        [roofline] = figures(self.draw(record([*steps, run("cuda/library", 2)])), "roofline-cuda")
        self.assertEqual([row[:2] for row in rows(roofline)], [["cuda/step-4", "4.00"], ["cuda/step-32", "32.0"]])

    def test_bars_end_at_their_times(self):
        [ladder] = figures(self.draw(record([run("cuda/a", 1), run("cuda/b", 10), run("cuda/c", 1000)])), "ladder")
        boxes = [[float(x) for x in re.findall(r"([\d.]+),", box)] for box in re.findall(r'points="([^"]*)"', ladder)]
        a, b, c = (max(box) for box in boxes[-3:])
        self.assertAlmostEqual((c - a) / (b - a), 3, delta=0.01)

    def test_a_wrong_variant_is_named_and_has_no_bar(self):
        wrong = run("cuda/cheat", 0.001, status="wrong", reason="c[7] is 2, expected 3")
        page = self.draw(record([run("cpu/serial", 400), wrong]))
        self.assertIn("cuda/cheat was wrong on Made-up GPU: c[7] is 2, expected 3", page)
        self.assertNotIn("cheat", "".join(figures(page, "ladder")))

    def test_machines_compare_only_on_the_same_problem(self):
        other = record([run("cuda/tuned", 5, 30)], gpu="Other GPU")
        larger = record([run("cuda/tuned", 7, 30, size=9999)], gpu="Third GPU")
        page = self.draw(record(), other, larger)
        self.assertEqual(len(figures(page, "ladder")), 3)
        [compared] = figures(page, "machines")
        self.assertEqual([row[2] for row in rows(compared)], ["100 ms", "2.00 ms", "5.00 ms"])

    def test_another_input_of_the_same_shape_is_another_problem(self):
        first, second = (record(label=seed, command_line=f"reduction --seed {seed} --json a") for seed in "12")
        self.assertFalse(figures(self.draw(first, second), "machines"))
        self.assertTrue(figures(self.draw(first, second | {"command_line": "reduction --seed=1"}), "machines"))

    def test_a_size_that_was_cut_short_is_not_compared(self):
        cut_short = sweep() | {"label": "cut short"}
        del cut_short["sweep"]["best"][-4:]
        self.assertIn("on size 4096", figures(self.draw(sweep(), cut_short), "machines")[0])

    def test_a_sweep_is_named_with_the_flags_that_bear_on_it(self):
        flags = ("-k 2 --variant cpu/a,cuda/b", "-k 64")
        page = self.draw(*(sweep() | {"command_line": f"reduction --sweep {one} --json -"} for one in flags))
        self.assertEqual(
            [row[:2] for row in rows(page)[:4:2]], [[f"reduction {one}", "CUDA, Made-up GPU"] for one in flags]
        )

    def test_a_class_with_identical_machines_stays_apart(self):
        for name in ("class/ada/records/ladder.json", "class/bo/records/ladder.json"):
            (self.folder / name).parent.mkdir(parents=True)
            self.save(name, record())
        self.save("class/ada/records/sweep.json", sweep())
        names = {row[0] for row in rows(figures(self.draw("class"), "machines")[0])}
        self.assertEqual(names, {"ada: Made-up GPU", "bo: Made-up GPU"})
        page = self.draw(self.save("cy.json", record()), self.save("di.json", record()))
        self.assertEqual({row[0][:2] for row in rows(figures(page, "machines")[0])}, {"cy", "di"})

    def test_records_with_little_in_them_still_give_a_page(self):
        untimed = {key: value for key, value in run("cpu/serial", 1).items() if not key.endswith("_ms")}
        instant = run("cpu/serial", 1) | {"compute_ms": {"median": 0, "min": 0, "max": 0}}
        self.assertIn("no time and no count", self.draw(record([]), record([untimed])))
        self.assertEqual(len(figures(self.draw(record([instant], machine={})), "ladder")), 1)


class RealRecords(ReportTest):
    def measure(self, program, *flags):
        path = self.folder / f"{program}.json"
        subprocess.run([BUILD / "bin" / program, *flags, "--json", path], capture_output=True, check=True)
        return path.name

    def test_a_record_of_the_first_release_opens(self):
        page = self.draw(str(DATA / "version-1.json"))
        self.assertTrue(figures(page, "ladder") and figures(page, "counts") and figures(page, "roofline-opencl"))

    def test_the_clusters_are_those_of_the_points(self):
        self.save("points.csv", "5000,7\n5001,7\n5009,12\n5010,12\n")
        points = ("--input", self.folder / "points.csv", "--record-points")
        name = self.measure("kmeans", *points, "-k", "2", "--variant", "cpu/serial")
        picture = json.loads((self.folder / name).read_text())["picture"]
        self.assertEqual((picture["x"][:4], picture["y"][:4]), ([0, 100, 900, 1000], [0, 0, 500, 500]))
        self.assertEqual([picture["x"][4 + label] for label in picture["labels"]], [50, 50, 950, 950])
        self.assertEqual(rows(figures(self.draw(name), "clusters")[0]), [["0", "2"], ["1", "2"]])

    def test_the_frontier_of_a_grid_swells_and_shrinks(self):
        name = self.measure("bfs", "--generate", "grid:3", "--variant", "cpu/serial")
        self.assertEqual([row[1] for row in rows(figures(self.draw(name), "frontier")[0])], ["1", "2", "3", "2", "1"])

    def test_a_deep_search_keeps_its_widest_level(self):
        name = self.measure("bfs", "--generate", "grid:300", "--variant", "cpu/serial", "--no-timing")
        levels = rows(figures(self.draw(name), "frontier")[0])
        self.assertLessEqual(len(levels), 256)
        self.assertIn(["299", "300"], [row[:2] for row in levels])

    def test_a_sweep_is_drawn_with_each_devices_copies(self):
        name = self.measure("matrix-add", "--sweep", "--size", "256", "--repeat", "1", "--sweep-time", "86400")
        page = self.draw(name)
        self.assertEqual(rows(figures(page, "sweep")[0])[-1][0], "256")
        on_devices = [one for one in json.loads((self.folder / name).read_text())["runs"] if one["backend"] != "cpu"]
        timed = [one for one in on_devices if one["status"] == "ok" and one["backend"] != "sim"]
        self.assertTrue(all(one["copy_in_ms"]["median"] > 0 for one in timed))
        self.assertEqual(len(figures(page, "transfers")), 1 if timed else 0)
