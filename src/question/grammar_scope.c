/*
 * grammar_scope.c
 *		Checking that the parts of a reading bear on each other as they do in a request.
 *
 * A request's filters narrow all of its metrics, row by row, and its ranking is one list. A
 * question can use the same words for more than that. Each test here finds such a word, which then
 * loses its place.
 */
#include "postgres.h"

#include "question/parse.h"

#define ROLES_JOINING (ROLE(AND) | ROLE(VERSUS))

static const Span *
end_of(const Parse *parse)
{
	return parse->spans + parse->span_count;
}

static bool
has_condition_in(const Span *first, const Span *end, const Condition *wanted)
{
	for (const Span *span = first; span < end; span++)
	{
		if (span->condition == wanted)
			return true;
	}
	return false;
}

static bool
says_total(const Span *span)
{
	return span_is(span, ROLE(COMBINED) | ROLE(EVERYWHERE)) ||
		   span_has(span, ROLE_QUANTITY, SHADE_TOTAL);
}

/* "To and from", "with and without" */
static bool
joins_prepositions(const Parse *parse, const Span *span)
{
	const RoleSet governing =
		ROLE(PREPOSITION) | ROLE(DIRECTION) | ROLE(WITH) | ROLE(NOT) | ROLE(INCLUDING);

	return span_is(span, ROLES_JOINING | ROLE(OR)) &&
		   span_is(span_before_in_clause(parse, span, 0), governing) &&
		   span_is(span_after_in_clause(parse, span, 0), governing);
}

/* "Total orders and cancelled orders": a metric said twice, with a filter beside one of the two. */
static bool
joins_whole_and_part(const Parse *parse, const Span *span)
{
	const Span *left = span_before(parse, span, ~ROLE(METRIC));
	const Span *right = span_after(parse, span, ~ROLE(METRIC));
	bool is_repeated = left != NULL && right != NULL && left->mention != right->mention &&
					   left->mention->metric == right->mention->metric;

	if (!span_is(span, ROLES_JOINING) && !span_says(parse, span, "out of"))
		return false;
	foreach_ptr (Condition, condition, is_repeated ? parse->conditions : NIL)
	{
		if (condition->members == 1 && parse->groupings == NIL &&
			has_condition_in(parse->spans, span, condition) !=
				has_condition_in(span, end_of(parse), condition))
			return true;
	}
	return false;
}

/* "... overall and for A", "A's orders and total revenue" */
static bool
sets_total_apart(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, 0);
	const Span *after = span_after(parse, span, ROLES_LINKING);

	if (!span_is(span, ROLES_JOINING) || before == NULL || after == NULL)
		return false;
	if (says_total(before))
		return after->condition != NULL && !has_condition_in(parse->spans, span, after->condition);
	return says_total(after) && before->role == ROLE_METRIC && before->index > 0 &&
		   before[-1].condition != NULL && !(span_marks(parse, before) & MARKS_BREAK) &&
		   span_is(span_after(parse, after, 0), ROLE(METRIC));
}

static bool
has_new_condition(const Parse *parse, const Span *span)
{
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->first > span)
			return true;
	}
	return false;
}

static bool
follows_question_mark(const Parse *parse, const Span *span)
{
	const Sentence *sentence = parse->question->sentence;
	int gap = span_head(parse, span - 1)->end;
	int length = sentence->tokens[span->first].start - gap;

	return length > 0 && memchr(sentence->text + gap, '?', length) != NULL;
}

/* "... and how many were cancelled", "... and which country led", "...? Were any from A?" */
static bool
starts_second_question(const Parse *parse, const Span *span)
{
	const Span *asked = span_after(parse, span, ROLE(NUMBER));
	bool is_joined = span_is(span_before(parse, span, ROLE(FILLER) | ROLE(OF)), ROLE(AND));

	if (span_before(parse, span, ~ROLE(METRIC)) == NULL)
		return false;
	if (span->role == ROLE_WHICH && is_joined)
		return asked != NULL && asked->grouping != NULL && list_length(parse->groupings) == 1 &&
			   parse->ranking.limit > 0;
	if (!has_new_condition(parse, span))
		return false;
	if (follows_question_mark(parse, span))
		return span_says(parse, span, "and|were|was|how many|how much|what about");
	return span_says(parse, span, "of which") ||
		   (span_says(parse, span, "how many|how much") &&
			(is_joined || span_before(parse, span, ~ROLE(QUANTITY)) != NULL));
}

