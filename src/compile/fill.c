/*
 * fill.c
 *		join_to_timespine: a row for each period that a node has none for, with its other keys null.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "request/field.h"

static const char *
write_periods(Build *build, const Plan *plan, const PlanNode *node, const List *time_keys)
{
	Grain grain = GRAIN_YEAR;
	Scan *scan;
	List *columns;

	foreach_ptr (Key, key, time_keys)
		grain = Min(grain, key->field->grain);

	/* A filter may be finer than the buckets, and weeks do not nest in months. */
	scan = scan_for_spine(build, plan, node, Min(grain, Max(node->rows->time->grain, GRAIN_DAY)));
	columns = clock_keys(scan, plan, node, time_keys);
	return build_query(build, "periods",
					   sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(columns)));
}

static bool
tests_only_keys(const Scan *scan, const Condition *condition)
{
	foreach_ptr (Reference, reference, condition->expression->references)
	{
		if (reference->kind == REFERENCE_METRIC ||
			bindings_find(scan->fields, reference->name) == NULL)
			return false;
	}
	return condition->origin == NULL;
}

static bool
keeps_nulls(const Filter *filter)
{
	const Test *test = &filter->test;

	if (filter->by_ranges)
		return test->matches_null;
	return (!test->has_values || test->matches_null) && !test->excludes_null && !test->lower &&
		   !test->upper;
}

/* An added row must not break a filter that the request put on one of the other keys. */
static void
reapply_filters(Scan *scan, const Scope *others, const char *was_there)
{
	foreach_ptr (Filter, filter, others->filters)
	{
		if (bindings_find(scan->fields, filter->field->name) != NULL && !keeps_nulls(filter))
			scan_require(scan, was_there);
	}
	foreach_ptr (Condition, condition, others->conditions)
	{
		if (tests_only_keys(scan, condition))
			scan_require(scan, scan_condition(scan, condition));
	}
}

/* Filled here too, so that a comparison or a share takes an added row for one of the metric's. */
static const char *
filled_value(const PlanNode *node, const char *column)
{
	foreach_ptr (Slot, slot, node->slots)
	{
		if (slot->filler != NULL && strcmp(slot->column, column) == 0)
			return psprintf("COALESCE(v.%s, %s) AS %s", column, slot->filler, column);
	}
	return sql_column("v", column);
}

/* Returns the relation as it is, unless the node asks for filling. */
const char *
fill_time_spine(Build *build, const Plan *plan, const PlanNode *node, const char *relation)
{
	List *time_keys;
	Scope others;
	List *columns = NIL;
	List *matches = NIL;
	Scan *scan;

	if (!node->fills_time_spine)
		return relation;
	time_keys = node_time_keys(plan, node);
	others = scope_on_time(&node->scope, plan->layer, node->rows, false);
	scan =
		scan_over(build, node->rows, psprintf("%s p", write_periods(build, plan, node, time_keys)));
	foreach_ptr (Key, key, node->scope.keys)
	{
		bool is_time = list_member_ptr(time_keys, key);

		columns = strings_append(columns, sql_column(is_time ? "p" : "v", key->column));
		scan->fields = bindings_add(scan->fields, key->field->name, llast(columns));
		if (is_time)
			matches = lappend(
				matches, psprintf(key->field->custom ? "ARRAY[v.%s] = ARRAY[p.%s]" : "v.%s = p.%s",
								  key->column, key->column));
	}
	foreach_ptr (const char, column, node_value_columns(plan, node))
		columns = strings_append(columns, filled_value(node, column));
	scan->joins = list_make1(psprintf("LEFT JOIN %s v ON %s", relation, sql_all(matches)));
	reapply_filters(scan, &others,
					psprintf("v.%s IS NOT NULL", ((Key *) linitial(time_keys))->column));
	return build_query(build, "filled", sql_select(columns, scan_clauses(scan, SQL_BREAK), 0));
}
