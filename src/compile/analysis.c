/*
 * analysis.c
 *		What a request does with its metrics once they are aggregated: comparisons, shares, "having"
 *		and the withholding of small groups.
 *
 * An earlier period, or a share's total, is the same metric planned again in another scope, so it
 * works for every kind of metric.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"

#include "common/strings.h"
#include "compile/output.h"
#include "request/field.h"
#include "warehouse/spine.h"

/* One of the request's metrics, in each scope that the request reads it in. */
typedef struct Figure
{
	const Metric *metric;
	Formula *current;
	Formula *earlier;	 /* or NULL */
	Formula *unfiltered; /* what a share's total adds up, or NULL */
	const char *total;	 /* the column that holds that total */
} Figure;

typedef struct Analysis
{
	Build *build;
	const Frame *frame;
	Plan *plan;
	List *figures;
	Output output;
} Analysis;

static bool
tests_only(const Condition *condition, const Field *field)
{
	if (field == NULL || field->grain != GRAIN_NONE)
		return false;
	foreach_ptr (Reference, reference, condition->expression->references)
	{
		if (reference->kind == REFERENCE_METRIC || strcmp(reference->name, field->name) != 0)
			return false;
	}
	return condition->expression->references != NIL;
}

static Scope
scope_without(Scope scope, const Field *field)
{
	List *filters = NIL;
	List *conditions = NIL;

	foreach_ptr (Filter, filter, scope.filters)
	{
		if (field == NULL || strcmp(filter->field->name, field->name) != 0)
			filters = lappend(filters, filter);
	}
	if (list_length(filters) < list_length(scope.filters))
		scope.filters = filters;
	foreach_ptr (Condition, condition, scope.conditions)
	{
		if (!tests_only(condition, field))
			conditions = lappend(conditions, condition);
	}
	scope.conditions = conditions;
	return scope;
}

static bool
has_share_column(const Frame *frame, const Metric *metric)
{
	foreach_ptr (OutputColumn, column, frame->columns)
	{
		if (column->role == COLUMN_SHARE && column->metric == metric)
			return true;
	}
	return false;
}

static void
plan_figures(Analysis *analysis)
{
	const Frame *frame = analysis->frame;
	Scope scope = plan_scope(analysis->plan, frame);
	Scope earlier =
		scope_shifted(scope, (Shift){.window = frame->comparison_shift, .is_comparison = true});
	Scope unfiltered = scope_without(scope, frame->share_of);

	foreach_ptr (Metric, metric, frame->metrics)
	{
		Figure *figure = palloc0(sizeof(Figure));

		figure->metric = metric;
		figure->current = plan_metric(analysis->plan, metric, scope);
		if (frame->comparison != COMPARE_NONE)
			figure->earlier = plan_metric(analysis->plan, metric, earlier);
		if (has_share_column(frame, metric))
			figure->unfiltered = plan_metric(analysis->plan, metric, unfiltered);
		analysis->figures = lappend(analysis->figures, figure);
	}
}

static const Figure *
figure_of(const Analysis *analysis, const Metric *metric)
{
	foreach_ptr (Figure, figure, analysis->figures)
	{
		if (figure->metric == metric)
			return figure;
	}
	elog(ERROR, "metric \"%s\" is not in the frame", metric->naming.name);
}

static const char *
key_column(const Plan *plan, const Field *field)
{
	foreach_ptr (Key, key, plan->keys)
	{
		if (key->field == field)
			return key->column;
	}
	elog(ERROR, "field \"%s\" is not in the frame", field->name);
}

/* Each aggregate is totalled on its own, since a + b is null in a group that has only one. */
static Formula *
formula_of_totals(const Formula *formula, const char *window)
{
	Formula *total = memcpy(palloc(sizeof(Formula)), formula, sizeof(Formula));

	check_stack_depth();
	if (formula->slot != NULL)
	{
		total->slot = palloc0(sizeof(Slot));
		total->slot->column = psprintf("sum(%s) OVER (%s)", formula->slot->column, window);
	}
	total->inputs = NIL;
	foreach_ptr (Formula, input, formula->inputs)
		total->inputs = lappend(total->inputs, formula_of_totals(input, window));
	return total;
}

/* Totals are taken over the groups that may be shown, or they would give the others away. */
static void
write_totals(Analysis *analysis)
{
	const Field *across = analysis->frame->share_of;
	Output *output = &analysis->output;
	List *partition = NIL;
	List *columns = list_make1("*");
	const char *window;

	foreach_ptr (Key, key, across ? analysis->plan->keys : NIL)
	{
		if (strcmp(key->field->name, across->name) != 0)
			partition = strings_append(partition, key->column);
	}
	window = partition ? psprintf("PARTITION BY %s", strings_join(partition, ", ")) : "";
	foreach_ptr (Figure, figure, analysis->figures)
	{
		if (figure->unfiltered == NULL)
			continue;
		figure->total = sql_new_name(&analysis->plan->columns,
									 psprintf("%s_total", figure->metric->naming.name));
		columns = strings_append(
			columns,
			sql_as(formula_sql(formula_of_totals(figure->unfiltered, window)), figure->total));
	}
	output->relation = build_query(analysis->build, "totals",
								   sql_select(columns,
											  psprintf("FROM %s%s", output->relation,
													   sql_where(output->conditions, SQL_BREAK)),
											  0));
	output->conditions = NIL;
}

