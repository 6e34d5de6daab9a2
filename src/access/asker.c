/*
 * asker.c
 *		Who is asking, and what they see.
 *
 * Identity is the current role. No setting is read here but the clock, so none can widen it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"

#include "access/lookup.h"
#include "access/sight.h"
#include "api/settings.h"
#include "common/errors.h"
#include "common/strings.h"

static Oid
reader_role(const Layer *layer)
{
	Oid reader = get_role_oid(layer->reader, true);

	if (!OidIsValid(reader))
		ereport(ERROR, (errcode(ERRCODE_METRIC_INVALID_LAYER),
						errmsg("the layer's reader role does not exist"),
						errhint("An owner must create it, or load a layer that names another.")));
	return reader;
}

static void
add_grant(Asker *asker, const Rules *rules)
{
	Grant *grant = palloc(sizeof(Grant));
	List *keys =
		asker->on_behalf_of ? strings_append(NIL, asker->on_behalf_of) : asker->sight->role_names;

	grant->rules = rules;
	grant->rows = lookup_resolve_rows(asker, rules->policy->rows, keys);
	if (grant->rows != rules->policy->rows)
		asker->cache_key =
			psprintf("%s:%s", asker->cache_key, string_fingerprint(doc_to_text(grant->rows)));
	asker->grants = lappend(asker->grants, grant);
	asker->policies = lappend(asker->policies, rules->policy);
}

/* On someone's behalf only the trusted policies count, or another could undo the narrowing. */
static void
add_grants(Asker *asker)
{
	if (asker->on_behalf_of != NULL)
		asker->cache_key = psprintf("%s:on behalf", asker->cache_key);
	foreach_ptr (Rules, rules, asker->sight->rules)
	{
		if (asker->on_behalf_of == NULL || rules->policy->acts_on_behalf)
			add_grant(asker, rules);
	}
}

Asker *
access_current_asker(const char *on_behalf_of)
{
	Asker *asker = palloc0(sizeof(Asker));

	asker->layer = layer_current();
	asker->role = GetUserId();
	asker->role_name = GetUserNameFromId(asker->role, false);
	asker->on_behalf_of = on_behalf_of;
	asker->now = settings_now();
	asker->sight = sight_of_catalog(asker->layer, asker->role);
	asker->is_owner = asker->sight->is_owner;
	asker->cache_key = asker->sight->key;
	asker->warehouse_role = asker->role;
	if (asker->layer->reader != NULL && asker->sight->is_admitted)
		asker->warehouse_role = reader_role(asker->layer);

	add_grants(asker);
	asker->is_admitted =
		on_behalf_of == NULL ? asker->sight->is_admitted : asker->is_owner || asker->grants != NIL;
	if (on_behalf_of != NULL && !asker->is_owner)
		asker->sight = sight_within(asker->sight, asker->layer, asker->grants);
	if (!asker->is_admitted)
		asker->warehouse_role = asker->role;
	return asker;
}

bool
access_sees_metric(const Asker *asker, const Metric *metric)
{
	return bms_is_member(metric->index, asker->sight->shown->metrics);
}

bool
access_sees_dimension(const Asker *asker, const Dimension *dimension)
{
	return bms_is_member(dimension->index, asker->sight->shown->dimensions);
}

bool
access_sees_entity(const Asker *asker, const Entity *entity)
{
	return bms_is_member(entity->index, asker->sight->shown->entities);
}

bool
access_sees_route(const Asker *asker, const Route *route)
{
	foreach_ptr (Hop, hop, route->hops)
	{
		if (!access_sees_entity(asker, hop->from) || !access_sees_entity(asker, hop->to))
			return false;
	}
	return route->dimension != NULL ? access_sees_dimension(asker, route->dimension)
									: access_sees_entity(asker, route->entity);
}

List *
access_metrics(const Asker *asker)
{
	List *metrics = NIL;

	foreach_ptr (Metric, metric, asker->layer->metrics)
	{
		if (!metric->is_private && access_sees_metric(asker, metric))
			metrics = lappend(metrics, metric);
	}
	return metrics;
}

Decline *
access_forbid(const Asker *asker, const char *words)
{
	const char *cause = "Your role may not see what this asks for.";

	if (!asker->is_admitted && asker->on_behalf_of != NULL)
		cause = "Your role may not ask on behalf of others.";
	else if (!asker->is_admitted)
		cause = "Your role has no access to these metrics.";
	else if (words != NULL)
		cause = psprintf("Your role may not ask about \"%s\".", words);
	return decline_make(DECLINE_FORBIDDEN,
						psprintf("%s The layer's owners decide who sees what.", cause));
}
