/*
 * layer.c
 *		The functions that load, export and check the layer.
 */
#include "postgres.h"

#include "catalog/pg_authid.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"

#include "access/access.h"
#include "api/arguments.h"
#include "common/strings.h"
#include "layer/check.h"
#include "layer/stages.h"

PG_FUNCTION_INFO_V1(metric_load);
PG_FUNCTION_INFO_V1(metric_load_path);
PG_FUNCTION_INFO_V1(metric_export);
PG_FUNCTION_INFO_V1(metric_check);

static Loader *
begin_load(FunctionCallInfo fcinfo)
{
	const Doc *options = argument_options(fcinfo, 1);

	return loader_begin(options ? options : doc_object());
}

/* Returns a row for each kind of thing that was loaded. */
static Datum
finish_load(FunctionCallInfo fcinfo, Loader *loader)
{
	static const char *const kinds[] = {
		"models", "entities", "dimensions",	   "metrics",  "time_spines",
		"feeds",  "terms",	  "saved_queries", "policies", "golden_questions"};
	Doc *rows = doc_array();

	loader_finish(loader);
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		int count = 0;

		foreach_doc (row, doc_get(loader->rows, kinds[i]))
			count += !doc_is_true(doc_get(row, "is_private"));
		if (count > 0)
			doc_append(doc_append(rows, doc_from_strings(strings_append(NIL, kinds[i]))),
					   doc_int(count));
	}
	return return_rows(fcinfo, rows);
}

Datum
metric_load(PG_FUNCTION_ARGS)
{
	Loader *loader = begin_load(fcinfo);
	const text *documents = DatumGetTextPP(argument_datum(fcinfo, 0, "documents"));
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
	files_read(loader, argument_text(fcinfo, 0, "path"));
	return finish_load(fcinfo, loader);
}

Datum
metric_export(PG_FUNCTION_ARGS)
{
	access_require_owner();
	(void) layer_current();
	PG_RETURN_TEXT_P(cstring_to_text(yaml_write(export_documents(store_read(STORE_EXPORTED)))));
}

Datum
metric_check(PG_FUNCTION_ARGS)
{
	return return_rows(
		fcinfo, check_layer(PG_ARGISNULL(0) ? NULL : argument_text(fcinfo, 0, "only_check")));
}
