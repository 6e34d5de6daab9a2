/*
 * spans.c
 *		Dividing a question into spans, around the words that have been taken for metrics.
 *
 * At each token the longest thing that starts there is taken, and of equally long ones the surest.
 */
#include "postgres.h"

#include "question/parse.h"

/* Sureness, in rising order. */
typedef enum Standing
{
	STANDING_NONE,
	STANDING_LOOSE,		/* part of a name, or its stem */
	STANDING_UNREACHED, /* a whole name of no use to these metrics */
	STANDING_LOOSE_REACHED,
	STANDING_LIGHT_WORD,
	STANDING_FAR_VALUE, /* one that only a one-to-many join leads to */
	STANDING_NAME,
	STANDING_NUMBER,
	STANDING_KEYWORD,
	STANDING_PERIOD,
	STANDING_MARKED_NAME /* capitals or its dimension's name show that it is meant */
} Standing;

typedef struct Pick
{
	Span span;
	Standing standing;
} Pick;

static void
consider(Pick *pick, Span span, Standing standing, int limit)
{
	if (span.end <= limit &&
		(span.end > pick->span.end || (span.end == pick->span.end && standing > pick->standing)))
		*pick = (Pick){span, standing};
}

static Role
sense_role(const Sense *sense)
{
	if (sense->term != NULL)
		return ROLE_TERM;
	return sense->value != NULL ? ROLE_VALUE : ROLE_FIELD;
}

static bool
senses_name(const List *senses, const Dimension *dimension)
{
	foreach_ptr (Sense, sense, senses)
	{
		if (sense->value == NULL && sense->dimension == dimension)
			return true;
	}
	return false;
}

static bool
has_dimension_beside(const Parse *parse, const Span *span, const Dimension *dimension)
{
	const Question *question = parse->question;
	const Span *before = parse->span_count == 0 ? NULL : &parse->spans[parse->span_count - 1];

	if (before != NULL && span_is(before, ROLE(FIELD)) && senses_name(before->senses, dimension))
		return true;
	foreach_ptr (Match, match,
				 span->end < question->sentence->count ? question->offers[span->end].matches : NIL)
	{
		if (senses_name(match->senses, dimension))
			return true;
	}
	return false;
}

/* A capital in mid-sentence, as the value has one: "on Annual". Months have one anyway. */
static bool
is_proper_name(const Parse *parse, const Span *span, const Sense *sense)
{
	const Token *token = &parse->question->sentence->tokens[span->first];

	return span->first > 0 && token->marks == MARK_SPACE && token->is_capitalised &&
		   !token->is_upper && (span->first == 1 || !token[-1].is_capitalised) &&
		   sense->value[0] >= 'A' && sense->value[0] <= 'Z' &&
		   parse->question->offers[span->first].period == NULL &&
		   english_weekday(token->lemma) == 0;
}

static bool
is_marked_value(const Parse *parse, const Span *span)
{
	const Token *token = &parse->question->sentence->tokens[span->first];

	foreach_ptr (Sense, sense, span->senses)
	{
		if (sense->fit == FIT_WHOLE &&
			(sense->is_code ? token->is_upper || has_dimension_beside(parse, span, sense->dimension)
							: is_proper_name(parse, span, sense) ||
								  has_dimension_beside(parse, span, sense->dimension)))
			return true;
	}
	return false;
}

/* A word that is a value too names a thing in "by branch", and in "the Leeds branch". */
static bool
is_marked_field(const Parse *parse, const Span *span)
{
	const Span *before = parse->span_count == 0 ? NULL : &parse->spans[parse->span_count - 1];
	int end = span->end;

	if (english_keyword(parse->question->sentence, span->first, &end) != NULL)
		return false;
	foreach_ptr (Sense, value, span_is(before, ROLE(VALUE)) ? before->senses : NIL)
	{
		foreach_ptr (Sense, sense, span->senses)
		{
			if (value->dimension != NULL && sense->dimension == NULL &&
				reach_model_of(parse, sense) == value->dimension->model)
				return true;
		}
	}
	return span_is(before,
				   ROLE(BY) | ROLE(PER) | ROLE(EACH) | ROLE(WHICH) | ROLE(EXTREME) | ROLE(NUMBER));
}

