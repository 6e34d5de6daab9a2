/*
 * loads.h
 *		When each feed last loaded.
 */
#ifndef METRIC_AGENT_LOADS_H
#define METRIC_AGENT_LOADS_H

#include "warehouse/execute.h"

typedef enum LoadsAge
{
	LOADS_JUST_READ, /* as the next, and any time that was read within the last second */
	LOADS_RECENT,	 /* a time that is slow to read may come from an earlier call */
	LOADS_EXACT
} LoadsAge;

/*
 * Reads the load times of the feeds (Feed) that this call has not read yet, in one statement.
 * Returns false if any was taken from an earlier call instead.
 *
 * The dialect is that of the rows to come. A wrapper keeps one snapshot for the whole transaction,
 * so its rows could be older than a load time that was read around it.
 */
extern bool loads_read(Asker *asker, const List *feeds, LoadsAge age, Dialect dialect);

/* Whether any call has read it. */
extern bool loads_are_known(Asker *asker, const Feed *feed);

/* As last read, by any call. DT_NOBEGIN if it has never loaded, and DT_NOEND if it is static. */
extern TimestampTz loads_latest(Asker *asker, const Feed *feed);

/* The same, unless loads_assume says otherwise. */
extern TimestampTz loads_assumed(Asker *asker, const Feed *feed);

/*
 * For grading: until the transaction ends, judges freshness as if feeds had last loaded at these
 * times. Takes an object of feed name to timestamp, or NULL to stop. The caller must be an owner.
 */
extern void loads_assume(const Layer *layer, const Doc *times);

/* The local midnight before which every day had ended, in all of the layer's zones, by then. */
extern Timestamp loads_days_ended(const Layer *layer, TimestampTz instant);

/* A statement that reads one of a feed's load times. */
extern char *load_source_sql(const LoadSource *source);

#endif
