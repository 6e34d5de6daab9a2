/*
 * relevance.h
 *		Ranking things by the words that they share with a text.
 */
#ifndef METRIC_AGENT_MODEL_RELEVANCE_H
#define METRIC_AGENT_MODEL_RELEVANCE_H

#include "common/compat.h"

typedef struct Ranked
{
	void *item;
	const char *title; /* its names, which count for more than its body */
	const char *body;
	double score;
} Ranked;

extern List *relevance_add(List *ranked, void *item, const char *title, const char *body);

/* Scores each Ranked, 0 if it shares no word with the query, and sorts them. */
extern void relevance_rank(List *ranked, const char *query);

/* Highest score first; ties in order of title. */
extern void relevance_sort(List *ranked);

#endif