/* "Revenue for A and orders for B": the second noun is a metric, though this reading has it not. */
static bool
drops_a_metric(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, ROLES_SLIGHT | ROLE(QUANTITY));
	const Span *after = span_after(parse, span, ROLES_JOINING);

	if (span->role == ROLE_GLOSS && span_is(after, ROLE(METRIC)) &&
		span_before(parse, span, ~ROLE(METRIC)) == NULL &&
		(after != span + 1 || (span_marks(parse, after) & MARK_COMMA)))
		return !span_is(before, ROLE(FIELD) | ROLE(VERB) | ROLE(RELATIVE));
	if (!span_is(span, ROLE(FIELD) | ROLE(GLOSS)) || span->grouping != NULL ||
		!span_is(before, ROLES_JOINING) || span_before(parse, span, ~ROLE(METRIC)) == NULL)
		return false;
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (mention->cost == 0 && mention->tokens == tokens_between(span->first, span->end) &&
			span_head(parse, span)->is_plural)
			return true;
	}
	return false;
}

/* The value that "including" tells of, if it made no filter. */
static const Span *
included_value(const Parse *parse, const Span *span)
{
	const Span *value = span->keyword.shade == SHADE_POSTFIX
							? span_before_in_clause(parse, span, ~ROLE(VALUE))
							: span_after_in_clause(parse, span, ~ROLE(VALUE));

	return span->role == ROLE_INCLUDING && value != NULL && value->condition == NULL ? value : NULL;
}

/* "A including B" widens A. Only a status is safely apart from another dimension's filter. */
static bool
widens_a_filter(const Parse *parse, const Span *span)
{
	const Span *value = included_value(parse, span);

	foreach_ptr (Condition, condition, value == NULL ? NIL : parse->conditions)
	{
		const Dimension *dimension = ((Sense *) linitial(value->senses))->dimension;

		if (!span_head(parse, value)->is_verb || dimension == NULL ||
			string_equal(llast(string_split(condition->name, "__")), dimension->naming.name))
			return true;
	}
	return false;
}

static bool
counts_distinct(const Parse *parse)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (metric->kind == METRIC_SIMPLE && metric->measure.aggregation == AGG_OF_COUNT_DISTINCT &&
			!metric_is_balance(metric))
			return true;
	}
	return false;
}

/* "Buyers who never" or "only" did something is about all of each one's rows, not about some row.
 */
static bool
tells_of_all_rows(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);

	if (!counts_distinct(parse))
		return false;
	if (span->role == ROLE_ONLY)
		return parse->conditions != NIL &&
			   (span_marks(parse, span) == MARK_DASH ||
				span_is(before,
						ROLE(METRIC) | ROLE(GLOSS) | ROLE(VERB) | ROLE(WITH) | ROLE(RELATIVE)));
	if (span->role == ROLE_NOT)
		return span_says(parse, span, "never|no|without|but not") ||
			   span_says(parse, before, "did|do|does|have|has|had|but");
	return span->role == ROLE_FILLER && span_says(parse, span, "again|still") &&
		   !parse->is_follow_up;
}

/* "Which orders were ..." wants them named, not counted. */
static bool
asks_for_the_rows(const Parse *parse, const Span *span)
{
	const Span *noun = span_after_in_clause(
		parse, span, ROLE(ARTICLE) | ROLE(ALL) | ROLE(VALUE) | ROLE(TERM) | ROLE(OF));

	if (!span_is(span, ROLE(WHICH) | ROLE(LIST)) || parse->groupings != NIL || parse->is_follow_up)
		return false;
	if (span_says(parse, span, "what did"))
		return (noun = span_find(parse, ROLE(METRIC))) != NULL && span_head(parse, noun)->is_verb &&
			   metric_is_count(noun->mention->metric) && noun->end == noun->first + 1 &&
			   span_find(parse, ROLE(QUANTITY)) == NULL;
	return span_is(noun, ROLE(METRIC)) && metric_is_count(noun->mention->metric) &&
		   !span_head(parse, span)->is_possessive && !span_says(parse, span, "whats") &&
		   list_length(parse->metrics) == 1;
}

/* Whether the question leaves a grouping only one row. */
static bool
is_pinned(const Parse *parse, const Grouping *grouping)
{
	TimeRange range = ranges_span(parse->timing.ranges);

	if (grouping->grain != GRAIN_NONE)
		return parse->timing.ranges != NIL && range.start != DT_NOBEGIN &&
			   range.end <= calendar_add(range.start, 1, grouping->grain);
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->members == 1 && list_length(condition->values) == 1 &&
			!condition->is_negated && strings_contain(grouping->names, condition->name))
			return true;
	}
	return false;
}

