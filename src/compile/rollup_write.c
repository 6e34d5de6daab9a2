/*
 * rollup_write.c
 *		The SQL that fills a rollup. It reads every row, unmasked: policies apply when it is read.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/rollup.h"
#include "compile/scan_internal.h"

static Scan *
open_source(Asker *asker, const Rollup *rollup)
{
	Scan *scan = scan_open(asker, clearance_unrestricted(), rollup->model);

	scan->time = rollup->time;
	return scan;
}

static const char *
key_value(Scan *scan, const Route *route)
{
	if (route->dimension == NULL || route->dimension->grain == GRAIN_NONE)
		return scan_value(scan, route);
	return time_truncate(scan->build, scan_time(scan, route),
						 Max(route->dimension->grain, GRAIN_DAY))
		.sql;
}

static const char *
aggregate_as(Aggregation aggregation, const Measure *measure, const char *argument,
			 const char *filter)
{
	Measure changed = *measure;

	changed.aggregation = aggregation;
	return aggregate_sql(&changed, argument, filter, true);
}

static List *
partial_columns(Scan *scan, const Partial *partial)
{
	const Measure *measure = partial->measure;
	const char *argument = aggregate_argument(scan, measure);
	const char *name = partial->column;
	List *conditions = NIL;
	const char *filter;
	char *rows;

	foreach_ptr (Condition, condition, partial->conditions)
		conditions = strings_append(conditions, scan_condition(scan, condition));
	filter = conditions ? sql_all(conditions) : NULL;
	rows = psprintf("count(*)%s AS %s" PARTIAL_ROWS,
					filter ? psprintf(" FILTER (WHERE %s)", filter) : "", name);
	if (measure->aggregation != AGG_OF_AVERAGE)
		return strings_append(list_make1(rows),
							  sql_as(aggregate_sql(measure, argument, filter, true), name));

	/* avg(real) sums in double precision. */
	if (expression_type(measure->model->table, measure->expr) == FLOAT4OID)
		argument = psprintf("%s::float8", argument);
	return list_make3(
		rows, psprintf("%s AS %s", aggregate_as(AGG_OF_SUM, measure, argument, filter), name),
		psprintf("%s AS %s" PARTIAL_COUNT, aggregate_as(AGG_OF_COUNT, measure, argument, filter),
				 name));
}

Statement *
rollup_statement(Asker *asker, const Rollup *rollup, const List *days)
{
	Scan *scan = open_source(asker, rollup);
	Route *time = graph_local_route(rollup->time, NULL);
	List *columns = strings_append(NIL, sql_as(key_value(scan, time), ROLLUP_DAY_COLUMN));

	foreach_ptr (Route, key, rollup->keys)
		columns =
			strings_append(columns, sql_as(key_value(scan, key),
										   list_nth(rollup->columns, foreach_current_index(key))));
	foreach_ptr (Partial, partial, rollup->partials)
		columns = list_concat(columns, partial_columns(scan, partial));
	if (!ranges_are_all(days))
		scan_require(scan, psprintf("(%s OR %s IS NULL)", scan_time_in(scan, time, days),
									scan_value(scan, time)));
	return scan_statement(
		scan, sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(rollup->keys) + 1));
}

Statement *
rollup_changed_days(Asker *asker, const Rollup *rollup, const char *load_column, const char *since)
{
	Scan *scan = open_source(asker, rollup);
	const char *day = key_value(scan, graph_local_route(rollup->time, NULL));

	/* The time is in UTC, so a column without zone, which ignores the offset, reads it rightly. */
	scan_require(scan, psprintf("%s >= %s", scan_expression(scan, quote_identifier(load_column)),
								quote_literal_cstr(since)));
	return scan_statement(scan, sql_select(strings_append(NIL, day), scan_from_where(scan), 1));
}
