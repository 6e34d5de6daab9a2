/*
 * store.c
 *		Reading and replacing the rows of the layer's catalog tables.
 *
 * Reading is on the path of every connection's first question, so it scans the tables with no
 * planner in between. That also passes row-level security, which calls back into the cache.
 */
#include "postgres.h"

#include "access/table.h"
#include "access/tableam.h"
#include "catalog/namespace.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "common/catalog.h"
#include "layer/stages.h"

typedef struct CatalogTable
{
	const char *name;
	StoreExtent extent;
	const char *clear;
	const char *fill;
} CatalogTable;

#define CATALOG_TABLE(name, extent)                                                    \
	{                                                                                  \
		name, extent, "DELETE FROM metric_agent." name,                                \
			"INSERT INTO metric_agent." name                                           \
			" SELECT * FROM jsonb_populate_recordset(NULL::metric_agent." name ", $1)" \
	}

/* Each refers only to those before it. */
static const CatalogTable tables[] = {
	CATALOG_TABLE("layer", STORE_CACHED),
	CATALOG_TABLE("models", STORE_CACHED),
	CATALOG_TABLE("entities", STORE_CACHED),
	CATALOG_TABLE("dimensions", STORE_CACHED),
	CATALOG_TABLE("metrics", STORE_CACHED),
	CATALOG_TABLE("metric_inputs", STORE_CACHED),
	CATALOG_TABLE("time_spines", STORE_CACHED),
	CATALOG_TABLE("custom_grains", STORE_CACHED),
	CATALOG_TABLE("feeds", STORE_CACHED),
	CATALOG_TABLE("feed_mappings", STORE_CACHED),
	CATALOG_TABLE("terms", STORE_CACHED),
	CATALOG_TABLE("saved_queries", STORE_CACHED),
	CATALOG_TABLE("policies", STORE_CACHED),
	CATALOG_TABLE("sections", STORE_CACHED),
	CATALOG_TABLE("golden_questions", STORE_EXPORTED),
	CATALOG_TABLE("sources", STORE_KEPT),
};

typedef struct PlacedRow
{
	int position;
	Doc *row;
} PlacedRow;

Oid
store_table_oid(const char *name)
{
	Oid table = get_relname_relid(name, get_namespace_oid("metric_agent", false));

	if (!OidIsValid(table))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("the catalog table metric_agent.%s is missing", name),
				errhint("Drop the extension and create it again."));
	return table;
}

/* The mode conflicts with itself and with writers, but not with readers. */
void
store_lock(void)
{
	LockRelationOid(store_table_oid("layer"), ShareRowExclusiveLock);
}

void
store_write(const Doc *rows)
{
	for (int i = lengthof(tables) - 1; i >= 0; i--)
		catalog_run(tables[i].clear, NULL);
	for (size_t i = 0; i < lengthof(tables); i++)
	{
		if (doc_get(rows, tables[i].name) != NULL)
			catalog_run(tables[i].fill, doc_get(rows, tables[i].name));
	}
}

/* Every table's first column is its position. */
static PlacedRow *
read_row(TupleTableSlot *slot, const char *const *names)
{
	PlacedRow *placed = palloc(sizeof(PlacedRow));

	slot_getallattrs(slot);
	placed->position = DatumGetInt32(slot->tts_values[0]);
	placed->row = doc_object();
	for (int i = 1; i < slot->tts_nvalid; i++)
	{
		Doc *value;

		if (slot->tts_isnull[i])
			continue;
		value = doc_from_datum(slot->tts_values[i], false,
							   TupleDescAttr(slot->tts_tupleDescriptor, i)->atttypid);
		value->key = names[i];
		placed->row->items = lappend(placed->row->items, value);
	}
	return placed;
}

static int
compare_positions(const ListCell *a, const ListCell *b)
{
	return ((PlacedRow *) lfirst(a))->position - ((PlacedRow *) lfirst(b))->position;
}

static void
read_table_rows(Doc *rows, const char *name, Snapshot snapshot)
{
	Relation table = table_open(store_table_oid(name), AccessShareLock);
	TupleDesc columns = RelationGetDescr(table);
	const char **names = palloc(columns->natts * sizeof(char *));
	TupleTableSlot *slot = table_slot_create(table, NULL);
	TableScanDesc scan = table_beginscan(table, snapshot, 0, NULL);
	List *found = NIL;

	for (int i = 0; i < columns->natts; i++)
		names[i] = pstrdup(NameStr(TupleDescAttr(columns, i)->attname));
	while (table_scan_getnextslot(scan, ForwardScanDirection, slot))
	{
		CHECK_FOR_INTERRUPTS();
		found = lappend(found, read_row(slot, names));
	}
	table_endscan(scan);
	ExecDropSingleTupleTableSlot(slot);
	table_close(table, AccessShareLock);

	list_sort(found, compare_positions);
	foreach_ptr (PlacedRow, placed, found)
		rows->items = lappend(rows->items, placed->row);
}

Doc *
store_read(StoreExtent extent)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	Doc *rows = doc_object();

	for (size_t i = 0; i < lengthof(tables); i++)
	{
		if (tables[i].extent <= extent)
			read_table_rows(doc_set(rows, tables[i].name, doc_array()), tables[i].name, snapshot);
	}
	UnregisterSnapshot(snapshot);
	return rows;
}
