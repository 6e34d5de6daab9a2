/*
 * mention.c
 *		Finding the words that may name a metric.
 *
 * A name's words may be inflected, out of order and apart, as in "how many were sold". Some may be
 * implied by "how many" or "how much", or simply missing. Each liberty has a cost, and a mention
 * that takes too many is doubtful: it can lead to a question back, but not to a number.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "question/parse.h"

#define MAX_MENTIONS 24

/* How far a word may stray from the head of its name. */
#define MAX_REACH 9

/* What the question says besides, and the tokens that no loose match may take. */
typedef struct Setting
{
	const Question *question;
	const Sentence *sentence;
	bool asks_count;
	bool asks_amount;
	TokenSet reserved;
	TokenSet weak; /* keywords, which cannot suggest a metric by themselves */
} Setting;

/* A name laid over the question. */
typedef struct Overlay
{
	const MetricPhrase *phrase;
	int at[MAX_TOKENS]; /* each word's token, or -1 */
	TokenSet tokens;
} Overlay;

static bool
is_rate_word(const Token *word, const Token *token)
{
	return english_is(word->lemma, WORDS_RATE) && english_is(token->lemma, WORDS_RATE);
}

static bool
is_same_word(const Token *word, const Token *token)
{
	return strcmp(word->lemma, token->lemma) == 0;
}

/* Whether a token of the same stem can stand for a word: "ordered" for "ordering", not "orders". */
static bool
is_inflection(const Token *word, const Token *token)
{
	if (is_same_word(word, token) || is_rate_word(word, token))
		return true;
	if (english_is_gerund(token->word) && !word->is_verb)
		return english_is(word->lemma, WORDS_LINK);
	return !word->is_verb || token->is_verb || english_is(word->lemma, WORDS_LINK) ||
		   strcmp(token->word, "budget") == 0;
}

static Mention *
make_mention(const MetricPhrase *phrase, TokenSet tokens, int cost)
{
	Mention *mention = palloc0(sizeof(Mention));

	mention->metric = phrase->metric;
	mention->phrase = phrase;
	mention->tokens = tokens;
	mention->cost = cost + (phrase->is_variant ? COST_INEXACT : 0);
	return mention;
}

static Mention *
make_doubtful(Mention *mention)
{
	mention->cost = COST_PARTIAL;
	mention->is_doubtful = true;
	return mention;
}

static Mention *
match_in_place(const Setting *setting, const MetricPhrase *phrase, int first)
{
	const Sentence *sentence = setting->sentence;
	const Token *word = NULL;
	const Token *token = NULL;
	int at = first;
	int cost = 0;
	Mention *mention;

	for (int i = 0; i < phrase->words->count; i++, at++)
	{
		while (i > 0 && at < sentence->count && english_is(sentence->tokens[at].word, WORDS_SLIGHT))
			at++;
		if (at == sentence->count)
			return NULL;
		word = &phrase->words->tokens[i];
		token = &sentence->tokens[at];
		if (strcmp(word->stem, token->stem) != 0 || !is_inflection(word, token) ||
			(i > 0 && (token->marks & MARKS_BREAK)))
			return NULL;
		cost = is_same_word(word, token) ? cost : COST_INEXACT;
	}
	mention = make_mention(phrase, tokens_between(first, at), cost);
	mention->is_contiguous = true;
	if (phrase->is_tag || phrase->is_description)
		return make_doubtful(mention);
	if (phrase->words->count > 1 || cost == 0 ||
		(!token->is_verb && strncmp(word->lemma, token->lemma, strlen(token->lemma)) == 0 &&
		 !lexicon_is_noun(setting->question->lexicon, token->lemma) && !word->is_plural))
		return mention;
	mention->cost = COST_VERB_FOR_NOUN;
	mention->is_verb = token->is_verb;
	return token->is_verb ? mention : make_doubtful(mention);
}

static int
nearest_token(const Setting *setting, const Overlay *overlay, const Token *word, int anchor)
{
	bool is_rate = english_is(word->lemma, WORDS_RATE);

	for (int distance = 1; distance <= MAX_REACH; distance++)
	{
		for (int at = anchor - distance; at <= anchor + distance; at += 2 * distance)
		{
			if (at >= 0 && at < setting->sentence->count &&
				!((overlay->tokens | setting->reserved) & TOKEN_BIT(at)) &&
				(strcmp(word->stem, setting->sentence->tokens[at].stem) == 0 ||
				 (is_rate && is_rate_word(word, &setting->sentence->tokens[at]))))
				return at;
		}
	}
	return -1;
}