static Standing
standing_of(const Parse *parse, const Span *span)
{
	bool is_whole = false;
	bool is_near = false;
	bool is_reached = span->role == ROLE_TERM || span_is_reached(parse, span);

	foreach_ptr (Sense, sense, span->senses)
	{
		is_whole = is_whole || sense->fit == FIT_WHOLE;
		is_near = is_near || (span->role == ROLE_VALUE && reach_routes(parse, sense, false) != NIL);
	}
	if (!is_whole)
		return is_reached ? STANDING_LOOSE_REACHED : STANDING_LOOSE;
	if (!is_reached)
		return STANDING_UNREACHED;
	if (span->role == ROLE_TERM ||
		(span->role == ROLE_VALUE ? is_marked_value(parse, span) : is_marked_field(parse, span)))
		return STANDING_MARKED_NAME;
	return span->role == ROLE_VALUE && !is_near ? STANDING_FAR_VALUE : STANDING_NAME;
}

/* Only a verb or a plural stands for a value of its stem: "did cancel", "cancellations". */
static bool
may_take(const Sense *sense, const Token *token)
{
	return sense->fit != FIT_KIN || sense->value == NULL || token->is_plural ||
		   (token->is_verb && !english_is_gerund(token->word));
}

static void
consider_names(const Parse *parse, Pick *pick, int first, int limit, Role role)
{
	const List *matches = parse->question->offers[first].matches;

	foreach_ptr (Match, match, matches)
	{
		Span span = {.role = role, .first = first, .end = match->end};

		foreach_ptr (Match, other, match->end > limit ? NIL : matches)
		{
			foreach_ptr (Sense, sense, other->end == match->end ? other->senses : NIL)
			{
				if (sense_role(sense) == role &&
					may_take(sense, &parse->question->sentence->tokens[first]))
					span.senses = lappend(span.senses, sense);
			}
		}
		if (span.senses != NIL)
			consider(pick, span, standing_of(parse, &span), limit);
	}
}

/* A value may share its noun with the metric that follows: "current [accounts opened]". */
static void
consider_overlapping(const Parse *parse, Pick *pick, int first, int limit)
{
	foreach_ptr (Match, match, parse->question->offers[first].matches)
	{
		Span span = {.role = ROLE_VALUE, .first = first, .end = limit, .senses = match->senses};

		if (match->end == limit + 1 && match_ends_in_noun(parse->question, match) &&
			span_is_reached(parse, &span))
			consider(pick, span, STANDING_MARKED_NAME, limit);
	}
}

/* 1,500, five hundred, 2.5m, 70% */
static void
consider_number(const Sentence *sentence, Pick *pick, int first, int limit)
{
	const Token *token = &sentence->tokens[first];
	Cursor cursor = {sentence, first + 1};
	Span span = {.role = ROLE_NUMBER, .first = first};

	if (token->is_number)
		span.number = strtod(token->word, NULL);
	else if (english_cardinal(token->word) > 0)
		span.number = english_cardinal(token->word);
	else if (strcmp(token->word, "a") == 0 && english_multiplier(cursor_peek(&cursor, 0)->word) > 0)
		span.number = 1;
	else if (strcmp(token->word, "zero") != 0)
		return;
	if (!token->is_number && span.number >= 20 &&
		english_cardinal(cursor_peek(&cursor, 0)->word) > 0)
		span.number += english_cardinal(sentence->tokens[cursor.at++].word);
	while (english_multiplier(cursor_peek(&cursor, 0)->word) > 0)
		span.number *= english_multiplier(sentence->tokens[cursor.at++].word);
	if (first > 0 && sentence->text[token->start - 1] == '-' && (token->marks & MARK_SPACE))
		span.number = -span.number;
	span.is_percent = cursor_take(&cursor, "percent|per cent");
	span.end = cursor.at;
	consider(pick, span, STANDING_NUMBER, limit);
}

/* A keyword gives up its last word to an id that follows: "in order 17". */
static const Keyword *
find_keyword(const Question *question, int first, int *end)
{
	const Sentence *sentence = question->sentence;
	const Keyword *keyword = english_keyword(sentence, first, end);

	if (*end < first + 2 || *end == sentence->count ||
		!lexicon_is_noun(question->lexicon, sentence->tokens[*end - 1].lemma) ||
		(!sentence->tokens[*end].is_number && strcmp(sentence->tokens[*end].word, "number") != 0))
		return keyword;
	(*end)--;
	return english_keyword(sentence, first, end);
}

