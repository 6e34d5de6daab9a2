/*
 * grammar_ranking.c
 *		Which rows come first, and how many of them are wanted.
 */
#include "postgres.h"

#include <math.h>

#include "question/parse.h"

#define HIGHEST_FIRST (-1)
#define LOWEST_FIRST 1
#define MAX_LIMIT 1000000

/* The one metric that a span names, or whose name it is part of: "the rate". */
static Metric *
metric_meant(const Parse *parse, const Span *span)
{
	List *metrics = NIL;

	if (span->role == ROLE_METRIC)
		return span->mention->metric;
	foreach_ptr (Metric, metric, span_is(span, ROLE(GLOSS) | ROLE(UNIT)) ? parse->metrics : NIL)
	{
		if (gloss_has(parse, metric, span_head(parse, span)))
			metrics = lappend(metrics, metric);
	}
	return list_length(metrics) == 1 ? linitial(metrics) : NULL;
}

/* The metric after the ranking's words; failing that, the one after "by", or the first. */
static Metric *
ranking_metric(const Parse *parse)
{
	const RoleSet skipped = ROLES_SLIGHT | ROLE(QUANTITY) | ROLE(OF) | ROLE(VALUE) | ROLE(PERIOD);
	Metric *after_by = NULL;

	foreach_span (span, parse)
	{
		const Span *before = span_before(parse, span, skipped);
		Metric *metric = metric_meant(parse, span);

		if (span_says(parse, before, "by|on|for|in terms of") &&
			span_is(span_before(parse, before, 0), ROLE(SORT)))
			before--;
		if (metric != NULL && span_is(before, ROLE(EXTREME) | ROLE(SORT)))
			return metric;
		if (after_by == NULL && span_is(before, ROLE(BY)))
			after_by = metric;
	}
	return after_by != NULL || parse->metrics == NIL ? after_by : linitial(parse->metrics);
}

static int
direction_of_best(Parse *parse, const Metric *metric)
{
	int polarity = metric == NULL ? 1 : metric_polarity(metric);

	if (polarity == 0)
		polarity = parse_choose(parse,
								psprintf("Is a higher or a lower %s better?",
										 string_lower(metric_label(metric))),
								list_make2("Higher is better", "Lower is better")) == 0
					   ? 1
					   : -1;
	return polarity > 0 ? HIGHEST_FIRST : LOWEST_FIRST;
}

/* A slow day has little of a total, whereas a slow carrier has much of a time. */
static int
direction_of_fastest(Parse *parse, const Metric *metric)
{
	if (metric != NULL && (metric_is_countable(metric) || metric_is_money(metric) ||
						   span_find(parse, ROLE(CHANGE)) != NULL))
		return HIGHEST_FIRST;
	return direction_of_best(parse, metric);
}

static int
direction_of(Parse *parse, Shade shade, const Metric *metric)
{
	switch (shade)
	{
		case SHADE_HIGH:
		case SHADE_TOP:
			return HIGHEST_FIRST;
		case SHADE_LOW:
		case SHADE_BOTTOM:
			return LOWEST_FIRST;
		case SHADE_BEST:
			return direction_of_best(parse, metric);
		case SHADE_WORST:
			return -direction_of_best(parse, metric);
		case SHADE_FAST:
			return direction_of_fastest(parse, metric);
		case SHADE_SLOW:
			return -direction_of_fastest(parse, metric);
		default:
			return 0;
	}
}

/* Plain words such as "lowest" outweigh "best", which outweighs "top". */
static int
firmness(Shade shade)
{
	if (shade == SHADE_HIGH || shade == SHADE_LOW)
		return 3;
	return shade == SHADE_TOP || shade == SHADE_BOTTOM ? 1 : 2;
}

/* The direction that the words of one role give; 0 for none, or if they disagree. */
static int
stated_direction(Parse *parse, Role role, const Metric *metric, int *best_firmness)
{
	int direction = 0;

	foreach_span (span, parse)
	{
		Shade shade = span->keyword.shade;
		int own;

		if (span->role != role || shade == SHADE_NONE || shade == SHADE_IN_ORDER ||
			firmness(shade) < *best_firmness)
			continue;
		own = direction_of(parse, shade, metric);
		if (firmness(shade) == *best_firmness && direction != 0 && own != direction)
			return 0;
		*best_firmness = firmness(shade);
		direction = own;
	}
	return direction;
}

static bool
is_count_of_rows(const Span *span)
{
	return span_is(span, ROLE(NUMBER)) && !span->is_placed && !span->is_percent &&
		   span->number >= 1 && span->number <= MAX_LIMIT && span->number == floor(span->number);
}

