#!/usr/bin/env python3
"""Feeds damaged statements to the guard, and damaged replies to both of a model's tool loops.

Neither may crash the server or raise an internal error. A statement that the guard accepts runs as
written back from its tree, and must give the rows that it gives when run directly.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "include"))
from fuzzing import ODD_VALUES, SQL_PIECES, mutate, psql, rng, run  # noqa: E402
from mock_model import MockModel, chat_reply  # noqa: E402

DRIVERS = r"""
CREATE FUNCTION sorted(rows jsonb) RETURNS jsonb
RETURN (SELECT jsonb_agg(r ORDER BY r) FROM jsonb_array_elements(rows) r);

CREATE FUNCTION direct(sql text) RETURNS SETOF jsonb LANGUAGE plpgsql
SET search_path = analytics SET timezone = 'Europe/Berlin' AS $$
BEGIN
    RETURN QUERY EXECUTE format(E'SELECT (SELECT jsonb_agg(value) FROM json_each(to_json(direct)))
                                  FROM (%s\n) direct', rtrim(sql, '; '));
END $$;

CREATE FUNCTION try(kind text, input jsonb) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answer jsonb;
BEGIN
    PERFORM set_config('metric_agent.model_url', input ->> 'url', true),
            set_config('metric_agent.model_name', 'scripted', true),
            set_config('metric_agent.model_calls_per_hour', '0', true),
            set_config('metric_agent.generated_timeout', '1s', true),
            set_config('role', input ->> 'role', true);
    IF kind = 'reply' THEN
        answer := metric_answer(input ->> 'question', input -> 'options');
    ELSE
        PERFORM metric_validate_sql(input ->> 'sql', input ->> 'question');
        answer := metric_rerun((metric_query('{}') ->> 'id')::uuid, input - 'role' - 'question');
    END IF;
    PERFORM metric_card(answer), metric_explain((answer ->> 'id')::uuid);
    RESET ROLE;
    IF answer #>> '{failure,code}' = 'INTERNAL_ERROR' THEN
        RETURN 'an internal error';
    ELSIF answer ->> 'status' <> 'answered' THEN
        RETURN 'refused';
    ELSIF input ->> 'role' = 'analyst' AND input ->> 'sql' !~* 'limit|\*\s+from|;' THEN
        IF sorted(answer -> 'rows') <> sorted((SELECT jsonb_agg(r) FROM direct(input ->> 'sql') r))
        THEN RETURN 'other rows'; END IF;
    END IF;
    RETURN 'ok';
EXCEPTION WHEN OTHERS THEN
    RETURN translate(SQLERRM, E'\n', ' ');
END $$;
"""

ROLES = ["analyst", "analyst", "finance", "lead_emea"]
# A statement is cut into tokens, calls or clauses.
CUTS = [r" ?(?:'[^']*'|\w+|\S)", r" ?(?:\w*\([^()]*\)|\S+)", r".+?(?= [A-Z]{3}|$)"]
CLAUSES = [
    "DISTINCT", "GROUP BY 1", "GROUP BY ROLLUP (1)", "HAVING count(*) > 1", "ORDER BY 1", "LIMIT 1",
    "OVER ()", "FILTER (WHERE true)", "LEFT", "FULL", "NATURAL", "LATERAL", "UNION SELECT 1", "*",
    "JOIN fct_refunds USING (order_id)", ", dim_products", "(SELECT 1)", "(VALUES (1))", "AS x",
]  # fmt: skip
MARCH = {"metrics": ["orders"], "filters": {"metric_time__month": "2026-03"}}
TAX = "SELECT sum(tax_eur) FROM fct_orders WHERE status <> 'cancelled'"
SEMANTIC_CALLS = {
    "list_metrics": {"search": "orders"},
    "describe_metric": {"metric": "orders"},
    "query_metric": {**MARCH, "readings": {"gizmos": "orders"}},
    "ask_back": {"phrase": "gizmos", "options": [MARCH, {"metrics": ["net_revenue"]}]},
    "cannot_answer": {"kind": "not_in_data", "reason": "There are no gizmos."},
}
GENERATED_CALLS = {
    "search_metadata": {"text": "tax"},
    "search_sources": {"text": "tax"},
    "inspect_table": {"table": "fct_refunds"},
    "validate_sql": {"sql": TAX},
    "run_sql": {"sql": TAX},
    "cannot_answer": {},
}
mock = MockModel().start()


def sample_statements() -> list[tuple[str | None, str]]:
    """The statements of the guard's own tests, each with the question above it, if any."""
    samples = []
    for name in ("statement_meaning", "statement_guard"):
        question = None
        for line in Path(f"sql_tests/{name}.sql").read_text(encoding="utf-8").splitlines():
            if line.startswith("?|"):
                question = line[2:]
            elif found := re.fullmatch(r"(?:ok\||(?=.* AS a\b))((?:SELECT|WITH) .*[^;,])", line):
                samples.append((question, found[1]))
    return samples


def shape(token: str) -> str:
    return re.sub(r"[a-z_]+", "a", re.sub(r"[0-9]+", "0", token))[:6]


def damaged_statement(samples: list[tuple[str | None, str]]) -> str:
    question, sql = rng.choice(samples)
    pattern = rng.choice(CUTS)
    others = re.findall(pattern, rng.choice(samples)[1])
    junk = rng.choice([others, others, [f" {piece}" for piece in SQL_PIECES + CLAUSES]])
    tokens = re.findall(pattern, sql)
    # A part that gives way to its like, such as one function to another, often leaves valid SQL.
    at = rng.randrange(len(tokens))
    like = [token for _, text in samples for token in re.findall(pattern, text)
            if shape(token) == shape(tokens[at])]  # fmt: skip
    swapped = [*tokens[:at], rng.choice(like), *tokens[at + 1 :]]
    sql = "".join(rng.choice([swapped, mutate(tokens, junk)]))
    return json.dumps({"role": rng.choice(ROLES), "question": question, "sql": sql})


def damaged(value: Any) -> Any:
    if rng.random() < 0.1:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: damaged(item) for key, item in value.items() if rng.random() > 0.03}
    return [damaged(item) for item in value] if isinstance(value, list) else value


