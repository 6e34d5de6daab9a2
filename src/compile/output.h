/*
 * output.h
 *		The last SELECT of a statement: the frame's columns, order and limit.
 */
#ifndef METRIC_AGENT_OUTPUT_H
#define METRIC_AGENT_OUTPUT_H

#include "compile/plan.h"

typedef struct Output
{
	const char *relation;
	List *values;	  /* SQL over the relation for each of the frame's columns, as they sort */
	List *conditions; /* which of the relation's rows are wanted */
	bool places;	  /* whether to add the statement's extra columns */
	bool snapshot;
} Output;

extern Statement *write_output(Build *build, const Frame *frame, Output *output);

#endif