static bool
is_link(const Overlay *overlay, int position)
{
	return position > 0 && english_is(overlay->phrase->words->tokens[position].word, WORDS_LINK);
}

/* A link that changes what is meant, as "per" and "without" do and "on" does not. */
static bool
is_telling_link(const Token *word)
{
	return english_is(word->word, WORDS_CONTRAST) || strcmp(word->word, "by") == 0;
}

static void
cover(Overlay *overlay, int position, int token)
{
	overlay->at[position] = token;
	if (token >= 0)
		overlay->tokens |= TOKEN_BIT(token);
}

/* A link stands just before the word that it introduces, or after it as in "tax-inclusive". */
static int
find_link(const Setting *setting, const Token *link, int anchor, int introduced)
{
	const Cursor cursor = {setting->sentence, introduced};

	if (introduced < 0)
		return -1;
	if (cursor_take(&(Cursor){setting->sentence, introduced + 1}, "inclusive|exclusive") &&
		strcmp(link->stem, cursor_peek(&cursor, 1)->stem) == 0)
		return introduced + 1;
	for (int at = introduced - 1; at >= 0; at--)
	{
		if (strcmp(link->stem, setting->sentence->tokens[at].stem) == 0)
			return at;
		if (at <= anchor || !((setting->reserved | setting->weak) & TOKEN_BIT(at)) ||
			is_telling_link(link))
			break;
	}
	return -1;
}

static void
lay_over(const Setting *setting, Overlay *overlay, int anchor_position, int anchor)
{
	const Sentence *words = overlay->phrase->words;

	cover(overlay, anchor_position, anchor);
	for (int i = words->count - 1; i >= 0; i--)
	{
		const Token *word = &words->tokens[i];

		if (i == anchor_position)
			continue;
		if (english_is(word->word, WORDS_LINK))
			cover(overlay, i,
				  find_link(setting, word, anchor, i + 1 < words->count ? overlay->at[i + 1] : -1));
		else
			cover(overlay, i, nearest_token(setting, overlay, word, anchor));
	}
}

static bool
follows_value(const Setting *setting, int token)
{
	for (int first = 0; first < token; first++)
	{
		foreach_ptr (Match, match, setting->question->offers[first].matches)
		{
			if (match->end == token && ((Sense *) linitial(match->senses))->value != NULL)
				return true;
		}
	}
	return false;
}

static bool
is_implied(const Setting *setting, const Overlay *overlay, int position)
{
	const Token *word = &overlay->phrase->words->tokens[position];
	int first = pg_rightmost_one_pos64(overlay->tokens);

	if (is_link(overlay, position))
		return !is_telling_link(word);
	if (english_is(word->lemma, WORDS_COUNTED))
		return setting->sentence->tokens[first].is_verb &&
			   (setting->asks_count || (!setting->asks_amount && follows_value(setting, first)));
	if (position == 1 && overlay->phrase->words->count == 2 &&
		english_is(word->lemma, WORDS_MONEY) && word[-1].is_verb &&
		!english_is_gerund(word[-1].word) && setting->asks_amount &&
		setting->sentence->tokens[first].is_verb)
		return true;
	return (setting->asks_count && english_is(word->lemma, WORDS_COUNTING)) ||
		   (setting->asks_amount && english_is(word->lemma, WORDS_MEASURING) &&
			(setting->sentence->tokens[first].is_verb ||
			 cursor_take(&(Cursor){setting->sentence, first - 2}, "how much")));
}

