import html
import json
import re
import subprocess
import sys
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import harness
from harness import Dataset, Graph, Modules
from harness.reporting.files import write_report
from harness.reporting.markdown import markdown
from harness.reporting.tables import Cell, Row, Table

AWKWARD = [
    "<script>",
    "a|b",
    "50%_x",
    "[x](y)",
    "*a* `b`",
    r"\input{x}$&#^~",
    "</svg><img src=x>",
    "NF-κB é 中",
    "../a_b",
]


@pytest.fixture
def awkward_run(make_run):
    methods = {"n2v-hc": [0.8, 0.9], ("<b>m</b>", "x=<i>"): [0.5, 0.6], ("<b>m</b>", "x=&"): [0.7, "error"]}
    run = make_run(dict.fromkeys(AWKWARD, methods))
    run.scores.loc[run.scores["status"] == "error", "note"] = "<img src=x> | \\end{table}\n# boom"
    write_report(run)
    return run


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def compiled(program, folder, name):
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", name]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert result.returncode == 0, result.stdout
    return result.stdout


def test_the_files_are_the_same_each_time(wide_run):
    write_report(wide_run)
    first = contents(wide_run.folder)
    write_report(wide_run)
    assert contents(wide_run.folder) == first
    figures = ["ranks-planted", "time-planted", "modules-lfr-100", "dendrogram-n2v-hc-lfr-2000"]
    assert {"table.md", "table.tex", "report.html", *(f"figures/{name}-default.svg" for name in figures)} <= set(first)


def test_an_earlier_reports_figures_go_and_the_users_stay(make_run):
    write_report(make_run({"old": {"a": [0.5]}}))
    run = make_run({"new": {"a": [0.5]}})
    (run.folder / "figures" / "modules-mine.svg").touch()
    write_report(run)
    assert {path.stem for path in run.folder.glob("figures/modules-*")} == {"modules-new-default", "modules-mine"}


def test_names_that_differ_in_punctuation_or_case_get_a_file_each(make_run):
    run = make_run({name: {"m": [0.5]} for name in ("a|b", "a_b", "A B", "../a/b")})
    write_report(run)
    assert len(list(run.folder.glob("figures/modules-a-b-*.svg"))) == 4


@pytest.mark.parametrize("task", ["modules", "genes"])
def test_a_run_in_which_every_job_failed_has_a_report(make_run, task):
    run = make_run({name: dict.fromkeys("ab", ("error", "memory")) for name in "de"}, task=task)
    write_report(run)
    for name in ("table.md", "report.html"):
        text = (run.folder / name).read_text(encoding="utf-8")
        assert "no result" in text
        assert "the reason for memory" in text


def test_the_figures_are_xml_in_which_names_are_text(awkward_run):
    elements = [each for path in awkward_run.folder.glob("figures/*") for each in ElementTree.parse(path).iter()]
    tags = {each.tag.removeprefix("{http://www.w3.org/2000/svg}") for each in elements}
    assert tags == {"svg", "g", "rect", "circle", "path", "polyline", "text", "title", "use"}
    assert {"<script>alert(1)</script>", "a|b", "50%_x", "<script>", "<b>m</b>"} <= {each.text for each in elements}


def test_names_stay_text_in_markdown(awkward_run):
    page = rendered((awkward_run.folder / "table.md").read_text(encoding="utf-8"))
    names = [html.unescape(name) for name in re.findall(r'<td style="text-align:left">(.*)</td>', page)]
    assert names == [*AWKWARD, "mean rank", *AWKWARD]
    assert not re.search("<(script|img|a|b|i|em|code|h1)[ >]", page)


@given(st.text("ab <>&|\\`*_[]()!~#$;:-", min_size=1).filter(lambda name: name == name.strip()))
def test_any_name_comes_back_from_markdown(name):
    page = rendered(markdown([Table("t", "dataset", ["m"], [Row(name, [Cell("0.5")])])], []))
    assert [html.unescape(cell) for cell in re.findall("<td.*?>([^<]*)</td>", page)] == [name, "0.5"]


def test_latex_compiles_and_prints_the_names(awkward_run, program):
    compiled(program, awkward_run.folder, "table.tex")
    command = [program("pdftotext"), "-layout", "table.pdf", "-"]
    text = subprocess.run(command, cwd=awkward_run.folder, capture_output=True, encoding="utf-8", check=True).stdout
    # LaTeX draws an underscore as a rule, which is no character to pdftotext.
    assert all(re.search(name, text) for name in ["<script>", r"a\|b", "50%.?x", r"\[x\]\(y\)", r"\\input\{x\}\$&#"])


