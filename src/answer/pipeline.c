/*
 * pipeline.c
 *		The one way from a request to rows: validation, freshness, a lane, the warehouse.
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "answer/call.h"
#include "answer/result.h"
#include "answer/spool.h"
#include "api/settings.h"

void
answer_reject(Answer *answer, List *problems)
{
	Doc *detail = doc_object();

	doc_set(detail, "problems", document_problems(problems));
	answer->status = STATUS_REJECTED;
	answer->problems = problems;
	answer_note_step(answer, "validate", "rejected", detail);
}

static void
decline_at(Answer *answer, const char *step, Decline *decline)
{
	answer_decline(answer, decline);
	answer_note_step(answer, step, decline_kind_name(decline->kind), NULL);
}

static bool
validate(Answer *answer, const Doc *request)
{
	instr_time start = answer_begin_stage(answer, "validate");
	Validation validation = request_validate(answer->asker, request);

	answer_note_time(answer, "validate_ms", start);
	answer->frame = validation.frame;
	if (validation.decline != NULL)
		decline_at(answer, "validate", validation.decline);
	else if (validation.frame == NULL)
		answer_reject(answer, validation.problems);
	else
	{
		answer->request = validation.frame->request;
		answer_note_step(answer, "validate", "passed", NULL);
	}
	return validation.frame != NULL;
}

static bool
check_freshness(Answer *answer)
{
	instr_time start = answer_begin_stage(answer, "freshness");

	answer->freshness = freshness_check(answer->asker, answer->frame);
	answer_note_time(answer, "freshness_ms", start);
	if (answer->freshness->decline != NULL)
	{
		decline_at(answer, "freshness", answer->freshness->decline);
		return false;
	}
	answer->frame = answer->freshness->frame;
	foreach_ptr (Caveat, caveat, answer->freshness->caveats)
		answer_add_caveat(answer, caveat->code, caveat->message);
	answer_note_step(answer, "freshness", "passed", NULL);
	return true;
}

bool
answer_admit_request(Answer *answer, const Doc *request)
{
	answer->request = doc_copy(request);
	answer->frame = NULL;
	answer->freshness = NULL;
	answer->statement = NULL;
	answer->rows = NULL;
	answer->problems = NIL;
	return validate(answer, request) && check_freshness(answer);
}

Validation
answer_check_request(Asker *asker, const Doc *request)
{
	Validation validation = request_validate(asker, request);
	Freshness *freshness;

	if (validation.frame == NULL)
		return validation;
	freshness = freshness_check(asker, validation.frame);
	if (freshness->decline != NULL)
		return (Validation){.decline = freshness->decline};
	return (Validation){.frame = freshness->frame};
}

void
answer_run_statement(Answer *answer, Lane lane, Statement *statement)
{
	instr_time start = answer_begin_stage(answer, "execute");
	Doc *detail = doc_object();

	answer->lane = lane;
	answer->statement = statement;
	answer->rows = answer->spool != NULL
					   ? spool_fill(answer->spool, answer->asker, statement)
					   : warehouse_fetch(answer->asker, statement, setting_max_rows);
	answer_note_time(answer, "execute_ms", start);
	result_accept(answer);

	doc_set_string(detail, "route", answer->rows->route);
	doc_set(detail, "rows", doc_int(answer->row_count));
	answer_note_step(answer, "execute", "done", detail);
}

void
answer_run_frame(Answer *answer)
{
	instr_time start = answer_begin_stage(answer, "compile");
	Statement *statement = compile_frame(answer->asker, answer->frame, true);

	answer_note_time(answer, "compile_ms", start);
	answer_note_step(answer, "compile", "done", NULL);
	answer_run_statement(answer, LANE_SEMANTIC, statement);
}

void
answer_run_request(Answer *answer, const Doc *request)
{
	if (!answer_admit_request(answer, request))
		return;
	if ((answer->lanes & LANE_BIT(LANE_CERTIFIED)) && blocks_answer_frame(answer))
		return;
	if (answer->lanes & LANE_BIT(LANE_SEMANTIC))
		answer_run_frame(answer);
	else
		decline_at(answer, "route",
				   decline_make(DECLINE_NO_DEFINITION,
								"Only the semantic lane can answer this, and the \"lanes\" option "
								"leaves it out."));
}
