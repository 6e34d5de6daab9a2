/*
 * loop.c
 *		Lets the model call tools until one of them settles the question, or its calls run out.
 */
#include "postgres.h"

#include "common/errors.h"
#include "model/json.h"
#include "model/lane.h"
#include "model/prompt.h"
#include "model/settings.h"
#include "model/tools.h"

static ToolResult
converse(Answer *answer, const Reading *reading)
{
	Chat chat = prompt_open_chat(answer, reading);

	answer->resolved_by = RESOLVED_BY_MODEL;
	for (int calls = 0; calls < model_settings.max_calls; calls++)
	{
		ToolRequest call = tools_parse(chat_next_call(answer, &chat));
		ToolResult result = tools_run(answer, reading, &call);

		if (result.problems != NIL)
			chat_refuse(answer, &chat, result.problems);
		else if (result.information != NULL)
			chat.turns =
				lappend(chat.turns, psprintf("Result: %s", model_json_quote(result.information)));
		else
			return result;
	}
	answer_fail(answer, "STEP_LIMIT",
				psprintf("The language model reached no answer in %d calls. Try naming a metric "
						 "from metric_list().",
						 model_settings.max_calls));
	answer->failure_sqlstate = ERRCODE_METRIC_STEP_LIMIT;
	return (ToolResult){0};
}

bool
model_lane_answer(Answer *answer, const Reading *reading, Decline **decline)
{
	ToolResult result;

	*decline = NULL;

	/* With no phrase to read, the model could only send the request that the rules held back. */
	if (!chat_is_configured() || !(answer->lanes & LANE_BIT(LANE_SEMANTIC)) ||
		reading->unplaced == NIL || access_metrics(answer->asker) == NIL)
		return false;
	result = converse(answer, reading);
	*decline = result.decline;
	if (result.is_left_open)
		answer->resolved_by = RESOLVED_BY_RULES;
	return result.decline == NULL && !result.is_left_open;
}

void
model_lane_answer_alone(Answer *answer, const Doc *unused)
{
	ToolResult result;

	chat_require_configured();
	result = converse(answer, NULL);
	if (result.decline != NULL)
		answer_decline(answer, result.decline);
	else if (answer->status == STATUS_ANSWERED)
		answer_add_caveat(answer, "unchecked_reading",
						  "A language model read the question, and nothing checked its reading.");
}
