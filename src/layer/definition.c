/*
 * definition.c
 *		A sentence that defines a metric whose author gave it no description.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "guard/expression.h"
#include "layer/layer.h"

static const char *metric_phrase(const Metric *metric);

static const char *
reference_name(const Reference *reference, void *context)
{
	if (reference->group_by != NULL)
		return psprintf("%s per %s", reference->name, reference->group_by);
	return reference->name;
}

static const char *
readable_sql(const char *text)
{
	char *sql =
		expression_write(expression_of_layer(text), DIVISION_AS_WRITTEN, reference_name, NULL);
	int depth = 0;

	/* The outer parentheses go only if they are one pair. */
	for (const char *c = sql; sql[0] == '(' && *c != '\0'; c++)
	{
		depth += (*c == '(') - (*c == ')');
		if (depth == 0)
			return c[1] == '\0' ? pnstrdup(sql + 1, c - sql - 1) : sql;
	}
	return sql;
}

static const char *
with_filters(const char *phrase, const List *filters)
{
	List *conditions = NIL;

	foreach_ptr (const char, filter, filters)
		conditions = strings_append(
			conditions, psprintf(list_length(filters) > 1 ? "(%s)" : "%s", readable_sql(filter)));
	return filters == NIL ? phrase
						  : psprintf("%s where %s", phrase, strings_join(conditions, " and "));
}

static const char *
aggregate_phrase(const Measure *measure)
{
	static const char *const phrases[] = {
		[AGG_OF_SUM] = "sum of",		 [AGG_OF_SUM_BOOLEAN] = "number of rows with",
		[AGG_OF_COUNT] = "count of",	 [AGG_OF_COUNT_DISTINCT] = "number of distinct",
		[AGG_OF_AVERAGE] = "average of", [AGG_OF_MIN] = "least",
		[AGG_OF_MAX] = "greatest",		 [AGG_OF_PERCENTILE] = "median of"};

	if (strcmp(measure->expr, "1") == 0 && measure->aggregation <= AGG_OF_COUNT)
		return "number of rows";
	if (measure->aggregation == AGG_OF_PERCENTILE && measure->percentile != 0.5)
		return psprintf("%g%% percentile of %s", measure->percentile * 100,
						readable_sql(measure->expr));
	return psprintf("%s %s", phrases[measure->aggregation], readable_sql(measure->expr));
}

static const char *
simple_phrase(const Measure *measure)
{
	const char *phrase =
		psprintf("the %s in %s", aggregate_phrase(measure), measure->model->naming.name);

	if (measure->non_additive == NULL)
		return phrase;
	return psprintf("%s, at the %s %s", phrase, measure->takes_latest ? "latest" : "earliest",
					measure->non_additive->naming.name);
}

static const char *
input_phrase(const Metric *metric, int index)
{
	const MetricInput *input = list_nth(metric->inputs, index);
	const char *phrase = with_filters(input->metric->is_private ? metric_phrase(input->metric)
																: input->metric->naming.name,
									  input->filters);

	if (input->offset.count != 0)
		return psprintf("%s, %s earlier", phrase, time_window_text(input->offset));
	if (input->offset_to_grain != GRAIN_NONE)
		return psprintf("%s, at the start of the %s", phrase, grain_name(input->offset_to_grain));
	return phrase;
}

static const char *
derived_phrase(const Metric *metric)
{
	const char *phrase = psprintf("the value of %s", readable_sql(metric->expr));

	foreach_ptr (MetricInput, input, metric->inputs)
	{
		const char *meaning = input_phrase(metric, foreach_current_index(input));

		if (strcmp(meaning, input->alias) != 0)
			phrase = psprintf("%s; %s is %s", phrase, input->alias, meaning);
	}
	return phrase;
}

static const char *
cumulative_phrase(const Metric *metric)
{
	const char *span = "all time to date";

	if (metric->window.count != 0)
		span = psprintf("the last %s", time_window_text(metric->window));
	else if (metric->grain_to_date != GRAIN_NONE)
		span = psprintf("the %s to date", grain_name(metric->grain_to_date));
	return psprintf("the running value, over %s, of %s", span, input_phrase(metric, 0));
}

static const char *
conversion_phrase(const Metric *metric)
{
	return psprintf("the %s of conversions by %s%s, from %s to %s",
					metric->counts_conversions ? "number" : "rate", metric->entity,
					metric->window.count ? psprintf(" within %s", time_window_text(metric->window))
										 : "",
					input_phrase(metric, 0), input_phrase(metric, 1));
}

static const char *
metric_phrase(const Metric *metric)
{
	const char *phrase;

	check_stack_depth();
	if (metric->kind == METRIC_SIMPLE)
		phrase = simple_phrase(&metric->measure);
	else if (metric->kind == METRIC_RATIO)
		phrase =
			psprintf("the ratio of %s to %s", input_phrase(metric, 0), input_phrase(metric, 1));
	else if (metric->kind == METRIC_DERIVED)
		phrase = derived_phrase(metric);
	else if (metric->kind == METRIC_CUMULATIVE)
		phrase = cumulative_phrase(metric);
	else
		phrase = conversion_phrase(metric);
	return with_filters(phrase, metric->filters);
}

const char *
metric_definition(const Metric *metric)
{
	char *sentence;

	if (metric->naming.description != NULL)
		return metric->naming.description;
	sentence = psprintf("%s.", metric_phrase(metric));
	sentence[0] = (char) pg_ascii_toupper(sentence[0]);
	return sentence;
}
