/*
 * rollup_read.c
 *		Lets a rollup stand in for a model.
 *
 * A node is written as usual, over scans that give the rollup's columns for the model's values. So
 * row filters, periods, offsets and windows need no second implementation. If a scan is asked for
 * anything that the rollup lacks, the SQL is thrown away and the node is written again.
 */
#include "postgres.h"

#include "catalog/pg_type.h"

#include "api/settings.h"
#include "common/strings.h"
#include "compile/rollup_read.h"
#include "compile/scan_internal.h"
#include "warehouse/rollups.h"

/* A partial's conditions do not test the time, so shifts above them make no difference. */
static bool
has_condition(const List *conditions, const Condition *condition)
{
	foreach_ptr (Condition, other, conditions)
	{
		if (string_equal(other->origin, condition->origin) &&
			other->conjunct == condition->conjunct)
			return true;
	}
	return false;
}

bool
partial_serves(const Partial *partial, const Slot *slot)
{
	if (partial->measure->aggregation != slot->measure->aggregation ||
		strcmp(partial->measure->expr, slot->measure->expr) != 0 || slot->measure->non_additive)
		return false;
	foreach_ptr (Condition, condition, partial->conditions)
	{
		if (!has_condition(slot->conditions, condition))
			return false;
	}
	return true;
}

/* The one that leaves the fewest conditions to test; or NULL. */
static Partial *
partial_for(const Rollup *rollup, const Slot *slot)
{
	Partial *best = NULL;

	foreach_ptr (Partial, partial, rollup->partials)
	{
		if (partial_serves(partial, slot) &&
			(best == NULL || list_length(partial->conditions) > list_length(best->conditions)))
			best = partial;
	}
	return best;
}

const char *
rollup_miss(Scan *scan)
{
	scan->rollup->has_failed = true;
	return "NULL";
}

static const char *
own_column(const Scan *scan, const char *name)
{
	return sql_column(((Source *) linitial(scan->sources))->alias, name);
}

/* The table was built from joins with no row filters, which is how a policy itself sees them. */
const char *
rollup_value(Scan *scan, const Route *route)
{
	const Rollup *rollup = scan->rollup->stored->rollup;

	if (route->hops == NIL && route->dimension == rollup->time)
		return own_column(scan, ROLLUP_DAY_COLUMN);
	foreach_ptr (Route, key, rollup->keys)
	{
		if (route_equal(key, route) && (scan->in_policy || scan_joins_all_rows(scan, route->hops)))
			return own_column(scan, list_nth(rollup->columns, foreach_current_index(key)));
	}
	return rollup_miss(scan);
}

static bool
is_midnight(Timestamp time)
{
	return calendar_floor(time, GRAIN_DAY, MONDAY) == time;
}

const char *
rollup_time_in(Scan *scan, const Route *route, const List *ranges)
{
	foreach_ptr (TimeRange, range, route->dimension->grain < GRAIN_DAY ? ranges : NIL)
	{
		if (!is_midnight(range->start) || !is_midnight(range->end))
			return rollup_miss(scan);
	}
	return time_in_ranges(scan->build, rollup_value(scan, route), DATEOID, route->dimension->grain,
						  ranges);
}

/* What is left of a slot's conditions, after the node's and those already applied. */
static List *
remaining_conditions(Scan *scan, const PlanNode *node, const Slot *slot, const Partial *partial)
{
	List *conditions = NIL;

	foreach_ptr (Route, route, partial->routes)
	{
		if (!scan_joins_all_rows(scan, route->hops))
			(void) rollup_miss(scan);
	}
	foreach_ptr (Condition, condition, slot->conditions)
	{
		if (!has_condition(partial->conditions, condition) &&
			!conditions_contain(node->scope.conditions, condition))
			conditions = strings_append(conditions, scan_condition(scan, condition));
	}
	return conditions;
}

List *
rollup_aggregates(Scan *scan, const PlanNode *node)
{
	List *columns = NIL;
	List *wanted = NIL;

	foreach_ptr (Slot, slot, node->slots)
	{
		Partial *partial = partial_for(scan->rollup->stored->rollup, slot);
		const char *column = own_column(scan, partial->column);
		const char *count = psprintf("%s" PARTIAL_COUNT, column);
		List *conditions = remaining_conditions(scan, node, slot, partial);
		const char *filter = conditions ? sql_all(conditions) : NULL;

		columns =
			strings_append(columns, sql_as(aggregate_of_parts(slot->measure, column, count, filter),
										   slot->column));
		if (partial->conditions != NIL)
			conditions = lappend(conditions, psprintf("%s" PARTIAL_ROWS " > 0", column));
		wanted = strings_append_unique(wanted, conditions ? sql_all(conditions) : NULL);
	}
	if (!strings_contain(wanted, NULL))
		scan_require(scan, sql_any(wanted));
	return columns;
}

