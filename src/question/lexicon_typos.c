/*
 * lexicon_typos.c
 *		Correcting a word that neither English nor the layer has.
 *
 * A correction keeps the first letter, which people seldom get wrong. Shorter words get less
 * leeway, since more real words lie close to them; so do values, as many names are alike.
 */
#include "postgres.h"

#include "question/lexicon.h"

#define MIN_TYPO_LENGTH 4
#define MIN_SUBSTITUTION_LENGTH 6
#define MIN_TWO_EDIT_LENGTH 9
#define MAX_TYPO_LENGTH 40

typedef struct Nearest
{
	const char *typo;
	int edits;
	const char *word;
	bool is_tied;
} Nearest;

/*
 * Whether so many edits turn one word into the other. Unlike in Levenshtein's distance, swapping
 * two letters is one edit, as it is one slip.
 */
static bool
within_edits(const char *a, const char *b, int edits, bool may_substitute)
{
	while (*a != '\0' && *a == *b)
		a++, b++;
	if (*a == '\0' || *b == '\0')
		return (int) (strlen(a) + strlen(b)) <= edits;
	if (edits-- == 0)
		return false;
	return within_edits(a + 1, b, edits, may_substitute) ||
		   within_edits(a, b + 1, edits, may_substitute) ||
		   (may_substitute && within_edits(a + 1, b + 1, edits, true)) ||
		   (a[0] == b[1] && a[1] == b[0] && within_edits(a + 2, b + 2, edits, may_substitute));
}

static void
consider(Nearest *nearest, const List *words)
{
	bool may_substitute = strlen(nearest->typo) >= MIN_SUBSTITUTION_LENGTH;

	foreach_ptr (const char, word, words)
	{
		if (word[0] != nearest->typo[0] ||
			!within_edits(nearest->typo, word, nearest->edits, may_substitute) ||
			strlen(word) < MIN_TYPO_LENGTH)
			continue;
		if (nearest->word == NULL)
			nearest->word = word;
		else if (strcmp(english_stem(english_singular(word)),
						english_stem(english_singular(nearest->word))) != 0)
			nearest->is_tied = true;
	}
}

static Nearest
nearest_word(const Lexicon *lexicon, const char *typo, int edits)
{
	Nearest nearest = {.typo = typo, .edits = edits};
	char initial[] = {typo[0], '\0'};

	consider(&nearest, wordmap_get(lexicon->names->book.initials, initial));
	if (edits == 1)
		consider(&nearest, wordmap_get(lexicon->values->book.initials, initial));
	if (nearest.word == NULL)
		consider(&nearest, english_vocabulary());
	return nearest;
}

static bool
is_known(const Lexicon *lexicon, const Token *token)
{
	return wordmap_has(lexicon->names->book.words, token->lemma) ||
		   wordmap_has(lexicon->values->book.words, token->lemma) ||
		   wordmap_has(lexicon->names->metric_stems, token->stem) ||
		   wordmap_has(lexicon->names->book.kin, token->stem) || english_knows(token->word);
}

const char *
lexicon_correct(const Lexicon *lexicon, const Token *token)
{
	size_t length = strlen(token->word);

	if (token->is_number || length < MIN_TYPO_LENGTH || length > MAX_TYPO_LENGTH ||
		(token->is_upper && length == MIN_TYPO_LENGTH) || is_known(lexicon, token))
		return NULL;
	for (int edits = 1; edits <= (length < MIN_TWO_EDIT_LENGTH ? 1 : 2); edits++)
	{
		Nearest nearest = nearest_word(lexicon, token->lemma, edits);

		if (nearest.word == NULL)
			continue;
		if (nearest.is_tied)
			return NULL;
		if (!token->is_plural || english_singular(nearest.word) != nearest.word)
			return nearest.word;
		return psprintf("%ss", nearest.word);
	}
	return NULL;
}
