/*
 * lookup.c
 *		Keeps look-ups' results in the backend, and in a table so that a new connection need not
 *		scan for them.
 *
 * The key is the role and the SQL, which spells out the layer's row filters. What the SQL cannot
 * show, native row-level security, keeps a result out of both. A stored result outlives the layer,
 * or each reload would have every connection scan the warehouse at once.
 */
#include "postgres.h"

#include "access/xact.h"
#include "storage/lmgr.h"
#include "utils/inval.h"
#include "utils/memutils.h"

#include "common/catalog.h"
#include "common/strings.h"
#include "warehouse/loads.h"
#include "warehouse/lookup.h"
#include "warehouse/memo.h"
#include "warehouse/placement.h"

/* Past this many values in the backend, only short results are held. */
#define VALUE_BUDGET 100000
#define SHORT_RESULT 1000

/* How long a result lasts when no load time vouches for it. */
#define UNVOUCHED_USECS (5 * USECS_PER_MINUTE)

struct Lookup
{
	Statement statement;
	Feed *feed;		 /* NULL unless it has load times */
	char *store_key; /* NULL if the result is not shared */
	bool is_per_call;
	bool is_expired;

	ValueSet *result; /* in a context of its own; or NULL */
	uint64 call;
	TimestampTz loaded_at;
	TimestampTz good_until;
};

typedef struct Fetch
{
	Asker *asker;
	Lookup *lookup;
	Doc *items; /* an array; NULL if there are too many */
} Fetch;

static Oid
store_oid(void)
{
	return table_name_oid((TableName){"metric_agent", "lookups"});
}

static void
watch_table(Asker *asker, Lookup *lookup, Oid table)
{
	ListCell *cell;

	if (!OidIsValid(table))
		return;
	foreach (cell, relations_behind(table))
		memo_watch(asker, lfirst_oid(cell));
	lookup->is_per_call |= rows_vary_within_role(table, asker->warehouse_role);
}

Lookup *
lookup_define(Asker *asker, const Statement *statement, const Model *model)
{
	char *key = psprintf("lookup %u %s %s %s", asker->warehouse_role, layer_zone(asker->layer),
						 model->feed ? model->feed->name : "", statement->sql);
	Lookup *lookup = memo_entry(asker, key, sizeof(Lookup));
	MemoryContext memo = memo_context(asker);
	MemoryContext caller;

	if (lookup->statement.sql != NULL)
		return lookup;
	memo_watch(asker, store_oid());
	foreach_ptr (TableName, name, statement->tables)
		watch_table(asker, lookup, table_name_oid(*name));
	lookup->feed = model->feed && model->feed->sources ? model->feed : NULL;

	/* What another role may read can change on the warehouse, unknown to a shared result. */
	if (lookup->feed && !lookup->is_per_call && (asker->layer->reader || asker->is_owner))
		lookup->store_key = MemoryContextStrdup(memo, string_fingerprint(key));

	caller = MemoryContextSwitchTo(memo);
	lookup->statement.tables = NIL;
	foreach_ptr (TableName, name, statement->tables)
	{
		TableName *copy = palloc(sizeof(TableName));

		*copy = (TableName){pstrdup(name->schema), pstrdup(name->name)};
		lookup->statement.tables = lappend(lookup->statement.tables, copy);
	}
	lookup->statement.sql = pstrdup(statement->sql);
	MemoryContextSwitchTo(caller);
	return lookup;
}

static Doc *
store_argument(const Fetch *fetch)
{
	Doc *argument = doc_object();

	doc_set_string(argument, "key", fetch->lookup->store_key);
	doc_set_string(argument, "load",
				   psprintf(INT64_FORMAT, loads_latest(fetch->asker, fetch->lookup->feed)));
	return argument;
}

static bool
read_stored(Fetch *fetch)
{
	Doc *row = doc_at(catalog_run("SELECT items FROM metric_agent.lookups"
								  " WHERE key = $1 ->> 'key' AND load = $1 ->> 'load'",
								  store_argument(fetch)),
					  0);

	if (doc_is(doc_get(row, "items"), DOC_ARRAY))
		fetch->items = doc_get(row, "items");
	return row != NULL;
}

/* A question never waits or fails for the sake of a cache: one writer at a time, or none. */
static void
write_stored(const Fetch *fetch)
{
	Doc *argument = store_argument(fetch);

	if (!catalog_is_writable() || IsolationUsesXactSnapshot() ||
		!ConditionalLockRelationOid(store_oid(), ShareUpdateExclusiveLock))
		return;
	doc_set(argument, "items", fetch->items);
	catalog_run("INSERT INTO metric_agent.lookups"
				" VALUES ($1 ->> 'key', $1 ->> 'load', $1 -> 'items')"
				" ON CONFLICT (key) DO UPDATE SET load = excluded.load, items = excluded.items",
				argument);
}

