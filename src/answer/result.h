/*
 * result.h
 *		What is done with rows once the warehouse has sent them.
 */
#ifndef METRIC_AGENT_RESULT_H
#define METRIC_AGENT_RESULT_H

#include "answer/answer.h"

/* What one pass over a result finds. */
typedef struct Tally
{
	int64 rows;
	int places;					/* the most that the statement's places column gave */
	const char *first_snapshot; /* the range of its snapshot column, or NULL */
	const char *last_snapshot;
	bool has_value; /* some row is more than an aggregate over nothing */
} Tally;

/*
 * Checks answer->rows against the frame, if there is one, strips the statement's extra columns,
 * and sets the outcome with its caveats.
 */
extern void result_accept(Answer *answer);

/* Raises unless a block's columns, which are matched by position, can be the frame's. */
extern void result_check_columns(const Frame *frame, const Rows *rows);

/* caveats.c */
extern void caveats_from_clearance(Answer *answer, const Clearance *clearance);
extern void caveats_from_result(Answer *answer, const Tally *tally);

#endif
