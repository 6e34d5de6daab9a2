/*
 * english.c
 *		Look-ups in the English tables, which a backend indexes when it first needs them.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "nodes/value.h"
#include "tsearch/ts_cache.h"
#include "tsearch/ts_public.h"
#include "utils/memutils.h"

#include "common/strings.h"
#include "question/english.h"
#include "question/wordmap.h"

typedef struct KeywordPhrase
{
	const Keyword *keyword;
	List *words;
} KeywordPhrase;

typedef struct English
{
	WordMap *classes[WORD_CLASS_COUNT];
	WordMap *known;
	WordMap *keywords; /* KeywordPhrase, by first word */
	WordMap *spellings;
	WordMap *singulars;
	WordMap *presents;
	WordMap *kin;
	WordMap *echoes;
	WordMap *months;
	WordMap *weekdays;
	WordMap *cardinals;
	WordMap *ordinals;
	WordMap *multipliers;
	List *vocabulary;
	Oid stemmer;
} English;

/* Reads "a=b,c d=e", in which b and c stand for a, and e for d. */
static WordMap *
index_equivalents(English *english, const char *table)
{
	WordMap *map = wordmap_make();

	foreach_ptr (char, entry, string_split(table, " "))
	{
		List *sides = string_split(entry, "=");

		foreach_ptr (char, word, string_split(lsecond(sides), ","))
		{
			wordmap_add(map, word, linitial(sides));
			wordmap_add(english->known, word, NULL);
		}
	}
	return map;
}

static WordMap *
index_words(English *english, const char *table)
{
	WordMap *map = wordmap_make();

	foreach_ptr (char, word, string_split(table, " "))
	{
		wordmap_add(map, word, NULL);
		wordmap_add(english->known, word, NULL);
	}
	return map;
}

static void
index_keyword(English *english, const Keyword *keyword)
{
	foreach_ptr (char, text, string_split(keyword->words, "|"))
	{
		KeywordPhrase *phrase = palloc(sizeof(KeywordPhrase));

		phrase->keyword = keyword;
		phrase->words = string_split(text, " ");
		wordmap_add(english->keywords, linitial(phrase->words), phrase);
		foreach_ptr (char, word, phrase->words)
			wordmap_add(english->known, word, NULL);
		if (list_length(phrase->words) == 1)
			english->vocabulary = lappend(english->vocabulary, text);
	}
}

static English *
index_tables(void)
{
	English *english = palloc0(sizeof(English));

	english->known = wordmap_make();
	english->keywords = wordmap_make();
	english->vocabulary = string_split(english_classes[WORDS_TIME], " ");
	for (int i = 0; i < WORD_CLASS_COUNT; i++)
		english->classes[i] = index_words(english, english_classes[i]);
	for (const Keyword *keyword = english_keywords; keyword->words != NULL; keyword++)
		index_keyword(english, keyword);
	english->spellings = index_equivalents(english, english_spellings);
	english->singulars = index_equivalents(english, english_plurals);
	english->presents = index_equivalents(english, english_past_forms);
	english->kin = index_equivalents(english, english_kin);
	english->echoes = index_equivalents(english, english_echoes);
	english->months = index_equivalents(english, english_months);
	english->weekdays = index_equivalents(english, english_weekdays);
	english->cardinals = index_equivalents(english, english_cardinals);
	english->ordinals = index_equivalents(english, english_ordinals);
	english->multipliers = index_equivalents(english, english_multipliers);
	english->stemmer =
		get_ts_dict_oid(list_make2(makeString("pg_catalog"), makeString("english_stem")), false);
	return english;
}

static const English *
tables(void)
{
	static English *english;

	if (english == NULL)
	{
		MemoryContext context = AllocSetContextCreate(CurrentMemoryContext, "metric_agent English",
													  ALLOCSET_DEFAULT_SIZES);
		MemoryContext caller = MemoryContextSwitchTo(context);

		english = index_tables();
		MemoryContextSwitchTo(caller);
		MemoryContextSetParent(context, TopMemoryContext);
	}
	return english;
}

static const char *
equivalent(WordMap *map, const char *word)
{
	const char *found = wordmap_first(map, word);

	return found == NULL ? word : found;
}

static bool
ends_with(const char *word, const char *ending)
{
	size_t length = strlen(word);

	return length > strlen(ending) && strcmp(word + length - strlen(ending), ending) == 0;
}

static char *
replace_ending(const char *word, const char *ending, const char *replacement)
{
	return psprintf("%.*s%s", (int) (strlen(word) - strlen(ending)), word, replacement);
}

bool
english_is(const char *word, WordClass word_class)
{
	WordMap *map = tables()->classes[word_class];

	return wordmap_has(map, word) ||
		   ((ends_with(word, "s") || word_class == WORDS_GENERIC || word_class == WORDS_ACTOR) &&
			wordmap_has(map, english_singular(word)));
}

