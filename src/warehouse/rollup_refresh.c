/*
 * rollup_refresh.c
 *		Builds rollups' tables, and brings them up to date.
 *
 * Rows are deleted and inserted, in one transaction with the record of their loads, so readers
 * never wait and never see one without the other. A table is named for its statement and column
 * types, so a changed definition gets a new one. The warehouse is read as the owner's warehouse
 * role; only the writing, which runs none of the layer's SQL, is done as the extension's owner.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/snapmgr.h"

#include "common/catalog.h"
#include "common/identity.h"
#include "common/strings.h"
#include "guard/allowed.h"
#include "warehouse/execute.h"
#include "warehouse/placement.h"
#include "warehouse/rollups.h"

#define MAX_CHANGED_DAYS 1000000

static Spool *
fetch_fresh(Asker *asker, const Statement *statement)
{
	Spool *fresh = palloc(sizeof(Spool));

	fresh->store = tuplestore_begin_heap(true, false, work_mem);
	warehouse_spool(asker, statement, fresh);
	return fresh;
}

/*
 * Runs SQL that reads the spool as the table "fresh", then frees it. Returns how many rows the last
 * statement wrote or gave.
 */
static uint64
run_with_fresh(const char *sql, Spool *fresh)
{
	Identity previous = identity_assume(identity_extension_owner());
	EphemeralNamedRelationData relation = {
		.md = {.name = "fresh",
			   .tupdesc = fresh->shape,
			   .enrtype = ENR_NAMED_TUPLESTORE,
			   .enrtuples = (double) tuplestore_tuple_count(fresh->store)},
		.reldata = fresh->store};
	uint64 count;

	SPI_connect();
	if (SPI_register_relation(&relation) < 0 || SPI_execute(sql, false, 0) < 0)
		elog(ERROR, "could not run \"%s\"", sql);
	count = SPI_processed;
	SPI_finish();
	identity_restore(previous);
	tuplestore_end(fresh->store);
	return count;
}

/* A domain gives way to its base type, so that writing the table runs no one's constraints. */
static char *
column_definitions(Asker *asker, const Statement *whole)
{
	Statement empty = *whole;
	List *definitions = NIL;
	Spool *fresh;

	empty.sql = psprintf("%s LIMIT 0", whole->sql);
	fresh = fetch_fresh(asker, &empty);
	tuplestore_end(fresh->store);
	for (int i = 0; i < fresh->shape->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(fresh->shape, i);
		int32 modifier = column->atttypmod;
		Oid type = getBaseTypeAndTypmod(column->atttypid, &modifier);
		Oid collation = column->attcollation;

		if (!allowed_type_is_inert(type))
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("a rollup cannot hold values of type %s", format_type_be(type)),
							errhint("Cast the dimension to text, or leave it out of the rollup.")));
		definitions =
			lappend(definitions,
					psprintf("%s %s%s%s", quote_identifier(NameStr(column->attname)),
							 format_type_with_typemod(type, modifier), collation ? " COLLATE " : "",
							 collation ? generate_collation_name(collation) : ""));
	}
	return strings_join(definitions, ", ");
}

/*
 * The column that tells new rows from old, if rows are only ever added and nothing that is joined
 * to them has changed; else NULL.
 */
static const char *
appended_by(const Rollup *rollup, const Doc *old_loads, const Doc *new_loads)
{
	Feed *feed = rollup->model->feed;

	if (!feed->append_only || doc_is_null(doc_get(old_loads, feed->name)) ||
		doc_is_null(doc_get(new_loads, feed->name)) ||
		warehouse_cell_instant(doc_get(new_loads, feed->name), "UTC") <
			warehouse_cell_instant(doc_get(old_loads, feed->name), "UTC"))
		return NULL;
	foreach_ptr (Model, model, list_copy_tail(rollup->models, 1))
	{
		if (!doc_equal(doc_get(old_loads, model->feed->name),
					   doc_get(new_loads, model->feed->name)))
			return NULL;
	}
	foreach_ptr (LoadSource, source, feed->sources)
	{
		if (source->query == NULL &&
			table_name_oid(source->table) == table_name_oid(rollup->model->table))
			return source->column;
	}
	return NULL;
}

static List *
changed_days(Asker *asker, const Rollup *rollup, const char *column, const Doc *old_loads)
{
	Statement *statement = rollup_changed_days(asker, rollup, column,
											   doc_get_text(old_loads, rollup->model->feed->name));
	List *days = NIL;

	foreach_doc (row, warehouse_fetch(asker, statement, MAX_CHANGED_DAYS)->rows)
	{
		Timestamp day;

		if (doc_is_null(doc_at(row, 0)))
			continue;
		day = warehouse_cell_time(doc_at(row, 0)->text);
		days = list_concat(
			days, ranges_make(day, calendar_add(day, 1, Max(rollup->time->grain, GRAIN_DAY))));
	}
	return ranges_union(days, NIL);
}

static char *
days_condition(const List *days)
{
	List *alternatives = list_make1(ROLLUP_DAY_COLUMN " IS NULL");

	if (ranges_are_all(days))
		return "true";
	foreach_ptr (TimeRange, range, days)
		alternatives = lappend(
			alternatives, psprintf(ROLLUP_DAY_COLUMN " >= '%s' AND " ROLLUP_DAY_COLUMN " < '%s'",
								   calendar_day_text(range->start), calendar_day_text(range->end)));
	return strings_join(alternatives, " OR ");
}

