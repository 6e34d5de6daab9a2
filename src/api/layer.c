/*
 * layer.c
 *		The functions that load and export the layer.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "access/access.h"
#include "layer/stages.h"

PG_FUNCTION_INFO_V1(metric_load);
PG_FUNCTION_INFO_V1(metric_load_path);
PG_FUNCTION_INFO_V1(metric_export);

static Loader *
begin_load(FunctionCallInfo fcinfo)
{
	if (PG_ARGISNULL(0))
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("there is nothing to load"),
				errdetail("The first argument is null."));
	return loader_begin(PG_ARGISNULL(1) ? doc_object() : doc_from_jsonb(PG_GETARG_JSONB_P(1)));
}

/* Returns a row for each kind of thing that was loaded. */
static Datum
finish_load(FunctionCallInfo fcinfo, Loader *loader)
{
	static const char *const kinds[] = {
		"models", "entities", "dimensions",	   "metrics",  "time_spines",
		"feeds",  "terms",	  "saved_queries", "policies", "golden_questions"};
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	loader_finish(loader);
	InitMaterializedSRF(fcinfo, 0);
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		int count = 0;

		foreach_doc (row, doc_get(loader->rows, kinds[i]))
			count += !doc_is_true(doc_get(row, "is_private"));
		if (count > 0)
			tuplestore_putvalues(result->setResult, result->setDesc,
								 (Datum[]){CStringGetTextDatum(kinds[i]), Int32GetDatum(count)},
								 (bool[]){false, false});
	}
	return (Datum) 0;
}

Datum
metric_load(PG_FUNCTION_ARGS)
{
	Loader *loader = begin_load(fcinfo);
	const text *documents = PG_GETARG_TEXT_PP(0);
	int length = (int) VARSIZE_ANY_EXHDR(documents);

	loader_limit_size(length);
	yaml_read(loader, pg_server_to_any(text_to_cstring(documents), length, PG_UTF8), NULL);
	return finish_load(fcinfo, loader);
}

Datum
metric_load_path(PG_FUNCTION_ARGS)
{
	Loader *loader = begin_load(fcinfo);

	if (!has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("permission denied to read the server's files"),
				errdetail("metric_load_path() needs the privileges of pg_read_server_files."),
				errhint("metric_load() takes the same files as text from the client."));
	files_read(loader, text_to_cstring(PG_GETARG_TEXT_PP(0)));
	return finish_load(fcinfo, loader);
}

Datum
metric_export(PG_FUNCTION_ARGS)
{
	access_require_owner();
	(void) layer_current();
	PG_RETURN_TEXT_P(cstring_to_text(yaml_write(export_documents(store_read(true)))));
}
