/*
 * prompt.h
 *		What the model is told when it chooses among governed metrics.
 */
#ifndef METRIC_AGENT_MODEL_PROMPT_H
#define METRIC_AGENT_MODEL_PROMPT_H

#include "model/chat.h"
#include "question/question.h"

/* The chat up to the model's first turn. The reading is NULL if the rules were left out. */
extern Chat prompt_open_chat(Answer *answer, const Reading *reading);

#endif
