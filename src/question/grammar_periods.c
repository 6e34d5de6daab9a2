/*
 * grammar_periods.c
 *		What a question's periods come to together: one stretch of time, a row for each, or one
 *		compared with another.
 */
#include "postgres.h"

#include "question/parse.h"

#define ROLES_IN_LIST                                                                      \
	(ROLES_LINKING | ROLE(AND) | ROLE(OR) | ROLE(VERSUS) | ROLE(METRIC) | ROLE(QUANTITY) | \
	 ROLE(CALENDAR) | ROLE(CHANGE) | ROLE(SHARE) | ROLE(SEPARATELY))

typedef struct Stated
{
	Span *span;
	Period period;
	Dates dates;
} Stated;

static Stated *
state(Span *span, Period period)
{
	Stated *stated = palloc0(sizeof(Stated));

	stated->span = span;
	stated->period = period;
	return stated;
}

static bool
ranges_equal(TimeRange a, TimeRange b)
{
	return a.start == b.start && a.end == b.end;
}

static TimeRange
shifted(TimeRange range, int count, Grain grain)
{
	return (TimeRange){calendar_add(range.start, count, grain),
					   calendar_add(range.end, count, grain)};
}

static bool
are_listed(const Parse *parse, const Span *a, const Span *b)
{
	RoleSet between = span_roles_between(a, b);

	if (a == b || (between & ROLE(VERSUS)))
		return (between & (ROLE(VALUE) | ROLE(TERM))) == 0;
	if (between & ~ROLES_IN_LIST || (between & ROLE(METRIC) && list_length(parse->metrics) > 1))
		return false;
	return (between & (ROLE(AND) | ROLE(OR))) != 0 ||
		   (between == 0 && (span_marks(parse, b) & (MARK_COMMA | MARK_SLASH))) ||
		   (span_find(parse, ROLE(SEPARATELY) | ROLE(CHANGE)) != NULL &&
			(between & (ROLE(WITH) | ROLE(DIRECTION))));
}

static bool
is_one_year(const Period *period)
{
	return period->shape == SHAPE_POINT && period->from.grain == GRAIN_YEAR &&
		   period->from.count == 1 && period->from.slice == SLICE_NONE &&
		   period->from.kind != POINT_EARLIER;
}

static bool
lacks_year(const Period *period)
{
	return period->from.kind == POINT_NAMED && !period->from.has_year &&
		   (period->shape != SHAPE_RANGE || !period->to.has_year);
}

static bool
is_same_in_year(const Point *a, const Point *b)
{
	return a->grain == b->grain && a->quarter == b->quarter && a->month == b->month &&
		   a->day == b->day && a->week == b->week;
}

/* The period whose year serves one that has none, or NULL. */
static Stated *
find_lender(const Parse *parse, const List *periods, const Stated *borrower)
{
	Stated *lender = NULL;

	foreach_ptr (Stated, other, lacks_year(&borrower->period) ? periods : NIL)
	{
		const Period *written = other->span->period;
		RoleSet between = span_roles_between(borrower->span, other->span);

		if (is_same_in_year(&borrower->period.from, &other->period.from))
			continue;
		if (is_one_year(written) ? !(between & (ROLE(VERSUS) | ROLE(AND))) &&
									   !are_listed(parse, borrower->span, other->span)
								 : written->from.has_year && written->from.kind == POINT_NAMED &&
									   (lender == NULL || lender->span < borrower->span))
			lender = other;
	}
	return lender;
}

/* A year said once serves the months beside it: "January and March 2026", "2025, in March". */
static List *
lend_years(Parse *parse, List *periods)
{
	List *kept = list_copy(periods);

	foreach_ptr (Stated, borrower, periods)
	{
		Stated *lender = find_lender(parse, periods, borrower);
		Period *period = &borrower->period;

		if (lender == NULL)
			continue;
		point_lend_year(&period->from, &lender->period.from);
		point_lend_year(&period->to, &lender->period.from);

		/* "December 2025 and January" runs on into the next year. */
		if (lender->span < borrower->span && period->from.month > 0 &&
			period->shape == SHAPE_POINT &&
			lender->period.from.month - period->from.month > MONTHS_PER_YEAR / 2)
			period->from.year++;
		if (!is_one_year(&lender->period))
			continue;

		/* The year stays as the other bound of "2026 through May", and of "May YTD". */
		if (lender->period.from.is_to_date && period->shape == SHAPE_POINT)
			period->shape = SHAPE_UNTIL;
		if (period->shape == SHAPE_POINT || period->shape == SHAPE_RANGE ||
			period->shape == SHAPE_AS_OF)
		{
			lender->span->is_placed = true;
			kept = list_delete_ptr(kept, lender);
		}
	}
	return kept;
}

