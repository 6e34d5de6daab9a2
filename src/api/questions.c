/*
 * questions.c
 *		The entry points that take a question in words, or draw a card.
 */
#include "postgres.h"

#include "answer/call.h"
#include "answer/receipt.h"
#include "api/arguments.h"
#include "api/settings.h"
#include "card/card.h"
#include "common/strings.h"
#include "model/lane.h"
#include "question/question.h"

/* Far above the rules' own limit, and low enough that no receipt or log line is a burden. */
#define MAX_QUESTION_BYTES 65536

PG_FUNCTION_INFO_V1(metric_answer);
PG_FUNCTION_INFO_V1(metric_ask);
PG_FUNCTION_INFO_V1(metric_card);

static bool
is_uuid(const char *text)
{
	int length = 0;

	if (text != NULL)
		(void) sscanf(text, "%*8[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*4[0-9a-f]-%*12[0-9a-f]%n",
					  &length);
	return length == 36 && text[length] == '\0';
}

/* A reply_to of null starts afresh, even in a conversation. */
static const Doc *
document_replied_to(const Answer *answer)
{
	const Doc *reply_to = doc_get(answer->options, "reply_to");
	const char *on_behalf_of = doc_get_text(answer->options, "on_behalf_of");
	const Doc *last;

	if (doc_is(reply_to, DOC_STRING))
		return doc_get(ledger_find(reply_to->text, on_behalf_of), "document");
	if (reply_to != NULL || !answer->is_conversation)
		return doc_is_null(reply_to) ? NULL : reply_to;
	last = memory_recall(SLOT_CONVERSATION);
	return string_equal(doc_get_text(last, "on_behalf_of"), on_behalf_of)
			   ? doc_get(last, "document")
			   : NULL;
}

static CallWork
way_to_answer(const Doc *options)
{
	const char *baseline = doc_get_text(options, "baseline");

	if (baseline == NULL)
		return question_answer;
	if (strcmp(baseline, "model") == 0)
		return model_lane_answer_alone;
	if (strcmp(baseline, "schema") == 0)
		return generated_lane_answer_from_schema;
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown baseline \"%s\"", baseline),
			 errhint("The baselines are \"model\" and \"schema\".")));
}

static Doc *
run_question(const char *question, const Doc *options, bool is_conversation)
{
	Answer *answer = call_begin(question, options);
	const Doc *previous;

	if (strlen(question) > MAX_QUESTION_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("question is longer than %d bytes", MAX_QUESTION_BYTES),
						errhint("Ask one thing at a time, or send a request to metric_query().")));
	answer->is_conversation = is_conversation;
	previous = document_replied_to(answer);
	if (is_uuid(doc_get_text(previous, "id")))
		answer->derived_from = doc_get_text(previous, "id");
	return call_run(answer, way_to_answer(options), previous);
}

Datum
metric_answer(PG_FUNCTION_ARGS)
{
	const char *question = argument_text(fcinfo, 0, "question");

	PG_RETURN_JSONB_P(doc_to_jsonb(run_question(question, argument_options(fcinfo, 1), false)));
}

Datum
metric_ask(PG_FUNCTION_ARGS)
{
	Doc *options = argument_options(fcinfo, 1);
	Doc *document = run_question(argument_text(fcinfo, 0, "question"), options, setting_follow_up);

	/* Through jsonb, so that the card is exactly the one that metric_card would draw. */
	document = doc_from_jsonb(doc_to_jsonb(document));
	return return_rows(fcinfo, card_draw(document, options, setting_follow_up));
}

Datum
metric_card(PG_FUNCTION_ARGS)
{
	Doc *options = argument_options(fcinfo, 1);

	options_check(options);
	return return_rows(fcinfo, card_draw(argument_doc(fcinfo, 0, "answer"), options, false));
}
