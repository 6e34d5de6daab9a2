/*
 * gloss.c
 *		Words that only repeat what a metric is: "placed" in "orders placed".
 *
 * They come from the metric's other names, from the day that it is counted on, and from the head of
 * its description. The head ends where a description starts to qualify, since "before tax" must not
 * make "tax" a harmless word.
 */
#include "postgres.h"

#include "question/parse.h"

typedef struct Gloss
{
	Sentence *description;
	int head_end;
	bool has_and;	  /* the head lists things, so one of them is not the whole */
	List *name_stems; /* of its names, short of any link */
	List *barred;	  /* Sentence */
} Gloss;

static Sentence *
split_description(const Naming *naming)
{
	return sentence_stem(sentence_split(naming->description == NULL ? "" : naming->description));
}

static Gloss *
make_gloss(const Names *names, const Metric *metric)
{
	Gloss *gloss = palloc0(sizeof(Gloss));

	gloss->description = split_description(&metric->naming);
	gloss->head_end = lexicon_head_end(gloss->description);
	for (int i = 0; i < gloss->head_end; i++)
		gloss->has_and = gloss->has_and || strcmp(gloss->description->tokens[i].word, "and") == 0;
	foreach_ptr (MetricPhrase, phrase, names->metric_phrases)
	{
		for (int i = 0; phrase->metric == metric && phrase->means == NULL &&
						!phrase->is_description && i < phrase->words->count;
			 i++)
		{
			if (i > 0 && english_is(phrase->words->tokens[i].word, WORDS_LINK))
				break;
			gloss->name_stems =
				strings_append_unique(gloss->name_stems, phrase->words->tokens[i].stem);
		}
	}
	foreach_ptr (const char, text, metric->not_for)
		gloss->barred = lappend(gloss->barred, sentence_stem(sentence_split(text)));
	return gloss;
}

static const Gloss *
gloss_of(const Parse *parse, const Metric *metric)
{
	Names *names = parse->question->lexicon->names;

	if (names->glosses[metric->index] == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(names->context);

		names->glosses[metric->index] = make_gloss(names, metric);
		MemoryContextSwitchTo(caller);
	}
	return names->glosses[metric->index];
}

static const Token *
find_stem(const Sentence *sentence, int end, const char *stem)
{
	for (int i = 0; i < end; i++)
	{
		if (strcmp(sentence->tokens[i].stem, stem) == 0)
			return &sentence->tokens[i];
	}
	return NULL;
}

bool
gloss_describes(const Parse *parse, const Metric *metric, const Token *token)
{
	const Gloss *gloss = gloss_of(parse, metric);
	const Token *word = find_stem(gloss->description, gloss->head_end, token->stem);

	if (word == NULL)
		return metric->same_as != NULL && gloss_describes(parse, metric->same_as, token);
	return word->is_verb ? !token->is_plural : !gloss->has_and;
}

/* Whether a word is in the name of a dimension, or of its column. */
bool
gloss_is_in_name(const Dimension *dimension, const Token *token)
{
	const Sentence *name =
		sentence_stem(sentence_split(psprintf("%s %s", dimension->naming.name, dimension->expr)));

	return find_stem(name, name->count, token->stem) != NULL;
}

/* Whether a verb tells of the event that a dimension records. */
bool
gloss_is_of_dimension(const Dimension *dimension, const Token *token)
{
	const Sentence *description;
	const Token *word;

	if (dimension == NULL || token->is_plural)
		return false;
	if (gloss_is_in_name(dimension, token))
		return token->is_verb;
	description = split_description(&dimension->naming);
	word = find_stem(description, lexicon_head_end(description), token->stem);
	return word != NULL && (word->is_verb || token->is_verb);
}

/* How many of the question's tokens, from one on, are a whole proper name in a description. */
static int
proper_name_at(const Sentence *description, const Sentence *sentence, int first)
{
	const Token *words = description->tokens;

	for (int at = 1; at < lexicon_head_end(description); at++)
	{
		int count = 0;

		while (at + count < description->count && words[at + count].is_capitalised &&
			   first + count < sentence->count &&
			   strcmp(words[at + count].word, sentence->tokens[first + count].word) == 0)
			count++;
		if (count > 0 && strcmp(words[at - 1].word, "the") == 0 &&
			at + count < description->count && !words[at + count].is_capitalised)
			return count;
	}
	return 0;
}

/* Whether the tokens from one up to *end name a place that all of the metrics' rows are from or to.
 */
bool
gloss_names_setting(const Parse *parse, int first, Shade cue, int *end)
{
	const Model *model = list_length(parse->models) == 1 ? linitial(parse->models) : NULL;

	foreach_ptr (Dimension, dimension, model == NULL || cue == SHADE_NONE ? NIL : model->dimensions)
	{
		if (parse->question->lexicon->names->dimension_directions[dimension->index] != cue)
			continue;
		*end = first + proper_name_at(split_description(&dimension->naming),
									  parse->question->sentence, first);
		if (*end > first)
			return true;
	}
	return false;
}

bool
gloss_is_of_time(const Parse *parse, const Token *token)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		foreach_ptr (Metric, leaf, metric_leaves(metric))
		{
			if (gloss_is_of_dimension(leaf->measure.time, token))
				return true;
		}
	}
	return false;
}

/* The joined model, named just before, whose event a verb tells: "on orders placed". */
static Model *
model_told_of(const Parse *parse, const Span *span)
{
	const Span *noun = span_before_in_clause(parse, span, ROLES_LINKING | ROLE(VALUE));

	foreach_ptr (Sense, sense, span_is(noun, ROLE(FIELD)) ? noun->senses : NIL)
	{
		Model *model = reach_model_of(parse, sense);

		if (model != NULL && gloss_is_of_dimension(model->default_time, span_head(parse, span)))
			return model;
	}
	return NULL;
}

