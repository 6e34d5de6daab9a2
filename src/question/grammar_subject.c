/*
 * grammar_subject.c
 *		Checking that the metrics are what the question is about: a count where it says "how many",
 *		an average where it says "average", and the nouns around them no more than scenery.
 */
#include "postgres.h"

#include "question/parse.h"

/* The mention that a word goes with: the next one, or failing that the last. */
static const Mention *
mention_near(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);
	const Span *near = span_after(parse, span, ~ROLE(METRIC));

	if (span_is(before, ROLE(METRIC)) &&
		!span_is(span_after(parse, span, ROLES_QUALIFYING & ~ROLE(AND)), ROLE(METRIC)))
		near = before;
	if (near == NULL)
		near = span_before(parse, span, ~ROLE(METRIC));
	return near != NULL ? near->mention : linitial(parse->mentions);
}

static Model *
noun_model(const Parse *parse, const Span *span)
{
	foreach_ptr (Sense, sense, span_is(span, ROLE(FIELD)) ? span->senses : NIL)
	{
		Model *model = sense->fit == FIT_WHOLE ? reach_model_of(parse, sense) : NULL;

		if (model != NULL && reach_has_model(parse, model))
			return model;
	}
	return NULL;
}

/* Whether the metric counts the things that a noun names, and not something that they have. */
static bool
counts_noun(const Parse *parse, const Metric *metric, const Span *noun)
{
	const Model *model = noun_model(parse, noun);
	const Measure *measure = &((Metric *) linitial(metric_leaves(metric)))->measure;
	const Entity *key = model == NULL || model->primary_entity == NULL
							? NULL
							: model_entity(measure->model, model->primary_entity);

	if (model == NULL || !metric_is_count(metric))
		return false;
	if (key != NULL && string_equal(key->expr, measure->expr))
		return true;
	return model == measure->model && measure->aggregation != AGG_OF_COUNT_DISTINCT;
}

static bool
names_own_unit(const Parse *parse, const Span *span, const Metric *metric)
{
	return span_is(span, ROLE(UNIT) | ROLE(METRIC)) &&
		   (metric_has_unit(metric, span, span_head(parse, span)) ||
			metric_has_unit(metric, span, &parse->question->sentence->tokens[span->first]));
}

static bool
is_noun_of_metric(const Parse *parse, const Span *span)
{
	return span_is(span, ROLE(METRIC)) &&
		   !(span->end == span->first + 1 && span_head(parse, span)->is_verb);
}

/* "How many As were bought" counts As, not the rows that have one among others. */
static bool
counts_a_value(const Parse *parse, const Span *count, const Span *counted)
{
	foreach_ptr (Condition, condition, parse->conditions)
	{
		if (condition->is_any && condition->first > count &&
			(counted == NULL || condition->first < counted))
			return true;
	}
	return span_is(span_after(parse, count, 0), ROLE(WEEKDAYS)) &&
		   span_head(parse, count + 1)->is_plural;
}

static bool
allows_count(const Parse *parse, const Span *span, const Metric *metric)
{
	const Span *counted = span_after_in_clause(parse, span, ROLES_QUALIFYING | ROLE(QUANTITY));
	const Span *next = span_after_in_clause(parse, counted, ROLE(VALUE));

	if (names_own_unit(parse, counted, metric))
		return true;
	if (!metric_is_countable(metric) || span_is(counted, ROLE(UNKNOWN)) ||
		(span_is(counted, ROLE(GRAIN) | ROLE(DATE_PART)) && counted->keyword.shade != SHADE_ADVERB))
		return false;

	/* With a threshold, a count of anything but the metric is a count of the groups that pass. */
	if (parse->thresholds != NIL && !span_is(counted, ROLE(METRIC) | ROLE(EACH)) &&
		!span_is(next, ROLE(EACH)) &&
		!span_is(span_before(parse, span, ROLE(ARTICLE)),
				 ROLE(WITH) | (counted == NULL ? ROLE(AND) : 0)) &&
		!span_says(parse, span - Min(span->index, 1), "with"))
		return false;
	if (!span_is(counted, ROLE(FIELD)))
		return is_noun_of_metric(parse, counted) || !counts_a_value(parse, span, counted);

	/* A singular may only qualify what comes next. */
	return (!span_head(parse, counted)->is_plural && is_noun_of_metric(parse, next)) ||
		   (counted->grouping == NULL && counts_noun(parse, metric, counted));
}

