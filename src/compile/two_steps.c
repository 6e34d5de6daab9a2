/*
 * two_steps.c
 *		Simple nodes that PostgreSQL computes faster as two aggregations than as one.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "warehouse/placement.h"
#include "request/field.h"

static const char *
combine(const char *function, const char *column, const char *filter)
{
	return psprintf("%s(%s)%s", function, column,
					filter ? psprintf(" FILTER (WHERE %s)", filter) : "");
}

/* A sum of bigints is a numeric, where the model's own rows would have given a bigint. */
static bool
gives_bigint(const Measure *measure)
{
	Oid type;

	if (measure->aggregation != AGG_OF_SUM)
		return true;
	type = expression_type(measure->model->table, measure->expr);
	return type == INT2OID || type == INT4OID;
}

/* A part is null where it has no rows, just as the result must be. */
const char *
aggregate_of_parts(const Measure *measure, const char *part, const char *part_count,
				   const char *filter)
{
	const char *sum = combine("sum", part, filter);

	switch (measure->aggregation)
	{
		case AGG_OF_MIN:
			return combine("min", part, filter);
		case AGG_OF_MAX:
			return combine("max", part, filter);
		case AGG_OF_AVERAGE:
			return psprintf("%s / NULLIF(%s, 0)", sum, combine("sum", part_count, filter));
		default:
			return gives_bigint(measure) ? psprintf("%s::bigint", sum) : sum;
	}
}

static const char *
write_second_step(Build *build, const PlanNode *node, const char *first, List *values)
{
	List *columns = NIL;

	foreach_ptr (Key, key, node->scope.keys)
		columns = strings_append(columns, key->column);
	return build_query(build, node_name(node),
					   sql_select(list_concat(columns, values), psprintf("FROM %s", first),
								  list_length(node->scope.keys)));
}

/* count(DISTINCT) can neither hash nor run in parallel, where GROUP BY can do both. */
static const char *
write_distinct_first(Scan *scan, const PlanNode *node, List *keys)
{
	const Slot *slot = linitial(node->slots);
	List *columns =
		strings_append(keys, sql_as(aggregate_argument(scan, slot->measure), slot->column));
	const char *first =
		build_query(scan->build, psprintf("%s_distinct", node_name(node)),
					sql_select(columns, scan_clauses(scan, SQL_BREAK), list_length(columns)));

	return write_second_step(scan->build, node, first,
							 list_make1(psprintf("count(%s) AS %s", slot->column, slot->column)));
}

static bool
is_computed_from_day(const Plan *plan, const PlanNode *node, const Key *key)
{
	return field_is_time_of(key->field, plan->layer, node->rows) && key->field->custom == NULL &&
		   (key->field->grain > GRAIN_DAY || key->field->part != PART_NONE);
}

static bool
has_parts(const PlanNode *node)
{
	foreach_ptr (Slot, slot, node->slots)
	{
		Aggregation aggregation = slot->measure->aggregation;

		if (aggregation == AGG_OF_AVERAGE || aggregation == AGG_OF_COUNT_DISTINCT ||
			aggregation == AGG_OF_PERCENTILE)
			return false;
	}
	return true;
}

/*
 * Grouped by the bare date, a bucket is worked out once for each day and not for each row. With an
 * entity or a person among the keys, though, there would be nearly as many groups as rows.
 */
static List *
groups_by_day(Scan *scan, const Plan *plan, const PlanNode *node)
{
	List *groups = NIL;

	foreach_ptr (Key, key, node->scope.keys)
	{
		const Route *route = key->field->route;

		if (route != NULL && (route->entity != NULL || route->dimension->private_values))
			return NIL;
		if (!is_computed_from_day(plan, node, key))
			groups = lappend(groups, psprintf("%d", foreach_current_index(key) + 1));
	}
	if (list_length(groups) == list_length(node->scope.keys) || scan->joins_its_clock ||
		expression_bare_column(expression_of_layer(scan->time->expr)) == NULL ||
		route_type(graph_local_route(scan->time, NULL)) != DATEOID)
		return NIL;
	return strings_append(groups, scan_expression(scan, scan->time->expr));
}

/* A wrapper ships an aggregate to each partition only if no group can span two of them. */
static List *
groups_by_shard(Scan *scan, const PlanNode *node)
{
	List *columns = scan->joins ? NIL : table_partition_columns(scan->model->table);
	List *groups = NIL;

	for (int position = 1; columns != NIL && position <= list_length(node->scope.keys); position++)
		groups = lappend(groups, psprintf("%d", position));
	foreach_ptr (const char, column, columns)
		groups = strings_append(groups, scan_expression(scan, quote_identifier(column)));
	return groups;
}

static const char *
write_parts_first(Scan *scan, const Plan *plan, const PlanNode *node, List *keys,
				  const List *groups)
{
	List *columns = list_concat(keys, aggregate_columns(scan, plan, node));
	char *clauses = psprintf("%s" SQL_BREAK "GROUP BY %s", scan_clauses(scan, SQL_BREAK),
							 strings_join(groups, ", "));
	const char *first = build_query(scan->build, psprintf("%s_parts", node_name(node)),
									sql_select(columns, clauses, 0));
	List *values = NIL;

	foreach_ptr (Slot, slot, node->slots)
		values = strings_append(
			values,
			sql_as(aggregate_of_parts(slot->measure, slot->column, NULL, NULL), slot->column));
	return write_second_step(scan->build, node, first, values);
}

/* Takes a scan that is restricted, and its keys. NULL if one step is best. */
const char *
write_in_two_steps(Scan *scan, const Plan *plan, const PlanNode *node, List *keys)
{
	const Slot *first = linitial(node->slots);
	bool is_plain = scan->build->dialect == DIALECT_PLAIN;
	List *groups;

	if (scan->rollup != NULL || plan->counted_entity != NULL)
		return NULL;
	if (is_plain && list_length(node->slots) == 1 &&
		first->measure->aggregation == AGG_OF_COUNT_DISTINCT)
		return write_distinct_first(scan, node, keys);
	if (!has_parts(node))
		return NULL;
	groups = is_plain ? groups_by_day(scan, plan, node) : groups_by_shard(scan, node);
	return groups ? write_parts_first(scan, plan, node, keys, groups) : NULL;
}
