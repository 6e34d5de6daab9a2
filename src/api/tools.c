/*
 * tools.c
 *		The model's five tools, for applications that bring their own agent.
 */
#include "postgres.h"

#include "answer/call.h"
#include "api/arguments.h"
#include "model/schema.h"

#define INFORMATION "information"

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

/* A tool that only informs leaves what it found in the answer's evidence. */
static void
run_tool(Answer *answer, const Doc *call)
{
	ToolRequest request = tools_parse(
		(ToolCall){.tool = doc_get_text(call, "tool"), .arguments = doc_get(call, "arguments")});
	ToolResult result = tools_run(answer, NULL, &request);

	if (result.information != NULL)
		doc_set(answer->evidence, INFORMATION, result.information);
	else if (result.decline != NULL)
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
	Doc *call = doc_object();
	Doc *arguments;
	Answer *answer;

	doc_set_string(call, "tool", argument_text(fcinfo, 0, "name"));
	arguments = doc_set(call, "arguments", argument_request(fcinfo, 1));
	if (!doc_is(arguments, DOC_OBJECT))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a tool's arguments must be a JSON object"),
				errhint("metric_tools() gives each tool's schema."));
	answer = call_begin(NULL, argument_options(fcinfo, 2));
	call_attempt(answer, run_tool, call);
	if (doc_get(answer->evidence, INFORMATION) != NULL)
		PG_RETURN_JSONB_P(doc_to_jsonb(doc_get(answer->evidence, INFORMATION)));
	PG_RETURN_JSONB_P(doc_to_jsonb(call_finish(answer)));
}
