/*
 * tools.h
 *		The five tools through which a model reaches the semantic layer.
 */
#ifndef METRIC_AGENT_MODEL_TOOLS_H
#define METRIC_AGENT_MODEL_TOOLS_H

#include "model/chat.h"
#include "question/question.h"

#define MAX_OPTIONS 5

typedef enum Tool
{
	TOOL_LIST_METRICS,
	TOOL_DESCRIBE_METRIC,
	TOOL_QUERY_METRIC,
	TOOL_ASK_BACK,
	TOOL_CANNOT_ANSWER
} Tool;

#define TOOL_COUNT (TOOL_CANNOT_ANSWER + 1)

/* A request as a model puts it. */
typedef struct Proposal
{
	Doc *request;
	Doc *readings; /* by unplaced phrase, the names in the request that it means; or NULL */
	bool all_time; /* the model says that a ranking is meant to have no period */
} Proposal;

typedef struct ToolRequest
{
	Tool tool;
	const char *text; /* the search, the metric or the phrase; may be NULL */
	DeclineKind kind;
	List *proposals; /* Proposal: a query's one, or the options */
	List *problems;	 /* if there are any, the rest means nothing */
} ToolRequest;

/* At most one is set. With none, the answer holds an outcome, unless the question is left open. */
typedef struct ToolResult
{
	Doc *information;
	List *problems;
	Decline *decline; /* the model's own */
	bool is_left_open;
} ToolResult;

/* tools.c */
extern const char *tool_name(Tool tool);
extern const char *tool_description(Tool tool);
extern ToolRequest tools_parse(ToolCall call);

/* The keys of a request that a model may write. */
extern Doc *tools_model_part(const Doc *request);

/* tools_run.c. The reading is NULL if the rules have not read a question. */
extern ToolResult tools_run(Answer *answer, const Reading *reading, const ToolRequest *call);

#endif
