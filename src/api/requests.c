/*
 * requests.c
 *		The entry points that take a structured request. Those that give its rows are in rows.c.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "answer/call.h"
#include "api/arguments.h"

PG_FUNCTION_INFO_V1(metric_query);
PG_FUNCTION_INFO_V1(metric_sql);
PG_FUNCTION_INFO_V1(metric_validate);

Datum
metric_query(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin_request(argument_request(fcinfo, 0));

	PG_RETURN_JSONB_P(doc_to_jsonb(call_run(answer, answer_run_request, answer->request)));
}

static void
compile_only(Answer *answer, const Doc *request)
{
	answer->asker->reads_no_rows = true;
	if (answer_admit_request(answer, request))
		answer->statement = compile_frame(answer->asker, answer->frame, false);
}

Datum
metric_sql(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin_request(argument_request(fcinfo, 0));

	call_attempt(answer, compile_only, answer->request);
	call_require_answer(answer);
	PG_RETURN_TEXT_P(cstring_to_text(answer->statement->sql));
}

static void
admit_only(Answer *answer, const Doc *request)
{
	(void) answer_admit_request(answer, request);
}

static void
append_problem(Doc *rows, const char *code, const char *message, const List *allowed)
{
	Doc *row = doc_append(rows, doc_from_strings(list_make2((void *) code, (void *) message)));

	doc_append(row, doc_from_strings(allowed));
}

Datum
metric_validate(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin_request(argument_request(fcinfo, 0));
	Doc *rows = doc_array();

	call_attempt(answer, admit_only, answer->request);
	if (answer->status == STATUS_FAILED)
		call_require_answer(answer);
	if (answer->status == STATUS_DECLINED)
		append_problem(rows, decline_kind_name(answer->decline->kind), answer->decline->reason,
					   NIL);
	foreach_ptr (Problem, problem, answer->problems)
		append_problem(rows, problem->code, problem->message, problem->allowed);
	return return_rows(fcinfo, rows);
}
