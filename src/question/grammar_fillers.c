/*
 * grammar_fillers.c
 *		Checking that the small words that mostly mean nothing do so here.
 */
#include "postgres.h"

#include "question/parse.h"

/* "Morning!" greets, but "morning visits" and "in the morning" narrow. */
static bool
is_no_interjection(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);
	const Span *next = span_after_in_clause(parse, span, 0);

	if (!span_has(span, ROLE_FILLER, SHADE_PREFIX))
		return false;
	if (span_is(next, ROLE(METRIC) | ROLE(FIELD) | ROLE(VALUE) | ROLE(GLOSS)) &&
		span_marks(parse, next) != (MARK_SPACE | MARK_DASH))
	{
		if (span_says(parse, span, "used"))
			return !span_is(before, ROLE(FIELD) | ROLE(METRIC) | ROLE(RELATIVE) | ROLE(FILLER) |
										ROLE(PERIOD));
		return !span_says(parse, span, "quick|ok|okay|level|later") ||
			   span_is(before, ROLE(QUANTITY));
	}
	return span_says(parse, span, "morning|afternoon|evening") && before != NULL;
}

/* "How many flagged payments", "earned premium": as an adjective, no verb is light. */
static bool
qualifies_the_metric(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);
	const Span *next = span_after_in_clause(parse, span, 0);

	if (!span_is(next, ROLE(METRIC)) || span->end > span->first + 1 ||
		span_head(parse, next)->is_verb || (span_marks(parse, next) & ~MARK_DASH) != MARK_SPACE)
		return false;
	if (span->role == ROLE_VERB)
		return english_is_verb_form(span_head(parse, span)->word) &&
			   !gloss_has(parse, next->mention->metric, span_head(parse, span)) &&
			   !span_says(parse, span, "generated|received") &&
			   (before == NULL || span_is(before, ROLE(QUANTITY) | ROLE(OF) | ROLE(ARTICLE) |
													  ROLE(BY) | ROLE(EXTREME)));
	return span->role == ROLE_FILLER && span_is(before, ROLE(QUANTITY)) &&
		   !span_says(parse, span, "actual|exact|exactly|roughly|approximately|recorded|logged");
}

/* "Were flagged" and "stayed" say something of their own, unless a value or a bound follows. */
static bool
lacks_its_complement(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, ROLE(FILLER));
	const Span *next = span_after_in_clause(parse, span, ROLES_SLIGHT | ROLE(PREPOSITION));

	return span->role == ROLE_VERB &&
		   span_says(parse, span,
					 "flagged|marked|stayed|remained|remain|kept|maintained|managed") &&
		   (span_is(before, ROLE(METRIC) | ROLE(RELATIVE)) ||
			span_says(parse, before, "is|are|was|were|been")) &&
		   (next == NULL || span_is(next, ROLE(PERIOD) | ROLE(GRAIN) | ROLE(EACH) | ROLE(PER))) &&
		   !gloss_is_of_time(parse, span_head(parse, span));
}

/* In "not A, whether B or C", the negation does not reach B and C. */
static bool
offers_either(const Parse *parse, const Span *span)
{
	return span->role == ROLE_FILLER && span_says(parse, span, "whether") &&
		   span_before(parse, span, ~ROLE(NOT)) != NULL &&
		   span_after(parse, span, ~ROLE(OR)) != NULL;
}

/* Before a value, "out" is what is left of some negation. */
static bool
is_stray_particle(const Parse *parse, const Span *span)
{
	return span->role == ROLE_FILLER && span->end == span->first + 1 &&
		   span_says(parse, span, "out") &&
		   span_is(span_before_in_clause(parse, span, 0),
				   ROLE(METRIC) | ROLE(GLOSS) | ROLE(DIRECTION)) &&
		   span_is(span_after_in_clause(parse, span, ROLE(ARTICLE)), ROLE(VALUE) | ROLE(TERM));
}

/* With no "from" and "to" to choose between, "leaving" is a verb like any other. */
static bool
has_nowhere_to_go(const Parse *parse, const Span *span)
{
	return span->role == ROLE_DIRECTION && parse->metrics != NIL &&
		   span_says(parse, span, "leaving|departing") && !reach_has_direction(parse, SHADE_FROM) &&
		   span_find_shade(parse, ROLE_NOT, SHADE_POSTFIX) == NULL &&
		   !gloss_is_of_time(parse, &parse->question->sentence->tokens[span->first]);
}