static void
consider_keyword(const Question *question, Pick *pick, int first, int limit)
{
	Span span = {.first = first, .end = limit};
	const Keyword *keyword = find_keyword(question, first, &span.end);
	int weekday = english_weekday(question->sentence->tokens[first].lemma);
	const RoleSet light = ROLE(FILLER) | ROLE(VERB) | ROLE(VAGUE) | ROLE(LIST) | ROLE(PURPOSE) |
						  ROLE(EVERYWHERE) | ROLE(MISSING) | ROLE(SPLIT) | ROLE(FORECAST) |
						  ROLE(CHANGE) | ROLE(EXTENT) | ROLE(TREND);

	if (keyword != NULL)
	{
		span.keyword = *keyword;
		span.role = keyword->role;
		consider(pick, span, span_is(&span, light) ? STANDING_LIGHT_WORD : STANDING_KEYWORD, limit);
	}
	if (weekday > 0)
		consider(pick,
				 (Span){ROLE_WEEKDAYS, .first = first, .end = first + 1,
						.keyword = {ROLE_WEEKDAYS, .number = 1 << weekday}},
				 STANDING_KEYWORD, limit);
}

static void
consider_period(const Parse *parse, Pick *pick, int first, int limit)
{
	const Offer *offer = &parse->question->offers[first];
	const Token *token = &parse->question->sentence->tokens[first];
	Span span = {ROLE_PERIOD, .first = first, .end = offer->period_end, .period = offer->period};

	/* In "top 3 March products" the number is not a day. */
	if (offer->period == NULL ||
		(token->is_number && strlen(token->word) <= 2 && parse->span_count > 0 &&
		 parse->spans[parse->span_count - 1].role == ROLE_EXTREME))
		return;
	if (token->is_number && span.end == first + 1)
		span.number = offer->period->from.year;
	consider(pick, span, STANDING_PERIOD, limit);
}

static Span
pick_span(const Parse *parse, int first, int limit)
{
	const Sentence *sentence = parse->question->sentence;
	Pick pick = {{ROLE_UNKNOWN, .first = first, .end = first + 1}, STANDING_NONE};

	consider_period(parse, &pick, first, limit);
	consider_keyword(parse->question, &pick, first, limit);
	consider_number(sentence, &pick, first, limit);
	consider_names(parse, &pick, first, limit, ROLE_TERM);
	consider_names(parse, &pick, first, limit, ROLE_VALUE);
	consider_names(parse, &pick, first, limit, ROLE_FIELD);
	consider_overlapping(parse, &pick, first, limit);
	pick.span.is_placed =
		pick.span.role >= FIRST_KEYWORD_ROLE && pick.span.role < FIRST_BINDING_ROLE;
	return pick.span;
}

/* The mention that has a token; of several, the one with the fewest others far from it. */
static Mention *
mention_at(const Parse *parse, int token)
{
	Mention *found = NULL;

	foreach_ptr (Mention, mention, parse->mentions)
	{
		if ((mention->tokens & TOKEN_BIT(token)) && (found == NULL || mention->is_contiguous))
			found = mention;
	}
	return found;
}

static Span
metric_span(const Parse *parse, int first)
{
	Span span = {ROLE_METRIC, .first = first, .end = first + 1, .is_placed = true};

	span.mention = mention_at(parse, first);
	while (span.end < parse->question->sentence->count &&
		   mention_at(parse, span.end) == span.mention)
		span.end++;
	return span;
}

/* A name that only hidden things have is refused, wherever it stands. */
static void
check_hidden(Parse *parse, const Span *span)
{
	bool is_hidden = false;

	if (span->role == ROLE_METRIC && !span->mention->is_doubtful)
		is_hidden = !access_sees_metric(parse->asker, span->mention->metric);
	foreach_ptr (Sense, sense, span->senses)
	{
		if (!sense->is_hidden && (sense->fit == FIT_WHOLE || span->role == ROLE_FIELD))
			return;
		is_hidden = is_hidden || (sense->is_hidden && sense->fit == FIT_WHOLE);
	}
	if (is_hidden)
		parse_forbid(parse, span);
}

void
spans_divide(Parse *parse)
{
	int count = parse->question->sentence->count;

	parse->spans = palloc(sizeof(Span) * Max(count, 1));
	for (int first = 0; first < count;)
	{
		int limit = first;
		Span span;

		while (limit < count && mention_at(parse, limit) == NULL)
			limit++;
		span = limit == first ? metric_span(parse, first) : pick_span(parse, first, limit);
		span.index = parse->span_count;
		parse->spans[parse->span_count++] = span;
		check_hidden(parse, &span);
		first = span.end;
	}
}
