/*
 * lexicon_names.c
 *		Indexing the catalog's names, labels, synonyms, tags and terms, once for each layer.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "question/lexicon.h"

Sentence *
lexicon_phrase(const char *text)
{
	Sentence *phrase = sentence_stem(sentence_split(text));
	int kept = 0;

	for (int i = 0; i < phrase->count; i++)
	{
		if (!english_is(phrase->tokens[i].word, WORDS_SLIGHT))
			phrase->tokens[kept++] = phrase->tokens[i];
	}
	phrase->count = kept;
	return phrase;
}

/* Where a description stops saying what a thing is, and starts to qualify that. */
int
lexicon_head_end(const Sentence *description)
{
	for (int i = 0; i < description->count; i++)
	{
		const Token *token = &description->tokens[i];

		if (strcmp(token->word, "or") == 0)
			return 0;
		if ((i > 0 && (token->marks & (MARKS_BREAK | MARK_DOT | MARK_OPEN))) || token->is_number ||
			english_is(token->word, WORDS_CONTRAST))
			return i;
	}
	return description->count;
}

List *
lexicon_texts(const Naming *naming)
{
	List *texts = strings_append(NIL, naming->name);

	if (naming->label != NULL)
		texts = strings_append(texts, naming->label);
	return list_concat(texts, naming->synonyms);
}

static Sense *
sense_with_fit(Sense sense, Fit fit)
{
	Sense *copy = palloc(sizeof(Sense));

	*copy = sense;
	copy->fit = fit;
	return copy;
}

/* The direction that a phrase gives if it is nothing but a word such as "to". */
static Shade
cue_of(const Sentence *phrase)
{
	int end = phrase->count;
	const Keyword *keyword = end == 0 ? NULL : english_keyword(phrase, 0, &end);

	return keyword != NULL && end == phrase->count && keyword->role == ROLE_DIRECTION
			   ? keyword->shade
			   : SHADE_NONE;
}

static Shade
direction_of(const Naming *naming)
{
	const Sentence *name = sentence_split(naming->name);

	foreach_ptr (const char, synonym, naming->synonyms)
	{
		Shade cue = cue_of(sentence_split(synonym));

		if (cue != SHADE_NONE)
			return cue;
	}
	if (name->count > 0 && english_is(name->tokens[0].word, WORDS_SOURCE))
		return SHADE_FROM;
	return name->count > 0 && english_is(name->tokens[0].word, WORDS_TARGET) ? SHADE_TO
																			 : SHADE_NONE;
}

static void
add_name(Names *names, const char *text, Sense sense)
{
	Sentence *phrase = sentence_stem(sentence_split(text));

	if (phrase->count == 0 || cue_of(phrase) != SHADE_NONE)
		return;
	phrase_book_add(&names->book, phrase->tokens, phrase->count, sense_with_fit(sense, FIT_WHOLE));
	if (phrase->count == 1 && (sense.term == NULL || sense.term->decline != NULL))
		wordmap_add(names->book.kin, phrase->tokens[0].stem, sense_with_fit(sense, FIT_KIN));
}

/* A name's last words, with and without an ending such as "code". */
static void
add_name_parts(Names *names, const char *text, Sense sense)
{
	Sentence *phrase = sentence_split(text);
	const Sense *part = sense_with_fit(sense, FIT_PART);
	int count = phrase->count;
	bool has_ending = count > 1 && english_is(phrase->tokens[count - 1].word, WORDS_LABELLING);

	for (int first = 0; first < count; first++)
	{
		if (first > 0)
			phrase_book_add(&names->book, phrase->tokens + first, count - first, part);
		if (has_ending && first < count - 1)
			phrase_book_add(&names->book, phrase->tokens + first, count - first - 1, part);
	}
}

