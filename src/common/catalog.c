/*
 * catalog.c
 *		Statements on the extension's own tables, through SPI, each planned once per backend.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "utils/hsearch.h"
#include "utils/snapmgr.h"

#include "common/catalog.h"
#include "common/identity.h"

typedef struct KeptPlan
{
	const char *sql;
	SPIPlanPtr plan;
} KeptPlan;

static SPIPlanPtr
kept_plan(const char *sql)
{
	static HTAB *plans = NULL;
	HASHCTL shape = {.keysize = sizeof(const char *), .entrysize = sizeof(KeptPlan)};
	Oid argument_type = JSONBOID;
	KeptPlan *kept;
	SPIPlanPtr plan;

	if (plans == NULL)
		plans = hash_create("metric_agent catalog plans", 32, &shape, HASH_ELEM | HASH_BLOBS);
	kept = hash_search(plans, &sql, HASH_FIND, NULL);
	if (kept != NULL)
		return kept->plan;

	plan = SPI_prepare(sql, 1, &argument_type);
	if (plan == NULL || SPI_keepplan(plan) != 0)
		elog(ERROR, "could not prepare \"%s\": %s", sql, SPI_result_code_string(SPI_result));
	kept = hash_search(plans, &sql, HASH_ENTER, NULL);
	kept->plan = plan;
	return plan;
}

static Doc *
row_to_doc(HeapTuple tuple, TupleDesc columns)
{
	Doc *row = doc_object();

	for (int column = 1; column <= columns->natts; column++)
	{
		bool isnull;
		Datum value = SPI_getbinval(tuple, columns, column, &isnull);
		Doc *cell = doc_from_datum(value, isnull, SPI_gettypeid(columns, column));

		cell->key = SPI_fname(columns, column);
		row->items = lappend(row->items, cell);
	}
	return row;
}

static Doc *
execute(Oid role, const char *sql, const Doc *argument, bool read_only)
{
	MemoryContext caller = CurrentMemoryContext;
	Datum value = JsonbPGetDatum(doc_to_jsonb(argument));
	Doc *rows = doc_array();
	Identity previous = identity_assume(role);
	int status;

	SPI_connect();
	status = SPI_execute_plan(kept_plan(sql), &value, NULL, read_only, 0);
	if (status < 0)
		elog(ERROR, "could not run \"%s\": %s", sql, SPI_result_code_string(status));
	MemoryContextSwitchTo(caller);
	for (uint64 i = 0; SPI_tuptable != NULL && i < SPI_tuptable->numvals; i++)
		rows->items =
			lappend(rows->items, row_to_doc(SPI_tuptable->vals[i], SPI_tuptable->tupdesc));
	SPI_finish();
	identity_restore(previous);
	return rows;
}

Doc *
catalog_run(const char *sql, const Doc *argument)
{
	return execute(identity_extension_owner(), sql, argument, false);
}

Doc *
catalog_read(const char *sql, const Doc *argument)
{
	return execute(identity_extension_owner(), sql, argument, true);
}

Doc *
catalog_read_latest(Oid role, const char *sql, const Doc *argument)
{
	Doc *rows;

	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());
	rows = execute(role, sql, argument, true);
	PopActiveSnapshot();
	return rows;
}

bool
catalog_is_writable(void)
{
	return !XactReadOnly && !IsInParallelMode();
}
