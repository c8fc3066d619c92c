"""Opens the pages that `--html` writes. PROVISO names the binary; with SCREENSHOTS, a folder gets pictures."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser

ROOT = Path(__file__).resolve().parents[2]
PROVISO = Path(os.environ.get("PROVISO", ROOT / "build/bin/proviso")).resolve()
MOST_ELEMENTS = 3000


class Pages(unittest.TestCase):
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.html"

    def tearDown(self) -> None:
        for scheme in ("dark", "light") if "SCREENSHOTS" in os.environ else ():
            self.browser.prefer(scheme)
            self.browser.screenshot(Path(os.environ["SCREENSHOTS"], f"{self.id().split('.')[-1]}-{scheme}.png"))
        self.assertLess(self.browser.evaluate("document.querySelectorAll('*').length"), MOST_ELEMENTS)
        self.assertTrue(self.browser.evaluate("document.documentElement.scrollWidth <= innerWidth"))
        self.assertEqual(self.browser.problems, [])
        self.assertEqual(self.browser.requests, [self.page.as_uri()])

    def show(self, status: int, *arguments: str, path: str = os.environ["PATH"]) -> None:
        run = subprocess.run([PROVISO, *arguments, "--html", self.page], cwd=ROOT, capture_output=True, text=True,
                             timeout=60, env={**os.environ, "PATH": path})
        self.assertEqual(run.returncode, status, run.stderr)
        self.browser.open(self.page)

    def write(self, name: str, text: str) -> str:
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def expect(self, selector: str, *texts: str) -> None:
        self.assertEqual(self.browser.texts(selector), list(texts))

    def test_counterexample_steps_by_keyboard(self) -> None:
        self.show(1, "check", "models/input_output.lts", "-D", "BUG=1")
        self.expect(".verdicts .badge", "violated", "holds")
        self.expect(".sequence .action", "input", "send", "ack", "input")
        self.expect(".chip", "INPUT 1", "OUTPUT 2", "ORDER ERROR")
        self.browser.press("Home")
        self.expect(".chip b", "0", "0", "0")
        self.browser.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft")
        self.expect("output", "step 2 of 4: send")
        self.expect(".chip b", "2", "1", "1")
        self.expect(".player .state.now", "2", "1")
        self.expect(".player .arrow.now", "send", "send")
        self.expect("#components .alphabet code", "{input, send, ack}", "{send, ack, output}", "{input, output}")

    def show_application(self, status: int, code: str, *arguments: str) -> None:
        oil = """CPU c {
            TASK Low { PRIORITY = 1; SCHEDULE = FULL; ACTIVATION = 1; AUTOSTART = TRUE; };
            TASK High { PRIORITY = 2; SCHEDULE = FULL; ACTIVATION = 1; };
        };"""
        source = self.write("app.c", f'#include <assert.h>\n#include "os.h"\n{code}')
        self.show(status, "osek", self.write("app.oil", oil), source, *arguments)

    def test_osek_timeline_follows_the_source(self) -> None:
        self.show_application(1, """int ready; /* </script><b>bold</b> */
            TASK(Low) { ActivateTask(High);
                ready = 1; TerminateTask(); }
            TASK(High) { assert(ready); TerminateTask(); }""")
        self.assertEqual(self.browser.texts(".verdicts .badge")[0], "violated")
        self.expect(".timeline th:first-child", "High task 2", "Low task 1")
        self.expect(".phase", "running", "ready")
        self.expect(".excerpt .now .number", "6")
        self.assertIn("</script><b>bold</b>", self.browser.texts(".excerpt")[0])
        self.browser.press("Home", ".", "ArrowRight")
        self.expect(".steps .now .action", "ActivateTask(High)")
        self.expect(".phase", "suspended", "running")
        self.expect(".excerpt .now .number", "4")

    def test_osek_interrupt(self) -> None:
        self.show_application(1, """int count, sensor(void);
            void pulse(void) { count += sensor(); }
            TASK(Low) { count = count / 2; TerminateTask(); }
            TASK(High) { TerminateTask(); }""", "--isr", "pulse")
        self.expect(".timeline th:first-child", "pulse ISR ", "Low task 1")
        self.expect(".phase", "", "interrupted")
        self.assertTrue(any("sensor" in text for text in self.browser.texts("#assumptions li")))

    def test_osek_unreached_assertion(self) -> None:
        self.show_application(0, "TASK(Low) { TerminateTask(); }\nTASK(High) { assert(0); TerminateTask(); }")
        self.expect("#evidence p", "no run reaches it")
        self.expect(".excerpt .now .number", "4")

    def test_osek_run_of_100000_steps(self) -> None:
        self.show_application(1, "TASK(Low) { ActivateTask(High); TerminateTask(); }\nTASK(High) { assert(0); }")
        head, rest = self.page.read_text().split('type="application/json">', 1)
        text, tail = rest.split("</script>", 1)
        data = json.loads(text)
        check = next(check for check in data["sections"][0]["checks"] if check["kind"] == "assert" and "steps" in check)
        low, high = check["steps"][0][1], check["steps"][-1][1]
        kinds = [("call", low), ("activate", high), ("preempt", low), ("start", high), ("call", high),
                 ("terminate", high), ("resume", low), ("write", low)]
        check["steps"][2:2] = [[kind, actor, 0, 3, kind] for kind, actor in kinds] * 12_500
        self.page.write_text(f'{head}type="application/json">{json.dumps(data)}</script>{tail}')
        self.browser.open(self.page)
        self.browser.press("Home", ".", ".", ".", ".")
        self.expect("output", f"step 14 of {len(check['steps']):,}")
        self.browser.press("End", ",", ",")
        self.expect(".phase", "suspended", "running")

    def test_cycle_repeats(self) -> None:
        model = "P = (start -> Q | b -> P), Q = (x -> y -> Q).\nprogress B = {b}"
        self.show(1, "check", self.write("m.lts", model))
        self.expect(".cycle .action", "x", "y")
        self.expect(".starved", "b")
        self.browser.press("ArrowRight")
        self.expect("output", "step 2 of 3: x")

    def test_data_is_shown(self) -> None:
        self.show(1, "check", "models/product.lts", "-D", "BUG=1")
        self.assertTrue(any("x=" in state for state in self.browser.texts(".mark")))

    def test_proof_draws_its_assumption(self) -> None:
        self.show(0, "check", "models/input_output.lts", "--engine", "ag")
        self.expect(".lemma > summary b", "Search", "A1", "ORDER", "INPUT", "OUTPUT")
        self.expect(".assumption > .scroll .state", "0", "1")
        self.browser.click(".component > summary")
        self.expect(".component[open] .alphabet code", "{input, output}")

    def test_deep_proof_opens_on_demand(self) -> None:
        self.show(0, "check", "models/pipeline.lts", "-D", "N=1000", "--engine", "ag", "--only", "safety")
        self.assertGreater(len(self.browser.texts(".lemma")), 2)

    def test_thousand_components(self) -> None:
        self.show(1, "check", "models/philosophers.lts", "-D", "N=1000", "-D", "BUG=1", "--only", "safety")
        self.assertEqual(self.browser.texts(".verdicts .badge")[0], "violated")
        self.browser.type("#components input", "phil.999:")
        self.expect("#components figcaption b", "phil.999:PHIL(999)")
        self.assertEqual(len(self.browser.texts("#components svg")), 1)
        self.browser.type("#verdicts input", "APART(500)")
        self.browser.click(".verdicts button")
        self.expect("#evidence h2", "safety APART(500) holds")

    def test_long_trace_through_many_components(self) -> None:
        model = ("C = C[0], C[i:0..99] = (t[0] -> t[1000] -> C[i+1]).\nS(I=0) = (t[I] -> t[I+1] -> S).\n"
                 "||ALL = (C || forall[i:0..999] S(i)).")
        self.show(1, "check", self.write("ring.lts", model), "--only", "safety", "--engine", "explicit")
        self.browser.press("ArrowLeft")
        self.expect("output", "step 100,099 of 100,100: t.999")
        self.expect(".sequence .now .mark", "0", "1")

    def test_labels_stay_text(self) -> None:
        label = "</script><img src=x onerror=alert(1)><!--{data}"
        self.show(1, "check", self.write("<b>&amp;.aut", f'des (0,1,2)\n(0,"{label}",1)\n'))
        self.expect(".sequence .action", label)
        self.expect("#components .arrow", label)
        self.expect("#components figcaption b", "<b>&amp;")
        self.expect("img")

    def test_every_target(self) -> None:
        self.show(0, "check", "--all", "models/input_output.lts")
        self.assertEqual(set(self.browser.texts(".verdicts td:nth-child(4)")), {"INPUT", "OUTPUT", "CHECK"})

    def test_transitions_are_listed_when_graphviz_fails(self) -> None:
        Path(self.write("dot", "#!/bin/sh\nexit 1\n")).chmod(0o755)
        self.show(0, "check", self.write("m.lts", "P = (a -> b -> P)."), path=str(self.folder))
        self.expect("#components pre", "0 → 1: a\n1 → 0: b")

    def test_savings_chart_in_both_schemes(self) -> None:
        self.show(0, "savings", "models/arbiter_tree.lts", "-D", "N=8")
        widths = self.browser.evaluate("[...document.querySelectorAll('.bar')].map(bar => bar.offsetWidth)")
        self.assertGreater(widths[0], widths[1])
        self.expect("figure:first-child th", "none", "prefix", "full")
        for scheme, colour in (("dark", "rgb(17, 21, 27)"), ("light", "rgb(255, 255, 255)")):
            self.browser.prefer(scheme)
            self.assertEqual(self.browser.evaluate("getComputedStyle(document.body).backgroundColor"), colour)

    def test_paths_are_shown_in_the_source(self) -> None:
        self.show(0, "paths", "models/c/cruise.c")
        self.expect(".dead code", "speed > 200")
        self.assertEqual(self.browser.texts(".now .badge"), ["infeasible"])
        self.assertIn("!(mode != CRUISING)", self.browser.texts(".chip.error"))
        self.browser.press("ArrowUp")
        self.expect(".now .badge", "feasible")
        self.expect(".chip.error")
        self.browser.press("ArrowDown")

    def test_paths_keep_source_text_as_text(self) -> None:
        self.show(0, "paths", self.write("a.c", "int f(int x) {\nif (x < 1) /* </script><b> */ x++;\nreturn x; }"))
        self.assertIn("if (x < 1) /* </script><b> */ x++;", self.browser.texts(".listing code"))


if __name__ == "__main__":
    unittest.main()
