/*
 * generated.c
 *		The generated lane: a model writes SQL for what the layer cannot express.
 *
 * No model is called unless each word of the question has a table, a column or an operation to
 * stand for it. What the model writes must then pass the guard; it gets one repair.
 */
#include "postgres.h"

#include "utils/guc.h"

#include "answer/drafts.h"
#include "answer/guarded.h"
#include "api/settings.h"
#include "common/errors.h"
#include "common/strings.h"
#include "model/generated.h"
#include "model/json.h"
#include "model/lane.h"

#define NORMAL_BUDGET 5
#define LARGE_BUDGET 15
#define MAX_SUBMISSIONS 2

static const char *const schema_only_system =
	"You write one PostgreSQL SELECT that answers a business question. Reply with one JSON object:\n"
	"{\"tool\":\"run_sql\",\"arguments\":{\"sql\":\"SELECT ...\"}}, or\n"
	"{\"tool\":\"cannot_answer\",\"arguments\":{}} if the tables cannot answer it.\n"
	"Write dates out; do not read the clock.\n";

typedef struct Run
{
	Answer *answer;
	const Verdict *verdict;
	const List *period;
} Run;

GuardRequest *
generated_guard_request(Asker *asker, const List *tables, const char *sql)
{
	GuardRequest *request = palloc0(sizeof(GuardRequest));

	request->asker = asker;
	request->sql = sql ? sql : "";
	request->scrutiny = SCRUTINY_SOUNDNESS;
	request->author = AUTHOR_MODEL;
	request->tables = list_copy(tables);
	return request;
}

Verdict
generated_check(Writing *writing, const char *sql)
{
	GuardRequest *request = generated_guard_request(writing->answer->asker, writing->tables, sql);

	request->uninspected = list_difference_ptr(writing->tables, writing->inspected);
	request->wording = writing->wording;
	return guarded_check(writing->answer, request);
}

