/*
 * plan.c
 *		From metrics to nodes and formulas. Nothing here writes SQL.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "compile/plan.h"
#include "request/field.h"

/* Inputs that each use their own inputs twice double at every level. */
#define MAX_FORMULAS 2000

Plan *
plan_create(Layer *layer, const List *fields)
{
	Plan *plan = palloc0(sizeof(Plan));

	plan->layer = layer;
	plan->columns = list_make2(GROUP_SIZE_COLUMN, READ_ON_COLUMN);
	foreach_ptr (Field, field, fields)
	{
		Key *key = palloc(sizeof(Key));

		*key = (Key){field, sql_new_name(&plan->columns, field->name), false};
		plan->keys = lappend(plan->keys, key);
	}
	return plan;
}

static List *
add_condition(List *conditions, Condition condition)
{
	if (conditions_contain(conditions, &condition))
		return conditions;
	return lappend(conditions, memcpy(palloc(sizeof(condition)), &condition, sizeof(condition)));
}

Scope
plan_scope(const Plan *plan, const Frame *frame)
{
	Scope scope = {plan->keys, frame->filters, NIL, frame->period, NIL, frame->closing};

	foreach_ptr (Expression, expression, frame->where)
		scope.conditions = add_condition(
			scope.conditions, (Condition){.expression = expression,
										  .conjunct = foreach_current_index(expression),
										  .default_grain = field_default_grain(frame->metrics)});
	return scope;
}

/* Adds filters that the layer puts on a metric. */
Scope
scope_filtered(Scope scope, const List *filters, const Metric *metric)
{
	scope.conditions = list_copy(scope.conditions);
	foreach_ptr (const char, filter, filters)
	{
		Grain grain = field_default_grain(list_make1(unconstify(Metric *, metric)));

		foreach_ptr (Expression, conjunct, expression_conjuncts(expression_of_layer(filter)))
			scope.conditions = add_condition(
				scope.conditions, (Condition){conjunct, filter, foreach_current_index(conjunct),
											  list_length(scope.shifts), grain});
	}
	return scope;
}

Scope
scope_shifted(Scope scope, Shift shift)
{
	scope.shifts =
		lappend(list_copy(scope.shifts), memcpy(palloc(sizeof(shift)), &shift, sizeof(shift)));
	return scope;
}

bool
conditions_contain(const List *conditions, const Condition *condition)
{
	foreach_ptr (Condition, other, conditions)
	{
		if (string_equal(other->origin, condition->origin) &&
			other->conjunct == condition->conjunct && other->depth == condition->depth &&
			other->default_grain == condition->default_grain)
			return true;
	}
	return false;
}

static List *
common_conditions(const List *a, const List *b)
{
	List *common = NIL;

	foreach_ptr (Condition, condition, a)
	{
		if (conditions_contain(b, condition))
			common = lappend(common, condition);
	}
	return common;
}

static bool
same_conditions(const List *a, const List *b)
{
	return list_length(a) == list_length(b) &&
		   list_length(common_conditions(a, b)) == list_length(a);
}

/* Whether a condition tests the measure's time; *only says whether it tests nothing else. */
bool
condition_is_on_time(const Condition *condition, Layer *layer, const Measure *measure, bool *only)
{
	int times = 0;

	foreach_ptr (Reference, reference, condition->expression->references)
	{
		if (reference->kind != REFERENCE_METRIC &&
			(reference->kind != REFERENCE_COLUMN || condition->origin == NULL))
			times += field_is_time_of(field_parse(layer, reference->name), layer, measure);
	}
	*only = times > 0 && times == list_length(condition->expression->references);
	return times > 0;
}

List *
node_time_keys(const Plan *plan, const PlanNode *node)
{
	List *keys = NIL;

	foreach_ptr (Key, key, node->scope.keys)
	{
		if (field_is_time_of(key->field, plan->layer, node->rows))
			keys = lappend(keys, key);
	}
	return keys;
}

/* Whether it has READ_ON_COLUMN. The day of an earlier period is not reported. */
bool
node_names_its_day(const PlanNode *node)
{
	return node->scope.closing && node->scope.shifts == NIL &&
		   (node->kind == NODE_SEMI_ADDITIVE || node->kind == NODE_CUMULATIVE);
}

