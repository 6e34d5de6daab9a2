/*
 * reader.c
 *		Trying each set of metrics that a question may mean, and keeping the cheapest readings.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "question/reader.h"

#define MAX_GUESSES 160
#define MAX_RUNS 24 /* of one guess, through its forks */
#define MAX_METRICS_TRIED 200
#define MAX_METRICS_OFFERED 12

static void
correct_typos(Question *question)
{
	Sentence *sentence = question->sentence;

	for (int i = 0; i < sentence->count; i++)
	{
		Token *token = &sentence->tokens[i];
		const char *word = lexicon_correct(question->lexicon, token);
		Doc *correction;

		/* Part of a code or an address is spelt as it must be. */
		if (word == NULL || !(token->marks & (MARK_SPACE | MARK_DASH)) ||
			(i + 1 < sentence->count && !(token[1].marks & (MARK_SPACE | MARK_DASH))))
			continue;
		correction = doc_append(question->corrections, doc_object());
		doc_set_string(correction, "from", sentence_quote(sentence, i, i + 1));
		doc_set_string(correction, "to", word);
		token_respell(token, word);
	}
}

Question *
reader_prepare(Asker *asker, const char *text)
{
	Question *question = palloc0(sizeof(Question));
	Sentence *sentence = sentence_stem(sentence_split(text));

	question->asker = asker;
	question->lexicon = lexicon_for(asker);
	question->sentence = sentence;
	question->corrections = doc_array();
	correct_typos(question);
	lexicon_apply_paraphrases(question->lexicon, sentence);
	question->offers = palloc0(sizeof(Offer) * (sentence->count + 1));
	for (int i = 0; i < sentence->count; i++)
	{
		Offer *offer = &question->offers[i];

		offer->matches = lexicon_matches(question->lexicon, sentence, i);
		offer->period = period_parse(sentence, i, &offer->period_end);
	}
	question->mentions = mentions_find(question);
	return question;
}

static bool
has_joiner(const Sentence *sentence, TokenSet a, TokenSet b)
{
	int first = Min(pg_rightmost_one_pos64(a), pg_rightmost_one_pos64(b));
	int last = Max(pg_rightmost_one_pos64(a), pg_rightmost_one_pos64(b));

	for (int i = first + 1; i <= last; i++)
	{
		if ((sentence->tokens[i].marks & MARK_COMMA) ||
			cursor_take(&(Cursor){sentence, i}, "and|versus"))
			return true;
	}
	return false;
}

/* Two names may share words if each has its own as well: "net and gross weight". */
static bool
can_both_stand(const Sentence *sentence, const Mention *a, const Mention *b)
{
	TokenSet shared = a->tokens & b->tokens;

	if (shared == 0)
		return true;
	if (a->metric == b->metric || a->is_doubtful || b->is_doubtful || a->tokens == b->tokens)
		return false;

	/* "Revenue vs budget" */
	if (shared == a->tokens || shared == b->tokens)
		return metric_is_planned((shared == a->tokens ? b : a)->metric) &&
			   has_joiner(sentence, shared, a->tokens ^ b->tokens);
	return has_joiner(sentence, a->tokens & ~shared, b->tokens & ~shared);
}

static int
compare_position(const ListCell *a, const ListCell *b)
{
	TokenSet x = ((Mention *) lfirst(a))->tokens;
	TokenSet y = ((Mention *) lfirst(b))->tokens;
	TokenSet own = x ^ y;

	return own == 0 ? 0 : ((x & own & -own) != 0 ? -1 : 1);
}

/* Lists of mentions that can stand together, the most promising first. The first is empty. */
static List *
make_guesses(const Question *question)
{
	List *guesses = list_make1(NIL);

	foreach_ptr (Mention, mention, question->mentions)
	{
		int count = list_length(guesses);

		for (int i = 0; i < count && (i == 0 || list_length(guesses) < MAX_GUESSES); i++)
		{
			List *guess = list_nth(guesses, i);
			bool fits = true;

			foreach_ptr (Mention, other, guess)
				fits = fits && can_both_stand(question->sentence, mention, other) &&
					   !(mention->is_doubtful && other->is_doubtful);
			if (!fits)
				continue;
			guess = lappend(list_copy(guess), mention);
			list_sort(guess, compare_position);
			guesses = lappend(guesses, guess);
		}
	}
	return guesses;
}

