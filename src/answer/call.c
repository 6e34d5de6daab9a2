/*
 * call.c
 *		What every entry point does around its own work.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "answer/call.h"
#include "answer/receipt.h"
#include "common/errors.h"
#include "common/strings.h"

#define MAX_ALLOWED_NAMED 3

typedef struct Call
{
	Answer *answer;
	CallWork work;
	const Doc *argument;
} Call;

Answer *
call_begin(const char *question, const Doc *options)
{
	Answer *answer = palloc0(sizeof(Answer));

	options_check(options);
	answer->started = answer_clock();
	answer->id = DatumGetCString(
		DirectFunctionCall1(uuid_out, DirectFunctionCall1(gen_random_uuid, (Datum) 0)));
	answer->question = question;
	answer->options = options;
	answer->lanes = options_lanes(options);
	answer->large_budget = options_large_budget(options);
	answer->lane = LANE_SEMANTIC;
	answer->resolved_by = question != NULL ? RESOLVED_BY_RULES : RESOLVED_BY_REQUEST;
	answer->evidence = doc_object();
	answer->steps = doc_array();
	answer->timings = doc_object();
	return answer;
}

Answer *
call_begin_request(Doc *request)
{
	Doc *options = doc_object();
	Doc *on_behalf_of = doc_get(request, "on_behalf_of");
	Answer *answer;

	if (on_behalf_of != NULL)
	{
		doc_set(options, "on_behalf_of", on_behalf_of);
		doc_remove(request, "on_behalf_of");
	}
	answer = call_begin(NULL, options);
	answer->request = request;
	return answer;
}

static void
admit_and_work(void *argument)
{
	Call *call = argument;
	Answer *answer = call->answer;

	answer->asker = access_current_asker(doc_get_text(answer->options, "on_behalf_of"));
	if (answer->asker->is_admitted)
		call->work(answer, call->argument);
	else
	{
		answer_decline(answer, access_forbid(answer->asker, NULL));
		answer_note_step(answer, "admit", "forbidden", NULL);
	}
}

void
call_attempt(Answer *answer, CallWork work, const Doc *argument)
{
	Call call = {answer, work, argument};
	ErrorData *error = attempt(admit_and_work, &call);

	if (error != NULL)
		failure_from_error(answer, error);
}

Doc *
call_run(Answer *answer, CallWork work, const Doc *argument)
{
	Pending *pending = ledger_open(answer);
	Doc *document;
	Doc *receipt;

	call_attempt(answer, work, argument);
	answer_note_time(answer, "total_ms", answer->started);
	document = document_build(answer);
	receipt = receipt_build(answer, document);
	ledger_close(pending, receipt);
	if (answer->is_conversation)
		memory_keep(SLOT_CONVERSATION, receipt);
	return document;
}

static void
raise_decline(const Decline *decline)
{
	ereport(ERROR,
			(errcode(decline_sqlstate(decline->kind)),
			 errmsg("request declined: %s", decline_kind_name(decline->kind)),
			 errdetail_internal("%s", decline->reason),
			 decline->suggestion ? errhint("Try %s.", doc_to_text(decline->suggestion)) : 0));
}

static void
raise_problems(const List *problems)
{
	List *messages = NIL;

	foreach_ptr (Problem, problem, problems)
	{
		List *allowed = list_truncate(list_copy(problem->allowed), MAX_ALLOWED_NAMED);

		messages =
			strings_append(messages, allowed == NIL ? problem->message
													: psprintf("%s Try %s.", problem->message,
															   strings_prose(allowed, "or")));
	}
	ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_REQUEST), errmsg("request is not valid"),
					errdetail_internal("%s", strings_join(messages, "\n")),
					errhint("metric_validate() lists all that each problem allows.")));
}

static void
raise_failure(const Answer *answer)
{
	ereport(ERROR, (errcode(answer->failure_sqlstate ? answer->failure_sqlstate
													 : ERRCODE_EXTERNAL_ROUTINE_EXCEPTION),
					errmsg("request failed: %s", answer->failure_code),
					errdetail_internal("%s", answer->failure_message),
					answer->failure_detail ? errhint("%s", answer->failure_detail) : 0));
}

void
call_require_answer(const Answer *answer)
{
	if (answer->status == STATUS_DECLINED)
		raise_decline(answer->decline);
	if (answer->status == STATUS_REJECTED)
		raise_problems(answer->problems);
	if (answer->status == STATUS_FAILED)
		raise_failure(answer);
}
