/*
 * grammar_asides.c
 *		Words that say nothing new, such as what the metric is anyway.
 */
#include "postgres.h"

#include "question/parse.h"

static void
make_filler(Span *first, Span *last)
{
	for (Span *span = first; span <= last; span++)
		span_retype(span, ROLE_FILLER);
}

/* "Including tax", where the description says so too. */
static void
pass_over_restatement(Parse *parse, Span *marker)
{
	const Token *tokens = parse->question->sentence->tokens;
	Span *word = span_after_in_clause(parse, marker, 0);

	if (span_is(word, ROLE(UNKNOWN)) && english_is(tokens[marker->first].stem, WORDS_CONTRAST) &&
		gloss_restates(parse, &tokens[marker->first], span_head(parse, word)))
	{
		make_filler(marker, word);
		parse->restates_description = true;
	}
}

static bool
is_unit(const Parse *parse, const Span *span)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		if (metric_has_unit(metric, span, span_head(parse, span)))
			return true;
	}
	return false;
}

/* A unit of time is the metric's own only where it cannot be a grouping: "in hours", "2 days". */
static bool
may_be_unit(const Parse *parse, const Span *span)
{
	const Span *before = span_before(parse, span, 0);

	if (span->role == ROLE_GRAIN)
		return span_head(parse, span)->is_plural &&
			   (span_says(parse, before, "in|how many|their|with") ||
				(span_marks(parse, span) & MARK_OPEN) ||
				(span_is(before, ROLE(NUMBER)) &&
				 span_is(span_before(parse, before, 0), ROLE(COMPARATOR))));
	return span_is(span, ROLE(UNKNOWN) | ROLE(UNIT));
}

/* A verb that is also a value is the value where it is listed with others, or its dimension named.
 */
static bool
may_be_verb(const Parse *parse, const Span *span)
{
	const RoleSet joiners = ROLE(AND) | ROLE(OR) | ROLE(VERSUS);
	const Span *before = span_before(parse, span, ROLE(VERB) | ROLE(PREPOSITION));
	const Span *after = span_after(parse, span, 0);

	if (!span_head(parse, span)->is_verb || span_is(after, joiners) ||
		span_is(before, joiners | ROLE(ONLY)) ||
		(span_is(before, ROLE(NOT)) &&
		 !span_is(span_after(parse, span, ROLE(PREPOSITION) | ROLE(ARTICLE)), ROLE(WEEKDAYS))) ||
		span_says(parse, before, "still"))
		return false;
	foreach_ptr (Sense, sense, span->senses)
	{
		foreach_ptr (Sense, named,
					 list_concat_copy(before == NULL ? NIL : before->senses,
									  after == NULL ? NIL : after->senses))
		{
			if (named->dimension == sense->dimension)
				return false;
		}
	}
	return !span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC) | ROLE(FIELD));
}

static bool
may_be_gloss(const Parse *parse, const Span *span)
{
	if (span->role == ROLE_VALUE)
		return may_be_verb(parse, span) || !span_is_reached(parse, span);
	if (span->role != ROLE_FIELD)
		return span->role == ROLE_UNKNOWN;
	return span_head(parse, span)->is_verb && ((Sense *) linitial(span->senses))->fit == FIT_KIN;
}

/* "Paid by card", "aged 65+": the verb belongs to the dimension of the value after it. */
static bool
introduces_value(Parse *parse, const Span *span)
{
	const Span *link = span_after_in_clause(parse, span, 0);
	const Span *value = span_is(link, ROLE(VALUE)) && span->role == ROLE_UNKNOWN
							? link
							: span_after_in_clause(parse, link, ROLE(ARTICLE));

	if (!span_is(span, ROLE(UNKNOWN) | ROLE(VALUE)) || !span_head(parse, span)->is_verb ||
		(link != value &&
		 !span_is(link, ROLE(BY) | ROLE(PREPOSITION) | ROLE(WITH) | ROLE(DIRECTION))) ||
		!span_is(value, ROLE(VALUE)))
		return false;
	foreach_ptr (Sense, sense, value->senses)
	{
		if (sense->dimension != NULL &&
			gloss_is_of_dimension(sense->dimension, span_head(parse, span)))
			return span->role == ROLE_UNKNOWN ||
				   parse_choose(
					   parse, psprintf("Is \"%s\" a filter of its own?", span_quote(parse, span)),
					   list_make2("No, all of them",
								  psprintf("Yes, only those %s", span_quote(parse, span)))) == 0;
	}
	return false;
}

/* A keyword is less likely one if it is in another metric's name: "operated", "order total". */
static void
weigh_keyword(Parse *parse, const Span *span)
{
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (mention->is_doubtful || !(mention->tokens & TOKEN_BIT(span->first)) ||
			(span->role != ROLE_VERB && mention->cost > 0))
			continue;
		if (span->role != ROLE_VERB)
			parse->cost += COST_INEXACT;
		else
			parse->cost +=
				mention->cost + (span_is(span_after(parse, span, 0), ROLE(BY)) ? 0 : COST_NAMED);
		return;
	}
}

/* A place that a dimension's description gives to all of its values: "the Paris depot". */
static void
pass_over_setting(Parse *parse, Span *span)
{
	const Span *cue = span_before_in_clause(parse, span, ROLE(ARTICLE));
	Span *last = span;
	int end;

	if (!span_is(cue, ROLE(DIRECTION) | ROLE(PREPOSITION)) || span->is_placed ||
		!gloss_names_setting(parse, span->first, cue->keyword.shade, &end))
		return;
	while (last->end < end)
		last++;
	if (last->end > end)
		return;
	if (span_is(span_after_in_clause(parse, last, 0), ROLE(FIELD)) &&
		span_head(parse, last + 1)->is_plural)
		last++;
	make_filler(span, last);
}

void
grammar_asides(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_CALENDAR)
			parse->clock.calendar =
				span->keyword.shade == SHADE_FISCAL ? CALENDAR_FISCAL : CALENDAR_GREGORIAN;
		else if (span->role != ROLE_METRIC)
			pass_over_restatement(parse, span);
		if (span->role >= FIRST_KEYWORD_ROLE)
			weigh_keyword(parse, span);
		pass_over_setting(parse, span);
	}
	foreach_span (span, parse)
	{
		if (may_be_unit(parse, span) && is_unit(parse, span))
		{
			span->role = ROLE_UNIT;
			span->is_placed = true;
		}
		else if ((may_be_gloss(parse, span) && gloss_explains(parse, span)) ||
				 introduces_value(parse, span))
		{
			span->role = ROLE_GLOSS;
			span->is_placed = true;
			parse->cost += COST_GLOSS;
		}
	}
}
