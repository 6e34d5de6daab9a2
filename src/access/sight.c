/*
 * sight.c
 *		What each role sees of the layer.
 *
 * The layer's policies decide what row-level security lets through, and what a role then gets from
 * the catalog tables is what it sees. So the functions and a plain SELECT cannot disagree, even
 * under a restrictive policy that an administrator adds.
 *
 * The cache is dropped whole when the layer, any role or membership, or a catalog table's own
 * policies change.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "access/owners.h"
#include "access/sight.h"
#include "common/catalog.h"
#include "common/identity.h"
#include "common/strings.h"

typedef struct CachedSight
{
	Oid role;
	Sight *sight;
} CachedSight;

static const char *const watched_names[] = {"models", "metrics", "dimensions", "entities"};

static struct
{
	MemoryContext context;
	bool is_stale;
	uint64 layer_generation;
	uint64 generation;
	Oid watched[lengthof(watched_names)];
	HTAB *sights;
} cache;

static void
on_role_change(Datum argument, int cache_id, uint32 hash)
{
	cache.is_stale = true;
}

static void
on_table_change(Datum argument, Oid table)
{
	for (size_t i = 0; i < lengthof(cache.watched); i++)
		cache.is_stale |= !OidIsValid(table) || table == cache.watched[i];
}

static void
watch_for_changes(void)
{
	static bool is_registered = false;
	Oid schema = get_namespace_oid("metric_agent", false);

	if (!is_registered)
	{
		CacheRegisterSyscacheCallback(AUTHOID, on_role_change, 0);
		CacheRegisterSyscacheCallback(AUTHMEMROLEMEM, on_role_change, 0);
		CacheRegisterRelcacheCallback(on_table_change, 0);
		is_registered = true;
	}
	for (size_t i = 0; i < lengthof(watched_names); i++)
		cache.watched[i] = get_relname_relid(watched_names[i], schema);
}

static void
restart_cache(const Layer *layer)
{
	HASHCTL shape = {.keysize = sizeof(Oid), .entrysize = sizeof(CachedSight)};

	/* Askers further up the stack may still point into the old one. */
	if (cache.context != NULL)
		MemoryContextSetParent(cache.context, TopTransactionContext);
	cache.sights = NULL;
	cache.context = NULL;

	watch_for_changes();
	cache.is_stale = false;
	cache.layer_generation = layer->generation;
	cache.generation++;
	cache.context =
		AllocSetContextCreate(TopMemoryContext, "metric_agent sights", ALLOCSET_DEFAULT_SIZES);
	shape.hcxt = cache.context;
	cache.sights =
		hash_create("metric_agent sights", 16, &shape, HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
}

static Bitmapset *
add_all_but(Bitmapset *set, const List *parts, const Bitmapset *hidden)
{
	for (int index = 0; index < list_length(parts); index++)
	{
		if (!bms_is_member(index, hidden))
			set = bms_add_member(set, index);
	}
	return set;
}

static void
allow_all_but(LayerParts *allowed, const Layer *layer, const LayerParts *hidden)
{
	allowed->models = add_all_but(allowed->models, layer->models, hidden->models);
	allowed->metrics = add_all_but(allowed->metrics, layer->metrics, hidden->metrics);
	allowed->dimensions = add_all_but(allowed->dimensions, layer->dimensions, hidden->dimensions);
	allowed->entities = add_all_but(allowed->entities, layer->entities, hidden->entities);
}

static void
keep_common(LayerParts *parts, const LayerParts *others)
{
	parts->models = bms_int_members(parts->models, others->models);
	parts->metrics = bms_int_members(parts->metrics, others->metrics);
	parts->dimensions = bms_int_members(parts->dimensions, others->dimensions);
	parts->entities = bms_int_members(parts->entities, others->entities);
}

/* As in row-level security, a role is covered through the memberships that it inherits. */
static Doc *
read_role_names(Oid role)
{
	return catalog_read_latest(identity_extension_owner(),
							   "SELECT rolname::text AS name FROM pg_roles"
							   " WHERE pg_has_role($1::bigint::oid, oid, 'USAGE') ORDER BY rolname",
							   doc_int(role));
}

