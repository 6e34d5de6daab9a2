/*
 * grammar_mentions.c
 *		Checking that the words taken for each metric belong together, and that several metrics are
 *		listed and not merely near each other.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "question/parse.h"

static void
reject(Parse *parse, const Mention *mention)
{
	parse->cost += COST_UNPLACED;
	foreach_span (span, parse)
		span->is_placed = span->is_placed && span->mention != mention;
}

/* Whether something is said of a noun: "... came from A". */
static bool
has_predicate(const Parse *parse, const Span *noun)
{
	const Span *verb = span_after_in_clause(parse, noun, ~(ROLE(VERB) | ROLE(RELATIVE)));

	return span_is(verb, ROLE(VERB)) &&
		   span_is(span_after_in_clause(parse, verb, ROLES_LINKING),
				   ROLE(VALUE) | ROLE(TERM) | ROLE(PERIOD) | ROLE(EACH) | ROLE(WEEKDAYS));
}

/* "What share of A were B" names a rate only if the rate is one of As. */
static bool
has_right_base(const Parse *parse, const Span *span)
{
	const Span *of = span_after_in_clause(parse, span, 0);
	const Span *base = span_after(parse, of, ROLES_QUALIFYING | ROLE(QUANTITY));

	if (!span_is(of, ROLE(OF)) || span->mention->is_contiguous ||
		!english_is(span_head(parse, span)->lemma, WORDS_RATE) || base == NULL)
		return true;
	if (base->mention == span->mention)
		return !has_predicate(parse, base);
	return gloss_describes(parse, span->mention->metric, span_head(parse, base));
}

/* What may not stand between the words of one name. */
static bool
is_torn(const Parse *parse, const Span *span)
{
	for (const Span *next = span + 1; next < parse->spans + parse->span_count; next++)
	{
		RoleSet between = span_roles_between(span, next);

		if (next->mention != span->mention)
			continue;
		if (span_has(next - 1, ROLE_GRAIN, SHADE_ADVERB) &&
			english_is(span_head(parse, span)->word, WORDS_AVERAGING))
			return true;
		return span_is(next - 1, ROLE(BY) | ROLE(PER) | ROLE(EACH)) ||
			   (span_is(span + 1, ROLE(FIELD)) && span_head(parse, span + 1)->is_plural &&
				strcmp(span_head(parse, span)->stem, english_stem("distinct")) == 0) ||
			   (next == span + 2 && span_is(span + 1, ROLE(AND) | ROLE(OR) | ROLE(VERSUS))) ||
			   ((between & (ROLE(AND) | ROLE(OR) | ROLE(VERSUS))) && !(between & ROLE(METRIC)) &&
				span_is(span + 1, ROLE(AND) | ROLE(OR) | ROLE(VERSUS)) !=
					span_is(next - 1, ROLE(AND) | ROLE(OR) | ROLE(VERSUS)));
	}
	return false;
}

/* A comma lists two metrics, unless the first has a clause of its own: "bills in May, payments". */
static bool
is_listed_by_break(const Parse *parse, const Span *a, const Span *b)
{
	const RoleSet slight = ROLES_SLIGHT | ROLE(QUANTITY) | ROLE(UNIT) | ROLE(GLOSS);
	const Span *period = span_before_in_clause(parse, a, ROLE(VALUE));
	bool has_break = false;

	for (const Span *span = a + 1; span <= b; span++)
		has_break = has_break || (span_marks(parse, span) & MARKS_BREAK);
	if (span_is(period, ROLE(PERIOD)) &&
		span_says(parse, span_before(parse, period, 0), "for|on|of") &&
		span_after(parse, b, ~ROLE(AND)) == NULL)
		return false;
	return has_break &&
		   ((span_roles_between(a, b) & ~slight) == 0 ||
			span_is(span_before_in_clause(parse, b, slight), ROLE(WITH) | ROLE(FOLLOW_UP)) ||
			span_is(span_after_in_clause(parse, b, slight), ROLE(FOLLOW_UP)));
}

