"""Runs the benchmark's parts against FRONT_URL and WAREHOUSE_URL, and prints Markdown tables."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import psycopg  # type: ignore[import-not-found]
from rival import MetricFlow, manifest_json
from suite import METRICFLOW_EXTRAS, ROLLUPS, SUITE, TINY, Case

Rows = Sequence[Sequence[Any]]

ROUNDS = int(os.environ.get("ROUNDS", "7"))
PATIENCE_MS = 5000  # a contender slower than this runs once
GIVE_UP_MS = 60000
LAYER = subprocess.check_output(["tools/layer-text", "semantic/shop"], text=True)
BACKEND_BYTES = "SELECT sum(total_bytes) FROM pg_backend_memory_contexts"


class Server:
    def __init__(self, variable: str = "FRONT_URL", role: str = "none") -> None:
        self.connection = psycopg.connect(
            os.environ[variable], autocommit=True, prepare_threshold=None
        )
        self.run(f"SET statement_timeout = {GIVE_UP_MS if variable == 'WAREHOUSE_URL' else 0}")
        self.run("SET jit = off")  # as in the extension's own statements
        self.run(f"SET ROLE {role}")

    def run(self, sql: str, *parameters: object) -> Rows:
        cursor = self.connection.execute(sql, parameters or None)
        return list(cursor.fetchall()) if cursor.description else []

    def value(self, sql: str, *parameters: object) -> Any:  # noqa: ANN401
        return self.run(sql, *parameters)[0][0]

    def load(self, *documents: str) -> None:
        self.run("SELECT metric_load(%s)", "\n---\n".join([LAYER, *documents]))

    def answer(self, question: str, function: str = "metric_answer") -> dict[str, Any]:
        answer: dict[str, Any] = self.value(f"SELECT {function}(%s)", question)
        if answer["status"] != "answered":
            sys.exit(f"No answer to {question!r}: {answer}")
        return answer

    def backend_bytes(self) -> int:
        self.run("RESET ROLE")
        return int(self.value(BACKEND_BYTES))


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - started) * 1000


def table(title: str, head: str, rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {head} |\n|{' --- |' * (head.count('|') + 1)}")
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def figure(number: float) -> str:
    """Three significant digits."""
    return f"{number:,.{max(0, 2 - math.floor(math.log10(abs(number) or 1)))}f}"


def comparable(rows: Rows, width: int) -> list[list[Any]]:
    def cell(value: object) -> object:
        if isinstance(value, date):
            return value.isoformat()[:10]
        return value if isinstance(value, str) else float(f"{value:.9e}")

    return sorted(([cell(value) for value in row[:width]] for row in rows), key=str)


def race(contenders: dict[str, Callable[[], Rows]], rounds: int) -> dict[str, float]:
    """Median times of interleaved runs. The first, which also checks the rows, warms the caches."""
    times: dict[str, list[float]] = {}
    expected = next(iter(contenders.values()))()
    for name, run in contenders.items():
        started = time.perf_counter()
        try:
            rows = run()
        except psycopg.errors.QueryCanceled:
            times[name] = [GIVE_UP_MS]
            continue
        first = (time.perf_counter() - started) * 1000
        times[name] = [first] if name == "metricflow" and first > PATIENCE_MS else []
        if comparable(rows, len(expected[0])) != comparable(expected, len(expected[0])):
            sys.exit(f"{name} gave {rows}, not {expected}")
    quick = [name for name in contenders if not times[name]]
    for turn in range(rounds):
        for name in quick if turn % 2 else reversed(quick):
            times[name].append(milliseconds(contenders[name]))
    return {name: median(samples) for name, samples in times.items()}


def race_case(case: Case, rival: MetricFlow | None, rounds: int) -> dict[str, float]:
    warehouse = Server("WAREHOUSE_URL")
    raw, rolled = Server(role=case.role), Server(role=case.role)
    raw.run("SET metric_agent.use_rollups = off")
    contenders: dict[str, Callable[[], Rows]] = {
        "hand": partial(warehouse.run, case.sql),
        "raw": lambda: raw.answer(case.question)["rows"],
    }
    if case.shortcut:
        contenders["shortcut"] = partial(warehouse.run, case.shortcut)
    if rival is not None:
        sql = rival.sql(case.request, case.days, case.metricflow)
        contenders["metricflow"] = lambda: warehouse.run(sql)
        if "rollups" in rolled.answer(case.question)["provenance"]:
            contenders["rollup"] = lambda: rolled.answer(case.question)["rows"]
    times = race(contenders, rounds)
    return times | {"best": min(times["hand"], times.get("shortcut", math.inf))}


def suite_row(case: Case, times: dict[str, float]) -> list[str]:
    over = "over " if times["metricflow"] >= GIVE_UP_MS else ""
    rollup = times.get("rollup")
    return [
        case.name,
        figure(times["hand"]),
        figure(times["shortcut"]) if case.shortcut else "",
        figure(times["raw"]),
        f"{times['raw'] / times['best']:.2f}",
        over + figure(times["metricflow"]),
        f"{over}{times['metricflow'] / times['raw']:.1f}",
        figure(rollup) if rollup else "none fits",
        f"{times['best'] / rollup:.0f}" if rollup else "",
    ]


def part_suite() -> None:
    owner = Server()
    owner.load(ROLLUPS)
    refresh = milliseconds(owner.run, "SELECT metric_refresh(rebuild => true)")
    rival = MetricFlow(manifest_json(f"{LAYER}\n---\n{METRICFLOW_EXTRAS}"))
    results = [race_case(case, rival, ROUNDS) for case in SUITE]
    table(
        "The suite, in ms",
        "Case | SQL | With a shortcut | `metric_answer` | ÷ best SQL | MetricFlow's SQL | ÷ ours"
        " | With rollups | Best SQL ÷ that",
        map(suite_row, SUITE, results),
    )
    to_hand = geometric_mean(t["raw"] / t["best"] for t in results)
    to_rival = geometric_mean(t["metricflow"] / t["raw"] for t in results)
    by_rollup = geometric_mean(t["best"] / t["rollup"] for t in results if "rollup" in t)
    print(f"\nGeometric means: {to_hand:.2f} of SQL; {to_rival:.1f} times MetricFlow's speed;")
    print(f"{by_rollup:.0f} times SQL's with rollups. Refreshing took {figure(refresh / 1000)} s.")
    tiny = race_case(TINY, None, 300)
    print(f"A tiny query: {figure(tiny['hand'])} ms as SQL, {figure(tiny['raw'])} as a question.")
    checks = median(checks_ms(owner, TINY) for _ in range(100))
    print(f"Validation and freshness take {figure(checks)} ms of that.")


def checks_ms(front: Server, case: Case) -> float:
    timings = front.answer(case.question)["timings"]
    return float(timings["validate_ms"] + timings["freshness_ms"])


def jit_row(case: Case) -> list[str]:
    front = Server(role=case.role)
    front.run("SET metric_agent.use_rollups = off")
    sql = front.answer(case.question)["provenance"]["sql"]
    without, with_jit = Server("WAREHOUSE_URL"), Server("WAREHOUSE_URL")
    with_jit.run("SET jit = on")
    times = race({"off": partial(without.run, sql), "on": partial(with_jit.run, sql)}, ROUNDS)
    return [case.name, *map(figure, times.values()), f"{times['on'] / times['off']:.2f}"]


def part_jit() -> None:
    Server().load()
    table("Our SQL, in ms", "Case | Without JIT | With JIT | Ratio", map(jit_row, SUITE))


def compile_row(case: Case, front: Server, rival: MetricFlow) -> list[str]:
    """Both are timed in their own process, over periods that neither has seen."""
    periods = [
        (str(first), str(first + timedelta(30)))
        for first in (date(2025, 3, 1) + timedelta(n) for n in range(300))
    ]
    requests = [
        case.request | {"filters": {"metric_time__day": {"gte": first, "lte": last}}}
        for first, last in periods
    ]
    front.run(f"SET ROLE {case.role}")
    sql = "SELECT count(metric_sql(r)) FROM jsonb_array_elements(%s::jsonb) AS r"
    batches = [json.dumps(requests[start : start + 50]) for start in range(0, 300, 50)]
    ours = median([milliseconds(front.run, sql, batch) / 50 for batch in batches][1:])
    theirs = median(
        [milliseconds(rival.sql, case.request, days, case.metricflow) for days in periods[:10]][1:]
    )
    return [case.name, figure(ours), figure(theirs), f"{theirs / ours:.0f}"]


def part_compile() -> None:
    front = Server()
    front.load()
    rival = MetricFlow(manifest_json(f"{LAYER}\n---\n{METRICFLOW_EXTRAS}"))
    table(
        "Request to SQL, warm, in ms",
        "Case | `metric_sql` | MetricFlow | Ratio",
        (compile_row(case, front, rival) for case in SUITE),
    )


def extra_metrics(count: int) -> str:
    def metric(number: int) -> dict[str, Any]:
        return {
            "name": f"measure_{number}",
            "type": "simple",
            "description": f"The net value of orders from customers after number {number}.",
            "type_params": {"measure": "order_net_amount"},
            "filter": f"{{{{ Entity('customer') }}}} > {number}",
        }

    return "\n---\n".join(json.dumps({"metric": metric(number)}) for number in range(count))


def tiny_question(front: Server) -> object:
    return front.answer(TINY.question)


def tiny_request(front: Server) -> object:
    return front.answer(json.dumps(TINY.request), "metric_query")


def first_answer(ask: Callable[[Server], object]) -> tuple[float, float, float]:
    """On a new connection: the first answer's ms, the MB that it leaves, and a warm one's ms."""
    samples = []
    for _ in range(12):
        front = Server()
        before = front.backend_bytes()
        front.run("SET ROLE analyst")
        cold = milliseconds(ask, front)
        warm = median(milliseconds(ask, front) for _ in range(9))
        samples.append((cold, (front.backend_bytes() - before) / 1e6, warm))
    cold, megabytes, warm = (median(column) for column in zip(*samples[1:], strict=True))
    return cold, megabytes, warm


def part_cold() -> None:
    metrics = extra_metrics(1000)
    Server().load(metrics)
    ours = {"A question": first_answer(tiny_question), "A request": first_answer(tiny_request)}
    with tempfile.NamedTemporaryFile("w") as manifest:
        manifest.write(manifest_json(f"{LAYER}\n---\n{metrics}"))
        manifest.flush()
        program = str(Path(__file__).with_name("rival.py"))
        command = [sys.executable, program, manifest.name, "net_revenue", "2026-03-09"]
        peak = int(subprocess.check_output(command))
        theirs = median(milliseconds(subprocess.check_output, command) for _ in range(5))
    rows = [
        [name, figure(cold), figure(megabytes), f"{theirs / cold:.0f}"]
        for name, (cold, megabytes, _) in ours.items()
    ]
    table(
        "The first answer on a new connection, with 1,000 more metrics",
        " | ms | MB | MetricFlow ÷ ours",
        [*rows, ["MetricFlow, from its manifest to SQL", figure(theirs), figure(peak / 1e6), ""]],
    )


LABELS_MODEL = """
semantic_model:
  name: labels
  node_relation: {schema_name: public, alias: labels}
  entities: [{name: customer, type: unique}]
  dimensions: [{name: label, type: categorical}]
