/*
 * simple.c
 *		Simple metrics: aggregates over one model's rows, as many as can share the scan.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/float.h"

#include "common/strings.h"
#include "compile/rollup_read.h"
#include "compile/scan_internal.h"

Formula *
plan_simple(Plan *plan, const Metric *metric, Scope scope)
{
	PlanNode node = {.kind = metric->measure.non_additive ? NODE_SEMI_ADDITIVE : NODE_SIMPLE,
					 .scope = scope,
					 .metric = metric,
					 .rows = &metric->measure};

	return plan_slot(plan, node, metric, scope.conditions);
}

static const char *
filtered(const char *call, const char *filter)
{
	return filter ? psprintf("%s FILTER (WHERE %s)", call, filter) : call;
}

static bool
counts_rows(const Measure *measure)
{
	return (measure->aggregation == AGG_OF_SUM || measure->aggregation == AGG_OF_COUNT) &&
		   strcmp(measure->expr, "1") == 0;
}

static const char *
aggregate_call(const Measure *measure, const char *argument, const char *filter)
{
	static const char *const openings[] = {
		[AGG_OF_SUM] = "sum(",
		[AGG_OF_COUNT] = "count(",
		[AGG_OF_COUNT_DISTINCT] = "count(DISTINCT ",
		[AGG_OF_AVERAGE] = "avg(",
		[AGG_OF_MIN] = "min(",
		[AGG_OF_MAX] = "max(",
	};

	if (counts_rows(measure))
		return filtered("count(*)", filter);
	if (measure->aggregation == AGG_OF_SUM_BOOLEAN)
		return filtered("count(*)", filter ? psprintf("%s AND %s", argument, filter) : argument);
	if (measure->aggregation == AGG_OF_PERCENTILE)
		return filtered(psprintf("percentile_%s(%s) WITHIN GROUP (ORDER BY %s)",
								 measure->discrete_percentile ? "disc" : "cont",
								 float8out_internal(measure->percentile), argument),
						filter);
	return filtered(psprintf("%s%s)", openings[measure->aggregation], argument), filter);
}

/*
 * A metric with no rows in a group is NULL there, whether or not it shares a scan with one that has
 * some. As in MetricFlow, the one exception is a distinct count with no groups, which is 0.
 */
const char *
aggregate_sql(const Measure *measure, const char *argument, const char *filter, bool is_grouped)
{
	const char *call = aggregate_call(measure, argument, filter);
	bool may_be_empty = filter != NULL || !is_grouped;
	bool gives_zero = measure->aggregation == AGG_OF_COUNT ||
					  measure->aggregation == AGG_OF_SUM_BOOLEAN ||
					  (measure->aggregation == AGG_OF_COUNT_DISTINCT && is_grouped);

	if (may_be_empty && counts_rows(measure))
		return psprintf("NULLIF(%s, 0)", call);
	if (may_be_empty && gives_zero)
		return psprintf("CASE WHEN %s > 0 THEN %s END", filtered("count(*)", filter), call);
	return call;
}

const char *
aggregate_argument(Scan *scan, const Measure *measure)
{
	const char *sql = scan_expression(scan, measure->expr);

	/* sum(real) keeps only six digits, however many rows there are. */
	if (measure->aggregation == AGG_OF_SUM && !counts_rows(measure) &&
		expression_type(measure->model->table, measure->expr) == FLOAT4OID)
		return psprintf("%s::float8", sql);
	return sql;
}

/* What min_group counts in the scan's rows; NULL if they have nothing to do with it. */
const char *
counted_value(Scan *scan, const Plan *plan)
{
	Route *route = plan->counted_entity
					   ? access_counted_route(plan->layer, scan->model, plan->counted_entity)
					   : NULL;
	const char *value;

	/* A mask on the entity, or a filter on the way to it, must not change the count. */
	scan->in_policy = true;
	value = route ? scan_value(scan, route) : NULL;
	scan->in_policy = false;
	return value;
}

/* NULL only for no rows: rows with no entity are a group of none, and withheld. */
const char *
group_size_sql(const char *entity, const char *filter)
{
	return psprintf("CASE WHEN %s > 0 THEN %s END", filtered("count(*)", filter),
					filtered(psprintf("count(DISTINCT %s)", entity), filter));
}

/* The conditions that one slot has beyond its node's; NULL if there are none. */
static const char *
slot_filter(Scan *scan, const PlanNode *node, const Slot *slot)
{
	List *conditions = NIL;

	foreach_ptr (Condition, condition, slot->conditions)
	{
		if (!conditions_contain(node->scope.conditions, condition))
			conditions = strings_append(conditions, scan_condition(scan, condition));
	}
	return conditions ? sql_all(conditions) : NULL;
}

/* The fewest entities behind any slot that has some. */
static const char *
group_size(Scan *scan, const Plan *plan, const List *filters)
{
	const char *entity = counted_value(scan, plan);
	List *counts = NIL;

	if (entity == NULL)
		return "NULL::bigint";
	foreach_ptr (const char, filter, filters)
		counts = strings_append_unique(counts, group_size_sql(entity, filter));
	return list_length(counts) == 1 ? linitial(counts)
									: psprintf("LEAST(%s)", strings_join(counts, ", "));
}

/* Select-list entries for the node's slots. Also keeps out the rows that no slot wants. */
List *
aggregate_columns(Scan *scan, const Plan *plan, const PlanNode *node)
{
	List *columns = NIL;
	List *filters = NIL;

	if (scan->rollup != NULL)
		return rollup_aggregates(scan, node);
	foreach_ptr (Slot, slot, node->slots)
	{
		const char *filter = slot_filter(scan, node, slot);
		const char *value = aggregate_sql(slot->measure, aggregate_argument(scan, slot->measure),
										  filter, node->scope.keys != NIL);

		columns = strings_append(columns, sql_as(value, slot->column));
		filters = strings_append_unique(filters, filter);
	}
	if (!strings_contain(filters, NULL))
		scan_require(scan, sql_any(filters));
	if (plan->counted_entity != NULL)
		columns =
			strings_append(columns, sql_as(group_size(scan, plan, filters), GROUP_SIZE_COLUMN));
	return columns;
}

const char *
node_name(const PlanNode *node)
{
	const char *model = node->rows->model->naming.name;

	return node->scope.shifts ? psprintf("%s_earlier", model) : model;
}

const char *
write_simple(Build *build, const Plan *plan, const PlanNode *node)
{
	const char *relation = write_in_two_steps(build, plan, node);
	List *columns;
	Scan *scan;

	if (relation != NULL)
		return relation;
	scan = scan_for_node(build, node, plan);
	columns = scan_keys(scan, node->scope.keys);
	scan_restrict(scan, &node->scope);
	columns = list_concat(columns, aggregate_columns(scan, plan, node));
	return build_query(
		build, node_name(node),
		sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(node->scope.keys)));
}
