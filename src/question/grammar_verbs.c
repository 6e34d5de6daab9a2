/*
 * grammar_verbs.c
 *		Checking that a question's verbs tell of what its metrics count, and on the day that they
 *		count it.
 *
 * Most verbs say nothing that the metric does not. Each test here finds one that does, which then
 * loses its place.
 */
#include "postgres.h"

#include "question/parse.h"

/* Whether a verb tells of something coming or going. */
static bool
tells_of_flow(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);
	const Token *verb = span_head(parse, span);

	if (span->role == ROLE_FOLLOW_UP)
		return span_says(parse, span, "add") &&
			   span_before_in_clause(parse, span, ROLE(FILLER) | ROLE(AND)) != NULL;
	if (span->role == ROLE_METRIC)
		return span->end == span->first + 1 && verb->is_verb && !english_is_verb_form(verb->word) &&
			   !span_is(before, ROLE(VALUE)) &&
			   span_says(parse, span_find(parse, ROLE(QUANTITY)), "how much did");
	if (span->role == ROLE_GLOSS)
		return verb->is_verb && span_is(before, ROLE(METRIC)) &&
			   span_says(parse, span_after(parse, span, 0), "in|during|last|this");
	return span_has(span, ROLE_VERB, SHADE_ADDS) ||
		   (span_is(span, ROLE(VERB) | ROLE(FILLER)) && before != NULL &&
			!span_says(parse, before, "i|to|you|please") &&
			!span_says(parse, span, "make up|made up|making up|come to|came to") &&
			span_says(parse, span,
					  "get|make|made|take|took|coming|going out|went out|reach|reached|cost us"));
}

/* "ARR added" is a change in the balance, and not the balance. */
static bool
changes_a_level(const Parse *parse, const Span *span)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (metric_is_balance(metric)
				? tells_of_flow(parse, span)
				: strstr(metric->naming.name, "active") != NULL &&
					  span_says(parse, span, "gain|gained|acquire|acquired|add") &&
					  tells_of_flow(parse, span))
			return true;
	}
	return false;
}

/* Not all the accounts that were ever "opened" are ones that we "have". */
static bool
asks_what_is_held(const Parse *parse, const Span *span)
{
	const Metric *metric = list_length(parse->metrics) == 1 ? linitial(parse->metrics) : NULL;
	const char *last;

	if (span->role != ROLE_VERB || !span_says(parse, span, "have|hold"))
		return false;
	last = metric == NULL ? "" : llast(string_split(metric->naming.name, "_"));
	return english_is_verb_form(last) && parse->timing.ranges == NIL &&
		   !parse->timing.is_all_time && !parse_has_levels_only(parse) &&
		   span_says(parse, span_before(parse, span, ~ROLE(VERB)), "do|does") &&
		   !parse->is_follow_up && !span_says(parse, span_before(parse, span, 0), "you");
}

/* What is earned "on" lending is not the amount lent. */
static bool
asks_for_earnings(const Parse *parse, const Span *span)
{
	const Span *link = span_after_in_clause(parse, span, 0);
	const Span *source = span_after_in_clause(parse, link, ROLE(ARTICLE) | ROLE(VALUE));

	return span->role == ROLE_VERB && span_says(parse, span, "earn|earned|make|made") &&
		   span_says(parse, link, "on|from") && span_is(source, ROLE(METRIC)) &&
		   span_before(parse, span, ~ROLE(METRIC)) == NULL &&
		   metric_polarity(source->mention->metric) <= 0;
}

/* "Actually" and "hit" ask what happened, which a budget or a schedule does not tell. */
static bool
realises_a_plan(const Parse *parse, const Span *span)
{
	const char *words = "actual|actually|really|ran|went out|go out|took place|take place|happen|"
						"happened|hit|reach|reached|achieve|achieved|use|used";

	if (list_length(parse->metrics) != 1 || !metric_is_planned(linitial(parse->metrics)))
		return false;
	if (span_says(parse, span, "use|used") && metric_is_count(linitial(parse->metrics)))
		return false;
	if (span_says(parse, span, "on") && span_is(span_after(parse, span, 0), ROLE(METRIC)))
		return span_says(parse, span + 1, "budget|target|plan");
	return span_is(span, ROLE(FILLER) | ROLE(VERB)) && span_says(parse, span, words) &&
		   !span_is(span_before(parse, span, 0), span_says(parse, span, "ran") ? ROLE(VALUE) : 0) &&
		   (span_says(parse, span, "actual") ||
			span_before_in_clause(parse, span, ROLE(FILLER)) != NULL);
}

/* What is due is known ahead, but a verb in the past asks what became of it. */
static bool
looks_back_on_what_is_due(const Parse *parse, const Span *span)
{
	if (!parse->clock.looks_forward)
		return false;
	if (span->role == ROLE_METRIC)
		return span_head(parse, span)->is_verb && span->mention->cost > 0 &&
			   span_says(parse, span_before(parse, span, ROLE(FILLER)), "did");
	return span_says(parse, span, "had") && span->role == ROLE_VERB &&
		   (parse->timing.ranges == NIL ||
			ranges_span(parse->timing.ranges).end > parse->clock.today);
}

