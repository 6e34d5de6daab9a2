/*
 * traits.c
 *		What kind of number a metric is, as far as a question's words can agree or disagree with it.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "question/parse.h"

const char *
metric_label(const Metric *metric)
{
	return metric->naming.label != NULL ? metric->naming.label : metric->naming.name;
}

static bool
text_has(const char *text, WordClass word_class)
{
	const Sentence *sentence = sentence_split(text == NULL ? "" : text);

	for (int i = 0; i < sentence->count; i++)
	{
		if (english_is(sentence->tokens[i].word, word_class))
			return true;
	}
	return false;
}

/* The keyword for the metric's unit, if there is one. */
static const Keyword *
unit_keyword(const Metric *metric)
{
	const Sentence *unit = sentence_split(metric->unit == NULL ? "" : metric->unit);
	int end = unit->count;

	return end == 0 ? NULL : english_keyword(unit, 0, &end);
}

bool
metric_is_percent(const Metric *metric)
{
	const Keyword *unit = unit_keyword(metric);

	if (metric->unit != NULL)
		return unit != NULL && unit->role == ROLE_SHARE;
	return metric->kind != METRIC_SIMPLE && text_has(metric->naming.name, WORDS_RATE);
}

/* Any three capitals are taken for a currency's code. */
bool
metric_is_money(const Metric *metric)
{
	const Keyword *unit = unit_keyword(metric);

	if (metric->unit == NULL)
		return text_has(metric->naming.name, WORDS_MONEY) ||
			   (!metric_is_count(metric) && text_has(metric->naming.description, WORDS_MONEY));
	return (unit != NULL && unit->role == ROLE_UNIT) ||
		   (strlen(metric->unit) == 3 && strspn(metric->unit, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == 3);
}

/* Whether "how many" can ask for it. */
bool
metric_is_countable(const Metric *metric)
{
	check_stack_depth();
	if (metric_is_count(metric))
		return true;
	if (metric_is_money(metric) || metric_is_percent(metric) || metric->kind == METRIC_RATIO)
		return false;
	if (metric->kind == METRIC_SIMPLE)
		return metric->measure.aggregation == AGG_OF_SUM &&
			   (metric->unit == NULL || !english_is(string_lower(metric->unit), WORDS_UNIT));
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (!metric_is_countable(input->metric))
			return false;
	}
	return metric->expr == NULL || strchr(metric->expr, '/') == NULL;
}

/* Whether it counts all of a model's rows, on the model's own day. */
bool
metric_counts_rows(const Metric *metric, const Model *model)
{
	const Measure *measure = &metric->measure;

	return metric->kind == METRIC_SIMPLE && metric->filters == NIL && measure->model == model &&
		   measure->time == model->default_time && measure->non_additive == NULL &&
		   (measure->aggregation == AGG_OF_COUNT || string_equal(measure->expr, "1"));
}

bool
metric_counts_some(const Metric *metric)
{
	return metric->kind == METRIC_SIMPLE && metric_is_count(metric) &&
		   (metric->filters != NIL || metric->measure.aggregation == AGG_OF_SUM_BOOLEAN);
}

bool
metric_is_average(const Metric *metric)
{
	if (metric->kind == METRIC_SIMPLE)
		return metric->measure.aggregation == AGG_OF_AVERAGE;
	return metric->kind == METRIC_RATIO || metric->kind == METRIC_CONVERSION ||
		   (metric->kind == METRIC_DERIVED && strchr(metric->expr, '/') != NULL);
}

/* Whether a span, whose last token is given, names the metric's unit. */
bool
metric_has_unit(const Metric *metric, const Span *span, const Token *token)
{
	const Keyword *keyword = unit_keyword(metric);
	const Sentence *unit = sentence_split(metric->unit == NULL ? "" : metric->unit);

	if (span->role == ROLE_UNIT && span->keyword.name != NULL)
		return (keyword != NULL && string_equal(keyword->name, span->keyword.name)) ||
			   (strcmp(token->lemma, "pound") == 0 && unit->count == 1 &&
				strncmp(unit->tokens[0].word, "lb", 2) == 0);
	for (int i = 0; i < unit->count; i++)
	{
		if (strcmp(unit->tokens[i].lemma, token->lemma) == 0)
			return true;
	}
	return unit->count > 0 && strcmp(token->lemma, "degree") == 0 &&
		   english_is(unit->tokens[unit->count - 1].word, WORDS_DEGREES);
}

static bool
any_part(const Metric *metric, bool (*test)(const Metric *))
{
	check_stack_depth();
	foreach_ptr (MetricInput, input, metric->inputs)
	{
		if (any_part(input->metric, test))
			return true;
	}
	return test(metric);
}

static bool
is_snapshot(const Metric *metric)
{
	return metric->kind == METRIC_SIMPLE && metric->measure.non_additive != NULL;
}

static bool
is_running(const Metric *metric)
{
	return metric->kind == METRIC_CUMULATIVE;
}

bool
metric_is_balance(const Metric *metric)
{
	return any_part(metric, is_snapshot);
}

bool
metric_is_planned(const Metric *metric)
{
	return text_has(metric->naming.name, WORDS_PLAN);
}

bool
metric_is_cumulative(const Metric *metric)
{
	return any_part(metric, is_running);
}

Shade
metric_direction(const Metric *metric)
{
	if (strstr(metric->naming.name, "depart") != NULL &&
		strstr(metric->naming.name, "department") == NULL)
		return SHADE_FROM;
	return strstr(metric->naming.name, "arriv") != NULL ? SHADE_TO : SHADE_NONE;
}

int
metric_polarity(const Metric *metric)
{
	List *names = list_make2(unconstify(char *, metric->naming.name),
							 unconstify(char *, metric->naming.label));
	int polarity = 0;

	foreach_ptr (const char, name, list_concat(names, metric->naming.synonyms))
	{
		if (text_has(name, WORDS_BAD) || (name != NULL && strstr(name, "no_show") != NULL))
			return polarity > 0 ? 0 : -1;
		if (text_has(name, WORDS_GOOD))
			polarity = 1;
	}
	return polarity == 0 && text_has(metric->naming.description, WORDS_GOOD) &&
				   !text_has(metric->naming.description, WORDS_BAD) && metric_is_money(metric)
			   ? 1
			   : polarity;
}
