/*
 * listing.c
 *		Requests with no metrics: the combinations of values that occur.
 */
#include "postgres.h"

#include "common/strings.h"
#include "compile/output.h"
#include "compile/scan_internal.h"
#include "request/field.h"

static void
note_time(const Field *field, Grain *finest)
{
	Grain grain = field->grain == GRAIN_NONE ? GRAIN_DAY : field->grain;

	if (strcmp(field->path, METRIC_TIME) == 0)
		*finest = *finest == GRAIN_NONE ? Min(grain, GRAIN_DAY) : Min(*finest, grain);
}

/* The grain of the spine that metric_time comes from; GRAIN_NONE if the request has no use for it.
 */
static Grain
spine_grain(Layer *layer, const Frame *frame)
{
	Grain finest = GRAIN_NONE;

	foreach_ptr (Field, field, frame->group_by)
		note_time(field, &finest);
	foreach_ptr (Filter, filter, frame->filters)
		note_time(filter->field, &finest);
	foreach_ptr (Expression, expression, frame->where)
	{
		foreach_ptr (Reference, reference, expression->references)
			note_time(field_parse(layer, reference->name), &finest);
	}
	return finest == GRAIN_NONE && !ranges_are_all(frame->period) ? GRAIN_DAY : finest;
}

/*
 * MetricFlow lists the values on both sides of a join, matched or not. That cannot be done under a
 * row filter, nor for an expression, which would make up a value where its model has no row.
 */
static bool
can_keep_unmatched(const Frame *frame)
{
	foreach_ptr (Field, field, frame->group_by)
	{
		const Route *route = field->route;

		if (route != NULL && route->hops == NIL && route->dimension != NULL &&
			expression_bare_column(expression_of_layer(route->dimension->expr)) == NULL)
			return false;
	}
	return frame->clearance->narrowing == NIL;
}

static Scan *
scan_listed_rows(Build *build, const Frame *frame, const Scope *scope)
{
	PlanNode node = {.scope = *scope, .rows = &(Measure){0}};
	Scan *scan =
		frame->source ? scan_create(build, frame->source, NULL) : scan_over(build, node.rows, NULL);
	Grain grain = spine_grain(build->asker->layer, frame);
	TimeValue *time = palloc(sizeof(TimeValue));

	scan->lists_values = true;
	scan->keeps_unmatched = can_keep_unmatched(frame);
	if (grain == GRAIN_NONE)
		return scan;
	*time = spine_join(scan, &node, grain);
	scan->clock = list_make1(time);
	if (!ranges_are_all(frame->period))
		scan_require(scan,
					 time_in_ranges(build, time->sql, time_type(*time), GRAIN_NONE, frame->period));
	return scan;
}

static const char *
write_combinations(Build *build, const Frame *frame, const Plan *plan)
{
	Scope scope = plan_scope(plan, frame);
	Scan *scan = scan_listed_rows(build, frame, &scope);
	List *columns = scan_keys(scan, plan->keys);
	const char *counted = frame->source ? counted_value(scan, plan) : NULL;
	const char *sql;

	scan_restrict(scan, &scope);
	sql = sql_select(columns, scan_clauses(scan, SQL_BREAK),
					 frame->apply_group_by || counted ? list_length(columns) : 0);
	if (counted != NULL)
		sql = psprintf("%s" SQL_BREAK "HAVING count(DISTINCT %s) >= %d", sql, counted,
					   build->clearance->min_group_size);
	return build_query(build, "listed", sql);
}

Statement *
write_listing(Build *build, const Frame *frame)
{
	Plan *plan = plan_create(build->asker->layer, frame->group_by);
	Output output = {0};

	plan->counted_entity = build->clearance->min_group_entity;
	output.relation = write_combinations(build, frame, plan);
	foreach_ptr (Key, key, plan->keys)
	{
		if (frame->min_max_only)
			output.values =
				list_make2(psprintf("min(%s)", key->column), psprintf("max(%s)", key->column));
		else
			output.values = strings_append(output.values, key->column);
	}
	return write_output(build, frame, &output);
}
