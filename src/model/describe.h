/*
 * describe.h
 *		Frames in words, so that what an asker reads of a model's request is written by code.
 */
#ifndef METRIC_AGENT_MODEL_DESCRIBE_H
#define METRIC_AGENT_MODEL_DESCRIBE_H

#include "answer/answer.h"

extern const char *describe_metric(const Metric *metric);
extern const char *describe_period(const List *ranges);
extern const char *describe_ranking(const Frame *frame); /* for a frame with a limit */

/* Labelled with all that the frame asks for, and with its metrics' definitions. */
extern ClarifyOption *describe_option(const Frame *frame);

#endif