static uint64
replace_days(Asker *asker, const Rollup *rollup, const Doc *state, const List *days)
{
	char *table = table_name_sql(rollup_table(state));

	return run_with_fresh(
		psprintf("DELETE FROM %s WHERE %s; INSERT INTO %s TABLE fresh ORDER BY " ROLLUP_DAY_COLUMN,
				 table, days_condition(days), table),
		fetch_fresh(asker, rollup_statement(asker, rollup, days)));
}

/* What the rollup's row will be, with "columns" for its table. */
static Doc *
next_state(Asker *asker, const Rollup *rollup)
{
	Doc *state = rollup_identity(rollup);
	Doc *loads = rollup_loads(asker, rollup);
	Statement *statement = rollup_statement(asker, rollup, ranges_all());
	char *columns = column_definitions(asker, statement);
	char *shape = psprintf("%s %s %s", doc_to_text(state), statement->sql, columns);

	doc_set(state, "loads", loads);
	doc_set_string(state, "columns", columns);
	doc_set_string(state, "table_name", psprintf("rollup_%.12s", string_fingerprint(shape)));
	doc_set_string(state, "layer_version", asker->layer->version);
	doc_set_string(state, "built_by", GetUserNameFromId(asker->warehouse_role, false));
	return state;
}

static bool
can_build_on(const Doc *old, const Doc *next)
{
	return doc_equal(doc_get(old, "table_name"), doc_get(next, "table_name")) &&
		   doc_equal(doc_get(old, "built_by"), doc_get(next, "built_by")) &&
		   OidIsValid(table_name_oid(rollup_table(old)));
}

/* Returns the action and its detail. */
static List *
refresh_rows(Asker *asker, const Rollup *rollup, const Doc *old, const Doc *next)
{
	const Doc *old_loads = doc_get(old, "loads");
	const char *load_column = old ? appended_by(rollup, old_loads, doc_get(next, "loads")) : NULL;
	List *days = ranges_all();
	uint64 count;

	if (old != NULL && doc_equal(old_loads, doc_get(next, "loads")))
		return list_make2("current", "no new load");
	if (load_column != NULL)
		days = changed_days(asker, rollup, load_column, old_loads);
	catalog_run("SELECT metric_agent.create_rollup($1 ->> 'table_name', $1 ->> 'columns')", next);
	count = replace_days(asker, rollup, next, days);
	return list_make2(load_column ? "extended" : "rebuilt",
					  psprintf(UINT64_FORMAT " row%s written", count, count == 1 ? "" : "s"));
}

static List *
refresh(Asker *asker, const Rollup *rollup, bool rebuild)
{
	Doc *old;
	Doc *next;
	List *outcome;

	if (!rollup_has_rows_of(rollup, asker->warehouse_role, asker->warehouse_role))
		return list_make2("skipped", "this role cannot read every row and column of its tables");

	/* Another refresh may have committed while this one waited its turn. */
	PushActiveSnapshot(GetTransactionSnapshot());
	old = rollup_state(rollup);
	PopActiveSnapshot();
	next = next_state(asker, rollup);
	outcome = refresh_rows(asker, rollup, !rebuild && can_build_on(old, next) ? old : NULL, next);
	catalog_run("SELECT metric_agent.record_rollup($1)", next);
	return outcome;
}

void
rollups_refresh(Asker *asker, bool rebuild, Doc *report)
{
	Doc *declared = doc_array();

	foreach_ptr (Rollup, rollup, rollups_of_layer(asker->layer))
	{
		Doc *identity = doc_append(declared, rollup_identity(rollup));
		char *object = psprintf("rollup %s (%s)", rollup->name, doc_get_text(identity, "source"));

		doc_append(report, doc_from_strings(lcons(object, refresh(asker, rollup, rebuild))));
	}
	catalog_run("SELECT metric_agent.drop_unused_rollups($1)", declared);
}

/* The order in which floats are summed changes their last digits. */
static char *
comparable_columns(TupleDesc columns)
{
	List *names = NIL;

	for (int i = 0; i < columns->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(columns, i);
		const char *name = quote_identifier(NameStr(column->attname));

		names = strings_append(names, column->atttypid == FLOAT8OID
										  ? psprintf("to_char(%s, '9.99999EEEE')", name)
										  : name);
	}
	return strings_join(names, ", ");
}

int
rollup_count_differences(Asker *asker, const Rollup *rollup, const Doc *state)
{
	Spool *fresh = fetch_fresh(asker, rollup_statement(asker, rollup, ranges_all()));
	char *columns = comparable_columns(fresh->shape);

	return (int) run_with_fresh(
		psprintf("WITH held AS (SELECT %s FROM %s), due AS (SELECT %s FROM fresh)"
				 " SELECT DISTINCT " ROLLUP_DAY_COLUMN
				 " FROM ((TABLE held EXCEPT TABLE due) UNION ALL (TABLE due EXCEPT TABLE held)) d",
				 columns, table_name_sql(rollup_table(state)), columns),
		fresh);
}
