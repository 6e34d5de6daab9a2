/*
 * suggest.c
 *		Moves a request's period to the nearest one of its kind that has settled.
 */
#include "postgres.h"

#include "warehouse/suggest.h"

/* A day if the range is no whole year, quarter or week, and shorter than any month. */
static Grain
grain_like(const Layer *layer, TimeRange times)
{
	if (TIMESTAMP_NOT_FINITE(times.start) || TIMESTAMP_NOT_FINITE(times.end))
		return GRAIN_MONTH;
	for (Grain grain = GRAIN_YEAR; grain > GRAIN_DAY; grain--)
	{
		if (calendar_floor(times.start, grain, layer->week_start) == times.start &&
			calendar_add(times.start, 1, grain) == times.end)
			return grain;
	}
	return times.end - times.start >= 28 * USECS_PER_DAY ? GRAIN_MONTH : GRAIN_DAY;
}

static const char *
period_text(Timestamp start, Grain grain)
{
	struct pg_tm fields = calendar_fields(start);

	switch (grain)
	{
		case GRAIN_YEAR:
			return psprintf("%04d", fields.tm_year);
		case GRAIN_QUARTER:
			return psprintf("%04d-Q%d", fields.tm_year, (fields.tm_mon + 2) / 3);
		case GRAIN_MONTH:
			return psprintf("%04d-%02d", fields.tm_year, fields.tm_mon);
		default:
			return calendar_day_text(start);
	}
}

/* The frame keeps no filter for a key that went into its period. */
static bool
is_period_key(const Frame *frame, const char *key)
{
	foreach_ptr (Filter, filter, frame->filters)
	{
		const Field *field = filter->field;

		if (field->is_metric_time ? strcmp(key, field->name) == 0
								  : strncmp(key, field->path, strlen(field->path)) == 0)
			return false;
	}
	return true;
}

static Doc *
with_period(const Frame *frame, Timestamp start, Grain grain)
{
	Doc *request = doc_copy(frame->request);
	Doc *filters = doc_object();

	foreach_doc (filter, doc_get(request, "filters"))
	{
		if (!is_period_key(frame, filter->key))
			doc_set(filters, filter->key, filter);
	}
	doc_set_string(filters, psprintf("metric_time__%s", grain_name(grain)),
				   period_text(start, grain));
	doc_set(request, "filters", filters);
	doc_remove(request, "start_time");
	doc_remove(request, "end_time");
	doc_remove(request, "completeness");
	return request;
}

static Doc *
cut_to_settled(const Frame *frame)
{
	Doc *request = doc_copy(frame->request);

	doc_set_string(request, "completeness", "latest_complete");
	return request;
}

List *
suggest_requests(Asker *asker, const Frame *frame, TimeRange asked, TimeRange available)
{
	Weekday week_start = asker->layer->week_start;
	bool is_early = asked.end <= available.start;
	bool is_short = asked.end <= calendar_add(asked.start, 1, GRAIN_QUARTER);
	List *requests = NIL;

	if (!is_early && TIMESTAMP_NOT_FINITE(available.end))
		return NIL;

	/* Moving the period is no help if the trouble was with another time dimension. */
	for (Grain grain = grain_like(asker->layer, asked);
		 grain >= GRAIN_DAY && !ranges_are_all(frame->period); grain--)
	{
		Timestamp start =
			is_early ? calendar_ceiling(available.start, grain, week_start)
					 : calendar_add(calendar_floor(available.end, grain, week_start), -1, grain);

		if (start >= available.start)
			requests = lappend(requests, with_period(frame, start, grain));
	}

	/* The month before is more use than a month's first days, while a year so far is worth having.
	 */
	if (!is_early && asked.start < available.end)
		requests = list_insert_nth(requests, requests && is_short, cut_to_settled(frame));
	return requests;
}

/* An order may name a column that only the comparison has. */
Doc *
suggest_without_comparison(const Frame *frame)
{
	Doc *request = doc_copy(frame->request);

	doc_remove(request, "compare");
	foreach_ptr (Ordering, ordering, frame->order_by)
	{
		ColumnRole role = ordering->column->role;

		if (role == COLUMN_PREVIOUS || role == COLUMN_CHANGE || role == COLUMN_GROWTH)
		{
			doc_remove(request, "order_by");
			doc_remove(request, "limit");
			doc_remove(request, "ties");
		}
	}
	return request;
}
