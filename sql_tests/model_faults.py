#!/usr/bin/env python3
"""The way to a model's server, against a mock on loopback whose replies and faults are scripted."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
import unittest
from pathlib import Path
from typing import Any

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent / "include"))
from mock_model import MockModel  # noqa: E402

Answer = dict[str, Any]

PSQL = ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", "-d", "regress_front"]
KEY = "scripted-key-0123456789"
DECLINE = {"tool": "cannot_answer", "arguments": {"kind": "not_in_data"}}
ASK = """SELECT metric_answer('How is the weather?', '{"baseline": "model"}');"""
mock = MockModel().start()


def http(**fault: object) -> dict[str, Any]:
    return {"http": fault}


def settings(url: str, **others: object) -> str:
    values = {"url": url, "name": "scripted", "calls_per_hour": 0, **others}
    return "".join(f"SET metric_agent.model_{name} = '{value}';" for name, value in values.items())


def run(sql: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(PSQL, input=sql, capture_output=True, text=True, check=False)


def output(sql: str) -> str:
    result = run(sql)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def answers(sql: str) -> list[Answer]:
    return [json.loads(line) for line in output(sql).splitlines()]


def ask(*steps: object, **others: object) -> Answer:
    return answers(settings(mock.url(*steps), **others) + ASK)[0]


def write_on_server(name: str, text: str) -> str:
    content = f"decode('{text.encode().hex()}', 'hex')"
    output(f"SELECT lo_from_bytea(0, {content}) AS file \\gset\nSELECT lo_export(:file, '{name}')")
    return name


def read_on_server(name: str) -> str:
    return output(f"SELECT encode(pg_read_binary_file('{name}'), 'escape')")


def setUpModule() -> None:
    subprocess.run([*PSQL[:-1], "postgres", "-f", "sql_tests/include/shop.sql"], check=True)


class Case(unittest.TestCase):
    def setUp(self) -> None:
        mock.requests.clear()

    def assert_unavailable(self, answer: Answer, cause: str, calls: int = 1) -> None:
        self.assertEqual(answer["failure"]["code"], "MODEL_UNAVAILABLE")
        self.assertIn(cause, answer["failure"]["message"])
        self.assertNotIn("127.0.0.1", json.dumps(answer))
        self.assertEqual(len(mock.requests), calls)


class Providers(Case):
    def test_compatible(self) -> None:
        usage = ask(DECLINE)["provenance"]["model"]
        self.assertEqual(
            (usage["calls"], usage["input_tokens"], usage["output_tokens"]), (1, 100, 10)
        )
        (request,) = mock.requests
        body = request["body"]
        self.assertTrue(request["path"].endswith("/v1/chat/completions"))
        self.assertNotIn("Authorization", request["headers"])
        self.assertEqual([message["role"] for message in body["messages"]], ["system", "user"])
        self.assertEqual((body["temperature"], body["seed"], body["max_tokens"]), (0, 1, 1024))
        self.assertIn("net_revenue", json.dumps(body["response_format"]["json_schema"]["schema"]))

    def test_openai(self) -> None:
        ask(DECLINE, provider="openai", key_file=write_on_server("key", KEY + "\r\n"))
        (request,) = mock.requests
        self.assertEqual(request["headers"]["Authorization"], f"Bearer {KEY}")
        self.assertEqual(
            set(request["body"]), {"model", "messages", "max_completion_tokens", "response_format"}
        )

    def test_anthropic(self) -> None:
        answer = ask(DECLINE, provider="anthropic", key_file=write_on_server("key", KEY))
        self.assertEqual(answer["status"], "declined")
        self.assertEqual(answer["provenance"]["model"]["input_tokens"], 100)
        (request,) = mock.requests
        self.assertTrue(request["path"].endswith("/v1/messages"))
        self.assertEqual(request["headers"]["x-api-key"], KEY)
        self.assertEqual(request["headers"]["anthropic-version"], "2023-06-01")
        self.assertEqual([message["role"] for message in request["body"]["messages"]], ["user"])
        self.assertEqual(
            set(request["body"]), {"model", "system", "messages", "max_tokens", "output_config"}
        )

    def test_parameters_are_added_and_removed(self) -> None:
        ask(DECLINE, parameters='{"seed": null, "reasoning_effort": "none"}')
        self.assertNotIn("seed", mock.requests[0]["body"])
        self.assertEqual(mock.requests[0]["body"]["reasoning_effort"], "none")
        self.assert_unavailable(ask(DECLINE, parameters="seed=1"), "not a JSON object")

    def test_a_refused_schema_is_not_sent_again(self) -> None:
        both = answers(settings(mock.url(http(status=400), DECLINE)) + ASK * 2)
        self.assertEqual([answer["status"] for answer in both], ["declined"] * 2)
        self.assertEqual(
            ["response_format" in r["body"] for r in mock.requests], [True, False, False]
        )


class Faults(Case):
    def test_no_model_is_contacted_unless_configured(self) -> None:
        self.assert_unavailable(answers(ASK)[0], "none is configured", calls=0)

    def test_rules_answer_while_the_model_is_down(self) -> None:
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            known, unknown = answers(
                settings(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1")
                + "SELECT metric_answer('orders in 2025');"
                + "SELECT metric_answer('zorkmids in 2025');"
            )
        self.assertEqual(known["status"], "answered")
        self.assert_unavailable(unknown, "accepts no connection", calls=0)

    def test_time_out(self) -> None:
        self.assert_unavailable(ask(http(delay=60), timeout="500ms"), "in time")

    def test_retries_are_bounded(self) -> None:
        self.assert_unavailable(ask(http(status=503)), "status 503", calls=3)

    def test_retry_after_is_honoured_with_a_notice(self) -> None:
        url = mock.url(http(status=429, headers={"Retry-After": 2}), http(hang_up=True), DECLINE)
        start = time.monotonic()
        result = run(settings(url) + ASK)
        self.assertGreater(time.monotonic() - start, 3)
        self.assertEqual(json.loads(result.stdout)["status"], "declined")
        self.assertEqual(result.stderr.count("waiting for the language model"), 1)

    def test_what_waiting_cannot_mend_is_not_retried(self) -> None:
        for fault, cause in [
            (http(status=429, headers={"Retry-After": 3600}), "status 429"),
            (http(status=429, body={"error": {"code": "insufficient_quota"}}), "status 429"),
            (http(status=401), "refused the key"),
            (http(status=404), "status 404"),
            (http(status=307, headers={"Location": mock.url(DECLINE)}), "status 307"),
            (http(size=2_000_000), "too long"),
            (http(body="<html>"), "format"),
            (http(body="[" * 10_000), "format"),
            (http(body={"choices": []}), "format"),
            (http(body='{"choices": [{"message": {"content": "\xff"}}]}'), "format"),
            (http(body={"choices": [{"message": {"content": "\0"}}]}), "format"),
        ]:
            with self.subTest(fault=str(fault)[:80]):
                self.setUp()
                self.assert_unavailable(ask(fault), cause)

    def test_a_reply_cut_off_or_empty_is_no_call(self) -> None:
        cut = {"message": {"content": json.dumps(DECLINE)}, "finish_reason": "length"}
        empty = {"message": {"content": None, "refusal": "No."}}
        answer = ask(http(body={"choices": [cut]}), http(body={"choices": [empty]}))
        self.assertEqual(answer["failure"]["code"], "STEP_LIMIT")
        self.assertEqual(len(mock.requests), 4)

    def test_cancel_is_prompt_and_leaks_no_socket(self) -> None:
        def sockets(process: int) -> int:
            files = Path(f"/proc/{process}/fd").iterdir()
            return sum(os.readlink(file).startswith(("socket", "pipe")) for file in files)

        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        for wait in http(delay=60), http(status=503, headers={"Retry-After": 60}):
            self.setUp()
            with subprocess.Popen([*PSQL, "-v", "ON_ERROR_STOP=0"], text=True, **pipes) as psql:
                first = settings(mock.url(DECLINE, wait)) + ASK + "SELECT pg_backend_pid();"
                print(first, file=psql.stdin, flush=True)
                _, backend = psql.stdout.readline(), int(psql.stdout.readline())
                before = sockets(backend)
                print(ASK, file=psql.stdin, flush=True)
                while len(mock.requests) < 2:
                    time.sleep(0.01)
                start = time.monotonic()
                os.kill(backend, signal.SIGINT)
                self.assertIn("canceling statement", next(e for e in psql.stderr if "ERROR" in e))
                self.assertLess(time.monotonic() - start, 2)
                self.assertEqual(sockets(backend), before)


class Limits(Case):
    def test_calls_are_counted_by_role_across_connections_and_rollbacks(self) -> None:
        def ask_as(role: str) -> Answer:
            limited = settings(mock.url(DECLINE), calls_per_hour=2)
            return answers(f"{limited} SET ROLE {role}; BEGIN READ ONLY; {ASK} ROLLBACK;")[0]

        if (left := 3600 - time.time() % 3600) < 10:
            time.sleep(left)
        self.assertEqual([ask_as("finance")["status"] for _ in range(2)], ["declined"] * 2)
        self.assert_unavailable(ask_as("finance"), "its 2 calls", calls=2)
        self.assertEqual(ask_as("analyst")["status"], "declined")

    def test_askers_neither_set_nor_read_the_endpoint(self) -> None:
        url = mock.url(DECLINE)
        self.assertIn("permission denied", run(f"{ASK} SET ROLE analyst; {settings(url)}").stderr)
        self.assertNotEqual(
            run(f"{ASK} SET ROLE analyst; SHOW metric_agent.model_url").returncode, 0
        )
        # Before the library is loaded, any setting can be set.
        early = answers(f"SET SESSION AUTHORIZATION analyst; {settings(url)} {ASK}")[0]
        self.assert_unavailable(early, "none is configured", calls=0)

    def test_the_key_is_nowhere_even_if_the_server_repeats_it(self) -> None:
        secret = {"key_file": write_on_server("key", KEY), "record": "with_key.jsonl"}
        echo = {"tool": "cannot_answer", "arguments": {"kind": "not_in_data", "reason": KEY}}
        documents = [ask(echo, **secret), ask(http(status=401, body=f"Bad key {KEY}"), **secret)]
        log, recording = read_on_server("../log"), read_on_server("with_key.jsonl")
        receipts = output("SELECT string_agg(r::text, '') FROM metric_agent.receipts r")
        for text in log, recording, receipts:
            self.assertIn("[key]", text)
        self.assertNotIn(KEY, json.dumps(documents) + log + recording + receipts)

    def test_a_bad_key_file_is_named(self) -> None:
        self.assert_unavailable(ask(DECLINE, key_file="absent"), "cannot be opened", calls=0)
        for text in "", f"{KEY}\nX-Other: header", f"\ufeff{KEY}":
            answer = ask(DECLINE, key_file=write_on_server("key", text))
            self.assert_unavailable(answer, "other than a key", calls=0)


class Recordings(Case):
    def test_replay_needs_the_same_messages_and_no_server(self) -> None:
        ask("Sunny.", DECLINE, record="first.jsonl")
        self.setUp()
        replay = settings("", replay="first.jsonl", record="second.jsonl")
        same, changed = answers(replay + ASK + ASK.replace("weather", "wind"))
        self.assertEqual((same["status"], same["provenance"]["model"]["calls"]), ("declined", 2))
        self.assert_unavailable(changed, "recording has no reply", calls=0)
        self.assertEqual(read_on_server("second.jsonl"), read_on_server("first.jsonl"))

    def test_only_missing_replies_are_fetched(self) -> None:
        ask("Sunny.", record="partial.jsonl", max_calls=2)
        self.setUp()
        answer = ask(DECLINE, replay="partial.jsonl")
        self.assertEqual((answer["provenance"]["model"]["calls"], len(mock.requests)), (3, 1))


class Embeddings(Case):
    def prompt(self, embeddings: str, question: str) -> str:
        output(
            settings(mock.url(DECLINE), catalog_tokens=50)
            + f"SET metric_agent.embedding_url = '{embeddings}';"
            + ASK.replace("How is the weather?", question)
        )
        return mock.requests[-1]["body"]["messages"][0]["content"]

    def test_they_rank_the_pack_and_are_fetched_once(self) -> None:
        url = mock.url([["newcomers", "new_customers"]])
        self.assertIn("- new_customers", self.prompt(url, "newcomers"))
        self.assertGreater(len(mock.requests[1]["body"]["input"]), 10)
        self.setUp()
        self.assertIn("- new_customers", self.prompt(url, "any newcomers?"))
        self.assertEqual(
            [r["body"].get("input") for r in mock.requests], [["any newcomers?"], None]
        )

    def test_words_rank_the_pack_when_they_fail(self) -> None:
        for fault in http(status=404), http(body={"data": [{"index": 7, "embedding": "x"}]}):
            self.assertIn("- units_sold", self.prompt(mock.url(fault), "units"))


unittest.main()
