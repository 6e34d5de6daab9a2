/*
 * choices.h
 *		Forks in a reading.
 *
 * Where words can be taken in several ways, the grammar asks which to take, and is run again until
 * every combination has had its turn. So no rule handles more than one reading at a time.
 */
#ifndef METRIC_AGENT_CHOICES_H
#define METRIC_AGENT_CHOICES_H

#include "common/compat.h"

typedef struct Fork
{
	const char *question; /* to put to the asker; forks with the same one go the same way */
	List *labels;		  /* strings, one for each way */
	int taken;
} Fork;

typedef struct Choices
{
	List *forks; /* those met in this run */
	List *plan;	 /* integers: the way to take at each; the first way once they run out */
} Choices;

/* The position of the label to go with. */
extern int choices_take(Choices *choices, const char *question, List *labels);

/* The choices for the run after this one, or NULL if it was the last. */
extern Choices *choices_next(const Choices *choices);

#endif
