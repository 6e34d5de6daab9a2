/*
 * memory.c
 *		The few receipts that a connection keeps to itself, apart for each role that uses it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/hsearch.h"
#include "utils/memutils.h"

#include "answer/receipt.h"

typedef struct MemoryKey
{
	Oid role;
	MemorySlot slot;
} MemoryKey;

typedef struct Memory
{
	MemoryKey key;
	Jsonb *receipt;
} Memory;

static HTAB *
memories(void)
{
	static HTAB *table = NULL;
	HASHCTL shape = {.keysize = sizeof(MemoryKey), .entrysize = sizeof(Memory)};

	if (table == NULL)
		table = hash_create("metric_agent last answers", 8, &shape, HASH_ELEM | HASH_BLOBS);
	return table;
}

void
memory_keep(MemorySlot slot, const Doc *receipt)
{
	MemoryKey key = {GetUserId(), slot};
	Jsonb *packed = doc_to_jsonb(receipt);
	Jsonb *copy = MemoryContextAlloc(TopMemoryContext, VARSIZE(packed));
	bool found;
	Memory *memory = hash_search(memories(), &key, HASH_ENTER, &found);

	if (found)
		pfree(memory->receipt);
	memory->receipt = memcpy(copy, packed, VARSIZE(packed));
}

Doc *
memory_recall(MemorySlot slot)
{
	MemoryKey key = {GetUserId(), slot};
	Memory *memory = hash_search(memories(), &key, HASH_FIND, NULL);

	return memory != NULL ? doc_from_jsonb(memory->receipt) : NULL;
}
