/*
 * call.h
 *		One call of an entry point, from its options to its document and receipt.
 */
#ifndef METRIC_AGENT_CALL_H
#define METRIC_AGENT_CALL_H

#include "answer/answer.h"

typedef void (*CallWork)(Answer *answer, const Doc *argument);

/* Raises on a bad option. Either argument may be NULL. */
extern Answer *call_begin(const char *question, const Doc *options);

/* The same for a structured request, out of which it takes the key on_behalf_of. */
extern Answer *call_begin_request(Doc *request);

/* Finds who asks and, if they are admitted, does the work. An error becomes a failure. */
extern void call_attempt(Answer *answer, CallWork work, const Doc *argument);

/* The same, for work that is a run: leaves its receipt, and returns its answer document. */
extern Doc *call_run(Answer *answer, CallWork work, const Doc *argument);

/* For entry points with no document to return: raises any outcome but an answer. */
extern void call_require_answer(const Answer *answer);

/* options.c */
extern void options_check(const Doc *options);
extern int options_lanes(const Doc *options);
extern bool options_large_budget(const Doc *options);

/* failure.c */
extern void failure_from_error(Answer *answer, const ErrorData *error);

/* document.c */
extern Doc *document_build(const Answer *answer);
extern Doc *document_columns(const Answer *answer);
extern Doc *document_problems(const List *problems);

/* provenance.c */
extern Doc *provenance_build(const Answer *answer);
extern Doc *provenance_describe_period(const List *ranges);
extern Doc *provenance_describe_filters(const Frame *frame);

/* False where what was read from a question could name things that the asker may not see. */
extern bool provenance_is_open(const Answer *answer);

#endif
