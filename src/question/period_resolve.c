/*
 * period_resolve.c
 *		From the form of a period to its dates, by the conventions in docs/questions.md.
 *
 * Fiscal periods are read from the time spine. One that lies beyond it is placed by whole years,
 * which is enough to tell that it has not begun or has no data.
 */
#include "postgres.h"

#include "common/strings.h"
#include "question/period.h"
#include "warehouse/freshness.h"
#include "warehouse/spine.h"

/* "Mar 26" is taken for a day unless its number is one of the years about now. */
#define LIKELY_YEARS_BACK 3
#define LIKELY_YEARS_AHEAD 1

/* Far enough to find the last 29th of February. */
#define YEARS_SEARCHED 8

static CustomGrain *
fiscal_grain(const Clock *clock, Grain grain)
{
	return layer_custom_grain(clock->asker->layer, psprintf("fiscal_%s", grain_name(grain)));
}

static Timestamp
floor_to(const Clock *clock, Timestamp time, Grain grain)
{
	return calendar_floor(time, grain, clock->asker->layer->week_start);
}

static TimeRange
grains_from(Timestamp start, int count, Grain grain)
{
	return (TimeRange){start, calendar_add(start, count, grain)};
}

Timestamp
clock_last_complete_day(const Clock *clock)
{
	Timestamp settled = clock->metrics == NIL || clock->looks_forward
							? DT_NOEND
							: freshness_settled_until(clock->asker, clock->metrics);

	if (settled == DT_NOBEGIN)
		settled = clock->today;
	return calendar_add(floor_to(clock, Min(settled, clock->today), GRAIN_DAY), -1, GRAIN_DAY);
}

static DefaultCalendar
calendar_of(Clock *clock, Grain grain, DefaultCalendar stated)
{
	if (stated == CALENDAR_UNSET)
		stated = clock->calendar;
	if (stated != CALENDAR_UNSET || grain != GRAIN_QUARTER)
		return stated;
	if (clock->asker->layer->default_calendar != CALENDAR_UNSET)
		return clock->asker->layer->default_calendar;
	return fiscal_grain(clock, GRAIN_QUARTER) == NULL ? CALENDAR_GREGORIAN : CALENDAR_UNSET;
}

static bool
choose_fiscal(Clock *clock)
{
	return choices_take(clock->choices, "Do you mean calendar or fiscal quarters?",
						list_make2("Calendar quarters", "Fiscal quarters")) == 1;
}

CustomGrain *
clock_fiscal_grain(Clock *clock, Grain grain, DefaultCalendar stated)
{
	DefaultCalendar calendar = calendar_of(clock, grain, stated);
	CustomGrain *custom = fiscal_grain(clock, grain);

	if (custom != NULL && calendar == CALENDAR_UNSET && grain == GRAIN_QUARTER)
	{
		const CustomPeriod *current = spine_period_at(clock->asker, custom, clock->today);

		if ((current == NULL || current->range.start != floor_to(clock, clock->today, grain)) &&
			choose_fiscal(clock))
			calendar = CALENDAR_FISCAL;
	}
	if (calendar != CALENDAR_FISCAL)
		return NULL;
	clock->used_fiscal = clock->used_fiscal || custom != NULL;
	return custom;
}

/* The count periods that start so many after the one that holds a time. */
static bool
step_fiscal(const Clock *clock, Grain grain, Timestamp time, int offset, int count,
			TimeRange *range)
{
	CustomGrain *custom = fiscal_grain(clock, grain);
	const List *periods = custom == NULL ? NIL : spine_periods(clock->asker, custom);

	foreach_ptr (CustomPeriod, period, periods)
	{
		int first = foreach_current_index(period) + offset;

		if (time < period->range.start || time >= period->range.end)
			continue;
		*range = grains_from(calendar_add(period->range.start, offset, grain), count, grain);
		if (first >= 0 && first + count <= list_length(periods))
			*range =
				(TimeRange){((CustomPeriod *) list_nth(periods, first))->range.start,
							((CustomPeriod *) list_nth(periods, first + count - 1))->range.end};
		return true;
	}
	return false;
}

/* The number in a label such as FY26 or 2026. */
static int
labelled_year(const char *label)
{
	int year = (int) strtol(label + strcspn(label, "0123456789"), NULL, 10);

	return year < 100 ? 2000 + year : year;
}

