/*
 * cache.c
 *		The backend's copy of the layer.
 *
 * A change to any catalog table invalidates the relcache entry of metric_agent.layer, which reaches
 * every backend at commit, this one on rollback, and standbys through the WAL.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "common/errors.h"
#include "common/version.h"
#include "layer/stages.h"

static Layer *cached = NULL;
static Oid watched_table = InvalidOid;
static uint64 changes_seen = 1;
static uint64 changes_read = 0;

static void
note_change(Datum argument, Oid table)
{
	if (!OidIsValid(table) || table == watched_table)
		changes_seen++;
}

/* The copy's context joins the cache only when whole, so an error leaves nothing behind. */
static Layer *
read_layer(void)
{
	MemoryContext context =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent layer", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Doc *rows = store_read(STORE_CACHED);
	Layer *layer = read_has(rows, "layer") ? layer_build(rows, NULL) : NULL;

	MemoryContextSwitchTo(caller);
	if (layer != NULL)
		MemoryContextSetParent(context, CacheMemoryContext);
	else
		MemoryContextDelete(context);
	return layer;
}

Layer *
layer_if_loaded(void)
{
	Oid table;
	uint64 changes;

	AcceptInvalidationMessages();
	if (changes_read == changes_seen)
		return cached;
	version_require_match();
	table = store_table_oid("layer");
	if (cached != NULL)
		MemoryContextSetParent(cached->context, TopTransactionContext);
	cached = NULL;
	if (!OidIsValid(watched_table))
		CacheRegisterRelcacheCallback(note_change, 0);
	watched_table = table;

	/* A change that arrives during the reading leaves the copy stale for the next call. */
	changes = changes_seen;
	cached = read_layer();
	changes_read = changes;
	return cached;
}

Layer *
layer_current(void)
{
	Layer *layer = layer_if_loaded();

	if (layer == NULL)
		ereport(ERROR, errcode(ERRCODE_METRIC_NO_LAYER), errmsg("no semantic layer is loaded"),
				errhint("Load one with metric_load(). metric_draft_layer() writes a first one from "
						"a schema's tables."));
	return layer;
}

PG_FUNCTION_INFO_V1(metric_agent_layer_changed);

Datum
metric_agent_layer_changed(PG_FUNCTION_ARGS)
{
	CacheInvalidateRelcacheByRelid(store_table_oid("layer"));
	return PointerGetDatum(NULL);
}
