#!/usr/bin/env python3
"""Feeds damaged layers, requests, conditions and questions to the public functions.

Bad input may be refused, but must not crash the server or raise an internal error, and a layer that
loads must survive an export.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "include"))
from fuzzing import ODD_VALUES, SQL_PIECES, mutate, psql, rng, run  # noqa: E402

EXAMPLE = Path("semantic/subscriptions")

DRIVERS = r"""
SET client_min_messages = error;
CREATE FUNCTION verdict(state text, message text) RETURNS text LANGUAGE sql AS $$
    SELECT CASE WHEN state LIKE 'XX%' THEN translate(message, E'\n', ' ') ELSE 'refused' END $$;

CREATE FUNCTION judge(answer jsonb, is_sql boolean) RETURNS text LANGUAGE sql AS $$
    SELECT CASE WHEN answer #>> '{failure,code}' IN ('INTERNAL_ERROR', 'RESULT_CONTRACT_MISMATCH')
                  OR answer #>> '{failure,code}' IN ('INVALID_SQL', 'COLUMN_NOT_FOUND')
                     AND NOT is_sql
                THEN answer ->> 'failure'
                WHEN (SELECT count(*) FROM metric_card(answer)) = 0 THEN 'an empty card'
                WHEN answer ->> 'status' = 'answered' THEN 'ok' ELSE 'refused' END $$;

