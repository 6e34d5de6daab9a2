/*
 * wordmap.c
 *		Strings to lists, on PostgreSQL's open-addressing hash table.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "question/wordmap.h"

typedef struct WordMapEntry
{
	const char *key;
	List *items;
	uint32 hash;
	char status;
} WordMapEntry;

#define SH_PREFIX wordmap
#define SH_ELEMENT_TYPE WordMapEntry
#define SH_KEY_TYPE const char *
#define SH_KEY key
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key), (int) strlen(key))
#define SH_EQUAL(table, a, b) (strcmp(a, b) == 0)
#define SH_STORE_HASH
#define SH_GET_HASH(table, entry) ((entry)->hash)
#define SH_SCOPE static inline pg_attribute_unused()
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

WordMap *
wordmap_make(void)
{
	return wordmap_create(CurrentMemoryContext, 32, NULL);
}

void
wordmap_add(WordMap *map, const char *key, const void *item)
{
	bool found;
	WordMapEntry *entry = wordmap_insert(map, key, &found);

	if (!found)
		entry->items = NIL;
	if (item != NULL && (entry->items == NIL || llast(entry->items) != item))
		entry->items = lappend(entry->items, unconstify(void *, item));
}

bool
wordmap_has(WordMap *map, const char *key)
{
	return wordmap_lookup(map, key) != NULL;
}

List *
wordmap_get(WordMap *map, const char *key)
{
	WordMapEntry *entry = wordmap_lookup(map, key);

	return entry == NULL ? NIL : entry->items;
}

const void *
wordmap_first(WordMap *map, const char *key)
{
	List *items = wordmap_get(map, key);

	return items == NIL ? NULL : linitial(items);
}
