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

/* Makes it a keyword that some rule has yet to place. */
static void
rebind(Span *span, Role role, Shade shade)
{
	*span = (Span){role, span->index, span->first, span->end,
				   .keyword = {.role = role, .shade = shade}};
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
			   (span_says(parse, before, "in|how many") || (span_marks(parse, span) & MARK_OPEN) ||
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
		span_is(before, joiners | ROLE(NOT) | ROLE(ONLY)) || span_says(parse, before, "still"))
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

/* A light verb is no longer light if it is in the name of another metric. */
static void
weigh_verb(Parse *parse, const Span *span)
{
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (!mention->is_doubtful && (mention->tokens & TOKEN_BIT(span->first)))
		{
			parse->cost += span_is(span_after(parse, span, 0), ROLE(BY))
							   ? mention->cost
							   : mention->cost + COST_NAMED;
			return;
		}
	}
}

/* "Order total" is that metric, if there is one, rather than a total of orders. */
static void
weigh_quantity(Parse *parse, const Span *span)
{
	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if (mention->cost == 0 && (mention->tokens & TOKEN_BIT(span->first)))
		{
			parse->cost += COST_INEXACT;
			return;
		}
	}
}

static bool
is_comparable(const Span *span)
{
	return span_is(span, ROLE(VALUE)) || (span_is(span, ROLE(PERIOD)) && span->number == 0);
}

/* "The period March to May", "the summer months June to August" */
static bool
only_names_period(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(OF) | ROLE(GRAIN) | ROLE(ARTICLE));
	const Span *before = span_before_in_clause(parse, span, 0);
	const char *word = span_head(parse, span)->word;

	if (span->role == ROLE_UNKNOWN && strcmp(word, "period") == 0)
		return span_is(next, ROLE(PERIOD)) || span_is(before, ROLE(PERIOD));
	if (span->role == ROLE_GRAIN && span_says(parse, span_after(parse, span, 0), "=") &&
		span_is(span_after(parse, span + 1, 0), ROLE(PERIOD)))
		return span->keyword.number == (int) span[2].period->from.grain;
	if (!span_is(next, ROLE(PERIOD)))
		return false;
	if (span_says(parse, span, "night of"))
		return next->period->from.grain == GRAIN_DAY;
	if (span->role == ROLE_UNKNOWN)
		return next->period->shape == SHAPE_RANGE && english_is(word, WORDS_STRETCH);
	return span->role == ROLE_GRAIN && span->keyword.shade != SHADE_ADVERB &&
		   span->keyword.number == (int) next->period->from.grain &&
		   grammar_introducer(parse, span) == NULL &&
		   span_find(parse, ROLE(EXTREME) | ROLE(COMPARATOR) | ROLE(SORT)) == NULL &&
		   span_is(before, ROLE(ARTICLE) | ROLE(FILLER));
}

/* "Dr Olson", "full names" */
static bool
only_adorns_name(const Parse *parse, const Span *span)
{
	const Span *next = span_after(parse, span, 0);

	if (span->role != ROLE_UNKNOWN)
		return false;
	if (span_says(parse, span, "full name|full names"))
		return true;
	return english_is(span_head(parse, span)->word, WORDS_TITLE) && span_is(next, ROLE(VALUE));
}

/* "Leaving A out" */
static bool
ends_leaving_out(Parse *parse, Span *span)
{
	const RoleSet listed = ROLE(VALUE) | ROLE(TERM) | ROLE(WEEKDAYS) | ROLE(PERIOD);
	Span *verb = span_before_in_clause(
		parse, span, listed | ROLES_SLIGHT | ROLE(FIELD) | ROLE(METRIC) | ROLE(AND) | ROLE(OR));

	if (span->role != ROLE_FILLER || span->end > span->first + 1 ||
		!span_says(parse, span, "out") || verb == NULL ||
		!(span_roles_between(verb, span) & listed) ||
		!span_says(
			parse, verb,
			"leave|leaving|left|take|taking|keep|keeping|strip|stripping|filter|filtering|cut|cutting"))
		return false;
	span_retype(verb, ROLE_FILLER);
	return true;
}

/* "Hotel by hotel" */
static bool
is_repeated_after_by(const Parse *parse, const Span *span)
{
	const Span *by = span_after_in_clause(parse, span, 0);
	const Span *again = span_after_in_clause(parse, by, 0);

	return span->role == ROLE_FIELD && span_is(by, ROLE(BY)) && span_is(again, ROLE(FIELD)) &&
		   strcmp(span_head(parse, span)->word, span_head(parse, again)->word) == 0;
}

/* "State the ...", "Include the totals" */
static bool
is_command(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLE(ARTICLE));

	if (span_before_in_clause(parse, span, ROLE(FILLER) | ROLE(AND)) != NULL)
		return false;
	return span_says(parse, span, "state the") ||
		   (span_says(parse, span, "include") && span_is(next, ROLE(VAGUE) | ROLE(QUANTITY)));
}

/* "Is revenue up?" */
static bool
tells_direction(const Parse *parse, const Span *span)
{
	const Span *verb = span_before(parse, span, ~(ROLE(VERB) | ROLE(SPLIT) | ROLE(FOLLOW_UP)));

	return span->end == span->first + 1 && span_is(span, ROLE(UNKNOWN) | ROLE(SPLIT)) &&
		   span_says(parse, span, "up|down") && span_says(parse, verb, "is|are|was|were|went") &&
		   !span_says(parse, span_after(parse, span, 0), "for");
}