static bool
allows_total(const Parse *parse, const Span *span, const Mention *mention)
{
	const Metric *metric = mention->metric;
	const Span *next = span_after(parse, span, ROLE(VALUE) | ROLE(PERIOD) | ROLE(UNIT) | ROLE(OF));

	if (span_is(next, ROLE(AND)))
		return !span_is(span_after(parse, next, 0), ROLE(METRIC) | ROLE(QUANTITY)) ||
			   list_length(parse->metrics) > 1;
	if (metric->kind == METRIC_SIMPLE && metric->measure.aggregation >= AGG_OF_AVERAGE)
		return false;
	return !metric_is_average(metric) || (metric_is_percent(metric) && !mention->is_partial);
}

static bool
allows_quantity(const Parse *parse, const Span *span)
{
	const Mention *mention = mention_near(parse, span);
	const Metric *metric = mention->metric;
	const Span *next = span_after_in_clause(parse, span, 0);

	switch (span->keyword.shade)
	{
		case SHADE_COUNT:
			return allows_count(parse, span, metric) ||
				   (next == NULL && parse->ranking.is_asked && metric_is_additive(metric) &&
					!metric_is_money(metric) && span_is(span_before(parse, span, 0), ROLE(AND))) ||
				   (span_says(parse, span, "how often") && metric_is_percent(metric)) ||
				   (span_says(parse, span, "number") && next == NULL &&
					span_is(span_before(parse, span, 0), ROLE(ARTICLE)));
		case SHADE_HOW_MUCH:
			return !metric_is_count(metric) || parse->timing.compare != NULL ||
				   parse->share != NULL;
		case SHADE_AMOUNT:
			return !metric_is_count(metric);
		case SHADE_MONEY:
			return metric_is_money(metric) || (span_says(parse, span, "value") && next == NULL &&
											   parse->ranking.column != NULL);
		case SHADE_TOTAL:
			return allows_total(parse, span, mention);
		case SHADE_AVERAGE:
			return metric_is_average(metric) && !span_has(next, ROLE_GRAIN, SHADE_ADVERB);
		default:
			return (next != NULL && next->grouping != NULL) ||
				   (metric_is_count(metric) &&
					(!span_says(parse, span, "different") ||
					 metric->measure.aggregation == AGG_OF_COUNT_DISTINCT));
	}
}

/* A plural that names another metric, and comes first, is what the question is really about. */
static bool
upstages_metric(const Parse *parse, const Span *span)
{
	const Span *metric = span_find(parse, ROLE(METRIC));
	const Span *adjacent = span_before_in_clause(parse, span, 0);
	const Span *before =
		span_before_in_clause(parse, span, ROLES_QUALIFYING & ~ROLE(AND) & ~ROLE(OF) & ~ROLE(NOT));
	const Token *head = span_head(parse, span);

	if (span_is(before, ROLE(AND)) &&
		span_is(span_before(parse, before, 0), ROLE(METRIC) | ROLE(PERIOD)) &&
		!span_is(adjacent, ROLE(VALUE)))
		return head->is_plural || span->role == ROLE_FIELD;
	if (span_is(adjacent, ROLE(METRIC)) && !head->is_verb && !span_head(parse, adjacent)->is_verb &&
		span_marks(parse, span) != (MARK_SPACE | MARK_OPEN) &&
		!counts_noun(parse, adjacent->mention->metric, span))
		return head->is_plural || span->role == ROLE_FIELD;
	if (metric == NULL || span > metric || !head->is_plural || head->is_possessive ||
		span_is(before, ROLE(PREPOSITION) | ROLE(DIRECTION) | ROLE(OF) | ROLE(NOT)) ||
		(span_marks(parse, span + 1) & MARK_APOSTROPHE))
		return false;
	return !(parse->question->sentence->tokens[metric->first].is_verb &&
			 span_find(parse, ROLE(QUANTITY)) != NULL) &&
		   !metric_is_percent(metric->mention->metric) &&
		   !counts_noun(parse, metric->mention->metric, span);
}

/* Whether a period is said of a noun's own day, which the metrics are not counted on. */
static bool
has_other_time(const Parse *parse, const Model *model)
{
	const Dimension *time =
		((Metric *) linitial(metric_leaves(linitial(parse->metrics))))->measure.time;

	return model != NULL && model->default_time != NULL &&
		   (time == NULL || !string_equal(time->naming.name, model->default_time->naming.name));
}

/* "May orders", "orders from May", "on orders made in May" */
bool
span_has_own_period(const Parse *parse, const Span *noun)
{
	const Span *next = span_after_in_clause(parse, noun, 0);

	if (span_is(next, ROLE(VERB)) && span_head(parse, next)->is_verb &&
		span_says(parse, span_before_in_clause(parse, noun, ROLE(ARTICLE) | ROLE(VALUE)),
				  "for|on|of|from"))
		return span_is(span_after_in_clause(parse, next, ROLE(PREPOSITION)), ROLE(PERIOD));
	return span_is(span_before_in_clause(parse, noun, ROLE(VALUE) | ROLE(TERM)), ROLE(PERIOD)) ||
		   (span_has(next, ROLE_DIRECTION, SHADE_FROM) &&
			span_is(span_after_in_clause(parse, next, 0), ROLE(PERIOD)));
}

