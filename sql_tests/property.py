#!/usr/bin/env python3
"""Random requests over small random data with nulls, orphans, ties and a change of clocks.

Each must give the rows of include/naive.py: on local tables, on foreign tables sent whole, and on
foreign tables through the planner. PROPERTY_SEEDS widens the search.
"""

from __future__ import annotations

import json
import math
import os
import random
import subprocess
import sys
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

INCLUDE = Path(__file__).parent / "include"
sys.path.insert(0, str(INCLUDE))
import naive  # noqa: E402

Json = dict[str, Any]

REQUESTS_PER_SEED = 120
FIRST_DAY = date(2024, 2, 10)
DAYS = 60
ADDITIVE = ["total", "sale_count", "priced", "large", "total_a", "returned"]
OF_SALES = [*naive.SALES, "total_a", "buyers_big", "came_back"]
OVER_TIME = ["weekly_change", "trailing_total", "month_buyers"]
OF_BOTH = ["returned", "stock", "return_rate", "net", "net_each"]
EXACT = [*ADDITIVE, "buyers", "largest"]
TABLES = {
    "sales": "id int, at timestamptz, store int, buyer int, kind text, amount int",
    "returns": "day date, store int, buyer int, amount numeric",
    "stores": "id int, region int, size int",
    "regions": "id int, title text",
    "tags": "sale int, word text",
    "days": "day date, sprint text",
}


def psql(script: str) -> list[str]:
    command = ["psql", "-XAtq", "-v", "ON_ERROR_STOP=1"]
    done = subprocess.run(command, input=script, text=True, stdout=subprocess.PIPE, check=True)
    return done.stdout.splitlines()


def literal(value: object) -> str:
    text = value if isinstance(value, str) else json.dumps(value, default=str)
    return "'" + text.replace("'", "''") + "'"


def make_tables(rng: random.Random) -> dict[str, list[Json]]:
    def fact() -> Json:
        return {
            "store": rng.choice([1, 2, 3, 4, 5, 99, None]),
            "buyer": rng.choice([1, 2, 3, 4, 5, 6, None]),
            "amount": rng.choice([0, 1, 2, 2, 3, 7, 7, 9, -4, None]),
        }

    start = datetime.combine(FIRST_DAY, datetime.min.time(), UTC)
    return {
        "sales": [
            fact()
            | {
                "id": n,
                "at": start + timedelta(rng.randrange(DAYS), hours=rng.choice([3, 4, 5, 15])),
                "kind": ["a", "b", "it's", None][n % 4],
            }
            for n in range(70)
        ],
        "returns": [
            fact() | {"day": FIRST_DAY + timedelta(rng.randrange(DAYS))} for _ in range(30)
        ],
        "stores": [
            {"id": n, "region": rng.choice([1, 2, 3, 99, None]), "size": [1, 2, None][n % 3]}
            for n in range(1, 7)
        ],
        "regions": [{"id": n, "title": t} for n, t in enumerate(["east", "west", None], 1)],
        "tags": [{"sale": rng.randrange(75), "word": "xy"[n % 2]} for n in range(60)],
        "days": [{"day": day, "sprint": naive.sprint(day)} for day in naive.SPINE],
    }


def looked_up(row: Json, tables: dict[str, list[Json]]) -> Json:
    store = next((s for s in tables["stores"] if s["id"] == row["store"]), None)
    region = next((r for r in tables["regions"] if store and r["id"] == store["region"]), None)
    return row | {
        "day": row.get("day") or row["at"].astimezone(ZoneInfo("America/New_York")).date(),
        "sale__kind": row.get("kind"),
        "store__band": store and ("big" if (store["size"] or 0) > 1 else "small"),
        "region__title": region and region["title"],
        "tag__word": [tag["word"] for tag in tables["tags"] if tag["sale"] == row.get("id")],
    }


def make_filters(rng: random.Random, only_sales: bool) -> Json:
    first = FIRST_DAY + timedelta(rng.randrange(DAYS))
    tests: Json = {
        "store__band": ["big", {"not": "big"}, ["small", None]],
        "region__title": ["east", None, {"not": ["west", None]}],
        "metric_time__day": [{"gte": str(first), "lte": str(first + timedelta(rng.randrange(25)))}],
        "metric_time__sprint": ["S12", ["S10", "S13"]],
    }
    if only_sales:
        tests |= {"sale__kind": ["it's", {"not": "a"}], "tag__word": [{"any": ["x"]}]}
    names = rng.sample(sorted(tests), rng.randrange(3))
    if "metric_time__day" in names:
        names = [name for name in names if name != "metric_time__sprint"]
    return {name: rng.choice(tests[name]) for name in names}


def add_analysis(rng: random.Random, request: Json) -> None:
    first = request["metrics"][0]
    by_weekday = "metric_time__day_of_week" in request["group_by"]
    if "metric_time__day" in request["filters"] and not by_weekday and rng.random() < 0.5:
        request["compare"] = "previous_period"
    if set(request["metrics"]) <= set(ADDITIVE) and rng.random() < 0.5:
        request["share"] = True
    if rng.random() < 0.2:
        request["null_groups"] = "drop"
    if first in EXACT and rng.random() < 0.2:
        request["having"] = {first: {"gte": 2}}
    if first in EXACT and rng.random() < 0.4:
        ties = rng.choice(["first", "include"])
        request |= {"order_by": ["-" + first], "limit": rng.randint(1, 4), "ties": ties}


