/*
 * answer.h
 *		The outcome of one question or request, and the way from a request to it.
 */
#ifndef METRIC_AGENT_ANSWER_H
#define METRIC_AGENT_ANSWER_H

#include "portability/instr_time.h"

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
	const char *id;
	Asker *asker;			  /* NULL only if the call failed before it could tell who asks */
	const char *question;	  /* NULL for a structured request */
	const Doc *options;		  /* as given, and checked against the table in options.c */
	int lanes;				  /* LANE_BITs of the lanes allowed */
	bool large_budget;		  /* the model may take more steps */
	bool is_conversation;	  /* the next question may follow up on it without naming it */
	const char *derived_from; /* the id of the answer that this one replies to or reruns */

	AnswerStatus status;
	Lane lane;
	Resolver resolved_by;
	Doc *request;
	Frame *frame;
	Freshness *freshness;
	Statement *statement;
	Rows *rows;
	struct Spool *spool; /* if set, it takes the result's rows and "rows" only describes them */
	int64 row_count;
	const char *result_fingerprint;
	List *caveats;

	const char *clarify_question;
	List *clarify_options;
	Decline *decline;
	List *problems;
	const char *failure_code;
	const char *failure_message;
	const char *failure_detail; /* the server's own words, for an owner only */
	int failure_sqlstate;		/* 0 unless the failure was raised */

	const char *stage; /* the step under way, for a failure to be laid at; or NULL */
	Doc *evidence;	   /* an object that a lane adds to the provenance: its block, draft or model */
	Doc *steps;		   /* an array, for the receipt: see answer_note_step */
	List *unplaced;	   /* strings: the words that the layer had no place for */
	Doc *timings;	   /* milliseconds by phase: see answer_note_time */
	instr_time started;
} Answer;

/* pipeline.c */

/*
 * Validates a request, checks its freshness, and runs it as a certified block or as compiled SQL,
 * leaving the outcome in the answer. May be called again after a rejection. For a question, a
 * result with no rows becomes a decline, or 0 for a count. Trouble is raised: the entry point turns
 * it into a failure.
 */
extern void answer_run_request(Answer *answer, const Doc *request);

/* What answer_run_request would decide short of running it: a frame, problems or a decline. */
extern Validation answer_check_request(Asker *asker, const Doc *request);

/* Validation and freshness alone. True if answer->frame may be run; else the outcome is set. */
extern bool answer_admit_request(Answer *answer, const Doc *request);

/* Sets the outcome for a request that has these problems. */
extern void answer_reject(Answer *answer, List *problems);

/* Compiles and runs answer->frame, in the semantic lane. */
extern void answer_run_frame(Answer *answer);

/*
 * Runs a lane's statement and leaves the outcome in the answer. If the answer has a frame, the
 * result is checked against it and gets its caveats, as in answer_run_request.
 */
extern void answer_run_statement(Answer *answer, Lane lane, Statement *statement);

/* answer.c */

extern const char *answer_status_name(AnswerStatus status);
extern const char *answer_lane_name(Lane lane);
extern bool answer_lane_from_name(const char *name, Lane *lane);
extern bool answer_is_forbidden(const Answer *answer);

extern void answer_add_caveat(Answer *answer, const char *code, const char *message);
extern void answer_decline(Answer *answer, Decline *decline);
extern void answer_clarify(Answer *answer, const char *question, List *options);
extern void answer_fail(Answer *answer, const char *code, const char *message);

/* Records something that was done, for metric_explain. The detail is any object, or NULL. */
extern void answer_note_step(Answer *answer, const char *step, const char *outcome,
							 const Doc *detail);

/* Names the step that an error would fail, until one is noted. Returns answer_clock. */
extern instr_time answer_begin_stage(Answer *answer, const char *step);

/* Adds the time since a reading of answer_clock to a phase, named like "execute_ms". */
extern instr_time answer_clock(void);
extern void answer_note_time(Answer *answer, const char *phase, instr_time since);

#endif