/* Two metrics need something to join them, or one of them is only a noun. */
static bool
are_joined(Parse *parse, Span *a, Span *b)
{
	RoleSet between = span_roles_between(a, b);
	const RoleSet joining = ROLE(AND) | ROLE(VERSUS);
	bool has_break = is_listed_by_break(parse, a, b) || (a->mention->tokens & b->mention->tokens);

	if (a->mention->metric == b->mention->metric)
		return true;

	/* What is paid "against bills" is not compared with their number. */
	if (span_says(parse, span_before(parse, b, ~ROLE(VERSUS)), "against") &&
		(between & ROLE(VERSUS)) && metric_is_money(a->mention->metric) &&
		metric_is_count(b->mention->metric) && span_find(parse, ROLE(SEPARATELY)) == NULL)
		return false;
	if (between & (ROLE(VALUE) | ROLE(TERM)))
	{
		const Span *last = span_before(parse, b, ROLES_SLIGHT | ROLE(QUANTITY) | ROLE(WITH));

		if (!span_is(last, joining | ROLE(NUMBER)) && !has_break)
			return false;
		if (span_is(span_before_in_clause(parse, b, 0), ROLE(VALUE) | ROLE(TERM)) ||
			span_is(a + 1, ROLE(PREPOSITION) | ROLE(DIRECTION)))
			return false;
	}
	if (!(between & (ROLE(VALUE) | ROLE(PERIOD))))
		span_place_between(a, b, ROLE(VERSUS));
	return (between & joining) || has_break ||
		   ((between & (ROLE(COMPARATOR) | ROLE(RELATIVE))) && parse->thresholds != NIL) ||
		   ((between & (ROLE(EXTREME) | ROLE(SORT))) && parse->ranking.column != NULL) ||
		   ((between & ROLE(WITH)) && span_find(parse, ROLE(SEPARATELY)) != NULL);
}

/* A name such as "X on Ys" moves the period to the Ys, which a period far from them may not mean.
 */
static bool
leaves_time_unclear(const Parse *parse, const Span *span)
{
	const Mention *mention = span->mention;
	const Span *before = span_before_in_clause(parse, span, ROLE(VALUE) | ROLE(TERM));
	const Span *after = span_after_in_clause(parse, span, 0);
	bool has_rival = false;

	if (!mention->phrase->has_link ||
		!lexicon_is_noun(parse->question->lexicon, span_head(parse, span)->lemma) ||
		span_after(parse, span, ~ROLE(METRIC)) != NULL || parse->conditions == NIL ||
		parse->timing.ranges == NIL || span_is(before, ROLE(PERIOD)) ||
		span_is(span_after(parse, span, ROLE(RELATIVE) | ROLE(VERB)), ROLE(GLOSS)) ||
		(span_is(after, ROLE(DIRECTION)) && span_is(span_after(parse, after, 0), ROLE(PERIOD))))
		return false;
	foreach_ptr (Mention, other, parse->question->mentions)
		has_rival =
			has_rival || (other->metric != mention->metric && other->cost == 0 &&
						  (other->tokens & ~mention->tokens) == 0 &&
						  (other->tokens & TOKEN_BIT(pg_rightmost_one_pos64(mention->tokens))) &&
						  metric_is_additive(mention->metric));
	return has_rival;
}

/* Also "orders placed in May". */
static bool
is_dated(const Parse *parse, const Span *noun)
{
	const Span *verb = span_after_in_clause(parse, noun, ROLE(RELATIVE) | ROLE(VERB));

	return span_has_own_period(parse, noun) ||
		   (span_is(verb, ROLE(GLOSS)) &&
			span_is(span_after_in_clause(parse, verb, ROLES_LINKING), ROLE(PERIOD)));
}

/* "How many of May's tickets were resolved" follows those tickets, whenever they were resolved. */
static bool
follows_a_cohort(const Parse *parse, const Span *span)
{
	const Mention *mention = span->mention;
	const Token *noun = &parse->question->sentence->tokens[span->first];
	const Token *last = &parse->question->sentence->tokens[pg_leftmost_one_pos64(mention->tokens)];
	const Span *period = span_before_in_clause(parse, span, ROLE(VALUE) | ROLE(TERM));

	if (mention->metric->kind != METRIC_SIMPLE || !noun->is_plural || !last->is_verb ||
		!lexicon_is_noun(parse->question->lexicon, noun->lemma) ||
		!span_has_own_period(parse, span) ||
		mention->metric->measure.time == mention->metric->measure.model->default_time ||
		!gloss_is_of_time(parse, last))
		return false;
	return !span_is(period, ROLE(PERIOD)) ||
		   span_says(parse, span_before(parse, period, ROLE(ARTICLE)), "of");
}

/* A dated noun says which day counts, as a name such as "X on orders" does. */
static bool
dates_its_noun(const Parse *parse, const Mention *mention)
{
	foreach_span (span, parse)
	{
		Token noun = *span_head(parse, span);

		if (span->mention != mention || !noun.is_plural ||
			!lexicon_is_noun(parse->question->lexicon, noun.lemma) || !is_dated(parse, span))
			continue;
		noun.is_plural = false;
		noun.is_verb = true;
		return metric_is_additive(mention->metric) && gloss_is_of_time(parse, &noun) &&
			   span_after(parse, span, ~ROLE(METRIC)) != NULL;
	}
	return false;
}