static bool
current_year(const Clock *clock, bool is_fiscal, int *year)
{
	CustomGrain *custom = is_fiscal ? fiscal_grain(clock, GRAIN_YEAR) : NULL;
	const CustomPeriod *period =
		custom == NULL ? NULL : spine_period_at(clock->asker, custom, clock->today);

	*year = period == NULL ? calendar_fields(clock->today).tm_year : labelled_year(period->label);
	return !is_fiscal || period != NULL;
}

static bool
fiscal_in_year(const Clock *clock, const Point *point, int year, TimeRange *range)
{
	int current;
	Timestamp start;

	if (!current_year(clock, true, &current) ||
		!step_fiscal(clock, GRAIN_YEAR, clock->today, year - current, 1, range))
		return false;
	start = range->start;
	if (point->grain == GRAIN_QUARTER &&
		!step_fiscal(clock, GRAIN_QUARTER, start, point->quarter - 1, point->count, range))
		*range = grains_from(calendar_add(start, point->quarter - 1, GRAIN_QUARTER), point->count,
							 GRAIN_QUARTER);
	if (point->grain >= GRAIN_MONTH && point->month > 0)
		*range = grains_from(calendar_add(floor_to(clock, start, GRAIN_MONTH),
										  (point->month - calendar_fields(start).tm_mon + 12) % 12,
										  GRAIN_MONTH),
							 1, GRAIN_MONTH);
	return point->grain >= GRAIN_MONTH;
}

static bool
calendar_in_year(const Point *point, int year, TimeRange *range)
{
	int month = point->quarter > 0 ? point->quarter * 3 - 2 : Max(point->month, 1);
	Timestamp start;

	/* The 4th of January is always in week 1. */
	if (!calendar_make_day(year, month, point->week > 0 ? 4 : Max(point->day, 1), &start))
		return false;
	if (point->week > 0)
		start =
			calendar_add(calendar_floor(start, GRAIN_WEEK, MONDAY), point->week - 1, GRAIN_WEEK);
	*range = grains_from(start, point->count, point->grain);
	return true;
}

static bool
in_year(const Clock *clock, const Point *point, bool is_fiscal, int year, TimeRange *range)
{
	return is_fiscal ? fiscal_in_year(clock, point, year, range)
					 : calendar_in_year(point, year, range);
}

/* For a metric that looks forward, a month that has passed this year may be the one to come. */
static bool
wants_next(Clock *clock, const Point *point, const TimeRange *latest)
{
	if (point->is_coming)
		return true;
	return clock->looks_forward && !point->is_past && latest->end <= clock->today &&
		   choices_take(clock->choices, "Do you mean the coming one or the last one?",
						list_make2("The coming one", "The last one")) == 0;
}

static bool
resolve_named(Clock *clock, const Point *point, bool is_fiscal, TimeRange *range)
{
	int year;

	if (point->has_year && !point->year_is_relative)
		return in_year(clock, point, is_fiscal, point->year, range);
	if (!point->has_year && clock->year > 0 && !is_fiscal && !point->is_past && !point->is_coming)
		return in_year(clock, point, false, clock->year, range);
	if (!current_year(clock, is_fiscal, &year))
		return false;
	if (point->has_year)
		return in_year(clock, point, is_fiscal, year + point->year, range);
	for (int back = 0; back < YEARS_SEARCHED; back++)
	{
		if (in_year(clock, point, is_fiscal, year - back, range) &&
			(point->is_past ? range->end : range->start) <= clock->today)
			return !wants_next(clock, point, range) ||
				   in_year(clock, point, is_fiscal, year - back + 1, range);
	}
	return false;
}

static bool
resolve_relative(Clock *clock, const Point *point, bool is_fiscal, TimeRange *range)
{
	Timestamp base = clock->today;
	int offset = point->offset;

	if (point->weekday > 0)
		offset = -1 - ((int) calendar_weekday(base) - point->weekday + 6) % 7;
	if (point->is_latest && !(clock->looks_forward && offset == 0))
	{
		base = calendar_add(clock_last_complete_day(clock), 1, GRAIN_DAY);
		offset = Min(offset, -1);
	}
	if (is_fiscal)
		return step_fiscal(clock, point->grain, base, offset, point->count, range);
	*range = grains_from(calendar_add(floor_to(clock, base, point->grain), offset, point->grain),
						 point->count, point->grain);
	return true;
}

static bool
resolve_in(Clock *clock, const Point *point, bool is_fiscal, TimeRange *range)
{
	return point->kind == POINT_NAMED ? resolve_named(clock, point, is_fiscal, range)
									  : resolve_relative(clock, point, is_fiscal, range);
}

