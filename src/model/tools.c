/*
 * tools.c
 *		What the tools are, and the one place where a call of one is parsed.
 *
 * Prose that a model adds to a question back or a decline is accepted and dropped: an asker reads
 * only sentences that code wrote.
 */
#include "postgres.h"

#include "common/strings.h"
#include "model/tools.h"

/* Not "where", which is SQL, nor the keys that only follow conventions. */
#define REQUEST_KEYS "metrics filters group_by having order_by limit compare share completeness"

typedef struct ToolDefinition
{
	const char *name;
	const char *arguments;
	const char *description;
} ToolDefinition;

static const ToolDefinition tools[TOOL_COUNT] = {
	[TOOL_LIST_METRICS] = {"list_metrics", "search", "Lists the metrics nearest to a search."},
	[TOOL_DESCRIBE_METRIC] = {"describe_metric", "metric",
							  "Gives a metric's definition, dimensions and values."},
	[TOOL_QUERY_METRIC] =
		{"query_metric", REQUEST_KEYS " all_time readings",
		 "Answers a request of metrics and, only if asked for, filters, group_by, having, "
		 "order_by, limit, compare (previous_period, previous_year), share, completeness "
		 "(latest_complete, for \"so far\"). A filter is a value, a list, or an object of gte, "
		 "gt, lte, lt, last, not. A ranking needs a period."},
	[TOOL_ASK_BACK] = {"ask_back", "phrase options question",
					   "Asks what a phrase means. Its options are requests."},
	[TOOL_CANNOT_ANSWER] = {"cannot_answer", "kind phrase reason",
							"Declines because of a phrase. The kind is not_in_data, forecast "
							"(about the future) or no_definition (a vague term)."}};

const char *
tool_name(Tool tool)
{
	return tools[tool].name;
}

const char *
tool_description(Tool tool)
{
	return tools[tool].description;
}

/* Some servers' schemas make a model fill in every key. */
static bool
says_nothing(const Doc *value)
{
	return value->text == NULL && doc_items(value) == NIL;
}

Doc *
tools_model_part(const Doc *request)
{
	Doc *part = doc_object();

	foreach_ptr (char, key, string_split(REQUEST_KEYS, " "))
	{
		Doc *value = doc_get(request, key);

		if (value != NULL && !says_nothing(value))
			doc_set(part, key, doc_copy(value));
	}
	return part;
}

static void
refuse(ToolRequest *request, const char *code, const char *message, List *allowed)
{
	request->problems = chat_add_problem(request->problems, code, message, allowed);
}

static void
check_keys(ToolRequest *request, const Doc *arguments, const char *known)
{
	List *keys = string_split(known, " ");

	foreach_doc (argument, arguments)
	{
		if (!strings_contain(keys, argument->key))
			refuse(request, "unknown_argument",
				   psprintf("%s takes no \"%s\".", tool_name(request->tool), argument->key), keys);
	}
}

static void
add_proposal(ToolRequest *request, const Doc *arguments)
{
	Proposal *proposal = palloc(sizeof(Proposal));

	*proposal = (Proposal){.request = tools_model_part(arguments),
						   .readings = doc_get(arguments, "readings"),
						   .all_time = doc_is_true(doc_get(arguments, "all_time"))};
	if (!doc_is_null(proposal->readings) && !doc_is(proposal->readings, DOC_OBJECT))
		refuse(request, "invalid_argument", "readings must be an object, keyed by phrase.", NIL);
	request->proposals = lappend(request->proposals, proposal);
}

static void
parse_options(ToolRequest *request, const Doc *options)
{
	int count = doc_is(options, DOC_ARRAY) ? list_length(doc_items(options)) : 0;

	foreach_doc (option, count > 0 && count <= MAX_OPTIONS ? options : NULL)
	{
		if (!doc_is(option, DOC_OBJECT))
			break;
		check_keys(request, option, tools[TOOL_QUERY_METRIC].arguments);
		add_proposal(request, option);
	}
	if (count == 0 || list_length(request->proposals) != count)
		refuse(request, "invalid_argument",
			   psprintf("options must be a list of 1 to %d requests.", MAX_OPTIONS), NIL);
}

static void
parse_kind(ToolRequest *request, const char *name)
{
	List *allowed = NIL;

	for (DeclineKind kind = DECLINE_NOT_IN_DATA; kind <= DECLINE_NO_DEFINITION; kind++)
		allowed = strings_append(allowed, decline_kind_name(kind));
	if (name == NULL || !strings_contain(allowed, name) ||
		!decline_kind_from_name(name, &request->kind))
		refuse(request, "invalid_argument", "That is not a kind that you may give.", allowed);
}

static bool
find_tool(ToolRequest *request, ToolCall call)
{
	List *names = NIL;

	for (request->tool = 0; request->tool < TOOL_COUNT; request->tool++)
	{
		if (string_equal(call.tool, tool_name(request->tool)))
			return true;
		names = strings_append(names, tool_name(request->tool));
	}
	if (call.tool == NULL)
		refuse(request, "not_a_tool_call", call.problem, names);
	else
		refuse(request, "unknown_tool", psprintf("There is no tool \"%s\".", call.tool), names);
	return false;
}

ToolRequest
tools_parse(ToolCall call)
{
	ToolRequest request = {0};

	if (!find_tool(&request, call))
		return request;
	check_keys(&request, call.arguments, tools[request.tool].arguments);
	switch (request.tool)
	{
		case TOOL_LIST_METRICS:
			request.text = doc_get_text(call.arguments, "search");
			break;
		case TOOL_DESCRIBE_METRIC:
			request.text = doc_get_text(call.arguments, "metric");
			break;
		case TOOL_QUERY_METRIC:
			add_proposal(&request, call.arguments);
			break;
		case TOOL_ASK_BACK:
			request.text = doc_get_text(call.arguments, "phrase");
			parse_options(&request, doc_get(call.arguments, "options"));
			break;
		case TOOL_CANNOT_ANSWER:
			request.text = doc_get_text(call.arguments, "phrase");
			parse_kind(&request, doc_get_text(call.arguments, "kind"));
			break;
	}
	return request;
}