/* "June 2026 vs 2025" compares two Junes. */
static void
lend_part_of_year(const List *periods)
{
	Stated *part = list_length(periods) == 2 ? linitial(periods) : NULL;
	Stated *year = part == NULL ? NULL : lsecond(periods);
	int number = year == NULL ? 0 : (int) year->span->number;

	if (number == 0 || span_roles_between(part->span, year->span) != ROLE(VERSUS) ||
		part->period.shape != SHAPE_POINT || part->period.from.kind != POINT_NAMED ||
		!part->period.from.has_year || part->period.from.year_is_relative ||
		part->period.from.calendar == CALENDAR_FISCAL)
		return;
	year->period = part->period;
	year->period.from.year = number;
}

/* A period that only makes sense beside another: "the month before", "against last year". */
static Stated *
find_baseline(const Parse *parse, const List *periods)
{
	foreach_ptr (Stated, stated, periods)
	{
		const Point *point = &stated->period.from;
		const Span *before = span_before(parse, stated->span, ROLES_SLIGHT | ROLE(PREPOSITION));
		bool is_compared = span_is(before, ROLE(VERSUS)) ||
						   (span_find(parse, ROLE(CHANGE) | ROLE(SEPARATELY)) != NULL &&
							foreach_current_index(stated) > 0);

		if (point->kind == POINT_EARLIER)
			return stated;
		if (point->kind != POINT_RELATIVE || point->slice != SLICE_NONE ||
			stated->period.shape == SHAPE_RANGE ||
			(list_length(periods) == 1 &&
			 !((parse->is_follow_up || parse_series(parse) != NULL) && is_compared)))
			continue;
		if ((point->may_be_earlier && (is_compared || foreach_current_index(stated) > 0)) ||
			(is_compared && point->offset == -1 &&
			 (point->grain == GRAIN_YEAR || list_length(periods) == 1)))
			return stated;
	}
	return NULL;
}

/* A range that a change is asked over stands for its two ends. */
static List *
split_changed_range(const Parse *parse, List *periods)
{
	Stated *only = list_length(periods) == 1 ? linitial(periods) : NULL;
	Period from;
	Period to;

	if (only == NULL || only->period.shape != SHAPE_RANGE || parse_series(parse) != NULL ||
		span_find(parse, ROLE(VERSUS)) != NULL ||
		(span_find(parse, ROLE(CHANGE)) == NULL &&
		 !(span_says(parse, span_find(parse, ROLE(SEPARATELY)), "compare|comparing") &&
		   !span_says(parse, only->span, "from"))))
		return periods;
	from = (Period){.from = only->period.from};
	to = (Period){.from = only->period.to};
	point_lend_year(&from.from, &to.from);
	point_lend_year(&to.from, &from.from);
	return list_make2(state(only->span, from), state(only->span, to));
}

static bool
is_half_open(const Stated *stated)
{
	return stated->dates.range.start == DT_NOBEGIN || stated->dates.range.end == DT_NOEND;
}

static bool
resolve(Parse *parse, Stated *stated)
{
	const Point *point = &stated->period.from;

	if (!parse_has_levels_only(parse))
		return stated->period.shape != SHAPE_AS_OF &&
			   period_resolve(&parse->clock, &stated->period, &stated->dates);

	/* A balance "a year ago" is that of the day, and not of last year's close. */
	if (point->is_ago && stated->period.shape == SHAPE_POINT && parse->metrics != NIL)
	{
		Timestamp day = calendar_add(parse->clock.today, point->offset, point->grain);

		stated->dates = (Dates){{day, calendar_add(day, 1, GRAIN_DAY)}, .grain = GRAIN_DAY};
		return true;
	}
	return period_resolve(&parse->clock, &stated->period, &stated->dates);
}

/* Resolves each period, folding in those that repeat or bound the one before. */
static List *
resolve_all(Parse *parse, const List *periods)
{
	List *resolved = NIL;

	foreach_ptr (Stated, stated, periods)
	{
		Stated *last = resolved == NIL ? NULL : llast(resolved);
		TimeRange *range = &stated->dates.range;

		if (!resolve(parse, stated))
			continue;
		if (last != NULL && (is_half_open(last) || is_half_open(stated)) &&
			!(span_roles_between(last->span, stated->span) & (ROLE(VERSUS) | ROLE(OR))))
		{
			last->dates.is_open =
				range->end >= last->dates.range.end ? last->dates.is_open : stated->dates.is_open;
			last->dates.range = (TimeRange){Max(range->start, last->dates.range.start),
											Min(range->end, last->dates.range.end)};
			last->dates.grain = Min(last->dates.grain, stated->dates.grain);
			last->dates.custom = NULL;
			stated->span->is_placed = last->dates.range.start < last->dates.range.end;
		}
		else if (last != NULL && ranges_equal(last->dates.range, *range))
		{
			last->dates.is_open = last->dates.is_open || stated->dates.is_open;
			stated->span->is_placed = true;
		}
		else
		{
			parse->is_impossible = parse->is_impossible ||
								   (last != NULL && (span_marks(parse, stated->span) & MARK_OPEN));
			resolved = lappend(resolved, stated);
		}
	}
	return resolved;
}