static void
read_warehouse(Fetch *fetch)
{
	Rows *rows = warehouse_fetch(fetch->asker, &fetch->lookup->statement, LOOKUP_LIMIT);

	if (list_length(doc_items(rows->rows)) == LOOKUP_LIMIT)
		return;
	fetch->items = doc_array();
	foreach_doc (row, rows->rows)
	{
		const char *text = warehouse_cell_text(doc_at(row, 0), linitial_oid(rows->types));

		if (text != NULL)
			doc_append(fetch->items, doc_string(text));
	}
}

static void
fetch_items(void *argument)
{
	Fetch *fetch = argument;
	Lookup *lookup = fetch->lookup;

	if (lookup->feed != NULL)
		(void) loads_read(fetch->asker, list_make1(lookup->feed), LOADS_RECENT, DIALECT_PLAIN);
	if (lookup->store_key != NULL && !lookup->is_expired && read_stored(fetch))
		return;
	read_warehouse(fetch);
	if (lookup->store_key != NULL)
		write_stored(fetch);
}

/* One dimension that is broken or closed to the role must not stop questions about the others. */
static bool
try_fetch(Fetch *fetch)
{
	ErrorData *error = attempt(fetch_items, fetch);
	int category = error ? ERRCODE_TO_CATEGORY(error->sqlerrcode) : 0;

	if (error != NULL && category != ERRCODE_SYNTAX_ERROR_OR_ACCESS_RULE_VIOLATION &&
		category != ERRCODE_DATA_EXCEPTION)
		ReThrowError(error);
	return error == NULL;
}

static int
compare_strings(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

static ValueSet *
make_result(const Doc *items, MemoryContext parent)
{
	static uint64 generations = 0;
	MemoryContext caller = MemoryContextSwitchTo(
		AllocSetContextCreate(parent, "metric_agent values", ALLOCSET_SMALL_SIZES));
	ValueSet *result = palloc0(sizeof(ValueSet));

	foreach_doc (item, items)
		result->values = lappend(result->values, pstrdup(item->text));
	list_sort(result->values, compare_strings);
	result->is_complete = items != NULL;
	result->generation = ++generations;
	MemoryContextSwitchTo(caller);
	return result;
}

/* The call may still be reading the old result, so that goes when the call does. */
static void
keep_result(Asker *asker, Lookup *lookup, const Doc *items)
{
	MemoryContext call_context = GetMemoryChunkContext(asker);
	int count = list_length(doc_items(items));

	if (lookup->is_per_call)
	{
		lookup->result = make_result(items, call_context);
		return;
	}
	if (lookup->result != NULL)
	{
		memo_count_values(asker, -list_length(lookup->result->values));
		MemoryContextSetParent(GetMemoryChunkContext(lookup->result), call_context);
		lookup->result = NULL;
	}
	if (count > SHORT_RESULT && memo_count_values(asker, 0) + count > VALUE_BUDGET)
		items = NULL;
	lookup->result = make_result(items, memo_context(asker));
	memo_count_values(asker, list_length(lookup->result->values));
}

static void
refill(Asker *asker, Lookup *lookup)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "metric_agent look-up", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Fetch fetch = {asker, lookup, NULL};
	bool is_vouched_for = try_fetch(&fetch) && lookup->feed != NULL;

	keep_result(asker, lookup, fetch.items);
	lookup->is_expired = false;
	lookup->call = memo_call(asker);
	lookup->loaded_at = lookup->feed ? loads_latest(asker, lookup->feed) : DT_NOEND;
	lookup->good_until = is_vouched_for ? DT_NOEND : GetCurrentTimestamp() + UNVOUCHED_USECS;
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

static bool
is_current(Asker *asker, const Lookup *lookup)
{
	if (lookup->result == NULL || lookup->is_expired)
		return false;
	if (lookup->is_per_call)
		return lookup->call == memo_call(asker);
	return GetCurrentStatementStartTimestamp() < lookup->good_until &&
		   (lookup->feed == NULL || lookup->loaded_at == loads_latest(asker, lookup->feed));
}

const ValueSet *
lookup_values(Asker *asker, Lookup *lookup)
{
	if (!is_current(asker, lookup))
		refill(asker, lookup);
	return lookup->result;
}

void
lookup_expire(Lookup *lookup)
{
	lookup->is_expired = true;
}

void
lookup_discard_all(void)
{
	LockRelationOid(store_oid(), ShareUpdateExclusiveLock);
	catalog_run("DELETE FROM metric_agent.lookups", NULL);
	CacheInvalidateRelcacheByRelid(store_oid());
	CommandCounterIncrement();
	memo_forget();
}