static void
run_in_time(void *argument)
{
	const Run *run = argument;
	int level = NewGUCNestLevel();

	if (setting_timeout_ms == 0 || setting_timeout_ms > setting_generated_timeout_ms)
		(void) set_config_option("metric_agent.timeout",
								 psprintf("%d", setting_generated_timeout_ms), PGC_SUSET,
								 PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
	guarded_run(run->answer, LANE_GENERATED, run->verdict, run->period);
	AtEOXact_GUC(false, level);
}

/* The problems for a repair, if the statement was at fault. Its error may quote rows, so is not
 * passed on. */
static List *
run_accepted(Answer *answer, const Verdict *verdict, const List *period, const char *sql)
{
	ErrorData *error;
	int category;

	answer->resolved_by = RESOLVED_BY_MODEL;
	doc_set_string(answer->evidence, "written_sql", sql);
	doc_set(doc_set(answer->evidence, "draft", doc_object()), "review_required", doc_bool(true));
	error = attempt(run_in_time, &(Run){answer, verdict, period});
	if (error == NULL)
		return NIL;
	category = ERRCODE_TO_CATEGORY(error->sqlerrcode);
	if (category != ERRCODE_DATA_EXCEPTION && category != ERRCODE_CARDINALITY_VIOLATION)
		ReThrowError(error);
	answer_note_step(answer, "execute", "DATA_ERROR", NULL);
	return chat_add_problem(
		NIL, "failed",
		error->sqlerrcode == ERRCODE_DIVISION_BY_ZERO
			? "The statement divided by zero. Use NULLIF."
			: "The statement failed on the rows. Check its casts and subqueries.",
		NIL);
}

static void
fail_as_invalid(Answer *answer, const List *problems)
{
	answer->lane = LANE_GENERATED;
	answer_fail(answer, "INVALID_SQL",
				psprintf("The SQL was refused, so there is no number. %s",
						 ((Problem *) linitial(problems))->message));
}

/* NIL once the answer holds an outcome. */
static List *
submit(Writing *writing, const char *sql)
{
	Answer *answer = writing->answer;
	Verdict verdict = generated_check(writing, sql);
	Doc *draft;
	List *problems;

	if (verdict.problems != NIL)
		return verdict.problems;
	draft = draft_make(writing->wording->reading, &verdict);
	if (draft_was_rejected(draft))
		return chat_add_problem(NIL, "rejected", "A reviewer has rejected this statement.", NIL);
	guarded_note_values(answer, writing->wording->reading);
	problems = run_accepted(answer, &verdict, writing->wording->period, sql);
	if (problems == NIL && answer->status == STATUS_ANSWERED)
		draft_keep(answer, draft);
	return problems;
}

static bool
converse(Writing *writing)
{
	Answer *answer = writing->answer;
	int budget = answer->large_budget ? LARGE_BUDGET : NORMAL_BUDGET;
	int submissions = 0;

	for (int calls = 0; calls < budget; calls++)
	{
		ToolCall call = chat_next_call(answer, &writing->chat);
		List *problems;

		if (string_equal(call.tool, "cannot_answer"))
			return false;
		if (generated_look_up(writing, &call))
			continue;
		problems = string_equal(call.tool, "run_sql")
					   ? submit(writing, doc_get_text(call.arguments, "sql"))
					   : chat_add_problem(NIL, "not_a_call",
										  call.tool ? "There is no such tool." : call.problem, NIL);
		if (problems == NIL)
			return true;
		if (++submissions == MAX_SUBMISSIONS)
		{
			fail_as_invalid(answer, problems);
			return true;
		}
		(void) chat_send_refusal(answer, &writing->chat, problems);
		answer_note_step(answer, "repair", ((Problem *) linitial(problems))->code, NULL);
	}
	ereport(
		ERROR,
		(errcode(ERRCODE_METRIC_STEP_LIMIT),
		 errmsg("the model wrote no valid SQL in %d calls", budget),
		 answer->large_budget ? 0 : errhint("The option {\"budget\": \"large\"} allows more.")));
}

/* Declines if the words would have found their columns but for the role's policies. */
static bool
decline_if_hidden(Answer *answer, const Reading *reading)
{
	Asker *asker = answer->asker;
	Writing unrestricted = {.answer = answer,
							.tables = tables_unrestricted(asker->layer, AUTHOR_MODEL)};

	if (!generated_take_question(&unrestricted, reading))
		return false;
	answer_decline(answer, access_forbid(asker, NULL));
	return true;
}

/* A stale period is known from the tables' feeds, before any model is paid for. */
static bool
settle_period(Writing *writing)
{
	Answer *answer = writing->answer;
	List *listed = NIL;
	Decline *decline;

	foreach_ptr (OpenTable, table, writing->inspected)
		listed = lappend(listed, table->listed);
	writing->wording->period = guarded_cut_period(answer, writing->wording->reading, listed);
	decline = guarded_freshness(answer, listed, writing->wording->period)->decline;
	if (decline != NULL)
	{
		answer_note_step(answer, "freshness", decline_kind_name(decline->kind), NULL);
		answer_decline(answer, decline);
	}
	return decline == NULL;
}

bool
generated_lane_answer(Answer *answer, const Reading *reading)
{
	Writing writing = {.answer = answer};

	if (!(answer->lanes & LANE_BIT(LANE_GENERATED)) || !chat_is_configured())
		return false;
	writing.tables = tables_open(answer->asker, AUTHOR_MODEL);
	if (writing.tables == NIL)
		return false;
	if (!generated_take_question(&writing, reading))
		return decline_if_hidden(answer, reading);
	if (!settle_period(&writing))
		return true;
	generated_open_chat(&writing);
	return converse(&writing);
}

static void
run_without_question(Answer *answer, const GuardRequest *request)
{
	Verdict verdict = guarded_check(answer, request);
	List *problems = verdict.problems;

	if (problems == NIL)
		problems = run_accepted(answer, &verdict, ranges_all(), request->sql);
	if (problems != NIL)
		fail_as_invalid(answer, problems);
	else
		answer_add_caveat(
			answer, "unchecked_sql",
			"This SQL was not checked against a question, nor its dates against the feeds.");
}

/* NIL, with the answer declined, if the role may not have SQL generated. */
static List *
require_tables(Answer *answer)
{
	List *tables = tables_open(answer->asker, AUTHOR_MODEL);

	if (tables == NIL)
		answer_decline(answer, decline_make(DECLINE_FORBIDDEN,
											"No table is open to generated SQL for this role."));
	return tables;
}

void
generated_lane_run_sql(Answer *answer, const char *sql)
{
	List *tables = require_tables(answer);

	if (tables != NIL)
		run_without_question(answer, generated_guard_request(answer->asker, tables, sql));
}

void
generated_lane_answer_from_schema(Answer *answer, const Doc *previous)
{
	Writing writing = {.answer = answer, .tables = require_tables(answer)};
	Timestamp today = calendar_local(answer->asker->now, layer_zone(answer->asker->layer));
	List *lines = strings_append(NIL, schema_only_system);
	GuardRequest *request;
	ToolCall call;

	if (writing.tables == NIL)
		return;
	foreach_ptr (OpenTable, table, writing.tables)
		lines = lappend(lines, generated_describe_table(&writing, table, false));
	writing.chat.system = strings_join(lines, "");
	writing.chat.schema = generated_reply_schema(false);
	writing.chat.turns = list_make1(psprintf("Today is %s.\nQuestion: %s", calendar_day_text(today),
											 model_json_quote(doc_string(answer->question))));
	call = chat_next_call(answer, &writing.chat);
	if (string_equal(call.tool, "cannot_answer"))
	{
		answer_decline(
			answer, decline_make(DECLINE_NOT_IN_DATA, "The model found no answer in the tables."));
		return;
	}
	request =
		generated_guard_request(answer->asker, writing.tables, doc_get_text(call.arguments, "sql"));
	request->scrutiny = SCRUTINY_SAFETY;
	run_without_question(answer, request);
}

List *
generated_lane_problems(Asker *asker, const char *sql, const char *question)
{
	GuardRequest *request = generated_guard_request(asker, tables_open(asker, AUTHOR_MODEL), sql);
	const Reading *reading;

	if (request->tables == NIL)
		return chat_add_problem(NIL, "forbidden",
								"No table is open to generated SQL for this role.", NIL);
	reading = question ? question_read(asker, question) : NULL;
	if (question != NULL && reading == NULL)
		return chat_add_problem(NIL, "not_open", "The rules decline this question, or ask back.",
								NIL);
	if (reading != NULL)
		request->wording = wording_read(asker, reading, request->tables);
	return statement_guard(request).problems;
}