static Span *
find_limit(const Parse *parse)
{
	foreach_span (span, parse)
	{
		const Span *next = span_after_in_clause(
			parse, span, ROLE(VALUE) | ROLE(TERM) | ROLE(CALENDAR) | ROLE(GLOSS));

		if (is_count_of_rows(span) &&
			!span_says(parse, span_before(parse, span, 0), "most|fewest|least") &&
			(span_is(span_before(parse, span, 0), ROLE(EXTREME)) || span_is(next, ROLE(EXTREME)) ||
			 (next != NULL && next->grouping != NULL)))
			return span;
	}
	return NULL;
}

static bool
is_partition(const Grouping *grouping)
{
	return grouping->introduced_by == ROLE_BY || grouping->introduced_by == ROLE_PER ||
		   grouping->introduced_by == ROLE_EACH || grouping->introduced_by == ROLE_ACROSS;
}

/*
 * The grouping whose rows compete. NULL if a winner is wanted within each of some groups, or if
 * "the highest X per Y" asks for each Y's greatest row.
 */
static Grouping *
find_ranked(const Parse *parse, const Span *extreme, bool has_limit)
{
	Grouping *first = linitial(parse->groupings);

	if (list_length(parse->groupings) == 1)
	{
		if (first->span->keyword.shade == SHADE_ADVERB && parse->metrics != NIL &&
			!metric_is_additive(linitial(parse->metrics)) &&
			span_after(parse, extreme, 0) == first->span)
			return NULL;
		return !is_partition(first) || has_limit ||
					   (extreme > first->span &&
						!span_is(span_after(parse, extreme, ROLE(QUANTITY)), ROLE(METRIC)))
				   ? first
				   : NULL;
	}
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (is_partition(grouping) || grouping->span->keyword.shade == SHADE_ADVERB ||
			!span_is(grouping->span, ROLE(FIELD) | ROLE(GRAIN) | ROLE(DATE_PART)))
			return NULL;
	}
	return first;
}

static bool
wants_several(const Parse *parse, const Grouping *ranked)
{
	const Span *last = ((Grouping *) llast(parse->groupings))->span;
	const Token *first = &parse->question->sentence->tokens[ranked->span->first];

	if (span_says(parse, span_after(parse, last, 0), "pairs|combinations|combos"))
		return true;
	return span_is(ranked->span, ROLE(FIELD) | ROLE(GRAIN) | ROLE(DATE_PART)) &&
		   (span_head(parse, ranked->span)->is_plural ||
			(first->is_plural && ranked->span->role == ROLE_DATE_PART)) &&
		   !span_says(parse, grammar_introducer(parse, ranked->span), "which of|which one") &&
		   !span_is(span_before(parse, ranked->span, ROLE(ARTICLE) | ROLE(NUMBER)),
					ROLE(OF) | ROLE(ALL) | ROLE(PREPOSITION));
}

/* NULL for a ranking by a change that is not plainly in percent, or not plainly upward. */
static const char *
ranking_column(const Parse *parse, const Metric *metric)
{
	const Span *change = span_find(parse, ROLE(CHANGE));

	if (change == NULL)
		return doc_is(parse->share, DOC_OBJECT) && span_find(parse, ROLE(EXTREME)) != NULL
				   ? psprintf("%s__share", metric->naming.name)
				   : metric->naming.name;
	if (span_says(parse, change, "growth|percent growth|percentage growth") ||
		(change->keyword.shade == SHADE_RELATIVE &&
		 span_find_shade(parse, ROLE_EXTREME, SHADE_FAST) != NULL))
		return psprintf("%s__growth", metric->naming.name);
	return NULL;
}

static void
place_all(Parse *parse, Role role)
{
	foreach_span (span, parse)
		span->is_placed = span->is_placed || span->role == role;
}

static bool
read_extreme(Parse *parse, const Span *extreme)
{
	Ranking *ranking = &parse->ranking;
	Span *limit = find_limit(parse);

	if (span_says(
			parse, extreme,
			"most common|most frequent|most frequently|most often|least common|least often") &&
		parse->metrics != NIL && metric_is_money(ranking_metric(parse)))
		return false;
	if (parse->groupings != NIL)
		ranking->ranked = find_ranked(parse, extreme, limit != NULL);
	if (ranking->ranked == NULL && (parse->groupings != NIL || !parse->is_follow_up))
		return false;
	if (limit != NULL)
	{
		ranking->limit = (int) limit->number;
		limit->is_placed = true;
	}
	else if (ranking->ranked == NULL || !wants_several(parse, ranking->ranked))
		ranking->limit = 1;
	place_all(parse, ROLE_EXTREME);
	return true;
}

