/*
 * grammar_comparison.c
 *		Change over time, and shares of a total.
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

static Span *
metric_span_after(const Parse *parse, const Span *span)
{
	return span_after(parse, span, ~ROLE(METRIC));
}

/* Whether a filter says what the total's part is: "came from A", "A's share". */
static bool
is_the_part(const Parse *parse, const Condition *condition, const Span *share)
{
	const Span *metric = metric_span_after(parse, share);
	RoleSet between;

	if (condition->last < share)
		return span_after_in_clause(parse, condition->last, ROLES_SLIGHT | ROLE(FIELD)) == share ||
			   (span_says(parse, share, "as") && parse->groupings == NIL);
	if (metric == NULL)
		return false;
	if (condition->first < metric)
		return span_says(parse, span_after(parse, condition->last, ROLE(FIELD)), "in|of|within|to");
	between = span_roles_between(metric, condition->first);
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->span > metric && grouping->span < condition->first)
			return false;
	}
	return (between & ROLE(VERB)) != 0 ||
		   (between == 0 && span_head(parse, condition->first)->is_verb);
}

/* The one filter whose share is asked for; NULL for none, and also *is_unclear for several. */
static Condition *
find_part(const Parse *parse, const Span *share, bool *is_unclear)
{
	const Span *metric = metric_span_after(parse, share);
	Condition *part = NULL;

	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (!is_the_part(parse, condition, share))
			continue;
		*is_unclear = *is_unclear || part != NULL;
		part = condition;
	}
	if (part == NULL && parse->groupings == NIL && list_length(parse->conditions) == 1 &&
		span_after(parse, metric, ~ROLE(VERB)) == NULL)
		return linitial(parse->conditions);
	return part;
}

/* "The percentage of X", where some ratio has X on top, may well mean that ratio. */
static bool
may_mean_a_ratio(const Parse *parse, const Span *share)
{
	if (share->keyword.shade != SHADE_RELATIVE ||
		span_find_shade(parse, ROLE_QUANTITY, SHADE_TOTAL) != NULL ||
		span_find(parse, ROLE(ALL) | ROLE(EACH)) != NULL)
		return false;
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (!mention->is_doubtful && metric_is_percent(mention->metric) &&
			(mention->tokens & TOKEN_BIT(share->first)))
			return true;
	}
	return false;
}

static Doc *
share_of(const char *name)
{
	Doc *share = doc_object();

	doc_set_string(share, "of", name);
	return share;
}

/* With several groupings, a share is of the one that is not "each" or a time. */
static Doc *
share_among_groupings(const Parse *parse)
{
	const Grouping *shared = NULL;

	if (list_length(parse->groupings) == 1 || (parse->groupings == NIL && parse->is_follow_up))
		return doc_bool(true);
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->grain != GRAIN_NONE ||
			span_says(parse, span_before(parse, grouping->span, 0), "in each|for each|within"))
			continue;
		if (shared != NULL || list_length(grouping->names) > 1)
			return NULL;
		shared = grouping;
	}
	return shared == NULL ? NULL : share_of(linitial(shared->names));
}

static void
read_share(Parse *parse, Span *span)
{
	bool is_unclear = false;
	const Condition *part = find_part(parse, span, &is_unclear);

	foreach_ptr (Mention, mention, parse->mentions)
	{
		/* "What share of A were B" is not about a metric named "B A". */
		if (mention->phrase != NULL && !mention->is_contiguous &&
			mention->phrase->words->count > 1 && span_says(parse, span + 1, "of"))
			is_unclear = is_unclear ||
						 span_after(parse, metric_span_after(parse, span), ~ROLE(METRIC)) != NULL ||
						 span_head(parse, metric_span_after(parse, span) == NULL
											  ? span
											  : metric_span_after(parse, span))
							 ->is_verb;
	}
	if (is_unclear || (part != NULL && part->is_any))
		return;
	parse->share = part != NULL ? share_of(part->name) : share_among_groupings(parse);
	span->is_placed = parse->share != NULL;

	/* A ratio that the layer defines is better than one made up from a filter. */
	parse->cost += part != NULL ? COST_SHORTENED : 0;
	parse->is_doubtful = parse->is_doubtful || (part == NULL && may_mean_a_ratio(parse, span));
}

void
grammar_share(Parse *parse)
{
	bool is_percent = false;

	foreach_ptr (Metric, metric, parse->metrics)
		is_percent = is_percent || metric_is_percent(metric);
	foreach_span (span, parse)
	{
		bool is_relative = span->keyword.shade == SHADE_RELATIVE;

		if (span->role != ROLE_SHARE ||
			(is_relative && span_find(parse, ROLE(CHANGE) | ROLE(SHIFT)) != NULL))
			continue;
		if (parse->share != NULL ||
			(is_percent && is_relative && !span_is(span_after(parse, span, 0), ROLE(OF))))
			span->is_placed = true;
		else if (!is_percent && !(is_relative && parse->timing.compare != NULL))
			read_share(parse, span);
	}
}
