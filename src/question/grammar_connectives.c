/*
 * grammar_connectives.c
 *		The small words that are left, which are in order once what they lead to is; and the words
 *		that end a question there and then.
 */
#include "postgres.h"

#include "question/parse.h"
#include "warehouse/values.h"

static bool
has_rows_to_compare(const Parse *parse)
{
	return parse->groupings != NIL || list_length(parse->metrics) > 1 ||
		   parse->timing.compare != NULL || parse->is_follow_up;
}

static bool
allows_by(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLES_SLIGHT);

	if (span_is(next, ROLE(WHICH) | ROLE(QUANTITY) | ROLE(CHANGE) | ROLE(SHARE)) &&
		parse->timing.compare != NULL)
		return true;
	if (span_is(next, ROLE(VALUE) | ROLE(FIELD) | ROLE(TERM)))
		return next->is_placed;
	if (span_is(next, ROLE(QUANTITY)) && parse->ranking.is_asked)
		return true;
	next = span_after(parse, span,
					  ROLES_SLIGHT | ROLE(QUANTITY) | ROLE(PERIOD) | ROLE(VALUE) | ROLE(EXTREME) |
						  ROLE(SHARE) | ROLE(OF) | ROLE(GLOSS));
	return span_is(next, ROLE(METRIC)) && (parse->groupings != NIL || parse->is_follow_up);
}

/* "Both" can ask for the things that have each of two values, which no row does. */
static bool
allows_separately(const Parse *parse, const Span *span)
{
	foreach_ptr (Metric, metric, span_says(parse, span, "both") ? parse->metrics : NIL)
	{
		if (metric->kind == METRIC_SIMPLE && metric->measure.aggregation == AGG_OF_COUNT_DISTINCT)
			return list_length(parse->metrics) > 1;
	}
	return has_rows_to_compare(parse) || span_find(parse, ROLE(COMBINED)) != NULL;
}

/* A value that is no number, perhaps after its dimension's name. */
static bool
is_named_value(const Parse *parse, const Span *span)
{
	const Span *value = span_is(span, ROLE(FIELD)) ? span_after_in_clause(parse, span, 0) : span;

	return span_is(value, ROLE(VALUE)) && value->condition != NULL &&
		   !parse->question->sentence->tokens[value->first].is_number;
}

/* "Each of the three regions", if there are three. */
static bool
counts_the_values(const Parse *parse, const Span *number, const Span *field)
{
	foreach_ptr (Sense, sense, field->senses)
	{
		if (sense->dimension != NULL && !sense->is_hidden &&
			sense->dimension->grain == GRAIN_NONE &&
			list_length(values_of(parse->asker, sense->dimension)->values) == number->number)
			return true;
	}
	return false;
}