/* Whether the words relate as they do in the name: "orders by customers" is not about customers. */
static bool
keeps_sense(const Setting *setting, const Overlay *overlay)
{
	const MetricPhrase *phrase = overlay->phrase;
	int head = overlay->at[phrase->head];

	for (int i = 0; i < phrase->words->count; i++)
	{
		const Token *word = &phrase->words->tokens[i];
		const Token *token = overlay->at[i] < 0 ? NULL : &setting->sentence->tokens[overlay->at[i]];

		if (token == NULL)
			continue;
		if (!is_inflection(word, token) &&
			!(phrase->metric->forward_looking && english_is_gerund(word->word) &&
			  !token->is_plural && overlay->at[i] > head))
			return false;

		/* "Paid bills" are bills, and not an amount. */
		if (head >= 0 && overlay->at[i] == head + 1 && token->is_plural &&
			setting->sentence->tokens[head].is_verb && !metric_is_count(phrase->metric) &&
			lexicon_is_noun(setting->question->lexicon, token->lemma))
			return false;
		if (i != phrase->head && token->is_plural && head >= 0 &&
			(overlay->at[i] < head ? !word->is_plural || i > phrase->head
								   : !is_same_word(&phrase->words->tokens[phrase->head],
												   &setting->sentence->tokens[head]) &&
										 is_rate_word(&phrase->words->tokens[phrase->head],
													  &setting->sentence->tokens[head])))
			return false;
		if (phrase->has_link && i > phrase->head && !token->is_verb && overlay->at[i] < head &&
			!(overlay->at[phrase->head + 1] >= 0 &&
			  is_telling_link(&phrase->words->tokens[phrase->head + 1])))
			return false;
	}
	return true;
}

/* "Profit" for a gross one, "on-time rate" for an on-time delivery rate. */
static bool
is_understood(const Overlay *overlay, int position)
{
	const Token *word = &overlay->phrase->words->tokens[position];

	if (strcmp(word->word, "gross") == 0 || strcmp(word->word, "net") == 0)
		return overlay->phrase->words->count == 2;
	return position > 0 && position == overlay->phrase->head - 1 &&
		   overlay->at[position - 1] >= 0 &&
		   overlay->at[position + 1] == overlay->at[position - 1] + 1 && !word->is_verb &&
		   english_is(word[1].lemma, WORDS_RATE);
}

/* All transactions are "card" ones if their model is so named, and the metric leaves none out. */
static bool
only_names_model(const Metric *metric, const Token *word)
{
	const Model *model =
		metric->kind == METRIC_SIMPLE && metric->filters == NIL ? metric->measure.model : NULL;

	return model != NULL && !word->is_verb && metric->measure.aggregation != AGG_OF_SUM_BOOLEAN &&
		   strings_contain(string_split(model->naming.name, "_"), word->word);
}

/* Whether people would still mean this metric: "temperature" for an average one. */
static bool
is_shortened(const Setting *setting, const Overlay *overlay)
{
	const MetricPhrase *phrase = overlay->phrase;
	const Token *head = &phrase->words->tokens[phrase->head];
	bool is_noun = lexicon_is_noun(setting->question->lexicon, head->lemma);
	bool says_average = phrase->head > 0 && overlay->at[0] >= 0 &&
						strcmp(phrase->words->tokens[0].word, "average") == 0;

	/* "AR" for its balance, "average wait" for a time. */
	if (overlay->at[phrase->head] < 0)
		return phrase->head > 0 && pg_popcount64(overlay->tokens) == phrase->words->count - 1 &&
			   !phrase->has_link &&
			   !setting->sentence->tokens[pg_leftmost_one_pos64(overlay->tokens)].is_verb &&
			   !lexicon_is_noun(setting->question->lexicon, head[-1].lemma) &&
			   (strcmp(head->lemma, "balance") == 0 ||
				(says_average && phrase->head > 1 && strcmp(head->lemma, "time") == 0));
	if (phrase->has_link || english_is(head->lemma, WORDS_MEASURING) ||
		strcmp(head->word, setting->sentence->tokens[overlay->at[phrase->head]].word) != 0)
		return false;
	for (int i = 0; i < phrase->words->count; i++)
	{
		const Token *word = &phrase->words->tokens[i];

		if (overlay->at[i] >= 0 || only_names_model(phrase->metric, word) ||
			(phrase->metric->forward_looking && strcmp(word->word, "due") == 0))
			continue;
		if (is_noun ||
			(!english_is(word->lemma, WORDS_AVERAGING) && !(i > phrase->head && word->is_verb) &&
			 !says_average && !is_understood(overlay, i)))
			return false;
	}
	return true;
}

