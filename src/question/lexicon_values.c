/*
 * lexicon_values.c
 *		Indexing the values that an asker can name, and finding those that are named in part.
 *
 * An index is kept for each of the last few kinds of asker, until any dimension's values change.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "question/lexicon.h"
#include "warehouse/values.h"

#define KEPT_INDEXES 8
#define MAX_CODE_LENGTH 4
#define MAX_VALUE_BYTES 200

/* A word that more values have says too little to be worth following up. */
#define MAX_SHARERS 300

/* A word that this many of a dimension's values have is a kind, such as "bank", and not a name. */
#define COMMON_SHARERS 3

/* One dimension's values as this call finds them. */
typedef struct Source
{
	Dimension *dimension;
	const ValueSet *seen; /* NULL if the dimension is hidden */
	const ValueSet *withheld;
} Source;

typedef struct KeptIndex
{
	char *cache_key;
	uint64 layer_generation;
	uint64 *generations; /* two for each source */
	Values *values;
} KeptIndex;

static KeptIndex kept_indexes[KEPT_INDEXES];

static List *
find_sources(Asker *asker)
{
	List *sources = NIL;

	foreach_ptr (Dimension, dimension, asker->layer->dimensions)
	{
		Source *source;

		if (dimension->grain != GRAIN_NONE)
			continue;
		source = palloc0(sizeof(Source));
		source->dimension = dimension;
		if (access_sees_dimension(asker, dimension))
			source->seen = values_of(asker, dimension);
		source->withheld = values_withheld(asker, dimension);
		sources = lappend(sources, source);
	}
	return sources;
}

static bool
looks_like_code(const char *text)
{
	size_t length = strlen(text);

	return length <= MAX_CODE_LENGTH && strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == length;
}

static void
add_parts(Values *values, Sense *sense, const Sentence *phrase)
{
	sense->word_count = phrase->count;
	sense->words = palloc(sizeof(char *) * phrase->count);
	for (int i = 0; i < phrase->count; i++)
	{
		sense->words[i] = phrase->tokens[i].lemma;
		wordmap_add(values->parts, sense->words[i], sense);
	}
}

/* A bare number names no value by itself: its dimension has to be named with it. */
static void
add_value(Values *values, const char *text, Sense template, bool has_parts)
{
	Sentence *phrase;
	Sense *sense;

	if (text[0] == '\0' || strlen(text) > MAX_VALUE_BYTES ||
		(text[1 + strspn(text + 1, "0123456789.")] == '\0' &&
		 strchr("0123456789-", text[0]) != NULL))
		return;
	phrase = sentence_split(text);
	if (phrase->count == 0)
		return;
	sense = palloc(sizeof(Sense));
	*sense = template;
	sense->is_code = looks_like_code(text);
	phrase_book_add(&values->book, phrase->tokens, phrase->count, sense);
	if (has_parts && phrase->count > 1 && strchr(text, ' ') != NULL)
		add_parts(values, sense, phrase);
	if (phrase->count == 1 && !phrase->tokens[0].is_capitalised &&
		english_is_verb_form(phrase->tokens[0].word) && !english_is_gerund(phrase->tokens[0].word))
	{
		Sense *kin = palloc(sizeof(Sense));

		*kin = *sense;
		kin->fit = FIT_KIN;
		wordmap_add(values->book.kin, english_stem(phrase->tokens[0].lemma), kin);
	}
	pfree(phrase->tokens);
	pfree(phrase);
}

/* A flag's name says that it is true: "gift" for is_gift. */
static bool
add_flag(Values *values, const Source *source)
{
	const Naming *naming = &source->dimension->naming;
	Sense sense = {.dimension = source->dimension, .value = "true"};
	const char *name = naming->name;

	foreach_ptr (const char, value, source->seen->values)
	{
		if (strcmp(value, "true") != 0 && strcmp(value, "false") != 0)
			return false;
	}
	if (source->seen->values == NIL)
		return false;
	if (strncmp(name, "is_", 3) == 0 || strncmp(name, "has_", 4) == 0)
		name = strchr(name, '_') + 1;
	add_value(values, name, sense, false);
	if (english_is_verb_form(name))
		add_value(values, psprintf("un%s", name),
				  (Sense){.dimension = source->dimension, .value = "false"}, false);
	foreach_ptr (const char, synonym, naming->synonyms)
		add_value(values, synonym, sense, false);
	return true;
}

static void
add_source(Values *values, const Source *source)
{
	Dimension *dimension = source->dimension;
	List *withheld = source->withheld->values;

	if (source->seen != NULL && !source->seen->is_complete)
		values->unindexed = lappend(values->unindexed, dimension);
	if (source->seen != NULL && !add_flag(values, source))
	{
		foreach_ptr (const char, value, source->seen->values)
		{
			CHECK_FOR_INTERRUPTS();
			add_value(values, value, (Sense){.dimension = dimension, .value = pstrdup(value)},
					  true);
		}
	}
	foreach_ptr (const char, value, withheld)
		add_value(values, value,
				  (Sense){.dimension = dimension, .value = pstrdup(value), .is_hidden = true},
				  false);
	foreach_doc (entry, dimension->value_synonyms)
	{
		Sense sense = {.dimension = dimension,
					   .value = entry->key,
					   .is_hidden = strings_contain(withheld, entry->key)};

		add_value(values, entry->key, sense, false);
		foreach_ptr (const char, synonym, doc_strings(entry))
			add_value(values, synonym, sense, false);
	}
}