static void
settle_date_order(Clock *clock, Point *point)
{
	DayMonthOrder order = clock->asker->layer->date_order;
	int first = point->day;

	if (point->day > 12 || point->day == point->month)
		return;
	if (point->month <= 12 && order == DATE_ORDER_UNSET)
		order = choices_take(clock->choices, "Does the day or the month come first in that date?",
							 list_make2("Day first", "Month first")) == 0
					? DATE_ORDER_DMY
					: DATE_ORDER_MDY;
	if (point->month > 12 || order == DATE_ORDER_MDY)
	{
		point->day = point->month;
		point->month = first;
	}
}

static void
settle_day_or_year(Clock *clock, Point *point)
{
	int distance = 2000 + point->day - calendar_fields(clock->today).tm_year;

	if (distance < -LIKELY_YEARS_BACK || distance > LIKELY_YEARS_AHEAD ||
		choices_take(clock->choices, psprintf("Is %d a day or a year?", point->day),
					 list_make2("The day", "The year")) == 0)
		return;
	*point =
		(Point){POINT_NAMED,		  GRAIN_MONTH, 1, .has_year = true, .year = 2000 + point->day,
				.month = point->month};
}

static void
settle_rolling(Clock *clock, Point *point)
{
	const char *unit = grain_name(point->grain);
	int months = grain_months(point->grain);
	Grain finer = months > 1 ? GRAIN_MONTH : GRAIN_DAY;
	int count = months > 1 ? months : (months == 1 ? 30 : 7);

	if (choices_take(clock->choices, psprintf("Which %s do you mean?", unit),
					 list_make2(psprintf("The last whole %s", unit),
								psprintf("The last %d %ss", count, grain_name(finer)))) == 1)
		*point = (Point){POINT_RELATIVE, finer, count, .offset = -count};
}

static bool
apply_slice(const Clock *clock, const Point *point, Dates *dates)
{
	TimeRange whole = dates->range;
	int count = point->slice_count;
	Grain grain = point->slice_grain;
	bool is_within = point->slice == SLICE_FIRST || point->slice == SLICE_LAST;

	if (point->slice == SLICE_WEEK_OF)
		dates->range = grains_from(floor_to(clock, whole.start, GRAIN_WEEK), 1, GRAIN_WEEK);
	else if (point->slice == SLICE_FIRST || point->slice == SLICE_STARTING)
		dates->range = grains_from(whole.start, count, grain);
	else
		dates->range = (TimeRange){calendar_add(whole.end, -count, grain), whole.end};
	dates->grain = Min(grain, dates->grain);
	dates->custom = NULL;
	dates->is_open = false;
	return !is_within || (dates->range.start >= whole.start && dates->range.end <= whole.end);
}

/* Whether a point is read in the fiscal calendar. A bare quarter is asked about if that matters. */
static bool
is_fiscal_point(Clock *clock, const Point *point)
{
	bool is_half = point->kind == POINT_NAMED && point->count == 2;
	DefaultCalendar calendar =
		calendar_of(clock, is_half ? GRAIN_YEAR : point->grain, point->calendar);
	TimeRange fiscal;
	TimeRange gregorian;

	if (point->calendar == CALENDAR_UNSET && point->grain < GRAIN_QUARTER)
		return false;
	if (point->slice == SLICE_LAST && point->slice_grain == GRAIN_QUARTER)
		calendar = calendar_of(clock, GRAIN_QUARTER, point->calendar);
	else if (point->grain != GRAIN_QUARTER || is_half)
		return calendar == CALENDAR_FISCAL;
	if (calendar != CALENDAR_UNSET)
		return calendar == CALENDAR_FISCAL;
	return resolve_in(clock, point, true, &fiscal) && resolve_in(clock, point, false, &gregorian) &&
		   (fiscal.start != gregorian.start || fiscal.end != gregorian.end) && choose_fiscal(clock);
}