/* "Urgent:", "can you check" and "a nice table" are not about the rows, even if they are values. */
static bool
addresses_reader(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, 0);
	const Span *before = span_before_in_clause(parse, span, 0);
	const Token *word = span_head(parse, span);

	if (span->role != ROLE_VALUE || span->end > span->first + 1 ||
		((Sense *) linitial(span->senses))->is_code)
		return false;
	if (span_says(parse, span, "nice to|nice table|nice chart|direct comparison"))
		return !word->is_capitalised;
	if (!english_is_filler(word->word) && !span_says(parse, span, "email|text|message"))
		return false;
	if (span_says(parse, before, "you|please|to"))
		return !span_is(before, ROLE(DIRECTION)) ||
			   span_is(span_before(parse, before, 0), ROLE(FILLER));
	return span_before_in_clause(parse, span, ROLE(FILLER) | ROLE(VERB)) == NULL &&
		   (next == NULL || span_says(parse, next, "me|us|the|our") ||
			span_marks(parse, next) == (MARK_SPACE | MARK_DASH));
}

/* Words that mean something in one place and nothing in another. */
static void
settle_by_place(Parse *parse, Span *span)
{
	const Span *next = span_after_in_clause(parse, span, ROLES_SLIGHT);
	const Span *before = span_before_in_clause(parse, span, 0);

	if (span->role == ROLE_INCLUDING && span->keyword.shade == SHADE_POSTFIX &&
		span_is(next, ROLE(VALUE) | ROLE(TERM)))
		span->keyword.shade = SHADE_CONTAINS;
	else if (span->role == ROLE_INCLUDING && span_says(parse, span, "with|had|have|has") &&
			 !span_is(next, ROLE(VALUE) | ROLE(TERM)))
		span_retype(span, span_says(parse, span, "with") ? ROLE_WITH : ROLE_VERB);
	else if (span_says(parse, span, "fell") && span_is(before, ROLE(METRIC)) &&
			 span_is(span_before(parse, before, ROLE(OF) | ROLE(UNKNOWN)), ROLE(QUANTITY)))
		span_retype(span, ROLE_VERB);
	else if (span->role == ROLE_COMPARATOR &&
			 span_says(parse, span, "more|less|fewer|higher|lower") &&
			 is_comparable(span_after(parse, span, ROLES_LINKING)))
		rebind(span, ROLE_VERSUS, SHADE_NONE);
	else if (only_names_period(parse, span) || only_adorns_name(parse, span))
		span_retype(span, ROLE_FILLER);
	else if (span->role == ROLE_UNKNOWN && span_is(next, ROLE(PERIOD)) &&
			 span_says(parse, span, "end|ended|close|closed|finish|finished|exit|exited") &&
			 (span_after_in_clause(parse, next, 0) == NULL ||
			  span_says(parse, next + 1, "with|at|on")))
		rebind(span, ROLE_EXTENT, SHADE_CLOSING);
	else if (span_says(parse, span, "is available|are available") && parse->metrics == NIL)
		span_retype(span, ROLE_LIST);
	else if (span->role == ROLE_RELATIVE && span->end > span->first + 1 && before == NULL &&
			 span_is(next, ROLE(FIELD) | ROLE(GRAIN) | ROLE(DATE_PART) | ROLE(NUMBER) |
							   ROLE(WEEKDAYS) | ROLE(CALENDAR) | ROLE(OF)))
		span_retype(span, ROLE_WHICH);
	else if ((span_says(parse, span, "+") &&
			  !span_is(before, ROLE(NUMBER) | ROLE(VALUE) | ROLE(PERIOD) | ROLE(TERM))) ||
			 (span_says(parse, span, "include") && before == NULL && span_is(next, ROLE(METRIC))))
		span_retype(span, ROLE_AND);
	else if (span->role == ROLE_UNKNOWN && span_says(parse, span, "land") &&
			 span_says(parse, span_before(parse, span, ~ROLE(RELATIVE)), "where"))
		span_retype(span, ROLE_VERB);
	else if (ends_leaving_out(parse, span))
		rebind(span, ROLE_NOT, SHADE_POSTFIX);
	else if (span_says(parse, span, "order by") && before == NULL && span->index > 0 &&
			 span->role != ROLE_METRIC)
		rebind(span, ROLE_SORT, SHADE_NONE);
	else if (is_repeated_after_by(parse, span) || is_command(parse, span))
		span_retype(span, ROLE_FILLER);
	else if (tells_direction(parse, span))
		rebind(span, ROLE_CHANGE, SHADE_NONE);
	else if (addresses_reader(parse, span))
		span_retype(span, ROLE_FILLER);
	else if (span->role == ROLE_QUANTITY)
		weigh_quantity(parse, span);
	else if (span->role == ROLE_VERB)
		weigh_verb(parse, span);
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

/* "But" excepts after "all", and otherwise only leads on to something that speaks for itself. */
static void
settle_but(Parse *parse, Span *but)
{
	const Span *next = span_after(parse, but, 0);

	for (const Span *span = parse->spans; span < but; span++)
	{
		if (span_is(span, ROLE(ALL) | ROLE(EACH)) && !span_is(next, ROLE(ONLY)))
			return;
	}
	if (span_is(next, ROLE(VALUE) | ROLE(TERM) | ROLE(ARTICLE)))
		but->role = ROLE_UNKNOWN;
	else
		make_filler(but, but);
}

void
grammar_asides(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_NOT && span->end == span->first + 1 && span_says(parse, span, "but"))
			settle_but(parse, span);
		else if (span->role == ROLE_CALENDAR)
			parse->clock.calendar =
				span->keyword.shade == SHADE_FISCAL ? CALENDAR_FISCAL : CALENDAR_GREGORIAN;
		else if (span->role != ROLE_METRIC)
			pass_over_restatement(parse, span);
		settle_by_place(parse, span);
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
