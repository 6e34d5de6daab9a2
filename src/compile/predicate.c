/*
 * predicate.c
 *		Fields, filters and conditions, as SQL on one scan.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "common/errors.h"
#include "common/strings.h"
#include "compile/rollup_read.h"
#include "compile/scan_internal.h"
#include "request/field.h"

typedef struct ConditionContext
{
	Scan *scan;
	const Condition *condition;
} ConditionContext;

/* Requests are validated, so only a name in the layer's own filters can fail here. */
static Route *
route_of(const Scan *scan, const char *name)
{
	List *routes = scan->model ? graph_resolve(scan->build->asker->layer, scan->model, name) : NIL;

	if (list_length(routes) != 1)
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("a filter names \"%s\", which is %s", name,
							   routes ? "ambiguous" : "out of its metric's reach"),
						errhint("Run metric_check() to find the filter.")));
	return linitial(routes);
}

static Route *
group_route_of(const Scan *scan, const char *name)
{
	Route *route = route_of(scan, name);

	if (route->fans_out)
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("a filter names \"%s\", which would repeat its metric's rows", name),
						errhint("Run metric_check() to find the filter.")));
	return route;
}

static bool
is_clock_time(const Scan *scan, const Field *field)
{
	Measure measure = {.model = scan->model, .time = scan->time};

	return field_is_time_of(field, scan->build->asker->layer, &measure);
}

static Route *
time_route(const Scan *scan, const Field *field)
{
	if (strcmp(field->path, METRIC_TIME) != 0)
		return group_route_of(scan, field->path);
	if (scan->time == NULL)
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("model \"%s\" has no time to count on", scan->model->naming.name),
						errhint("Give it an agg_time_dimension.")));
	return graph_local_route(scan->time, NULL);
}

static TimeValue
field_time(Scan *scan, const Field *field, int depth)
{
	if (scan->clock == NIL || !is_clock_time(scan, field))
		return scan_time(scan, time_route(scan, field));

	/* Saturdays compare with Saturdays, not with whatever lies a month before them. */
	if (scan->is_compared && (field->part == PART_DOW || field->part == PART_DAY_OF_WEEK))
		depth = Max(depth, 1);
	return *(TimeValue *) list_nth(scan->clock, Min(depth, list_length(scan->clock) - 1));
}

static const char *
field_sql(Scan *scan, const Field *field, int depth)
{
	const char *bound = bindings_find(scan->fields, field->name);
	TimeValue time;

	if (bound != NULL)
		return bound;
	if (field->grain == GRAIN_NONE)
		return scan_value(scan, group_route_of(scan, field->path));
	time = field_time(scan, field, depth);
	if (field->custom != NULL)
		return spine_label(scan, time, field->custom);
	if (field->part != PART_NONE)
		return time_extract(scan->build, time, field->part);
	return time_truncate(scan->build, time, field->grain).sql;
}

const char *
scan_field(Scan *scan, const Field *field)
{
	return field_sql(scan, field, 0);
}

/* Select-list entries. */
List *
scan_keys(Scan *scan, const List *keys)
{
	List *columns = NIL;

	foreach_ptr (Key, key, keys)
		columns = strings_append(columns, sql_as(scan_field(scan, key->field), key->column));
	return columns;
}

const char *
scan_time_in(Scan *scan, const Route *route, const List *ranges)
{
	if (scan->rollup != NULL)
		return rollup_time_in(scan, route, ranges);
	return time_in_ranges(scan->build, scan_value(scan, route), route_type(route),
						  route->dimension->grain, ranges);
}

static List *
weekday_numbers(const List *names)
{
	List *numbers = NIL;
	Weekday day;

	foreach_ptr (const char, name, names)
	{
		if (weekday_from_name(name, &day))
			numbers = lappend(numbers, psprintf("%d", day));
	}
	return numbers;
}

static const char *
date_part_filter(const Filter *filter, const char *value)
{
	Test test = filter->test;

	if (filter->field->part == PART_DAY_OF_WEEK)
	{
		test.values = weekday_numbers(test.values);
		test.excluded = weekday_numbers(test.excluded);
	}
	return sql_test(value, INT4OID, &test);
}

static const char *
ranges_or_null(const Filter *filter, const char *in_ranges, const char *value)
{
	if (!filter->test.matches_null)
		return in_ranges;
	return psprintf("(%s OR %s IS NULL)", in_ranges, value);
}

static const char *
route_filter(Scan *scan, const Route *route, const Filter *filter)
{
	if (filter->by_ranges)
		return ranges_or_null(filter, scan_time_in(scan, route, filter->ranges),
							  scan_value(scan, route));
	if (filter->field->part != PART_NONE)
		return date_part_filter(
			filter, time_extract(scan->build, scan_time(scan, route), filter->field->part));
	return sql_test(scan_value(scan, route), route_type(route), &filter->test);
}

/* A subquery from the first one-to-many join on, so that no row is repeated. */
static const char *
exists_filter(Scan *scan, const Route *route, const Filter *filter)
{
	Route rest = *route;
	int shared = 0;
	Hop *hop;
	Source *outer;
	Scan *inner;

	while (!((Hop *) list_nth(route->hops, shared))->fans_out)
		shared++;
	hop = list_nth(route->hops, shared);
	outer = scan_source(scan, list_truncate(list_copy(route->hops), shared));
	inner = scan_nested(scan, hop->to->model);
	rest.hops = list_copy_tail(route->hops, shared + 1);
	scan_require(inner, psprintf("%s = %s", scan_expression(inner, hop->to->expr),
								 source_expression(scan, outer, hop->from->expr)));
	scan_require(inner, route_filter(inner, &rest, filter));
	return psprintf("EXISTS (SELECT %s)", scan_clauses(inner, SQL_BREAK "      "));
}

