/*
 * lanes.c
 *		The entry points for blocks, drafts and the statement guard.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "answer/blocks.h"
#include "answer/drafts.h"
#include "api/arguments.h"
#include "common/strings.h"
#include "model/lane.h"

PG_FUNCTION_INFO_V1(metric_blocks);
PG_FUNCTION_INFO_V1(metric_validate_sql);
PG_FUNCTION_INFO_V1(metric_review_draft);
PG_FUNCTION_INFO_V1(metric_review_block);

static const char *
block_status(const Asker *asker, const Block *block)
{
	List *changes = block_changes(asker->layer, block);

	if (changes == NIL)
		return "certified";
	return asker->is_owner ? psprintf("withdrawn: %s changed", strings_prose(changes, "and"))
						   : "withdrawn";
}

static void
list_blocks(Answer *answer, const Doc *unused)
{
	Asker *asker = answer->asker;
	Doc *rows = doc_set(answer->evidence, "rows", doc_array());

	foreach_ptr (Block, block, blocks_of(asker->layer))
	{
		Doc *row;
		Doc *parameters;

		if (!block_is_seen(asker, block))
			continue;
		row = doc_append(rows, doc_array());
		doc_append(row, doc_string(block->name));
		doc_append(row, doc_string(block_status(asker, block)));
		doc_append(row, doc_get(block->definition, "owner"));
		doc_append(row, doc_get(block->definition, "description"));
		parameters = doc_append(row, doc_array());
		foreach_doc (parameter, doc_get(block->definition, "parameters"))
			doc_append(parameters, doc_get(parameter, "name"));
		doc_append(row, doc_from_strings(doc_strings(doc_get(block->definition, "questions"))));
	}
}

Datum
metric_blocks(PG_FUNCTION_ARGS)
{
	return return_listing(fcinfo, list_blocks, NULL);
}

static void
list_refusals(Answer *answer, const Doc *given)
{
	Doc *rows = doc_set(answer->evidence, "rows", doc_array());

	foreach_ptr (Problem, problem,
				 generated_lane_problems(answer->asker, doc_get_text(given, "sql"),
										 doc_get_text(given, "question")))
		doc_append(rows, doc_from_strings(
							 strings_append(strings_append(NIL, problem->code), problem->message)));
}

Datum
metric_validate_sql(PG_FUNCTION_ARGS)
{
	Doc *given = doc_object();

	doc_set_string(given, "sql", argument_text(fcinfo, 0, "sql"));
	if (!PG_ARGISNULL(1))
		doc_set_string(given, "question", argument_text(fcinfo, 1, "question"));
	return return_listing(fcinfo, list_refusals, given);
}

static const char *
begin_review(FunctionCallInfo fcinfo)
{
	access_require_owner();
	PreventCommandIfReadOnly("metric_review()");
	return argument_text(fcinfo, 1, "verdict");
}

Datum
metric_review_draft(PG_FUNCTION_ARGS)
{
	const char *verdict = begin_review(fcinfo);
	int64 id = DatumGetInt64(argument_datum(fcinfo, 0, "draft"));

	PG_RETURN_TEXT_P(cstring_to_text(review_draft(id, verdict, argument_options(fcinfo, 2))));
}

Datum
metric_review_block(PG_FUNCTION_ARGS)
{
	const char *verdict = begin_review(fcinfo);

	PG_RETURN_TEXT_P(cstring_to_text(review_block(argument_text(fcinfo, 0, "block"), verdict)));
}