/* With no metric, a question can still list a dimension's values. */
static bool
is_listing(const Parse *parse)
{
	const RoleSet measuring = ROLE(PERIOD) | ROLE(EXTREME) | ROLE(SHARE) | ROLE(VAGUE) | ROLE(BY) |
							  ROLE(PER) | ROLE(GRAIN) | ROLE(UNIT) | ROLE(EACH) | ROLE(CHANGE) |
							  ROLE(SPLIT) | ROLE(EXTENT);

	foreach_span (span, parse)
	{
		if (span_is(span, measuring) ||
			(span->role == ROLE_QUANTITY && span->keyword.shade != SHADE_DISTINCT))
			return false;
	}
	return parse->groupings != NIL && parse->metrics == NIL && !parse->ranking.is_asked;
}

/* Passing over a metric's whole name costs more than a few words that do not fit it. */
static int
cost_of_no_metric(const Question *question)
{
	foreach_ptr (Mention, mention, question->mentions)
	{
		if (mention->cost == 0)
			return COST_NO_METRIC + 4 * COST_UNPLACED;
	}
	return COST_NO_METRIC;
}

static Parse *
sketch(Question *question, List *mentions, bool is_follow_up)
{
	Parse *parse =
		parse_question(question, mentions, palloc0(sizeof(Choices)), false, is_follow_up);

	if (mentions == NIL)
		parse->cost += is_listing(parse) && parse_is_complete(parse) ? COST_VERB_FOR_NOUN
																	 : cost_of_no_metric(question);
	return parse;
}

static int
compare_cost(const ListCell *a, const ListCell *b)
{
	const Parse *x = lfirst(a);
	const Parse *y = lfirst(b);

	if (x->cost != y->cost)
		return x->cost - y->cost;
	if (x->metrics == NIL || y->metrics == NIL)
		return list_length(y->metrics) - list_length(x->metrics);
	return ((Metric *) linitial(x->metrics))->index - ((Metric *) linitial(y->metrics))->index;
}

static bool
sees_metrics(const Parse *parse)
{
	return list_length(parse->clock.metrics) == list_length(parse->metrics);
}

static void
add_candidate(Findings *findings, Parse *parse, const Doc *earlier)
{
	Candidate *candidate = palloc(sizeof(Candidate));

	candidate->parse = parse;
	candidate->request = write_request(parse);
	if (parse->is_follow_up)
	{
		candidate->request = follow_up_merge(parse, earlier, candidate->request);
		parse->gap = follow_up_objection(parse, earlier, candidate->request);
		if (parse->gap != NULL)
			return;
	}
	foreach_ptr (Candidate, other, findings->candidates)
	{
		if (doc_equal(other->request, candidate->request) ||
			(list_length(parse->metrics) == 1 &&
			 list_member_ptr(other->parse->metrics,
							 ((Metric *) linitial(parse->metrics))->same_as)))
			return;
	}
	findings->candidates = lappend(findings->candidates, candidate);
}

/* Runs a guess down each of its forks. Returns the first run that the words allow. */
static Parse *
explore(Findings *findings, const Parse *guess, const Doc *earlier)
{
	Choices *choices = palloc0(sizeof(Choices));
	Parse *first = NULL;

	for (int run = 0; choices != NULL && run < MAX_RUNS; run++, choices = choices_next(choices))
	{
		Parse *parse =
			parse_question(findings->question, guess->mentions, choices, true, guess->is_follow_up);

		if (first == NULL || (first->is_impossible && !parse->is_impossible))
			first = parse;
		if (parse->is_impossible)
			continue;
		if (parse->decline == NULL && parse_is_complete(parse))
			add_candidate(findings, parse, earlier);
		if (parse->decline != NULL || !parse_is_complete(parse) || parse->is_doubtful)
			findings->is_certain = false;
	}
	return first;
}

static List *
implied_mentions(Metric *metric, List *mentions)
{
	Mention *mention = palloc0(sizeof(Mention));

	mention->metric = metric;
	mention->is_contiguous = true;
	return lappend(mentions, mention);
}

static bool
is_plural(const char *text)
{
	const Sentence *words = sentence_split(text);

	return words->count > 0 && words->tokens[words->count - 1].is_plural;
}

