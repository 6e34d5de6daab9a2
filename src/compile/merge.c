/*
 * merge.c
 *		Writing a plan's nodes, and bringing their rows together on the keys.
 *
 * The nodes are stacked and grouped, not joined: grouping takes null keys as equal, and its cost is
 * linear whatever the planner makes of the row counts.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "parser/parse_coerce.h"
#include "utils/builtins.h"

#include "common/strings.h"
#include "compile/rollup_read.h"

static const char *
write_node(Build *build, const Plan *plan, const PlanNode *node)
{
	CHECK_FOR_INTERRUPTS();
	switch (node->kind)
	{
		case NODE_CUMULATIVE:
			return write_cumulative(build, plan, node);
		case NODE_SEMI_ADDITIVE:
			return fill_time_spine(build, plan, node, write_semi_additive(build, plan, node));
		case NODE_CONVERSION:
			return fill_time_spine(build, plan, node, write_conversion(build, plan, node));
		case NODE_SIMPLE:
			break;
	}
	return fill_time_spine(build, plan, node, write_simple(build, plan, node));
}

/* The names of a node's columns after its keys. */
List *
node_value_columns(const Plan *plan, const PlanNode *node)
{
	List *columns = NIL;

	foreach_ptr (Slot, slot, node->slots)
		columns = strings_append(columns, slot->column);
	if (plan->counted_entity != NULL)
		columns = lappend(columns, GROUP_SIZE_COLUMN);
	if (node_names_its_day(node))
		columns = lappend(columns, READ_ON_COLUMN);
	return columns;
}

bool
plan_names_a_day(const Plan *plan)
{
	foreach_ptr (PlanNode, node, plan->nodes)
	{
		if (node_names_its_day(node))
			return true;
	}
	return false;
}

/* Two bare nulls in a UNION would make text. Any type of number widens an integer. */
static const char *
typed_null(const Measure *measure)
{
	Aggregation aggregation = measure->aggregation;
	Oid type;

	if (aggregation == AGG_OF_COUNT || aggregation == AGG_OF_COUNT_DISTINCT ||
		aggregation == AGG_OF_SUM_BOOLEAN)
		return "NULL::integer";
	type = expression_type(measure->model->table, measure->expr);
	if (type != MONEYOID && TypeCategory(type) == TYPCATEGORY_NUMERIC)
		return "NULL::integer";
	return psprintf("NULL::%s", format_type_be(type));
}

static const char *
stacked_rows(const Plan *plan, const PlanNode *node, const char *relation)
{
	bool is_first = node == linitial(plan->nodes);
	List *columns = NIL;

	foreach_ptr (Key, key, plan->keys)
		columns = strings_append(columns, key->column);
	foreach_ptr (PlanNode, owner, plan->nodes)
	{
		foreach_ptr (Slot, slot, owner->slots)
			columns =
				strings_append(columns, owner == node ? slot->column
										: is_first ? sql_as(typed_null(slot->measure), slot->column)
												   : "NULL");
	}
	if (plan->counted_entity != NULL)
		columns = lappend(columns, GROUP_SIZE_COLUMN);
	if (plan_names_a_day(plan))
		columns = strings_append(
			columns, node_names_its_day(node) ? READ_ON_COLUMN : "NULL::date AS " READ_ON_COLUMN);
	return psprintf("SELECT %s FROM %s", strings_join(columns, ", "), relation);
}

static List *
merged_columns(const Plan *plan)
{
	List *columns = NIL;

	foreach_ptr (Key, key, plan->keys)
		columns = strings_append(columns, key->column);
	foreach_ptr (PlanNode, node, plan->nodes)
	{
		foreach_ptr (Slot, slot, node->slots)
			columns = lappend(columns, psprintf("max(%s) AS %s", slot->column, slot->column));
	}
	if (plan->counted_entity != NULL)
		columns = lappend(columns, "min(" GROUP_SIZE_COLUMN ") AS " GROUP_SIZE_COLUMN);
	if (plan_names_a_day(plan))
		columns = lappend(columns, "max(" READ_ON_COLUMN ") AS " READ_ON_COLUMN);
	return columns;
}

/* Returns a relation with the keys and every slot, a row per group. */
const char *
write_plan(Build *build, const Plan *plan)
{
	List *branches = NIL;

	check_stack_depth();
	if (list_length(plan->nodes) == 1)
		return rollup_write_node(build, plan, linitial(plan->nodes), write_node);
	foreach_ptr (PlanNode, node, plan->nodes)
		branches = strings_append(
			branches, stacked_rows(plan, node, rollup_write_node(build, plan, node, write_node)));
	return build_query(
		build, "merged",
		sql_select(merged_columns(plan),
				   psprintf("FROM (%s) stacked",
							strings_join(branches, SQL_BREAK "      UNION ALL" SQL_BREAK "      ")),
				   list_length(plan->keys)));
}
