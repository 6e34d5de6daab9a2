/*
 * blocks.c
 *		Chooses a block and runs it, under the asker's policies and the usual rules of freshness.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "answer/blocks.h"
#include "answer/guarded.h"
#include "answer/result.h"
#include "common/strings.h"
#include "model/chat.h"

static void
note_block(Answer *answer, const Block *block, const char *outcome, const char *reason)
{
	Doc *detail = doc_object();

	doc_set_string(detail, "name", block->name);
	if (reason != NULL)
		doc_set_string(detail, "reason", reason);
	answer_note_step(answer, "block", outcome, detail);
}

static void
take(Answer *answer, const Block *block, const Doc *parameters)
{
	static const char *const declared[] = {"name", "owner", "description"};
	static const char *const recorded[] = {"origin", "certified_by", "certified_at"};
	Doc *evidence = doc_set(answer->evidence, "block", doc_object());

	for (size_t i = 0; i < lengthof(declared); i++)
		doc_set(evidence, declared[i], doc_get(block->definition, declared[i]));
	for (size_t i = 0; i < lengthof(recorded); i++)
		doc_set(evidence, recorded[i], doc_get(block->row, recorded[i]));
	doc_set(evidence, "parameters", parameters);
	note_block(answer, block, "taken", NULL);
}

/* A block that would have answered, but for a change, is worth a caveat to whoever relies on it. */
static bool
is_withdrawn(Answer *answer, const Block *block)
{
	if (block_changes(answer->asker->layer, block) == NIL)
		return false;
	if (!block_is_seen(answer->asker, block))
		return true;
	note_block(answer, block, "withdrawn", "what it reads has changed since it was certified");
	answer_add_caveat(answer, "block_withdrawn",
					  psprintf("The block %s was not used: it needs a new review.", block->name));
	return true;
}

static List *
add_argument(List *arguments, Oid type, const char *text)
{
	Argument *argument = palloc(sizeof(Argument));

	*argument = (Argument){.type = type, .text = text};
	return lappend(arguments, argument);
}

static const char *
day_argument(Timestamp bound)
{
	if (TIMESTAMP_NOT_FINITE(bound))
		return TIMESTAMP_IS_NOBEGIN(bound) ? "-infinity" : "infinity";
	return calendar_day_text(bound);
}

/* The values of the $n. With NULL for the parameters: all time, and nulls. */
static List *
block_arguments(const Doc *definition, const Doc *parameters)
{
	List *arguments = NIL;

	foreach_doc (parameter, doc_get(definition, "parameters"))
	{
		const char *type = doc_get_text(parameter, "type");
		const Doc *value = doc_get(parameters, doc_get_text(parameter, "name"));

		if (strcmp(type, "period") == 0)
		{
			TimeRange range = ranges_span(period_from_parameter(value));

			arguments = add_argument(arguments, DATEOID, day_argument(range.start));
			arguments = add_argument(arguments, DATEOID, day_argument(range.end));
		}
		else
			arguments = add_argument(arguments, strcmp(type, "limit") == 0 ? INT8OID : TEXTOID,
									 value ? value->text : NULL);
	}
	return arguments;
}

static GuardRequest *
guard_request(Asker *asker, const Doc *definition, const Doc *parameters)
{
	GuardRequest *request = palloc0(sizeof(GuardRequest));

	request->asker = asker;
	request->sql = doc_get_text(definition, "sql");
	request->arguments = block_arguments(definition, parameters);
	request->scrutiny = SCRUTINY_SAFETY;
	request->author = AUTHOR_OWNER;
	request->tables = tables_open(asker, AUTHOR_OWNER);
	return request;
}

List *
block_problems(Asker *asker, const Doc *definition, Scrutiny scrutiny)
{
	GuardRequest *request = guard_request(asker, definition, NULL);
	RawNames names = {0};
	const char *unused;

	if (request->sql == NULL)
		return NIL;
	unused = statement_check_text(request->sql, &names)
				 ? NULL
				 : block_unused_parameter(definition, &names);
	if (unused != NULL)
		return chat_add_problem(NIL, "unused_parameter", unused, NIL);
	request->scrutiny = scrutiny;
	return statement_guard(request).problems;
}

bool
block_is_seen(Asker *asker, const Block *block)
{
	if (asker->is_owner)
		return true;
	if (doc_get_text(block->definition, "sql") != NULL)
		return block_problems(asker, block->definition, SCRUTINY_SAFETY) == NIL;
	return request_validate(asker, block->request).decline == NULL;
}

static Rows *
fetch_one(Asker *asker, const char *sql)
{
	return warehouse_fetch(asker, warehouse_statement(asker, sql), 1);
}