static void
add_dimension(Names *names, Dimension *dimension)
{
	const Naming *naming = &dimension->naming;
	const char *primary = dimension->model->primary_entity;
	Entity *entity = primary == NULL ? NULL : model_entity(dimension->model, primary);
	Sense sense = {.dimension = dimension};

	names->dimension_directions[dimension->index] = direction_of(naming);
	foreach_ptr (const char, text, lexicon_texts(naming))
		add_name(names, text, sense);
	foreach_ptr (const char, owner, entity == NULL ? NIL : lexicon_texts(&entity->naming))
	{
		foreach_ptr (const char, text, strings_append(list_copy(naming->synonyms), naming->name))
		{
			if (cue_of(sentence_split(text)) == SHADE_NONE)
				add_name(names, psprintf("%s %s", owner, text), sense);
		}
	}
	if (dimension->grain != GRAIN_NONE)
		return;
	add_name_parts(names, naming->name, sense);
	if (naming->label != NULL)
		add_name_parts(names, naming->label, sense);
}

static void
add_entity(Names *names, Entity *entity)
{
	Sense sense = {.entity = entity};

	names->entity_directions[entity->index] = direction_of(&entity->naming);
	foreach_ptr (const char, text, lexicon_texts(&entity->naming))
	{
		const Sentence *phrase = sentence_split(text);

		add_name(names, text, sense);
		if (phrase->count == 2 && strcmp(phrase->tokens[1].word, "number") == 0)
			phrase_book_add(&names->book, phrase->tokens, 1, sense_with_fit(sense, FIT_PART));
	}
	add_name(names, psprintf("%s id", entity->naming.name), sense);
}

/* The last word before any link such as "per", passing over a trailing participle. */
static void
find_head(MetricPhrase *phrase)
{
	const Token *words = phrase->words->tokens;
	int end = 1;

	while (end < phrase->words->count && !english_is(words[end].word, WORDS_LINK))
		end++;
	phrase->has_link = end < phrase->words->count;
	phrase->head = end - 1;
	for (int i = end - 1; i > 0; i--)
	{
		if (words[i].is_verb && !english_is_gerund(words[i].word))
			phrase->head = i - 1;
	}
}

static bool
same_lemmas(const Sentence *a, const Sentence *b)
{
	for (int i = 0; a->count == b->count && i < a->count; i++)
	{
		if (strcmp(a->tokens[i].lemma, b->tokens[i].lemma) != 0)
			return false;
	}
	return a->count == b->count;
}

static void
add_metric_phrase(Names *names, MetricPhrase phrase)
{
	MetricPhrase *kept;

	if (phrase.words->count == 0)
		return;
	for (int i = list_length(names->metric_phrases) - 1; i >= 0; i--)
	{
		const MetricPhrase *earlier = list_nth(names->metric_phrases, i);

		if (earlier->metric != phrase.metric || earlier->means != phrase.means)
			break;
		if (same_lemmas(earlier->words, phrase.words))
			return;
	}
	kept = palloc(sizeof(MetricPhrase));
	*kept = phrase;
	find_head(kept);
	names->metric_phrases = lappend(names->metric_phrases, kept);
	for (int i = 0; i < phrase.words->count; i++)
	{
		wordmap_add(names->metric_stems, phrase.words->tokens[i].stem, kept);
		phrase_book_add_word(&names->book, phrase.words->tokens[i].lemma);
	}
}

/* The other names of the entities that a word names. */
static List *
entity_aliases(const Names *names, const char *lemma)
{
	List *aliases = NIL;

	foreach_ptr (Sense, sense, wordmap_get(names->book.phrases, lemma))
	{
		foreach_ptr (const char, text,
					 sense->entity == NULL ? NIL : lexicon_texts(&sense->entity->naming))
		{
			if (strstr(text, lemma) == NULL)
				aliases = strings_append_unique(aliases, text);
		}
	}
	return aliases;
}

static void
add_variants(Names *names, Metric *metric, const char *text)
{
	const Sentence *words = lexicon_phrase(text);

	for (int i = 0; i < words->count; i++)
	{
		foreach_ptr (const char, alias, entity_aliases(names, words->tokens[i].lemma))
		{
			const Token *word = &words->tokens[i];
			Sentence *variant =
				lexicon_phrase(psprintf("%.*s%s%s", word->start, text, alias, text + word->end));

			add_metric_phrase(
				names, (MetricPhrase){.metric = metric, .words = variant, .is_variant = true});
		}
	}
}

