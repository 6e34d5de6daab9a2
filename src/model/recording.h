/*
 * recording.h
 *		Replies kept in files, so that a real model's run can be scored again without the model.
 */
#ifndef METRIC_AGENT_MODEL_RECORDING_H
#define METRIC_AGENT_MODEL_RECORDING_H

#include "model/provider.h"

/* A hash of the exact messages and schema. */
extern const char *recording_key(const Chat *chat);

/* False if metric_agent.model_replay is not set, or its file lacks the key. */
extern bool recording_find(const char *key, Completion *completion);

/* Does nothing unless metric_agent.model_record is set. */
extern void recording_add(const char *key, const char *question, const Completion *completion);

#endif
