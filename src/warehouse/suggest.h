/*
 * suggest.h
 *		Requests like one that freshness declined, over times that the data has.
 */
#ifndef METRIC_AGENT_SUGGEST_H
#define METRIC_AGENT_SUGGEST_H

#include "request/frame.h"

/* Requests to try, the nearest first. They have not been validated. */
extern List *suggest_requests(Asker *asker, const Frame *frame, TimeRange asked,
							  TimeRange available);

extern Doc *suggest_without_comparison(const Frame *frame);

#endif
