/*
 * comparison.c
 *		"compare": how far back the earlier period lies.
 *
 * The distance is fixed here, before freshness can cut the period, which is how a period cut short
 * comes to be compared with the same part of the earlier one.
 */
#include "postgres.h"

#include "request/validator.h"
#include "warehouse/spine.h"

static bool
starts_a(Timestamp time, Grain grain)
{
	return calendar_floor(time, grain, MONDAY) == time;
}

static int
months_in(TimeRange range)
{
	struct pg_tm start = calendar_fields(range.start);
	struct pg_tm end = calendar_fields(range.end);

	return (end.tm_year - start.tm_year) * MONTHS_PER_YEAR + end.tm_mon - start.tm_mon;
}

/* The length of a custom grain's periods if it is always the same number of months, else 0. */
static int
custom_months(Validator *v, const CustomGrain *grain)
{
	const List *periods = spine_periods(v->asker, grain);
	int months = 0;

	foreach_ptr (CustomPeriod, period, periods)
	{
		bool is_edge = period == linitial(periods) || period == llast(periods);
		int length = months_in(period->range);

		/* The spine may begin or end partway through a period. */
		if (is_edge && list_length(periods) > 2)
			continue;
		if (!starts_a(period->range.start, GRAIN_MONTH) ||
			!starts_a(period->range.end, GRAIN_MONTH) || (months != 0 && length != months))
			return 0;
		months = length;
	}
	return months;
}

static TimeWindow
custom_window(Validator *v, CustomGrain *grain, int count)
{
	int months = custom_months(v, grain);

	if (months > 0)
		return (TimeWindow){count * months, GRAIN_MONTH, NULL};
	return (TimeWindow){count, GRAIN_DAY, grain};
}

/* How many whole periods of a custom grain make up the range; 0 if they do not. */
static int
custom_periods_in(Validator *v, const CustomGrain *grain, TimeRange range)
{
	Timestamp covered = range.start;
	int count = 0;

	foreach_ptr (CustomPeriod, period, spine_periods(v->asker, grain))
	{
		if (period->range.start == covered && period->range.end <= range.end)
		{
			covered = period->range.end;
			count++;
		}
	}
	return covered == range.end ? count : 0;
}

/* Days stay days even when they happen to make up a month: "the last 30" follow the 30 before. */
static TimeWindow
length_of(Validator *v, TimeRange range)
{
	const Field *series = v->frame->series;
	CustomGrain *custom = v->period_custom ? v->period_custom : series ? series->custom : NULL;
	int periods = custom ? custom_periods_in(v, custom, range) : 0;
	int64 length = range.end - range.start;

	if (periods > 0)
		return custom_window(v, custom, periods);
	if (starts_a(range.start, GRAIN_MONTH) && starts_a(range.end, GRAIN_MONTH) &&
		(v->period_grain >= GRAIN_MONTH || (series != NULL && series->grain >= GRAIN_MONTH)))
		return (TimeWindow){months_in(range), GRAIN_MONTH, NULL};
	if (length % USECS_PER_DAY == 0)
		return (TimeWindow){(int) (length / USECS_PER_DAY), GRAIN_DAY, NULL};
	if (length % USECS_PER_SEC == 0 && length / USECS_PER_SEC <= PG_INT32_MAX)
		return (TimeWindow){(int) (length / USECS_PER_SEC), GRAIN_SECOND, NULL};
	return (TimeWindow){0};
}

static TimeWindow
one_bucket(Validator *v)
{
	const Field *series = v->frame->series;

	if (series == NULL)
		return (TimeWindow){0};
	return series->custom ? custom_window(v, series->custom, 1)
						  : (TimeWindow){1, series->grain, NULL};
}

static TimeWindow
one_period(Validator *v)
{
	TimeRange span = ranges_span(v->frame->period);
	TimeWindow length;

	if (span.start == DT_NOBEGIN || span.end == DT_NOEND)
		return one_bucket(v);
	length = length_of(v, *(TimeRange *) linitial(v->frame->period));
	foreach_ptr (TimeRange, range, v->frame->period)
	{
		TimeWindow other = length_of(v, *range);

		if (other.count != length.count || other.grain != length.grain)
			return (TimeWindow){0};
	}
	return length;
}

/* A fiscal calendar of weeks has years of its own length. */
static TimeWindow
one_year(Validator *v)
{
	const Frame *frame = v->frame;
	CustomGrain *year = layer_custom_grain(v->layer, "fiscal_year");
	bool is_fiscal =
		v->period_custom != NULL || (frame->series != NULL && frame->series->custom != NULL);

	if (ranges_span(frame->period).start == DT_NOBEGIN && frame->series == NULL)
		return (TimeWindow){0};
	if (is_fiscal && year != NULL)
		return custom_window(v, year, 1);
	return (TimeWindow){1, GRAIN_YEAR, NULL};
}

void
request_comparison(Validator *v)
{
	static const char *const names[] = {
		[COMPARE_PREVIOUS_PERIOD] = "previous_period",
		[COMPARE_PREVIOUS_YEAR] = "previous_year",
		[COMPARE_PREVIOUS_BUCKET] = "previous_bucket",
	};
	static const char *const needs[] = {
		[COMPARE_PREVIOUS_PERIOD] =
			"a period with a start and an end, or several of one length, or a group-by of metric_time",
		[COMPARE_PREVIOUS_YEAR] = "a period with a start, or a group-by of metric_time",
		[COMPARE_PREVIOUS_BUCKET] = "a group-by of metric_time",
	};
	Frame *frame = v->frame;

	frame->comparison = (Comparison) request_choice(v, "compare", names, lengthof(names));
	if (frame->comparison == COMPARE_NONE || frame->period == NIL)
		return;
	if (frame->comparison == COMPARE_PREVIOUS_PERIOD)
		frame->comparison_shift = one_period(v);
	else
		frame->comparison_shift =
			frame->comparison == COMPARE_PREVIOUS_YEAR ? one_year(v) : one_bucket(v);

	/* A period that failed to be read has been reported already. */
	if (frame->comparison_shift.count == 0 && v->problems == NIL)
		problem_report(v, PROBLEM_NOTHING_TO_COMPARE, names[frame->comparison],
					   needs[frame->comparison], NIL);
}
