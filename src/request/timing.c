/*
 * timing.c
 *		What offsets and running totals need of a request's time.
 */
#include "postgres.h"

#include "request/validator.h"

static bool
has_window(const Metric *metric)
{
	return metric->kind == METRIC_CUMULATIVE &&
		   (metric->window.count != 0 || metric->grain_to_date != GRAIN_NONE);
}

static bool
is_offset(const MetricInput *input)
{
	return input->offset.count != 0 || input->offset_to_grain != GRAIN_NONE;
}

/* Each metric appears once, however many others are built on it. */
static List *
metric_and_inputs(const Metric *metric)
{
	List *all = list_make1(unconstify(Metric *, metric));

	foreach_ptr (Metric, next, all)
	{
		foreach_ptr (MetricInput, input, next->inputs)
			all = list_append_unique_ptr(all, input->metric);
	}
	return all;
}

bool
metric_needs_time(const Metric *metric)
{
	bool needs = false;

	foreach_ptr (Metric, part, metric_and_inputs(metric))
	{
		needs |= has_window(part);
		foreach_ptr (MetricInput, input, part->inputs)
			needs |= is_offset(input);
	}
	return needs;
}

bool
field_is_time_of(const Field *field, Layer *layer, const Measure *measure)
{
	Route *route;

	if (strcmp(field->path, METRIC_TIME) == 0)
		return true;
	if (measure->time == NULL)
		return false;
	route = graph_group_route(layer, measure->model, field->path);
	return route != NULL && route->hops == NIL && route->dimension == measure->time;
}

/* The group-bys that are the time of all of a metric's rows. */
static List *
time_fields(const Validator *v, const Metric *metric)
{
	List *fields = NIL;

	foreach_ptr (Field, field, v->frame->group_by)
	{
		bool is_time = true;

		foreach_ptr (Metric, leaf, metric_leaves(metric))
			is_time &= field_is_time_of(field, v->layer, &leaf->measure);
		if (is_time)
			fields = lappend(fields, field);
	}
	return fields;
}

static void
refuse_date_parts(Validator *v, const List *fields, const Metric *asked)
{
	foreach_ptr (Field, field, fields)
	{
		if (field->part != PART_NONE)
			problem_report(v, PROBLEM_DATE_PART, field->name, asked->naming.name,
						   list_make1(METRIC_TIME "__day"));
	}
}

/* A whole period can be shifted as well as a series can, but it has no one start to read. */
static void
check_offset(Validator *v, const Metric *asked, const MetricInput *input)
{
	List *fields = time_fields(v, input->metric);
	TimeRange span = ranges_span(v->frame->period);
	bool is_bounded = span.start != DT_NOBEGIN && span.end != DT_NOEND;

	if (input->offset_to_grain != GRAIN_NONE)
		refuse_date_parts(v, fields, asked);
	if (fields == NIL && (input->offset_to_grain != GRAIN_NONE || !is_bounded))
		problem_report(v, PROBLEM_OFFSET_NEEDS_TIME, asked->naming.name,
					   input->metric->is_private ? input->alias : input->metric->naming.name,
					   list_make2(METRIC_TIME "__day", METRIC_TIME "__month"));
}

static void
check_cumulative(Validator *v, const Metric *asked, const Metric *cumulative)
{
	List *fields = time_fields(v, cumulative);

	refuse_date_parts(v, fields, asked);
	if (fields != NIL || !has_window(cumulative) || v->frame->closing)
		return;
	if (frame_is_one_day(v->frame))
		v->frame->closing = true;
	else
		problem_report(v, PROBLEM_WINDOW_NEEDS_TIME, asked->naming.name, NULL,
					   list_make2(METRIC_TIME "__day", METRIC_TIME "__month"));
}

void
request_check_timing(Validator *v)
{
	foreach_ptr (Metric, asked, v->frame->metrics)
	{
		foreach_ptr (Metric, part, metric_and_inputs(asked))
		{
			if (part->kind == METRIC_CUMULATIVE)
				check_cumulative(v, asked, part);
			foreach_ptr (MetricInput, input, part->inputs)
			{
				if (is_offset(input))
					check_offset(v, asked, input);
				if ((part->kind == METRIC_CUMULATIVE || part->kind == METRIC_CONVERSION) &&
					input->metric->measure.non_additive != NULL)
					problem_report(v, PROBLEM_BALANCE_AS_EVENTS, asked->naming.name, NULL, NIL);
			}
		}
	}
}
