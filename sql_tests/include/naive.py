"""Requests on property_layer.yaml, evaluated row by row in exact arithmetic, with no SQL."""

from __future__ import annotations

import statistics
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from fractions import Fraction
from typing import Any

Row = dict[str, Any]
Groups = dict[tuple[Any, ...], Any]

SPINE = [date(2023, 10, 4) + timedelta(n) for n in range(364)]
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
TIME = "metric_time__"


def sprint(day: date) -> str | None:
    return f"S{(day - SPINE[0]).days // 14 + 1}" if SPINE[0] <= day <= SPINE[-1] else None


BUCKETS: dict[str, Callable[[date], Any]] = {
    "day": lambda d: d.isoformat(),
    "week": lambda d: (d - timedelta((d.weekday() - 2) % 7)).isoformat(),
    "month": lambda d: d.replace(day=1).isoformat(),
    "quarter": lambda d: date(d.year, (d.month - 1) // 3 * 3 + 1, 1).isoformat(),
    "year": lambda d: date(d.year, 1, 1).isoformat(),
    "day_of_week": lambda d: WEEKDAYS[d.weekday()],
    "sprint": sprint,
}


@dataclass(frozen=True)
class Scope:
    """Rows have every dimension already looked up, under its request name."""

    sales: list[Row]
    returns: list[Row]
    group_by: list[str]
    filters: dict[str, Any]
    shift: timedelta = timedelta(0)

    def value(self, name: str, row: Row, day: date) -> Any:  # noqa: ANN401
        return BUCKETS[name.removeprefix(TIME)](day) if name.startswith(TIME) else row[name]

    def passes(self, row: Row, day: date) -> bool:
        return all(meets(self.value(name, row, day), test) for name, test in self.filters.items())

    def key(self, row: Row, day: date) -> tuple[Any, ...]:
        return tuple(self.value(name, row, day) for name in self.group_by)

    def grouped(self, rows: list[Row]) -> Groups:
        groups = defaultdict(list)
        for row in rows:
            day = row["day"] + self.shift
            if self.passes(row, day):
                groups[self.key(row, day)].append(row)
        return groups


def meets(value: Any, test: Any) -> bool:  # noqa: ANN401
    if not isinstance(test, dict):
        return value in (test if isinstance(test, list) else [test])
    if "any" in test:
        return any(word in test["any"] for word in value)
    if "not" in test:
        return not meets(value, test["not"])
    return value is not None and test.get("gte", value) <= value <= test.get("lte", value)


def of_amounts(function: Callable[[list[Fraction]], Any]) -> Callable[[list[Row]], Any]:
    def aggregate(rows: list[Row]) -> Any:  # noqa: ANN401
        amounts = [Fraction(row["amount"]) for row in rows if row["amount"] is not None]
        return function(amounts) if amounts else None

    return aggregate


def buyers(rows: list[Row]) -> int:
    return len({row["buyer"] for row in rows} - {None})


def amounts(rows: list[Row]) -> int:
    return len({row["amount"] for row in rows} - {None})


total = of_amounts(sum)
SALES: dict[str, Callable[[list[Row]], Any]] = {
    "total": total,
    "sale_count": len,
    "priced": lambda rows: sum(row["amount"] is not None for row in rows),
    "large": lambda rows: sum((row["amount"] or 0) > 5 for row in rows),
    "buyers": buyers,
    "amounts": amounts,
    "mean": of_amounts(statistics.mean),
    "middle": of_amounts(statistics.median),
    "largest": of_amounts(max),
}


def simple(scope: Scope, rows: list[Row], aggregate: Callable[[list[Row]], Any]) -> Groups:
    groups = {key: aggregate(members) for key, members in scope.grouped(rows).items()}
    if not groups and not scope.group_by:
        return {(): 0 if aggregate in (buyers, amounts) else None}
    return groups


def cumulative(
    scope: Scope, first_day: Callable[[date], date], aggregate: Callable[..., Any], take: int
) -> Groups:
    days = defaultdict(list)
    for shown in SPINE:
        read = shown - scope.shift
        windows = defaultdict(list)
        for row in scope.sales:
            if first_day(read) <= row["day"] <= read and scope.passes(row, shown):
                windows[scope.key(row, shown)].append(row)
        for key, rows in windows.items():
            days[key].append(aggregate(rows))
    return {key: values[take] for key, values in days.items()}


def stock(scope: Scope) -> Groups:
    times = replace(scope, group_by=[name for name in scope.group_by if name.startswith(TIME)])
    latest = []
    for rows in times.grouped(scope.returns).values():
        latest += [row for row in rows if row["day"] == max(other["day"] for other in rows)]
    return simple(scope, latest, total)


def conversions(scope: Scope) -> Groups:
    bases = [(row, key) for key, rows in scope.grouped(scope.sales).items() for row in rows]
    counts: Groups = defaultdict(int)
    for event in scope.returns:
        causes = [
            (row["day"], key)
            for row, key in bases
            if row["buyer"] is not None
            and row["buyer"] == event["buyer"]
            and 0 <= (event["day"] - row["day"]).days < 10
        ]
        if causes:
            tied = [key for day, key in causes if day == max(day for day, _ in causes)]
            counts[min(tied, key=lambda key: [(part is None, part) for part in key])] += 1
    return counts


def divide(a: Any, b: Any) -> Fraction | None:  # noqa: ANN401
    return Fraction(a) / b if a is not None and b else None


def subtract(a: Any, b: Any) -> Any:  # noqa: ANN401
    return None if a is None or b is None else a - b


def combine(function: Callable[..., Any], *inputs: Groups) -> Groups:
    return {key: function(*(i.get(key) for i in inputs)) for key in set().union(*inputs)}


def evaluate(metric: str, scope: Scope) -> Groups:
    def of(name: str) -> Groups:
        return evaluate(name, scope)

    def sales_where(name: str, value: str) -> list[Row]:
        return [row for row in scope.sales if row[name] == value]

    if metric in SALES:
        return simple(scope, scope.sales, SALES[metric])
    week_earlier = replace(scope, shift=scope.shift + timedelta(7))
    return {
        "total_a": lambda: simple(scope, sales_where("sale__kind", "a"), total),
        "buyers_big": lambda: simple(scope, sales_where("store__band", "big"), buyers),
        "returned": lambda: simple(scope, scope.returns, total),
        "stock": lambda: stock(scope),
        "return_rate": lambda: combine(divide, of("returned"), of("total")),
        "net": lambda: combine(lambda a, b: subtract(a, b or 0), of("total"), of("returned")),
        "net_each": lambda: combine(divide, of("net"), of("large")),
        "weekly_change": lambda: combine(subtract, of("total"), evaluate("total", week_earlier)),
        "returned_change": lambda: combine(
            subtract, of("returned"), evaluate("returned", week_earlier)
        ),
        "trailing_total": lambda: cumulative(scope, lambda d: d - timedelta(4), total, -1),
        "month_buyers": lambda: cumulative(scope, lambda d: d.replace(day=1), buyers, 0),
        "came_back": lambda: combine(divide, conversions(scope), of("sale_count")),
    }[metric]()


def metric_columns(metric: str, scope: Scope, request: dict[str, Any]) -> dict[str, Groups]:
    now = evaluate(metric, scope)
    columns = {metric: now}
    if "compare" in request:
        period = request["filters"][TIME + "day"]
        length = date.fromisoformat(period["lte"]) - date.fromisoformat(period["gte"])
        before = evaluate(metric, replace(scope, shift=length + timedelta(1)))
        change = combine(subtract, now, before)
        columns[metric + "__previous"] = before
        columns[metric + "__change"] = change
        columns[metric + "__growth"] = combine(lambda c, b: divide(c, abs(b or 0)), change, before)
    if request.get("share"):
        whole = evaluate(metric, replace(scope, group_by=[]))[()]
        columns[metric + "__share"] = {key: divide(value, whole) for key, value in now.items()}
    return columns


def sort_value(name: str, value: Any) -> tuple[bool, Any]:  # noqa: ANN401
    if value is not None and name == TIME + "day_of_week":
        value = WEEKDAYS.index(value)
    elif value is not None and name == TIME + "sprint":
        value = int(value[1:])
    return value is None, value


def answer(request: dict[str, Any], sales: list[Row], returns: list[Row]) -> list[Row]:
    names = request["group_by"]
    scope = Scope(sales, returns, names, request["filters"])
    columns: dict[str, Groups] = {}
    for metric in request["metrics"]:
        columns |= metric_columns(metric, scope, request)
    rows = [
        dict(zip(names, key, strict=True)) | {name: v.get(key) for name, v in columns.items()}
        for key in set().union(*columns.values())
    ]
    for metric, test in request.get("having", {}).items():
        rows = [row for row in rows if meets(row[metric], test)]
    if request.get("null_groups") == "drop":
        rows = [row for row in rows if all(row[name] is not None for name in names)]
    rows.sort(key=lambda row: [sort_value(name, row[name]) for name in names])
    if "order_by" not in request:
        return rows
    ranked = request["order_by"][0].removeprefix("-")
    rows.sort(key=lambda row: (row[ranked] is None, -(row[ranked] or 0)))
    kept, rest = rows[: request["limit"]], rows[request["limit"] :]
    if request["ties"] == "include":
        kept += [row for row in rest if row[ranked] == kept[-1][ranked]]
    return kept
