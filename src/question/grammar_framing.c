/*
 * grammar_framing.c
 *		Talk around a question: who wants the answer, and what for.
 *
 * Such talk may hold any words, so it is passed over only where a word such as "meeting" or
 * "writing" marks it, and the asker is told if it held a word that the rules do not know.
 */
#include "postgres.h"

#include "question/parse.h"

/* "For my weekly board slides": how many words may stand between "my" and "slides". */
#define MAX_PURPOSE_WORDS 2

#define ROLES_IDLE (ROLES_LINKING | ROLE(PURPOSE) | ROLE(AND) | ROLE(COMBINED) | ROLE(VAGUE))

static bool
starts_clause(const Parse *parse, const Span *span)
{
	int marks = span_marks(parse, span);

	return span->index == 0 || (marks & MARKS_BREAK) ||
		   ((marks & MARK_SPACE) && (marks & (MARK_DOT | MARK_DASH))) ||
		   span_says(parse, span, "and need|and i|and want|and would|so i|so can|so could");
}

/* "Their" or "those" may stand for something in the talk that has no place in the request. */
static bool
refers_back(const Parse *parse, const Span *last)
{
	for (const Span *span = last + 1; span < parse->spans + parse->span_count; span++)
	{
		if (span_says(parse, span, "they|them|their|those|these|its|his|her|he|she"))
			return true;
	}
	return false;
}

/* When the meeting is: "tomorrow", "on Monday", "at 3". Any other period may be the question's. */
static bool
is_appointment(const Parse *parse, const Span *span)
{
	const Point *point = span->role == ROLE_PERIOD ? &span->period->from : NULL;

	if (span->role == ROLE_NUMBER)
		return span_says(parse, span_before(parse, span, 0), "at|in");
	if (point == NULL)
		return span->role == ROLE_WEEKDAYS;
	return point->kind == POINT_RELATIVE && point->offset >= 0 && point->grain <= GRAIN_WEEK;
}

static bool
is_talk(const Parse *parse, const Span *span)
{
	foreach_ptr (Mention, mention, span->role == ROLE_UNKNOWN ? parse->question->mentions : NIL)
	{
		if (!mention->is_doubtful && (mention->tokens & TOKEN_BIT(span->first)))
			return false;
	}
	return span_is(span, ROLES_IDLE | ROLE(UNKNOWN) | ROLE(GRAIN)) || is_appointment(parse, span) ||
		   span_says(parse, span, "have a|have an");
}

/* Periods and values in the talk stay, for the other rules to place. */
static void
pass_over(Parse *parse, Span *first, Span *last)
{
	RoleSet held = span_roles_between(first - 1, last + 1);
	bool has_value = held & ROLE(VALUE);

	if ((held & (ROLE(UNKNOWN) | ROLE(VALUE))) && has_value != refers_back(parse, last))
		return;
	if (held & ROLE(UNKNOWN))
		parse->caveats = caveats_add(
			parse->caveats, "reading",
			psprintf("\"%s\" was not taken as part of the question.",
					 sentence_quote(parse->question->sentence, first->first, last->end)));
	for (Span *span = first; span <= last; span++)
	{
		if (is_talk(parse, span))
			span_retype(span, ROLE_FILLER);
	}
}

/* "Board pack:", "I'm writing a piece on travel." */
static bool
pass_over_clause(Parse *parse, Span *mark)
{
	Span *first = mark;
	Span *last = mark;

	while (!starts_clause(parse, first))
		first--;
	while (last->index + 1 < parse->span_count && !starts_clause(parse, last + 1))
		last++;
	for (const Span *span = first; span <= last; span++)
	{
		if (!is_talk(parse, span) && !span_is(span, ROLE(PERIOD) | ROLE(VALUE)))
			return false;
	}
	if (last - first + 1 == parse->span_count ||
		((span_roles_between(first - 1, last + 1) & ~(ROLES_IDLE | ROLE(PERIOD))) &&
		 !span_is(first, ROLE(PURPOSE)) &&
		 !span_says(parse, first, "i|we|my|it|this|for|need|quick|ahead|got|have")))
		return false;
	pass_over(parse, first, last);
	return true;
}

/* "... for my deck", "... for tomorrow's call" */
static void
pass_over_phrase(Parse *parse, Span *noun)
{
	const RoleSet qualifiers = ROLE(UNKNOWN) | ROLE(PURPOSE) | ROLE(FILLER) | ROLE(GRAIN);
	Span *article = span_before_in_clause(parse, noun, qualifiers);
	Span *opener = span_before_in_clause(parse, article, 0);
	Span *after = span_after_in_clause(parse, noun, ROLE(PREPOSITION));

	if (opener == NULL || noun->index - article->index > MAX_PURPOSE_WORDS + 1 ||
		!(span_is(article, ROLE(ARTICLE)) ||
		  (is_appointment(parse, article) && span_head(parse, article)->is_possessive)) ||
		!(span_says(parse, opener, "for") || span_is(opener, ROLE(PURPOSE))))
		return;
	pass_over(parse, opener,
			  after != NULL && is_appointment(parse, after) && after->role != ROLE_NUMBER ? after
																						  : noun);
}

/* "Finance is asking for ...", "my boss wants ..." */
static void
pass_over_requester(Parse *parse, Span *verb)
{
	Span *first = verb;

	while (!starts_clause(parse, first) && verb - first <= MAX_PURPOSE_WORDS &&
		   span_is(first - 1, ROLE(UNKNOWN) | ROLE(PURPOSE) | ROLE(ARTICLE)))
		first--;
	if (first < verb && starts_clause(parse, first))
		pass_over(parse, first, verb);

	/* In "Leeds wants total spend", Leeds may be only who asks. */
	else if (span_is(span_before_in_clause(parse, verb, 0), ROLE(VALUE)) &&
			 !refers_back(parse, verb))
		span_retype(verb, ROLE_UNKNOWN);
}

/* "I need it by Friday." */
static void
pass_over_deadline(Parse *parse, Span *need)
{
	Span *day = span_after_in_clause(parse, need, ROLE(BY) | ROLE(PREPOSITION));

	if (day == NULL || day->role == ROLE_NUMBER || !is_appointment(parse, day) ||
		span_before(parse, need, ~ROLE(PERIOD)) == NULL)
		return;
	for (Span *span = need; span <= day; span++)
		span_retype(span, ROLE_FILLER);
}

void
grammar_framing(Parse *parse)
{
	foreach_span (span, parse)
	{
		if (span->role == ROLE_FILLER &&
			span_says(parse, span, "i need it|i need this|need it|need this"))
			pass_over_deadline(parse, span);
		else if (span_is(span, ROLE(FILLER)) &&
				 span_says(parse, span, "wants|needs|asked|is asking|has asked|would like"))
			pass_over_requester(parse, span);
		else if ((span->role == ROLE_PURPOSE ||
				  (span->role == ROLE_FILLER && span_says(parse, span, "report|summary|chart"))) &&
				 !span_is(span_after_in_clause(parse, span, 0), ROLE(PURPOSE)) &&
				 (span->role != ROLE_PURPOSE || !pass_over_clause(parse, span)))
			pass_over_phrase(parse, span);
	}
}