/* "Still" is harmless only before the status that it tells of. */
static bool
asks_what_is_left(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLES_LINKING | ROLE(FIELD));

	if (span->role != ROLE_FILLER || parse->clock.looks_forward || parse_has_levels_only(parse))
		return false;
	if (span_says(parse, span, "again"))
		return span_is(span_before_in_clause(parse, span, 0), ROLE(METRIC) | ROLE(GLOSS)) &&
			   span_head(parse, span - 1)->is_verb;
	return span_says(parse, span, "still") && (next == NULL || next->condition == NULL) &&
		   !span_says(parse, span + (next != NULL), "need|want|waiting");
}

/* "How much is a booking worth", "rooms sold a night" */
static bool
asks_for_one_of_many(const Parse *parse, const Span *span)
{
	const Span *noun = span_after_in_clause(parse, span, 0);
	const Metric *metric = parse->metrics == NIL ? NULL : linitial(parse->metrics);
	const Token *tokens = parse->question->sentence->tokens;

	if (span->role != ROLE_ARTICLE || !span_says(parse, span, "a|an") || metric == NULL ||
		!span_is(noun, ROLE(FIELD) | ROLE(GLOSS) | ROLE(METRIC)) || noun->grouping != NULL ||
		noun->condition != NULL || !metric_is_additive(metric) || metric_is_count(metric) ||
		span_says(parse, span_before(parse, span, 0), "with|had|have|has|without"))
		return false;
	if (noun->role == ROLE_METRIC)
		return !span_head(parse, noun)->is_plural &&
			   span_says(parse, span_find(parse, ROLE(QUANTITY)), "how much") &&
			   span_says(parse, span_before(parse, span, 0), "is|was|does|did");
	return !span_is(span_after_in_clause(parse, noun, 0), ROLE(VALUE)) &&
		   !tokens[noun->first].is_verb;
}

static bool
has_rate(const Parse *parse, const Metric *count)
{
	foreach_ptr (Metric, other, access_metrics(parse->asker))
	{
		if (metric_is_percent(other) && other->inputs != NIL &&
			((MetricInput *) linitial(other->inputs))->metric == count)
			return true;
	}
	return false;
}

/* "How big are orders" and "the longest visits" are about each, and not about how many. */
static bool
asks_for_size(const Parse *parse, const Span *span)
{
	const Span *noun = span_after_in_clause(parse, span, ROLE(VALUE) | ROLE(TERM));
	const Metric *metric = list_length(parse->metrics) == 1 ? linitial(parse->metrics) : NULL;

	if (metric == NULL || !metric_is_count(metric) || metric_is_balance(metric))
		return false;
	if (span->role == ROLE_EXTREME && span_says(parse, span, "fastest|quickest|slowest"))
		return span->end == span->first + 1 && parse->timing.compare == NULL &&
			   parse_series(parse) == NULL && span_before(parse, span, ~ROLE(METRIC)) != NULL;
	if (span->role == ROLE_EXTREME)
		return span_says(parse, span,
						 "biggest|largest|longest|heaviest|smallest|shortest|lightest") &&
			   span_is(noun, ROLE(METRIC)) && span_head(parse, noun)->is_plural;
	return span_says(parse, span, "how big|how large") ||
		   (span_says(parse, span, "how often") && has_rate(parse, metric));
}

/* "How is it looking for December" does not mean last December. */
static bool
looks_ahead(const Parse *parse, const Span *span)
{
	const char *cues =
		"looking for|looking like|going to|are coming|are scheduled|have we got|are still";
	const Span *period =
		span->index > 1 && span_says(parse, span, cues) ? span_find(parse, ROLE(PERIOD)) : NULL;

	return period != NULL && period->period->shape == SHAPE_POINT &&
		   period->period->from.kind == POINT_NAMED && !period->period->from.has_year &&
		   parse->timing.ranges != NIL && span_after(parse, period, ~ROLE(PERIOD)) == NULL &&
		   ranges_span(parse->timing.ranges).end <
			   calendar_add(parse->clock.today, -6, GRAIN_MONTH) &&
		   !span_is(span_after(parse, span, ROLE(ARTICLE)), ROLE(VALUE));
}

void
grammar_fillers(Parse *parse)
{
	static const char may_narrow[] =
		"may narrow the question, and nothing in the layer matches it.";
	static const Objection objections[] = {
		{is_no_interjection, may_narrow},
		{qualifies_the_metric, may_narrow},
		{lacks_its_complement, may_narrow},
		{offers_either,
		 "follows a negation, which leaves the filter unclear. List the values that you want."},
		{is_stray_particle, may_narrow},
		{has_nowhere_to_go, may_narrow},
		{asks_what_is_left, "asks what became of them, which the metric does not tell."},
		{asks_for_one_of_many, "asks for an average, and the metric is a total."},
		{asks_for_size, "asks for a size or a rate, and the metric is a count."},
		{looks_ahead, "may look ahead. Give the year."},
		{0}};

	parse_object(parse, objections);
}
