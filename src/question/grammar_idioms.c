/*
 * grammar_idioms.c
 *		Words that play one part in one place, and another or none elsewhere.
 */
#include "postgres.h"

#include "question/parse.h"

/* Where the test holds, the span takes this role. */
typedef struct Idiom
{
	bool (*applies)(const Parse *parse, const Span *span);
	Role role;
	Shade shade;
} Idiom;

static Span *
word_before(const Parse *parse, const Span *span)
{
	return span_before_in_clause(parse, span, 0);
}

static Span *
word_after(const Parse *parse, const Span *span)
{
	return span_after_in_clause(parse, span, ROLES_SLIGHT);
}

/* "Orders that included a tent" */
static bool
takes_an_object(const Parse *parse, const Span *span)
{
	return span_has(span, ROLE_INCLUDING, SHADE_POSTFIX) &&
		   span_is(word_after(parse, span), ROLE(VALUE) | ROLE(TERM));
}

/* "With a rate above 5%" */
static bool
is_plain_with(const Parse *parse, const Span *span)
{
	return span->role == ROLE_INCLUDING && span_says(parse, span, "with") &&
		   !span_is(word_after(parse, span), ROLE(VALUE) | ROLE(TERM));
}

/* "Had a rate above 5%", "how much rain fell", "where did revenue land" */
static bool
is_light_verb(const Parse *parse, const Span *span)
{
	const Span *before = word_before(parse, span);

	if (span->role == ROLE_INCLUDING)
		return span_says(parse, span, "had|have|has") &&
			   !span_is(word_after(parse, span), ROLE(VALUE) | ROLE(TERM));
	if (span->role == ROLE_UNKNOWN)
		return span_says(parse, span, "land") &&
			   span_says(parse, span_before(parse, span, ~ROLE(RELATIVE)), "where");
	return span_says(parse, span, "fell") && span_is(before, ROLE(METRIC)) &&
		   span_is(span_before(parse, before, ROLE(OF) | ROLE(UNKNOWN)), ROLE(QUANTITY));
}

/* "More than in April" */
static bool
compares_without_number(const Parse *parse, const Span *span)
{
	const Span *other = span_after(parse, span, ROLES_LINKING);

	return span->role == ROLE_COMPARATOR &&
		   span_says(parse, span, "more|less|fewer|higher|lower") &&
		   (span_is(other, ROLE(VALUE)) || (span_is(other, ROLE(PERIOD)) && other->number == 0));
}

/* "Did we end 2025 with" */
static bool
closes_a_period(const Parse *parse, const Span *span)
{
	const Span *period = word_after(parse, span);

	return span->role == ROLE_UNKNOWN && span_is(period, ROLE(PERIOD)) &&
		   span_says(parse, span, "end|ended|close|closed|finish|finished|exit|exited") &&
		   (span_after_in_clause(parse, period, 0) == NULL ||
			span_says(parse, period + 1, "with|at|on"));
}

static bool
asks_what_exists(const Parse *parse, const Span *span)
{
	return parse->metrics == NIL && span_says(parse, span, "is available|are available");
}

/* "In which month ...?" */
static bool
opens_with_which(const Parse *parse, const Span *span)
{
	const RoleSet choosable = ROLE(FIELD) | ROLE(GRAIN) | ROLE(DATE_PART) | ROLE(NUMBER) |
							  ROLE(WEEKDAYS) | ROLE(CALENDAR) | ROLE(OF);

	return span->role == ROLE_RELATIVE && span->end > span->first + 1 &&
		   word_before(parse, span) == NULL && span_is(word_after(parse, span), choosable);
}

/* "Orders + units", "Include the units." */
static bool
adds_a_column(const Parse *parse, const Span *span)
{
	const Span *before = word_before(parse, span);

	if (span_says(parse, span, "plus"))
		return span_is(word_after(parse, span), ROLE(METRIC)) &&
			   metric_is_average(word_after(parse, span)->mention->metric);
	if (span_says(parse, span, "+"))
		return !span_is(before, ROLE(NUMBER) | ROLE(VALUE) | ROLE(PERIOD) | ROLE(TERM));
	return span_says(parse, span, "include") && before == NULL &&
		   span_is(word_after(parse, span), ROLE(METRIC));
}

static bool
is_order_by_clause(const Parse *parse, const Span *span)
{
	return span_says(parse, span, "order by|ordered by") && word_before(parse, span) == NULL &&
		   span->index > 0;
}

/* The "out" that closes the verb of "leaving A out", or NULL. */
static const Span *
particle_of(const Parse *parse, const Span *verb)
{
	const RoleSet listed = ROLE(VALUE) | ROLE(TERM) | ROLE(WEEKDAYS) | ROLE(PERIOD);
	const RoleSet between =
		listed | ROLE(ARTICLE) | ROLE(ALL) | ROLE(FIELD) | ROLE(METRIC) | ROLE(AND) | ROLE(OR);
	const Span *out =
		span_says(
			parse, verb,
			"leave|leaving|left|take|taking|keep|keeping|strip|stripping|filter|filtering|cut|cutting")
			? span_after_in_clause(parse, verb, between)
			: NULL;

	return out != NULL && span_says(parse, out, "out") && out->end == out->first + 1 &&
				   (span_roles_between(verb, out) & listed)
			   ? out
			   : NULL;
}

static bool
starts_leaving_out(const Parse *parse, const Span *span)
{
	return particle_of(parse, span) != NULL;
}

