/*
 * semi_additive.c
 *		Balances: simple metrics that take only the rows at the first or last value of a time.
 *
 * MetricFlow picks that value among the filtered rows, for each window grouping. A closing balance
 * picks one for everybody before any filter, so that an account which has gone counts as gone.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "request/field.h"

static const char *
snapshot_time(Scan *scan, const Measure *measure)
{
	TimeValue time = scan_time(scan, graph_local_route(measure->non_additive, NULL));

	return time_truncate(scan->build, time, measure->non_additive->grain).sql;
}

static bool
splits_the_choice(const Plan *plan, const PlanNode *node, const Field *field)
{
	Measure on_snapshots = {.model = node->rows->model, .time = node->rows->non_additive};

	if (field->route != NULL && field_is_time_of(field, plan->layer, &on_snapshots))
		return true;
	return (node->scope.closing || node->rows->time == node->rows->non_additive) &&
		   field_is_time_of(field, plan->layer, node->rows);
}

/* In an array, a null equals a null, and the comparison can still be hashed. */
static const char *
null_safe(const char *value)
{
	return psprintf("ARRAY[%s]", value);
}

/* What the choice is made for each of. */
static List *
partition_values(Scan *scan, const Plan *plan, const PlanNode *node)
{
	List *values = NIL;

	foreach_ptr (Entity, entity, node->scope.closing ? NIL : node->rows->window_groupings)
		values = strings_append(values, null_safe(scan_expression(scan, entity->expr)));
	foreach_ptr (Key, key, node->scope.keys)
	{
		const char *value;

		if (!splits_the_choice(plan, node, key->field))
			continue;
		value = scan_field(scan, key->field);
		values = strings_append(values, key->field->custom ? null_safe(value) : value);
	}
	return values;
}

static const char *
write_snapshots(Build *build, const Plan *plan, const PlanNode *node)
{
	Scan *scan = scan_for_node(build, node, plan);
	List *columns = partition_values(scan, plan, node);
	int partitions = list_length(columns);
	Scope scope = node->scope.closing ? scope_on_time(&node->scope, plan->layer, node->rows, true)
									  : node->scope;

	scan_restrict(scan, &scope);
	columns = lappend(columns, psprintf("%s(%s)", node->rows->takes_latest ? "max" : "min",
										snapshot_time(scan, node->rows)));
	return build_query(build, "snapshots",
					   sql_select(columns, scan_clauses(scan, SQL_BREAK), partitions));
}

const char *
write_semi_additive(Build *build, const Plan *plan, const PlanNode *node)
{
	const char *snapshots = write_snapshots(build, plan, node);
	Scan *scan = scan_for_node(build, node, plan);
	const char *time = snapshot_time(scan, node->rows);
	List *chosen = strings_append(partition_values(scan, plan, node), time);
	List *columns = scan_keys(scan, node->scope.keys);

	scan_restrict(scan, &node->scope);
	scan_require(scan, psprintf("(%s) IN (TABLE %s)", strings_join(chosen, ", "), snapshots));
	columns = list_concat(columns, aggregate_columns(scan, plan, node));
	if (node_names_its_day(node))
		columns = lappend(columns, psprintf("max(%s) AS " READ_ON_COLUMN, time));
	return build_query(
		build, node_name(node),
		sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(node->scope.keys)));
}
