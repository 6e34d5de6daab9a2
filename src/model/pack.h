/*
 * pack.h
 *		The catalog as a model is shown it: what the asker sees, and never a table or a column.
 */
#ifndef METRIC_AGENT_MODEL_PACK_H
#define METRIC_AGENT_MODEL_PACK_H

#include "answer/answer.h"

typedef struct Pack
{
	const char *text;
	bool is_whole; /* else it holds the metrics nearest to the question */
} Pack;

/* Within metric_agent.model_catalog_tokens. The pinned metrics are the last to be left out. */
extern Pack pack_build(Answer *answer, const List *pinned);

/* The asker's metrics, nearest to the text first. */
extern List *pack_rank_metrics(Answer *answer, const char *text);

/* Route: what the asker can group the metric by, or else what needs "any" to filter it. */
extern List *pack_routes(const Asker *asker, const Metric *metric, bool fanning_out);

/* The suffixes that a time can take, custom grains included. */
extern List *pack_grains(const Layer *layer);

/* An array of a dimension's values; NULL if they are private, long, or more than the limit. */
extern Doc *pack_values(Asker *asker, const Route *route, int limit);

#endif
