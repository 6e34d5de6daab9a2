/*
 * cache.c
 *		The backend's copy of the layer.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "commands/trigger.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"

PG_FUNCTION_INFO_V1(metric_agent_layer_changed);

Datum
metric_agent_layer_changed(PG_FUNCTION_ARGS)
{
	CacheInvalidateRelcacheByRelid(
		get_relname_relid("layer", get_namespace_oid("metric_agent", false)));
	return PointerGetDatum(NULL);
}
