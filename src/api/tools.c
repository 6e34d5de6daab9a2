/*
 * tools.c
 *		The model's five tools, for applications that bring their own agent.
 */
#include "postgres.h"

#include "answer/call.h"
#include "api/arguments.h"
#include "model/schema.h"

PG_FUNCTION_INFO_V1(metric_tools);
PG_FUNCTION_INFO_V1(metric_tool);

Datum
metric_tools(PG_FUNCTION_ARGS)
{
	Doc *definitions = doc_array();

	for (Tool tool = 0; tool < TOOL_COUNT; tool++)
	{
		Doc *definition = doc_append(definitions, doc_object());

		doc_set_string(definition, "name", tool_name(tool));
		doc_set_string(definition, "description", tool_description(tool));
		doc_set(definition, "input_schema", schema_of_arguments(tool));
	}
	PG_RETURN_JSONB_P(doc_to_jsonb(definitions));
}

static ToolResult
run_tool(Answer *answer, const Doc *call)
{
	ToolRequest request = tools_parse(
		(ToolCall){.tool = doc_get_text(call, "tool"), .arguments = doc_get(call, "arguments")});

	return tools_run(answer, NULL, &request);
}

/* Leaves its reply in the answer's evidence. */
static void
look_up(Answer *answer, const Doc *call)
{
	ToolResult result = run_tool(answer, call);

	if (result.information == NULL)
	{
		result.information = doc_object();
		doc_set_string(result.information, "status", answer_status_name(STATUS_REJECTED));
		doc_set(result.information, "problems", chat_problems_to_doc(result.problems));
	}
	answer->evidence = result.information;
}

static void
settle(Answer *answer, const Doc *call)
{
	ToolResult result = run_tool(answer, call);

	if (result.decline != NULL)
		answer_decline(answer, result.decline);
	else if (result.problems != NIL)
	{
		answer->status = STATUS_REJECTED;
		answer->problems = result.problems;
	}
}

Datum
metric_tool(PG_FUNCTION_ARGS)
{
	const char *name = argument_text(fcinfo, 0, "name");
	Answer *answer = call_begin(NULL, argument_options(fcinfo, 2));
	Doc *call = doc_object();

	doc_set_string(call, "tool", name);
	if (!doc_is(doc_set(call, "arguments", argument_request(fcinfo, 1)), DOC_OBJECT))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a tool's arguments must be a JSON object"),
				errhint("metric_tools() gives each tool's schema."));

	/* A look-up is not a run, so it has no answer document and leaves no receipt. */
	if (strcmp(name, tool_name(TOOL_LIST_METRICS)) != 0 &&
		strcmp(name, tool_name(TOOL_DESCRIBE_METRIC)) != 0)
		PG_RETURN_JSONB_P(doc_to_jsonb(call_run(answer, settle, call)));
	call_attempt(answer, look_up, call);
	call_require_answer(answer);
	PG_RETURN_JSONB_P(doc_to_jsonb(answer->evidence));
}
