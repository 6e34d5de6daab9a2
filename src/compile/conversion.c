/*
 * conversion.c
 *		Conversion metrics: each conversion is credited to the latest base event that can have led
 *		to it, and counted in that event's group.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/scan_internal.h"

static Scope
input_scope(Scope scope, const MetricInput *input)
{
	return scope_filtered(scope_filtered(scope, input->filters, input->metric),
						  input->metric->filters, input->metric);
}

/* The formula's inputs are the conversions and then the base, as a ratio's would be. */
Formula *
plan_conversion(Plan *plan, const Metric *metric, Scope scope)
{
	const MetricInput *base = linitial(metric->inputs);
	const MetricInput *conversion = lsecond(metric->inputs);
	PlanNode node = {.kind = NODE_CONVERSION,
					 .scope = input_scope(scope, base),
					 .metric = metric,
					 .rows = &base->metric->measure};
	Formula *formula = palloc0(sizeof(Formula));
	Formula *opportunities = plan_simple(plan, base->metric, node.scope);

	formula->metric = metric;
	formula->inputs = list_make2(
		plan_slot(plan, node, conversion->metric, input_scope((Scope){0}, conversion).conditions),
		opportunities);
	return formula;
}

static const char *
property_value(Scan *scan, const char *name)
{
	Entity *entity = model_entity(scan->model, name);
	Dimension *dimension = model_dimension(scan->model, name);

	if (entity != NULL)
		return scan_expression(scan, entity->expr);
	return scan_expression(scan, dimension ? dimension->expr : name);
}

/* What two events must agree on, as the columns match_1, match_2 and so on. */
static List *
match_columns(Scan *scan, const Metric *metric, bool is_base)
{
	List *columns = list_make1(psprintf("%s AS match_1", property_value(scan, metric->entity)));

	foreach_ptr (ConstantProperty, property, metric->constant_properties)
		columns = lappend(
			columns, psprintf("%s AS match_%d",
							  property_value(scan, is_base ? property->base : property->conversion),
							  list_length(columns) + 1));
	return columns;
}

static const char *
event_time(Scan *scan, Grain grain)
{
	return sql_as(time_truncate(scan->build, scan_own_time(scan), grain).sql, "event_time");
}

static const char *
write_base_events(Build *build, const Plan *plan, const PlanNode *node, Grain grain)
{
	Scan *scan = scan_for_node(build, node, plan);
	List *columns =
		list_concat(scan_keys(scan, node->scope.keys), match_columns(scan, node->metric, true));
	const char *counted = counted_value(scan, plan);

	scan_restrict(scan, &node->scope);
	columns = strings_append(columns, event_time(scan, grain));
	if (plan->counted_entity != NULL)
		columns = strings_append(columns, sql_as(counted ? counted : "NULL::integer", "counted"));
	return build_query(build, "base_events", sql_select(columns, scan_clauses(scan, SQL_BREAK), 0));
}

static const char *
write_conversion_events(Build *build, const PlanNode *node, Grain grain)
{
	const Slot *slot = linitial(node->slots);
	Scan *scan = scan_create(build, slot->measure->model, slot->measure->time);
	List *columns = match_columns(scan, node->metric, false);

	scan_restrict(scan, &(Scope){.conditions = slot->conditions});
	columns = strings_append(columns, event_time(scan, grain));
	columns = strings_append(columns, sql_as(aggregate_argument(scan, slot->measure), "amount"));
	columns = lappend(columns, "row_number() OVER () AS event");
	return build_query(build, "conversion_events",
					   sql_select(columns, scan_clauses(scan, SQL_BREAK), 0));
}

static const char *
leads_to(const Metric *metric, Grain grain)
{
	TimeValue converted = {"c.event_time", grain >= GRAIN_DAY, grain};
	List *conditions = NIL;

	for (int i = 1; i <= list_length(metric->constant_properties) + 1; i++)
		conditions = lappend(conditions, psprintf("b.match_%d = c.match_%d", i, i));
	conditions = lappend(conditions, "b.event_time <= c.event_time");
	if (metric->window.count != 0)
		conditions =
			lappend(conditions,
					psprintf("b.event_time > %s",
							 time_add(converted, -metric->window.count, metric->window.grain).sql));
	return sql_all(conditions);
}

/* Base events at one time are told apart by their groups, so a tie always falls the same way. */
static const char *
write_credits(Build *build, const Plan *plan, const PlanNode *node)
{
	const Slot *slot = linitial(node->slots);
	Grain grain = Max(node->rows->time->grain, slot->measure->time->grain);
	const char *base = write_base_events(build, plan, node, grain);
	const char *conversions = write_conversion_events(build, node, grain);
	List *order = list_make2("c.event", "b.event_time DESC");
	List *columns = list_make1("DISTINCT ON (c.event) c.amount");

	foreach_ptr (Key, key, node->scope.keys)
	{
		columns = strings_append(columns, sql_column("b", key->column));
		order = lappend(order, llast(columns));
	}
	if (plan->counted_entity != NULL)
		columns = lappend(columns, "b.counted");
	return build_query(
		build, "credited",
		sql_select(columns,
				   psprintf("FROM %s c" SQL_BREAK "JOIN %s b ON %s" SQL_BREAK "ORDER BY %s",
							conversions, base, leads_to(node->metric, grain),
							strings_join(order, ", ")),
				   0));
}

const char *
write_conversion(Build *build, const Plan *plan, const PlanNode *node)
{
	const Slot *slot = linitial(node->slots);
	const char *credits = write_credits(build, plan, node);
	List *columns = NIL;

	foreach_ptr (Key, key, node->scope.keys)
		columns = strings_append(columns, key->column);
	columns =
		strings_append(columns, sql_as(aggregate_sql(slot->measure, "amount", NULL, columns != NIL),
									   slot->column));
	if (plan->counted_entity != NULL)
		columns = strings_append(
			columns,
			sql_as(access_counted_route(plan->layer, node->rows->model, plan->counted_entity)
					   ? group_size_sql("counted", NULL)
					   : "NULL::bigint",
				   GROUP_SIZE_COLUMN));
	return build_query(
		build, "conversions",
		sql_select(columns, psprintf("FROM %s", credits), list_length(node->scope.keys)));
}
