"""Times the dashboard's pages, the report, every export format and an analyst's usual queries, with peak memory.

python benchmarks/dashboard_speed.py [--keep FOLDER] [--size small|large] [--part pages|browser|report|sql|csv|...]

Both studies are simulated, and written straight into the store. Every session has a 50-minute transcript, 1,200
features in each of two segments, and three spells to review. To spare the disk, only the first child's sessions have
50 minutes of frames from two cameras, and the others 10 seconds. Pages and queries are timed on the long sessions.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from measuring import PLAYLENS, measure

from playlens.study import Study

sys.path.append(str(Path(__file__).parents[1] / "tests"))

SIZES = {"small": (4, 12), "large": (52, 2000)}  # children and sessions
PAGES = ("/", "/child?child=SIM01", "/play?session=SIM01-2", "/review", "/study")
QUERIES = {
    "one child's anger over treatment": """
        SELECT session_no, avg(predicted) FROM cpti_predictions JOIN sessions USING (session_id)
        WHERE child_id = 'SIM01' AND scale = 'anger' GROUP BY ALL ORDER BY ALL""",
    "one session's faces by minute": """
        SELECT role, t_s // 60, avg(valence) FROM face_affect WHERE session_id = 'SIM01-2' GROUP BY ALL""",
    "a word in every transcript": "SELECT session_id, start_s FROM utterances WHERE text ILIKE '%canavar%'",
    "one feature by diagnosis": """
        SELECT diagnosis, avg(value) FROM segment_features JOIN sessions USING (session_id)
        JOIN children USING (child_id) WHERE feature = 'child_face_valence_mean' GROUP BY ALL""",
    "expressions in every session": "SELECT role, emotion, count(*) FROM face_affect GROUP BY ALL",
}


def timed(
    what: str, work: Callable[[], object], repeats: int = 3, cpu_clock: Callable[[], float] = time.process_time
) -> None:
    """Prints the median of the repeats."""
    times = []
    for _ in range(repeats):
        cpu, wall = cpu_clock(), time.perf_counter()
        work()
        times.append((time.perf_counter() - wall, cpu_clock() - cpu))
    wall, cpu = (sorted(each)[repeats // 2] for each in zip(*times, strict=True))
    print(f"  {what:<56}{wall:8.2f} s{cpu:8.2f} s of CPU", flush=True)


def make(study: Study) -> None:
    from support.drawn_video import add_footage
    from support.fabricated import fabricate

    children, sessions = SIZES[study.root.name]
    fabricate(study, children, sessions, seconds=3000, full_length=sessions // children, features=1200, doubts=3)
    for number in (1, 2):
        add_footage(study, f"SIM01-{number}", 30)


def pages(study: Study) -> None:
    from support.visiting import Visitor

    visitor = Visitor(study)
    timed("the first page after starting", partial(visitor.page, "/"), 1)
    for address in PAGES:
        timed(f"the server's answer for {address}", partial(visitor.page, address))
    timed("a picture from the video", partial(visitor.get, "/still?session=SIM01-2&camera=cam1&t=12&skeletons=1"))


def browser(study: Study) -> None:
    from support.browsing import chromium, open_dashboard, wait_until_drawn

    from playlens.dashboard.server import serving

    with serving(study, 0) as url, chromium() as started:
        page = open_dashboard(started, url)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_clock() -> float:
            """The server's time and that of the page's own thread."""
            metrics = {each["name"]: each["value"] for each in devtools.send("Performance.getMetrics")["metrics"]}
            return time.process_time() + metrics["ThreadTime"]

        def visit(address: str) -> None:
            page.evaluate("href => dash_clientside.set_props('location', {href})", address)
            wait_until_drawn(page, address.partition("?")[0])

        timed("in Chromium: the first page with charts", partial(visit, "/study"), 1, cpu_clock)
        for address in PAGES:
            page.wait_for_timeout(1000)
            timed(f"in Chromium: until {address} is drawn", partial(visit, address), 1, cpu_clock)


def report(study: Study) -> None:
    from playlens.exports.report import write_report
    from playlens.store.reading import connect

    with connect(study) as db, tempfile.TemporaryDirectory() as out:
        timed("a session's report", partial(write_report, db, "SIM01-2", Path(out, "report.html"), "tr"), 5)


def sql(study: Study) -> None:
    import duckdb

    def ask(query: str) -> None:
        with duckdb.connect(study.warehouse, read_only=True) as db:
            db.sql(query).fetchall()

    for name, query in QUERIES.items():
        timed(f"SQL: {name}", partial(ask, query))


IN_A_PROCESS = {part.__name__: part for part in (make, pages, browser, report, sql)}
FORMATS = ("csv", "parquet", "duckdb", "xlsx", "sav", "eaf")
PARTS = ("pages", "browser", "report", "sql", *FORMATS)


def run(part: str, study: Study) -> None:
    """Each part has a process of its own, and so its own peak of memory."""
    if part in IN_A_PROCESS:
        _, peak_mb, output = measure([sys.executable, __file__, "--inside", part, study.root])
        print(f"{output}    {part}: {peak_mb:,.0f} MB of memory at most", flush=True)
        return
    with tempfile.TemporaryDirectory() as out:
        seconds, peak_mb, output = measure([*PLAYLENS, "export", study.root, out, "--format", part])
        size = f"{sum(path.stat().st_size for path in Path(out).iterdir()) / 1e6:,.0f} MB written"
    too_long = f"{output.count('too many for this format')} tables too long for the format"
    print(f"  {'export as ' + part:<56}{seconds:8.2f} s, {peak_mb:,.0f} MB at most, {size}, {too_long}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--keep", type=Path, help="make the studies here, or use those that an earlier run left here")
    parser.add_argument("--size", choices=SIZES, action="append")
    parser.add_argument("--part", choices=PARTS, action="append")
    parser.add_argument("--inside", nargs=2, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    if asked.inside:
        IN_A_PROCESS[asked.inside[0]](Study(Path(asked.inside[1])))
        return
    parts = asked.part or [part for part in PARTS if part != "browser" or shutil.which("chromium")]
    with tempfile.TemporaryDirectory() as scratch:
        for size in asked.size or SIZES:
            study = Study(Path(asked.keep or scratch, size).resolve())
            print("{} children and {:,} sessions".format(*SIZES[size]), flush=True)
            for part in parts if study.warehouse.exists() else ["make", *parts]:
                run(part, study)


if __name__ == "__main__":
    main()