static Sight *
sight_make(Layer *layer, Oid role)
{
	MemoryContext context = cache.context;
	uint64 generation = cache.generation;
	bool is_owner = owners_include(role);
	bool is_unrestricted = is_owner || layer->policies == NIL;
	Doc *names = is_unrestricted ? NULL : read_role_names(role);
	MemoryContext caller = MemoryContextSwitchTo(context);
	Sight *sight = palloc0(sizeof(Sight));

	sight->context = context;
	sight->key = psprintf(UINT64_FORMAT ":%u", generation, role);
	sight->is_owner = is_owner;
	foreach_doc (row, names)
		sight->role_names = lappend(sight->role_names, pstrdup(doc_get_text(row, "name")));
	foreach_ptr (Policy, policy, layer->policies)
	{
		if (strings_contain(sight->role_names, policy->role))
			sight->rules = lappend(sight->rules, rules_make(layer, policy));
	}

	sight->is_admitted = is_unrestricted || sight->rules != NIL;
	if (is_unrestricted)
		allow_all_but(&sight->allowed, layer, &(LayerParts){0});
	foreach_ptr (Rules, rules, sight->rules)
		allow_all_but(&sight->allowed, layer, &rules->hidden);
	MemoryContextSwitchTo(caller);
	return sight;
}

Sight *
sight_of_policies(Layer *layer, Oid role)
{
	CachedSight *cached;
	Sight *sight;

	if (cache.sights == NULL || cache.is_stale || cache.layer_generation != layer->generation)
		restart_cache(layer);
	cached = hash_search(cache.sights, &role, HASH_FIND, NULL);
	if (cached != NULL)
		return cached->sight;

	/* A change that arrives meanwhile marks the cache stale, and this entry with it. */
	sight = sight_make(layer, role);
	cached = hash_search(cache.sights, &role, HASH_ENTER, NULL);
	cached->sight = sight;
	return sight;
}

static Doc *
read_catalog_as(Oid role)
{
	int level = NewGUCNestLevel();
	Doc *rows;

	/* With this off, as in pg_dump, a filtered table is an error. */
	(void) set_config_option("row_security", "on", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
							 true, 0, false);
	rows = catalog_read_latest(
		role,
		"SELECT name AS metric, NULL AS model, NULL AS dimension, NULL AS entity"
		" FROM metric_agent.metrics"
		" UNION ALL SELECT NULL, model, name, NULL FROM metric_agent.dimensions"
		" UNION ALL SELECT NULL, model, NULL, name FROM metric_agent.entities"
		" UNION ALL SELECT NULL, name, NULL, NULL FROM metric_agent.models",
		doc_null());
	AtEOXact_GUC(false, level);
	return rows;
}

static void
add_shown_row(LayerParts *shown, const Layer *layer, const Doc *row)
{
	const char *metric_name = doc_get_text(row, "metric");
	const char *dimension_name = doc_get_text(row, "dimension");
	const char *entity_name = doc_get_text(row, "entity");
	Metric *metric = metric_name ? layer_metric(layer, metric_name) : NULL;
	Model *model = metric_name ? NULL : layer_model(layer, doc_get_text(row, "model"));
	Dimension *dimension = model && dimension_name ? model_dimension(model, dimension_name) : NULL;
	Entity *entity = model && entity_name ? model_entity(model, entity_name) : NULL;

	if (metric != NULL)
		shown->metrics = bms_add_member(shown->metrics, metric->index);
	if (dimension != NULL)
		shown->dimensions = bms_add_member(shown->dimensions, dimension->index);
	if (entity != NULL)
		shown->entities = bms_add_member(shown->entities, entity->index);
	if (model != NULL && dimension_name == NULL && entity_name == NULL)
		shown->models = bms_add_member(shown->models, model->index);
}

static LayerParts *
shown_parts(const Sight *sight, const Layer *layer, const Doc *rows)
{
	MemoryContext caller = MemoryContextSwitchTo(sight->context);
	LayerParts *shown = palloc0(sizeof(LayerParts));

	foreach_doc (row, rows)
		add_shown_row(shown, layer, row);

	/* BYPASSRLS gets every row, but is no way round the layer's policies. */
	keep_common(shown, &sight->allowed);
	MemoryContextSwitchTo(caller);
	return shown;
}

Sight *
sight_of_catalog(Layer *layer, Oid role)
{
	Sight *sight = sight_of_policies(layer, role);

	if (sight->shown == NULL)
		sight->shown = sight->is_owner || !sight->is_admitted
						   ? &sight->allowed
						   : shown_parts(sight, layer, read_catalog_as(role));
	return sight;
}

Sight *
sight_within(const Sight *sight, const Layer *layer, const List *grants)
{
	Sight *narrower = palloc(sizeof(Sight));

	*narrower = *sight;
	narrower->shown = palloc0(sizeof(LayerParts));
	foreach_ptr (Grant, grant, grants)
		allow_all_but(narrower->shown, layer, &grant->rules->hidden);
	keep_common(narrower->shown, sight->shown);
	return narrower;
}
