/*
 * embedding.h
 *		Ranking metrics by meaning, through the configured embedding model.
 */
#ifndef METRIC_AGENT_MODEL_EMBEDDING_H
#define METRIC_AGENT_MODEL_EMBEDDING_H

#include "answer/answer.h"

/*
 * A copy of a list of Ranked metrics, scored by closeness to the query and sorted. NIL if no
 * endpoint is set, or it fails: embeddings only improve a ranking, so the answer goes on.
 */
extern List *embedding_rank(Answer *answer, const List *ranked, const char *query);

#endif
