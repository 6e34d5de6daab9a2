/*
 * blocks.h
 *		The certified lane: reviewed queries that run as certified, or not at all.
 */
#ifndef METRIC_AGENT_BLOCKS_H
#define METRIC_AGENT_BLOCKS_H

#include "guard/statement.h"

typedef struct Block
{
	const char *name;
	const Doc *definition; /* as the layer's files write one */
	const Doc *request;	   /* its own or its saved query's; NULL if no request can say it */
	const Doc *row;		   /* of metric_agent.blocks */
} Block;

/* Each of these returns true once the answer holds an outcome. */

/* For a frame that has passed validation and freshness: runs a block that all of it fits. */
extern bool blocks_answer_frame(Answer *answer);

/* For a question that the layer cannot express: runs a block that accounts for every word. */
extern bool blocks_answer_reading(Answer *answer, const Reading *reading);

/* Runs a block that has no request, with parameters by name. Raises if they do not fit it. */
extern void blocks_rerun(Answer *answer, const char *name, const Doc *given);

/* Whether the asker may read all that the block does. */
extern bool block_is_seen(Asker *asker, const Block *block);

/* What the guard has against a block's SQL, if it has any. */
extern List *block_problems(Asker *asker, const Doc *definition, Scrutiny scrutiny);

/* Runs a block for all time and drops the rows. Raises on trouble; else gives its problems. */
extern List *block_try(Asker *asker, const Block *block);

/* blocks_fit.c. Each gives the parameters by name, or NULL and what does not fit. */
extern Doc *block_fit_frame(Asker *asker, const Block *block, const Frame *frame,
							const char **misfit);
extern Doc *block_fit_reading(const Block *block, const Reading *reading, const char **misfit);

/* What a block must declare to fit a reading: measure, grain, filters and shape. */
extern Doc *block_declaration(const Reading *reading, const List *fixed_values);

/* A period as a parameter, and back. Each gives NULL or NIL unless it is one run of whole days. */
extern Doc *period_to_parameter(const List *period);
extern List *period_from_parameter(const Doc *parameter);

/* blocks_parameters.c. Those that take parameters as given raise if they do not fit the block. */

/* All of them, with values as the warehouse spells them; or NULL, with the outcome set. */
extern Doc *block_read_parameters(Answer *answer, const Block *block, const Doc *given);

/* For a block with a request: what some of them change in a request that it answered. */
extern Doc *block_parameter_changes(const Block *block, const Doc *request, const Doc *given);

/* For a block with no request: its filters and values in words, for the provenance. */
extern Doc *block_describe_filters(const Block *block, const Doc *parameters);

/* blocks_store.c */
extern List *blocks_of(Layer *layer);
extern Block *block_named(Layer *layer, const char *name); /* or NULL */

/* The names of what has changed since the block was certified; NIL while it still is. */
extern List *block_changes(Layer *layer, const Block *block);
extern void block_certify(Layer *layer, const Doc *definition, const char *origin);
extern void blocks_store(Layer *layer); /* after a load */

/* blocks_verify.c */
extern void blocks_verify(Loader *loader, Layer *layer, const Doc *entry);

/* A sentence, unless the SQL uses exactly the arguments that the parameters give. */
extern const char *block_unused_parameter(const Doc *definition, const RawNames *names);

#endif