/* The one plain count of a model's rows, or NULL. */
static Metric *
row_count_of(const Asker *asker, const Model *model)
{
	List *counts = NIL;

	foreach_ptr (Metric, metric, access_metrics(asker))
	{
		if (metric_counts_rows(metric, model))
			counts = lappend(counts, metric);
	}
	return list_length(counts) == 1 ? linitial(counts) : NULL;
}

/* A loan of the type "mortgage" is a mortgage; one of the channel "broker" is no broker. */
static bool
tells_kind_of_row(const Route *route)
{
	const char *name = route->dimension == NULL ? "" : route->dimension->naming.name;
	const char *entity = route->model->primary_entity == NULL ? "" : route->model->primary_entity;
	const char *rest = strncmp(name, entity, strlen(entity)) == 0 ? name + strlen(entity) : name;

	return english_is(rest + (rest[0] == '_'), WORDS_KIND);
}

/* The metric that a word points to without naming it: "diversions", "hottest". */
static Metric *
metric_implied_by(const Parse *parse, const Span *span)
{
	const Names *names = parse->question->lexicon->names;
	const Token *word = span_head(parse, span);
	const Route *route = span->condition == NULL ? NULL : span->condition->route;
	List *metrics = NIL;

	if (span->role == ROLE_VALUE && route != NULL && tells_kind_of_row(route) && word->is_plural &&
		!wordmap_has(names->book.words, word->lemma) &&
		!is_plural(linitial(span->condition->values)))
		return row_count_of(parse->asker, route->model);
	foreach_ptr (MetricPhrase, phrase,
				 span->role == ROLE_EXTREME && span->keyword.name != NULL
					 ? wordmap_get(names->metric_stems, english_stem(span->keyword.name))
					 : NIL)
		metrics = list_append_unique_ptr(metrics, phrase->metric);
	foreach_ptr (Mention, mention, parse->question->swallowed)
	{
		if ((mention->tokens & TOKEN_BIT(span->first) ||
			 mention->tokens & TOKEN_BIT(span->end - 1)) &&
			(span->role == ROLE_TERM || span_find(parse, ROLE(QUANTITY)) != NULL))
			metrics = list_append_unique_ptr(metrics, mention->metric);
	}
	return list_length(metrics) == 1 && access_sees_metric(parse->asker, linitial(metrics))
			   ? linitial(metrics)
			   : NULL;
}

static bool
take_implied_metric(Findings *findings)
{
	const Parse *bare = findings->best;

	foreach_span (span, bare)
	{
		Metric *metric = metric_implied_by(bare, span);
		Parse *guess = metric == NULL
						   ? NULL
						   : sketch(findings->question, implied_mentions(metric, NIL), false);

		if (guess == NULL || !parse_is_complete(guess))
			continue;
		findings->candidates = NIL;
		findings->is_certain = true;
		findings->best = explore(findings, guess, NULL);
		findings->rivals = list_make1(findings->best);
		findings->decline = findings->best->decline;
		return true;
	}
	return false;
}

/* The more names a metric has, the more people ask for it. */
static int
compare_renown(const ListCell *a, const ListCell *b)
{
	const Metric *x = lfirst(a);
	const Metric *y = lfirst(b);
	int difference = list_length(y->naming.synonyms) - list_length(x->naming.synonyms);

	return difference != 0 ? difference : x->index - y->index;
}

/* No words name a metric: offer those that the rest of the question can go with. */
static void
offer_metrics(Findings *findings)
{
	List *metrics = list_copy(access_metrics(findings->question->asker));

	findings->lacks_metric = true;
	findings->candidates = NIL;
	list_sort(metrics, compare_renown);
	foreach_ptr (Metric, metric, list_truncate(metrics, MAX_METRICS_TRIED))
	{
		Parse *parse = parse_question(findings->question, implied_mentions(metric, NIL),
									  palloc0(sizeof(Choices)), true, false);

		if (parse->decline == NULL && parse_is_complete(parse))
			add_candidate(findings, parse, NULL);
		if (list_length(findings->candidates) == MAX_METRICS_OFFERED)
			break;
	}
	findings->is_certain = false;
}

