/*
 * spine.c
 *		Reads a custom grain's labels, and merges runs of one label into periods.
 *
 * A spine has no feed and seldom changes, so its periods are kept for a fixed time.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "warehouse/execute.h"
#include "warehouse/memo.h"
#include "warehouse/placement.h"
#include "warehouse/spine.h"

#define KEEP_USECS (5 * USECS_PER_MINUTE)
#define MAX_SPINE_ROWS 2000000

typedef struct KnownPeriods
{
	List *periods;
	MemoryContext context;
	TimestampTz good_until;
} KnownPeriods;

static Timestamp
local_time(const Layer *layer, const Doc *cell, Oid type)
{
	if (type != TIMESTAMPTZOID)
		return warehouse_cell_time(cell->text);
	return calendar_local(warehouse_cell_instant(cell, "UTC"), layer_zone(layer));
}

static const char *
label_text(const Layer *layer, const Doc *cell, Oid type)
{
	if (type == TIMESTAMPOID || type == TIMESTAMPTZOID)
		return calendar_time_text(local_time(layer, cell, type));
	return warehouse_cell_text(cell, type);
}

static Rows *
fetch_labels(Asker *asker, const CustomGrain *grain)
{
	const char *time = quote_identifier(grain->spine->column);
	const char *label = quote_identifier(grain->column);
	char *sql = psprintf("SELECT %s, %s FROM %s WHERE %s IS NOT NULL AND %s IS NOT NULL ORDER BY 1",
						 time, label, table_name_sql(grain->spine->table), time, label);

	return warehouse_fetch(asker, warehouse_statement(asker, sql), MAX_SPINE_ROWS);
}

static List *
read_periods(Asker *asker, const CustomGrain *grain, MemoryContext kept)
{
	Rows *rows = fetch_labels(asker, grain);
	List *periods = NIL;
	CustomPeriod *last = NULL;

	foreach_doc (row, rows->rows)
	{
		Timestamp start = local_time(asker->layer, doc_at(row, 0), linitial_oid(rows->types));
		const char *label = label_text(asker->layer, doc_at(row, 1), lsecond_oid(rows->types));

		if (last == NULL || start > last->range.end || strcmp(label, last->label) != 0)
		{
			MemoryContext caller = MemoryContextSwitchTo(kept);

			last = palloc(sizeof(CustomPeriod));
			*last = (CustomPeriod){pstrdup(label), {start, start}};
			periods = lappend(periods, last);
			MemoryContextSwitchTo(caller);
		}
		last->range.end = calendar_add(start, 1, grain->spine->grain);
	}
	return periods;
}

const List *
spine_periods(Asker *asker, const CustomGrain *grain)
{
	char *key = psprintf("spine %u %s", asker->warehouse_role, grain->name);
	KnownPeriods *known = memo_entry(asker, key, sizeof(KnownPeriods));
	MemoryContext context;

	if (GetCurrentStatementStartTimestamp() < known->good_until)
		return known->periods;

	/* It joins the memo only once nothing more can fail. */
	context =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent periods", ALLOCSET_SMALL_SIZES);
	memo_watch(asker, table_name_oid(grain->spine->table));
	known->periods = read_periods(asker, grain, context);
	if (known->context != NULL)
		MemoryContextSetParent(known->context, TopTransactionContext);
	MemoryContextSetParent(context, memo_context(asker));
	known->context = context;
	known->good_until = GetCurrentTimestamp() + KEEP_USECS;
	return known->periods;
}

static int
compare_with_period(const void *time, const void *cell)
{
	const CustomPeriod *period = lfirst((const ListCell *) cell);

	if (*(const Timestamp *) time < period->range.start)
		return -1;
	return *(const Timestamp *) time >= period->range.end;
}

const CustomPeriod *
spine_period_from(Asker *asker, const CustomGrain *grain, Timestamp time, int steps)
{
	const List *periods = spine_periods(asker, grain);
	const ListCell *cell = periods ? bsearch(&time, periods->elements, list_length(periods),
											 sizeof(ListCell), compare_with_period)
								   : NULL;
	int64 index = cell ? (int64) list_cell_number(periods, cell) + steps : -1;

	return index >= 0 && index < list_length(periods) ? list_nth(periods, (int) index) : NULL;
}

const CustomPeriod *
spine_period_at(Asker *asker, const CustomGrain *grain, Timestamp time)
{
	return spine_period_from(asker, grain, time, 0);
}

Timestamp
spine_bucket_start(Asker *asker, const Field *series, Timestamp time)
{
	const CustomPeriod *period;

	if (series->custom == NULL || TIMESTAMP_NOT_FINITE(time))
		return calendar_floor(time, series->grain, asker->layer->week_start);
	period = spine_period_at(asker, series->custom, time);
	return period ? period->range.start : time;
}
