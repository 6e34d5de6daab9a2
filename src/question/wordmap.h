/*
 * wordmap.h
 *		A hash table from a string to a list, living as long as the memory context it was made in.
 */
#ifndef METRIC_AGENT_WORDMAP_H
#define METRIC_AGENT_WORDMAP_H

#include "common/compat.h"

typedef struct wordmap_hash WordMap;

extern WordMap *wordmap_make(void);

/* Keeps the key without copying it. A NULL item only makes the key known. */
extern void wordmap_add(WordMap *map, const char *key, const void *item);

extern bool wordmap_has(WordMap *map, const char *key);
extern List *wordmap_get(WordMap *map, const char *key);
extern const void *wordmap_first(WordMap *map, const char *key); /* or NULL */

#endif
