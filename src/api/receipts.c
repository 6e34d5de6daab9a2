/*
 * receipts.c
 *		The entry points that start from an earlier answer's receipt.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "answer/blocks.h"
#include "answer/call.h"
#include "answer/receipt.h"
#include "api/arguments.h"
#include "card/card.h"
#include "model/chat.h"
#include "model/lane.h"

PG_FUNCTION_INFO_V1(metric_explain);
PG_FUNCTION_INFO_V1(metric_rerun);

static Doc *
argument_receipt(FunctionCallInfo fcinfo, const Doc *options)
{
	Datum id = DirectFunctionCall1(uuid_out, argument_datum(fcinfo, 0, "answer_id"));

	return ledger_find(DatumGetCString(id), doc_get_text(options, "on_behalf_of"));
}

Datum
metric_explain(PG_FUNCTION_ARGS)
{
	Doc *options = argument_options(fcinfo, 1);

	options_check(options);
	return return_rows(fcinfo, explain_draw(argument_receipt(fcinfo, options), options));
}

/* A change replaces its key, and null removes it. Filters are changed likewise, one by one. */
static Doc *
apply_changes(const Doc *original, const Doc *changes, bool is_request)
{
	Doc *changed = doc_is(original, DOC_OBJECT) ? doc_copy(original) : doc_object();

	foreach_doc (change, changes)
	{
		if (doc_is_null(change))
			doc_remove(changed, change->key);
		else if (is_request && strcmp(change->key, "filters") == 0 && doc_is(change, DOC_OBJECT))
			doc_set(changed, "filters", apply_changes(doc_get(changed, "filters"), change, false));
		else
			doc_set(changed, change->key, change);
	}
	return changed;
}

static void
rerun_request(Answer *answer, const Doc *request, const char *block, const Doc *given)
{
	Doc *changes = doc_copy(given);
	const Doc *parameters = doc_get(given, "parameters");

	if (block != NULL && doc_is(parameters, DOC_OBJECT))
	{
		const Block *found = block_named(answer->asker->layer, block);

		request = apply_changes(request, block_parameter_changes(found, request, parameters), true);
		doc_remove(changes, "parameters");
	}
	answer_run_request(answer, apply_changes(request, changes, true));
}

static void
reject_as_requestless(Answer *answer, bool is_block)
{
	const char *message =
		psprintf("That answer has no request to change. Give %sonly \"sql\", or a "
				 "whole request.",
				 is_block ? "only \"parameters\", " : "");

	answer_reject(answer, chat_add_problem(NIL, "no_request", message, NIL));
}

static void
rerun(Answer *answer, const Doc *job)
{
	const Doc *request = doc_get(doc_get(job, "document"), "request");
	const Doc *provenance = doc_get(doc_get(job, "document"), "provenance");
	const Doc *block = doc_get(provenance, "block");
	const Doc *changes = doc_get(job, "changes");
	const Doc *parameters = doc_get(changes, "parameters");
	int changed = list_length(changes->items);

	if (changed == 1 && doc_is(doc_get(changes, "sql"), DOC_STRING))
		generated_lane_run_sql(answer, doc_get_text(changes, "sql"));
	else if (!doc_is_null(request) || doc_get(changes, "metrics") ||
			 doc_get(changes, "saved_query"))
		rerun_request(answer, request, doc_get_text(block, "name"), changes);
	else if (block != NULL && changed == doc_is(parameters, DOC_OBJECT))
		blocks_rerun(answer, doc_get_text(block, "name"),
					 apply_changes(doc_get(block, "parameters"), parameters, false));
	else if (changed == 0 && doc_get_text(provenance, "written_sql"))
		generated_lane_run_sql(answer, doc_get_text(provenance, "written_sql"));
	else
		reject_as_requestless(answer, block != NULL);
}

Datum
metric_rerun(PG_FUNCTION_ARGS)
{
	Doc *changes = PG_ARGISNULL(1) ? doc_object() : argument_request(fcinfo, 1);
	Doc *job = argument_receipt(fcinfo, changes);
	Answer *answer;

	if (!doc_is(changes, DOC_OBJECT))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("changes must be a JSON object"),
				 errhint("Give the keys of the request that are to change.")));

	/* A rerun is on the same person's behalf, so it never sees more than the first run did. */
	if (!doc_is_null(doc_get(job, "on_behalf_of")))
		doc_set(changes, "on_behalf_of", doc_get(job, "on_behalf_of"));
	answer = call_begin_request(changes);
	answer->request = NULL;
	answer->derived_from = doc_get_text(job, "id");
	doc_set(job, "changes", changes);
	PG_RETURN_JSONB_P(doc_to_jsonb(call_run(answer, rerun, job)));
}
