/*
 * answer.h
 *		The outcome of one question or request, and the way from a request to it.
 */
#ifndef METRIC_AGENT_ANSWER_H
#define METRIC_AGENT_ANSWER_H

#include "warehouse/execute.h"
#include "warehouse/freshness.h"

typedef enum AnswerStatus
{
	STATUS_ANSWERED,
	STATUS_CLARIFY,
	STATUS_DECLINED,
	STATUS_REJECTED,
	STATUS_FAILED
} AnswerStatus;

typedef enum Lane
{
	LANE_CERTIFIED,
	LANE_SEMANTIC,
	LANE_GENERATED,
	LANE_CLARIFY
} Lane;

#define LANE_BIT(lane) (1 << (lane))

typedef enum Resolver
{
	RESOLVED_BY_REQUEST,
	RESOLVED_BY_RULES,
	RESOLVED_BY_MODEL
} Resolver;

typedef struct ClarifyOption
{
	const char *label;
	const char *definition;
	Doc *request;
} ClarifyOption;

/* One call's state. It outlives a failure, so the receipt can tell how far the call got. */
typedef struct Answer
{
	Asker *asker;
	const char *question; /* NULL for a structured request */
	int lanes;			  /* LANE_BITs of the lanes allowed */

	AnswerStatus status;
	Lane lane;
	Resolver resolved_by;
	Doc *request;
	Frame *frame;
	Freshness *freshness;
	Statement *statement;
	Rows *rows;
	List *caveats;

	const char *clarify_question;
	List *clarify_options;
	Decline *decline;
	List *problems;
	const char *failure_code;
	const char *failure_message;

	Doc *evidence;	/* an object that a lane adds to the provenance: its block, draft or model */
	Doc *steps;		/* an array, for the receipt: see answer_note_step */
	List *unplaced; /* strings: the words that the layer had no place for */
	Doc *timings;
} Answer;

/*
 * Validates a request, checks its freshness, and runs it as a certified block or as compiled SQL,
 * leaving the outcome in the answer. May be called again after a rejection. For a question, a
 * result with no rows becomes a decline, or 0 for a count. Trouble is raised: the entry point turns
 * it into a failure.
 */
extern void answer_run_request(Answer *answer, const Doc *request);

/* What answer_run_request would decide short of running it: a frame, problems or a decline. */
extern Validation answer_check_request(Asker *asker, const Doc *request);

extern void answer_decline(Answer *answer, Decline *decline);
extern void answer_clarify(Answer *answer, const char *question, List *options);
extern void answer_fail(Answer *answer, const char *code, const char *message);

/* Records something that was done, for metric_explain. The detail is any object, or NULL. */
extern void answer_note_step(Answer *answer, const char *step, const char *outcome,
							 const Doc *detail);

#endif
