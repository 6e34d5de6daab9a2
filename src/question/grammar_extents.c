/*
 * grammar_extents.c
 *		Words that say when without naming a period: "so far", "now", "month-end", "upcoming".
 */
#include "postgres.h"

#include "question/parse.h"

/* Longer than this, a trend is shown by month. */
#define MAX_DAILY_TREND_DAYS 62

void
grammar_take_last_day(Parse *parse)
{
	Timestamp day = clock_last_complete_day(&parse->clock);

	parse->timing = (Timing){ranges_make(day, calendar_add(day, 1, GRAIN_DAY)), .grain = GRAIN_DAY};
	parse->caveats =
		caveats_add(parse->caveats, "latest_complete",
					psprintf("This is for %s, the last complete day.", calendar_day_text(day)));
}

/* "March to date", once March is over, is as likely to run on from it. */
static bool
may_extend_period(const Parse *parse, const Span *so_far)
{
	const Span *period = span_before(parse, so_far, ROLES_SLIGHT);

	return span_is(period, ROLE(PERIOD)) &&
		   ranges_span(parse->timing.ranges).end <= parse->clock.today &&
		   (!span_says(parse, so_far, "so far|thus far|yet") ||
			span_is(span_before(parse, period, 0), ROLE(DIRECTION)));
}

static bool
take_point(Parse *parse, Point point)
{
	Dates dates;

	if (!period_resolve(&parse->clock, &(Period){.from = point}, &dates))
		return false;
	parse->timing = (Timing){ranges_make(dates.range.start, dates.range.end), dates.grain,
							 dates.custom, dates.is_open, .compare = parse->timing.compare};
	return true;
}

/* "Now" or "latest", with no period. It cannot pick among a series' rows, or pick one event. */
static void
read_present(Parse *parse, Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(PREPOSITION));
	const Token *noun = span_is(next, ROLE(METRIC)) ? span_head(parse, next) : NULL;
	const Grouping *series = parse_series(parse);
	bool is_latest = span->keyword.shade == SHADE_LATEST;

	if (is_latest && series != NULL && series->span == next && !parse->clock.looks_forward)
		span->is_placed = take_point(
			parse, (Point){POINT_RELATIVE, series->grain, 1, .offset = -1, .is_latest = true});
	else if (parse->clock.looks_forward || series != NULL ||
			 span_find(parse, ROLE(TREND)) != NULL ||
			 (is_latest && noun != NULL && !noun->is_plural && !parse_has_levels_only(parse) &&
			  lexicon_is_noun(parse->question->lexicon, noun->lemma)))
		span->is_placed = false;
	else if (parse_has_levels_only(parse) ||
			 (is_latest && (parse->conditions == NIL || !span_says(parse, span, "current"))))
		grammar_take_last_day(parse);
	else if (!(span_is(next, ROLE(VALUE)) &&
			   span_says(parse, span_before(parse, span, 0), "is|are")) &&
			 parse_choose(parse, "Do you mean all the data as it stands, or the last complete day?",
						  list_make2("All the data", "The last complete day")) == 1)
		grammar_take_last_day(parse);
}

/* For a metric that looks forward, "upcoming" and "still" leave out the days that are over. */
static void
read_remainder(Parse *parse, Span *span)
{
	Timing *timing = &parse->timing;
	List *rest = ranges_intersect(timing->ranges == NIL ? ranges_all() : timing->ranges,
								  ranges_make(parse->clock.today, DT_NOEND));

	span->is_placed = rest != NIL;
	if (rest != NIL &&
		(timing->ranges == NIL || ranges_span(timing->ranges).start < parse->clock.today))
		*timing = (Timing){rest, .grain = GRAIN_DAY};
	if (rest == NIL)
		span->role = ROLE_UNKNOWN;
}

/* "On Monday", with no period, is one day or all such days. Beside one day, it must be that day. */
static void
read_weekday(Parse *parse, Span *span)
{
	TimeRange range = ranges_span(parse->timing.ranges);

	if (parse->timing.ranges != NIL)
		span->is_placed = range.start == DT_NOBEGIN ||
						  range.end > calendar_add(range.start, 1, GRAIN_DAY) ||
						  span->keyword.number == 1 << calendar_weekday(range.start);
	else if (span_head(parse, span)->is_plural || parse->is_follow_up ||
			 parse->timing.is_all_time || parse_series(parse) != NULL ||
			 span->condition->is_negated)
		return;
	else if (list_length(span->condition->values) > 1)
		span->is_placed = span->condition->members == 1 &&
						  !span_says(parse, span_before(parse, span, 0), "this|the|on|over");
	else if (parse_choose(parse, psprintf("Which %s?", span_quote(parse, span)),
						  list_make2("The last one", "All of them")) == 0)
		take_point(parse, (Point){POINT_RELATIVE, GRAIN_DAY, 1,
								  .weekday = english_weekday(span_head(parse, span)->lemma)});
}