/* "Was June our best month?" would rank June alone, and "A's market share" divide A by A. */
static bool
has_no_rivals(const Parse *parse, const Span *span)
{
	return list_length(parse->groupings) == 1 && is_pinned(parse, linitial(parse->groupings)) &&
		   (span_is(span, ROLE(EXTREME) | ROLE(SORT)) ||
			(span->role == ROLE_SHARE && doc_is_true(parse->share)));
}

/* "The total of the top 5" is one number, and "the top one in each of A and B" several. */
static bool
reshapes_ranking(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(OF) | ROLE(ARTICLE));

	if (parse->ranking.limit == 0)
		return false;
	if (span_is(span, ROLE(EACH)))
		return next != NULL && next->grouping == NULL && span_is(next, ROLE(VALUE) | ROLE(PERIOD));
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->members > 1)
			return false;
	}
	if (parse->ranking.limit == 1 || span_says(parse, span, "overall"))
		return false;
	return span->role == ROLE_COMBINED ||
		   (says_total(span) && span_is(span_after(parse, span, ~ROLE(EXTREME)), ROLE(EXTREME)) &&
			span_is(span_before(parse, span_find(parse, ROLE(EXTREME)), ROLE(ARTICLE)),
					ROLE(OF) | ROLE(DIRECTION)));
}

/* "By A and by B separately" is two answers, and an average "across" As is one number. */
static bool
reshapes_groups(const Parse *parse, const Span *span)
{
	if (span->role == ROLE_ACROSS)
		return span_find_shade(parse, ROLE_QUANTITY, SHADE_AVERAGE) != NULL &&
			   parse->groupings != NIL &&
			   ((Grouping *) linitial(parse->groupings))->introduced_by == ROLE_ACROSS;
	if (span->role == ROLE_COMBINED && span_says(parse, span, "as one|one|single|as a single"))
		return parse->groupings != NIL &&
			   ((Grouping *) linitial(parse->groupings))->introduced_by == ROLE_EACH &&
			   span_says(parse,
						 grammar_introducer(parse, ((Grouping *) linitial(parse->groupings))->span),
						 "by every|every|for every");
	if (!span_says(parse, span, "separately") || list_length(parse->groupings) < 2)
		return false;
	foreach_ptr (Grouping, grouping, parse->groupings)
	{
		if (grouping->introduced_by != ROLE_BY)
			return false;
	}
	return true;
}

/* One noun that qualifies another is no second grouping, nor is a noun in an afterthought. */
static bool
groups_by_accident(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, 0);

	if (span->grouping == NULL || span->grouping->span != span ||
		span->grouping == linitial(parse->groupings) || !span_is(span, ROLE(FIELD) | ROLE(GRAIN)) ||
		span->keyword.shade == SHADE_ADVERB)
		return false;
	if (span->role == ROLE_FIELD && span_is(before, ROLE(FIELD)) && before->grouping != NULL)
		return span_marks(parse, span) == MARK_SPACE;
	return span->role == ROLE_GRAIN && span->grouping->introduced_by == ROLE_UNKNOWN &&
		   !span_head(parse, span)->is_plural;
}

/* Only the failures have a reason, so among the rows with one a failure rate is always 100%. */
static bool
narrows_rate_to_its_cases(const Parse *parse, const Span *span)
{
	const Route *route = span->condition != NULL  ? span->condition->route
						 : span->grouping != NULL ? span->grouping->route
												  : NULL;

	return route != NULL && route->dimension != NULL && route->hops == NIL &&
		   strstr(route->dimension->naming.name, "reason") != NULL && parse->metrics != NIL &&
		   metric_is_percent(linitial(parse->metrics)) && list_length(parse->models) == 1 &&
		   (span->condition == NULL || !span->condition->is_negated);
}

/* A branch that has an ATM does not make its transactions "ATM" ones. */
static bool
borrows_a_feature(const Parse *parse, const Span *span)
{
	const Route *route =
		span->role == ROLE_VALUE && span->condition != NULL ? span->condition->route : NULL;

	return route != NULL && route->dimension != NULL && route->hops != NIL &&
		   strncmp(route->dimension->naming.name, "has_", 4) == 0 &&
		   !span_says(parse, span_before(parse, span, ROLE(ARTICLE)),
					  "with|without|has|have|had|no");
}

