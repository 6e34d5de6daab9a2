/*
 * freshness.c
 *		Judges a frame's times against the feeds' loads: passes them, cuts them or declines them.
 *
 * Only a load can show that a period is complete. The clock, which anyone can set, can only take
 * away: it makes a period a forecast, or ends an open one sooner.
 */
#include "postgres.h"

#include "warehouse/loads.h"
#include "warehouse/report.h"
#include "warehouse/spine.h"
#include "warehouse/suggest.h"

typedef struct Judgement
{
	Subject subject;
	Freshness *result;
	Filter *filter;	 /* the one that gives the times, or NULL for the frame's period */
	TimeRange times; /* once cut, what is left */
	List *needs;
	bool lacks_earlier_period;
} Judgement;

static void
set_times(Judgement *judgement, const List *ranges)
{
	judgement->times = ranges_span(ranges);
	judgement->needs = needs_for(&judgement->subject, judgement->times);
}

static void
decline(Judgement *judgement, DeclineKind kind, const char *reason)
{
	judgement->result->decline = decline_make(kind, reason);
}

static void
add_caveat(Judgement *judgement, const char *code, const char *message)
{
	judgement->result->caveats = caveats_add(judgement->result->caveats, code, message);
}

static bool
looks_forward(const List *needs)
{
	foreach_ptr (Need, need, needs)
	{
		if (!need->looks_forward)
			return false;
	}
	return true;
}

static Timestamp
settled_until(const Subject *subject)
{
	Timestamp settled = needs_settled_until(subject);
	Timestamp today = loads_days_ended(subject->asker->layer, subject->asker->now);

	return settled == DT_NOEND ? settled : Min(settled, today);
}

static void
judge_future(Judgement *judgement)
{
	Asker *asker = judgement->subject.asker;
	Timestamp now = calendar_local(asker->now, layer_zone(asker->layer));

	foreach_ptr (Need, need, judgement->needs)
	{
		if (!need->looks_forward && need->times.start > now)
			decline(judgement, DECLINE_FORECAST,
					psprintf("The period %s has not begun, and the data holds only what has "
							 "happened.",
							 report_period(judgement->times)));
	}
}

static void
judge_loads(Judgement *judgement)
{
	Asker *asker = judgement->subject.asker;

	foreach_ptr (Need, need, judgement->needs)
	{
		if (!need_is_met(asker, need))
		{
			decline(judgement, DECLINE_STALE,
					report_unmet(asker, judgement->times, judgement->needs));
			return;
		}
	}
}

/* With nothing settled, the reason is what even the first day would need. */
static void
decline_unsettled(Judgement *judgement)
{
	Asker *asker = judgement->subject.asker;
	TimeRange times = judgement->times;
	Timestamp start = times.start != DT_NOBEGIN
						  ? times.start
						  : loads_days_ended(asker->layer, asker->now) - USECS_PER_DAY;

	set_times(judgement, ranges_make(start, Min(times.end, start + USECS_PER_DAY)));
	judge_loads(judgement);
	if (judgement->result->decline == NULL)
		decline(judgement, DECLINE_STALE,
				psprintf("The period %s is not complete: its first day has not ended.",
						 report_period(times)));
	judgement->times = times;
}

/* False if nothing would be left. */
static bool
cut_at(Judgement *judgement, Timestamp end)
{
	const Frame *whole = judgement->result->frame;
	Frame *frame;
	Filter *filter;

	if (end <= judgement->times.start)
		return false;
	if (judgement->filter == NULL)
	{
		frame = frame_cut(whole, end);
		set_times(judgement, frame->period);
		judgement->result->frame = frame;
		return true;
	}
	filter = palloc(sizeof(Filter));
	*filter = *judgement->filter;
	filter->ranges = ranges_intersect(filter->ranges, ranges_make(DT_NOBEGIN, end));
	frame = palloc(sizeof(Frame));
	*frame = *whole;
	frame->filters = lappend(list_delete_ptr(list_copy(whole->filters), judgement->filter), filter);
	set_times(judgement, filter->ranges);
	judgement->result->frame = frame;
	return true;
}

static void
cut_to_settled(Judgement *judgement)
{
	const Subject *subject = &judgement->subject;
	Timestamp end = settled_until(subject);

	/* With no feed to go by, "so far" still means the days that are over. */
	if (end == DT_NOEND && judgement->result->frame->latest_complete &&
		!looks_forward(judgement->needs))
		end = loads_days_ended(subject->asker->layer, subject->asker->now);
	if (end >= judgement->times.end)
		return;
	if (!cut_at(judgement, end))
		decline_unsettled(judgement);
	else
		add_caveat(judgement, "latest_complete",
				   psprintf("Counted through %s, the last day that is complete.",
							report_last_day(judgement->times.end)));
}