static bool
is_predicate(const Parse *parse, const Span *span)
{
	return span_head(parse, span)->is_verb && span_before(parse, span, ~ROLE(METRIC)) != NULL &&
		   !span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC) | ROLE(FIELD)) &&
		   !span_is(
			   span_before_in_clause(parse, span, ROLES_LINKING & ~ROLE(VERB) & ~ROLE(RELATIVE)),
			   ROLE(NOT) | ROLE(ONLY) | ROLE(INCLUDING));
}

static bool
names_its_dimension(const Parse *parse, const Span *span)
{
	foreach_span (field, parse)
	{
		foreach_ptr (Sense, sense, field->role == ROLE_FIELD ? field->senses : NIL)
		{
			if (sense->dimension != NULL && sense->dimension == span->condition->route->dimension)
				return true;
		}
	}
	return false;
}

/* In "of May's claims, how many were paid" the period is not said of the verb. */
static bool
is_dated_earlier(const Parse *parse, const Span *verb)
{
	return span_after(parse, verb, ~(ROLE(PERIOD) | ROLE(GRAIN))) == NULL &&
		   span_is(span_before(parse, verb, ~ROLE(PERIOD)), ROLE(PERIOD)) &&
		   span_find(parse, ROLE(PERIOD))->index > 1;
}

/* "Delivered in May", where the rows have a day of delivery and are counted on another. */
static bool
dates_another_event(const Parse *parse, const Span *span)
{
	const Token *verb = span_head(parse, span);

	if (!span_is(span, ROLE(VALUE) | ROLE(GLOSS) | ROLE(VERB) | ROLE(DIRECTION)) ||
		!is_predicate(parse, span) ||
		(parse->timing.ranges == NIL && parse_series(parse) == NULL) ||
		gloss_is_of_time(parse, verb))
		return false;
	if (span->role != ROLE_VALUE
			? !span_is(span_after_in_clause(parse, span, ROLES_LINKING), ROLE(PERIOD))
			: span->condition == NULL || span->condition->route == NULL ||
				  names_its_dimension(parse, span) || is_dated_earlier(parse, span))
		return false;
	foreach_ptr (Model, model, parse->models)
	{
		foreach_ptr (Dimension, dimension, model->dimensions)
		{
			if (dimension->grain != GRAIN_NONE && gloss_is_in_name(dimension, verb))
				return true;
		}
	}
	return false;
}

/* All that were "shipped" include those that have a later status by now. */
static bool
names_a_passing_stage(const Parse *parse, const Span *span)
{
	const Token *verb = span_head(parse, span);
	const Span *before = span_before_in_clause(parse, span, 0);

	return span->role == ROLE_VALUE && span->condition != NULL && span->condition->route != NULL &&
		   verb->is_verb && english_is(verb->stem, WORDS_PASSING) &&
		   span_before(parse, span, ~ROLE(METRIC)) != NULL &&
		   !span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC) | ROLE(FIELD)) &&
		   !names_its_dimension(parse, span) &&
		   !span_says(parse, before, "still|currently|now|marked|flagged|in|only|excluding|except");
}

/* "Visits were booked", "trains arrived": another count of these rows is about that. */
static bool
belongs_to_another_count(const Parse *parse, const Span *span)
{
	const Token *verb = span_head(parse, span);
	const Metric *own = parse->metrics == NIL ? NULL : linitial(parse->metrics);

	if (span->role != ROLE_GLOSS || !verb->is_verb || english_is_gerund(verb->word) ||
		own == NULL || list_length(parse->metrics) > 1 || !metric_is_count(own) ||
		gloss_has(parse, own, verb) || own->kind != METRIC_SIMPLE ||
		own->measure.aggregation == AGG_OF_COUNT_DISTINCT ||
		span_is(span_before_in_clause(parse, span, ROLE(VERB)), ROLE(RELATIVE) | ROLE(FIELD)))
		return false;
	foreach_ptr (Metric, other, access_metrics(parse->asker))
	{
		if (other->kind == METRIC_SIMPLE && other->measure.model == own->measure.model &&
			string_equal(other->measure.expr, own->measure.expr) && gloss_has(parse, other, verb))
			return true;
	}
	return false;
}

void
grammar_verbs(Parse *parse)
{
	static const Objection objections[] = {
		{changes_a_level, "asks for a change, and the metric is a level. Compare two periods."},
		{asks_what_is_held, "asks what there is now, and the metric counts events. Give a period."},
		{asks_for_earnings, "asks for earnings, which the metric is not."},
		{realises_a_plan, "asks what happened, and the metric tells what was planned."},
		{looks_back_on_what_is_due, "asks what happened, and the metric tells what is due."},
		{dates_another_event, "is an event with its own date, which the metric is not counted on."},
		{names_a_passing_stage,
		 "may mean a present status or a past event. For the first, name the dimension."},
		{belongs_to_another_count, "fits another metric better. Name the one that you mean."},
		{0}};

	parse_object(parse, objections);
}
