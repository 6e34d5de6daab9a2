/*
 * statement_lexicon.c
 *		Splits text into words, and knows the English ones that name operations and numbers.
 *
 * Only plurals are folded. A stemmer would also take "parking" for "parked", and near misses of
 * that kind are what this lane must not answer.
 */
#include "postgres.h"

#include <ctype.h>

#include "common/strings.h"
#include "guard/statement_words.h"

static const char *const meaningless =
	" a all altogether an and any are as at be been by can could did do does done during end ever"
	" for from gave get give given giving got had has have how i in is it its just list made make"
	" me much of on or our overall place placed please s show single sum t tell than that the their there these"
	" they this those to total us was we were what whether which who whose with ";

static const struct
{
	int operations;
	const char *words;
} operation_words[] = {
	{OPERATION_AVERAGE, " average avg mean "},
	{OPERATION_PERCENTILE, " median percentile "},
	{OPERATION_HIGHEST, " biggest greatest highest largest max maximum most top "},
	{OPERATION_LOWEST, " bottom fewest least lowest min minimum smallest "},
	{OPERATION_COUNT, " count many number "},
	{OPERATION_DISTINCT, " different distinct unique "},
	{OPERATION_MINUS, " difference less minus "},
	{OPERATION_PLUS, " plus "},
	{OPERATION_RATIO, " divided fraction percent percentage proportion rate ratio share "},
	{OPERATION_RATIO | OPERATION_AVERAGE | OPERATION_GROUP, " per "},
	{OPERATION_GROUP, " each "},
	{OPERATION_NOT,
	 " aren didn except excluding hadn hasn haven isn never no not wasn weren without "},
};

/* What a word makes of a number that follows it, and of one that it follows, as in "2 or more". */
static const struct
{
	const char *before;
	const char *after;
	const char *words;
} threshold_words[] = {
	{">", ">=", " above exceeded exceeding greater more over "},
	{"<", "<=", " below fewer less under "},
	{">=", ">=", " least "},
	{"<=", "<=", " most "},
	{"=", "=", " exactly "},
};

static const char *const number_words[] = {"zero", "one",	"two",	 "three", "four", "five",
										   "six",  "seven", "eight", "nine",  "ten"};

static bool
is_among(const char *word, const char *words)
{
	return strstr(words, psprintf(" %s ", word)) != NULL;
}

static const char *
singular(const char *word)
{
	size_t length = strlen(word);

	if (length > 4 && strcmp(word + length - 3, "ies") == 0)
		return psprintf("%.*sy", (int) length - 3, word);
	if (length > 4 &&
		(strcmp(word + length - 3, "xes") == 0 || strcmp(word + length - 4, "sses") == 0))
		return pnstrdup(word, length - 2);
	if (length > 2 && word[length - 1] == 's' && word[length - 2] != 's')
		return pnstrdup(word, length - 1);
	return word;
}

static Word *
make_word(const char *text)
{
	Word *word = palloc0(sizeof(Word));
	int spelt = string_index(text, number_words, lengthof(number_words));

	word->text = text;
	word->stem = singular(text);
	for (size_t i = 0; i < lengthof(operation_words); i++)
	{
		if (is_among(text, operation_words[i].words))
			word->operations |= operation_words[i].operations;
	}
	if (spelt >= 0)
		word->number = psprintf("%d", spelt);
	else if (text[strspn(text, "0123456789.")] == '\0')
		word->number = text;
	return word;
}

static bool
is_in_word(const char *at, const char *start)
{
	if (*at == '.')
		return at > start && isdigit((unsigned char) at[-1]) && isdigit((unsigned char) at[1]);
	return IS_HIGHBIT_SET(*at) || isalnum((unsigned char) *at);
}

List *
words_of(const char *text)
{
	const char *at = string_lower(strings_join(string_split(text, "\xe2\x80\x99"), "'"));
	List *words = NIL;
	bool follows_by = false;

	while (*at != '\0')
	{
		const char *start = at;
		const char *word;

		while (is_in_word(at, start))
			at++;
		if (at == start)
		{
			at++;
			continue;
		}
		word = pnstrdup(start, at - start);
		if (!is_among(word, meaningless))
		{
			words = lappend(words, make_word(word));
			((Word *) llast(words))->follows_by = follows_by;
		}
		follows_by =
			is_among(word, " by each per which ") || (follows_by && strcmp(word, "the") == 0);
	}
	return words;
}

bool
words_match(const List *words, int start, const List *phrase)
{
	if (phrase == NIL || start + list_length(phrase) > list_length(words))
		return false;
	foreach_ptr (Word, word, phrase)
	{
		const Word *other = list_nth(words, start + foreach_current_index(word));

		if (strcmp(word->stem, other->stem) != 0 ||
			(other->follows_by && !word->follows_by && word != linitial(phrase)))
			return false;
	}
	return true;
}

static void
take_words(Word *a, Word *b)
{
	a->operations = b->operations = 0;
	a->is_subject = b->is_subject = false;
	a->is_settled = b->is_settled = true;
}

/* A number that the rules placed may be a year, or count a period's days. */
static bool
is_free_number(const Word *word)
{
	return word->number != NULL && word->is_subject;
}

