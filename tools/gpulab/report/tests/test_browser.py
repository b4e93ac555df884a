"""The page as a browser sees it."""

import re
import unittest
import xml.etree.ElementTree as ET

from gpulab.browser import CHROMIUM, Browser
from gpulab.project import ROOT
from made_up import DATA, ReportTest, figures, record, sweep, warm_and_cold_sweep, widths

CLASHES = """[...document.querySelectorAll("svg")].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  const words = [...svg.querySelectorAll("text")].filter(text => text.textContent.trim());
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
  return words.filter(word => {
    const box = word.getBoundingClientRect();
    return box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom ||
           words.some(other => other !== word && meet(box, other.getBoundingClientRect()));
  }).map(word => `${svg.ariaLabel}: ${word.textContent.trim()}`);
}).join("; ")"""


@unittest.skipUnless(CHROMIUM, "no Chromium")
class InChromium(ReportTest):
    def setUp(self):
        super().setUp()
        self.browser = Browser(self.folder / "profile")
        self.addCleanup(self.browser.close)

    def test_it_loads_alone_and_fits_wide_and_narrow(self):
        real = str(DATA / "version-1.json")
        self.draw(
            record(), warm_and_cold_sweep(), widths(), record(label="<img src=x onerror=alert(1)>" + "m" * 99), real
        )
        for width in (1920, 360):
            self.browser.open(self.page, width)
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
            self.assertGreater(self.browser.evaluate("document.querySelectorAll('figure svg').length"), 10)
            self.assertEqual(self.browser.complaints(), [])
            self.assertEqual(self.browser.requests(), [self.page.as_uri()])

    def test_no_words_in_a_plot_overlap_or_are_cut_off(self):
        real = str(DATA / "version-1.json")
        self.draw(
            record(),
            sweep(),
            widths(),
            record(gpu="NVIDIA GeForce RTX 3060 Laptop GPU"),
            record(label="图形" * 12),
            real,
        )
        self.browser.open(self.page, 1920)
        self.assertEqual(self.browser.evaluate(CLASHES), "")

    def test_the_h100s_page_loads_alone_and_fits_wide_and_narrow(self):
        page = self.draw("--h100")
        self.assertEqual(len(figures(page, "sweep")), 2 * len(list(ROOT.glob("records/h100/*-sweep.json"))))
        self.assertNotIn('class="failure"', page)
        titles = [re.search('aria-label="(.*?)"', ladder)[1] for ladder in figures(page, "ladder")]
        self.assertEqual(len(set(titles)), len(titles))
        for width in (360, 1920):
            self.browser.open(self.page, width)
            self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), width)
            self.assertEqual(self.browser.complaints(), [])
            self.assertEqual(self.browser.requests(), [self.page.as_uri()])
        self.assertEqual(self.browser.evaluate(CLASHES), "")

    def test_a_plot_saves_as_svg(self):
        self.draw(sweep())
        self.browser.open(self.page, 1280)
        self.browser.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        self.browser.evaluate("document.querySelector('button').click()")
        self.browser.wait_for(lambda event: event.get("params", {}).get("state") == "completed")
        saved = ET.parse(self.folder / "reduction-cold-sweep.svg").getroot()
        self.assertEqual((saved.tag, saved.get("width")), ("{http://www.w3.org/2000/svg}svg", "760"))
        self.assertIn("reduction on Made-up GPU", "".join(saved.itertext()))

    def test_an_error_and_a_request_would_be_noticed(self):
        self.page.write_text("<img src='beside.png'><script>undefined_function()</script>")
        self.browser.open(self.page, 800)
        self.assertIn("undefined_function", str(self.browser.complaints()))
        self.assertIn((self.folder / "beside.png").as_uri(), self.browser.requests())