/* Whoever asks for the fewest of something would count those with none. */
void
grammar_note_absent_groups(Parse *parse, const Metric *metric)
{
	const Metric *counted = linitial(metric_leaves(metric));

	if (metric_is_countable(counted) && (counted == metric || counted->filters != NIL))
		parse->caveats =
			caveats_add(parse->caveats, "reading", "Any that had none at all are not listed.");
}

/* "Limit 5", as in SQL */
static void
read_limit_clause(Parse *parse)
{
	foreach_span (span, parse)
	{
		Span *number = span_after(parse, span, 0);

		if (!span_says(parse, span, "limit") || !is_count_of_rows(number))
			continue;
		parse->ranking.limit = (int) number->number;
		parse->ranking.is_asked = span->is_placed = number->is_placed = true;
	}
}

/* "Countries by revenue" ranks them, though no word says so. */
static bool
is_ranked_by_metric(const Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_BY && !span->is_placed &&
			span_is(
				span_after(parse, span, ROLES_SLIGHT | ROLE(QUANTITY) | ROLE(PERIOD) | ROLE(VALUE)),
				ROLE(METRIC)))
			return parse->groupings != NIL;
	}
	return false;
}

/* With any other word of ranking, something stays unplaced. */
static void
read_latest_first(Parse *parse)
{
	const Grouping *series = parse_series(parse);

	if (series == NULL)
		return;
	parse->ranking = (Ranking){.direction = HIGHEST_FIRST, .column = linitial(series->names)};
	span_find_shade(parse, ROLE_SORT, SHADE_LATEST)->is_placed = true;
}

/* "Sorted by month" asks for the order that rows have anyway. */
static bool
sorts_by_groups(const Parse *parse, const Span *sort)
{
	const Span *key = span_after(parse, sort, ROLE(BY));

	if (span_after(parse, sort, ~ROLE(SORT)) != NULL)
		return false;
	return sort->keyword.shade == SHADE_IN_ORDER ||
		   (key != NULL && key->grouping != NULL &&
			span_says(parse, sort, "sort by|sorted by|in order"));
}

void
grammar_ranking(Parse *parse)
{
	Ranking *ranking = &parse->ranking;
	const Span *extreme = span_find(parse, ROLE(EXTREME));
	const Span *sort = span_find(parse, ROLE(SORT));
	const Metric *metric = ranking_metric(parse);
	int extreme_firmness = 0;
	int sort_firmness = 0;
	int sorted;

	if (extreme == NULL && sort == NULL && !is_ranked_by_metric(parse))
		return;
	if (extreme == NULL && sort != NULL && sorts_by_groups(parse, sort))
	{
		place_all(parse, ROLE_SORT);
		return;
	}
	if (span_find_shade(parse, ROLE_SORT, SHADE_LATEST) != NULL)
	{
		read_latest_first(parse);
		return;
	}
	ranking->direction = stated_direction(parse, ROLE_EXTREME, metric, &extreme_firmness);
	sorted = extreme_firmness == 3 && sort != NULL && firmness(sort->keyword.shade) < 3
				 ? 0
				 : stated_direction(parse, ROLE_SORT, metric, &sort_firmness);
	ranking->is_asked = extreme != NULL ||
						span_says(parse, sort, "rank|ranked|ranking|rankings|league|leaderboard");
	if (extreme != NULL && (ranking->direction == 0 ||
							(sorted != 0 && sorted != ranking->direction && extreme_firmness > 1) ||
							!read_extreme(parse, extreme)))
		return;
	if (sorted != 0 && ranking->direction != 0 && sorted != ranking->direction &&
		sort_firmness == 3)
		return;
	ranking->direction =
		sorted != 0 ? sorted : (ranking->direction != 0 ? ranking->direction : HIGHEST_FIRST);
	read_limit_clause(parse);
	ranking->column = metric == NULL ? NULL : ranking_column(parse, metric);
	if (metric != NULL && ranking->column == NULL)
		span_find(parse, ROLE(CHANGE))->is_placed = false;
	if (parse->groupings != NIL || parse->is_follow_up)
		place_all(parse, ROLE_SORT);
	if (ranking->direction == LOWEST_FIRST && ranking->is_asked && metric != NULL)
		grammar_note_absent_groups(parse, metric);
	if (ranking->is_asked && parse->timing.ranges == NIL && !parse->timing.is_all_time &&
		!parse->is_follow_up && span_find(parse, ROLE(PERIOD)) == NULL && metric != NULL)
		grammar_ask_period(parse, true);
}
