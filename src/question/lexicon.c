/*
 * lexicon.c
 *		Finding the layer's phrases in a question.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "common/strings.h"
#include "question/lexicon.h"
#include "question/period.h"

PhraseBook
phrase_book_make(void)
{
	return (PhraseBook){wordmap_make(), wordmap_make(), wordmap_make(), wordmap_make()};
}

void
phrase_book_add_word(PhraseBook *book, const char *word)
{
	if (wordmap_has(book->words, word))
		return;
	word = pstrdup(word);
	wordmap_add(book->words, word, NULL);
	if (word[0] >= 'a' && word[0] <= 'z')
		wordmap_add(book->initials, pnstrdup(word, 1), word);
}

static void
extend_key(StringInfo key, const char *word)
{
	if (key->len > 0)
		appendStringInfoChar(key, ' ');
	appendStringInfoString(key, word);
}

void
phrase_book_add(PhraseBook *book, const Token *tokens, int count, const Sense *sense)
{
	StringInfoData key;

	initStringInfo(&key);
	for (int i = 0; i < count; i++)
	{
		extend_key(&key, tokens[i].lemma);
		phrase_book_add_word(book, tokens[i].lemma);
		if (i == count - 1)
			wordmap_add(book->phrases, pstrdup(key.data), sense);
		else if (!wordmap_has(book->phrases, key.data))
			wordmap_add(book->phrases, pstrdup(key.data), NULL);
	}
	pfree(key.data);
}

Lexicon *
lexicon_for(Asker *asker)
{
	Lexicon *lexicon = palloc0(sizeof(Lexicon));

	lexicon->asker = asker;
	lexicon->names = lexicon_names(asker->layer);
	lexicon_attach_values(lexicon);
	return lexicon;
}

static bool
is_shouted(const Sentence *sentence)
{
	int capitals = 0;

	for (int i = 0; i < sentence->count; i++)
	{
		if (!sentence->tokens[i].is_upper && !sentence->tokens[i].is_number &&
			strlen(sentence->tokens[i].word) > 1)
			return false;
		capitals += strlen(sentence->tokens[i].word) > 4;
	}
	return capitals > 0;
}

static bool
is_one_of(const Sentence *sentence, int at, const char *words)
{
	return cursor_take(&(Cursor){sentence, at}, words);
}

/* Whether "us" stands where no pronoun could: "us sales", "in us", "for us and uk". */
static bool
cannot_be_pronoun(const Sentence *sentence, int at)
{
	const Token *token = &sentence->tokens[at];
	int end = sentence->count;

	if (at == 0 || (token->marks & MARKS_BREAK) ||
		is_one_of(sentence, at - 1, "in|non|and|or|versus|excluding|except|outside") ||
		is_one_of(sentence, at + 1, "and|or|versus"))
		return true;
	if (is_one_of(sentence, at - 1, "from"))
		return at < 2 || !token[-2].is_verb;
	return is_one_of(sentence, at - 1, "for") && at + 1 < sentence->count &&
		   (token[1].marks & MARK_COMMA) && english_keyword(sentence, at + 1, &end) == NULL;
}

/* A code that is also a word counts in capitals, or where the word would make no sense. */
static bool
code_is_meant(const Sentence *sentence, int at)
{
	const Token *token = &sentence->tokens[at];

	if (!english_knows(token->word) || (token->is_upper && !is_shouted(sentence)))
		return true;
	if (strcmp(token->word, "us") == 0 && cannot_be_pronoun(sentence, at))
		return true;
	return is_one_of(sentence, at - 1, "the") && english_is_filler(token->word) &&
		   strlen(token->word) == 2;
}

/* The asker's view of senses, as copies where it differs. */
static List *
add_senses(List *found, const Asker *asker, const List *senses, bool takes_codes)
{
	foreach_ptr (Sense, sense, senses)
	{
		Sense *seen = sense;

		if (sense->is_code && !takes_codes)
			continue;
		if ((sense->dimension != NULL && !access_sees_dimension(asker, sense->dimension)) ||
			(sense->entity != NULL && !access_sees_entity(asker, sense->entity)))
		{
			seen = palloc(sizeof(Sense));
			*seen = *sense;
			seen->is_hidden = true;
		}
		found = lappend(found, seen);
	}
	return found;
}

static List *
add_match(List *matches, int end, List *senses)
{
	Match *match;

	if (senses == NIL)
		return matches;
	match = palloc(sizeof(Match));
	match->end = end;
	match->senses = senses;
	return lappend(matches, match);
}

static List *
book_matches(const Lexicon *lexicon, const PhraseBook *book, const Sentence *sentence, int first)
{
	List *matches = NIL;
	StringInfoData key;

	initStringInfo(&key);
	for (int i = first; i < sentence->count; i++)
	{
		const Token *token = &sentence->tokens[i];
		List *senses;

		if (i > first && (token->marks & MARKS_BREAK) && book == &lexicon->names->book)
			break;
		extend_key(&key, token->lemma);
		if (!wordmap_has(book->phrases, key.data))
			break;
		senses = wordmap_get(book->phrases, key.data);
		if (senses == NIL || (i + 1 < sentence->count && token[1].marks == 0))
			continue;
		matches = add_match(
			matches, i + 1,
			add_senses(NIL, lexicon->asker, senses, i > first || code_is_meant(sentence, i)));
	}
	pfree(key.data);
	return add_match(matches, first + 1,
					 add_senses(NIL, lexicon->asker,
								wordmap_get(book->kin, sentence->tokens[first].stem), false));
}

/* Match: every phrase that starts at a token, metrics' names aside. */
List *
lexicon_matches(const Lexicon *lexicon, const Sentence *sentence, int first)
{
	List *matches;
	Match *part;

	if (sentence->tokens[first].marks == 0)
		return NIL;
	matches = list_concat(book_matches(lexicon, &lexicon->values->book, sentence, first),
						  book_matches(lexicon, &lexicon->names->book, sentence, first));
	part = lexicon_match_part(lexicon, sentence, first);
	return part == NULL ? matches : lappend(matches, part);
}

/* Whether the word names a kind of thing that the layer has rows of. */
bool
lexicon_is_noun(const Lexicon *lexicon, const char *lemma)
{
	foreach_ptr (Sense, sense, wordmap_get(lexicon->names->book.phrases, lemma))
	{
		if (sense->entity != NULL || sense->model != NULL)
			return true;
	}
	return false;
}
