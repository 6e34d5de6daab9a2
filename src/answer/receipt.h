/*
 * receipt.h
 *		The record that every run leaves: a row if its transaction commits, and else a log line.
 *
 * A receipt is an object with the columns of metric_agent.receipts as its keys. It holds the answer
 * document without its rows.
 */
#ifndef METRIC_AGENT_RECEIPT_H
#define METRIC_AGENT_RECEIPT_H

#include "answer/answer.h"

/* receipt.c */
extern Doc *receipt_build(const Answer *answer, const Doc *document);

/* ledger.c */

typedef struct Pending Pending;

/* Call before the work, so that a run that is cancelled is logged too. */
extern Pending *ledger_open(const Answer *answer);
extern void ledger_close(Pending *pending, const Doc *receipt);

/* One that the current role may see, and made on this behalf if one is given. Raises if none. */
extern Doc *ledger_find(const char *id, const char *on_behalf_of);

/* memory.c: what this connection keeps for each role. A receipt replaces the one before. */

typedef enum MemorySlot
{
	SLOT_CONVERSATION, /* metric_ask's last, for a follow-up */
	SLOT_UNWRITTEN	   /* the last that its transaction could not write */
} MemorySlot;

extern void memory_keep(MemorySlot slot, const Doc *receipt);
extern Doc *memory_recall(MemorySlot slot); /* or NULL */

#endif