/* Whether the word is part of another metric's name as the question has it, or as it could. */
static bool
suggests_another(const Parse *parse, const Span *span)
{
	const Span *next = span_after_in_clause(parse, span, 0);
	const Token *token = span_head(parse, span);

	foreach_ptr (Mention, mention, parse->question->mentions)
	{
		if ((mention->tokens & TOKEN_BIT(span->first)) &&
			!list_member_ptr(parse->metrics, mention->metric) && !mention->is_doubtful &&
			!mention->is_restated && mention->cost <= COST_SCATTERED &&
			(mention->tokens & ~TOKEN_BIT(span->first)) != 0 && token->is_verb &&
			mention->is_contiguous)
			return true;
	}
	return span_is(next, ROLE(METRIC)) &&
		   !span_is(span_before_in_clause(parse, span, 0),
					ROLE(FIELD) | ROLE(VERB) | ROLE(RELATIVE)) &&
		   wordmap_has(parse->question->lexicon->names->metric_stems, token->stem);
}

static bool
repeats_name(const Gloss *gloss, const Token *token)
{
	foreach_ptr (const char, word, english_echoed(token->word))
	{
		if (strings_contain(gloss->name_stems, english_stem(word)))
			return true;
	}
	return strings_contain(gloss->name_stems, token->stem);
}

bool
gloss_has(const Parse *parse, const Metric *metric, const Token *token)
{
	return repeats_name(gloss_of(parse, metric), token) || gloss_describes(parse, metric, token);
}

/* Marks the span as a gloss if it is one. */
bool
gloss_explains(const Parse *parse, Span *span)
{
	const Token *token = span_head(parse, span);
	bool is_named = false;

	if (span->end - span->first > 1 || token->is_number || english_is(token->word, WORDS_LINK) ||
		(english_is(token->word, WORDS_STATE) && !token->is_verb))
		return false;
	foreach_ptr (Metric, metric, parse->metrics)
	{
		is_named = is_named || repeats_name(gloss_of(parse, metric), token);
		span->is_described = span->is_described || gloss_describes(parse, metric, token);
	}
	if (is_named)
		return true;
	if (suggests_another(parse, span))
		return false;
	if (span->is_described)
		return true;

	/* In "trains departed on time", the verb says what was on time. */
	if (gloss_is_of_time(parse, token))
		return !span_is(span_after_in_clause(parse, span, 0), ROLE(METRIC)) ||
			   !span_is(span_before_in_clause(parse, span, ROLE(RELATIVE)), ROLE(FIELD));
	span->glossed = model_told_of(parse, span);
	return span->glossed != NULL;
}

static bool
is_content(const Token *word)
{
	return !english_is(word->word, WORDS_SLIGHT) && !english_is_filler(word->word) &&
		   !english_is(word->word, WORDS_COUNTING) && !english_is(word->word, WORDS_MEASURING);
}

/*
 * Whether the question says what the description does of the thing that a doubtful mention names:
 * all of its "who ..." clause, but for a closing noun.
 */
bool
gloss_supports(const Parse *parse, const Mention *mention)
{
	const Gloss *gloss = gloss_of(parse, mention->metric);
	const Sentence *sentence = parse->question->sentence;
	const Token *words = gloss->description->tokens;
	int at = 0;
	int said = 0;

	while (at < gloss->head_end && strcmp(words[at].word, "who") != 0 &&
		   strcmp(words[at].word, "that") != 0)
		at++;
	for (at++; at < gloss->head_end && !english_is(words[at].word, WORDS_LINK); at++)
	{
		const Token *token = find_stem(sentence, sentence->count, words[at].stem);
		bool is_last = at + 1 == gloss->head_end || english_is(words[at + 1].word, WORDS_LINK);

		if (!is_content(&words[at]))
			continue;
		if (token == NULL && !(is_last && said > 0 && !words[at].is_verb))
			return false;
		said += token != NULL && !(mention->tokens & TOKEN_BIT(token - sentence->tokens));
	}
	return said > 0;
}

/* Whether every metric's description has a pair of words such as "before tax". */
bool
gloss_restates(const Parse *parse, const Token *marker, const Token *word)
{
	foreach_ptr (Metric, metric, parse->metrics)
	{
		const Metric *described = metric->same_as == NULL ? metric : metric->same_as;
		const Sentence *description = gloss_of(parse, described)->description;
		const Token *found = find_stem(description, description->count, word->stem);

		if (found == NULL || found == description->tokens)
			return false;
		if (strcmp(found[-1].stem, marker->stem) != 0 &&
			!(strcmp(word->stem, "tax") == 0 && strcmp(found[-1].word, "before") == 0 &&
			  strcmp(marker->stem, "without") == 0))
			return false;
	}
	return parse->metrics != NIL;
}

static bool
has_phrase(const Sentence *sentence, const Sentence *phrase)
{
	for (int first = 0; first + phrase->count <= sentence->count; first++)
	{
		int i = 0;

		while (i < phrase->count &&
			   strcmp(sentence->tokens[first + i].stem, phrase->tokens[i].stem) == 0)
			i++;
		if (i > 0 && i == phrase->count)
			return true;
	}
	return false;
}

/* Whether the question has one of the phrases that must never lead to a metric. */
bool
gloss_bars(const Parse *parse, const Metric *metric)
{
	foreach_ptr (Sentence, phrase, gloss_of(parse, metric)->barred)
	{
		if (has_phrase(parse->question->sentence, phrase))
			return true;
	}
	return metric->same_as != NULL && gloss_bars(parse, metric->same_as);
}