static bool
has_times_of_day(const Rollup *rollup)
{
	foreach_ptr (Route, key, rollup->keys)
	{
		if (key->dimension && key->dimension->grain != GRAIN_NONE &&
			key->dimension->grain < GRAIN_DAY)
			return true;
	}
	return rollup->time->grain < GRAIN_DAY;
}

/* The table has lost the time of day, which conditions, shifts and windows might all look at. */
static bool
needs_only_days(const Rollup *rollup, const PlanNode *node)
{
	foreach_ptr (Key, key, node->scope.keys)
	{
		if (key->field->grain != GRAIN_NONE && key->field->grain < GRAIN_DAY &&
			key->field->part == PART_NONE)
			return false;
	}
	foreach_ptr (Slot, slot, node->slots)
	{
		if (list_length(slot->conditions) > list_length(partial_for(rollup, slot)->conditions))
			return false;
	}
	foreach_ptr (Shift, shift, node->scope.shifts)
	{
		if (!shift->is_comparison ||
			(shift->window.custom == NULL && shift->window.grain < GRAIN_DAY))
			return false;
	}
	return node->kind == NODE_SIMPLE;
}

static bool
may_serve(const Rollup *rollup, const PlanNode *node)
{
	if (rollup->model != node->rows->model || rollup->time != node->rows->time)
		return false;
	foreach_ptr (Slot, slot, node->slots)
	{
		if (partial_for(rollup, slot) == NULL)
			return false;
	}
	return !has_times_of_day(rollup) || needs_only_days(rollup, node);
}

/* A condition that a partial has applied cannot be tested again, as its columns may be gone. */
static PlanNode
without_applied_conditions(const Rollup *rollup, const PlanNode *node)
{
	PlanNode copy = *node;

	copy.scope.conditions = NIL;
	foreach_ptr (Condition, condition, node->scope.conditions)
	{
		bool is_applied = false;

		foreach_ptr (Slot, slot, node->slots)
			is_applied |= has_condition(partial_for(rollup, slot)->conditions, condition);
		if (!is_applied)
			copy.scope.conditions = lappend(copy.scope.conditions, condition);
	}
	return copy;
}

/* NULL, with the build as it was, if the rollup cannot answer the node. */
static const char *
try_rollup(Build *build, const Plan *plan, const PlanNode *node, NodeWriter write,
		   StoredRollup *stored)
{
	PlanNode rewritten = without_applied_conditions(stored->rollup, node);
	RollupTrial trial = {stored, false};
	Build draft = *build;
	const char *relation;

	draft.queries = list_copy(build->queries);
	draft.relations = list_copy(build->relations);
	draft.tables = list_copy(build->tables);
	draft.rollups = lappend(list_copy(build->rollups), stored);
	draft.trial = &trial;
	relation = write(&draft, plan, &rewritten);
	if (trial.has_failed)
		return NULL;
	draft.trial = NULL;
	*build = draft;
	return relation;
}

const char *
rollup_write_node(Build *build, const Plan *plan, const PlanNode *node, NodeWriter write)
{
	RollupTrial *outer_trial = build->trial;
	const char *relation = NULL;
	List *candidates = NIL;

	/* Small groups are found by a distinct count, which no rollup has. */
	if (setting_use_rollups && plan->counted_entity == NULL &&
		(node->kind == NODE_SIMPLE || node->kind == NODE_CUMULATIVE))
	{
		foreach_ptr (Rollup, rollup, rollups_of_layer(plan->layer))
		{
			if (may_serve(rollup, node))
				candidates = lappend(candidates, rollup);
		}
	}

	/* A Metric() filter writes nodes of its own in the middle of another's trial. */
	build->trial = NULL;
	foreach_ptr (StoredRollup, stored, rollups_usable(build->asker, build->clearance, candidates))
	{
		if (relation == NULL)
			relation = try_rollup(build, plan, node, write, stored);
	}
	if (relation == NULL)
		relation = write(build, plan, node);
	build->trial = outer_trial;
	return relation;
}