static bool
allows(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLES_SLIGHT);

	switch (span->role)
	{
		case ROLE_BY:
			return allows_by(parse, span);
		case ROLE_EACH:
			return has_rows_to_compare(parse) &&
				   !span_is(next, ROLE(FIELD) | ROLE(GRAIN) | ROLE(UNKNOWN));
		case ROLE_ACROSS:
			return span_is(next, ROLE(VALUE) | ROLE(FIELD) | ROLE(TERM) | ROLE(PERIOD) |
									 ROLE(NUMBER) | ROLE(WEEKDAYS));
		case ROLE_SPLIT:
			return parse->groupings != NIL || parse->is_follow_up;
		case ROLE_SEPARATELY:
			return allows_separately(parse, span);
		case ROLE_COMPARATOR:
			if (span_says(parse, span, "under"))
				return next == NULL ? parse->metrics == NIL : is_named_value(parse, next);
			if (span_says(parse, span, "between"))
				return next != NULL && next->condition != NULL && next->condition->members > 1 &&
					   span_find(parse, ROLE(SPLIT) | ROLE(SEPARATELY)) != NULL;
			return span_says(parse, span, "over") &&
				   (span_is(next, ROLE(PERIOD) | ROLE(WEEKDAYS)) || is_named_value(parse, next));
		case ROLE_NUMBER:
			return span_is(span_before(parse, span, ROLE(ARTICLE) | ROLE(OF)),
						   ROLE(EACH) | ROLE(ALL) | ROLE(ACROSS)) &&
				   span_is(next, ROLE(FIELD)) && next->is_placed &&
				   counts_the_values(parse, span, next);
		case ROLE_CHANGE:
			return span->keyword.shade == SHADE_OPEN &&
				   span_find(parse, ROLE(VERSUS) | ROLE(OR)) != NULL && parse->groupings != NIL &&
				   span_find(parse, ROLE(WHICH)) == NULL;
		case ROLE_CALENDAR:
			return span->keyword.shade != SHADE_FISCAL || parse->clock.used_fiscal;
		case ROLE_FORECAST:
			return parse->clock.looks_forward;
		case ROLE_WHY:
			return parse->groupings != NIL && span_find(parse, ROLE(CHANGE)) == NULL &&
				   parse->ranking.limit == 0;
		case ROLE_EVERYWHERE:
			return true;
		case ROLE_INCLUDING:
			if (span->keyword.shade == SHADE_POSTFIX)
				return span->index > 0 && span_is(span - 1, ROLE(METRIC)) &&
					   span[-1].mention->phrase->has_link;
			return span->keyword.shade == SHADE_CONTAINS &&
				   span_says(parse, span, "with|had|have|has|at least|one or more") &&
				   span_is(span_after(parse, span, ROLE(QUANTITY) | ROLE(EXTREME)),
						   ROLE(METRIC) | ROLE(GLOSS)) &&
				   (parse->thresholds != NIL || parse->groupings == NIL);
		default:
			return false;
	}
}

static bool
asks_where_it_stands(const Parse *parse, const Span *where)
{
	for (const Span *span = where; span != NULL; span = span_after(parse, span, 0))
	{
		if (span_says(parse, span, "stand|stood|sit|land|end up|ended up|come out|finish"))
			return span_says(parse, where, "where");
	}
	return false;
}

/* Words that are harmless nearly everywhere. */
static bool
objects(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(ARTICLE));

	if (span_has(span, ROLE_DIRECTION, SHADE_TO) || span_says(parse, span, "through|thru"))
		return span_is(span, ROLE(DIRECTION) | ROLE(PREPOSITION)) && span_is(next, ROLE(PERIOD)) &&
			   !has_rows_to_compare(parse);
	if (span_has(span, ROLE_RELATIVE, SHADE_OPEN))
		return parse->groupings == NIL && !asks_where_it_stands(parse, span) &&
			   span_before(parse, span, ROLES_LINKING | ROLE(PERIOD)) == NULL;
	return span->role == ROLE_LIST && parse->metrics != NIL &&
		   span_says(parse, span, "available|possible");
}

static bool
is_in_the_future(const Parse *parse)
{
	return parse->timing.ranges != NIL &&
		   ranges_span(parse->timing.ranges).start > parse->clock.today;
}

static bool
asks_for_all(const Parse *parse, const Span *span)
{
	if (span->role == ROLE_EVERYWHERE)
		return true;
	foreach_ptr (Sense, sense,
				 span->role == ROLE_FIELD &&
						 span_says(parse, span_before(parse, span, 0), "all|every")
					 ? span->senses
					 : NIL)
	{
		if (sense->dimension != NULL && sense->dimension->grain == GRAIN_NONE &&
			!sense->dimension->private_values &&
			values_withheld(parse->asker, sense->dimension)->values != NIL)
			return true;
	}
	return false;
}

void
grammar_connectives(Parse *parse)
{
	foreach_span (span, parse)
	{
		span->is_placed = span->is_placed ? !objects(parse, span) : allows(parse, span);
		parse->is_everywhere = parse->is_everywhere || asks_for_all(parse, span);
	}
	if (parse->decline != NULL || parse->clock.looks_forward)
		return;
	if (span_find(parse, ROLE(FORECAST)) != NULL ||
		(is_in_the_future(parse) && parse->metrics != NIL))
	{
		parse->decline = decline_make(
			DECLINE_FORECAST,
			"That asks about the future, and the data records only what has happened.");

		/* Of two loose fits, one that looks forward is the one meant. */
		parse->cost += span_find(parse, ROLE(FORECAST)) == NULL ? COST_INEXACT : 0;
	}
}
