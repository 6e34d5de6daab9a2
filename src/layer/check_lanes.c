/*
 * check_lanes.c
 *		metric_check() for listed tables, relationships and blocks. The guard trusts declared keys
 *		to tell whether a join repeats rows, so this is where they meet the data.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "answer/blocks.h"
#include "common/catalog.h"
#include "common/strings.h"
#include "layer/check.h"
#include "warehouse/placement.h"

typedef struct Trial
{
	Check *check;
	const void *subject;
	bool holds;
} Trial;

static int64
count_rows(Check *check, const char *from)
{
	Statement *statement =
		warehouse_statement(check->asker, psprintf("SELECT count(*) FROM %s", from));

	return strtoi64(doc_at(doc_at(warehouse_fetch(check->asker, statement, 1)->rows, 0), 0)->text,
					NULL, 10);
}

static char *
column_list(const char *alias, const List *columns)
{
	List *quoted = NIL;

	foreach_ptr (const char, column, columns)
		quoted = lappend(quoted, psprintf("%s.%s", alias, quote_identifier(column)));
	return strings_join(quoted, ", ");
}

static bool
check_unique(Check *check, const char *object, const ListedTable *table, const List *key)
{
	const char *columns = column_list("t", key);
	int64 repeated = count_rows(
		check,
		psprintf("(SELECT FROM %s t WHERE (%s) IS NOT NULL GROUP BY %s HAVING count(*) > 1) r",
				 table_name_sql(table->name), columns, columns));

	if (repeated > 0)
		check_report(check, SEVERITY_ERROR, object,
					 "(%s) is not unique in %s: " INT64_FORMAT
					 " of its values repeat. Correct the key or the rows.",
					 strings_join(key, ", "), table_name_sql(table->name), repeated);
	return repeated == 0;
}

static List *
columns_named(const ListedTable *table)
{
	const Doc *entry = table->entry;
	List *names = doc_strings(doc_get(entry, "hide"));

	if (table->time != NULL)
		names = strings_append(names, table->time);
	foreach_doc (column, doc_get(entry, "columns"))
		names = strings_append(names, column->key);
	foreach_doc (filter, doc_get(entry, "required_filters"))
	{
		foreach_ptr (const char, name, doc_strings(doc_get(filter, "for")))
			names = strchr(name, '.') ? names : strings_append(names, name);
	}
	return names;
}

static void
try_table(void *argument)
{
	const Trial *trial = argument;
	const ListedTable *table = trial->subject;
	const char *name = table_name_sql(table->name);
	List *key = doc_strings(doc_get(table->entry, "key"));

	(void) count_rows(trial->check, psprintf("%s WHERE false", name));
	foreach_ptr (const char, column, columns_named(table))
	{
		if (get_attnum(table_name_oid(table->name), column) == InvalidAttrNumber)
			check_report(trial->check, SEVERITY_ERROR, name,
						 "It has no column %s. Correct the name.", column);
	}
	foreach_doc (filter, doc_get(table->entry, "required_filters"))
		(void) count_rows(trial->check,
						  psprintf("%s WHERE false AND (%s\n)", name, doc_get_text(filter, "sql")));
	if (key != NIL)
		(void) check_unique(trial->check, name, table, key);
	if (table->feed == NULL && table->model == NULL)
		check_report(
			trial->check, SEVERITY_WARNING, name,
			"It has no feed, so its answers cannot say how fresh they are. Give it \"feed\".");
}

void
check_listed_tables(Check *check)
{
	foreach_ptr (ListedTable, table, listing_of(check->layer)->tables)
	{
		if (table->entry != NULL && !list_member_ptr(check->broken, table->model))
			(void) check_attempt(check, table_name_sql(table->name), try_table,
								 &(Trial){check, table, false});
	}
}

static void
try_relationship(void *argument)
{
	Trial *trial = argument;
	const Relationship *link = trial->subject;
	const char *columns = column_list("f", link->columns);
	bool is_unique = check_unique(trial->check, link->name, link->to, link->key);
	int64 orphans = count_rows(
		trial->check,
		psprintf("%s f WHERE (%s) IS NOT NULL AND NOT EXISTS (SELECT FROM %s t WHERE (%s) = (%s))",
				 table_name_sql(link->from->name), columns, table_name_sql(link->to->name),
				 column_list("t", link->key), columns));

	if (orphans > 0)
		check_report(
			trial->check, SEVERITY_WARNING, link->name,
			"It is not validated, as a join would drop rows that match nothing: " INT64_FORMAT
			" of them.",
			orphans);
	trial->holds = is_unique && orphans == 0;
}

void
check_relationships(Check *check)
{
	Doc *holding = doc_array();

	foreach_ptr (Relationship, link, listing_of(check->layer)->relationships)
	{
		Trial trial = {check, link, false};

		if (!list_member_ptr(check->broken, link->from->model) &&
			!list_member_ptr(check->broken, link->to->model) &&
			check_attempt(check, link->name, try_relationship, &trial) && trial.holds)
			doc_append(holding, doc_string(link->name));
	}
	if (!catalog_is_writable())
		return;
	(void) catalog_run("DELETE FROM metric_agent.validated_relationships", NULL);
	(void) catalog_run("INSERT INTO metric_agent.validated_relationships"
					   " SELECT jsonb_array_elements_text($1) ON CONFLICT DO NOTHING",
					   holding);
}

/* A sample may name a period that is not loaded yet, which is no fault of the block's. */
static bool
fits_sample(Asker *asker, const Block *block, const char *question)
{
	const Reading *reading = question_read(asker, question);
	const char *misfit;
	Validation validation;

	if (reading == NULL)
		return false;
	if (block->request == NULL)
		return block_fit_reading(block, reading, &misfit) != NULL;
	validation = answer_check_request(asker, reading->placed);
	return reading->unplaced == NIL &&
		   (validation.decline != NULL ||
			(validation.frame != NULL &&
			 block_fit_frame(asker, block, validation.frame, &misfit) != NULL));
}

static void
try_block(void *argument)
{
	const Trial *trial = argument;
	const Block *block = trial->subject;
	Check *check = trial->check;
	List *changes = block_changes(check->layer, block);
	List *problems = block_try(check->asker, block);

	if (changes != NIL)
		check_report(
			check, SEVERITY_WARNING, block->name,
			"It is withdrawn, as %s changed. Review it, and certify it with metric_review().",
			strings_prose(changes, "and"));
	foreach_ptr (const char, question, doc_strings(doc_get(block->definition, "questions")))
	{
		if (problems == NIL && !fits_sample(check->asker, block, question))
			check_report(check, SEVERITY_WARNING, block->name,
						 "It does not fit its question \"%s\". Change one of the two.", question);
	}
	foreach_ptr (Problem, problem, problems)
		check_report(check, SEVERITY_ERROR, block->name, "%s", problem->message);
	foreach_ptr (Problem, problem,
				 problems ? NIL
						  : block_problems(check->asker, block->definition, SCRUTINY_SOUNDNESS))
		check_report(check, SEVERITY_WARNING, block->name, "%s", problem->message);
}

void
check_blocks(Check *check)
{
	foreach_ptr (Block, block, check->broken == NIL ? blocks_of(check->layer) : NIL)
		(void) check_attempt(check, block->name, try_block, &(Trial){check, block, false});
}