static bool
resolve_point(Clock *clock, Point point, Dates *dates)
{
	bool is_fiscal;

	if (point.kind == POINT_EARLIER)
		return false;
	if (point.doubt == DOUBT_DATE_ORDER)
		settle_date_order(clock, &point);
	else if (point.doubt == DOUBT_DAY_OR_YEAR)
		settle_day_or_year(clock, &point);
	else if (point.doubt == DOUBT_ROLLING)
		settle_rolling(clock, &point);
	is_fiscal = is_fiscal_point(clock, &point);
	if (!resolve_in(clock, &point, is_fiscal, &dates->range) ||
		(point.weekday > 0 && (int) calendar_weekday(dates->range.start) != point.weekday))
		return false;
	clock->used_fiscal = clock->used_fiscal || is_fiscal;
	dates->grain = point.grain;
	dates->custom = is_fiscal && point.month == 0 ? fiscal_grain(clock, point.grain) : NULL;
	dates->is_open = point.kind == POINT_RELATIVE && point.offset == 0 && point.grain > GRAIN_DAY;
	if (point.is_to_date && clock->looks_forward)
	{
		dates->range.end = clock->today;
		dates->grain = GRAIN_DAY;
	}
	return point.slice == SLICE_NONE || apply_slice(clock, &point, dates);
}

void
point_lend_year(Point *point, const Point *lender)
{
	if (point->kind != POINT_NAMED || point->has_year)
		return;
	if (point->calendar == CALENDAR_UNSET)
		point->calendar = lender->calendar;
	if (lender->kind == POINT_RELATIVE && lender->grain == GRAIN_YEAR && lender->count == 1)
	{
		point->has_year = point->year_is_relative = true;
		point->year = lender->offset;
	}
	else if (lender->kind == POINT_NAMED && lender->has_year)
	{
		point->has_year = true;
		point->year_is_relative = lender->year_is_relative;
		point->year = lender->year;
	}
	if (point->has_year && point->doubt == DOUBT_DAY_OR_YEAR)
		point->doubt = DOUBT_NONE;
}

/* One end that can be read only one way tells the order of day and month in the other. */
static void
share_date_order(Point *point, const Point *other)
{
	int first = point->day;

	if (point->doubt != DOUBT_DATE_ORDER || other->doubt != DOUBT_DATE_ORDER ||
		Max(point->day, point->month) > 12 || Max(other->day, other->month) <= 12)
		return;
	point->doubt = DOUBT_NONE;
	if (other->month > 12)
	{
		point->day = point->month;
		point->month = first;
	}
}

static bool
resolve_range(Clock *clock, Point from, Point to, Dates *dates)
{
	Point *borrower = from.has_year ? &to : &from;
	bool borrows = !borrower->has_year && borrower->kind == POINT_NAMED;
	Dates end;

	share_date_order(&from, &to);
	share_date_order(&to, &from);
	if (from.calendar == CALENDAR_UNSET && from.grain == to.grain)
		from.calendar = to.calendar;
	if (to.calendar == CALENDAR_UNSET && from.grain == to.grain)
		to.calendar = from.calendar;
	point_lend_year(borrower, borrower == &to ? &from : &to);
	if (!resolve_point(clock, to, &end))
		return false;
	if (borrows && !from.has_year && end.custom == NULL)
		point_lend_year(
			&from, &(Point){.has_year = true, .year = calendar_fields(end.range.start).tm_year});
	if (!resolve_point(clock, from, dates))
		return false;

	/* "November to February 2026" starts in the year before. */
	if (borrows && dates->range.start >= end.range.end)
	{
		borrower->year += borrower == &to ? 1 : -1;
		if (!resolve_point(clock, to, &end) || !resolve_point(clock, from, dates))
			return false;
	}
	dates->range.end = end.range.end;
	dates->custom = dates->custom == end.custom ? end.custom : NULL;
	dates->grain = Min(dates->grain, end.grain);
	dates->is_open = end.is_open;
	return dates->range.start < dates->range.end;
}

bool
period_resolve(Clock *clock, const Period *period, Dates *dates)
{
	TimeRange *range = &dates->range;

	if (period->shape == SHAPE_RANGE)
		return resolve_range(clock, period->from, period->to, dates);
	if (!resolve_point(clock, period->from, dates))
		return false;
	if (period->shape == SHAPE_SINCE || period->shape == SHAPE_AFTER)
	{
		*range = (TimeRange){period->shape == SHAPE_SINCE ? range->start : range->end, DT_NOEND};
		dates->is_open = true;
		if (period->stops_now && clock->looks_forward && range->start < clock->today)
			*dates = (Dates){{range->start, clock->today}, .grain = GRAIN_DAY};
	}
	else if (period->shape == SHAPE_BEFORE || period->shape == SHAPE_UNTIL)
		*range = (TimeRange){DT_NOBEGIN, period->shape == SHAPE_BEFORE ? range->start : range->end};
	return true;
}