"""


def growth_row(metrics: int, values: int) -> list[str]:
    owner = Server()
    owner.run("DROP TABLE IF EXISTS labels")
    owner.run(
        f"CREATE TABLE labels AS SELECT n AS customer, md5(n::text) AS label"
        f" FROM generate_series(1, {values}) AS n; GRANT SELECT ON labels TO shop_reader"
    )
    load = milliseconds(owner.load, extra_metrics(metrics), LABELS_MODEL)
    return [f"{metrics:,}", f"{values:,}", *map(figure, (load, *first_answer(tiny_question)))]


def part_growth() -> None:
    sizes = [(100, 400), (1000, 400), (10000, 400), (100, 4000), (100, 40000)]
    table(
        "Growth with the layer",
        "More metrics | More values | Load, ms | First answer, ms | MB | Warm answer, ms",
        (growth_row(*size) for size in sizes),
    )


def soak_question(number: int) -> str:
    """Answers, declines and questions back, with ever new dates and words."""
    day = date(2024, 1, 1) + timedelta(number % 997)
    return [
        f"net revenue by region on {day}",
        f"orders in Germany on {day}",
        f"refunds on {day}",
        f"orders from word{number} on {day}",
        f"best country on {day}",
    ][number % 5]


def part_soak() -> None:
    front = Server()
    front.load()

    def checkpoints() -> Iterable[list[str]]:
        status = Path(f"/proc/{front.value('SELECT pg_backend_pid()')}/status")
        for number in range(1, 100001):
            front.value("SELECT metric_answer(%s)", soak_question(number))
            if number in (1000, 10000, 50000, 100000):
                private = status.read_text().partition("RssAnon:")[2].split()[0]
                yield [f"{number:,}", f"{front.backend_bytes() // 1024:,}", f"{int(private):,}"]

    table("One connection", "Questions | Memory contexts, kB | Private memory, kB", checkpoints())


def part_reload() -> None:
    """The rollups are current for one of the two layers, so answers come by both routes."""
    owner = Server()
    owner.load(ROLLUPS, extra_metrics(0))
    owner.run("SELECT metric_refresh()")
    expected = json.dumps(owner.answer(TINY.question)["rows"])
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(  # a wrong or missing answer divides by zero
            f"SELECT 1 / coalesce(metric_answer('{TINY.question}') -> 'rows' = '{expected}',"
            " false)::int"
        )
        script.flush()
        command = ["pgbench", "-n", "-c50", "-T20", "-f", script.name, os.environ["FRONT_URL"]]
        reloads = 0
        as_analyst = os.environ | {"PGOPTIONS": "-c role=analyst"}
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, env=as_analyst
        ) as pgbench:
            while pgbench.poll() is None:
                reloads += 1
                owner.load(ROLLUPS, extra_metrics(reloads % 2))
                time.sleep(0.5)
            report = pgbench.communicate()[0]
    if pgbench.returncode != 0:
        sys.exit(f"A client failed:\n{report}")
    answers = report.partition("actually processed: ")[2].split()[0]
    print(f"\n50 clients, 20 s: {answers} right answers and no error, over {reloads} reloads.")


def main() -> None:
    parts = {
        name.removeprefix("part_"): part
        for name, part in globals().items()
        if name.startswith("part_")
    }
    chosen = sys.argv[1:] or ["suite", "compile", "cold"]
    if not set(chosen) <= set(parts):
        sys.exit(f"The parts are {', '.join(parts)}.")
    warehouse = Server("WAREHOUSE_URL")
    orders = warehouse.value("SELECT count(*) FROM analytics.fct_orders")
    version = warehouse.value("SHOW server_version")
    print(f"{orders:,} orders, PostgreSQL {version}, {os.cpu_count()} cores.")
    print(f"Load average at the start: {os.getloadavg()[0]:.1f}.")
    for name in chosen:
        parts[name]()
    print(f"\nLoad average at the end: {os.getloadavg()[0]:.1f}.")


if __name__ == "__main__":
    main()
