/*
 * ledger.c
 *		Writing, finding and expiring receipts.
 *
 * A receipt is inserted in the asker's own transaction, so it can be rolled back. A line for each
 * is therefore held until that transaction ends, and is logged if it aborts.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "answer/receipt.h"
#include "api/settings.h"
#include "common/catalog.h"
#include "common/strings.h"

/* Each backend removes up to twice as many expired receipts as it adds, so the table cannot grow.
 */
#define RECEIPTS_BETWEEN_SWEEPS 500
#define MS_BETWEEN_SWEEPS (10 * 60 * 1000)

struct Pending
{
	SubTransactionId subtransaction;
	char *line; /* NULL once logged */
	Pending *earlier;
};

/* In TopTransactionContext, the newest first. */
static Pending *newest_pending = NULL;

/* Where the transaction's WAL ended after its last receipt, if receipts are all that it wrote. */
static XLogRecPtr end_of_receipts = InvalidXLogRecPtr;

static void
log_pending(Pending *pending)
{
	if (pending->line != NULL)
		ereport(LOG_SERVER_ONLY, (errmsg_internal("metric_agent receipt: %s", pending->line),
								  errhidestmt(true), errhidecontext(true)));
	pending->line = NULL;
}

/* A subtransaction's own ids, and those of its children, are all at least its first. */
static void
log_pending_since(SubTransactionId subtransaction)
{
	for (; newest_pending != NULL && newest_pending->subtransaction >= subtransaction;
		 newest_pending = newest_pending->earlier)
		log_pending(newest_pending);
}

static bool
wrote_only_receipts(void)
{
	return end_of_receipts != InvalidXLogRecPtr && XactLastRecEnd == end_of_receipts;
}

static void
on_transaction(XactEvent event, void *argument)
{
	/* A question is a read, and should not wait for a disk or a standby as a write does. */
	if (event == XACT_EVENT_PRE_COMMIT && !setting_flush_receipts && wrote_only_receipts())
		(void) set_config_option("synchronous_commit", "off", PGC_USERSET, PGC_S_SESSION,
								 GUC_ACTION_LOCAL, true, 0, false);
	if (event == XACT_EVENT_ABORT)
		log_pending_since(TopSubTransactionId);
	if (event == XACT_EVENT_ABORT || event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE)
	{
		newest_pending = NULL;
		end_of_receipts = InvalidXLogRecPtr;
	}
}

static void
on_subtransaction(SubXactEvent event, SubTransactionId own, SubTransactionId parent, void *argument)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		log_pending_since(own);
}

static void
set_line(Pending *pending, const Doc *summary)
{
	char *earlier = pending->line;

	pending->line = MemoryContextStrdup(TopTransactionContext, doc_to_text(summary));
	if (earlier != NULL)
		pfree(earlier);
}

Pending *
ledger_open(const Answer *answer)
{
	static bool is_listening = false;
	Pending *pending = MemoryContextAllocZero(TopTransactionContext, sizeof(Pending));
	Doc *summary = doc_object();

	if (!is_listening)
	{
		RegisterXactCallback(on_transaction, NULL);
		RegisterSubXactCallback(on_subtransaction, NULL);
		is_listening = true;
	}
	doc_set_string(summary, "id", answer->id);
	doc_set_string(summary, "role", GetUserNameFromId(GetUserId(), false));
	doc_set_string(summary, "question", answer->question);
	doc_set_string(summary, "status", "interrupted");
	doc_set(summary, "request", answer->request);
	set_line(pending, summary);
	pending->subtransaction = GetCurrentSubTransactionId();
	pending->earlier = newest_pending;
	newest_pending = pending;
	return pending;
}

static Doc *
summarize(const Doc *receipt)
{
	const Doc *document = doc_get(receipt, "document");
	Doc *summary = doc_object();

	foreach_doc (member, receipt)
	{
		if (member->text != NULL)
			doc_set(summary, member->key, member);
	}
	doc_set(summary, "decline", doc_get(doc_get(document, "decline"), "kind"));
	doc_set(summary, "failure", doc_get(doc_get(document, "failure"), "code"));
	doc_set(summary, "request", doc_get(document, "request"));
	doc_set(summary, "freshness", doc_get(doc_get(document, "provenance"), "freshness"));
	doc_set(summary, "timings", doc_get(document, "timings"));
	return summary;
}

/* At a stricter isolation level, two sweeps could fail each other's transactions. */
static void
sweep_if_due(void)
{
	static TimestampTz last_sweep = 0;
	static int since_sweep = 0;
	TimestampTz now = GetCurrentStatementStartTimestamp();
	Doc *limits = doc_object();

	since_sweep++;
	if (setting_receipt_days == 0 || IsolationUsesXactSnapshot() ||
		(since_sweep < RECEIPTS_BETWEEN_SWEEPS &&
		 !TimestampDifferenceExceeds(last_sweep, now, MS_BETWEEN_SWEEPS)))
		return;
	last_sweep = now;
	since_sweep = 0;
	doc_set(limits, "days", doc_int(setting_receipt_days));
	doc_set(limits, "rows", doc_int(2 * RECEIPTS_BETWEEN_SWEEPS));
	(void) catalog_run("DELETE FROM metric_agent.receipts WHERE ctid = ANY (ARRAY("
					   "  SELECT ctid FROM metric_agent.receipts"
					   "  WHERE created_at < now() - make_interval(days => ($1->>'days')::int)"
					   "  ORDER BY created_at LIMIT ($1->>'rows')::int FOR UPDATE SKIP LOCKED))",
					   limits);
}

static void
insert_receipt(const Doc *receipt)
{
	bool is_only_write =
		GetTopTransactionIdIfAny() == InvalidTransactionId || wrote_only_receipts();

	sweep_if_due();
	(void) catalog_run("INSERT INTO metric_agent.receipts"
					   " SELECT * FROM jsonb_populate_record(NULL::metric_agent.receipts, $1)",
					   receipt);
	end_of_receipts = is_only_write ? XactLastRecEnd : InvalidXLogRecPtr;
}

void
ledger_close(Pending *pending, const Doc *receipt)
{
	set_line(pending, summarize(receipt));
	if (catalog_is_writable())
		insert_receipt(receipt);
	else
	{
		log_pending(pending);
		memory_keep(SLOT_UNWRITTEN, receipt);
	}
}

Doc *
ledger_find(const char *id, const char *on_behalf_of)
{
	Doc *receipt = memory_recall(SLOT_UNWRITTEN);

	if (!string_equal(doc_get_text(receipt, "id"), id))
		receipt = doc_at(catalog_read_latest(GetUserId(),
											 "SELECT * FROM metric_agent.receipts"
											 " WHERE id = ($1 #>> '{}')::uuid",
											 doc_string(id)),
						 0);
	if (receipt == NULL || (on_behalf_of != NULL &&
							!string_equal(doc_get_text(receipt, "on_behalf_of"), on_behalf_of)))
		ereport(ERROR,
				(errcode(ERRCODE_NO_DATA_FOUND), errmsg("there is no receipt for answer %s", id),
				 errdetail("It may be another role's, have expired, or come from a transaction "
						   "that was read-only or rolled back.")));
	return receipt;
}
