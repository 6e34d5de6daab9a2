/*
 * freshness.h
 *		Whether the feeds behind a frame have settled for its period.
 */
#ifndef METRIC_AGENT_FRESHNESS_H
#define METRIC_AGENT_FRESHNESS_H

#include "request/frame.h"

typedef struct Freshness
{
	Decline *decline; /* stale, forecast or not_in_data; or NULL */
	Frame *frame;	  /* unless declined, the frame to compile: perhaps cut to what has settled */
	List *caveats;
	bool is_complete; /* every feed is known, and covers all of a named period */
	Doc *feeds;		  /* the provenance's "freshness" */
	Doc *data_as_of;
} Freshness;

extern Freshness *freshness_check(Asker *asker, Frame *frame);

/* The local time before which these metrics have settled; DT_NOEND if no feed limits them. */
extern Timestamp freshness_settled_until(Asker *asker, const List *metrics);

/* The same two for SQL that reads the tables of these feeds (Feed). There is no frame to cut. */
extern Freshness *freshness_check_feeds(Asker *asker, const List *feeds, const List *period);
extern Timestamp freshness_feed_settled_until(Asker *asker, Feed *feed);

#endif
