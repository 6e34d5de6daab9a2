/*
 * needs.c
 *		Follows a period down a metric's inputs, through offsets, windows and settling times.
 *
 * A later period never needs less than an earlier one, so the last that has settled can be found by
 * bisection, and no step needs an inverse.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "compile/scan.h"
#include "warehouse/loads.h"
#include "warehouse/lookup.h"
#include "warehouse/memo.h"
#include "warehouse/needs.h"
#include "warehouse/spine.h"

/* How far from a load the search for the last settled day looks, either way. */
#define SEARCH_DAYS 32768

/* What a metric hands down to its inputs. */
typedef struct Demand
{
	TimeRange times;
	Timestamp period_end; /* before any conversion window */
	int settling_days;	  /* the longest declared on the way, counted from period_end */
	bool looks_forward;
} Demand;

static Timestamp
add_days(Timestamp time, int days)
{
	return days == 0 ? time : calendar_add(time, days, GRAIN_DAY);
}

static Timestamp
end_of_day(Timestamp end)
{
	return calendar_ceiling(end, GRAIN_DAY, MONDAY);
}

/* The times that lie a window after (direction 1) or before (-1) these. */
static TimeRange
shift(Asker *asker, TimeRange times, TimeWindow window, int direction)
{
	int count = window.count * direction;
	const CustomPeriod *first;
	const CustomPeriod *last;

	if (count == 0)
		return times;
	if (window.custom == NULL)
	{
		/* March 30 less a month is February 28, though March 31 less a month is no later. */
		Timestamp by_end = calendar_add(times.end, count, window.grain);
		Timestamp by_last_moment = TIMESTAMP_NOT_FINITE(times.end)
									   ? times.end
									   : calendar_add(times.end - 1, count, window.grain) + 1;

		return (TimeRange){calendar_add(times.start, count, window.grain),
						   Max(by_end, by_last_moment)};
	}
	first = spine_period_from(asker, window.custom, times.start, count);
	last = TIMESTAMP_NOT_FINITE(times.end)
			   ? NULL
			   : spine_period_from(asker, window.custom, times.end - 1, count);
	return (TimeRange){first ? first->range.start : times.start,
					   last ? last->range.end : times.end};
}

/* In a series, each bucket reads the first bucket of its month, say, and none after that. */
static TimeRange
shift_to_grain(const Subject *subject, TimeRange times, Grain grain)
{
	Weekday week_start = subject->asker->layer->week_start;
	const Field *series = subject->series;

	if (grain == GRAIN_NONE)
		return times;
	times.start = calendar_floor(times.start, grain, week_start);
	if (series != NULL && series->custom == NULL && !TIMESTAMP_NOT_FINITE(times.end))
	{
		Timestamp first_bucket_end =
			calendar_add(calendar_floor(times.end - 1, grain, week_start), 1, series->grain);

		times.end = Min(times.end, first_bucket_end);
	}
	return times;
}

/* Rows settle along another time dimension as the metrics that are counted on it say. */
static int
settling_days_on(const Layer *layer, const Model *model, const Dimension *time)
{
	int days = 0;

	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric->kind == METRIC_SIMPLE && metric->measure.model == model &&
			metric->measure.time != NULL &&
			string_equal(metric->measure.time->naming.name, time->naming.name))
			days = Max(days, metric->settling_days);
	}
	return days;
}

static Need *
need_of_rows(const Subject *subject, const Metric *metric, Demand demand)
{
	const Layer *layer = subject->asker->layer;
	const Dimension *time = subject->time ? subject->time : metric->measure.time;
	Grain grain = time ? Max(time->grain, GRAIN_DAY) : GRAIN_DAY;
	Timestamp end = calendar_ceiling(demand.times.end, grain, layer->week_start);
	Timestamp period_end = calendar_ceiling(demand.period_end, grain, layer->week_start);
	Need *need = palloc0(sizeof(Need));

	need->feed = metric->measure.model->feed;
	need->metric = metric;
	need->times = demand.times;
	need->looks_forward = demand.looks_forward;
	if (subject->time != NULL)
		need->through = add_days(end, settling_days_on(layer, metric->measure.model, time));
	else
		need->through =
			Max(add_days(end, metric->settling_days), add_days(period_end, demand.settling_days));
	if (!TIMESTAMP_NOT_FINITE(period_end))
		need->waiting_days = (int) ((need->through - period_end) / USECS_PER_DAY);
	return need;
}

static List *
needs_of_metric(const Subject *subject, const Metric *metric, Demand demand)
{
	List *needs = NIL;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	demand.settling_days = Max(demand.settling_days, metric->settling_days);
	demand.looks_forward |= metric->forward_looking;
	if (metric->kind == METRIC_SIMPLE)
		return list_make1(need_of_rows(subject, metric, demand));

	foreach_ptr (MetricInput, input, metric->inputs)
	{
		Demand own = demand;

		if (subject->time == NULL)
		{
			own.times = shift(subject->asker, own.times, input->offset, -1);
			own.times = shift_to_grain(subject, own.times, input->offset_to_grain);
			own.period_end = own.times.end;
		}
		if (metric->kind == METRIC_CONVERSION && foreach_current_index(input) == 1)
			own.times.end = shift(subject->asker, own.times, metric->window, 1).end;
		needs = list_concat(needs, needs_of_metric(subject, input->metric, own));
	}
	return needs;
}

