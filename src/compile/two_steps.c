/*
 * two_steps.c
 *		Simple nodes that are computed faster as two aggregations than as one.
 *
 * The first step groups the rows by bare columns. Whatever follows from those, such as a bucket of
 * time or a product's category, is then worked out once for each group and not for each row.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/scan_internal.h"
#include "request/field.h"
#include "warehouse/placement.h"

/* How a node's work is divided. */
typedef struct Steps
{
	bool by_day;	 /* all that concerns the output's time is left to the second step */
	List *late_keys; /* those that the second step works out */
	List *columns;	 /* the model's columns that it needs for them */
} Steps;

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

/* Data that never loads and has no time is taken to be small. Its joins need nothing but a key. */
static bool
is_reference_data(const Model *model)
{
	foreach_ptr (Dimension, dimension, model->dimensions)
	{
		if (dimension->grain != GRAIN_NONE || dimension->is_partition)
			return false;
	}
	return model->feed != NULL && model->feed->is_static;
}

static bool
names_reference_data(const Layer *layer, const Entity *entity)
{
	foreach_ptr (Model, model, layer->models)
	{
		Entity *key = model_entity(model, entity->naming.name);

		if (key != NULL && key->kind != ENTITY_FOREIGN && is_reference_data(model))
			return true;
	}
	return false;
}

/* Integers sort quickly, and the ids of customers or orders would make a huge hash table. */
static bool
is_best_sorted(const Layer *layer, const Measure *measure)
{
	Oid type = expression_type(measure->model->table, measure->expr);

	foreach_ptr (Entity, entity,
				 type == INT4OID || type == INT8OID ? measure->model->entities : NIL)
	{
		if (strcmp(entity->expr, measure->expr) == 0)
			return !names_reference_data(layer, entity);
	}
	return false;
}