static Mention *
match_loosely(const Setting *setting, const MetricPhrase *phrase, int anchor_position, int anchor)
{
	Overlay overlay = {.phrase = phrase};
	Mention *mention;

	lay_over(setting, &overlay, anchor_position, anchor);
	if ((overlay.tokens & ~setting->weak) == 0 ||
		(anchor_position != phrase->head &&
		 (overlay.at[phrase->head] >= 0 || (phrase->has_link && anchor_position > phrase->head))))
		return NULL;
	mention = make_mention(phrase, overlay.tokens, COST_SCATTERED);
	mention->lacks_head = overlay.at[phrase->head] < 0;
	for (int i = 0; i < phrase->words->count; i++)
	{
		if (overlay.at[i] < 0 && !is_implied(setting, &overlay, i))
			mention->is_partial = true;
	}
	if (phrase->is_description && mention->is_partial)
		return NULL;
	if (phrase->is_description || !keeps_sense(setting, &overlay) ||
		(mention->is_partial && !is_shortened(setting, &overlay)))
		return make_doubtful(mention);
	if (mention->is_partial)
		mention->cost = COST_SHORTENED;
	return mention;
}

/* Keeps the cheapest way in which some tokens name a metric. */
static List *
add_mention(List *mentions, Mention *mention)
{
	ListCell *cell;

	if (mention == NULL)
		return mentions;
	for (int i = list_length(mentions) - 1; i >= 0; i--)
	{
		Mention *earlier = list_nth(mentions, i);

		if (earlier->metric != mention->metric || earlier->tokens != mention->tokens ||
			earlier->phrase->means != mention->phrase->means)
			continue;
		cell = list_nth_cell(mentions, i);
		if (mention->cost < earlier->cost)
			lfirst(cell) = mention;
		return mentions;
	}
	return lappend(mentions, mention);
}

static List *
add_mentions_at(const Setting *setting, List *mentions, int at)
{
	const Token *token = &setting->sentence->tokens[at];

	foreach_ptr (MetricPhrase, phrase,
				 wordmap_get(setting->question->lexicon->names->metric_stems, token->stem))
	{
		const Sentence *words = phrase->words;
		int position = 0;

		while (strcmp(words->tokens[position].stem, token->stem) != 0)
			position++;
		if (position == 0 && token->marks != 0)
			mentions = add_mention(mentions, match_in_place(setting, phrase, at));
		if (words->count == 1 || phrase->is_tag ||
			((setting->reserved | setting->weak) & TOKEN_BIT(at)))
			continue;
		if (position != phrase->head)
		{
			int head = nearest_token(setting, &(Overlay){.tokens = TOKEN_BIT(at)},
									 &words->tokens[phrase->head], at);

			if (head >= 0)
			{
				mentions =
					add_mention(mentions, match_loosely(setting, phrase, phrase->head, head));
				continue;
			}
		}
		mentions = add_mention(mentions, match_loosely(setting, phrase, position, at));
	}
	return mentions;
}

static void
survey(Setting *setting)
{
	const Sentence *sentence = setting->sentence;

	for (int i = 0; i < sentence->count; i++)
	{
		const Offer *offer = &setting->question->offers[i];
		int end = sentence->count;
		const Keyword *keyword = english_keyword(sentence, i, &end);

		if (offer->period != NULL)
			setting->reserved |= tokens_between(i, offer->period_end);

		/* Without its verb, "leave out" would negate nothing. */
		if (keyword != NULL && keyword->role == ROLE_NOT && end > i + 1 &&
			strcmp(sentence->tokens[end - 1].word, "out") == 0)
			setting->reserved |= tokens_between(i, end);
		if (english_is(sentence->tokens[i].word, WORDS_SLIGHT) || sentence->tokens[i].is_number ||
			(keyword != NULL && keyword->role != ROLE_VERB && keyword->role != ROLE_DIRECTION) ||
			english_is(sentence->tokens[i].word, WORDS_LINK))
			setting->weak |= TOKEN_BIT(i);
		if (keyword == NULL || keyword->role != ROLE_QUANTITY)
			continue;
		setting->asks_count = setting->asks_count || keyword->shade == SHADE_COUNT;
		setting->asks_amount = setting->asks_amount || keyword->shade == SHADE_HOW_MUCH ||
							   keyword->shade == SHADE_AMOUNT || keyword->shade == SHADE_MONEY;
	}
}