def damaged_step(calls: dict[str, Any]) -> object:
    """Damages the tool call, its text, or the provider's envelope around it."""
    tool = rng.choice(sorted(calls))
    call = {"tool": tool, "arguments": calls[tool]}
    tokens = re.findall(r"\w+|\W", json.dumps(call))
    return rng.choice([
        damaged(call),
        damaged(call),
        "".join(mutate(tokens, ["\\u0000", "\\ud800", "\0", "1e999", "```", "<think>", "[" * 40])),
        {"http": {"body": damaged(chat_reply("", call))}},
    ])  # fmt: skip


def damaged_replies() -> str:
    question, options, calls = rng.choice([
        ("gizmos in March 2026", {"lanes": "semantic"}, SEMANTIC_CALLS),
        ("gizmos in March 2026", {"baseline": "model"}, SEMANTIC_CALLS),
        ("total tax", {"lanes": "generated"}, GENERATED_CALLS),
    ])  # fmt: skip
    url = mock.url(*(damaged_step(calls) for _ in range(4)))
    case = {"role": rng.choice(ROLES), "question": question, "options": options, "url": url}
    return json.dumps(case)


def main() -> int:
    setup = psql(f"\\i sql_tests/include/shop.sql\n\\set ECHO none\n{DRIVERS}")
    if setup.returncode != 0:
        sys.exit(setup.stderr)
    samples = sample_statements()
    faults = run("statement", lambda: damaged_statement(samples))
    faults += run("reply", damaged_replies)
    return min(faults, 1)


if __name__ == "__main__":
    sys.exit(main())