static void
add_description(Names *names, Metric *metric)
{
	const char *text = metric->naming.description;
	const Sentence *description = sentence_split(text == NULL ? "" : text);
	int end = lexicon_head_end(description);
	int count = 0;

	for (int i = 0; i < end; i++)
		count += !english_is(description->tokens[i].word, WORDS_SLIGHT);
	if (count == 2)
		add_metric_phrase(
			names, (MetricPhrase){.metric = metric,
								  .words = lexicon_phrase(sentence_quote(description, 0, end)),
								  .is_description = true});
	pfree(description->tokens);
}

static void
add_metric(Names *names, Metric *metric)
{
	List *texts = lexicon_texts(&metric->naming);

	CHECK_FOR_INTERRUPTS();
	foreach_ptr (const char, text, texts)
		add_metric_phrase(names, (MetricPhrase){.metric = metric, .words = lexicon_phrase(text)});
	foreach_ptr (const char, text, texts)
		add_variants(names, metric, text);
	foreach_ptr (const char, tag, metric->tags)
		add_metric_phrase(
			names, (MetricPhrase){.metric = metric, .words = lexicon_phrase(tag), .is_tag = true});
	add_description(names, metric);
	if (metric->same_as != NULL)
		names->finer[metric->same_as->index] =
			lappend(names->finer[metric->same_as->index], metric);
}

/* A request that names metrics is looked for as they are. Returns false for any other. */
static bool
add_request(Names *names, const Layer *layer, const List *texts, const Doc *request)
{
	List *metrics = doc_strings(doc_get(request, "metrics"));
	Metric *metric = metrics == NIL ? NULL : layer_metric(layer, linitial(metrics));

	foreach_ptr (const char, text, metric == NULL ? NIL : texts)
		add_metric_phrase(
			names,
			(MetricPhrase){.metric = metric, .means = request, .words = lexicon_phrase(text)});
	return metric != NULL;
}

static void
add_layer(Names *names, Layer *layer)
{
	foreach_ptr (Entity, entity, layer->entities)
		add_entity(names, entity);
	foreach_ptr (Model, model, layer->models)
	{
		foreach_ptr (const char, text, lexicon_texts(&model->naming))
			add_name(names, text, (Sense){.model = model});
	}
	foreach_ptr (Dimension, dimension, layer->dimensions)
		add_dimension(names, dimension);
	foreach_ptr (Metric, metric, layer->metrics)
	{
		if (!metric->is_private)
			add_metric(names, metric);
	}
	foreach_ptr (SavedQuery, saved, layer->saved_queries)
		add_request(names, layer, lexicon_texts(&saved->naming), saved->request);
	foreach_ptr (Term, term, layer->terms)
	{
		if (add_request(names, layer, term->phrases, term->means))
			continue;
		foreach_ptr (const char, text, term->phrases)
			add_name(names, text, (Sense){.term = term});
	}
}

Names *
lexicon_names(Layer *layer)
{
	static Names *cached;
	static uint64 cached_generation;
	MemoryContext caller = CurrentMemoryContext;
	Names *names;

	if (cached != NULL && cached_generation == layer->generation)
		return cached;

	/* It moves under the layer only when whole, so an error leaves nothing behind. */
	MemoryContextSwitchTo(
		AllocSetContextCreate(caller, "metric_agent names", ALLOCSET_DEFAULT_SIZES));
	names = palloc0(sizeof(Names));
	names->context = CurrentMemoryContext;
	names->book = phrase_book_make();
	names->metric_stems = wordmap_make();
	names->finer = palloc0(sizeof(List *) * list_length(layer->metrics));
	names->glosses = palloc0(sizeof(struct Gloss *) * list_length(layer->metrics));
	names->dimension_directions = palloc0(sizeof(Shade) * list_length(layer->dimensions));
	names->entity_directions = palloc0(sizeof(Shade) * list_length(layer->entities));
	add_layer(names, layer);
	MemoryContextSwitchTo(caller);
	MemoryContextSetParent(names->context, layer->context);
	cached = names;
	cached_generation = layer->generation;
	return names;
}