CREATE FUNCTION try(kind text, input text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    loaded text;
BEGIN
    IF kind = 'question' THEN
        RETURN judge(metric_answer(input), false);
    ELSIF kind <> 'layer' THEN
        RETURN judge(metric_query(input::jsonb), input LIKE '%"where"%');
    END IF;
    PERFORM metric_load(input, '{"schema": "billing", "force": true}');
    loaded := (SELECT version FROM metric_agent.layer);
    PERFORM metric_list();
    PERFORM metric_load(metric_export());
    ASSERT loaded = (SELECT version FROM metric_agent.layer);
    RAISE SQLSTATE 'FUZZ0'; -- undoes the load
EXCEPTION
    WHEN SQLSTATE 'FUZZ0' THEN RETURN 'ok';
    WHEN assert_failure THEN RETURN 'the export loads as another layer';
    WHEN OTHERS THEN
        RETURN verdict(CASE WHEN loaded IS NULL THEN SQLSTATE ELSE 'XX' END, SQLERRM);
END $$;
"""

YAML_JUNK = [
    "", "~", "[]", "{}", "[[]]", "[~]", "[{}]", "{a: b}", "{name: ~}", "true", "0", "-1", "1e999",
    "9" * 30, '""', '" "', '"\\0"', "é", "*a", "&a x", "<<", "!!str", "|", "? ", "ref(",
    "source('a')", "a.b.c.d", "{{ Metric('mrr', []) }}", "1 day", "x" * 300,
]  # fmt: skip
PERIODS: list[Any] = [2025, "2026", "2026-03", "2026-Q1", "2026-03-09", "2026-02-30",
                      "2026-03-09 10:00", {"last": 3}, {"last": 2**31 - 1}]  # fmt: skip
GRAINS = ["hour", "day", "week", "month", "quarter", "year", "day_of_week", "extract_dow"]
WORDS = [
    "by", "top", "0", "3", "99999999999", "last", "per", "not", "except", "vs", "and", "or", "in",
    "since", "between", "Q5", "FY", "February 30", "year 0", "-", "%", "'", '"', "?", "é", "💶",
    "over", "share of", "growth", "days", "weeks ago", "first", "1/2/3", "x" * 200,
]  # fmt: skip


def damaged_layer(texts: list[str]) -> str:
    """Damages lines, words or whole values, so that most cases get past the syntax."""
    text = rng.choice(texts)
    if rng.random() < 0.2:
        return "".join(mutate(text.splitlines(keepends=True), ["---\n", "\t", "\r", "- \n"]))
    pattern = rng.choice([r"\w+", r"(?<=: )[^,{}\[\]\n]+", r"\{[^{}\n]*\}|\[[^\[\]\n]*\]"])
    parts = re.split(f"({pattern})", text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(1, len(parts), 2)
        parts[at] = rng.choice(YAML_JUNK if rng.random() < 0.5 else parts[1::2])
    return "".join(parts)


def sometimes_odd(value: object) -> object:
    return rng.choice(ODD_VALUES) if rng.random() < 0.06 else value


def filter_test(values: list[Any]) -> object:
    value = sometimes_odd(rng.choice(values))
    operator = rng.choice(["not", "gt", "gte", "lt", "lte", "any"])
    return rng.choice([value, value, [value, rng.choice(values)], {operator: value}])


def random_request(metrics: dict[str, list[str]]) -> dict[str, object]:
    names = rng.sample(sorted(metrics), rng.choice([1, 1, 1, 2]))
    time = f"metric_time__{rng.choice(GRAINS)}"
    groups = rng.sample([*metrics[names[0]], time, time, time], rng.randrange(3))
    choices = {
        "filters": rng.choice([
            {time: filter_test(PERIODS)},
            {rng.choice(metrics[names[0]]): filter_test(["NO", "card", 1, None, *PERIODS[:3]])},
        ]),
        "having": {names[0]: filter_test([0, 10.5])},
        "order_by": [sometimes_odd(rng.choice(["", "-"]) + rng.choice(names + groups))],
        "limit": rng.choice([0, 1, 5, 2**31 - 1]),
        "ties": "include",
        "null_groups": "drop",
        "compare": rng.choice(["previous_period", "previous_year"]),
        "share": rng.choice([True, {"of": rng.choice(groups or names)}]),
        "completeness": "latest_complete",
        "start_time": rng.choice(PERIODS),
        "end_time": rng.choice(PERIODS),
        "min_max_only": True,
        "apply_group_by": False,
    }  # fmt: skip
    request = {"metrics": names if rng.random() < 0.9 else [], "group_by": groups}
    request |= {key: choices[key] for key in rng.sample(sorted(choices), rng.randrange(4))}
    return {key: sometimes_odd(value) for key, value in request.items()}


def random_condition(metrics: dict[str, list[str]]) -> dict[str, object]:
    name = rng.choice(sorted(metrics))
    templates = [
        f"{{{{ Dimension('{rng.choice(metrics[name])}') }}}} IS NOT NULL",
        f"{{{{ TimeDimension('metric_time', '{rng.choice(GRAINS)}') }}}} >= '2026-01-01'",
        f"{{{{ Metric('{rng.choice(sorted(metrics))}', group_by=['account']) }}}} > 1",
        "{{ Entity('account') }} < 10",
    ]
    condition = rng.choice([" AND ", " OR "]).join(rng.sample(templates, rng.choice([1, 2])))
    if rng.random() < 0.8:
        condition = "".join(mutate(re.findall(r" ?(?:\w+|\S)", condition), SQL_PIECES))
    return {"metrics": [name], "where": condition}


def random_question(questions: list[str]) -> str:
    words = rng.choice(questions).split()
    if rng.random() < 0.4:
        words = words[: rng.randrange(len(words)) + 1] + rng.choice(questions).split()[-3:]
    return " ".join(mutate(words, WORDS))


def main() -> int:
    setup = psql(
        f"\\i sql_tests/include/subscriptions.sql\n\\set ECHO none\n{DRIVERS}"
        "SELECT json_build_array((SELECT json_object_agg(name, dimensions) FROM metric_list()),"
        " ARRAY(SELECT question FROM metric_agent.golden_questions ORDER BY id))::jsonb;"
    )
    if setup.returncode != 0:
        sys.exit(setup.stderr)
    metrics, questions = json.loads(setup.stdout.splitlines()[-1])
    layers = [
        "\n---\n".join(path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.yaml"))
                       if path.stem not in ("golden", "roles"))
        for folder in (EXAMPLE, Path("semantic/shop"))
    ]  # fmt: skip
    layers.append(Path("sql_tests/include/every_key.yaml").read_text(encoding="utf-8"))
    faults = run("layer", lambda: damaged_layer(layers))
    faults += run("request", lambda: json.dumps(random_request(metrics)))
    faults += run("where", lambda: json.dumps(random_condition(metrics)))
    faults += run("question", lambda: random_question(questions))
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
