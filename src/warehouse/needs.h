/*
 * needs.h
 *		Which times of which models an answer reads, and so how far each feed must have loaded.
 */
#ifndef METRIC_AGENT_NEEDS_H
#define METRIC_AGENT_NEEDS_H

#include "request/frame.h"

/* What is being judged: metrics over some times, or plain feeds. */
typedef struct Subject
{
	Asker *asker;
	const List *metrics;
	const List *models; /* all that are read, joined ones too */
	const List *feeds;	/* instead of the two above */
	const Field *series;
	Dimension *time; /* the times are this dimension's; NULL for the metrics' own */
} Subject;

typedef struct Need
{
	Feed *feed;			  /* NULL if the model has none */
	const Metric *metric; /* the simple one whose rows these are; NULL for a joined model */
	TimeRange times;	  /* of the rows that are read, after any offset */
	Timestamp through;	  /* the midnight by which the last of them has arrived */
	int waiting_days;	  /* how much of that is for rows that come after their period */
	bool looks_forward;
} Need;

extern List *needs_for(const Subject *subject, TimeRange times);

/* The distinct feeds of some needs. */
extern List *needs_feeds(const List *needs);

/* These three go by the load times that have been read. */
extern Timestamp need_loaded_until(Asker *asker, const Need *need);
extern bool need_is_met(Asker *asker, const Need *need);

/* The latest end that meets every need: DT_NOEND if any would, DT_NOBEGIN if none. */
extern Timestamp needs_settled_until(const Subject *subject);

/* The first day that the need's model has rows for, or DT_NOBEGIN if that is not known. */
extern Timestamp need_data_start(const Subject *subject, const Need *need);

#endif
