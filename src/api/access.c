/*
 * access.c
 *		The functions that the catalog's row-level security calls.
 *
 * Anyone may call them, so each speaks of the current role alone.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "access/sight.h"

PG_FUNCTION_INFO_V1(metric_agent_is_owner);
PG_FUNCTION_INFO_V1(metric_agent_is_admitted);
PG_FUNCTION_INFO_V1(metric_agent_allowed);

Datum
metric_agent_is_owner(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(access_is_owner());
}

Datum
metric_agent_is_admitted(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(sight_of_policies(layer_current(), GetUserId())->is_admitted);
}

static void
put_part(ReturnSetInfo *result, const char *kind, const Model *model, const Naming *naming)
{
	Datum values[] = {CStringGetTextDatum(kind),
					  CStringGetTextDatum(model != NULL ? model->naming.name : ""),
					  CStringGetTextDatum(naming->name)};
	bool nulls[] = {false, model == NULL, false};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}

Datum
metric_agent_allowed(PG_FUNCTION_ARGS)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Layer *layer = layer_current();
	const LayerParts *allowed = &sight_of_policies(layer, GetUserId())->allowed;

	InitMaterializedSRF(fcinfo, 0);
	foreach_ptr (Model, model, layer->models)
		if (bms_is_member(model->index, allowed->models))
			put_part(result, "model", NULL, &model->naming);
	foreach_ptr (Metric, metric, layer->metrics)
		if (bms_is_member(metric->index, allowed->metrics))
			put_part(result, "metric", NULL, &metric->naming);
	foreach_ptr (Dimension, dimension, layer->dimensions)
		if (bms_is_member(dimension->index, allowed->dimensions))
			put_part(result, "dimension", dimension->model, &dimension->naming);
	foreach_ptr (Entity, entity, layer->entities)
		if (bms_is_member(entity->index, allowed->entities))
			put_part(result, "entity", entity->model, &entity->naming);
	return (Datum) 0;
}
