/*
 * provider.h
 *		The APIs that models are served through. Trouble is raised as MODEL_UNAVAILABLE.
 */
#ifndef METRIC_AGENT_MODEL_PROVIDER_H
#define METRIC_AGENT_MODEL_PROVIDER_H

#include "common/errors.h"
#include "model/chat.h"

typedef struct Completion
{
	const char *model;
	const char *text;
	bool is_cut_off; /* the model stopped at a limit, not of its own accord */
	int input_tokens;
	int output_tokens;
} Completion;

/* The system prompt and the turns, as objects of a role and its content. */
extern Doc *provider_messages(const Chat *chat);

extern Completion provider_complete(const Chat *chat);

/* An array of numbers for each of the strings. */
extern List *provider_embed(const List *texts);

/* The cause is shown to askers, so it names no address, path or key. */
#define model_unavailable(cause, hint)                        \
	ereport(ERROR, errcode(ERRCODE_METRIC_MODEL_UNAVAILABLE), \
			errmsg("the language model is unavailable: %s", (cause)), errhint("%s", (hint)))

#endif
