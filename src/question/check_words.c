/*
 * check_words.c
 *		metric_check()'s findings about the layer's words: those that mean two things, and
 *		near misses that no golden question guards.
 */
#include "postgres.h"

#include "common/catalog.h"
#include "layer/check.h"
#include "question/reader.h"

/* What the golden questions are about. */
typedef struct Coverage
{
	List *metrics;
	List *terms;
} Coverage;

static bool
is_declared(const MetricPhrase *phrase)
{
	return !phrase->is_tag && !phrase->is_variant && !phrase->is_description;
}

static char *
lemmas_of(const Sentence *words)
{
	List *lemmas = NIL;

	for (int i = 0; i < words->count; i++)
		lemmas = strings_append(lemmas, words->tokens[i].lemma);
	return strings_join(lemmas, " ");
}

static void
check_metric_phrase(Check *check, const Names *names, WordMap *earlier, const MetricPhrase *phrase)
{
	const char *key = lemmas_of(phrase->words);
	const char *name = phrase->metric->naming.name;
	const MetricPhrase *first = wordmap_first(earlier, key);

	wordmap_add(earlier, key, phrase);
	if (first != NULL && first->metric != phrase->metric)
		check_report(
			check, SEVERITY_WARNING, name,
			"\"%s\" also names the metric %s, so a question with it is asked back. Keep it for one of them.",
			phrase->words->text, first->metric->naming.name);
	foreach_ptr (Sense, sense, wordmap_get(names->book.phrases, key))
	{
		if (sense->term != NULL)
			check_report(
				check, SEVERITY_WARNING, name,
				"\"%s\" is also a term's phrase, and the metric wins. Remove one of the two.",
				phrase->words->text);
	}
}

/* Across models, nearness and roles tell namesakes apart. Within one, nothing does. */
static void
check_dimension_phrase(Check *check, const Names *names, const Dimension *dimension,
					   const char *text)
{
	foreach_ptr (Sense, sense, wordmap_get(names->book.phrases, lemmas_of(sentence_split(text))))
	{
		if (sense->fit != FIT_WHOLE || sense->dimension == NULL ||
			sense->dimension->model != dimension->model ||
			sense->dimension->index >= dimension->index)
			continue;
		check_report(
			check, SEVERITY_WARNING,
			psprintf("%s.%s", dimension->model->naming.name, dimension->naming.name),
			"\"%s\" also names the dimension %s, so a question with it is asked back. Keep it for one of them.",
			text, sense->dimension->naming.name);
		return;
	}
}

void
check_collisions(Check *check)
{
	const Names *names = lexicon_names(check->layer);
	WordMap *earlier = wordmap_make();

	foreach_ptr (MetricPhrase, phrase, names->metric_phrases)
	{
		if (is_declared(phrase))
			check_metric_phrase(check, names, earlier, phrase);
	}
	foreach_ptr (Dimension, dimension, check->layer->dimensions)
	{
		foreach_ptr (const char, text, lexicon_texts(&dimension->naming))
			check_dimension_phrase(check, names, dimension, text);
	}
}

static void
cover(Coverage *coverage, const Findings *findings)
{
	coverage->metrics = list_union_ptr(coverage->metrics, findings->best->metrics);
	foreach_ptr (Candidate, candidate, findings->lacks_metric ? NIL : findings->candidates)
		coverage->metrics = list_union_ptr(coverage->metrics, candidate->parse->metrics);
	foreach_span (span, findings->best)
	{
		if (span->role == ROLE_TERM)
			coverage->terms = lappend(coverage->terms, ((Sense *) linitial(span->senses))->term);
	}
}

/* The word that a metric's label is about, where that says more than its kind of number. */
static const Token *
subject_of(const Names *names, const Metric *metric)
{
	const Sentence *label = lexicon_phrase(metric_label(metric));

	foreach_ptr (MetricPhrase, phrase,
				 label->count == 0 ? NIL : wordmap_get(names->metric_stems, label->tokens[0].stem))
	{
		const Token *head = &phrase->words->tokens[phrase->head];

		if (phrase->metric == metric && strcmp(lemmas_of(phrase->words), lemmas_of(label)) == 0)
			return english_is(head->lemma, WORDS_RATE) || english_is(head->lemma, WORDS_COUNTING) ||
						   english_is(head->lemma, WORDS_MEASURING)
					   ? NULL
					   : head;
	}
	return NULL;
}

static void
check_near_group(Check *check, const Coverage *coverage, const List *group)
{
	List *uncovered = named_names(list_difference_ptr(group, coverage->metrics));

	if (list_length(group) > 1 && uncovered != NIL)
		check_report(check, SEVERITY_WARNING, linitial(uncovered),
					 "%s are easily mistaken for each other. Add golden questions that ask for %s.",
					 strings_prose(named_names(group), "and"),
					 list_length(uncovered) == list_length(group)
						 ? "each"
						 : strings_prose(uncovered, "and"));
}

static void
check_near_pairs(Check *check, const Coverage *coverage)
{
	const Names *names = lexicon_names(check->layer);
	WordMap *by_subject = wordmap_make();
	List *subjects = NIL;

	foreach_ptr (Metric, metric, check->layer->metrics)
	{
		const Token *subject = metric->same_as != NULL ? NULL : subject_of(names, metric);

		if (subject == NULL)
			continue;
		subjects = strings_append_unique(subjects, subject->lemma);
		wordmap_add(by_subject, subject->lemma, metric);
	}
	foreach_ptr (const char, subject, subjects)
		check_near_group(check, coverage, wordmap_get(by_subject, subject));
}

void
check_near_misses(Check *check)
{
	Coverage coverage = {NIL, NIL};

	foreach_doc (
		row,
		catalog_run("SELECT question FROM metric_agent.golden_questions ORDER BY position", NULL))
		cover(&coverage,
			  reader_read(reader_prepare(check->asker, doc_get_text(row, "question")), NULL));
	check_near_pairs(check, &coverage);
	foreach_ptr (Term, term, check->layer->terms)
	{
		if (term->decline != NULL && !list_member_ptr(coverage.terms, term))
			check_report(
				check, SEVERITY_WARNING, linitial(term->phrases),
				"It is declared undefined, and no golden question shows that it is declined. Add one that uses it.");
	}
}
