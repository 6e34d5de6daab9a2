/*
 * binding.h
 *		Holding a model's request to what the rules read in the question.
 */
#ifndef METRIC_AGENT_MODEL_BINDING_H
#define METRIC_AGENT_MODEL_BINDING_H

#include "model/tools.h"

/* Something in a request that the model chose, not the rules. */
typedef struct Choice
{
	List *names; /* strings by which a reading may refer to it; the first is the usual one */
	const char *description;
	bool is_prompted; /* placed words call for one of several things, and this is one of them */
} Choice;

/* With no problems and no decline, there is a frame. */
typedef struct Binding
{
	Frame *frame;
	List *problems;
	Decline *decline;
	List *choices;
} Binding;

/* binding.c. Validates a proposal, and finds what it drops, changes or adds. reading may be NULL.
 */
extern Binding binding_check(Answer *answer, const Reading *reading, const Proposal *proposal);

/*
 * readings.c. Matches the unplaced phrases with the choices: each needs the other. Adds to the
 * binding's problems, and returns a clause for each phrase: "\"x\" as y".
 */
extern List *readings_check(Binding *binding, const Reading *reading, const Doc *readings);

#endif