/* "so far", "ever", "right now" */
static void
read_extent(Parse *parse, Span *span)
{
	Timing *timing = &parse->timing;
	Shade shade = span->keyword.shade;

	span->is_placed = shade != SHADE_ALL_TIME || timing->ranges == NIL;
	if (shade == SHADE_ALL_TIME)
		timing->is_all_time = true;
	else if (shade == SHADE_SO_FAR)
	{
		timing->is_open = true;
		span->is_placed = !may_extend_period(parse, span);
		if (timing->ranges == NIL || parse->clock.looks_forward)
		{
			timing->ranges = ranges_intersect(timing->ranges == NIL ? ranges_all() : timing->ranges,
											  ranges_make(DT_NOBEGIN, parse->clock.today));
			timing->grain = GRAIN_DAY;
			span->is_placed = timing->ranges != NIL;
		}
	}
	else if (timing->ranges == NIL && !(parse->is_follow_up && span->index == 0))
		read_present(parse, span);
}

/* "Month-end" is when a balance is read anyway, and over several months asks for each. */
static void
read_closing(Parse *parse, Span *span)
{
	Grain grain = (Grain) span->keyword.number;
	TimeRange range = ranges_span(parse->timing.ranges);
	const Grouping *series = parse_series(parse);

	span->is_placed = parse_has_levels_only(parse) &&
					  (grain == GRAIN_NONE ||
					   (series == NULL ? parse->timing.ranges != NIL : series->grain >= grain));
	if (span->is_placed && grain != GRAIN_NONE && series == NULL &&
		range.end > calendar_add(range.start, 1, grain))
		grammar_group_by_time(parse, span, grain,
							  clock_fiscal_grain(&parse->clock, grain, CALENDAR_UNSET));
}

static void
read_trend(Parse *parse, Span *span)
{
	TimeRange range = ranges_span(parse->timing.ranges);
	bool is_short = parse->timing.ranges != NIL && range.start != DT_NOBEGIN &&
					range.end <= calendar_add(range.start, MAX_DAILY_TREND_DAYS, GRAIN_DAY);

	span->is_placed = true;
	if (parse_series(parse) == NULL)
		grammar_group_by_time(parse, span, is_short ? GRAIN_DAY : GRAIN_MONTH, NULL);
}

/* "For each of the last three months" */
static void
read_each(Parse *parse, Span *each)
{
	Span *period = span_after_in_clause(parse, each, ROLE(OF) | ROLE(ARTICLE));
	const Point *point = span_is(period, ROLE(PERIOD)) ? &period->period->from : NULL;
	Grain grain;

	if (point == NULL || !period->is_placed || parse_series(parse) != NULL ||
		(!span_head(parse, period)->is_plural && point->slice == SLICE_NONE))
		return;
	grain = point->slice != SLICE_NONE ? point->slice_grain : point->grain;
	grammar_group_by_time(parse, period, grain,
						  point->slice == SLICE_NONE ? parse->timing.custom : NULL)
		->introduced_by = ROLE_EACH;
	each->is_placed = true;
}

/* Offers the periods that are most often meant when none is given. */
void
grammar_ask_period(Parse *parse, bool offers_all_time)
{
	static const Point points[] = {
		{POINT_RELATIVE, GRAIN_MONTH, 1, .offset = -1, .is_latest = true},
		{POINT_RELATIVE, GRAIN_YEAR, 1, .offset = 0},
		{POINT_RELATIVE, GRAIN_YEAR, 1, .offset = -1}};
	List *labels =
		list_make4("The last complete month", "This year so far", "Last year", "All time");
	size_t way =
		parse_choose(parse, "For which period?", list_truncate(labels, offers_all_time ? 4 : 3));

	if (way < lengthof(points))
		take_point(parse, points[way]);
}

void
grammar_extents(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span_has(span, ROLE_EXTENT, SHADE_CLOSING))
			read_closing(parse, span);
		else if (span->role == ROLE_EXTENT)
			read_extent(parse, span);
		else if (span->role == ROLE_TREND)
			read_trend(parse, span);
		else if (span->role == ROLE_EACH && !span->is_placed)
			read_each(parse, span);
		else if (span->role == ROLE_WEEKDAYS && span->condition != NULL)
			read_weekday(parse, span);
		else if (parse->clock.looks_forward && span_is(span, ROLE(FORECAST) | ROLE(FILLER)) &&
				 span_says(parse, span, "upcoming|future|still"))
			read_remainder(parse, span);
	}

	/* A running total has a value only on a given day. */
	if (parse->timing.ranges == NIL && parse_series(parse) == NULL && !parse->is_follow_up &&
		parse->metrics != NIL && metric_is_cumulative(linitial(parse->metrics)))
		grammar_take_last_day(parse);
}
