/*
 * blocks_parameters.c
 *		A block's parameters as a rerun gives them: by name, and not yet checked.
 */
#include "postgres.h"

#include "answer/blocks.h"
#include "common/errors.h"
#include "common/strings.h"
#include "guard/statement_words.h"

static void
refuse(const char *name, const char *fault)
{
	ereport(ERROR,
			(errcode(ERRCODE_METRIC_INVALID_REQUEST), errmsg("parameter \"%s\" %s", name, fault),
			 errhint("metric_blocks() lists each block's parameters.")));
}

static const Doc *
declared(const Block *block, const char *name)
{
	foreach_doc (parameter, block != NULL ? doc_get(block->definition, "parameters") : NULL)
	{
		if (string_equal(doc_get_text(parameter, "name"), name))
			return parameter;
	}
	refuse(name, "is not one of the block's");
	return NULL;
}

static void
check_type(const Doc *parameter, const Doc *value)
{
	const char *name = doc_get_text(parameter, "name");
	const char *type = doc_get_text(parameter, "type");
	int limit;

	if (doc_is_null(value) && doc_is_true(doc_get(parameter, "optional")))
		return;
	if (strcmp(type, "period") == 0 && period_from_parameter(value) == NIL)
		refuse(name, "takes a period such as \"2026-03\", or first_day and last_day");
	if (strcmp(type, "limit") == 0 && !(doc_to_int(value, &limit) && limit > 0))
		refuse(name, "takes a whole number above 0");
	if (strcmp(type, "value") == 0 && (value == NULL || value->text == NULL))
		refuse(name, "takes one value");
}

/* A value is validated as a request's is: a hidden one is forbidden, and a synonym is resolved. */
static const Doc *
read_value(Answer *answer, const char *dimension, const Doc *value)
{
	Doc *request = doc_object();
	Validation validation;

	doc_set(request, "group_by", doc_from_strings(strings_append(NIL, dimension)));
	doc_set(doc_set(request, "filters", doc_object()), dimension, value);
	validation = request_validate(answer->asker, request);
	if (validation.decline != NULL)
		answer_decline(answer, validation.decline);
	else if (validation.frame == NULL)
		answer_reject(answer, validation.problems);
	else
		return linitial(
			doc_as_list(doc_get(doc_get(validation.frame->request, "filters"), dimension)));
	return NULL;
}

Doc *
block_read_parameters(Answer *answer, const Block *block, const Doc *given)
{
	Doc *parameters = doc_object();

	foreach_doc (value, given)
		(void) declared(block, value->key);
	foreach_doc (parameter, doc_get(block->definition, "parameters"))
	{
		const char *name = doc_get_text(parameter, "name");
		const char *dimension = doc_get_text(parameter, "dimension");
		const Doc *value = doc_get(given, name);

		check_type(parameter, value);
		if (dimension != NULL && !doc_is_null(value) &&
			(value = read_value(answer, dimension, value)) == NULL)
			return NULL;
		doc_set(parameters, name, value);
	}
	return parameters;
}

static Doc *
describe_filter(const char *dimension, const Doc *test)
{
	const Doc *excluded = doc_get(test, "not");

	return doc_string(psprintf("%s is %s%s", dimension, excluded ? "not " : "",
							   strings_prose(doc_strings(excluded ? excluded : test), "or")));
}

Doc *
block_describe_filters(const Block *block, const Doc *parameters)
{
	Doc *filters = doc_array();

	foreach_doc (filter, doc_get(block->definition, "filters"))
		doc_append(filters, describe_filter(filter->key, filter));
	foreach_doc (parameter, doc_get(block->definition, "parameters"))
	{
		const char *dimension = doc_get_text(parameter, "dimension");
		const Doc *value = doc_get(parameters, doc_get_text(parameter, "name"));

		if (dimension != NULL && !doc_is_null(value))
			doc_append(filters, describe_filter(dimension, value));
	}
	return filters;
}

/* A named period keeps its grain, since a metric may have none as fine as a day. */
static void
change_period(Doc *changes, const Doc *request, const Doc *period)
{
	Doc *filters = doc_get(changes, "filters");
	Doc *days = doc_object();
	Timestamp start;
	Grain grain;

	foreach_doc (filter, doc_get(request, "filters"))
	{
		if (filter_is_period(filter->key))
			doc_set(filters, filter->key, doc_null());
	}
	foreach_ptr (const char, key, string_split("start_time end_time completeness", " "))
		doc_set(changes, key, doc_null());
	if (doc_get_text(period, "first_day") != NULL)
		doc_set(days, "gte", doc_get(period, "first_day"));
	if (doc_get_text(period, "last_day") != NULL)
		doc_set(days, "lte", doc_get(period, "last_day"));
	if (period->text != NULL && calendar_parse(period->text, &start, &grain))
		doc_set(filters, psprintf("metric_time__%s", grain_name(grain)), period);
	else if (days->items != NIL)
		doc_set(filters, "metric_time__day", days);
}

Doc *
block_parameter_changes(const Block *block, const Doc *request, const Doc *given)
{
	Doc *changes = doc_object();
	Doc *filters = doc_set(changes, "filters", doc_object());

	foreach_doc (value, given)
	{
		const Doc *parameter = declared(block, value->key);
		const char *type = doc_get_text(parameter, "type");

		check_type(parameter, value);
		if (strcmp(type, "period") == 0)
			change_period(changes, request, value);
		else if (strcmp(type, "limit") == 0)
			doc_set(changes, "limit", value);
		else
			doc_set(filters, doc_get_text(parameter, "dimension"), value);
	}
	return changes;
}