bool
match_ends_in_noun(const Question *question, const Match *match)
{
	const Sense *sense = linitial(match->senses);

	return sense->value != NULL && sense->fit == FIT_WHOLE && !sense->is_hidden &&
		   lexicon_is_noun(question->lexicon, question->sentence->tokens[match->end - 1].lemma);
}

/* Whether a longer name of something else has its words, as "order status" has "order". */
static bool
is_inside_a_name(const Question *question, const Mention *mention)
{
	for (int first = 0; first < question->sentence->count; first++)
	{
		foreach_ptr (Match, match, question->offers[first].matches)
		{
			TokenSet name = tokens_between(first, match->end);
			const Sense *sense = linitial(match->senses);
			bool is_within = (mention->tokens & ~name) == 0;

			if (sense->fit == FIT_WHOLE && sense->model == NULL && (name & mention->tokens) != 0 &&
				(name & ~mention->tokens) != 0 &&
				(is_within || (!mention->is_contiguous &&
							   !((name & mention->tokens) == TOKEN_BIT(match->end - 1) &&
								 match_ends_in_noun(question, match)))))
				return true;
		}
	}
	return false;
}

/* A whole name beats part of a name; more words of one name beat fewer. */
static bool
is_outdone(const List *mentions, const Mention *mention)
{
	foreach_ptr (Mention, other, mention->is_partial || mention->is_doubtful ? mentions : NIL)
	{
		if (other == mention || (mention->tokens & ~other->tokens) != 0)
			continue;
		if ((other->is_contiguous && other->cost == 0) ||
			(other->cost == COST_SHORTENED && other->tokens == mention->tokens))
			return true;
		if (other->metric == mention->metric && other->cost < mention->cost)
			return true;
	}
	return false;
}

static const Token *
head_of(const Mention *mention)
{
	return &mention->phrase->words->tokens[mention->phrase->head];
}

/* A shortened name is only as good as any other that ends in the same words. */
static void
doubt_shared_parts(const List *mentions)
{
	foreach_ptr (Mention, mention, mentions)
	{
		foreach_ptr (Mention, other, mention->cost == COST_SHORTENED ? mentions : NIL)
		{
			if ((mention->tokens & ~other->tokens) == 0 &&
				(mention->lacks_head ||
				 strcmp(head_of(other)->stem, head_of(mention)->stem) == 0) &&
				other->metric != mention->metric && other->metric->same_as != mention->metric)
				make_doubtful(mention);
		}
	}
}

static int
compare_promise(const ListCell *a, const ListCell *b)
{
	const Mention *x = lfirst(a);
	const Mention *y = lfirst(b);

	if (x->is_doubtful != y->is_doubtful)
		return x->is_doubtful ? 1 : -1;
	if (pg_popcount64(x->tokens) != pg_popcount64(y->tokens))
		return pg_popcount64(y->tokens) - pg_popcount64(x->tokens);
	if (x->metric != y->metric)
		return x->metric->index - y->metric->index;
	return (x->tokens > y->tokens) - (x->tokens < y->tokens);
}

static List *
add_restatements(const Question *question, List *mentions)
{
	foreach_ptr (Mention, mention, list_copy(mentions))
	{
		foreach_ptr (Metric, finer, question->lexicon->names->finer[mention->metric->index])
		{
			Mention *restated = palloc(sizeof(Mention));

			*restated = *mention;
			restated->metric = finer;
			restated->cost += COST_RESTATED;
			restated->is_restated = true;
			mentions = lappend(mentions, restated);
		}
	}
	return mentions;
}

List *
mentions_find(Question *question)
{
	Setting setting = {.question = question, .sentence = question->sentence};
	List *found = NIL;
	List *kept = NIL;

	survey(&setting);
	for (int at = 0; at < question->sentence->count; at++)
	{
		CHECK_FOR_INTERRUPTS();
		found = add_mentions_at(&setting, found, at);
	}
	doubt_shared_parts(found);
	list_sort(found, compare_promise);
	foreach_ptr (Mention, mention, found)
	{
		if (list_length(kept) == MAX_MENTIONS || is_outdone(kept, mention))
			continue;
		if (!is_inside_a_name(question, mention))
			kept = lappend(kept, mention);
		else if (mention->cost == 0)
			question->swallowed = lappend(question->swallowed, mention);
	}
	return add_restatements(question, kept);
}
