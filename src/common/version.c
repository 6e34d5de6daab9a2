/*
 * version.c
 *		Compares the library's version with the installed script's.
 *
 * This cannot be done when the library is loaded, since ALTER EXTENSION UPDATE loads it too.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "commands/extension.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"

#include "common/errors.h"
#include "common/version.h"

/* NULL if the extension is not installed. */
static char *
script_version(void)
{
	Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple tuple;
	bool isnull;
	char *version = NULL;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ,
				CStringGetDatum("metric_agent"));
	scan = systable_beginscan(extensions, ExtensionNameIndexId, true, NULL, 1, &key);
	tuple = systable_getnext(scan);
	if (HeapTupleIsValid(tuple))
		version = TextDatumGetCString(heap_getattr(tuple, Anum_pg_extension_extversion,
												   RelationGetDescr(extensions), &isnull));
	systable_endscan(scan);
	table_close(extensions, AccessShareLock);
	return version;
}

void
version_require_match(void)
{
	const char *version = creating_extension ? NULL : script_version();

	if (version != NULL && strcmp(version, METRIC_AGENT_VERSION) != 0)
		ereport(
			ERROR,
			(errcode(ERRCODE_METRIC_VERSION_MISMATCH),
			 errmsg("the metric_agent library is version %s, but this database has version %s",
					METRIC_AGENT_VERSION, version),
			 errhint("Run ALTER EXTENSION metric_agent UPDATE, or reconnect if that is done.")));
}
