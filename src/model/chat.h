/*
 * chat.h
 *		One exchange with the configured model, live or from a recording.
 *
 * Recordings are keyed by the exact messages, so nothing in a chat may vary between two runs of one
 * question. Text from users and the warehouse goes in through model_json_quote.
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
	Doc *arguments;	  /* an object */
	const char *problem;
} ToolCall;

extern bool chat_is_configured(void);
extern void chat_require_configured(void); /* raises ERRCODE_METRIC_MODEL_UNAVAILABLE */

/*
 * Gets the model's next reply, adds it to the turns and notes the step in the answer. Raises
 * ERRCODE_METRIC_MODEL_UNAVAILABLE if there is none.
 */
extern ToolCall chat_next_call(Answer *answer, Chat *chat);

/* Adds a turn that refuses the last call for a list of Problem, and notes the step. */
extern void chat_refuse(Answer *answer, Chat *chat, const List *problems);

/* The same without the step, for problems that have one already. Returns what was sent. */
extern Doc *chat_send_refusal(Answer *answer, Chat *chat, const List *problems);

/* Problems as JSON: each one's code and message, and what is allowed instead. */
extern Doc *chat_problems_to_doc(const List *problems);

extern List *chat_add_problem(List *problems, const char *code, const char *message, List *allowed);

#endif
