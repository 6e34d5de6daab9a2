/*
 * load.c
 *		A load from start to finish. It is one statement, so it is all or nothing.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "tcop/utility.h"

#include "access/access.h"
#include "common/errors.h"
#include "layer/stages.h"

static void
read_options(Loader *loader, const Doc *options)
{
	if (!read_keys(loader, options, "the load's options", "schema schema_map force"))
		return;
	loader->schema = read_text(loader, options, "schema");
	loader->schema_map = read_mapping(loader, options, "schema_map");
	loader->force = read_bool(loader, options, "force", false);
	foreach_doc (schema, loader->schema_map)
		read_text(loader, loader->schema_map, schema->key);
}

Loader *
loader_begin(const Doc *options)
{
	Loader *loader = palloc0(sizeof(Loader));

	access_require_owner();
	PreventCommandIfReadOnly("a load of the layer");
	loader->rows = doc_object();
	loader->sources = doc_array();
	read_options(loader, options);
	loader_raise_problems(loader);
	return loader;
}

void
loader_limit_size(int64 bytes)
{
	if (bytes > MAX_LAYER_BYTES)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the layer's files are over %d MB", MAX_LAYER_BYTES / (1024 * 1024)),
			errhint("Load only the files that define the layer, or dbt's semantic_manifest.json."));
}

/* Forgetting one file must not open the warehouse to everyone. */
static void
keep_policies(const Loader *loader)
{
	if (loader->force || read_has(loader->rows, "policies") ||
		!read_has(store_read(STORE_CACHED), "policies"))
		return;
	ereport(
		ERROR, errcode(ERRCODE_METRIC_INVALID_LAYER),
		errmsg("this load would drop every role policy"),
		errdetail("The current layer lists roles and the new one lists none, so every role would "
				  "see everything."),
		errhint("Include the file with the roles, or pass the option {\"force\": true}."));
}

static void
store(Loader *loader)
{
	Doc *settings = doc_at(doc_get(loader->rows, "layer"), 0);

	store_lock();
	keep_policies(loader);
	doc_set(settings, "loaded_at",
			doc_from_datum(TimestampTzGetDatum(GetCurrentTimestamp()), false, TIMESTAMPTZOID));
	doc_set_string(settings, "loaded_by", GetUserNameFromId(GetUserId(), false));
	doc_set(loader->rows, "sources", loader->sources);
	store_write(loader->rows);
	CommandCounterIncrement();
}

void
loader_finish(Loader *loader)
{
	/* Whatever followed a syntax error is unread, and would be reported as missing. */
	loader_raise_problems(loader);

	documents_to_rows(loader);
	rows_arrange(loader);
	verify_layer(loader, layer_build(loader->rows, loader));
	loader_raise_problems(loader);

	store(loader);
	sections_stored(layer_current());
	foreach_ptr (const char, note, loader->notes)
		ereport(NOTICE, errmsg("%s", note));
}