def make_request(rng: random.Random) -> Json:
    only_sales = rng.random() < 0.5
    grain = rng.choice([None, None, *naive.BUCKETS])
    metrics = OF_SALES + ([] if only_sales else OF_BOTH)
    metrics += [] if grain in (None, "day_of_week") else OVER_TIME
    metrics += [] if grain in (None, "day_of_week") or only_sales else ["returned_change"]
    others = ["store", "store__band", "region__title"] + (["sale__kind"] if only_sales else [])
    request = {
        "metrics": rng.sample(metrics, rng.randint(1, 3)),
        "group_by": ([naive.TIME + grain] if grain else []) + rng.sample(others, rng.randrange(3)),
        "filters": make_filters(rng, only_sales),
    }
    add_analysis(rng, request)
    return request


def set_up(tables: dict[str, list[Json]]) -> str:
    script = "\\i sql_tests/include/empty.sql\n\\set ECHO none\nCREATE SCHEMA data;"
    for name, rows in tables.items():
        script += f"""
            CREATE TABLE data.{name} ({TABLES[name]});
            INSERT INTO data.{name}
            SELECT * FROM json_populate_recordset(NULL::data.{name}, {literal(rows)});"""
    return f"""{script}
        ANALYZE data.{", data.".join(tables)};
        CREATE EXTENSION postgres_fdw;
        CREATE SERVER loopback FOREIGN DATA WRAPPER postgres_fdw
            OPTIONS (host :'host', port :'port', dbname :'DBNAME');
        CREATE USER MAPPING FOR CURRENT_USER SERVER loopback
            OPTIONS (user :'user', password :'password');
        CREATE SCHEMA remote;
        IMPORT FOREIGN SCHEMA data FROM SERVER loopback INTO remote;
        SET timezone = 'Asia/Tokyo';"""


def run(requests: list[Json], tables: dict[str, list[Json]]) -> dict[str, list[Json]]:
    layer = literal((INCLUDE / "property_layer.yaml").read_text())
    remote = """'{"schema_map": {"data": "remote"}}'"""
    routes = {
        "local": f"SELECT FROM metric_load({layer});",
        "whole": f"SELECT FROM metric_load({layer}, {remote});",
        "wrapper": "SET metric_agent.send_whole = off;",
    }
    queries = "".join(f"SELECT metric_query({literal(request)});\n" for request in requests)
    lines = psql(set_up(tables) + "".join(start + queries for start in routes.values()))
    answers = [json.loads(line) for line in lines if line.startswith("{")]
    assert len(answers) == len(routes) * len(requests)
    return {route: answers[n * len(requests) :][: len(requests)] for n, route in enumerate(routes)}


def same_cell(got: object, wanted: object) -> bool:
    if isinstance(got, int | float) and wanted is not None:
        return math.isclose(got, float(wanted), rel_tol=1e-12, abs_tol=1e-12)
    return got == wanted


def fault(answer: Json, wanted: list[Json]) -> str | None:
    if answer["status"] != "answered":
        return json.dumps({key: answer.get(key) for key in ("problems", "decline", "failure")})
    if len(answer["rows"]) != len(wanted):
        return f"{len(answer['rows'])} rows, not {len(wanted)}"
    for row, expected in zip(answer["rows"], wanted, strict=True):
        got = dict(zip(answer["columns"], row, strict=True))
        if got.keys() != expected.keys() or not all(same_cell(got[k], expected[k]) for k in got):
            return f"{got}, not {expected}"
    return None


def sum_fault(request: Json, answer: Json) -> str | None:
    """The groups of an additive metric make up its total, so their shares come to 1."""
    if not request.get("share") or {"having", "limit", "null_groups"} & request.keys():
        return None
    column = answer["columns"].index(request["metrics"][0] + "__share")
    shares = [row[column] for row in answer["rows"] if row[column] is not None]
    return None if not shares or math.isclose(sum(shares), 1) else f"shares sum to {sum(shares)}"


def try_seed(seed: int) -> int:
    rng = random.Random(seed)
    tables = make_tables(rng)
    sales, returns = ([looked_up(row, tables) for row in tables[t]] for t in ("sales", "returns"))
    requests = [make_request(rng) for _ in range(REQUESTS_PER_SEED)]
    answers = run(requests, tables)
    faults = 0
    for n, request in enumerate(requests):
        wanted = naive.answer(request, sales, returns)
        for route, given in answers.items():
            if message := fault(given[n], wanted) or sum_fault(request, given[n]):
                print(f"seed {seed}, {route}: {json.dumps(request)}\n  {message}")
                faults += 1
                break
    return faults


if __name__ == "__main__":
    seeds = range(int(os.environ.get("PROPERTY_SEEDS", "2")))
    sys.exit(1 if sum(try_seed(seed) for seed in seeds) else 0)
