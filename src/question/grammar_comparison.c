/*
 * grammar_comparison.c
 *		Change over time.
 */
#include "postgres.h"

#include "question/parse.h"

/* How many buckets of a grain the period has: 0 for less than one or none stated, or else 1 or 2.
 */
static int
buckets_in_period(const Parse *parse, Grain grain)
{
	TimeRange range = ranges_span(parse->timing.ranges);
	Timestamp end;

	if (parse->timing.ranges == NIL || range.start == DT_NOBEGIN)
		return parse->timing.ranges == NIL ? 0 : 2;
	end = calendar_add(range.start, 1, grain);
	return (range.end >= end) + (range.end > end);
}

/* "year on year", "month over month" */
static void
read_shift(Parse *parse, Span *span)
{
	Grain grain = (Grain) span->keyword.number;
	const Grouping *series = parse_series(parse);
	Timing *timing = &parse->timing;
	const char *compare = NULL;

	if (timing->ranges == NIL && series == NULL && !parse->is_follow_up && grain == GRAIN_YEAR)
		grammar_ask_period(parse, false);
	if (grain == GRAIN_YEAR && (series != NULL || buckets_in_period(parse, grain) < 2))
		compare = "previous_year";
	else if (series != NULL)
		compare = series->grain == grain || grain == GRAIN_NONE ? "previous_bucket" : NULL;
	else if (grain == GRAIN_NONE || buckets_in_period(parse, grain) == 1 || parse->is_follow_up)
		compare = "previous_period";
	else if (buckets_in_period(parse, grain) == 2 || timing->ranges == NIL)
	{
		grammar_group_by_time(
			parse, span, grain,
			clock_fiscal_grain(&parse->clock, grain,
							   timing->custom != NULL ? CALENDAR_FISCAL : CALENDAR_UNSET));
		compare = "previous_bucket";
	}
	span->is_placed =
		compare != NULL && (timing->compare == NULL || strcmp(timing->compare, compare) == 0);
	timing->compare = compare;
}

/* A change with nothing said to measure it from. */
static void
choose_baseline(Parse *parse)
{
	Timing *timing = &parse->timing;

	if (parse_series(parse) != NULL)
	{
		timing->compare = "previous_bucket";

		/* "Annual growth by month" is not from one month to the next. */
		foreach_ptr (Grouping, grouping, parse->groupings)
		{
			if (grouping->grain > parse_series(parse)->grain)
				grouping->span->is_placed = false;
		}
		return;
	}
	if (timing->ranges == NIL && !parse->is_follow_up)
		grammar_ask_period(parse, false);
	if (timing->grain == GRAIN_YEAR && buckets_in_period(parse, GRAIN_YEAR) == 1 &&
		span_find_shade(parse, ROLE_CHANGE, SHADE_RELATIVE) != NULL)
		timing->compare = "previous_year";
	else
		timing->compare = parse_choose(parse, "Compared with what?",
									   list_make2("The period before", "A year earlier")) == 0
							  ? "previous_period"
							  : "previous_year";
	parse->is_doubtful =
		parse->is_doubtful || span_find_shade(parse, ROLE_CHANGE, SHADE_RELATIVE) == NULL;
}

void
grammar_comparison(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_SHIFT)
			read_shift(parse, span);
	}
	if (span_find_change(parse) != NULL && parse->timing.compare == NULL &&
		span_find(parse, ROLE(WHY)) == NULL)
		choose_baseline(parse);
	foreach_span (span, parse)
	{
		if (parse->timing.compare != NULL && parse->thresholds == NIL &&
			(span->role == ROLE_CHANGE || span_has(span, ROLE_SHARE, SHADE_RELATIVE)))
			span->is_placed = true;
	}
}
