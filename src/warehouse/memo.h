/*
 * memo.h
 *		What this backend remembers about the warehouse between calls.
 *
 * All of it is forgotten when the layer, a role, a foreign server or a watched table changes, but
 * never in the middle of a call. Keys must say whose rows an entry holds.
 */
#ifndef METRIC_AGENT_MEMO_H
#define METRIC_AGENT_MEMO_H

#include "access/access.h"

/* The entry for a key; a new one is all zeros. */
extern void *memo_entry(Asker *asker, const char *key, size_t size);

/* For what entries point to. */
extern MemoryContext memo_context(Asker *asker);

/* A number that no other call in this backend has. */
extern uint64 memo_call(Asker *asker);

/* Counts values that entries hold, or no longer hold, and returns the total. */
extern int64 memo_count_values(Asker *asker, int change);

extern void memo_watch(Asker *asker, Oid table);

/* From the next call on. */
extern void memo_forget(void);

#endif