/* "How many planes did A use in May" asks for the active ones. */
static bool
counts_those_that_acted(const Parse *parse, const Span *span)
{
	const Mention *mention = span->mention;
	const Sentence *name = mention->phrase->words;

	if (mention->metric->kind != METRIC_SIMPLE ||
		mention->metric->measure.aggregation != AGG_OF_COUNT_DISTINCT || name->count != 2 ||
		strcmp(name->tokens[0].word, "active") != 0 || parse->timing.ranges == NIL ||
		!span_has(span_before(parse, span, ROLE(VALUE)), ROLE_QUANTITY, SHADE_COUNT))
		return false;
	for (const Span *verb = span + 1; verb < parse->spans + parse->span_count; verb++)
	{
		if (span_says(parse, verb, "use|used|operate|operated") ||
			(verb->role == ROLE_GLOSS && span_head(parse, verb)->is_verb))
			return true;
	}
	return false;
}

/* Whether the rest of the question bears out a mention that would not do alone. */
static bool
is_sure(const Parse *parse, const Span *span)
{
	const Mention *mention = span->mention;
	const Measure *measure = &mention->metric->measure;
	const Span *subject = span_before(parse, span, ROLES_LINKING | ROLE(PERIOD) | ROLE(VALUE));

	/* What was "sold" most is as likely to mean units as money, when it is the thing sold. */
	if (mention->is_verb)
		return span_find(parse, ROLE(QUANTITY) | ROLE(UNIT)) != NULL ||
			   (span_is(subject, ROLE(FIELD)) &&
				!(mention->is_restated && parse->ranking.is_asked));
	if (!mention->is_doubtful)
		return true;
	if (pg_popcount64(mention->tokens) > 1 && dates_its_noun(parse, mention))
		return true;
	if (mention->phrase->is_description)
		return parse->restates_description && !mention->is_partial;
	return gloss_supports(parse, mention) || counts_those_that_acted(parse, span) ||
		   (mention->metric->kind == METRIC_SIMPLE &&
			measure->aggregation == AGG_OF_COUNT_DISTINCT &&
			span_has(span_before(parse, span, ROLE(VALUE)), ROLE_QUANTITY, SHADE_DISTINCT) &&
			span_after(parse, span, ~ROLE(VERB)) != NULL && parse->timing.ranges != NIL);
}

/* "A's percentage of errors" may be A's error rate, or its part of all errors. */
static bool
may_mean_a_share(const Parse *parse, const Span *span)
{
	const Span *owner = span_before_in_clause(parse, span, 0);
	const Span *base = span_after_in_clause(parse, span, ROLE(OF));

	return !span->mention->is_contiguous && span_is(owner, ROLE(VALUE)) && base != NULL &&
		   base->mention == span->mention && span_is(span + 1, ROLE(OF));
}

static void
check_mentions(Parse *parse)
{
	Span *previous = NULL;

	foreach_span (span, parse)
	{
		const Span *before = span_before_in_clause(parse, span, ROLE(ARTICLE));

		if (span->role != ROLE_METRIC)
			continue;
		if (!has_right_base(parse, span) || is_torn(parse, span) || follows_a_cohort(parse, span) ||
			gloss_bars(parse, span->mention->metric) ||
			(previous != NULL && !are_joined(parse, previous, span)) ||
			(previous == NULL && span_is(before, ROLE(AND)) &&
			 span_is(span_before(parse, before, 0), ROLE(VALUE))))
			reject(parse, span->mention);
		if (leaves_time_unclear(parse, span) || !is_sure(parse, span) ||
			may_mean_a_share(parse, span))
			parse->is_doubtful = true;
		if (span->mention->is_partial || span->mention->is_verb)
			parse_note(parse, span, string_lower(metric_label(span->mention->metric)));
		if (previous != NULL && previous->mention != span->mention)
			parse->cost += COST_INEXACT;
		previous = span;
	}
}

/* A value said of one metric may be meant for it alone, if another defines itself by such values.
 */
static void
check_scope(Parse *parse)
{
	foreach_ptr (Condition, condition, list_length(parse->metrics) > 1 ? parse->conditions : NIL)
	{
		if (!condition->is_negated && condition->route != NULL &&
			condition->route->dimension != NULL &&
			span_is(span_after_in_clause(parse, condition->last, 0), ROLE(METRIC)) &&
			(span_head(parse, condition->last)->is_verb ||
			 presence_is_filtered(parse, condition->route->dimension)))
			condition->last->is_placed = false;
	}
}

void
grammar_mentions(Parse *parse)
{
	check_mentions(parse);
	check_scope(parse);
}