/* Whether some metric has rows in the group, in the request's own scope. */
static const char *
has_current_rows(const Analysis *analysis)
{
	List *tests = NIL;

	foreach_ptr (Figure, figure, analysis->figures)
	{
		foreach_ptr (Slot, slot, formula_slots(figure->current))
			tests = strings_append_unique(tests, psprintf("%s IS NOT NULL", slot->column));
	}
	return sql_any(tests);
}

static bool
earlier_starts_in_data(const Analysis *analysis, Timestamp start)
{
	const Frame *frame = analysis->frame;
	List *earlier = period_shift_back(analysis->build->asker, ranges_make(start, DT_NOEND),
									  frame->comparison_shift);

	return ranges_span(earlier).start >= frame->growth_from;
}

/* Whether a row's earlier bucket lies wholly within the data. */
static const char *
is_comparable(const Analysis *analysis)
{
	const Frame *frame = analysis->frame;
	const Field *series = frame->series;
	TimeWindow shift = frame->comparison_shift;
	Test test = {.has_values = true};

	if (series == NULL || (series->custom == NULL && shift.custom != NULL))
		return "false";
	if (series->custom == NULL)
		return psprintf("%s >= %s", key_column(analysis->plan, series),
						time_literal(analysis->build,
									 calendar_add(frame->growth_from, shift.count, shift.grain),
									 TIMESTAMPOID));
	foreach_ptr (CustomPeriod, period, spine_periods(analysis->build->asker, series->custom))
	{
		if (earlier_starts_in_data(analysis, period->range.start))
			test.values = strings_append(test.values, period->label);
	}
	return sql_test(key_column(analysis->plan, series), TEXTOID, &test);
}

/* Growth is measured against the earlier value's size, so that a smaller loss is a rise. */
static const char *
comparison_value(const Analysis *analysis, const Figure *figure, ColumnRole role)
{
	const char *earlier = formula_sql(figure->earlier);
	const char *value =
		psprintf("(%s::numeric - %s::numeric)", formula_sql(figure->current), earlier);

	if (role == COLUMN_GROWTH)
		value = psprintf("(%s / NULLIF(abs(%s::numeric), 0))", value, earlier);
	if (analysis->frame->omits_growth)
		value = psprintf("CASE WHEN %s THEN %s END", is_comparable(analysis), value);
	return value;
}

static const char *
column_value(const Analysis *analysis, const OutputColumn *column)
{
	const Figure *figure;

	if (column->role == COLUMN_GROUP)
		return key_column(analysis->plan, column->field);
	figure = figure_of(analysis, column->metric);
	switch (column->role)
	{
		case COLUMN_PREVIOUS:
			return formula_sql(figure->earlier);
		case COLUMN_CHANGE:
		case COLUMN_GROWTH:
			return comparison_value(analysis, figure, column->role);
		case COLUMN_SHARE:
			return sql_quotient(formula_sql(figure->current), figure->total);
		default:
			return formula_sql(figure->current);
	}
}

/* Groups that only a share's total has, or that an open-ended comparison puts in the future. */
static bool
has_extra_groups(const Frame *frame)
{
	if (frame->group_by == NIL)
		return false;
	return frame->share_of != NULL ||
		   (frame->comparison != COMPARE_NONE && ranges_span(frame->period).end == DT_NOEND);
}

Statement *
write_metrics(Build *build, const Frame *frame, bool with_evidence)
{
	Analysis analysis = {
		.build = build, .frame = frame, .plan = plan_create(build->asker->layer, frame->group_by)};
	Output *output = &analysis.output;
	List *having = NIL;

	analysis.plan->counted_entity = build->clearance->min_group_entity;
	plan_figures(&analysis);
	foreach_ptr (Having, test, frame->having)
	{
		Formula *value = plan_metric(analysis.plan, test->metric, plan_scope(analysis.plan, frame));

		having = strings_append(having, sql_test(formula_sql(value), NUMERICOID, &test->test));
	}
	output->relation = write_plan(build, analysis.plan);
	if (analysis.plan->counted_entity != NULL)
		output->conditions =
			list_make1(psprintf("(" GROUP_SIZE_COLUMN " >= %d OR " GROUP_SIZE_COLUMN " IS NULL)",
								build->clearance->min_group_size));
	if (frame->share)
		write_totals(&analysis);
	if (has_extra_groups(frame))
		output->conditions = strings_append(output->conditions, has_current_rows(&analysis));
	output->conditions = list_concat(output->conditions, having);
	foreach_ptr (OutputColumn, column, frame->columns)
		output->values = strings_append(output->values, column_value(&analysis, column));
	output->places = with_evidence;
	output->snapshot = with_evidence && plan_names_a_day(analysis.plan);
	return write_output(build, frame, output);
}
