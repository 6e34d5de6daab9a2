/*
 * chat.h
 *		One exchange with the configured model, live or from a recording.
 */
#ifndef METRIC_AGENT_CHAT_H
#define METRIC_AGENT_CHAT_H

#include "answer/answer.h"

typedef struct Chat
{
	const char *system;
	List *turns; /* strings: the user's first, then the model's and the user's in turn */
	Doc *schema; /* a JSON schema for the reply, or NULL */
} Chat;

typedef struct ToolCall
{
	const char *tool; /* NULL if the reply was not a tool call; problem then says why */
	Doc *arguments;
	const char *problem;
} ToolCall;

extern bool chat_is_configured(void);

/*
 * Gets the model's next reply, adds it to the turns and notes the step in the answer. Raises
 * ERRCODE_METRIC_MODEL_UNAVAILABLE if there is none.
 */
extern ToolCall chat_next_call(Answer *answer, Chat *chat);

#endif