/* count(DISTINCT) can neither hash nor run in parallel, where GROUP BY can do both. */
static const char *
write_distinct_first(Build *build, const Plan *plan, const PlanNode *node)
{
	const Slot *slot = linitial(node->slots);
	Scan *scan = scan_for_node(build, node, plan);
	List *first = scan_keys(scan, node->scope.keys);
	List *second = NIL;
	const char *relation;

	scan_restrict(scan, &node->scope);
	first = strings_append(first, sql_as(aggregate_argument(scan, slot->measure), slot->column));
	relation = build_query(build, psprintf("%s_distinct", node_name(node)),
						   sql_select(first, scan_clauses(scan, SQL_BREAK), list_length(first)));
	foreach_ptr (Key, key, node->scope.keys)
		second = strings_append(second, key->column);
	second = lappend(second, psprintf("count(%s) AS %s", slot->column, slot->column));
	return build_query(
		build, node_name(node),
		sql_select(second, psprintf("FROM %s", relation), list_length(node->scope.keys)));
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

/* With an entity or a person among the keys, finer groups would be nearly as many as the rows. */
static bool
has_few_groups(const PlanNode *node)
{
	foreach_ptr (Key, key, node->scope.keys)
	{
		const Route *route = key->field->route;

		if (route != NULL && (route->entity != NULL || route->dimension->private_values))
			return false;
	}
	return true;
}

/* The column that some SQL is, if the first step can pass it on under its own name; or NULL. */
static const char *
passable_column(const Plan *plan, const char *layer_sql)
{
	const char *column = expression_bare_column(expression_of_layer(layer_sql));

	return column && !strings_contain(plan->columns, column) ? column : NULL;
}

/* Whether each row's day would be truncated, taken apart or looked up in a spine. */
static bool
works_on_days(const Plan *plan, const PlanNode *node)
{
	foreach_ptr (Key, key, node_time_keys(plan, node))
	{
		if (key->field->grain > GRAIN_DAY || key->field->part != PART_NONE || key->field->custom)
			return true;
	}
	foreach_ptr (Shift, shift, node->scope.shifts)
	{
		if (!shift->is_comparison || shift->window.custom != NULL)
			return true;
	}
	return false;
}

/* Such a condition may need both the row and the output's time, which no one step has. */
static bool
tests_shifted_time(const Plan *plan, const PlanNode *node)
{
	bool only;

	foreach_ptr (Condition, condition, node->scope.shifts ? node->scope.conditions : NIL)
	{
		if (condition_is_on_time(condition, plan->layer, node->rows, &only))
			return true;
	}
	return false;
}

/* postgres_fdw ships the wrapper dialect's buckets, and so returns fewer rows without this. */
static Steps
steps_by_day(const Build *build, const Plan *plan, const PlanNode *node)
{
	Dimension *time = node->rows->time;
	const char *column = works_on_days(plan, node) ? passable_column(plan, time->expr) : NULL;

	if (column == NULL || route_type(graph_local_route(time, NULL)) != DATEOID ||
		tests_shifted_time(plan, node) ||
		(build->dialect == DIALECT_WRAPPER && !table_has_other_wrapper(time->model->table)))
		return (Steps){0};
	return (Steps){true, node_time_keys(plan, node), strings_append(NIL, column)};
}

static bool
leads_to_reference_data(const Route *route)
{
	foreach_ptr (Hop, hop, route->hops)
	{
		if (!is_reference_data(hop->to->model))
			return false;
	}
	return route->hops != NIL && !route->fans_out;
}

/* With time among the keys too, the first step's groups would cost more than the join saves. */
static Steps
steps_by_reference(const Plan *plan, const PlanNode *node)
{
	Steps steps = {0};

	foreach_ptr (Key, key, node->scope.keys)
	{
		const Route *route;
		const char *column;

		if (key->field->grain != GRAIN_NONE)
			return (Steps){0};
		route = graph_group_route(plan->layer, node->rows->model, key->field->path);
		if (route == NULL || !leads_to_reference_data(route))
			continue;
		column = passable_column(plan, ((Hop *) linitial(route->hops))->from->expr);
		if (column == NULL)
			continue;
		steps.late_keys = lappend(steps.late_keys, key);
		steps.columns = strings_append_unique(steps.columns, column);
	}
	return steps;
}

/* A wrapper ships an aggregate to each partition only if no group can span two of them. */
static List *
shard_columns(const Build *build, const Model *model)
{
	return build->dialect == DIALECT_WRAPPER ? table_partition_columns(model->table) : NIL;
}

/* Shifted, a filter on time means the output's time, so it goes to the scan that has the clock. */
static void
restrict_steps(Scan *rows, Scan *parts, const Plan *plan, const PlanNode *node, bool by_day)
{
	Scope early = node->scope;

	scan_set_clock(by_day ? parts : rows, node, plan);
	if (by_day && node->scope.shifts != NIL)
	{
		Scope late = scope_on_time(&node->scope, plan->layer, node->rows, true);

		scan_restrict(parts, &late);
		early = scope_on_time(&node->scope, plan->layer, node->rows, false);
	}
	scan_restrict(rows, &early);
}

static const char *
write_first_step(Scan *rows, const Plan *plan, const PlanNode *node, const Steps *steps)
{
	List *columns = scan_keys(rows, list_difference_ptr(node->scope.keys, steps->late_keys));
	List *groups = NIL;

	foreach_ptr (const char, column, steps->columns)
		columns = strings_append(columns, sql_as(scan_expression(rows, quote_identifier(column)),
												 quote_identifier(column)));
	for (int position = 1; position <= list_length(columns); position++)
		groups = lappend(groups, psprintf("%d", position));
	columns = list_concat(columns, aggregate_columns(rows, plan, node));
	foreach_ptr (const char, column, rows->joins ? NIL : shard_columns(rows->build, rows->model))
		groups = strings_append(groups, scan_expression(rows, quote_identifier(column)));
	return build_query(
		rows->build, psprintf("%s_parts", node_name(node)),
		sql_select(columns,
				   psprintf("%s%s%s", scan_clauses(rows, SQL_BREAK),
							groups ? SQL_BREAK "GROUP BY " : "", strings_join(groups, ", ")),
				   0));
}

static const char *
write_parts_first(Build *build, const Plan *plan, const PlanNode *node, const Steps *steps)
{
	Scan *rows = scan_create(build, node->rows->model, node->rows->time);
	Scan *parts = scan_of_parts(rows);
	List *columns;

	restrict_steps(rows, parts, plan, node, steps->by_day);
	parts->from = psprintf("%s " PARTS, write_first_step(rows, plan, node, steps));
	foreach_ptr (Key, key, list_difference_ptr(node->scope.keys, steps->late_keys))
		parts->fields =
			bindings_add(parts->fields, key->field->name, sql_column(PARTS, key->column));
	columns = scan_keys(parts, node->scope.keys);
	foreach_ptr (Slot, slot, node->slots)
		columns = strings_append(
			columns,
			sql_as(aggregate_of_parts(slot->measure, sql_column(PARTS, slot->column), NULL, NULL),
				   slot->column));
	return build_query(
		build, node_name(node),
		sql_select(columns, scan_clauses(parts, SQL_BREAK), list_length(node->scope.keys)));
}

/* NULL if one step is best. */
const char *
write_in_two_steps(Build *build, const Plan *plan, const PlanNode *node)
{
	const Slot *first = linitial(node->slots);
	bool is_sharded = shard_columns(build, node->rows->model) != NIL;
	Steps steps = {0};

	if (build->trial != NULL || plan->counted_entity != NULL)
		return NULL;
	if (build->dialect == DIALECT_PLAIN && list_length(node->slots) == 1 &&
		first->measure->aggregation == AGG_OF_COUNT_DISTINCT &&
		!is_best_sorted(plan->layer, first->measure))
		return write_distinct_first(build, plan, node);
	if (!has_parts(node))
		return NULL;
	if (has_few_groups(node))
	{
		steps = steps_by_day(build, plan, node);

		/* A wrapper is best left the whole join, but cannot ship one to shards. */
		if (!steps.by_day && (build->dialect == DIALECT_PLAIN || is_sharded))
			steps = steps_by_reference(plan, node);
	}
	return steps.columns || is_sharded ? write_parts_first(build, plan, node, &steps) : NULL;
}