bool
english_knows(const char *word)
{
	static const char *const endings[][2] = {{"ed", ""},   {"ed", "e"}, {"ied", "y"}, {"ing", ""},
											 {"ing", "e"}, {"ly", ""},	{"er", ""},	  {"er", "e"},
											 {"est", ""},  {"est", "e"}};
	WordMap *known = tables()->known;
	const char *lemma = english_singular(word);

	if (wordmap_has(known, word) || wordmap_has(known, lemma))
		return true;
	for (size_t i = 0; i < lengthof(endings); i++)
	{
		if (ends_with(lemma, endings[i][0]) &&
			wordmap_has(known, replace_ending(lemma, endings[i][0], endings[i][1])))
			return true;
	}
	return false;
}

const char *
english_spelling(const char *word)
{
	return equivalent(tables()->spellings, word);
}

const char *
english_singular(const char *word)
{
	const char *listed = wordmap_first(tables()->singulars, word);

	if (listed != NULL)
		return strcmp(listed, word) == 0 ? word : listed;
	if (strlen(word) < 4 || !ends_with(word, "s") || ends_with(word, "ss") ||
		ends_with(word, "us") || ends_with(word, "is"))
		return word;
	if (ends_with(word, "ies") && strlen(word) > 4)
		return replace_ending(word, "ies", "y");
	if (ends_with(word, "sses") || ends_with(word, "xes") || ends_with(word, "ches") ||
		ends_with(word, "shes"))
		return replace_ending(word, "es", "");
	return replace_ending(word, "s", "");
}

const char *
english_stem(const char *lemma)
{
	const char *base = equivalent(tables()->kin, equivalent(tables()->presents, lemma));
	TSDictionaryCacheEntry *stemmer = lookup_ts_dictionary_cache(tables()->stemmer);
	const TSLexeme *lexemes = (TSLexeme *) DatumGetPointer(
		FunctionCall4(&stemmer->lexize, PointerGetDatum(stemmer->dictData), PointerGetDatum(base),
					  Int32GetDatum((int) strlen(base)), PointerGetDatum(NULL)));

	/* The dictionary gives nothing for its stop words. */
	return lexemes == NULL || lexemes->lexeme == NULL ? base : lexemes->lexeme;
}

const List *
english_echoed(const char *word)
{
	return wordmap_get(tables()->echoes, word);
}

bool
english_is_gerund(const char *word)
{
	return strlen(word) > 5 && ends_with(word, "ing");
}

bool
english_is_verb_form(const char *word)
{
	return wordmap_has(tables()->presents, word) || english_is_gerund(word) ||
		   (strlen(word) > 3 && ends_with(word, "ed") && !ends_with(word, "eed"));
}

static bool
phrase_is_at(const KeywordPhrase *phrase, const Sentence *sentence, int first)
{
	foreach_ptr (const char, word, phrase->words)
	{
		int offset = foreach_current_index(word);
		const Token *token = &sentence->tokens[first + offset];

		if (strcmp(word, token->word) != 0 || (offset > 0 && (token->marks & MARKS_BREAK)))
			return false;
	}
	return true;
}

const Keyword *
english_keyword(const Sentence *sentence, int first, int *end)
{
	const Keyword *longest = NULL;
	int limit = *end;

	*end = first;
	foreach_ptr (KeywordPhrase, phrase,
				 wordmap_get(tables()->keywords, sentence->tokens[first].word))
	{
		int stop = first + list_length(phrase->words);

		if (stop > *end && stop <= limit && phrase_is_at(phrase, sentence, first))
		{
			longest = phrase->keyword;
			*end = stop;
		}
	}
	return longest;
}

bool
english_is_filler(const char *word)
{
	foreach_ptr (KeywordPhrase, phrase, wordmap_get(tables()->keywords, word))
	{
		if (list_length(phrase->words) == 1)
			return phrase->keyword->role < FIRST_BINDING_ROLE;
	}
	return false;
}

static int
numbered(WordMap *map, const char *word)
{
	const char *digits = wordmap_first(map, word);

	return digits == NULL ? 0 : (int) strtol(digits, NULL, 10);
}

int
english_month(const char *word)
{
	return numbered(tables()->months, word);
}

int
english_weekday(const char *word)
{
	return numbered(tables()->weekdays, word);
}

int
english_cardinal(const char *word)
{
	return numbered(tables()->cardinals, word);
}

int
english_ordinal(const char *word)
{
	return numbered(tables()->ordinals, word);
}

int
english_multiplier(const char *word)
{
	return numbered(tables()->multipliers, word);
}

const List *
english_vocabulary(void)
{
	return tables()->vocabulary;
}
