/*
 * drafts.h
 *		Generated SQL that awaits review, and the review of drafts and blocks.
 */
#ifndef METRIC_AGENT_DRAFTS_H
#define METRIC_AGENT_DRAFTS_H

#include "guard/statement.h"

/* The block that an accepted statement would become. */
extern Doc *draft_make(const Reading *reading, const Verdict *verdict);

extern bool draft_was_rejected(const Doc *draft);

/* Stores it, unless its like is open already or nothing can be written, and tells the answer. */
extern void draft_keep(Answer *answer, const Doc *draft);

/* Both raise on bad input, and return a sentence on what was done. For owners only. */
extern const char *review_draft(int64 id, const char *verdict, const Doc *options);
extern const char *review_block(const char *name, const char *verdict);

#endif