static uint64 *
source_generations(const List *sources)
{
	uint64 *generations = palloc0(sizeof(uint64) * 2 * list_length(sources));
	uint64 *next = generations;

	foreach_ptr (Source, source, sources)
	{
		*next++ = source->seen == NULL ? 0 : source->seen->generation + 1;
		*next++ = source->withheld->generation;
	}
	return generations;
}

static KeptIndex
build_index(const Asker *asker, const List *sources)
{
	MemoryContext caller = MemoryContextSwitchTo(AllocSetContextCreate(
		CurrentMemoryContext, "metric_agent value phrases", ALLOCSET_DEFAULT_SIZES));
	Values *values = palloc0(sizeof(Values));
	KeptIndex index = {pstrdup(asker->cache_key), asker->layer->generation,
					   source_generations(sources), values};

	values->context = CurrentMemoryContext;
	values->book = phrase_book_make();
	values->parts = wordmap_make();
	values->weights = wordmap_make();
	foreach_ptr (Source, source, sources)
		add_source(values, source);
	MemoryContextSwitchTo(caller);
	MemoryContextSetParent(values->context, CacheMemoryContext);
	return index;
}

void
lexicon_attach_values(Lexicon *lexicon)
{
	const Asker *asker = lexicon->asker;
	List *sources = find_sources(lexicon->asker);
	int slot = 0;
	KeptIndex index;

	while (slot < KEPT_INDEXES - 1 && !string_equal(kept_indexes[slot].cache_key, asker->cache_key))
		slot++;
	index = kept_indexes[slot];
	if (!string_equal(index.cache_key, asker->cache_key) ||
		index.layer_generation != asker->layer->generation ||
		memcmp(index.generations, source_generations(sources),
			   sizeof(uint64) * 2 * list_length(sources)) != 0)
	{
		index = build_index(asker, sources);

		/* A reading further up the stack may still be using the old one. */
		if (kept_indexes[slot].values != NULL)
			MemoryContextSetParent(kept_indexes[slot].values->context, TopTransactionContext);
	}
	memmove(kept_indexes + 1, kept_indexes, sizeof(KeptIndex) * slot);
	kept_indexes[0] = index;
	lexicon->values = index.values;
}

static bool
is_common_in(const Values *values, const Dimension *dimension, const char *word)
{
	int sharers = 0;

	foreach_ptr (Sense, sense, wordmap_get(values->parts, word))
	{
		if (sense->dimension == dimension && ++sharers == COMMON_SHARERS)
			return true;
	}
	return english_is(word, WORDS_NAME_SUFFIX);
}

/* Whether some of a value's words, from one of them on, are enough to stand for it. */
static bool
is_telling(const Values *values, const Sense *sense, int offset, const Token *tokens, int count)
{
	bool is_all_filler = true;

	for (int i = 0; i < count; i++)
	{
		if (!tokens[i].is_number && strlen(tokens[i].word) > 2 && !english_knows(tokens[i].word))
			return true;
		is_all_filler = is_all_filler && (tokens[i].is_number || english_is_filler(tokens[i].word));
	}
	if (is_all_filler || (offset > 0 && count == 1))
		return false;
	if (count > 1)
		return offset == 0 || tokens[0].is_capitalised;
	for (int i = 1; i < sense->word_count; i++)
	{
		if (!is_common_in(values, sense->dimension, sense->words[i]))
			return false;
	}
	return tokens[0].is_capitalised || english_is(tokens[0].word, WORDS_PLACE);
}

/* How many tokens agree with a value's words, at the first place where the first of them does. */
static int
agreeing_words(const Sense *sense, const Sentence *sentence, int first, int *offset)
{
	const Token *tokens = &sentence->tokens[first];
	int count = 1;

	for (*offset = 0; strcmp(sense->words[*offset], tokens[0].lemma) != 0;)
		(*offset)++;
	while (*offset + count < sense->word_count && first + count < sentence->count &&
		   !(tokens[count].marks & MARKS_BREAK) &&
		   strcmp(sense->words[*offset + count], tokens[count].lemma) == 0)
		count++;
	return count;
}

/* After "to" or "in", the name of an area means all of the area. */
static bool
names_an_area(const Sentence *sentence, int first)
{
	const Token *token = &sentence->tokens[first];

	return first > 0 && english_is(token->word, WORDS_PLACE) &&
		   strings_contain(list_make4("to", "into", "in", "from"), token[-1].word);
}

/* The values that have the longest run of the tokens among their words, or NULL. */
Match *
lexicon_match_part(const Lexicon *lexicon, const Sentence *sentence, int first)
{
	const Token *tokens = &sentence->tokens[first];
	List *sharers = wordmap_get(lexicon->values->parts, tokens[0].lemma);
	Match *match = NULL;

	foreach_ptr (Sense, sense, list_length(sharers) > MAX_SHARERS ? NIL : sharers)
	{
		int offset;
		int count = agreeing_words(sense, sentence, first, &offset);
		Sense *part;

		if ((match != NULL && first + count < match->end) ||
			(count == 1 && names_an_area(sentence, first)) ||
			!is_telling(lexicon->values, sense, offset, tokens, count))
			continue;
		if (match == NULL || first + count > match->end)
			match = palloc0(sizeof(Match));
		part = palloc(sizeof(Sense));
		*part = *sense;
		part->fit = offset == 0 ? FIT_START : FIT_PART;
		match->end = first + count;
		match->senses = lappend(match->senses, part);
	}
	return match;
}
