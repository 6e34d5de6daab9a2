/*
 * schema.c
 *		Builds the five tools' schemas, from the names that the asker sees.
 *
 * Every list has a length limit, or a small model that starts repeating itself would never stop.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "common/strings.h"
#include "model/json.h"
#include "model/pack.h"
#include "model/schema.h"

#define MAX_NAMES 4

#define SCALAR "{\"type\": [\"string\", \"number\", \"boolean\", \"null\"]}"
#define VALUES "{\"type\": \"array\", \"items\": " SCALAR ", \"minItems\": 1, \"maxItems\": 12}"

/* A filter on one name, or a threshold on one metric. */
static const char test_schema[] =
	"{\"anyOf\": [" SCALAR ", " VALUES ", {\"type\": \"object\", \"properties\": {"
	"\"gte\": " SCALAR ", \"gt\": " SCALAR ", \"lte\": " SCALAR ", \"lt\": " SCALAR ", "
	"\"last\": {\"type\": \"integer\"}, "
	"\"not\": {\"anyOf\": [" SCALAR ", " VALUES "]}, \"any\": " VALUES "}, "
	"\"additionalProperties\": false}]}";

/* What a request may name. Where a list is NIL, any name passes. */
typedef struct Vocabulary
{
	List *metrics;
	List *groups;
	List *filters;
	const Reading *reading;
	Doc *test; /* test_schema, or a reference to it */
} Vocabulary;

Doc *
schema_type(const char *type)
{
	Doc *schema = doc_object();

	doc_set_string(schema, "type", type);
	return schema;
}

Doc *
schema_enum(const List *strings)
{
	Doc *schema = schema_type("string");

	if (strings != NIL)
		doc_set(schema, "enum", doc_from_strings(strings));
	return schema;
}

Doc *
schema_array(const Doc *item, int most)
{
	Doc *schema = schema_type("array");

	doc_set(schema, "items", item);
	doc_set(schema, "minItems", doc_int(1));
	doc_set(schema, "maxItems", doc_int(most));
	return schema;
}

Doc *
schema_any_of(const List *schemas)
{
	Doc *schema = doc_object();
	Doc *choices = doc_set(schema, "anyOf", doc_array());

	foreach_ptr (Doc, choice, schemas)
		doc_append(choices, choice);
	return schema;
}

Doc *
schema_object(void)
{
	return model_json_parse("{\"type\": \"object\", \"properties\": {}, \"required\": [], "
							"\"additionalProperties\": false}");
}

void
schema_add(Doc *object, const char *key, const Doc *schema, bool is_required)
{
	doc_set(doc_get(object, "properties"), key, schema);
	if (is_required && !strings_contain(doc_strings(doc_get(object, "required")), key))
		doc_append(doc_get(object, "required"), doc_string(key));
}

Doc *
schema_tool_call(const char *name, const Doc *arguments)
{
	Doc *schema = schema_object();

	schema_add(schema, "tool", schema_enum(strings_append(NIL, name)), true);
	schema_add(schema, "arguments", arguments, true);
	return schema;
}

static Doc *
words_schema(const char *words)
{
	return schema_enum(string_split(words, " "));
}

static Doc *
tests_schema(const Vocabulary *vocabulary, const List *names)
{
	Doc *schema = schema_object();

	if (names == NIL)
		doc_set(schema, "additionalProperties", vocabulary->test);
	foreach_ptr (char, name, names)
		schema_add(schema, name, vocabulary->test, false);
	return schema;
}

static Doc *
constant_schema(const Doc *value)
{
	Doc *schema = doc_object();

	doc_set(schema, "const", value);
	return schema;
}

/* A request that lacks these would only be refused. Lists of names may still grow. */
static void
require_settled(Doc *schema, const Doc *settled)
{
	foreach_doc (value, settled)
	{
		Doc *property = doc_get(doc_get(schema, "properties"), value->key);

		if (strcmp(value->key, "filters") == 0)
		{
			foreach_doc (filter, value)
				schema_add(property, filter->key, constant_schema(filter), true);
		}
		else if (strcmp(value->key, "metrics") != 0 && strcmp(value->key, "group_by") != 0)
			property = constant_schema(value);
		schema_add(schema, value->key, property, true);
	}
}

static Doc *
request_schema(const Vocabulary *vocabulary)
{
	Doc *schema = schema_object();
	Doc *share_of = schema_object();
	List *orderings = NIL;

	foreach_ptr (char, name, list_concat_copy(vocabulary->metrics, vocabulary->groups))
		orderings = lappend(lappend(orderings, name), psprintf("-%s", name));
	schema_add(share_of, "of", schema_enum(vocabulary->filters), true);

	schema_add(schema, "metrics", schema_array(schema_enum(vocabulary->metrics), MAX_NAMES), true);
	schema_add(schema, "filters", tests_schema(vocabulary, vocabulary->filters), false);
	schema_add(schema, "group_by", schema_array(schema_enum(vocabulary->groups), MAX_NAMES), false);
	schema_add(schema, "having", tests_schema(vocabulary, vocabulary->metrics), false);
	schema_add(schema, "order_by", schema_array(schema_enum(orderings), MAX_NAMES), false);
	schema_add(schema, "limit", schema_type("integer"), false);
	schema_add(schema, "compare", words_schema("previous_period previous_year"), false);
	schema_add(schema, "share", schema_any_of(list_make2(schema_type("boolean"), share_of)), false);
	schema_add(schema, "completeness", words_schema("require latest_complete"), false);
	if (vocabulary->reading == NULL)
		schema_add(schema, "all_time", schema_type("boolean"), false);
	else
		require_settled(schema, tools_model_part(vocabulary->reading->placed));
	return schema;
}

