/*
 * blocks.h
 *		The certified lane: reviewed queries that run as certified, or not at all.
 *
 * Each returns true once the answer holds an outcome.
 */
#ifndef METRIC_AGENT_BLOCKS_H
#define METRIC_AGENT_BLOCKS_H

#include "question/question.h"

/* For a frame that has passed validation and freshness: runs a block that all of it fits. */
extern bool blocks_answer_frame(Answer *answer);

/* For a question that the layer cannot express: runs a block that accounts for every word. */
extern bool blocks_answer_reading(Answer *answer, const Reading *reading);

#endif