static Timestamp
data_start(const Judgement *judgement)
{
	Timestamp latest = DT_NOBEGIN;

	foreach_ptr (Need, need, judgement->needs)
	{
		Timestamp start = need_data_start(&judgement->subject, need);

		latest = Max(latest, start);
	}
	return latest;
}

static void
drop_unsettled_buckets(Judgement *judgement)
{
	const Subject *subject = &judgement->subject;
	Timestamp settled = settled_until(subject);
	Timestamp end = spine_bucket_start(subject->asker, subject->series, settled);

	if (end == DT_NOEND)
		return;
	if (end == DT_NOBEGIN)
		decline_unsettled(judgement);
	else if (end <= data_start(judgement))
		decline(judgement, DECLINE_STALE,
				psprintf("No %s is complete yet: the data has settled through %s.",
						 subject->series->custom ? subject->series->custom->name
												 : grain_name(subject->series->grain),
						 report_last_day(settled)));
	else if (cut_at(judgement, end))
		add_caveat(judgement, "unsettled_buckets",
				   psprintf("The series stops after %s, as what follows is not complete.",
							report_last_day(end)));
}

/* Declines times that end before the data starts, and notes those that only start before it. */
static void
judge_start(Judgement *judgement)
{
	bool has_data = false;
	Timestamp first_day = DT_NOEND;

	if (ranges_are_all(ranges_make(judgement->times.start, judgement->times.end)))
		return;
	foreach_ptr (Need, need, judgement->needs)
	{
		Timestamp start = need_data_start(&judgement->subject, need);

		if (need->metric == NULL)
			continue;
		has_data |= need->times.end > start;
		first_day = Min(first_day, start);
		if (need->times.start < start && need->times.start != DT_NOBEGIN)
			add_caveat(judgement, "partial_period",
					   psprintf("The data starts on %s, but the answer covers times from %s.",
								calendar_day_text(start), calendar_day_text(need->times.start)));
	}
	if (!has_data && first_day != DT_NOEND)
		decline(judgement, DECLINE_NOT_IN_DATA,
				psprintf("The data starts on %s, after the period %s.",
						 calendar_day_text(first_day), report_period(judgement->times)));
}

static void
judge_comparison(Judgement *judgement)
{
	Asker *asker = judgement->subject.asker;
	Frame *frame = judgement->result->frame;
	Timestamp start = data_start(judgement);
	TimeRange earlier;

	if (frame->comparison == COMPARE_NONE || start == DT_NOBEGIN)
		return;
	earlier = ranges_span(frame_earlier_period(asker, frame));
	if (earlier.start >= start)
		return;
	if (earlier.end <= start)
	{
		judgement->lacks_earlier_period = true;
		decline(judgement, DECLINE_NOT_IN_DATA,
				psprintf("The data starts on %s, so it has nothing for %s to compare with.",
						 calendar_day_text(start), report_period(earlier)));
		return;
	}
	judgement->result->frame = frame_without_growth_before(frame, start);
	if (earlier.start != DT_NOBEGIN ||
		(frame->series && spine_bucket_start(asker, frame->series, start) < start))
		add_caveat(judgement, "partial_period",
				   psprintf("The data starts on %s, so no growth is given from a period that "
							"starts before then.",
							calendar_day_text(start)));
}

static void
note_unknowns(Judgement *judgement)
{
	foreach_ptr (Need, need, judgement->needs)
	{
		if (need->feed == NULL)
			add_caveat(judgement, "freshness_unknown",
					   psprintf("No feed says when %s last loaded, so recent rows may be missing.",
								need->metric->measure.model->naming.name));
	}
}

static void
judge(Judgement *judgement)
{
	Freshness *result = judgement->result;
	const Frame *frame = result->frame;
	TimeRange times = judgement->times;
	bool is_unbounded = times.start == DT_NOBEGIN && times.end == DT_NOEND;

	judge_future(judgement);
	if (result->decline == NULL)
		judge_start(judgement);
	if (result->decline != NULL)
		return;
	if (frame->latest_complete || (times.end == DT_NOEND && !is_unbounded))
		cut_to_settled(judgement);
	else if (!is_unbounded)
		judge_loads(judgement);
	else if (frame->series != NULL)
		drop_unsettled_buckets(judgement);
	if (result->decline == NULL)
		judge_comparison(judgement);
}

static Dimension *
own_time_dimension(const Filter *filter)
{
	const Route *route = filter->field->route;

	if (!filter->by_ranges || filter->ranges == NIL || route == NULL || route->dimension == NULL)
		return NULL;

	/* A joined model's date stands for the one of the same name that the rows carry themselves. */
	return route->hops == NIL ? route->dimension
							  : model_dimension(((Hop *) linitial(route->hops))->from->model,
												route->dimension->naming.name);
}

