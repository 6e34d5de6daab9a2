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

Datum
metric_blocks(PG_FUNCTION_ARGS)
{
	Asker *asker = access_current_asker(NULL);
	Doc *rows = doc_array();

	foreach_ptr (Block, block, asker->is_admitted ? blocks_of(asker->layer) : NIL)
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
	return return_rows(fcinfo, rows);
}

Datum
metric_validate_sql(PG_FUNCTION_ARGS)
{
	const char *sql = argument_text(fcinfo, 0, "sql");
	const char *question = PG_ARGISNULL(1) ? NULL : argument_text(fcinfo, 1, "question");
	Doc *rows = doc_array();

	foreach_ptr (Problem, problem,
				 generated_lane_problems(access_current_asker(NULL), sql, question))
		doc_append(rows, doc_from_strings(
							 strings_append(strings_append(NIL, problem->code), problem->message)));
	return return_rows(fcinfo, rows);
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