List *
block_try(Asker *asker, const Block *block)
{
	Doc *request = doc_copy(block->request);
	List *problems = block_problems(asker, block->definition, SCRUTINY_SAFETY);
	const Frame *frame = NULL;
	const char *sql;

	/* A comparison needs a period, which is the asker's to give. */
	if (request != NULL)
	{
		Validation validation;

		doc_remove(request, "compare");
		validation = request_validate(asker, request);
		problems = list_concat(problems, validation.problems);
		frame = doc_equal(request, block->request) ? validation.frame : NULL;
	}
	if (problems != NIL || doc_get_text(block->definition, "sql") == NULL)
		return problems;
	sql = statement_guard(guard_request(asker, block->definition, NULL)).statement->sql;
	(void) fetch_one(asker, psprintf("SELECT count(*) FROM (%s) b", sql));
	if (frame != NULL)
		result_check_columns(frame,
							 fetch_one(asker, psprintf("SELECT * FROM (%s) b LIMIT 0", sql)));
	return NIL;
}

static bool
run_for_frame(Answer *answer, const Block *block, const Doc *parameters)
{
	Verdict verdict;

	if (doc_get_text(block->definition, "sql") == NULL)
	{
		take(answer, block, parameters);
		answer_run_frame(answer);
		answer->lane = LANE_CERTIFIED;
		return true;
	}

	/* The compiler may still be able to answer a role that cannot read the tables directly. */
	verdict = guarded_check(answer, guard_request(answer->asker, block->definition, parameters));
	if (verdict.problems != NIL)
		return false;
	take(answer, block, parameters);
	guarded_note_lineage(answer, &verdict);
	answer_run_statement(answer, LANE_CERTIFIED, verdict.statement);
	return true;
}

bool
blocks_answer_frame(Answer *answer)
{
	foreach_ptr (Block, block, blocks_of(answer->asker->layer))
	{
		const char *misfit = NULL;
		Doc *parameters =
			block->request ? block_fit_frame(answer->asker, block, answer->frame, &misfit) : NULL;

		if (misfit != NULL && block_is_seen(answer->asker, block))
			note_block(answer, block, "passed_over", misfit);
		if (parameters != NULL && !is_withdrawn(answer, block) &&
			run_for_frame(answer, block, parameters))
			return true;
	}
	return false;
}

static const char *
period_name(const Block *block)
{
	foreach_doc (parameter, doc_get(block->definition, "parameters"))
	{
		if (string_equal(doc_get_text(parameter, "type"), "period"))
			return doc_get_text(parameter, "name");
	}
	return NULL;
}

/* The tables, and so the feeds that cut an open-ended period, are known only after a first pass. */
static void
run_for_words(Answer *answer, const Block *block, Doc *parameters, const Reading *reading)
{
	const char *period = period_name(block);
	Verdict verdict =
		guarded_check(answer, guard_request(answer->asker, block->definition, parameters));

	if (verdict.problems != NIL)
	{
		if (answer->asker->is_owner)
			answer_fail(answer, "INVALID_SQL", ((Problem *) linitial(verdict.problems))->message);
		else
			answer_decline(answer, access_forbid(answer->asker, NULL));
		return;
	}
	if (period != NULL && reading != NULL && doc_get(reading->placed, "completeness") != NULL)
	{
		doc_set(parameters, period,
				period_to_parameter(guarded_cut_period(answer, reading, verdict.tables)));
		verdict =
			guarded_check(answer, guard_request(answer->asker, block->definition, parameters));
	}
	take(answer, block, parameters);
	guarded_run(answer, LANE_CERTIFIED, &verdict,
				period_from_parameter(period ? doc_get(parameters, period) : NULL));
}

bool
blocks_answer_reading(Answer *answer, const Reading *reading)
{
	if (!(answer->lanes & LANE_BIT(LANE_CERTIFIED)))
		return false;
	foreach_ptr (Block, block, blocks_of(answer->asker->layer))
	{
		const char *misfit = NULL;
		Doc *parameters = block->request ? NULL : block_fit_reading(block, reading, &misfit);

		if (misfit != NULL && block_is_seen(answer->asker, block))
			note_block(answer, block, "passed_over", misfit);
		if (parameters == NULL || is_withdrawn(answer, block))
			continue;
		answer->resolved_by = RESOLVED_BY_RULES;
		guarded_note_values(answer, reading);
		run_for_words(answer, block, parameters, reading);
		return true;
	}
	return false;
}

void
blocks_rerun(Answer *answer, const char *name, const Doc *given)
{
	Block *block = block_named(answer->asker->layer, name);
	Doc *parameters;

	if (block == NULL || block->request != NULL || is_withdrawn(answer, block))
	{
		answer_decline(answer,
					   decline_make(DECLINE_NO_DEFINITION,
									psprintf("The block %s is no longer certified.", name)));
		return;
	}
	parameters = block_read_parameters(answer, block, given);
	if (parameters == NULL)
		return;
	doc_set(answer->evidence, "filters", block_describe_filters(block, parameters));
	run_for_words(answer, block, parameters, NULL);
}
