/*
 * requests.c
 *		The entry points that take a structured request.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "answer/call.h"
#include "answer/spool.h"
#include "api/arguments.h"
#include "common/strings.h"

PG_FUNCTION_INFO_V1(metric_query);
PG_FUNCTION_INFO_V1(metric_rows);
PG_FUNCTION_INFO_V1(metric_sql);
PG_FUNCTION_INFO_V1(metric_validate);

Datum
metric_query(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin_request(argument_request(fcinfo, 0));

	PG_RETURN_JSONB_P(doc_to_jsonb(call_run(answer, answer_run_request, answer->request)));
}

static void
check_column_list(const Answer *answer, TupleDesc shape)
{
	List *wanted = NIL;

	if (shape->natts == list_length(answer->rows->names))
		return;
	foreach_doc (column, document_columns(answer))
		wanted =
			strings_append(wanted, psprintf("%s %s", quote_identifier(doc_get_text(column, "name")),
											doc_get_text(column, "type")));
	ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("the column list does not have as many columns as the answer"),
					errhint("Write AS answer(%s).", strings_join(wanted, ", "))));
}

Datum
metric_rows(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	Answer *answer = call_begin_request(argument_request(fcinfo, 0));

	if (get_call_result_type(fcinfo, NULL, NULL) != TYPEFUNC_COMPOSITE)
		ereport(ERROR,
				(errcode(ERRCODE_SYNTAX_ERROR), errmsg("metric_rows needs a column list"),
				 errhint("Write SELECT * FROM metric_rows(...) AS answer(name type, ...).")));
	InitMaterializedSRF(fcinfo, 0);
	answer->lanes = LANE_BIT(LANE_SEMANTIC);
	answer->spool = spool_create();
	(void) call_run(answer, answer_run_request, answer->request);
	call_require_answer(answer);

	check_column_list(answer, set->setDesc);
	spool_deliver(answer->spool, set->setDesc->natts, NIL, set->setDesc, set->setResult);
	foreach_ptr (Caveat, caveat, answer->caveats)
		ereport(NOTICE, (errmsg("%s: %s", caveat->code, caveat->message)));
	return (Datum) 0;
}

static void
compile_only(Answer *answer, const Doc *request)
{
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