static bool
same_shifts(const List *a, const List *b)
{
	if (list_length(a) != list_length(b))
		return false;
	foreach_ptr (Shift, shift, a)
	{
		Shift *other = list_nth(b, foreach_current_index(shift));

		if (shift->window.count != other->window.count ||
			shift->window.grain != other->window.grain ||
			shift->window.custom != other->window.custom || shift->to_grain != other->to_grain ||
			shift->is_comparison != other->is_comparison)
			return false;
	}
	return true;
}

/* Simple aggregates share a scan whatever their own filters, unless those also trim a spine. */
static bool
can_share(const PlanNode *node, const PlanNode *wanted)
{
	if (node->kind != wanted->kind || node->rows->model != wanted->rows->model ||
		node->rows->time != wanted->rows->time || node->scope.filters != wanted->scope.filters ||
		node->scope.period != wanted->scope.period ||
		node->fills_time_spine != wanted->fills_time_spine ||
		!same_shifts(node->scope.shifts, wanted->scope.shifts))
		return false;
	if (node->kind == NODE_SIMPLE && !node->fills_time_spine)
		return true;
	return node->metric == wanted->metric &&
		   same_conditions(node->scope.conditions, wanted->scope.conditions);
}

static PlanNode *
find_or_add_node(Plan *plan, const PlanNode *wanted)
{
	foreach_ptr (PlanNode, node, plan->nodes)
	{
		if (can_share(node, wanted))
		{
			node->scope.conditions =
				common_conditions(node->scope.conditions, wanted->scope.conditions);
			return node;
		}
	}
	plan->nodes = lappend(plan->nodes, memcpy(palloc(sizeof(PlanNode)), wanted, sizeof(PlanNode)));
	return llast(plan->nodes);
}

static Slot *
find_or_add_slot(Plan *plan, PlanNode *node, const Metric *named_for, const Measure *measure,
				 const List *conditions)
{
	const char *name = named_for->naming.name;
	Slot *slot;

	foreach_ptr (Slot, existing, node->slots)
	{
		if (existing->measure == measure && same_conditions(existing->conditions, conditions))
			return existing;
	}
	if (node->scope.shifts != NIL)
		name = psprintf("%s_earlier", name);
	slot = palloc(sizeof(Slot));
	*slot = (Slot){measure, list_copy(conditions), sql_new_name(&plan->columns, name), NULL};
	node->slots = lappend(node->slots, slot);
	return slot;
}

/* A simple metric's aggregate, in a node like the one wanted, with all of its rows' conditions. */
Formula *
plan_slot(Plan *plan, PlanNode wanted, const Metric *simple, const List *conditions)
{
	Formula *formula = palloc0(sizeof(Formula));

	wanted.fills_time_spine = simple->join_to_timespine && node_time_keys(plan, &wanted) != NIL;
	formula->metric = simple;
	formula->fill_nulls_with = simple->fill_nulls_with;
	formula->slot = find_or_add_slot(plan, find_or_add_node(plan, &wanted), wanted.metric,
									 &simple->measure, conditions);
	formula->slot->filler = simple->fill_nulls_with;
	return formula;
}

Formula *
plan_metric(Plan *plan, const Metric *metric, Scope scope)
{
	check_stack_depth();
	if (++plan->formulas > MAX_FORMULAS)
		ereport(ERROR,
				(errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				 errmsg("the request is built from more than %d metrics", MAX_FORMULAS),
				 errhint("Ask for fewer metrics at once, or nest derived ones less deeply.")));
	scope = scope_filtered(scope, metric->filters, metric);
	switch (metric->kind)
	{
		case METRIC_SIMPLE:
			return plan_simple(plan, metric, scope);
		case METRIC_CUMULATIVE:
			return plan_cumulative(plan, metric, scope);
		case METRIC_CONVERSION:
			return plan_conversion(plan, metric, scope);
		case METRIC_RATIO:
		case METRIC_DERIVED:
			break;
	}
	return plan_derived(plan, metric, scope);
}