static bool
can_join(Layer *layer, Model *from, const Model *to)
{
	foreach_ptr (Route, route, graph_routes(layer, from))
	{
		if (route->model == to)
			return true;
	}
	return false;
}

/*
 * A joined model must have loaded as far as the rows that it is joined to. The frame does not say
 * which those are, so for a model with rows of its own, any that could join it count.
 */
static Need *
need_of_join(const Subject *subject, Model *model, const List *own_needs)
{
	Need *need = palloc0(sizeof(Need));
	Timestamp covered = DT_NOBEGIN;

	foreach_ptr (Need, own, own_needs)
	{
		if (own->metric->measure.model == model)
			covered = Max(covered, own->through);
	}
	*need = (Need){.feed = model->feed, .through = covered, .looks_forward = true};
	foreach_ptr (Need, own, own_needs)
	{
		Timestamp end = end_of_day(own->times.end);

		if (end <= need->through || (own->looks_forward && !need->looks_forward) ||
			(covered != DT_NOBEGIN &&
			 !can_join(subject->asker->layer, own->metric->measure.model, model)))
			continue;
		need->times = own->times;
		need->through = end;
		need->looks_forward = own->looks_forward;
	}
	return need->through > covered ? need : NULL;
}

List *
needs_for(const Subject *subject, TimeRange times)
{
	List *own_needs = NIL;
	List *others = NIL;

	foreach_ptr (Metric, metric, subject->metrics)
		own_needs = list_concat(
			own_needs, needs_of_metric(subject, metric, (Demand){times, times.end, 0, false}));
	foreach_ptr (Model, model, subject->models)
	{
		Need *need = model->feed ? need_of_join(subject, model, own_needs) : NULL;

		if (need != NULL)
			others = lappend(others, need);
	}
	foreach_ptr (Feed, feed, subject->feeds)
	{
		Need *need = palloc(sizeof(Need));

		*need = (Need){.feed = feed, .times = times, .through = end_of_day(times.end)};
		others = lappend(others, need);
	}
	return list_concat(own_needs, others);
}

List *
needs_feeds(const List *needs)
{
	List *feeds = NIL;

	foreach_ptr (Need, need, needs)
	{
		if (need->feed != NULL)
			feeds = list_append_unique_ptr(feeds, need->feed);
	}
	return feeds;
}

Timestamp
need_loaded_until(Asker *asker, const Need *need)
{
	if (need->feed == NULL || need->looks_forward)
		return DT_NOEND;
	return loads_days_ended(asker->layer, loads_assumed(asker, need->feed));
}

bool
need_is_met(Asker *asker, const Need *need)
{
	return need->through <= need_loaded_until(asker, need);
}

static bool
has_settled(const Subject *subject, Timestamp end)
{
	foreach_ptr (Need, need, needs_for(subject, (TimeRange){DT_NOBEGIN, end}))
	{
		if (!need_is_met(subject->asker, need))
			return false;
	}
	return true;
}

Timestamp
needs_settled_until(const Subject *subject)
{
	Timestamp loaded = DT_NOEND;
	Timestamp settled;

	foreach_ptr (Need, need, needs_for(subject, (TimeRange){DT_NOBEGIN, DT_NOEND}))
	{
		Timestamp own = need_loaded_until(subject->asker, need);

		loaded = Min(loaded, own);
	}
	if (TIMESTAMP_NOT_FINITE(loaded) ||
		(has_settled(subject, loaded) && !has_settled(subject, loaded + USECS_PER_DAY)))
		return loaded;

	settled = loaded - SEARCH_DAYS * USECS_PER_DAY;
	if (!has_settled(subject, settled))
		return DT_NOBEGIN;
	for (int step = SEARCH_DAYS; step > 0; step /= 2)
	{
		if (has_settled(subject, settled + step * USECS_PER_DAY))
			settled += step * USECS_PER_DAY;
	}
	return settled;
}

static Lookup *
define_first_time(Asker *asker, Dimension *time)
{
	Scan *scan = scan_open(asker, clearance_unrestricted(), time->model);
	const char *value = scan_local_time(scan, graph_local_route(time, NULL));

	scan_require(scan, psprintf("%s IS NOT NULL", value));
	return lookup_define(asker,
						 scan_statement(scan, psprintf("SELECT %s %s ORDER BY 1 LIMIT 1", value,
													   scan_from_where(scan))),
						 time->model);
}

Timestamp
need_data_start(const Subject *subject, const Need *need)
{
	Asker *asker = subject->asker;
	Dimension *time = need->metric ? need->metric->measure.time : NULL;
	Lookup **lookup;
	const ValueSet *first;

	if (time == NULL || need->feed == NULL || subject->time != NULL)
		return DT_NOBEGIN;
	lookup = (Lookup **) memo_entry(
		asker, psprintf("start %d %u", time->index, asker->warehouse_role), sizeof(Lookup *));
	if (*lookup == NULL)
		*lookup = define_first_time(asker, time);
	first = lookup_values(asker, *lookup);
	if (first->values == NIL)
		return DT_NOBEGIN;
	return calendar_floor(warehouse_cell_time(linitial(first->values)), Max(time->grain, GRAIN_DAY),
						  asker->layer->week_start);
}