/* "Top 3 procedures by clinic" ranks no clinics, and "most A and most B" has two winners. */
static bool
ranks_something_else(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(NUMBER));
	const Grouping *ranked = parse->ranking.ranked;

	if (span->role != ROLE_EXTREME || ranked == NULL || next == NULL)
		return false;
	if (next->role != ROLE_METRIC)
		return next->grouping != NULL && span_says(parse, span, "highest|lowest|maximum|minimum") &&
			   next->grouping->route != NULL && route_is_numeric(next->grouping->route);
	if (next != span + 1)
		return ranked->introduced_by == ROLE_BY && metric_is_count(next->mention->metric);
	return parse->ranking.column != NULL && list_length(parse->metrics) > 1 &&
		   strncmp(parse->ranking.column, next->mention->metric->naming.name,
				   strlen(next->mention->metric->naming.name)) != 0;
}

/* "How many euros more did A make than B" */
static bool
subtracts_rows(const Parse *parse, const Span *span)
{
	return span_has(span, ROLE_CHANGE, SHADE_OPEN) && parse->timing.compare == NULL &&
		   span_says(parse, span_before_in_clause(parse, span, ROLE(UNIT) | ROLE(METRIC)),
					 "how many|how much");
}

/* "A and B combined" is their sum. */
static bool
adds_metrics(const Parse *parse, const Span *span)
{
	return span->role == ROLE_COMBINED && list_length(parse->metrics) > 1 &&
		   span_says(parse, span, "combined|added together|added up|summed") &&
		   span_is(span_before_in_clause(parse, span, 0), ROLE(METRIC));
}

/* "June by year" is each year's June, and "rolling 12 month" a sum at each month. */
static bool
recurs_in_series(const Parse *parse, const Span *span)
{
	const Grouping *series = parse_series(parse);
	const Point *point = span->role == ROLE_PERIOD ? &span->period->from : NULL;

	if (point == NULL || series == NULL)
		return false;
	if (span_says(parse, span, "rolling|trailing"))
		return !span_head(parse, span)->is_plural;
	return point->kind == POINT_NAMED && !point->has_year && series->grain == GRAIN_YEAR &&
		   is_pinned(parse, series);
}

/* "Countries where revenue fell" wants only those. */
static bool
selects_by_change(const Parse *parse, const Span *span)
{
	const Span *chooser = span_before(parse, span, ~(ROLE(WHICH) | ROLE(RELATIVE)));
	const Span *things = span_is(chooser, ROLE(WHICH)) ? span_after(parse, chooser, ROLE(ARTICLE))
													   : span_before(parse, chooser, 0);

	return span->role == ROLE_CHANGE && things != NULL && things->grouping != NULL &&
		   !parse->ranking.is_asked && span_before(parse, span, ~ROLE(AND)) < chooser;
}

void
grammar_scope(Parse *parse)
{
	static const char two_questions[] = "joins two questions. Ask them one at a time.";
	static const Objection objections[] = {
		{joins_prepositions, two_questions},
		{joins_whole_and_part, two_questions},
		{sets_total_apart, two_questions},
		{starts_second_question, "starts a second question. Ask them one at a time."},
		{drops_a_metric, "may be a second metric, with its own filters. Ask for each in turn."},
		{widens_a_filter, "may widen a filter. List every value that you want."},
		{tells_of_all_rows, "is about all that each of them did, which no metric tells."},
		{asks_for_the_rows, "asks for single records. Ask how many, or for a breakdown."},
		{has_no_rivals,
		 "has only one row to compare. Leave out the value or period that fixes it."},
		{reshapes_ranking, "needs more than one ranked list. Ask for the list alone."},
		{reshapes_groups, "needs more than one breakdown can give. Ask for one, with \"by\"."},
		{groups_by_accident, "may or may not be a grouping. If it is, put \"by\" before it."},
		{narrows_rate_to_its_cases, "would narrow both parts of the rate. Ask for the count."},
		{borrows_a_feature,
		 "is known only as something that another table's rows have. Say \"with\"."},
		{ranks_something_else, "does not rank the rows by one metric. Say \"top 3 A by B\"."},
		{subtracts_rows, "asks for the difference of two rows. Ask for them side by side."},
		{adds_metrics, "adds two metrics, and the layer has none for their sum."},
		{recurs_in_series, "would have to recur in each row. Ask for a plain series."},
		{selects_by_change, "picks rows by their change. Ask for the change in all of them."},
		{0}};

	/* Readings are compared without these, or one that muddles the words would escape them. */
	if (parse->is_thorough)
		parse_object(parse, objections);
}
