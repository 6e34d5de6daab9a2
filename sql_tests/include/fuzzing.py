"""What the fuzz tests share. FUZZ_SEED and FUZZ_RUNS (cases of each kind) choose another run.

Each test defines the SQL function try(kind, input), which gives 'ok' or 'refused', or else says
what went wrong.
"""

import os
import random
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

SEED = int(os.environ.get("FUZZ_SEED", "1"))
RUNS = int(os.environ.get("FUZZ_RUNS", "150"))
rng = random.Random(SEED)

ODD_VALUES: list[Any] = [
    None, True, 0, -1, 1.5, 10**30, "", " ", "'", "%s", "\\", "é", "x" * 300, [],
    {}, [[]], [None], {"": {}}, "__", "-", "9999-12-31", "0001-01-01",
]  # fmt: skip
SQL_PIECES = [
    "=", "<>", "<", "AND", "OR", "NOT", "(", ")", ",", "IS NULL", "IN ('a', 'b')", "1", "'",
    "'2026-01-01'", "::int", "::date", "lower(", "CASE WHEN", "THEN", "END", "--", "/*", ";",
    "BETWEEN", "{{", "}}", "$1", "[1]", "COLLATE \"C\"", "SELECT", "NULL", "/ 0", "LIKE '%'",
    "interval '1 day'", "ARRAY[]", "ROW(1, 2)", "AT TIME ZONE 'UTC'", "é",
]  # fmt: skip


def psql(script: str) -> subprocess.CompletedProcess[str]:
    command = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1"]
    environment = os.environ | {"PGCLIENTENCODING": "UTF8"}
    return subprocess.run(
        command, input=script, capture_output=True, encoding="utf-8", env=environment
    )


def mutate(tokens: list[str], junk: list[str]) -> list[str]:
    tokens = list(tokens)
    for _ in range(rng.choice([1, 1, 2, 3])):
        at = rng.randrange(len(tokens))
        other = rng.choice(tokens if rng.random() < 0.5 else junk)
        tokens[at : at + 1] = rng.choice([[other], [other], [""], [tokens[at], " ", other]])
    return tokens


def run(kind: str, make: Callable[[], str]) -> int:
    """Returns the number of faults, and saves the input of the first few."""
    cases = [make() for _ in range(RUNS)]
    calls = "".join(f"SELECT try('{kind}', $fuzz${case}$fuzz$);\n" for case in cases)
    result = psql("\\connect regress_front\nSET client_min_messages = error;\n" + calls)
    outcomes = result.stdout.splitlines()
    if result.returncode != 0:
        outcomes.append(result.stderr)
    faults = [i for i, outcome in enumerate(outcomes) if outcome not in ("ok", "refused")]
    for i in faults[:10]:
        path = Path(f"build/results/fuzz-{SEED}-{kind}-{i}.txt")
        path.write_text(cases[i], encoding="utf-8")
        print(f"{path}: {outcomes[i]}")
    print(f"{kind}: {outcomes.count('ok')} accepted, {outcomes.count('refused')} refused")
    return len(faults) + (outcomes.count("ok") == 0)
