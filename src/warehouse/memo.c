/*
 * memo.c
 *		A string-keyed cache in one memory context, replaced as a whole when it may be out of date.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "warehouse/memo.h"

/* A connection that serves many tenants starts afresh past this. */
#define MAX_ENTRIES 20000
#define MAX_VALUES 200000

typedef struct Memo
{
	MemoryContext context;
	HTAB *entries;
	uint64 layer_generation;
	List *watched;
	int64 value_count;
	bool is_outdated;
} Memo;

typedef struct MemoEntry
{
	const char *key;
	void *content;
} MemoEntry;

/* A call keeps the memo that it began with. */
struct FeedLoads
{
	Memo *memo;
	uint64 call;
};

static Memo *current = NULL;

void
memo_forget(void)
{
	if (current != NULL)
		current->is_outdated = true;
}

static void
forget_for_catalog(Datum argument, int cache, uint32 hash)
{
	memo_forget();
}

static void
forget_for_table(Datum argument, Oid table)
{
	if (current != NULL && (!OidIsValid(table) || list_member_oid(current->watched, table)))
		memo_forget();
}

static void
watch_catalogs(void)
{
	static const int caches[] = {AUTHOID, AUTHMEMROLEMEM, FOREIGNSERVEROID, USERMAPPINGOID,
								 FOREIGNTABLEREL};
	static bool is_watching = false;

	if (is_watching)
		return;
	for (size_t i = 0; i < lengthof(caches); i++)
		CacheRegisterSyscacheCallback(caches[i], forget_for_catalog, 0);
	CacheRegisterRelcacheCallback(forget_for_table, 0);
	is_watching = true;
}

static uint32
hash_key(const void *key, Size size)
{
	const char *text = *(const char *const *) key;

	return hash_bytes((const unsigned char *) text, (int) strlen(text));
}

static int
compare_keys(const void *a, const void *b, Size size)
{
	return strcmp(*(const char *const *) a, *(const char *const *) b);
}

static Memo *
make_memo(const Layer *layer)
{
	MemoryContext context = AllocSetContextCreate(CacheMemoryContext, "metric_agent warehouse memo",
												  ALLOCSET_SMALL_SIZES);
	Memo *memo = MemoryContextAllocZero(context, sizeof(Memo));
	HASHCTL shape = {.keysize = sizeof(const char *),
					 .entrysize = sizeof(MemoEntry),
					 .hash = hash_key,
					 .match = compare_keys,
					 .hcxt = context};

	memo->context = context;
	memo->layer_generation = layer->generation;
	memo->entries = hash_create("metric_agent warehouse entries", 64, &shape,
								HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
	return memo;
}

static bool
is_usable(Memo *memo, const Layer *layer)
{
	return !memo->is_outdated && memo->layer_generation == layer->generation &&
		   memo->value_count <= MAX_VALUES && hash_get_num_entries(memo->entries) <= MAX_ENTRIES;
}

static struct FeedLoads *
call_state(Asker *asker)
{
	static uint64 calls = 0;

	if (asker->feed_loads != NULL)
		return asker->feed_loads;
	watch_catalogs();
	if (current != NULL && !is_usable(current, asker->layer))
	{
		/* An outer call may still be using it. */
		MemoryContextSetParent(current->context, TopTransactionContext);
		current = NULL;
	}
	if (current == NULL)
		current = make_memo(asker->layer);
	asker->feed_loads = MemoryContextAlloc(GetMemoryChunkContext(asker), sizeof(struct FeedLoads));
	*asker->feed_loads = (struct FeedLoads){current, ++calls};
	return asker->feed_loads;
}

void *
memo_entry(Asker *asker, const char *key, size_t size)
{
	Memo *memo = call_state(asker)->memo;
	MemoEntry *entry = hash_search(memo->entries, (void *) &key, HASH_FIND, NULL);
	void *content;

	if (entry != NULL)
		return entry->content;
	content = MemoryContextAllocZero(memo->context, size);
	key = MemoryContextStrdup(memo->context, key);
	entry = hash_search(memo->entries, (void *) &key, HASH_ENTER, NULL);
	entry->content = content;
	return content;
}

MemoryContext
memo_context(Asker *asker)
{
	return call_state(asker)->memo->context;
}

uint64
memo_call(Asker *asker)
{
	return call_state(asker)->call;
}

int64
memo_count_values(Asker *asker, int change)
{
	return call_state(asker)->memo->value_count += change;
}

void
memo_watch(Asker *asker, Oid table)
{
	Memo *memo = call_state(asker)->memo;
	MemoryContext caller = MemoryContextSwitchTo(memo->context);

	memo->watched = list_append_unique_oid(memo->watched, table);
	MemoryContextSwitchTo(caller);
}