static bool
holds_future_dates(const Layer *layer, const Dimension *time)
{
	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (metric->forward_looking && metric->kind == METRIC_SIMPLE &&
			metric->measure.time == time)
			return true;
	}
	return false;
}

/* With no period, a filter on another time of the same rows names one just as well. */
static void
choose_times(Judgement *judgement, const Frame *frame)
{
	foreach_ptr (Filter, filter, ranges_are_all(frame->period) ? frame->filters : NIL)
	{
		Dimension *time = own_time_dimension(filter);
		Timestamp end = ranges_span(filter->ranges).end;

		if (time != NULL && end != DT_NOEND &&
			!holds_future_dates(judgement->subject.asker->layer, time) &&
			(judgement->filter == NULL || end < ranges_span(judgement->filter->ranges).end))
		{
			judgement->filter = filter;
			judgement->subject.time = time;
		}
	}
	set_times(judgement, judgement->filter ? judgement->filter->ranges : frame->period);
}

static Dialect
dialect_of_models(const Asker *asker, const List *models)
{
	List *tables = NIL;

	foreach_ptr (Model, model, models)
		tables = lappend(tables, &model->table);
	return warehouse_dialect(asker, tables);
}

static Judgement
judge_frame(Asker *asker, Frame *frame, LoadsAge age)
{
	Judgement judgement = {
		.subject = {asker, frame->metrics, frame->reads.models, NIL, frame->series, NULL},
		.result = palloc0(sizeof(Freshness))};
	List *feeds;
	bool is_exact;

	judgement.result->frame = frame;
	choose_times(&judgement, frame);
	feeds = needs_feeds(judgement.needs);
	is_exact = feeds == NIL ||
			   loads_read(asker, feeds, age, dialect_of_models(asker, frame->reads.models));
	if (frame->metrics != NIL)
		judge(&judgement);
	if (judgement.result->decline != NULL && !is_exact && age != LOADS_EXACT)
		return judge_frame(asker, frame, LOADS_EXACT);
	if (judgement.result->frame != frame && !is_exact && age == LOADS_JUST_READ)
		return judge_frame(asker, frame, LOADS_RECENT);
	return judgement;
}

static Doc *
find_suggestion(const Judgement *declined, const Frame *frame)
{
	Asker *asker = declined->subject.asker;
	TimeRange available = {data_start(declined), settled_until(&declined->subject)};

	if (declined->lacks_earlier_period)
		return suggest_without_comparison(frame);
	if (available.end == DT_NOEND)
		available.end = loads_days_ended(asker->layer, asker->now);
	foreach_ptr (Doc, request, suggest_requests(asker, frame, declined->times, available))
	{
		Frame *nearby = request_validate(asker, request).frame;

		if (nearby != NULL && judge_frame(asker, nearby, LOADS_RECENT).result->decline == NULL)
			return request;
	}
	return NULL;
}

Freshness *
freshness_check(Asker *asker, Frame *frame)
{
	Judgement judgement =
		judge_frame(asker, frame, asker->reads_no_rows ? LOADS_JUST_READ : LOADS_RECENT);
	Freshness *result = judgement.result;

	report_feeds(asker, judgement.needs, result);
	note_unknowns(&judgement);
	if (result->decline != NULL)
	{
		result->decline->suggestion = find_suggestion(&judgement, frame);
		result->frame = NULL;
		result->caveats = NIL;
	}
	return result;
}

static Timestamp
read_and_settle(const Subject *subject)
{
	List *needs = needs_for(subject, (TimeRange){DT_NOBEGIN, DT_NOEND});

	(void) loads_read(subject->asker, needs_feeds(needs), LOADS_RECENT, DIALECT_PLAIN);
	return settled_until(subject);
}

Timestamp
freshness_settled_until(Asker *asker, const List *metrics)
{
	Reads reads = {0};

	foreach_ptr (Metric, metric, metrics)
		reads_add_metric(&reads, asker->layer, metric);
	return read_and_settle(&(Subject){.asker = asker, .metrics = metrics, .models = reads.models});
}

Timestamp
freshness_feed_settled_until(Asker *asker, Feed *feed)
{
	return read_and_settle(&(Subject){.asker = asker, .feeds = list_make1(feed)});
}

Freshness *
freshness_check_feeds(Asker *asker, const List *feeds, const List *period)
{
	Judgement judgement = {.subject = {.asker = asker, .feeds = feeds},
						   .result = palloc0(sizeof(Freshness))};

	set_times(&judgement, period);
	(void) loads_read(asker, feeds, LOADS_EXACT, DIALECT_PLAIN);
	judge_future(&judgement);
	if (judgement.result->decline == NULL && judgement.times.end != DT_NOEND)
		judge_loads(&judgement);
	report_feeds(asker, judgement.needs, judgement.result);
	return judgement.result;
}
