/*
 * cumulative.c
 *		Cumulative metrics: for each time on the spine, an aggregate of the rows in its window.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "request/field.h"

#define TOTALS "totals"

Formula *
plan_cumulative(Plan *plan, const Metric *metric, Scope scope)
{
	const MetricInput *input = linitial(metric->inputs);
	const Metric *simple = input->metric;
	PlanNode node = {.kind = NODE_CUMULATIVE, .metric = metric, .rows = &simple->measure};

	node.scope =
		scope_filtered(scope_filtered(scope, input->filters, simple), simple->filters, simple);

	/* With no time to run along, a total of all time is a plain aggregate up to the period's end.
	 */
	if (!scope.closing && node_time_keys(plan, &node) == NIL)
	{
		node.scope.period = ranges_make(DT_NOBEGIN, ranges_span(scope.period).end);
		return plan_simple(plan, simple, node.scope);
	}
	return plan_slot(plan, node, simple, node.scope.conditions);
}

/* The aggregate that combines partial results, or NULL if they cannot be combined. */
static const char *
combining_function(const Measure *measure)
{
	switch (measure->aggregation)
	{
		case AGG_OF_SUM:
		case AGG_OF_SUM_BOOLEAN:
		case AGG_OF_COUNT:
			return "sum";
		case AGG_OF_MIN:
			return "min";
		case AGG_OF_MAX:
			return "max";
		default:
			return NULL;
	}
}

static bool
can_aggregate_first(const Plan *plan, const PlanNode *node)
{
	bool only;

	foreach_ptr (Condition, condition, node->scope.conditions)
	{
		if (condition_is_on_time(condition, plan->layer, node->rows, &only) && !only)
			return false;
	}
	return combining_function(node->rows) != NULL && plan->counted_entity == NULL;
}

static Scan *
scan_source_rows(Build *build, const PlanNode *node)
{
	Scan *scan = scan_create(build, node->rows->model, node->rows->time);

	scan_bound_source(scan, node);
	return scan;
}

/* A row falls in many windows, so joining them to totals per day instead saves most of the work. */
static Scan *
scan_partial_totals(Build *build, const Plan *plan, const PlanNode *node, Grain grain,
					TimeValue *time)
{
	Scan *rows = scan_source_rows(build, node);
	Scope scope = scope_on_time(&node->scope, plan->layer, node->rows, false);
	List *columns;
	Scan *totals = scan_over(build, node->rows, NULL);
	const char *relation;

	*time = time_truncate(build, scan_own_time(rows), grain);
	columns = strings_append(scan_keys(rows, scope.keys), sql_as(time->sql, "row_time"));
	scan_restrict(rows, &scope);
	columns = list_concat(columns, aggregate_columns(rows, plan, node));
	relation = build_query(
		build, node_name(node),
		sql_select(columns, scan_clauses(rows, SQL_BREAK), list_length(scope.keys) + 1));
	totals->from = psprintf("%s " TOTALS, relation);
	foreach_ptr (Key, key, scope.keys)
		totals->fields =
			bindings_add(totals->fields, key->field->name, sql_column(TOTALS, key->column));
	time->sql = sql_column(TOTALS, "row_time");
	return totals;
}

static const char *
write_windows(Build *build, const Plan *plan, const PlanNode *node, Grain grain)
{
	const Slot *slot = linitial(node->slots);
	const char *clock = write_clock(build, plan, node, grain);
	List *values;
	List *columns;
	TimeValue time;
	Scan *scan;

	if (can_aggregate_first(plan, node))
	{
		scan = scan_partial_totals(build, plan, node, grain, &time);
		scan_join_clock(scan, node, clock, grain, time);
		values = list_make1(psprintf("%s(" TOTALS ".%s) AS %s", combining_function(node->rows),
									 slot->column, slot->column));
	}
	else
	{
		scan = scan_source_rows(build, node);
		scan_join_clock(scan, node, clock, grain, time_truncate(build, scan_own_time(scan), grain));
		scan_restrict(scan, &node->scope);
		values = aggregate_columns(scan, plan, node);
	}
	columns = list_concat(clock_keys(scan, plan, node, node->scope.keys), values);
	if (node_names_its_day(node))
		columns = lappend(columns, psprintf("max(%s) AS " READ_ON_COLUMN,
											((TimeValue *) linitial(scan->clock))->sql));
	return build_query(
		build, node->metric->naming.name,
		sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(node->scope.keys)));
}

static bool
has_key_at_grain(const Plan *plan, const PlanNode *node, Grain grain)
{
	foreach_ptr (Key, key, node_time_keys(plan, node))
	{
		if (key->field->grain <= grain && key->field->custom == NULL &&
			key->field->part == PART_NONE)
			return true;
	}
	return false;
}

/* One value for each of the requested buckets, from those at the finest grain. */
static const char *
write_buckets(Build *build, const Plan *plan, const PlanNode *node, const char *windows,
			  const Key *finest)
{
	const Metric *simple = ((MetricInput *) linitial(node->metric->inputs))->metric;
	Slot *slot = linitial(node->slots);
	const char *value = formula_sql(&(Formula){simple, slot, simple->fill_nulls_with, NIL});
	List *columns = NIL;

	foreach_ptr (Key, key, node->scope.keys)
		columns = strings_append(columns, key->column);
	if (node->metric->period_aggregation == PERIOD_AVERAGE)
		value = psprintf("avg(%s)", value);
	else
		value = psprintf("(array_agg(%s ORDER BY %s%s))[1]", value, finest->column,
						 node->metric->period_aggregation == PERIOD_LAST ? " DESC" : "");
	columns = strings_append(columns, sql_as(value, slot->column));
	if (plan->counted_entity != NULL)
		columns = lappend(columns, "min(" GROUP_SIZE_COLUMN ") AS " GROUP_SIZE_COLUMN);
	return build_query(
		build, "buckets",
		sql_select(columns, psprintf("FROM %s", windows), list_length(node->scope.keys)));
}

const char *
write_cumulative(Build *build, const Plan *plan, const PlanNode *node)
{
	Grain grain = clock_grain(plan, node);
	List *taken = list_copy(plan->columns);
	PlanNode fine = *node;
	Key finest;

	if (node->scope.closing || has_key_at_grain(plan, node, grain))
		return fill_time_spine(build, plan, node, write_windows(build, plan, node, grain));
	finest = (Key){field_of_time(grain), sql_new_name(&taken, grain_name(grain)), true};
	fine.scope.keys = lappend(list_copy(node->scope.keys), &finest);
	return write_buckets(
		build, plan, node,
		fill_time_spine(build, plan, &fine, write_windows(build, plan, &fine, grain)), &finest);
}
