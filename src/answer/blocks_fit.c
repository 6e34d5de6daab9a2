/*
 * blocks_fit.c
 *		Whether a block says exactly what is asked: the same measure, grain, filters and shape, with
 *		nothing to spare on either side but its parameters.
 *
 * A block with another measure is no near miss, and gives no reason.
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "answer/call.h"
#include "common/strings.h"
#include "guard/statement_words.h"

/* The parts of a request that are not its shape. */
static const char *const unshaped_keys[] = {"completeness", "end_time", "filters",
											"group_by",		"metrics",	"start_time"};

static bool
is_whole_day(Timestamp time)
{
	return TIMESTAMP_NOT_FINITE(time) || calendar_floor(time, GRAIN_DAY, MONDAY) == time;
}

Doc *
period_to_parameter(const List *period)
{
	TimeRange range = ranges_span(period);

	if (list_length(period) != 1 || !is_whole_day(range.start) || !is_whole_day(range.end))
		return NULL;
	return provenance_describe_period(period);
}

List *
period_from_parameter(const Doc *parameter)
{
	bool is_scalar = parameter != NULL && parameter->text != NULL;
	const char *first = is_scalar ? parameter->text : doc_get_text(parameter, "first_day");
	const char *last = is_scalar ? parameter->text : doc_get_text(parameter, "last_day");
	Timestamp start = DT_NOBEGIN;
	Timestamp end = DT_NOEND;
	Grain grain = GRAIN_DAY;

	foreach_doc (member, parameter)
	{
		if (!string_equal(member->key, "first_day") && !string_equal(member->key, "last_day"))
			return NIL;
	}
	if ((first != NULL && (!calendar_parse(first, &start, &grain) || grain < GRAIN_DAY)) ||
		(last != NULL && (!calendar_parse(last, &end, &grain) || grain < GRAIN_DAY)))
		return NIL;
	end = calendar_add(end, 1, grain);
	return start < end ? ranges_make(start, end) : NIL;
}

static Doc *
miss(const char **misfit, const char *part)
{
	*misfit = psprintf("its %s not what was asked for", part);
	return NULL;
}

static bool
is_type(const Doc *parameter, const char *type)
{
	return string_equal(doc_get_text(parameter, "type"), type);
}

/* Sets a parameter; false if there is no value and it needs one. */
static bool
supply(Doc *parameters, const Doc *parameter, const Doc *value)
{
	doc_set(parameters, doc_get_text(parameter, "name"), value);
	return value != NULL || doc_is_true(doc_get(parameter, "optional"));
}

static void
copy_member(Doc *to, const Doc *from, const char *key)
{
	if (doc_get(from, key) != NULL)
		doc_set(to, key, doc_get(from, key));
}

static Doc *
single_value(const Doc *test)
{
	List *values = doc_as_list(test);
	Doc *value = list_length(values) == 1 ? linitial(values) : NULL;

	return value != NULL && value->text != NULL ? value : NULL;
}

/* Fills one parameter of the block's request from the asker's. */
static bool
fill_parameter(const Frame *frame, const Doc *parameter, Doc *filled, Doc *parameters)
{
	const Doc *asked = doc_get(frame->request, "filters");
	Doc *filters = doc_get(filled, "filters");
	const Doc *test;

	if (is_type(parameter, "limit"))
	{
		copy_member(filled, frame->request, "limit");
		return supply(parameters, parameter, doc_get(frame->request, "limit"));
	}
	if (is_type(parameter, "period"))
	{
		foreach_doc (filter, asked)
		{
			if (filter_is_period(filter->key))
				doc_set(filters, filter->key, filter);
		}
		copy_member(filled, frame->request, "start_time");
		copy_member(filled, frame->request, "end_time");
		copy_member(filled, frame->request, "completeness");
		return period_to_parameter(frame->period) != NULL &&
			   supply(parameters, parameter, period_to_parameter(frame->period));
	}
	test = doc_get(asked, doc_get_text(parameter, "dimension"));
	if (test != NULL && single_value(test) == NULL)
		return false;
	if (test != NULL)
		doc_set(filters, test->key, test);
	return supply(parameters, parameter, single_value(test));
}

static List *
names_of_metrics(const Frame *frame)
{
	List *names = NIL;

	foreach_ptr (Metric, metric, frame->metrics)
		names = strings_append(names, metric->naming.name);
	return names;
}

static List *
names_of_groups(const Frame *frame)
{
	List *names = NIL;

	foreach_ptr (Field, field, frame->group_by)
		names = strings_append(names, field->name);
	return names;
}

static bool
has_same_filters(const Frame *a, const Frame *b)
{
	return doc_equal(provenance_describe_period(a->period),
					 provenance_describe_period(b->period)) &&
		   doc_equal(provenance_describe_filters(a), provenance_describe_filters(b));
}

/* Both requests are validated the same way, so two spellings of one meaning fit each other. */
Doc *
block_fit_frame(Asker *asker, const Block *block, const Frame *frame, const char **misfit)
{
	Doc *parameters;
	Doc *filled;
	const Frame *own;

	if (!strings_equal(doc_strings(doc_get(block->request, "metrics")), names_of_metrics(frame)))
		return NULL;
	parameters = doc_object();
	filled = doc_copy(block->request);
	if (doc_is_null(doc_get(filled, "filters")))
		doc_set(filled, "filters", doc_object());
	foreach_doc (parameter, doc_get(block->definition, "parameters"))
	{
		if (!fill_parameter(frame, parameter, filled, parameters))
			return miss(misfit, "parameters are");
	}
	own = answer_check_request(asker, filled).frame;
	if (own != NULL && !strings_equal(names_of_groups(own), names_of_groups(frame)))
		return miss(misfit, "grain is");
	if (own != NULL && doc_equal(frame_to_doc(asker, own), frame_to_doc(asker, frame)))
		return parameters;
	return miss(misfit, own != NULL && has_same_filters(own, frame) ? "shape is" : "filters are");
}