static bool
is_listed_with_grouping(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, ROLE(AND) | ROLE(ARTICLE));

	return before != NULL && before->grouping != NULL &&
		   before->grouping->introduced_by == ROLE_BY &&
		   (before != span - 1 || (span_marks(parse, span) & MARK_COMMA));
}

static bool
allows_noun(const Parse *parse, const Span *span)
{
	const Model *model = noun_model(parse, span);
	const Span *before = span_before_in_clause(parse, span, ROLE(ARTICLE) | ROLE(FILLER));

	/* A grouping that some metric cannot have must not pass for a noun. */
	if (span_is(before, ROLE(BY) | ROLE(ACROSS) | ROLE(WHICH))
			? !span_head(parse, span)->is_plural &&
				  !span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC) | ROLE(FIELD))
			: is_listed_with_grouping(parse, span))
		return false;
	if (model == NULL || span_is(before, ROLE(PER) | ROLE(EACH) | ROLE(INCLUDING)) ||
		(span_is(before, ROLE(WITH)) && !list_member_ptr(parse->models, model)))
		return false;
	return !has_other_time(parse, model) || !span_has_own_period(parse, span);
}

/* A word after the metric that names something out of its reach, but that its description has. */
static bool
is_described_word(const Parse *parse, Span *span)
{
	return span_before(parse, span, ~ROLE(METRIC)) != NULL &&
		   grammar_introducer(parse, span) == NULL && !span_head(parse, span)->is_plural &&
		   noun_model(parse, span) == NULL && gloss_explains(parse, span) && span->is_described;
}

/* "Gold members", "Spanish guests" by a guest country, "how much did people ..." */
static bool
is_generic_noun(const Parse *parse, const Span *span)
{
	const Span *before = span_before_in_clause(parse, span, 0);
	const Span *after = span_after_in_clause(parse, span, ROLE(FILLER));
	const Token *noun = span_head(parse, span);
	const Route *route =
		before == NULL || before->condition == NULL ? NULL : before->condition->route;

	if (!span_is(span, ROLE(UNKNOWN) | ROLE(FIELD)) || span->is_placed)
		return false;
	if (english_is(noun->word, WORDS_ACTOR) && span_says(parse, before, "did|do|have") &&
		span_is(after, ROLE(VERB) | ROLE(GLOSS) | ROLE(METRIC)))
		return true;
	if (english_is(noun->word, WORDS_ACTOR) && span_says(parse, before, "of|for") &&
		after != NULL && after->condition != NULL)
		return true;
	return span->role == ROLE_UNKNOWN && before != NULL && before->condition != NULL &&
		   (english_is(noun->word, WORDS_GENERIC) || (route != NULL && route->dimension != NULL &&
													  gloss_is_in_name(route->dimension, noun)));
}

static void
read_nouns(Parse *parse)
{
	foreach_span (span, parse)
	{
		bool is_noun = span->role == ROLE_FIELD && !span->is_placed;

		if ((is_noun && (allows_noun(parse, span) || is_described_word(parse, span))) ||
			is_generic_noun(parse, span))
		{
			span->is_placed = true;
			parse->cost += COST_NOUN;
		}
		if ((is_noun || span->role == ROLE_GLOSS) && upstages_metric(parse, span))
			span->is_placed = false;
		if (span->role == ROLE_GLOSS && has_other_time(parse, span->glossed) &&
			span_is(span_after_in_clause(parse, span, ROLES_LINKING), ROLE(PERIOD)))
			span->is_placed = false;
	}
}

void
grammar_subject(Parse *parse)
{
	if (parse->mentions == NIL)
	{
		foreach_span (span, parse)
			span->is_placed = span->is_placed || span_is(span, ROLE(QUANTITY) | ROLE(UNIT));
		return;
	}
	read_nouns(parse);
	foreach_span (span, parse)
	{
		if (span->role != ROLE_QUANTITY)
			continue;
		span->is_placed = span->is_placed || allows_quantity(parse, span);

		/* "How much" leans to money, where the words also fit a quantity. */
		if (span->keyword.shade == SHADE_HOW_MUCH &&
			!metric_is_money(mention_near(parse, span)->metric))
			parse->cost += COST_VERB_FOR_NOUN;
	}
}