@pytest.mark.parametrize("columns", ["onecolumn", "twocolumn"])
def test_wide_and_long_latex_tables_fit_the_page_of_a_paper(wide_run, make_run, program, columns):
    (wide_run.folder / "paper.tex").write_text(
        rf"\documentclass[{columns}]{{article}}"
        r"\usepackage{booktabs}\begin{document}\input{table}\typeout{goes on}\end{document}"
    )
    for run in (wide_run, make_run({f"d{i}": {"a": [0.5, 0.6]} for i in range(100)})):
        write_report(run)
        log = compiled(program, run.folder, "paper.tex")
        assert "goes on" in log
        assert "Overfull" not in log
        assert "Float too large" not in log
        assert "{tab:micro-f1-planted-modules-default-track}" in (run.folder / "paper.aux").read_text()


PROBE = """<script>
const table = document.querySelector("table"), all = selector => [...document.querySelectorAll(selector)];
const names = () => [...table.tBodies[0].rows].map(row => row.cells[0].textContent);
const sorted = column => (table.tHead.rows[0].cells[column].querySelector("button").click(), names());
const outside = svg => [...svg.querySelectorAll("text")].filter(text => {
  const inner = text.getBoundingClientRect(), outer = svg.getBoundingClientRect();
  return inner.left < outer.left - 1 || inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
}).map(text => text.textContent);
document.title = JSON.stringify({
  names: names(), down: sorted(1), up: sorted(1), last: table.rows[table.rows.length - 1].cells[0].textContent,
  scripts: document.scripts.length, foreign: all("img, b, i, [src], link").length,
  links: all("[href]").every(link => document.getElementById(link.getAttribute("href").slice(1))),
  figures: all("figure svg").filter(svg => svg.getBBox().width > 100).length, cut: all("svg").flatMap(outside),
  nodes: all("circle title").map(title => title.textContent),
});
</script>"""


def test_the_page_sorts_draws_and_keeps_names_as_text_in_chromium(awkward_run, browse):
    scores = awkward_run.scores
    ours = scores["method"] == "n2v-hc"
    scores.loc[ours, "micro_f1"] = scores.loc[ours, "dataset"].map(lambda name: (4 * AWKWARD.index(name) % 9) / 10)
    scores.loc[ours & (scores["dataset"] == AWKWARD[0]), "status"] = "timeout"
    write_report(awkward_run)
    probed = awkward_run.folder / "probed.html"
    probed.write_bytes((awkward_run.folder / "report.html").read_bytes() + PROBE.encode())
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", browse(probed))[1]))
    rising = [AWKWARD[i] for i in (7, 5, 3, 1, 8, 6, 4, 2)]
    assert {"<script>alert(1)</script>", "a|b", "50%_x"} <= set(seen.pop("nodes"))
    assert seen == {
        "names": AWKWARD,
        "down": [*rising[::-1], AWKWARD[0]],
        "up": [*rising, AWKWARD[0]],
        "last": "mean rank",
        "scripts": 2,
        "foreign": 0,
        "links": True,
        "figures": len(list(awkward_run.folder.glob("figures/*.svg"))),
        "cut": [],
    }


def test_reporting_imports_no_slow_library():
    code = "import sys, harness.reporting.files, harness.reporting.terminal; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "scipy.stats", "sklearn", "igraph", "networkx", "numba"} & set(loaded)


def test_many_methods_run_down_a_page_and_across_markdown(wide_run):
    write_report(wide_run)
    tex, md = ((wide_run.folder / name).read_text(encoding="utf-8") for name in ("table.tex", "table.md"))
    assert "| dataset | ap | bp | ecg |" in md
    assert r"method & lfr-100 & lfr-500 & lfr-1000 & lfr-2000 & mean rank \\" in tex
    assert re.findall(r"\d+\.\d+", re.search("^bp &.*", tex, re.MULTILINE)[0])[::2] == [
        "0.240",
        "0.250",
        "0.260",
        "0.270",
        "15.00",
    ]


def test_a_real_run_gets_its_table_and_its_pictures(tmp_path):
    graph = Graph.from_edges(pairwise(AWKWARD[:4]))
    datasets = {"50%_x": Dataset(graph, Modules.from_sets([AWKWARD[:3], AWKWARD[3:4]]))}

    def lump(graph):
        return [0] * len(graph)

    harness.run(methods=[lump], datasets=datasets, seeds=2, jobs=1, out=tmp_path)
    assert r"| 50%\_x | **0.750 (same)** |" in (tmp_path / "table.md").read_text(encoding="utf-8")
    picture = ElementTree.parse(tmp_path / "figures" / "modules-50-x-default.svg")
    assert {"1 module, 0.750", *AWKWARD[:4]} <= {each.text for each in picture.iter()}