/* A follow-up keeps the earlier metrics, or their finer counterparts if it needs those. */
static List *
inherited_guesses(const Question *question, const Doc *earlier)
{
	List *same = NIL;
	List *finer = NIL;

	foreach_ptr (const char, name, doc_strings(doc_get(earlier, "metrics")))
	{
		Metric *metric = layer_metric(question->asker->layer, name);
		List *restatements = metric == NULL ? NIL : question->lexicon->names->finer[metric->index];

		if (metric == NULL)
			return NIL;
		same = implied_mentions(metric, same);
		finer = implied_mentions(restatements == NIL ? metric : linitial(restatements), finer);
		((Mention *) llast(finer))->cost = COST_RESTATED;
	}
	return same == NIL ? NIL : list_make2(same, finer);
}

static List *
sketch_all(Question *question, const List *guesses, bool is_follow_up)
{
	List *sketches = NIL;

	foreach_ptr (List, guess, guesses)
		sketches = lappend(sketches, sketch(question, guess, is_follow_up));
	list_sort(sketches, compare_cost);
	return sketches;
}

static List *
sketch_readings(Question *question, const Doc *earlier)
{
	List *guesses = make_guesses(question);
	List *sketches = sketch_all(question, guesses, false);
	List *inherited = inherited_guesses(question, earlier);

	if (inherited == NIL || !follow_up_is_signalled(linitial(sketches)))
		return sketches;
	question->year = follow_up_year(earlier);
	if (((Parse *) linitial(sketches))->metrics == NIL)
		return sketch_all(question, inherited, true);
	return sketch_all(question, list_delete_first(guesses), true);
}

/* A whole name that only hidden metrics have is refused, whatever the best reading makes of it. */
static Decline *
hidden_metric(const Question *question)
{
	foreach_ptr (Mention, mention, question->mentions)
	{
		bool is_hidden = mention->is_contiguous && mention->cost == 0 &&
						 !access_sees_metric(question->asker, mention->metric);

		foreach_ptr (Mention, other, is_hidden ? question->mentions : NIL)
		{
			if ((mention->tokens & ~other->tokens) == 0 && !other->is_doubtful &&
				!other->is_restated && access_sees_metric(question->asker, other->metric))
				is_hidden = false;
		}
		if (is_hidden &&
			!lexicon_is_noun(
				question->lexicon,
				question->sentence->tokens[pg_leftmost_one_pos64(mention->tokens)].lemma))
			return access_forbid(question->asker,
								 sentence_quote(question->sentence,
												pg_rightmost_one_pos64(mention->tokens),
												pg_leftmost_one_pos64(mention->tokens) + 1));
	}
	return NULL;
}

/* Explores the cheapest guesses; if those need confirming, the complete ones near them too. */
static void
weigh(Findings *findings, const List *sketches, const Doc *earlier)
{
	const Parse *cheapest = linitial(sketches);

	foreach_ptr (Parse, guess, sketches)
	{
		bool is_rival = guess->cost == cheapest->cost;

		if (!is_rival && !(cheapest->is_doubtful && guess->cost <= cheapest->cost + COST_RESTATED &&
						   guess->metrics != NIL && parse_is_complete(guess)))
			continue;
		if (!sees_metrics(guess) && guess->decline == NULL)
			findings->is_certain = false;
		else if (is_rival)
			findings->rivals = lappend(findings->rivals, explore(findings, guess, earlier));
		else
			explore(findings, guess, earlier);
	}
}

Findings *
reader_read(Question *question, const Doc *earlier)
{
	Findings *findings = palloc0(sizeof(Findings));
	List *sketches = sketch_readings(question, earlier);

	findings->question = question;
	findings->is_certain = true;
	weigh(findings, sketches, earlier);
	findings->best = linitial(findings->rivals != NIL ? findings->rivals : sketches);
	findings->decline = hidden_metric(question);
	if (findings->rivals == NIL && findings->decline == NULL && parse_is_complete(findings->best))
		findings->decline = access_forbid(question->asker, NULL);
	else if (findings->rivals == NIL)
		findings->best = parse_question(question, NIL, palloc0(sizeof(Choices)), true, false);
	if (findings->decline == NULL &&
		(findings->candidates == NIL ||
		 (findings->best->decline != NULL && findings->best->decline->kind == DECLINE_FORBIDDEN)))
		findings->decline = findings->best->decline;
	if (findings->decline == NULL && findings->best->metrics == NIL &&
		!is_listing(findings->best) &&
		span_find(findings->best, ROLE(UNKNOWN) | ROLE(WHY)) == NULL &&
		!take_implied_metric(findings))
		offer_metrics(findings);
	findings->is_certain = findings->is_certain && list_length(findings->candidates) == 1;
	return findings;
}