static bool
has_measure(const Block *block, const Reading *reading)
{
	foreach_ptr (const char, phrase, doc_strings(doc_get(block->definition, "measure")))
	{
		if (words_are_subject(reading, phrase))
			return true;
	}
	return false;
}

static bool
has_grain(const Block *block, const Reading *reading)
{
	List *grain = doc_strings(doc_get(block->definition, "grain"));
	List *met = NIL;

	foreach_ptr (StatedGrouping, grouping, reading_groupings(reading))
	{
		foreach_ptr (const char, name, grouping->names)
		{
			if (strings_contain(grain, name) && !strings_contain(met, name))
			{
				met = strings_append(met, name);
				break;
			}
		}
	}
	return list_length(met) == list_length(grain) &&
		   list_length(met) == list_length(reading_groupings(reading));
}

/* Removes and returns the values that the question states for a dimension. */
static List *
take_values(List **stated, const char *dimension, bool is_negated)
{
	List *values = NIL;

	foreach_ptr (StatedValue, value, list_copy(*stated))
	{
		bool is_its = false;

		foreach_ptr (Dimension, holder, value->dimensions)
			is_its |= strcmp(graph_local_route(holder, NULL)->name, dimension) == 0;
		if (!is_its || value->is_negated != is_negated)
			continue;
		values = list_concat(values, value->values);
		*stated = list_delete_ptr(*stated, value);
	}
	return strings_sorted(values);
}

/* "filters" must be stated; "assumes" is part of the measure, and may be. */
static bool
take_filters(List **stated, const Doc *filters, bool must_be_stated)
{
	foreach_doc (filter, filters)
	{
		const Doc *excluded = doc_get(filter, "not");
		List *values = take_values(stated, filter->key, excluded != NULL);

		if ((values != NIL || must_be_stated) &&
			!strings_equal(values, strings_sorted(doc_strings(excluded ? excluded : filter))))
			return false;
	}
	return true;
}

static Doc *
shape_of(const Reading *reading)
{
	Doc *shape = doc_object();

	foreach_doc (part, reading->placed)
	{
		if (string_index(part->key, unshaped_keys, lengthof(unshaped_keys)) < 0)
			doc_set(shape, part->key, part);
	}
	return shape;
}

static bool
take_parameter(const Doc *parameter, const Reading *reading, List **stated, Doc *shape,
			   Doc *parameters)
{
	const Doc *limit = doc_get(shape, "limit");
	List *values;

	if (is_type(parameter, "period"))
		return period_to_parameter(reading->period) != NULL &&
			   supply(parameters, parameter, period_to_parameter(reading->period));
	if (is_type(parameter, "limit"))
	{
		doc_remove(shape, "limit");
		return supply(parameters, parameter, limit);
	}
	values = take_values(stated, doc_get_text(parameter, "dimension"), false);
	return list_length(values) <= 1 &&
		   supply(parameters, parameter, values ? doc_string(linitial(values)) : NULL);
}

Doc *
block_fit_reading(const Block *block, const Reading *reading, const char **misfit)
{
	const Doc *declared_shape = doc_get(block->definition, "shape");
	List *stated = list_copy(reading->values);
	Doc *shape = shape_of(reading);
	Doc *parameters = doc_object();
	bool has_period = ranges_are_all(reading->period);

	if (!has_measure(block, reading))
		return NULL;
	if (!has_grain(block, reading))
		return miss(misfit, "grain is");
	if (!take_filters(&stated, doc_get(block->definition, "filters"), true) ||
		!take_filters(&stated, doc_get(block->definition, "assumes"), false))
		return miss(misfit, "filters are");
	foreach_doc (parameter, doc_get(block->definition, "parameters"))
	{
		has_period |= is_type(parameter, "period");
		if (!take_parameter(parameter, reading, &stated, shape, parameters))
			return miss(misfit, "parameters are");
	}
	if (stated != NIL || !has_period || !reading_filters_are_values(reading))
		return miss(misfit, "filters are");
	if (!doc_equal(shape, doc_is_null(declared_shape) ? doc_object() : declared_shape) ||
		reading_lacks_period(reading))
		return miss(misfit, "shape is");
	return parameters;
}

static Doc *
filters_of(const List *values)
{
	Doc *filters = doc_object();

	foreach_ptr (StatedValue, value, values)
	{
		const char *name = graph_local_route(linitial(value->dimensions), NULL)->name;
		List *all = list_copy(values);
		Doc *listed = doc_from_strings(take_values(&all, name, value->is_negated));

		if (value->is_negated)
			doc_set(doc_set(filters, name, doc_object()), "not", listed);
		else
			doc_set(filters, name, listed);
	}
	return filters;
}

Doc *
block_declaration(const Reading *reading, const List *fixed_values)
{
	Doc *block = doc_object();
	List *measure = NIL;
	List *grain = NIL;

	foreach_ptr (Word, word, words_of_reading(reading))
		measure = word->is_subject ? strings_append(measure, word->text) : measure;
	foreach_ptr (StatedGrouping, grouping, reading_groupings(reading))
		grain = strings_append(grain, linitial(grouping->names));
	doc_set(block, "measure", doc_from_strings(list_make1(strings_join(measure, " "))));
	doc_set(block, "grain", doc_from_strings(grain));
	doc_set(block, "filters", filters_of(fixed_values));
	doc_set(block, "shape", shape_of(reading));
	return block;
}