List *
words_take_thresholds(const List *words)
{
	List *thresholds = NIL;

	for (int i = 0; i + 1 < list_length(words); i++)
	{
		Word *first = list_nth(words, i);
		Word *second = list_nth(words, i + 1);
		bool is_before = is_free_number(second);
		const Word *number = is_before ? second : first;

		for (size_t j = 0; j < lengthof(threshold_words) && is_free_number(number); j++)
		{
			Threshold *threshold;

			if (!is_among((is_before ? first : second)->text, threshold_words[j].words))
				continue;
			threshold = palloc(sizeof(Threshold));
			threshold->symbol = is_before ? threshold_words[j].before : threshold_words[j].after;
			threshold->number = strtod(number->number, NULL);
			thresholds = lappend(thresholds, threshold);
			take_words(first, second);
		}
	}
	return thresholds;
}

int
words_take_limit(const List *words)
{
	for (int i = 0; i + 1 < list_length(words); i++)
	{
		Word *first = list_nth(words, i);
		Word *second = list_nth(words, i + 1);
		Word *number = (first->operations & OPERATIONS_RANKING) ? second : first;
		int limit;

		if (((first->operations | second->operations) & OPERATIONS_RANKING) &&
			is_free_number(number) && doc_to_int(doc_number(number->number), &limit))
		{
			take_words(number, number);
			return limit;
		}
	}
	return 1;
}

/* The words of each place where the phrase stands. */
static List *
occurrences(const List *words, const char *text)
{
	List *phrase = words_of(text);
	List *found = NIL;

	for (int start = 0; start < list_length(words); start++)
	{
		if (words_match(words, start, phrase))
			found = list_concat(found,
								list_copy_head(list_copy_tail(words, start), list_length(phrase)));
	}
	return found;
}

bool
words_hold(const List *words, const char *phrase)
{
	return occurrences(words, phrase) != NIL;
}

List *
words_of_reading(const Reading *reading)
{
	List *words = words_of(reading->question);
	List *settled = NIL;

	foreach_ptr (StatedValue, value, reading->values)
		settled = list_concat(settled, occurrences(words, value->words));
	foreach_ptr (StatedGrouping, grouping, reading_groupings(reading))
		settled = list_concat(settled, occurrences(words, grouping->words));
	foreach_ptr (Word, word, settled)
		word->is_settled = true;
	foreach_ptr (const char, phrase, reading->subject)
	{
		List *found = occurrences(words, phrase);

		/* Words that the rules corrected or took from an earlier question still count. */
		if (found == NIL)
		{
			found = words_of(phrase);
			words = list_concat(words, found);
		}
		foreach_ptr (Word, word, found)
		{
			word->is_subject = true;
			word->is_settled = false;
		}
	}
	return words;
}

List *
naming_phrases(const Naming *naming)
{
	List *phrases = strings_append(list_copy(naming->synonyms), naming->name);

	return naming->label ? strings_append(phrases, naming->label) : phrases;
}

static bool
means_the_same(const Word *a, const Word *b)
{
	return strcmp(a->stem, b->stem) == 0 ||
		   (a->operations == b->operations &&
			(a->operations == OPERATION_COUNT || a->operations == OPERATION_AVERAGE));
}

bool
words_are_subject(const Reading *reading, const char *text)
{
	List *phrase = words_of(text);

	if (phrase == NIL)
		return false;
	foreach_ptr (Word, word, words_of_reading(reading))
	{
		if (phrase != NIL && !word->is_settled && means_the_same(word, linitial(phrase)))
			phrase = list_delete_first(phrase);
		else if (word->is_subject)
			return false;
	}
	return phrase == NIL;
}

bool
filter_is_period(const char *name)
{
	return strncmp(name, "metric_time", strlen("metric_time")) == 0 &&
		   strstr(name, "__extract_") == NULL && strstr(name, "__day_of_week") == NULL;
}

static bool
is_stated(const Reading *reading, const Doc *value, bool is_negated)
{
	foreach_ptr (StatedValue, stated, reading->values)
	{
		if (value->text && stated->is_negated == is_negated &&
			strings_contain(stated->values, value->text))
			return true;
	}
	return false;
}

bool
reading_filters_are_values(const Reading *reading)
{
	foreach_doc (filter, doc_get(reading->placed, "filters"))
	{
		const Doc *excluded = list_length(filter->items) == 1 ? doc_get(filter, "not") : NULL;

		if (filter_is_period(filter->key))
			continue;
		foreach_ptr (Doc, value, doc_as_list(excluded ? excluded : filter))
		{
			if (!is_stated(reading, value, excluded != NULL))
				return false;
		}
	}
	return true;
}

bool
reading_lacks_period(const Reading *reading)
{
	return reading->is_ranking && !reading->is_all_time && ranges_are_all(reading->period);
}

List *
reading_groupings(const Reading *reading)
{
	List *groupings = NIL;

	foreach_ptr (StatedGrouping, grouping, reading->groupings)
		groupings = grouping->is_bare ? groupings : lappend(groupings, grouping);
	return groupings;
}