static void
set_period(Parse *parse, const Stated *stated)
{
	const Dates *dates = &stated->dates;

	parse->timing = (Timing){ranges_make(dates->range.start, dates->range.end), dates->grain,
							 dates->custom, .is_open = dates->is_open};
	stated->span->is_placed = true;
}

/* The comparison that sets one period against an earlier one, or NULL if there is none. */
static const char *
comparison_between(const Dates *later, const Dates *earlier)
{
	TimeRange range = later->range;

	if (ranges_equal(shifted(range, -1, GRAIN_YEAR), earlier->range))
		return "previous_year";
	if (earlier->range.end != range.start || later->grain != earlier->grain)
		return NULL;
	for (int count = 1; calendar_add(range.start, count, later->grain) <= range.end; count++)
	{
		if (ranges_equal(shifted(range, -count, later->grain), earlier->range))
			return "previous_period";
	}
	return later->custom != NULL && later->custom == earlier->custom ? "previous_period" : NULL;
}

static bool
is_one_bucket(const Parse *parse, const Dates *dates)
{
	return (dates->custom != NULL &&
			dates->range.end <
				calendar_add(dates->range.start, 2, dates->grain) - USECS_PER_DAY * 14) ||
		   (dates->range.start ==
				calendar_floor(dates->range.start, dates->grain, parse->asker->layer->week_start) &&
			dates->range.end == calendar_add(dates->range.start, 1, dates->grain));
}

static bool
compare_pair(Parse *parse, Stated *a, Stated *b)
{
	Stated *later = a->dates.range.start > b->dates.range.start ? a : b;
	const char *compare = is_half_open(a) || is_half_open(b)
							  ? NULL
							  : comparison_between(&later->dates, &(later == a ? b : a)->dates);

	if (compare == NULL)
		return false;
	set_period(parse, later);
	parse->timing.compare = compare;
	a->span->is_placed = b->span->is_placed = true;
	return true;
}

static void
unite(Parse *parse, const List *periods)
{
	set_period(parse, linitial(periods));
	foreach_ptr (Stated, stated, periods)
	{
		Timing *timing = &parse->timing;

		timing->ranges = ranges_union(
			timing->ranges, ranges_make(stated->dates.range.start, stated->dates.range.end));
		timing->custom = timing->custom == stated->dates.custom ? timing->custom : NULL;
		timing->grain = Min(timing->grain, stated->dates.grain);
		timing->is_open = timing->is_open || stated->dates.is_open;
		stated->span->is_placed = true;
	}
}

static void
read_list(Parse *parse, const List *periods)
{
	Stated *first = linitial(periods);
	Stated *last = llast(periods);
	RoleSet between = span_roles_between(first->span, last->span);
	bool has_rows = true;
	bool is_apart = (between & ROLE(VERSUS)) ||
					span_find(parse, ROLE(SEPARATELY) | ROLE(CHANGE) | ROLE(SHIFT)) != NULL;
	bool is_together =
		!is_apart && (span_find(parse, ROLE(COMBINED)) != NULL ||
					  (between & ROLE(OR) && span_find(parse, ROLE(EXTREME)) == NULL));

	foreach_ptr (Stated, stated, periods)
	{
		/* Beside a named period, "3 months ago" may count from that. */
		if (stated->period.from.is_ago && first->period.from.kind == POINT_NAMED)
			return;
		if (stated != last &&
			!are_listed(parse, stated->span,
						((Stated *) list_nth(periods, foreach_current_index(stated) + 1))->span))
			return;
		has_rows = has_rows && is_one_bucket(parse, &stated->dates) &&
				   stated->dates.grain == first->dates.grain &&
				   stated->dates.custom == first->dates.custom && !stated->dates.is_open;
	}
	span_place_between(first->span, last->span, ROLE(OR) | ROLE(VERSUS));
	if (span_find_change(parse) != NULL || span_find(parse, ROLE(SHIFT)) != NULL ||
		((between & ROLE(VERSUS)) && last->period.from.year_is_relative &&
		 !first->period.from.has_year) ||
		(!has_rows && !is_together && parse_series(parse) == NULL))
	{
		if (list_length(periods) == 2)
			compare_pair(parse, first, last);
	}
	else if (!is_together || !parse_has_levels_only(parse))
	{
		unite(parse, periods);
		if (!is_together && parse_series(parse) == NULL)
			grammar_group_by_time(parse, last->span, first->dates.grain, first->dates.custom);
	}
}

