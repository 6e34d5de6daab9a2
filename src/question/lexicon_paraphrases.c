/*
 * lexicon_paraphrases.c
 *		Everyday phrases that stand for a word of the layer's: "how far" for a distance.
 */
#include "postgres.h"

#include "common/strings.h"
#include "question/lexicon.h"
#include "question/period.h"

static bool
layer_has(const Lexicon *lexicon, const char *word)
{
	const char *lemma = english_singular(word);

	return wordmap_has(lexicon->names->metric_stems, english_stem(lemma)) ||
		   wordmap_has(lexicon->values->book.words, lemma);
}

static bool
sentence_has_stem(const Sentence *sentence, const char *stem)
{
	for (int i = 0; i < sentence->count; i++)
	{
		if (strcmp(sentence->tokens[i].stem, stem) == 0)
			return true;
	}
	return false;
}

/* Whether the word is all that the sentence lacks of some metric's name. */
static bool
completes_a_name(const Lexicon *lexicon, const Sentence *sentence, const char *word)
{
	const char *stem = english_stem(english_singular(word));

	foreach_ptr (MetricPhrase, phrase, wordmap_get(lexicon->names->metric_stems, stem))
	{
		bool is_complete = true;

		for (int i = 0; i < phrase->words->count; i++)
		{
			const Token *own = &phrase->words->tokens[i];

			is_complete &= strcmp(own->stem, stem) == 0 || english_is(own->word, WORDS_AVERAGING) ||
						   english_is(own->word, WORDS_LINK) ||
						   sentence_has_stem(sentence, own->stem);
		}
		if (is_complete)
			return true;
	}
	return false;
}

static const char *
choose_word(const Lexicon *lexicon, const Sentence *sentence, const List *words)
{
	if (list_length(words) == 1)
		return layer_has(lexicon, linitial(words)) ? linitial(words) : NULL;
	foreach_ptr (const char, word, words)
	{
		if (completes_a_name(lexicon, sentence, word))
			return word;
	}
	return NULL;
}

/* The layer's own use of a phrase's last word outranks ours, unless it follows "how". */
static const char *
paraphrase_at(const Lexicon *lexicon, Cursor *cursor)
{
	bool is_asking = strcmp(cursor_peek(cursor, 0)->word, "how") == 0;

	for (const Paraphrase *entry = english_paraphrases; entry->phrases != NULL; entry++)
	{
		if (!cursor_take(cursor, entry->phrases))
			continue;
		if (!is_asking && layer_has(lexicon, cursor_peek(cursor, -1)->word))
			return NULL;
		return choose_word(lexicon, cursor->sentence, string_split(entry->words, " "));
	}
	return NULL;
}

void
lexicon_apply_paraphrases(const Lexicon *lexicon, Sentence *sentence)
{
	for (int i = 0; i < sentence->count; i++)
	{
		Cursor cursor = {sentence, i};
		const char *word = paraphrase_at(lexicon, &cursor);
		Token *token = &sentence->tokens[i];

		if (word == NULL)
			continue;
		token->end = sentence->tokens[cursor.at - 1].end;
		token->is_verb = false;
		token_respell(token, word);
		memmove(token + 1, &sentence->tokens[cursor.at],
				sizeof(Token) * (sentence->count - cursor.at));
		sentence->count -= cursor.at - i - 1;
	}
}