static bool
ends_leaving_out(const Parse *parse, const Span *span)
{
	for (const Span *verb = parse->spans; verb < span && span_says(parse, span, "out"); verb++)
	{
		if (particle_of(parse, verb) == span)
			return true;
	}
	return false;
}

/* "But" excepts after "all". Before a value it is unclear, and elsewhere it only leads on. */
static bool
is_plain_but(const Parse *parse, const Span *span)
{
	return span->role == ROLE_NOT && span->end == span->first + 1 &&
		   span_says(parse, span, "but") &&
		   (span_before(parse, span, ~(ROLE(ALL) | ROLE(EACH))) == NULL ||
			span_is(span_after(parse, span, 0), ROLE(ONLY)));
}

static bool
is_unclear_but(const Parse *parse, const Span *span)
{
	return is_plain_but(parse, span) &&
		   span_is(span_after(parse, span, 0), ROLE(VALUE) | ROLE(TERM) | ROLE(ARTICLE));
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
		   (span_says(parse, span, "include") &&
			(span_is(next, ROLE(VAGUE) | ROLE(QUANTITY)) ||
			 (next != NULL && english_is(span_head(parse, next)->lemma, WORDS_RATE))));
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

/* "Backlog due in May", "one overall rate" */
static bool
goes_without_saying(const Parse *parse, const Span *span)
{
	return (span->role == ROLE_UNKNOWN && parse->clock.looks_forward &&
			span_says(parse, span, "due")) ||
		   (span->role == ROLE_NUMBER && span_says(parse, span, "one overall|one combined"));
}

/* The word that ends "the smallest amount first" or "lowest rate to highest"; or NULL. */
static Span *
end_of_sort(const Parse *parse, const Span *span)
{
	const RoleSet named = ROLE(METRIC) | ROLE(GRAIN) | ROLE(QUANTITY) | ROLE(UNIT) | ROLE(FIELD);
	Span *end = span_after_in_clause(parse, span, named);
	Span *other = span_after_in_clause(parse, end, 0);

	if (span_is(end, ROLE(UNKNOWN)) && span_says(parse, end, "first|on top|at the top"))
		return span_is(other, ROLE(METRIC) | ROLE(FIELD) | ROLE(VALUE) | ROLE(UNKNOWN)) ? NULL
																						: end;
	return span->role == ROLE_EXTREME && span_says(parse, end, "to") &&
				   span_is(other, ROLE(EXTREME)) && other->keyword.shade != span->keyword.shade
			   ? other
			   : NULL;
}

/* A superlative that only says which row comes first picks none. */
static void
read_sort(const Parse *parse, Span *span)
{
	bool is_by_time = span_is(span, ROLE(PERIOD) | ROLE(EXTENT) | ROLE(UNKNOWN)) &&
					  span_says(parse, span, "latest|newest|most recent");
	Span *end = is_by_time || span->role == ROLE_EXTREME ? end_of_sort(parse, span) : NULL;
	Shade shade = is_by_time ? SHADE_LATEST : span->keyword.shade;

	if (end == NULL)
		return;
	span_retype(span, ROLE_SORT);
	span->keyword.shade = shade;
	for (span++; span <= end; span++)
	{
		if (span == end || span_is(span, ROLE(GRAIN) | ROLE(DIRECTION)))
			span_retype(span, ROLE_FILLER);
	}
}

static const Idiom idioms[] = {{takes_an_object, ROLE_INCLUDING, SHADE_CONTAINS},
							   {is_plain_with, ROLE_WITH, SHADE_NONE},
							   {is_light_verb, ROLE_VERB, SHADE_NONE},
							   {compares_without_number, ROLE_VERSUS, SHADE_NONE},
							   {closes_a_period, ROLE_EXTENT, SHADE_CLOSING},
							   {asks_what_exists, ROLE_LIST, SHADE_NONE},
							   {opens_with_which, ROLE_WHICH, SHADE_NONE},
							   {adds_a_column, ROLE_AND, SHADE_NONE},
							   {is_order_by_clause, ROLE_SORT, SHADE_NONE},
							   {starts_leaving_out, ROLE_FILLER, SHADE_NONE},
							   {ends_leaving_out, ROLE_NOT, SHADE_POSTFIX},
							   {is_unclear_but, ROLE_UNKNOWN, SHADE_NONE},
							   {is_plain_but, ROLE_FILLER, SHADE_NONE},
							   {only_names_period, ROLE_FILLER, SHADE_NONE},
							   {only_adorns_name, ROLE_FILLER, SHADE_NONE},
							   {is_repeated_after_by, ROLE_FILLER, SHADE_NONE},
							   {goes_without_saying, ROLE_FILLER, SHADE_NONE},
							   {is_command, ROLE_FILLER, SHADE_NONE},
							   {tells_direction, ROLE_CHANGE, SHADE_NONE},
							   {addresses_reader, ROLE_FILLER, SHADE_NONE}};

void
grammar_idioms(Parse *parse)
{
	foreach_span (span, parse)
	{
		read_sort(parse, span);
		for (size_t i = 0; i < lengthof(idioms) && span->role != ROLE_METRIC; i++)
		{
			if (!idioms[i].applies(parse, span))
				continue;
			span_retype(span, idioms[i].role);
			span->keyword.shade = idioms[i].shade;
			break;
		}
	}
}
