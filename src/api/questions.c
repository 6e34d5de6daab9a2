/*
 * questions.c
 *		The entry points that take a question in words.
 */
#include "postgres.h"

#include "answer/call.h"
#include "api/arguments.h"
#include "question/question.h"

PG_FUNCTION_INFO_V1(metric_answer);

Datum
metric_answer(PG_FUNCTION_ARGS)
{
	Answer *answer = call_begin(argument_text(fcinfo, 0, "question"), argument_options(fcinfo, 1));
	Doc *previous = doc_get(answer->options, "reply_to");

	call_attempt(answer, question_answer, doc_is(previous, DOC_OBJECT) ? previous : NULL);
	PG_RETURN_JSONB_P(doc_to_jsonb(call_finish(answer)));
}