static const char *
clock_filter(Scan *scan, const Filter *filter)
{
	TimeValue time;

	if (!filter->by_ranges)
		return date_part_filter(filter, scan_field(scan, filter->field));
	time = field_time(scan, filter->field, 0);
	return ranges_or_null(
		filter, time_in_ranges(scan->build, time.sql, time_type(time), GRAIN_NONE, filter->ranges),
		time.sql);
}

const char *
scan_filter(Scan *scan, const Filter *filter)
{
	const Field *field = filter->field;
	const char *sql;
	Route *route;

	if (scan->clock != NIL && is_clock_time(scan, field))
		return clock_filter(scan, filter);
	route = field->route ? route_of(scan, field->path) : time_route(scan, field);
	sql = route->fans_out ? exists_filter(scan, route, filter) : route_filter(scan, route, filter);
	if (!filter->none)
		return sql;
	return psprintf(route->fans_out ? "NOT %s" : "(%s) IS NOT TRUE", sql);
}

/* Metric('m', ['e']): m for each e, over all time, looked up from each row. */
static const char *
metric_per_entity(Scan *scan, const Reference *reference)
{
	Layer *layer = scan->build->asker->layer;
	const char *lookup = psprintf("%s by %s", reference->name, reference->group_by);
	const char *value = bindings_find(scan->lookups, lookup);
	const char *entity;
	const char *alias;
	Formula *formula;
	List *columns;
	Plan *plan;

	if (value != NULL)
		return value;
	plan = plan_create(layer, list_make1(field_parse(layer, reference->group_by)));
	formula = plan_metric(plan, layer_metric(layer, reference->name),
						  (Scope){.keys = plan->keys, .period = ranges_all()});
	columns = strings_append(NIL, sql_as(((Key *) linitial(plan->keys))->column, "entity"));
	columns = strings_append(columns, sql_as(formula_sql(formula), "value"));
	value = sql_select(columns, psprintf("FROM %s", write_plan(scan->build, plan)), 0);
	entity = scan_value(scan, group_route_of(scan, llast(string_split(reference->group_by, "__"))));
	alias = scan_join(scan, "LEFT JOIN", build_query(scan->build, reference->name, value),
					  reference->name);
	scan_join_on(scan, psprintf("%s.entity = %s", alias, entity));
	value = sql_column(alias, "value");
	scan->lookups = bindings_add(scan->lookups, lookup, value);
	return value;
}

static Field *
referenced_field(const Scan *scan, const Reference *reference, Grain default_grain)
{
	Field *field = field_parse(scan->build->asker->layer, reference->name);
	Dimension *dimension;

	if (field->grain != GRAIN_NONE)
		return field;
	if (strcmp(field->path, METRIC_TIME) == 0)
		return field_of_time(default_grain);
	dimension = group_route_of(scan, field->path)->dimension;
	if (dimension == NULL || dimension->grain == GRAIN_NONE)
		return field;
	return field_parse(scan->build->asker->layer,
					   psprintf("%s__%s", field->path, grain_name(dimension->grain)));
}

/* A bare name is a column of the table in the layer's filters, and a group-by in a request's. */
static const char *
write_reference(const Reference *reference, void *argument)
{
	const ConditionContext *context = argument;
	const Condition *condition = context->condition;

	if (reference->kind == REFERENCE_METRIC)
		return metric_per_entity(context->scan, reference);
	if (reference->kind == REFERENCE_COLUMN && condition->origin != NULL)
		return scan_expression(context->scan, quote_identifier(reference->name));
	return field_sql(context->scan,
					 referenced_field(context->scan, reference, condition->default_grain),
					 condition->depth);
}

/*
 * The planner tests conditions in any order, and an error in an asker's own could quote a hidden
 * row. CASE is the one construct whose order is fixed.
 */
const char *
scan_condition(Scan *scan, const Condition *condition)
{
	ConditionContext context = {scan, condition};
	const char *sql =
		expression_write(condition->expression, DIVISION_EXACT, write_reference, &context);

	if (condition->origin == NULL && scan->fences != NIL)
		return psprintf("CASE WHEN %s THEN %s END", sql_all(scan->fences), sql);
	return sql;
}

/* Everything in the scope but its period, which is the clock's business. */
void
scan_restrict(Scan *scan, const Scope *scope)
{
	foreach_ptr (Filter, filter, scope->filters)
		scan_require(scan, scan_filter(scan, filter));
	foreach_ptr (Condition, condition, scope->conditions)
		scan_require(scan, scan_condition(scan, condition));
}

const char *
scan_metric_filter(Scan *scan, const Metric *simple_metric)
{
	Scope scope = scope_filtered((Scope){0}, simple_metric->filters, simple_metric);
	List *conditions = NIL;

	scan->time = simple_metric->measure.time;
	foreach_ptr (Condition, condition, scope.conditions)
		conditions = strings_append(conditions, scan_condition(scan, condition));
	return conditions ? psprintf("(%s)", sql_all(conditions)) : NULL;
}
