/*
 * question.h
 *		From words to an answer: the rules first, then whichever lane can take what they left open.
 */
#ifndef METRIC_AGENT_QUESTION_H
#define METRIC_AGENT_QUESTION_H

#include "answer/answer.h"

/* What the rules made of a question that they could not finish. It binds the other lanes. */
typedef struct Reading
{
	const char *question;
	Doc *placed;	  /* part of a request: every key that the question's words settle */
	List *candidates; /* Metric: if any, the words fit these and no others */
	List *values;	  /* StatedValue: every value named, whether or not its dimension is settled */
	List *period;	  /* TimeRange; ranges_all() if none is stated */
	List *groupings;  /* StatedGrouping */
	List *unplaced;	  /* strings: phrases with no place, as the asker wrote them */
	List *subject;	  /* strings: all phrases but the period, values, groupings, limit and filler */
	const char *fragment; /* words that are only part of some metric's name, or NULL */
	bool is_ranking;
	int rank_direction; /* -1 for highest first, 1 for lowest first, 0 if unstated */
	bool is_all_time;	/* it says "ever" or the like */
} Reading;

typedef struct StatedValue
{
	const char *words;
	List *dimensions; /* Dimension: those that have it */
	List *values;	  /* strings, as stored */
	bool is_negated;
} StatedValue;

typedef struct StatedGrouping
{
	const char *words;
	List *names;  /* strings: the group-by names that the words could mean */
	bool is_bare; /* no "by" or the like makes it one, so the words are in the subject too */
} StatedGrouping;

/* The reading of any question, finished or not; NULL if it ends in a decline or a question back. */
extern Reading *question_read(Asker *asker, const char *text);

/* Answers answer->question. previous is the document of the answer replied to, or NULL. */
extern void question_answer(Answer *answer, const Doc *previous);

#endif