static void
read_baseline(Parse *parse, Stated *baseline)
{
	const Point *point = &baseline->period.from;
	const Grouping *series = parse_series(parse);
	Timing *timing = &parse->timing;
	TimeRange range = ranges_span(timing->ranges);
	Span *before = span_before(parse, baseline->span, ROLES_LINKING);

	if ((timing->ranges == NIL && !parse->is_follow_up && series == NULL) ||
		(span_is(before, ROLE(AND)) && span_find(parse, ROLE(COMBINED)) != NULL) ||
		(span_is(span_after_in_clause(parse, baseline->span, 0), ROLE(PERIOD))))
		return;
	if (point->has_year &&
		(timing->ranges == NIL || calendar_fields(range.start).tm_year != point->year + 1))
		return;
	if (point->grain == GRAIN_YEAR && point->count == 1 && point->offset >= -1)
		timing->compare = "previous_year";
	else if (series != NULL && series->grain == point->grain && point->count == 1)
		timing->compare = "previous_bucket";
	else if (point->grain == GRAIN_NONE || timing->ranges == NIL ||
			 (timing->custom != NULL && timing->grain == point->grain) ||
			 (range.start != DT_NOBEGIN &&
			  calendar_add(range.start, -point->offset, point->grain) == range.end))
		timing->compare = "previous_period";
	baseline->span->is_placed = timing->compare != NULL;
	if (span_is(before, ROLE(VERSUS)) || span_says(parse, before, "over"))
		before->is_placed = true;
}

/* "2025 except December" */
static void
leave_out(Parse *parse, Stated *stated, Span *negation)
{
	Timing *timing = &parse->timing;
	TimeRange whole = ranges_span(timing->ranges);

	if (timing->ranges == NIL || whole.start == DT_NOBEGIN || whole.end == DT_NOEND)
		return;
	point_lend_year(&stated->period.from,
					&(Point){.has_year = true, .year = calendar_fields(whole.start).tm_year});
	if (!period_resolve(&parse->clock, &stated->period, &stated->dates) ||
		stated->dates.range.start < whole.start || stated->dates.range.end > whole.end ||
		ranges_equal(whole, stated->dates.range) ||
		span_is(span_after(parse, stated->span, 0), ROLE(AND) | ROLE(OR) | ROLE(PERIOD)))
		return;
	timing->ranges = ranges_intersect(
		timing->ranges,
		ranges_complement(ranges_make(stated->dates.range.start, stated->dates.range.end)));
	timing->grain = Min(timing->grain, stated->dates.grain);
	timing->custom = NULL;
	stated->span->is_placed = negation->is_placed = true;
}

static void
read_stated(Parse *parse, List *periods)
{
	Stated *baseline = find_baseline(parse, periods);

	lend_part_of_year(periods);
	periods = split_changed_range(parse, lend_years(parse, list_delete_ptr(periods, baseline)));
	periods = resolve_all(parse, periods);
	if (list_length(periods) == 1)
	{
		const Point *point = &((Stated *) linitial(periods))->period.from;

		set_period(parse, linitial(periods));
		if (point->is_latest && point->offset == 0 && !parse->clock.looks_forward &&
			((Stated *) linitial(periods))->period.shape != SHAPE_RANGE &&
			!is_half_open(linitial(periods)))
			grammar_take_last_day(parse);
	}
	else if (periods != NIL && baseline == NULL)
		read_list(parse, periods);
	if (baseline != NULL)
		read_baseline(parse, baseline);
}

/* "Except December", "December left out" */
static Span *
negation_of(const Parse *parse, const Span *period)
{
	Span *negation = span_before_in_clause(parse, period, ROLES_SLIGHT | ROLE(PREPOSITION));

	if (span_is(negation, ROLE(NOT)) && !negation->is_placed)
		return negation;
	negation = span_after_in_clause(parse, period, 0);
	return span_has(negation, ROLE_NOT, SHADE_POSTFIX) && !negation->is_placed &&
				   !span_is(span_before(parse, period, 0), ROLE(AND) | ROLE(OR))
			   ? negation
			   : NULL;
}

void
grammar_periods(Parse *parse)
{
	List *periods = NIL;
	List *excluded = NIL;

	foreach_span (span, parse)
	{
		if (span->role != ROLE_PERIOD || span->is_placed)
			continue;
		if (negation_of(parse, span) != NULL)
			excluded = lappend(excluded, state(span, *span->period));
		else
			periods = lappend(periods, state(span, *span->period));
	}
	read_stated(parse, periods);
	foreach_ptr (Stated, stated, excluded)
		leave_out(parse, stated, negation_of(parse, stated->span));
}