static Doc *
query_schema(const Vocabulary *vocabulary)
{
	Doc *schema = request_schema(vocabulary);
	Doc *readings = schema_object();
	Doc *name = schema_type("string");

	if (vocabulary->reading == NULL)
		return schema;
	if (vocabulary->metrics != NIL)
		name = schema_enum(
			list_concat(list_concat_copy(vocabulary->metrics, vocabulary->filters),
						string_split("having order_by compare share completeness", " ")));
	foreach_ptr (char, phrase, vocabulary->reading->unplaced)
		schema_add(readings, phrase, schema_any_of(list_make2(name, schema_array(name, MAX_NAMES))),
				   true);

	/* A small model leaves out whatever it may, and would then always be refused. */
	schema_add(schema, "readings", readings, vocabulary->reading->unplaced != NIL);
	return schema;
}

static Doc *
arguments_schema(const Vocabulary *vocabulary, Tool tool)
{
	Doc *schema = schema_object();
	Doc *phrase = schema_enum(vocabulary->reading != NULL ? vocabulary->reading->unplaced : NIL);

	switch (tool)
	{
		case TOOL_LIST_METRICS:
			schema_add(schema, "search", schema_type("string"), false);
			break;
		case TOOL_DESCRIBE_METRIC:
			schema_add(schema, "metric", schema_enum(vocabulary->metrics), true);
			break;
		case TOOL_QUERY_METRIC:
			return query_schema(vocabulary);
		case TOOL_ASK_BACK:
			schema_add(schema, "phrase", phrase, true);
			schema_add(schema, "options", schema_array(request_schema(vocabulary), MAX_OPTIONS),
					   true);
			break;
		case TOOL_CANNOT_ANSWER:
			schema_add(schema, "kind", words_schema("not_in_data forecast no_definition"), true);
			schema_add(schema, "phrase", phrase, true);
			break;
	}
	return schema;
}

static List *
add_times(List *names, const Layer *layer, const char *time)
{
	foreach_ptr (char, grain, pack_grains(layer))
		names = strings_append_unique(names, psprintf("%s__%s", time, grain));
	return names;
}

static List *
add_routes(List *names, const Layer *layer, const List *routes)
{
	CHECK_FOR_INTERRUPTS();
	foreach_ptr (Route, route, routes)
	{
		if (route->dimension != NULL && route->dimension->grain != GRAIN_NONE)
			names = add_times(names, layer, route->name);
		else
			names = strings_append_unique(names, route->name);
	}
	return names;
}

/* What is settled comes first, so that a model can copy it in the order in which it is shown. */
static void
learn_names(Vocabulary *vocabulary, const Asker *asker)
{
	const Doc *placed = vocabulary->reading != NULL ? vocabulary->reading->placed : NULL;
	List *metrics = access_metrics(asker);

	vocabulary->groups =
		add_times(doc_strings(doc_get(placed, "group_by")), asker->layer, "metric_time");
	foreach_ptr (Metric, metric, metrics)
	{
		vocabulary->metrics = strings_append(vocabulary->metrics, metric->naming.name);
		vocabulary->groups =
			add_routes(vocabulary->groups, asker->layer, pack_routes(asker, metric, false));
	}
	foreach_doc (filter, doc_get(placed, "filters"))
		vocabulary->filters = strings_append(vocabulary->filters, filter->key);
	foreach_ptr (char, name, vocabulary->groups)
		vocabulary->filters = strings_append_unique(vocabulary->filters, name);
	foreach_ptr (Metric, metric, metrics)
		vocabulary->filters =
			add_routes(vocabulary->filters, asker->layer, pack_routes(asker, metric, true));
}

Doc *
schema_of_reply(const Asker *asker, const Reading *reading, bool with_names)
{
	Vocabulary vocabulary = {.reading = reading,
							 .test = model_json_parse("{\"$ref\": \"#/$defs/test\"}")};
	List *calls = NIL;
	Doc *schema;

	if (with_names)
		learn_names(&vocabulary, asker);
	for (Tool tool = 0; tool < TOOL_COUNT; tool++)
		calls =
			lappend(calls, schema_tool_call(tool_name(tool), arguments_schema(&vocabulary, tool)));
	schema = schema_any_of(calls);
	doc_set(doc_set(schema, "$defs", doc_object()), "test", model_json_parse(test_schema));
	return schema;
}

Doc *
schema_of_arguments(Tool tool)
{
	Vocabulary vocabulary = {.test = model_json_parse(test_schema)};

	return arguments_schema(&vocabulary, tool);
}
